"""The eyes' LEDs."""

from companiond.hal.naoqi.connection import Connection
from companiond.hal.naoqi.link import Part
from companiond.motion_events import Colour

GROUP = "FaceLeds"
FADE_S = 0.2


class Eyes(Part):
    period_s = 1.0
    _wanted: Colour | None = None
    _shown: Colour | None = None

    def show(self, colour: Colour) -> None:
        red, green, blue = (min(1.0, float(level)) if level > 0 else 0.0 for level in colour)
        self._wanted = red, green, blue
        self._wake.set()

    def attach(self, robot: Connection) -> None:
        robot.call("ALLeds.listGroups")

    def tick(self, robot: Connection) -> None:
        if (wanted := self._wanted) and wanted != self._shown:
            robot.call("ALLeds.fadeRGB", GROUP, *wanted, FADE_S)
            self._shown = wanted

    def detach(self, robot: Connection) -> None:
        if self._shown:  # or the eyes would go on saying that it listens
            robot.attempt("ALLeds.reset", GROUP)
        self._shown = None
