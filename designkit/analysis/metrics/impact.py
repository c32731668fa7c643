"""How much getting a card, rather than another, moves the chance of winning.

"Winners held this card" misleads, since winners draw more. But a blind draw, or a choice made at random,
is an experiment. Each one adds (1 if it gave this design, else 0, less the chance that it would) times
(the player's share of the win, less a fair share). For a card that does nothing this averages 0, whoever
draws and whatever was reshuffled. Experiments in one game share a result, so each game counts as one sum.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import sqrt
from operator import mul
from typing import Any, NamedTuple

from designkit.analysis.metrics.picks import designs_by_name, designs_named
from designkit.analysis.stats import Sums
from designkit.engine import Chooser, Match, Player, choose_at_random, design_index, match_of
from designkit.engine.observation import places_by_id
from designkit.simulation.measuring.listener import Listener, PlayedGame
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.runner import enter
from designkit.simulation.setup import GameSetup, Lineup

FEWEST_TIMES = 30  # below this the normal approximation is not to be trusted
RANDOMISED_SHARE = 0.2  # of the choices that take a card, in the games of `try_choices`


class Impact(NamedTuple):
    size: float
    error: float


class RandomChoice(NamedTuple):
    seat: int
    options: Sequence[set[int]]  # the designs in each
    picked: int


@dataclass
class _Experiments(Listener):
    """Each field is by design."""

    detailed = True

    sums: dict[int, Sums] = field(default_factory=dict)  # of the games' sums
    weights: dict[int, float] = field(default_factory=dict)  # estimates the sum of p(1 - p)
    times: dict[int, int] = field(default_factory=dict)  # how often a player got the design

    def __post_init__(self) -> None:
        # A batch is counted in lists, for speed, and moved into the fields at its end.
        self._games: list[list[float]] = []
        self._weights: list[float] = []
        self._times: list[int] = []

    def _start_game(self, match: Match) -> list[float]:
        designs = len(match.spec.designs)
        if not self._games:
            self._weights, self._times = [0.0] * designs, [0] * designs
        return [0.0] * designs

    def batch_over(self) -> None:
        for design, games in enumerate(zip(*self._games, strict=True)):
            self.sums[design] = Sums(len(games), sum(games), sum(map(mul, games, games)))
        self.weights, self.times = dict(enumerate(self._weights)), dict(enumerate(self._times))
        self._games = []

    def impact(self, design: int, scale: float) -> Impact | None:
        if self.times.get(design, 0) < FEWEST_TIMES:
            return None
        sums, weight = self.sums[design], self.weights[design]
        if weight < 1 or sums.count < FEWEST_TIMES:
            return None
        spread = sqrt(max(0.0, sums.squares - sums.total * sums.total / sums.count))
        return Impact(scale * sums.total / weight, scale * spread / weight)


class DrawImpact(_Experiments):
    """From the cards that players drew from shuffled piles."""

    def game_over(self, game: PlayedGame) -> None:
        match = game.match
        results, sums = _results(match), self._start_game(match)
        weights, times = self._weights, self._times
        places = None
        for shuffle in match.shuffles:
            if not shuffle.draws:
                continue
            size = len(shuffle.cards)
            left = [0] * len(sums)
            for design in map(design_index, shuffle.cards):
                left[design] += 1
            expected = 0.0  # for each card still in the pile, from the draws that might have given it
            for draw in shuffle.draws:
                design, pile = design_index(draw[0]), draw[1]
                if pile is not None:
                    if (owner := pile.owner) is not None:
                        seat: int | None = owner.seat
                    else:
                        places = places_by_id(match) if places is None else places
                        seat = places[id(pile)].seat if id(pile) in places else None
                    if seat is not None:
                        result = results[seat]
                        expected += result / size
                        sums[design] += result
                        weights[design] += 1 - left[design] / size
                        times[design] += 1
                sums[design] -= expected
                left[design] -= 1
                size -= 1
            if size and expected:
                sums = [total - expected * copies for total, copies in zip(sums, left, strict=True)]
        self._games.append(sums)


class ChoiceImpact(_Experiments):
    """From the choices that `try_choices` made at random."""

    def record(self, match: Match, choices: Iterable[RandomChoice]) -> None:
        results, sums = _results(match), self._start_game(match)
        for seat, options, picked in choices:
            for design, offers in Counter(design for option in options for design in option).items():
                chance, got = offers / len(options), design in options[picked]
                sums[design] += (got - chance) * results[seat]
                self._weights[design] += chance * (1 - chance)
                self._times[design] += got
        self._games.append(sums)


def _results(match: Match) -> list[float]:
    """The share of the win less a fair share, by seat from 1."""
    fair = 1 / len(match.players)
    results = [-fair] * (len(match.players) + 1)
    for winner in match.winners:
        results[winner.seat] += 1 / len(match.winners)
    return results


def try_choices(
    setup: GameSetup, lineup: Lineup, seed: int, games: range, questions: frozenset[str]
) -> Tally:
    """Play games in which some of these questions are answered at random. They count for nothing else."""
    tally = Tally()

    def sometimes_random(bot: Chooser, made: list[RandomChoice]) -> Chooser:
        def choose(player: Player, question: str, options: list[Any], about: Any) -> int:
            applies = question in questions and len(options) > 1
            if applies and match_of(player).bot_random() < RANDOMISED_SHARE:
                picked = choose_at_random(player, question, options, about)
                named = [designs_named(player, option, by_name) or set() for option in options]
                made.append(RandomChoice(player.seat, named, picked))
                return picked
            return bot(player, question, options, about)

        return choose

    with enter(setup) as runner:
        by_name = designs_by_name(runner.spec)
        bots = runner.choosers(lineup)

        def play(game: int) -> None:
            made: list[RandomChoice] = []
            seats = [sometimes_random(bots[bot] or choose_at_random, made) for bot in lineup.seated(game)]
            tally[ChoiceImpact].record(runner.play(seed, "trial", game, seats), made)

        runner.each(play, games, lineup)
    tally[ChoiceImpact].batch_over()
    return tally
