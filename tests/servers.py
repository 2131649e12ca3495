"""Real HTTP and SMTP servers on loopback, for alerts to arrive at."""

import email.policy
import json
import socket
import threading
import time
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller

SECRET = "hunter2secret"


def wait_until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


class WebServer:
    """Answers each path with its entry in `status`, or 200. A status of None hangs."""

    def __init__(self):
        self.status, self.tried, self.received = {}, [], []
        self._closed = threading.Event()
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                name = self.path.split("/")[1]
                status = server.status.get(name, 200)
                server.tried.append(name)
                if status is None:
                    server._closed.wait()
                    return
                if status == 200:
                    server.received.append((name, json.loads(body or "{}")))
                self.send_response(status)
                self.send_header("Content-Length", "2")
                self.end_headers()
                self.wfile.write(b"{}")

            do_GET = do_POST

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.address = f"127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def url(self, name, scheme="json"):
        return f"{scheme}://{self.address}/{name}/{SECRET}"

    def setting(self, *names, key="contacts"):
        contacts = [{"name": name, "url": self.url(name)} for name in names]
        return f"plugins.alerts.{key}={json.dumps(contacts)}"

    @property
    def names(self):
        return [name for name, _ in self.received]

    @property
    def messages(self):
        return [notice["message"] for _, notice in self.received]

    def close(self):
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()


class MailServer:
    """Holds its port while it is down, so that a connection is refused."""

    def __init__(self):
        self.received = []
        self._controller = None
        self._placeholder = socket.socket()
        self._placeholder.bind(("127.0.0.1", 0))
        self.port = self._placeholder.getsockname()[1]
        self.url = f"mailto://127.0.0.1:{self.port}?from=robot@example.org&to=anna@example.org"

    def start(self):
        self._placeholder.close()
        self._controller = Controller(self, "127.0.0.1", self.port, server_hostname="localhost")
        self._controller.start()

    def close(self):
        self._placeholder.close()
        if self._controller:
            self._controller.stop()

    async def handle_DATA(self, server, session, envelope):
        self.received.append(message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"
