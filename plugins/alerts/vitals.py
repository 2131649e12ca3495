"""A dead robot must not look like a quiet day: watch its ears and voice, and send a heartbeat."""

import asyncio
import uuid
from collections.abc import Callable

import numpy as np

from companiond.care_events import Alert
from companiond.events import Samples
from companiond.plugin import Robot
from companiond_plugins.alerts import transport
from companiond_plugins.alerts.deafness import News, Outage
from companiond_plugins.alerts.settings import AlertSettings

CHECK_EVERY_S = 5
# A broken device is reopened again and again, and seems to work for a moment each time.
RECOVERED_AFTER_S = 30
# Less than one step of 16-bit sound. The quietest real room is louder.
FLAT = 2**-16
BROKEN = {
    "microphone": "{robot}'s microphone has not worked for {span}, so a call for help would not be "
    "heard. Please check that it is plugged in.",
    "speaker": "{robot}'s speaker has not worked for {span}, so it can give no reminders or "
    "answers. Please check that it is plugged in.",
    "sound": "{robot}'s microphone has given only dead silence for {span}, so a call for help may "
    "not be heard. Please check that it is not muted.",
}
MENDED = {
    "microphone": "{robot}'s microphone is working again.",
    "speaker": "{robot}'s speaker is working again.",
    "sound": "{robot}'s microphone is picking up sound again.",
}


class Vitals:
    def __init__(self, robot: Robot, settings: AlertSettings) -> None:
        self.heartbeat_problem: str | None = None
        self._robot, self._settings = robot, settings
        self._time = asyncio.get_running_loop().time
        self._outages = {
            "microphone": Outage(settings.deaf_minutes * 60, RECOVERED_AFTER_S),
            "speaker": Outage(settings.deaf_minutes * 60, RECOVERED_AFTER_S),
            # A microphone that gates its noise is flat between words, so any sound is proof.
            "sound": Outage(settings.silent_minutes * 60, recovered_after_s=0),
        }

    @property
    def problem(self) -> str | None:
        if self._outages["sound"].reported:
            return "the microphone gives only dead silence. Check that it is not muted."
        return self.heartbeat_problem

    def device_changed(self, device: str, broken: bool) -> None:
        if device in self._outages:
            self._outages[device].observe(broken, self._time())

    def heard(self, samples: Samples) -> None:
        self._outages["sound"].observe(bool(np.ptp(samples) < FLAT), self._time())

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(CHECK_EVERY_S)
            for name, outage in self._outages.items():
                minutes = max(1, round((self._time() - (outage.began_s or 0)) / 60))
                if news := outage.news(self._time()):
                    span = f"{minutes // 60} hours" if minutes >= 120 else f"{minutes} minutes"
                    message = (BROKEN if news is News.BROKEN else MENDED)[name].format(
                        robot=self._robot.config.robot.name,
                        span="a minute" if minutes == 1 else span,
                    )
                    self._robot.publish(Alert(uuid.uuid4().hex, "deafness", message))

    async def beat(self, cannot_alert: Callable[[], bool]) -> None:
        """Withheld while a call for help would go unheard or unsent, so that its absence tells."""
        while url := self._settings.heartbeat_url:
            deaf = any(self._outages[name].reported for name in ("microphone", "sound"))
            if not (deaf or cannot_alert()):
                problem = await asyncio.to_thread(transport.ping, url)
                self.heartbeat_problem = problem and f"the heartbeat failed: {problem}"
            await asyncio.sleep(self._settings.heartbeat_minutes * 60)
