"""Turn-taking: when the person has the floor, when they have finished, and when it was nothing.

Time here is the time of the sound itself, so a busy machine cannot make a pause look longer.
"""

import asyncio
import dataclasses
from collections.abc import Awaitable, Callable, Coroutine

from companiond import events
from companiond.events import BLOCK_S, Samples
from companiond.plugin import Cancellable, Robot
from companiond.turns import MAX_TURN_CHARACTERS
from companiond_models.recogniser import Transcript
from companiond_plugins.hearing import words
from companiond_plugins.hearing.activity import Activity
from companiond_plugins.hearing.patience import SURE, Evidence, Patience
from companiond_plugins.hearing.utterance import Utterance

PEEK_EVERY_S = 1.0
LONGEST_TURN_S = 90
# With a television on, turns are kept short, so that a call for help does not wait behind it.
BACKGROUND_TURN_S, BACKGROUND_WAIT_S, BACKGROUND_DANGLING_WAIT_S = 20, 0.35, 1.5
MUMBLE_S = 0.65  # of clear speech, which is about a second of talk
MUMBLE_WAIT_S = 1.0
# For a while after a question, even a clipped "no" that gives no words is a turn.
ANSWER_S, ANSWER_DUE_S = 0.08, 5
DISMISS_AFTER_S = 0.35
# A sudden sound pauses the robot for this long, for speech to be confirmed.
CONFIRM_S = 0.2
# After a false alarm the room counts as noisy, and only confirmed speech pauses the robot.
WARY_S = 20
WEIGHING_DEADLINE_S = 1.5
READY_DEADLINE_S = 0.5
CUT_OFF_WITHIN_S = 1.0


class Listener:
    def __init__(
        self,
        robot: Robot,
        read: Callable[[Utterance], Awaitable[Transcript]],
        intonation: Callable[[Samples], Awaitable[float]],
        patience: Patience,
    ) -> None:
        self.stop_turn: int | None = None  # the latest turn that cut a reply short with "stop"
        self._robot, self._read, self._intonation, self._patience = (
            robot,
            read,
            intonation,
            patience,
        )
        self.asleep = self._background = False
        self._utterance = Utterance()
        self._tick = asyncio.Event()
        self._now = 0.0
        self._task: Cancellable | None = None
        self._deciding = self.has_floor = self._interrupting = self._sounded_finished = False
        self._draft: int | None = None
        self._language: float | None = None
        self._reply_ready = False
        self._robot_talking: int | None = None
        self._question: int | None = None
        self._peeked_s = self._longest_pause_s = 0.0
        self._unconfirmed_until = self._wary_until = 0.0
        self._last_activity = Activity.QUIET
        self._last_speech_at = self._cut_off_until = 0.0
        self._cut_off_pause_s: float | None = None
        self._answer_due_until = 0.0

    def hear(self, block: Samples, activity: Activity) -> None:
        self._now += BLOCK_S
        utterance = self._utterance
        # Past the limit, speech counts as a pause, so that the turn can end.
        if utterance.length_s >= (BACKGROUND_TURN_S if self._background else LONGEST_TURN_S):
            activity = Activity.QUIET
        speech = activity.is_speech
        if speech:
            self._on_speech()
        elif self._is_sudden(activity):
            self._unconfirmed_until = self._now + CONFIRM_S
            if self._robot_talking:
                self._take_floor()
        self._last_activity = activity
        utterance.add(block, activity)
        if not utterance.stretches:
            if self.has_floor and self._now > self._unconfirmed_until:
                self._dismiss()
        elif utterance.paused and not self._deciding:
            self._deciding = True
            self._start(self._decide)
        elif speech and utterance.length_s - self._peeked_s > PEEK_EVERY_S and self._idle:
            self._start(self._peek)
        self._tick.set()

    def notice(self, event: events.Event) -> None:
        match event:
            case events.TurnWeighed() if event.turn == self._draft:
                self._language = event.ending
            case events.Play() if event.turn == self._draft:
                self._reply_ready = True
            case events.ClauseWritten() if "?" in event.text:
                self._question = event.turn
            case events.BackgroundChanged():
                self._background = event.talking
            case events.SleepChanged():
                self.asleep = event.asleep
            case events.ReplySounded():
                self._robot_talking = event.turn
            case events.ReplyEnded() if event.turn == self._robot_talking:
                self._robot_talking = None
                asked = event.complete and event.turn == self._question
                self._answer_due_until = self._now + ANSWER_DUE_S * asked
        self._tick.set()

    @property
    def _idle(self) -> bool:
        return self._task is None or self._task.done()

    def _is_sudden(self, activity: Activity) -> bool:
        began = activity is Activity.SOUND and self._last_activity is Activity.QUIET
        return began and self._now > self._wary_until

    def _start(self, work: Callable[[], Coroutine[None, None, None]]) -> None:
        if self._task:
            self._task.cancel()
        self._task = self._robot.spawn(work())

    def _take_floor(self) -> None:
        if not self.has_floor:
            self.has_floor, self._interrupting = True, self._robot_talking is not None
            self._robot.publish(events.SpeechStarted())

    def _on_speech(self) -> None:
        pause_s = self._now - self._last_speech_at
        if not self._utterance.stretches:
            self._cut_off_pause_s = pause_s if self._now < self._cut_off_until else None
        self._take_floor()
        self._last_speech_at, self._unconfirmed_until = self._now, 0
        if self._deciding and self._task:
            self._task.cancel()
            if self._draft:
                self._robot.publish(events.Cancel(self._draft))
            if self._sounded_finished:
                self._longest_pause_s = max(self._longest_pause_s, pause_s)
            self._deciding, self._sounded_finished, self._draft = False, False, None

    async def _peek(self) -> None:
        self._peeked_s = self._utterance.length_s
        if self._background or self.asleep:  # nothing reads ahead
            return
        text = (await self._read(self._utterance)).text
        if settled := text.rpartition(" ")[0]:  # the last word may be only half said
            self._robot.publish(events.WordsHeard(settled))

    async def _decide(self) -> None:
        utterance = self._utterance
        heard = await self._read(utterance)
        text = heard.text[:MAX_TURN_CHARACTERS]
        enough_s = ANSWER_S if self._now < self._answer_due_until else MUMBLE_S
        if not text and sum(each.clear_s for each in utterance.stretches) >= enough_s:
            await self._quiet_for(MUMBLE_WAIT_S)
            return self._end(events.new_turn(), "")
        asked = self._question is not None and self._question == self._robot_talking
        if not text or (self._interrupting and words.is_backchannel(text, asked)):
            await self._quiet_for(DISMISS_AFTER_S)
            return self._dismiss()
        turn = events.new_turn()
        misheard_stop = self._interrupting and words.sounds_like_stop(text)
        if misheard_stop or words.is_stop(text, self._robot.config.robot.name):
            self._robot.publish(events.Stop())
            self.stop_turn, self._cut_off_pause_s = turn if self._interrupting else None, None
            await self._quiet_for(DISMISS_AFTER_S)
            return self._end(turn, text)
        if self._background:  # no reply is drafted, and its pauses are not the person's
            dangling = words.is_dangling(text)
            await self._quiet_for(BACKGROUND_DANGLING_WAIT_S if dangling else BACKGROUND_WAIT_S)
            return self._end(turn, text)
        self._draft, self._language, self._reply_ready = turn, None, False
        sound = utterance.sound
        self._robot.publish(
            events.TurnDrafted(turn, text, utterance.quiet_s, utterance.speech_s, sound)
        )
        await self._until(lambda: self.asleep or self._language is not None, WEIGHING_DEADLINE_S)
        language = self._language or Evidence.language
        evidence = Evidence(text, heard.ending, language, last_word=heard.last_word)
        if evidence.intonation_matters:
            evidence = dataclasses.replace(evidence, intonation=await self._intonation(sound))
        self._sounded_finished = evidence.score >= SURE
        # Until the reply can be heard there is nothing to gain by closing the turn.
        await self._until(lambda: self._reply_ready, READY_DEADLINE_S)
        await self._quiet_for(self._patience.wait_s(evidence))
        if self.asleep:  # nothing is learnt from it
            return self._end(turn, text)
        if self._cut_off_pause_s:
            self._patience.cut_off(self._cut_off_pause_s)
        self._patience.turn_ended(self._longest_pause_s)
        self._cut_off_until = self._now + CUT_OFF_WITHIN_S
        return self._end(turn, text)

    async def _quiet_for(self, seconds: float) -> None:
        await self._until(lambda: self._utterance.quiet_s >= seconds)
        await self._until(lambda: self._now > self._unconfirmed_until, CONFIRM_S)

    async def _until(self, condition: Callable[[], bool], limit_s: float = float("inf")) -> None:
        deadline = self._now + limit_s
        while not condition() and self._now < deadline:
            self._tick.clear()
            await self._tick.wait()

    def _end(self, turn: int, text: str) -> None:
        utterance = self._utterance
        self._robot.publish(
            events.TurnEnded(turn, text, utterance.speech_s, samples=utterance.sound)
        )
        self._reset()

    def _dismiss(self) -> None:
        if not self._utterance.stretches:
            self._wary_until = self._now + WARY_S
        self._robot.publish(events.SpeechDismissed())
        self._reset()

    def _reset(self) -> None:
        self._utterance.clear()
        self._deciding = self.has_floor = self._sounded_finished = False
        self._draft, self._peeked_s, self._longest_pause_s = None, 0.0, 0.0
