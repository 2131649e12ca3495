"""The `dynamixel` section of the config."""

from companiond.config.section import Settings


class DynamixelSettings(Settings):
    pass
