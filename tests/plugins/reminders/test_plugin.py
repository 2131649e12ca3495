"""Conversations and days, on the real bus in virtual time."""

from asyncio import sleep

import pytest

from companiond import events
from companiond.care_events import Alert
from companiond.hooks import hookimpl
from companiond.plugin import Plugin

PILLS = "plugins.reminders.schedule=[{text: Take your pills, at: [10:21, 20:00]}]"
TEA = "plugins.reminders.schedule=[{text: Have some tea, at: %s}]"
CHECK_IN = "plugins.reminders.check_in=10:21"


def talk(*steps):
    """A number is minutes to wait. Anything else is said."""

    async def script(rig):
        for step in steps:
            await (rig.ask(step) if isinstance(step, str) else sleep(step * 60))
        assert rig.daemon.status()["plugins"]["reminders"]["problem"] is None
        return rig

    return script


def alerts(rig):
    return [alert.message for alert in rig.seen(Alert)]


@pytest.mark.parametrize("with_body", [True, False], ids=["run", "chat"])
def test_a_reminder_is_said_back_and_given_once(run, with_body):
    asking = talk("Robin, remind me to ring my sister in two minutes", 5, "Any reminders?")
    assert run(asking, with_body=with_body).spoken == [
        "All right. In 2 minutes, I'll remind you to ring your sister.",
        "Ada, this is your reminder to ring your sister.",
        "You have no reminders.",
    ]


@pytest.mark.parametrize(
    ("lines", "last"),
    [
        (["remind me to ring Sue at 8", "In the evening."], "Today at 8 o'clock in the evening"),
        (
            ["remind me", "to ring Sue", "tomorrow", "ten", "a.m."],
            "Tomorrow at 10 o'clock in the m",
        ),
        (["remind me to ring Sue at 8", "yes"], "I haven't set it yet. Is that 8"),
        (["remind me to ring Sue", "never mind", "at four"], "Chat."),
        (["remind me to ring Sue", 4, "at four"], "Chat."),
        (["remind me to go at 4", "no, five", "any reminders?"], "one reminder. Today at 5"),
        (["remind me to go at 4", "remind me to go at 4", "any reminders?"], "one reminder"),
        (["remind me to go at 4", "cancel that", "any reminders?"], "no reminders"),
        (["remind me to go at 4", "hello", "cancel that"], "Chat."),
        (["remind me to go at 4", "cancel the dentist reminder"], "haven't cancelled anything"),
        (
            [
                "remind me to go at 4",
                "remind me to sing at 5",
                "cancel my reminder",
                "the sing one",
            ],
            "I've cancelled the reminder to sing.",
        ),
    ],
)
def test_arranging(run, lines, last):
    assert last in run(talk(*lines), with_body=False).spoken[-1]


def test_a_draft_sets_nothing(run):
    async def script(rig):
        rig.publish(events.TurnDrafted(turn := events.new_turn(), "remind me to go at four"))
        await sleep(1)
        rig.publish(events.Cancel(turn))
        return await rig.ask("What are my reminders?")

    assert run(script).reply == "You have no reminders."


def test_a_failed_store_makes_no_promise_and_alerts(run):
    async def script(rig):
        rig.daemon.store._db.execute("PRAGMA query_only = ON")
        assert "could not do that" in (await rig.ask("remind me to go at four")).reply
        await sleep(60)
        return rig

    (message,) = alerts(run(script))
    assert "reminders cannot be given" in message


def test_a_carers_reminder_cannot_be_cancelled_by_voice(run):
    spoken = run(talk("Cancel all my reminders", 2), PILLS).spoken
    assert spoken[0].startswith("I can't cancel the reminder about your pills.")
    assert "Take your pills" in spoken[1]


def test_reminders_survive_restarts_and_belong_to_one_person(run):
    run(talk("remind me to ring Sue at 11am"))
    assert not run(talk(2), at="2030-01-07 10:59", person="Bob").spoken
    assert run(talk(1), at="2030-01-07 13:00").spoken == [
        "Ada, I'm sorry this is late. I was to remind you today at 11 o'clock in the morning to "
        "ring Sue."
    ]
    assert not run(talk(2), at="2030-01-07 13:02").spoken


def test_a_clock_set_back_does_not_double_a_reminder(run):
    assert len(run(talk(2), TEA % "10:21").spoken) == 1
    assert not run(talk(2), TEA % "10:21").spoken


def test_a_boot_with_the_clock_in_the_past_doubles_nothing(run):
    run(talk(2, "done"), PILLS)
    assert not run(talk(2), PILLS, at="1970-01-01 00:00").spoken
    rig = run(talk(2), PILLS, at="2030-01-07 10:30")
    assert not (rig.spoken or alerts(rig))


def test_a_clock_that_was_years_fast_does_not_silence_reminders(run):
    run(talk(0.1), TEA % "10:40", at="2040-01-01 00:00")
    assert len(run(talk(21), TEA % "10:40").spoken) == 1


@pytest.mark.parametrize("day", ["2030-03-31", "2030-10-27"])
def test_a_time_that_the_clocks_skip_or_repeat_is_given_once(run, day):
    rig = run(talk(100), TEA % "1:30", at=f"{day} 00:58")
    assert [round(time / 60) for time in rig.times(events.Say)] == [32]


def test_a_reminder_keeps_its_local_time_into_summer(run):
    run(talk("remind me every morning at eight to feed the cat"), at="2030-03-30 09:00")
    rig = run(talk(3), at="2030-03-31 07:58")
    assert [round(time / 60) for time in rig.times(events.Say)] == [2]
    assert rig.spoken == ["Ada, this is your reminder to feed the cat."]


def test_a_reminder_waits_for_a_broken_speaker(run):
    async def script(rig):
        rig.speaker.problem = "unplugged"
        await sleep(300)
        rig.speaker.problem = None
        return await talk(3)(rig)

    assert run(script, TEA % "10:21").spoken == ["Ada, this is your reminder: Have some tea."]


def test_a_late_reminder_waits_for_the_end_of_the_quiet_hours(run):
    run(talk(0.1), TEA % "18:00")
    rig = run(talk(5), TEA % "18:00", at="2030-01-08 06:57")
    assert [round(time / 60) for time in rig.times(events.Say)] == [3]


def test_an_hourly_reminder_rests_at_night(run):
    rig = run(talk("remind me every 5 minutes to drink", 20), at="2030-01-07 21:52")
    assert len(rig.seen(events.Say)) == 1


def test_unanswered_medicine_is_asked_about_and_then_alerted(run):
    rig = run(talk(35, "I've taken my tablets", "Did I take my pills?"), PILLS)
    asking = (
        "Ada, today at 10:21 in the morning you had a reminder about your pills. Have you taken it?"
    )
    assert rig.spoken == [
        "Ada, this is your reminder: Take your pills. Please tell me when you have taken it.",
        asking,
        asking,
        "I wasn't sure about your reminder, so I've sent a message to Anna.",
        "Thank you. I've noted that you've taken your pills.",
        "You told me today at 10:55 in the morning that you had taken your pills.",
    ]
    what = 'the reminder "Take your pills", due at 10:21 on Monday 7 January.'
    assert alerts(rig) == [
        f"Ada has not answered {what} Please get in touch.",
        f"Ada has now confirmed {what}",
    ]
    assert round(rig.times(Alert)[0] / 60) == 31


@pytest.mark.parametrize(
    ("steps", "confirmed"),
    [
        (["Done"], True),
        (["Yes, I've just taken them, thank you"], True),
        (["yes", "yes"], True),
        (["not yet", 3, "I have"], True),
        (["Nice day", "I've taken them", "yes"], True),
        ([10, "yes"], True),
        (["Done", "No, I haven't taken them"], False),
        (["yes"], False),
        (["OK", "thank you"], False),
        (["I took my pills last night"], False),
        (["I took my evening pills"], False),
        (["I took my pills earlier"], False),
        (["I've had my insulin"], False),
        ([10, "I think so"], False),
        ([10, "no"], False),
        ([10, "Nice day", "yes"], False),
        ([10, "remind me to go at four", "yes"], False),
        (["remind me to go in 11 minutes", 11.5, "yes"], False),
        (["remind me again in five minutes"], False),
    ],
)
def test_only_a_clear_answer_confirms_a_dose(run, steps, confirmed):
    quick = ["plugins.reminders.alert_minutes=14"]
    rig = run(
        talk(1.5, *steps, 14 - sum(s for s in steps if not isinstance(s, str))), PILLS, *quick
    )
    assert bool(alerts(rig)) is not confirmed
    assert sum("take your pills" in words.lower() for words in rig.spoken) == 1


def test_the_television_neither_confirms_nor_sets(run):
    class Television(Plugin):
        name = "television"

        @hookimpl
        async def attend(self):
            return False

    async def script(rig):
        await sleep(90)
        for line in ("I've taken my pills", "remind me to go at four"):
            await rig.say(line)
            await sleep(5)
        return await rig.ask("Did I take my pills?")

    assert run(script, PILLS, plugins=[Television]).reply.startswith("You haven't told me")


def test_medicine_is_never_called_for_twice(run):
    assert "Take your" in run(talk(1.04), PILLS).seen(events.Say)[0].text  # stopped in mid-sentence
    assert run(talk(1), PILLS, at="2030-01-07 10:23").spoken[0].endswith("Have you taken it?")


def test_medicine_taken_early_is_asked_about_and_the_next_dose_is_not_excused(run):
    spoken = run(talk("I have taken my pills", 2, "yes"), PILLS).spoken
    assert spoken[1].endswith("Have you taken it?")
    evening = run(talk(2, "Have I had my tablets?"), PILLS, at="2030-01-07 19:59").spoken
    assert "Take your pills" in evening[0]
    assert "haven't told me that you took your pills, due today at 8 o'clock" in evening[1]


def test_yesterdays_dose_is_not_todays(run):
    run(talk("I took my pills"))
    (answer,) = run(talk("I can't remember if I took my pills"), at="2030-01-08 09:00").spoken
    assert answer.startswith("I have no note that you took your pills today. You told me yesterday")


def test_doses_missed_while_off_are_one_question_and_an_alert(run):
    run(talk(0.1), PILLS)
    rig = run(talk(0.5, "no"), PILLS, at="2030-01-09 15:00")
    assert rig.spoken[0].endswith("Have you taken it?")
    assert "ask your carer or pharmacist" in rig.spoken[1]
    assert ["missed this 4 times" in message for message in alerts(rig)] == [True]


def test_an_alert_that_fell_due_while_off_is_raised_once(run):
    run(talk(2), PILLS)
    assert len(alerts(run(talk(2), PILLS, at="2030-01-07 12:00"))) == 1
    assert not alerts(run(talk(2), PILLS, at="2030-01-07 12:05"))


@pytest.mark.parametrize("answer", ["OK", "I've locked the door"])
def test_something_important_that_is_no_medicine(run, answer):
    door = "plugins.reminders.schedule=[{text: Lock the door, at: 10:21, important: yes}]"
    rig = run(talk(2, answer, 3), door, "plugins.reminders.alert_minutes=3")
    assert rig.spoken[1].startswith("Thank you.")
    assert not alerts(rig)


def test_snoozing(run):
    rig = run(talk(1.5, "Remind me again in 2 minutes", 3), TEA % "10:21")
    assert rig.spoken[2] == rig.spoken[0]


def test_any_word_answers_the_check_in(run):
    rig = run(talk(2, "Not bad", 31), CHECK_IN)
    assert rig.spoken == ["Ada, how are you today?", "Chat."]
    assert not alerts(rig)


def test_an_unanswered_check_in_is_alerted_even_asleep(run):
    async def script(rig):
        rig.publish(events.GoToSleep())
        return await talk(33, "wake up")(rig)

    rig = run(script, CHECK_IN)
    assert ["first say: wake up" in words for words in rig.spoken[:4]] == [True] * 3 + [False]
    assert [alert.kind for alert in rig.seen(Alert)] == ["check_in", "check_in"]
    assert "has not answered the check-in" in alerts(rig)[0]
    assert "has now answered" in alerts(rig)[1]


@pytest.mark.parametrize(
    ("settings", "with_body", "asked"),
    [
        ([], True, True),
        ([], False, False),
        (["person.profile=child"], True, False),
        (["quiet_hours=9:00-11:00"], True, False),
    ],
)
def test_who_is_checked_on_by_default(run, settings, with_body, asked):
    default = "plugins.reminders.check_in="
    rig = run(talk(2), default, *settings, at="2030-01-07 09:59", with_body=with_body)
    assert bool(rig.spoken) is asked
