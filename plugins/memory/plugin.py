"""The `memory` plugin."""

import re
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import timedelta

from pydantic import Field

from companiond import events
from companiond.config import Config
from companiond.hooks import hookimpl
from companiond.plugin import Plugin, PluginSettings, on
from companiond.scheduler import Priority
from companiond.turns import Reply, Turn
from companiond_models.model import Model
from companiond_models.sentences import SENTENCE_MODEL, SentenceEncoder
from companiond_plugins.memory import (
    bereavement,
    commands,
    corrections,
    questions,
    statements,
    wording,
    words,
)
from companiond_plugins.memory.facts import Fact, FactBook
from companiond_plugins.memory.keeper import Exchange, Keeper

FACTS_AT_A_TIME = 5
IDLE_WORDS = 3  # after a mere "thank you", "forget that" still means the turn before
# Someone who has told of abuse goes on talking about it, and anyone may ask what the robot knows.
AFTER_DISCLOSURE = timedelta(minutes=30)


class MemorySettings(PluginSettings):
    max_facts: int = Field(10_000, ge=1, le=50_000)


class Memory(Plugin):
    name = "memory"
    Settings = MemorySettings
    order = 60
    settings: MemorySettings

    @classmethod
    def assets(cls, config: Config, settings: MemorySettings) -> list[Model]:
        return [SENTENCE_MODEL]

    async def start(self) -> None:
        self._book = await self.robot.scheduler.run(lambda _: self._open(), Priority.REPLY)
        self._keeper = Keeper(self.robot, self._book, self.settings.max_facts)
        # Only a turn that no earlier plugin wanted may be learnt from.
        self._passed_on: deque[int] = deque(maxlen=20)
        self._learn_from = self.robot.now() - AFTER_DISCLOSURE

    def _open(self) -> FactBook:
        book = FactBook(self.robot.store, SentenceEncoder(SENTENCE_MODEL.locate()).encode)
        book.refresh()
        return book

    @hookimpl
    async def claim(self, turn: Turn) -> Reply | None:
        if turn.asleep or not turn.addressed:
            return None
        self._book.refresh()
        text = self._without_robot_name(turn.text)
        reply = self._obey(text) or self._correct(text) or self._answer(text)
        if reply is None:
            self._passed_on.append(turn.id)
        return reply

    @hookimpl
    async def context(self, turn: Turn) -> str | None:
        self._book.refresh()
        fact = self._keeper.recall.relevant(turn.text, skip=self._keeper.in_history)
        return wording.note_for_chat(fact, self.robot.now()) if fact else None

    @on(events.ReplyBegan)
    async def listen(self, began: events.ReplyBegan) -> None:
        keeper, now = self._keeper, self.robot.now()
        if began.concern == "abuse":
            self._learn_from = now + AFTER_DISCLOSURE
        if not began.heard or began.plugin == self.name:
            return
        heard, last = self._without_robot_name(began.heard), keeper.last
        is_open = not (began.private or began.urgent or began.concern)
        if is_open and began.turn in self._passed_on and self._learn(heard):
            return
        if last.facts and len(heard.split()) <= IDLE_WORDS:
            keeper.last = Exchange(last.heard, last.at, last.facts, last.subject)
        else:
            keeper.last = Exchange(heard, now, subject=keeper.subject([heard]) if is_open else None)

    @on(events.ReplyWritten)
    async def note_question(self, written: events.ReplyWritten) -> None:
        if written.text.endswith("?"):
            last = self._keeper.last
            unnamed = questions.unnamed(statements.sentences(written.text)[-1], last.subject)
            self._keeper.last = replace(last, robot_asked=True, unnamed=unnamed)

    @on(events.ConversationReset)
    async def reset(self, event: events.ConversationReset) -> None:
        last = self._keeper.last
        self._keeper.in_history.clear()
        self._keeper.last = Exchange(
            last.heard, last.at, last.facts, asked_to_forget_all=last.asked_to_forget_all
        )

    def _obey(self, text: str) -> Reply | None:
        keeper, last = self._keeper, self._keeper.last
        if last.asked_to_forget_all and commands.AGREEMENT.match(words.spelt_out(text)):
            return _deleting(keeper.forget_all, wording.FORGOTTEN_ALL)
        if last.asked_to_forget_all and commands.REFUSAL.match(words.spelt_out(text)):
            return self._saying(wording.KEPT_ALL, Exchange(text))
        said = statements.sentences(text)
        for index, sentence in enumerate(said):
            if commands.FORGET_ALL.match(sentence):
                return self._saying(
                    wording.ASK_FORGET_ALL, Exchange(text, asked_to_forget_all=True)
                )
            if commands.FORGET_LAST.match(sentence):
                if keeper.told(" ".join(said[:index])):  # taken back in the same breath
                    return self._forgetting([], text)
                if not last.heard:
                    return Reply(wording.NOTHING_RECENT)
                return self._forgetting(last.facts, last.heard)
            if match := commands.FORGET_TOPIC.match(sentence):
                about = statements.resolved(match["topic"], last.subject, self._book.roles)
                if facts := keeper.recall.to_forget(questions.topic(about, self._book.roles)):
                    return self._forgetting(facts, about)
                if re.search(r"forget|remember", sentence, re.I):
                    return self._forgetting([], about, wording.NOTHING_TO_FORGET)
            if match := commands.REMEMBER.match(sentence):
                fact = statements.resolved(match["fact"], last.subject, self._book.roles)
                if refusal := statements.refusal(fact):
                    return Reply(refusal, private=True)
                return self._keeping(text, keeper.told(fact) or [fact])
            if match := commands.ABOUT_ME.match(sentence):
                everything = list(reversed(self._book.facts.values()))
                return self._listing(text, (match["more"] and last.unsaid) or everything)
            if last.unsaid and commands.GO_ON.match(sentence):
                return self._listing(text, last.unsaid)
        return None

    def _correct(self, text: str) -> Reply | None:
        last = self._keeper.last
        if "?" in text or not corrections.is_cued(text):
            return None
        for fact in reversed(last.facts):
            if amended := corrections.amended(text, fact, answering=last.robot_asked):
                return self._keeping(text, [amended], [fact])
        # News such as "I don't drive any more" deserves a reply from chat, not a receipt.
        facts = self._keeper.told(text) if corrections.is_outright(text) else []
        olds = [old for fact in facts for old in corrections.outdated(fact, text, self._book)]
        if any(old.text not in facts for old in olds):
            return self._keeping(text, facts)
        is_denial = commands.WRONG.match(" ".join(statements.sentences(text)))
        if is_denial and last.recited and len(last.facts) == 1:
            return self._forgetting(last.facts, last.heard, wording.WITHDRAWN)
        return None

    def _answer(self, text: str) -> Reply | None:
        keeper, known, now = self._keeper, self._book.roles, self.robot.now()
        said = statements.sentences(text)
        sentence = statements.resolved(said[-1], keeper.last.subject, known) if said else ""
        if death := bereavement.death_behind(sentence, self._book):
            # Not `recited`, or "That's not true" would erase the fact.
            exchange = Exchange(text, now, [death], keeper.subject([death.text]))
            return self._saying(wording.bereaved(death, now), exchange)
        if not (question := questions.parse(sentence, known)):
            return None
        answer = keeper.recall.answer(question)
        if answer.facts:
            speech = wording.recited(answer.facts, now)
        elif not question.certain:
            return None
        else:
            speech = wording.unknown(answer.related, now)
        subject = keeper.subject([sentence, *(fact.text for fact in answer.facts)])
        unnamed = "" if answer.facts else questions.unnamed(sentence, subject)
        return self._saying(
            speech, Exchange(text, now, answer.facts, subject, True, unnamed=unnamed)
        )

    def _listing(self, text: str, facts: Sequence[Fact]) -> Reply:
        kept = [fact for fact in facts if fact.key in self._book.facts]
        these, rest = kept[:FACTS_AT_A_TIME], kept[FACTS_AT_A_TIME:]
        speech = wording.summary(self.robot.config.person.name, these, len(rest), self.robot.now())
        return self._saying(speech, Exchange(text, facts=these, recited=True, unsaid=rest))

    def _saying(self, speech: str, exchange: Exchange) -> Reply:
        async def commit() -> None:
            self._learn(exchange.heard)
            self._keeper.last = replace(exchange, at=self.robot.now())

        return Reply(speech, commit)

    def _keeping(self, heard: str, facts: Sequence[str], replacing: Sequence[Fact] = ()) -> Reply:
        async def commit() -> str:
            return self._keeper.keep(heard, facts, replacing)

        return Reply(commit=commit)

    def _forgetting(
        self, facts: Sequence[Fact], remark: str, done: str = wording.FORGOTTEN
    ) -> Reply:
        return _deleting(lambda: self._keeper.forget(facts, remark), done)

    def _learn(self, heard: str) -> bool:
        facts = self._keeper.told(heard) if self.robot.now() >= self._learn_from else []
        if facts:
            self._keeper.keep(heard, facts)
        return bool(facts)

    def _without_robot_name(self, text: str) -> str:
        name = re.escape(self.robot.config.robot.name)
        ahead = rf"^(?:(?:hey|hi|hello|ok|okay),? )?{name}(?:[,.!] | (?=wh|do|how|for|rem|I\b|my))"
        return re.sub(rf"{ahead}|, {name}(?=\W*$)", "", text, flags=re.I)


def _deleting(act: Callable[[], None], done: str) -> Reply:
    """Says `done` only once it is true."""

    async def commit() -> str:
        act()
        return done

    return Reply(commit=commit, private=True)
