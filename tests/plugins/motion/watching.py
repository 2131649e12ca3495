"""What the tests measure of scripted joints."""

import asyncio
import itertools

from companiond.motion_events import MoveEnded

# Below the top speed, so the motion was eased and not merely cut down by the limiter.
EASED = 1.95


def now():
    return asyncio.get_running_loop().time()


async def outcome(rig, intent):
    with rig.daemon.bus.listening(MoveEnded) as endings:
        rig.publish(intent)
        async with asyncio.timeout(120):
            async for ended in endings:
                if ended.id == intent.id:
                    return ended.outcome, ended.reason


def travel(robot, since=0.0, joint=None):
    """The widest span that any joint, or this one, has covered."""
    poses = [each.pose for each in robot.joints.history if each.time >= since]
    paths = ([pose[name] for pose in poses] for name in ([joint] if joint else poses[0]))
    return max(max(path) - min(path) for path in paths)


def top_speed(robot, since=0.0):
    readings = (each for each in robot.joints.history if each.time >= since)
    return max(
        abs(after.pose[joint] - angle) / (after.time - before.time)
        for before, after in itertools.pairwise(readings)
        for joint, angle in before.pose.items()
    )


def angle(robot, joint):
    return robot.joints.history[-1].pose[joint]
