"""Methods that refuse what the manual forbids, and a record of what they were asked."""

import functools
import time
from collections import deque
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from companiond.hal.naoqi.connection import load_qi

qi = load_qi()

# `qi` checks how many arguments a Python method is given, but not their types.
TYPES: dict[str, tuple[type, ...]] = {
    "b": (bool,),
    "i": (int,),
    "f": (int, float),
    "s": (str,),
    "r": (bytearray,),
    "[s]": (list,),
}


class Misuse(Exception):
    """The caller broke a rule. A real robot might have let it pass, clamped it or fallen over."""


class Entry(NamedTuple):
    time: float
    name: str
    arguments: tuple[Any, ...]


class Journal:
    def __init__(self) -> None:
        self.entries: deque[Entry] = deque(maxlen=20_000)
        self.misuses: deque[str] = deque(maxlen=100)
        self.broken: set[str] = set()  # methods that are to fail, such as "ALLeds.fadeRGB"

    def calls(self, name: str) -> list[Entry]:
        return [entry for entry in self.entries.copy() if entry.name == name]


@qi.multiThreaded()
class Service:
    """Only methods marked with `remote` can be called from outside."""

    def __init__(self, journal: Journal) -> None:
        self.journal = journal

    def __dir__(self) -> list[str]:
        return [name for name, member in vars(type(self)).items() if hasattr(member, "is_remote")]


def remote(result: str, *parameters: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Types are in qi's notation, where `m` is anything and `r` is raw bytes."""

    def bind(method: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(method)
        def checked(service: Service, *arguments: Any) -> Any:
            name, journal = f"{type(service).__name__}.{method.__name__}", service.journal
            if name in journal.broken:
                raise RuntimeError("injected fault")
            kept = tuple(each for each in arguments if not isinstance(each, bytearray))
            journal.entries.append(Entry(time.monotonic(), name, kept))
            try:
                for kind, given in zip(parameters, arguments, strict=True):
                    require(kind == "m" or type(given) in TYPES[kind], f"{given!r} is no '{kind}'")
                return method(service, *arguments)
            except Misuse as misuse:
                journal.misuses.append(f"{name}: {misuse}")
                raise

        checked.is_remote = True  # type: ignore[attr-defined]
        bound: Callable[..., Any] = qi.bind(result, list(parameters))(checked)
        return bound

    return bind


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Misuse(complaint)


def within(name: str, value: float, low: float, high: float) -> None:
    slack = 1e-6  # numbers travel in single precision
    require(low - slack <= value <= high + slack, f"{name} {value} is outside {low} to {high}")


def one_of(value: object, choices: Collection[object]) -> None:
    require(value in choices, f"{value!r} is not one of {list(choices)}")
