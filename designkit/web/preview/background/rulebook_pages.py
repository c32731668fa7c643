"""Keeps pictures of the rulebook's pages up to date, while a tab shows them."""

import hashlib
import threading
from dataclasses import replace

from designkit.errors import DesignError
from designkit.web.error_state import ErrorState, error_state
from designkit.web.preview.background.jobs import RulebookJob
from designkit.web.preview.state import StateStore
from designkit.web.tasks import LatestTask, Task

TIMEOUT_SECONDS = 120


class RulebookPages:
    def __init__(self, store: StateStore) -> None:
        self.pictures: dict[str, bytes] = {}
        self._store = store
        self._task = LatestTask()
        self._lock = threading.Lock()
        self._pages: list[str] = []
        self._warnings: list[str] = []
        self._error: ErrorState | None = None

    def follow(self, files_version: int, job: RulebookJob) -> None:
        with self._lock:
            if self._task.switch_to((files_version, job.lang)):
                self._show(busy=True)
                self._task.start(lambda task: self._typeset(task, job))

    def stop(self) -> None:
        self._task.stop()

    def _typeset(self, task: Task, job: RulebookJob) -> None:
        made, failure = None, None
        try:
            [made] = task.run(job, None if job.may_train else TIMEOUT_SECONDS)
        except (DesignError, OSError) as error:
            failure = error_state(error)
        with self._lock:
            if task.cancelled.is_set():
                return
            if made:
                self._pages = [hashlib.sha256(page).hexdigest() for page in made.pages]
                self.pictures, self._warnings = dict(zip(self._pages, made.pages, strict=True)), made.warnings
            self._error = failure
            self._show(busy=False)
        if made and made.lacks_time:
            self._typeset(task, replace(job, may_train=True))

    def _show(self, busy: bool) -> None:
        self._store.post(
            {
                "rulebook": {
                    "pages": self._pages,
                    "warnings": self._warnings,
                    "busy": busy,
                    "error": self._error,
                }
            }
        )
