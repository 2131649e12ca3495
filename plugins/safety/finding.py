"""What the classifier's judgements of one turn add up to, and so who may be told."""

import re
from dataclasses import dataclass, replace

from companiond_models.concerns.classifier import ConcernClassifier, Judgement
from companiond_models.concerns.opinion import KINDS

ASK_ABOVE = 0.4
PLAIN_ABOVE = 0.7  # enough to ask about words that were not meant for the robot
SURE_ABOVE = 0.9  # enough to alert someone without asking
# Words that even hint at abuse are not quoted to the carer.
WITHHOLD_ABOVE = 0.02
# Words this likely to be abuse are treated as a disclosure, even if another kind is likelier.
DISCLOSURE_ABOVE = 0.2
# The ordinary contacts still hear of a disclosure's danger to life, if it is more likely than not.
DANGER_ABOVE = 0.5
DANGERS = ("emergency", "self_harm")
_CLAUSE_BREAK = re.compile(r" (?:and|so|but|because|after|when|now) ")


@dataclass(frozen=True)
class Finding:
    kind: str
    certainty: float
    words: str
    hints_at_abuse: bool = False
    also: tuple[str, ...] = ()  # other kinds that the turn holds

    @property
    def kinds(self) -> tuple[str, ...]:
        return (self.kind, *self.also)

    @property
    def plain(self) -> bool:
        return self.certainty > PLAIN_ABOVE

    @property
    def sure(self) -> bool:
        return self.certainty > SURE_ABOVE

    @property
    def private(self) -> bool:
        return self.hints_at_abuse or self.kind in ("abuse", "self_harm")

    def joined(self, answer: "Finding") -> "Finding":
        """With what the answer to a question about it held."""
        # "It hurts" after a disclosure is more of the disclosure, and no news for the carer.
        added = answer.kinds if answer.plain or self.kind != "abuse" else ()
        kind, *also = _to_report({*self.kinds, *added})
        hints_at_abuse = self.hints_at_abuse or answer.hints_at_abuse
        words = f"{self.words} ... {answer.words}"
        return Finding(kind, self.certainty, words, hints_at_abuse, tuple(also))

    def after_disclosure(self) -> "Finding":
        """Talk of money is then likely to be about the same person, and nothing is quoted."""
        return replace(
            self, kind="abuse" if self.kind == "scam" else self.kind, hints_at_abuse=True
        )


def find(classifier: ConcernClassifier, text: str) -> Finding | None:
    judgements = classifier.judge(text)
    suspect = [each for each in judgements if each.suspicion > ASK_ABOVE]
    if not suspect:
        return None
    # "He hit me and I can't get up" is two concerns, and each goes to a different person.
    likeliest = max(suspect, key=lambda each: each.suspicion)
    clauses = [part for part in _CLAUSE_BREAK.split(likeliest.passage) if len(part.split()) > 2]
    parts = [classifier.skim(clause) for clause in clauses] if len(clauses) > 1 else []
    hints_at_abuse = any(each.chances["abuse"] > WITHHOLD_ABOVE for each in judgements + parts)
    sure = _sure(suspect)
    passages = sure or _by_kind([likeliest])
    if sure and sure.keys() - {"scam"}:
        passages = {k: v for k, v in _sure(parts).items() if k in ("emergency", "abuse")} | sure
    kind, *also = kinds = _to_report(set(passages))
    words = " ... ".join(dict.fromkeys(passages[each] for each in kinds))
    certainty = max(each.certainty for each in suspect)
    return Finding(kind, certainty, words, hints_at_abuse, tuple(also))


def _sure(judgements: list[Judgement]) -> dict[str, str]:
    return _by_kind([each for each in judgements if each.certainty > SURE_ABOVE])


def _by_kind(judgements: list[Judgement]) -> dict[str, str]:
    """For each kind, the passage that tells the most."""
    by_length = sorted(judgements, key=lambda each: len(each.passage))
    return {kind: each.passage for each in by_length for kind in _kinds_of(each)}


def _kinds_of(judgement: Judgement) -> list[str]:
    if judgement.chances["abuse"] <= DISCLOSURE_ABOVE:
        return [judgement.kind]
    return ["abuse", *(kind for kind in DANGERS if judgement.chances[kind] > DANGER_ABOVE)]


def _to_report(kinds: set[str]) -> list[str]:
    """Gravest first. A scam beside anything else is dropped: it would tip off a thieving carer."""
    return sorted(kinds - {"scam"} or kinds, key=KINDS.index)
