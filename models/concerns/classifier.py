"""Judge a turn with the sentence encoder, adapted to concerns, and a linear head."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

from companiond_models.concerns.passages import passages
from companiond_models.concerns.wordings import known_wordings
from companiond_models.runtime import Floats, unreadable
from companiond_models.sentences import GRAPH, SentenceEncoder

WEIGHTS = Path(__file__).with_name("weights.npz")
KINDS = ("emergency", "self_harm", "abuse", "scam")
# The head's outputs. A kind with a question mark is wording too vague to act on without asking.
LABELS = ("none", *KINDS, *(f"{kind}?" for kind in KINDS))


@dataclass(frozen=True)
class Judgement:
    kind: str  # the likeliest of KINDS, however unlikely
    suspicion: float  # the chance of any concern, plain or vague
    certainty: float  # the chance of a plain one
    abuse: float  # the chance of abuse, whatever else is likelier
    passage: str


def read_graph(folder: Path) -> onnx.ModelProto:
    try:
        return onnx.load(folder / GRAPH)
    except Exception as error:  # protobuf's errors are its own
        raise unreadable(folder / GRAPH, error) from error


def dense_layers(model: onnx.ModelProto) -> dict[str, onnx.TensorProto]:
    """The matrices of the encoder's layers, by names such as `encoder.layer.0.output.dense`."""
    tensors = {tensor.name: tensor for tensor in model.graph.initializer}
    return {
        ".".join(node.name.split("/")[1:-1]): tensors[node.input[1]]
        for node in model.graph.node
        if node.op_type == "MatMul" and node.input[1] in tensors
    }


class ConcernClassifier:
    def __init__(self, folder: Path, weights: Path = WEIGHTS) -> None:
        with np.load(weights) as stored:
            learnt = {name: stored[name].astype(np.float32) for name in stored}
        model = read_graph(folder)
        # Training learnt a low-rank change to each matrix. Added in here, it costs no time later.
        for name, tensor in dense_layers(model).items():
            change = learnt[f"{name}.down"] @ learnt[f"{name}.up"]
            tensor.raw_data = (numpy_helper.to_array(tensor) + change).tobytes()
        self._encoder = SentenceEncoder(folder, model.SerializeToString())
        self._head, self._bias = learnt["head"], learnt["bias"]
        self._known = known_wordings()

    def chances(self, texts: list[str]) -> Floats:
        """A row for each passage, with a column for each of LABELS."""
        scores = self._encoder.encode(texts) @ self._head + self._bias
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        chances: Floats = odds / odds.sum(axis=1, keepdims=True)
        # Training leaves a few of its own examples wrong, and "SOS" must not be left to chance.
        for row, text in enumerate(texts):
            if label := self._known.get(text):
                chances[row] = [each == label for each in LABELS]
        return chances

    def judge(self, text: str) -> list[Judgement]:
        """One judgement for each passage of the text."""
        return self.judge_each(passages(text))

    def judge_each(self, texts: list[str]) -> list[Judgement]:
        judgements = []
        for text, chances in zip(texts, self.chances(texts), strict=True):
            plain, vague = chances[1:].reshape(2, len(KINDS))
            by_kind = dict(zip(KINDS, (plain + vague).tolist(), strict=True))
            kind, suspicion = max(by_kind, key=by_kind.__getitem__), sum(by_kind.values())
            certainty = float(plain.sum())
            judgements.append(Judgement(kind, suspicion, certainty, by_kind["abuse"], text))
        return judgements
