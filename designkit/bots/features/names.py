"""Names for what a seat observes. Seats are counted from the observer, so one seat's lessons hold in all."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from designkit.engine import Observation
from designkit.engine.observation import Walk
from designkit.engine.places import OnCard, Place, Position, Record, Seat, SeenCard, SeenPile, Value, place_at

ME = "seat+0"
HAND = f"{ME}/hand"
ABOUT = "about"
ANY = "*"
# The parts that cards play in one option. The last two are the ends of a pile that goes with it.
FIRST, LAST, MIDDLE, TOP, BOTTOM = range(5)

# By a card's design and position: the place of its pile or dict, the name of the state, and its value.
CardStates = dict[tuple[int | None, int | None], list[tuple[Place, str, "Value | SeenPile"]]]


def step_name(step: Any, seat: int, players: int) -> str:
    """A step of a path, or a value that is a word. Whole numbers and positions are written alike: `#3`."""
    if isinstance(step, str):
        return step.replace("/", "|")
    if isinstance(step, Seat):
        return f"seat+{(step.number - seat) % players}"
    if isinstance(step, Position):
        return f"#{step.index}"
    if isinstance(step, int) and not isinstance(step, bool):
        return f"#{step}"
    if isinstance(step, Place | tuple):
        return "/".join(
            step_name(part, seat, players) for part in (step.path if isinstance(step, Place) else step)
        )
    if isinstance(step, Record):
        return step.name
    return "card" if isinstance(step, OnCard | SeenCard) else str(step)


@lru_cache(maxsize=20_000)
def place_name(place: Place, seat: int, players: int) -> str:
    return step_name(place, seat, players)


def pooled_name(name: str, card_words: Collection[str]) -> str:
    """The name that piles share if they differ only by a position, a card's name or a category's word."""
    first, *rest = name.split("/")
    steps = [ANY if step in card_words or step[:1] == "#" else step for step in rest]
    return "/".join([first, *steps])


@lru_cache(maxsize=20_000)
def card_of(place: Place) -> tuple[tuple[int | None, int | None], Place, str]:
    """For state on a card: the card's key in `CardStates`, what holds the card, and the state's name."""
    assert place.on is not None
    at = len(place.path) - 1 - place.path[::-1].index(place.on)
    holder = place_at(place.path[:at])
    return (place.on.design, place.on.position), holder, step_name(place.path[at + 1 :], 1, 1) or holder.name


def card_states(observation: Observation | Walk) -> CardStates:
    states: CardStates = {}
    for kept in (observation.values, observation.piles):
        for place, value in kept.items():
            if place.on is not None:
                key, holder, name = card_of(place)
                states.setdefault(key, []).append((holder, name, value))
    return states


@dataclass
class OptionParts:
    """An option, or a question's `about`, taken apart."""

    observation: Observation
    players: int
    states: CardStates
    cards: dict[int, int] = field(default_factory=dict)  # designs, by role
    keys: list[str] = field(
        default_factory=list
    )  # words and positions that may also name things on the table
    facts: dict[str, float] = field(default_factory=dict)

    def add(self, value: Value, label: str = "") -> "OptionParts":
        if isinstance(value, SeenCard):
            self._add_card(value)
        elif isinstance(value, tuple):
            self._add_tuple(value, label)
        elif isinstance(value, Record):
            self._count(f"is/{value.name}")
            if value.place is not None:
                self.add(value.place)
            for key, part in value.fields:
                self.add(part, self._name(key))
        elif isinstance(value, Place):
            self._count(f"is/{self._name(value)}")
            self.keys.append(self._name(value.path[-1]))
            if (pile := self.observation.piles.get(value)) is not None:
                self._add_pile(pile, "pile", TOP if FIRST in self.cards else FIRST)
        elif isinstance(value, int | float) and not isinstance(value, bool):
            self._count(f"number/{label}", value)
            if isinstance(value, int):
                self._count(f"is/{label}/#{value}")
                self.keys.append(f"#{value}")
        else:
            self._count(f"is/{self._name(value)}")
            self.keys.append(self._name(value))
        return self

    def _add_tuple(self, parts: tuple[Value, ...], label: str) -> None:
        self._count(f"length/{label}", len(parts))
        for position, part in enumerate(parts):
            self.add(part, f"{label}{position}")
        if len(numbers := [part for part in parts if type(part) is int]) == 2:  # perhaps a row and a column
            self.keys.insert(0, self._name(tuple(numbers)))
            self._count(f"is/{self.keys[0]}")

    def _add_card(self, card: SeenCard) -> None:
        role = LAST if FIRST in self.cards else FIRST
        if card.design is None:
            self._count("is/hidden")
        else:
            if LAST in self.cards:
                self.cards.setdefault(MIDDLE, self.cards[LAST])
            self.cards[role] = card.design
        if card.pile is not None:
            self._count(f"in/{self._name(card.pile)}")
        for holder, name, value in self.states.get((card.design, card.position), ()):
            if holder is not card.pile and holder in self.observation.piles:
                continue
            if isinstance(value, SeenPile):
                self._add_pile(value, f"card {role}/{name}", TOP)
            elif isinstance(value, int | float):
                self._count(f"card {role}/{name}", value)
            elif value is not None:
                self._count(f"card {role}/{name}/={self._name(value)}")

    def _add_pile(self, pile: SeenPile, name: str, top_role: int) -> None:
        self._count(f"{name}/size", len(pile.cards))
        for role, design in zip((top_role, BOTTOM), pile.cards[-1:] + pile.cards[:1], strict=False):
            if design is not None:
                self.cards[role] = design

    def _count(self, name: str, amount: float = 1) -> None:
        self.facts[name] = self.facts.get(name, 0) + amount

    def _name(self, step: Any) -> str:
        return step_name(step, self.observation.seat or 1, self.players)
