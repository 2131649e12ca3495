"""Switch off what Autonomous Life does with the body, and switch it on again on leaving.

Its state is left alone: `disabled` may sit the robot down and ends its safeguards, and going back
to `solitary` stands it up.
"""

import contextlib
import threading

from companiond.hal.naoqi.connection import Connection, NaoqiError
from companiond.hal.naoqi.link import Link, Part

# The record is kept on the robot, where it lasts as long as the switches do: through a crash of
# this process, but not through a reboot of the robot.
RECORD = "companiond/SwitchedOff"
ABILITIES = (
    "BasicAwareness",
    "BackgroundMovement",
    "ListeningMovement",
    "SpeakingMovement",
    "AutonomousBlinking",
)
# By name: the getter, the setter and their first arguments. Not every NAOqi has each.
SWITCHES: dict[str, tuple[str, str, tuple[str, ...]]] = {
    **{
        ability: (
            "ALAutonomousLife.getAutonomousAbilityEnabled",
            "ALAutonomousLife.setAutonomousAbilityEnabled",
            (ability,),
        )
        for ability in ABILITIES
    },
    "Awareness": ("ALBasicAwareness.isEnabled", "ALBasicAwareness.setEnabled", ()),
    **{
        f"{habit}{chain}": (f"ALMotion.get{habit}Enabled", f"ALMotion.set{habit}Enabled", (chain,))
        for habit in ("Breath", "IdlePosture")
        for chain in ("Head", "Arms", "Legs")
    },
}
BUSY_STATES = {
    "interactive": "another of my apps is using my body",
    "safeguard": "I am protecting myself from a fault",
}


class Life(Part):
    period_s = 1.0  # Life switches its abilities on again whenever its state changes

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self.state: str | None = None
        self._switched_off: set[str] = set()

    def details(self) -> dict[str, object]:
        return {"autonomous_life": self.state, "switched_off": sorted(self._switched_off)}

    def attach(self, robot: Connection) -> None:
        recorded = robot.attempt("ALMemory.getData", RECORD) or ""
        self._switched_off |= SWITCHES.keys() & recorded.split()

    def tick(self, robot: Connection) -> None:
        self.state = robot.attempt("ALAutonomousLife.getState")
        found = [name for name, (get, _, first) in SWITCHES.items() if robot.attempt(get, *first)]
        if found:
            self._switched_off = self._switched_off.union(found)
            robot.call("ALMemory.insertData", RECORD, " ".join(self._switched_off))
        for name in found:
            _switch(robot, name, False)

    def run(self, stopping: threading.Event) -> None:
        super().run(stopping)
        # Only on leaving for good: after a mere failure the head must not spring away.
        if robot := self._link.robot:
            self._restore(robot)

    def _restore(self, robot: Connection) -> None:
        with contextlib.suppress(NaoqiError):
            for name in SWITCHES:
                if name in self._switched_off:
                    _switch(robot, name, True)
            robot.call("ALMemory.insertData", RECORD, "")


def _switch(robot: Connection, name: str, on: bool) -> None:
    _, setter, first = SWITCHES[name]
    robot.call(setter, *first, on)
