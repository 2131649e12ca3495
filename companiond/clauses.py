"""Cut text, as it is being written, into plain pieces that a voice can start on."""

import re
import unicodedata
from dataclasses import dataclass

# A clause that runs on is split after this many words: soon at first, so that the voice can
# start, and later once there is sound in hand to cover the wait.
PIECE_WORDS = (2, 4, 8, 20)
MAX_TAG_CHARACTERS = 200

_CONTROL_TOKEN = re.compile(r"<\||</s>|\[/?INST\]")
_OPEN_MARKUP = re.compile(r"<[^\s<>][^<>]*$|<$|\[[^\]]*$|\[[^\]]*\](\([^)]*)?$")
_MARKUP = re.compile(r"<[^\s<>][^<>]*>|(?<=\])\([^)]*\)|(?<=\n)\s*(?:[-+•]|\d+[.)])\s")
_BREAK = re.compile(r"""[.!?…,;:—]+["'”’)*_]*|(?<=\S)[ \t]*(?=\n)""")
_NO_BREAK_AFTER = re.compile(r"\b(?:Mrs?|Ms|Dr|St|Prof|vs|e\.g|i\.e|[A-HJ-Zapei])$|\n\s*\d+$")
_WORD_START = re.compile(r"\s+(?=[^\w\s]*\w)")


@dataclass(frozen=True)
class Piece:
    text: str
    after: str = ""  # the next words, where a clause is split

    @property
    def ends_sentence(self) -> bool:
        return self.text.rstrip("\"'”’)").endswith((".", "!", "?"))


def plain(text: str) -> str:
    """The words of `text`, without markup, emoji or runs of punctuation."""
    text = re.sub(r"[*`~#\[\]]", "", _MARKUP.sub(" ", text).replace("…", "."))
    text = "".join(" " if _is_unspeakable(character) else character for character in text)
    text = re.sub(r"([.!?,;:])[\s.!?,;:]*[.!?,;:]", r"\1", text)
    text = re.sub(r" (?=[.!?,;:](?!\d))", "", " ".join(text.split())).lstrip(".!?,;:— ")
    return text if any(character.isalnum() for character in text) else ""


def _is_unspeakable(character: str) -> bool:
    kind = unicodedata.category(character)
    is_symbol = kind in ("So", "Sk", "Me") and character != "°"
    return is_symbol or kind[0] == "C" or character in "_|<>{}\\•\ufe0e\ufe0f"


class ClauseSplitter:
    def __init__(self, split_early: bool = True) -> None:
        self.finished = False  # a control token ends the text
        self.word_by_word = False  # while the last piece is being held back
        self._text = "\n"
        self._pieces = 0 if split_early else len(PIECE_WORDS)

    def feed(self, chunk: str) -> list[Piece]:
        if not self.finished:
            self._text, *rest = _CONTROL_TOKEN.split(self._text + chunk, maxsplit=1)
            self.finished = bool(rest)
        pieces = []
        while (cut := self._next_cut()) is not None:
            end, splits_clause = cut
            text, self._text = plain(self._text[:end]), self._text[end:]
            if text:
                self._pieces += not self.word_by_word
                if self._text.startswith("\n") and text[-1].isalnum():
                    text += "."
                ahead = plain(self._settled()).split()[:2] if splits_clause else []
                pieces.append(Piece(text, " ".join(ahead)))
        return pieces

    def flush(self) -> list[Piece]:
        text, self._text = plain(re.sub(r"<[^\s<>]*$", "", self._text)), ""
        return [Piece(text)] if text else []

    def _settled(self) -> str:
        """The text up to any markup that has opened and not yet closed."""
        opened = _OPEN_MARKUP.search(self._text, max(0, len(self._text) - MAX_TAG_CHARACTERS))
        return self._text[: opened.start()] if opened else self._text

    def _next_cut(self) -> tuple[int, bool] | None:
        text = self._settled()
        # Blanked to the same length, so that no cut falls inside a link or a tag.
        text = re.sub(r"\[[^\]]*\]\([^)]*\)|<[^\s<>][^<>]*>", lambda m: "x" * len(m[0]), text)
        end = next((m.end() for m in _BREAK.finditer(text) if _is_break(text, m)), None)
        most = 1 if self.word_by_word else PIECE_WORDS[min(self._pieces, len(PIECE_WORDS) - 1)]
        starts = [m.start() for m in _WORD_START.finditer(text, 0, end or len(text)) if m.start()]
        # A word or two before the clause's end are not worth a piece of their own.
        if len(starts) >= most + (2 if end else 0):
            return starts[most - 1], True
        return (end, False) if end else None


def _is_break(text: str, match: re.Match[str]) -> bool:
    before, following = text[: match.start()], text[match.end() : match.end() + 1]
    if following == "\n":
        return True
    if match[0] == "." and _NO_BREAK_AFTER.search(before):
        return False
    if before[-1:].isdigit() and match[0] in ".,:":  # 3.5, 1,000 and 8:30 are one word
        return following.isspace()
    return not following.isalnum() or match[0] != "."
