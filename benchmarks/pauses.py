"""How often a pause is taken for the end of a turn, and how long finished turns are kept waiting.

The real hearing and language models run in virtual time. Replies are ready at once and nothing is
learnt between turns, so a live robot cuts in less often than this.
"""

import argparse
import asyncio
import json
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.hesitations import hesitations, sentences
from companiond import events
from companiond.hooks import hookimpl
from companiond.plugin import Plugin
from companiond.testing import Rig, simulate
from companiond.turns import Reply, Turn
from companiond_plugins.chat.plugin import Chat
from companiond_plugins.hearing.patience import QUICKEST_S
from companiond_plugins.hearing.plugin import Hearing


class Brief(Plugin):
    """Saves generating the replies. Chat still weighs each draft."""

    name = "brief"

    @hookimpl
    async def claim(self, turn: Turn) -> Reply:
        return Reply("Yes.", private=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", nargs="?", default="held_out", choices=["held_out", "tuning"])
    turns = list(hesitations(sentences(parser.parse_args().sentences)))
    noise = np.random.default_rng(0)

    async def script(rig: Rig) -> tuple[list[bool], list[float]]:
        async def hear(sound: np.ndarray) -> None:
            await rig.hear(sound + noise.normal(0, 3e-4, len(sound)))

        cut, waits, clock = [], [], asyncio.get_running_loop().time
        for turn in turns:
            before = len(rig.seen(events.TurnEnded))
            await hear(np.pad(turn.sound, (24_000, 0)))
            ended, end = len(rig.seen(events.TurnEnded)), clock()
            cut.append(ended > before)
            while len(rig.seen(events.TurnEnded)) == ended and clock() < end + 5:
                await hear(np.zeros(800))
            if not cut[-1]:
                waits.append(clock() - end)
        return cut, waits

    with tempfile.TemporaryDirectory() as state:
        fixed = [f"plugins.hearing.wait_s={QUICKEST_S}"]
        cut, waits = simulate(script, [Hearing, Brief, Chat], Path(state), fixed)
    for whole, name in ((False, "an unfinished sentence"), (True, "a whole sentence")):
        chosen = [(turn, c) for turn, c in zip(turns, cut, strict=True) if turn.whole == whole]
        missed = [turn.first for turn, was_cut in chosen if was_cut]
        print(
            json.dumps(
                {"pause_after": name, "turns": len(chosen), "cut_off": len(missed), "at": missed}
            )
        )
    percentiles = np.percentile(waits, [50, 75, 90]).round(2).tolist()
    print(
        json.dumps(
            {"wait_after_the_end_s": dict(zip(("median", "p75", "p90"), percentiles, strict=True))}
        )
    )


if __name__ == "__main__":
    main()
