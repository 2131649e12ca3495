import asyncio
import json
import os
import shutil
import socket
import subprocess
import time
import urllib.request

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companiond import events
from companiond.config import load_config
from companiond.daemon import Daemon
from companiond.registry import Installed
from companiond.scheduler import Scheduler
from companiond.testing import simulate
from companiond.typed import ask
from companiond_models import catalogue
from companiond_models.language import LanguageModel
from companiond_plugins.chat import plugin
from companiond_plugins.chat.engines import Embedded
from companiond_plugins.chat.history import MAX_CHARACTERS, History
from companiond_plugins.chat.plugin import ASK_AGAIN, Chat
from tests.gguf_model import write_gguf

SMALL = ["models.set=small", "plugins.chat.temperature=0"]


def test_the_persona_and_the_history_reach_the_model(state, models):
    async def script(rig):
        name = await rig.ask("What is your name?")
        await rig.ask("My cat is called Biscuit.")
        return name.reply, (await rig.ask("What is my cat called?")).reply

    settings = ["robot.name=Juniper", "plugins.chat.temperature=0"]
    name, cat = simulate(script, [Chat], state, settings)
    assert "Juniper" in name
    assert "Biscuit" in cat


def test_f8_it_asks_once_for_a_repeat_and_announcements_still_sound(state, models):
    async def script(rig):
        for _ in range(3):
            rig.publish(events.TurnEnded(events.new_turn(), ""))
            await asyncio.sleep(10)
        rig.publish(events.Say("Time for tea."))
        await asyncio.sleep(10)
        return rig.spoken

    assert simulate(script, [Chat], state, SMALL) == [ASK_AGAIN, "Time for tea."]


def test_a_draft_is_weighed_by_its_words(state, models):
    async def script(rig):
        for turn, text in enumerate(
            ["I would like to buy some.", "I would like to buy some bread."]
        ):
            rig.publish(events.TurnDrafted(-1 - turn, text))
            await asyncio.sleep(1)
            rig.publish(events.Cancel(-1 - turn))
        return [weighed.ending for weighed in rig.seen(events.TurnWeighed)]

    unfinished, finished = simulate(script, [Chat], state, SMALL)
    assert finished > 20 * unfinished


def test_reading_ahead_never_rewinds_a_reply_that_is_being_written(models):
    model = LanguageModel(catalogue.language_model("small").locate(), 2)
    lengths, run = [], model._run
    model._run = lambda tokens, *rest: (run(tokens, *rest), lengths.append(len(tokens)))

    def talk(text):
        return [{"role": "system", "content": "Be kind."}, {"role": "user", "content": text}]

    async def main():
        scheduler = Scheduler(2)
        embedded = Embedded(model, scheduler, temperature=0)
        reply = embedded.reply(talk("Tell me about the sea."))
        await anext(reply)
        lengths.clear()
        reading = asyncio.create_task(embedded.read_ahead(talk("Something else entirely")))
        for _ in range(5):
            await anext(reply)
            await asyncio.sleep(0.1)
        assert lengths == [1] * 5
        await reply.aclose()
        await asyncio.wait_for(reading, 30)
        scheduler.close()

    asyncio.run(main())


@given(st.lists(st.tuples(st.none() | st.text(max_size=80), st.text(max_size=80)), max_size=80))
def test_the_history_is_bounded_and_its_roles_alternate(exchanges):
    history = History()
    for turn, (heard, said) in enumerate(exchanges):
        history.begin(turn, heard)
        history.record(turn, said)
        history.trim()
    messages = history.messages(-1, "Hi")
    assert [m["role"] for m in messages] == ["user", "assistant"] * (len(messages) // 2) + ["user"]
    assert sum(len(m["content"]) for m in messages) <= MAX_CHARACTERS


class LlamaServer:
    def __init__(self, model):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.model, self.url = model, f"http://127.0.0.1:{self.port}"

    def start(self):
        options = ["-m", self.model, "--port", str(self.port), "-c", "1024", "--metrics"]
        self.process = subprocess.Popen(
            ["llama-server", *options, "--api-key", "sesame"], stderr=subprocess.DEVNULL
        )
        for _ in range(300):
            try:
                return json.loads(self.get("/health"))
            except OSError:
                time.sleep(0.1)
        pytest.fail("llama-server did not start")

    def get(self, path):
        request = urllib.request.Request(
            self.url + path, headers={"Authorization": "Bearer sesame"}
        )
        with urllib.request.urlopen(request) as response:
            return response.read().decode()

    def stop(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def server(tmp_path):
    if not shutil.which("llama-server") and not os.environ.get("CI"):
        pytest.skip("needs llama.cpp's llama-server on the PATH")
    server = LlamaServer(write_gguf(tmp_path / "model.gguf"))
    server.start()
    yield server
    server.stop()


def test_a_real_llama_server_answers_and_the_embedded_model_covers_for_it(
    state, models, server, monkeypatch
):
    monkeypatch.setattr(plugin, "SERVER_RETRY_S", 0.2)
    settings = [*SMALL, f"plugins.chat.server={{url: '{server.url}', api_key: sesame}}"]
    config = load_config(None, settings, {"chat": Chat.Settings}, ["desktop"])

    async def main():
        daemon = Daemon(config, [Installed(Chat, "companiond")], state)

        async def converse():
            reply = await ask(daemon.bus, "What is the capital of France?")
            assert "Paris" in reply.reply
            return daemon.status()["plugins"]["chat"]["problem"]

        async with daemon.running():
            assert await converse() is None
            assert "llamacpp:n_decode_total 0\n" not in server.get("/metrics")
            assert "llamacpp:n_decode_total" in server.get("/metrics")
            server.stop()
            assert "using the embedded model" in await converse()
            await asyncio.to_thread(server.start)
            async with asyncio.timeout(20):
                while await converse():
                    await asyncio.sleep(0.2)

    asyncio.run(main())
