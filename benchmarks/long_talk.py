"""Whether the 200th turn is answered as quickly as the second, and in as much memory.

Typed turns go through every default plugin that needs no device. Between turns the robot is left
idle until it has read ahead, as it is while it speaks and the person answers.
"""

import argparse
import asyncio
import itertools
import json
import statistics
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.hesitations import sentences
from companiond import events
from companiond.cli.options import load
from companiond.daemon import Daemon

WINDOW = 20
IDLE_CHECK_S = 0.05


async def idle(process: psutil.Process) -> None:
    while await asyncio.to_thread(process.cpu_percent, IDLE_CHECK_S) > 50:
        pass


async def first_words_ms(daemon: Daemon, text: str) -> float:
    turn = events.new_turn()
    with daemon.bus.listening(events.ClauseWritten, events.ReplyEnded) as replies:
        began, took_s = time.perf_counter(), 0.0
        daemon.bus.publish(events.TurnEnded(turn, text, typed=True))
        async for event in replies:
            if event.turn == turn:
                took_s = took_s or time.perf_counter() - began
                if isinstance(event, events.ReplyEnded):
                    break
    return 1000 * took_s


async def talk(turns: int, state: Path) -> None:
    setup, process = load(None, []), psutil.Process()
    daemon = Daemon(setup.config, setup.registry.plugins.values(), state)
    lines = itertools.cycle(sentences("tuning")[:WINDOW])  # the same turns in every window
    async with daemon.running():
        for first in range(1, turns, WINDOW):
            times = []
            for line in itertools.islice(lines, WINDOW):
                times.append(await first_words_ms(daemon, line))
                await idle(process)
            row = {
                "turns": f"{first}-{first + WINDOW - 1}",
                "median_first_words_ms": round(statistics.median(times)),
                "resident_mb": process.memory_info().rss // 10**6,
            }
            print(json.dumps(row), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=200)
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(talk(parser.parse_args().turns, Path(folder)))
