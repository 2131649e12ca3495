"""Where to look when nobody is in view."""

from companiond_plugins.face_tracking.gaze import Direction

PATIENCE_S = 8  # someone who has only turned away finds the robot still looking at them
STOP_S = 2.0  # time to turn, and then for a few sharp pictures
# Out level with a seated face and back raised, since a small robot must look up at a standing one.
STOPS = tuple(
    Direction(*angles)
    for angles in [
        (0.6, 0.1),
        (1.1, 0.1),
        (0.6, 0.45),
        (0, 0.45),
        (-0.6, 0.45),
        (-1.1, 0.1),
        (-0.6, 0.1),
        (0, 0.1),
    ]
)


def search_stop(alone_s: float, rest_s: float, last: Direction) -> Direction | None:
    """None between rounds. A round starts on the side where the person was `last` seen."""
    if alone_s < PATIENCE_S:
        return None
    index = int((alone_s - PATIENCE_S) % (len(STOPS) * STOP_S + rest_s) / STOP_S)
    if index >= len(STOPS):
        return None
    yaw, pitch = STOPS[index]
    return Direction(-yaw if last.yaw < 0 else yaw, pitch)
