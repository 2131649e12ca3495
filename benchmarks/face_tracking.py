"""What following a face costs the real daemon, idle and while it writes and voices a reply."""

import asyncio
import json
import statistics
import tempfile
import threading
import time
from pathlib import Path

from companiond import events
from companiond.bus import Bus
from companiond.cli.options import load
from companiond.config import Config
from companiond.daemon import Daemon
from companiond.hal.simulated_view import Person, Room
from companiond.motion_events import FaceSeen
from companiond.testing import Rig, ScriptedBody

PLUGINS = ("chat", "tts", "face_tracking")
QUESTIONS = ("Tell me about owls.", "What grows in spring?", "How is bread made?")
FIELD_OF_VIEW, CAMERA_PER_S, IDLE_S = 1.23, 15, 4


class Watched(ScriptedBody):
    """Its camera repeats one picture, so that drawing is not counted. None turns it off."""

    def __init__(self, config: Config, bus: Bus) -> None:
        super().__init__(config, bus)
        self.picture = None
        threading.Thread(target=self._film, args=(bus,), daemon=True).start()

    def _film(self, bus: Bus) -> None:
        while True:
            time.sleep(1 / CAMERA_PER_S)
            if self.picture is not None:
                bus.publish(events.FrameSeen(self.picture, field_of_view=FIELD_OF_VIEW))


async def share_of_a_core() -> float:
    began = time.process_time()
    await asyncio.sleep(IDLE_S)
    return round((time.process_time() - began) / IDLE_S, 3)


async def reply(rig: Rig, question: str) -> tuple[float, float, int]:
    """Seconds to the first sound and to the last word written, and the frames searched by then."""
    rig.publish(events.ConversationReset())
    await asyncio.sleep(1)
    rig.log.clear()
    began = time.monotonic()
    with rig.daemon.bus.listening(events.ReplySounded, events.ReplyWritten) as progress:
        rig.publish(events.TurnEnded(events.new_turn(), question))
        reached = {type(await anext(progress)): time.monotonic() for _ in range(2)}
    rig.publish(events.Stop())
    written = reached[events.ReplyWritten]
    frames = sum(began <= at <= written for at in rig.times(FaceSeen))
    return reached[events.ReplySounded] - began, written - began, frames


async def measure(state: Path) -> None:
    setup = load(None, ["plugins.chat.temperature=0", "plugins.face_tracking.greeting=''"])
    plugins = [setup.registry.plugins[name] for name in PLUGINS]
    rig = Rig(Daemon(setup.config, plugins, state, Watched))
    recording, body = asyncio.create_task(rig.record()), rig.daemon.body
    empty, person = (Room(people).view(0, 0, FIELD_OF_VIEW) for people in ([], [Person()]))
    pictures = {"camera off": None, "empty room": empty, "following": person}
    async with rig.daemon.running():
        await reply(rig, "Hello.")
        await asyncio.sleep(IDLE_S)
        for name, body.picture in pictures.items():
            print(json.dumps({"idle": name, "share_of_a_core": await share_of_a_core()}))
        replies = {"camera off": [], "following": []}
        for question in QUESTIONS:
            for order in (list(replies), reversed(replies)):
                for name in order:
                    body.picture = pictures[name]
                    replies[name].append(await reply(rig, question))
        for name, rows in replies.items():
            sounded, written, frames = zip(*rows, strict=True)
            figures = {
                "first_sound_s": statistics.mean(sounded),
                "written_s": statistics.mean(written),
                "frames_per_s": sum(frames) / sum(written),
            }
            print(json.dumps({"replying": name} | {k: round(v, 2) for k, v in figures.items()}))
    recording.cancel()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(Path(folder)))
