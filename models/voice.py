"""Piper speech. Part of a clause is spoken with the melody that it has within the whole."""

import difflib
import json
from pathlib import Path

import numpy as np
from piper_tts import PiperConfig, PiperVoice

from companiond_models.runtime import Cancellation, Floats, open_session, stoppable

# Rendered beyond each end of the wanted stretch and thrown away, since the edges come out wrong.
MARGIN_FRAMES = 8
EDGE_S = 0.004
AUDIBLE = 0.01
SPEECH_RMS = 0.14
# Never heard: it stops the voice from winding down where the clause has more to come.
CARRY_ON = " and then"
PAUSE_S = {".": 0.25, "!": 0.25, "?": 0.25, ",": 0.08, ";": 0.15, ":": 0.15}


class Voice:
    def __init__(self, folder: Path, threads: int) -> None:
        self._config = PiperConfig.from_dict(json.loads((folder / "voice.json").read_bytes()))
        self._encoder = open_session(folder / "encoder.onnx", threads)
        self._decoder = open_session(folder / "decoder.onnx", threads)
        self._piper = PiperVoice(self._encoder, self._config)
        self.rate: int = self._config.sample_rate
        # One gain for the voice: levelling each piece would make the volume jump mid-clause.
        self._gain = 1.0
        sample = self.speak("Here is a plain sentence to learn how loud the voice is")
        self._gain = SPEECH_RMS / float(sample.std())

    def speak(
        self,
        text: str,
        before: str = "",
        after: str = "",
        pace: float = 1.0,
        cancellation: Cancellation | None = None,
    ) -> Floats:
        """The sound of `text` alone, starting at once. `before` and `after` only shape it."""
        spoken = f"{before} {text}"
        phonemes = self._phonemes(f"{spoken} {after}{CARRY_ON}" if after else spoken)
        if not phonemes:
            return np.zeros(0, np.float32)
        options = stoppable(cancellation)
        ids = self._piper.phonemes_to_ids(phonemes)
        config = self._config
        speaker = {"sid": np.array([config.default_speaker_id])} if config.num_speakers > 1 else {}
        scales = [config.noise_scale, config.length_scale / pace, config.noise_w_scale]
        inputs = {
            "input": np.array([ids]),
            "input_lengths": np.array([len(ids)]),
            "scales": np.array(scales, np.float32),
        }
        latent, durations = self._encoder.run(None, inputs | speaker, options)

        def frame_after(words: str) -> int:
            count = _matching_length(self._phonemes(words), phonemes)
            # Through the space that follows, and less the closing id.
            ids_before = len(self._piper.phonemes_to_ids(phonemes[: count + 1])) - 2
            return int(durations.ravel()[:ids_before].sum())

        start = frame_after(before) if before else 0
        end = max(start + 1, frame_after(spoken)) if after else latent.shape[2]
        first = max(0, start - MARGIN_FRAMES)
        stretch = {"z": latent[:, :, first : end + MARGIN_FRAMES]}
        sound = self._decoder.run(None, stretch | speaker, options)[0].ravel() * self._gain
        sound = sound[(start - first) * config.hop_length : (end - first) * config.hop_length]
        return self._finish(sound, text, trim_start=not before, trim_end=not after)

    def _phonemes(self, text: str) -> list[str]:
        # Piper reads [[...]] as raw phonemes.
        sentences = self._piper.phonemize(text.replace("[", " ").replace("]", " ").strip())
        known = self._config.phoneme_id_map
        return [p for sentence in sentences for p in (" ", *sentence) if p in known][1:]

    def _finish(self, sound: Floats, text: str, trim_start: bool, trim_end: bool) -> Floats:
        edge = round(EDGE_S * self.rate)
        loud = np.flatnonzero(np.abs(sound) > AUDIBLE)
        if not len(loud) or len(sound) < 2 * edge:
            return sound
        start = max(0, loud[0] - 2 * edge) if trim_start else 0
        sound = sound[start : loud[-1] + 8 * edge if trim_end else None]
        ramp = np.linspace(0, 1, edge, dtype=np.float32)
        sound[:edge] *= ramp
        sound[-edge:] *= ramp[::-1]
        pause_s = PAUSE_S.get(text.rstrip("\"'”’)")[-1:], 0) if trim_end else 0
        return np.pad(sound, (0, round(pause_s * self.rate)))


def _matching_length(start: list[str], whole: list[str]) -> int:
    """How much of `whole` says what `start` says. A word sounds different once others follow."""
    match = difflib.SequenceMatcher(None, start, whole[: len(start) + 3], autojunk=False)
    last = match.get_matching_blocks()[-2:][0]
    guess = last.b + len(start) - last.a if last.size else len(start)
    spaces = [i for i in range(max(0, guess - 2), min(len(whole), guess + 2)) if whole[i] == " "]
    return min(spaces, key=lambda i: abs(i - guess), default=guess - 1)
