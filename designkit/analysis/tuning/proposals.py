"""Ranges for a `tune` that was given none: what the findings suggest, and the game's own numbers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from designkit.analysis.cards.pricing import nearest
from designkit.analysis.checks.exploits import opposite
from designkit.analysis.experiment import Experiment
from designkit.analysis.metrics.endings import Endings
from designkit.analysis.metrics.wins import Wins
from designkit.analysis.suggestions import Dial, dials_for, number_options, option_steps
from designkit.analysis.summary import Finding, Playtest
from designkit.analysis.tuning.parameters import Parameter, as_played, changes_at, parameter
from designkit.engine.match import UNFINISHED
from designkit.errors import DesignError
from designkit.project import Change, Range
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
    return [
        f for f in playtest.findings if f.kind in MENDED_KINDS and f.fault and dials_for(playtest, f.fault)
    ]


def from_findings(experiment: Experiment, playtest: Playtest) -> Iterator[Proposal]:
    """Round the change that helped, or else the first guess. No range goes back to the faulty value."""
    for finding in faults(playtest):
        dials = dials_for(playtest, finding.fault) if finding.fault else []
        starts = [
            (dial, step) for dial in dials for step in dial.steps if dial.change(step) in finding.changes
        ]
        guessed = dials[: 2 if finding.kind == "combo" else 1]
        if finding.kind == "strategy":
            starts = list(filter(None, [_against_exploit(experiment, playtest, finding, dials)]))
        for dial, start in starts or [(dial, dial.guess) for dial in guessed]:
            at = dial.steps.index(start)
            near = [
                dial.change(step).values[0]
                for step in sorted(dial.steps[max(0, at - REACH) : at + REACH + 1])
            ]
            yield Proposal(replace(dial.change(start), values=tuple(near)), dial.change(start).values[0])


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


def _against_exploit(
    experiment: Experiment, playtest: Playtest, finding: Finding, dials: Sequence[Dial]
) -> tuple[Dial, float] | None:
    """The least change after which the strategy no longer beats players who do without it."""
    exploit = next(each for each in playtest.evidence.exploits if each.strategy.subject == finding.subject)
    strategy, never = exploit.strategy, opposite(exploit.strategy)
    table = Lineup((strategy.bot, *[never.bot] * (playtest.players - 1)), experiment.trained_on(within=never))
    ranks: dict[tuple[int, float], tuple[float, float, float]] = {}
    for at, dial in enumerate(dials):
        for step in dict.fromkeys([dial.guess, nearest(dial.steps, 2 * dial.guess - dial.now)]):
            try:
                variant = experiment.variant([dial.change(step)])
                tally = variant.play(table, range(1, GAMES + 1), "Weighing the exploit")
            except DesignError:
                continue
            wins = tally[Wins].bot_rates()[strategy.bot].high
            ranks[at, step] = max(wins, exploit.fair), abs(step / (dial.now or 1) - 1), wins
    best = min(ranks, key=ranks.__getitem__, default=None)
    return best and (dials[best[0]], best[1])
