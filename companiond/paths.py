"""Where the config and the stored state live."""

import os
from pathlib import Path

import platformdirs

from companiond.errors import CompanionError, describe

APP = "companiond"


def state_dir() -> Path:
    return Path(os.environ.get("COMPANIOND_STATE_DIR") or platformdirs.user_state_dir(APP))


def make_state_dir() -> Path:
    folder = state_dir()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise CompanionError(
            f"cannot make the state folder {describe(error)}. "
            "Set COMPANIOND_STATE_DIR to a folder that you can write to."
        ) from error
    return folder


def find_config(given: Path | None) -> Path | None:
    if not given and (named := os.environ.get("COMPANIOND_CONFIG")):
        return Path(named)
    folders = (Path(), platformdirs.user_config_path(APP), Path("/etc", APP))
    return given or next((p for f in folders if (p := f / "config.yaml").is_file()), None)
