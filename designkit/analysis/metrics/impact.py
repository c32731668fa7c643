"""How much getting a card, rather than another, moves the chance of winning.

"Winners held this card" misleads, since winners draw more. But a blind draw, or a choice made at random,
is an experiment. Each one adds (1 if it gave this design, else 0, less the chance that it would) times
(the player's share of the win, less the usual one). For a card that does nothing this averages 0, whoever
draws and whatever was reshuffled. Experiments in one game share a result, so each game counts as one sum.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import prod, sqrt
from typing import Any, Literal, NamedTuple, Self, TypeAlias
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from designkit.analysis.stats import FEWEST_GAMES, Effect, Sums
from designkit.bots.winning import win_share
from designkit.engine import Chooser, Match, Player, choose_at_random, design_index, match_of
from designkit.engine.observation import places_by_id
from designkit.simulation.measuring.listener import Listener, PlayedGame
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.option_names import designs_by_name, designs_named
from designkit.simulation.runner import enter
from designkit.simulation.setup import GameSetup, Lineup

MOST_LUCK = 4.5  # standard errors
RANDOMISED_SHARE = 0.2  # of the choices that take a card, in the games of `try_choices`
WATCHED_SHARE = 0.25  # more, of those that offer a watched card, which is then taken every other time
MOST_CELLS = 1_000_000  # seats times designs, that are kept to look for combinations in
MOST_WAITING = 100_000  # cards or cells, before they are added up

Array: TypeAlias = NDArray[Any]
By = Literal["choice", "draw"]


class Impact(NamedTuple):
    by: By
    effect: Effect


class RandomChoice(NamedTuple):
    seat: int
    options: Sequence[set[int]]  # the designs in each
    picked: int


class SeatRows(NamedTuple):
    """A row for each seat of each game. The last two have a column for each design."""

    games: Array
    starts: Array  # equal for the same seat and side
    won: Array  # the share of the win
    got: Array  # how many copies chance gave
    luck: Array  # that, less what was to be expected


def first_rows(setup: GameSetup) -> list[int]:
    """For each row, the first that has the same name and plays the same. Some lists have a row a copy."""
    firsts: dict[str, int] = {}
    found = []
    for design in setup.designs:
        played = [value for column, value in design.values.items() if column not in setup.unplayed_columns]
        key = repr((design.list_id, design.name, played))
        found.append(firsts.setdefault(key, design.index) if design.count else design.index)
    return found


@dataclass
class _Experiments(Listener):
    """The first four fields are by design. Of identical rows, the first stands for all."""

    detailed = True

    sums: dict[int, Sums] = field(default_factory=dict)  # of the games' sums
    weights: dict[int, float] = field(default_factory=dict)  # of the squares of luck
    luck: dict[int, float] = field(default_factory=dict)  # its sum, which chance keeps near 0
    times: dict[int, float] = field(default_factory=dict)  # how often a player got the design
    rows: list[SeatRows] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._seats: list[tuple[int, int, float]] = []  # of the games that are not yet added up
        self._first_rows: list[int] = []

    def _note_result(self, setup: GameSetup, match: Match, number: int) -> None:
        self._first_rows = self._first_rows or first_rows(setup)
        for player in match.players:
            side = 0 if player.side is None else crc32(str(player.side).encode(errors="replace"))
            self._seats.append((number, side * 128 + player.seat, win_share(player, match.winners)))

    def _add_up(self, got: Array, luck: Array) -> None:
        """Each is by game, seat and design."""
        games, seats, designs = luck.shape
        for counts in (got, luck):
            for row, first in enumerate(self._first_rows):
                if row != first:
                    counts[..., first] += counts[..., row]
                    counts[..., row] = 0
        numbers, starts, won = map(np.array, zip(*self._seats, strict=True))
        self._seats = []
        # What the same seat and side won in the other games takes out noise, and adds no bias.
        _, group, sizes = np.unique(starts, return_inverse=True, return_counts=True)
        usual = (np.bincount(group, won)[group] - won + 10 / seats) / (sizes[group] + 9)
        totals = np.einsum("gsd,gs->gd", luck, (won - usual).reshape(games, seats))
        sums = (
            Sums(games, *each)
            for each in zip(totals.sum(0).tolist(), (totals**2).sum(0).tolist(), strict=True)
        )
        weights, lucks, times = (dict(enumerate(each.sum((0, 1)).tolist())) for each in (luck**2, luck, got))
        cells = got.reshape(-1, designs).astype(np.int16), luck.reshape(-1, designs).astype(np.float32)
        rows = [SeatRows(numbers, starts, won, *cells)]
        self.add(type(self)(dict(enumerate(sums)), weights, lucks, times, rows))

    def add(self, later: Self) -> None:
        full = self.rows if sum(rows.luck.size for rows in self.rows) > MOST_CELLS else None
        super().add(later)
        self.rows = full or self.rows

    def seat_rows(self) -> SeatRows | None:
        return SeatRows(*map(np.concatenate, zip(*self.rows, strict=True))) if self.rows else None

    def impact(self, design: int, scale: float) -> Effect | None:
        if self.times.get(design, 0) < FEWEST_GAMES:
            return None
        sums, weight = self.sums[design], self.weights[design]
        if weight < 1 or sums.count < FEWEST_GAMES:
            return None
        if abs(self.luck[design]) > MOST_LUCK * sqrt(weight):  # the rules decide by the card who gets it
            return None
        spread = sqrt(max(0.0, sums.squares - sums.total * sums.total / sums.count))
        return Effect(scale * sums.total / weight, scale * spread / weight)


class DrawImpact(_Experiments):
    """From the cards that players drew from shuffled piles. A batch is noted in flat lists, for speed."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._shape = [0, 0, 0]  # games, seats and designs
        self._shuffles: list[tuple[int, int, int]] = []  # the game, its cards and its draws
        self._cards: list[int] = []
        self._drawn: list[int] = []
        self._takers: list[int] = []  # the seat of each draw; 0 for none

    def game_over(self, game: PlayedGame) -> None:
        match, places = game.match, None
        for shuffle in match.shuffles:
            if not shuffle.draws:
                continue
            self._shuffles.append((self._shape[0], len(shuffle.cards), len(shuffle.draws)))
            self._cards += map(design_index, shuffle.cards)
            self._drawn += [design_index(draw[0]) for draw in shuffle.draws]
            for draw in shuffle.draws:
                if (pile := draw[1]) is None:
                    self._takers.append(0)
                elif (owner := pile.owner) is not None:
                    self._takers.append(owner.seat)
                else:
                    places = places_by_id(match) if places is None else places
                    self._takers.append((places[id(pile)].seat or 0) if id(pile) in places else 0)
        self._note_result(game.setup, match, game.number)
        self._shape = [self._shape[0] + 1, len(match.players), len(match.spec.designs)]
        if max(len(self._cards), prod(self._shape)) > MOST_WAITING:
            self.batch_over()

    def batch_over(self) -> None:
        if self._shuffles:
            self._add_up(*self._count())
        self.__post_init__()

    def _count(self) -> tuple[Array, Array]:
        """Each card of a shuffle is expected by each draw, until it leaves: with 1 in the cards then left."""
        games, seats, designs = self._shape
        game, sizes, draws = np.array(self._shuffles).T
        takers, ends = np.array(self._takers), draws.cumsum()
        shares = 1 / ((sizes + ends - draws).repeat(draws) - np.arange(len(takers)))
        drawn = game.repeat(draws) * designs + self._drawn
        cards = game.repeat(sizes) * designs + self._cards
        got, luck = np.zeros((2, seats, games * designs))
        for seat in range(seats):
            took = takers == seat + 1
            running = (shares * took).cumsum()
            at_ends = running[ends - 1]
            got[seat] = np.bincount(drawn, took, games * designs)
            missed = np.bincount(drawn, at_ends.repeat(draws) - running, games * designs)
            expected = np.bincount(cards, np.diff(at_ends, prepend=0).repeat(sizes), games * designs) - missed
            luck[seat] = got[seat] - expected
        shape = seats, games, designs
        return got.reshape(shape).swapaxes(0, 1), luck.reshape(shape).swapaxes(0, 1)


class ChoiceImpact(_Experiments):
    """From the choices that `try_choices` made at random."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._games: list[Array] = []

    def record(self, setup: GameSetup, match: Match, number: int, choices: Iterable[RandomChoice]) -> None:
        got, luck = counts = np.zeros((2, len(match.players), len(match.spec.designs)))
        for seat, options, picked in choices:
            for design, offers in Counter(design for option in options for design in option).items():
                got[seat - 1, design] += design in options[picked]
                luck[seat - 1, design] += (design in options[picked]) - offers / len(options)
        self._games.append(counts)
        self._note_result(setup, match, number)

    def batch_over(self) -> None:
        if self._games:
            self._add_up(*np.array(self._games).swapaxes(0, 1))
        self._games = []


EXPERIMENTS: dict[By, type[_Experiments]] = {"draw": DrawImpact, "choice": ChoiceImpact}


def measured_impacts(tally: Tally, scale: float) -> dict[int, Impact]:
    """By design: from draws where they measure it, and else from choices.

    Where taking cards is much of the game, drawing one that is already a player's says little of its worth.
    """
    choices = tally[ChoiceImpact]
    games = max((sums.count for sums in choices.sums.values()), default=0)
    is_usual = sum(choices.times.values()) >= games
    found: dict[int, Impact] = {}
    for by, kind in EXPERIMENTS.items():
        for design in tally[kind].times:
            is_bought = is_usual and choices.weights.get(design)
            if (by == "choice" or not is_bought) and (effect := tally[kind].impact(design, scale)):
                found.setdefault(design, Impact(by, effect))
    return found


def try_choices(
    setup: GameSetup,
    lineup: Lineup,
    seed: int,
    games: range,
    questions: frozenset[str],
    watched: frozenset[int],
) -> Tally:
    """Play games in which some of these questions are answered at random. They count for nothing else."""
    tally = Tally()

    def sometimes_random(bot: Chooser, made: list[RandomChoice]) -> Chooser:
        def choose(player: Player, question: str, options: list[Any], about: Any) -> int:
            if question not in questions or len(options) < 2:
                return bot(player, question, options, about)
            draw = match_of(player).bot_random
            if (chance := draw()) < RANDOMISED_SHARE + WATCHED_SHARE * bool(watched):
                named = [designs_named(player, option, by_name) or set() for option in options]
                if chance < RANDOMISED_SHARE:
                    made.append(RandomChoice(player.seat, named, picked := int(draw() * len(options))))
                    return picked
                card = {min(watched & set().union(*named), default=-1)}
                sides = [
                    [at for at, own in enumerate(named) if (card <= own) == has] for has in (False, True)
                ]
                if all(sides):
                    made.append(RandomChoice(player.seat, [set(), card], side := int(draw() * 2)))
                    return sides[side][int(draw() * len(sides[side]))]
            return bot(player, question, options, about)

        return choose

    with enter(setup) as runner:
        by_name = designs_by_name(runner.spec)
        bots = runner.choosers(lineup)

        def play(game: int) -> None:
            made: list[RandomChoice] = []
            seats = [sometimes_random(bots[bot] or choose_at_random, made) for bot in lineup.seated(game)]
            tally[ChoiceImpact].record(setup, runner.play(seed, "trial", game, seats), game, made)

        runner.each(play, games, lineup)
    tally[ChoiceImpact].batch_over()
    return tally
