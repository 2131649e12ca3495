"""Moves files and spoken requests."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companiond.errors import CompanionError
from companiond.hal.motion.state import BodyState
from companiond_plugins.motion.library import Library
from companiond_plugins.motion.requests import Plea, Requests

LIBRARY = Library()
REQUESTS = Requests(LIBRARY.moves, "Robin")
FILE = """postures:
  Arms Out:
    - {both_shoulder_roll: 90, both_elbow: 10}
    - {both_shoulder_roll: 45}
moves:
  fly:
    steps:
      - {posture: arms_out, seconds: 2}
"""


def read(tmp_path, content):
    path = tmp_path / "moves.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Library(path)


@pytest.mark.parametrize(
    "content", [FILE, FILE.replace("\n", "\r\n").encode("utf-8-sig"), FILE.upper().encode("utf-16")]
)
def test_a_file_is_fitted_to_the_body_however_it_was_saved(tmp_path, content):
    body = BodyState(ranges={"left_shoulder_roll": (0, 2), "right_shoulder_roll": (0, 2)})
    out, back = read(tmp_path, content).keyframes("fly", body)
    assert (out.pose, out.seconds) == (dict.fromkeys(body.ranges, math.pi / 4), 2)
    assert back.pose == {}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("both_elbow", "left_elbo", ["line 3", "'left_elbow'"]),
        ("90", "900", ["line 3", "180 degrees"]),
        ("90", ".nan", ["line 3", "number"]),
        ("90", "nan", ["line 3", "finite"]),
        ("both_elbow", "left_hand", ["line 3", "0 (shut)"]),
        ("arms_out,", "arms_ot,", ["line 8", "'arms_out'"]),
        ("seconds: 2", "seconds: 0", ["line 8", "0.1"]),
        ("seconds", "secnds", ["line 8", "'seconds'"]),
        ("    steps", "    stance: sit\n    steps", ["line 6", "either"]),
        ("    steps", "    if_touched: sit\n    steps", ["line 7", "no move with steps"]),
        ("Arms Out", "rest", ["line 2", "another name"]),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, old, new, expected):
    with pytest.raises(CompanionError) as error:
        read(tmp_path, FILE.replace(old, new))
    assert [part for part in expected if part not in str(error.value)] == []


def test_every_phrase_asks_for_its_own_move():
    for name, move in LIBRARY.moves.items():
        for phrase in move.phrases:
            assert REQUESTS.find(f"Robyn, will you {phrase} for me?") == [name], phrase


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I'm so happy. Can you dance? Please!", ["dance"]),
        ("Stand up and then wave.", ["stand", "wave"]),
        ("Stand still!", [Plea.KEEP_STILL]),
        ("Please don't move.", [Plea.KEEP_STILL]),
        ("You can move now.", [Plea.MOVE_AGAIN]),
    ],
)
def test_requests(text, expected):
    assert REQUESTS.find(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "I can't stand up.",
        "Help me stand up!",
        "I can't breathe.",
        "Don't wave.",
        "I need to sit down.",
        "Can I sit down?",
        "Good point.",
        "Sit down. That is what the nurse told me.",
        "Wave and ring my son.",
        "Can you go back to the story?",
        "Cheer me up.",
        "Remind me to stand up at three.",
    ],
)
def test_talk_about_moving_is_no_request(text):
    assert REQUESTS.find(text) == []


@given(
    st.text()
    | st.lists(st.sampled_from(["please", "and", "right", ".", "turn", "no"])).map(" ".join)
)
def test_no_other_text_asks_for_a_move(text):
    assert not any(isinstance(request, str) for request in REQUESTS.find(text))


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        ("fly: {phrases: [Stop], steps: [{posture: rest}]}", "'stop' must never start a move"),
        ("sit: {steps: [{posture: rest}]}", "`sit` is a stance"),
    ],
)
def test_an_owners_move_cannot_take_a_stop_or_a_stance(tmp_path, move, cause):
    (path := tmp_path / "moves.yaml").write_text(f"moves:\n  {move}\n")
    with pytest.raises(CompanionError, match=cause):
        Library(path)
