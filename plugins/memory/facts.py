"""The facts in the store, with an index in memory that follows other processes' changes."""

import base64
import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import numpy as np

from companiond.store import Store
from companiond_models.runtime import Floats
from companiond_plugins.memory import words
from companiond_plugins.memory.words import Mention, Word

KIND = "fact"
# Changed by every write, so that one small read tells whether the index is still right. It holds
# a random word, and then the keys that the write added.
REVISION = ("memory", "revision")
VECTOR_SCALE = 400  # a unit vector's parts lie within a third, and are stored as bytes

Encode = Callable[[Sequence[str]], Floats]


@dataclass(frozen=True, eq=False)
class Fact:
    key: str
    text: str  # in the person's own words
    told: datetime
    vector: Floats = field(repr=False)
    words: tuple[Word, ...] = field(repr=False)
    terms: frozenset[str] = field(repr=False)
    people: tuple[Mention, ...] = field(repr=False)
    order: int = 0  # higher for a later fact, whatever the clock said


def _read(key: str, record: dict[str, Any], order: int) -> Fact:
    parts = words.split(record["text"])
    packed = np.frombuffer(base64.b64decode(record["vector"]), np.int8)
    vector = np.divide(packed, VECTOR_SCALE, dtype=np.float32)
    return Fact(
        key,
        record["text"],
        datetime.fromisoformat(record["told"]),
        vector,
        tuple(parts),
        frozenset(word.term for word in words.content(parts)),
        tuple(words.mentions(parts)),
        order,
    )


class FactBook:
    def __init__(self, store: Store, encode: Encode) -> None:
        self.facts: dict[str, Fact] = {}  # oldest first
        self.roles: dict[str, list[str]] = {}  # by name: "joan" is a "sister"
        self.encode = encode
        self._store = store
        self._by_term: defaultdict[str, set[Fact]] = defaultdict(set)
        self._matrix: Floats | None = None
        self._revision: list[str] | None = None
        self._count = 0

    def refresh(self) -> None:
        revision = self._store.get(*REVISION, [])
        if revision != self._revision:
            records = self._store.all(KIND)
            for key in self.facts.keys() - records.keys():
                self._drop(self.facts[key])
            for key in records:
                if key not in self.facts:
                    self._index(key, records[key])
            self._revision = revision

    def last_added(self) -> list[Fact]:
        return [self.facts[key] for key in self._revision or () if key in self.facts]

    def having(self, terms: Iterable[str]) -> set[Fact]:
        """The facts with any of these terms."""
        return set().union(*(self._by_term.get(term, ()) for term in terms))

    def nearest(self, vector: Floats, count: int) -> list[Fact]:
        if not self.facts:
            return []
        if self._matrix is None:
            self._matrix = np.array([fact.vector for fact in self.facts.values()])
        facts = list(self.facts.values())
        # Not a matrix product, which would wake a pool of threads while the robot is replying.
        closeness = np.einsum("ij,j->i", self._matrix, vector)
        return [facts[row] for row in np.argsort(-closeness)[:count]]

    def change(
        self,
        now: datetime,
        add: Sequence[str] = (),
        remove: Iterable[Fact] = (),
        reword: Sequence[tuple[Fact, str]] = (),
    ) -> list[Fact]:
        """Do all of it or none, and return the facts added."""
        new = [*((text, fact.told) for fact, text in reword), *((text, now) for text in add)]
        remove = [*remove, *(fact for fact, _ in reword)]
        records = {}
        for (text, told), vector in zip(new, self.encode([text for text, _ in new]), strict=True):
            packed = np.clip(np.rint(vector * VECTOR_SCALE), -127, 127).astype(np.int8).tobytes()
            records[secrets.token_hex(8)] = {
                "text": text,
                "told": told.isoformat(timespec="seconds"),
                "vector": base64.b64encode(packed).decode(),
            }
        revision = [secrets.token_hex(8), *list(records)[len(reword) :]]
        with self._store.transaction():
            self.refresh()
            gone = [self.facts[key] for key in {fact.key for fact in remove} & self.facts.keys()]
            for fact in gone:
                self._store.delete(KIND, fact.key)
            for key, record in records.items():
                self._store.put(KIND, key, record)
            self._store.put(*REVISION, revision)
        self._revision = revision
        for fact in gone:
            self._drop(fact)
        for key, record in records.items():
            self._index(key, record)
        return self.last_added()

    def _index(self, key: str, record: dict[str, Any]) -> Fact:
        self._count += 1
        fact = self.facts[key] = _read(key, record, self._count)
        for term in _index_terms(fact):
            self._by_term[term].add(fact)
        for each in fact.people:
            if each.name and each.role:
                self.roles.setdefault(each.name, []).append(each.role)
        self._matrix = None
        return fact

    def _drop(self, fact: Fact) -> None:
        del self.facts[fact.key]
        for term in _index_terms(fact):
            self._by_term[term].remove(fact)
            if not self._by_term[term]:
                del self._by_term[term]
        for each in fact.people:
            if each.name and each.role:
                self.roles[each.name].remove(each.role)
                if not self.roles[each.name]:
                    del self.roles[each.name]
        self._matrix = None


def _index_terms(fact: Fact) -> frozenset[str]:
    return fact.terms | {each.name for each in fact.people if each.name}
