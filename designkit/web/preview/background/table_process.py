"""The tables behind the Play tab: one to play at and one for replays, each in a child process."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from designkit.errors import DesignError
from designkit.web.preview.background.jobs import PlaytestJob
from designkit.web.tasks import Cancelled, Task, in_background


@dataclass(frozen=True)
class TableJob:
    """Sends the host's link, and then serves until it is ended."""

    playtest: PlaytestJob  # whose flags it takes
    lang: str | None
    origin: str  # of the page that shows it
    bots: str | None = None  # in place of the playtest's
    replay: int | None = None

    @property
    def key(self) -> object:
        """The table reads the files for itself, so an edit to them does not end a game."""
        job = self.playtest
        return job.changes, job.request(self.bots).plan, self.lang, self.origin, self.replay

    def run(self, send: Callable[[str], None]) -> None:
        from designkit.web.table.deal import TableSettings
        from designkit.web.table.hosting import Address, serve

        settings = TableSettings(
            self.playtest.request(self.bots), lang=self.lang, replays_only=bool(self.replay)
        )
        replay = None if self.replay is None else str(self.replay)
        serve(
            settings, Address(port=0, framed_by=self.origin), lambda ready: send(ready["host"]), False, replay
        )


class TableProcess:
    """One table at a time. Asking for the same again gives the same link."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._task = Task()
        self._serving: tuple[object, str] | None = None

    def link(self, job: TableJob) -> str:
        with self._lock:
            if self._serving and self._serving[0] == job.key and not self._task.cancelled.is_set():
                return self._serving[1]
            self.stop()
            self._serving, self._task = None, Task()
            messages = self._task.run(job)
            self._serving = job.key, next(messages)
            in_background(partial(_until_it_ends, self._task, messages))
            return self._serving[1]

    def stop(self) -> None:
        self._task.cancel()


def _until_it_ends(task: Task, messages: Iterator[str]) -> None:
    with suppress(Cancelled, DesignError):
        deque(messages, 0)
    task.cancel()
