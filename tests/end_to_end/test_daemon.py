import os
import signal
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest

from companiond_models import catalogue
from companiond_models.recogniser import Recogniser
from companiond_plugins.hearing import recordings
from tests.conftest import companiond
from tests.end_to_end.room import Running, wait_for
from tests.speech import spoken

pytestmark = pytest.mark.usefixtures("models")
SMALL = ("--set", "models.set=small")
QUESTION = "What is the capital of France?"


def test_f15_it_hears_a_question_and_speaks_the_answer_without_the_network(sound, tmp_path, state):
    trace = tmp_path / "trace"
    strace = ["strace", "-f", "--seccomp-bpf", "-e", "trace=connect", "-o", trace]
    with Running(
        tmp_path, sound.env, "--set", "plugins.chat.temperature=0", wrapper=strace
    ) as daemon:
        wait_for(lambda: daemon.ready, 60)
        with sound.recording() as recorded:
            sound.say(spoken(QUESTION))
            wait_for(lambda: daemon.events("ReplyEnded"))
            time.sleep(0.5)
            answer = recorded()
        status = daemon.status()
        assert psutil.Process(status["pid"]).memory_info().rss < 3e9
        assert "another companiond is running" in companiond("run").stderr
        assert (state / "control.sock").stat().st_mode & 0o077 == 0
    recogniser = Recogniser(catalogue.recogniser("default").locate(), 2)
    assert "Paris" in recordings.transcribe(recogniser, [answer])
    assert [turn["text"] for turn in daemon.events("TurnEnded")] == [QUESTION]
    assert status["devices"]["microphone"]["state"] == "working"
    assert status["plugins"]["chat"]["state"] == "running"
    assert "France" not in daemon.output.read_text()
    assert daemon.log.stat().st_size < 10_000  # no sound in it
    assert "AF_UNIX" in trace.read_text()
    assert "AF_INET" not in trace.read_text()


def test_f17_a_service_waits_for_its_microphone_and_hears_again_after_losing_it(sound, tmp_path):
    def microphone():
        return daemon.status().get("devices", {}).get("microphone", {}).get("problem")

    sound.stop()
    with Running(tmp_path, sound.env, *SMALL) as daemon:
        wait_for(lambda: daemon.events("DeviceChanged"))
        assert "Plug one in" in microphone()
        assert not daemon.ready
        sound.start()
        wait_for(lambda: daemon.ready)
        sound.stop()
        wait_for(microphone, 3)
        sound.start()
        wait_for(lambda: not microphone())
        time.sleep(2)
        sound.say(spoken(QUESTION))
        assert wait_for(lambda: daemon.events("ReplyEnded"))[0]["complete"]


STUCK_PLUGIN = """
import time
from companiond import events
from companiond.hooks import hookimpl
from companiond.plugin import Plugin, on

class Stuck(Plugin):
    name = "stuck"

    @on(events.SpeechStarted, events.DeviceChanged)
    async def block(self, event):
        time.sleep(1000)

    @hookimpl
    async def claim(self, turn):
        pass

@hookimpl
def companiond_plugins():
    return [Stuck]
"""


@pytest.mark.parametrize(
    ("moment", "number"),
    [
        ("SpeechStarted", signal.SIGTERM),
        ("TurnDrafted", signal.SIGINT),
        ("ReplySounded", signal.SIGTERM),
    ],
)
def test_f18_a_signal_ends_it_within_5_s_even_with_a_stuck_plugin(sound, tmp_path, moment, number):
    (tmp_path / "stuck.py").write_text(STUCK_PLUGIN)
    (package := tmp_path / "stuck-1.dist-info").mkdir()
    (package / "METADATA").write_text("Name: stuck\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[companiond]\nstuck = stuck\nbroken = absent\n")
    with Running(tmp_path, sound.env | {"PYTHONPATH": str(tmp_path)}, *SMALL) as daemon:
        wait_for(lambda: daemon.ready)
        sound.say(spoken(QUESTION))
        wait_for(lambda: daemon.events(moment))
        if moment == "ReplySounded":
            plugins = daemon.status()["plugins"]
            assert (plugins["stuck"]["state"], plugins["broken"]["state"]) == ("lagging", "failed")
        daemon.process.send_signal(number)
        assert daemon.process.wait(5) == 0
        with pytest.raises(ProcessLookupError):
            os.killpg(daemon.process.pid, 0)
    assert "Traceback" not in daemon.output.read_text()


def test_a_full_disk_under_the_event_log_does_not_end_the_conversation(sound, tmp_path):
    with Running(tmp_path, sound.env, *SMALL, "--events", "/dev/full") as daemon:
        wait_for(lambda: daemon.ready)
        with sound.recording() as recorded:
            sound.say(spoken(QUESTION))
            wait_for(lambda: np.abs(recorded()).max() > 0.05)
        assert "No space left" in daemon.status()["problems"][0]


# The real PortAudio and server, behind a device that refuses every rate but one.
ONE_RATE = """
import sys, threading, time
import numpy as np, sounddevice
from companiond.hal.sound import SoundCard

def strict(stream):
    def open_stream(samplerate, **options):
        if samplerate != int(sys.argv[1]):
            raise sounddevice.PortAudioError("Invalid sample rate")
        return stream(samplerate=samplerate, **options)
    return open_stream

sounddevice.InputStream = strict(sounddevice.InputStream)
sounddevice.OutputStream = strict(sounddevice.OutputStream)
heard, stopping = [], threading.Event()
card = SoundCard("default", "default", lambda event: heard.append(event.samples))
threading.Thread(target=card.run, args=(stopping,)).start()
card.tried.wait()
card.speaker.play(0.3 * np.sin(2 * np.pi * 440 * np.arange(66_150, dtype="f") / 22_050), 22_050)
time.sleep(3)
stopping.set()
np.concatenate(heard).tofile("heard.raw")
"""


@pytest.mark.parametrize("rate", [44_100, 48_000])
def test_f16_pitch_is_right_both_ways_on_a_device_with_one_rate(sound, tmp_path, rate):
    def pitch(samples):
        return np.abs(np.fft.rfft(samples)).argmax() * 16_000 / len(samples)

    with sound.recording() as recorded:
        card = subprocess.Popen(
            [sys.executable, "-c", ONE_RATE, str(rate)], env=os.environ | sound.env
        )
        wait_for(lambda: np.abs(recorded()).max() > 0.1)
        sound.say(0.3 * np.sin(2 * np.pi * 700 * np.arange(24_000, dtype="f") / 16_000))
        assert card.wait(20) == 0
        assert pitch(recorded()) == pytest.approx(440, abs=5)
    assert pitch(np.fromfile(tmp_path / "heard.raw", np.float32)) == pytest.approx(700, abs=5)
