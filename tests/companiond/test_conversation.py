import asyncio

import pytest

from companiond import events
from companiond.conversation import FALLBACK
from companiond.hooks import hookimpl
from companiond.plugin import Plugin, on
from companiond.testing import simulate
from companiond.turns import Block, Hold, Reply


def talker(*scripts, gap_s=0.05):
    """A chat plugin whose model gives these replies in turn: words, errors or seconds of delay."""
    remaining = list(scripts)

    class Talker(Plugin):
        name, order, written = "talker", 100, 0

        @hookimpl
        async def claim(self, turn):
            async def stream(script):
                for step in script:
                    await asyncio.sleep(step if isinstance(step, int) else gap_s)
                    if isinstance(step, Exception):
                        raise step
                    if isinstance(step, str):
                        Talker.written += 1
                        yield step

            return Reply(stream(remaining.pop(0)))

    return Talker


def words(text):
    return [f" {word}" for word in text.split()]


def replies(state, plugins, *turns):
    async def script(rig):
        return [(await rig.ask(turn)).reply for turn in turns]

    return simulate(script, plugins, state)


@pytest.mark.parametrize("failure", [[], ["...", "😊"], [RuntimeError("broken")], [3_600]])
def test_f9_a_model_that_gives_nothing_gets_a_fallback_and_the_next_turn_works(state, failure):
    assert replies(state, [talker(failure, ["Hello."])], "One", "Two") == [FALLBACK, "Hello."]


def test_f13_a_reply_is_capped(state):
    sentences, endless = replies(state, [talker(["Yes. "] * 99, [" and on"] * 9_999)], "A", "B")
    assert sentences == "Yes. Yes."
    assert 100 < len(endless) <= 500


def test_a_draft_is_silent_and_has_no_effect_until_its_turn_ends(state):
    done = []

    class Lamp(Plugin):
        name = "lamp"

        @hookimpl
        async def claim(self, turn):
            async def switch():
                done.append(turn.id)
                return "It is on."

            return Reply("One moment.", commit=switch)

    async def script(rig):
        for turn, outcome in ((-1, events.Cancel(-1)), (-2, events.TurnEnded(-2, "Lamp on"))):
            rig.publish(events.TurnDrafted(turn, "Lamp on"))
            await asyncio.sleep(5)
            assert (done, rig.speaker.sounded_at) == ([], [])
            rig.publish(outcome)
        await asyncio.sleep(5)
        return rig.spoken

    assert simulate(script, [talker(), Lamp], state) == ["One moment. It is on."]
    assert done == [-2]


def test_f11_a_stop_ends_the_writing_and_late_sound_is_never_played(state):
    model = talker(words("one two three four five six seven eight nine ten " * 4), gap_s=0.2)

    async def script(rig):
        await rig.say("Count")
        await asyncio.sleep(1.45)
        rig.publish(events.Stop())
        await asyncio.sleep(0.05)
        before = len(rig.speaker.sounded_at), model.written
        rig.publish(rig.seen(events.Play)[0])
        await asyncio.sleep(20)
        assert (len(rig.speaker.sounded_at), model.written) == before
        return rig.spoken

    assert simulate(script, [model], state) == ["one two"]


class Censor(Plugin):
    name = "censor"

    @hookimpl
    async def guard(self, clause):
        if "boom" in clause.sentence:
            raise RuntimeError("broken")
        if "pills" in clause.sentence:
            return Block("I cannot fetch things.")
        return Hold() if clause.sentence.startswith("I will") and not clause.complete else None


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("Of course. I will go and bring your pills.", "Of course. I cannot fetch things."),
        ("I will stay here and talk with you", "I will stay here and talk with you"),
        ("It goes boom.", FALLBACK),
    ],
)
def test_a_guard_holds_blocks_and_fails_closed(state, written, spoken):
    assert replies(state, [talker(words(written)), Censor], "Hello") == [spoken]


def test_an_announcement_waits_for_the_person_and_an_urgent_one_goes_first(state):
    async def script(rig):
        rig.publish(events.SpeechStarted())
        rig.publish(events.Say("It is time for tea."))
        await asyncio.sleep(3)
        assert rig.speaker.sounded_at == []
        rig.publish(events.Say("Help is coming.", urgent=True))
        await asyncio.sleep(0.1)
        rig.publish(events.SpeechDismissed())
        await asyncio.sleep(10)
        return rig.spoken

    assert simulate(script, [], state) == ["Help is coming.", "It is time for tea."]


def test_a_plugin_that_raises_is_shown_in_status_and_restarted(state):
    class Fragile(Plugin):
        name = "fragile"

        @on(events.WordsHeard)
        async def handle(self, event):
            self.robot.publish(events.Say(f"{1 / int(event.text):.0f} it is."))

    async def script(rig):
        rig.publish(events.WordsHeard("0"))
        rig.publish(events.WordsHeard("1"))
        await asyncio.sleep(5)
        return rig.daemon.status(), rig.spoken

    status, spoken = simulate(script, [Fragile], state)
    assert not status["healthy"]
    assert status["plugins"]["fragile"]["restarts"] == 1
    assert "division by zero" in status["plugins"]["fragile"]["problem"]
    assert spoken == ["1 it is."]
