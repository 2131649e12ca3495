"""The stand-in's joints and postures, written apart from the driver's tables so as to check them.

Ranges are the manual's. Top speeds and postures are approximate.
"""

Limit = tuple[float, float, float]  # lowest, highest, top speed


def _mirror(name: str) -> int:
    return -1 if name.endswith(("Roll", "Yaw")) else 1


def _limits(**left: Limit) -> dict[str, Limit]:
    right = {
        f"R{name}": (low, high, speed) if _mirror(name) > 0 else (-high, -low, speed)
        for name, (low, high, speed) in left.items()
    }
    return {f"L{name}": limit for name, limit in left.items()} | right


def _pose(**left: float) -> dict[str, float]:
    right = {f"R{name}": _mirror(name) * angle for name, angle in left.items()}
    return {"HeadYaw": 0.0, "HeadPitch": 0.0} | {f"L{n}": a for n, a in left.items()} | right


LIMITS = {
    "nao": {"HeadYaw": (-2.0857, 2.0857, 8.27), "HeadPitch": (-0.672, 0.5149, 7.19)}
    | _limits(
        ShoulderPitch=(-2.0857, 2.0857, 8.27),
        ShoulderRoll=(-0.3142, 1.3265, 7.19),
        ElbowYaw=(-2.0857, 2.0857, 8.27),
        ElbowRoll=(-1.5446, -0.0349, 7.19),
        WristYaw=(-1.8238, 1.8238, 24.6),
        Hand=(0, 1, 8.33),
        HipYawPitch=(-1.1453, 0.7408, 4.16),
        HipRoll=(-0.3795, 0.7905, 4.16),
        HipPitch=(-1.5359, 0.4841, 6.4),
        KneePitch=(-0.0923, 2.1125, 6.4),
        AnklePitch=(-1.1895, 0.9227, 6.4),
        AnkleRoll=(-0.3979, 0.769, 4.16),
    ),
    "pepper": {
        "HeadYaw": (-2.0857, 2.0857, 7.34),
        "HeadPitch": (-0.7068, 0.4451, 9.23),
        "HipRoll": (-0.5149, 0.5149, 2.27),
        "HipPitch": (-1.0385, 1.0385, 2.93),
        "KneePitch": (-0.5149, 0.5149, 2.93),
    }
    | _limits(
        ShoulderPitch=(-2.0857, 2.0857, 7.34),
        ShoulderRoll=(0.0087, 1.562, 9.23),
        ElbowYaw=(-2.0857, 2.0857, 7.34),
        ElbowRoll=(-1.562, -0.0087, 9.23),
        WristYaw=(-1.8239, 1.8239, 17.4),
        Hand=(0, 1, 12.5),
    ),
}
FAMILIES = {"Stand": "Standing", "Sit": "Sitting", "Crouch": "Crouching"}

_HANGING = _pose(
    ShoulderPitch=1.47, ShoulderRoll=0.16, ElbowYaw=-1.2, ElbowRoll=-0.45, WristYaw=0, Hand=0.5
)
_FOLDED = _HANGING | _pose(ShoulderPitch=0.9, ShoulderRoll=0.27, ElbowYaw=-0.47, ElbowRoll=-1.2)


def _legs(*angles: float) -> dict[str, float]:
    names = ("HipYawPitch", "HipRoll", "HipPitch", "KneePitch", "AnklePitch", "AnkleRoll")
    return _pose(**dict(zip(names, angles, strict=True)))


POSTURES = {
    "nao": {
        "Stand": _HANGING | _legs(-0.17, 0.1, 0.13, -0.09, 0.09, -0.11),
        "Sit": _FOLDED | _legs(-0.6, 0.27, -1.53, 1.39, 0.85, 0),
        "Crouch": _FOLDED | _legs(-0.25, -0.08, -0.7, 2.11, -1.18, 0.08),
    },
    "pepper": {
        "Stand": _HANGING | {"HipRoll": 0.0, "HipPitch": 0.0, "KneePitch": 0.0},
        "Crouch": _HANGING | {"HipRoll": 0.0, "HipPitch": -1.03, "KneePitch": 0.51},
    },
}
