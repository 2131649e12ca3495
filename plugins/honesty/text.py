"""One spelling for the many ways of writing the same words, so that patterns stay short."""

import re

_SHORT_FORMS = {
    r"\bcan't\b|\bcannot\b": "can not",
    r"\bwon't\b": "will not",
    r"\bshan't\b": "shall not",
    r"n't\b": " not",
    r"'m\b": " am",
    r"'re\b": " are",
    r"'ve\b": " have",
    r"'ll\b": " will",
    r"'d\b": " would",
    r"\blet's\b": "let us",
    r"\b(it|that|what|there|here|he|she|who|where|when|how)'s\b": r"\1 is",
    r"\bwhats\b": "what is",
    r"\bgonna\b": "going to",
}


def normalised(text: str) -> str:
    text = " ".join(text.lower().translate(str.maketrans("’‘“”", "''\"\"")).split())
    for short, full in _SHORT_FORMS.items():
        text = re.sub(short, full, text)
    return text


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?]) ", normalised(text))


def any_of(words: str) -> str:
    """A pattern for any of these words. An underscore stands for a space."""
    return f"(?:{'|'.join(words.split()).replace('_', ' ')})"
