"""Whatever runs rules.py, or takes long, runs in a child process that can be ended at any moment."""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from typing import Protocol, TypeVar

from designkit.child_process import python_command
from designkit.errors import DesignError

DELAY_SECONDS = 0.3  # before work starts, so that a run of clicks starts it once


Message = TypeVar("Message", covariant=True)


class Job(Protocol[Message]):
    def run(self, send: Callable[[Message], None]) -> None: ...


class Cancelled(Exception):
    pass


def in_background(work: Callable[[], object]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


class Task:
    """Runs jobs, each in a child process of its own, until it is cancelled."""

    def __init__(self) -> None:
        self.cancelled = threading.Event()
        self._lock = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None

    def run(self, job: Job[Message], timeout: float | None = None) -> Iterator[Message]:
        """The messages that the job sends."""
        with self._lock:
            if self.cancelled.is_set():
                raise Cancelled
            child = self._child = _start()
        assert child.stdin and child.stdout
        started = time.monotonic()
        timer = threading.Timer(timeout or threading.TIMEOUT_MAX, self._end)
        timer.daemon = True
        timer.start()
        try:
            with suppress(OSError):  # it has died already, which is reported below
                pickle.dump(job, child.stdin)
                child.stdin.flush()
            while not self.cancelled.is_set():
                try:
                    message = pickle.load(child.stdout)
                except (EOFError, pickle.UnpicklingError):
                    break
                if message is None:
                    return
                if isinstance(message, DesignError):
                    raise message
                yield message
            if self.cancelled.is_set():
                raise Cancelled
            if timeout and time.monotonic() - started >= timeout:
                remedy = "Try again when the computer is less busy, or run the command in a terminal."
                raise DesignError(f"This was stopped after {timeout:.0f} seconds.", remedy=remedy)
            remedy = "Memory may have run out, or the game's own code, if it has any, may have ended Python."
            raise DesignError("The work stopped without a result.", remedy=remedy)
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
    # A group of its own can be ended with all its workers, and does not get the terminal's Ctrl-C.
    flags = ("CREATE_NEW_PROCESS_GROUP", "BELOW_NORMAL_PRIORITY_CLASS")
    return subprocess.Popen(
        python_command("designkit.web.task_process", "main()"),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=sum(getattr(subprocess, flag, 0) for flag in flags),
    )


class LatestTask:
    """One piece of background work at a time: a newer one cancels the older."""

    def __init__(self) -> None:
        self._key: Hashable = None
        self._task = Task()

    def switch_to(self, key: Hashable) -> bool:
        """Returns whether this is new, in which case the old work has been stopped."""
        if key == self._key:
            return False
        self._key = key
        self._task.cancel()
        return True

    def start(self, work: Callable[[Task], None]) -> None:
        task = self._task = Task()

        def delayed() -> None:
            if not task.cancelled.wait(DELAY_SECONDS):
                with suppress(Cancelled):
                    work(task)

        in_background(delayed)

    def stop(self) -> None:
        self.switch_to(None)
