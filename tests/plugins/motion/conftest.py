import pytest

from companiond.testing import ScriptedRobot, simulate
from companiond_plugins.motion.plugin import Motion


@pytest.fixture
def run(state):
    """Run `script(rig, robot)` against the motion plugin on scripted joints."""

    def run(script, *settings, others=(), body=ScriptedRobot, **options):
        return simulate(
            lambda rig: script(rig, rig.daemon.body),
            [Motion, *others],
            state,
            settings,
            body=body,
            **options,
        )

    return run
