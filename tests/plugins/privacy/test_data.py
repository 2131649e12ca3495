import asyncio
import json
import subprocess
import time
import weakref

import pytest
from typer.testing import CliRunner

from companiond import control
from companiond.cli import build_app
from companiond.errors import CompanionError
from companiond.hooks import hookimpl
from companiond.plugin import Plugin
from companiond.registry import Registry
from companiond.store import Store
from companiond.testing import simulate
from companiond.turns import Reply
from tests.conftest import COMPANIOND


def run(*arguments, stdin=""):
    command = [*map(str, arguments), "--set", "person.name=Ada"]
    result = CliRunner().invoke(build_app(), command, stdin, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture
def store(state):
    store = Store(state, "Ada")
    store.put("some_outside_plugin", "a", {"text": "marmalade"})
    store.put("safeguarding", "b", {"text": "bruises"})
    store.of("Ben").put("fact", "c", "trains")
    return store


def test_export_has_every_kind_and_no_hint_of_a_disclosure(store):
    shown = run("data", "export")
    assert json.loads(shown)["records"] == {"some_outside_plugin": {"a": {"text": "marmalade"}}}
    assert "bruises" in run("data", "export", "--include-safeguarding")
    store.delete("safeguarding", "b")
    assert run("data", "export") == shown


def test_an_exported_file_is_the_owners_alone(store, tmp_path):
    (out := tmp_path / "out.json").touch(0o644)
    run("data", "export", "--person", "BEN", "--out", out)
    assert json.loads(out.read_text())["records"] == {"fact": {"c": "trains"}}
    assert out.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["export", "--out", "missing/out.json"], "cannot write missing/out.json"),
        (["export", "--out", "state/store.sqlite3"], "Name another file"),
        (["erase"], "nothing was erased"),
        (["erase", "--yes", "--person", "Benn"], "nothing is stored about 'Benn'"),
        (["erase", "--yes", "--person", "Ben", "--everyone"], "not both"),
    ],
)
def test_a_mistake_is_explained_and_loses_nothing(store, arguments, problem):
    before = store.path.read_bytes()
    with pytest.raises(CompanionError, match=problem):
        run("data", *arguments)
    assert store.path.read_bytes() == before


def test_erase_takes_one_person_or_everyone(store):
    run("data", "erase", stdin="yes\n")
    assert store.people() == ["ben"]
    assert not any(word in store.path.read_bytes() for word in (b"marmalade", b"bruises"))
    run("data", "erase", "--everyone", "--yes")
    assert store.people() == []


def test_a_renamed_person_adopts_their_data(store):
    assert run("data", "people") == "'ada'  (current)\n'ben'\n"
    run("data", "adopt", "Ben")
    assert (store.people(), store.get("fact", "c")) == (["ada"], "trains")


def test_plugins_forget_too_and_no_turn_slips_past_the_safety_net(state):
    class Hoarder(Plugin):
        name = "safety"

        async def start(self):
            await asyncio.sleep(2)
            self.known = self.robot.store.get("fact", "a", "Nothing.")

        async def stop(self):
            self.robot.store.put("fact", "a", self.known)

        @hookimpl
        async def claim(self, turn):
            return Reply(self.known)

    async def script(rig):
        assert (await rig.ask("What do you know?")).reply == "Marmalade."
        old = weakref.ref(rig.daemon.host.supervisors["safety"].plugin)
        for _ in range(2):
            await rig.daemon.erase("")
            assert old() is None  # or its models would be in memory twice
        assert rig.daemon.store.people() == []
        assert (await rig.ask("What do you know?")).reply == "Nothing."
        assert rig.daemon.status()["plugins"]["safety"]["state"] == "running"

    Store(state, "").put("fact", "a", "Marmalade.")
    simulate(script, [Hoarder], state)


def test_the_commands_reach_a_running_daemon(store, state):
    off = [name for name in Registry().plugins if name not in ("sleep", "transcripts")]
    settings = ["person.name=Ada", *(f"plugins.{name}.enabled=false" for name in off)]
    command = [*COMPANIOND, "run", *(f"--set={each}" for each in settings)]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL) as daemon:
        try:
            while not control.request(state, "status") and daemon.poll() is None:
                time.sleep(0.05)
            run("sleep")
            run("data", "erase", "--yes")
            assert store.kinds() == ["sleep"]
            assert "asleep" in CliRunner().invoke(build_app(), ["status"]).stdout
            assert not any(path.stat().st_mode & 0o077 for path in state.iterdir())
            run("wake")
            assert not control.request(state, "status")["asleep"]
            assert store.kinds() == []
        finally:
            daemon.terminate()
    assert daemon.returncode == 0
