import json
import subprocess
import time
from asyncio import sleep
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from typer.testing import CliRunner

from companiond.cli.options import load
from companiond.errors import CompanionError
from companiond.registry import Registry
from companiond_plugins.reminders.commands import app
from companiond_plugins.reminders.plugin import Reminders
from tests.conftest import COMPANIOND


@pytest.fixture(autouse=True)
def in_london(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "Europe/London")
        time.tzset()
        yield
    time.tzset()


def reminders(*arguments, status=0):
    result = CliRunner().invoke(app, [*arguments, "--json"], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_add_list_remove():
    (added,) = reminders("add", "Take your pills", "--at", "8:30", "--every", "mon,thu")
    assert added["next"][10:19] == "T08:30:00"
    assert added["repeats"] == "every Monday and Thursday at 8:30 in the morning"
    assert added["important"]
    assert reminders("list") == [added]
    assert reminders("list", "--set", "person.name=Bob") == []
    assert reminders("remove", added["id"]) == [added]
    assert reminders("list") == []


@pytest.mark.parametrize(
    ("arguments", "ending"),
    [
        (["Ring Sue", "on the 1st of July at 2pm"], "-07-01T14:00:00+01:00"),
        (["Ring Sue", "--at", "December 1 at 14:30"], "-12-01T14:30:00+00:00"),
        (["Ring Sue on the 1st of July at half past three"], "-07-01T15:30:00+01:00"),
    ],
)
def test_next_has_the_offset_of_its_own_day(arguments, ending):
    (added,) = reminders("add", *arguments)
    assert (added["text"], added["next"][4:]) == ("Ring Sue", ending)


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        (["add", "Go"], "When should"),
        (["add", "Go", "at eight"], "morning, or in the evening"),
        (["add", "Go", "whenever"], "cannot tell when"),
        (["add", "Go", "--at", "25:00"], "didn't understand"),
        (["add", "Go", "--at", "2020-01-01T10:00"], "already passed"),
        (["add", " ", "noon"], "no words"),
        (["add", "x" * 201, "noon"], "200 characters"),
        (["remove", "nothing"], "no reminder 'nothing'"),
    ],
)
def test_bad_input_is_named_and_stores_nothing(arguments, error):
    assert error in reminders(*arguments, status=1)[0]["error"]
    assert reminders("list") == []


def test_times_in_yaml_mean_what_was_meant():
    times = {"a": "8:30", "b": "08:30", "c": "8.30am", "d": "14:30", "e": "8.30"}
    lines = [f"      - text: {text}\n        at: {at}\n" for text, at in times.items()]
    Path("config.yaml").write_text("plugins:\n  reminders:\n    schedule:\n" + "".join(lines))
    listed = {each["text"]: each["next"][11:16] for each in reminders("list")}
    assert listed == dict.fromkeys("abce", "08:30") | {"d": "14:30"}
    assert "in the config" in reminders("remove", "d", status=1)[0]["error"]


@pytest.mark.parametrize(
    ("days", "expected"),
    [("daily", ()), ("weekends", (5, 6)), ("[Mon, thursday]", (0, 3)), ("fri-mon", (0, 4, 5, 6))],
)
def test_days_in_the_config(days, expected):
    setup = load(None, [f"plugins.reminders.schedule=[{{text: Go, at: 9, days: {days}}}]"])
    assert setup.settings("reminders").schedule[0].days == expected


@pytest.mark.parametrize("entry", ["at: 8:75", "at: 9, days: [mon, funday]", "at: []", "days: mon"])
def test_a_mistake_in_the_config_is_refused(entry):
    with pytest.raises(CompanionError, match=r"plugins\.reminders\.schedule\.0"):
        load(None, [f"plugins.reminders.schedule=[{{text: Go, {entry}}}]"])


def test_doctor_flags_a_check_in_in_the_quiet_hours():
    setup = load(None, ["plugins.reminders.check_in=[9am, 11pm]"])
    (problem,) = Reminders.diagnose(setup.config, setup.settings("reminders"))
    assert "23:00 is never asked" in problem


def test_a_running_daemon_sees_what_is_added_and_removed(run):
    async def script(rig):
        for text in ("Tea", "Cake"):
            reminders("add", text, "--at", (now + timedelta(minutes=2)).isoformat())
        await sleep(10)
        reminders("remove", "cake")
        await sleep(180)
        return rig.spoken

    now = datetime.now().astimezone()
    assert run(script, at=now.isoformat(), person="") == ["This is your reminder: Tea."]


def test_typed_chat_shows_a_reminder_that_falls_due():
    others = [
        f"--set=plugins.{name}.enabled=no" for name in Registry().plugins if name != "reminders"
    ]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | {"text": True}
    with subprocess.Popen(["timeout", "30", *COMPANIOND, "chat", *others], **pipes) as chat:
        print("remind me in 1 second to stir the soup", file=chat.stdin, flush=True)
        assert "I'll remind you to stir the soup" in chat.stdout.readline()
        assert chat.stderr.readline() == "This is your reminder to stir the soup.\n"
