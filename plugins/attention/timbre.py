"""Describe a voice by the pitch and the shape of the spectrum of its voiced moments."""

import numpy as np
import numpy.typing as npt

from companiond.events import SAMPLE_RATE, Samples

Floats = npt.NDArray[np.float64]

FRAME, HOP, FFT = 640, 320, 1024
BANDS, CEPSTRA = 32, 20
SIZE = CEPSTRA + 1  # with the pitch
SHORTEST_PERIOD, LONGEST_PERIOD = SAMPLE_RATE // 450, SAMPLE_RATE // 65
PERIODIC = 0.5


def _mel_bands() -> Floats:
    edges = np.geomspace(700 + 100, 700 + 7000, BANDS + 2) - 700
    hertz = np.fft.rfftfreq(FFT, 1 / SAMPLE_RATE)
    return np.array([np.interp(hertz, edges[i : i + 3], [0, 1, 0]) for i in range(BANDS)]).T


_WINDOW = np.hanning(FRAME).astype(np.float32)
_WINDOW_ECHO = np.fft.irfft(np.abs(np.fft.rfft(_WINDOW, FFT)) ** 2)
_MEL = _mel_bands()
# Without the first coefficient, which is only loudness.
_COSINES = np.cos(np.outer(np.arange(BANDS) + 0.5, np.arange(1, CEPSTRA + 1)) * np.pi / BANDS)


def timbre(samples: Samples | None) -> Floats:
    """One row for each voiced 20 ms, in order: `SIZE` features, then the level in decibels."""
    if samples is None or len(samples) < FRAME:
        return np.zeros((0, SIZE + 1))
    frames = np.lib.stride_tricks.sliding_window_view(np.nan_to_num(samples), FRAME)[::HOP]
    power = np.abs(np.fft.rfft((frames - frames.mean(1, keepdims=True)) * _WINDOW, FFT)) ** 2
    echo = np.fft.irfft(power)
    lags = np.arange(SHORTEST_PERIOD, LONGEST_PERIOD)
    likeness = echo[:, lags] / (echo[:, :1] + 1e-12) * (_WINDOW_ECHO[0] / _WINDOW_ECHO[lags])
    # Twice the period fits as well as the period, so the shorter one is favoured.
    period = lags[(likeness - 0.1 * np.log2(lags)).argmax(1)]
    loud = echo[:, 0] > 0.02 * np.percentile(echo[:, 0], 95)
    voiced = loud & (likeness.max(1) > PERIODIC)
    cepstra = np.einsum("fb,bc->fc", np.log(power[voiced] @ _MEL + 1e-9), _COSINES)
    return np.column_stack([cepstra, np.log(period[voiced]), 10 * np.log10(echo[voiced, 0])])
