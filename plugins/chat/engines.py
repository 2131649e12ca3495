"""Two places that a reply can come from, each with the same `reply` method."""

import asyncio
import functools
import json
from collections.abc import AsyncGenerator, Sequence

import aiohttp

from companiond.scheduler import Priority, Scheduler
from companiond_models.language import CAPACITY, LanguageModel, Message

MAX_REPLY_TOKENS = 80
CONNECT_S = 1
SERVER_PATIENCE_S = 4


class Embedded:
    def __init__(self, model: LanguageModel, scheduler: Scheduler, temperature: float) -> None:
        self._model, self._scheduler, self._temperature = model, scheduler, temperature
        # There is one cache. Reading another prompt during a reply would rewind it at every token.
        self._cache = asyncio.Lock()
        self._answering: list[int] = []

    async def read_ahead(self, messages: Sequence[Message]) -> None:
        """Read a prompt whose last message is unfinished, while nothing else wants the cores."""
        await self._read(self._prompt(messages, unfinished=True), Priority.IDLE)

    async def ending(self, messages: Sequence[Message], words: Sequence[Message]) -> float:
        """How likely a clause ends after `words`, learnt while reading `messages` for a reply."""
        await self._read(self._prompt(messages, unfinished=False), Priority.REPLY)
        weigh = functools.partial(self._model.ending, self._prompt(words, unfinished=True))
        return await self._scheduler.run(weigh, Priority.REPLY)

    async def reply(self, messages: Sequence[Message]) -> AsyncGenerator[str, None]:
        prompt = self._prompt(messages, unfinished=False)
        written: list[int] = []
        given = 0
        async with self._cache:
            self._answering = prompt
            await self._read(prompt, Priority.REPLY)
            while len(written) < MAX_REPLY_TOKENS:
                tokens = prompt + written
                step = functools.partial(self._model.next_token, tokens, self._temperature)
                token = await self._scheduler.run(step, Priority.REPLY)
                if token in self._model.control_tokens:
                    return
                written.append(token)
                text = self._model.decode(written).rstrip("\ufffd")  # half a character so far
                yield text[given:]
                given = len(text)

    async def _read(self, tokens: list[int], priority: Priority) -> None:
        read_some, done = functools.partial(self._model.read_some, tokens), False
        while not done:
            if tokens != self._answering:
                async with self._cache:
                    pass
            done = await self._scheduler.run(read_some, priority)

    def _prompt(self, messages: Sequence[Message], unfinished: bool) -> list[int]:
        """Made to fit, by dropping the oldest exchanges and then the start of what is left."""
        system, *rest = messages
        room = CAPACITY - MAX_REPLY_TOKENS
        while len(tokens := self._model.prompt([system, *rest], unfinished)) > room:
            content = rest[-1]["content"]
            rest = rest[2:] or [rest[-1] | {"content": content[len(content) // 4 + 1 :]}]
        return tokens


class ServerError(Exception):
    pass


class Server:
    """Any server that speaks OpenAI's streaming chat completions."""

    def __init__(self, url: str, model: str, api_key: str, temperature: float) -> None:
        self._url = url.rstrip("/").removesuffix("/chat/completions")
        self._model, self._temperature = model, temperature
        self._session = aiohttp.ClientSession(
            headers={"Authorization": f"Bearer {api_key}"} if api_key else {},
            timeout=aiohttp.ClientTimeout(connect=CONNECT_S, sock_read=SERVER_PATIENCE_S),
            raise_for_status=True,
        )

    async def close(self) -> None:
        await self._session.close()

    async def reply(self, messages: Sequence[Message]) -> AsyncGenerator[str, None]:
        try:
            request = {
                "model": self._model or await self._first_model(),
                "messages": messages,
                "stream": True,
                "max_tokens": MAX_REPLY_TOKENS,
                "temperature": self._temperature,
            }
            url = f"{self._url}/chat/completions"
            async with self._session.post(url, json=request, allow_redirects=False) as response:
                async for line in response.content:
                    name, _, payload = line.partition(b":")
                    if name == b"data" and payload.strip() != b"[DONE]":
                        for choice in json.loads(payload)["choices"][:1]:
                            if text := choice["delta"].get("content"):
                                yield str(text)
        # The libraries' own messages would show the URL, which may hold a password.
        except aiohttp.ClientResponseError as error:
            raise ServerError(f"it answered {error.status} {error.message}") from error
        except TimeoutError as error:
            raise ServerError("it did not answer in time") from error
        except aiohttp.ClientError as error:
            raise ServerError("it cannot be reached") from error
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise ServerError("its answer is not a chat completion") from error

    async def _first_model(self) -> str:
        async with self._session.get(f"{self._url}/models", allow_redirects=False) as response:
            self._model = str((await response.json())["data"][0]["id"])
        return self._model
