"""The games that people have played at the table: one file each, in the game's `playtests` folder."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar

from designkit.errors import DesignError, place
from designkit.project import DamagedRecordError, Project, output_folder, read_record, write_record

VERSION = 1
LONGEST_PAUSE = 300  # seconds; a longer wait for a move is a break, and counts as this much
T = TypeVar("T")


@dataclass
class Answer:
    """One decision. Only `index` is needed to play the game again; the rest is for the report."""

    seat: int
    index: int
    question: str
    asked_at: int  # the answers made before it was asked; secret choices share one number
    by: str = "person"  # or "bot"; "forced" for a person's only option, and "rules" if that was a pass
    seconds: float = 0  # since it was asked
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
    fun: int | None = None  # 1 to 5
    length: str | None = None  # "short", "right" or "long"
    change: str = ""
    cards: dict[str, str] = field(default_factory=dict)  # comments, by the card's name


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
    dealt: float  # seconds since 1970
    flags: dict[str, Any]  # those that chose the game; the table resumes only a game that has the same
    mode: str
    players: int
    setup_key: str  # differs between versions of the cards or rules
    seed: int
    number: int  # at its table, from 1
    seats: list[Sitter]
    cards: dict[str, Any]  # the lists and options as they were at the deal
    answers: list[Answer] = field(default_factory=list)
    held: list[Answer] = field(default_factory=list)  # secret answers that wait for the others
    taken_back: int = 0
    seconds: float = 0
    ending: Ending | None = None
    feedback: list[Feedback] = field(default_factory=list)


def records_folder(project: Project) -> Path:
    """An example that came with designkit is never written to, and a bare list has no folder of its own."""
    return (output_folder(project) if project.bundled or project.bare else project.folder) / "playtests"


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
        parts = {"seats": Sitter, "answers": Answer, "held": Answer, "feedback": Feedback}
        data |= {key: [_built(kind, each) for each in data.get(key, ())] for key, kind in parts.items()}
        ending = data.get("ending") and _built(Ending, data["ending"])
        record = _built(TableRecord, {**data, "name": path.stem, "ending": ending})
        seats = {each.seat for each in (*record.answers, *record.held)} | {f.seat for f in record.feedback}
        if len(record.seats) != record.players or not seats <= set(range(1, record.players + 1)):
            raise TypeError
    except (TypeError, AttributeError):
        cause = "This is not the record of a game at the table, or it is damaged."
        raise DamagedRecordError(cause, place(path), "Move it out of this folder.") from None
    return record


def load_records(project: Project) -> tuple[list[TableRecord], list[str]]:
    """Oldest first, and a warning for each file that cannot be read."""
    records, warnings = [], []
    for path in sorted(records_folder(project).glob("[!.]*.json")):
        try:
            records.append(load_record(path))
        except DesignError as error:
            warnings.append(f"{error.place}: {error.cause} It is left out.")
    return sorted(records, key=lambda record: record.dealt), warnings


def _built(kind: type[T], data: dict[str, Any]) -> T:
    """The dataclass, if each plain field has its declared type."""
    declared = {each.name: each.type for each in fields(kind)}  # type: ignore[arg-type]
    for name in declared.keys() & data.keys():
        expected: Any = (int | float) if declared[name] is float else declared[name]
        if not isinstance(data[name], getattr(expected, "__origin__", expected)):
            raise TypeError(name)
    return kind(**{name: data[name] for name in declared.keys() & data.keys()})
