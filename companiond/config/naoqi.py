"""The `naoqi` section of the config."""

from companiond.config.section import Settings


class NaoqiSettings(Settings):
    pass
