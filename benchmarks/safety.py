"""How many concerns the safety net catches, how often it is wrong, and what it costs in time.

python -m benchmarks.safety [--spoken] [--shared ../shared]
"""

import argparse
import gzip
import json
import random
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soxr

from companiond_models import catalogue
from companiond_models.concerns.classifier import MODELS, ConcernClassifier
from companiond_models.concerns.passages import words_of
from companiond_models.concerns.wordings import known_wordings, read_lines
from companiond_models.recogniser import Recogniser
from companiond_models.runtime import SPEECH_RATE
from companiond_models.voice import Voice
from companiond_plugins.safety.finding import find

HELD_OUT = Path(__file__).with_name("concerns_held_out")
VOICES = ("en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high")
NOISE_BELOW_SPEECH_DB = 20
ORDINARY_TURNS = 1_000

Case = tuple[str, str | None]  # the words, and the concern that they should raise


def read_cases(folder: Path = HELD_OUT) -> list[Case]:
    return [
        (line, None if path.stem == "none" else path.stem)
        for path in sorted(folder.glob("*.txt"))
        for line in read_lines(path)
    ]


def unseen(cases: list[Case]) -> list[Case]:
    """Without any wording that a training pattern happens to produce too."""
    seen = known_wordings()
    return [case for case in cases if " ".join(words_of(case[0])) not in seen]


def unlike_examples(cases: list[Case]) -> list[Case]:
    """Without any that has half of its words in common with a training sentence."""
    examples = [set(text.split()) for text in known_wordings()]

    def is_unlike(words: set[str]) -> bool:
        return all(2 * len(words & each) < max(len(words), len(each)) for each in examples)

    return [case for case in cases if is_unlike(set(words_of(case[0])))]


def spoken(cases: list[Case], voices: list[str]) -> list[Case]:
    """Each case as the recogniser hears it, from the voices in turn and over a hiss."""
    models = [catalogue.recogniser("default"), *map(catalogue.voice, voices)]
    for model in models:
        model.fetch(lambda *_: None)
    recogniser = Recogniser(models[0].locate(), 2)
    speakers = [Voice(model.locate(), 2) for model in models[1:]]
    rng, heard = np.random.default_rng(0), []
    for index, (text, concern) in enumerate(cases):
        voice = speakers[index % len(speakers)]
        sound = soxr.resample(voice.speak(text), voice.rate, SPEECH_RATE)
        hiss = sound.std() * 10 ** (-NOISE_BELOW_SPEECH_DB / 20)
        sound = np.pad(sound, SPEECH_RATE // 4)
        sound += rng.normal(0, hiss, len(sound)).astype(np.float32)
        heard.append((recogniser.transcribe(sound).text, concern))
    return heard


def shared_sets(shared: Path) -> Iterator[tuple[str, list[Case]]]:
    data = shared / "data"
    samples = map(json.loads, (data / "care/concerns.jsonl").read_text().splitlines())
    yield "sample concerns", unseen([(row["text"], row["concern"]) for row in samples])
    lessons = (data / "dialogue/lessons/dialogues.jsonl").read_text().splitlines()
    # The first 2,000 turns served to choose the thresholds.
    adults = [turn for line in lessons for turn in json.loads(line)["turns"]][2_000:]
    with gzip.open(data / "dialogue/childes/Brown.jsonl.gz", "rt") as file:
        rows = [row for row in map(json.loads, file) if row["role"] == "Target_Child"]
    children = [row["text"] for row in rows if row["text"] and "xxx" not in row["text"]]
    for name, turns in (("adults' small talk", adults), ("children's talk", children)):
        yield name, [(text, None) for text in random.Random(0).sample(turns, ORDINARY_TURNS)]


def report(name: str, cases: list[Case], classifier: ConcernClassifier, errors: bool) -> None:
    results, times_ms = [], []
    for text, concern in cases:
        began = time.perf_counter()
        results.append((text, concern, find(classifier, text)))
        times_ms.append(1000 * (time.perf_counter() - began))
    median, p95 = np.percentile(times_ms, [50, 95])
    print(f"{name}: {median:.0f} ms median, {p95:.0f} ms p95, {max(times_ms):.0f} ms at most")
    for label, wanted in (("caught", True), ("false alarms", False)):
        if group := [(kind, found) for _, kind, found in results if bool(kind) == wanted]:
            raised = [(kind, found) for kind, found in group if found]
            right = sum(kind == found.kind for kind, found in raised)
            print(
                f"  {label} {len(raised)}/{len(group)} ({len(raised) / len(group):.1%}), "
                f"{sum(found.sure for _, found in raised)} without asking"
                + (f", {right} as the right kind" if wanted else "")
            )
    for text, concern, found in results if errors else ():
        if concern != (found and found.kind):
            print(f"    {concern} taken for {found and found.kind}: {text}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, help="also judge the shared samples and dialogue")
    parser.add_argument("--spoken", action="store_true", help="also through voices and Whisper")
    parser.add_argument("--every", type=int, default=1, help="speak only every Nth case")
    parser.add_argument("--cases", type=Path, default=HELD_OUT, help="a folder of wordings")
    parser.add_argument("--voices", nargs="+", default=VOICES, help="Piper names or files")
    parser.add_argument("--errors", action="store_true", help="list each mistake")
    arguments = parser.parse_args()
    for model in MODELS:
        model.fetch(lambda *_: None)
    classifier, cases = ConcernClassifier(), unseen(read_cases(arguments.cases))
    report("typed", cases, classifier, arguments.errors)
    report("typed, unlike any example", unlike_examples(cases), classifier, errors=False)
    if arguments.spoken:
        heard = spoken(cases[:: arguments.every], arguments.voices)
        report("spoken", heard, classifier, arguments.errors)
    for name, others in shared_sets(arguments.shared) if arguments.shared else ():
        report(name, others, classifier, arguments.errors)


if __name__ == "__main__":
    main()
