"""The embedded language model. It keeps what it has read, and rereads only what has changed."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from jinja2.sandbox import ImmutableSandboxedEnvironment
from tokenizers import Tokenizer

from companiond_models.runtime import Cancellation, Floats, open_session, stoppable

CAPACITY = 1_280  # tokens of prompt and reply together
# A long read is done in parts, so that an interruption loses little of it.
READ_TOKENS = 32
CANDIDATES = 20

Message = dict[str, str]


class LanguageModel:
    def __init__(self, folder: Path, threads: int) -> None:
        self._session = open_session(folder / "model.onnx", threads)
        self._embeddings = np.load(folder / "embeddings.npy", mmap_mode="r")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        chat = json.loads((folder / "chat.json").read_bytes())
        jinja = ImmutableSandboxedEnvironment(trim_blocks=True, lstrip_blocks=True)
        marks = {name: chat.get(name) or "" for name in ("bos_token", "eos_token")}
        self._template = jinja.from_string(chat["chat_template"], marks)
        added = self._tokenizer.get_added_tokens_decoder()
        self.control_tokens = frozenset(i for i, token in added.items() if token.special)
        self._control_text = re.compile("|".join(re.escape(t.content) for t in added.values()))
        self._random = np.random.default_rng()
        self._read: list[int] = []
        vocabulary = self._tokenizer.decode_batch([[i] for i in range(len(self._embeddings))])
        closing = [i for i, text in enumerate(vocabulary) if re.match(r"[.?!,]($|[^.\w])", text)]
        self._closing = np.array([*closing, *self.control_tokens])
        self._endings: list[float] = []  # for each token read, how likely a clause ends there
        self._logits: Floats | None = None  # for the token after all that has been read
        self._binding = self._session.io_binding()
        self._binding.bind_output("logits")
        self._cache = []
        for past in self._session.get_inputs():
            if past.name.startswith("past."):
                shape = (1, past.shape[1], CAPACITY, past.shape[3])
                buffer = onnxruntime.OrtValue.ortvalue_from_numpy(np.zeros(shape, np.float32))
                # One buffer for past and present is what lets the cache be rewound.
                self._binding.bind_ortvalue_input(past.name, buffer)
                self._binding.bind_ortvalue_output(past.name.replace("past", "present"), buffer)
                self._cache.append(buffer)

    def prompt(self, messages: Sequence[Message], unfinished: bool = False) -> list[int]:
        """Tokens that ask for a reply or, if `unfinished`, that stop inside the last message."""
        # Whatever a person says stays text, even if it spells a control token.
        clean = [m | {"content": self._control_text.sub(" ", m["content"])} for m in messages]
        if unfinished:
            clean[-1]["content"] += "\0"
        text = self._template.render(messages=clean, add_generation_prompt=True)
        text = text.rpartition("\0")[0] if unfinished else text
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def decode(self, tokens: Sequence[int]) -> str:
        return str(self._tokenizer.decode(tokens))

    def read_some(self, tokens: Sequence[int], cancellation: Cancellation | None = None) -> bool:
        """Read a part of what is new in `tokens`, and say whether all of it has now been read."""
        pairs = zip(self._read, tokens, strict=False)
        known = next(
            (i for i, (a, b) in enumerate(pairs) if a != b), min(len(self._read), len(tokens))
        )
        if known < len(tokens):
            self._run(tokens[known : known + READ_TOKENS], known, cancellation)
        return known + READ_TOKENS >= len(tokens)

    def ending(self, tokens: Sequence[int], cancellation: Cancellation | None = None) -> float:
        """The probability that a clause ends after `tokens`. Free if they have been read."""
        while not self.read_some(tokens, cancellation):
            pass
        return self._endings[len(tokens) - 1]

    def next_token(
        self, tokens: Sequence[int], temperature: float, cancellation: Cancellation | None = None
    ) -> int:
        while not self.read_some(tokens, cancellation):
            pass
        if self._logits is None or len(self._read) != len(tokens):
            self._run(tokens[-1:], len(tokens) - 1, cancellation)
        assert self._logits is not None
        best = np.argpartition(self._logits, -CANDIDATES)[-CANDIDATES:]
        noise = temperature * self._random.gumbel(size=CANDIDATES)
        return int(best[np.argmax(self._logits[best] + noise)])

    def _run(self, tokens: Sequence[int], start: int, cancellation: Cancellation | None) -> None:
        del self._read[start:], self._endings[start:]
        self._logits = None
        end = start + len(tokens)
        inputs = {
            "embeddings": self._embeddings[list(tokens)][None].astype(np.float32),
            "last_position": np.array([end - 1], np.int32),
            "length": np.array(end, np.int32),
        }
        for name, value in inputs.items():
            self._binding.bind_cpu_input(name, value)
        self._binding.bind_output("logits")  # afresh, since its shape changes
        self._session.run_with_iobinding(self._binding, stoppable(cancellation))
        logits = self._binding.get_outputs()[0].numpy()[0]
        chances = np.exp(logits - logits.max(axis=1, keepdims=True))
        self._endings.extend((chances[:, self._closing].sum(1) / chances.sum(1)).tolist())
        self._logits = logits[-1].copy()
        self._read.extend(tokens)
