import asyncio
from datetime import timedelta

from companiond.hooks import hookimpl
from companiond.plugin import Plugin
from companiond.store import Store
from companiond.testing import START, simulate
from companiond.turns import Reply
from companiond_plugins.privacy.transcripts import KIND, Transcripts


class Talker(Plugin):
    name = "chat"

    @hookimpl
    async def claim(self, turn):
        concern = "abuse" if "hit" in turn.text else None
        return Reply("I see.", private="secret" in turn.text, concern=concern)


def converse(state, *steps, settings=(), start=START):
    """Steps are things to type or seconds to wait. Gives the records that remain."""

    async def script(rig):
        for step in steps:
            await (rig.ask(step) if isinstance(step, str) else asyncio.sleep(step))
        return list(rig.daemon.store.all(KIND).values())

    return simulate(script, [Talker, Transcripts], state, settings, start, with_body=False)


def heard(records):
    return [record["heard"] for record in records]


def test_both_sides_are_kept(state):
    record = {"time": "2030-01-07T10:00:00+00:00", "heard": "Hello", "said": "I see."}
    assert converse(state, "Hello") == [record]


def test_private_turns_and_requests_to_forget_are_not_kept(state):
    steps = ("A secret", "Forget that I like gin", "I forget her name")
    assert heard(converse(state, *steps)) == ["I forget her name"]


def test_nothing_is_kept_for_half_an_hour_after_a_disclosure(state):
    steps = ("He hit me", "It was on Sunday", 1801, "Hello")
    assert heard(converse(state, *steps)) == ["Hello"]


def test_records_expire_while_it_runs(state):
    assert heard(converse(state, "Old", 86_400, "New", 6 * 86_400 + 3601)) == ["New"]
    assert b"Old" not in (state / "store.sqlite3").read_bytes()


def test_an_earlier_persons_records_expire_too(state):
    converse(state, "Hello", settings=["person.name=Ada"])
    converse(state, 1, settings=["person.name=Ben"], start=START + timedelta(days=6))
    assert Store(state, "Ada").all(KIND)
    converse(state, 1, settings=["person.name=Ben"], start=START + timedelta(days=8))
    assert not Store(state, "Ada").all(KIND)


def test_no_days_keeps_nothing_and_removes_what_there_was(state):
    converse(state, "Hello")
    later, none = START + timedelta(minutes=1), ["plugins.transcripts.keep_days=0"]
    assert converse(state, "Again", settings=none, start=later) == []
