"""Keeps pictures of the rulebook's pages up to date, once the designer has asked to see them."""

import base64
import hashlib
import threading
from typing import Any

from designkit.errors import DesignError
from designkit.web.preview.state import StateStore, told
from designkit.web.preview.tasks import LatestTask, Task

PATIENCE = 120  # seconds


class RulebookPages:
    def __init__(self, store: StateStore) -> None:
        self.pictures: dict[str, bytes] = {}
        self._store = store
        self._lane = LatestTask()
        self._lock = threading.Lock()
        self._shown: dict[str, Any] = {"pages": [], "warnings": []}

    def follow(self, edition: int, game: str, reading: dict[str, Any], lang: str | None) -> None:
        with self._lock:
            if self._lane.turn_to((edition, lang)):
                self._show(busy=True)
                self._lane.start(lambda task: self._typeset(task, game=game, reading=reading, lang=lang))

    def stop(self) -> None:
        self._lane.stop()

    def _typeset(self, task: Task, **arguments: Any) -> None:
        news: dict[str, Any]
        try:
            [made] = task.run("rulebook_pages", patience=PATIENCE, **arguments)
            pages = [
                (hashlib.sha256(page.encode()).hexdigest(), base64.b64decode(page)) for page in made["pages"]
            ]
            pictures = dict(pages)
            news = {"pages": [key for key, _ in pages], "warnings": made["warnings"], "error": None}
        except (DesignError, OSError) as error:
            pictures, news = self.pictures, {"error": told(error)}
        with self._lock:
            if not task.cancelled.is_set():
                self.pictures = pictures
                self._show(busy=False, **news)

    def _show(self, **news: Any) -> None:
        self._shown |= news
        self._store.post({"rulebook": dict(self._shown)})
