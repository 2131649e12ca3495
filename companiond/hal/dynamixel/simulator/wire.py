"""The bus itself: who hears an instruction, who answers, and what goes wrong on the way."""

import random
import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from companiond.hal.dynamixel.simulator import packets
from companiond.hal.dynamixel.simulator.devices import Device
from companiond.hal.dynamixel.simulator.packets import BROADCAST, Error, Instruction, Packet, word

Reply = tuple[Device, Error, bytes]


@dataclass
class Faults:
    drop: float = 0.0  # the chance that a packet, either way, is lost
    corrupt: float = 0.0  # that it has one bit flipped
    short: float = 0.0  # that a reply lacks a byte or more, under a valid CRC
    mute: set[int] = field(default_factory=set)  # devices that neither hear nor answer
    latency_s: float = 0.0  # what the USB adapter adds to each reply


class Wire:
    def __init__(self, devices: Iterable[Device], baud: int, seed: int = 0) -> None:
        self.devices = {each.id: each for each in devices}
        self.faults = Faults()
        self._baud = baud
        self._reader = packets.Reader()
        self._random = random.Random(seed)

    def exchange(self, data: bytes) -> tuple[bytes, float]:
        """What comes back for these bytes, and how long it all takes on a real bus."""
        back, delay_s = b"", 0.0
        for packet in self._reader.feed(self._spoil(data)):
            for device, error, body in self._handle(packet):
                if body and self._chance(self.faults.short):
                    body = body[: self._random.randrange(len(body))]
                status = bytes([error | (packets.ALERT if device.alert else 0)]) + body
                back += self._spoil(packets.encode(device.id, Instruction.STATUS, status))
                delay_s += device.return_delay_s
        return back, delay_s + self.faults.latency_s + 10 * (len(data) + len(back)) / self._baud

    def _handle(self, packet: Packet) -> Iterator[Reply]:
        present = {
            i: each
            for i, each in self.devices.items()
            if each.listening and i not in self.faults.mute
        }
        if not packet.intact:
            if device := present.get(packet.device):
                yield device, Error.CRC, b""
            return
        for each in present.values():
            each.heard_instruction()
        try:
            if packet.device == BROADCAST:
                yield from _to_all(packet, present)
            elif device := present.get(packet.device):
                error, data = _obey(device, packet.instruction, packet.parameters)
                levels: dict[int, int] = {Instruction.PING: 0, Instruction.READ: 1}
                if device.answers(levels.get(packet.instruction, 2)):
                    yield device, error, data
        except struct.error:
            if device := present.get(packet.device):
                yield device, Error.LENGTH, b""

    def _chance(self, chance: float) -> bool:
        return chance > 0 and self._random.random() < chance

    def _spoil(self, data: bytes) -> bytes:
        if self._chance(self.faults.drop):
            return b""
        if data and self._chance(self.faults.corrupt):
            spoiled = bytearray(data)
            spoiled[self._random.randrange(len(data))] ^= 1 << self._random.randrange(8)
            return bytes(spoiled)
        return data


def _obey(device: Device, instruction: int, parameters: bytes) -> tuple[Error, bytes]:
    match instruction:
        case Instruction.PING:
            return Error.NONE, word(device["model_number"]) + bytes([device["firmware"]])
        case Instruction.READ:
            return device.read(*struct.unpack("<HH", parameters))
        case Instruction.WRITE:
            return device.write(struct.unpack_from("<H", parameters)[0], parameters[2:]), b""
        case Instruction.REG_WRITE:
            device.registered = struct.unpack_from("<H", parameters)[0], parameters[2:]
        case Instruction.ACTION if registered := device.registered:
            device.registered = None
            return device.write(*registered), b""
        case Instruction.REBOOT:
            device.reboot()
        case _:
            return Error.INSTRUCTION, b""
    return Error.NONE, b""


def _to_all(packet: Packet, present: dict[int, Device]) -> Iterator[Reply]:
    rest = packet.parameters
    match packet.instruction:
        case Instruction.SYNC_READ:
            start, length = struct.unpack_from("<HH", rest)
            yield from _in_turn(((i, start, length) for i in rest[4:]), present)
        case Instruction.BULK_READ:
            yield from _in_turn(struct.iter_unpack("<BHH", rest), present)
        case Instruction.SYNC_WRITE:
            start, length = struct.unpack_from("<HH", rest)
            for i, data in struct.iter_unpack(f"<B{length}s", rest[4:]):
                if i in present:
                    present[i].write(start, data)
        case Instruction.BULK_WRITE:
            while rest:
                i, start, length = struct.unpack_from("<BHH", rest)
                if i in present:
                    present[i].write(start, rest[5 : 5 + length])
                rest = rest[5 + length :]
        case _:
            for _, device in sorted(present.items()):
                error, data = _obey(device, packet.instruction, rest)
                if packet.instruction == Instruction.PING:
                    yield device, error, data


def _in_turn(wanted: Iterable[tuple[int, ...]], present: dict[int, Device]) -> Iterator[Reply]:
    """Each waits for the one before it, so a dead device silences all that follow."""
    for i, start, length in wanted:
        if i not in present or not present[i].answers(1):
            return
        yield present[i], *present[i].read(start, length)
