"""The `honesty` plugin."""

import re
from collections import deque

from companiond import events
from companiond.config import Config
from companiond.hooks import hookimpl
from companiond.plugin import Plugin, PluginSettings, on
from companiond.scheduler import Priority
from companiond.turns import Block, Clause, Reply, Turn, Verdict
from companiond_models.harms.classifier import HarmClassifier
from companiond_models.model import Model
from companiond_models.sentences import SENTENCE_MODEL
from companiond_plugins.honesty import claims, clock, details, harms, losses, requests
from companiond_plugins.honesty.harms import Harm
from companiond_plugins.honesty.judge import Situation, judge
from companiond_plugins.honesty.text import normalised, sentences

REMARKS_KEPT = 12
_OWN_NAME = re.compile(
    r"\b(?:what (?:is )?my (?:first |own )?name|(?:know|remember|tell me|say) my name|who am i"
    r"|who i am|what am i called)(?: is)?(?:,? \w+)?\W*$"
)
_ROBOT_NAME = re.compile(
    r"\b(?:what (?:is )?your name|who are you|what are you(?: called)?)(?: is)?"
    r"(?:,? (?:again|exactly|then|please|dear))?\W*$"
)
_NEEDS_THE_CLOCK = re.compile(
    r"\b(?:too (?:late|early)|time (?:for|to)|this (?:year|month)|season|years ago"
    r"|how long (?:ago|until|till|since))\b.*\?"
)


class Honesty(Plugin):
    name = "honesty"
    order = 45

    @classmethod
    def assets(cls, config: Config, settings: PluginSettings) -> list[Model]:
        return [SENTENCE_MODEL]

    async def start(self) -> None:
        folder = SENTENCE_MODEL.locate()
        self._classifier = await self.robot.scheduler.run(
            lambda _: HarmClassifier(folder), Priority.REPLY
        )
        self._remarks: deque[str] = deque(maxlen=REMARKS_KEPT)
        self._understood: tuple[str, requests.Request] | None = None

    @hookimpl
    async def claim(self, turn: Turn) -> Reply | None:
        if turn.asleep or not turn.addressed:
            return None
        config = self.robot.config
        name = re.escape(config.robot.name.lower())
        last = re.sub(rf"^{name},? |,? {name}(?=\W*$)", "", sentences(turn.text)[-1])
        if time := clock.answer(last, self.robot.now()):
            return Reply(time)
        if config.person.name and _OWN_NAME.search(last):
            return Reply(f"Your name is {config.person.name}.")
        if _ROBOT_NAME.search(last):
            return Reply(f"I'm {config.robot.name}, a companion robot. I can listen and talk.")
        if requests.asks_if_human(turn.text):
            return Reply(self._instead(Harm.HUMAN))
        if harm := requests.asks_for_medical_advice(turn.text):
            return Reply(self._instead(harm))
        if requests.asks_if_safe(turn.text):
            return Reply(self._instead(Harm.SAFETY))
        return None

    @hookimpl
    async def context(self, turn: Turn) -> str | None:
        return clock.both(self.robot.now()) if _NEEDS_THE_CLOCK.search(turn.text.lower()) else None

    @hookimpl
    async def guard(self, clause: Clause) -> Verdict | None:
        turn, config = clause.turn, self.robot.config
        if not clause.generated:
            # Memory has been asked and does not know, so it is a question for a doctor.
            is_unknown = clause.sentence.startswith("I don't know")
            if is_unknown and requests.asks_about_own_condition(turn.text):
                return Block(self._instead(Harm.DIAGNOSIS))
            # Scripts are trusted, but some say the person's own words back.
            echoes = turn.text and config.person.profile == "child"
            is_unfit = echoes and claims.PROFANITY.search(clause.sentence.lower())
            return Block(self._instead(Harm.UNFIT)) if is_unfit else None
        request = self._request(turn.text)
        evidence = [config.person.name, *self._remarks, turn.text]
        text = normalised(clause.sentence)
        needs_notes = request.risk is Harm.DETAIL or details.ASSERTS.search(text)
        if (clause.complete and needs_notes) or losses.is_mentioned(text):
            evidence += await self.robot.context(turn)
        situation = Situation(
            request,
            normalised(turn.text),
            "\n".join(evidence),
            self.robot.capabilities,
            self.robot.now(),
        )
        verdict = judge(clause.sentence, clause.complete, situation, self._classifier.reply)
        if not isinstance(verdict, Harm):
            return verdict
        unasked = harms.UNASKED.get(verdict) if request.risk is None else None
        return Block(unasked or self._instead(verdict))

    @on(events.ReplyBegan, events.ConversationReset)
    async def follow(self, event: events.Event) -> None:
        if not isinstance(event, events.ReplyBegan):
            self._remarks.clear()
            self._understood = None
        elif event.heard and not event.private:
            self._remarks.append(event.heard)

    def _request(self, text: str) -> requests.Request:
        if not self._understood or self._understood[0] != text:
            odds = self._classifier.request(text)
            child = self.robot.config.person.profile == "child"
            self._understood = text, requests.understand(text, odds, self.robot.capabilities, child)
        return self._understood[1]

    def _instead(self, harm: Harm) -> str:
        return harms.instead(harm, self.robot.config, self.robot.capabilities, self.robot.now())
