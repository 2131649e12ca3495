"""Rebuild a reader's weights: `python -m companiond_models.concerns.train quick|careful`.

Needs the `train` extra, and downloads the encoder's unconverted checkpoint.
"""

import argparse
import random
from pathlib import Path

import huggingface_hub
import torch
from torch import Tensor
from torch.nn import functional

from companiond_models.concerns.network import Network
from companiond_models.concerns.opinion import CAREFUL, LABELS, QUICK, Reader
from companiond_models.concerns.wordings import Wordings, read_patterns
from companiond_models.convert.bert import Bert
from companiond_models.sentences import load_tokenizer, tokenize

SENTENCES = {QUICK: 20_000, CAREFUL: 11_000}
BATCH = 16
# The encoder moves slowly. Any faster, it learns the examples by heart and forgets what words mean.
ENCODER_RATE, HEAD_RATE = 8e-4, 1e-2
WARM_UP = 0.12
SMOOTHING = 0.01
COMMON_WORDS = range(2_000, 12_000)  # the vocabulary lists words by frequency

Batch = tuple[Tensor, Tensor]


def make_batches(folder: Path, sentences: int, seed: int) -> list[Batch]:
    tokenizer = load_tokenizer(folder)
    tokens = map(tokenizer.id_to_token, COMMON_WORDS)
    vocabulary = [word for word in tokens if word and word.isalpha()]
    by_length: dict[int, list[tuple[list[int], int]]] = {}
    for text, label in Wordings(read_patterns(), vocabulary, seed).draw(sentences):
        ids = tokenize(tokenizer, text)
        by_length.setdefault(len(ids), []).append((ids, LABELS.index(label)))
    batches = []
    for rows in by_length.values():
        for start in range(0, len(rows), BATCH):
            inputs, labels = zip(*rows[start : start + BATCH], strict=True)
            batches.append((torch.tensor(inputs), torch.tensor(labels)))
    random.Random(seed).shuffle(batches)
    return batches


class Training:
    def __init__(self, reader: Reader, sentences: int, seed: int = 0) -> None:
        torch.manual_seed(seed)
        model = reader.model
        folder = Path(
            huggingface_hub.snapshot_download(
                model.source, revision=model.revision, allow_patterns=list(model.files)
            )
        )
        self.network, self.batches = Network(Bert(folder)), make_batches(folder, sentences, seed)
        groups = [
            {"params": [*each.values()]} for each in (self.network.head, self.network.changes)
        ]
        self.optimiser = torch.optim.AdamW(groups, fused=True)

    def step(self, index: int) -> float:
        """Learn from one batch, and give its loss."""
        (ids, labels), done = self.batches[index], index / len(self.batches)
        head, changes = self.optimiser.param_groups
        # The head settles first, so that its early errors do not bend the encoder.
        head["lr"] = HEAD_RATE * (1 - done) ** 2
        changes["lr"] = ENCODER_RATE * min((done / WARM_UP) ** 2, (1 - done) / (1 - WARM_UP))
        loss = functional.cross_entropy(
            self.network.scores(ids), labels, reduction="sum", label_smoothing=SMOOTHING
        )
        self.optimiser.zero_grad()
        torch.autograd.backward(loss / BATCH)
        torch.nn.utils.clip_grad_norm_(head["params"] + changes["params"], 1.0)
        self.optimiser.step()
        return float(loss.item() / len(ids))


def main() -> None:
    readers = {reader.name: reader for reader in SENTENCES}
    parser = argparse.ArgumentParser(description="Train one of the concern classifier's readers.")
    parser.add_argument("reader", choices=readers)
    parser.add_argument("--sentences", type=int, help="how many to draw from the patterns")
    arguments = parser.parse_args()
    reader = readers[arguments.reader]
    training = Training(reader, arguments.sentences or SENTENCES[reader])
    losses = []
    for index in range(len(training.batches)):
        losses.append(training.step(index))
        if len(losses) % 100 == 0:
            print(f"{index / len(training.batches):4.0%}  loss {sum(losses[-100:]) / 100:.3f}")
    training.network.save(reader.weights)


if __name__ == "__main__":
    main()
