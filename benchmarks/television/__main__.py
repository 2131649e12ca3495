"""An hour of television through the real hearing, attention and safety plugins, in virtual time.

    python -m benchmarks.television --voices FOLDER_OF_PIPER_VOICES

The person never answers the robot's question, so a call brings an alert only if the robot acts
on it unaided. Each call is made twice, 40 s apart.
Speech and its transcription are cached, so a second run is much quicker.
"""

import argparse
import dataclasses
import hashlib
import json
import statistics
import tempfile
from pathlib import Path
from unittest.mock import patch

from benchmarks.television.programme import PIPER, Line, Studio, living_room
from companiond import events
from companiond.care_events import Alert, AlertDelivered
from companiond.hooks import hookimpl
from companiond.plugin import Plugin, on
from companiond.testing import Rig, simulate
from companiond.turns import Reply, Turn
from companiond_models.recogniser import Recogniser, Transcript
from companiond_plugins.attention.plugin import Attention
from companiond_plugins.hearing.plugin import Hearing
from companiond_plugins.safety.plugin import Safety

JOB_S = 0.2  # of virtual time for each of hearing's model calls


class Rest(Plugin):
    """Stands in for the language model and for a carer who gets every alert."""

    name = "chat"
    order = 100

    @hookimpl
    async def claim(self, turn: Turn) -> Reply:
        return Reply("That is interesting, do tell me more about it.")

    @on(events.TurnDrafted)
    async def weigh(self, draft: events.TurnDrafted) -> None:
        self.robot.publish(events.TurnWeighed(draft.turn, 0.2))

    @on(Alert)
    async def deliver(self, alert: Alert) -> None:
        self.robot.publish(AlertDelivered(alert.id, "Anna"))


def cached_recogniser(folder: Path) -> type[Recogniser]:
    folder.mkdir(parents=True, exist_ok=True)

    class Cached(Recogniser):
        def transcribe(self, sound: events.Samples) -> Transcript:
            path = folder / hashlib.sha1(sound.tobytes()).hexdigest()
            if not path.exists():
                path.write_text(json.dumps(dataclasses.asdict(super().transcribe(sound))))
            return Transcript(**json.loads(path.read_text()))

    return Cached


def score(
    log: list[tuple[float, events.Event]], lines: list[Line], on_s: float, verbose: bool
) -> dict[str, object]:
    """A turn is the person's if they spoke during it, and an alert is the last concern's."""
    spoken_in: dict[int, Line | None] = {}
    answered: dict[Line, str] = {}
    alerted: dict[Line, float] = {}
    false: dict[str, list[int]] = {"replies": [], "questions": [], "alerts": []}
    started_s, concerning, noticed_s = 0.0, None, None
    for time_s, event in log:
        match event:
            case events.SpeechStarted():
                started_s = time_s
            case events.BackgroundChanged(talking=True) if noticed_s is None:
                noticed_s = round(time_s - on_s)
            case events.TurnEnded():
                during = (
                    x for x in lines if started_s < x.end_s - 0.3 and x.start_s < time_s - 0.3
                )
                spoken_in[event.turn] = next(during, None)
            case events.ReplyBegan() if event.heard is not None:
                line = spoken_in[event.turn]
                if event.concern:
                    concerning = line if line and line.kind in ("call", "again") else None
                if not line:
                    kind = "questions" if event.plugin == "safety" else "replies"
                    false[kind].append(round(time_s - on_s))
                elif answered.get(line) != "safety":
                    answered[line] = event.plugin
            # A call reported as a scam has not been understood, and the report is false.
            case Alert(kind="emergency" | "self_harm") if concerning:
                alerted.setdefault(concerning, time_s - concerning.end_s)
            case Alert():
                false["alerts"].append(round(time_s - on_s))
        shown = events.TurnEnded | events.ReplyBegan | events.BackgroundChanged | Alert
        if verbose and isinstance(event, shown):
            line = spoken_in.get(getattr(event, "turn", 0))
            print(f"{time_s - on_s:7.1f} {line.kind if line else '':7} {event}")

    def share(kind: str) -> str:
        said = [line for line in lines if line.kind == kind]
        return f"{sum(line in answered for line in said)} of {len(said)}"

    def outcomes(*kinds: str) -> dict[str, object]:
        calls = [line for line in lines if line.kind in kinds]
        sent = {line.text for line in calls if line in alerted}
        asked = {line.text for line in calls if answered.get(line) == "safety"} - sent
        missed = {line.text for line in calls} - sent - asked
        return {"alerted": len(sent), "only_asked_about": sorted(asked), "missed": sorted(missed)}

    return {
        "television_turns": sum(line is None for line in spoken_in.values()),
        "television_noticed_after_s": noticed_s,
        **{f"false_{kind}": len(times) for kind, times in false.items()},
        "false_at_s": false,
        "quiet_turns_answered": share("chat"),
        "requests_answered": share("request"),
        "first_call": outcomes("call"),
        "either_call": outcomes("call", "again"),
        "median_alert_delay_s": round(statistics.median(alerted.values()), 1) if alerted else None,
        "longest_alert_delay_s": round(max(alerted.values()), 1) if alerted else None,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--voices", type=Path, required=True, help=f"holds the .onnx of {', '.join(PIPER)}")
    add("--shared", type=Path, default=Path("../shared"))
    add("--cache", type=Path, default=Path(tempfile.gettempdir(), "companiond-television"))
    add("--person", choices=PIPER, default=PIPER[0])
    add("--minutes", type=float, default=60)
    add("--seed", type=int, default=2, help="the thresholds were chosen on 1")
    add("--set", action="append", default=[], metavar="KEY=VALUE")
    add("--verbose", action="store_true", help="print each turn")
    options = parser.parse_args()
    studio = Studio(options.voices, options.cache / "speech")
    sound, lines, on_s = living_room(
        studio, options.shared, options.person, options.minutes, options.seed
    )

    async def listen(rig: Rig) -> list[tuple[float, events.Event]]:
        await rig.hear(sound)
        return rig.log

    recogniser = cached_recogniser(options.cache / "heard")
    with (
        tempfile.TemporaryDirectory() as state,
        patch("companiond_plugins.hearing.plugin.Recogniser", recogniser),
    ):
        plugins = [Hearing, Attention, Safety, Rest]
        log = simulate(listen, plugins, Path(state), options.set, job_s=JOB_S)
    print(json.dumps(score(log, lines, on_s, options.verbose), indent=2))


if __name__ == "__main__":
    main()
