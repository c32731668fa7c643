"""Encoding straight from the game, which takes less than half the time of observing it first.

Options that have not been met before are left to `Encoder`, whose result this must always equal.
"""

from collections.abc import Sequence
from typing import Any

from designkit.bots.features.encoding import Encoded, Encoder, state_key
from designkit.bots.features.names import card_states
from designkit.engine import Match, observe
from designkit.engine.counting import MOST_REMEMBERED, CounterTree, CountingWalk, Counts, Unusual
from designkit.engine.places import ROOT, Seat


class Reader:
    """For one seat."""

    def __init__(self, encoder: Encoder, seat: int) -> None:
        self.encoder, self.seat = encoder, seat
        places = [*(ROOT[Seat(number)] for number in range(1, encoder.players + 1)), ROOT]
        self.holders = [CounterTree(place, encoder.counters[seat]) for place in places]
        self.rows: dict[object, bytes] = {}
        self.abouts: dict[object, Counts] = {}
        self.unusual: set[str] = set()  # questions

    def encode(self, match: Match, question: str, options: Sequence[Any], about: Any) -> Encoded:
        encoder, seat = self.encoder, self.seat
        try:
            if question in self.unusual:
                raise Unusual
            walk = CountingWalk(
                match, seat, self.holders, table := encoder.opening(question, seat, match.turns)
            )
            if walk.values or walk.piles:
                encoder.add_seen(table, seat, walk.piles, walk.values)
                for card, own in card_states(walk).items() if encoder.has_card_state else ():
                    walk.states[card] = [(held, name, state_key(value)) for held, name, value in own]
            keys = [walk.key(option) for option in options]
            subject = None if about is None else walk.key(about)
        except Unusual:
            if len(self.unusual) < MOST_REMEMBERED:
                self.unusual.add(question)
            return encoder.encode(question, observe(match, seat, options, about))
        rows = [*map(self.rows.get, keys)]
        if None in rows or (about is not None and subject not in self.abouts):
            if len(self.rows) + len(self.abouts) > MOST_REMEMBERED:
                self.rows, self.abouts = {}, {}
            seen = observe(match, seat, options, about)
            rows[:], self.abouts[subject] = encoder.option_rows(seen), encoder.about(seen)
            self.rows.update(zip(keys, rows, strict=True))  # type: ignore[arg-type]
        if about is not None:
            table.add(self.abouts[subject])
        return Encoded(table, b"".join(rows), len(rows))  # type: ignore[arg-type]
