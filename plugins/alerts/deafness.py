"""Notice that the robot has long been unable to hear or to speak. Reads no clock."""

from dataclasses import dataclass
from enum import Enum, auto

REPEAT_EVERY_S = 24 * 3600


class News(Enum):
    BROKEN = auto()
    MENDED = auto()


@dataclass
class Outage:
    tolerated_s: float
    recovered_after_s: float  # how long it must work before the outage counts as over
    began_s: float | None = None
    _working_since_s: float | None = None
    _reported_s: float | None = None
    _mended: bool = False

    @property
    def reported(self) -> bool:
        return self._reported_s is not None

    def observe(self, broken: bool, now_s: float) -> None:
        self._recover(now_s)
        if broken:
            self._working_since_s = None
            if self.began_s is None:
                self.began_s = now_s
        elif self._working_since_s is None:
            self._working_since_s = now_s

    def news(self, now_s: float) -> News | None:
        self._recover(now_s)
        if self._mended:
            self._mended = False
            return News.MENDED
        if self.began_s is None or self._working_since_s is not None:
            return None
        if now_s - self.began_s < self.tolerated_s:
            return None
        if self._reported_s is not None and now_s - self._reported_s < REPEAT_EVERY_S:
            return None
        self._reported_s = now_s
        return News.BROKEN

    def _recover(self, now_s: float) -> None:
        since_s = self._working_since_s
        if since_s is not None and now_s - since_s >= self.recovered_after_s:
            self._mended |= self.reported
            self.began_s = self._reported_s = None
