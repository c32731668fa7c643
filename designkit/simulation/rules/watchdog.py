"""Stopping rules that loop for ever, at no cost to those that do not.

A thread raises `Stuck` in the rules. That cannot stop a call into C, such as `max` over an endless iterator,
so a local worker also has a timer that writes down its stack and ends the process.
"""

import ctypes
import faulthandler
import json
import os
import re
import signal
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import BinaryIO

from designkit.engine import Match
from designkit.errors import DesignError
from designkit.simulation.rules.loading import quote

PATIENCE = 5  # seconds for one turn
KILL_AFTER = 8  # seconds, where `Stuck` has no effect
CHECKS_A_SECOND = 4  # checks are counted rather than time, so that a laptop may sleep

_stack_file: BinaryIO | None = None  # a line of JSON with the rules' texts, and then the stack


class Stuck(BaseException):
    """Raised inside the rules. Not an Exception, so that they cannot swallow it."""


def allow_killing(folder: Path) -> None:
    """Let the watchdog end this process. `killed_error` then finds the cause in this folder."""
    global _stack_file
    _stack_file = (folder / str(os.getpid())).open("ab", buffering=0)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGVTALRM, _stack_file, chain=True)


def killed_error(folder: Path) -> DesignError | None:
    for path in folder.iterdir():
        header, _, stack = path.read_bytes().decode(errors="replace").partition("\n")
        for written, line in re.findall(r'File "(.*)", line (\d+)', stack):
            for file, text in json.loads(header).items():
                if written == file.encode("ascii", "backslashreplace").decode():
                    cause = "This line seems to run for ever, and was stopped."
                    remedy = "Give it less to do. Trying every order of a dozen cards already takes minutes."
                    return DesignError(cause + quote(text, int(line)), f"{file}, line {line}", remedy)
    return None


def _set_timer(seconds: float) -> None:
    """0 cancels it. Where it can, it counts processor time, so that a suspended process is not ended."""
    if _stack_file is None:
        return
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    elif seconds:
        faulthandler.dump_traceback_later(seconds, file=_stack_file, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()


class Watchdog:
    """Looks at a thread's stack now and then, to see whether the same call of `turn` is still on it."""

    def __init__(self, files: Mapping[str, str]) -> None:
        self.files = files  # their texts, by name
        self.file = ""  # after `Stuck`: that of the function that never returned,
        self.lines: set[int] = set()  # and where in it the thread was found

    @contextmanager
    def watching(self) -> Iterator[None]:
        if _stack_file is not None:
            _stack_file.truncate(0)
            _stack_file.write(json.dumps(self.files).encode() + b"\n")
        done = threading.Event()
        watcher = threading.Thread(target=self._watch, args=(threading.get_ident(), done), daemon=True)
        watcher.start()
        _set_timer(KILL_AFTER)
        try:
            yield
        finally:
            done.set()
            watcher.join()
            _set_timer(0)

    def _watch(self, thread: int, done: threading.Event) -> None:
        lasting: dict[FrameType, set[int]] = {}
        checks = 0
        while not done.wait(1 / CHECKS_A_SECOND):
            _set_timer(KILL_AFTER)
            frames = self._rules_frames(sys._current_frames().get(thread))  # noqa: SLF001
            still = {frame: lasting[frame] for frame in frames if frame in lasting}
            checks = checks + 1 if still else 0
            lasting = still or {frame: set() for frame in frames}
            for frame, lines in lasting.items():
                lines.add(frame.f_lineno or frame.f_code.co_firstlineno)
            if checks >= KILL_AFTER * CHECKS_A_SECOND and _stack_file is not None:
                faulthandler.dump_traceback(_stack_file)
                os._exit(1)
            if checks >= PATIENCE * CHECKS_A_SECOND:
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
