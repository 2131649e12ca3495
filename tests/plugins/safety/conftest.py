import pytest

from companiond_models.concerns.classifier import ConcernClassifier
from companiond_models.sentences import SENTENCE_MODEL


@pytest.fixture(scope="session")
def classifier():
    SENTENCE_MODEL.fetch(lambda *_: None)
    return ConcernClassifier(SENTENCE_MODEL.locate())
