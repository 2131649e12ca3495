"""A real PulseAudio server, and the real daemon listening and speaking through it."""

import contextlib
import json
import os
import subprocess
import time

import numpy as np

from tests.conftest import COMPANIOND, companiond

RAW = ["--raw", "--format=float32le", "--rate=16000", "--channels=1", "--latency-msec=50"]


def wait_for(condition, limit_s=30):
    deadline = time.monotonic() + limit_s
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited {limit_s} s in vain"
        time.sleep(0.05)
    return result


class SoundServer:
    def __init__(self, folder):
        self.folder = folder
        self.env = {"PULSE_SERVER": f"unix:{folder}/pulse", "PULSE_RUNTIME_PATH": str(folder)}

    def start(self):
        modules = [
            f"module-native-protocol-unix auth-anonymous=1 socket={self.folder}/pulse",
            "module-null-sink sink_name=out rate=48000 norewinds=1",
            "module-null-sink sink_name=in rate=48000 norewinds=1",
        ]
        command = ["pulseaudio", "-n", "--exit-idle-time=-1", *(f"--load={m}" for m in modules)]
        self.process = subprocess.Popen(
            command, env=os.environ | self.env, stderr=subprocess.DEVNULL
        )
        wait_for(lambda: self.run("pactl", "set-default-source", "in.monitor").returncode == 0)
        self.run("pactl", "set-default-sink", "out")

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def run(self, *command, **options):
        return subprocess.run(command, env=os.environ | self.env, capture_output=True, **options)

    def say(self, sound):
        self.run("pacat", "-din", *RAW, input=np.pad(sound, 4_000).tobytes(), check=True)

    @contextlib.contextmanager
    def recording(self):
        """Yields a function that gives what the speaker has played so far."""
        path = self.folder / "recording.raw"
        with path.open("wb") as file:
            recorder = subprocess.Popen(
                ["parec", "-dout.monitor", *RAW], env=os.environ | self.env, stdout=file
            )
        try:
            wait_for(lambda: path.stat().st_size)
            yield lambda: np.fromfile(path, np.float32)
        finally:
            recorder.kill()
            recorder.wait()


class Running:
    def __init__(self, folder, env, *arguments, wrapper=(), command=COMPANIOND):
        self.output, self.log = folder / "output.txt", folder / "events.jsonl"
        self.log.write_text("")
        with self.output.open("wb") as output:
            self.process = subprocess.Popen(
                [*wrapper, *command, "run", "--events", self.log, *arguments],
                env=os.environ | env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, 9)
        self.process.wait()
        print(self.output.read_text(), self.log.read_text())

    @property
    def ready(self):
        assert self.process.poll() is None
        return "ready" in self.output.read_text().splitlines()

    def events(self, name):
        lines = self.log.read_text().split("\n")[:-1]
        return [event for event in map(json.loads, lines) if event["event"] == name]

    def status(self):
        return json.loads(companiond("status", "--json").stdout)
