"""Raise alerts, and tell the person only what is known to have become of them."""

import asyncio
import contextlib
from dataclasses import dataclass, field

from companiond import events
from companiond.care_events import Alert, AlertAcknowledged, AlertDelivered, AlertFailed
from companiond.plugin import Robot
from companiond_plugins.safety.finding import Finding
from companiond_plugins.safety.script import Script, alert_message

OUTCOME_WAIT_S = 6  # the alerts plugin answers within five
RECENT_S = 30 * 60
MAX_REMEMBERED = 50


@dataclass
class _Alarm:
    kind: str
    also: tuple[str, ...]
    raised_s: float
    turn: int | None  # the reply that should carry the outcome
    repeats: bool  # an earlier one of its kind has reached someone
    answered: asyncio.Event = field(default_factory=asyncio.Event)
    contact: str | None = None
    seen_by: str | None = None
    failure: str | None = None
    reported: bool = False
    cut_short: bool = False


class Alarms:
    def __init__(self, robot: Robot, script: Script) -> None:
        self._robot, self._script = robot, script
        self._time = asyncio.get_running_loop().time
        self._alarms: dict[str, _Alarm] = {}
        self._conversation_began_s = self._time()

    def send(self, id: str, finding: Finding, circumstance: str, turn: int | None = None) -> None:
        for kind in finding.also:
            message = alert_message(finding, kind, circumstance)
            self._robot.publish(Alert(f"{id}-{kind}", kind, message))
        repeats = any(
            each.contact and not each.seen_by and finding.kind in (each.kind, *each.also)
            for each in self._recent()
        )
        self._alarms[id] = _Alarm(finding.kind, finding.also, self._time(), turn, repeats)
        self._alarms = dict(list(self._alarms.items())[-MAX_REMEMBERED:])
        message = alert_message(finding, finding.kind, circumstance)
        self._robot.publish(Alert(id, finding.kind, message))

    async def outcome(self, id: str) -> str:
        """Wait to learn whether anyone was told, and put that into words."""
        alarm = self._alarms[id]
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(OUTCOME_WAIT_S):
                await alarm.answered.wait()
        alarm.reported = True
        if alarm.cut_short:
            self._announce(alarm)
        return self._status(alarm)

    def update(self, event: AlertDelivered | AlertFailed | AlertAcknowledged) -> None:
        if not (alarm := self._alarms.get(event.id)):
            return
        before = alarm.contact, alarm.seen_by
        match event:
            case AlertDelivered():
                alarm.contact = alarm.contact or event.contact
            case AlertAcknowledged():
                alarm.seen_by = alarm.seen_by or event.contact
            case AlertFailed():
                alarm.failure = event.reason
        alarm.answered.set()
        is_news = alarm.reported and before != (alarm.contact, alarm.seen_by)
        # Later on, the abuser may be in the room.
        if is_news and alarm.kind != "abuse" and self._is_latest(alarm):
            self._announce(alarm)

    def reply_ended(self, ended: events.ReplyEnded) -> None:
        """A frightened person talks over the robot, and must still learn whether help was told."""
        for alarm in self._alarms.values():
            if alarm.turn == ended.turn and not ended.complete:
                alarm.cut_short = True
                if alarm.reported:
                    self._announce(alarm)

    def new_conversation(self) -> None:
        self._conversation_began_s = self._time()

    def is_recent(self, kind: str) -> bool:
        return any(kind in (alarm.kind, *alarm.also) for alarm in self._recent())

    def news(self) -> str | None:
        """Never of abuse: anyone in the room could be the one asking."""
        alarm = self._last_known()
        return self._status(alarm) if alarm else None

    def withdrawal(self) -> str | None:
        """An alert stands: someone who is hurt or frightened may well say that they are fine."""
        alarm = self._last_known()
        if alarm is None or alarm.failure == "no_contact":
            return None
        return self._script.cannot_withdraw(alarm.contact)

    def _last_known(self) -> _Alarm | None:
        return next((a for a in reversed(self._recent()) if a.kind != "abuse"), None)

    def _recent(self) -> list[_Alarm]:
        since_s = max(self._time() - RECENT_S, self._conversation_began_s)
        return [alarm for alarm in self._alarms.values() if alarm.raised_s >= since_s]

    def _is_latest(self, alarm: _Alarm) -> bool:
        """Repeats of one event all get the same news, which needs saying once."""
        return [each for each in self._alarms.values() if each.kind == alarm.kind][-1] is alarm

    def _announce(self, alarm: _Alarm) -> None:
        if self._is_latest(alarm):
            self._robot.publish(events.Say(self._status(alarm), urgent=True, private=True))

    def _status(self, alarm: _Alarm) -> str:
        if alarm.seen_by:
            return self._script.seen(alarm.seen_by)
        if alarm.contact and alarm.repeats:  # merged, so these words may not have gone yet
            return self._script.told_before(alarm.contact)
        if alarm.contact:
            return self._script.told(alarm.kind, alarm.contact)
        return self._script.not_told(alarm.kind, alarm.failure)
