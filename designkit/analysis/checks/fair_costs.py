"""The cost that puts a card on the curve, found by playing it at other costs."""

from dataclasses import dataclass, replace

from designkit.analysis.cards.curve import Curves
from designkit.analysis.cards.pricing import cost_steps, nearest, usual_cost
from designkit.analysis.evidence import OffCurve
from designkit.analysis.experiment import Experiment
from designkit.analysis.metrics.picks import TakingQuestions
from designkit.analysis.stats import Effect
from designkit.analysis.suggestions import cost_change
from designkit.analysis.summary import Playtest
from designkit.simulation.setup import Lineup

ROUNDS = 3
GAMES = 512  # in each
NEAR = 0.15  # of the first distance from the curve


@dataclass
class _CostSearch:
    """The secant method, on one card's distance from the curve."""

    card: OffCurve
    steps: list[float]  # the costs on the side that would help, the nearest first
    distances: dict[float, Effect]  # by cost, its own first
    guess: float
    done: bool = False

    def record(self, distance: Effect) -> None:
        self.distances[self.guess] = distance
        own, first = next(iter(self.distances.items()))
        left = {cost: each.size / first.size for cost, each in self.distances.items()}
        if abs(distance.size) < max(distance.error, NEAR * abs(first.size)):
            self.done = True
            return
        short = max((cost for cost in left if left[cost] > 0), key=lambda cost: abs(cost - own))
        beyond = [cost for cost in left if abs(cost - own) > abs(short - own)]
        other = min(beyond, key=lambda cost: abs(cost - own), default=own)
        slope = (left[other] - left[short]) / (other - short) if other != short else 0
        closing = slope * (self.steps[0] - own) < 0
        self.guess = nearest(self.steps, short - left[short] / slope) if closing else self.steps[-1]
        self.done = self.guess in self.distances

    def result(self) -> OffCurve:
        last = self.distances.get(self.guess)
        still_off = last is not None and self.guess == self.steps[-1] and abs(last.score) > 2
        hopeless = still_off and last is not None and last.size / self.card.distance.size > 0.3
        return replace(self.card, fair_cost=self.guess, cost_is_enough=not hopeless)


def with_fair_costs(
    experiment: Experiment, playtest: Playtest, lineup: Lineup, cards: list[OffCurve], play: bool
) -> list[OffCurve]:
    """All the cards are tried in the same games. Without `play`, each keeps its first guess."""
    searches = {card: search for card in cards if (search := _start(playtest, card))}
    questions, suspects = playtest.card_tally[TakingQuestions].questions(), playtest.curves.suspects
    for _ in range(ROUNDS if play else 0):
        if all(search.done for search in searches.values()):
            break
        changes = [cost_change(playtest, card.designs, search.guess) for card, search in searches.items()]
        variant, games = experiment.variant(changes), experiment.unused_games(experiment.scaled(GAMES))
        tally = variant.play_cards(lineup, games, questions, "Looking for fair costs")
        curves = Curves(variant.project, playtest.impacts_in(tally))
        for card, search in searches.items():
            if not (found := curves.outlier(card.designs, suspects)):
                search.done = True  # so dear that it is hardly ever on offer
            elif not search.done:
                search.record(found.distance)
    return [searches[card].result() if card in searches else _at_its_limit(playtest, card) for card in cards]


def _at_its_limit(playtest: Playtest, card: OffCurve) -> OffCurve:
    return replace(card, fair_cost=playtest.cards[card.designs[0]].cost, cost_is_enough=False)


def _start(playtest: Playtest, card: OffCurve) -> _CostSearch | None:
    own = playtest.cards[card.designs[0]]
    if (cost := own.cost) is None:
        return None
    columns, way = playtest.columns[own.design.list_id], 1 if card.distance.size > 0 else -1
    steps = [step for step in cost_steps(columns)[::way] if way * (step - cost) > 0]
    if not steps:
        return None
    guess = usual_cost(columns, own.design)
    if guess is None or way * (guess - steps[0]) < 0:
        guess = _cost_on_curve(playtest, card, steps[len(steps) // 3])
    return _CostSearch(card, steps, {cost: card.distance}, nearest(steps, guess))


def _cost_on_curve(playtest: Playtest, card: OffCurve, otherwise: float) -> float:
    """Where the curve reaches the card's impact. A flat curve, as of cards that are drawn, does not say."""
    own, curve = playtest.cards[card.designs[0]], playtest.curves.of(card.designs)
    cards = [playtest.cards[index] for index in (curve.indexes if curve else ())]
    heights = sorted((each.cost or 0, each.expected or 0) for each in cards)
    if not heights or (rise := heights[-1][1] - heights[0][1]) < abs(card.distance.size) / 2:
        return otherwise
    return (own.cost or 0) + card.distance.size / rise * (heights[-1][0] - heights[0][0])
