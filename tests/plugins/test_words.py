import pytest

from companiond_models.recogniser import Transcript
from companiond_plugins.hearing.words import believed


@pytest.mark.parametrize(
    ("text", "no_speech", "confidence", "clear", "kept"),
    [
        ("Stop.", 0.36, -0.94, False, True),
        ("stuff.", 0.31, -2.76, True, True),
        ("Help!", 0.4, -1.5, False, True),
        ("Stop.", 0.8, -0.94, False, False),
        ("Just a minute.", 0.36, -0.94, False, False),
    ],
)
def test_a_faint_stop_or_help_gets_the_benefit_of_the_doubt(
    text, no_speech, confidence, clear, kept
):
    heard = Transcript(text, confidence=confidence, no_speech=no_speech)
    assert bool(believed(heard, clear).text) == kept
