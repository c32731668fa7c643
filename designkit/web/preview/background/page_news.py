"""A playtest in the child process, which tells the page all that it can while it runs."""

from collections.abc import Callable
from dataclasses import replace
from time import monotonic

from designkit.analysis.experiment import Experiment
from designkit.analysis.findings import with_findings
from designkit.analysis.playtesting import Phase, run_playtest
from designkit.analysis.summary import Playtest
from designkit.reports.news import TimeLeft, early_words
from designkit.web.preview.background.jobs import StageReport
from designkit.web.preview.background.playtest_figures import figures_state
from designkit.web.preview.state import FiguresState

SECONDS_BETWEEN = 0.5  # figures from more and more games


class PageNews:
    def __init__(self, experiment: Experiment, send: Callable[[StageReport | FiguresState], None]) -> None:
        self._experiment, self._send, self._time = experiment, send, TimeLeft(experiment)
        self._report, self._next_figures = StageReport("Starting", 0), 0.0

    def play(self) -> None:
        playtest = run_playtest(replace(self._experiment, progress=self._progress), self._watch)
        self._send(figures_state(playtest, checked=True))

    def _progress(self, stage: str, done: int, total: int) -> None:
        words = ": ".join(filter(None, [stage, self._time.words(stage, done, total)]))
        self._report = replace(self._report, stage=words, share=done / max(total, 1))
        self._send(self._report)

    def _watch(self, phase: Phase, so_far: Playtest) -> None:
        self._time.expect(so_far)
        if phase == "playing" and monotonic() < self._next_figures:
            return
        if phase == "early":  # random play is not set beside a learner's figures
            early = early_words(so_far)
        else:
            self._send(figures_state(with_findings(so_far), checked=False))
            self._next_figures = monotonic() + SECONDS_BETWEEN
            early = f"Early figures, from {so_far.games:,} games." if phase == "playing" else ""
        self._report = replace(self._report, early=early)
        self._send(self._report)
