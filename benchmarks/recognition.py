"""Word errors and speed beside stock faster-whisper, clean and in noise; words heard in noise."""

import argparse
import json
import time
from collections.abc import Callable
from pathlib import Path

import jiwer
import numpy as np
import soundfile
from faster_whisper import WhisperModel

from companiond_models import catalogue
from companiond_models.recogniser import Recogniser
from companiond_plugins.hearing import recordings
from companiond_plugins.hearing.words import normal

GROUPS = ("all", "child", "teen", "adult", "older")
SNR_DB = 10


def load(folder: Path) -> list[dict]:
    items = [json.loads(line) for line in (folder / "manifest.jsonl").read_text().splitlines()]
    return [i | {"sound": soundfile.read(folder / i["path"], dtype="float32")[0]} for i in items]


def with_noise(speech: np.ndarray, noise: np.ndarray) -> np.ndarray:
    noise = np.resize(noise[np.abs(noise) > 0], len(speech))  # short sounds are padded with zeros
    return speech + noise * (speech.std() / noise.std() / 10 ** (SNR_DB / 20))


def report(name: str, hear: Callable[[np.ndarray], str], clips: list[dict]) -> None:
    began = time.perf_counter()
    heard = [normal(hear(clip["sound"])) for clip in clips]
    row: dict = {
        "path": name,
        "ms_a_clip": round(1000 * (time.perf_counter() - began) / len(clips)),
    }
    for group in GROUPS:
        chosen = [i for i, clip in enumerate(clips) if group in ("all", clip["age_group"])]
        if chosen:
            errors = jiwer.wer(
                [normal(clips[i]["text"]) for i in chosen], [heard[i] for i in chosen]
            )
            row[group] = round(100 * errors, 1)
    print(json.dumps(row), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--stock", nargs="*", default=["clean", "noisy"], help="where to run stock")
    options = parser.parse_args()
    folder = catalogue.recogniser("default").locate()
    recogniser = Recogniser(folder, threads=2)
    whisper = WhisperModel(str(folder), compute_type="int8", cpu_threads=2)

    def ours(sound: np.ndarray) -> str:
        return recordings.transcribe(recogniser, [sound])

    def stock(sound: np.ndarray) -> str:
        return " ".join(segment.text for segment in whisper.transcribe(sound, beam_size=5)[0])

    clean = load(options.shared / "data/speech")
    noises = [n for n in load(options.shared / "data/noise") if n["kind"] == "household"]
    noisy = [
        clip | {"sound": with_noise(clip["sound"], noises[index % len(noises)]["sound"])}
        for index, clip in enumerate(clean)
    ]
    for name, clips in (("clean", clean), ("noisy", noisy)):
        report(f"companiond, {name}", ours, clips)
        if name in options.stock:
            report(f"stock, {name}", stock, clips)
    invented = {noise["path"]: text for noise in noises if (text := ours(noise["sound"]))}
    print(json.dumps({"household_sounds": len(noises), "heard_as_words": invented}))


if __name__ == "__main__":
    main()
