import contextlib
import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companiond import store as module
from companiond.store import FILE_NAME, MIGRATIONS, Store, StoreError

# A store as format 1 wrote it. Never edit this: every later version must open it.
FORMAT_1 = """
CREATE TABLE records (person TEXT NOT NULL, kind TEXT NOT NULL, key TEXT NOT NULL,
    value TEXT NOT NULL, PRIMARY KEY (person, kind, key));
INSERT INTO records VALUES ('ada', 'note', 'b', '{"text": "first"}'), ('ada', 'note', 'a', '2');
PRAGMA user_version = 1;
"""
NOTES = [("b", {"text": "first"}), ("a", 2)]


def sql(state, query):
    with contextlib.closing(sqlite3.connect(state / FILE_NAME)) as db:
        return db.executescript(query) if ";" in query else db.execute(query).fetchall()


def test_a_format_1_store_opens_in_the_current_format(state):
    sql(state, FORMAT_1)
    assert list(Store(state, "Ada").all("note").items()) == NOTES
    assert sql(state, "PRAGMA user_version") == [(len(MIGRATIONS),)]


def test_a_migration_runs_once_and_keeps_the_records(state, monkeypatch):
    sql(state, FORMAT_1)
    monkeypatch.setattr(module, "MIGRATIONS", (*MIGRATIONS, "UPDATE records SET kind=kind||'s'"))
    for _ in range(2):
        assert list(Store(state, "Ada").all("notes").items()) == NOTES


def test_a_failed_migration_changes_nothing(state, monkeypatch):
    sql(state, FORMAT_1)
    monkeypatch.setattr(module, "MIGRATIONS", (*MIGRATIONS, "DELETE FROM records", "BROKEN"))
    with pytest.raises(StoreError):
        Store(state, "Ada")
    assert sql(state, "PRAGMA user_version") == [(1,)]
    assert sql(state, "SELECT count(*) FROM records") == [(2,)]


def test_a_newer_store_is_refused_unharmed(state):
    sql(state, FORMAT_1 + "PRAGMA user_version = 999;")
    before = (state / FILE_NAME).read_bytes()
    with pytest.raises(StoreError, match="newer companiond"):
        Store(state, "Ada")
    assert (state / FILE_NAME).read_bytes() == before


def test_a_file_that_is_no_store_is_named_and_left_alone(state):
    (state / FILE_NAME).write_text("not a database" * 100)
    with pytest.raises(StoreError, match=FILE_NAME):
        Store(state, "Ada")
    assert (state / FILE_NAME).read_text() == "not a database" * 100


def test_the_store_and_its_journal_are_the_owners_alone_even_after_a_restore(state):
    sql(state, FORMAT_1)
    (state / FILE_NAME).chmod(0o644)
    store = Store(state, "Ada")
    with store.transaction():
        store.put("note", "c", 3)
        assert [path.stat().st_mode & 0o777 for path in state.iterdir()] == [0o600, 0o600]


def test_each_person_has_their_own_records_however_the_name_is_typed(state):
    Store(state, "Zoë  Hart").put("note", "a", 1)
    assert Store(state, "zoe\u0308 hart").get("note", "a") == 1
    assert Store(state, "Ben").all("note") == {}


def test_a_transaction_that_fails_writes_nothing(state):
    store = Store(state, "Ada")
    with pytest.raises(KeyError), store.transaction():
        store.put("note", "a", 1)
        raise KeyError
    assert store.all("note") == {}


def test_what_is_replaced_deleted_or_erased_leaves_no_trace_in_the_file(state):
    store = Store(state, "Ada")
    for index in range(300):
        store.put("note", str(index), "marmalade " * index)
        store.of("Ben").put("note", str(index), "kept")
    store.put("note", "299", "replaced")
    store.delete("note", "298")
    store.erase("ada")
    assert b"marmalade" not in b"".join(path.read_bytes() for path in state.iterdir())
    assert len(store.of("Ben").all("note")) == 300


def test_adopting_keeps_the_current_persons_own_records(state):
    store = Store(state, "Ada")
    store.put("note", "a", "new")
    store.of("").put("note", "a", "old")
    store.of("").put("note", "b", "old")
    for name in ("", "ada"):
        store.adopt(name)
        assert (store.all("note"), store.people()) == ({"a": "new", "b": "old"}, ["ada"])


def test_any_text_stays_text(state):
    store = Store(state, "O'Neill")

    @given(st.text(), st.text())
    def check(key, value):
        with contextlib.suppress(LookupError), store.transaction():
            store.put("note", key, value)
            assert store.all("note") == {key: value}
            raise LookupError  # rolled back, which spares the disk

    check()
