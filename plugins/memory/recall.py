"""Find the facts that answer a question, or that bear on a remark.

Closeness of meaning alone would answer "what is my dog called?" with the cat's name. So a fact
must first fit the question (see `matching`), and then account for each of its other words, by
stem or by meaning.
"""

import functools
from collections.abc import Collection
from dataclasses import dataclass

from companiond_models.runtime import Floats
from companiond_plugins.memory import matching, questions, words
from companiond_plugins.memory.facts import Fact, FactBook
from companiond_plugins.memory.questions import Question
from companiond_plugins.memory.vocabulary import KINDS
from companiond_plugins.memory.words import Word

MAX_ANSWERS = 3
NEAREST = 30
MAX_CANDIDATES = 300
# Comparing words by meaning takes about a millisecond each, so few are compared.
MAX_COMPARED_FACTS, MAX_COMPARED_WORDS, MAX_MISSING_WORDS = 2, 3, 2
# Cosines. A violin is a kind of instrument, but dancing is not the same as swimming.
KIND_OF, SAME_AS, SYNONYM = 0.38, 0.6, 0.72
SENTENCES_CLOSE = 0.35
RELATED = 0.6
RELEVANT_ALONE, RELEVANT_WITH_A_WORD = 0.5, 0.35

# Verbs that say little, so that a fact may lack them and may not rest on them alone.
_LIGHT = words.terms("take make keep see come go spend happen visit play eat due")


@dataclass(frozen=True)
class Answer:
    facts: tuple[Fact, ...] = ()
    related: Fact | None = None  # no answer, but close enough to be worth saying


class Recall:
    def __init__(self, book: FactBook) -> None:
        self._book = book
        self._vector = functools.lru_cache(maxsize=2_000)(self._encode)

    def forget_words(self) -> None:
        self._vector.cache_clear()

    def answer(self, question: Question) -> Answer:
        ranked = self._ranked(question)
        if exact := [fact for fact in ranked if not matching.missing(question, fact)]:
            return Answer(tuple(exact[: MAX_ANSWERS if question.several else 1]))
        if not (ranked and question.personal):
            return Answer()
        vector = self._vector(question.text)
        close = [f for f in ranked if question.people or f.vector @ vector >= SENTENCES_CLOSE]
        for fact in close[:MAX_COMPARED_FACTS]:
            if self._accounts_for_the_rest(question, fact):
                return Answer((fact,))
        return Answer(related=ranked[0] if ranked[0].vector @ vector >= RELATED else None)

    def to_forget(self, topic: Question) -> list[Fact]:
        """Every fact that names these people and things or, failing that, the one most like it."""
        roles = self._book.roles
        asked = questions.narrowed(topic, roles)
        if asked.wants and asked.wants != "name":  # where a son lives is not all about him
            return [fact for fact in self._ranked(asked) if not matching.missing(asked, fact)]
        named = [
            fact
            for fact in self._book.having(self._keys(topic))
            if not matching.missing(topic, fact)
            and matching.find_all(topic, fact, roles) is not None
        ]
        if asked.wants:
            return [fact for fact in named if matching.fits(asked, fact, roles)]
        return named or list(self.answer(topic).facts)

    def relevant(self, text: str, skip: Collection[str]) -> Fact | None:
        """The fact that a reply to this remark should know, if any."""
        if not self._book.facts or not (said := words.terms(text) - matching.LIKING - _LIGHT):
            return None
        people = words.mentions(words.split(text), self._book.roles)
        vector = self._vector(text)
        for fact in self._book.nearest(vector, NEAREST):
            needed = RELEVANT_WITH_A_WORD if said & fact.terms else RELEVANT_ALONE
            if people:
                fits = any(matching.find(each, fact, self._book.roles) for each in people)
            else:
                fits = bool(said & fact.terms) or matching.is_about_the_person(fact)
            if fits and fact.key not in skip and fact.vector @ vector >= needed:
                return fact
        return None

    def _encode(self, text: str) -> Floats:
        vector: Floats = self._book.encode([text])[0]
        return vector

    def _likeness(self, one: Word, other: Word) -> float:
        return float(self._vector(one.text) @ self._vector(other.text))

    def _keys(self, question: Question) -> set[str]:
        """Terms of which any fact that answers has at least one."""
        known = self._book.roles
        if not question.people:
            return {word.term for word in question.details}
        wanted = next((each for each in question.people if each.name), question.people[0])
        if wanted.name:
            return {
                wanted.name,
                *(r for r in known.get(wanted.name, ()) if matching.is_only(r, known)),
            }
        roles = {wanted.role or "", *KINDS.get(wanted.role or "", ())}
        return roles | {name for name, theirs in known.items() if roles.intersection(theirs)}

    def _ranked(self, question: Question) -> list[Fact]:
        candidates = self._book.having(self._keys(question))
        if not (candidates or question.personal) or not self._book.facts:
            return []
        vector = self._vector(question.text)
        if not question.people:
            candidates.update(self._book.nearest(vector, NEAREST))
        asked = {word.term for word in question.details}
        likeliest = sorted(candidates, key=lambda f: (len(asked & f.terms), f.order), reverse=True)
        fitting = [
            f for f in likeliest[:MAX_CANDIDATES] if matching.fits(question, f, self._book.roles)
        ]
        # Facts that differ only in their last word rank together, and the later one comes first.
        frames = {fact: tuple(word.term for word in fact.words[:-1]) for fact in fitting}
        closeness: dict[tuple[str, ...], float] = {}
        for fact, frame in frames.items():
            closeness[frame] = max(closeness.get(frame, -1), float(fact.vector @ vector))
        return sorted(
            fitting, key=lambda f: (-len(asked & f.terms), -closeness[frames[f]], -f.order)
        )

    def _accounts_for_the_rest(self, question: Question, fact: Fact) -> bool:
        """Whether the fact's other words stand in for those of the question that it lacks."""
        missing = matching.missing(question, fact)
        asked = {word.term for word in question.details}
        people = {each.role for each in fact.people}
        people |= {each.name for each in fact.people if each.role or each.position == 0}
        spare = [word for word in words.content(fact.words) if word.term not in asked]
        spare = [word for word in spare if not {word.term, word.text} & people]
        rivals = matching.rival_things(question, fact)
        if not spare or (rivals and self._likeness(*rivals) < SYNONYM):
            return False
        shared = asked - {word.term for word in missing}
        excused = _LIGHT if shared else frozenset()
        if shared - _LIGHT - matching.LIKING - words.terms("dislike"):
            excused |= question.category
        needed = [word for word in missing if word.term not in excused]
        return len(needed) <= MAX_MISSING_WORDS and all(
            any(
                self._likeness(word, other)
                >= (KIND_OF if word.term in question.category else SAME_AS)
                for other in spare[-MAX_COMPARED_WORDS:]
            )
            for word in needed
        )
