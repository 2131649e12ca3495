"""The `motion` plugin."""

import asyncio
import dataclasses
import math
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator

from companiond import events
from companiond import motion_events as motion
from companiond.config import Config
from companiond.config.section import canonical
from companiond.errors import CompanionError
from companiond.hal.motion.state import BUSY
from companiond.hooks import hookimpl
from companiond.plugin import Plugin, PluginSettings, on
from companiond.turns import Reply, Turn
from companiond_plugins.motion.answers import answer
from companiond_plugins.motion.blender import HEAD
from companiond_plugins.motion.library import Library
from companiond_plugins.motion.mood import COLOURS, MOOD_EVENTS, Mood, Moods
from companiond_plugins.motion.mover import Mover, Playing
from companiond_plugins.motion.requests import Plea, Requests, is_alarm

HEAD_ASLEEP = {"head_yaw": 0.0, "head_pitch": -0.3}
LONGEST_LOOK_S = 600
# After "stop" it keeps still for at least this long, and then until it is next spoken to.
STILL_S = 10
WHEN_TOUCHED = "nod"


class MotionSettings(PluginSettings):
    moves: Annotated[Path, AfterValidator(lambda path: path.expanduser())] | None = None
    lifelike: bool = True
    lights: bool = True


class Motion(Plugin):
    name = "motion"
    Settings = MotionSettings
    uses = frozenset({"joints", "base", "hand", "touch", "range", "battery", "lights"})
    order = 35
    settings: MotionSettings

    @classmethod
    def diagnose(cls, config: Config, settings: MotionSettings) -> Iterator[str]:
        try:
            Library(settings.moves)
        except CompanionError as error:
            yield str(error)

    async def start(self) -> None:
        self._time = asyncio.get_running_loop().time
        self._load()
        self._mover, self._moods = Mover(self.robot), Moods()
        self._halted_at = self._time()
        self._promised: deque[int] = deque(maxlen=20)  # intents that it has agreed to aloud
        self._show(Mood.IDLE)
        if "joints" in self.robot.capabilities:
            self.robot.spawn(self._mover.run())

    async def stop(self) -> None:
        if mover := getattr(self, "_mover", None):
            mover.finish("stopped", "I had to start afresh")

    @hookimpl
    async def claim(self, turn: Turn) -> Reply | None:
        if not turn.addressed or not (requests := self._requests.find(turn.text)):
            return None
        decided = answer(requests, self._library, self.robot)
        halts = self.robot.body().halts

        async def act() -> str | None:
            intent = decided.intent
            if isinstance(intent, motion.Perform | motion.Drive):
                if self.robot.body().halts != halts:  # a button, while the turn was still open
                    return "No, I was stopped, so I'll keep still."
                self._promised.append(intent.id)
            if intent:
                self.robot.publish(intent)
            return None

        return Reply(decided.words, act, action=decided.action)

    @on(motion.Perform)
    async def perform(self, intent: motion.Perform) -> None:
        if self._file_stamp() != self._stamp:
            self._load()
        name, body, mover = canonical(intent.move), self.robot.body(), self._mover
        if name not in self._library.moves:
            return self._refuse(intent.id, "I don't know that move")
        move = self._library.moves[name]
        objection = self._library.objection(name, body, intent.requested)
        if objection := objection or (BUSY if mover.playing and not intent.requested else None):
            return self._refuse(intent.id, objection)
        if move.stance:
            mover.let_go("stopped", "I was asked for another move")
            stance = motion.TakeStance(move.stance, mover.halts, intent.requested, intent.id)
            return self.robot.publish(stance)
        if intent.requested:
            mover.resume()
        keyframes = self._library.keyframes(name, body)
        wary = not move.if_touched and any(frame.pose.keys() - HEAD for frame in keyframes)
        mover.play(Playing(intent.id, move.if_touched, wary), keyframes)

    @on(motion.Grasp)
    async def grasp(self, intent: motion.Grasp) -> None:
        body, joint = self.robot.body(), f"{intent.side}_hand"
        objection = body.objection("pose", requested=False)
        if joint not in body.ranges:
            objection = "I have no hand that can close"
        if objection := objection or (BUSY if self._mover.playing else None):
            return self._refuse(intent.id, objection)
        self._mover.grasp(intent.id, joint, intent.closed)

    @on(motion.LookAt)
    async def look(self, intent: motion.LookAt) -> None:
        usable = all(map(math.isfinite, (intent.yaw, intent.pitch))) and intent.hold_s > 0
        if usable and not self.robot.body().asleep:
            angles = {"head_yaw": intent.yaw, "head_pitch": intent.pitch}
            self._mover.look(angles, min(intent.hold_s, LONGEST_LOOK_S))

    @on(motion.Touched)
    async def feel(self, touch: motion.Touched) -> None:
        playing, on_hand = self._mover.playing, touch.place.endswith("hand")
        if not touch.touching:
            return
        if not playing:
            if self.settings.lifelike:
                self.robot.publish(motion.Perform(WHEN_TOUCHED))
        elif on_hand and playing.if_touched in self._library.moves:
            keyframes = self._library.keyframes(playing.if_touched, self.robot.body())
            self._mover.playing = None
            self._mover.play(dataclasses.replace(playing, if_touched=""), keyframes)
        elif on_hand and playing.wary:
            self.robot.publish(motion.Halt(lasting=False))

    @on(events.WordsHeard, events.TurnDrafted, events.TurnEnded)
    async def overhear(
        self, heard: events.WordsHeard | events.TurnDrafted | events.TurnEnded
    ) -> None:
        """A halt does not wait for the turn to end, nor for proof that it was meant."""
        body = self.robot.body()
        if body.halted or not body.ranges:
            return
        in_motion = self._mover.playing or body.busy
        if in_motion and (
            is_alarm(heard.text) or Plea.KEEP_STILL in self._requests.find(heard.text)
        ):
            self.robot.publish(motion.Halt(lasting=False))

    @on(motion.MotionHalted)
    async def keep_still(self, halt: motion.MotionHalted) -> None:
        self._halted_at = self._time()
        self._mover.halted(halt)

    @on(events.ReplyBegan)
    async def come_back_to_life(self, reply: events.ReplyBegan) -> None:
        body = self.robot.body()
        is_chat = reply.heard and not (reply.private or reply.concern or reply.plugin == self.name)
        is_over = self._time() - self._halted_at >= STILL_S
        if is_chat and is_over and body.halted and not body.halted.lasting:
            self._mover.resume()
            self._mover.relax()

    @on(events.ReplyBegan)
    async def attend_to_distress(self, reply: events.ReplyBegan) -> None:
        if reply.concern and self._mover.playing:
            self._mover.finish("stopped", "someone may need help")
            self._mover.relax()

    @on(motion.MoveEnded)
    async def own_up(self, ended: motion.MoveEnded) -> None:
        if ended.id in self._promised and ended.outcome in ("refused", "failed"):
            self.robot.publish(events.Say(f"Sorry, I couldn't do that, because {ended.reason}."))

    @on(*MOOD_EVENTS)
    async def follow_conversation(self, event: events.Event) -> None:
        if isinstance(event, events.SleepChanged):
            if event.asleep:
                self._mover.finish("stopped", "I went to sleep")
                self._mover.relax()
            self._mover.look(HEAD_ASLEEP if event.asleep else None)
        self._show(self._moods.after(event))

    @on(events.DeviceChanged)
    async def light_up(self, event: events.DeviceChanged) -> None:
        if event.device == "lights" and not event.problem:
            self._show(self._moods.after(event))

    def _show(self, mood: Mood) -> None:
        if self.settings.lights and "lights" in self.robot.capabilities:
            self.robot.publish(motion.ShowLight(COLOURS[mood]))
        if self.settings.lifelike:
            self._mover.show(Mood.IDLE if self.robot.body().asleep else mood)

    def _refuse(self, id: int, reason: str) -> None:
        self.robot.publish(motion.MoveEnded(id, "refused", reason))

    def _load(self) -> None:
        self._stamp = self._file_stamp()
        try:
            self._library = Library(self.settings.moves)
            self.robot.report(None)
        except CompanionError as error:
            self._library = Library()
            self.robot.report(f"only the built-in moves are in use: {error}")
        self._requests = Requests(self._library.moves, self.robot.config.robot.name)

    def _file_stamp(self) -> int | None:
        try:
            return self.settings.moves.stat().st_mtime_ns if self.settings.moves else None
        except OSError:
            return None
