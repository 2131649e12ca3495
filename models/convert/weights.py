"""Read a Hugging Face checkpoint one tensor at a time."""

import json
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (teaches numpy the bfloat16 that checkpoints use)
import numpy as np
from safetensors import safe_open

from companiond_models.errors import ModelError
from companiond_models.runtime import Floats


class Checkpoint:
    def __init__(self, folder: Path, model_type: str) -> None:
        self.folder = folder
        self.config = self.read_json("config.json")
        if (found := self.config.get("model_type")) != model_type:
            raise ModelError(f"it is a '{found}' model, and this setting needs a '{model_type}'")
        self.names: dict[str, Path] = {}
        for path in folder.glob("*.safetensors"):
            with safe_open(path, "numpy") as file:
                self.names.update(dict.fromkeys(file.keys(), path))

    def read_json(self, name: str) -> dict[str, Any]:
        content: dict[str, Any] = json.loads((self.folder / name).read_bytes())
        return content

    def __contains__(self, name: str) -> bool:
        return name in self.names

    def __getitem__(self, name: str) -> Floats:
        if name not in self:
            raise ModelError(f"its .safetensors files hold no weight '{name}'")
        with safe_open(self.names[name], "numpy") as file:
            return np.asarray(file.get_tensor(name), dtype=np.float32)
