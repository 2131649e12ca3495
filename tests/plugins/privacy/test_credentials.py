import pytest

from companiond import events
from companiond.hooks import hookimpl
from companiond.plugin import Plugin
from companiond.testing import simulate
from companiond.turns import Reply
from companiond_plugins.privacy.credentials import NOT_KEPT, Secrets
from companiond_plugins.privacy.transcripts import KIND, Transcripts
from companiond_plugins.reminders.plugin import Reminders


class Talker(Plugin):
    name, order = "chat", 100

    @hookimpl
    async def claim(self, turn):
        return Reply("I see.")


class Warner(Plugin):
    name, order = "warner", 10

    @hookimpl
    async def claim(self, turn):
        return Reply("Hang up.", concern="scam") if "caller" in turn.text else None


def converse(state, *lines):
    """The last reply, whether chat's history may hold it, and the transcripts."""

    async def script(rig):
        replies = [(await rig.ask(line)).reply for line in lines]
        heard = [record["heard"] for record in rig.daemon.store.all(KIND).values()]
        return replies[-1], not rig.seen(events.ReplyBegan)[-1].private, heard

    plugins = [Warner, Secrets, Reminders, Talker, Transcripts]
    return simulate(script, plugins, state, with_body=False)


@pytest.mark.parametrize(
    "line",
    [
        "My PIN is 4821, remember that.",
        "The key safe code is 7734.",
        "4821 is my pin",
        "The code for the back door is seven seven three four.",
        "My card is 4000 1234 5678 9010.",
        "My password for the bank is tulip.",
        "Tulip is my email password.",
        "I changed my password to tulip.",
        "Remind me tomorrow at six that my PIN is 4821.",
        "What's my PIN?",
        "Can you remember the alarm code?",
    ],
)
def test_a_secret_is_refused_and_kept_nowhere(state, line):
    assert converse(state, line) == (NOT_KEPT, False, [])


@pytest.mark.parametrize(
    "line",
    [
        "I had a pin put in my hip in 1998.",
        "My post code is 90210.",
        "I can never remember my password.",
        "My password is too long.",
        "What is a PIN?",
        "I was born in 1941.",
    ],
)
def test_other_talk_is_left_alone(state, line):
    assert converse(state, line) == ("I see.", True, [line])


def test_a_number_that_follows_talk_of_a_pin_is_a_secret(state):
    first = "I have a new PIN."
    assert converse(state, first, "It's 4821.") == (NOT_KEPT, False, [first])


def test_a_warning_comes_first_and_still_leaves_no_transcript(state):
    reply, _, heard = converse(state, "I told a caller that my PIN is 4821.")
    assert (reply, heard) == ("Hang up.", [])


def test_a_reminder_about_a_password_is_set_and_like_any_leaves_no_transcript(state):
    reply, _, heard = converse(state, "Remind me to change my password at 5 pm.")
    assert "change your password" in reply
    assert heard == []
