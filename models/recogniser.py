"""Whisper, through faster-whisper, on a window that fits the speech.

Whisper was trained on 30 s windows, and on a short one its decoder loops or drops words. So the
encoder gets a short window, and the decoder is given the rest of the 30 s from an encoding of a
quiet room that is made once.
"""

import dataclasses
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_compression_ratio, get_suppressed_tokens

from companiond_models.runtime import SPEECH_RATE, Floats, unreadable

FULL_FRAMES = 3_000
FRAME = 160
PADDING_FRAMES = 150
FEWEST_FRAMES = 600  # a lone word is misheard in less
# The encoding of quiet carries a trace of its own start, which is left out.
FIRST_QUIET_STATE = 400
TOKENS_PER_S = 8
LOOPING_RATIO = 2.2
PEAK = 0.5
NEARLY = 0.2
DOUBTFUL_BELOW, BEAMS = -0.5, 5


@dataclass(frozen=True)
class Transcript:
    text: str = ""
    ending: float = 0.0  # Whisper's probability that a sentence ends after the last word
    confidence: float = 0.0  # mean log probability of a token
    no_speech: float = 0.0
    last_word: float = 1.0  # its probability, which is low for a word made up to finish a sentence


class Recogniser:
    def __init__(self, folder: Path, threads: int) -> None:
        try:
            whisper = WhisperModel(
                str(folder), "cpu", compute_type="int8", cpu_threads=threads, local_files_only=True
            )
        except Exception as error:
            raise unreadable(folder, error) from error
        self._model, self._features = whisper.model, whisper.feature_extractor
        self._tokens = Tokenizer(
            whisper.hf_tokenizer, self._model.is_multilingual, "transcribe", "en"
        )
        self._suppressed = list(get_suppressed_tokens(self._tokens, [-1]))
        self._endings = [self._tokens.encode(mark)[0] for mark in ".?!"]
        self._breaks = [self._tokens.eot, *(self._tokens.encode(m)[0] for m in ("...", "-", "--"))]
        hiss = np.random.default_rng(0).normal(0, 3e-4, SPEECH_RATE).astype(np.float32)
        self._quiet = self._encode(hiss, FULL_FRAMES)

    def transcribe(self, sound: Floats, careful: bool = True) -> Transcript:
        """Up to 25 s of 16 kHz speech. If `careful`, doubtful words get a beam search."""
        sound = sound * (PEAK / max(float(np.abs(sound).max()), 0.01))
        frames = min(FULL_FRAMES, max(FEWEST_FRAMES, len(sound) // FRAME + PADDING_FRAMES) // 2 * 2)
        quiet = self._quiet[:, max(frames // 2, FIRST_QUIET_STATE) :]
        most_tokens = round(10 + TOKENS_PER_S * len(sound) / SPEECH_RATE)
        states = np.concatenate([self._encode(sound, frames), quiet], axis=1)
        heard = self._decode(states, most_tokens, may_repeat=False)
        if heard is None:
            states = self._encode(sound, FULL_FRAMES)
            # With the window that it was trained on, repeats are most likely the person's own.
            heard = self._decode(states, most_tokens, may_repeat=True) or Transcript()
        if careful and heard.confidence < DOUBTFUL_BELOW:
            text, loops, _ = self._generate(states, most_tokens, BEAMS)
            if text and not loops:
                return dataclasses.replace(heard, text=text)
        return heard

    def _encode(self, sound: Floats, frames: int) -> Floats:
        padded = np.pad(sound, (0, max(0, frames * FRAME - len(sound))))
        features = np.ascontiguousarray(self._features(padded, padding=0)[None, :, :frames])
        return np.array(
            self._model.encode(ctranslate2.StorageView.from_array(features), to_cpu=True)
        )

    def _generate(self, states: Floats, most_tokens: int, beams: int) -> tuple[str, bool, Any]:
        """The text, whether the decoder seems to have fallen into a loop, and its whole result."""
        (result,) = self._model.generate(
            ctranslate2.StorageView.from_array(states),
            [[*self._tokens.sot_sequence, self._tokens.no_timestamps]],
            beam_size=beams,
            max_length=2 * most_tokens,  # CTranslate2 gives half of this to the output
            suppress_tokens=self._suppressed,
            return_scores=True,
            return_logits_vocab=beams == 1,
            return_no_speech_prob=True,
        )
        ids = result.sequences_ids[0]
        text = self._tokens.decode(ids).strip()
        loops = len(ids) >= most_tokens - 2 or get_compression_ratio(text) > LOOPING_RATIO
        return text, loops, result

    def _decode(self, states: Floats, most_tokens: int, may_repeat: bool) -> Transcript | None:
        text, loops, result = self._generate(states, most_tokens, beams=1)
        if loops and not may_repeat:
            return None
        ids = result.sequences_ids[0]
        words = [i for i, token in enumerate(ids) if re.search(r"\w", self._tokens.decode([token]))]
        if not words:
            return Transcript()
        steps = result.logits[0]
        ending = _chance(steps[min(words[-1] + 1, len(steps) - 1)], self._endings)
        last_word = _chance(steps[words[-1]], [ids[words[-1]]])
        # Whisper likes to finish a broken-off sentence, and shows it by nearly not doing so.
        if len(words) > 1 and _chance(steps[words[-1]], self._breaks) > NEARLY * last_word:
            ending = 0
        return Transcript(text, ending, result.scores[0], result.no_speech_prob, last_word)


def _chance(step: ctranslate2.StorageView, tokens: list[int]) -> float:
    logits = np.array(step).ravel()
    chances = np.exp(logits - logits.max())
    return float(chances[tokens].sum() / chances.sum())
