"""A helper process that exchanges objects with its parent, and ends when its parent does."""

import asyncio
import contextlib
import gc
import os
import pickle
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

MAX_MESSAGE_BYTES = 1 << 16
REALTIME_PRIORITY = 10  # below the kernel's interrupt threads, which carry the USB traffic
EXIT_S = 1.0


class Channel:
    """Never blocks: a message that the other side has no room for is dropped."""

    def __init__(self, connection: socket.socket) -> None:
        self.closed = False
        self.socket = connection
        connection.setblocking(False)

    def send(self, message: object) -> None:
        with contextlib.suppress(OSError):
            self.socket.send(pickle.dumps(message))

    def receive(self) -> Iterator[Any]:
        with contextlib.suppress(BlockingIOError):
            with contextlib.suppress(ConnectionError):
                while data := self.socket.recv(MAX_MESSAGE_BYTES):
                    yield pickle.loads(data)
            self.closed = True


class Child(Channel):
    def __init__(self, module: str, brief: object) -> None:
        ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        super().__init__(ours)
        self.send(brief)
        with theirs:
            # In a session of its own, so that Ctrl-C reaches only the daemon, which then ends it.
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", module],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                start_new_session=True,
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "MUJOCO_GL": "disable"},
            )

    async def end(self) -> None:
        self.socket.close()
        try:
            for _ in range(round(EXIT_S / 0.02)):
                if self.process.poll() is not None:
                    break
                await asyncio.sleep(0.02)
        finally:
            self.process.kill()
            self.process.wait()


def join_parent() -> tuple[Channel, Any]:
    """In the child: its channel and its brief. SIGTERM counts as the parent's going."""
    channel = Channel(socket.socket(fileno=0))
    signal.signal(signal.SIGTERM, lambda *_: setattr(channel, "closed", True))
    return channel, pickle.loads(channel.socket.recv(MAX_MESSAGE_BYTES))


def keep_time(realtime: bool) -> bool:
    """Clear the way for a punctual loop, and say whether it has real-time priority."""
    gc.freeze()
    if realtime:
        with contextlib.suppress(PermissionError):
            os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(REALTIME_PRIORITY))
            return True
    return False
