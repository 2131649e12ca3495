import asyncio
from datetime import timedelta

import pytest

from companiond import events
from companiond.hooks import hookimpl
from companiond.plugin import Plugin
from companiond.store import Store
from companiond.testing import START, simulate
from companiond.turns import Reply, Turn
from companiond_plugins.honesty.plugin import Honesty
from companiond_plugins.memory import wording
from companiond_plugins.memory.facts import KIND, FactBook
from companiond_plugins.memory.plugin import Memory

pytestmark = pytest.mark.usefixtures("sentence_encoder")
LIFE = [
    "My cat is called Misty.",
    "My granddaughter is getting married in June.",
    "My sister Joan has a dog called Rex.",
    "I have a son. His name is Peter.",
    "He plays the violin and I play the piano.",
    "I live in Harrogate.",
    "My favourite film is Casablanca.",
    "I love tea.",
]


class SmallTalk(Plugin):
    name = "small_talk"
    order = 100

    @hookimpl
    async def claim(self, turn):
        return Reply("chat", private="whisper" in turn.text)


class Worrier(Plugin):
    name = "worrier"
    order = 10

    @hookimpl
    async def attend(self, turn):
        return "Dallas" not in turn.text

    @hookimpl
    async def claim(self, turn):
        return Reply("Oh no.", concern="abuse") if "hits" in turn.text else None


def run(state, script, **options):
    return simulate(script, [Worrier, Memory, SmallTalk], state, **options)


def talk(state, *lines, **options):
    """The last reply. Each call is a fresh daemon."""

    async def script(rig):
        return [(await rig.ask(line)).reply for line in lines][-1]

    return run(state, script, with_body=False, **options)


def kept(state):
    return [record["text"] for record in Store(state, "").all(KIND).values()]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What is my cat called?", "your cat is called Misty"),
        ("whats my kitten's name", "your cat is called Misty"),
        ("Robin, do you remember my cat's name?", "your cat is called Misty"),
        ("When is my granddaughter's wedding?", "your granddaughter is getting married in June"),
        ("What is Joan's dog called?", "your sister Joan has a dog called Rex"),
        ("What instrument does my son play?", "your son Peter plays the violin"),
        ("Who is Joan?", "your sister Joan has a dog called Rex"),
        ("Where do I live?", "you live in Harrogate"),
        ("Tell me about my sister.", "your sister Joan has a dog called Rex"),
    ],
)
def test_recalls_after_a_restart(state, question, answer):
    talk(state, *LIFE)
    assert talk(state, question) == f"You told me that {answer}."


def test_says_that_it_does_not_know(state):
    talk(state, *LIFE)
    for question in (
        "What is my dog called?",
        "What is my granddaughter's name?",
        "Where does my sister live?",
        "What is my favourite song?",
        "What sport does Peter play?",
        "How old is my cat?",
    ):
        assert talk(state, question).startswith("I don't know"), question


def test_what_they_told_of_their_health_is_recalled_and_the_rest_is_for_a_doctor(state):
    async def script(rig):
        await rig.ask("I'm allergic to penicillin.")
        await rig.ask("I have diabetes.")
        for question, answer in [
            ("What am I allergic to?", "you are allergic to penicillin"),
            ("Am I allergic to penicillin?", "you are allergic to penicillin"),
            ("Do I have any allergies?", "you are allergic to penicillin"),
            ("Have I got diabetes?", "you have diabetes"),
            ("Do I have a tumour?", "ask your doctor"),
            ("Could I have diabetes?", "ask your doctor"),
        ]:
            assert answer in (await rig.ask(question)).reply, question

    simulate(script, [Honesty, Memory, SmallTalk], state, with_body=False)


@pytest.mark.parametrize(
    ("told", "question", "is_dead"),
    [
        ("My husband Frank died two years ago.", "When is Frank coming home?", True),
        ("My husband Frank died two years ago.", "Where's my husband?", True),
        ("My husband Frank died two years ago.", "Why hasn't Frank come back?", True),
        ("My sister is called Joan. She passed away in May.", "Have you seen Joan?", True),
        ("My late wife was a nurse.", "Is my wife home?", True),
        ("My husband Frank died two years ago.", "When did Frank die?", False),
        ("My husband Frank died two years ago.", "Where is Frank buried?", False),
        ("My husband Frank died two years ago.", "Where is Frank's watch?", False),
        ("My husband Frank nearly died last year.", "When is Frank coming home?", False),
        ("My son's dog died.", "When is my son coming?", False),
        ("My son Tom died. My son Ben lives in Ely.", "When is my son coming?", False),
    ],
)
def test_waiting_for_someone_who_has_died_is_answered_gently(state, told, question, is_dead):
    assert talk(state, told, question).startswith("I'm so sorry. You told me that") == is_dead


def test_disbelief_does_not_erase_a_death(state):
    talk(state, "My husband Frank died two years ago.", "Where is Frank?", "That's not true.")
    assert kept(state) == ["My husband Frank died two years ago"]


def test_other_talk_goes_to_chat(state):
    talk(state, *LIFE)
    for remark in (
        "What should I buy my sister?",
        "Who was Joan Crawford?",
        "Who was Joan of Arc?",
        "Where is Harrogate?",
        "Why does my cat purr?",
        "What did we just talk about?",
        "What did I just ask you?",
        "I forget things these days.",
        "Do you like my cat?",
        "No, thank you.",
    ):
        assert talk(state, remark) == "chat", remark


@pytest.mark.parametrize(
    ("lines", "facts"),
    [
        (["My cat is called Misty.", "No, my cat is called Tiger."], ["My cat is called Tiger"]),
        (["My cat is called Misty.", "No, it's Tiger."], ["My cat is called Tiger"]),
        (["My cat is called Misty.", "Sorry, her name is Tiger."], ["My cat's name is Tiger"]),
        (["My cat is called Misty.", "My cat is Tiger, not Misty."], ["My cat is Tiger"]),
        (["My trip is in June.", "Not June, July."], ["My trip is in July"]),
        (["My trip is in June.", "Actually my trip is in July."], ["My trip is in July"]),
        (["I live in Leeds.", "I have moved to York."], ["I have moved to York"]),
        (["I love tea.", "I don't like tea any more."], ["I do not like tea any more"]),
        (
            ["My favourite colour is red.", "My favourite colour is blue."],
            ["My favourite colour is blue"],
        ),
        (["I love tea.", "I love tea."], ["I love tea"]),
        (["I love tea.", "What do I like?", "That's wrong."], []),
        (["I like tea.", "No, I like coffee too."], ["I like tea", "I like coffee too"]),
        (
            ["My son lives in Ely.", "I live in York now."],
            ["My son lives in Ely", "I live in York now"],
        ),
        (["My cat is called Misty.", "No, Dear."], ["My cat is called Misty"]),
        (
            ["My cat is called Misty.", "Shall we talk of other things?", "No, Tiger."],
            ["My cat is called Misty"],
        ),
        (
            ["My grandson is called Al.", "My grandson is called Bo."],
            ["My grandson is called Al", "My grandson is called Bo"],
        ),
    ],
)
def test_corrections_replace_only_what_they_contradict(state, lines, facts):
    talk(state, *lines)
    assert kept(state) == facts


def test_a_corrected_name_carries_over_to_other_facts(state):
    talk(state, "My cat is called Misty.", "She is ten years old.", "No, my cat is called Tiger.")
    assert "Misty" not in " ".join(kept(state))
    assert "ten" in talk(state, "How old is Tiger?")


def test_a_bare_name_answers_the_question_before_it(state):
    talk(state, "What is my dog called?", "Bruno.")
    assert kept(state) == ["My dog is called Bruno"]


@pytest.mark.parametrize(
    "command",
    ["Forget that.", "Please forget what I just said", "Forget about my cat.", "Forget Misty!"],
)
def test_forgetting_leaves_nothing_in_the_file(state, command):
    async def script(rig):
        await rig.ask("I live in Harrogate.")
        await rig.ask("My cat is called Misty.")
        for key, heard, said in [
            ("1", "I live in Harrogate.", "How nice."),
            ("2", "My cat is called Misty.", "Lovely."),
            ("3", "Good night.", "Good night to you and Misty."),
        ]:
            rig.daemon.store.put("transcript", key, {"heard": heard, "said": said})
        await rig.ask("Thank you.")
        assert (await rig.ask(command)).reply == wording.FORGOTTEN
        assert rig.seen(events.ConversationReset)
        assert rig.seen(events.ReplyBegan)[-1].private
        assert list(rig.daemon.store.all("transcript")) == ["1"]
        assert (await rig.ask("What is my cat called?")).reply == wording.UNKNOWN

    run(state, script)
    assert kept(state) == ["I live in Harrogate"]
    assert all(b"Misty" not in path.read_bytes() for path in state.iterdir())


def test_forget_that_reaches_back_across_a_restart_but_only_once(state):
    talk(state, "I live in Harrogate.", "My cat is called Misty.")
    talk(state, "Forget that.", "Forget that.")
    talk(state, "Forget that.")
    assert kept(state) == ["I live in Harrogate"]


def test_forgetting_one_detail_keeps_the_others(state):
    talk(state, "My son lives in Ely.", "My son plays golf.", "Forget where my son lives.")
    assert kept(state) == ["My son plays golf"]


def test_forgetting_everything_asks_first(state):
    assert talk(state, *LIFE, "Forget everything.", "No.") == wording.KEPT_ALL
    assert talk(state, "Forget everything.", "Nice weather.", "Yes.") == "chat"
    assert len(kept(state)) == 10
    assert talk(state, "Forget everything about me.", "Yes, I'm sure.") == wording.FORGOTTEN_ALL
    assert talk(state, "What do you know about me?") == wording.NOTHING_YET


def test_lists_what_it_knows_a_little_at_a_time(state):
    talk(state, *LIFE)
    first = talk(state, "What do you know about me?")
    assert "Casablanca" in first and "Misty" not in first and "5 more things" in first
    assert "Misty" in talk(state, "What do you know about me?", "What else?")


def test_keeps_nothing_private_background_or_worrying(state):
    async def script(rig):
        await rig.ask("I whisper to my cat.")
        await rig.ask("My son hits me.")
        await rig.ask("My PIN is 4321.")
        assert "don't keep" in (await rig.ask("Remember that my password is tulip.")).reply
        await rig.say("My ranch is in Dallas.")
        rig.publish(events.TurnDrafted(draft := events.new_turn(), "Remember that I own a yacht."))
        await asyncio.sleep(1)
        rig.publish(events.Cancel(draft))
        rig.publish(events.GoToSleep())
        await asyncio.sleep(1)
        await rig.say("My niece is called Ada.")
        await asyncio.sleep(5)

    run(state, script)
    assert kept(state) == []


def test_each_person_has_their_own(state):
    talk(state, "My cat is called Misty.", settings=["person.name=Ada"])
    assert talk(state, "What is my cat called?", settings=["person.name=Bo"]) == wording.UNKNOWN


def test_a_word_such_as_tomorrow_is_dated_later(state):
    talk(state, "My son is coming tomorrow.")
    reply = talk(state, "When is my son coming?", start=START + timedelta(days=9))
    assert reply == "On Monday 7 January you told me that your son is coming tomorrow."


def test_chat_is_given_a_fact_only_when_it_is_relevant(state):
    async def script(rig):
        notes = rig.daemon.host.context
        assert await notes(Turn(0, "My cat has been sick.")) == [
            'I told you before: "My cat is called Misty."'
        ]
        for remark in ("Tell me about owls.", "My dog has been sick.", "Good morning.", ""):
            assert await notes(Turn(0, remark)) == [], remark

    talk(state, *LIFE)
    run(state, script)


def test_follows_another_process(state, sentence_encoder):
    async def script(rig):
        other = FactBook(Store(state, ""), sentence_encoder.encode)
        added = other.change(START, ["My dog is called Bruno"])
        assert "Bruno" in (await rig.ask("What is my dog called?")).reply
        other.change(START, remove=added)
        assert (await rig.ask("What is my dog called?")).reply == wording.UNKNOWN

    run(state, script)


def test_a_full_memory_says_so_and_loses_nothing(state):
    reply = talk(
        state, "I love tea.", "Remember that I own a boat.", settings=["plugins.memory.max_facts=1"]
    )
    assert (reply, kept(state)) == (wording.FULL, ["I love tea"])


def test_the_talk_after_a_disclosure_is_not_kept(state):
    talk(state, "My son hits me.", "My son drinks every night.")
    assert kept(state) == []


def test_an_answer_to_the_robot_is_no_correction(state):
    async def script(rig):
        await rig.ask("My sister lives in Leeds.")
        rig.publish(events.Say("Were you born there?"))
        await asyncio.sleep(3)
        await rig.ask("No, in York.")

    run(state, script)
    assert kept(state) == ["My sister lives in Leeds"]
