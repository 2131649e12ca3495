import pytest
from hypothesis import given
from hypothesis import strategies as st

from companiond.clauses import ClauseSplitter


def split(chunks):
    splitter = ClauseSplitter()
    pieces = [piece for chunk in chunks for piece in splitter.feed(chunk)]
    return [piece.text for piece in pieces + splitter.flush()]


@pytest.mark.parametrize("size", [1, 2, 5, 1_000])
@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("**Hello** _there_ 😊👍🏽!", "Hello there!"),
        ("See [my garden](http://a.example/b.c) now.", "See my garden now."),
        ("# Ideas\n- soup\n2. `toast`", "Ideas. soup. toast"),
        ("It is <b>very</b> warm.", "It is very warm."),
        ("Good night.<|im_end|>\n<|im_start|>user", "Good night."),
        ("Well............. yes!!!", "Well. yes!"),
        ("... !!! ***", ""),
        ("Dr. Lee came at 8:30 with 1,000 or 3.5.", "Dr. Lee came at 8:30 with 1,000 or 3.5."),
    ],
)
def test_f12_f13_only_words_reach_the_voice_however_the_text_is_chunked(text, spoken, size):
    assert " ".join(split(text[i : i + size] for i in range(0, len(text), size))) == spoken


def test_the_first_piece_is_released_once_a_third_word_begins():
    splitter = ClauseSplitter()
    assert splitter.feed("I am") == []
    (piece,) = splitter.feed(" sorry")
    assert (piece.text, piece.after) == ("I am", "sorry")


@given(st.lists(st.text("ab1 .,!*_<>|[]()\n😊", max_size=6), max_size=30))
def test_every_piece_has_a_word_and_no_markup(chunks):
    for piece in split(chunks):
        assert any(character.isalnum() for character in piece)
        assert not set(piece) & set("*_<>|[]\n😊")


@given(st.lists(st.sampled_from([" tea", " owls", ",", ".", " I'm", "?"]), max_size=60))
def test_no_word_is_lost_or_doubled(chunks):
    def words(text):
        return text.replace(",", "").replace(".", "").replace("?", "").split()

    assert words(" ".join(split(chunks))) == words("".join(chunks))
