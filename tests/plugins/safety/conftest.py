import pytest

from companiond_models.concerns.classifier import MODELS, ConcernClassifier


@pytest.fixture(scope="session")
def classifier():
    for model in MODELS:
        model.fetch(lambda *_: None)
    return ConcernClassifier()
