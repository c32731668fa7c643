"""The plain data that an observation is made of. None of it refers to the game itself."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, TypeAlias

MOST_PARTS = 20_000  # remembered under one place; rules may use ever new keys


@dataclass(frozen=True, slots=True)
class Seat:
    """A player, as a value or as a step in a path."""

    number: int


@dataclass(frozen=True, slots=True)
class Position:
    """A step into a list, tuple or set. It counts from 0."""

    index: int


@dataclass(frozen=True, slots=True)
class OnCard:
    """A step to what the rules keep on a card. `position` is None if it lies in no pile."""

    design: int | None
    position: int | None = None


class Place:
    """Where the rules keep something. Each is made once, by `ROOT[step][step]`, so `is` compares them."""

    __slots__ = ("name", "on", "parent", "parts", "path", "positions", "seat")

    def __init__(self, path: tuple[Any, ...] = (), parent: Place | None = None) -> None:
        self.parent = parent
        self.path = path  # attribute names, keys, and steps of the three classes above
        self.parts: dict[Any, Place] = {}
        self.positions: list[Place] = []
        self.seat: int | None = None  # the player that it is kept on, or under in a dict
        self.on: OnCard | None = None  # the card that it is kept on
        words: list[str] = []
        for step in path:
            if isinstance(step, Seat):
                self.seat = step.number
            elif isinstance(step, OnCard):
                self.on = step
                words = words if step is path[-1] else []
            else:
                words.append(str(step.index + 1 if isinstance(step, Position) else step))
        self.name = " ".join(words)  # for people, without the seat or the card

    def __getitem__(self, step: Any) -> Place:
        part = self.parts.get(step)
        if part is None:
            if len(self.parts) > MOST_PARTS:
                self.parts.clear()
            part = self.parts.setdefault(step, Place((*self.path, step), self))
        return part

    def on_card(self, design: int | None, position: int | None) -> Place:
        """The same as `self[OnCard(design, position)]`, but quicker."""
        key = OnCard, design, position
        return self.parts.get(key) or self.parts.setdefault(key, self[OnCard(design, position)])

    def first(self, count: int) -> list[Place]:
        """The places of at least so many positions."""
        if len(self.positions) < count:
            self.positions = [self[Position(index)] for index in range(count)]
        return self.positions

    def __reduce__(self) -> tuple[Any, ...]:
        return place_at, (self.path,)

    def __repr__(self) -> str:
        return f"Place{self.path}"


ROOT = Place()


def place_at(path: tuple[Any, ...]) -> Place:
    place = ROOT
    for step in path:
        place = place[step]
    return place


@dataclass(slots=True, unsafe_hash=True)
class SeenCard:
    """A card that an option or an attribute names. `design` is its row among the designs; None if hidden."""

    design: int | None
    pile: Place | None = None
    position: int | None = None


@dataclass(slots=True)
class SeenPile:
    """Read-only, since observations share it."""

    cards: list[int | None]  # the design of each, top last; None where the seat does not know
    face_up: bool
    owner: int | None  # the seat that alone may look at it; `Place.seat` says who keeps it
    unordered: tuple[int, ...] = ()  # the designs of the unknown cards, sorted, if the seat can tell


@dataclass(frozen=True, slots=True)
class Record:
    """An option that is a dict (named ""), an object (by its class) or a function (by its name)."""

    name: str
    fields: tuple[tuple[Value, Value], ...] = ()
    place: Place | None = None  # where the rules keep it, if they do


# A `Place` stands for the pile or the object that is kept there.
Value: TypeAlias = "bool | int | float | str | Seat | SeenCard | Place | Record | tuple[Value, ...] | None"
