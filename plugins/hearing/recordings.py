"""Hear a recording the way the robot hears a room."""

import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import soundfile
import soxr

from companiond.errors import CompanionError, describe
from companiond.events import BLOCK, SAMPLE_RATE, Samples
from companiond_models.recogniser import Recogniser
from companiond_plugins.hearing import words
from companiond_plugins.hearing.activity import Activity, ActivityDetector
from companiond_plugins.hearing.utterance import Stretch, Utterance

TURN_GAP_S = 4


def read(path: Path) -> Iterator[Samples]:
    """16 kHz mono, a second at a time, so that a recording of any length fits in memory."""
    try:
        with path.open("rb") as file:
            if not path.stat().st_size:
                raise CompanionError(f"{path}: the file is empty")
            with soundfile.SoundFile(file) as sound:
                resampler = soxr.ResampleStream(sound.samplerate, SAMPLE_RATE, 1)
                while len(chunk := sound.read(sound.samplerate, "float32", always_2d=True)):
                    yield resampler.resample_chunk(np.nan_to_num(chunk).mean(axis=1))
                yield resampler.resample_chunk(np.zeros(0, np.float32), last=True)
    except soundfile.LibsndfileError as error:
        raise CompanionError(
            f"{path}: not readable as WAV, FLAC, MP3 or Ogg audio ({error.error_string})"
        ) from error
    except OSError as error:
        raise CompanionError(describe(error)) from error


def transcribe(recogniser: Recogniser, chunks: Iterable[Samples]) -> str:
    return words.join(words.believed(recogniser.transcribe(s.sound)) for s in _stretches(chunks))


def _stretches(chunks: Iterable[Samples]) -> Iterator[Stretch]:
    detector, utterance = ActivityDetector(), Utterance()
    for block in _blocks(chunks):
        utterance.add(block, detector.classify(block) is Activity.SPEECH)
        while len(utterance.stretches) > (utterance.quiet_s < TURN_GAP_S):
            yield utterance.stretches.pop(0)
    yield from utterance.stretches


def _blocks(chunks: Iterable[Samples]) -> Iterator[Samples]:
    rest = np.zeros(0, np.float32)
    # Silence follows, as it would in a room, for the detector to catch up on a last short word.
    for chunk in itertools.chain(chunks, [np.zeros(20 * BLOCK, np.float32)]):
        rest = np.concatenate([rest, chunk])
        whole = len(rest) // BLOCK * BLOCK
        yield from rest[:whole].reshape(-1, BLOCK)
        rest = rest[whole:]
