import numpy as np
import pytest

from companiond_models.concerns.opinion import QUICK
from companiond_models.runtime import open_session
from companiond_models.sentences import (
    GRAPH,
    SENTENCE_MODEL,
    SentenceEncoder,
    load_tokenizer,
    tokenize,
)


@pytest.mark.parametrize("text", ["help", "the roses are doing well this year", "la " * 200])
def test_a_converted_encoder_agrees_with_an_independent_export_of_it(text):
    for model in (SENTENCE_MODEL, QUICK.model):
        model.fetch(lambda *_: None)
    folder = QUICK.model.locate()
    with np.load(QUICK.weights) as stored:
        unchanged = {k: np.zeros(stored[k].shape, np.float32) for k in stored if "." in k}
    ids = np.array([tokenize(load_tokenizer(folder), text)], np.int64)
    (vector,) = open_session(folder / GRAPH, 1).run(None, unchanged | {"ids": ids})
    assert vector @ SentenceEncoder(SENTENCE_MODEL.locate()).encode([text])[0] > 0.98
