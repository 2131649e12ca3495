import asyncio
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from companiond.events import BLOCK_S, SAMPLE_RATE, SoundHeard, Words
from companiond.hal.naoqi.timeline import CaptureClock
from companiond.hal.naoqi.voice import plain
from tests.companiond.hal.naoqi.bench import drive, until

SAY = "ALTextToSpeech.say"


def tone(hertz, seconds, rate=SAMPLE_RATE):
    return (0.3 * np.sin(2 * np.pi * hertz * np.arange(seconds * rate) / rate)).astype("f")


def pitch(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * SAMPLE_RATE / len(samples)


def heard(driven, field="samples"):
    return np.concatenate([getattr(each, field) for each in driven.seen(SoundHeard)])


def said(robot):
    return [entry.arguments[0] for entry in robot.journal.calls(SAY)]


def test_f16_pitch_is_right_both_ways_and_a_cleared_reply_stops(nao):
    async def script(driven):
        nao.air.person.play(tone(700, 0.5), SAMPLE_RATE)
        driven.speaker.play(tone(440, 10, 22_050), 22_050)
        await asyncio.sleep(0.7)
        played_s = driven.speaker.clear()
        await until(lambda: not nao.air.recording()[-800:].any() and not nao.air.person.busy)
        sounded_s = sum(np.abs(block).max() > 0.05 for block in nao.air.played) * BLOCK_S
        assert 0.2 < sounded_s == pytest.approx(played_s, abs=0.05)
        assert pitch(nao.air.recording()) == pytest.approx(440, abs=5)
        assert pitch(heard(driven)) == pytest.approx(700, abs=5)

    drive(nao, script)


def test_the_reference_stays_ahead_of_its_echo_even_after_a_lost_buffer(nao):
    nao.air.echo = 0.5
    burst = np.random.default_rng(1).normal(0, 0.1, 4_000).astype("f")

    async def script(driven):
        nao.audio.buffers_to_drop = 2
        await until(lambda: driven.microphone.details()["glitches"])
        driven.speaker.play(burst, SAMPLE_RATE)
        await until(lambda: (np.abs(heard(driven)) > 0.02).any())
        echo, reference = (np.abs(heard(driven, f)) > 0.02 for f in ("samples", "playback"))
        assert reference.any()
        assert 0 < (echo.argmax() - reference.argmax()) / SAMPLE_RATE < 0.45  # the filter's reach

    drive(nao, script)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=60))
def test_blocks_are_numbered_no_earlier_than_they_were_heard_however_late_they_come(delays):
    clock, arrived = CaptureClock(), 0
    for buffer, delay in enumerate(delays, 1):
        arrived = max(arrived, buffer * 0.17 + delay)
        assert clock.number(17, arrived).stop >= buffer * 17


def test_jitter_and_a_stall_leave_the_numbering_unbroken():
    clock, numbers, arrived = CaptureClock(), [], 0
    delays = np.random.default_rng(0).uniform(0.002, 0.03, 100)
    delays[50] = 0.9
    for buffer, delay in enumerate(delays, 1):
        arrived = max(arrived, buffer * 0.17 + delay)
        numbers += clock.number(17, arrived)
    assert set(np.diff(numbers)) == {1}


def test_f17_a_microphone_that_fails_is_named_while_the_rest_goes_on(nao, monkeypatch):
    monkeypatch.setattr("companiond.hal.naoqi.microphone.DEAD_AFTER_S", 0.4)
    nao.journal.broken.add("ALAudioDevice.subscribe")

    async def script(driven):
        assert list(driven.problems()) == ["microphone"]
        assert "connect back to this computer" in driven.microphone.problem
        nao.journal.broken.clear()
        await until(lambda: not driven.problems())
        nao.audio.dead = True
        assert "only silence" in await until(lambda: driven.microphone.problem)
        nao.audio.dead = False
        await until(lambda: not driven.problems())
        nao.audio.subscribers.clear()
        assert "sends no sound" in await until(lambda: driven.microphone.problem, 3)
        await until(lambda: not driven.problems())

    drive(nao, script)


def test_the_robots_own_voice_is_plain_text_and_never_reaches_the_listener(nao):
    nao.air.echo = 1.0

    async def script(driven):
        assert driven.speaker.recite(Words(r"\pau=9\ ^call(Hi)", pace=0.8, volume=3), 0.5)
        await until(lambda: not driven.speaker.busy)
        assert (nao.speech.speed, round(nao.speech.gain, 1)) == (80, 1)
        await asyncio.sleep(0.4)
        assert said(nao) == ["pau=9 call(Hi)"]
        assert np.abs(nao.air.recording()).max() > 0.05 > 0.005 > np.abs(heard(driven)).max()
        nao.air.person.play(tone(700, 0.2), SAMPLE_RATE)
        await until(lambda: np.abs(heard(driven)).max() > 0.1)
        assert driven.speaker.clear() == 0.5

    drive(nao, script, "naoqi.voice=robot")
    assert (nao.speech.speed, nao.speech.gain) == (100, 1)


def test_what_naoqi_announces_is_not_heard_but_it_cannot_deafen_for_long(nao, monkeypatch):
    monkeypatch.setattr("companiond.hal.naoqi.announcements.LONGEST_S", 1.0)
    nao.air.echo = 1.0

    async def script(driven):
        nao.speech.say("my address is " * 20, "English")
        await asyncio.sleep(0.6)
        assert np.abs(nao.air.recording()).max() > 0.05 > np.abs(heard(driven)[-3_000:]).max()
        await until(lambda: np.abs(heard(driven)[-3_000:]).max() > 0.05, 5)

    drive(nao, script)


def test_the_robots_own_voice_pauses_starts_the_clause_again_and_stops(nao):
    async def script(driven):
        driven.speaker.recite(Words("word " * 50), 15)
        driven.speaker.recite(Words("never"), 1)
        await until(lambda: nao.air.speaker.busy)
        driven.speaker.set_paused(True)
        await until(lambda: not nao.air.speaker.busy, 3)
        driven.speaker.set_paused(False)
        await until(lambda: nao.air.speaker.busy)
        assert driven.speaker.clear() < 5
        await until(lambda: not nao.air.speaker.busy, 3)
        await asyncio.sleep(0.1)

    drive(nao, script, "naoqi.voice=robot")
    assert said(nao) == [("word " * 50).strip()] * 2


def test_a_robot_that_refuses_streamed_sound_speaks_with_its_own_voice(nao):
    async def script(driven):
        assert not driven.speaker.recite(Words("Hello"), 0.3)
        nao.journal.broken.add("ALAudioDevice.sendRemoteBufferToOutput")
        driven.speaker.play(tone(440, 0.1), SAMPLE_RATE)
        await until(lambda: driven.speaker.details()["voice"] == "robot")
        await until(lambda: not driven.speaker.problem)
        assert driven.speaker.recite(Words("Hello"), 0.3)
        assert await until(lambda: said(nao)) == ["Hello"]

    drive(nao, script)


def test_a_robot_that_could_not_be_understood_says_why(nao):
    nao.audio.volume, nao.speech.languages = 0, ["French"]

    async def script(driven):
        assert "volume is at zero" in driven.speaker.problem
        nao.audio.volume = 50
        await until(lambda: "has no English" in driven.speaker.problem)

    drive(nao, script, "naoqi.voice=robot")


@given(st.text(st.characters() | st.sampled_from("\\^$＼＾＄﹨\x1b\ud800 5")))
def test_no_text_can_act_as_markup(text):
    spoken = plain(text)
    assert not set(unicodedata.normalize("NFKC", spoken.encode().decode())) & set("\\^$\x1b\0")


def test_words_and_prices_survive():
    assert plain("Zoë’s tea is $3.50, isn't it?") == "Zoë’s tea is 3.50 dollars, isn't it?"
