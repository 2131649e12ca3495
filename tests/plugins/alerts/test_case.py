from datetime import timedelta

from hypothesis import given
from hypothesis import strategies as st

from companiond.testing import START
from companiond_plugins.alerts.case import MAX_EVENTS, MAX_MESSAGES, Case

CONTACTS = ["Anna", "Ben", "Cy"]


def new_case(kind="emergency"):
    return Case(id="1", kind=kind, person="", raised_at=START, messages=["first"], events=["first"])


@given(
    st.sampled_from(["emergency", "scam"]),
    st.lists(st.tuples(st.integers(-600, 600), st.sets(st.sampled_from(CONTACTS))), max_size=20),
)
def test_whatever_fails_nobody_is_told_twice_and_an_emergency_reaches_everyone(kind, troubles):
    case, now, told = new_case(kind), START, []
    for step_s, failing in [*troubles, *[(301, set())] * 4]:
        now += timedelta(seconds=step_s)
        for name in case.due(CONTACTS, now, timedelta(minutes=5)):
            case.begin_sending(name, now, process=1)
            assert name not in case.due(CONTACTS, now, timedelta(minutes=5))
            case.end_sending(name, now, case.revision, "down" if name in failing else None)
            told += [name] * (name not in failing)
    assert len(told) == len(set(told))
    assert set(told) >= (set(CONTACTS) if kind == "emergency" else {"Anna"})


def test_endless_repeats_keep_the_first_words_and_the_latest():
    case = new_case()
    for index in range(500):
        case.merge(str(index), str(index))
    assert (len(case.messages), len(case.events), case.count) == (MAX_MESSAGES, MAX_EVENTS, 501)
    assert (case.messages[0], case.messages[-1]) == ("first", "499")
