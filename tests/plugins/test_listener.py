"""Turn-taking as scripts in virtual time. A block of sound here is the index of a word."""

import asyncio

import numpy as np
import pytest

from companiond import events
from companiond.hooks import hookimpl
from companiond.plugin import Plugin, on
from companiond.testing import simulate
from companiond.turns import Reply
from companiond_models.recogniser import Transcript
from companiond_plugins.hearing.activity import Activity
from companiond_plugins.hearing.listener import Listener
from companiond_plugins.hearing.patience import Patience

ANSWER = "Owls hunt by night. They fly without a sound, and they can hear a mouse under snow."


def converse(state, *steps, wait_s=None, answer=ANSWER):
    """Each step is seconds of silence, or words at 0.3 s each. `_` is a sound with no words."""
    vocabulary = ["", *" ".join(step for step in steps if isinstance(step, str)).split()]
    patience = Patience([], wait_s, 4)

    async def read(utterance):
        indexes = dict.fromkeys(utterance.sound.astype(int))
        await asyncio.sleep(0.15)
        text = " ".join(vocabulary[i] for i in indexes if vocabulary[i].strip("_"))
        return Transcript(text, 0.9 if text.endswith((".", "?")) else 0.01)

    async def intonation(_):
        return 0.5

    class Scripted(Plugin):
        name = "scripted"

        async def start(self):
            self.listener = Listener(self.robot, read, intonation, patience)

        @on(events.Event)
        async def handle(self, event):
            if isinstance(event, events.SoundHeard):
                activity = Activity.SPEECH if event.samples[0] else Activity.QUIET
                self.listener.hear(event.samples, activity)
            elif isinstance(event, events.TurnDrafted):
                ending = 0.5 if event.text.endswith((".", "?")) else 0.001
                self.robot.publish(events.TurnWeighed(event.turn, ending))
            else:
                self.listener.notice(event)

        @hookimpl
        async def claim(self, turn):
            return Reply("" if turn.id == self.listener.stop_turn else answer)

    async def script(rig):
        rig.ends, index = [], 1
        for step in (*steps, 12):
            if isinstance(step, str):
                count = len(step.split())
                await rig.hear(np.repeat(np.arange(index, index + count), 4_800))
                index += count
                rig.ends.append(asyncio.get_running_loop().time())
            else:
                await rig.hear(np.zeros(round(step * 16_000)))
        rig.turns = [turn.text for turn in rig.seen(events.TurnEnded)]
        rig.gaps = [b - a for a, b in zip(rig.ends, rig.times(events.TurnEnded), strict=False)]
        rig.patience = patience
        return rig

    return simulate(script, [Scripted], state)


def test_a_finished_sentence_is_answered_at_once_and_an_unfinished_one_after_4_s(state):
    rig = converse(state, "I like owls.", 10, "I went to the")
    assert rig.gaps == [pytest.approx(0.45, abs=0.05), pytest.approx(4, abs=0.05)]


@pytest.mark.parametrize("pause_s", [0.3, 2, 3.8])
def test_f5_f6_a_pause_in_mid_sentence_gives_one_turn_and_one_reply(state, pause_s):
    rig = converse(state, "Yesterday I went", pause_s, "to market.")
    assert (rig.turns, rig.spoken) == (["Yesterday I went to market."], [ANSWER])
    assert rig.speaker.sounded_at[0] > rig.ends[-1]


def test_f5_the_wait_is_a_setting(state):
    rig = converse(state, "I like owls.", 2, "And bats.", wait_s=2.5)
    assert rig.turns == ["I like owls. And bats."]


def test_f8_a_mumble_is_a_turn_without_words_and_a_knock_is_nothing(state):
    assert converse(state, "_", 3, "_ _ _ _").turns == [""]


@pytest.mark.parametrize("sound", ["_", "Mm-hmm.", "Yeah."])
def test_f10_a_cough_or_a_murmur_pauses_the_reply_and_loses_none_of_it(state, sound):
    rig = converse(state, "Owls?", 1.5, sound)
    assert (rig.turns, rig.spoken) == (["Owls?"], [ANSWER])
    assert 0.3 < np.diff(rig.speaker.sounded_at).max() < 2


def test_a_murmured_yes_to_a_question_is_an_answer(state):
    rig = converse(state, "Hello.", 1.5, "Yeah.", answer="Would you like to hear about owls?")
    assert rig.turns == ["Hello.", "Yeah."]


def test_f3_stop_silences_it_at_once_and_only_what_was_spoken_is_kept(state):
    rig = converse(state, "Owls?", 1.7, "Stop.")
    assert rig.speaker.sounded_at[-1] < rig.ends[-1] - 0.25
    assert len(rig.spoken) == 1
    assert rig.spoken[0] in ("Owls hunt by", "Owls hunt by night.")


def test_it_learns_that_a_person_pauses_between_sentences(state):
    rig = converse(state, *["I like owls.", 1.0, "And bats.", 12] * 5)
    assert rig.turns[0] == "I like owls."
    assert rig.turns[-1] == "I like owls. And bats."
    assert 1.0 < rig.patience.finished_s < 1.5


def test_talk_that_never_pauses_still_ends(state):
    rig = converse(state, " ".join(["and on"] * 200))
    assert rig.times(events.TurnEnded)[0] < 100
