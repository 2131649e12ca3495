import pytest
from hypothesis import given
from hypothesis import strategies as st

from companiond.cli.options import load
from companiond.config import load_config
from companiond.config.document import Document
from companiond.errors import CompanionError
from tests.conftest import ROOT

CLEAN = "person:\n  name: No\n  profile: child\nplugins:\n  tts:\n    volume: 2\n"


def read(tmp_path, content, *overrides):
    path = tmp_path / "config.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load(path, list(overrides)).config


def test_the_shipped_file_holds_the_defaults():
    assert load(ROOT / "config.yaml", []).config.model_dump() == load(None, []).config.model_dump()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("person", "Person").replace("child", "CHILD ").replace("tts", "TTS"),
        "---\n# a title\n\n" + CLEAN + "robot:\n\n",
    ],
)
def test_a_file_means_the_same_however_it_was_saved(tmp_path, content):
    config = read(tmp_path, content)
    assert (config.person.name, config.person.profile) == ("No", "child")
    assert config.plugins.tts.volume == 2


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("body: desktop\nperson:\n  nmae: Ada\n", ["line 3", "person.nmae", "'name'"]),
        ("person:\n  profile: eldr\n", ["line 2", "person.profile", "'elder'"]),
        ("plugins:\n\n  haering:\n", ["line 3", "no such plugin", "'hearing'"]),
        ("plugins:\n  tts:\n    volume: loud\n", ["line 3", "plugins.tts.volume", "number"]),
        ("plugins:\n  tts:\n    volume: nan\n", ["line 3", "finite"]),
        ("limits:\n  never: [walk]\n", ["line 2", "Choose from: stand, sit, travel."]),
        ("profile: child\n", ["line 1", "person.profile"]),
        ("body: desktp\n", ["line 1", "'desktop'"]),
        ("person:\n\tname: Ada\n", ["line 2", "tabs"]),
        ("person:\n  name: A\n  name: B\n", ["line 3", "twice"]),
        ("contacts:\n  - name: A\n   url: x\n", ["line 3", "indentation"]),
        ("contacts:\n  - name: A\n     url: x\n", ["line 3", "indentation"]),
        ("contacts:\n  - name: A\n - name: B\n", ["line 3", "indentation"]),
        ("contacts:\n  - name: A\n   - name: B\n", ["line 3", "indentation"]),
        ("person:\n   name: A\n  profile: child\n", ["line 3", "indentation"]),
        ("person:\n  name: Ada: Lady\n", ["line 2", "colon in quotes"]),
        ("person:\n  name: 'Ada' Byron\n", ["line 2", "pair of quotes"]),
        ("person: Ada\n", ["line 1", "section"]),
        ("- a list\n", ["line 1", "expected settings"]),
        (b"person:\n  name: Ren\xe9e\n", ["UTF-8"]),
        pytest.param("a: " + "x" * 1_000_000, ["256 kB"], id="huge"),
        pytest.param("a: " + "[" * 2_000 + "]" * 2_000, ["levels deep"], id="deep"),
        ("a: &a [*a, *a]\n", ["levels deep"]),
    ],
)
def test_an_error_names_the_key_the_line_and_the_nearest_spelling(tmp_path, content, expected):
    with pytest.raises(CompanionError) as error:
        read(tmp_path, content)
    assert [part for part in expected if part not in str(error.value)] == []


def test_set_overrides_the_file_and_is_blamed_for_its_own_mistakes(tmp_path):
    assert read(tmp_path, CLEAN, "Person.name=Ada: #1").person.name == "Ada: #1"
    with pytest.raises(CompanionError, match=r"--set: person\.profil: .*'profile'"):
        read(tmp_path, CLEAN, "person.profil=child")


@given(st.text("abody: -[]{}&*!?|>'\"#\n\t", max_size=40))
def test_any_text_is_a_config_or_a_clear_error(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.yaml"
    path.write_text(text)
    try:
        assert load_config(path, [], {}, ["desktop"]).body == "desktop"
    except CompanionError as error:
        assert "any.yaml, line" in str(error)


def test_times_stay_as_they_were_typed(tmp_path):
    (tmp_path / "times.yaml").write_text("at: [14:30, 08:30]")
    document = Document()
    document.read(tmp_path / "times.yaml")
    assert document.values == {"at": ["14:30", "08:30"]}
