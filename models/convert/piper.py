"""Split a Piper voice in two, so that only the stretch of sound that is wanted gets rendered."""

import shutil
from collections.abc import Callable
from pathlib import Path

import onnx
from piper_tts.patch_voice_with_alignment import add_alignment_output
from piper_tts.split_voice_for_streaming import split_model

from companiond_models.errors import ModelError


def convert(source: Path, target: Path, report: Callable[[float], None]) -> None:
    voices = [path.with_suffix("") for path in source.glob("*.onnx.json")]
    if len(voices) != 1:
        raise ModelError(f"expected one NAME.onnx with its NAME.onnx.json, and found {len(voices)}")
    model = onnx.load_from_string(voices[0].read_bytes())
    if len(model.graph.output) == 1:
        add_alignment_output(model)
    report(0.3)
    for name, part in zip(("encoder", "decoder"), split_model(model), strict=True):
        onnx.save(part, target / f"{name}.onnx")
    shutil.copyfile(f"{voices[0]}.json", target / "voice.json")
