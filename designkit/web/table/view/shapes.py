"""What the page's scripts draw. A card is a key that says nothing of its design, or None if hidden."""

from typing import Literal, NotRequired, TypedDict


class Part(TypedDict):
    """A word, card, pile or player: in a sentence, a counter or an option."""

    text: str
    card: NotRequired[str | None]
    seat: NotRequired[int]  # with no text the player; else the owner of what the text names
    named: NotRequired[bool]  # the player goes by name even to themselves, and not by "you"


class Counter(TypedDict):
    name: str  # in the rules
    label: str
    value: list[Part]  # empty for a flag that is set


class PileShape(TypedDict):
    id: str
    label: str
    style: Literal["hand", "stack", "row"]
    cards: list[str | None]  # the top is last
    covered: bool  # the seat cannot look at it, so any face in it is one that the seat remembers
    back: str
    on: dict[int, "Cell"]  # by position: what the rules keep on a card
    titles: dict[int, str]  # by position: what the game calls the card that lies there
    played_by: dict[int, int]  # by position: the seat that it came from


class Cell(TypedDict):
    id: str
    label: str
    value: list[Part]
    counters: list[Counter]
    piles: list[PileShape]


class Zone(TypedDict):
    """One attribute of the rules: a pile, a group of piles, or a board."""

    id: str
    label: str
    columns: int  # 0 unless it is a grid
    cells: list[Cell]


class TableArea(TypedDict):
    """What lies before one player, or in the middle."""

    counters: list[Counter]
    zones: list[Zone]
    score: float | None


class Tap(Part):
    """One tap of an option."""

    key: str  # equal for the same thing in different options
    at: list[str]  # where on the table it can be tapped: ID, ID#POSITION or seat:N
    button: bool  # it is offered beside the question too


class Prompt(TypedDict):
    text: str
    about: list[Tap]
    options: list[list[Tap]]
    ordered: bool  # the steps must be tapped in their order
    secret: bool


class PileName(TypedDict):
    id: str
    seat: int | None


class Flight(TypedDict):
    cards: list[str | None]
    source: PileName | None
    target: PileName | None


# `said` is an explanation by the rules, and a `change` is of a figure.
# Only the whole log has what is `routine`, such as a shuffle, and a `detail`, such as a cost that is paid.
LineKind = Literal["deed", "said", "routine", "change", "detail"]


class LogEntry(TypedDict):
    number: int
    turn: int
    seat: int | None
    is_own: bool  # the reader has chosen something in it
    lines: list[list[Part]]
    kinds: list[LineKind]  # by line
    flights: list[Flight]


class View(TypedDict):
    areas: list[TableArea]  # the middle, and then each seat's
    turn: int
    active: int | None  # whose turn it is
    asked: list[int]  # the seats that are known to be choosing
    picked: list[Tap]  # the reader's secret choice, while others still make theirs
    prompt: Prompt | None
    cards: list[str]  # every key in this view
