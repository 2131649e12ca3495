import json
import os
import pty
import shutil
import subprocess
import sys

import numpy as np
import pytest
import soundfile
import soxr

from companiond_models import catalogue
from companiond_plugins.hearing.words import normal
from tests.conftest import COMPANIOND, ROOT, companiond
from tests.end_to_end.room import Running, wait_for
from tests.speech import hiss, spoken

SMALL = ("--set", "models.set=small")


def records(result):
    assert "Traceback" not in result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_transcribe_takes_any_format_and_goes_on_past_bad_files(models, tmp_path):
    speech = spoken("The kettle is in the kitchen.")
    forms = {"a.wav": (8_000, 1), "b.flac": (96_000, 6), "c.mp3": (44_100, 2), "d.ogg": (22_050, 1)}
    for name, (rate, channels) in forms.items():
        soundfile.write(name, np.tile(soxr.resample(speech, 16_000, rate)[:, None], channels), rate)
    soundfile.write("quiet.wav", hiss(3), 16_000)
    (tmp_path / "empty.wav").touch()
    (tmp_path / "notes.wav").write_text("not a recording")
    paths = ["empty.wav", "notes.wav", "absent.wav", *forms, "quiet.wav"]
    result = companiond("transcribe", "--json", *paths)
    rows = records(result)
    assert (result.returncode, [row["path"] for row in rows]) == (1, paths)
    for row, cause in zip(rows, ["is empty", "not readable as WAV", "No such file"], strict=False):
        assert cause in row["error"]
    assert [normal(row["text"]) for row in rows[3:]] == ["the kettle is in the kitchen"] * 4 + [""]


def test_a_long_recording_is_heard_whole(models):
    things = ["garden", "window", "morning", "kitchen", "river", "mountain", "doctor", "music"] * 2
    lines = [spoken(f"Now I would like to talk about the {thing} for a while.") for thing in things]
    soundfile.write("long.wav", np.concatenate(lines), 16_000)
    heard = normal(companiond("transcribe", "long.wav").stdout).split()
    assert [word for word in heard if word in things] == things


def test_a_call_that_is_repeated_is_not_taken_for_a_loop(models):
    soundfile.write("calls.wav", np.concatenate([spoken("Please help me!")] * 10), 16_000)
    assert "help me" in normal(companiond("transcribe", "calls.wav").stdout)


def test_chat_refuses_a_megabyte_line_and_answers_the_rest(models):
    typed = (
        "\ufeffWhat is the capital of Italy?\r\n\n"
        + "x" * 2**20
        + "\nWhat is the capital of Spain?"
    )
    result = companiond(
        "chat", "--json", "--separate", *SMALL, "--set", "plugins.chat.temperature=0", stdin=typed
    )
    italy, refused, spain = records(result)
    assert (result.returncode, set(italy)) == (1, {"reply", "concern", "action"})
    assert "Rome" in italy["reply"]
    assert "too long" in refused["error"]
    assert "Madrid" in spain["reply"]


def test_f15_a_service_without_its_models_names_the_remedy_and_exits(tmp_path):
    result = companiond("run", env={"COMPANIOND_MODELS_DIR": str(tmp_path / "none")})
    assert (result.returncode, result.stdout) == (1, "")
    assert "companiond models fetch" in result.stderr
    assert not (tmp_path / "none").exists()


def test_a_truncated_model_in_an_owners_folder_is_a_clear_error(models, tmp_path):
    folder = shutil.copytree(catalogue.recogniser("small").locate(), tmp_path / "mine")
    os.truncate(folder / "model.bin", 1_000_000)
    for command in (["run"], ["transcribe", "any.wav"]):
        result = companiond(*command, *SMALL, "--set", f"plugins.hearing.model={folder}")
        assert result.returncode == 1
        assert f"{folder} cannot be read" in result.stderr
        assert "Traceback" not in result.stderr


def test_at_a_terminal_with_no_microphone_it_says_so_and_chats_by_typing(models):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"What is the capital of Italy?\n\x04")
    command = [*COMPANIOND, "run", *SMALL, "--set", "devices.microphone=no such microphone"]
    result = subprocess.run(command, stdin=terminal, capture_output=True, text=True, timeout=90)
    assert "typed chat" in result.stderr
    assert (result.returncode, "Rome" in result.stdout) == (0, True)


def test_doctor_gives_each_problem_its_remedy(tmp_path):
    env = {"COMPANIOND_MODELS_DIR": str(tmp_path / "none")}
    result = companiond("doctor", "--json", "--set", "devices.speaker=no such speaker", env=env)
    problems = {r["subject"]: r["detail"] for r in records(result) if r["level"] == "problem"}
    assert result.returncode == 1
    assert "devices.speaker" in problems["speaker"]
    assert "companiond models fetch" in problems["openai/whisper-base.en"]


def test_the_quick_commands(tmp_path):
    names = {row["name"] for row in records(companiond("plugin", "list", "--json"))}
    assert names >= {"hearing", "chat", "tts"}
    assert records(companiond("status", "--json")) == [{"running": False, "healthy": False}]
    (tmp_path / "config.yaml").write_text("plugins:\n  caht:\n    enabled: true\n")
    checked = companiond("config", "check")
    assert checked.returncode == 1
    assert (
        checked.stderr
        == "error: config.yaml, line 2: plugins.caht: no such plugin. Did you mean 'chat'?\n"
    )


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_install_converses_from_outside_the_checkout(models, sound, tmp_path, route):
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    pip, source = [sys.executable, "-m", "pip", "-q"], f"git+file://{ROOT}"
    if route == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", source], check=True)
        source = next(tmp_path.glob("*.whl"))
    subprocess.run([*pip, "install", "--no-deps", "--target", "site", source], check=True)
    # -S leaves out the editable install; the libraries come from this environment all the same.
    libraries = [path for path in sys.path if path.endswith("site-packages")]
    env = sound.env | {"PYTHONPATH": os.pathsep.join([str(tmp_path / "site"), *libraries])}
    command = [sys.executable, "-S", "site/bin/companiond"]
    with Running(tmp_path, env, *SMALL, command=command) as daemon:
        wait_for(lambda: daemon.ready)
        sound.say(spoken("Good morning."))
        assert wait_for(lambda: daemon.events("ReplySounded"))
