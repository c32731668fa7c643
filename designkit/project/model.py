"""The dataclasses of a game: its lists, designs and modes, checked when they are read."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from designkit.errors import DesignError, place
from designkit.project.markup import plain_text

Value = int | float | str | None
LANGUAGE_CODE = r"[A-Za-z]{2,8}([-_]\w{2,8}){0,2}"


def column_key(header: str) -> str:
    """The name by which rules and templates reach a column: `Mana cost` is `mana_cost`."""
    return re.sub(r"[\W_]+", "_", header.lower()).strip("_")


def column_names(headers: Iterable[str]) -> dict[str, str]:
    """Every name by which a column is reached, and its header. In a clash the plainest header has the key."""
    names = {header: header for header in headers}
    for header in sorted(names, key=lambda header: len(header) - len(column_key(header))):
        names.setdefault(column_key(header) or header, header)
    return names


def column_letter(index: int) -> str:
    """A spreadsheet's name for a column: 0 is A, and 26 is AA."""
    before, last = divmod(index, 26)
    return (column_letter(before - 1) if before else "") + chr(ord("A") + last)


@dataclass(frozen=True)
class Reading:
    """The flags and keys that say how to read a list, in place of guesses."""

    sheet: str | None = None
    header: int | None = None  # its row; 0 for a list without one
    columns: str | None = None  # "A:F"
    name_column: str | None = None  # a header or a letter; "none" for no such column
    count_column: str | None = None
    separator: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    keep_rows: str | None = None  # "7, 12..14"
    skip_rows: str | None = None
    allow_folder: Sequence[str | Path] | None = None
    refresh: bool = False
    look: str | None = None
    role: str | Sequence[str] | None = None  # "cost=Mana"


@dataclass(frozen=True)
class Origin:
    """Where a list's cells came from, so that they can be named and written back."""

    path: Path
    digest: str = ""
    sheet: str | None = None  # in a workbook
    encoding: str | None = None  # in a text file
    separator: str | None = None
    address: str | None = None  # where `path` is a copy of a Google Sheet
    lines: Sequence[int] = ()  # the line on which each row of a text file starts

    def place(self, row: int | None = None, column: int | None = None) -> str:
        file = place(self.path) + (f", sheet '{self.sheet}'" if self.sheet else "")
        if row is None:
            return file
        spot = f"row {row}" if column is None else f"cell {column_letter(column)}{row}"
        if not 0 < row <= len(self.lines):
            return f"{file}, {spot}"
        line = self.lines[row - 1]
        return f"{file}, line {line}" + ("" if column is None and line == row else f" ({spot})")


@dataclass(frozen=True, eq=False)
class Design:
    """One row of a list."""

    name: str
    count: int
    row: int  # as the spreadsheet numbers it
    list_id: str
    cells: Mapping[str, str]  # header -> cell as typed, in the list's order
    texts: Mapping[str, str]  # what templates see: cells as typed, by header and by column key
    values: Mapping[str, Value]  # what rules and selectors see, by the same names
    kind: str = "card"  # its list's, from `KINDS`

    @property
    def label(self) -> str:
        """What to call it in a message, since a name may be blank, hold markup or run over lines."""
        return " ".join(plain_text(self.name).split()) or f"row {self.row}"


@dataclass(frozen=True)
class TableLayout:
    """Where one table of a list stands. A list has several where new headers follow further down."""

    header_row: int  # 0 for none
    columns: Mapping[str, int]  # header -> position, from 0
    width: int  # the first position that no row uses


@dataclass(frozen=True, eq=False)
class CardList:
    id: str
    origin: Origin
    headers: tuple[str, ...]
    designs: tuple[Design, ...]
    name_column: str | None = None
    count_column: str | None = None
    kind: str = "card"
    size: str = "poker"
    shape: str = "rect"
    template: str | None = None
    back: str | None = None  # a template's name; None for the usual one; "" for no back
    look: str | None = None  # from `LOOKS`, if one was chosen
    roles: Mapping[str, str] = field(default_factory=dict)  # chosen: role -> header, or "" for no column
    printed: Mapping[str, bool] = field(default_factory=dict)  # chosen: whether a column is on the card
    guesses: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    other_sheets: tuple[str, ...] = ()  # of its workbook: left out, but may hold cards
    warnings: tuple[str, ...] = ()
    layouts: tuple[TableLayout, ...] = ()
    decimal: str = "."
    reading: Reading = Reading()
    entry: int = 0  # which of the tables [[cards]] names it

    @property
    def path(self) -> Path:
        return self.origin.path

    def layout_of(self, design: Design) -> TableLayout:
        return next(layout for layout in reversed(self.layouts) if layout.header_row < design.row)

    def place(self, design: Design, header: str | None = None) -> str:
        return self.origin.place(design.row, self.layout_of(design).columns.get(header or ""))


@dataclass(frozen=True)
class Range:
    """`40..60`, `..0.05` or `3..`: both ends included, and None for an open one."""

    low: float | None
    high: float | None

    def __contains__(self, value: float) -> bool:
        return (self.low is None or self.low <= value) and (self.high is None or value <= self.high)

    def __str__(self) -> str:
        low, high = ("" if end is None else f"{end:.12g}" for end in (self.low, self.high))
        return low if low == high else f"{low}..{high}"


@dataclass(frozen=True)
class Mode:
    """One way to play, with the game's own players, options and goals already merged in."""

    name: str  # "" in a game without modes
    rules: str | None  # the class in rules.py; None for its only one
    players: tuple[int, int]
    options: Mapping[str, Any]  # a value by player count is a dict with int keys
    goals: Mapping[str, Range]
    own_options: tuple[str, ...] = ()  # set in the mode's own table; the rest come from [options]
    players_stated: bool = True  # and not merely the default

    def options_for(self, players: int) -> dict[str, Any]:
        options = dict(self.options)
        for key, value in options.items():
            if by_players(value):
                if players not in value:
                    remedy = f"Add it: {key} = {{ {players} = …, … }}"
                    raise DesignError(f"'{key}' has no value for {players} players.", "game.toml", remedy)
                options[key] = value[players]
        return options


@dataclass(frozen=True)
class Ruling:
    """A point that the prose left open. One with choices is also the option of its name."""

    name: str
    question: str
    answer: str = ""
    choices: tuple[Any, ...] = ()
    wordings: Mapping[Any, str] = field(default_factory=dict)  # by choice

    def wording(self, choice: Any) -> str:
        if isinstance(choice, bool):
            return "yes" if choice else "no"
        return self.wordings.get(choice) or str(choice)

    def fault(self, option: Any) -> str | None:
        """The remedy, if its option cannot have this value. Among numbers, any other may be tried."""
        if not self.choices:
            return "Give it choices in place of its answer, or give the option another name."
        numeric = all(type(each) in (int, float) for each in self.choices)
        for value in option.values() if by_players(option) else [option]:
            if not (type(value) in (int, float) if numeric else value in self.choices):
                return f"Its choices are {json.dumps(self.choices, ensure_ascii=False)[1:-1]}."
        return None


def is_option(value: object) -> bool:
    """A number, text, true or false, or a list or table of these."""
    if isinstance(value, dict | list):
        return all(map(is_option, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) or (isinstance(value, int | float) and abs(value) < 1e30)


def by_players(option: object) -> bool:
    return isinstance(option, dict) and bool(option) and all(isinstance(key, int) for key in option)


@dataclass(frozen=True)
class GameHome:
    """Where a game belongs, whichever of its versions is being read."""

    source: Path  # the game's working folder, or its bare list
    history: tuple[Path, ...]  # the folders that hold its versions and playtests; new ones go into the first
    origin: Path = Path()  # where its folder was when that version was kept


@dataclass(frozen=True, eq=False)
class Project:
    """A game's folder, or a bare list."""

    name: str  # safe as a folder's name
    title: str
    folder: Path
    workspace: Path
    lists: tuple[CardList, ...]
    modes: tuple[Mode, ...]  # never empty; the first is the default
    settings_path: Path | None = None
    rules_path: Path | None = None  # the game's own rules.py
    turn_limit: int = 1000
    languages: tuple[str, ...] = ("en",)
    # The tables [print], [theme], [rulebook] and [words], checked for their keys and types.
    printing: Mapping[str, Any] = field(default_factory=dict)
    theme: Mapping[str, Any] = field(default_factory=dict)
    rulebook: Mapping[str, Any] = field(default_factory=dict)
    words: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    table: Mapping[str, Any] = field(default_factory=dict)  # [table]: what people see in a browser
    kit: str | None = None
    phrases: Mapping[str, str] = field(default_factory=dict)
    patches: Mapping[str, Mapping[str, str | list[str]]] = field(default_factory=dict)
    rulings: tuple[Ruling, ...] = ()
    box: Mapping[str, Any] | None = None  # the table [box], if there is one
    named_list: Path | None = None  # the list by which it was named, in place of its folder
    flags: Reading = Reading()  # as given, over what game.toml says
    bare: bool = False  # a list by itself, or one of a game's several lists
    notes: tuple[str, ...] = ()
    bundled: bool = False  # an example that came with designkit, and is never written
    allowed_folders: tuple[Path, ...] = ()
    settings_digest: str = ""
    version: str = ""  # the name of the kept version that it is, where that is known
    unpacked: GameHome | None = None  # if it was named as GAME@NAME, and so lies in the cache

    @property
    def has_rules(self) -> bool:
        return bool(self.rules_path or self.kit)

    @property
    def designs(self) -> tuple[Design, ...]:
        return tuple(design for cards in self.lists for design in cards.designs)

    @property
    def cards(self) -> tuple[Design, ...]:
        """The designs that are cards, without the tokens, boards and other components."""
        return tuple(design for design in self.designs if design.kind == "card")

    @property
    def look(self) -> str | None:
        """The game's look: that of the first list that has one."""
        return next((cards.look for cards in self.lists if cards.look), None)

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys(warning for cards in self.lists for warning in cards.warnings))

    @property
    def files(self) -> list[Path]:
        """The files that it was read from."""
        paths = [self.settings_path, *(cards.path for cards in self.lists)]
        return list(dict.fromkeys(path for path in paths if path))

    def ruling(self, name: str) -> Ruling | None:
        return next((ruling for ruling in self.rulings if ruling.name == name), None)

    def list_of(self, design: Design) -> CardList:
        return next(cards for cards in self.lists if cards.id == design.list_id)
