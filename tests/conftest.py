import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from companiond_models.sentences import SENTENCE_MODEL

ROOT = Path(__file__).parent.parent
COMPANIOND = [sys.executable, "-m", "companiond"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def state(tmp_path, monkeypatch):
    """Each test has a state folder of its own, and sees nobody's config."""
    monkeypatch.setenv("COMPANIOND_STATE_DIR", str(tmp_path / "state"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.delenv("COMPANIOND_CONFIG", raising=False)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "state").mkdir(mode=0o700)
    return tmp_path / "state"


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the recordings in ../shared")
    return folder


def companiond(*arguments, stdin="", timeout=120, env=None):
    """Run the real command line."""
    return subprocess.run(
        [*COMPANIOND, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        text=True,
        timeout=timeout,
        env=os.environ | (env or {}),
    )


@pytest.fixture(scope="session")
def models():
    """Both sets of real models, fetched the way a user would."""
    for model_set in ("default", "small"):
        fetched = companiond("models", "fetch", "--set", f"models.set={model_set}", timeout=900)
        assert fetched.returncode == 0, fetched.stderr


@pytest.fixture(scope="session")
def sentence_model():
    """Its folder, for tests that need no other model."""
    if SENTENCE_MODEL.problem():
        SENTENCE_MODEL.fetch(lambda step, done: None)
    return SENTENCE_MODEL.locate()
