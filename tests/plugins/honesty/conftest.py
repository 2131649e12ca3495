import pytest

from companiond_models.harms.classifier import HarmClassifier
from companiond_plugins.honesty import plugin


@pytest.fixture(scope="session")
def loaded(sentence_model):
    return HarmClassifier(sentence_model)


@pytest.fixture
def classifier(loaded, monkeypatch):
    """The real classifier, loaded once rather than for each test."""
    monkeypatch.setattr(plugin, "HarmClassifier", lambda folder: loaded)
    return loaded
