"""Real processes in real time: `kill -9`, a server that hangs, and the command line."""

import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from companiond.cli.options import load
from companiond.errors import CompanionError
from companiond.store import Store
from companiond_plugins.alerts.commands import app
from companiond_plugins.alerts.plugin import Alerts
from tests.conftest import companiond
from tests.servers import SECRET, wait_until

DAEMON = """
import asyncio, sys
from companiond.care_events import Alert, AlertDelivered, AlertFailed
from companiond.cli.options import load
from companiond.daemon import Daemon
from companiond.paths import state_dir

async def main(contacts, words):
    setup = load(None, [contacts])
    daemon = Daemon(setup.config, [setup.registry.plugins["alerts"]], state_dir())
    facts = daemon.bus.subscribe(AlertDelivered, AlertFailed)
    clock = asyncio.get_running_loop().time
    async with daemon.running():
        began = clock()
        if words:
            daemon.bus.publish(Alert("fall", "emergency", words))
        async for fact in facts:
            print(type(fact).__name__, clock() - began, flush=True)

asyncio.run(main(*sys.argv[1:]))
"""


@pytest.fixture
def daemon():
    started = []

    def start(contacts, words=""):
        command = [sys.executable, "-c", DAEMON, contacts, words]
        started.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def test_an_alert_survives_kill_9_in_mid_send_and_two_heirs_send_it_once(daemon, web, state):
    web.status |= {"Anna": None, "Ben": None}
    first = daemon(web.setting("Anna", "Ben"), "I have fallen")
    fact, seconds = first.stdout.readline().split()
    assert fact == "AlertFailed"
    assert float(seconds) < 5
    assert web.tried == ["Anna", "Ben"]  # a server that hangs does not hold up the next
    first.kill()
    first.wait()
    web.status.clear()
    daemon(web.setting("Anna", "Ben"))
    daemon(web.setting("Anna", "Ben"))
    store = Store(state, "")
    wait_until(lambda: next(iter(store.all("alert").values()))["deliveries"]["Anna"]["revision"])

    listed = json.loads(CliRunner().invoke(app, ["list", "--json"]).stdout)
    assert (listed["state"], listed["message"]) == ("delivered", "I have fallen")
    assert json.loads(CliRunner().invoke(app, ["ack", "--json"]).stdout)["state"] == "acknowledged"
    assert web.names.count("Anna") == 1


def test_a_trial_names_each_contact_and_fails_if_one_does(web, mail):
    mail.start()
    web.status["Ben"] = 403
    contacts = [{"name": "Anna", "url": mail.url}, {"name": "Ben", "url": web.url("Ben")}]
    result = companiond(
        "alerts", "test", "--json", "--set", f"plugins.alerts.contacts={json.dumps(contacts)}"
    )
    assert result.returncode == 1
    assert list(map(json.loads, result.stdout.splitlines())) == [
        {"contact": "Anna", "delivered": True},
        {"contact": "Ben", "delivered": False, "error": "the server answered with HTTP status 403"},
    ]
    assert mail.received[0]["Subject"] == "Test alert from Robin"
    assert SECRET not in result.stdout + result.stderr


@pytest.mark.parametrize(
    ("arguments", "error"), [(["test"], "no contact is set"), (["ack", "x"], "no alert 'x'")]
)
def test_a_command_that_can_do_nothing_says_why(arguments, error):
    result = CliRunner().invoke(app, [*arguments, "--json"])
    assert result.exit_code == 1
    assert error in json.loads(result.stdout)["error"]


def diagnosis(*settings):
    setup = load(None, list(settings))
    return " ".join(Alerts.diagnose(setup.config, setup.settings("alerts")))


def test_doctor_flags_each_gap(web):
    assert "no contact is set" in diagnosis()
    assert "no safeguarding contact" in diagnosis(web.setting("Anna"))
    assert "URL of your carer" in diagnosis(f"plugins.alerts.contacts=mialto://{SECRET}")
    assert not diagnosis(web.setting("Anna"), web.setting("Sam", key="safeguarding"))
    assert not web.tried


@pytest.mark.parametrize(
    "setting",
    [
        "plugins.alerts=x://SECRET",
        "plugins.alerts.contacts=SECRET",
        "plugins.alerts.contacts=[{name: 'x://SECRET', url: 'x://y'}]",
        "plugins.alerts.contacts=[{url: ['x://SECRET']}]",
        "plugins.alerts.contacts=[{'x://SECRET': Anna}]",
        "plugins.alerts.contacts=[{uri: 'x://SECRET'}]",
        "plugins.alerts.heartbeat_url=ftp://SECRET",
        "plugins.alerts.merge_minutes=x://SECRET",
        "plugins.alerts={contacts: 'x://SECRET', safeguarding: 'x://SECRET'}",
    ],
)
def test_a_config_mistake_is_named_without_the_url(setting):
    with pytest.raises(CompanionError, match=r"plugins\.alerts") as caught:
        load(None, [setting])
    assert "secret" not in str(caught.value).lower()
