"""A camera through OpenCV. It takes pictures only while a plugin is asking for them."""

import os
import threading
import time
from pathlib import Path

from companiond.bus import Bus
from companiond.events import FrameSeen

RETRY_EVERY_S = 1.0
SHORTEST_GAP_S = 0.06  # every other frame of thirty a second


class Camera:
    def __init__(self, name: str, bus: Bus, field_of_view: float) -> None:
        self.problem: str | None = "not opened yet"
        self.tried = threading.Event()
        self._path = Path(f"/dev/video{name}" if name.isdigit() else name)
        self._bus = bus
        self._field_of_view = field_of_view
        self._frames = 0

    def details(self) -> dict[str, object]:
        return {"name": str(self._path), "frames": self._frames}

    def run(self, stopping: threading.Event) -> None:
        while not stopping.is_set():
            if not self._path.exists():
                self.problem = (
                    f"no camera at {self._path}. Plug one in, or name one in devices.camera."
                )
            elif not os.access(self._path, os.R_OK):
                self.problem = f"no permission for {self._path}. Add this user to the video group."
            elif self.problem or self._bus.is_wanted(FrameSeen):
                self._capture(stopping)
            self.tried.set()
            stopping.wait(RETRY_EVERY_S)

    def _capture(self, stopping: threading.Event) -> None:
        import cv2

        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        capture = cv2.VideoCapture(str(self._path))
        # A camera paces itself; a video file standing in for one does not.
        pause_s = 1 / (capture.get(cv2.CAP_PROP_FPS) or 10) if self._path.is_file() else 0
        working, decoded = capture.isOpened(), 0.0
        try:
            while working and not stopping.wait(pause_s):
                self.problem = None
                self.tried.set()
                if not self._bus.is_wanted(FrameSeen):
                    return
                working = capture.grab()
                if not working and pause_s and capture.set(cv2.CAP_PROP_POS_FRAMES, 0):
                    working = capture.grab()
                taken = time.monotonic()
                # Every frame is grabbed, so that none goes stale, but not all are decoded.
                if working and taken - decoded >= SHORTEST_GAP_S:
                    (working, image), decoded = capture.retrieve(), taken
                    if working:
                        self._frames += 1
                        picture = image.astype("uint8", copy=False)
                        self._bus.publish(FrameSeen(picture, taken, self._field_of_view))
            if not working:
                self.problem = f"{self._path} gives no picture. Is another program using it?"
        finally:
            capture.release()
