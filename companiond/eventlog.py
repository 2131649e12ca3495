"""Write events as JSON Lines, without sound or pictures."""

import asyncio
import dataclasses
import json
import logging
import os
from pathlib import Path
from typing import Any

import numpy as np

from companiond.bus import Bus
from companiond.errors import CompanionError, describe
from companiond.events import Delivery, Event

log = logging.getLogger(__name__)


def as_record(event: Event) -> dict[str, Any]:
    values = {field.name: getattr(event, field.name) for field in dataclasses.fields(event)}
    plain = {k: v for k, v in values.items() if not isinstance(v, bytes | np.ndarray)}
    return {"event": type(event).__name__, **plain}


class EventLog:
    def __init__(self, path: Path, bus: Bus) -> None:
        self.problem: str | None = None
        self._path = path
        try:
            self._file = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        except OSError as error:
            raise CompanionError(f"cannot write the event log {describe(error)}") from error
        self._mailbox = bus.subscribe(Event, sleeps=True)

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        try:
            async for event in self._mailbox:
                if event.delivery not in (Delivery.STREAM, Delivery.LATEST):
                    self._write({"t": round(loop.time(), 4), **as_record(event)})
        finally:
            os.close(self._file)

    def _write(self, record: dict[str, Any]) -> None:
        line = json.dumps(record, default=lambda value: f"<{type(value).__name__}>")
        try:
            os.write(self._file, f"{line}\n".encode())
            self.problem = None
        except OSError as error:  # a full disk must not end the conversation
            if not self.problem:
                self.problem = f"cannot write the event log {self._path}: {describe(error)}"
                log.warning("%s", self.problem)
