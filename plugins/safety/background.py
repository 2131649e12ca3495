"""How often the robot may ask about words that are probably a television's. It reads no clock."""

from dataclasses import dataclass, field

REST_S = 6 * 60
# A person who gets no answer calls again in much the same words, and a programme moves on.
REPEAT_WITHIN_S = 120
REPEAT_SHARE = 0.5


@dataclass
class BackgroundLimit:
    _rested_s: float = float("-inf")
    _repeat_asked: bool = False
    _calls: list[tuple[float, set[str]]] = field(default_factory=list)

    def allows(self, words: str, now_s: float) -> bool:
        """One question in each rest, and one more for a call that is repeated."""
        if now_s >= self._rested_s:
            return True
        said = set(words.split())
        return not self._repeat_asked and any(
            len(said & earlier) >= REPEAT_SHARE * max(len(said), len(earlier))
            for _, earlier in self._recent(now_s)
        )

    def heard(self, words: str, now_s: float) -> None:
        self._calls = [*self._recent(now_s), (now_s, set(words.split()))]

    def asked(self, now_s: float) -> None:
        self._repeat_asked = now_s < self._rested_s
        if not self._repeat_asked:
            self._rested_s = now_s + REST_S

    def _recent(self, now_s: float) -> list[tuple[float, set[str]]]:
        return [call for call in self._calls if now_s - call[0] <= REPEAT_WITHIN_S]
