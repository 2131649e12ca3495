import pytest

from companiond_models.sentences import SENTENCE_MODEL, SentenceEncoder
from companiond_plugins.memory import plugin


@pytest.fixture(scope="session")
def loaded():
    if SENTENCE_MODEL.problem():
        SENTENCE_MODEL.fetch(lambda step, done: None)
    return SentenceEncoder(SENTENCE_MODEL.locate())


@pytest.fixture
def sentence_encoder(loaded, monkeypatch):
    """The real encoder, loaded once rather than at each of these tests' many restarts."""
    monkeypatch.setattr(plugin, "SentenceEncoder", lambda folder: loaded)
    return loaded
