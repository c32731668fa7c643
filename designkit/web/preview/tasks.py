"""Whatever runs rules.py, or takes long, runs in a child process that can be ended at any moment."""

import json
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from typing import Any

from designkit.errors import DesignError

PAUSE = 0.3  # seconds before work starts, so that a run of clicks starts it once


class Cancelled(Exception):
    pass


class Task:
    """Errands, one after another, until it is cancelled."""

    def __init__(self) -> None:
        self.cancelled = threading.Event()
        self._lock = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None

    def run(
        self, errand: str, *, patience: float | None = None, **arguments: Any
    ) -> Iterator[dict[str, Any]]:
        """The messages of one of the functions in `errands`."""
        with self._lock:
            if self.cancelled.is_set():
                raise Cancelled
            child = self._child = _start()
        assert child.stdin and child.stdout
        timer = threading.Timer(patience or threading.TIMEOUT_MAX, self._end)
        timer.daemon = True
        timer.start()
        try:
            with suppress(OSError):  # it has died already, which is told below
                pickle.dump((errand, arguments), child.stdin)
                child.stdin.flush()
            for line in child.stdout:
                if self.cancelled.is_set() or not line.endswith(b"\n"):
                    break
                message = json.loads(line)
                if "error" in message:
                    raise DesignError(**message["error"])
                if "finished" in message:
                    return
                yield message
            if self.cancelled.is_set():
                raise Cancelled
            raise DesignError(
                "The work stopped without a result.",
                remedy="Look in rules.py for a loop that never ends, or for code that ends Python itself.",
            )
        finally:
            timer.cancel()
            self._end()
            for pipe in (child.stdin, child.stdout):
                with suppress(OSError):
                    pipe.close()

    def cancel(self) -> None:
        self.cancelled.set()
        self._end()

    def _end(self) -> None:
        with self._lock:
            if child := self._child:
                if sys.platform != "win32":  # there, the child's own workers notice that it has gone
                    with suppress(OSError):
                        os.killpg(child.pid, signal.SIGTERM)  # which lets their semaphores be tidied up
                child.kill()
                child.wait()
                self._child = None


def _start() -> "subprocess.Popen[bytes]":
    # A group of its own can be ended with all its workers, and does not hear the terminal's Ctrl-C.
    flags = ("CREATE_NEW_PROCESS_GROUP", "BELOW_NORMAL_PRIORITY_CLASS")
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "designkit.web.preview.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        start_new_session=True,
        creationflags=sum(getattr(subprocess, flag, 0) for flag in flags),
    )


class LatestTask:
    """One piece of background work at a time: a newer one cancels the older."""

    def __init__(self) -> None:
        self._subject: Hashable = None
        self._task = Task()

    def turn_to(self, subject: Hashable) -> bool:
        """Returns whether this is new, in which case the old work has been stopped."""
        if subject == self._subject:
            return False
        self._subject = subject
        self._task.cancel()
        return True

    def start(self, work: Callable[[Task], None]) -> None:
        def soon(task: Task) -> None:
            if not task.cancelled.wait(PAUSE):
                with suppress(Cancelled):
                    work(task)

        self._task = Task()
        threading.Thread(target=soon, args=[self._task], daemon=True).start()

    def stop(self) -> None:
        self.turn_to(None)
