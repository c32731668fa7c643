"""Which rulings change the game: each other choice is played on the same seeds as the one in force."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import fmean
from typing import Any, Literal, NamedTuple

from designkit.analysis.comparing import Variant, block_count, jackknife, play_blocks, total
from designkit.analysis.experiment import Experiment
from designkit.analysis.metrics import METRICS
from designkit.analysis.metrics.card_metrics import card_estimates
from designkit.analysis.metrics.endings import Endings
from designkit.analysis.metrics.impact import EXPERIMENTS
from designkit.analysis.metrics.metric import Estimates
from designkit.analysis.metrics.records import GameRecords
from designkit.analysis.stats import CONFIDENCE, Estimate, normal_limit, rate, student_limit
from designkit.analysis.summary import Playtest
from designkit.project import Change, Ruling
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.setup import Lineup

# The smallest effects that matter.
LENGTH = 0.1  # of the turns
SHARE = 0.05  # of the games, for wins, ties, endings and a card's impact

Verdict = Literal["changes", "unclear", "little", "none"]
VERDICTS: tuple[Verdict, ...] = ("changes", "unclear", "little", "none")


@dataclass(frozen=True)
class Shift:
    """One figure with the ruling in force, and with another choice."""

    metric: str
    before: float
    size: Estimate
    clear: bool  # even though so many figures and choices were looked at

    @property
    def after(self) -> float:
        return self.before + self.size.value

    @property
    def smallest(self) -> float:
        return LENGTH * self.before if self.metric == "turns" else SHARE

    @property
    def weight(self) -> float:
        """1 for an effect that just matters. Half the length weighs as much as twice the length."""
        shorter = max(min(self.before, self.after), 1)
        return abs(self.size.value) / (LENGTH * shorter if self.metric == "turns" else SHARE)

    @property
    def is_small(self) -> bool:
        return max(map(abs, self.size.interval)) < self.smallest


@dataclass(frozen=True)
class TriedChoice:
    change: Change
    playtest: Playtest
    shifts: list[Shift]
    same_games: bool

    @property
    def effects(self) -> list[Shift]:
        """The largest first."""
        found = [shift for shift in self.shifts if shift.clear and shift.weight >= 1]
        return sorted(found, key=lambda shift: -shift.weight)

    @property
    def doubts(self) -> list[Shift]:
        """The game's figures that may yet have moved enough to matter, the largest move first."""
        found = [shift for shift in self.shifts if not _is_card(shift.metric) and not shift.is_small]
        return sorted(found, key=lambda shift: -shift.weight)

    @property
    def verdict(self) -> Verdict:
        if self.same_games:
            return "none"
        return "changes" if self.effects else "unclear" if self.doubts else "little"

    @property
    def rank(self) -> tuple[int, float]:
        shifts = self.effects or self.doubts or [each for each in self.shifts if not _is_card(each.metric)]
        return VERDICTS.index(self.verdict), -max((shift.weight for shift in shifts), default=0)


@dataclass(frozen=True)
class WeighedRuling:
    ruling: Ruling
    in_force: Any
    tried: list[TriedChoice]  # the largest effect first

    @property
    def verdict(self) -> Verdict:
        return self.tried[0].verdict


class _Played(NamedTuple):
    playtest: Playtest
    figures: Estimates
    parts: list[Estimates]  # the figures with each block left out in turn

    def left_out(self, name: str) -> list[float]:
        return [part[name].value for part in self.parts]

    def noise(self, name: str) -> float:
        """The variance that the luck of the games alone would give."""
        return ((self.figures[name].high - self.figures[name].low) / 2 / normal_limit()) ** 2

    def has(self, name: str) -> bool:
        return all(name in figures for figures in (self.figures, *self.parts))


def other_choices(experiment: Experiment) -> list[Change]:
    return [
        Change("option", ruling.name, (choice,))
        for ruling in experiment.project.rulings
        for choice in ruling.choices
        if choice != experiment.setup.options[ruling.name]
    ]


def weigh_rulings(variants: Sequence[Variant], learners: int) -> tuple[Playtest, list[WeighedRuling]]:
    """The unchanged game, which is the first variant, and its rulings with the largest effect first."""
    experiment = variants[0].experiment
    count = block_count(experiment, learners)
    blocks = [play_blocks(variant, number, count) for number, variant in enumerate(variants)]
    endings = sorted({reason for each in blocks for block in each for reason in block[Endings].games})
    base, *others = (_played(variant, own, endings) for variant, own in zip(variants, blocks, strict=True))
    tried = [
        TriedChoice(variant.edits[0], other.playtest, shifts, _same_games(base.playtest, other.playtest))
        for variant, other, shifts in zip(
            variants[1:], others, _shifts(base, others, Lineup(experiment.bots).learns), strict=True
        )
    ]
    tried.sort(key=lambda each: each.rank)
    rulings = {ruling.name: ruling for ruling in experiment.project.rulings}
    return base.playtest, [
        WeighedRuling(
            rulings[name], experiment.setup.options[name], [t for t in tried if t.change.target == name]
        )
        for name in dict.fromkeys(each.change.target for each in tried)
    ]


def _played(variant: Variant, blocks: list[Tally], endings: Sequence[str]) -> _Played:
    def figures(tally: Tally) -> Estimates:
        of = variant.experiment.summarise(tally)
        # A gap between seats is left out, since the seats' own figures say more.
        found = {name: each for name, each in of.game_metrics.items() if name in ("turns", "win_rate")}
        found |= {f"endings.{reason}": rate(tally[Endings].games[reason], of.games) for reason in endings}
        if not of.cooperative:
            found |= {f"seat.{seat}": wins for seat, wins in of.seats.items()}
            found |= {f"side.{side}": wins for side, wins in of.sides.items()}
            found["ties"] = rate(of.ties * of.games, of.games)
        return found | card_estimates(of.setup, of.impacts, {})

    light = [block.only([*METRICS, *EXPERIMENTS.values()]) for block in blocks]
    parts = [figures(total(light[:at] + light[at + 1 :])) for at in range(len(light))]
    playtest = variant.experiment.summarise(total(blocks))
    playtest.evidence.notes.append("A comparison of rulings looks for no findings.")
    return _Played(playtest, figures(playtest.tally), parts)


def _same_games(base: Playtest, other: Playtest) -> bool:
    return base.tally[GameRecords] == other.tally[GameRecords] and base.metrics == other.metrics


def _is_card(metric: str) -> bool:
    return metric.startswith("impact.")


def _shifts(base: _Played, others: Sequence[_Played], learns: bool) -> Iterator[list[Shift]]:
    """For each other choice. Half the risk of a false effect goes to the cards, and half to the rest."""
    errors = [
        {
            name: sqrt(_variance(name, base, other, [base, *others] if learns else []))
            for name in base.figures
            if base.has(name) and other.has(name)
        }
        for other in others
    ]
    freedom = (len(base.parts) - 1) * (len(others) + 1 if learns else 1)
    tests = [_is_card(name) for each in errors for name, error in each.items() if error > 1e-9]
    usual = student_limit(freedom, 1 - CONFIDENCE)
    strict = {
        kind: student_limit(freedom, (1 - CONFIDENCE) / 2 / max(tests.count(kind), 1))
        for kind in (True, False)
    }
    for other, own in zip(others, errors, strict=True):
        shifts = []
        for name, error in own.items():
            before = base.figures[name].value
            size = other.figures[name].value - before
            estimate = Estimate(size, size - usual * error, size + usual * error)
            shifts.append(Shift(name, before, estimate, abs(size) > strict[_is_card(name)] * error + 1e-9))
        yield shifts


def _variance(name: str, base: _Played, other: _Played, trained: Sequence[_Played]) -> float:
    """Of a figure's shift. `trained` holds every variant, if the bots learn."""
    if not trained:
        return jackknife([b - a for a, b in zip(base.left_out(name), other.left_out(name), strict=True)])
    # A variant has few learners, so the luck of training is measured over all, as a multiple of the noise.
    ratios = [jackknife(e.left_out(name)) / e.noise(name) for e in trained if e.has(name) and e.noise(name)]
    times = max(fmean(ratios or [1]), 1)
    return sum(max(times * each.noise(name), jackknife(each.left_out(name))) for each in (base, other))
