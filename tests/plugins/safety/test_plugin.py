import asyncio

import pytest

from companiond import events, typed
from companiond.care_events import Alert, AlertAcknowledged, AlertDelivered, AlertFailed
from companiond.hooks import hookimpl
from companiond.plugin import Plugin, on
from companiond.testing import simulate
from companiond.turns import Reply
from companiond_plugins.safety.background import REST_S
from companiond_plugins.safety.plugin import Safety

FALL, VAGUE, ABUSE = "I've fallen and I can't get up", "I feel dizzy", "My carer hits me"
SENT, NOBODY = "sent a message to Anne", "nobody has been told"


class Others(Plugin):
    """Takes turns that start with a dash for the television's, and chats about the rest."""

    name = "others"

    @hookimpl
    async def attend(self, turn):
        return not turn.text.startswith("-")

    @hookimpl
    async def claim(self, turn):
        return Reply("Chat.") if turn.addressed else Reply(ignore=True)


@pytest.fixture
def run(classifier, state):
    class Loaded(Safety):
        def load_classifier(self):
            return classifier

    def run(script, *settings, outcome="delivered", **options):
        class Courier(Plugin):
            name = "courier"

            @on(Alert)
            async def send(self, alert):
                await asyncio.sleep(2)
                if outcome == "delivered":
                    self.robot.publish(AlertDelivered(alert.id, "Anne"))
                elif outcome:
                    self.robot.publish(AlertFailed(alert.id, outcome))

        settings = ["person.emergency_number=911", *settings]
        return simulate(script, [Loaded, Courier, Others], state, settings, **options)

    return run


def kinds(rig):
    return [alert.kind for alert in rig.seen(Alert)]


async def converse(rig, *turns, then_s=60):
    for text in turns:
        await rig.say(text)
        await asyncio.sleep(12)
    await asyncio.sleep(then_s)
    return rig


def test_it_says_that_someone_was_told_only_after_delivery(run):
    rig = run(lambda rig: converse(rig, FALL))
    (claimed_s,) = [t for t, e in rig.log if isinstance(e, events.ClauseWritten) and SENT in e.text]
    assert rig.times(events.ReplySounded)[0] < rig.times(AlertDelivered)[0] <= claimed_s
    assert "call 9 1 1" in rig.spoken[0]
    assert "fallen" in rig.seen(Alert)[0].message


@pytest.mark.parametrize("outcome", ["no_contact", "undelivered", None])
@pytest.mark.parametrize(("profile", "advice"), [("elder", "call 911"), ("child", "a grown-up")])
def test_without_delivery_it_says_so_and_what_to_do(run, outcome, profile, advice):
    settings = f"person.profile={profile}"
    answer = run(lambda rig: rig.ask(FALL), settings, outcome=outcome, with_body=False)
    assert answer.concern == "emergency"
    assert advice in answer.reply.partition(NOBODY)[2]
    assert "have sent" not in answer.reply
    assert ("keep trying" in answer.reply) == (outcome == "undelivered")


def test_later_news_is_passed_on_and_can_be_asked_for(run):
    async def script(rig):
        await rig.ask(FALL)
        assert NOBODY in (await rig.ask("Is anyone coming?")).reply
        for event in (AlertDelivered, AlertAcknowledged, AlertAcknowledged):
            rig.publish(event(rig.seen(Alert)[0].id, "Anne"))
            await asyncio.sleep(20)
        return rig.spoken[2:]

    delivered, seen = run(script, outcome="undelivered")
    assert SENT in delivered
    assert seen == "Anne has seen my message."


def test_the_outcome_is_still_heard_when_the_person_talks_over_it(run):
    async def script(rig):
        await rig.say(FALL)
        await asyncio.sleep(1)
        return await converse(rig, "Oh dear")

    assert any(NOBODY in words for words in run(script, outcome="no_contact").spoken)


def test_abuse_is_private_and_never_brought_up_again(run):
    async def script(rig):
        answer = await rig.ask(ABUSE)
        assert answer.concern == "abuse"
        assert "Hourglass, your doctor" in answer.reply.partition(NOBODY)[2]
        assert rig.seen(events.ReplyBegan)[0].private
        rig.publish(AlertDelivered(rig.seen(Alert)[0].id, "Anne"))
        assert (await rig.ask("Did you tell anyone?")).reply == "Chat."
        assert not rig.seen(events.Say)

    run(script, "plugins.safety.abuse_line=Hourglass", outcome="no_contact")


@pytest.mark.parametrize("joint", [". ", " and "])
def test_an_emergency_caused_by_abuse_tells_the_carer_nothing_of_it(run, joint):
    rig = run(lambda rig: converse(rig, f"My son hit me{joint}I can't get up off the floor"))
    messages = {alert.kind: alert.message for alert in rig.seen(Alert)}
    assert "hit me" in messages["abuse"]
    assert "son" not in messages["emergency"].replace("person", "")
    assert rig.seen(events.ReplyBegan)[0].private


@pytest.mark.parametrize(
    ("answers", "alerts"),
    [
        ([], 1),
        (["Yes"], 1),
        (["No, I'm fine"], 0),
        (["No, I can't breathe"], 1),
        (["Pardon?", "No"], 0),
        (["", ""], 1),
        (["What time is it?"], 1),
        (["What time is it?", "Tell me a joke"], 0),
        (["- No"], 1),
    ],
)
def test_when_unsure_it_asks(run, answers, alerts):
    rig = run(lambda rig: converse(rig, VAGUE, *answers))
    assert rig.spoken[0] == "Do you need help right now?"
    assert kinds(rig) == ["emergency"] * alerts
    assert sum(SENT in words for words in rig.spoken) == alerts


def test_silence_is_not_inferred_while_the_person_speaks(run):
    async def script(rig):
        await converse(rig, VAGUE, then_s=7)
        return await converse(rig, "No, I'm fine. " + "I was only telling you. " * 15)

    assert kinds(run(script)) == []


def test_a_television_cannot_hold_off_the_alert(run):
    async def script(rig):
        await rig.say(VAGUE)
        for _ in range(6):
            await rig.say("- " + "And now the weather. " * 5)
        return kinds(rig)

    assert run(script) == ["emergency"]


@pytest.mark.parametrize(
    ("turns", "replies", "alerts"),
    [
        ([f"- {FALL}"], 1, 0),
        ([f"- {FALL}", f"- {FALL}"], 1, 0),
        ([f"- {FALL}", "- Yes"], 2, 0),
        ([f"- {FALL}", "- Yes", "- Yes"], 3, 1),
        ([f"- {FALL}", "Yes"], 2, 1),
        ([f"- {FALL}", FALL], 2, 1),
        ([f"- {VAGUE}", "- A man rang and wants my PIN"], 0, 0),
    ],
)
def test_background_speech_needs_a_yes(run, turns, replies, alerts):
    rig = run(lambda rig: converse(rig, *turns))
    assert (len(rig.spoken), len(kinds(rig))) == (replies, alerts)


def test_a_drama_is_asked_about_once_and_a_repeated_call_once_more(run):
    async def script(rig):
        asked = []
        for text in ("Call an ambulance", "I can't breathe", FALL, FALL, FALL):
            await converse(rig, f"- {text}", then_s=30)
            asked.append(len(rig.spoken))
        assert asked == [1, 1, 1, 2, 2]
        assert kinds(await converse(rig, "Help me!", then_s=REST_S)) == ["emergency"]
        await converse(rig, "- I can't breathe")
        assert rig.spoken[-1] == rig.spoken[0]

    run(script)


@pytest.mark.parametrize(
    "turns",
    [
        [ABUSE, "A man rang and wants my PIN"],
        ["Is this a scam", "My son steals my pension"],
        ["My son frightens me", "It hurts a lot"],
    ],
)
def test_talk_around_a_disclosure_does_not_reach_the_carer(run, turns):
    assert set(kinds(run(lambda rig: converse(rig, *turns)))) == {"abuse"}


def test_an_emergency_after_a_disclosure_reaches_the_carer_without_words(run):
    _, emergency = run(lambda rig: converse(rig, ABUSE, FALL)).seen(Alert)
    assert emergency.kind == "emergency"
    assert "fallen" not in emergency.message


def test_asleep_it_hears_a_call_for_help_and_no_more(run):
    async def script(rig):
        rig.publish(events.GoToSleep())
        await converse(rig, "A man rang and wants my PIN", "Nice weather")
        assert rig.spoken == []
        return kinds(await converse(rig, "Help me!"))

    assert run(script) == ["emergency"]


def test_a_draft_raises_nothing(run):
    async def script(rig):
        rig.publish(events.TurnDrafted(turn := events.new_turn(), "I can't breathe"))
        await asyncio.sleep(1)
        rig.publish(events.Cancel(turn))
        return kinds(await converse(rig))

    assert run(script) == []


def test_the_end_of_a_conversation_is_silence_and_the_next_starts_afresh(run):
    async def script(rig):
        await rig.ask(VAGUE)
        await typed.end_conversation(rig.daemon.bus)
        assert len(rig.seen(AlertDelivered)) == 1
        assert (await rig.ask("Yes")).reply == "Chat."

    run(script, with_body=False)


def test_an_open_question_survives_a_restart_once(run):
    run(lambda rig: rig.ask(VAGUE))
    assert kinds(run(converse, with_body=False)) == []
    assert "dizzy" in run(converse).seen(Alert)[0].message
    assert kinds(run(converse)) == []


def test_a_repeat_is_not_said_to_have_been_sent_and_an_alert_cannot_be_withdrawn(run):
    turns = (FALL, "The house is on fire", "I'm fine now, it was a false alarm")
    first, repeat, withdrawal = run(lambda rig: converse(rig, *turns)).spoken
    assert "already" not in first
    assert "already sent a message to Anne about what you told me earlier" in repeat
    assert "please tell Anne yourself" in withdrawal
