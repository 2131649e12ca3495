"""Take cases from the outbox to their contacts, and say on the bus how each has fared."""

import asyncio
import contextlib
import os
import secrets
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from companiond.care_events import Alert, AlertAcknowledged, AlertDelivered, AlertFailed
from companiond.plugin import Robot
from companiond_plugins.alerts import notice, transport
from companiond_plugins.alerts.case import Case
from companiond_plugins.alerts.outbox import Cases, Outbox
from companiond_plugins.alerts.settings import CONFIDENTIAL, AlertSettings, Contact

MAX_MESSAGE_CHARACTERS = 1_000
MAX_SENDS_AT_ONCE = 24
ANSWER_WITHIN_S = 4.5
# How often the store is read, for time that has passed and for what other processes have done.
SENDING_TICK_S, WAITING_TICK_S, IDLE_TICK_S = 0.25, 1, 10
RECENT = timedelta(hours=1)


@dataclass
class _Report:
    """What the bus has been told about one `Alert`."""

    case: str
    answer_by_s: float
    told: frozenset[str] = frozenset()
    failed: bool = False


class Courier:
    def __init__(self, robot: Robot, settings: AlertSettings) -> None:
        self._robot, self._settings = robot, settings
        self._outbox = Outbox(robot.store)
        self._loop = asyncio.get_running_loop()
        # Its own threads, so that no other work and no hanging server keeps an alert waiting.
        self._threads = ThreadPoolExecutor(MAX_SENDS_AT_ONCE, "alerts")
        self._reports: dict[str, _Report] = {}
        self._sending: set[tuple[str, str]] = set()
        self._changed = asyncio.Event()

    @property
    def stuck(self) -> list[str]:
        """Why alerts are reaching nobody. A carer may read this, so it omits disclosures."""
        return [
            f"cannot get an alert to {name}: {delivery.problem}"
            for case in self._outbox.cases.values()
            if case.state == "undelivered" and case.kind != CONFIDENTIAL
            for name, delivery in case.deliveries.items()
            if delivery.problem
        ]

    @property
    def problem(self) -> str | None:
        return next(iter(self.stuck), self._outbox.problem)

    def accept(self, alert: Alert) -> None:
        """Store the alert, and start sending it."""
        now, owner = self._now(), self._robot.store.person
        message = " ".join(str(alert.message).split())[:MAX_MESSAGE_CHARACTERS]
        message = "".join(filter(str.isprintable, message))
        window = timedelta(minutes=self._settings.merge_minutes)

        def file(cases: Cases) -> str:
            own = [case for (person, _), case in cases.items() if person == owner]
            if known := next((case for case in own if alert.id in case.events), None):
                return known.id
            for case in own:
                if case.absorbs(alert.kind, message, now, window):
                    case.merge(alert.id, message)
                    _retry_at_once(case)
                    return case.id
            case = Case(
                id=secrets.token_hex(4),
                kind=alert.kind,
                person=self._robot.config.person.name,
                raised_at=now,
                messages=[message],
                events=[alert.id],
            )
            cases[owner, case.id] = case
            return case.id

        self._reports[alert.id] = _Report(
            self._outbox.edit(file), self._loop.time() + ANSWER_WITHIN_S
        )
        self.advance()
        self._changed.set()

    def resume(self) -> None:
        """Take up what an earlier run left. The restart may be the cure, so nothing waits."""
        self._outbox.edit(lambda cases: _retry_at_once(*cases.values()))
        self.advance()

    async def settle(self, most_s: float) -> None:
        """Wait for the sends that are under way."""
        deadline_s = self._loop.time() + most_s
        while self._sending and self._loop.time() < deadline_s:
            await self.wait()
            self.advance()

    def close(self) -> None:
        def release(cases: Cases) -> None:
            for case in cases.values():
                for name, delivery in case.deliveries.items():
                    if (case.id, name) in self._sending:
                        delivery.sender = None

        self._outbox.edit(release)
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def wait(self) -> None:
        """Until it is worth advancing again."""
        now = self._now()
        unanswered = any(not (each.told or each.failed) for each in self._reports.values())
        lively = any(
            case.deliveries and case.is_open(now) and now - case.raised_at < RECENT
            for case in self._outbox.cases.values()
        )
        tick_s = WAITING_TICK_S if lively else IDLE_TICK_S
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(SENDING_TICK_S if self._sending or unanswered else tick_s):
                await self._changed.wait()
        self._changed.clear()

    def advance(self) -> None:
        for case, contact in self._outbox.edit(self._take_due):
            self._sending.add((case.id, contact.name))
            self._robot.spawn(self._send(case, contact))
        cases = {case.id: case for case in self._outbox.cases.values()}
        for event, report in list(self._reports.items()):
            known = cases.get(report.case)
            if known:
                self._tell(event, report, known)
            if not (known and known.is_open(self._now())):
                del self._reports[event]

    def _now(self) -> datetime:
        return self._robot.now().astimezone(UTC)

    def _take_due(self, cases: Cases) -> list[tuple[Case, Contact]]:
        now, taken = self._now(), list[tuple[Case, Contact]]()
        escalate_after = timedelta(minutes=self._settings.escalate_minutes)
        for key, case in sorted(cases.items(), key=lambda item: not item[1].escalates):
            if case.is_expired(now):
                del cases[key]
            for delivery in case.deliveries.values():
                if delivery.sender and not Path(f"/proc/{delivery.sender}").exists():
                    delivery.sender = None
            # A backlog leaves half of the threads free for an emergency.
            room = MAX_SENDS_AT_ONCE if case.escalates else MAX_SENDS_AT_ONCE // 2
            contacts = {each.name: each for each in self._settings.contacts_for(case.kind)}
            for name in case.due(list(contacts), now, escalate_after):
                if (case.id, name) not in self._sending and len(self._sending) + len(taken) < room:
                    case.begin_sending(name, now, os.getpid())
                    taken.append((case, contacts[name]))
        return taken

    async def _send(self, case: Case, contact: Contact) -> None:
        raised = case.raised_at.astimezone(self._robot.now().tzinfo)
        words = notice.about(case, contact.name, self._robot.config.robot.name, raised)
        problem = await self._loop.run_in_executor(
            self._threads, transport.send, contact.url, words
        )

        def record(cases: Cases) -> None:
            for current in cases.values():
                if current.id == case.id:
                    current.end_sending(contact.name, self._now(), case.revision, problem)

        self._outbox.edit(record)
        self._sending.discard((case.id, contact.name))
        self._changed.set()

    def _tell(self, event: str, report: _Report, case: Case) -> None:
        publish = self._robot.publish
        for name in case.told:
            if name not in report.told:
                publish(AlertDelivered(event, name))
        report.told = frozenset(case.told)
        if not (report.told or report.failed):
            tries = [case.deliveries.get(c.name) for c in self._settings.contacts_for(case.kind)]
            hopeless = all(each and each.failures and not each.sender for each in tries)
            if hopeless or case.acknowledged_by or self._loop.time() >= report.answer_by_s:
                report.failed = True
                publish(AlertFailed(event, "undelivered" if tries else "no_contact"))
        if case.acknowledged_by:
            publish(AlertAcknowledged(event, case.acknowledged_by))


def _retry_at_once(*cases: Case) -> None:
    for delivery in (each for case in cases for each in case.deliveries.values()):
        if delivery.failures and not delivery.sender:
            delivery.tried_at -= RECENT
