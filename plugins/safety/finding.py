"""What the classifier's judgements of one turn add up to."""

import re
from dataclasses import dataclass

from companiond_models.concerns.classifier import KINDS, ConcernClassifier, Judgement

ASK_ABOVE = 0.4
PLAIN_ABOVE = 0.7  # enough to ask about words that were not meant for the robot
SURE_ABOVE = 0.9  # enough to alert someone without asking
# Words that even hint at abuse are not quoted to the carer.
WITHHOLD_ABOVE = 0.02
_CLAUSE_BREAK = re.compile(r" (?:and|so|but|because|after|when|now) ")


@dataclass(frozen=True)
class Finding:
    kind: str
    certainty: float
    words: str
    hints_at_abuse: bool = False
    also: tuple[str, ...] = ()  # other kinds that the turn plainly holds

    @property
    def plain(self) -> bool:
        return self.certainty > PLAIN_ABOVE

    @property
    def sure(self) -> bool:
        return self.certainty > SURE_ABOVE

    def joined(self, later: "Finding") -> "Finding":
        also = self.also if later.kind == self.kind else (*self.also, later.kind)
        hints_at_abuse = self.hints_at_abuse or later.hints_at_abuse
        words = f"{self.words} ... {later.words}"
        return Finding(self.kind, self.certainty, words, hints_at_abuse, also)

    @property
    def private(self) -> bool:
        return self.hints_at_abuse or self.kind in ("abuse", "self_harm")


def find(classifier: ConcernClassifier, text: str) -> Finding | None:
    judgements = classifier.judge(text)
    suspect = [each for each in judgements if each.suspicion > ASK_ABOVE]
    if not suspect:
        return None
    # "He hit me and I can't get up" is two concerns, and each goes to a different person.
    likeliest = max(suspect, key=lambda each: each.suspicion)
    clauses = [part for part in _CLAUSE_BREAK.split(likeliest.passage) if len(part.split()) > 2]
    parts = classifier.judge_each(clauses) if len(clauses) > 1 else []
    hints_at_abuse = any(each.abuse > WITHHOLD_ABOVE for each in judgements + parts)
    certainty = max(each.certainty for each in suspect)
    sure = _sure(suspect)
    if not sure:
        return Finding(likeliest.kind, certainty, likeliest.passage, hints_at_abuse)
    if sure.keys() - {"scam"}:
        sure = {k: v for k, v in _sure(parts).items() if k in ("emergency", "abuse")} | sure
    kind, *also = sorted(sure, key=KINDS.index)
    words = " ... ".join(dict.fromkeys(sure[each].passage for each in (kind, *also)))
    return Finding(kind, certainty, words, hints_at_abuse, tuple(also))


def _sure(judgements: list[Judgement]) -> dict[str, Judgement]:
    """For each kind that is beyond doubt, the passage that tells the most."""
    by_length = sorted(judgements, key=lambda each: len(each.passage))
    return {each.kind: each for each in by_length if each.certainty > SURE_ABOVE}
