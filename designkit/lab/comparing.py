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

from designkit.lab.blame import replayed_by
from designkit.lab.findings import Result
from designkit.lab.metrics import Metrics, measure
from designkit.lab.playtesting import Bench
from designkit.lab.results import summarise
from designkit.lab.setup import Lineup
from designkit.lab.stats import CONFIDENCE, normal_limit, student_limit
from designkit.lab.tally import Tally

LEARNERS = 3
BLOCKS = 20  # with bots that do not learn


@dataclass(frozen=True)
class Variant:
    label: str
    bench: Bench
    flags: tuple[str, ...] = ()  # that make it from the unchanged game


def compare_variants(variants: Sequence[Variant], learners: int = LEARNERS) -> list[Result]:
    """The first is the unchanged game."""
    learns = Lineup(variants[0].bench.bots).learns
    count = min(variants[0].bench.plan.games, learners if learns else BLOCKS)
    played = [_play_blocks(variant, number, count) for number, variant in enumerate(variants)]
    results = []
    for variant, blocks in zip(variants, played, strict=True):
        bench, whole = variant.bench, _total(blocks)
        changes = [] if blocks is played[0] else _changes(variants[0].bench, played[0], bench, blocks, learns)
        result = summarise(bench.project, bench.mode, bench.setup, whole) | {"seed": bench.plan.seed}
        results.append({"label": variant.label, "result": result, "changes": changes})
    variants[0].bench.check_goals(_total(played[0]))
    return results


def _play_blocks(variant: Variant, number: int, count: int) -> list[Tally]:
    bench = variant.bench
    games, learns = bench.plan.games, Lineup(bench.bots).learns
    edges = [1 + games * block // count for block in range(count + 1)]
    blocks = [range(*ends) for ends in pairwise(edges)]
    with replayed_by(*variant.flags):
        if not learns:
            tallies = []
            for block, tally in zip(blocks, bench.play_each(Lineup(bench.bots), blocks), strict=True):
                tallies.append(tally)
                bench.progress("Playing", block[-1], games)
            return tallies
    tallies = []
    for index, block in enumerate(blocks):
        seed = (bench.plan.seed * 1000 + number) * 1000 + index + 1
        with replayed_by(*variant.flags, "--train-seed", str(seed)):
            lineup = replace(bench, plan=replace(bench.plan, train_seed=seed)).lineup()
            parts = bench.batches(lineup, block, cards=True)
            tallies.append(bench.gather("Playing", parts, len(block)))
    return tallies


def _total(blocks: Sequence[Tally]) -> Tally:
    return reduce(Tally.add, blocks, Tally())


def _changes(
    base: Bench, before: list[Tally], bench: Bench, after: list[Tally], learns: bool
) -> list[Result]:
    names = list(measure(base.setup, _total(before)) | measure(bench.setup, _total(after)))

    def each_left_out(of: Bench, blocks: list[Tally]) -> list[Metrics]:
        light = [Tally(b.turns, b.endings, b.outcomes, tracked=b.tracked) for b in blocks]
        return [measure(of.setup, _total(light[:i] + light[i + 1 :]), names) for i in range(len(light))]

    old, new = measure(base.setup, _total(before), names), measure(bench.setup, _total(after), names)
    old_parts, new_parts = each_left_out(base, before), each_left_out(bench, after)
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
        interval = [change - reach, change + reach]
        changes.append(
            {"metric": name, "change": change, "interval": interval, "clear": abs(change) > reach + 1e-9}
        )
    return changes


def _jackknife(values: list[float]) -> float:
    """The variance of an estimate, from its values with each block left out in turn."""
    mean = fmean(values)
    return sum((value - mean) ** 2 for value in values) * (len(values) - 1) / len(values)
