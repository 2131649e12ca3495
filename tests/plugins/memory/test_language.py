import pytest
from hypothesis import given
from hypothesis import strategies as st

from companiond_plugins.memory import corrections, questions, statements, words


@pytest.mark.parametrize(
    ("said", "facts"),
    [
        ("Well, I used to be a teacher.", ["I used to be a teacher"]),
        ("My wife and I met in Hull.", ["My wife and I met in Hull"]),
        ("My sister Joan and I went to Ely.", ["My sister Joan and I went to Ely"]),
        ("I like tea but my son likes beer.", ["I like tea", "My son likes beer"]),
        ("My niece is Ada. She's a vet.", ["My niece is Ada", "My niece Ada is a vet"]),
        ("I have a car. It is red.", ["I have a car, and it is red"]),
        ("My niece likes Elvis. He was great.", ["My niece likes Elvis"]),
        ("Did I tell you my son is a vet?", ["My son is a vet"]),
        ("My doctor is Dr. Patel. Do you know him?", ["My doctor is Dr. Patel"]),
        ("Fetch my slippers.", []),
        ("Remind me what my cat is called.", []),
        ("I have forgotten where my keys are.", []),
        ("I'm a bit tired.", []),
        ("I don't know.", []),
        ("If I had a dog I would walk it.", []),
        ("Paris is the capital of France.", []),
        ("I take two tablets at night.", []),
        ("My card is 4111 1111 1111 1111.", []),
    ],
)
def test_what_is_kept(said, facts):
    assert statements.told(said, None, ()) == facts


@pytest.mark.parametrize(
    ("fact", "said_back"),
    [
        ("I am fond of my garden.", "you are fond of your garden"),
        ("Joan and I lived in the US", "Joan and you lived in the US"),
        ("I was born above a mine", "you were born above a mine"),
        ("My father worked in a coal mine", "your father worked in a coal mine"),
        ("The red one is mine", "the red one is yours"),
    ],
)
def test_said_back(fact, said_back):
    assert words.addressed_back(fact) == said_back


PARTS = "I my My sister's sister Joan is called name not , . ? ' she her and what no Dr. 's it"


@given(st.text() | st.lists(st.sampled_from(PARTS.split())).map(" ".join))
def test_any_text_gives_only_facts_that_may_be_kept(text):
    subject = statements.Subject("my sister Joan", "sister")
    facts = statements.told(corrections.statement(text), subject, {"joan"})
    assert len(facts) <= statements.MAX_FACTS_PER_TURN
    assert all(words.addressed_back(fact) and not statements.refusal(fact) for fact in facts)
    asked = questions.parse(text, {"joan"})
    assert asked is None or asked.personal or not asked.certain
