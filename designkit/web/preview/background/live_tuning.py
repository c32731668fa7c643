"""`tune` on the page: a search that a finding's button starts, and whose answer can go into the draft."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

from designkit.errors import DesignError, UsageError
from designkit.options import DEFAULT_TRIALS
from designkit.project import Change
from designkit.web.error_state import error_state
from designkit.web.preview.background.jobs import PlaytestJob
from designkit.web.preview.state import StateStore, TuningState
from designkit.web.tasks import LatestTask, Task


@dataclass(frozen=True)
class TuningReport:
    state: TuningState
    changes: tuple[Change, ...] = ()  # that meet the goals


def _stage(stage: str) -> TuningReport:
    return TuningReport({"stage": stage, "lines": [], "has_change": False, "error": None})


@dataclass(frozen=True)
class TuningJob:
    playtest: PlaytestJob

    def run(self, send: Callable[[TuningReport], None]) -> None:
        from designkit.analysis.experiment import prepare
        from designkit.analysis.tuning import default_goals, tune_game, with_goals
        from designkit.reports.balancing import tune_lines
        from designkit.simulation.pool import open_pool

        request = self.playtest.request()
        with open_pool() as pool, request.offering_replay():
            base = prepare(self.playtest.project, request.plan, pool, lambda stage, *_: send(_stage(stage)))
            goals = default_goals(base) | dict(base.mode.goals)  # an unfair seat or side needs no goal
            try:
                tuned = tune_game(with_goals(base, goals), [], DEFAULT_TRIALS)
            except UsageError as error:  # its remedy names flags
                raise DesignError(error.cause, remedy="Try a change of your own in the draft.") from None
        changes = tuple(tuned.changes) if tuned.met else ()
        lines = [line for line in tune_lines(tuned) if line]
        send(
            TuningReport({"stage": None, "lines": lines, "has_change": bool(changes), "error": None}, changes)
        )


class Tuning:
    def __init__(self, store: StateStore) -> None:
        self._store = store
        self._task = LatestTask()
        self._lock = threading.Lock()
        self._changes: tuple[Change, ...] = ()

    def start(self, job: PlaytestJob) -> None:
        with self._lock:
            if self._task.switch_to(True):
                self._store.post({"tuning": _stage("Starting").state})
                self._task.start(lambda task: self._search(task, job))

    def stop(self) -> None:
        """The answer goes too, since it holds only for the game that was searched."""
        with self._lock:
            self._task.stop()
            self._changes = ()
            self._store.post({"tuning": None})

    def changes(self) -> tuple[Change, ...]:
        if not (changes := self._changes):
            raise DesignError("That change is out of date.", remedy="Look for a change again.")
        return changes

    def _search(self, task: Task, job: PlaytestJob) -> None:
        def show(report: TuningReport) -> None:
            with self._lock:
                if not task.cancelled.is_set():
                    self._changes = report.changes
                    self._store.post({"tuning": report.state})

        try:
            for report in task.run(TuningJob(job)):
                show(report)
        except (DesignError, OSError) as error:
            show(TuningReport({"stage": None, "lines": [], "has_change": False, "error": error_state(error)}))
