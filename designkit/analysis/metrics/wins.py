"""Who won: by seat, by side and by bot, from the count of each outcome."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import combinations
from math import fsum, sqrt
from statistics import fmean
from typing import Any, NamedTuple, TypeVar

from designkit.analysis.cooperative.figures import is_lopsided
from designkit.analysis.metrics.metric import Estimates, Metric
from designkit.analysis.stats import Effect, Estimate, Sums, normal_limit, rate
from designkit.bots.winning import win_share
from designkit.engine.match import UNFINISHED
from designkit.simulation.measuring.listener import PlayedGame
from designkit.simulation.setup import GameSetup


class Outcome(NamedTuple):
    winners: tuple[int, ...]
    bots: tuple[str, ...]  # by seat
    sides: tuple[str | None, ...]
    undecided: bool = False  # the game was unfinished, or rivals all had the same score
    by_score: bool = False  # the rules named no winners


Who = TypeVar("Who", int, str)  # a seat or a side
Shares = Callable[[Outcome], Mapping[Who, float]]  # the share of the win for each who took part


def seat_shares(outcome: Outcome) -> dict[int, float]:
    return {seat: win_share(seat, outcome.winners) for seat in range(1, len(outcome.bots) + 1)}


def side_shares(outcome: Outcome) -> dict[str, float]:
    """Team-mates do not share a win with each other, only with another side."""
    won = {outcome.sides[seat - 1] for seat in outcome.winners}
    return {side: win_share(side, won) for side in outcome.sides if side is not None}


SHARES: dict[str, Shares[Any]] = {"seat": seat_shares, "side": side_shares}


@dataclass
class Wins(Metric):
    games: Counter[Outcome] = field(default_factory=Counter)

    def game_over(self, game: PlayedGame) -> None:
        winners = tuple([player.seat for player in game.match.winners])
        sides = tuple([None if player.side is None else str(player.side) for player in game.match.players])
        rivals = len(sides) > 1 and (None in sides or len(set(sides)) > 1)
        all_tied = len(winners) == len(sides) and not game.match.winners_named
        undecided = rivals and (all_tied or game.match.reason == UNFINISHED)
        self.games[Outcome(winners, game.bots, sides, undecided, not game.match.winners_named)] += 1

    def estimates(self, setup: GameSetup) -> Estimates:
        gaps = {f"{kind}_gap": self.gap(shares) for kind, shares in SHARES.items()}
        return {name: gap for name, gap in gaps.items() if gap} | {"win_rate": self.win_rate()}

    def win_rate(self) -> Estimate:
        """The share of games that anybody won."""
        return rate(sum(n for outcome, n in self.games.items() if outcome.winners), self.games.total())

    def rates(self, shares: Shares[Who]) -> dict[Who, Estimate]:
        won: dict[Who, float] = {}
        played: Counter[Who] = Counter()
        for outcome, games in self.games.items():
            for who, share in shares(outcome).items():
                won[who] = won.get(who, 0) + share * games
                played[who] += games
        return {who: rate(won[who], played[who]) for who in sorted(played)}

    def bot_rates(self) -> dict[str, Estimate]:
        """For each seat that a bot held. Seats in one game are not independent, so games are counted."""
        bots = next(iter(self.games)).bots
        rates = {}
        for bot in dict.fromkeys(bots):
            won = sum(
                games * share
                for outcome, games in self.games.items()
                for seat, share in seat_shares(outcome).items()
                if outcome.bots[seat - 1] == bot
            )
            whole, seats = rate(won, self.games.total()), bots.count(bot)
            rates[bot] = Estimate(whole.value / seats, whole.low / seats, whole.high / seats)
        return rates

    def advantage(self, shares: Shares[Who], who: Who) -> Effect | None:
        """How far a win rate is above an equal share of the games that were won; None if it never played.

        The error is that of a fair game, where any rival's result might have been this one's. One taken
        from its own results shrinks just when it wins seldom, and so flags unlucky seats too often.
        """
        games, above, variance = 0, [], []
        for outcome, times in self.games.items():
            if who in (found := shares(outcome)):
                fair = fmean(found.values())
                games += times
                above.append(times * (found[who] - fair))
                variance.append(times * fmean((share - fair) ** 2 for share in found.values()))
        return Effect(fsum(above) / games, sqrt(fsum(variance)) / games) if games else None

    def gap(self, shares: Shares[Who]) -> Estimate | None:
        """The best win rate less the worst. Chance picks the pair, so the interval holds for all at once."""
        rates = self.rates(shares)
        pairs = list(combinations(rates, 2))
        if not pairs:
            return None
        limit = normal_limit(tests=len(pairs))
        outcomes = [(shares(outcome), games) for outcome, games in self.games.items()]
        value = low = high = 0.0
        for first, second in pairs:
            differences: Counter[float] = Counter()
            for found, games in outcomes:
                differences[round(found.get(first, 0) - found.get(second, 0), 12)] += games
            size = abs(rates[first].value - rates[second].value)
            reach = limit * Sums.of(differences).mean_and_error().error
            value, low, high = max(value, size), max(low, size - reach), max(high, size + reach)
        return Estimate(value, low, min(high, 1.0))

    def tied_games(self) -> int:
        def tied(outcome: Outcome) -> bool:
            return len({outcome.sides[seat - 1] or seat for seat in outcome.winners}) > 1

        return sum(games for outcome, games in self.games.items() if tied(outcome))

    def cooperative(self) -> bool:
        """All win or all lose, every time, and not only because their scores are equal."""
        together = all(len(outcome.winners) in (0, len(outcome.bots)) for outcome in self.games)
        return together and not all(outcome.undecided for outcome in self.games)

    def lopsided(self) -> bool:
        """All play together, and win or lose nearly every game."""
        return self.cooperative() and is_lopsided(self.win_rate().value)

    def for_score(self) -> bool:
        """All play together, and the rules never say that they won or lost."""
        return self.cooperative() and all(outcome.by_score for outcome in self.games)
