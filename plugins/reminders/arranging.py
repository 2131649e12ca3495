"""The conversation in which a reminder is set, corrected, listed or cancelled."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from companiond.turns import Reply
from companiond_plugins.reminders import medicine, wording
from companiond_plugins.reminders.book import Book, BookFull
from companiond_plugins.reminders.records import MAX_TEXT_CHARACTERS, Reminder
from companiond_plugins.reminders.requests import Request, read_request, read_subject, read_time
from companiond_plugins.reminders.schedule import Clock
from companiond_plugins.reminders.when import Unclear, settle

OPEN_FOR = timedelta(minutes=3)
MAX_READ_OUT = 5
_DROP = re.compile(
    r"(?:(?:oh|no|actually|sorry|please)\W+)*(?:never ?mind|(?:cancel|forget|delete|scrap|leave)"
    r"(?: about)?(?: it| that)?(?: reminder| one)?|don't bother|it doesn't matter|nothing"
    r"|no(?: thanks| thank you)?|that's (?:wrong|not right))(?:\W+(?:please|thanks))?\W*"
)
_CORRECTING = re.compile(r"\b(?:no|not|actually|sorry|instead|meant?|said|make|change|move)\b")
_CANCEL = re.compile(
    r"\b(?:(?:cancel|delete|remove|clear|forget|stop|turn off|get rid of|don't (?:need|want))"
    r"(?P<before>(?: \S+){0,6}?) (?:reminder|alarm|timer)s?|stop reminding me"
    r"|(?:don't|do not|no need to|don't need to|needn't) remind me(?= to| about))\b(?P<after>.*)"
)
_LIST = re.compile(
    r"\b(?:what|which|when|any|list|read|tell me|how many|do i have|have i got)\b.*\breminders\b"
    r"|\b(?:what|when)\b.*\b(?:next|my) reminder\b|\b(?:what|when)\b.*\b(?:will you|going to"
    r"|ask(?:ed)? you to) remind me\b|\bwhen(?:'s| is| are) my next (?P<thing>.+)"
)
_FILLER = {"reminder", "about", "please", "anymore", "any", "more", "me", "clock", "o", "every"}


@dataclass(frozen=True)
class _Talk:
    """Where the conversation stands."""

    at: datetime
    request: Request | None = None
    saved: Reminder | None = None  # what the request became, which a correction replaces
    question: str | None = None
    cancelling: bool = False


class Arranging:
    def __init__(self, book: Book, clock: Callable[[], Clock]) -> None:
        self._book, self._clock = book, clock
        self._talk: _Talk | None = None
        self._has_floor = False  # nothing else has been said since our last words

    def lose_floor(self) -> None:
        self._has_floor = False

    def reset(self) -> None:
        self._talk = None

    def follow_up(self, text: str) -> Reply | None:
        """A reply to what the robot has just said or asked."""
        talk, lower = self._talk, text.lower()
        if talk is None or abs(self._clock().now - talk.at) > OPEN_FOR:
            return None
        if self._has_floor and _DROP.fullmatch(lower):
            return self._drop(talk, lower)
        if talk.cancelling and self._has_floor:
            return self._cancel(lower) if self._matching(lower) else None
        if (request := talk.request) is None:
            return None
        is_correction = self._has_floor and _CORRECTING.search(lower)
        if (talk.question or is_correction) and (phrases := read_time(text)):
            return self._arrange(replace(request, when=request.when.amended(phrases)), talk.saved)
        if not (talk.question and self._has_floor) or text.endswith("?") or read_request(text):
            return None
        if not request.text:
            return self._arrange(read_subject(text, request.when), talk.saved)
        if len(text.split()) <= 3 and not talk.saved:
            # Once only: after that the person has moved on.
            return self._say(f"I haven't set it yet. {talk.question}", talk, keep_floor=False)
        return None

    def command(self, text: str) -> Reply | None:
        lower = text.lower()
        if (cancel := _CANCEL.search(lower)) and not re.search(
            r"(?:don't|not|never|remind me.*|forget)(?: to)? $", lower[: cancel.start()]
        ):
            which = f"{cancel['before'] or ''} {cancel['after']}"
            if "remind" in cancel[0] or self._matching(cancel[0]):
                return self._cancel(which)
        if listed := _LIST.search(lower):
            return self._list(listed["thing"] if "reminder" not in lower else None)
        request = read_request(text)
        return self._arrange(request) if request else None

    def _say(self, words: str, talk: _Talk | None = None, keep_floor: bool = True) -> Reply:
        async def commit() -> None:
            self._talk, self._has_floor = talk, keep_floor

        return Reply(words, commit, private=True)

    def _arrange(self, request: Request, replacing: Reminder | None = None) -> Reply:
        clock = self._clock()
        schedule = settle(request.when, clock, request.text)
        if len(request.text) > MAX_TEXT_CHARACTERS:
            question = "That is too long for me. In a few words, what shall I remind you about?"
            request = replace(request, text="")
        elif not request.text:
            question = "What shall I remind you about?"
        elif isinstance(schedule, Unclear):
            question = schedule.question
        else:
            reminder = Reminder(
                text=request.text,
                link=request.link,
                schedule=schedule,
                source="voice",
                important=medicine.is_medicine(request.text) or "important" in request.text,
            )
            return self._save(request, reminder, replacing)
        return self._say(question, _Talk(clock.now, request, replacing, question))

    def _save(self, request: Request, reminder: Reminder, replacing: Reminder | None) -> Reply:
        async def commit() -> str:
            clock = self._clock()
            try:
                self._book.add(reminder, clock, replacing)
            except BookFull:
                return "I can't keep any more reminders, so I haven't set that. Cancel one first."
            self._talk, self._has_floor = _Talk(clock.now, request, reminder), True
            when = wording.schedule(reminder.schedule, clock)
            if (delay := request.when.delay) and not reminder.schedule.unit:
                when = f"in {wording.length(delay.total_seconds())}"
            return f"All right. {wording.opening(when)}, I'll remind you{wording.errand(reminder)}."

        # No words until it is stored, or they might be a false promise.
        return Reply(commit=commit, private=True)

    def _drop(self, talk: _Talk, said: str) -> Reply | None:
        if talk.saved is None:
            done = "cancelled anything" if talk.cancelling else "set a reminder"
            return self._say(f"All right, I haven't {done}.")
        if re.search("thank|nothing", said):
            return None
        if re.fullmatch(r"no\W*|.*(?:wrong|right)\W*", said):
            question = "Sorry. When should I remind you?"
            return self._say(question, replace(talk, at=self._clock().now, question=question))
        return self._remove([talk.saved])

    def _matching(self, words: str) -> list[Reminder]:
        """The reminders that share the most words with these."""
        clock, wanted = self._clock(), medicine.keywords(words) - _FILLER
        parts = set(re.findall("morning|afternoon|evening", words))
        times = [t for p in read_time(words.strip()) for t in p.fields.get("times", ())]
        scores = {}
        for due, each in self._book.upcoming(clock):
            local = clock.local(due)
            score = len(wanted & medicine.keywords(each.text))
            if not score and each.is_medicine and medicine.mentions_medicine(words):
                score = medicine.may_be_same(" ".join(wanted), each.text)
            score += any((t.minutes - local.hour * 60 - local.minute) % 720 == 0 for t in times)
            scores[each] = score + (wording.part_name(local.time()) in parts)
        best = max(scores.values(), default=0)
        return [each for each, score in scores.items() if best and score == best]

    def _cancel(self, which: str) -> Reply:
        clock = self._clock()
        everything = [each for _, each in self._book.upcoming(clock)]
        is_vague = not medicine.keywords(which) - _FILLER and not read_time(which.strip())
        found = self._matching(which) or (everything if is_vague else [])
        talk = self._talk
        if re.search(r"\b(?:that|this|last)\b", which) and talk and talk.saved in everything:
            found = [talk.saved]
        if not found:
            return self._say("I can't find that reminder, so I haven't cancelled anything.")
        if len(found) == 1 or re.search(r"\b(?:all|both)\b", which):
            return self._remove(found)
        choices = "; or ".join(self._describe(each, clock) for each in found[:MAX_READ_OUT])
        return self._say(
            f"Which one? {wording.opening(choices)}.", _Talk(clock.now, cancelling=True)
        )

    def _remove(self, reminders: list[Reminder]) -> Reply:
        # What a carer relies on must not vanish at a word, least of all a misheard one.
        kept = [
            r for r in reminders if r.source == "config" or (r.source == "command" and r.important)
        ]
        removed = [each for each in reminders if each not in kept]

        async def commit() -> str:
            for each in removed:
                self._book.remove(each)
            self._talk = None
            words = []
            if removed:
                many = f"{len(removed)} reminders"
                which = f"the reminder{wording.topic(removed[0])}" if len(removed) == 1 else many
                words.append(f"I've cancelled {which}.")
            if kept:
                words.append(
                    f"I can't cancel the reminder{wording.topic(kept[0])}. "
                    "Please ask whoever set me up to change it."
                )
            return " ".join(words)

        return Reply(commit=commit, private=True)

    def _list(self, thing: str | None) -> Reply | None:
        clock = self._clock()
        found = self._matching(thing) if thing else [r for _, r in self._book.upcoming(clock)]
        if not found:
            return None if thing else self._say("You have no reminders.")
        lines = [self._describe(each, clock) for each in found[:MAX_READ_OUT]]
        count = "one reminder" if len(found) == 1 else f"{len(found)} reminders"
        first = f" Here are the next {MAX_READ_OUT}." if len(found) > MAX_READ_OUT else ""
        spoken = " ".join(f"{wording.opening(line)}." for line in lines)
        return self._say(spoken if thing else f"You have {count}.{first} {spoken}")

    def _describe(self, reminder: Reminder, clock: Clock) -> str:
        return f"{wording.schedule(reminder.schedule, clock)}, a reminder{wording.topic(reminder)}"
