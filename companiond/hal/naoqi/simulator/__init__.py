"""A stand-in NAOqi, served by the real `qi` on loopback. Import it only after `load_qi`."""

import threading
import time
from collections.abc import Collection

from companiond.config.naoqi import Endpoint
from companiond.events import Event, SoundHeard
from companiond.hal.naoqi.connection import load_qi
from companiond.hal.naoqi.simulator.mechanics import Mechanics
from companiond.hal.naoqi.simulator.memory import ALMemory
from companiond.hal.naoqi.simulator.motion import ALMotion, ALRobotPosture
from companiond.hal.naoqi.simulator.services import (
    ALAutonomousLife,
    ALBasicAwareness,
    ALBattery,
    ALLeds,
    ALSonar,
)
from companiond.hal.naoqi.simulator.sound import ALAudioDevice, ALTextToSpeech
from companiond.hal.naoqi.simulator.strict import Journal
from companiond.hal.naoqi.simulator.video import ALVideoDevice
from companiond.hal.playback import Playback
from companiond.hal.simulated_view import Room

TICK_S = 0.01


class StandIn:
    """It answers from the moment it is made, but moves only while `run` does.

    It starts standing, with its motors on and Autonomous Life in charge. Its sound goes to
    `speaker`, which someone else must drain.
    """

    def __init__(self, body: str, speaker: Playback, without: Collection[str] = ()) -> None:
        self.tried = threading.Event()
        self.journal = journal = Journal()
        self.room = Room()
        self._session = load_qi().Session()
        self._session.listenStandalone("tcp://127.0.0.1:0")
        port = int(self._session.endpoints()[0].rpartition(":")[2])
        self.endpoint = Endpoint(False, "127.0.0.1", port)

        self.mechanics = mechanics = Mechanics(body)
        self.memory = memory = ALMemory(journal, body, mechanics.angles)
        self.motion = ALMotion(journal, mechanics, memory)
        self.awareness = ALBasicAwareness(journal)
        self.life = ALAutonomousLife(journal, self.awareness)
        self.audio = ALAudioDevice(journal, self._session, speaker)
        self.speech = ALTextToSpeech(journal, speaker, memory)
        self.video = ALVideoDevice(journal, self.room, mechanics)
        self.leds, self.battery = ALLeds(journal), ALBattery(journal)
        self.sonar = ALSonar(journal, memory)
        services = [each for each in vars(self).values() if type(each).__name__.startswith("AL")]
        for service in (*services, ALRobotPosture(journal, mechanics)):
            if (name := type(service).__name__) not in without:
                self._session.registerService(name, service)

    def hear(self, event: Event) -> None:
        if isinstance(event, SoundHeard):
            self.audio.hear(event.samples)

    def fall(self) -> None:
        self.mechanics.fall()
        self.memory.fire("robotHasFallen", True)

    def run(self, stopping: threading.Event) -> None:
        self.tried.set()
        while not stopping.wait(TICK_S):
            if self.awareness.enabled and self.room.people:
                self.mechanics.glance(self.room.people[0].yaw)
            self.mechanics.advance(time.monotonic())
            self.speech.advance()
            self.video.advance()
        self.audio.close()
        self._session.close()
