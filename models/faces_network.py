"""The BlazeFace network in LiteRT, at any size of picture."""

import math
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import numpy.typing as npt
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter

from companiond_models.runtime import Floats, unreadable

FILE = "face_detection_full_range_sparse.tflite"
SIDE = 192  # of the square that it is published for
STEP = 16  # a width or height must be a multiple of this
CELL = 4  # it proposes one face for each square of this many pixels


class Network:
    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE
        self._interpreters: dict[tuple[int, int], Any] = {}

    def prepare(self, width: int, height: int) -> Any:
        if (width, height) not in self._interpreters:
            try:
                graph = _resized(self._path.read_bytes(), width, height)
                interpreter: Any = Interpreter(model_content=graph, num_threads=1)  # type: ignore[no-untyped-call]
                interpreter.resize_tensor_input(0, [1, height, width, 3])
                interpreter.allocate_tensors()
            except Exception as error:  # a damaged file fails in many ways
                raise unreadable(self._path, error) from error
            squares, logits = (each["index"] for each in interpreter.get_output_details())
            self._interpreters[width, height] = interpreter, squares, logits
        return self._interpreters[width, height]

    def run(self, image: npt.NDArray[np.uint8], least_score: float) -> tuple[Floats, Floats]:
        """Each proposal's centre x, centre y and size, and its score from 0 to 1."""
        height, width = image.shape[:2]
        interpreter, squares_at, logits_at = self.prepare(width, height)
        colours = cv2.cvtColor(image, cv2.COLOR_BGR2RGB)
        scaled = cv2.addWeighted(colours, 1 / 127.5, colours, 0, -1, dtype=cv2.CV_32F)  # to ±1
        interpreter.set_tensor(0, scaled[None])
        interpreter.invoke()
        logits = interpreter.get_tensor(logits_at).ravel()
        cells = np.flatnonzero(logits > math.log(least_score / (1 - least_score)))
        squares = interpreter.get_tensor(squares_at)[0, cells, :3]
        rows, columns = np.divmod(cells, width // CELL)
        squares[:, :2] += (np.column_stack([columns, rows]) + 0.5) * CELL
        return squares, 1 / (1 + np.exp(-logits[cells]))


def _resized(published: bytes, width: int, height: int) -> bytes:
    """The network is all convolutions, but its size is written into five constants."""
    edited = bytearray(published)
    model = schema.Model.GetRootAs(edited)  # type: ignore[no-untyped-call]
    graph = model.Subgraphs(0)
    for operator in map(graph.Operators, range(graph.OperatorsLength())):
        kind = model.OperatorCodes(operator.OpcodeIndex()).BuiltinCode()
        if kind in (schema.BuiltinOperator.RESIZE_BILINEAR, schema.BuiltinOperator.RESHAPE):
            stored = model.Buffers(graph.Tensors(operator.Inputs(1)).Buffer())
            shape = stored.DataAsNumpy().view("<i4")
            if kind == schema.BuiltinOperator.RESHAPE:
                shape[1] = -1
            else:
                shape[:] = shape * [height, width] // SIDE
    return bytes(edited)
