"""From how games ended: the ways to lose, how close it was, and what each card does to the result."""

import ast
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from math import hypot, sqrt
from statistics import fmean, pstdev

import numpy as np

from designkit.analysis.cards.curve import OUTSIZED_DISTANCE
from designkit.analysis.cards.run import WILD_GAP
from designkit.analysis.cooperative.endgames import SCORE, Endgame
from designkit.analysis.cooperative.figures import Defeat, LastCard, Margin, Swing, is_lopsided
from designkit.analysis.metrics.impact import MOST_LUCK
from designkit.analysis.stats import FEWEST_GAMES, Effect, normal_limit
from designkit.analysis.summary import CARD_RISK
from designkit.engine.match import UNFINISHED

FEWEST = 10  # wins, and losses of one kind, that a number must tell apart
NEAR = 0.2  # of the way from the edge to the best win
OFTENER = 1.5  # than usual, for a card to be named in the last turn of losses
TURNS = "turns"
SURE = 2.5  # standard errors by which a card that decides games must pass its limit
NO_WINNERS = re.compile(r"\.end\(.*, (winners=)?(\[\]|\(\))\)")  # in code as `ast.unparse` writes it


def defeats(games: Mapping[int, Endgame], helpful: Collection[int]) -> Iterator[Defeat]:
    """The commonest first. `games` are by number, those of an ordinary length first.

    A helpful card is never named: it comes up late in losses only because it did not come up in time.
    """
    came_up = sum((each.came_up for each in games.values()), Counter[int]())
    turns = max(1, sum(each.turns for each in games.values()))
    limit = normal_limit(CARD_RISK, len(came_up))
    for ending, count in Counter(each.ending for each in games.values() if not each.won).most_common():
        lost = {number: each for number, each in games.items() if not each.won and each.ending == ending}
        cards = [
            LastCard(design, times / count, usual)
            for design, times in Counter(
                design for each in lost.values() for design in each.last
            ).most_common()
            if design not in helpful
            if times >= FEWEST and times / count > OFTENER * (usual := came_up[design] / turns)
            if times - count * usual > limit * sqrt(count * usual * (1 - usual))
        ]
        shown = next(number for number, each in lost.items() if not cards or cards[0].design in each.last)
        yield Defeat(ending, Counter(each.turns for each in lost.values()), cards, shown)


def margins(games: Sequence[Endgame], others: Sequence[Endgame]) -> Iterator[Margin]:
    """For each way to lose, a number that is worse in every such loss than in any win.

    Other bots' games help to find it, since they may lose where these do not, but are not counted.
    """
    every = [*games, *others]
    names = [name for name in every[0].numbers if all(name in each.numbers for each in every)]
    names = [name for name in names if name == SCORE or not _is_a_clock(name, every)]
    wins = [each for each in every if each.won]
    for ending, count in Counter(each.ending for each in every if not each.won).most_common():
        if ending == UNFINISHED or min(count, len(wins)) < FEWEST:
            continue
        losses = [each for each in every if not each.won and each.ending == ending]
        for name, way in ((name, way) for name in names for way in (1, -1)):
            good, bad = ({way * each.numbers[name] for each in some} for some in (wins, losses))
            if max(bad) < min(good):
                step = min(after - before for before, after in pairwise(sorted(good | bad)))
                near = step * max(1, round(NEAR * (max(good) - max(bad)) / step))
                won = Counter(each.numbers[name] for each in games if each.won)
                lost = Counter(each.numbers[name] for each in games if not each.won and each.ending == ending)
                is_goal = name in wins[0].at_first and way * wins[0].at_first[name] <= max(bad)
                yield Margin(name, ending, way, way * max(bad), near, won, lost, is_goal)
                break


def _is_a_clock(name: str, games: Sequence[Endgame]) -> bool:
    """It only counts the turns, and so follows from a loss without being its cause."""
    return len({(each.turns, each.numbers[name]) for each in games}) == len({each.turns for each in games})


def at_stake(rules: Iterable[str]) -> set[str]:
    """The attributes that the rules look at in an `if` that ends the game with no winners."""
    return {
        node.attr.replace("_", " ")
        for text in rules
        for branch in ast.walk(ast.parse(text))
        if isinstance(branch, ast.If) and any(NO_WINNERS.search(ast.unparse(each)) for each in branch.body)
        for node in ast.walk(branch.test)
        if isinstance(node, ast.Attribute)
    }


def measure_of(
    games: Sequence[Endgame], found: Sequence[Margin], stakes: Collection[str]
) -> tuple[str | None, int]:
    """Wins; or, where nearly all go one way, the tightest margin, the score, a stake or the turns.

    And its way.
    """
    if not is_lopsided(won := fmean(each.won for each in games)):
        return None, 1

    def room(margin: Margin) -> float:
        values = [*margin.won.elements()]
        return abs(fmean(values) - margin.edge) / pstdev(values)

    if won > 0.5 and (varied := [each for each in found if len(each.won) > 1]):
        return (tightest := min(varied, key=room)).name, tightest.way
    scores = {each.numbers.get(SCORE) for each in games if each.won == (won > 0.5)}
    names = [name for name in games[0].numbers if all(name in each.numbers for each in games)]
    if len(scores) > 1 and SCORE in names:
        return SCORE, 1
    forms = {f"{start}{stake}" for stake in stakes for start in ("", "lowest ", "highest ", "cards in ")}
    return next(
        (name for name in names if won > 0.5 and name in forms and not _is_a_clock(name, games)), TURNS
    ), 0


def swings(games: Sequence[Endgame], measure: str | None) -> dict[int, Swing]:
    """As a card's impact is measured, but with every draw counted for the whole table."""
    results = np.array(
        [each.numbers.get(measure, each.turns) if measure else each.won for each in games], float
    )
    if len(games) < FEWEST_GAMES or not results.std():
        return {}
    luck = np.array([each.luck for each in games])
    sums, weights = luck * (results - results.mean())[:, None], (luck**2).sum(0)
    is_blind = np.abs(luck.sum(0)) <= MOST_LUCK * np.sqrt(weights)
    designs = np.flatnonzero(is_blind & (weights >= FEWEST)).tolist()
    effects = {
        at: Effect(
            float(sums[:, at].sum() / weights[at]), float(sums[:, at].std() * sqrt(len(games)) / weights[at])
        )
        for at in designs
    }
    limit = normal_limit(CARD_RISK, len(effects))
    return {design: Swing(effect, abs(effect.score) > limit) for design, effect in effects.items()}


def beyond_others(found: Mapping[int, Swing], design: int, way: float) -> Effect:
    """How far a card's swing goes past that of any other: upwards if `way` is above 0, and else downwards."""
    own, others = found[design].effect, (each.effect for at, each in found.items() if at != design)
    rival = max([Effect(0, 0), *others], key=lambda effect: way * effect.size)
    return Effect(own.size - rival.size, hypot(own.error, rival.error))


def deciders(found: Mapping[int, Swing], outsized: Collection[int]) -> dict[int, Effect]:
    """The worst card and the best, if they stand far apart. An outsized number needs a smaller gap."""
    gaps = {(at, way): beyond_others(found, at, way) for at in found for way in (-1, 1)}
    return {
        at: gap
        for (at, way), gap in gaps.items()
        if way * gap.size - SURE * gap.error > (OUTSIZED_DISTANCE if at in outsized else WILD_GAP)
    }
