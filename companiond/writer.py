"""Turn one reply's words into guarded clauses on the bus."""

from collections.abc import Awaitable, Callable

from companiond.clauses import ClauseSplitter, Piece
from companiond.events import ClauseWritten, Event
from companiond.turns import Block, Clause, Turn, Verdict

MAX_SENTENCES = 2
# A first sentence this long is a whole reply.
ENOUGH_WORDS = 22
MAX_GENERATED_CHARACTERS = 500
MAX_SCRIPTED_CHARACTERS = 5_000

Guard = Callable[[Clause], Awaitable[Verdict | None]]


class ReplyWriter:
    def __init__(self, turn: Turn, publish: Callable[[Event], None], guard: Guard | None) -> None:
        self.blocked = False
        self._turn, self._publish, self._guard = turn, publish, guard
        self._written: list[str] = []
        self._splitter = ClauseSplitter()
        self._sentence: list[str] = []
        self._held: list[str] = []
        self._before = ""
        self._sentences = self._characters = 0

    @property
    def text(self) -> str:
        return " ".join(self._written)

    @property
    def full(self) -> bool:
        """Whether more generated text would go unused."""
        words = len(self.text.split())
        at_sentence_end = bool(self._sentences) and not self._sentence
        said_enough = at_sentence_end and (
            self._sentences >= MAX_SENTENCES or words >= ENOUGH_WORDS
        )
        return self.blocked or said_enough

    async def generate(self, chunk: str) -> bool:
        """Take the next chunk from a model, and say whether to go on."""
        chunk = chunk[: MAX_GENERATED_CHARACTERS - self._characters]
        self._characters += len(chunk)
        for piece in self._splitter.feed(chunk):
            if not self.full:
                await self._offer(piece, piece.ends_sentence, generated=True)
        # Only silence is worth asking the guards so often.
        self._splitter.word_by_word = bool(self._held and not self._written)
        exhausted = self._splitter.finished or self._characters >= MAX_GENERATED_CHARACTERS
        return not (self.full or exhausted)

    async def finish_generating(self) -> None:
        rest = self._splitter.flush() or [Piece("")] * bool(self._held)
        if rest and not self.full:
            await self._offer(rest[0], complete=True, generated=True)

    async def recite(self, script: str) -> None:
        pieces = _split(script)
        self.blocked = False
        for index, piece in enumerate(pieces, start=1):
            if not self.blocked:
                await self._offer(piece, piece.ends_sentence or index == len(pieces), False)

    def recite_unguarded(self, script: str) -> None:
        self._before = ""
        self._sentence, self._held = [], []
        for piece in _split(script):
            self._write(piece)

    async def _offer(self, piece: Piece, complete: bool, generated: bool) -> None:
        self._sentence.append(piece.text)
        self._held.append(piece.text)
        clause = Clause(self._turn, " ".join(self._sentence).strip(), complete, generated)
        verdict = await self._guard(clause) if self._guard else None
        if isinstance(verdict, Block):
            self.blocked = True
            self.recite_unguarded(verdict.instead)
        elif verdict is None:
            self._write(Piece(" ".join(self._held).strip(), piece.after))
            self._held = []
            if complete:
                self._sentence = []
                self._sentences += 1

    def _write(self, piece: Piece) -> None:
        self._written.append(piece.text)
        self._publish(ClauseWritten(self._turn.id, piece.text, self._before, piece.after))
        self._before = piece.text if piece.after else ""


def _split(script: str) -> list[Piece]:
    splitter = ClauseSplitter(split_early=False)
    return splitter.feed(script[:MAX_SCRIPTED_CHARACTERS]) + splitter.flush()
