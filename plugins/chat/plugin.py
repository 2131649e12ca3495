"""The `chat` plugin."""

import asyncio
import contextlib
import dataclasses
from collections.abc import AsyncGenerator

from pydantic import Field, HttpUrl, SecretStr

from companiond import events
from companiond.config import Config, Settings
from companiond.hooks import hookimpl
from companiond.plugin import Cancellable, Plugin, PluginSettings, on
from companiond.scheduler import Priority
from companiond.turns import Reply, Turn
from companiond_models import catalogue
from companiond_models.language import LanguageModel, Message
from companiond_models.model import Model
from companiond_plugins.chat.engines import Embedded, Server, ServerError
from companiond_plugins.chat.history import History
from companiond_plugins.chat.persona import persona

ASK_AGAIN = "Sorry, I didn't catch that. Could you say it again?"
SERVER_RETRY_S = 10
MAX_NOTE_CHARACTERS = 600
# Notes go ahead of the person's words, so a late change in them means rereading the whole turn.
NOTES_FROM_WORDS = 20


class ServerSettings(Settings):
    url: HttpUrl | None = None
    model: str = ""
    api_key: SecretStr = SecretStr("")


class ChatSettings(PluginSettings):
    model: str | None = None
    temperature: float = Field(0.3, ge=0, le=2)
    server: ServerSettings = ServerSettings()


class Chat(Plugin):
    name = "chat"
    Settings = ChatSettings
    order = 100
    settings: ChatSettings

    @classmethod
    def assets(cls, config: Config, settings: ChatSettings) -> list[Model]:
        return [catalogue.language_model(config.models.set, settings.model)]

    async def start(self) -> None:
        self._server: Server | None = None
        self._server_down = self._asked_again = False
        self._history = History()
        self._reading: Cancellable | None = None
        scheduler, server = self.robot.scheduler, self.settings.server
        folder = self.assets(self.robot.config, self.settings)[0].locate()
        model = await scheduler.run(
            lambda _: LanguageModel(folder, scheduler.threads), Priority.REPLY
        )
        self._embedded = Embedded(model, scheduler, self.settings.temperature)
        await self._embedded.read_ahead(await self._messages(Turn(0, "")))
        if server.url:
            url = str(server.url) + ("v1" if server.url.path == "/" else "")
            key = server.api_key.get_secret_value()
            self._server = Server(url, server.model, key, self.settings.temperature)

    async def stop(self) -> None:
        if self._server:
            await self._server.close()

    @hookimpl
    async def claim(self, turn: Turn) -> Reply:
        if not turn.text:
            return Reply(ignore=True) if self._asked_again else Reply(ASK_AGAIN, private=True)
        return Reply(self._answer(turn))

    @on(events.ReplyBegan, events.ReplyWritten, events.ReplyEnded, events.ConversationReset)
    async def remember(self, event: events.Event) -> None:
        match event:
            case events.ReplyBegan():
                if event.heard is not None:
                    self._asked_again = not event.heard
                # The model would copy a script such as "I have sent a message".
                if not (event.private or event.urgent):
                    self._history.begin(event.turn, event.heard)
                return
            case events.ReplyWritten() | events.ReplyEnded():
                self._history.record(event.turn, event.text)
                self._history.trim()
            case events.ConversationReset():
                self._history = History()
        self._read_ahead("")

    @on(events.WordsHeard)
    async def listen(self, event: events.WordsHeard) -> None:
        self._read_ahead(event.text)

    @on(events.TurnDrafted)
    async def weigh(self, draft: events.TurnDrafted) -> None:
        async def read() -> None:
            *earlier, last = await self._messages(Turn(draft.turn, draft.text))
            before, _, _ = last["content"].rpartition(draft.text)
            words = last | {"content": before + draft.text.rstrip(".?!,-… ")}
            ending = await self._embedded.ending([*earlier, last], [*earlier, words])
            self.robot.publish(events.TurnWeighed(draft.turn, ending))

        self._stop_reading()
        self._reading = self.robot.spawn(read())

    def _read_ahead(self, words: str) -> None:
        async def read() -> None:
            await self._embedded.read_ahead(await self._messages(Turn(0, words)))

        self._stop_reading()
        self._reading = self.robot.spawn(read())

    def _stop_reading(self) -> None:
        if self._reading:
            self._reading.cancel()

    async def _messages(self, turn: Turn) -> list[Message]:
        text = turn.text
        if not turn.typed:
            turn = dataclasses.replace(turn, text=" ".join(text.split()[:NOTES_FROM_WORDS]))
        if notes := " ".join(await self.robot.context(turn))[:MAX_NOTE_CHARACTERS]:
            text = f"({notes})\n{text}"
        return [*persona(self.robot.config), *self._history.messages(turn.id, text)]

    async def _answer(self, turn: Turn) -> AsyncGenerator[str, None]:
        if turn.typed:  # a spoken turn has been drafted, and `weigh` is reading it
            self._stop_reading()
        messages = await self._messages(turn)
        if self._server and not self._server_down:
            answered = False
            try:
                async with contextlib.aclosing(self._server.reply(messages)) as chunks:
                    async for chunk in chunks:
                        answered = True
                        yield chunk
                if answered:
                    return
                raise ServerError("it gave an empty reply")
            except ServerError as error:
                self._server_down = True
                self.robot.report(f"using the embedded model, not the server: {error}")
                self.robot.spawn(self._await_server(self._server))
                if answered:
                    raise
        async with contextlib.aclosing(self._embedded.reply(messages)) as chunks:
            async for chunk in chunks:
                yield chunk

    async def _await_server(self, server: Server) -> None:
        """Retried here, so that no turn has to wait to learn that it is still down."""
        while self._server_down:
            await asyncio.sleep(SERVER_RETRY_S)
            with contextlib.suppress(ServerError):
                async with contextlib.aclosing(
                    server.reply([{"role": "user", "content": "Hi"}])
                ) as chunks:
                    self._server_down = await anext(chunks, None) is None
        self.robot.report(None)
