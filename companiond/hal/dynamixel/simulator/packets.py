"""Protocol 2.0 packets, written apart from dynamixel-sdk so that each checks the other."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

MARK = b"\xff\xff\xfd"
HEADER = MARK + b"\x00"
BROADCAST = 0xFE
ALERT = 0x80
BODY_AT = 7
MAX_LENGTH = 1024


class Instruction(IntEnum):
    PING = 0x01
    READ = 0x02
    WRITE = 0x03
    REG_WRITE = 0x04
    ACTION = 0x05
    REBOOT = 0x08
    STATUS = 0x55
    SYNC_READ = 0x82
    SYNC_WRITE = 0x83
    BULK_READ = 0x92
    BULK_WRITE = 0x93


class Error(IntEnum):
    NONE = 0
    INSTRUCTION = 2
    CRC = 3
    RANGE = 4
    LENGTH = 5
    LIMIT = 6
    ACCESS = 7


class Packet(NamedTuple):
    device: int
    instruction: int
    parameters: bytes
    intact: bool = True


def _remainder(byte: int) -> int:
    value = byte << 8
    for _ in range(8):
        value = (value << 1 ^ (0x8005 if value & 0x8000 else 0)) & 0xFFFF
    return value


_REMAINDERS = [_remainder(byte) for byte in range(256)]


def crc(data: bytes) -> int:
    value = 0
    for byte in data:
        value = (value << 8 & 0xFFFF) ^ _REMAINDERS[value >> 8 ^ byte]
    return value


def word(value: int) -> bytes:
    return value.to_bytes(2, "little")


def encode(device: int, instruction: int, parameters: bytes = b"") -> bytes:
    body = (bytes([instruction]) + parameters).replace(MARK, MARK + b"\xfd")
    packet = HEADER + bytes([device]) + word(len(body) + 2) + body
    return packet + word(crc(packet))


class Reader:
    """Finds packets in a stream, however it is cut up and whatever lies between them."""

    def __init__(self) -> None:
        self._unread = b""

    def feed(self, data: bytes) -> Iterator[Packet]:
        self._unread += data
        while (start := self._unread.find(HEADER)) >= 0:
            self._unread = unread = self._unread[start:]
            if len(unread) < BODY_AT:
                return
            length = int.from_bytes(unread[5:BODY_AT], "little")
            end = BODY_AT + length
            # Stuffing keeps headers out of a body, so one there means this packet was cut short.
            if not 3 <= length <= MAX_LENGTH or HEADER in unread[1 : end - 2]:
                self._unread = unread[1:]
            elif len(unread) < end:
                return
            else:
                intact = word(crc(unread[: end - 2])) == unread[end - 2 : end]
                self._unread = unread[end if intact else 1 :]
                body = unread[BODY_AT : end - 2].replace(MARK + b"\xfd", MARK)
                yield Packet(unread[4], body[0], body[1:], intact)
        self._unread = self._unread[-len(MARK) :]
