"""The reply gap through real audio devices, beside Pipecat's, with the time that each stage takes.

    python -m benchmarks.replies --peer FOLDER talk echo interrupt

Run it with nothing else running. FOLDER is where `peer/setup` installed Pipecat.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.hesitations import RATE

# Pipecat gives up waiting for a turn to sound finished after this long, and logs why it stopped.
PEER_TIMEOUT_MARK = "End of Turn complete due to stop_secs"
PEER_REPLY_MARK = "User stopped speaking"
SAME_CLIP = timedelta(seconds=5)
STAGES = {
    "TurnDrafted": "transcribe",
    "TurnWeighed": "read_the_turn",
    "ClauseWritten": "first_words",
    "Play": "voice",
    "ReplySounded": "patience",
}
LONG_TURNS_S = (10, 20, 30, 45, 60)
JOIN_S = 0.25


def scenario(name: str, data: Path, folder: Path) -> list:
    """Arguments for `room`."""
    talk = sorted((data / "conversation/talk").glob("*.flac"))
    match name:
        case "talk":
            return talk
        case "pauses":
            return sorted((data / "conversation/pauses").glob("*.flac"))
        case "echo":
            return ["--echo", 0.5, *talk]
        case "noise":
            return ["--noise", household(data, folder), *talk]
        case "interrupt":
            return ["--interrupt", talk[-1], *talk[:6]]
        case "interrupt_echo":
            return ["--echo", 0.5, *scenario("interrupt", data, folder)]
    return [joined(talk[i:] + talk[:i], s, folder) for i, s in enumerate(LONG_TURNS_S)]


def household(data: Path, folder: Path) -> Path:
    """Every household sound, one after another, each at the same level."""
    sounds = [soundfile.read(path)[0] for path in sorted(data.glob("noise/household/*"))]
    sounds = [sound[np.abs(sound) > 0] for sound in sounds]
    order = np.random.default_rng(0).permutation(len(sounds))
    loop = np.concatenate([0.02 * sounds[i] / sounds[i].std() for i in order])
    soundfile.write(folder / "household.wav", loop, RATE, "FLOAT")
    return folder / "household.wav"


def joined(clips: list[Path], seconds: int, folder: Path) -> Path:
    sound = np.zeros(0)
    for clip in clips * 3:
        if len(sound) < seconds * RATE:
            sound = np.concatenate([sound, np.zeros(round(JOIN_S * RATE)), soundfile.read(clip)[0]])
    soundfile.write(folder / f"{seconds}s.wav", sound, RATE)
    return folder / f"{seconds}s.wav"


def in_room(shared: Path, arguments: list, command: list, out: Path) -> dict:
    """The room's summary, with each turn's gap."""
    room = [sys.executable, shared / "tools/room", "--quiet", 3, "--out", out, *arguments]
    printed = subprocess.run(
        list(map(str, [*room, "--", *command])),
        env=os.environ | {"COMPANIOND_STATE_DIR": str(out / "state")},
        stdout=subprocess.PIPE,
        check=True,
    ).stdout
    *turns, summary = map(json.loads, printed.splitlines())
    return summary | {"gaps_ms": [turn["gap_ms"] for turn in turns]}


def stages(event_log: Path) -> dict[str, int]:
    """The median time from each stage's end to the next, starting when speech was last heard."""
    times: dict[int, dict[str, float]] = defaultdict(dict)
    for event in map(json.loads, event_log.read_text().splitlines()):
        if event["event"] == "TurnDrafted":
            times[event["turn"]]["quiet"] = event["t"] - event["quiet_s"]
        if event["event"] in STAGES:
            times[event["turn"]].setdefault(event["event"], event["t"])
    marks = ["quiet", *STAGES]
    whole = [[turn[mark] for mark in marks] for turn in times.values() if len(turn) == len(marks)]
    medians = np.median(np.diff(whole), axis=0)
    return {name: round(1000 * s) for name, s in zip(STAGES.values(), medians, strict=True)}


def timed_out(peer_log: Path) -> list[bool]:
    """For each clip. Pipecat may end two turns within one, and then the last one counts."""
    clips: list[bool] = []
    last, timeout = None, False
    for line in peer_log.read_text().splitlines():
        timeout |= PEER_TIMEOUT_MARK in line
        if PEER_REPLY_MARK in line:
            now = datetime.fromisoformat(line.partition(" |")[0])
            if last and now - last < SAME_CLIP:
                clips.pop()
            clips.append(timeout)
            last, timeout = now, False
    return clips


def ratios(ours: dict, peer: dict, timeouts: list[bool]) -> dict:
    keys = ("median_gap_ms", "p90_gap_ms", "median_silenced_ms")
    sooner = {key: round(peer[key] / ours[key], 2) for key in keys if ours[key] and peer[key]}
    if len(timeouts) == len(ours["gaps_ms"]) and None not in ours["gaps_ms"] + peer["gaps_ms"]:
        prompt = ~np.array(timeouts)
        our_ms, peer_ms = (np.median(np.array(s["gaps_ms"])[prompt]) for s in (ours, peer))
        sooner["without_timeouts"] = {
            "turns": int(prompt.sum()),
            "median_gap_ms": [our_ms, peer_ms],
            "ratio": round(peer_ms / our_ms, 2),
        }
    return sooner


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    names = ["talk", "pauses", "echo", "noise", "interrupt", "interrupt_echo", "long"]
    parser.add_argument("scenarios", nargs="+", choices=names)
    parser.add_argument("--peer", type=Path, help="left out, only companiond is timed")
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--out", type=Path, help="a new folder for the logs and recordings")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.scenarios:
            out = (options.out or Path(scratch)) / name
            out.mkdir(parents=True)
            arguments = scenario(name, options.shared / "data", out)
            run = [sys.executable, "-m", "companiond", "run", "--events", out / "events.jsonl"]
            ours = in_room(options.shared, arguments, run, out)
            ours["stages_ms"] = stages(out / "events.jsonl")
            ours["underruns"] = (out / "program.log").read_text().count("underrun")
            print(json.dumps({"scenario": name, "companiond": ours}), flush=True)
            if options.peer:
                arguments = ["--patience", 12, "--ready", "Generating.TTS", *arguments]
                run = [options.shared / "peer/pipecat", options.peer]
                peer = in_room(options.shared, arguments, run, out / "peer")
                sooner = ratios(ours, peer, timed_out(out / "peer/program.log"))
                print(json.dumps({"scenario": name, "pipecat": peer, "sooner": sooner}), flush=True)


if __name__ == "__main__":
    main()
