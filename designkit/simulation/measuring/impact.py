"""How much getting a card, rather than another, moves the chance of winning.

"Winners held this card" misleads, since winners draw more. But a blind draw, or a choice made at random,
is an experiment. Each one adds (1 if it gave this design, else 0, less the chance that it would) times
(the player's share of the win, less a fair share). For a card that does nothing this averages 0, whoever
draws and whatever was reshuffled. Experiments in one game share a result, so each game counts as one sum.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import sqrt
from operator import mul
from typing import Any

from designkit.engine import Match
from designkit.engine.sight import holders

FEWEST_TIMES = 30  # below this the normal approximation is not to be trusted


@dataclass(frozen=True)
class Impact:
    size: float
    error: float
    times: int


class DrawEffects:
    """The experiments of a batch of games, by design."""

    def __init__(self, designs: int) -> None:
        self.games: list[list[float]] = []
        self.weights = [0.0] * designs  # estimates the sum of p(1 - p), which turns the sum into a size
        self.times = [0] * designs

    def count_draws(self, match: Match) -> None:
        results = _results(match)
        sums = [0.0] * len(self.times)
        weights, times = self.weights, self.times
        whose = None
        for shuffled in match.shuffles:
            if not shuffled.draws:
                continue
            size = len(shuffled.cards)
            left = [0] * len(sums)
            for card in shuffled.cards:
                left[card._design.index] += 1
            owed = 0.0  # by each card that is still in the pile, for the draws that it might have been
            for draw in shuffled.draws:
                design, pile = draw[0]._design.index, draw[1]
                if pile is not None:
                    player = pile._owner
                    if player is None:
                        whose = holders(match) if whose is None else whose
                        player = whose.get(id(pile))
                    if player is not None:
                        result = results[player.seat]
                        owed += result / size
                        sums[design] += result
                        weights[design] += 1 - left[design] / size
                        times[design] += 1
                sums[design] -= owed
                left[design] -= 1
                size -= 1
            if size and owed:
                sums = [total - owed * copies for total, copies in zip(sums, left, strict=True)]
        self.games.append(sums)

    def count_choices(self, match: Match, choices: Iterable[tuple[int, Sequence[set[int]], int]]) -> None:
        """Each choice is the seat, the designs in each option, and the option that chance picked."""
        results = _results(match)
        sums = [0.0] * len(self.times)
        for seat, options, picked in choices:
            for design, offers in Counter(design for option in options for design in option).items():
                chance, got = offers / len(options), design in options[picked]
                sums[design] += (got - chance) * results[seat]
                self.weights[design] += chance * (1 - chance)
                self.times[design] += got
        self.games.append(sums)

    def sums(self) -> Counter[tuple[int, str]]:
        found: dict[Any, Any] = {}
        for design, games in enumerate(zip(*self.games, strict=True)):
            found[design, "games"] = len(games)
            found[design, "sum"] = sum(games)
            found[design, "squares"] = sum(map(mul, games, games))
            found[design, "weight"] = self.weights[design]
            found[design, "times"] = self.times[design]
        return Counter(found)


def _results(match: Match) -> list[float]:
    """By seat, from 1."""
    fair = 1 / len(match.players)
    results = [-fair] * (len(match.players) + 1)
    for winner in match.winners:
        results[winner.seat] += 1 / len(match.winners)
    return results


def impact(sums: Counter[tuple[int, str]], design: int, scale: float) -> Impact | None:
    games, total, weight = (sums[design, name] for name in ("games", "sum", "weight"))
    if sums[design, "times"] < FEWEST_TIMES or weight < 1 or games < FEWEST_TIMES:
        return None
    spread = sqrt(max(0.0, sums[design, "squares"] - total * total / games))
    return Impact(scale * total / weight, scale * spread / weight, sums[design, "times"])
