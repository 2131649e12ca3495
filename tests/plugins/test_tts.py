import asyncio

import numpy as np
import pytest
import soxr

from companiond import events
from companiond.hooks import hookimpl
from companiond.plugin import Plugin
from companiond.testing import simulate
from companiond.turns import Reply
from companiond_models import catalogue
from companiond_models.recogniser import Recogniser
from companiond_plugins.hearing.words import normal
from companiond_plugins.tts.plugin import NOT_ALOUD, Tts
from companiond_plugins.tts.requests import Request, recognise

SENTENCE = "The children went to the garden and picked some apples for their mother."


class Parrot(Plugin):
    name, order = "parrot", 100

    @hookimpl
    async def claim(self, turn):
        async def stream():
            for word in turn.text.split():
                yield f" {word}"

        return Reply(stream())


def talk(state, *turns, settings=()):
    async def script(rig):
        for turn in turns:
            before = len(rig.seen(events.Play))
            reply = (await rig.ask(turn)).reply
        plays = rig.seen(events.Play)[before:]
        return reply, [soxr.resample(play.samples, play.rate, 16_000) for play in plays]

    return simulate(script, [Tts, Parrot], state, settings)


def transcript(pieces):
    recogniser = Recogniser(catalogue.recogniser("default").locate(), 2)
    return normal(recogniser.transcribe(np.concatenate(pieces)).text)


def test_a_clause_spoken_in_pieces_is_heard_as_the_whole(state, models):
    _, pieces = talk(state, SENTENCE)
    assert len(pieces) > 1
    assert np.abs(pieces[0][:800]).max() > 0.005  # no silence leads it
    heard = transcript(pieces).split()
    assert len(set(heard) & set(normal(SENTENCE).split())) >= 11
    assert len(heard) <= 14


def test_f14_a_respelling_changes_the_speech_and_not_the_text(state, models):
    settings = ["plugins.tts.respell={Xq: morning}"]
    reply, pieces = talk(state, "Good XQ, everyone.", settings=settings)
    assert (reply, transcript(pieces)) == ("Good XQ, everyone.", "good morning everyone")


def test_louder_and_slower_outlast_a_restart_until_the_owner_sets_the_level(state, models):
    def measure(**options):
        sound = np.concatenate(talk(state, SENTENCE, **options)[1])
        return sound.std(), len(sound)

    level, length = measure()
    talk(state, "Louder, please.", "Speak up!", "Slow down.", "Robin, you're talking too fast.")
    louder, slower = measure()
    assert louder > 1.4 * level
    assert slower > 1.1 * length
    assert measure(settings=["plugins.tts.volume=0.5"])[0] < 0.7 * level


def test_say_that_again_repeats_the_last_reply(state, models):
    assert talk(state, "Owls hunt.", "Could you say that again?")[0] == "Owls hunt."


def test_typed_requests_need_no_voice(state):
    async def script(rig):
        lines = ("Owls hunt.", "Say that again", "Louder")
        return [(await rig.ask(line)).reply for line in lines], rig.daemon.store.all("voice")

    replies, stored = simulate(script, [Tts, Parrot], state, with_body=False)
    assert (replies, stored) == (["Owls hunt.", "Owls hunt.", NOT_ALOUD], {})


def test_it_repeats_what_a_failed_speaker_could_not_play(state, models):
    async def script(rig):
        rig.speaker.problem = "unplugged"
        await asyncio.sleep(1)
        lines = ("Owls hunt.", "Say that again", "Louder")
        return [(await rig.ask(line)).reply for line in lines]

    assert simulate(script, [Tts, Parrot], state) == ["Owls hunt.", "Owls hunt.", NOT_ALOUD]


@pytest.mark.parametrize(
    ("text", "requests"),
    [
        ("Could you speak a bit louder, please?", [Request.LOUDER]),
        ("I can't hear you.", [Request.LOUDER]),
        ("That's much too loud!", [Request.QUIETER]),
        ("Say that again, more slowly.", [Request.REPEAT, Request.SLOWER]),
        ("Pardon?", [Request.REPEAT]),
        ("The television is too loud.", []),
        ("My legs are slower these days.", []),
        ("What is the time?", []),
        ("Thank you.", []),
    ],
)
def test_requests_about_the_voice(text, requests):
    assert recognise(text, "Robin") == requests
