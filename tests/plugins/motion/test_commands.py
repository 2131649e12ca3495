"""`perform` and `halt` as they are typed, on simulated robots."""

import contextlib
import json
import subprocess
import time

import pytest
from PIL import Image

from companiond import control
from companiond.cli import build_app
from companiond.cli.options import load
from companiond.errors import CompanionError
from companiond_plugins.motion.commands import daemon_has_body
from tests.conftest import COMPANIOND, companiond


def span(trace, joint):
    angles = [json.loads(line)["joints"][joint] for line in trace.read_text().splitlines()]
    return max(angles) - min(angles)


def test_perform_writes_a_trace_and_a_gif(tmp_path):
    pytest.importorskip("mujoco")
    files = ("--trace", "nod.jsonl", "--gif", "nod.gif")
    done = companiond("perform", "Nod", "--body", "op3", "--simulate", "--json", *files)
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads(done.stdout)["body"] == "simulated op3"
    assert span(tmp_path / "nod.jsonl", "head_tilt") > 0.2 > span(tmp_path / "nod.jsonl", "l_el")
    with Image.open(tmp_path / "nod.gif") as gif:
        first = gif.convert("RGB").tobytes()
        gif.seek(6)
        assert gif.convert("RGB").tobytes() != first


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["perform", "wav", "--body", "op3"], "Did you mean 'wave'"),
        (["perform", "wave"], "has no joints"),
        (["perform", "wave", "--trace", "absent/trace"], "no folder absent"),
        (["halt"], "not running"),
    ],
)
def test_mistakes_are_explained(arguments, expected):
    with pytest.raises(CompanionError, match=expected):
        build_app()(arguments, standalone_mode=False)


@pytest.mark.parametrize(
    ("options", "simulated", "expected"),
    [
        ({}, False, True),
        ({"body": "nao"}, True, True),
        ({"body": "nao", "simulate": True}, True, True),
        ({"body": "nao", "simulate": True}, False, False),
        ({"simulate": True}, False, False),
        ({"body": "op3"}, False, False),
    ],
)
def test_simulate_never_reaches_a_real_robot_through_the_daemon(options, simulated, expected):
    daemon = {"body": "nao", "simulated": simulated}
    assert daemon_has_body(daemon, load(None, [], options), "body" in options) == expected


@contextlib.contextmanager
def running(state, *arguments):
    others = [name for name in load(None, []).registry.plugins if name != "motion"]
    off = [f"--set=plugins.{name}.enabled=false" for name in others]
    with subprocess.Popen([*COMPANIOND, "run", *arguments, *off], stdin=subprocess.DEVNULL) as run:
        try:
            for _ in range(600):
                report = control.request(state, "status")
                if report and not report["motion"]["still_because"]:
                    break
                time.sleep(0.1)
            yield
        finally:
            run.terminate()


def test_commands_go_through_a_running_daemon(state, tmp_path, capsys):
    pytest.importorskip("qi")
    with running(state, "--body", "pepper", "--simulate"):
        for command in ("halt", "status"):
            build_app()([command], standalone_mode=False)
        assert "I was told to keep still" in capsys.readouterr().out
        assert "not built for it" in control.request(state, "perform", move="sit")["reason"]
        done = companiond("perform", "nod", "--trace", "nod.jsonl")
        assert "on the simulated pepper body" in done.stdout, done.stderr
        assert span(tmp_path / "nod.jsonl", "HeadPitch") > 0.2
        slow = companiond("perform", "nod", "--set", "limits.max_speed=0.3")
        assert (slow.returncode, "other limits" in slow.stderr) == (1, True)
