"""The owner-only socket of a running daemon: one line of JSON in, one out."""

import contextlib
import fcntl
import json
import os
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from pathlib import Path
from typing import Any

from companiond.errors import CompanionError, describe

SOCKET_NAME = "control.sock"
MAX_REQUEST_BYTES = 65_536
TIMEOUT_S = 5

Message = dict[str, Any]


def request(
    folder: Path, command: str, wait_s: float = TIMEOUT_S, **arguments: Any
) -> Message | None:
    """The daemon's answer, or None if no daemon is running on this state folder."""
    try:
        with _opened(folder) as descriptor, socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(wait_s)
            connection.connect(_address(descriptor))
            connection.sendall(json.dumps({"command": command, **arguments}).encode() + b"\n")
            with connection.makefile("rb") as reader:
                answer: Message = json.loads(reader.readline())
    except (FileNotFoundError, ConnectionRefusedError):
        return None
    except (OSError, ValueError) as error:
        raise CompanionError(f"the daemon did not answer: {describe(error)}") from error
    if "error" in answer:
        raise CompanionError(answer["error"])
    return answer


@contextlib.asynccontextmanager
async def serving(
    folder: Path, answer: Callable[[Message], Awaitable[Message]]
) -> AsyncIterator[None]:
    import asyncio  # not at the top: `status` has no use for it, and must be quick

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(OSError):
            try:
                async with asyncio.timeout(TIMEOUT_S):
                    line = await reader.readline()
                reply = await answer(json.loads(line))
            except Exception as error:
                reply = {"error": describe(error)}
            writer.write(json.dumps(reply).encode() + b"\n")
            await writer.drain()

    with _opened(folder) as descriptor, socket.socket(socket.AF_UNIX) as listener:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise CompanionError(
                f"another companiond is running on the state in {folder}"
            ) from error
        (folder / SOCKET_NAME).unlink(missing_ok=True)
        listener.bind(_address(descriptor))
        (folder / SOCKET_NAME).chmod(0o600)  # before it listens, so nobody else ever gets in
        server = await asyncio.start_unix_server(serve, sock=listener, limit=MAX_REQUEST_BYTES)
        try:
            yield
        finally:
            server.close()
            (folder / SOCKET_NAME).unlink(missing_ok=True)


@contextlib.contextmanager
def _opened(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _address(folder_descriptor: int) -> str:
    """A socket's path may be only 107 bytes, which a state folder's can exceed."""
    return f"/proc/self/fd/{folder_descriptor}/{SOCKET_NAME}"
