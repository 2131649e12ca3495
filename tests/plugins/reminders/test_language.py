from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companiond_plugins.reminders import answers, medicine, wording
from companiond_plugins.reminders.requests import read_request, read_time
from companiond_plugins.reminders.schedule import Clock, Schedule
from companiond_plugins.reminders.when import Unclear, When, settle

CLOCK = Clock.reading(datetime(2030, 1, 7, 10, 20, tzinfo=ZoneInfo("Europe/London")))  # a Monday


def understood(text):
    request = read_request(text)
    return request.text, settle(request.when, CLOCK, request.text)


def first_two(schedule):
    first = schedule.next_after(CLOCK.now, CLOCK)
    moments = filter(None, (first, schedule.next_after(first, CLOCK)))
    return ", ".join(f"{CLOCK.local(moment):%m-%d %H:%M}" for moment in moments)


@pytest.mark.parametrize(
    "order", ["Remind me {} to ring my sister.", "remind me to ring my sister {}"]
)
@pytest.mark.parametrize(
    ("when", "expected"),
    {
        "at half past three": "01-07 15:30",
        "at half three tomorrow": "01-08 15:30",
        "at 3.30 p.m.": "01-07 15:30",
        "at 330": "01-07 15:30",
        "at 08:30": "01-08 08:30",
        "at 15:45": "01-07 15:45",
        "at ten to five": "01-07 16:50",
        "at a quarter to one": "01-07 12:45",
        "at twenty-five past seven in the evening": "01-07 19:25",
        "at four oh five": "01-07 16:05",
        "at twelve": "01-07 12:00",
        "at 12am": "01-08 00:00",
        "this afternoon at half two": "01-07 14:30",
        "tomorrow afternoon at two": "01-08 14:00",
        "the day after tomorrow at two": "01-09 14:00",
        "at a quarter passed four": "01-07 16:15",
        "today at nine": "01-07 21:00",
        "tonight at 1": "01-08 01:00",
        "tomorrow morning at 8 o'clock": "01-08 08:00",
        "in 20 minutes": "01-07 10:40",
        "in half an hour": "01-07 10:50",
        "in an hour and a half": "01-07 11:50",
        "in three quarters of an hour": "01-07 11:05",
        "in two hours and ten minutes": "01-07 12:30",
        "in 3 days at noon": "01-10 12:00",
        "on Friday at 2": "01-11 14:00",
        "on Monday at 2": "01-14 14:00",
        "next Tuesday at 2": "01-15 14:00",
        "on the 3rd of July at 11am": "07-03 11:00",
        "on March twenty-first at 4": "03-21 16:00",
        "every morning at eight": "01-08 08:00, 01-09 08:00",
        "every night at 10": "01-07 22:00, 01-08 22:00",
        "every morning and evening at nine": "01-07 21:00, 01-08 09:00",
        "daily at 8am and 2pm": "01-07 14:00, 01-08 08:00",
        "every Monday and Thursday at 9am": "01-10 09:00, 01-14 09:00",
        "on Sundays at 4": "01-13 16:00, 01-20 16:00",
        "every day except Tuesday at noon": "01-07 12:00, 01-09 12:00",
        "every other Friday at 3": "01-11 15:00, 01-25 15:00",
        "on the 31st of every month at 9am": "01-31 09:00, 02-28 09:00",
        "every two hours": "01-07 12:20, 01-07 14:20",
        "every half hour": "01-07 10:50, 01-07 11:20",
    }.items(),
)
def test_times(order, when, expected):
    text, schedule = understood(order.format(when))
    assert (text, first_two(schedule)) == ("ring my sister", expected)


@pytest.mark.parametrize(
    ("said", "text", "expected"),
    [
        ("Remind me at two that the nurse comes at three", "the nurse comes at three", "14:00"),
        ("Don't let me forget to buy the Sunday paper at 4", "buy the Sunday paper", "16:00"),
        ("remind me at 8pm to cook for tomorrow", "cook for tomorrow", "20:00"),
        ("remind me to call at 5 Mill Lane at 3", "call at 5 Mill Lane", "15:00"),
        ("I have to ring the bank at 2, can you remind me?", "ring the bank", "14:00"),
        ("remind me at nine to go to bed", "go to bed", "21:00"),
        ("Set a five minute timer", "your timer", "10:25"),
    ],
)
def test_the_words_that_are_not_the_time_are_kept(said, text, expected):
    found, schedule = understood(said)
    assert (found, first_two(schedule)) == (text, f"01-07 {expected}")


@pytest.mark.parametrize(
    ("when", "question"),
    {
        "at eight": "8 o'clock in the morning, or in the evening?",
        "every day at 7:30": "7:30 in the morning, or in the evening?",
        "": "When should",
        "tomorrow morning": "What time",
        "at 25 o'clock": "didn't understand",
        "today at 9am": "already passed",
        "on the 31st of February at 2": "can't find that date",
        "twice a day at 8am": "all of the times",
        "every week at 2": "Which day",
        "every 5 seconds": "that rate",
        "daily from 9999-12-31 at noon": "can't start",
        "at 8am for 3 days on 2029-01-01": "never come round",
        "in 0 minutes": "can't set",
        "an hour before the party at three": "What time",
    }.items(),
)
def test_it_asks_and_does_not_guess(when, question):
    assert question in understood(f"remind me {when} to dance")[1].question


@pytest.mark.parametrize(
    "text",
    [
        "You remind me of my daughter.",
        "The roses remind me of my garden in the morning",
        "That reminds me, I saw Jean at three.",
        "Remind me what your name is",
        "Don't remind me!",
        "My son used to remind me to lock up at ten",
        "The birds wake me up at five every morning",
        "Tell me in simple words what a comet is",
    ],
)
def test_talk_that_is_no_request(text):
    assert read_request(text) is None


@given(st.times().map(lambda at: at.replace(second=0, microsecond=0)))
def test_it_understands_its_own_words_for_any_time(at):
    said = f"every day at {wording.time_of_day(at)}"
    assert settle(When().amended(read_time(said)), CLOCK).times == (at,)


WORDS = (
    "remind me to at on in every for and the a half past quarter of 0 1 12 31 999 99999 8:30 25:61 "
    "ten twenty first 31st February Monday weekdays except tomorrow tonight morning pm o'clock "
    "noon minutes hours days week month year twice other next before that 2030-02-30 9999-12-31 İ"
    " , ."
)


@given(st.lists(st.sampled_from(WORDS.split()), max_size=14))
def test_any_words_give_a_question_or_a_time_still_to_come(words):
    if request := read_request("remind me " + " ".join(words)):
        schedule = settle(request.when, CLOCK)
        if not isinstance(schedule, Unclear):
            assert schedule.next_after(CLOCK.now, CLOCK) > CLOCK.now
            assert wording.schedule(schedule, CLOCK)


@given(
    st.sampled_from(["Europe/London", "America/New_York", "Australia/Lord_Howe"]),
    st.sampled_from([(3, 8), (3, 29), (4, 5), (10, 4), (10, 25), (11, 1)]),
    st.builds(time, st.integers(0, 3), st.sampled_from([0, 15, 30])),
)
def test_a_daily_reminder_comes_once_a_day_across_clock_changes(zone, friday, at):
    clock = Clock.reading(datetime(2030, *friday, 12, tzinfo=ZoneInfo(zone)))
    moment = clock.now
    for day in range(1, 5):
        moment = Schedule(unit="day", times=(at,)).next_after(moment, clock)
        local = clock.local(moment).replace(tzinfo=None)
        lateness = local - datetime.combine(clock.today + timedelta(day), at)
        assert lateness == timedelta() or (
            day == 2 and timedelta() < lateness <= timedelta(hours=1)
        )


@pytest.mark.parametrize(
    ("text", "expected"),
    {
        "take my pills": True,
        "Heart tablets": True,
        "take my Eliquis": True,
        "put in my eye drops": True,
        "Take your pills and ring Anna": True,
        "collect my prescription": False,
        "take my pills to the chemist": False,
        "charge my tablet": False,
        "take my umbrella": False,
        "drop the keys off": False,
    }.items(),
)
def test_what_is_medicine(text, expected):
    assert medicine.is_medicine(text) is expected


@pytest.mark.parametrize(
    "text",
    [
        "I haven't taken my pills",
        "I think I took my pills",
        "I took my pills yesterday",
        "I took my pills to the chemist",
        "I had my pills delivered",
        "I took half my pills",
        "I take my pills at eight",
        "I'll take my pills",
        "I took my pills?",
        "I used my tablet",
        "I've had no pills",
        "Yes but not the blue one",
    ],
)
def test_words_that_do_not_confirm_a_dose(text):
    assert answers.read_taken(text) is None
    assert answers.read_answer(text) not in (answers.Answer.DONE, answers.Answer.YES)
