"""Stopping rules that loop for ever, at no cost to those that do not."""

import ctypes
import sys
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from types import FrameType

from designkit.engine import Match

PATIENCE = 5  # seconds for one turn
LOOKS_A_SECOND = 4  # looks are counted rather than time, so that a laptop may sleep


class Stuck(BaseException):
    """Raised inside the rules. Not an Exception, so that they cannot swallow it."""


class Watchdog:
    """Looks at a thread's stack now and then, to see whether the same call of `turn` is still on it."""

    def __init__(self, files: Collection[str]) -> None:
        self.files = files
        self.paused = False
        self.file = ""  # once it has barked: the function that never returned,
        self.lines: set[int] = set()  # and where in it the thread was found

    @contextmanager
    def watching(self) -> Iterator[None]:
        done = threading.Event()
        watcher = threading.Thread(target=self._watch, args=(threading.get_ident(), done), daemon=True)
        watcher.start()
        try:
            yield
        finally:
            done.set()
            watcher.join()

    def _watch(self, thread: int, done: threading.Event) -> None:
        lasting: dict[FrameType, set[int]] = {}
        looks = 0
        while not done.wait(1 / LOOKS_A_SECOND):
            frames = [] if self.paused else self._rules_frames(sys._current_frames().get(thread))
            still = {frame: lasting[frame] for frame in frames if frame in lasting}
            looks = looks + 1 if still else 0
            lasting = still or {frame: set() for frame in frames}
            for frame, lines in lasting.items():
                lines.add(frame.f_lineno or frame.f_code.co_firstlineno)
            if looks >= PATIENCE * LOOKS_A_SECOND:
                innermost, self.lines = next(iter(lasting.items()))
                self.file = innermost.f_code.co_filename
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(Stuck))

    def _rules_frames(self, frame: FrameType | None) -> list[FrameType]:
        """The designer's calls within the innermost game, since a searching bot plays games inside games."""
        frames = []
        while frame is not None and frame.f_code is not Match.play.__code__:
            if frame.f_code.co_filename in self.files:
                frames.append(frame)
            frame = frame.f_back
        return frames
