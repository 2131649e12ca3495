"""Real synthetic speech for tests."""

import functools

import numpy as np

from benchmarks.hesitations import RATE, load_voice, utter
from companiond_models.voice import SPEECH_RMS


@functools.cache
def _voice():
    voice = load_voice("en_US-ljspeech-medium")
    voice._config.noise_scale = voice._config.noise_w_scale = 0  # the same sound on every run
    voice._gain = 1.0  # measured afresh, now that nothing varies
    voice._gain = SPEECH_RMS / float(voice.speak("Here is a plain sentence to measure").std())
    return voice


def steady_gain():
    return _voice()._gain


def spoken(text, **options):
    return utter(_voice(), text, **options).astype(np.float32)


def hiss(seconds, level=3e-4):
    return np.random.default_rng(0).normal(0, level, round(seconds * RATE)).astype(np.float32)
