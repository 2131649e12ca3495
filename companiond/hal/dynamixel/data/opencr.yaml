# The OpenCR board with the OP3's firmware. The driver goes by these names.
model: 0x7400
ram_from: 24
# The units of x and y are negative because the sensor is mounted facing backwards.
registers:
  model_number: {at: 0, size: 2, read_only: true, default: 0x7400}
  firmware: {at: 2, read_only: true, default: 2}
  id: {at: 3, default: 200, max: 252}
  servo_power: {at: 24}
  leds: {at: 25, max: 7}
  rgb: {at: 26, size: 2, max: 32767}
  buzzer: {at: 28, size: 2}
  buttons: {at: 30, read_only: true}
  voltage: {at: 31, read_only: true, unit: 0.1}
  gyro_x: {at: 32, size: 2, signed: true, read_only: true, unit: -0.00106423}
  gyro_y: {at: 34, size: 2, signed: true, read_only: true, unit: -0.00106423}
  gyro_z: {at: 36, size: 2, signed: true, read_only: true, unit: 0.00106423}
  acceleration_x: {at: 38, size: 2, signed: true, read_only: true, unit: -0.00059855}
  acceleration_y: {at: 40, size: 2, signed: true, read_only: true, unit: -0.00059855}
  acceleration_z: {at: 42, size: 2, signed: true, read_only: true, unit: 0.00059855}
bits:
  buttons: {mode: 0x01, start: 0x02, user: 0x04, reset: 0x08}
