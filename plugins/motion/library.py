"""Read moves from YAML, and fit each to the body that is to play it."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from companiond.config import Settings
from companiond.config.document import Document
from companiond.config.loading import suggest, validated
from companiond.config.schema import Name
from companiond.config.section import canonical
from companiond.errors import CompanionError
from companiond.hal.motion.pose import ARM_JOINTS, JOINTS, Pose
from companiond.hal.motion.state import BodyState
from companiond.naming import words

BUILT_IN = Path(__file__).with_name("moves.yaml")
REST = "rest"
RESERVED_WORDS = frozenset({"stop", "halt", "freeze", "help"})
RETURN_S = 1.2
LONGEST_MOVE_S = 60


def _joints(name: str) -> list[str]:
    """`both_elbow` stands for two."""
    name = canonical(name)
    if name.startswith("both_") and (joint := name.removeprefix("both_")) in ARM_JOINTS:
        return [f"left_{joint}", f"right_{joint}"]
    if name not in JOINTS:
        raise ValueError(f"there is no joint '{name[:60]}'. {suggest(name, JOINTS)}")
    return [name]


def _in_radians(written: dict[str, float]) -> dict[str, float]:
    pose = {joint: value for name, value in written.items() for joint in _joints(name)}
    for joint, value in pose.items():
        if not is_hand(joint):
            if abs(value) > 180:
                raise ValueError(f"{joint} must be from -180 to 180 degrees")
            pose[joint] = math.radians(value)
        elif not 0 <= value <= 1:
            raise ValueError(f"{joint} must be from 0 (shut) to 1 (open)")
    return pose


def _sayable(phrase: str) -> str:
    if not words(phrase):
        raise ValueError("this must be words that the person can say")
    if reserved := RESERVED_WORDS.intersection(words(phrase)):
        raise ValueError(f"'{min(reserved)}' must never start a move. Use other words.")
    return " ".join(words(phrase))


def is_hand(joint: str) -> bool:
    return joint.endswith("_hand")


_Listed = BeforeValidator(lambda given: given if isinstance(given, list) else [given])
_Key = Annotated[Name, AfterValidator(canonical)]
_Angles = Annotated[dict[str, float], AfterValidator(_in_radians)]
_Needs = AfterValidator(lambda names: [joint for name in names for joint in _joints(name)])


class Step(Settings):
    posture: _Key
    seconds: float = Field(default=1.0, ge=0.1, le=20)
    hold: float = Field(default=0.0, ge=0, le=20)


class Move(Settings):
    doing: Name = ""  # completes "I can't ..."
    phrases: Annotated[list[Annotated[Name, AfterValidator(_sayable)]], _Listed] = Field(
        default=[], max_length=100
    )
    needs: Annotated[list[str], _Listed, _Needs] = Field(default=[])
    stance: Literal["", "stand", "sit", "limp"] = ""
    steps: list[Step] = Field(default=[], max_length=100)
    if_touched: _Key = ""

    @model_validator(mode="after")
    def _is_playable(self) -> Self:
        if bool(self.steps) == bool(self.stance):
            raise ValueError("a move needs either `steps` or a `stance`")
        if sum(step.seconds + step.hold for step in self.steps) > LONGEST_MOVE_S:
            raise ValueError(f"a move may last {LONGEST_MOVE_S} seconds at most")
        return self


class MovesFile(Settings):
    postures: dict[_Key, Annotated[list[_Angles], _Listed, Field(min_length=1)]] = Field(default={})
    moves: dict[_Key, Move] = Field(default={})


@dataclass(frozen=True)
class Keyframe:
    """Joints that it does not name go to rest."""

    pose: Pose
    seconds: float
    hold_s: float = 0.0


class Library:
    def __init__(self, own_file: Path | None = None) -> None:
        """The owner's postures and moves join the built-in ones, or replace those of one name."""
        self.moves: dict[str, Move] = {}
        self._postures: dict[str, list[dict[str, float]]] = {}
        for path in filter(None, (BUILT_IN, own_file)):
            self._add(path)

    def doing(self, name: str) -> str:
        return self.moves[name].doing or name.replace("_", " ")

    def keyframes(self, name: str, body: BodyState) -> list[Keyframe]:
        steps = self.moves[name].steps
        if steps[-1].posture != REST:
            steps = [*steps, Step(posture=REST, seconds=RETURN_S)]
        return [Keyframe(self._fitted(s.posture, body), s.seconds, s.hold) for s in steps]

    def objection(self, name: str, body: BodyState, requested: bool) -> str | None:
        """Why this body cannot play the move now."""
        move = self.moves[name]
        objection = body.objection(move.stance or "pose", requested)
        if objection or move.stance:
            return objection
        moves_nothing = not any(frame.pose for frame in self.keyframes(name, body))
        only_rests = all(step.posture == REST for step in move.steps)
        if not set(move.needs) <= set(body.ranges) or (moves_nothing and not only_rests):
            return "my body is not built for it"
        return None

    def _fitted(self, posture: str, body: BodyState) -> Pose:
        """Of several forms, the one of which the body lacks the fewest joints."""
        form = min(self._postures[posture], key=lambda form: len(form.keys() - body.ranges.keys()))
        return {joint: angle for joint, angle in form.items() if joint in body.ranges}

    def _add(self, path: Path) -> None:
        document = Document("moves file", example="moves:")
        document.read(path)
        file = validated(document, MovesFile)
        if REST in file.postures:
            place = document.origin(("postures", REST))
            raise CompanionError(f"{place}: `{REST}` is the body's own posture. Use another name.")
        for name, move in file.moves.items():
            if name in self.moves and self.moves[name].stance not in ("", move.stance):
                place = document.origin(("moves", name))
                raise CompanionError(f"{place}: `{name}` is a stance. Use another name.")
        self._postures |= {REST: [{}], **file.postures}
        self.moves |= file.moves
        followers = [name for name, move in self.moves.items() if move.steps]
        for name, move in file.moves.items():
            for index, step in enumerate(move.steps):
                if step.posture not in self._postures:
                    raise CompanionError(
                        f"{document.origin(('moves', name, 'steps', index))}: there is no posture "
                        f"'{step.posture}'. {suggest(step.posture, self._postures)}"
                    )
            if move.if_touched and move.if_touched not in followers:
                raise CompanionError(
                    f"{document.origin(('moves', name, 'if_touched'))}: there is no move with "
                    f"steps called '{move.if_touched}'. {suggest(move.if_touched, followers)}"
                )
