"""Remove what is forgotten from the stored transcripts too."""

from collections.abc import Iterable, Sequence

from companiond.store import Store
from companiond_plugins.memory import words
from companiond_plugins.memory.facts import Fact

KIND = "transcript"


def purge(store: Store, facts: Iterable[Fact], remark: str) -> None:
    """Delete each exchange that holds this remark, or could give away one of the facts."""
    marks = [words.terms(remark)]
    for fact in facts:
        marks += _giveaways(fact)
    records = store.all(KIND)
    _delete(store, [key for key, record in records.items() if _holds(record, marks, remark)])


def purge_all(store: Store) -> None:
    _delete(store, list(store.all(KIND)))


def _giveaways(fact: Fact) -> list[frozenset[str]]:
    """Sets of terms that betray the fact: a name or number alone, or nearly all its words."""
    telling = [word for word in fact.words if words.is_proper(word) or word.text.isdigit()]
    names = {each.name for each in fact.people if each.role}
    marks = [frozenset({w.term}) for w in fact.words if w in telling or w.text in names]
    # The person may have said "she" where the fact says "my sister".
    rest = fact.terms - {each.role for each in fact.people} - words.terms("like favourite")
    if len(rest) > 2:
        return marks + [rest - {term} for term in rest]
    return [*marks, rest or fact.terms]


def _holds(record: dict[str, str | None], marks: Sequence[frozenset[str]], remark: str) -> bool:
    terms = words.terms(f"{record.get('heard') or ''} {record.get('said') or ''}")
    return record.get("heard") == remark or any(mark and mark <= terms for mark in marks)


def _delete(store: Store, keys: Sequence[str]) -> None:
    with store.transaction():
        for key in keys:
            store.delete(KIND, key)
