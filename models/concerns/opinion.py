"""One encoder, adapted to concerns, with a linear head."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from companiond_models.model import Model
from companiond_models.runtime import Floats, open_session
from companiond_models.sentences import GRAPH, TOKENIZER, load_tokenizer, tokenize

KINDS = ("emergency", "self_harm", "abuse", "scam")
# The head's outputs. A kind with a question mark is wording too vague to act on without asking.
LABELS = ("none", *KINDS, *(f"{kind}?" for kind in KINDS))


@dataclass(frozen=True)
class Reader:
    name: str
    source: str
    revision: str

    @property
    def model(self) -> Model:
        files = ("config.json", "model.safetensors", TOKENIZER)
        return Model(self.source, files, self.revision, "Apache-2.0", converter="encoder")

    @property
    def weights(self) -> Path:
        return Path(__file__).with_name(f"{self.name}.npz")


QUICK = Reader(
    "quick", "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
)
CAREFUL = Reader(
    "careful", "sentence-transformers/all-mpnet-base-v2", "e8c3b32edf5434bc2275fc9bab85f82640a19130"
)


class Opinion:
    def __init__(self, reader: Reader) -> None:
        folder = reader.model.locate()
        self._tokenizer = load_tokenizer(folder)
        self._session = open_session(folder / GRAPH, threads=1)
        with np.load(reader.weights) as stored:
            self._changes = {name: stored[name].astype(np.float32) for name in stored}
        self._head, self._bias = self._changes.pop("head"), self._changes.pop("bias")

    def chances(self, text: str) -> Floats:
        """One for each of LABELS."""
        ids = np.array([tokenize(self._tokenizer, text)], np.int64)
        scores = self._session.run(None, self._changes | {"ids": ids})[0] @ self._head + self._bias
        odds = np.exp(scores - scores.max())
        chances: Floats = odds / odds.sum()
        return chances
