"""The real daemon and models, with nothing but the stand-in's microphone and speakers."""

import signal
import time

import jiwer
import pytest

from companiond.events import SAMPLE_RATE
from companiond_models import catalogue
from companiond_models.recogniser import Recogniser
from companiond_plugins.hearing import recordings
from tests.companiond.hal.naoqi.bench import settings_for
from tests.end_to_end.room import Running, wait_for
from tests.speech import spoken

QUESTIONS = ["What is the capital of France?", "Say that again."]


@pytest.mark.usefixtures("models")
def test_f1_a_spoken_conversation_in_both_voices_and_it_never_answers_itself(nao, tmp_path):
    def ask(question):
        replies, start = len(daemon.events("ReplyEnded")), len(nao.air.recording())
        nao.air.person.play(spoken(question), SAMPLE_RATE)
        reply = wait_for(lambda: daemon.events("ReplyEnded")[replies:], 60)[0]
        time.sleep(1.5)  # long enough for an echo to be taken for a turn
        sounded = recordings.transcribe(recogniser, [nao.air.recording(start)])
        assert reply["complete"] and jiwer.cer(reply["text"].lower(), sounded.lower()) < 0.3

    nao.air.echo, nao.speech.voice = 0.5, spoken
    settings = [*settings_for(nao), "models.set=small", "plugins.chat.temperature=0"]
    with Running(tmp_path, {}, *(f"--set={each}" for each in settings)) as daemon:
        recogniser = Recogniser(catalogue.recogniser("small").locate(), 1)
        spoken("Loading.")
        wait_for(lambda: daemon.ready, 90)
        ask(QUESTIONS[0])
        assert not nao.journal.calls("ALTextToSpeech.say")

        nao.journal.broken.add("ALAudioDevice.sendRemoteBufferToOutput")
        wait_for(lambda: "speaker: working again" in daemon.output.read_text())
        ask(QUESTIONS[1])
        assert nao.journal.calls("ALTextToSpeech.say")

        daemon.process.send_signal(signal.SIGTERM)
        assert daemon.process.wait(5) == 0
    assert [turn["text"] for turn in daemon.events("TurnEnded")] == QUESTIONS
    assert "Traceback" not in daemon.output.read_text()
    assert all(nao.life.abilities.values()) and not nao.audio.subscribers
