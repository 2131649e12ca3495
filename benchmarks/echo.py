"""Echo removed on real recordings, and whether real voices saying "stop" get through it."""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.recognition import load
from benchmarks.rooms import Echo
from companiond import events
from companiond.testing import Rig, simulate
from companiond_models.speech_detector import SpeechDetector
from companiond_plugins.hearing.echo import EchoRemover
from companiond_plugins.hearing.plugin import Hearing
from companiond_plugins.tts.plugin import Tts

REPLY = "Owls hunt by night, and they never stop listening for mice in the long wet grass."


def removed_db(microphone: np.ndarray, far: np.ndarray) -> float | None:
    """Over the time that the far end plays and the near end is not heard within half a second.

    The pairs have no clean near-end track, so the near end is taken to be any speech that a
    detector finds in the output. Echo that is left sounding like speech is therefore not counted.
    """
    count = len(microphone) // events.BLOCK
    microphone, far = (x[: count * events.BLOCK].reshape(count, -1) for x in (microphone, far))
    remover, detector = EchoRemover(), SpeechDetector()
    for pair in zip(microphone, far, strict=True):  # once to settle, as a first reply lets it
        remover.process(*pair)
    out = np.array(
        [remover.process(*pair).for_detection for pair in zip(microphone, far, strict=True)]
    )
    near = np.convolve([detector.feed(block) > 0.5 for block in out], np.ones(101), "same") > 0
    alone = ~near & (far.std(axis=1) > 0.003)
    if alone.sum() < 50:
        return None
    return round(20 * float(np.log10(microphone[alone].std() / out[alone].std())), 1)


def stops(clips: list[np.ndarray], gain: float) -> dict:
    async def script(rig: Rig) -> dict:
        echo, hiss = Echo(gain), np.random.default_rng(0).normal(0, 3e-4, 16_000)
        silent = []
        for clip in clips:
            rig.publish(events.Say(REPLY))
            await rig.hear(np.tile(hiss, 2)[:24_000], echo)
            await rig.hear(np.concatenate([clip * 0.08 / clip.std(), hiss]), echo)
            sounded = len(rig.speaker.sounded_at)
            await rig.hear(np.tile(hiss, 2), echo)
            silent.append(len(rig.speaker.sounded_at) == sounded)
            rig.publish(events.Stop())
            await rig.hear(hiss, echo)
        heard = [turn.text for turn in rig.seen(events.TurnEnded)]
        return {"echo": gain, "clips": len(clips), "stayed_silent": sum(silent), "heard": heard}

    with tempfile.TemporaryDirectory() as state:
        return simulate(script, [Hearing, Tts], Path(state))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    data = parser.parse_args().shared / "data"
    pairs = [item for item in load(data / "noise") if item["kind"] == "echo"]
    fars = [soundfile.read(data / "noise" / pair["far_path"], dtype="float32")[0] for pair in pairs]
    print(
        json.dumps(
            {
                "removed_db": [
                    removed_db(p["sound"], far) for p, far in zip(pairs, fars, strict=True)
                ]
            }
        )
    )
    clips = [clip["sound"] for clip in load(data / "speech") if clip["text"] == "stop"]
    for gain in (0, 0.5):
        print(json.dumps(stops(clips, gain)), flush=True)


if __name__ == "__main__":
    main()
