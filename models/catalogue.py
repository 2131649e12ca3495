"""The models that companiond knows, each pinned to a revision, and the two sets of them."""

import dataclasses
import re

from companiond_models.model import Model

# Revision and licence, by Hugging Face name.
KNOWN = {
    "openai/whisper-base.en": ("911407f4214e0e1d82085af863093ec0b66f9cd6", "Apache-2.0"),
    "openai/whisper-tiny.en": ("87c7102498dcde7456f24cfd30239ca606ed9063", "Apache-2.0"),
    "HuggingFaceTB/SmolLM2-1.7B-Instruct": (
        "31b70e2e869a7173562077fd711b654946d38674",
        "Apache-2.0",
    ),
    "HuggingFaceTB/SmolLM2-360M-Instruct": (
        "a10cc1512eabd3dde888204e902eca88bddb4951",
        "Apache-2.0",
    ),
    "rhasspy/piper-voices": (
        "787e2bde51f316fdd6727dbe37b765f37c766413",
        "MIT; each voice's data has its own terms (LJ Speech: public domain)",
    ),
}
RECOGNISERS = {"default": "openai/whisper-base.en", "small": "openai/whisper-tiny.en"}
LANGUAGE_MODELS = {
    "default": "HuggingFaceTB/SmolLM2-1.7B-Instruct",
    "small": "HuggingFaceTB/SmolLM2-360M-Instruct",
}
DEFAULT_VOICE = "en_US-ljspeech-medium"
# Its makers publish it inside their wheel, which is downloaded and never installed.
SMART_TURN = Model(
    source="wheel:pipecat-ai==1.15.0",
    files=("pipecat/audio/turn/smart_turn/data/smart-turn-v3.2-cpu.onnx",),
    revision="2bb026316b14a660486a75b1733cd3fbab8c2fd0314dc9af7be49f8cca967e4f",
    licence="BSD-2-Clause",
    name="smart-turn-v3.2",
)
# Likewise. Do not raise the version: recent wheels hold no models.
FACE_DETECTOR = Model(
    source="wheel:mediapipe==0.10.21",
    files=("mediapipe/modules/face_detection/face_detection_full_range_sparse.tflite",),
    revision="2c3728e6da56f21e21a320433396fb06d40d9088f2247c05e5635a688d45dfe1",
    licence="Apache-2.0",
    name="blazeface-full-range",
)


def _model(
    source: str, files: tuple[str, ...], converter: str, ready_file: str, name: str = ""
) -> Model:
    source, _, chosen = source.partition("@") if source[0] not in "/~." else (source, "", "")
    revision, licence = KNOWN.get(source, (Model.revision, Model.licence))
    return Model(source, files, chosen or revision, licence, converter, ready_file, name)


def recogniser(model_set: str, source: str | None = None) -> Model:
    files = ("*.json", "model*.safetensors", "model.bin", "vocabulary.txt")
    return _model(source or RECOGNISERS[model_set], files, "whisper", "model.bin")


def language_model(model_set: str, source: str | None = None) -> Model:
    files = ("*.json", "model*.safetensors", "chat_template.jinja")
    model = _model(source or LANGUAGE_MODELS[model_set], files, "llama", "embeddings.npy")
    return dataclasses.replace(model, format=2)


def voice(source: str | None = None) -> Model:
    name = source or DEFAULT_VOICE
    if parts := re.fullmatch(r"(([a-z]+)_[A-Z]+)-(\w+)-(\w+)", name):
        path = f"{parts[2]}/{parts[1]}/{parts[3]}/{parts[4]}/{name}.onnx"
        return _model("rhasspy/piper-voices", (path, f"{path}.json"), "piper", "voice.json", name)
    return _model(name, ("*.onnx", "*.onnx.json"), "piper", "voice.json")
