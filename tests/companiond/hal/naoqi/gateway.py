"""The network between the daemon and the stand-in: it can be cut, and can ask for a login.

`qi` for Python serves neither TLS nor logins, so this does what the gateway of NAOqi 2.9 does.
"""

import contextlib
import select
import socket
import ssl
import struct
import subprocess
import threading


def _text(text):
    return struct.pack("<I", len(text.encode())) + text.encode()


def certificate(folder):
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=nao"
    files = ["-keyout", folder / "key.pem", "-out", folder / "cert.pem"]
    subprocess.run([*command.split(), *files], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "cert.pem", folder / "key.pem")
    return context


class Gateway:
    def __init__(self, robot_port, tls=None, password=None):
        self.flowing = threading.Event()  # while it is clear, bytes wait, as on a stalled network
        self.flowing.set()
        self._robot_port, self._tls, self._password = robot_port, tls, password
        self._pairs = []
        self._server = socket.create_server(("127.0.0.1", 0))
        self.port = self._server.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def abandon(self):
        """The daemon finds its connections closed, while the robot believes them alive."""
        self._abandoned, self._pairs = self._pairs, []
        for client, _ in self._abandoned:
            _hang_up(client)

    def close(self):
        self.flowing.set()
        for each in (self._server, *(end for pair in self._pairs for end in pair)):
            _hang_up(each)

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                client, _ = self._server.accept()
                threading.Thread(target=self._serve, args=(client,), daemon=True).start()

    def _serve(self, client):
        with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if self._tls:
                client = self._tls.wrap_socket(client, server_side=True)
            stack.enter_context(client)
            greeting = client.recv(4096)
            if self._password and not self._admits(greeting):
                return
            robot = socket.create_connection(("127.0.0.1", self._robot_port))
            robot.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._pairs.append(pair := (client, robot))
            stack.callback(lambda: pair in self._pairs and _hang_up(robot))
            self._relay(client, robot, greeting)

    def _admits(self, greeting):
        def field(name, value):
            return _text(f"auth_{name}") + _text("m") + _text("s") + _text(value)

        return field("user", "nao") in greeting and field("token", self._password) in greeting

    def _relay(self, client, robot, data):
        target = robot
        while data:
            self.flowing.wait()
            target.sendall(data)
            source = select.select([client, robot], [], [])[0][-1]
            data, target = source.recv(1 << 20), robot if source is client else client


def _hang_up(end):
    with contextlib.suppress(OSError):
        socket.socket.shutdown(end, socket.SHUT_RDWR)
