"""Sums over games. Workers return these, never the games, so a run of any length fits in memory."""

from collections import Counter
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from designkit.engine import Match
from designkit.engine.match import UNFINISHED, points


class Outcome(NamedTuple):
    winners: tuple[int, ...]
    bots: tuple[str, ...]  # by seat
    sides: tuple[str | None, ...]


@dataclass
class Tally:
    turns: Counter[int] = field(default_factory=Counter)
    endings: Counter[str] = field(default_factory=Counter)
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    decisions: Counter[str] = field(default_factory=Counter)  # "made", "options" and "forced"
    # By seat and power: 0 counts, 1 sums, 2 sums squares.
    scores: Counter[tuple[int, int]] = field(default_factory=Counter)
    tracked: Counter[tuple[str, int]] = field(default_factory=Counter)  # by name and power
    draws: Counter[tuple[int, str]] = field(default_factory=Counter)  # see impact.py
    choices: Counter[tuple[int, str]] = field(default_factory=Counter)
    offered: Counter[tuple[int, str]] = field(default_factory=Counter)  # by design and question
    picked: Counter[tuple[int, str]] = field(default_factory=Counter)
    # By question, and whether the pick was kept.
    takings: Counter[tuple[str, bool]] = field(default_factory=Counter)
    leads: Counter[str] = field(default_factory=Counter)
    examples: dict[int | str, int] = field(default_factory=dict)  # the first game of each length

    @property
    def games(self) -> int:
        return self.turns.total()

    def count(self, match: Match, game: int, bots: tuple[str, ...]) -> None:
        self.turns[match.turns] += 1
        self.endings[match.reason] += 1
        self.examples.setdefault(UNFINISHED if match.reason == UNFINISHED else match.turns, game)
        winners = tuple([player.seat for player in match.winners])
        sides = tuple([None if player.side is None else str(player.side) for player in match.players])
        self.outcomes[Outcome(winners, bots, sides)] += 1
        counts = match.option_counts
        self.decisions["made"] += len(counts)
        self.decisions["options"] += sum(counts)
        self.decisions["forced"] += counts.count(1)
        sums: Any = self.scores
        for seat, score in enumerate(map(points, match.scores), 1):
            if score is not None:
                sums[seat, 0] += 1
                sums[seat, 1] += score
                sums[seat, 2] += score * score
        sums = self.tracked
        for name, value in match.tracked.items():
            sums[str(name), 1] += value
            sums[str(name), 2] += value * value

    def add(self, later: "Tally") -> "Tally":
        for each in fields(self):
            if each.name != "examples":
                getattr(self, each.name).update(getattr(later, each.name))
        self.examples = later.examples | self.examples
        return self
