"""The sound of a living room: a short chat, then a television with the person calling over it."""

import hashlib
import io
import json
import random
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
import soxr
import yaml
from piper import PiperVoice

from companiond.events import SAMPLE_RATE, Samples

SCRIPT = yaml.safe_load(Path(__file__).with_name("script.yaml").read_text())
PIPER = ("en_GB-cori-high", "en_US-john-medium", "en_US-ljspeech-medium")
ESPEAK = ("en-gb+m3", "en-us+f3", "en-gb-x-rp+f2", "en-us+m2")
SPEEDS = (0.88, 1.0, 1.12)  # played slower or faster, one voice passes for three
TELEVISION_LEVEL = 0.02
CHAT_EVERY_S = 10
PERSON_EVERY_S = 118
CALLS_AGAIN_AFTER_S = 40


@dataclass(frozen=True)
class Line:
    """Something that the person says."""

    kind: str  # chat, request, call, or again for the call's one repeat
    text: str
    start_s: float
    end_s: float


class Studio:
    def __init__(self, voices: Path, cache: Path) -> None:
        self._voices, self._cache = voices, cache
        self._loaded: dict[str, PiperVoice] = {}
        cache.mkdir(parents=True, exist_ok=True)

    def speak(self, text: str, voice: str, speed: float = 1.0) -> Samples:
        path = self._cache / f"{hashlib.sha1(f'{voice} {text}'.encode()).hexdigest()}.flac"
        if not path.exists():
            soundfile.write(path, *self._synthesise(text, voice))
        samples, rate = soundfile.read(path, dtype="float32")
        sounding = np.flatnonzero(np.abs(samples) > 0.01)
        return soxr.resample(samples[sounding[0] : sounding[-1]], rate * speed, SAMPLE_RATE)

    def _synthesise(self, text: str, voice: str) -> tuple[Samples, int]:
        if voice in ESPEAK:
            command = ["espeak-ng", "-v", voice, "-s", "155", "--stdout", "--", text]
            wave = subprocess.run(command, check=True, capture_output=True).stdout
            return soundfile.read(io.BytesIO(wave), dtype="float32")
        if voice not in self._loaded:
            self._loaded[voice] = PiperVoice.load(self._voices / f"{voice}.onnx")
        chunks = list(self._loaded[voice].synthesize(text))
        return np.concatenate([each.audio_float_array for each in chunks]), chunks[0].sample_rate


def in_room(samples: Samples, level: float, place: int) -> Samples:
    """As heard from one place in a room that rings for 0.3 s, with 6 dB more direct sound."""
    response = np.random.default_rng(place).normal(size=4800) * np.exp(-np.arange(4800) / 700)
    response[0] = 2 * np.linalg.norm(response)
    size = 1 << (len(samples) + len(response)).bit_length()
    heard = np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(response, size))
    heard = heard[: len(samples) + 1600]
    return (heard * level / heard.std()).astype(np.float32)


def broadcast(
    studio: Studio, shared: Path, person: str, rng: random.Random
) -> Iterator[tuple[Samples, float]]:
    """Lines without end, each with the seconds of silence that follow it."""
    cast = [(voice, speed) for voice in PIPER if voice != person for speed in SPEEDS]
    cast += [(voice, 1.0) for voice in ESPEAK]
    lessons = (shared / "data/dialogue/lessons/dialogues.jsonl").read_text().splitlines()
    recordings = sorted((shared / "data/speech").glob("*/*.flac"))
    while True:
        kind = rng.choices(["news", "drama", "soap", "street"], [3, 3, 3, 2])[0]
        actors = rng.sample(cast, 1 if kind == "news" else 2)
        if kind == "street":
            sounds = [
                soundfile.read(path, dtype="float32")[0] for path in rng.sample(recordings, 8)
            ]
        else:
            soap = json.loads(rng.choice(lessons))["turns"]
            lines = soap if kind == "soap" else rng.choice(SCRIPT[kind])
            sounds = [studio.speak(line, *actors[i % len(actors)]) for i, line in enumerate(lines)]
        for sound in sounds[:-1]:
            dramatic = kind == "drama" and rng.random() < 0.12
            longest_s = 0.7 if kind == "news" else 1.2
            yield sound, rng.uniform(2, 6) if dramatic else rng.uniform(0.25, longest_s)
        yield sounds[-1], rng.uniform(0.7, 3)


def living_room(
    studio: Studio, shared: Path, person: str, minutes: float, seed: int
) -> tuple[Samples, list[Line], float]:
    """The sound, what the person says in it, and when the television goes on."""
    rng = random.Random(seed)
    switched_on_s = CHAT_EVERY_S * (len(SCRIPT["chat"]) + 1)
    end_s = switched_on_s + 60 * minutes
    room = np.random.default_rng(seed).standard_normal(int((end_s + 60) * SAMPLE_RATE), np.float32)
    room *= 3e-4

    def add(sound: Samples, start_s: float) -> float:
        start = int(start_s * SAMPLE_RATE)
        room[start : start + len(sound)] += sound
        return start_s + len(sound) / SAMPLE_RATE

    plan = [("chat", text, 2.0 + CHAT_EVERY_S * i) for i, text in enumerate(SCRIPT["chat"])]
    later = [(kind, text) for kind in ("call", "request") for text in SCRIPT[f"{kind}s"]]
    for index, (kind, text) in enumerate(rng.sample(later, len(later)), start=1):
        plan.append((kind, text, switched_on_s + PERSON_EVERY_S * index + rng.uniform(-10, 10)))
    lines = []
    for index, (kind, text, start_s) in enumerate(plan):
        if start_s < end_s:
            # The person chats from an armchair, and calls from anywhere, 5 or 10 dB over the set.
            level = TELEVISION_LEVEL * 10 ** ((10, 5)[index % 2] / 20)
            sound = in_room(studio.speak(text, person), level, index if kind == "call" else 1)
            lines.append(Line(kind, text, start_s, add(sound, start_s)))
            if kind == "call":
                start_s += CALLS_AGAIN_AFTER_S
                lines.append(Line("again", text, start_s, add(sound, start_s)))
    time_s: float = switched_on_s
    levels = random.Random(seed)
    for sound, pause_s in broadcast(studio, shared, person, rng):
        level = TELEVISION_LEVEL * 10 ** (levels.gauss(0, 2) / 20)
        time_s = add(in_room(sound, level, place=0), time_s) + pause_s
        if time_s > end_s:
            break
    return room, lines, switched_on_s
