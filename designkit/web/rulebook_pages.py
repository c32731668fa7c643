"""The rulebook as pictures of its pages, made in a child process that does not wait for a bot to train."""

import hashlib
import io
import threading
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import NamedTuple, TypedDict

from designkit.errors import DesignError
from designkit.project import Project, Reading
from designkit.web.error_state import ErrorState, error_state
from designkit.web.tasks import LatestTask, Task

TIMEOUT_SECONDS = 180


class RulebookState(TypedDict):
    pages: list[str]
    warnings: list[str]
    busy: bool
    error: ErrorState | None


class Typeset(NamedTuple):
    files: list[bytes]  # the PDF, or a WebP of each page
    warnings: list[str]
    lacks_time: bool  # the playing time needs a learner that is not trained yet


@dataclass(frozen=True)
class RulebookJob:
    game: str | Path
    reading: Reading
    project: Project
    lang: str | None
    paper: str | None = None
    width: int = 1600  # pixels
    may_train: bool = False

    def pdf(self, booklet: bool = False) -> Typeset:
        from designkit.commands.shared.request import Request
        from designkit.printing.settings import read_print_settings
        from designkit.rulebooks import Edition, make_rulebook

        edition = Edition(self.project, self.lang, self.may_train)
        with Request.of(self.game, asdict(self.reading)).offering_replay():
            book = make_rulebook(edition, read_print_settings(self.project, paper=self.paper).paper, booklet)
        return Typeset([book.pdf], [*self.project.warnings, *edition.warnings], edition.lacks_time)

    def run(self, send: Callable[[Typeset], None]) -> None:
        from designkit.graphics.raster import page_images

        made, pages = self.pdf(), []
        for page in page_images(made.files[0], self.width):
            page.save(file := io.BytesIO(), "WEBP", quality=88, method=1)
            pages.append(file.getvalue())
        send(made._replace(files=pages))


class RulebookPages:
    def __init__(self, on_change: Callable[[RulebookState], None] | None = None) -> None:
        """With `on_change`, a missing playing time is added afterwards, since somebody would see it."""
        self.state: RulebookState = {"pages": [], "warnings": [], "busy": True, "error": None}
        self.pictures: dict[str, bytes] = {}
        self._on_change = on_change
        self._task = LatestTask()
        self._changed = threading.Condition()

    def follow(self, files_version: int, job: RulebookJob) -> None:
        with self._changed:
            if self._task.switch_to((files_version, job.lang)):
                self._show({**self.state, "busy": True})
                self._task.start(lambda task: self._typeset(task, job))

    def wait(self, seconds: float) -> RulebookState:
        with self._changed:
            self._changed.wait_for(lambda: not self.state["busy"], seconds)
            return self.state

    def stop(self) -> None:
        self._task.stop()

    def _typeset(self, task: Task, job: RulebookJob) -> None:
        made, state = None, self.state.copy()
        try:
            [made] = task.run(job, None if job.may_train else TIMEOUT_SECONDS)
            pages = [hashlib.sha256(page).hexdigest() for page in made.files]
            state = {"pages": pages, "warnings": made.warnings, "busy": False, "error": None}
        except (DesignError, OSError) as error:
            state = {**state, "busy": False, "error": error_state(error)}
        with self._changed:
            if task.cancelled.is_set():
                return
            if made:
                self.pictures = dict(zip(state["pages"], made.files, strict=True))
            self._show(state)
        if made and made.lacks_time and self._on_change:
            self._typeset(task, replace(job, may_train=True))

    def _show(self, state: RulebookState) -> None:
        self.state = state
        self._changed.notify_all()
        if self._on_change:
            self._on_change(state)
