"""When a reminder falls due. Repeats follow the wall clock, wherever the clocks go."""

import calendar
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

Unit = Literal["minute", "day", "week", "month", "year"]
SEARCHED_DAYS = 800


@dataclass(frozen=True)
class Clock:
    now: datetime  # in UTC, where an hour added is an hour later
    zone: tzinfo | None  # None is this computer's

    @classmethod
    def reading(cls, now: datetime) -> Self:
        # `astimezone()` gives only today's offset, which says nothing of next summer's.
        is_offset = isinstance(now.tzinfo, timezone) and now.tzinfo is not UTC
        return cls(now.astimezone(UTC), None if is_offset else now.tzinfo)

    @property
    def today(self) -> date:
        return self.local(self.now).date()

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(self.zone)

    def moment(self, day: date, at: time) -> datetime:
        """A time that happens twice is its first. One that the clocks skip comes an hour later."""
        return datetime.fromtimestamp(datetime.combine(day, at, self.zone).timestamp(), UTC)


class Schedule(BaseModel):
    model_config = ConfigDict(frozen=True)

    moments: tuple[AwareDatetime, ...] = ()  # if it does not repeat; the first, if by the minute
    unit: Unit | None = None
    interval: int = Field(default=1, ge=1)
    times: tuple[time, ...] = ()
    weekdays: tuple[int, ...] = ()
    first_day: date = date(2001, 1, 1)
    last_day: date | None = None

    def next_after(self, after: datetime, clock: Clock) -> datetime | None:
        if self.unit is None:
            return min((moment for moment in self.moments if moment > after), default=None)
        if self.unit == "minute":
            step = timedelta(minutes=self.interval)
            found = self.moments[0] + step * max(0, (after - self.moments[0]) // step + 1)
        else:
            start = max(clock.local(after).date() - timedelta(1), self.first_day)
            days = filter(self._falls_on, (start + timedelta(n) for n in range(SEARCHED_DAYS)))
            moments = (m for day in days for m in sorted(clock.moment(day, t) for t in self.times))
            if (following := next((moment for moment in moments if moment > after), None)) is None:
                return None
            found = following
        return None if self.last_day and clock.local(found).date() > self.last_day else found

    def _falls_on(self, day: date) -> bool:
        first = self.first_day
        if self.unit == "day":
            return (day - first).days % self.interval == 0
        if self.unit == "week":
            weeks = ((day - first).days + first.weekday()) // 7
            return day.weekday() in self.weekdays and weeks % self.interval == 0
        months = (day.year - first.year) * 12 + day.month - first.month
        period = self.interval * (12 if self.unit == "year" else 1)
        last = calendar.monthrange(day.year, day.month)[1]
        return day.day == min(first.day, last) and months % period == 0
