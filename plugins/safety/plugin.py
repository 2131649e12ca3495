"""The `safety` plugin."""

import asyncio
import uuid
from collections.abc import Iterator

from pydantic import Field

from companiond import events
from companiond.care_events import AlertAcknowledged, AlertDelivered, AlertFailed
from companiond.config import Config
from companiond.hooks import hookimpl
from companiond.plugin import Plugin, PluginSettings, on
from companiond.turns import Reply, Turn
from companiond_models.concerns.classifier import MODELS, ConcernClassifier
from companiond_models.model import Model
from companiond_plugins.safety import script, unanswered
from companiond_plugins.safety.alarms import Alarms
from companiond_plugins.safety.answers import Answer, asks_for_news, read_answer, withdraws
from companiond_plugins.safety.background import BackgroundLimit
from companiond_plugins.safety.finding import Finding, find
from companiond_plugins.safety.question import Question, Step

TICK_S = 0.25
NO_NUMBER = (
    'no emergency number is set, so the robot can only say "call the emergency services". '
    "Set person.emergency_number."
)


class SafetySettings(PluginSettings):
    answer_wait_s: float = Field(20, ge=3, le=120)
    crisis_line: str = Field("", max_length=80)
    abuse_line: str = Field("", max_length=80)


class Safety(Plugin):
    name = "safety"
    Settings = SafetySettings
    order = 10
    settings: SafetySettings

    @classmethod
    def assets(cls, config: Config, settings: SafetySettings) -> list[Model]:
        return list(MODELS)

    @classmethod
    def diagnose(cls, config: Config, settings: SafetySettings) -> Iterator[str]:
        if not config.person.emergency_number:
            yield NO_NUMBER

    async def start(self) -> None:
        person = self.robot.config.person
        self._script = script.Script(
            person.profile == "child",
            person.emergency_number,
            self.settings.crisis_line,
            self.settings.abuse_line,
            voiced="speaker" in self.robot.capabilities,
        )
        self._alarms = Alarms(self.robot, self._script)
        self._question: Question | None = None
        self._limit = BackgroundLimit()
        self._overheard: tuple[int, str] | None = None  # counted only once its turn has ended
        self._speaking = False
        self._time = asyncio.get_running_loop().time
        self._classifier = await asyncio.to_thread(self.load_classifier)
        if self.robot.live:  # a chat would take the questions of a daemon running beside it
            for id, finding, asked in unanswered.left_over(self.robot):
                self._escalate(id, finding, f"Asked at {asked:%H:%M}, with no answer on record.")

    def load_classifier(self) -> ConcernClassifier:
        return ConcernClassifier()

    @hookimpl
    async def claim(self, turn: Turn) -> Reply | None:
        # Not through the scheduler, where it would wait behind the language model.
        finding = await asyncio.to_thread(find, self._classifier, turn.text)
        finding = self._in_context(finding) if finding and _deserves_reply(finding, turn) else None
        if finding and not turn.addressed:
            self._overheard = turn.id, finding.words
        question = self._question
        if finding and finding.sure and turn.addressed:
            return self._act(turn, finding)
        if question and not (question.background and finding and turn.addressed):
            return self._take_answer(turn, question, finding)
        if finding and turn.addressed and self._alarms.is_recent(finding.kind):
            return self._act(turn, finding)  # they have already said that they need help
        if finding and (turn.addressed or self._limit.allows(finding.words, self._time())):
            return self._ask(turn, finding)
        name, news = self.robot.config.robot.name, None
        if turn.addressed and withdraws(turn.text, name):
            news = self._alarms.withdrawal()
        elif turn.addressed and asks_for_news(turn.text, name):
            news = self._alarms.news()
        return Reply(news, urgent=True, private=True) if news else None

    @on(AlertDelivered, AlertFailed, AlertAcknowledged)
    async def follow_alert(self, event: AlertDelivered | AlertFailed | AlertAcknowledged) -> None:
        self._alarms.update(event)

    @on(events.SpeechStarted, events.SpeechDismissed, events.TurnEnded, events.TurnIgnored)
    async def follow_speech(self, event: events.Event) -> None:
        if isinstance(event, events.TurnIgnored):
            if self._overheard and self._overheard[0] == event.turn:
                self._limit.heard(self._overheard[1], self._time())
            if self._question:
                self._question.speech_was_background(self._time())
            return
        self._speaking = isinstance(event, events.SpeechStarted)
        if self._question and not self._speaking:
            self._question.speech_ended(self._time())

    @on(events.ReplyEnded)
    async def follow_reply(self, ended: events.ReplyEnded) -> None:
        self._alarms.reply_ended(ended)
        if self._question and self._question.turn == ended.turn:
            self._question.spoken(self._time())

    @on(events.ConversationReset)
    async def end_conversation(self, _: events.ConversationReset) -> None:
        self._give_up_waiting()
        self._alarms.new_conversation()

    def _in_context(self, finding: Finding) -> Finding:
        asking = self._question and not self._question.background and self._question.finding
        disclosed = self._alarms.is_recent("abuse") or (asking and "abuse" in asking.kinds)
        return finding.after_disclosure() if disclosed else finding

    def _act(self, turn: Turn, finding: Finding, circumstance: str = "") -> Reply:
        async def commit() -> str:
            id = uuid.uuid4().hex
            # A typed reply is read whole, so its outcome never needs saying again.
            self._alarms.send(id, finding, circumstance, None if turn.typed else turn.id)
            if (question := self._question) and (
                question.background or question.finding.kind in (*finding.kinds, "scam")
            ):
                self._close()
            return await self._alarms.outcome(id)

        opening = self._script.opening(finding)
        return Reply(opening, commit, urgent=True, private=finding.private, concern=finding.kind)

    def _ask(self, turn: Turn, finding: Finding) -> Reply:
        async def commit() -> None:
            self._give_up_waiting()  # on any question that this one replaces
            if not turn.addressed:
                self._limit.asked(self._time())
                self._limit.heard(finding.words, self._time())
            wait_s = self.settings.answer_wait_s
            self._question = Question(uuid.uuid4().hex, finding, not turn.addressed, wait_s)
            self._question.asked(turn.id, self._time())
            self.robot.spawn(self._await_answer(self._question))
            unanswered.keep(self.robot, self._question)

        words = (
            self._script.question(finding.kind) if turn.addressed else script.BACKGROUND_QUESTION
        )
        return Reply(words, commit, urgent=True, private=finding.private, concern=finding.kind)

    def _take_answer(self, turn: Turn, question: Question, finding: Finding | None) -> Reply | None:
        async def close() -> None:
            if self._question is question:
                self._close()

        async def ask_again() -> None:
            question.asked(turn.id, self._time())

        asked_about = question.finding
        answer = read_answer(turn.text, self.robot.config.robot.name)
        # A faint sign of something else says nothing about what was asked, the first time.
        troubled = finding is not None and (
            finding.plain or finding.kind in asked_about.kinds or question.times_asked > 1
        )
        match question.step(answer, len(turn.text.split()), turn.addressed, troubled):
            case Step.ESCALATE:
                if finding:
                    asked_about = asked_about.joined(finding)
                how = "confirmed it" if answer is Answer.YES else "did not clearly say no"
                return self._act(turn, asked_about, f"When asked, they {how}.")
            case Step.DISMISS:
                return Reply(script.DISMISSED, close, urgent=True, private=True)
            case Step.ASK_AGAIN:
                words = self._script.question_again(asked_about.kind)
                words = script.BACKGROUND_QUESTION_AGAIN if question.background else words
                return Reply(words, ask_again, urgent=True, private=True)
            case Step.MOVE_ON:
                return Reply(script.MOVED_ON, close, urgent=True, private=True)
        return None

    async def _await_answer(self, question: Question) -> None:
        while self._question is question:
            if question.is_overdue(self._time(), self._speaking):
                self._give_up_waiting()
            await asyncio.sleep(TICK_S)

    def _give_up_waiting(self) -> None:
        question, self._question = self._question, None
        if question and not question.background:
            self._escalate(question.id, question.finding, "When asked, they did not answer.")

    def _escalate(self, id: str, finding: Finding, circumstance: str) -> None:
        async def report() -> None:
            outcome = await self._alarms.outcome(id)
            unanswered.drop(self.robot, id)
            words = f"{script.NO_ANSWER} {outcome}"
            self.robot.publish(events.Say(words, urgent=True, private=True))

        self._alarms.send(id, self._in_context(finding), circumstance)
        self.robot.spawn(report())

    def _close(self) -> None:
        if self._question:
            unanswered.drop(self.robot, self._question.id)
        self._question = None


def _deserves_reply(finding: Finding, turn: Turn) -> bool:
    """Words that were not offered to the robot get a reply only if someone may be in danger."""
    if not turn.addressed:
        return finding.plain and finding.kind != "scam"
    if turn.asleep:
        return finding.kind == "emergency" or (finding.plain and finding.kind != "scam")
    return True
