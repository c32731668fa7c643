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

from designkit.analysis.checks import Scope, run_checks
from designkit.analysis.experiment import Experiment
from designkit.analysis.findings import with_findings
from designkit.analysis.metrics import LISTENERS, METRICS, measure
from designkit.analysis.metrics.card_metrics import card_estimates, impact_names
from designkit.analysis.metrics.impact import EXPERIMENTS
from designkit.analysis.metrics.metric import Estimates
from designkit.analysis.metrics.picks import TakingQuestions
from designkit.analysis.metrics.records import GameRecords
from designkit.analysis.stats import CONFIDENCE, Estimate, normal_limit, student_limit
from designkit.analysis.summary import Playtest
from designkit.project import Change, column_key
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.rules.errors import replayed_by
from designkit.simulation.setup import Lineup

UNCHANGED = "unchanged"  # the first variant's label, unless versions are compared
BLOCKS = 20  # with bots that do not learn
MOST_CARDS = 4  # whose impacts are compared; each more widens every interval


@dataclass(frozen=True)
class Variant:
    label: str
    experiment: Experiment
    flags: tuple[str, ...] = ()  # that make it from the unchanged game
    edits: Sequence[Change] = ()  # that those flags make
    other_game: str | None = None  # its name, if it is not made from the unchanged game


@dataclass(frozen=True)
class MetricChange:
    metric: str
    size: Estimate  # the variant's figure less the unchanged game's
    clear: bool


@dataclass(frozen=True)
class ComparedVariant:
    label: str
    edits: Sequence[Change]
    flags: tuple[str, ...]  # that replay the games which its findings name
    playtest: Playtest
    changes: list[MetricChange]


def compare_variants(variants: Sequence[Variant], learners: int) -> list[ComparedVariant]:
    """The first is the unchanged game."""
    learns = Lineup(variants[0].experiment.bots).learns
    count = block_count(variants[0].experiment, learners)
    results: list[ComparedVariant] = []
    played = [play_blocks(variant, number, count) for number, variant in enumerate(variants)]
    variants[0].experiment.check_goals(total(played[0]))
    for number, (variant, blocks) in enumerate(zip(variants, played, strict=True)):
        experiment, flags = _with_learner(variant, number, 0)
        playtest = experiment.summarise(total(blocks))
        if learns:  # the other blocks had other learners, so one set of flags cannot replay their games
            playtest.tally.listeners[GameRecords] = blocks[0][GameRecords]
        known = results[0].playtest.evidence if results else None
        with replayed_by(*flags, other_game=variant.other_game):
            run_checks(experiment, experiment.lineup(), playtest, Scope(explain=False, known=known))
        playtest, changes = with_findings(playtest), []
        if results:
            changes = _changes(results[0].playtest, played[0], playtest, blocks, variant.edits, learns)
        results.append(ComparedVariant(variant.label, variant.edits, flags, playtest, changes))
    return results


def block_count(experiment: Experiment, learners: int) -> int:
    return min(experiment.plan.games, learners if Lineup(experiment.bots).learns else BLOCKS)


def _with_learner(variant: Variant, number: int, block: int) -> tuple[Experiment, tuple[str, ...]]:
    """The variant as one of its blocks is played, and the flags for that."""
    experiment = variant.experiment
    if not block or not Lineup(experiment.bots).learns:  # the first has the game's own learner
        return experiment, variant.flags
    seed = (experiment.plan.seed * 1000 + number) * 1000 + block + 1
    plan = replace(experiment.plan, train_seed=seed)
    return replace(experiment, plan=plan), (*variant.flags, "--train-seed", str(seed))


def play_blocks(variant: Variant, number: int, count: int) -> list[Tally]:
    experiment = variant.experiment
    games, learns = experiment.plan.games, Lineup(experiment.bots).learns
    blocks = [range(*ends) for ends in pairwise(1 + games * block // count for block in range(count + 1))]
    tallies, lineups = [], []
    if not learns:
        lineups = [experiment.lineup()] * count
        with replayed_by(*variant.flags, other_game=variant.other_game):
            for block, tally in zip(blocks, experiment.play_each(lineups[0], blocks), strict=True):
                tallies.append(tally)
                experiment.progress("Playing", block[-1], games)
    for index, block in enumerate(blocks if learns else ()):
        own, flags = _with_learner(variant, number, index)
        with replayed_by(*flags, other_game=variant.other_game):
            lineups.append(own.lineup())
            tallies.append(own.play(lineups[-1], block, "Playing", LISTENERS))
    questions = total(tallies)[TakingQuestions].questions()
    for tally, lineup, block in zip(tallies, lineups, blocks, strict=True):
        tally.add(experiment.try_choices(lineup, block[: len(block) // 2], questions))
    return tallies


def total(blocks: Sequence[Tally]) -> Tally:
    return reduce(Tally.add, blocks, Tally())


def _card_metrics(base: Playtest, variant: Playtest, edits: Sequence[Change]) -> list[str]:
    """The impacts of the cards that were changed, if they are few, and whatever a goal names."""
    names = impact_names(variant.setup.designs)
    pairs = zip(base.project.designs, variant.project.designs, strict=True) if edits else ()
    changed = [names[at] for at, (a, b) in enumerate(pairs) if (a.count, a.cells) != (b.count, b.cells)]
    goals = {column_key(name) for name in variant.mode.goals}
    wanted = [*(changed if len(changed) <= MOST_CARDS else ()), *(n for n in names if column_key(n) in goals)]
    return list(dict.fromkeys(wanted))


def _changes(
    base: Playtest,
    before: list[Tally],
    variant: Playtest,
    after: list[Tally],
    edits: Sequence[Change],
    learns: bool,
) -> list[MetricChange]:
    names = [*(base.game_metrics | variant.game_metrics), *_card_metrics(base, variant, edits)]

    def figures(of: Playtest, blocks: list[Tally]) -> Estimates:
        tally = total(blocks)
        return measure(of.setup, tally, names) | card_estimates(of.setup, of.impacts_in(tally), {})

    def each_left_out(of: Playtest, blocks: list[Tally]) -> list[Estimates]:
        light = [block.only([*METRICS, *EXPERIMENTS.values()]) for block in blocks]
        return [figures(of, light[:i] + light[i + 1 :]) for i in range(len(light))]

    old, new = figures(base, before), figures(variant, after)
    old_parts, new_parts = each_left_out(base, before), each_left_out(variant, after)
    errors = {}
    for name in names:
        if all(name in metrics for metrics in (old, new, *old_parts, *new_parts)):
            olds, news = ([part[name].value for part in parts] for parts in (old_parts, new_parts))
            if learns:
                # A few learners may agree by luck, so the games' own noise is the least that is assumed.
                noise = [(each[name].high - each[name].low) / 2 / normal_limit() for each in (old, new)]
                errors[name] = sqrt(max(jackknife(olds) + jackknife(news), sum(e * e for e in noise) / 4))
            else:
                errors[name] = sqrt(jackknife([b - a for a, b in zip(olds, news, strict=True)]))
    # A variant's intervals hold all at once, or some metric or other would often be clear by chance.
    varying = sum(error > 1e-9 and abs(new[n].value - old[n].value) > 1e-12 for n, error in errors.items())
    limit = student_limit((len(before) - 1) * (2 if learns else 1), (1 - CONFIDENCE) / max(varying, 1))
    changes = []
    for name, error in errors.items():
        change, reach = new[name].value - old[name].value, limit * error
        size = Estimate(change, change - reach, change + reach)
        changes.append(MetricChange(name, size, clear=abs(change) > reach + 1e-9))
    if "worst_card" in variant.mode.goals and all("worst_card" in each.metrics for each in (base, variant)):
        was, now = base.metrics["worst_card"], variant.metrics["worst_card"]
        size = Estimate(now.value - was.value, now.low - was.high, now.high - was.low)
        changes.append(MetricChange("worst_card", size, clear=size.low > 0 or size.high < 0))
    return changes


def jackknife(values: list[float]) -> float:
    """The variance of an estimate, from its values with each block left out in turn."""
    mean = fmean(values)
    return sum((value - mean) ** 2 for value in values) * (len(values) - 1) / len(values)
