import pytest
from hypothesis import given
from hypothesis import strategies as st

from companiond.naming import calls_by_name, without_name


@pytest.mark.parametrize(
    "text",
    [
        "Robin",
        "robin what time is it",
        "Hey Robyn tell me a joke",
        "What do you think, Robben?",
        "and now the weather. Robin, help!",
        "help Robin I've fallen",
    ],
)
def test_called(text):
    assert calls_by_name(text, "Robin")


@pytest.mark.parametrize(
    "text",
    ["", "The robin sings.", "Robin Hood rode out.", "Robin's late.", "Robbing, he said", "Ribbon"],
)
def test_not_called(text):
    assert not calls_by_name(text, "Robin")


def test_a_name_of_two_words():
    assert without_name("Mister Chips, go to sleep!", "Mister Chips") == "go to sleep"


@given(st.text(max_size=60), st.text(max_size=8))
def test_any_name_is_taken_as_text(text, name):
    assert not calls_by_name(text, name) or without_name(text, name) != without_name(text, "")
