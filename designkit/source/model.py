"""A game as it was read: parsed once, and trusted from here on."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Value = int | float | str | None


def column_key(header: str) -> str:
    """The name by which rules and templates reach a column: `Mana cost` is `mana_cost`."""
    return re.sub(r"[\W_]+", "_", header.lower()).strip("_")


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


@dataclass(frozen=True, eq=False)
class CardList:
    id: str
    path: Path
    headers: tuple[str, ...]
    designs: tuple[Design, ...]
    name_column: str | None = None
    count_column: str | None = None
    size: str = "poker"
    shape: str = "rect"
    template: str | None = None
    back: str | None = None  # a template's name; None for the usual one; "" for no back
    guesses: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Range:
    """`40..60`, `..0.05` or `3..`: both ends included, and None for an open one."""

    low: float | None
    high: float | None


@dataclass(frozen=True)
class Mode:
    """One way to play, with the game's own players, options and goals already merged in."""

    name: str  # "" in a game without modes
    rules: str | None  # the class in rules.py; None for its only one
    players: tuple[int, int]
    options: Mapping[str, Any]  # a value by player count is a dict with int keys
    goals: Mapping[str, Range]

    def options_for(self, players: int) -> dict[str, Any]:
        raise NotImplementedError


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
    rules_path: Path | None = None
    turn_limit: int = 1000
    languages: tuple[str, ...] = ("en",)
    # The tables [print], [theme], [rulebook] and [words], checked for their keys and types.
    printing: Mapping[str, Any] = field(default_factory=dict)
    theme: Mapping[str, Any] = field(default_factory=dict)
    rulebook: Mapping[str, Any] = field(default_factory=dict)
    words: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    @property
    def designs(self) -> tuple[Design, ...]:
        return tuple(design for cards in self.lists for design in cards.designs)
