"""Who won: by seat, by side and by bot, from the count of each outcome."""

from collections import Counter
from collections.abc import Callable, Mapping
from itertools import combinations
from math import fsum, sqrt
from statistics import fmean
from typing import Any

from designkit.analysis.stats import Estimate, mean_and_error, moments, normal_limit, rate
from designkit.simulation.measuring.tally import Outcome

Outcomes = Mapping[Outcome, int]
Shares = Callable[[Outcome], Mapping[Any, float]]  # the share of the win for each who took part


def seat_shares(outcome: Outcome) -> dict[int, float]:
    winners = outcome.winners
    return {seat: (seat in winners) / (len(winners) or 1) for seat in range(1, len(outcome.bots) + 1)}


def side_shares(outcome: Outcome) -> dict[str, float]:
    """Team-mates do not share a win with each other, only with another side."""
    won = {outcome.sides[seat - 1] for seat in outcome.winners}
    return {side: (side in won) / (len(won) or 1) for side in outcome.sides if side is not None}


def win_rates(outcomes: Outcomes, shares: Shares) -> dict[Any, Estimate]:
    won: dict[Any, float] = {}
    played: Counter[Any] = Counter()
    for outcome, games in outcomes.items():
        for who, share in shares(outcome).items():
            won[who] = won.get(who, 0) + share * games
            played[who] += games
    return {who: rate(won[who], played[who]) for who in sorted(played)}


def bot_rates(outcomes: Outcomes) -> dict[str, Estimate]:
    """For each seat that a bot held. Seats in one game are not independent, so games are what is counted."""
    bots = next(iter(outcomes)).bots
    rates = {}
    for bot in dict.fromkeys(bots):
        won = sum(
            games * share
            for outcome, games in outcomes.items()
            for seat, share in seat_shares(outcome).items()
            if outcome.bots[seat - 1] == bot
        )
        whole, seats = rate(won, sum(outcomes.values())), bots.count(bot)
        rates[bot] = Estimate(whole.value / seats, whole.low / seats, whole.high / seats)
    return rates


def _average(outcomes: Outcomes, value: Callable[[Outcome], float | None]) -> tuple[float, float]:
    values: Counter[float] = Counter()
    for outcome, games in outcomes.items():
        if (found := value(outcome)) is not None:
            values[round(found, 12)] += games
    return mean_and_error(*moments(values))


def advantage(outcomes: Outcomes, shares: Shares, who: Any) -> tuple[float, float]:
    """How far a win rate is above an equal share of the games that were won, and its standard error.

    The error is that of a fair game, where any rival's result might have been this one's. One taken from
    its own results shrinks just when it wins seldom, and so accuses unlucky seats too often.
    """
    games, above, variance = 0, [], []
    for outcome, times in outcomes.items():
        if who in (found := shares(outcome)):
            fair = fmean(found.values())
            games += times
            above.append(times * (found[who] - fair))
            variance.append(times * fmean((share - fair) ** 2 for share in found.values()))
    return fsum(above) / games, sqrt(fsum(variance)) / games


def gap(outcomes: Outcomes, shares: Shares) -> Estimate | None:
    """The best win rate less the worst. Chance picks the pair, so the interval holds for all at once."""
    rates = win_rates(outcomes, shares)
    pairs = list(combinations(rates, 2))
    if not pairs:
        return None
    limit = normal_limit(tests=len(pairs))
    value = low = high = 0.0
    for first, second in pairs:

        def difference(outcome: Outcome, first: Any = first, second: Any = second) -> float:
            return shares(outcome).get(first, 0) - shares(outcome).get(second, 0)

        size, error = abs(rates[first].value - rates[second].value), _average(outcomes, difference)[1]
        value, low, high = max(value, size), max(low, size - limit * error), max(high, size + limit * error)
    return Estimate(value, low, min(high, 1.0))


def won_games(outcomes: Outcomes) -> int:
    return sum(games for outcome, games in outcomes.items() if outcome.winners)


def tied_games(outcomes: Outcomes) -> int:
    def tied(outcome: Outcome) -> bool:
        return len({outcome.sides[seat - 1] or seat for seat in outcome.winners}) > 1

    return sum(games for outcome, games in outcomes.items() if tied(outcome))


def cooperative(outcomes: Outcomes) -> bool:
    """All win or all lose, every time."""
    return all(len(outcome.winners) in (0, len(outcome.bots)) for outcome in outcomes)
