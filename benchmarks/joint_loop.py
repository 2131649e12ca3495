"""How punctual is the OP3's joint loop while the robot hears, thinks, talks and follows a face?

    python -m benchmarks.joint_loop [--quiet] [--set KEY=VALUE ...]

Runs the real daemon on the simulated robot, with the default models and a PulseAudio server of its
own, and asks one question after another. The figures are the loop's own, over its last minute.
`--quiet` is the baseline: nobody speaks.
"""

import argparse
import itertools
import os
import tempfile
import time
from pathlib import Path

import psutil

from companiond.hal.dynamixel.driver import TICKS_REMEMBERED
from companiond.hal.dynamixel.messages import PERIOD_S
from tests.end_to_end.room import Running, SoundServer, wait_for
from tests.speech import spoken

SECONDS = TICKS_REMEMBERED * PERIOD_S + 1
QUESTIONS = (
    "Tell me a story about a fox.",
    "Why is the sky blue?",
    "How do I grow tomatoes?",
    "What should I cook this evening?",
)
FIGURES = ("realtime", "rate_hz", "median_lateness_ms", "p99_lateness_ms", "worst_lateness_ms")


def converse(daemon: Running, sound: SoundServer, quiet: bool) -> None:
    questions = itertools.cycle([] if quiet else [spoken(each) for each in QUESTIONS])
    wait_for(lambda: daemon.ready, 90)
    main = psutil.Process(daemon.process.pid)
    processes = {"daemon": main} | {each.cmdline()[-1]: each for each in main.children()}
    for each in processes.values():
        each.cpu_percent()
    end = time.monotonic() + SECONDS
    while (left := end - time.monotonic()) > 0:
        if quiet:
            time.sleep(left)
            break
        written = len(daemon.events("ReplyWritten"))
        sound.say(next(questions))
        # The next question comes as soon as the model is free, over the end of this answer.
        wait_for(lambda n=written: len(daemon.events("ReplyWritten")) > n, 60)
    for name, each in processes.items():
        print(f"{name}: {each.cpu_percent():.0f}% of a core")
    joints = daemon.status()["devices"]["joints"]
    print(f"replies sounded: {len(daemon.events('ReplySounded'))}, problem: {joints['problem']}")
    print(", ".join(f"{name}: {joints[name]}" for name in FIGURES))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quiet", action="store_true")
    options, passed_on = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["COMPANIOND_STATE_DIR"] = f"{folder}/state"
        sound = SoundServer(Path(folder))
        sound.start()
        daemon = Running(Path(folder), sound.env, "--body", "op3", "--simulate", *passed_on)
        try:
            converse(daemon, sound, options.quiet)
        finally:
            daemon.process.terminate()
            daemon.process.wait()
            sound.stop()
            print(daemon.output.read_text())


if __name__ == "__main__":
    main()
