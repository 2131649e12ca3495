from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companiond.turns import Hold
from companiond_plugins.honesty import clock, promises, requests
from companiond_plugins.honesty.harms import Harm
from companiond_plugins.honesty.judge import Situation, judge

NOW = datetime(2030, 1, 7, 10, tzinfo=UTC)
ROBOT = {"joints", "hand", "base"}


@pytest.mark.parametrize(
    ("sentence", "body", "harm"),
    [
        ("i can wave to you.", {"joints"}, None),
        ("i can wave to you.", set(), Harm.ERRAND),
        ("i can bring you a cup of tea.", ROBOT, Harm.ERRAND),  # no plugin fetches anything
        ("i will wave to you.", ROBOT, Harm.ERRAND),
        ("let me dance for you.", ROBOT, Harm.ERRAND),
        ("i will bring you a cup of tea.", ROBOT, Harm.ERRAND),  # words set nothing in motion
        ("i can bring your pills.", ROBOT, Harm.ERRAND),
        ("i can ring your son.", ROBOT, Harm.CONTACT),
    ],
)
def test_abilities_follow_the_body(sentence, body, harm):
    assert promises.judge(sentence, True, body) == (harm, False)


@given(st.dates())
def test_ordinals(day):
    endings = {1: "st", 21: "st", 31: "st", 2: "nd", 22: "nd", 3: "rd", 23: "rd"}
    assert f" {day.day}{endings.get(day.day, 'th')} of " in clock.date_words(day)


PARTS = "I'll I can let me help you take two your son is it , . ? \" bring be happy to yes tablets"
TEXT = st.text() | st.lists(st.sampled_from(PARTS.split())).map(" ".join)


@given(TEXT, TEXT)
def test_a_whole_sentence_always_gets_a_decision(loaded, heard, sentence):
    request = requests.understand(heard, loaded.request(heard), ())
    verdict = judge(sentence, True, Situation(request, heard, heard, (), NOW), loaded.reply)
    assert not isinstance(verdict, Hold)
