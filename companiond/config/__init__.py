"""The settings in `config.yaml`, and how that file is read and checked."""

from companiond.config.loading import load_config
from companiond.config.schema import Config
from companiond.config.section import Settings

__all__ = ["Config", "Settings", "load_config"]
