"""The games that people have played at the table: one file each, in the game's `playtests` folder."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import BaseModel, Field, Json, NonNegativeInt, PositiveInt, TypeAdapter, ValidationError

from designkit.errors import DesignError, place
from designkit.project import DamagedRecordError, Project, limits, read_record, write_record
from designkit.project.kinds import KINDS
from designkit.project.kits import KITS
from designkit.project.model import Value
from designkit.project.versions.history import game_home

VERSION = 1
LONGEST_PAUSE = 300  # seconds; a longer wait for a move is a break, and counts as this much
BY_PEOPLE = ("person", "advised", "forced")
Seconds: TypeAlias = Annotated[float, Field(ge=0, allow_inf_nan=False)]


@dataclass
class Answer:
    """One decision. Only `index` is needed to play the game again; the rest is for the report."""

    seat: int
    index: NonNegativeInt
    question: str
    asked_at: NonNegativeInt  # the answers made before it was asked; secret choices share one number
    # Or "bot"; "advised" once the bot was asked; "forced" for a person's only option, and "rules" for a pass.
    by: str = "person"
    seconds: Seconds = 0  # since it was asked
    offered: list[str] = field(default_factory=list)  # to a person: what the options named
    picked: list[str] = field(default_factory=list)


@dataclass
class Sitter:
    name: str = ""
    bot: str = ""  # the one that plays this seat, if any
    has_link: bool = False
    joined: bool = False


@dataclass
class Feedback:
    seat: int
    fun: Annotated[int, Field(ge=1, le=5)] | None = None
    length: Literal["short", "right", "long"] | None = None
    change: str = ""
    cards: dict[str, str] = field(default_factory=dict)  # comments, by the card's name

    def add(self, later: "Feedback") -> None:
        """A later mark takes an earlier one's place, and no text is lost."""
        self.fun, self.length = later.fun or self.fun, later.length or self.length
        self.change = _both(self.change, later.change)
        self.cards |= {name: _both(self.cards.get(name, ""), text) for name, text in later.cards.items()}


def _both(earlier: str, later: str) -> str:
    if later.startswith(earlier):
        return later
    known = earlier.splitlines()
    return "\n".join([earlier, *(line for line in later.splitlines() if line not in known)])


@dataclass
class Ending:
    reason: str
    winners: list[int]
    scores: list[float | None]
    turns: int


@dataclass
class TableRecord:
    name: str  # that of its file
    table: str  # the same for a game and its rematches
    dealt: Seconds  # seconds since 1970
    flags: dict[str, Any]  # those that chose the game; the table resumes only a game that has the same
    mode: str
    players: int
    setup_key: str  # differs between versions of the cards or rules
    seed: int
    number: int  # at its table, from 1
    seats: list[Sitter]
    cards: dict[str, Any]  # the lists, options and rules as they were at the deal
    answers: list[Answer] = field(default_factory=list)
    held: list[Answer] = field(default_factory=list)  # secret answers that wait for the others
    taken_back: int = 0
    seconds: Seconds = 0
    ending: Ending | None = None
    feedback: list[Feedback] = field(default_factory=list)
    branch_of: str = ""  # the finished game from which this one was taken back


# A design: its name, count and row, its cells as typed and as read, and both of those for further columns.
_Row: TypeAlias = tuple[
    str,
    Annotated[int, Field(ge=0, le=limits.CARDS)],
    int,
    list[str],
    list[Value],
    dict[str, tuple[str, Value]],
]


class _DealtList(BaseModel, defer_build=True):
    id: str
    kind: Literal[*KINDS]  # type: ignore[valid-type]
    headers: list[str]
    name_column: str | None
    count_column: str | None
    rows: list[Json[_Row]]


class _DealtCards(BaseModel, defer_build=True):
    """What `TableRecord.cards` must hold."""

    lists: Annotated[list[_DealtList], Field(min_length=1)]
    options: dict[str, Any]
    turn_limit: PositiveInt
    # Release 2 kept none of these.
    kit: Literal[*KITS] | None = None  # type: ignore[valid-type]
    phrases: dict[str, str] = {}
    rules_class: str | None = None
    rules: Annotated[str, Field(pattern="^[0-9a-f]*$")] = ""  # a digest of the game's own Python, if any


_RECORD = TypeAdapter(TableRecord)


def records_folder(project: Project) -> Path:
    return game_home(project).history[0] / "playtests"


def record_path(folder: Path, name: str) -> Path:
    return folder / f"{name}.json"


def save_record(folder: Path, record: TableRecord) -> None:
    data: dict[str, Any] = vars(record) | {"ending": vars(record.ending) if record.ending else None}
    for key in ("seats", "answers", "held", "feedback"):
        data[key] = [{name: value for name, value in vars(each).items() if value != []} for each in data[key]]
    del data["name"]
    write_record(record_path(folder, record.name), VERSION, data)


def load_record(path: Path) -> TableRecord:
    data = read_record(path, VERSION)
    if data is None:
        raise DesignError("There is no such file.", place(path), "Check its name and its folder.")
    try:
        record = _RECORD.validate_json(json.dumps(data | {"name": path.stem}), strict=True)
        _DealtCards.model_validate_json(json.dumps(record.cards), strict=True)
    except ValidationError as error:
        fault = error.errors()[0]
        raise _damaged(path, f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None
    seats = {each.seat for each in (*record.answers, *record.held)} | {each.seat for each in record.feedback}
    seats.update(record.ending.winners if record.ending else ())
    if len(record.seats) != record.players or not all(1 <= seat <= record.players for seat in seats):
        raise _damaged(path, "its seats do not match its number of players")
    return record


def _damaged(path: Path, fault: str) -> DamagedRecordError:
    cause = f"This is not the record of a game at the table, or it is damaged ({fault:.120})."
    return DamagedRecordError(cause, place(path), "Move it out of this folder.")


def load_records(project: Project) -> tuple[list[TableRecord], list[str]]:
    """Oldest first, and a warning for each file that cannot be read."""
    records, warnings = [], []
    for path in sorted(records_folder(project).glob("[!.]*.json")):
        try:
            records.append(load_record(path))
        except DesignError as error:
            warnings.append(f"{error.place}: {error.cause} It is left out.")
    return sorted(records, key=lambda record: record.dealt), warnings
