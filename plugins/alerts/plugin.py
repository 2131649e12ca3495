"""The `alerts` plugin."""

import asyncio
from collections.abc import Iterator

from companiond import events
from companiond.care_events import Alert
from companiond.config import Config
from companiond.plugin import Plugin, Robot, on
from companiond_plugins.alerts import transport
from companiond_plugins.alerts.courier import ANSWER_WITHIN_S, Courier
from companiond_plugins.alerts.settings import AlertSettings
from companiond_plugins.alerts.vitals import Vitals

NO_CONTACT = (
    "no contact is set, so nobody would hear of a call for help. Add one to "
    "plugins.alerts.contacts, then run `companiond alerts test`."
)
NO_SAFEGUARDING = (
    "no safeguarding contact is set, so nobody would hear of a disclosure of abuse. Name someone "
    "other than the carer in plugins.alerts.safeguarding."
)


def unusable_contacts(settings: AlertSettings) -> Iterator[str]:
    for contact in (*settings.contacts, *settings.safeguarding):
        if not transport.is_understood(contact.url):
            yield f"{transport.UNKNOWN_URL} of {contact.name}. Correct it in plugins.alerts."


class Alerts(Plugin):
    name = "alerts"
    Settings = AlertSettings
    settings: AlertSettings

    def __init__(self, robot: Robot, settings: AlertSettings) -> None:
        super().__init__(robot, settings)
        self._courier = Courier(robot, settings)
        self._vitals = Vitals(robot, settings)
        self._unusable: list[str] = []

    @classmethod
    def diagnose(cls, config: Config, settings: AlertSettings) -> Iterator[str]:
        if not settings.contacts:
            yield NO_CONTACT
        if not settings.safeguarding:
            yield NO_SAFEGUARDING
        yield from unusable_contacts(settings)

    async def start(self) -> None:
        # This also loads Apprise, which takes a second that an emergency should not wait for.
        self._unusable = await asyncio.to_thread(list, unusable_contacts(self.settings))
        self._courier.resume()
        if self.robot.live:
            self.robot.spawn(self._vitals.watch())
            self.robot.spawn(self._vitals.beat(lambda: bool(self._courier.stuck)))
        else:
            await self._courier.settle(ANSWER_WITHIN_S)  # a chat may be over in a moment
        self.robot.spawn(self._deliver())

    async def stop(self) -> None:
        self._courier.close()

    @on(Alert)
    async def raise_alert(self, alert: Alert) -> None:
        self._courier.accept(alert)

    @on(events.DeviceChanged)
    async def note_device(self, change: events.DeviceChanged) -> None:
        self._vitals.device_changed(change.device, bool(change.problem))

    @on(events.SoundHeard)
    async def note_sound(self, sound: events.SoundHeard) -> None:
        self._vitals.heard(sound.samples)

    async def _deliver(self) -> None:
        while True:
            problems = (self._courier.problem, *self._unusable, self._vitals.problem)
            self.robot.report(next(filter(None, problems), None))
            await self._courier.wait()
            self._courier.advance()
