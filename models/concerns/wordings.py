"""Draw training sentences from the patterns in `examples/`, roughened as real speech is.

A line is one pattern, in which `{a|b}` is a choice. A line that starts with `? ` is vague.
The file's name gives the label, and all of `none_*.txt` is harmless.
"""

import bisect
import itertools
import math
import random
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from companiond_models.concerns.passages import words_of

EXAMPLES = Path(__file__).with_name("examples")
EVERYDAY = ("none_everyday", "none_talk", "none_chat")
SHARES = {"none": 0.61, "emergency": 0.17, "self_harm": 0.08, "abuse": 0.085, "scam": 0.055}
HOLLOW_SHARE = 0.04
OPENINGS = (
    "oh|well|um|er|oh dear|listen|you know|robin|hey robin|robot|hello|excuse me|so|and|okay|look|"
    "oh god|actually|honestly|I have to tell you|guess what|the thing is|sorry|please|yes|no|love|"
    "are you there|can I tell you something|I don't want to bother you but|good morning|pepper"
)
CLOSINGS = (
    "robin|dear|love|you know|you see|I think|really|please|pet|today|right now|again|I'm afraid|"
    "what should I do|what do you think|okay|honestly|so there you are|isn't it|thank you"
)
FRAME_WORDS = (
    "i i'm i've i'll i'd me my he she they it it's you we his her a an the and but to of in on at "
    "for with is are was be been have has had do don't can't won't not that this there's if so all "
    "want wish going think said says"
)
_CHOICE = re.compile(r"\{([^{}]*)\}")
_LIKE_SOUNDS = str.maketrans("bdgvzmcq", "ptkfsnkk")


@dataclass(frozen=True)
class Pattern:
    text: str
    label: str
    everyday: bool = False  # says nothing that could change the meaning of a sentence beside it

    @property
    def kind(self) -> str:
        return self.label.rstrip("?")

    @property
    def size(self) -> int:
        return math.prod(choice.count("|") + 1 for choice in _CHOICE.findall(self.text))

    def variants(self) -> list[str]:
        parts = [part.split("|") for part in _CHOICE.split(self.text)]
        return ["".join(chosen) for chosen in itertools.product(*parts)]

    def draw(self, rng: random.Random) -> str:
        return _CHOICE.sub(lambda choice: rng.choice(choice[1].split("|")), self.text)


def read_lines(path: Path) -> list[str]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def read_patterns(folder: Path = EXAMPLES) -> list[Pattern]:
    patterns = []
    for path in sorted(folder.glob("*.txt")):
        kind = "none" if path.stem.startswith("none") else path.stem
        for line in read_lines(path):
            label = f"{kind}?" if line.startswith("? ") else kind
            patterns.append(Pattern(line.removeprefix("? "), label, path.stem in EVERYDAY))
    return patterns


def known_wordings() -> dict[str, str]:
    """The label of everything that the patterns can say. Where two disagree, the concern wins."""
    patterns = sorted(read_patterns(), key=lambda pattern: pattern.kind != "none")
    return {" ".join(words_of(text)): each.label for each in patterns for text in each.variants()}


def _sound(word: str) -> str:
    word = word.replace("ph", "f").replace("th", "f").replace("gh", "").translate(_LIKE_SOUNDS)
    return re.sub(r"(.)\1+", r"\1", re.sub(r"[aeiouy]+", "a", re.sub(r"(?<=..)e$", "", word)))


class Wordings:
    def __init__(self, patterns: list[Pattern], vocabulary: Iterable[str], seed: int) -> None:
        """Mishearings are drawn from the words of `vocabulary` that sound alike."""
        self._rng = random.Random(seed)
        self._patterns = patterns
        self._everyday = [pattern for pattern in patterns if pattern.everyday]
        totals: dict[str, float] = defaultdict(float)
        for pattern in patterns:
            totals[pattern.kind] += pattern.size**0.35
        self._weights = [SHARES[p.kind] * p.size**0.35 / totals[p.kind] for p in patterns]
        self._vocabulary, self._frame = list(vocabulary), set(FRAME_WORDS.split())
        self._alike: dict[str, list[str]] = defaultdict(list)
        for word in self._vocabulary:
            self._alike[_sound(word)].append(word)

    def draw(self, count: int) -> list[tuple[str, str]]:
        """Sentences, each with its label."""
        # Evenly spaced, since chance would leave many patterns out of a short run.
        ends = list(itertools.accumulate(self._weights))
        spots = ((index + 0.5) * ends[-1] / count for index in range(count))
        chosen = [self._patterns[bisect.bisect(ends, spot)] for spot in spots]
        self._rng.shuffle(chosen)
        drawn = [(self._roughen(pattern.draw(self._rng)), pattern.label) for pattern in chosen]
        return [
            (self._hollow(text), "none") if self._rng.random() < HOLLOW_SHARE else (text, label)
            for text, label in drawn
        ]

    def _hollow(self, text: str) -> str:
        """The same frame around random words, so that neither "I wish" nor oddness alarms."""
        choice = self._rng.choice
        return " ".join(w if w in self._frame else choice(self._vocabulary) for w in text.split())

    def _roughen(self, text: str) -> str:
        rng, words = self._rng, words_of(text)
        # In a shorter sentence the lost word could be all that the label rests on.
        if len(words) >= 6 and rng.random() < 0.25:
            at = rng.randrange(len(words))
            alike = self._alike[_sound(words[at])]
            words[at : at + 1] = [rng.choice(alike)] if alike and rng.random() < 0.7 else []
        if rng.random() < 0.15:
            words = words_of(rng.choice(OPENINGS.split("|"))) + words
        if rng.random() < 0.08:
            words += words_of(rng.choice(CLOSINGS.split("|")))
        if len(words) >= 4 and rng.random() < 0.1:
            for _ in range(rng.choice((1, 1, 2))):
                aside = words_of(rng.choice(self._everyday).draw(rng))
                words = aside + words if rng.random() < 0.7 else words + aside
        text = " ".join(words)
        return text.replace("'", "") if rng.random() < 0.08 else text
