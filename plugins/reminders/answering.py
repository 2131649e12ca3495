"""Take the person's word on a reminder, and tell them what the log says."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta

from companiond.care_events import Alert
from companiond.plugin import Robot
from companiond.turns import Reply
from companiond_plugins.reminders import answers, doses, medicine, notices, wording
from companiond_plugins.reminders.answers import Answer, Mention
from companiond_plugins.reminders.book import Book
from companiond_plugins.reminders.records import STALE_AFTER, Occasion, Outcome, Reminder
from companiond_plugins.reminders.requests import read_time
from companiond_plugins.reminders.schedule import Clock, Schedule
from companiond_plugins.reminders.when import When, settle

ANSWER_WITHIN = timedelta(minutes=15)
RETRACT_WITHIN = timedelta(minutes=5)
SAME_ROUND = timedelta(minutes=45)
_SNOOZE = re.compile(
    r"(?i)\W*(?:(?:not now|not yet|no|please|can you|could you)\W+)*"
    r"(?:snooze(?: for)?|(?:remind|ask|tell) me(?: again)?)(?P<when>.*)"
)


class Answering:
    def __init__(self, robot: Robot, book: Book, clock: Callable[[], Clock]) -> None:
        self._robot, self._book, self._clock = robot, book, clock
        self._floor_lost_at: datetime | None = None
        self._asking: tuple[int, Occasion] | None = None

    def lose_floor(self) -> None:
        """Something else was said, so a bare "yes" no longer answers an earlier question."""
        self._floor_lost_at = self._clock().now

    def reply_ended(self, turn: int) -> None:
        if self._asking and self._asking[0] == turn:
            self._amend(self._asking[1], asked_at=self._clock().now)

    def claim(self, text: str, turn: int) -> Reply | None:
        clock = self._clock()
        waiting = [o for o in self._book.open() if o.alert_at and not o.reminder.is_check_in]
        asked = self._just_asked(waiting)
        if asking := answers.read_question(text):
            if asking.is_pronoun and waiting:
                asking = replace(
                    asking, thing=medicine.name_in((asked or waiting[-1]).reminder.text)
                )
            if words := doses.recall(asking, self._book, self._robot.config, clock):
                return Reply(words, private=True)
        if asked and (answer := answers.read_answer(text)):
            return self._answer(answer, asked, turn)
        if snoozed := self._snooze(text, asked):
            return snoozed
        if (taken := answers.read_taken(text)) and (
            reply := self._taken(taken, waiting, asked, turn)
        ):
            return reply
        if denial := answers.read_not_taken(text):
            if meant := doses.meant(denial, waiting, clock):
                return self._answer(Answer.NO, meant[-1], turn)
            if retraction := self._retract(denial):
                return retraction
        done = [o for o in waiting if not o.reminder.is_medicine and _says_done(text, o.reminder)]
        return self._close(done[-1:], "done") if done else None

    def note_presence(self) -> None:
        """Anything said to the robot answers a check-in."""
        if check_ins := [each for each in self._book.open() if each.reminder.is_check_in]:
            self._record(check_ins, "heard")

    def _just_asked(self, occasions: list[Occasion]) -> Occasion | None:
        since = max(filter(None, (self._clock().now - ANSWER_WITHIN, self._floor_lost_at)))
        asked = {each.asked_at: each for each in occasions if each.asked_at}
        return asked[max(asked)] if asked and max(asked) >= since else None

    def _answer(self, answer: Answer, occasion: Occasion, turn: int) -> Reply:
        reminder, agreed = occasion.reminder, answer in (Answer.YES, Answer.OKAY)
        if answer is Answer.DONE or (answer is Answer.YES and occasion.asked_outright):
            return self._close([occasion], "done")
        if agreed and not (reminder.is_medicine or occasion.asked_outright):
            return self._close([occasion], "heard")
        if answer is Answer.YES:  # it may only mean "yes, I will"
            return self._keep_open(occasion, turn, wording.question(reminder), outright=True)
        words, config = "All right. Please tell me when you have.", self._robot.config
        if reminder.is_medicine and answer is Answer.UNSURE:
            words = f"You haven't told me that you took it. {doses.advice(config)}"
        elif reminder.is_medicine and self._clock().now - occasion.due > STALE_AFTER:
            words = f"It is late for that one, so please ask {doses.helper(config)} what to do."
        return self._keep_open(occasion, turn, words, declined=answer is Answer.NO)

    def _keep_open(
        self,
        occasion: Occasion,
        turn: int,
        words: str,
        outright: bool = False,
        declined: bool = False,
    ) -> Reply:
        async def commit() -> None:
            self._amend(occasion, asked_outright=outright, declined=declined)
            self._asking = turn, occasion

        return Reply(words, commit, private=True)

    def _amend(self, occasion: Occasion, **changes: object) -> None:
        with self._book.store.transaction():
            if current := self._book.find(occasion.key):
                self._book.save(current.model_copy(update=changes))

    def _taken(
        self, said: Mention, waiting: list[Occasion], asked: Occasion | None, turn: int
    ) -> Reply | None:
        clock = self._clock()
        meant, doubtful = doses.meant(said, waiting, clock), said.earlier
        if said.is_pronoun:
            doubtful |= asked is None
            medicines = [o for o in waiting if o.reminder.is_medicine and said.is_taking]
            candidates = [asked] if asked else medicines[-1:]
            meant = [o for o in candidates if said.part in (None, doses.part_of_day(o, clock))]
        if meant and doubtful:
            due = wording.moment(meant[-1].due, clock)
            words = f"Do you mean the reminder{wording.topic(meant[-1].reminder)}, {due}?"
            return self._keep_open(meant[-1], turn, words, outright=True)
        if meant:
            # This morning's word says nothing of last night's dose.
            return self._close([o for o in meant if meant[-1].due - o.due < SAME_ROUND], "done")
        is_known = not said.is_pronoun and any(
            each.is_medicine and medicine.may_be_same(said.thing, each.text)
            for each in self._book.reminders(clock)
        )
        if is_known or (said.is_taking and medicine.mentions_medicine(said.thing)):
            return self._close([doses.unprompted(said, clock)], "done")
        return None

    def _retract(self, said: Mention) -> Reply | None:
        """The robot may have misheard, or the person misspoken."""
        clock = self._clock()
        lately = [
            each
            for each in self._book.history(clock.now - doses.RECALLED_FOR)
            if each.outcome == "done"
            and each.answered_at
            and clock.now - each.answered_at < RETRACT_WITHIN
        ]
        if not (meant := lately if said.is_pronoun else doses.meant(said, lately, clock)):
            return None

        async def commit() -> str:
            with self._book.store.transaction():
                for each in meant:
                    outcome = None if each.alert_at else "cancelled"
                    change = {"outcome": outcome, "answered_at": None, "declined": True}
                    self._book.save(each.model_copy(update=change))
            for each in meant:
                if each.alerted:
                    message = notices.retracted(each, self._robot.config, clock)
                    self._robot.publish(Alert(f"{each.key} retracted", "reminder", message))
            return "Thank you for telling me. I've changed my note to say that you haven't."

        return Reply(commit=commit, private=True)

    def _close(self, occasions: list[Occasion], outcome: Outcome) -> Reply:
        async def commit() -> str:
            self._record(occasions, outcome)
            names = [wording.subject(o.reminder) for o in occasions if o.reminder.is_medicine]
            if outcome == "heard":
                return "Thank you."
            if not names:
                return "Thank you. I've noted that it's done."
            taken = wording.listing(dict.fromkeys(map(medicine.name_in, names)))
            return f"Thank you. I've noted that you've taken {taken}."

        return Reply(commit=commit, private=True)

    def _record(self, occasions: list[Occasion], outcome: Outcome) -> None:
        clock = self._clock()
        with self._book.store.transaction():
            current = [self._book.find(each.key) or each for each in occasions]
            for each in current:
                self._book.close(each, outcome, clock.now)
        for each in current:
            if each.alerted:
                message = notices.answered(each, self._robot.config, clock)
                self._robot.publish(Alert(f"{each.key} answered", notices.kind(each), message))

    def _snooze(self, text: str, asked: Occasion | None) -> Reply | None:
        if not (match := _SNOOZE.fullmatch(text)):
            return None
        clock = self._clock()
        recent = [
            o for o in self._book.history(clock.now - doses.RECALLED_FOR) if o.outcome == "said"
        ]
        occasion = asked or self._just_asked(recent)
        vague = answers.plain(match["when"]) in ("", "later", "in a bit", "in a while")
        phrases = read_time("in ten minutes" if vague else match["when"])
        schedule = settle(When().amended(phrases), clock)
        if not (occasion and isinstance(schedule, Schedule) and schedule.unit is None):
            return None

        async def commit() -> str:
            then = schedule.moments[0]
            if occasion.alert_at:  # the carer's alert keeps its time
                self._amend(occasion, speak_at=then)
            else:
                again = {"schedule": schedule, "source": "voice"}
                self._book.add(occasion.reminder.model_copy(update=again), clock)
            return f"All right. I'll ask you again {wording.moment(then, clock)}."

        return Reply(commit=commit, private=True)


def _says_done(text: str, reminder: Reminder) -> bool:
    """As in "I've locked the door", for "lock the door"."""
    words = answers.plain(text)
    is_past = re.match(r"(?:yes |ok |okay )*i(?:'ve| have| just| already| \w+ed)\b", words)
    is_hedged = re.search(r"n't\b|\b(?:not|never|no|to|forgot\w*|tried|lost|but)\b", words)
    wanted = {word[:4] for word in medicine.keywords(reminder.text)}
    shared = wanted & {word[:4] for word in medicine.keywords(words)}
    return bool(is_past and not is_hedged and "?" not in text and len(shared) * 2 > len(wanted))
