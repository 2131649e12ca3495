"""Transcribe an utterance as it grows, without doing any stretch twice."""

import asyncio
import dataclasses
from weakref import WeakKeyDictionary

from companiond.scheduler import Priority, Scheduler
from companiond_models.recogniser import Recogniser, Transcript
from companiond_plugins.hearing import words
from companiond_plugins.hearing.utterance import Stretch, Utterance


class Transcriber:
    def __init__(self, recogniser: Recogniser, scheduler: Scheduler) -> None:
        self._recogniser, self._scheduler = recogniser, scheduler
        self._jobs: WeakKeyDictionary[Stretch, tuple[int, asyncio.Task[Transcript]]] = (
            WeakKeyDictionary()
        )

    async def read(self, utterance: Utterance) -> Transcript:
        """All the words so far, with the last stretch's likelihood of an ending."""
        # Shielded, since a stretch is still wanted when the person goes on after it.
        growing = None if utterance.paused else utterance.stretches[-1]
        jobs = [self._job(stretch, stretch is not growing) for stretch in utterance.stretches]
        parts = [part for job in jobs if (part := await asyncio.shield(job)).text]
        return dataclasses.replace(parts[-1], text=words.join(parts)) if parts else Transcript()

    def _job(self, stretch: Stretch, careful: bool) -> asyncio.Task[Transcript]:
        speech_end, job = self._jobs.get(stretch, (None, None))
        if job and speech_end == stretch.speech_end:
            return job
        if job:
            job.cancel()
        sound, clear = stretch.sound, stretch.clear_s > 0
        work = self._scheduler.run(
            lambda _: words.believed(self._recogniser.transcribe(sound, careful), clear),
            Priority.HEARING,
        )
        self._jobs[stretch] = stretch.speech_end, asyncio.create_task(work)
        return self._jobs[stretch][1]
