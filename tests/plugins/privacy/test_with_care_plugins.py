"""Sleep, export and erase with the real safety net, alerts and memory."""

import asyncio
import json

import pytest

from companiond.care_events import Alert
from companiond.testing import simulate
from companiond_models.concerns.classifier import MODELS
from companiond_models.sentences import SENTENCE_MODEL
from companiond_plugins.alerts.plugin import Alerts
from companiond_plugins.attention.plugin import Attention
from companiond_plugins.memory.plugin import Memory
from companiond_plugins.privacy.sleep import SleepPlugin
from companiond_plugins.privacy.transcripts import Transcripts
from companiond_plugins.safety.plugin import Safety
from tests.conftest import companiond

PLUGINS = [Safety, Attention, SleepPlugin, Alerts, Memory, Transcripts]


@pytest.fixture(autouse=True)
def encoder():
    for model in (SENTENCE_MODEL, *MODELS):
        if model.problem():
            model.fetch(lambda *_: None)


def test_a_call_for_help_is_heard_asleep_and_nothing_else_is_kept(state):
    async def script(rig):
        for text in ("Go to sleep", "My cat is called Marmalade", "I fell and I can't get up"):
            await rig.say(text)
            await asyncio.sleep(30)
        assert [alert.kind for alert in rig.seen(Alert)] == ["emergency"]
        assert rig.daemon.status()["asleep"]

    simulate(script, PLUGINS, state)
    assert b"Marmalade" not in (state / "store.sqlite3").read_bytes()


def test_a_disclosure_stays_out_of_the_export_and_an_erase_leaves_nothing(state):
    async def tell(rig):
        await rig.ask("My cat is called Marmalade")
        assert (await rig.ask("The night carer hit me")).concern == "abuse"

    async def erase(rig):
        assert "Marmalade" in (await rig.ask("What is my cat called?")).reply
        await rig.daemon.erase("")
        await asyncio.sleep(5)
        assert "Marmalade" not in (await rig.ask("What is my cat called?")).reply

    simulate(tell, PLUGINS, state)
    records = json.dumps(json.loads(companiond("data", "export").stdout)["records"])
    assert "Marmalade" in records
    assert "carer" not in records and "abuse" not in records
    simulate(erase, PLUGINS, state)
    stored = (state / "store.sqlite3").read_bytes()
    assert b"Marmalade" not in stored and b"hit me" not in stored
