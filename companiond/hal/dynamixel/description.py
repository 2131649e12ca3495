"""A Dynamixel robot as data: its joints, its stances and how it follows the common pose."""

import math
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from companiond.config.document import Document
from companiond.config.dynamixel import JointName
from companiond.config.loading import validated
from companiond.config.section import Settings, canonical
from companiond.errors import CompanionError
from companiond.hal.dynamixel.tables import BOARD_STATE, SERVO_HEALTH, SERVO_SETUP, ControlTable
from companiond.hal.motion import pose
from companiond.hal.motion.pose import Range

DATA = Path(__file__).with_name("data")
MAX_JOINTS = 40


def _ordered(ends: Range) -> Range:
    if ends[0] > ends[1]:
        raise ValueError("give the lower end first")
    return ends


# Written in degrees, and held in radians.
Angle = Annotated[float, Field(ge=-180, le=180), AfterValidator(math.radians)]
Span = Annotated[tuple[Angle, Angle], AfterValidator(_ordered)]
Id = Annotated[int, Field(ge=0, le=252)]
StanceName = Annotated[Literal["stand", "sit"], BeforeValidator(canonical)]
Vector = tuple[float, float, float]


class Joint(Settings):
    id: Id
    part: str
    limits: Span
    bears_load: bool = False
    max_speed: float = Field(3, gt=0)


class Follower(Settings):
    source: JointName
    scale: float = 1
    offset: Angle = 0


class Stance(Settings):
    angles: dict[JointName, Angle]
    reach: dict[JointName, Span] = Field(default_factory=dict)


class Link(Settings):
    parent: JointName | None = None
    at: Vector = (0, 0, 0)
    axis: Vector = (0, 0, 1)
    mass: float = Field(gt=0)
    centre: Vector
    inertia: Vector
    box: tuple[Vector, Vector] | None = None


class BoardAddress(Settings):
    id: Id
    table: ControlTable


class Battery(Settings):
    empty: float
    low: float
    full: float


class Description(Settings):
    baud: int = Field(ge=57_600, le=4_500_000)
    servo: ControlTable
    board: BoardAddress | None = None
    battery: Battery
    camera_degrees: float = Field(65, ge=20, le=150)
    joints: dict[JointName, Joint] = Field(min_length=1, max_length=MAX_JOINTS)
    follows: dict[JointName, Follower]
    stances: dict[StanceName, Stance] = Field(min_length=1)
    links: dict[JointName, Link] = Field(default_factory=dict)

    @cached_property
    def limits(self) -> dict[str, Range]:
        return {name: joint.limits for name, joint in self.joints.items()}

    @cached_property
    def legs(self) -> list[str]:
        return [name for name, joint in self.joints.items() if joint.bears_load]

    @cached_property
    def retargeting(self) -> pose.Retargeting:
        links = {name: pose.Link(f.source, f.scale, f.offset) for name, f in self.follows.items()}
        return pose.Retargeting(links)

    @property
    def safest_stance(self) -> str:
        return "sit" if "sit" in self.stances else "stand"

    def stance(self, name: str | None) -> Stance:
        """Anything but a stance's name gives the safest."""
        stances: dict[Any, Stance] = self.stances
        return stances.get(name) or stances[self.safest_stance]

    def angles(self, stance: str | None) -> dict[str, float]:
        return dict.fromkeys(self.joints, 0.0) | self.stance(stance).angles

    def check(self) -> None:
        """That its sections agree with each other."""
        ids = [each.id for each in (*self.joints.values(), self.board) if each]
        if twice := [each for each in ids if ids.count(each) > 1]:
            raise ValueError(f"id {twice[0]} is given twice")
        named = [*self.follows, *(name for each in self.stances.values() for name in each.angles)]
        if unknown := [name for name in named if name not in self.joints]:
            raise ValueError(f"{unknown[0]} is not listed under joints")
        for name, follower in self.follows.items():
            if follower.source not in pose.JOINTS or not follower.scale:
                raise ValueError(f"{name} needs a scale and one of: {', '.join(pose.JOINTS)}")
            if self.joints[name].bears_load and follower.source != "lean":
                raise ValueError(f"{name} bears load, so it may follow only lean")
        for stance, each in self.stances.items():
            if unknown := [name for name in each.reach if name not in pose.JOINTS]:
                raise ValueError(f"{stance}: reach has no use for {unknown[0]}")
            for name, angle in self.angles(stance).items():
                if not self.limits[name][0] <= angle <= self.limits[name][1]:
                    raise ValueError(f"{stance} puts {name} beyond its limits")
        if not self.battery.empty < self.battery.low < self.battery.full:
            raise ValueError("the battery's volts must rise from empty to low to full")
        needs = [*((self.servo, name) for name in SERVO_HEALTH + SERVO_SETUP)]
        needs += [(self.board.table, name) for name in BOARD_STATE] if self.board else []
        if lacking := [name for table, name in needs if name not in table.registers]:
            raise ValueError(f"a control table lacks the register {lacking[0]}")


def load_description(name: str, offsets: Mapping[str, float] | None = None) -> Description:
    """`name` is that of a robot that ships here, or a path. `offsets` must name its joints."""
    path = _find(name, Path())
    document = Document("robot file", example="baud: 2000000")
    document.read(path)
    _include_table(document.values, "servo", path.parent)
    for key, section in document.values.items():
        if canonical(key) == "board" and isinstance(section, dict):
            _include_table(section, "table", path.parent)
    description = validated(document, Description)
    try:
        description.check()
    except ValueError as error:
        raise CompanionError(f"{path}: {error}") from error
    if unknown := [joint for joint in offsets or {} if joint not in description.joints]:
        raise CompanionError(
            f"dynamixel.offsets: there is no joint '{unknown[0]}'. "
            f"Choose from: {', '.join(description.joints)}."
        )
    return description


def _find(name: str, folder: Path) -> Path:
    shipped = {each.stem: each for each in DATA.glob("*.yaml")}
    return shipped.get(name.lower()) or folder / Path(name).expanduser()


def _include_table(section: dict[str, Any], key: str, folder: Path) -> None:
    for written, name in section.items():
        if canonical(written) == key and isinstance(name, str):
            document = Document("control table", example="model: 1020")
            document.read(_find(name, folder))
            section[written] = validated(document, ControlTable)
