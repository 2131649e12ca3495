"""The small services: Autonomous Life, awareness, LEDs, battery and sonar."""

from companiond.hal.naoqi.simulator.memory import ALMemory
from companiond.hal.naoqi.simulator.strict import Journal, Service, one_of, remote, require, within

LED_GROUPS = ("AllLeds", "ChestLeds", "EarLeds", "FaceLeds")
SONAR_REACH_M = 0.8


class ALBasicAwareness(Service):
    """While it is enabled, the head turns to the first person in the room."""

    enabled = True

    @remote("b")
    def isEnabled(self) -> bool:
        return self.enabled

    @remote("v", "b")
    def setEnabled(self, on: bool) -> None:
        self.enabled = on


class ALAutonomousLife(Service):
    def __init__(self, journal: Journal, awareness: ALBasicAwareness) -> None:
        super().__init__(journal)
        self.state = "solitary"
        self.abilities = {
            "AutonomousBlinking": True,
            "BackgroundMovement": True,
            "BasicAwareness": True,
            "ListeningMovement": True,
            "SpeakingMovement": True,
        }
        self._awareness = awareness

    @remote("s")
    def getState(self) -> str:
        return self.state

    @remote("b", "s")
    def getAutonomousAbilityEnabled(self, name: str) -> bool:
        one_of(name, self.abilities)
        return self.abilities[name]

    @remote("v", "s", "b")
    def setAutonomousAbilityEnabled(self, name: str, on: bool) -> None:
        one_of(name, self.abilities)
        self.abilities[name] = on
        if name == "BasicAwareness":
            self._awareness.enabled = on


class ALLeds(Service):
    def __init__(self, journal: Journal) -> None:
        super().__init__(journal)
        self.colours: dict[str, tuple[float, float, float]] = {}

    @remote("[s]")
    def listGroups(self) -> list[str]:
        return list(LED_GROUPS)

    @remote("v", "s", "f", "f", "f", "f")
    def fadeRGB(self, group: str, red: float, green: float, blue: float, seconds: float) -> None:
        one_of(group, LED_GROUPS)
        for level in (red, green, blue):
            within("a colour", level, 0, 1)
        within("the time", seconds, 0, 60)
        self.colours[group] = red, green, blue

    @remote("v", "s")
    def reset(self, group: str) -> None:
        one_of(group, LED_GROUPS)
        self.colours.pop(group, None)


class ALBattery(Service):
    percent = 87

    @remote("i")
    def getBatteryCharge(self) -> int:
        return self.percent


class ALSonar(Service):
    """NAO's sonar reads zero until someone subscribes."""

    def __init__(self, journal: Journal, memory: ALMemory) -> None:
        super().__init__(journal)
        self.subscribers: set[str] = set()
        self._memory = memory

    @remote("v", "s")
    def subscribe(self, name: str) -> None:
        require(name not in self.subscribers, f"{name} has subscribed already")
        self.subscribers.add(name)
        self._memory.sense_sonar(SONAR_REACH_M)

    @remote("v", "s")
    def unsubscribe(self, name: str) -> None:
        self.subscribers.remove(name)
        if not self.subscribers:
            self._memory.sense_sonar(0.0)
