"""Keeps the playtests of the saved game and of the draft up to date."""

import hashlib
import threading
from contextlib import suppress
from typing import Any

from designkit.errors import DesignError
from designkit.project import Project, pick_mode
from designkit.web.preview.draft import cards_by_id
from designkit.web.preview.state import StateStore, told
from designkit.web.preview.tasks import LatestTask, Task

REMEMBERED = 20  # finished runs, so that Save and Undo need none


class Playtests:
    def __init__(self, store: StateStore) -> None:
        self._store = store
        self._lane = LatestTask()
        self._lock = threading.Lock()
        self._finished: dict[str, dict[str, Any]] = {}
        self._shown: dict[str, Any] = {}

    def follow(self, saved: Project, draft: Project, plan: dict[str, Any]) -> None:
        if not saved.rules_path:
            self.stop()
            self._store.post({"playtest": None})
            return
        now, before = _subject(draft, plan), _subject(saved, plan)
        runs = {"now": (now, draft)} | ({"saved": (before, saved)} if before != now else {})
        with self._lock:
            if not self._lane.turn_to((now, before)):
                return
            known = {role: self._finished[key] for role, (key, _) in runs.items() if key in self._finished}
            waiting = {role: run for role, run in runs.items() if role not in known}
            # The last figures stay, greyed, until there are new ones.
            self._shown = {
                "now": self._shown.get("now"),
                "saved": None,
                "error": None,
                "share": 0,
                "compared": before != now,
            }
            self._show(**known, stale="now" in waiting, stage="Starting" if waiting else None)
            if waiting:
                self._lane.start(lambda task: self._play(task, waiting, plan))

    def stop(self) -> None:
        self._lane.stop()

    def _play(self, task: Task, runs: dict[str, tuple[str, Project]], plan: dict[str, Any]) -> None:
        def show(**news: Any) -> None:
            with self._lock:
                if not task.cancelled.is_set():
                    self._show(**news)

        try:
            for role, (key, project) in runs.items():
                for message in task.run("playtest", project=project, **plan):
                    if "result" in message:
                        result = _for_the_page(message["result"], project)
                        show(**{role: result}, stale=False)
                    else:
                        stage = message["stage"] + (": the saved game" if role == "saved" else "")
                        show(stage=stage, share=round(message["share"], 2))
                with self._lock:
                    self._finished = dict([*self._finished.items(), (key, result)][-REMEMBERED:])
            show(stage=None)
        except (DesignError, OSError) as error:
            show(stage=None, error=told(error))

    def _show(self, **news: Any) -> None:
        self._shown |= news
        self._store.post({"playtest": dict(self._shown)})


def _subject(project: Project, plan: dict[str, Any]) -> str:
    """All that a playtest depends on: a new colour in a template does not start one."""
    digest = hashlib.sha256()
    for path in sorted(project.folder.glob("*.py")):
        with suppress(OSError):
            digest.update(path.read_bytes())
    cards = [(design.list_id, design.name, design.count, design.cells) for design in project.designs]
    digest.update(ascii((cards, pick_mode(project, plan["mode"]), project.turn_limit, plan)).encode())
    return digest.hexdigest()


def _for_the_page(result: dict[str, Any], project: Project) -> dict[str, Any]:
    impacts = {
        card: {key: figures[key] for key in ("impact", "interval", "clear")}
        for card, figures in zip(cards_by_id(project), result["cards"], strict=True)
        if figures["impact"] is not None
    }
    shown = ("games", "players", "turns", "seats", "metrics", "goals", "findings")
    return {"impacts": impacts, **{key: result[key] for key in shown}}
