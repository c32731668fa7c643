"""Finding the columns that a kit plays by, whatever the list calls them."""

import re
from typing import Any

from designkit.errors import DesignError
from designkit.kits.phrases.words import stem, stems, words
from designkit.project import CardList, Design
from designkit.project.kits import Column, KitSpec
from designkit.project.roles import ROLES, headers_named

_RANKS = {"j": 11, "jack": 11, "q": 12, "queen": 12, "k": 13, "king": 13, "a": 14, "ace": 14}
_NO = ("", "0", "no", "n", "false", "-")


def find_headers(kit: KitSpec, cards: CardList) -> dict[str, str]:
    """The list's header for each of the kit's columns that it has."""
    free = [header for header in cards.headers if header not in (cards.name_column, cards.count_column)]
    free = [
        header for header in free if any(design.cells.get(header, "").strip() for design in cards.designs)
    ]
    found = {name: header for name, header in cards.roles.items() if name in kit.columns}
    free = [header for header in free if header not in cards.roles.values()]
    # A column's own name goes first, so that `value` is not taken for a cost beside a `cost`.
    for exact in (True, False):
        for name, column in kit.columns.items():
            names = name if exact else f"{column.headers} {ROLES.get(name, '')}"
            if name not in found and (headers := headers_named(names, free)):
                found[name] = headers[0]
                free.remove(headers[0])
    return {name: header for name, header in found.items() if header}


def check_headers(kit: KitSpec, cards: CardList, headers: dict[str, str]) -> None:
    for name, column in kit.columns.items():
        if column.needed and name not in headers and column.fallback not in headers:
            cause = f"The {kit.name} kit needs a column '{name}', which this list does not have."
            raise DesignError(cause, cards.origin.place(), f"Add it: {column.help}")


def kit_values(kit: KitSpec, cards: CardList, headers: dict[str, str], design: Design) -> dict[str, Any]:
    """A design's cells under the kit's own names for them, with no blanks among the numbers."""
    types = stems(words(design.cells.get(headers.get("type", ""), "")))
    values: dict[str, Any] = {}
    for name, column in kit.columns.items():
        header = headers.get(name) or headers.get(column.fallback, "")
        cell, value = design.cells.get(header, "").strip(), design.values.get(header)
        if column.kind == "text":
            values[name] = value if cell else None
        elif column.kind == "flag":
            is_typed = any(stem(each) in types for each in column.types) and not values.get(column.unless)
            values[name] = int(cell.lower() not in _NO or is_typed)
        else:
            values[name] = _number(column, cell, value)
            if values[name] is None:
                cause = f"The {header} of {design.label} is '{cell:.40}', but it is played as a number."
                raise DesignError(
                    cause, cards.place(design, header), "Write a whole number, or leave it blank."
                )
    return values


def _number(column: Column, cell: str, value: Any) -> int | None:
    if cell in ("", "-", "–"):
        return column.default
    if isinstance(value, int | float):
        return int(value) if abs(value) < 1e6 and value == int(value) else None
    if priced := re.fullmatch(r"\$?([0-9]{1,6})\s*(\$|\{[\w-]+\})?", cell):
        return int(priced[1])
    return _RANKS.get(cell.lower()) if column.kind == "rank" else None
