"""`tune`: search for a change that meets the goals, and confirm it with a new learner on fresh games."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from designkit.analysis.checks import Scope
from designkit.analysis.experiment import Experiment
from designkit.analysis.goals import JudgedGoal
from designkit.analysis.playtesting import run_playtest
from designkit.analysis.summary import Playtest
from designkit.analysis.tuning import proposals
from designkit.analysis.tuning.fitted_search import search_by_fit
from designkit.analysis.tuning.other_bots import fairness_between, sound_bots
from designkit.analysis.tuning.parameters import Parameter, parameter
from designkit.analysis.tuning.proposals import ProposedRanges
from designkit.analysis.tuning.search import Candidate, Search
from designkit.errors import UsageError
from designkit.project import Change, Range, select
from designkit.simulation.rules.errors import RulesError
from designkit.simulation.setup import Lineup

MOST_CONFIRMED = 3
MOST_ROUNDS = 3  # of proposing ranges, since mending one fault may uncover another
FRESH_SEEDS = 1_000_003  # added to the seed for the confirming playtest
CLEAR = 2.0  # standard errors
UNEXPLAINED = Scope(explain=False)


@dataclass(frozen=True)
class Tuned:
    changes: list[Change]
    playtest: Playtest  # on fresh seeds
    lineup: Lineup  # that played it
    pushed_off: Sequence[str] = ()  # cards that this change puts off the curve
    tried: int = 0
    unplayable: Sequence[str] = ()
    proposed: Sequence[Change] = ()  # the ranges, where none were given
    other_bots: Mapping[str, list[JudgedGoal]] = field(default_factory=dict)

    @property
    def met(self) -> bool:
        return not self.pushed_off and all(goal.verdict == "met" for goal in self.playtest.goals)


def with_goals(experiment: Experiment, goals: Mapping[str, Range]) -> Experiment:
    return replace(experiment, mode=replace(experiment.mode, goals=goals))


def tune_game(base: Experiment, changes: Sequence[Change], trials: int) -> Tuned:
    """A change with one value holds throughout. If no change is a range, ranges are proposed."""
    tuner = _Tuner(base, trials, [change for change in changes if len(change.values) == 1])
    is_given = any(len(change.values) > 1 for change in changes)
    tuned = tuner.within(changes) if is_given else tuner.from_findings()
    experiment = _on_fresh_seeds(base.variant(tuned.changes))
    others = {bot: fairness_between(experiment, bot) for bot in sound_bots(experiment, tuned.lineup)}
    return replace(tuned, tried=tuner.tried, unplayable=tuner.unplayable, other_bots=others)


@dataclass
class _Tuner:
    base: Experiment
    trials: int
    fixed: list[Change]
    other_bots: Sequence[str] = ()
    tried: int = 0
    unplayable: list[str] = field(default_factory=list)

    @cached_property
    def before(self) -> Playtest:
        """The game with only the fixed changes."""
        return _whole(run_playtest(self._fixed_game))

    @cached_property
    def _fixed_game(self) -> Experiment:
        return self.base.variant(self.fixed)

    def within(self, ranges: Sequence[Change]) -> Tuned:
        base, parameters = self.base, [parameter(self.base, change) for change in ranges]
        try:
            lineup = self._fixed_game.lineup()
            base.check_goals(self._fixed_game.play(lineup, range(1, 51), "Playing"))
            self.other_bots = list(sound_bots(self._fixed_game, lineup))
        except RulesError:  # a game that is broken as it stands may be just what the search will mend
            lineup = Lineup(base.bots)
        search = self._search(parameters, lineup)
        tuned = self._confirm(search, MOST_CONFIRMED)
        if not tuned.met and lineup.learns and (best := search.best()) is not None:
            # The change alters how the game is best played, so search again with a learner that knows it.
            lineup = search.experiment(best).lineup()
            again = self._confirm(self._search(_short_of(parameters, tuned), lineup), MOST_CONFIRMED)
            return again if again.met else tuned
        return tuned

    def from_findings(self) -> Tuned:
        ranges = ProposedRanges(self.base, self.fixed)
        ranges.add(proposals.from_options(self._fixed_game))
        is_mended = ranges.add(proposals.from_findings(self._fixed_game, self.before))
        if not ranges.parameters:
            remedy = 'Add a range, like --count "Otter: 0..8" or --set target=15..25'
            raise UsageError("There is nothing to vary: no finding suggests a change.", remedy=remedy)
        mended = ranges.start()
        lineup = mended.lineup()
        if is_mended:  # a large fault hides the smaller ones, so look again before the search
            ranges.add(proposals.from_findings(mended, _whole(run_playtest(mended, scope=UNEXPLAINED))))
        other_bots = list(sound_bots(mended, lineup))
        results: list[Tuned] = []
        for attempt in range(MOST_ROUNDS):
            parameters = _short_of(ranges.parameters, results[-1]) if results else ranges.parameters
            base = with_goals(self.base, {**proposals.guards(ranges.start(), lineup), **self.base.mode.goals})
            base = replace(base, plan=replace(base.plan, seed=base.plan.seed + attempt))
            centre = tuple(
                each.index_in(results[-1].changes) if results else each.start for each in parameters
            )
            search = search_by_fit(Search(base, parameters, lineup, other_bots), self.trials, centre)
            self.tried += search.played
            tuned = self._confirm(replace(search, base=self.base), 1, attempt)
            results.append(replace(tuned, proposed=ranges.changes))
            if tuned.met and (attempt or not proposals.faults(tuned.playtest)):
                break
            confirmed = _on_fresh_seeds(self.base.variant(tuned.changes), attempt)
            lineup = tuned.lineup
            if not ranges.add(proposals.from_findings(confirmed, tuned.playtest)) and tuned.met:
                break
        return max(reversed(results), key=lambda each: (each.met, -len(proposals.faults(each.playtest))))

    def _search(self, parameters: list[Parameter], lineup: Lineup) -> Search:
        search = Search(self.base, parameters, lineup, self.other_bots).run(self.trials)
        self.tried += search.played
        return search

    def _confirm(self, search: Search, most: int, attempt: int = 0) -> Tuned:
        """Play the best candidates on fresh seeds, each with a learner of its own, until one holds."""
        results: list[Tuned] = []
        for candidate in search.ranked():
            if results and (results[-1].met or len(results) == most or search.misses[candidate]):
                break
            try:
                results.append(self._play(search, candidate, attempt))
            except RulesError as error:  # training and more games reach situations that the search did not
                search.faults[candidate] = error
        if not results:
            raise next(iter(search.faults.values()))
        for candidate, fault in search.faults.items():
            self.unplayable.append(f"{search.label(candidate)} ({fault.cause.splitlines()[0]})")
        return max(results, key=lambda each: each.met)

    def _play(self, search: Search, candidate: Candidate, attempt: int) -> Tuned:
        fresh = _on_fresh_seeds(search.experiment(candidate), attempt)
        playtest = _whole(run_playtest(fresh, scope=UNEXPLAINED))
        return Tuned(search.changes(candidate), playtest, fresh.lineup(), self._pushed_off(playtest))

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


def _on_fresh_seeds(experiment: Experiment, attempt: int = 0) -> Experiment:
    plan = experiment.plan
    return replace(
        experiment, plan=replace(plan, seed=plan.seed + FRESH_SEEDS + attempt, games=2 * plan.games)
    )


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
        if change.kind == "cell" and isinstance(value, int | float) and isinstance(each.now, int | float):
            cards = {design.name for design in select(designs, change.target.rpartition(".")[0])}
            kept = [at for at, own in enumerate(each.values) if (own - value) * (value - each.now) < 0]
            if kept and cards & set(failed.pushed_off):
                values, sizes = (tuple(row[at] for at in kept) for row in (each.values, each.sizes))
                each = replace(each, values=values, sizes=sizes)
        narrowed.append(each)
    return narrowed
