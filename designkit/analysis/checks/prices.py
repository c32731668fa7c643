"""The most that players can pay. A card that costs more is not mended, but only gone from the game."""

from contextlib import suppress
from math import ceil

from designkit.analysis.cards.pricing import cost_steps
from designkit.analysis.experiment import Experiment
from designkit.analysis.metrics.picks import Picks
from designkit.analysis.suggestions import cell_change
from designkit.analysis.summary import Playtest
from designkit.errors import DesignError
from designkit.simulation.setup import Lineup

STAGE = "Trying higher costs"
OFFERS = 30  # that a card must have had at a question, and that a trial expects at its own cost
RARELY = 0.1  # of those offers


def highest_costs(experiment: Experiment, playtest: Playtest, lineup: Lineup) -> dict[str, float]:
    """For each list with a card that may have to cost more."""
    evidence, highest = playtest.evidence, {}
    suspects = [each.designs[0] for each in evidence.off_curve if each.distance.size > 0]
    suspects += [index for each in evidence.combos if each.extra.size > 0 for index in each.designs]
    for index in suspects:
        list_id = playtest.cards[index].design.list_id
        if list_id not in highest and (cost := _highest(experiment, playtest, lineup, index)) is not None:
            highest[list_id] = cost
    return highest


def _highest(experiment: Experiment, playtest: Playtest, lineup: Lineup, index: int) -> float | None:
    """At which every question still offers the card. One such as a discard does so at any cost."""
    card, offered = playtest.cards[index], playtest.card_tally[Picks].offered
    offers = {question: count for (at, question), count in offered.items() if at == index and count >= OFFERS}
    if card.cost is None or not offers:
        return None
    highest = min(max(playtest.cards[at].cost or 0 for at, q in offered if q == each) for each in offers)
    columns = playtest.columns[card.design.list_id]
    steps = [step for step in cost_steps(columns) if step > highest]
    followed = sum(map(Picks.follows, range(1, playtest.card_tally.games + 1)))
    games = range(1, min(followed, ceil(OFFERS * followed / min(offers.values()))) + 1)
    least = {question: RARELY * count * len(games) / followed for question, count in offers.items()}
    with suppress(DesignError):  # the game cannot take such a cost
        while steps:
            step = steps[middle := len(steps) // 2]
            variant = experiment.variant([cell_change(playtest, [index], columns.cost or "")(step)])
            found = variant.play(lineup, games, STAGE, (Picks,))[Picks].offered
            if all(found[index, question] > count for question, count in least.items()):
                highest, steps = step, steps[middle + 1 :]
            else:
                steps = steps[:middle]
    return highest
