import pytest

from companiond_models.sentences import SentenceEncoder
from companiond_plugins.memory import plugin


@pytest.fixture(scope="session")
def loaded(sentence_model):
    return SentenceEncoder(sentence_model)


@pytest.fixture
def sentence_encoder(loaded, monkeypatch):
    """The real encoder, loaded once rather than at each of these tests' many restarts."""
    monkeypatch.setattr(plugin, "SentenceEncoder", lambda folder: loaded)
    return loaded
