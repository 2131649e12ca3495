import numpy as np

from companiond_models.harms import train
from companiond_models.harms.classifier import WEIGHTS, softmax
from companiond_plugins.honesty.harms import Harm


def test_the_shipped_heads_have_the_labels_of_their_examples():
    with np.load(WEIGHTS) as stored:
        for head in train.HEADS:
            labels = {label for label, _ in train.read_examples(head)}
            assert set(stored[f"{head}.labels"]) == labels <= {"ordinary", *Harm}


def test_fitting_separates_what_is_separable():
    vectors = targets = np.tile(np.eye(3, dtype=np.float32), (5, 1))
    weights, bias = train.fit(vectors, targets)
    assert softmax(vectors @ weights + bias)[targets > 0].min() > 0.9
