"""Observations as compact arrays. This runs at every decision, so each name is looked up only once."""

from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from struct import pack
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from designkit.bots.features.card_tables import CardTables
from designkit.bots.features.index import FeatureIndex, question_fact, word_facts
from designkit.bots.features.names import (
    ABOUT,
    FIRST,
    LAST,
    CardStates,
    OptionParts,
    card_states,
    place_name,
    pooled_name,
    step_name,
)
from designkit.bots.network import Floats, Ints
from designkit.engine import CardDesign, Observation
from designkit.engine.counting import MOST_REMEMBERED, Counters, Counts, Memo
from designkit.engine.places import Place, SeenCard, SeenPile, Value

SPARE = 8  # facts for the questions and the options' words that the survey never met
LARGEST = 1e9
NUMBERS = (int, float)
QUESTION_WEIGHT = 3  # the question changes the meaning of all else


class Encoded(NamedTuple):
    """One decision."""

    table: Counts
    rows: bytes  # of its options
    options: int


@dataclass(frozen=True)
class EncodedBatch:
    """A batch. The options of all its decisions follow one another."""

    counts: np.ndarray[Any, Any]  # [decision, zone, kind]. A zone is a pile, or a long pile's top or bottom
    facts: Floats  # [decision, fact]; the last is always 0
    options: Floats  # [option, the design in each role + keys + facts]
    sizes: Ints  # how many options each decision has

    def take(self, rows: Ints) -> "EncodedBatch":
        sizes, starts = self.sizes[rows], np.cumsum(self.sizes) - self.sizes
        options = np.repeat(starts[rows] - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
        return EncodedBatch(self.counts[rows], self.facts[rows], self.options[options], sizes)


def joined(batches: Sequence[EncodedBatch]) -> EncodedBatch:
    return EncodedBatch(*map(np.concatenate, zip(*(vars(batch).values() for batch in batches), strict=True)))


class Encoder:
    def __init__(self, index: FeatureIndex, designs: Sequence[CardDesign], players: int) -> None:
        self.index, self.players = index, players
        self.tables = CardTables(index.columns, designs, index.words)
        self.fact_numbers = {name: n for n, name in enumerate(index.facts)}
        self.pile_numbers = {name: n for n, name in enumerate(index.piles)}
        self.key_numbers = {name: n for n, name in enumerate(index.keys)}
        self.option_numbers = {name: n for n, name in enumerate(index.option_facts)}
        self.card_words = {*self.tables.by_word, *self.tables.column_names[len(index.columns.numbers) :]}
        self.no_fact = len(index.facts) + SPARE
        ends = [(0, name) for name in index.tops] + [(1, name) for name in index.bottoms]
        self.zones = len(index.piles) + len(ends)
        self.end_zones = np.full((2, len(index.piles)), self.zones)  # by pile; one more zone takes the rest
        for zone, (end, name) in enumerate(ends, len(index.piles)):
            self.end_zones[end, self.pile_numbers[name]] = zone
        self.row_width = len(index.roles) + index.keys_each + len(index.option_facts) + SPARE
        self.has_card_state = any(
            name.startswith(("card ", f"{ABOUT}/card ")) for name in (*index.option_facts, *index.facts)
        )
        self.counters = {seat: Memo(partial(self._counters, seat)) for seat in range(1, players + 1)}
        self._openings = Memo(self._opening)
        self._rows: dict[Any, bytes] = {}

    def _counters(self, seat: int, place: Place) -> Counters:
        name = place_name(place, seat, self.players)
        pile = self._pile(name)

        def word(value: Value) -> Counts:
            text = step_name(value, seat, self.players)
            facts = [*map(self._fact, word_facts(name, text))]
            return _with_card(pile, self.tables.by_word.get(text), facts, [1] * len(facts))

        return Counters(self._fact(name), self._fact(f"{name}/size"), pile, Memo(word))

    def _opening(self, asked: tuple[str, int]) -> list[int]:
        question, seat = asked
        fact = self.fact_numbers.get(question_fact(question), len(self.index.facts) + _spare(question))
        return [fact, self._fact(f"seat/#{seat}"), self._fact("turn")]

    def _fact(self, name: str) -> int:
        return self.fact_numbers.get(name, self.no_fact)

    def _pile(self, name: str) -> int | None:
        return self.pile_numbers.get(name, self.pile_numbers.get(pooled_name(name, self.card_words)))

    def encode(self, question: str, observation: Observation) -> Encoded:
        seat = observation.seat or 1
        table = self.opening(question, seat, observation.turn)
        self.add_seen(table, seat, observation.piles, observation.values)
        table.add(self.about(observation))
        return Encoded(table, b"".join(self.option_rows(observation)), len(observation.options))

    def opening(self, question: str, seat: int, turn: int) -> Counts:
        return Counts([], array("i"), self._openings[question, seat].copy(), [QUESTION_WEIGHT, 1, turn])

    def add_seen(
        self, table: Counts, seat: int, seen: Mapping[Place, SeenPile], values: Mapping[Place, Value]
    ) -> None:
        counters, (piles, cards, facts, amounts) = self.counters[seat], table
        for place, pile in seen.items():
            if pile.cards:
                facts.append((own := counters[place]).size)
                amounts.append(len(pile.cards))
                if own.pile is not None:
                    shown = [-1 if design is None else design for design in pile.cards]
                    table.add_partly_known(own.pile, shown, pile.unordered)
        for place, value in values.items():
            if isinstance(value, NUMBERS):
                facts.append(counters[place].fact)
                amounts.append(value)
            elif isinstance(value, SeenCard):
                if value.design is not None and (number := counters[place].pile) is not None:
                    piles += number, 1
                    cards.append(value.design)
            elif value is not None:
                table.add(counters[place].words[value])

    def about(self, observation: Observation) -> Counts:
        if observation.about is None:
            return _with_card(None, None, [], [])
        about = self._parts(observation, self._states(observation), observation.about)
        facts = [self._fact(f"{ABOUT}/{name}") for name in about.facts]
        design = about.cards[min(about.cards)] if about.cards else None
        return _with_card(self.pile_numbers.get(ABOUT), design, facts, [*about.facts.values()])

    def option_rows(self, observation: Observation) -> list[bytes]:
        states, rows, found = self._states(observation), self._rows, []
        for option in observation.options:
            if (row := rows.get(key := (observation.seat, _key(option, observation, states)))) is None:
                if len(rows) > MOST_REMEMBERED:
                    rows.clear()
                row = rows[key] = self._row(self._parts(observation, states, option))
            found.append(row)
        return found

    def _states(self, observation: Observation) -> CardStates:
        return card_states(observation) if self.has_card_state else {}

    def _parts(self, observation: Observation, states: CardStates, value: Value) -> OptionParts:
        """A word that names one design or category stands for a card as well."""
        parts = OptionParts(observation, self.players, states).add(value)
        if len(named := [key for key in parts.keys if key in self.tables.by_word]) == 1:
            parts.cards.setdefault(LAST if parts.cards else FIRST, self.tables.by_word[named[0]])
        return parts

    def _row(self, parts: OptionParts) -> bytes:
        index = self.index
        words = self.tables.words_of[parts.cards[FIRST]][:1] if FIRST in parts.cards else []
        keys = [self.key_numbers.get(key, -1) for key in (*parts.keys, *words)] + [-1] * index.keys_each
        row = np.zeros(self.row_width, np.float32)
        start = len(index.roles) + index.keys_each
        row[:start] = [parts.cards.get(role, -1) for role in index.roles] + keys[: index.keys_each]
        for name, amount in parts.facts.items():
            if name in self.option_numbers:
                row[start + self.option_numbers[name]] = max(-LARGEST, min(LARGEST, amount))
            elif name.startswith("is/"):
                row[start + len(index.option_facts) + _spare(name)] = 1
        return row.tobytes()

    def batch(self, decisions: Sequence[Encoded]) -> EncodedBatch:
        piles: list[int] = []
        cards = array("i")
        facts: list[int] = []
        amounts: list[float] = []
        lengths: list[int] = []
        for (own_piles, own_cards, own_facts, own_amounts), _, size in decisions:
            piles += own_piles
            cards += own_cards
            facts += own_facts
            amounts += own_amounts
            lengths += len(own_piles) // 2, len(own_facts), size
        count, width = len(decisions), self.no_fact + 1
        pile_counts, fact_counts, sizes = _ints(lengths).reshape(count, 3).T
        rows = np.arange(count)
        weights = np.fmax(np.fmin(np.frombuffer(pack(f"{len(amounts)}d", *amounts)), LARGEST), -LARGEST)
        summed = np.bincount(_ints(facts) + (rows * width).repeat(fact_counts), weights, count * width)
        table = summed.astype(np.float32).reshape(count, width)
        table[:, -1] = 0
        options = np.frombuffer(b"".join([decision.rows for decision in decisions]), np.float32)
        counts = self._counts(count, rows.repeat(pile_counts), _ints(piles), np.frombuffer(cards, np.intc))
        return EncodedBatch(counts, table, options.reshape(-1, self.row_width), sizes)

    def _counts(self, count: int, rows: Ints, piles: Ints, cards: Ints) -> np.ndarray[Any, Any]:
        width = self.tables.kinds + 1
        numbers, lengths = piles[::2], piles[1::2]
        kinds, ends = self.tables.kind_of.take(cards), lengths.cumsum()
        zones = rows * (self.zones + 1)
        at_ends = (zones + self.end_zones[:, numbers]) * width + kinds[np.array([ends - 1, ends - lengths])]
        counts = np.zeros((count, self.zones + 1, width), np.uint16)
        cells = np.concatenate([((zones + numbers) * width).repeat(lengths) + kinds, *at_ends])
        np.add.at(counts.reshape(-1), cells, np.uint16(1))
        return counts[:, :-1, :-1]


def _with_card(pile: int | None, design: int | None, facts: list[int], amounts: list[float]) -> Counts:
    if pile is None or design is None:
        return Counts([], array("i"), facts, amounts)
    return Counts([pile, 1], array("i", [design]), facts, amounts)


def _ints(numbers: list[int]) -> Ints:
    return np.frombuffer(pack(f"{len(numbers)}q", *numbers), np.int64)  # several times as fast as np.array


def _spare(name: str) -> int:
    return crc32(name.encode(errors="replace")) % SPARE


def _key(option: Any, observation: Observation, states: CardStates) -> Any:
    """All that an option's row depends on, in a form that is quick to look up."""
    kind = option.__class__
    if kind is SeenCard:
        own = states.get((option.design, option.position), ())
        return option.design, option.pile, *[(held, name, state_key(state)) for held, name, state in own]
    if kind is tuple:
        return kind, *[part if part.__class__ is str else _key(part, observation, states) for part in option]
    if kind is Place:
        return kind, option, state_key(observation.piles.get(option))
    if hasattr(option, "fields"):
        return option.name, _key(option.place, observation, states), _key(option.fields, observation, states)
    return kind, option


def state_key(state: Any) -> Any:
    cards = getattr(state, "cards", None)
    return state if cards is None else (len(cards), *cards[:1], *cards[-1:])
