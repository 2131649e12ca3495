"""One event that someone must hear about, and whom to try next. Reads no clock."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from pydantic import AwareDatetime, BaseModel

ESCALATING = ("emergency", "self_harm")
# These are in the person's own words, which differ from one cry to the next.
MERGED_BY_KIND = (*ESCALATING, "abuse", "scam")
MAX_MESSAGES = 10
MAX_EVENTS = 200
# A server this slow does not hold up the next contact.
PATIENCE = timedelta(seconds=2)
UPDATE_AFTER = timedelta(minutes=1)
# Outlasts the longest send.
LEASE = timedelta(seconds=90)
# How long an alert is pursued once someone has it, or while there is nobody to try.
CURRENT_FOR = timedelta(days=1)
KEPT_FOR = timedelta(days=30)
QUICK_RETRIES = 120


def within(span: timedelta, since: datetime, now: datetime) -> bool:
    """False too if the clock was set back, so that nothing waits for it to catch up."""
    return timedelta() <= now - since < span


class Delivery(BaseModel):
    """How far a case has got with one contact."""

    tried_at: AwareDatetime
    sender: int | None = None  # the process that is sending right now
    failures: int = 0  # in a row
    problem: str | None = None
    delivered_at: AwareDatetime | None = None
    revision: int = 0  # of the case, as this contact last had it

    def is_ready(self, now: datetime) -> bool:
        if self.sender:
            return not within(LEASE, self.tried_at, now)
        if self.failures:
            # Slower after an hour: a mail server may lock out a password that is always wrong.
            wait_s = min(2**self.failures, 30) if self.failures < QUICK_RETRIES else 300
            return not within(timedelta(seconds=wait_s), self.tried_at, now)
        return not (self.delivered_at and within(UPDATE_AFTER, self.tried_at, now))


class Case(BaseModel):
    id: str
    kind: str
    person: str
    raised_at: AwareDatetime
    messages: list[str]
    events: list[str]  # the ids of the `Alert`s merged into it
    count: int = 1
    revision: int = 1
    deliveries: dict[str, Delivery] = {}
    acknowledged_by: str | None = None

    @property
    def escalates(self) -> bool:
        return self.kind in ESCALATING

    @property
    def told(self) -> list[str]:
        """The contacts who have it, earliest first."""
        times = {name: d.delivered_at for name, d in self.deliveries.items() if d.delivered_at}
        return sorted(times, key=times.__getitem__)

    @property
    def state(self) -> str:
        if self.acknowledged_by:
            return "acknowledged"
        return "delivered" if self.told else "undelivered" if self.deliveries else "no_contact"

    def absorbs(self, kind: str, message: str, now: datetime, window: timedelta) -> bool:
        """A call that follows an acknowledgement is news: the carer thinks it is dealt with."""
        same = kind == self.kind and (kind in MERGED_BY_KIND or message in self.messages)
        return same and not self.acknowledged_by and within(window, self.raised_at, now)

    def merge(self, event: str, message: str) -> None:
        self.count += 1
        self.events = [*self.events, event]
        del self.events[1 : 1 - MAX_EVENTS]
        if message not in self.messages:
            self.revision += 1
            self.messages = [*self.messages, message]
            del self.messages[1 : 1 - MAX_MESSAGES]

    def is_open(self, now: datetime) -> bool:
        if self.acknowledged_by:
            return False
        if self.state == "undelivered":
            return True
        since = self.deliveries[self.told[0]].delivered_at if self.told else None
        return now - (since or self.raised_at) < CURRENT_FOR

    def is_expired(self, now: datetime) -> bool:
        return not self.is_open(now) and now - self.raised_at > KEPT_FOR

    def due(self, contacts: Sequence[str], now: datetime, escalate_after: timedelta) -> list[str]:
        """The contacts to send to now."""
        if not self.is_open(now):
            return []
        due = []

        def suffices(delivery: Delivery) -> bool:
            if delivery.delivered_at:
                return not self.escalates or within(escalate_after, delivery.delivered_at, now)
            return not delivery.failures and within(PATIENCE, delivery.tried_at, now)

        # Whether those before are enough for now. A contact who has left the config still counts.
        satisfied = any(suffices(d) for name, d in self.deliveries.items() if name not in contacts)
        for name in contacts:
            delivery = self.deliveries.get(name)
            if delivery is None:
                if not satisfied:
                    due.append(name)
                satisfied = True
                continue
            lacks_news = delivery.revision < self.revision
            if lacks_news and delivery.is_ready(now) and (delivery.delivered_at or not satisfied):
                due.append(name)
            satisfied |= suffices(delivery)
        return due

    def begin_sending(self, contact: str, now: datetime, process: int) -> None:
        delivery = self.deliveries.setdefault(contact, Delivery(tried_at=now))
        delivery.tried_at, delivery.sender = now, process

    def end_sending(self, contact: str, now: datetime, revision: int, problem: str | None) -> None:
        delivery = self.deliveries.setdefault(contact, Delivery(tried_at=now))
        delivery.tried_at, delivery.sender, delivery.problem = now, None, problem
        if problem:
            delivery.failures += 1
        else:
            delivery.failures, delivery.revision = 0, revision
            delivery.delivered_at = delivery.delivered_at or now
