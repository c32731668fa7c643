"""One game, move by move, as plain data. A card is its design's place in the list, or None if unseen."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class LoggedPlace:
    name: str  # the rules' own name for it
    seat: int | None = None
    on: int | None = None  # the card that it lies on


@dataclass(frozen=True)
class Named:
    """An option, or one part of it."""

    kind: Literal["card", "hidden", "pile", "player", "nothing", "text"]
    text: str
    card: int | None = None
    seat: int | None = None


@dataclass(frozen=True)
class Move:
    cards: tuple[int | None, ...]
    source: LoggedPlace | None  # None is no pile
    target: LoggedPlace | None


@dataclass(frozen=True)
class Note:
    """A number, word or card that the rules keep in an attribute."""

    place: LoggedPlace
    text: str
    kind: str  # as of Named


@dataclass(frozen=True)
class PileView:
    place: LoggedPlace
    cards: tuple[int | None, ...]
    face_up: bool
    private: bool


@dataclass(frozen=True)
class TableView:
    piles: tuple[PileView, ...]
    notes: tuple[Note, ...]


@dataclass(frozen=True)
class Step:
    """A decision and what followed it; with no question, what came before a turn's first decision."""

    seat: int | None = None
    question: str | None = None
    answer: tuple[Named, ...] = ()
    about: tuple[Named, ...] = ()
    options: int = 0
    moves: tuple[Move, ...] = ()
    changes: tuple[Note, ...] = ()


@dataclass(frozen=True)
class Turn:
    number: int  # 0 for decisions during set-up
    seat: int
    steps: tuple[Step, ...]
    table: TableView  # after it
    scores: tuple[float | None, ...]  # likewise


@dataclass(frozen=True)
class GameLog:
    table: TableView  # after set-up
    turns: tuple[Turn, ...]
    reason: str  # "" if the game was not played to its end
    winners: tuple[int, ...]
    scores: tuple[float | None, ...]
    names: tuple[str, ...]  # of the designs
