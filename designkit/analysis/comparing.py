"""Variants of a game on the same seeds, and which of their differences are more than luck.

The games are played in blocks, and the spread between blocks gives each interval (a jackknife). Where bots
learn, every block of every variant has a learner of its own, so the luck of training is in that spread too.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise
from math import sqrt
from statistics import fmean

from designkit.analysis.metrics import METRICS, measure
from designkit.analysis.metrics.metric import Estimates
from designkit.analysis.playtesting import Experiment
from designkit.analysis.stats import CONFIDENCE, Estimate, normal_limit, student_limit
from designkit.analysis.summary import Playtest
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.rules.errors import replayed_by
from designkit.simulation.setup import Lineup

BLOCKS = 20  # with bots that do not learn


@dataclass(frozen=True)
class Variant:
    label: str
    experiment: Experiment
    flags: tuple[str, ...] = ()  # that make it from the unchanged game


@dataclass(frozen=True)
class MetricChange:
    metric: str
    size: Estimate  # the variant's figure less the unchanged game's
    clear: bool


@dataclass(frozen=True)
class ComparedVariant:
    label: str
    playtest: Playtest
    changes: list[MetricChange]


def compare_variants(variants: Sequence[Variant], learners: int) -> list[ComparedVariant]:
    """The first is the unchanged game."""
    learns = Lineup(variants[0].experiment.bots).learns
    count = min(variants[0].experiment.plan.games, learners if learns else BLOCKS)
    played = [_play_blocks(variant, number, count) for number, variant in enumerate(variants)]
    results = []
    for variant, blocks in zip(variants, played, strict=True):
        experiment, whole = variant.experiment, _total(blocks)
        changes = (
            []
            if blocks is played[0]
            else _changes(variants[0].experiment, played[0], experiment, blocks, learns)
        )
        results.append(ComparedVariant(variant.label, experiment.summarise(whole), changes))
    variants[0].experiment.check_goals(_total(played[0]))
    return results


def _play_blocks(variant: Variant, number: int, count: int) -> list[Tally]:
    experiment = variant.experiment
    games, learns = experiment.plan.games, Lineup(experiment.bots).learns
    edges = [1 + games * block // count for block in range(count + 1)]
    blocks = [range(*ends) for ends in pairwise(edges)]
    with replayed_by(*variant.flags):
        if not learns:
            tallies = []
            for block, tally in zip(
                blocks, experiment.play_each(Lineup(experiment.bots), blocks), strict=True
            ):
                tallies.append(tally)
                experiment.progress("Playing", block[-1], games)
            return tallies
    tallies = []
    for index, block in enumerate(blocks):
        seed = (experiment.plan.seed * 1000 + number) * 1000 + index + 1
        with replayed_by(*variant.flags, "--train-seed", str(seed)):
            lineup = replace(experiment, plan=replace(experiment.plan, train_seed=seed)).lineup()
            parts = experiment.batches(lineup, block, detailed=True)
            tallies.append(experiment.gather("Playing", parts, len(block)))
    return tallies


def _total(blocks: Sequence[Tally]) -> Tally:
    return reduce(Tally.add, blocks, Tally())


def _changes(
    base: Experiment, before: list[Tally], experiment: Experiment, after: list[Tally], learns: bool
) -> list[MetricChange]:
    names = list(measure(base.setup, _total(before)) | measure(experiment.setup, _total(after)))

    def each_left_out(of: Experiment, blocks: list[Tally]) -> list[Estimates]:
        light = [block.only(METRICS) for block in blocks]
        return [measure(of.setup, _total(light[:i] + light[i + 1 :]), names) for i in range(len(light))]

    old, new = measure(base.setup, _total(before), names), measure(experiment.setup, _total(after), names)
    old_parts, new_parts = each_left_out(base, before), each_left_out(experiment, after)
    errors = {}
    for name in names:
        if all(name in metrics for metrics in (old, new, *old_parts, *new_parts)):
            olds, news = ([part[name].value for part in parts] for parts in (old_parts, new_parts))
            if learns:
                # A few learners may agree by luck, so the games' own noise is the least that is assumed.
                noise = [(each[name].high - each[name].low) / 2 / normal_limit() for each in (old, new)]
                errors[name] = sqrt(max(_jackknife(olds) + _jackknife(news), sum(e * e for e in noise) / 4))
            else:
                errors[name] = sqrt(_jackknife([b - a for a, b in zip(olds, news, strict=True)]))
    # A variant's intervals hold all at once, or some metric or other would often be clear by chance.
    varying = sum(error > 1e-9 and abs(new[n].value - old[n].value) > 1e-12 for n, error in errors.items())
    limit = student_limit((len(before) - 1) * (2 if learns else 1), (1 - CONFIDENCE) / max(varying, 1))
    changes = []
    for name, error in errors.items():
        change, reach = new[name].value - old[name].value, limit * error
        size = Estimate(change, change - reach, change + reach)
        changes.append(MetricChange(name, size, clear=abs(change) > reach + 1e-9))
    return changes


def _jackknife(values: list[float]) -> float:
    """The variance of an estimate, from its values with each block left out in turn."""
    mean = fmean(values)
    return sum((value - mean) ** 2 for value in values) * (len(values) - 1) / len(values)
