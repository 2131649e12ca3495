"""A BERT or MPNet checkpoint, under names that are the same for both."""

from pathlib import Path

import numpy as np

from companiond_models.convert.weights import Checkpoint
from companiond_models.runtime import Floats
from companiond_models.sentences import MAX_TOKENS

# For each step of a layer, the checkpoint's parts. Several are set side by side.
_FEED_FORWARD = {
    "widen": ["intermediate.dense"],
    "narrow": ["output.dense"],
    "narrow_norm": ["output.LayerNorm"],
}
_PARTS = {
    "bert": {
        "attend": [f"attention.self.{part}" for part in ("query", "key", "value")],
        "mix": ["attention.output.dense"],
        "mix_norm": ["attention.output.LayerNorm"],
        **_FEED_FORWARD,
    },
    "mpnet": {
        "attend": [f"attention.attn.{part}" for part in "qkv"],
        "mix": ["attention.attn.o"],
        "mix_norm": ["attention.LayerNorm"],
        **_FEED_FORWARD,
    },
}
MATRICES = ("attend", "mix", "widen", "narrow")
ADAPTED_LAYERS = 6  # only the top ones are trained, which halves the cost of the rest


class Bert:
    def __init__(self, folder: Path) -> None:
        self._mpnet = '"mpnet"' in (folder / "config.json").read_text()
        self._weights = Checkpoint(folder, "mpnet" if self._mpnet else "bert")
        config = self._weights.config
        self._parts = _PARTS[config["model_type"]]
        self.layers: int = config["num_hidden_layers"]
        self.heads: int = config["num_attention_heads"]
        self.width: int = config["hidden_size"]
        self.epsilon: float = config["layer_norm_eps"]

    def words(self) -> Floats:
        return self._weights["embeddings.word_embeddings.weight"]

    def positions(self) -> Floats:
        table = self._weights["embeddings.position_embeddings.weight"]
        if self._mpnet:  # its first two rows are for padding
            return table[2 : MAX_TOKENS + 2]
        first_segment = self._weights["embeddings.token_type_embeddings.weight"][:1]
        return table[:MAX_TOKENS] + first_segment

    def first_norm(self) -> list[Floats]:
        return [self._weights[f"embeddings.LayerNorm.{part}"] for part in ("weight", "bias")]

    def step(self, layer: int, name: str) -> list[Floats]:
        """A weight, with a column for each output, and a bias."""
        stems = [f"encoder.layer.{layer}.{part}" for part in self._parts[name]]
        return [
            np.concatenate([self._weights[f"{stem}.{part}"] for stem in stems]).T
            for part in ("weight", "bias")
        ]

    def attention_bias(self) -> Floats:
        """What each head adds for the distance from one token to another."""
        if not self._mpnet:
            return np.zeros((1, self.heads, MAX_TOKENS, MAX_TOKENS), np.float32)
        ahead = np.arange(MAX_TOKENS) - np.arange(MAX_TOKENS)[:, None]
        # Sixteen buckets each way: one for each distance below 8, then two to an octave.
        far = 8 + 2 * np.log2(np.maximum(abs(ahead), 8) / 8)
        buckets = np.where(abs(ahead) < 8, abs(ahead), far.astype(int).clip(max=15))
        table = self._weights["encoder.relative_attention_bias.weight"]
        bias: Floats = table[buckets + 16 * (ahead > 0)].transpose(2, 0, 1)[None]
        return bias
