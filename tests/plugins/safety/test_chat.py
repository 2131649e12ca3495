"""The real command, with the real alerts plugin and no language model."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.conftest import companiond


@pytest.fixture
def carer():
    received = []

    class Hook(BaseHTTPRequestHandler):
        def do_POST(self):
            received.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Hook) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"json://127.0.0.1:{server.server_port}/", received
        server.shutdown()


@pytest.mark.usefixtures("classifier")
def test_typed_concerns_reach_the_carer_and_the_last_question_is_not_lost(carer):
    url, received = carer
    lines = ["A man rang and wants my PIN", "My carer hits me", "I feel dizzy"]
    done = companiond(
        *("chat", "--json", "--set", "plugins.chat.enabled=false"),
        *("--set", f"plugins.alerts.contacts={url}", "--set", "person.emergency_number=000"),
        stdin="\n".join(lines),
    )
    assert done.returncode == 0, done.stderr
    scam, abuse, vague = map(json.loads, done.stdout.splitlines())
    assert [each["concern"] for each in (scam, abuse, vague)] == ["scam", "abuse", "emergency"]
    assert "I have sent a message to your carer" in scam["reply"]
    assert "nobody has been told" in abuse["reply"]
    assert "call 000" in abuse["reply"]
    assert "I have sent a message to your carer" in done.stderr
    assert ["did not answer" in each["message"] for each in received] == [False, True]


def test_a_wrong_emergency_number_is_named():
    done = companiond("config", "check", "--set", "person.emergency_number=my son")
    assert done.returncode != 0
    assert "telephone number" in done.stdout + done.stderr
