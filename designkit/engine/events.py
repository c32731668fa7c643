"""What happens in a game, as plain data. A card is its design's row, or None if it is unseen."""

from __future__ import annotations

from dataclasses import dataclass, field

from designkit.engine.observation import Observation
from designkit.engine.places import ROOT, Place, Value

UNNAMED = ROOT["a pile"]  # one that the rules keep in no public attribute


@dataclass(frozen=True, slots=True, eq=False)
class Event:
    # The card being resolved, or else the turn's last answer. An answer is never the cause of another.
    cause: Resolved | Answered | None = field(kw_only=True, default=None)


@dataclass(frozen=True, slots=True, eq=False)
class TurnBegan(Event):
    number: int
    seat: int
    table: Observation


@dataclass(frozen=True, slots=True, eq=False)
class Answered(Event):
    seat: int
    question: str
    options: tuple[Value, ...]
    answer: Value
    about: Value


@dataclass(frozen=True, slots=True, eq=False)
class Resolved(Event):
    """A card's text begins to be played."""

    seat: int
    card: int
    trigger: str


@dataclass(frozen=True, slots=True, eq=False)
class Moved(Event):
    card: int | None
    source: Place | None  # None is no pile
    target: Place | None
    face_up: bool  # the target is
    verb: str  # `play` for a card chosen in answer to "Play a card", or as ("Play", card); else ""
    copy: int | None  # its number among all the cards, for the reader who sees everything


@dataclass(frozen=True, slots=True, eq=False)
class Changed(Event):
    """A value, or a player's score. A list that grows or shrinks changes as a whole, as a tuple."""

    place: Place
    before: Value
    after: Value
    is_bookkeeping: bool = False  # a kit keeps it for itself and the bots, and people are not told


@dataclass(frozen=True, slots=True, eq=False)
class Shuffled(Event):
    pile: Place


@dataclass(frozen=True, slots=True, eq=False)
class Chance(Event):
    """A call of `self.random`, or of `self.roll`."""

    method: str
    arguments: tuple[Value, ...]
    outcome: Value


@dataclass(frozen=True, slots=True, eq=False)
class Shown(Event):
    """A player looks at cards."""

    seat: int
    cards: tuple[int, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Said(Event):
    text: str
    values: tuple[Value, ...]  # for its blanks
