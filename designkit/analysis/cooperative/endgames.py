"""Games that are played again from their answers, to see how each ended and which cards came up."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from designkit.analysis.metrics.impact import Array, first_rows
from designkit.analysis.metrics.records import GameRecord
from designkit.engine import Match, Player, design_index
from designkit.engine.match import points
from designkit.engine.observation import observe
from designkit.engine.places import Position
from designkit.simulation.runner import enter
from designkit.simulation.setup import GameSetup

SCORE = "score"


class Endgame(NamedTuple):
    won: bool
    ending: str
    turns: int
    numbers: dict[str, float]  # on the table at the end
    at_first: dict[str, float]  # and before the first turn
    came_up: Counter[int]  # by design: in how many turns it left a shuffled pile
    last: set[int]  # those of the last turn
    luck: Array  # by design: how often it came up, less what was to be expected


def endgames(setup: GameSetup, records: Sequence[GameRecord]) -> list[Endgame]:
    with enter(setup) as runner:
        rows = first_rows(setup)
        return [
            _follow(Match(runner.spec, each.seed, [each.choose] * setup.players), rows) for each in records
        ]


def _follow(match: Match, rows: Sequence[int]) -> Endgame:
    by_turn: list[set[int]] = []
    counted = Counter[int]()  # draws, by shuffle
    at_first: dict[str, float] = {}

    def note_draws(_: Player | None = None) -> None:
        if not by_turn:
            at_first.update(_numbers(match))
        by_turn.append(set())
        for at, shuffle in enumerate(match.shuffles):
            by_turn[-1].update(rows[design_index(draw[0])] for draw in shuffle.draws[counted[at] :])
            counted[at] = len(shuffle.draws)

    match.play(note_draws)
    note_draws()
    came_up = Counter(design for turn in by_turn[1:] for design in turn)
    ended = bool(match.winners), match.reason, match.turns
    return Endgame(*ended, _numbers(match), at_first, came_up, by_turn[-1], _luck(match, rows))


def _luck(match: Match, rows: Sequence[int]) -> Array:
    luck = np.zeros(len(rows))
    for shuffle in (each for each in match.shuffles if each.draws):
        left = np.bincount([rows[design_index(card)] for card in shuffle.cards], minlength=len(rows))
        for drawn, draw in enumerate(shuffle.draws):
            luck -= left / (len(shuffle.cards) - drawn)
            luck[design := rows[design_index(draw[0])]] += 1
            left[design] -= 1
    return luck


def _numbers(match: Match) -> dict[str, float]:
    """The rules' own numbers, the score, and the sizes of piles. Of the players', the lowest and highest."""
    seen, found = observe(match, None), defaultdict[str, list[float]](list)
    for place, value in seen.values.items():
        is_plain = not place.on and not any(isinstance(step, Position) for step in place.path)
        if is_plain and isinstance(value, int | float) and not isinstance(value, bool):
            found[place.name.replace("_", " ")].append(value)
    found[SCORE] = [*{score for score in map(points, match.scores) if score is not None}]
    for place, pile in seen.piles.items():
        found[f"cards in {place.name.replace('_', ' ')}"].append(len(pile.cards))
    numbers: dict[str, float] = {}
    for name, values in found.items():
        if len(values) > 1 and name != SCORE:
            numbers |= {f"lowest {name}": min(values), f"highest {name}": max(values)}
        elif values:
            numbers[name] = sum(values) / len(values)
    return numbers
