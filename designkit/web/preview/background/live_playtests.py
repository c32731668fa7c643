"""Keeps the playtests of the saved game and of the draft up to date."""

import hashlib
import threading
from dataclasses import dataclass
from functools import cached_property

from designkit.errors import DesignError
from designkit.project import pick_mode
from designkit.web.error_state import ErrorState, error_state
from designkit.web.preview.background.jobs import PlaytestJob, StageReport
from designkit.web.preview.background.live_tuning import Tuning
from designkit.web.preview.background.playtest_figures import metric_table
from designkit.web.preview.state import FiguresState, FindingState, StateStore
from designkit.web.tasks import LatestTask, Task

REMEMBERED = 20  # finished playtests, so that Save and Undo need no new one


@dataclass
class _Run:
    whose: str
    job: PlaytestJob
    rules_digest: str
    figures: FiguresState | None = None
    error: ErrorState | None = None

    @cached_property
    def key(self) -> str:
        """All that a playtest depends on, so that a new colour in a template starts none."""
        job, project = self.job, self.job.project
        cards = [
            (design.list_id, design.name, design.count, design.values, design.cells)
            for design in project.designs
        ]
        settings = (pick_mode(project, job.mode), project.turn_limit, job.players, job.bots, job.effort)
        reading = (project.phrases, [(each.kind, each.roles) for each in project.lists])
        return hashlib.sha256(ascii((self.rules_digest, cards, settings, reading)).encode()).hexdigest()


class Playtests:
    def __init__(self, store: StateStore) -> None:
        self._store = store
        self._task = LatestTask()
        self.tuning = Tuning(store)
        self._lock = threading.Lock()
        self._finished: dict[str, FiguresState] = {}
        self._runs: list[_Run] = []  # the draft, if there is one, and the saved game
        self._card_ids: list[str] = []
        self._last_figures: FiguresState | None = None  # shown in grey until there are new ones
        self._stage: StageReport | None = None

    @property
    def playing(self) -> bool:
        return self._stage is not None

    def follow(self, saved: PlaytestJob, draft: PlaytestJob, rules_digest: str, card_ids: list[str]) -> None:
        if not saved.project.has_rules:
            self.stop()
            self._store.post({"playtest": None})
            return
        runs = [_Run("The draft", draft, rules_digest), _Run("The saved game", saved, rules_digest)]
        if runs[0].key == runs[1].key:
            del runs[0]
        with self._lock:
            self._card_ids = card_ids
            if self._task.switch_to(tuple(run.key for run in runs)):
                self.tuning.stop()
                for run in runs:
                    run.figures = self._finished.get(run.key)
                waiting = [run for run in runs if not run.figures]
                self._runs, self._stage = runs, StageReport("Starting", 0) if waiting else None
                if waiting:
                    self._task.start(lambda task: self._play(task, waiting))
            for playing, run in zip(self._runs, runs, strict=True):
                playing.job = run.job  # it names rows by their numbers, which may have changed
            self._show()

    def finding(self, number: int) -> tuple[PlaytestJob, FindingState]:
        """One of those on the page, and the playtest that found it."""
        with self._lock:
            findings = figures["findings"] if self._runs and (figures := self._runs[0].figures) else []
            if not 0 <= number < len(findings) or not findings[number]["game"]:
                raise DesignError("That finding is out of date.", remedy="Wait for the playtest to end.")
            return self._runs[0].job, findings[number]

    def tune(self) -> None:
        """Look for a change to the game as it is drafted."""
        with self._lock:
            if self._runs:
                self.tuning.start(self._runs[0].job)

    def stop(self) -> None:
        self._task.stop()
        self.tuning.stop()

    def _play(self, task: Task, runs: list[_Run]) -> None:
        """An error in one version does not keep the other from being played."""

        def show(stage: StageReport | None) -> None:
            with self._lock:
                if not task.cancelled.is_set():
                    self._stage = stage
                    self._show()

        for run in runs:
            stage, suffix = self._stage, "" if run is self._runs[0] else ": the saved game"
            try:
                for message in task.run(run.job):
                    if isinstance(message, StageReport):
                        early = "" if suffix else message.early
                        stage = StageReport(message.stage + suffix, round(message.share, 2), early)
                    else:
                        run.figures = message
                    show(stage)
            except (DesignError, OSError) as error:
                run.figures, run.error = None, error_state(error)
                show(stage)
            if run.figures:
                with self._lock:
                    self._finished = dict([*self._finished.items(), (run.key, run.figures)][-REMEMBERED:])
        show(None)

    def _show(self) -> None:
        now, compared = self._runs[0].figures, len(self._runs) > 1
        shown = self._last_figures = None if self._runs[0].error else now or self._last_figures
        saved = self._runs[1].figures if compared and now else None
        self._store.post(
            {
                "playtest": {
                    "now": shown,
                    "card_ids": self._card_ids,
                    "table": metric_table(shown, saved) if shown else [],
                    "compared": compared,
                    "stale": not now,
                    "stage": self._stage.stage if self._stage else None,
                    "early": self._stage.early if self._stage else "",
                    "share": self._stage.share if self._stage else 0,
                    "errors": [{"whose": run.whose, **run.error} for run in self._runs if run.error],
                }
            }
        )
