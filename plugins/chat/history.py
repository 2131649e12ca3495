"""The recent conversation, as it was actually spoken."""

from dataclasses import dataclass

from companiond_models.language import Message

MAX_CHARACTERS = 1_300
# Trimming makes the model reread what is kept, so it is done seldom and by a lot.
TRIM_TO_CHARACTERS = 650
# Each message also costs the template's own tokens.
EXCHANGE_OVERHEAD = 40


@dataclass
class Exchange:
    turn: int
    heard: str | None
    said: str = ""

    @property
    def size(self) -> int:
        return len(self.heard or "") + len(self.said) + EXCHANGE_OVERHEAD


class History:
    def __init__(self) -> None:
        self._exchanges: list[Exchange] = []

    def begin(self, turn: int, heard: str | None) -> None:
        self._exchanges.append(Exchange(turn, heard))

    def record(self, turn: int, said: str) -> None:
        for exchange in self._exchanges:
            if exchange.turn == turn:
                exchange.said = said

    def trim(self) -> None:
        if self._size() > MAX_CHARACTERS:
            while len(self._exchanges) > 1 and self._size() > TRIM_TO_CHARACTERS:
                del self._exchanges[0]

    def messages(self, turn: int, text: str) -> list[Message]:
        """The conversation up to this turn, ending in its text. Roles strictly alternate."""
        messages: list[Message] = []
        for exchange in self._exchanges:
            if exchange.turn != turn:
                _append(messages, "user", exchange.heard or "")
                _append(messages, "assistant", exchange.said)
        if messages and messages[0]["role"] == "assistant":
            messages.insert(0, {"role": "user", "content": "Hello."})
        _append(messages, "user", text)
        if not messages or messages[-1]["role"] != "user":
            messages.append({"role": "user", "content": ""})
        return messages

    def _size(self) -> int:
        return sum(exchange.size for exchange in self._exchanges)


def _append(messages: list[Message], role: str, content: str) -> None:
    if content and messages and messages[-1]["role"] == role:
        messages[-1]["content"] += f" {content}"
    elif content:
        messages.append({"role": role, "content": content})
