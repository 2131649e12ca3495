"""The `dynamixel` section of the config."""

from typing import Annotated

from pydantic import Field, StringConstraints

from companiond.config.section import Settings

JointName = Annotated[str, StringConstraints(to_lower=True, pattern=r"^\w{1,40}$")]
PathText = Annotated[str, StringConstraints(min_length=1, max_length=1000, pattern=r"^[^\x00]*$")]


class DynamixelSettings(Settings):
    port: PathText = "/dev/ttyUSB0"
    robot: PathText = "op3"  # or the path of a file that describes another robot
    # What each joint reads, in degrees, when it is truly at zero.
    offsets: dict[JointName, Annotated[float, Field(ge=-30, le=30)]] = Field(default_factory=dict)
    realtime: bool = True  # ask for real-time priority for the joint loop
