"""Ranges for a `tune` that was given none: what the findings suggest, and the game's own numbers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from designkit.analysis.cards.pricing import cost_steps
from designkit.analysis.checks.exploits import opposite
from designkit.analysis.experiment import Experiment
from designkit.analysis.metrics.endings import Endings
from designkit.analysis.metrics.wins import Wins
from designkit.analysis.suggestions import number_options, option_steps
from designkit.analysis.summary import Finding, Playtest
from designkit.analysis.tuning.parameters import Parameter, as_played, changes_at, parameter, value_in
from designkit.engine.match import UNFINISHED
from designkit.errors import DesignError
from designkit.project import Change, Range, select
from designkit.simulation.setup import Lineup

MENDED_KINDS = ("card", "combo", "strategy")
REACH = 2  # steps to either side of a suggested value
OPTION_FACTORS = (0.5, 0.67, 0.8, 0.9, 1.1, 1.2, 1.5, 2)
MOST_OPTIONS = 10
LENGTH_CHANGE = 0.15
GAMES = 300


@dataclass(frozen=True)
class Proposal:
    range: Change
    start: float | None = None  # what a finding suggests; None starts from the game as it is


@dataclass
class Ranges:
    """What the designer gave, and the latest proposal for each other target."""

    base: Experiment
    given: Sequence[Change]
    by_target: dict[str, Proposal] = field(default_factory=dict)

    def add(self, proposals: Iterable[Proposal]) -> bool:
        taken = {change.target for change in self.given}
        own = [replace(each, range=as_played(self.base, each.range)) for each in proposals]
        new = {each.range.target: each for each in own if each.range.target not in taken}
        self.by_target |= new
        return bool(new)

    @property
    def proposed(self) -> list[Change]:
        return [each.range for each in self.by_target.values()]

    @property
    def parameters(self) -> list[Parameter]:
        given = [parameter(self.base, change) for change in self.given]
        return given + [parameter(self.base, each.range, each.start) for each in self.by_target.values()]

    def start(self) -> Experiment:
        """The game with what the findings suggest."""
        parameters = self.parameters
        return self.base.variant(changes_at(parameters, [each.start for each in parameters]))


def faults(playtest: Playtest) -> list[Finding]:
    """The findings that a change of a number may mend."""
    return [each for each in playtest.findings if each.kind in MENDED_KINDS and each.changes]


def from_findings(experiment: Experiment, playtest: Playtest) -> Iterator[Proposal]:
    """No range goes back to the value at which the fault was found."""
    for finding in faults(playtest):
        if finding.kind == "strategy":
            changes = list(filter(None, [_against_exploit(experiment, playtest, finding)]))
        else:
            changes = list(finding.changes)
        for change in changes:
            now, start = value_in(experiment, change), change.values[0]
            steps = sorted({start, *_steps(playtest, change)})
            at = steps.index(start)
            near = steps[max(0, at - REACH) : at + REACH + 1]
            yield Proposal(
                replace(change, values=tuple(s for s in near if (s - now) * (start - now) > 0)), start
            )


def from_options(experiment: Experiment) -> Iterator[Proposal]:
    """Each number under [options], from half to twice what it is. None is made 0, which may end a rule."""
    numbers = [
        each for each in number_options(experiment.setup).items() if not experiment.project.ruling(each[0])
    ]
    for key, value in numbers[:MOST_OPTIONS]:
        further = [value + 2] * isinstance(value, int)  # for a small number, such as a head start
        values = sorted({value, *further, *filter(None, option_steps(value, OPTION_FACTORS))})
        yield Proposal(Change("option", key, tuple(values)))


def guards(start: Experiment, lineup: Lineup) -> dict[str, Range]:
    """Goals that keep it the same game: about as long, and with no more stalls."""
    tally = start.play(lineup, range(1, GAMES + 1), "Playing")
    turns, stalls = start.summarise(tally).game_metrics["turns"], tally[Endings].unfinished / GAMES
    return {
        "turns": Range((1 - LENGTH_CHANGE) * turns.low, (1 + LENGTH_CHANGE) * turns.high),
        f"endings.{UNFINISHED}": Range(None, 2 * stalls + 6 / max(start.plan.games, 30)),
    }


def _steps(playtest: Playtest, change: Change) -> list[float]:
    start = change.values[0]
    if change.kind == "count":
        return list(range(max(0, start - REACH), start + REACH + 1))
    if change.kind == "option":
        return list(option_steps(start, OPTION_FACTORS))
    design = select(playtest.project.designs, change.target.rpartition(".")[0])[0]
    return cost_steps(playtest.columns[design.list_id])


def _against_exploit(experiment: Experiment, playtest: Playtest, finding: Finding) -> Change | None:
    """The least change after which the strategy no longer beats players who do without it."""
    exploit = next(each for each in playtest.evidence.exploits if each.strategy.subject == finding.subject)
    strategy, never = exploit.strategy, opposite(exploit.strategy)
    table = Lineup((strategy.bot, *[never.bot] * (playtest.players - 1)), experiment.trained_on(within=never))
    wins: dict[Change, float] = {}
    for step in (step for change in finding.changes for step in change.sweep()):
        try:
            tally = experiment.variant([step]).play(table, range(1, GAMES + 1), "Weighing the exploit")
        except DesignError:
            continue
        wins[step] = tally[Wins].bot_rates()[strategy.bot].high

    def size(step: Change) -> float:
        return float(abs(step.values[0] / (value_in(experiment, step) or 1) - 1))

    return min(wins, key=lambda step: (max(wins[step], exploit.fair), size(step), wins[step]), default=None)
