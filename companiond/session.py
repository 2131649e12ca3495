"""A daemon's life at the command line: what it prints, what it reads and how it ends."""

import asyncio
import contextlib
import dataclasses
import functools
import gc
import signal
import sys
from collections.abc import Coroutine
from pathlib import Path
from typing import Any

from companiond import control, events, performance, typed
from companiond.cli.options import Setup, print_json, warn
from companiond.daemon import Daemon
from companiond.errors import CompanionError
from companiond.motion_events import Halt
from companiond.paths import make_state_dir


def until_signalled(work: Coroutine[Any, Any, bool]) -> bool:
    """Run to the end, or until SIGINT or SIGTERM, which count as a good end."""
    # The audio callbacks need the interpreter every 10 ms.
    sys.setswitchinterval(0.001)
    # Never closed: closing would wait for tasks that a stuck plugin refuses to end.
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)
    for number in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(number, lambda: task.cancelling() or task.cancel())
    with contextlib.suppress(asyncio.CancelledError):
        return loop.run_until_complete(task)
    return True


async def serve(setup: Setup, event_log: Path | None) -> bool:
    state, registry = make_state_dir(), setup.registry
    body = registry.bodies[setup.config.body]
    daemon = Daemon(setup.config, registry.plugins.values(), state, body, event_log)
    for name, failure in registry.failures.items():
        warn(f"{name}: {failure}")

    async with control.serving(state, functools.partial(answer, daemon, setup)), daemon.running():
        gc.freeze()  # a full collection over the libraries' objects would stall the sound
        microphone = daemon.devices.get("microphone")
        if sys.stdin.isatty() and (microphone is None or microphone.problem):
            warn("There is no microphone, so this is a typed chat. Ctrl-D ends it.")
            return await _type(daemon, separate=False, as_json=False)
        await daemon.can_converse.wait()
        print("ready", flush=True)
        if sys.stdout.isatty():  # never in a service's log
            print("Say something. Ctrl-C ends it.")
            await _show_conversation(daemon)
        await asyncio.Event().wait()
    return True


async def answer(daemon: Daemon, setup: Setup, request: control.Message) -> control.Message:
    """What the control socket does."""
    match request:
        case {"command": "erase", "person": str() | None as person}:
            await daemon.erase(person)
        case {"command": "sleep", "asleep": bool(asleep)}:
            daemon.sleep.change(asleep)
        case {"command": "perform", "move": str(move)}:
            return await performance.perform(daemon, move)
        case {"command": "halt"}:
            daemon.bus.publish(Halt())
        case _ if request.get("command") != "status":
            raise CompanionError("unknown command")
    report = daemon.status()
    for name, failure in setup.registry.failures.items():
        report["plugins"][name] = {"state": "failed", "problem": failure}
        report["healthy"] = False
    return report


async def chat(setup: Setup, separate: bool, as_json: bool) -> bool:
    daemon = Daemon(setup.config, setup.registry.plugins.values(), make_state_dir())
    async with daemon.running():
        if sys.stdin.isatty():
            warn(f"Type to {setup.config.robot.name}. Ctrl-D ends it.")
        return await _type(daemon, separate, as_json)


async def _type(daemon: Daemon, separate: bool, as_json: bool) -> bool:
    speaker = f"{daemon.config.robot.name}: " if sys.stdout.isatty() else ""
    all_answered = True

    async def show_unprompted() -> None:
        async for words in typed.unprompted(daemon.bus):
            warn(speaker + words)  # standard output holds one reply for each line

    showing = asyncio.create_task(show_unprompted())
    async for line in typed.lines(sys.stdin.buffer):
        try:
            answer = await typed.ask(daemon.bus, line)
        except CompanionError as error:
            all_answered = False
            if as_json:
                print_json({"error": str(error)})
            else:
                warn(f"error: {error}")
            continue
        if as_json:
            print_json(dataclasses.asdict(answer))
        else:
            print(speaker + answer.reply, flush=True)
        if separate:
            await typed.end_conversation(daemon.bus)
    await typed.end_conversation(daemon.bus)
    showing.cancel()
    return all_answered


async def _show_conversation(daemon: Daemon) -> None:
    with daemon.bus.listening(events.ReplyBegan, events.ReplyEnded, sleeps=True) as mailbox:
        async for event in mailbox:
            match event:
                case events.ReplyBegan() if event.heard:
                    print(f"{daemon.config.person.name or 'You'}: {event.heard}")
                case events.ReplyEnded() if event.text:
                    print(f"{daemon.config.robot.name}: {event.text}")
