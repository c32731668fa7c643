"""`tune`: search for a change that meets the goals, and confirm it with a new learner on fresh games."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random
from typing import Any

from designkit.analysis.checks import Scope
from designkit.analysis.checks.remedies import stalled
from designkit.analysis.experiment import PLAYING, Experiment
from designkit.analysis.findings import with_findings
from designkit.analysis.goals import JudgedGoal, miss
from designkit.analysis.metrics import LISTENERS
from designkit.analysis.playtesting import run_playtest
from designkit.analysis.summary import Playtest
from designkit.analysis.tuning import proposals
from designkit.analysis.tuning.fitted_search import Candidate, Readings, Search
from designkit.analysis.tuning.ladders import Ladder
from designkit.analysis.tuning.other_bots import fairness_between, sound_bots
from designkit.analysis.tuning.parameters import Parameter, as_played, changes_at, value_in
from designkit.analysis.tuning.proposals import Ranges
from designkit.analysis.tuning.trials import play_trial
from designkit.engine.match import UNFINISHED
from designkit.errors import DesignError, UsageError
from designkit.options import DEFAULT_TRIALS
from designkit.project import Change, Range, select
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.restating import with_text_changes
from designkit.simulation.rules.errors import RulesError
from designkit.simulation.setup import Lineup

MOST_ROUNDS = 3  # since a change may alter how the game is best played, or uncover another fault
FRESH_SEEDS = 1_000_003  # added to the seed for the confirming playtest
CLEAR = 2.0  # standard errors
LEAST_TRIALS, TRIALS_A_RANGE = 10, 3  # for ranges that it proposed, which are few and start near the mark
FAIR_GAP = 0.08
FEW_STALLS = 0.005  # of the games
UNEXPLAINED = Scope(explain=False)


@dataclass(frozen=True)
class Tuned:
    changes: list[Change]
    playtest: Playtest  # on fresh seeds
    experiment: Experiment  # that played it
    pushed_off: Sequence[str] = ()  # cards that this change puts off the curve
    stalls: bool = False  # this change keeps more games from ending
    tried: int = 0
    unplayable: Sequence[str] = ()
    proposed: Sequence[Change] = ()  # the ranges, where none were given
    was: Mapping[str, Any] = field(default_factory=dict)  # by the target of a change, where it had one value
    other_bots: Mapping[str, list[JudgedGoal]] = field(default_factory=dict)

    @property
    def met(self) -> bool:
        is_sound = not self.pushed_off and not self.stalls
        return is_sound and all(goal.verdict == "met" for goal in self.playtest.goals)

    @property
    def merit(self) -> tuple[bool, float, int]:
        distance = sum(miss(goal.estimate, goal.range) for goal in self.playtest.goals)
        return self.met, -distance, -len(proposals.faults(self.playtest))


def with_goals(experiment: Experiment, goals: Mapping[str, Range]) -> Experiment:
    return replace(experiment, mode=replace(experiment.mode, goals=goals))


def default_goals(base: Experiment) -> dict[str, Range]:
    """For a game without goals: even seats and sides, where it has them."""
    sample = base.summarise(base.play(Lineup(("random",) * len(base.bots)), range(1, 51), "Playing"))
    gaps = () if sample.cooperative else ("seat_gap", "side_gap")
    return {name: Range(None, FAIR_GAP) for name in gaps if name in sample.game_metrics}


def tune_game(base: Experiment, changes: Sequence[Change], trials: int) -> Tuned:
    """A change with one value holds throughout. If no change is a range, ranges are proposed."""
    tuner = _Tuner(base, trials, [as_played(base, change) for change in changes])
    tuned = tuner.tune()
    others = {bot: fairness_between(tuned.experiment, bot) for bot in tuner.other_bots}
    unplayable = [f"{label} ({fault.cause.splitlines()[0]})" for label, fault in tuner.faults.items()]
    made = with_text_changes(base.project, tuned.changes, base.plan.mode)
    was = {change.target: value_in(base, change) for change in made}
    return replace(
        tuned, changes=made, was=was, tried=len(tuner.tried), unplayable=unplayable, other_bots=others
    )


class _Tuner:
    def __init__(self, base: Experiment, trials: int, changes: Sequence[Change]) -> None:
        self.base, self.trials = base, trials
        self.proposes = all(len(change.values) == 1 for change in changes)
        self.ranges = Ranges(base, changes)
        self.fixed = [change for change in changes if len(change.values) == 1]
        self.fixed_game = base.variant(self.fixed) if self.fixed else base
        self.other_bots: list[str] = []
        self.needs_search = True  # unless what the findings suggest is already enough
        self.results: list[Tuned] = []
        self.tried: set[str] = set()
        self.faults: dict[str, DesignError] = {}

    @cached_property
    def before(self) -> Playtest:
        return _whole(run_playtest(self.fixed_game, scope=Scope(explain=self.proposes, describe=False)))

    def tune(self) -> Tuned:
        """In rounds, each a search and the playtest that confirms its winner."""
        start = self._propose() if self.proposes else self.fixed_game
        try:
            lineup = start.lineup()
            self.base.check_goals(start.play(lineup, range(1, 51), "Playing"))
            self.other_bots = list(sound_bots(start))
        except RulesError:  # a game that is broken as it stands may be just what the search will mend
            bots = ("random",) * len(start.bots) if Lineup(start.bots).learns else start.bots
            lineup = Lineup(bots)
        for attempt in range(MOST_ROUNDS):
            search = self._search(lineup, attempt)
            if (candidate := self._worth_confirming(search)) is None:
                break
            changes = changes_at(search.parameters, candidate)
            is_hopeless, self.needs_search = self.needs_search and not search.may_meet(candidate), True
            try:
                self.results.append(tuned := self._confirm(changes, attempt))
            except RulesError as error:  # training and more games reach situations that the search did not
                self.faults[_label(changes)] = error
                continue
            if any(each.met for each in self.results) and (attempt or not self._spoils(tuned.playtest)):
                break
            lineup = tuned.experiment.lineup()
            has_more = self.proposes and self._propose_more(tuned)
            if not has_more and (tuned.met or is_hopeless):
                break
        if not self.results:
            raise next(iter(self.faults.values()))
        best = max(reversed(self.results), key=lambda each: each.merit)
        if best.met or all(change in self.fixed for change in best.changes) or self._gains(best.playtest):
            return best
        return Tuned(self.fixed, self.before, self.fixed_game, proposed=best.proposed)

    def _gains(self, after: Playtest) -> bool:
        """Whether a change mends a fault or comes nearer to a goal, and was not chosen by luck alone."""
        try:
            before = self.before
        except RulesError:
            return True
        is_nearer = any(map(JudgedGoal.is_clearly_nearer, after.goals, before.goals))
        return is_nearer or len(proposals.faults(after)) < len(proposals.faults(before))

    def _propose(self) -> Experiment:
        """Returns the game with what the findings suggest."""
        game, latest = self.fixed_game, self.before
        is_untried = self.ranges.add(proposals.from_findings(game, latest))
        if is_untried:  # a large fault hides the smaller ones, so look again before the search
            game = self.ranges.start()
            latest = _whole(run_playtest(game, scope=replace(UNEXPLAINED, known=latest.evidence)))
            is_untried = self.ranges.add(proposals.from_findings(game, latest))
        self.ranges.add_for_goals(latest, self.before)
        if not self.ranges.parameters:
            remedy = 'Add a range, like --count "Otter: 0..8" or --set target=15..25'
            raise UsageError("There is nothing to vary: no finding suggests a change.", remedy=remedy)
        self.needs_search = is_untried or any(goal.verdict != "met" for goal in latest.goals)
        return game

    def _spoils(self, playtest: Playtest) -> bool:
        """Once the goals are met, only something too strong is worth another round."""
        return self.proposes and any(each.size and each.size.value > 0 for each in proposals.faults(playtest))

    def _propose_more(self, tuned: Tuned) -> bool:
        self.ranges.drop_rungs(tuned.pushed_off, tuned.changes)
        has_faults = self.ranges.add(proposals.from_findings(tuned.experiment, tuned.playtest))
        has_more = not tuned.met and self.ranges.add_for_goals(tuned.playtest, self.before, widely=True)
        return has_more or has_faults

    def _budget(self, parameters: Sequence[Parameter]) -> int:
        """In trials."""
        if not self.proposes:
            return self.trials
        usual = LEAST_TRIALS + TRIALS_A_RANGE * sum(len(each.values) > 1 for each in parameters)
        return min(self.trials, max(usual, usual * self.trials // DEFAULT_TRIALS)) if self.needs_search else 1

    def _search(self, lineup: Lineup, attempt: int) -> Search:
        """Training is slow, so one learner plays all the candidates."""
        parameters, last = self.ranges.parameters, self.results[-1] if self.results else None
        parameters = _short_of(parameters, last) if last else parameters
        guards = proposals.guards(self.ranges.start(), lineup) if self.proposes else {}
        base = with_goals(self.base, {**guards, **self.base.mode.goals})
        base = replace(base, plan=replace(base.plan, seed=base.plan.seed + attempt))
        trials = self._budget(parameters)

        def play(candidate: Candidate, trial: int) -> Readings:
            base.progress("Searching", trial, trials)
            changes = changes_at(parameters, candidate)
            self.tried.add(label := _label(changes))
            if label in self.faults:
                raise self.faults[label]
            return play_trial(base.variant(changes), lineup, self.other_bots, trial)

        search = Search(parameters, play)
        centre = tuple(each.index_in(last.changes) if last else each.start for each in parameters)
        search.run(trials, centre, Random(base.plan.seed))
        self.faults |= {_label(changes_at(parameters, each)): error for each, error in search.faults.items()}
        return search

    def _worth_confirming(self, search: Search) -> Candidate | None:
        """The best that has not yet failed. A hopeless one is shown only for want of another."""
        failed = [each.changes for each in self.results if not each.met]
        best = next((c for c in search.ranked() if changes_at(search.parameters, c) not in failed), None)
        return best if best and (self.proposes or not self.results or search.may_meet(best)) else None

    def _confirm(self, changes: list[Change], attempt: int) -> Tuned:
        """On up to twice the games, with fresh seeds and a learner that is trained from nothing."""
        plan = self.base.plan
        most = 2 * plan.games
        games = plan.games if plan.may_stop and Lineup(self.base.bots).learns else most
        plan = replace(plan, seed=plan.seed + FRESH_SEEDS + attempt, games=games, fresh=True)
        fresh = replace(self.base.variant(changes), plan=plan, unchanged=None)
        playtest = _whole(run_playtest(fresh, scope=UNEXPLAINED))
        if games < most and any(goal.verdict == "unclear" and goal.estimate for goal in playtest.goals):
            more = fresh.play(fresh.lineup(), fresh.unused_games(most - playtest.games), PLAYING, LISTENERS)
            playtest = with_findings(replace(playtest, tally=Tally().add(playtest.tally).add(more)))
        pushed_off, stalls = self._pushed_off(playtest), self._stalls(playtest)
        return Tuned(changes, playtest, fresh, pushed_off, stalls, proposed=self.ranges.proposed)

    def _stalls(self, after: Playtest) -> bool:
        """Games that never end lengthen the mean, and narrow every gap, without mending anything."""
        if (share := stalled(after.tally)).size < FEW_STALLS or f"endings.{UNFINISHED}" in after.mode.goals:
            return False
        try:
            return share.less(stalled(self.before.tally)).score > CLEAR
        except RulesError:
            return False

    def _pushed_off(self, after: Playtest) -> list[str]:
        """The cards that lie off the curve, and were clearly nearer to it before."""
        found = {index: each.distance for each in after.evidence.off_curve for index in each.designs}
        try:
            before = self.before if found else after
        except RulesError:
            return []
        return [
            after.cards[index].name
            for index, far in found.items()
            if (was := before.curves.distances.get(index))
            if far.less(was).score * far.size > CLEAR * abs(far.size)
            if not before.cards[index].off_curve or was.size * far.size < 0
        ]


def _label(changes: Sequence[Change]) -> str:
    return ", ".join(change.label for change in changes) or "the unchanged game"


def _whole(playtest: Playtest) -> Playtest:
    if playtest.interrupted:
        raise KeyboardInterrupt
    return playtest


def _short_of(parameters: list[Parameter], failed: Tuned) -> list[Parameter]:
    """Without the values at which, or beyond which, a card's own change put it off the curve."""
    designs, narrowed = failed.playtest.project.designs, []
    made = {change.target: change.values[0] for change in failed.changes}
    for each in parameters:
        change, value = each.change, made.get(each.change.target)
        is_cell = change.kind == "cell" and not isinstance(each, Ladder)
        if is_cell and isinstance(value, int | float) and isinstance(each.now, int | float):
            cards = {design.name for design in select(designs, change.target.rpartition(".")[0])}
            kept = [at for at, own in enumerate(each.values) if (own - value) * (value - each.now) < 0]
            if kept and cards & set(failed.pushed_off):
                values, sizes = (tuple(row[at] for at in kept) for row in (each.values, each.sizes))
                each = replace(each, values=values, sizes=sizes)
        narrowed.append(each)
    return narrowed
