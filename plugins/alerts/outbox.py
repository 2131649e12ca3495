"""Every person's cases in the store, which a daemon, a chat and a command may share."""

import logging
from collections.abc import Callable
from typing import TypeVar

from pydantic import ValidationError

from companiond.store import Store, StoreError
from companiond_plugins.alerts.case import Case
from companiond_plugins.alerts.settings import CONFIDENTIAL

T = TypeVar("T")
log = logging.getLogger(__name__)

KIND = "alert"
# Kept apart, so that nothing which shows a carer the alerts can show these by mistake.
CONFIDENTIAL_KIND = "safeguarding"

Cases = dict[tuple[str, str], Case]  # by the store's name for the person, and id


def read(store: Store, kinds: tuple[str, ...] = (KIND, CONFIDENTIAL_KIND)) -> Cases:
    cases = {}
    for person in store.people():
        for kind in kinds:
            for key, record in store.of(person).all(kind).items():
                try:
                    cases[person, key] = Case.model_validate(record)
                except ValidationError:  # one damaged record must not hold up the rest
                    log.debug("a stored alert cannot be read")
    return cases


def write(store: Store, before: Cases, after: Cases) -> None:
    for (person, key), case in (before | after).items():
        kind = CONFIDENTIAL_KIND if case.kind == CONFIDENTIAL else KIND
        if (person, key) not in after:
            store.of(person).delete(kind, key)
        elif case != before.get((person, key)):
            store.of(person).put(kind, key, case.model_dump(mode="json"))


class Outbox:
    """While the store fails, as on a full disk, cases are kept in memory and still go out."""

    def __init__(self, store: Store) -> None:
        self.problem: str | None = None
        self._store = store
        self._stored: Cases = {}
        self._unsaved: Cases = {}

    def edit(self, change: Callable[[Cases], T]) -> T:
        """Apply `change` as one transaction. It may be called twice."""
        try:
            with self._store.transaction():
                self._stored = read(self._store)
                cases = self._copy()
                result = change(cases)
                write(self._store, self._stored, cases)
            self._stored, self._unsaved, self.problem = cases, {}, None
        except StoreError as error:
            self.problem = f"alerts are sent, but would not survive a restart: {error}"
            cases = self._copy()
            result = change(cases)
            self._unsaved = {k: case for k, case in cases.items() if case != self._stored.get(k)}
        return result

    @property
    def cases(self) -> Cases:
        """As of the last edit."""
        return self._stored | self._unsaved

    def _copy(self) -> Cases:
        return {key: case.model_copy(deep=True) for key, case in self.cases.items()}
