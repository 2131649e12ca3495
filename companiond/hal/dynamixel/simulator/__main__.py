"""The simulator's process, as `--simulate` starts it."""

import shutil
from pathlib import Path

from companiond.errors import CompanionError
from companiond.hal.dynamixel.child import Channel, join_parent, keep_time
from companiond.hal.dynamixel.messages import Plan
from companiond.hal.dynamixel.simulator.robot import SimulatedRobot
from companiond.hal.dynamixel.simulator.terminal import Terminal


def run(channel: Channel, plan: Plan) -> None:
    terminal = Terminal(SimulatedRobot(plan.description), Path(plan.settings.port))
    keep_time(plan.settings.realtime)  # real servos do not wait for the language model either
    channel.send("ready")
    terminal.run(lambda: any(channel.receive()) or channel.closed)


if __name__ == "__main__":
    parent, brief = join_parent()
    try:
        run(parent, brief)
    except CompanionError as error:
        parent.send(str(error))
    finally:
        # Here, so that the folder goes even when the daemon is killed.
        shutil.rmtree(Path(brief.settings.port).parent, ignore_errors=True)
