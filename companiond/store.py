"""The one SQLite file that holds what must last. Every record belongs to one person."""

import contextlib
import copy
import json
import sqlite3
import threading
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from companiond.errors import CompanionError, describe

FILE_NAME = "store.sqlite3"
# Entry N takes a store from format N to format N + 1.
MIGRATIONS = (
    "CREATE TABLE records (person TEXT NOT NULL, kind TEXT NOT NULL, key TEXT NOT NULL,"
    " value TEXT NOT NULL, PRIMARY KEY (person, kind, key))",
)


class StoreError(CompanionError):
    """The store could not be read or written. What it held before is unharmed."""


def person_key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


class Store:
    """JSON values by kind and key. A write is on the disk when the call returns."""

    def __init__(self, folder: Path, person: str) -> None:
        self.path = folder / FILE_NAME
        self.person = person_key(person)
        self._lock = threading.RLock()
        with self._explained():
            # Not opened if it exists: closing any descriptor drops this process's SQLite locks.
            if not self.path.exists():
                self.path.touch(0o600)
            if self.path.stat().st_mode & 0o077:  # as a copy from a backup may be
                self.path.chmod(0o600)
            self._db = sqlite3.connect(self.path, check_same_thread=False, isolation_level=None)
            self._db.execute("PRAGMA secure_delete = ON")
            self._migrate()

    def of(self, person: str) -> "Store":
        """Another person's records, on the same connection and in the same transaction."""
        view = copy.copy(self)
        view.person = person_key(person)
        return view

    def get(self, kind: str, key: str, default: Any = None) -> Any:
        rows = self._run("SELECT value FROM records WHERE person=? AND kind=? AND key=?", kind, key)
        return json.loads(rows[0][0]) if rows else default

    def all(self, kind: str) -> dict[str, Any]:
        """Every record of a kind, oldest first."""
        query = "SELECT key, value FROM records WHERE person=? AND kind=? ORDER BY rowid"
        return {key: json.loads(value) for key, value in self._run(query, kind)}

    def put(self, kind: str, key: str, value: Any) -> None:
        self._run(
            "INSERT INTO records VALUES (?,?,?,?) ON CONFLICT DO UPDATE SET value=excluded.value",
            kind,
            key,
            json.dumps(value),
        )

    def delete(self, kind: str, key: str) -> None:
        self._run("DELETE FROM records WHERE person=? AND kind=? AND key=?", kind, key)

    def expire(self, kind: str, before: str) -> None:
        """Delete everyone's records of a kind whose key sorts before this one."""
        with self._explained():
            self._db.execute("DELETE FROM records WHERE kind=? AND key<?", (kind, before))

    def kinds(self) -> list[str]:
        query = "SELECT DISTINCT kind FROM records WHERE person=? ORDER BY kind"
        return [kind for (kind,) in self._run(query)]

    def people(self) -> list[str]:
        with self._explained():
            rows = self._db.execute("SELECT DISTINCT person FROM records ORDER BY person")
            return [person for (person,) in rows]

    def erase(self, person: str | None, keep: str = "") -> None:
        """Overwrite all of a person's records, or with None everyone's, but for one kind."""
        query = "DELETE FROM records WHERE person=coalesce(?, person) AND kind!=?"
        with self._explained():
            self._db.execute(query, (person, keep))

    def adopt(self, person: str) -> None:
        """Make another name's records this person's. Where both have a record, this one's stays."""
        with self.transaction():
            self._run("UPDATE OR IGNORE records SET person=? WHERE person=?", person)
            if person != self.person:
                self.erase(person)

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the writes inside, or none, with other processes kept out. Do not await inside."""
        with self._explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def _run(self, query: str, *values: str) -> list[Any]:
        with self._explained():
            return self._db.execute(query, (self.person, *values)).fetchall()

    def _format(self) -> int:
        return int(self._db.execute("PRAGMA user_version").fetchone()[0])

    def _migrate(self) -> None:
        if self._format() > len(MIGRATIONS):
            raise StoreError(f"{self.path} was written by a newer companiond. Upgrade to open it.")
        if self._format() < len(MIGRATIONS):
            with self.transaction():
                for step in MIGRATIONS[self._format() :]:
                    self._db.execute(step)
                self._db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (sqlite3.Error, OSError) as error:
            raise StoreError(f"cannot use the store {self.path}: {describe(error)}") from error
