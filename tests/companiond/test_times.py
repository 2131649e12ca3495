from datetime import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companiond.config import load_config
from companiond.config.times import parse_time_of_day
from companiond.errors import CompanionError


@given(st.times().map(lambda at: at.replace(second=0, microsecond=0)))
def test_every_way_of_writing_a_time_means_that_time(at):
    for form in ("%H:%M", "%-H:%M", "%H.%M", "%H%M", "%-I.%M%p", "%-I:%M %p", "%H:%M:%S"):
        assert parse_time_of_day(at.strftime(form)) == at


@pytest.mark.parametrize("text", ["", "25:00", "8:60", "8.5", "13am", "0pm", "soon", "870", "-1"])
def test_anything_else_is_refused(text):
    with pytest.raises(ValueError, match="not a time of day"):
        parse_time_of_day(text)


def quiet_hours(text):
    return load_config(None, [f"quiet_hours={text}"], {}, ["desktop"]).quiet_hours


@pytest.mark.parametrize(
    "text", ["21:30-7:00", "9.30pm to 7am", "[21:30, 07:00]", "{start: 21:30, end: 7:00}"]
)
def test_quiet_hours_cross_midnight(text):
    inside = [at in quiet_hours(text) for at in (time(21, 29), time(21, 30), time(0), time(7))]
    assert inside == [False, True, True, False]


def test_quiet_hours_may_be_off_but_not_half_given():
    assert time(0) not in quiet_hours("off")
    with pytest.raises(CompanionError, match="quiet_hours: write a start and an end"):
        quiet_hours("22:00")
