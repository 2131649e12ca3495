# The control table of the XM430-W350, from the ROBOTIS e-Manual. The driver goes by these names.
model: 1020
ram_from: 64  # below this lies EEPROM, which can be written only while torque is off
# `unit` is what one step is worth in radians, seconds, volts or degrees Celsius.
registers:
  model_number: {at: 0, size: 2, read_only: true, default: 1020}
  firmware: {at: 6, read_only: true, default: 45}
  id: {at: 7, default: 1, max: 252}
  baud_rate: {at: 8, default: 1, max: 7}
  return_delay: {at: 9, default: 250, max: 254, unit: 0.000002}
  drive_mode: {at: 10, max: 15}
  operating_mode: {at: 11, default: 3, max: 16}
  homing_offset: {at: 20, size: 4, signed: true}
  temperature_limit: {at: 31, default: 80, max: 100}
  max_voltage: {at: 32, size: 2, default: 160, max: 160, unit: 0.1}
  min_voltage: {at: 34, size: 2, default: 95, max: 160, unit: 0.1}
  max_position: {at: 48, size: 4, default: 4095, max: 4095}
  min_position: {at: 52, size: 4, max: 4095}
  shutdown: {at: 63, default: 52}
  torque: {at: 64, max: 1}
  led: {at: 65, max: 1}
  status_return_level: {at: 68, default: 2, max: 2}
  hardware_error: {at: 70, read_only: true}
  position_p_gain: {at: 84, size: 2, default: 800, max: 16383}
  bus_watchdog: {at: 98, signed: true, unit: 0.02}
  profile_acceleration: {at: 108, size: 4, max: 32767}
  profile_velocity: {at: 112, size: 4, max: 32767, unit: 0.023981}
  goal_position: {at: 116, size: 4, signed: true, unit: 0.0015339808}
  present_position: {at: 132, size: 4, signed: true, read_only: true, unit: 0.0015339808}
  voltage: {at: 144, size: 2, read_only: true, unit: 0.1}
  temperature: {at: 146, read_only: true}
bits:
  hardware_error:
    voltage out of range: 0x01
    overheating: 0x04
    encoder fault: 0x08
    electrical shock or too little power: 0x10
    overload: 0x20
