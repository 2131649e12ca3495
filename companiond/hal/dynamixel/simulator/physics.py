"""The robot's links as a mesh-free MuJoCo model, standing on a floor."""

import math
from collections.abc import Sequence

import mujoco
import numpy as np

from companiond.errors import CompanionError
from companiond.hal.dynamixel.description import Description
from companiond.hal.motion.pose import Pose

STEP_S = 0.002
MM = GRAM = 1e-3
# An XM430 at its default gains, as MuJoCo Menagerie models it, with the maker's stall torque.
STIFFNESS, STALL_TORQUE, DAMPING, ARMATURE, FRICTION = 21.1, 4.1, 1.084, 0.045, 0.03
STOP_BEYOND_LIMIT = math.radians(5)  # a guess: the real mechanical stops are not published
FREE_POSITIONS = 7  # the torso's own, which come first


class Physics:
    def __init__(self, description: Description) -> None:
        try:
            self.model = _build(description).compile()
        except ValueError as error:
            raise CompanionError(f"the robot's links make no model: {error}") from error
        self.data = mujoco.MjData(self.model)
        self._order = [self.model.joint(name).qposadr[0] for name in description.joints]
        self._names = list(description.joints)

    @property
    def angles(self) -> dict[str, float]:
        return dict(zip(self._names, self.data.qpos[self._order].tolist(), strict=True))

    @property
    def height(self) -> float:
        return float(self.data.qpos[2])

    @property
    def tilt(self) -> float:
        """Of the torso, from upright."""
        return math.acos(min(1, max(-1, self.data.xmat[1, 8])))

    @property
    def imu(self) -> list[float]:
        """Turning rates, then accelerations, in the torso's frame."""
        readings: list[float] = self.data.sensordata.tolist()
        return readings

    def place(self, angles: Pose, pitch: float = 0) -> None:
        """Set it down on the floor in this pose, as a person would."""
        mujoco.mj_resetData(self.model, self.data)
        self.data.qpos[self._order] = [angles[name] for name in self._names]
        self.data.qpos[3:FREE_POSITIONS] = math.cos(pitch / 2), 0, math.sin(pitch / 2), 0
        mujoco.mj_kinematics(self.model, self.data)
        reach = np.abs(self.data.geom_xmat[1:, 6:] * self.model.geom_size[1:]).sum(axis=1)
        self.data.qpos[2] -= (self.data.geom_xpos[1:, 2] - reach).min()
        mujoco.mj_forward(self.model, self.data)

    def turn(self, joint: str, angle: float) -> None:
        """Move one joint by hand."""
        self.data.joint(joint).qpos, self.data.joint(joint).qvel = angle, 0

    def push(self, newtons: float) -> None:
        """Press the torso forwards, until this is called again."""
        self.data.xfrc_applied[1, 0] = newtons

    def advance(self, steps: int, setpoints: Sequence[float | None]) -> None:
        """A joint whose setpoint is None is limp."""
        stiffness = [0 if each is None else STIFFNESS for each in setpoints]
        self.model.actuator_gainprm[:, 0] = stiffness
        self.model.actuator_biasprm[:, 1] = -self.model.actuator_gainprm[:, 0]
        self.data.ctrl[:] = [each or 0 for each in setpoints]
        mujoco.mj_step(self.model, self.data, steps)


def _build(description: Description) -> mujoco.MjSpec:
    links = description.links
    roots = [name for name, link in links.items() if not link.parent]
    if len(roots) != 1 or set(links) - set(roots) != set(description.joints):
        raise ValueError("there must be one for each joint, and one without a parent")
    spec = mujoco.MjSpec()
    spec.compiler.degree = False
    spec.option.timestep = STEP_S
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    # Links meet the floor but not each other: their shapes are too rough for that.
    spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=[0, 0, 1], contype=0)
    bodies: dict[str | None, mujoco.MjsBody] = {None: spec.worldbody}
    for name, link in links.items():
        if link.parent not in bodies:
            raise ValueError(f"{name} must come after its parent, {link.parent}")
        bodies[name] = body = bodies[link.parent].add_body(
            name=name,
            pos=np.multiply(link.at, MM),
            explicitinertial=True,
            mass=link.mass * GRAM,
            ipos=np.multiply(link.centre, MM),
            inertia=np.multiply(link.inertia, MM * MM),
        )
        if link.box:
            centre, size = np.multiply(link.box, MM)
            body.add_geom(type=mujoco.mjtGeom.mjGEOM_BOX, pos=centre, size=size, conaffinity=0)
        if link.parent:
            low, high = description.limits[name]
            body.add_joint(
                name=name,
                axis=link.axis,
                range=[low - STOP_BEYOND_LIMIT, high + STOP_BEYOND_LIMIT],
                damping=DAMPING,
                armature=ARMATURE,
                frictionloss=FRICTION,
            )
        else:
            body.add_freejoint()
            body.add_site(name="imu")
    for name in description.joints:
        motor = spec.add_actuator(target=name, trntype=mujoco.mjtTrn.mjTRN_JOINT)
        motor.set_to_position(kp=STIFFNESS)
        motor.forcerange = [-STALL_TORQUE, STALL_TORQUE]
    for kind in (mujoco.mjtSensor.mjSENS_GYRO, mujoco.mjtSensor.mjSENS_ACCELEROMETER):
        spec.add_sensor(type=kind, objtype=mujoco.mjtObj.mjOBJ_SITE, objname="imu")
    return spec
