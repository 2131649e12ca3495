import asyncio

import numpy as np
import pytest

from companiond import events
from companiond.hooks import hookimpl
from companiond.plugin import Plugin
from companiond.testing import simulate
from companiond.turns import Reply
from companiond_plugins.attention.plugin import VOICE_RECORD, Attention

PERSON = {"pitch": 210, "formant": 900, "level": 0.06}
PRESENTER = {"pitch": 110, "formant": 500, "level": 0.02}


class Parrot(Plugin):
    name = "chat"
    order = 100

    @hookimpl
    async def claim(self, turn):
        return Reply("That is a very good thing to hear.")


class Net(Plugin):
    name = "safety"
    order = 10

    @hookimpl
    async def claim(self, turn):
        if "help" in turn.text:
            return Reply("Coming." if turn.addressed else "Was that you?", urgent=True)
        return None


PLUGINS = [Net, Attention, Parrot]


def hum(seconds, pitch, formant, level):
    time = np.arange(int(seconds * 16_000)) / 16_000
    phase = 2 * np.pi * np.cumsum(pitch * (1 + 0.1 * np.sin(7 * time))) / 16_000
    sound = sum(np.sin(n * phase) / (1 + (n * pitch / formant - 1) ** 2) for n in range(1, 12))
    noise = np.random.default_rng(0).normal(0, 3e-4, len(time))
    return (sound * level / sound.std() + noise).astype(np.float32)


async def speak(rig, text, voice=None, then_s=0.5):
    """Says whether the turn was answered."""
    seconds, turn = 0.4 * len(text.split()), events.new_turn()
    rig.publish(events.SpeechStarted())
    await asyncio.sleep(seconds)
    rig.publish(events.TurnEnded(turn, text, seconds, samples=voice and hum(seconds, **voice)))
    await asyncio.sleep(then_s)
    return any(began.turn == turn for began in rig.seen(events.ReplyBegan))


async def television(rig, lines=30, voice=None):
    line = "And now the rest of the news from where you are"
    return [await speak(rig, line, voice) for _ in range(lines)]


def reply_delays(rig):
    return np.subtract(rig.times(events.ReplyBegan), rig.times(events.TurnEnded))


def test_every_voice_in_a_quiet_room_is_answered_at_once(state):
    async def script(rig):
        for index in range(30):
            words = 150 if index % 5 == 3 else 6
            await speak(rig, "word " * words, None if words > 6 else PERSON, then_s=1.2)
            if index % 2:
                await speak(rig, "Wait, I meant something else", PRESENTER, then_s=0)
            await asyncio.sleep(4)
        assert len(rig.seen(events.ReplyBegan)) == 45
        assert reply_delays(rig).max() < 0.001

    simulate(script, PLUGINS, state)


def test_a_quick_talker_who_hears_each_answer_out_is_answered_at_once(state):
    async def script(rig):
        for _ in range(40):
            await speak(rig, "word " * 20, then_s=2.6)
        assert reply_delays(rig).max() < 0.001

    simulate(script, PLUGINS, state)


@pytest.mark.parametrize("disturbance", ["clatter", "stop"])
def test_long_turns_in_a_row_are_answered_at_once_though_no_reply_is_left_alone(state, disturbance):
    async def script(rig):
        for _ in range(6):
            assert await speak(rig, "word " * 160, then_s=0.01)
            await asyncio.sleep(1)
            rig.publish(events.SpeechStarted())
            await asyncio.sleep(0.3)
            rig.publish(events.SpeechDismissed())
            if disturbance == "stop":
                rig.publish(events.Stop())
            await asyncio.sleep(4)

    simulate(script, PLUGINS, state)


def test_a_turn_that_hearing_had_to_cut_off_is_background(state):
    async def script(rig):
        assert not await speak(rig, "word " * 225, then_s=3)
        assert rig.seen(events.BackgroundChanged) == [events.BackgroundChanged(True)]

    simulate(script, PLUGINS, state)


def test_a_story_that_was_cut_into_many_turns_is_answered_at_its_end(state):
    async def script(rig):
        await television(rig, 14)
        assert await speak(rig, "and that was how we met", then_s=2.1)

    simulate(script, PLUGINS, state)


def test_the_television_is_ignored_but_the_name_and_typing_are_not(state):
    async def script(rig):
        assert not any((await television(rig))[3:])
        assert rig.seen(events.BackgroundChanged) == [events.BackgroundChanged(True)]
        assert await speak(rig, "from where you are. Robyn, what time is it?")
        assert not await speak(rig, "The robin sings all through the winter")
        assert not await speak(rig, "")
        assert (await rig.ask("Hello")).reply

    simulate(script, PLUGINS, state)


def test_safety_sees_background_speech_and_nothing_keeps_it(state):
    async def script(rig):
        await television(rig)
        await speak(rig, "somebody help him", then_s=2)
        assert rig.spoken[-1] == "Was that you?"
        assert rig.seen(events.ReplyBegan)[-1].private

    simulate(script, PLUGINS, state)


@pytest.mark.parametrize(("silence_s", "delay_s"), [(5, 2.1), (31, 0.01)])
def test_no_wake_word_is_needed_once_the_television_is_off(state, silence_s, delay_s):
    async def script(rig):
        await television(rig)
        await asyncio.sleep(silence_s)
        for text in ("That was a good film", "I had seen it before"):
            assert await speak(rig, text, then_s=delay_s)
            await asyncio.sleep(6)
        assert await speak(rig, "I shall make some tea", then_s=0.01)
        assert rig.seen(events.BackgroundChanged)[-1] == events.BackgroundChanged(False)

    simulate(script, PLUGINS, state)


@pytest.mark.parametrize("learn", [True, False])
def test_a_voice_learnt_before_a_restart_is_answered_over_the_television(state, learn):
    async def chat(rig):
        for _ in range(3):
            await speak(rig, "I had an egg for my breakfast", PERSON, then_s=6)
        assert rig.daemon.store.get(*VOICE_RECORD)

    async def evening(rig):
        assert not any((await television(rig, voice=PRESENTER))[3:])
        assert not await speak(rig, "The sale ends on Sunday", PRESENTER | {"level": 0.06})
        assert await speak(rig, "What shall I have for tea", PERSON) == learn
        assert bool(rig.daemon.store.get(*VOICE_RECORD)) == learn

    simulate(chat, PLUGINS, state)
    simulate(evening, PLUGINS, state, [f"plugins.attention.learn_voice={learn}"])


def test_a_voice_is_learnt_from_being_called_over_the_television(state):
    async def script(rig):
        await television(rig, voice=PRESENTER)
        assert not rig.daemon.store.get(*VOICE_RECORD)
        await speak(rig, "Robin, what do you think I should have for my tea", PERSON)
        await television(rig, 4, PRESENTER)
        assert await speak(rig, "I think I shall go to bed", PERSON)

    simulate(script, PLUGINS, state)


def test_a_reminder_is_spoken_whole_over_the_television(state):
    async def script(rig):
        await television(rig)
        rig.publish(events.Say("It is time for your tablets."))
        await television(rig, 1)
        assert rig.spoken[-1] == "It is time for your tablets."

    simulate(script, PLUGINS, state)


@pytest.mark.parametrize(("urgent", "within_s"), [(True, 7), (False, 155)])
def test_talk_with_short_gaps_cannot_hold_words_back_for_ever(state, urgent, within_s):
    async def script(rig):
        rig.publish(events.Say("It is time for your tablets.", urgent=urgent))
        for _ in range(within_s):
            rig.publish(events.SpeechStarted())
            await asyncio.sleep(1)
            rig.publish(events.SpeechDismissed())
        assert rig.spoken == ["It is time for your tablets."]

    simulate(script, [], state)


def test_a_broken_judge_means_that_the_turn_is_answered(state):
    class Broken(Attention):
        @hookimpl
        async def attend(self, turn):
            raise ValueError

    assert simulate(lambda rig: speak(rig, "Hello"), [Broken, Parrot], state)
