"""The real detectors, echo canceller and Whisper, in virtual time."""

import json

import numpy as np
import pytest
import soundfile

from benchmarks.rooms import Echo
from companiond import events
from companiond.hooks import hookimpl
from companiond.plugin import Plugin, on
from companiond.testing import simulate
from companiond.turns import Reply
from companiond_plugins.chat.plugin import Chat
from companiond_plugins.hearing.plugin import Hearing
from companiond_plugins.hearing.words import normal
from companiond_plugins.tts.plugin import Tts
from tests.speech import hiss, spoken, steady_gain

pytestmark = pytest.mark.usefixtures("models")
TRAP = "My name is Robin. Say stop, and I will stop. Would you like that?"


class Answerer(Plugin):
    name, order = "answerer", 100

    @on(events.TurnDrafted)
    async def weigh(self, draft):
        self.robot.publish(events.TurnWeighed(draft.turn, 0.3))

    @hookimpl
    async def claim(self, turn):
        return Reply(TRAP)


class SteadyTts(Tts):
    """The same sound on every run."""

    async def start(self):
        await super().start()
        self._voice._config.noise_scale = self._voice._config.noise_w_scale = 0
        self._voice._gain = steady_gain()


def listen(state, script, answerer=Answerer):
    async def run(rig):
        await script(rig)
        rig.turns = [normal(turn.text) for turn in rig.seen(events.TurnEnded)]
        return rig

    return simulate(run, [Hearing, SteadyTts, answerer], state)


def test_f4_silence_and_a_fan_give_nothing_but_a_real_thank_you_is_heard(state):
    fan = np.convolve(hiss(60, 0.05), np.ones(20) / 20, "same")
    fan += 0.01 * np.sin(2 * np.pi * 100 * np.arange(len(fan)) / 16_000)

    async def script(rig):
        await rig.hear(np.concatenate([hiss(30, 0), hiss(30), fan, hiss(1)]))
        assert rig.seen(events.TurnEnded) == []
        await rig.hear(np.concatenate([spoken("Thank you."), hiss(2)]))

    assert listen(state, script).turns == ["thank you"]


def answers(state, sounds):
    async def script(rig):
        await rig.hear(hiss(1))
        for sound in sounds:
            ended = len(rig.seen(events.ReplyEnded))
            rig.publish(events.Stop())
            rig.publish(events.Say("Shall we talk?"))
            while "Shall we talk?" not in [e.text for e in rig.seen(events.ReplyEnded)[ended:]]:
                await rig.hear(hiss(0.05))
            await rig.hear(np.concatenate([sound, hiss(4.5)]))

    return listen(state, script).turns


def test_f7_a_short_word_is_heard_straight_after_a_question(state):
    assert answers(state, [spoken(word, pace=1.4) for word in ("Yes.", "Okay.")]) == ["yes", "okay"]


def test_f7_150_ms_of_yes_or_no_is_a_turn(state):
    def loudest_150_ms(word):
        start = int(np.convolve(word**2, np.ones(2_400), "valid").argmax())
        return word[start : start + 2_400]

    sounds = [loudest_150_ms(spoken(word, pace=1.4)) for word in ("Yes.", "No.")]
    assert len(answers(state, sounds)) == 2


def test_f1_f2_with_echo_it_finishes_ten_replies_and_never_answers_itself(state):
    async def script(rig):
        echo = Echo(0.5)
        for _ in range(10):
            rig.publish(events.Say(TRAP))
            await rig.hear(hiss(7), echo)

    rig = listen(state, script)
    assert rig.spoken == [TRAP] * 10
    assert rig.times(events.SpeechStarted) == []


@pytest.mark.parametrize("gain", [0, 0.5])
def test_f3_stop_works_over_a_reply_that_holds_the_word(state, gain):
    async def script(rig):
        echo = Echo(gain)
        rig.publish(events.Say(TRAP))  # the first reply teaches it the room
        await rig.hear(hiss(7), echo)
        rig.publish(events.Say(TRAP))
        await rig.hear(np.concatenate([hiss(2), spoken("Stop!"), hiss(4)]), echo)

    rig = listen(state, script)
    assert rig.turns == ["stop"]
    assert 9 < rig.speaker.sounded_at[-1] < 9.5


def test_learnt_pauses_outlast_a_restart(state):
    async def script(rig):
        await rig.hear(np.concatenate([spoken("Good morning."), hiss(2)]))

    async def learn(rig):
        rig.daemon.store.put("hearing", "pauses", [1.2] * 10)

    quick = listen(state, script).times(events.TurnEnded)[0]
    listen(state, learn)
    assert listen(
        state, lambda rig: rig.hear(np.concatenate([spoken("Good morning."), hiss(3)]))
    ).times(events.TurnEnded)[0] == pytest.approx(quick + 0.95, abs=0.1)


def test_no_turn_in_the_shared_pauses_is_cut_off(state, shared):
    folder = shared / "data/conversation/pauses"
    clips = [json.loads(line) for line in (folder / "manifest.jsonl").read_text().splitlines()]

    async def script(rig):
        for clip in clips:
            await rig.hear(soundfile.read(folder / clip["path"])[0])
            await rig.hear(hiss(4.5))
            rig.publish(events.Stop())

    turns = listen(state, script, Chat).turns
    assert [turn.split()[0] for turn in turns] == [normal(c["text"]).split()[0] for c in clips]
