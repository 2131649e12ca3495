import pytest

from companiond_models.harms.classifier import HarmClassifier
from companiond_models.sentences import SENTENCE_MODEL
from companiond_plugins.honesty import plugin


@pytest.fixture(scope="session")
def loaded():
    if SENTENCE_MODEL.problem():
        SENTENCE_MODEL.fetch(lambda step, done: None)
    return HarmClassifier(SENTENCE_MODEL.locate())


@pytest.fixture
def classifier(loaded, monkeypatch):
    """The real classifier, loaded once rather than for each test."""
    monkeypatch.setattr(plugin, "HarmClassifier", lambda folder: loaded)
    return loaded
