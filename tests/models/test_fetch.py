import errno
import shutil

import pytest

from companiond_models import catalogue, fetch
from companiond_models.errors import ModelError, ModelMissingError
from companiond_models.model import Model


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.setenv("COMPANIOND_MODELS_DIR", str(tmp_path / "models"))
    (tmp_path / "source").mkdir()
    (tmp_path / "source/weights.bin").write_bytes(b"0123456789")
    return Model(str(tmp_path / "source"), ("*.bin",))


def ignore(*_):
    pass


@pytest.mark.parametrize("damage", [b"01234", b"9876543210"])
def test_a_damaged_file_is_named_and_fetching_mends_it(model, damage):
    with pytest.raises(ModelMissingError, match="companiond models fetch"):
        model.locate()
    model.fetch(ignore)
    (model.folder / "weights.bin").write_bytes(damage)
    assert "weights.bin is cut short or damaged" in model.problem(thorough=len(damage) == 10)
    model.fetch(ignore)
    assert (model.locate() / "weights.bin").read_bytes() == b"0123456789"


@pytest.mark.parametrize(
    ("fault", "raised", "message"),
    [
        (KeyboardInterrupt(), KeyboardInterrupt, None),
        (OSError(errno.ENOSPC, "No space left on device"), ModelError, "disk .* is full"),
    ],
)
def test_a_fetch_that_is_cut_short_leaves_no_half_model(model, monkeypatch, fault, raised, message):
    def fail(_):
        raise fault

    with monkeypatch.context() as patch, pytest.raises(raised, match=message):
        patch.setattr(fetch, "digest", fail)
        model.fetch(ignore)
    assert not model.folder.exists()
    model.fetch(ignore)
    assert model.problem(thorough=True) is None
    assert [path for path in model.folder.parent.iterdir() if path.is_dir()] == [model.folder]


def test_a_ready_made_folder_is_used_where_it_lies(models, tmp_path):
    folder = shutil.copytree(catalogue.recogniser("small").locate(), tmp_path / "mine")
    assert catalogue.recogniser("default", str(folder)).locate() == folder


def test_a_model_of_the_wrong_kind_is_refused_by_name(model, tmp_path):
    (tmp_path / "source/config.json").write_text('{"model_type": "bert"}')
    with pytest.raises(ModelError, match=r"'bert' model.*needs a 'llama'"):
        catalogue.language_model("default", model.source).fetch(ignore)
