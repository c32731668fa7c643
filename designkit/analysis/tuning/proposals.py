"""Ranges for a `tune` that was given none: what the findings suggest, and what bears on each goal."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import inf

from designkit.analysis.cards.pricing import nearest
from designkit.analysis.checks.exploits import opposite
from designkit.analysis.experiment import Experiment
from designkit.analysis.metrics.endings import Endings
from designkit.analysis.metrics.length import Turns
from designkit.analysis.metrics.wins import Wins
from designkit.analysis.stats import Sums
from designkit.analysis.suggestions import Dial, dials_for, number_options, option_steps
from designkit.analysis.summary import Finding, Playtest
from designkit.analysis.tuning.ladders import Ladder, Rung, rungs, side_ladders
from designkit.analysis.tuning.parameters import Parameter, as_played, changes_at, parameter
from designkit.engine.match import UNFINISHED
from designkit.errors import DesignError
from designkit.project import Change, Range
from designkit.simulation.setup import Lineup

MENDED_FAULTS = ("card", "dead", "combo", "strategy")
REACH = 2  # steps to either side of a suggested value
OPTION_FACTORS = (0.5, 0.67, 0.8, 0.9, 1.1, 1.2, 1.5, 2)
MOST_OPTIONS = 10
LENGTH_CHANGE = 0.15
LOSSES_CHANGE = 0.35  # the same where the goal is a win rate, since lost games are often short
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
    ladders: dict[str, list[Rung]] = field(default_factory=dict)  # by whose cards they change

    def add(self, proposals: Iterable[Proposal]) -> bool:
        taken = {change.target for change in self.given}
        own = [replace(each, range=as_played(self.base, each.range)) for each in proposals]
        new = {each.range.target: each for each in own if each.range.target not in taken}
        self.by_target |= new
        return bool(new)

    def add_for_goals(self, playtest: Playtest, at_first: Playtest, widely: bool = False) -> bool:
        """A side is mended by its own cards, and a seat by the options that are named for it.

        Other options come in for an unmet goal that has nothing else; with `widely`, for the seats too.
        `widely` also gives a side's cards a second number, since a step in cost may be too coarse.
        """
        before, goals = len(self.parameters), {goal.metric: goal for goal in playtest.goals}
        unmet = {name for name, goal in goals.items() if goal.verdict != "met"}
        options = [each for each in from_options(playtest) if each.range.target not in self._options]
        if "side_gap" in goals:
            sides = side_ladders(playtest, at_first)
            if widely and "side_gap" in unmet:
                sides |= side_ladders(at_first, at_first, rank=1)
            self.ladders = {name: own for name, own in sides.items() if own} | self.ladders
        if "win_rate" in unmet and playtest.cooperative and not number_options(playtest.setup):
            way = 1 if (goals["win_rate"].value or 0) > (goals["win_rate"].range.low or 0) else -1
            self.ladders.setdefault("the cards", [*rungs(playtest, [*playtest.impacts], way)])
        dials = dials_for(playtest, ("seat", 1)) if "seat_gap" in goals else []
        seats = {dial.change(dial.now).target.partition(".")[0] for dial in dials}
        options = [_down_to_none(each) if each.range.target in seats else each for each in options]
        seen_to = {"side_gap": bool(self.ladders), "seat_gap": bool(seats) and not widely}
        takes_all = not all(map(seen_to.get, unmet)) or not (before or self.ladders or seats)
        self.add(each for each in options if takes_all or each.range.target in seats)
        return len(self.parameters) > before

    def drop_rungs(self, cards: Collection[str], made: Sequence[Change]) -> None:
        """Those that were made to these cards, and any that go further."""
        for name, ladder in self.ladders.items():
            ends = {
                rung.card: at for at, rung in enumerate(ladder) if rung.card in cards and rung.change in made
            }
            self.ladders[name] = [
                rung for at, rung in enumerate(ladder) if at < ends.get(rung.card, len(ladder))
            ]

    @property
    def _options(self) -> set[str]:
        return {
            each.range.target.partition(".")[0]
            for each in self.by_target.values()
            if each.range.kind == "option"
        }

    @property
    def _free_ladders(self) -> list[Ladder]:
        """Without the numbers that have a range of their own."""
        taken = {*self.by_target, *(change.target for change in self.given)}
        free = {name: [r for r in own if r.change.target not in taken] for name, own in self.ladders.items()}
        return [Ladder.of(name, own) for name, own in free.items() if own]

    @property
    def proposed(self) -> list[Change]:
        cards: dict[str, Change] = {}
        for change in (rung.change for ladder in self._free_ladders for rung in ladder.rungs):
            earlier = cards[change.target].values if change.target in cards else ()
            cards[change.target] = replace(change, values=(*earlier, *change.values))
        return [*(each.range for each in self.by_target.values()), *cards.values()]

    @property
    def parameters(self) -> list[Parameter]:
        given = [parameter(self.base, change) for change in self.given]
        proposed = [parameter(self.base, each.range, each.start) for each in self.by_target.values()]
        return [*given, *proposed, *self._free_ladders]

    def start(self) -> Experiment:
        """The game with what the findings suggest."""
        parameters = self.parameters
        return self.base.variant(changes_at(parameters, [each.start for each in parameters]))


def faults(playtest: Playtest) -> list[Finding]:
    """The findings that a change of a number may mend. An enemy that decides games may be meant to."""
    return [
        f
        for f in playtest.findings
        if f.fault and f.fault[0] in MENDED_FAULTS and dials_for(playtest, f.fault)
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


def from_options(playtest: Playtest) -> Iterator[Proposal]:
    """Each number under [options], from half to twice what it is. None is made 0, which may end a rule."""
    numbers = [
        each for each in number_options(playtest.setup).items() if not playtest.project.ruling(each[0])
    ]
    for key, value in numbers[:MOST_OPTIONS]:
        further = [value + 2] * isinstance(value, int)  # for a small number, such as a head start
        half = (value + 1) // 2 if isinstance(value, int) and value > 0 else -inf  # rounded up
        steps = [max(step, half) for step in option_steps(value, OPTION_FACTORS) if step]
        yield Proposal(Change("option", key, tuple(sorted({value, *further, *steps}))))


def _down_to_none(option: Proposal) -> Proposal:
    """A seat's bonus may be far too large, or not needed at all."""
    values = option.range.values
    lower = option_steps(values[0], (0, 0.25, 0.5, 0.75)) if values[0] > 0 else ()
    return Proposal(replace(option.range, values=tuple(sorted({*lower, *values}))))


def guards(start: Experiment, lineup: Lineup) -> dict[str, Range]:
    """Goals that keep it the same game: about as long as its games that end, and with no more stalls."""
    tally = start.play(lineup, range(1, GAMES + 1), "Playing")
    turns, stalls = start.summarise(tally).game_metrics["turns"], tally[Endings].unfinished / GAMES
    ended = tally[Turns].games - Counter({max(tally[Turns].games): tally[Endings].unfinished})
    reach = LOSSES_CHANGE if "win_rate" in start.mode.goals else LENGTH_CHANGE
    return {
        "turns": Range((1 - reach) * Sums.of(ended).mean().low if ended else None, (1 + reach) * turns.high),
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
