"""What can be said while a playtest is still running: early figures, the time left, and findings so far."""

from collections.abc import Callable
from time import monotonic

from designkit.analysis.cooperative.levels import MOST_MODES
from designkit.analysis.experiment import PLAYING, TRAINING, Experiment
from designkit.analysis.findings import with_findings
from designkit.analysis.playtesting import Phase
from designkit.analysis.stats import FEWEST_GAMES, percent
from designkit.analysis.stopping import LOOKS
from designkit.analysis.summary import Playtest
from designkit.options import Progress
from designkit.reports.terminal import several, wrapped
from designkit.simulation.setup import Lineup

FIRST_SECONDS = 2.0  # before the pace of a stage is trusted
SECONDS_BETWEEN = 20.0  # lines about the time left
PLAY_COST = 0.6  # of a game, beside one of training
OTHER_MODE = 0.7  # of the training, for each further mode in the table of a co-operative game
CHECKS, QUICK_CHECKS = 1.2, 0.5  # their games, for each of the playtest's


def early_words(playtest: Playtest) -> str:
    turns, games = playtest.game_metrics["turns"], playtest.games
    endings = [f"{reason} {percent(share)}" for reason, share in playtest.endings.items()][:3]
    parts = [f"{turns.value:.1f} turns a game", f"endings: {', '.join(endings)}"]
    if games >= FEWEST_GAMES and playtest.players > 1 and not playtest.cooperative:
        seats = playtest.seats.values()
        reach = max(wins.high - wins.low for wins in seats) / 2
        parts.append(f"wins by seat: {' '.join(f'{wins.value:.0%}' for wins in seats)} (±{100 * reach:.0f})")
    played = f"{several(games, 'game')} by {' and '.join(playtest.bots)} bots"
    return f"Early figures, from {played}: {'; '.join(parts)}."


class TimeLeft:
    """From the pace of the games in training or in play, and the games that are still to come."""

    def __init__(self, experiment: Experiment, clock: Callable[[], float] = monotonic) -> None:
        self._experiment, self._clock = experiment, clock
        self._games = self._checked = experiment.plan.games
        self._starts: dict[str, tuple[float, float]] = {}  # by stage: when, and the share done by then
        self._end = self._training_seconds = 0.0
        self._other_modes = 0

    def expect(self, so_far: Playtest) -> None:
        """Some games show how many there will be."""
        self._checked = self._experiment.bounded(so_far).most_games
        if self._experiment.plan.may_stop and Lineup(self._experiment.bots).learns:
            played = so_far.games if PLAYING in self._starts else 0
            likely = next((look for look in LOOKS[1:] if look >= played), self._checked)
            self._games = self._checked = min(self._checked, likely)
        if so_far.cooperative:
            self._other_modes = min(len(so_far.project.modes), MOST_MODES) - 1

    def words(self, stage: str, done: int, total: int) -> str:
        """Empty while there is nothing to go by."""
        now, plan = self._clock(), self._experiment.plan
        if stage == PLAYING or (stage == TRAINING and done and PLAYING not in self._starts):
            share = done / total if stage == TRAINING else done / self._games
            began, before = self._starts.setdefault(stage, (now, share))
            if now - began >= FIRST_SECONDS and share > before:
                rest = self._games + self._checked * (QUICK_CHECKS if plan.is_quick else CHECKS)
                whole = 1 + PLAY_COST * rest / total if stage == TRAINING else rest / self._games
                seconds = (now - began) / (share - before)
                if stage == TRAINING:
                    self._training_seconds = seconds
                modes = self._other_modes * OTHER_MODE * self._training_seconds
                self._end = now + (whole - share) * seconds + modes
        if (left := self._end - now) < 3:
            return ""
        return (
            f"about {left / 60:.0f} minutes left"
            if left > 90
            else f"about {5 * round(left / 5)} seconds left"
        )


class News:
    """Lines for a terminal. Give `progress` to the experiment, and `watch` to its playtest."""

    def __init__(self, experiment: Experiment, tell: Callable[[str], None]) -> None:
        self._progress: Progress = experiment.progress
        self._tell, self._time = tell, TimeLeft(experiment)
        self._started, self._next_time = monotonic(), 0.0
        self._has_figures = False
        self._told: set[tuple[str, object]] = set()

    def progress(self, stage: str, done: int, total: int) -> None:
        self._progress(stage, done, total)
        if (words := self._time.words(stage, done, total)) and monotonic() > self._next_time:
            self._next_time = monotonic() + SECONDS_BETWEEN
            self._tell(f"{words.capitalize()}.")

    def watch(self, phase: Phase, so_far: Playtest) -> None:
        """A playtest that is over in a moment has no news."""
        self._time.expect(so_far)
        if phase != "early" and monotonic() - self._started < FIRST_SECONDS:
            return
        lines = [] if self._has_figures else [early_words(so_far)]
        self._has_figures = True
        for finding in with_findings(so_far).findings if phase == "checking" else ():
            if finding.kind == "difficulty" and not so_far.evidence.cooperation:
                continue  # another mode or bot may yet show that it is meant
            if finding.leads and (finding.kind, finding.subject) not in self._told:
                self._told.add((finding.kind, finding.subject))
                lines.append(f"Found: {finding.text}")
        for line in lines:
            self._tell("\n".join(wrapped("", line)))
