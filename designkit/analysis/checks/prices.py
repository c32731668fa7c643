"""Costs that would only hide a fault: more than players can pay, or less for a card that is of no use."""

from collections.abc import Iterator
from contextlib import suppress
from math import ceil

from designkit.analysis.cards.pricing import cost_steps
from designkit.analysis.checks.branches import PLAIN, Gains, measure_gains
from designkit.analysis.checks.dead_cards import SURE, playing_questions
from designkit.analysis.experiment import Experiment
from designkit.analysis.metrics.picks import Picks
from designkit.analysis.suggestions import cell_setter
from designkit.analysis.summary import Playtest
from designkit.errors import DesignError
from designkit.simulation.setup import Lineup
from designkit.simulation.strategies import Strategy, plain_name, question_name

STAGE = "Trying higher costs"
OFFERS = 30  # that a card must have had at a question, and that a trial expects at its own cost
RARELY = 0.1  # of those offers
GAMES = 600  # at most, with a weak card at the lowest cost
MOST_WEAK = 3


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


def worthless_cards(experiment: Experiment, playtest: Playtest, lineup: Lineup) -> Iterator[int]:
    """Weak cards that at the lowest cost are still far worse to play than the least liked of the cheapest.

    Little is expected of a cheap card, so that cost would put them on the curve all the same.
    """
    evidence, cards = playtest.evidence, playtest.cards
    weak = [each.designs[0] for each in evidence.off_curve if each.distance.size < 0]
    weak += [each.design for each in evidence.dead_cards if each.always]
    for index in weak[:MOST_WEAK] if len(set(lineup.bots)) == 1 else ():
        card = cards[index]
        question = next((each for each in playing_questions(playtest) if each in card.picks), "")
        fair = [each for at, each in enumerate(cards) if at not in weak and question in each.picks]
        fair = [each for each in fair if each.cost and each.design.list_id == card.design.list_id]
        peer = min(fair, key=lambda each: (each.cost, each.picks[question]), default=None)
        if card.cost is None or peer is None:
            continue
        columns = playtest.columns[card.design.list_id]
        own, usual = (Strategy("always", plain_name(c.name), question_name(question)) for c in (card, peer))
        with suppress(DesignError):
            cheapest = cell_setter(playtest, [index], columns.cost or "")(cost_steps(columns)[0])
            variant, games = experiment.variant([cheapest]), min(GAMES, experiment.most_games)
            gains = measure_gains(variant, lineup, [own, usual], games, "Trying lower costs", _is_decided)
            if _worse_by(gains) > SURE:
                yield index


def _worse_by(gains: Gains) -> float:
    """In standard errors, how far playing the first card does worse than the second, and than usual play."""
    own, usual = (each.where_applied for each in gains.values())
    return -max(own.score, own.less(usual).score)


def _is_decided(_: Strategy, gains: Gains) -> bool:
    return not 0 < _worse_by(gains) < PLAIN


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
            variant = experiment.variant([cell_setter(playtest, [index], columns.cost or "")(step)])
            found = variant.play(lineup, games, STAGE, (Picks,))[Picks].offered
            if all(found[index, question] > count for question, count in least.items()):
                highest, steps = step, steps[middle + 1 :]
            else:
                steps = steps[:middle]
    return highest
