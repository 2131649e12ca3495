"""The real turn-taking with scripted words, told that a television is on."""

import asyncio

import numpy as np
import pytest

from companiond import events
from companiond.plugin import Plugin
from companiond.testing import simulate
from companiond_models.recogniser import Transcript
from companiond_plugins.hearing.activity import Activity
from companiond_plugins.hearing.listener import Listener
from companiond_plugins.hearing.patience import Patience


class Ear(Plugin):
    name = "hearing"


@pytest.mark.parametrize(("pause_s", "every_s"), [(0.5, 3.5), (0, 21)])
def test_turns_stay_short_and_teach_no_pauses(state, pause_s, every_s):
    async def read(utterance):
        return Transcript("And now the news.", 0.9)

    async def script(rig):
        patience = Patience([], None, 4)
        listener = Listener(
            rig.daemon.host.supervisors["hearing"].plugin.robot, read, None, patience
        )
        listener.notice(events.BackgroundChanged(True))
        line = [Activity.SPEECH] * 300 + [Activity.QUIET] * int(100 * pause_s)
        for activity in line * 15:
            listener.hear(np.zeros(events.BLOCK, np.float32), activity)
            await asyncio.sleep(events.BLOCK_S)
        ends = rig.times(events.TurnEnded)
        assert len(ends) >= 2 and np.diff([0, *ends]).max() <= every_s + 0.01
        assert not (patience.pauses or rig.seen(events.TurnDrafted))

    simulate(script, [Ear], state)
