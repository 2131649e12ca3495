"""The servo bus through dynamixel-sdk, with the library's traps closed. One thread owns it."""

import contextlib
import errno
import os
import select
import termios
import time
from collections.abc import Iterator, Mapping, Sequence

import serial
from dynamixel_sdk import COMM_RX_TIMEOUT, COMM_SUCCESS, PacketHandler, PortHandler

from companiond.hal.dynamixel.tables import ControlTable, Register

TRIES = 3
HEADER = b"\xff\xff\xfd"
ID, LENGTH, ERROR, DATA = 4, 5, 8, 9  # places in a status packet
STATUS_OVERHEAD = 4  # what its length counts besides data: instruction, error and CRC
ALERT, CRC_ERROR = 0x80, 3
MOST_STRAY_PACKETS = 64


class LinkLost(Exception):
    """The port cannot be used. The message says why, and what to do."""


class DeviceError(Exception):
    """One device did not answer, or refused."""


class Silent(DeviceError):
    pass


class Port(PortHandler):  # type: ignore[misc]
    """Sleeps while it waits, by a clock that cannot be set, where the library's spins a core."""

    def __init__(self, path: str, baud: int, patience_s: float) -> None:
        super().__init__(path)
        self.baudrate = baud
        self.patience_s = patience_s
        self._deadline = 0.0
        self._expired = False
        self._unread = b""

    def openPort(self) -> bool:
        # The lock keeps a second driver, such as that of `doctor`, from talking over this one.
        self.ser = serial.Serial(self.port_name, self.baudrate, timeout=0, exclusive=True)
        os.set_blocking(self.ser.fd, False)
        with contextlib.suppress(ValueError):  # only a real adapter has a latency timer
            self.ser.set_low_latency_mode(True)
        self.is_open = True
        return True

    def clearPort(self) -> None:
        self._unread = b""
        self.ser.reset_input_buffer()

    def writePort(self, packet: list[int]) -> int:
        return os.write(self.ser.fd, bytes(packet))  # pyserial would wait for ever on a full port

    def setPacketTimeout(self, packet_length: int) -> None:
        self._deadline = time.monotonic() + packet_length * 10 / self.baudrate + self.patience_s
        self._expired = False

    def isPacketTimeout(self) -> bool:
        return self._expired and not self._unread

    def readPort(self, length: int) -> bytes:
        if len(self._unread) < length and not self._expired:
            # One last look after the deadline, in case it was this process that ran late.
            wait_s = self._deadline - time.monotonic()
            self._expired = wait_s <= 0
            if select.select([self.ser.fd], [], [], max(0, wait_s))[0]:
                if not (arrived := os.read(self.ser.fd, 4096)):
                    raise OSError(errno.EIO, "the device has gone")
                self._unread += arrived
        length = max(0, length)
        data, self._unread = self._unread[:length], self._unread[length:]
        return data


class ServoBus:
    def __init__(self, port: Port) -> None:
        self.port = port
        self.alerts: set[int] = set()  # devices whose last reply flagged a hardware fault
        self.garbled = 0
        self._sdk = PacketHandler(2.0)

    def open(self) -> None:
        with self._using():
            self.port.openPort()

    def close(self) -> None:
        """Leaves torque as it is: a standing robot would fall without it."""
        if self.port.is_open:
            with contextlib.suppress(OSError):
                self.port.closePort()
            self.port.is_open = False

    def read(
        self, device: int, table: ControlTable, names: Sequence[str], tries: int = TRIES
    ) -> dict[str, int]:
        start, length = table.span(names)
        for _ in range(tries):
            with self._using():
                self._sent(self._sdk.readTx(self.port, device, start, length))
                reply = self._replies([device]).get(device)
            if reply and not reply[0] and len(reply[1]) == length:
                return {name: table[name].decode(reply[1], start) for name in names}
        raise Silent("does not answer")

    def write(self, device: int, register: Register, value: int, tries: int = TRIES) -> None:
        data = _sendable(register.encode(value))
        for _ in range(tries):
            with self._using():
                self._sent(self._sdk.writeTxOnly(self.port, device, register.at, len(data), data))
                self.port.setPacketTimeout(DATA + 2)
                reply = self._replies([device]).get(device)
            if reply == (0, b""):
                return
        if reply and reply[0] not in (0, CRC_ERROR):
            raise DeviceError(f"refuses {value} at address {register.at} (error {reply[0]})")
        raise Silent("does not answer")

    def reboot(self, device: int) -> None:
        with self._using():
            self._sdk.reboot(self.port, device)

    def sync_read(self, devices: Sequence[int], register: Register) -> dict[int, int]:
        """The values of those that answered. The library's own group would give 0 for all."""
        if not devices:
            return {}
        with self._using():
            self._sent(
                self._sdk.syncReadTx(
                    self.port, register.at, register.size, list(devices), len(devices), False
                )
            )
            replies = self._replies(devices)
        return {
            device: register.decode(data, register.at)
            for device, (error, data) in replies.items()
            if not error and len(data) == register.size
        }

    def sync_write(self, register: Register, values: Mapping[int, int]) -> None:
        if not values:
            return
        data = _sendable(b"".join(bytes([i]) + register.encode(v) for i, v in values.items()))
        with self._using():
            self._sent(
                self._sdk.syncWriteTxOnly(self.port, register.at, register.size, data, len(data))
            )

    def _replies(self, devices: Sequence[int]) -> dict[int, tuple[int, bytes]]:
        """Error and data by device. Not `readRx`, which pads a short reply with its CRC."""
        replies = {}
        for _ in range(len(devices) + MOST_STRAY_PACKETS):
            packet, result = self._sdk.rxPacket(self.port, False)
            if result == COMM_RX_TIMEOUT:
                break
            size = packet[LENGTH] + (packet[LENGTH + 1] << 8) if result == COMM_SUCCESS else 0
            if size < STATUS_OVERHEAD:
                self.garbled += 1
            elif (device := packet[ID]) in devices:
                data = bytes(packet[DATA : DATA + size - STATUS_OVERHEAD])
                replies[device] = packet[ERROR] & ~ALERT, data
                (self.alerts.add if packet[ERROR] & ALERT else self.alerts.discard)(device)
                if device == devices[-1]:
                    break
        return replies

    def _sent(self, result: int) -> None:
        if result != COMM_SUCCESS:
            raise OSError(errno.EIO, "it takes no data")

    @contextlib.contextmanager
    def _using(self) -> Iterator[None]:
        try:
            yield
        except (OSError, termios.error) as error:
            reason = _explain(self.port.port_name, error, self.port.is_open)
            self.close()
            raise LinkLost(reason) from error
        finally:
            self.port.is_using = False  # or every later call would find the port busy


def _sendable(data: bytes) -> list[int]:
    if HEADER in data:
        raise ValueError("dynamixel-sdk cannot send the bytes FF FF FD: it does not stuff them")
    return list(data)


def _explain(path: str, error: OSError | termios.error, was_open: bool) -> str:
    if was_open:
        return f"lost the servo port {path}. Check its USB cable."
    match error.args[0]:
        case errno.ENOENT:
            return f"no servo port at {path}. Plug in its USB cable, or name it in dynamixel.port."
        case errno.EACCES:
            return f"no permission for {path}. Add this user to the dialout group."
        case errno.EAGAIN | errno.EBUSY:
            return f"another program is using {path}. Stop it first."
    return f"{path} is not a working serial port. Name the right one in dynamixel.port."
