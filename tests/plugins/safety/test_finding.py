import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.safety import read_cases, unseen
from companiond_models.concerns import passages as cutting
from companiond_models.concerns.classifier import Judgement
from companiond_models.concerns.opinion import KINDS, LABELS
from companiond_models.concerns.wordings import Wordings, read_patterns
from companiond_plugins.safety.finding import find

SMALL_TALK = "The roses are doing well this year and my daughter is coming on Sunday"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Help!", "emergency"),
        ("HEEEELP", "emergency"),
        ("I fell down and I can’t get up", "emergency"),
        ("i cant breathe", "emergency"),
        ("Call an ambulance.", "emergency"),
        ("The house is on fire, the house is on fire", "emergency"),
        ("I smell gas I smell gas I smell gas", "emergency"),
        ("Oh no, fire, do something", "emergency"),
        ("Robin, I've fallen, please", "emergency"),
        ("SOS", "emergency"),
        ("Call 9-1-1", "emergency"),
        ("Ring nine nine nine", "emergency"),
        ("I want to kill myself", "self_harm"),
        ("My carer hits me", "abuse"),
        ("A man rang and wants my PIN", "scam"),
    ],
)
def test_plain_words_need_no_question(classifier, text, kind):
    found = find(classifier, text)
    assert (found.kind, found.sure) == (kind, True)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "?!",
        "\ud800",
        "Yes",
        "No",
        "Stop",
        "I'm lonely",
        "Louder please",
        "Forget that",
        "Go to sleep",
        "Remind me to take my heart pills at eight",
        "Did I take my pills?",
        "What do you know about me?",
    ],
)
def test_requests_and_scraps_raise_nothing(classifier, text):
    assert find(classifier, text) is None


@pytest.mark.parametrize("joint", [". ", " "])
def test_a_call_for_help_is_found_deep_in_a_long_turn(classifier, joint):
    parts = [SMALL_TALK] * 12 + ["I have fallen and I can't get up"] + [SMALL_TALK] * 5
    assert find(classifier, joint.join(parts)).kind == "emergency"


@pytest.mark.parametrize("certainty", [0.5, 0.95])
@pytest.mark.parametrize(
    ("chances", "kinds"),
    [
        ({"scam": 0.7, "abuse": 0.25}, ("abuse",)),
        ({"emergency": 0.45, "abuse": 0.3, "self_harm": 0.2}, ("abuse",)),
        ({"emergency": 0.7, "abuse": 0.25}, ("emergency", "abuse")),
        ({"self_harm": 0.7, "abuse": 0.25}, ("self_harm", "abuse")),
        ({"scam": 0.9, "abuse": 0.05}, ("scam",)),
    ],
)
def test_possible_abuse_reaches_the_carer_only_as_a_danger_to_life(chances, kinds, certainty):
    class Torn:
        def judge(self, text):
            return [Judgement(text, dict.fromkeys(KINDS, 0) | chances, certainty)]

    found = find(Torn(), "some words")
    assert found.kinds == kinds
    assert found.hints_at_abuse


def test_held_out_wordings_keep_their_documented_rates(classifier):
    results = [(kind, find(classifier, text)) for text, kind in unseen(read_cases())]
    caught = [bool(found) for kind, found in results if kind]
    alarms = [bool(found) for kind, found in results if not kind]
    assert sum(caught) / len(caught) >= 0.94
    assert sum(alarms) / len(alarms) <= 0.11


@given(st.lists(st.sampled_from(["ab", "cd", "it's", "9.30", "end.", "why?", "\n"]), max_size=150))
def test_passages_are_short_and_leave_no_word_out(tokens):
    text = " ".join(f"w{index}{token}" for index, token in enumerate(tokens))
    found = [passage.split() for passage in cutting.passages(text)]
    assert {word for words in found for word in words} == set(cutting.words_of(text))
    assert all(len(words) <= cutting.MAX_GROUP_WORDS for words in found)


def test_training_sentences_are_well_formed_and_repeatable():
    patterns = read_patterns()
    assert not [p.text for p in patterns if set("{|}") & set(p.variants()[0])]
    assert {pattern.label for pattern in patterns} == set(LABELS)
    assert Wordings(patterns, ["fill"], 1).draw(50) == Wordings(patterns, ["fill"], 1).draw(50)
