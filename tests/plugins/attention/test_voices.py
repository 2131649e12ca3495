import json

import numpy as np
import pytest
import soundfile

from companiond_plugins.attention.plugin import CERTAIN
from companiond_plugins.attention.timbre import SIZE, timbre
from companiond_plugins.attention.voices import Voice, Voices


def test_an_older_speaker_is_told_from_other_real_voices(shared):
    folder = shared / "data/speech"
    clips = [json.loads(line) for line in (folder / "manifest.jsonl").read_text().splitlines()]

    def heard(clip, level):
        samples = soundfile.read(folder / clip["path"], dtype="float32")[0]
        return timbre(samples * level / samples.std())

    own = [clip for clip in clips if clip["speaker"] == "cv-302b51de"]
    others = [clip for clip in clips if clip not in own and clip["source"] == "common_voice"]
    voices = Voices()
    for clip in own[:4]:
        voices.hear_person(heard(clip, 0.04))
    for clip in others[:40]:
        voices.hear_background(heard(clip, 0.02))
    assert all(voices.evidence(heard(clip, 0.04)) >= CERTAIN for clip in own[4:])
    assert all(voices.evidence(heard(clip, 0.02)) < CERTAIN for clip in others[40:])
    # Loudness alone does not pass for the person.
    assert np.mean([voices.evidence(heard(clip, 0.04)) >= CERTAIN for clip in others[40:]]) < 0.2


@pytest.mark.parametrize("samples", [None, np.zeros(5), np.zeros(16_000), np.full(16_000, np.nan)])
def test_no_voice_gives_no_frames(samples):
    assert timbre(samples).shape == (0, SIZE + 1)


def test_joining_voices_equals_hearing_them_together_and_survives_storage():
    features = np.random.default_rng(0).normal(size=(300, SIZE)) + np.arange(300)[:, None] / 50
    joined = Voice.of(features[:100]).joined(Voice.of(features[100:]))
    stored = Voice.load(json.loads(json.dumps(joined.dump())))
    assert np.allclose(stored.mean, features.mean(0))
    assert np.allclose(stored.covariance, np.cov(features.T, bias=True))


@pytest.mark.parametrize("record", [None, "x", {}, {"frames": 9, "mean": [1], "covariance": []}])
def test_a_damaged_voice_is_not_loaded(record):
    assert Voice.load(record) is None
