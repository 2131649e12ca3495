"""Sentences as vectors, so that those with like meanings lie close together."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from companiond_models.model import Model
from companiond_models.runtime import Floats, open_session, unreadable

GRAPH, TOKENIZER = "model.onnx", "tokenizer.json"
SENTENCE_MODEL = Model(
    "Xenova/all-MiniLM-L6-v2",
    (f"onnx/{GRAPH}", TOKENIZER),
    revision="751bff37182d3f1213fa05d7196b954e230abad9",
    licence="Apache-2.0",
)
DIMENSIONS = 384
MAX_TOKENS = 128
BATCH = 32


def load_tokenizer(folder: Path) -> Tokenizer:
    try:
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    except Exception as error:  # tokenizers raises a bare Exception
        raise unreadable(folder / TOKENIZER, error) from error
    tokenizer.enable_truncation(MAX_TOKENS)
    tokenizer.no_padding()
    return tokenizer


def tokenize(tokenizer: Tokenizer, text: str) -> list[int]:
    # A lone surrogate, which a terminal can produce, would make the tokenizer raise.
    return list(tokenizer.encode(text.encode(errors="replace").decode()).ids)


class SentenceEncoder:
    """all-MiniLM-L6-v2 on one thread: quick enough to call straight from a hook."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = load_tokenizer(folder)
        self._session = open_session(folder / GRAPH, threads=1)

    def encode(self, texts: Sequence[str]) -> Floats:
        """One row of unit length for each text. Only a text's first 128 tokens count."""
        tokens = [tokenize(self._tokenizer, text) for text in texts]
        vectors = np.empty((len(texts), DIMENSIONS), np.float32)
        # Like lengths go together, so that little time is spent on padding.
        by_length = sorted(range(len(texts)), key=lambda row: len(tokens[row]))
        for start in range(0, len(texts), BATCH):
            rows = by_length[start : start + BATCH]
            vectors[rows] = self._pool([tokens[row] for row in rows])
        return vectors

    def _pool(self, batch: list[list[int]]) -> Floats:
        ids = np.zeros((len(batch), len(batch[-1])), np.int64)
        mask = np.zeros_like(ids)
        for row, tokens in enumerate(batch):
            ids[row, : len(tokens)], mask[row, : len(tokens)] = tokens, 1
        feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        sums = (self._session.run(None, feed)[0] * mask[..., None].astype(np.float32)).sum(axis=1)
        pooled: Floats = sums / np.linalg.norm(sums, axis=1, keepdims=True)
        return pooled
