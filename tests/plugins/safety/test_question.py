import pytest
from hypothesis import given
from hypothesis import strategies as st

from companiond_plugins.safety.answers import Answer, read_answer
from companiond_plugins.safety.finding import Finding
from companiond_plugins.safety.question import ASKING_S, MAX_TALK_S, Question, Step

ANSWERS = {
    Answer.YES: "Yes.|Oh, yes please, Robyn|Aye|I do|Please|I don’t know|No, I'm not all right|"
    "I think so|He does|Get someone",
    Answer.NO: "No.|No thank you|Nope|Know|I'm fine|I'm perfectly all right|Not really|"
    "Of course not|False alarm|It was the telly|I don't need help",
    Answer.UNCLEAR: "|Pardon?|Say that again|Yes, I'm fine|No, yes|Guess|I can't hear you",
    Answer.OTHER: "What time is it?|Nobody came today|I do like a scone|No one is here",
}


@pytest.mark.parametrize(
    ("text", "meaning"),
    [(text, meaning) for meaning, texts in ANSWERS.items() for text in texts.split("|")],
)
def test_answers(text, meaning):
    assert read_answer(text, "Robin") is meaning


def asked(background=False):
    question = Question("id", Finding("emergency", 0, "words"), background, wait_s=20)
    question.asked(1, 0)
    return question


@given(st.lists(st.tuples(st.sampled_from(Answer), st.booleans()), min_size=2, max_size=2))
def test_two_answers_always_settle_a_question(answers):
    question = asked()
    for answer, troubled in answers:
        step = question.step(answer, 3, addressed=True, troubled=troubled)
        assert (step is Step.DISMISS) == (answer is Answer.NO)
        if step is not Step.ASK_AGAIN:
            break
        question.asked(2, 5)
    assert step in (Step.ESCALATE, Step.DISMISS, Step.MOVE_ON)


@given(st.sampled_from(Answer), st.integers(0, 40), st.booleans(), st.booleans())
def test_background_talk_never_dismisses_and_only_a_short_yes_counts(
    answer, words, troubled, background
):
    step = asked(background).step(answer, words, addressed=False, troubled=troubled)
    agreed = Step.ASK_AGAIN if background else Step.ESCALATE
    assert step is (agreed if answer is Answer.YES and words <= 6 else Step.KEEP_WAITING)


@given(st.lists(st.floats(0, 200)), st.booleans())
def test_no_amount_of_talk_puts_the_alert_off_for_ever(speech_ends, speaking):
    question = asked()
    for end_s in sorted(speech_ends):
        question.speech_ended(end_s)
    assert not question.is_overdue(ASKING_S + 19, speaking)
    assert question.is_overdue(ASKING_S + 20 + MAX_TALK_S, speaking)
