"""Keep what was said to the robot, and its answer, for a stated number of days."""

import asyncio
import re
import secrets
from datetime import UTC, datetime, timedelta

from pydantic import Field

from companiond import events
from companiond.plugin import Plugin, PluginSettings, on
from companiond.store import StoreError
from companiond_plugins.privacy.credentials import tells_secret

KIND = "transcript"
EXPIRE_EVERY_S = 3600
# Someone who has told of abuse goes on talking about it, in words that raise no concern.
AFTER_DISCLOSURE = timedelta(minutes=30)
# Such a request, and its answer, tend to repeat the very thing that is to go.
_FORGETTING = re.compile(r"(?<!n't )(?<!not )(?<!\bI )\b(?:forget|erase|delete)\b", re.IGNORECASE)


class TranscriptSettings(PluginSettings):
    keep_days: float = Field(7, ge=0, le=3650)


class Transcripts(Plugin):
    name = "transcripts"
    Settings = TranscriptSettings
    settings: TranscriptSettings

    async def start(self) -> None:
        self._keys: dict[int, str] = {}  # of the turns still being answered
        self._resume_at = datetime.min.replace(tzinfo=UTC)
        self.robot.spawn(self._expire())

    @on(events.ReplyBegan, events.ReplyEnded)
    async def record(self, event: events.ReplyBegan | events.ReplyEnded) -> None:
        try:
            if isinstance(event, events.ReplyBegan):
                self._begin(event)
            elif key := self._keys.pop(event.turn, None):
                self._finish(key, event.text)
        except StoreError as error:
            self.robot.report(str(error))

    def _begin(self, began: events.ReplyBegan) -> None:
        now = self.robot.now()
        if began.concern == "abuse":
            self._resume_at = now + AFTER_DISCLOSURE
        if not (self.settings.keep_days and began.heard) or began.private:
            return
        if tells_secret(began.heard):  # the safety net answers "I gave a caller my PIN, 4821"
            return
        if now >= self._resume_at and not _FORGETTING.search(began.heard):
            # The suffix keeps apart two processes that write in the same instant.
            key = self._keys[began.turn] = f"{_stamp(now)} {secrets.token_hex(4)}"
            record = {"time": now.isoformat(timespec="seconds"), "heard": began.heard, "said": ""}
            self.robot.store.put(KIND, key, record)
            self.robot.report(None)

    def _finish(self, key: str, said: str) -> None:
        store = self.robot.store
        with store.transaction():
            if record := store.get(KIND, key):  # unless it was forgotten meanwhile
                store.put(KIND, key, record | {"said": said})

    async def _expire(self) -> None:
        while True:
            oldest = self.robot.now() - timedelta(days=self.settings.keep_days)
            try:
                self.robot.store.expire(KIND, before=_stamp(oldest))
            except StoreError as error:
                self.robot.report(str(error))
            await asyncio.sleep(EXPIRE_EVERY_S)


def _stamp(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="microseconds")
