"""Every change to what is remembered, and what "that" or "she" would mean just now."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from companiond import events
from companiond.plugin import Robot
from companiond_plugins.memory import corrections, statements, transcripts, wording
from companiond_plugins.memory.facts import Fact, FactBook
from companiond_plugins.memory.recall import Recall

# How long "that", "she" and "yes" go on referring to the last exchange.
ATTENTION_SPAN = timedelta(minutes=10)


@dataclass(frozen=True)
class Exchange:
    """The last turn that meant something, which the next may refer to."""

    heard: str = ""
    at: datetime | None = None
    facts: Sequence[Fact] = ()  # learnt from it, or said in answer
    subject: statements.Subject | None = None
    recited: bool = False
    unsaid: Sequence[Fact] = ()  # left for "what else?"
    unnamed: str = ""  # "my dog", if its name has just been asked for
    robot_asked: bool = False  # so that "No, in York" is an answer, not a correction
    asked_to_forget_all: bool = False


class Keeper:
    def __init__(self, robot: Robot, book: FactBook, max_facts: int) -> None:
        self.book, self.recall = book, Recall(book)
        self.in_history: deque[str] = deque(maxlen=4)  # facts that chat has just heard for itself
        self._robot, self._max_facts = robot, max_facts
        self._last = Exchange()
        # `chat` may be run once for each line, so "that" can mean what an earlier run learnt.
        if newest := book.last_added():
            self._last = Exchange(newest[-1].text, newest[-1].told, newest)

    @property
    def last(self) -> Exchange:
        at = self._last.at
        return self._last if at and self._robot.now() - at <= ATTENTION_SPAN else Exchange()

    @last.setter
    def last(self, exchange: Exchange) -> None:
        self._last = exchange

    def told(self, text: str) -> list[str]:
        if self.last.unnamed and (name := statements.bare_name(text)):
            return [f"{self.last.unnamed.capitalize()} is called {name}"]
        return statements.told(corrections.statement(text), self.last.subject, self.book.roles)

    def subject(self, texts: Sequence[str]) -> statements.Subject | None:
        found = (statements.subject_of(text, self.book.roles) for text in texts)
        return next(filter(None, found), None)

    def keep(self, heard: str, texts: Sequence[str], replacing: Sequence[Fact] = ()) -> str:
        """Store these facts in place of those they contradict, and say what was done."""
        self.book.refresh()
        stale = {*replacing}.union(*(corrections.outdated(t, heard, self.book) for t in texts))
        renamed = corrections.renamed(texts, stale, self.book)
        if len(self.book.facts) - len(stale) + len(texts) > self._max_facts:
            self._robot.report("it is full. Raise plugins.memory.max_facts.")
            return wording.FULL
        now = self._robot.now()
        added = self.book.change(now, list(dict.fromkeys(texts)), stale, renamed)
        self.in_history.extend(fact.key for fact in added)
        self._last = Exchange(heard, now, added, self.subject(texts[::-1]))
        return wording.noted(texts, replacing=any(old.text not in texts for old in stale))

    def forget(self, facts: Sequence[Fact], remark: str) -> None:
        transcripts.purge(self._robot.store, facts, remark)
        self._drop(facts)

    def forget_all(self) -> None:
        self.book.refresh()
        transcripts.purge_all(self._robot.store)
        self._drop(list(self.book.facts.values()))

    def _drop(self, facts: Sequence[Fact]) -> None:
        self.book.change(self._robot.now(), remove=facts)
        self.recall.forget_words()
        self._last = Exchange()
        self._robot.report(None)
        self._robot.publish(events.ConversationReset())
