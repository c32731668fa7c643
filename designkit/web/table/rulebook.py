"""The rulebook as pictures of small pages, which a phone can show. It is typeset when it is first opened."""

import io
import threading
from collections.abc import Callable
from dataclasses import dataclass

from designkit.errors import DesignError
from designkit.project import Project
from designkit.web.tasks import Cancelled, Task, in_background

PAGE_WIDTH = 1200  # pixels
TIMEOUT_SECONDS = 180


@dataclass(frozen=True)
class _Job:
    project: Project
    lang: str | None

    def run(self, send: Callable[[bytes], None]) -> None:
        from designkit.graphics.raster import page_images
        from designkit.printing.settings import PAPERS
        from designkit.rulebooks import Edition, make_rulebook

        book = make_rulebook(Edition(self.project, self.lang, may_train=False), PAPERS["a5"])
        for page in page_images(book.pdf, PAGE_WIDTH):
            page.save(file := io.BytesIO(), "WEBP", quality=88, method=2)
            send(file.getvalue())


class RulebookPictures:
    def __init__(self, project: Project, lang: str | None) -> None:
        self.pages: list[bytes] = []
        self.done = threading.Event()
        self.error: DesignError | None = None
        self._job, self._task = _Job(project, lang), Task()
        self._begun = threading.Lock()

    def wait(self, seconds: float) -> None:
        if self._begun.acquire(blocking=False):
            in_background(self._typeset)
        self.done.wait(seconds)

    def _typeset(self) -> None:
        try:
            for page in self._task.run(self._job, TIMEOUT_SECONDS):
                self.pages.append(page)
        except DesignError as error:
            self.error = error
        except Cancelled:
            pass
        self.done.set()

    def stop(self) -> None:
        self._task.cancel()
