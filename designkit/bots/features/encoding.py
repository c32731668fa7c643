"""Observations as compact arrays. This runs at every decision, so each name is looked up only once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from struct import pack
from typing import Any, Generic, TypeVar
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
from designkit.engine.places import Place, SeenCard, Value

K = TypeVar("K")
V = TypeVar("V")

SPARE = 8  # facts for the questions and the options' words that the survey never met
MOST_REMEMBERED = 20_000
LARGEST = 1e9
NUMBERS = (int, float)
QUESTION_WEIGHT = 3  # the question changes the meaning of all else

# One decision: for each pile, its number and how many cards follow; their designs; facts; their amounts;
# the options' rows; and how many those are.
Encoded = tuple[list[int], list[Any], list[int], list[float], bytes, int]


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


class _Memo(dict[K, V], Generic[K, V]):
    def __init__(self, make: Callable[[K], V]) -> None:
        self.make = make

    def __missing__(self, key: K) -> V:
        if len(self) > MOST_REMEMBERED:
            self.clear()
        value = self[key] = self.make(key)
        return value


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
        self._seats = {seat: self._memos(seat) for seat in range(1, players + 1)}

    def _memos(self, seat: int) -> tuple[dict[Any, Any], ...]:
        def name(place: Place) -> str:
            return place_name(place, seat, self.players)

        def words(place: Place) -> dict[Value, tuple[list[int], int | None]]:
            def word(value: Value) -> tuple[list[int], int | None]:
                text = step_name(value, seat, self.players)
                return list(map(self._fact, word_facts(name(place), text))), self.tables.by_word.get(text)

            return _Memo(word)

        def opening(question: str) -> list[int]:
            asked = self.fact_numbers.get(question_fact(question), len(self.index.facts) + _spare(question))
            return [asked, self._fact(f"seat/#{seat}"), self._fact("turn")]

        piles: dict[Place, Any] = _Memo(
            lambda place: (self._fact(f"{name(place)}/size"), self._pile(name(place)))
        )
        values: dict[Place, Any] = _Memo(
            lambda place: (self._fact(name(place)), self._pile(name(place)), words(place))
        )
        return _Memo(opening), piles, values, {}

    def _fact(self, name: str) -> int:
        return self.fact_numbers.get(name, self.no_fact)

    def _pile(self, name: str) -> int | None:
        return self.pile_numbers.get(name, self.pile_numbers.get(pooled_name(name, self.card_words)))

    def encode(self, question: str, observation: Observation) -> Encoded:
        openings, known_piles, known_values, rows = self._seats[observation.seat or 1]
        piles: list[int] = []
        cards: list[Any] = []
        facts: list[int] = openings[question].copy()
        amounts: list[float] = [QUESTION_WEIGHT, 1, observation.turn]
        for place, pile in observation.piles.items():
            if shown := pile.cards:
                fact, number = known_piles[place]
                facts.append(fact)
                amounts.append(size := len(shown))
                if number is None:
                    continue
                if not pile.face_up and None in shown:
                    shown = [-1 if design is None else design for design in shown]
                    if pile.unordered:
                        shown[1:1] = pile.unordered
                        shown.append(shown[-1] if size > 1 else -1)
                        size = len(shown)
                piles += number, size
                cards += shown
        for place, value in observation.values.items():
            if value is None:
                continue
            fact, number, words = known_values[place]
            if value.__class__ is SeenCard:
                design = value.design
            elif isinstance(value, NUMBERS):
                facts.append(fact)
                amounts.append(value)
                continue
            else:
                more, design = words[value]
                facts += more
                amounts += [1] * len(more)
            if design is not None and number is not None:
                piles += number, 1
                cards.append(design)
        states = card_states(observation) if self.has_card_state else {}
        if observation.about is not None:
            about = self._parts(observation, states, observation.about)
            facts += [self._fact(f"{ABOUT}/{name}") for name in about.facts]
            amounts += about.facts.values()
            if about.cards and (number := self.pile_numbers.get(ABOUT)) is not None:
                piles += number, 1
                cards.append(about.cards[min(about.cards)])
        options = []
        for option in observation.options:
            key = (
                (option.design, option.pile)
                if option.__class__ is SeenCard and not states
                else _key(option, observation, states)
            )
            if (row := rows.get(key)) is None:
                if len(rows) > MOST_REMEMBERED:
                    rows.clear()
                row = rows[key] = self._row(self._parts(observation, states, option))
            options.append(row)
        return piles, cards, facts, amounts, b"".join(options), len(options)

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
        cards: list[int] = []
        facts: list[int] = []
        amounts: list[float] = []
        lengths: list[int] = []
        for own_piles, own_cards, own_facts, own_amounts, _, size in decisions:
            piles += own_piles
            cards += own_cards
            facts += own_facts
            amounts += own_amounts
            lengths += len(own_piles) // 2, len(own_facts), size
        count, width = len(decisions), self.no_fact + 1
        pile_counts, fact_counts, sizes = _ints(lengths).reshape(count, 3).T
        rows = np.arange(count)
        weights = np.fmax(np.fmin(np.array(amounts, float), LARGEST), -LARGEST)
        summed = np.bincount(_ints(facts) + (rows * width).repeat(fact_counts), weights, count * width)
        table = summed.astype(np.float32).reshape(count, width)
        table[:, -1] = 0
        options = np.frombuffer(b"".join([decision[4] for decision in decisions]), np.float32)
        counts = self._counts(count, rows.repeat(pile_counts), _ints(piles), _ints(cards))
        return EncodedBatch(counts, table, options.reshape(-1, self.row_width), sizes)

    def _counts(self, count: int, rows: Ints, piles: Ints, cards: Ints) -> np.ndarray[Any, Any]:
        width = self.tables.kinds + 1
        numbers, lengths = piles[::2], piles[1::2]
        kinds, ends = self.tables.kind_of[cards], lengths.cumsum()
        zones = rows * (self.zones + 1)
        at_ends = (zones + self.end_zones[:, numbers]) * width + kinds[np.array([ends - 1, ends - lengths])]
        counts = np.zeros((count, self.zones + 1, width), np.uint16)
        cells = np.concatenate([((zones + numbers) * width).repeat(lengths) + kinds, *at_ends])
        np.add.at(counts.reshape(-1), cells, np.uint16(1))
        return counts[:, :-1, :-1]


def _ints(numbers: list[int]) -> Ints:
    return np.frombuffer(pack(f"{len(numbers)}q", *numbers), np.int64)  # several times as fast as np.array


def _spare(name: str) -> int:
    return crc32(name.encode(errors="replace")) % SPARE


def _key(option: Any, observation: Observation, states: CardStates) -> Any:
    """All that an option's row depends on, in a form that is quick to look up."""
    kind = option.__class__
    if kind is SeenCard:
        own = states.get((option.design, option.position), ())
        return option.design, option.pile, *[(held, name, _state_key(state)) for held, name, state in own]
    if kind is tuple:
        return kind, *[part if part.__class__ is str else _key(part, observation, states) for part in option]
    if kind is Place:
        return kind, option, _state_key(observation.piles.get(option))
    if hasattr(option, "fields"):
        return option.name, _key(option.place, observation, states), _key(option.fields, observation, states)
    return option


def _state_key(state: Any) -> Any:
    cards = getattr(state, "cards", None)
    return state if cards is None else (len(cards), *cards[:1], *cards[-1:])
