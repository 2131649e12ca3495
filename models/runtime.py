"""onnxruntime sessions that share a small machine politely."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

import numpy as np
import numpy.typing as npt
import onnxruntime

from companiond_models.errors import ModelMissingError

Floats = npt.NDArray[np.float32]
SPEECH_RATE = 16_000


def open_session(path: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    # Shapes differ from call to call, so planned memory would only pile up.
    options.enable_mem_pattern = False
    # Workers that spin on after a call would fight the next model for the cores.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no base class
        raise unreadable(path, error) from error


def unreadable(path: Path, error: Exception) -> ModelMissingError:
    return ModelMissingError(
        f"the model {path} cannot be read ({error}). Run `companiond models fetch` to mend it."
    )


class Cancellation(Protocol):
    def on_cancel(self, callback: Callable[[], None]) -> None: ...


def stoppable(cancellation: Cancellation | None) -> onnxruntime.RunOptions:
    """Options under which a run raises within one operator of being cancelled."""
    options = onnxruntime.RunOptions()
    options.log_severity_level = 4
    if cancellation:
        cancellation.on_cancel(lambda: setattr(options, "terminate", True))
    return options
