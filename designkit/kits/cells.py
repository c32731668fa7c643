"""A list's cells under a kit's own names for them, whatever the list calls its columns."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from designkit.errors import DesignError
from designkit.kits.phrases.patterns import fits
from designkit.kits.phrases.words import stem, stems, words
from designkit.project import CardList, Design, Project, column_key, translate
from designkit.project.columns import columns_in_play
from designkit.project.kits import Column, KitSpec
from designkit.project.markup import plain_text
from designkit.project.reader.guessing.cells import is_nothing
from designkit.project.roles import PRICES, ROLES, find_header, headers_named
from designkit.text.placeholders import Placeholders

_RANKS = {"j": 11, "jack": 11, "q": 12, "queen": 12, "k": 13, "king": 13, "a": 14, "ace": 14}
_NO = ("0", "no", "n", "false", "☐", "falso", "falsch", "faux", "nein", "non")
_LABELLED = "label:"  # before the name of a trigger that has a column of its own


def find_headers(kit: KitSpec, cards: CardList, phrases: Mapping[str, str]) -> dict[str, str]:
    """The list's header for each of the kit's columns that it has, and for each trigger that heads one.

    Among the designer's `phrases`, `"Bite" = "attack"` also says what the column Bite is.
    """
    roles = columns_in_play(cards).headers
    taken = (cards.name_column, cards.count_column, *cards.roles.values())
    free = [header for header in cards.headers if header not in taken]
    filled = [h for h in free if any(design.cells.get(h, "").strip() for design in cards.designs)]
    found = {name: header for name, header in cards.roles.items() if name in kit.columns}
    meanings = {header: meaning for own, meaning in phrases.items() if (header := find_header(cards, own))}
    # A column's own name goes first, so that `value` is not taken for a cost beside a `cost`.
    for exact in (True, False):
        for name, column in kit.columns.items():
            among = [h for h in (free if exact and column.needed else filled) if h not in found.values()]
            if column.kind == "text" and name in ("text", "keywords"):
                among = [header for header in among if not _holds_numbers(cards, header)]
            headers = headers_named(name if exact else column.headers, among)
            headers += [header for header in among if not exact and header == roles.get(name)]
            names = f"{name} {column.headers} {PRICES * (name == 'cost')}"
            headers += [h for h in among if not exact and headers_named(names, [meanings.get(h, "")])]
            if name not in found and headers:
                found[name] = headers[0]
    if cards.name_column and headers_named("text rules effect", [cards.name_column]):
        found.setdefault("text", cards.name_column)  # cards without names are called by their text
    for header in (h for h in filled if h not in found.values() and not _holds_numbers(cards, h)):
        label = tuple(word for word in words(header) if stem(word) not in ("effect", "text"))
        if any(fits(text, label) for trigger in kit.triggers.values() for text in trigger.phrases):
            found[_LABELLED + " ".join(label)] = header
    return {name: header for name, header in found.items() if header}


def _holds_numbers(cards: CardList, header: str) -> bool:
    return not any(isinstance(design.values.get(header), str) for design in cards.designs)


def missing_headers(kit: KitSpec, cards: CardList, found: Collection[str]) -> Iterator[DesignError]:
    missing = {name: each for name, each in kit.columns.items() if each.needed and name not in found}
    if missing:
        names = " and ".join(f"'{name}'" for name in missing)
        cause = (
            f"The {kit.name} kit needs the column{'s' * (len(missing) > 1)} {names}, which this list lacks."
        )
        helps = " ".join(f"Under '{name}', write {column.help}." for name, column in missing.items())
        own = " and ".join(
            f'{name} = "Your header" under [cards.roles]'
            if name in ROLES
            else f'"Your header" = "{name}" under [phrases]'
            for name in missing
        )
        remedy = f"{helps} To keep a header of your own, write {own} in game.toml."
        yield DesignError(cause, cards.origin.place(), remedy)


def text_of(design: Design, headers: Mapping[str, str]) -> str:
    """All that a card says. A cell under a header such as `Ally` reads as `Ally: …`."""
    lines = [design.cells.get(headers.get(name, ""), "") for name in ("keywords", "text")]
    for name, header in headers.items():
        if name.startswith(_LABELLED) and not _is_off(cell := design.cells.get(header, "").strip()):
            lines.append(f"{name.removeprefix(_LABELLED)}: " + re.sub(r"\.?\s*(\n|\\n)\s*", ". ", cell))
    return "\n".join(line for line in lines if not is_nothing(line.strip()))


def _is_off(cell: str) -> bool:
    return is_nothing(cell) or cell.lower() in _NO


def kit_values(
    kit: KitSpec, cards: CardList, headers: Mapping[str, str], design: Design, faults: list[DesignError]
) -> dict[str, Any]:
    """A design's cells under the kit's names for them, with no blank numbers. Adds to `faults`."""
    types = stems(words(design.cells.get(headers.get("type", ""), "")[:200]))
    values: dict[str, Any] = {}
    for name, column in kit.columns.items():
        header = headers.get(name) or headers.get(column.fallback, "")
        cell, value = plain_text(design.cells.get(header, "")).strip(), design.values.get(header)
        if column.kind == "text":
            values[name] = None if is_nothing(cell) else cell if isinstance(value, str) else value
        elif column.kind == "flag":
            is_typed = any(stem(each) in types for each in column.types)
            values[name] = int(not _is_off(cell) or (is_typed and not any(map(values.get, column.unless))))
        else:
            values[name] = _number(column, cell, value)
            if values[name] is None:
                cause = f"The {header} of {design.label} is '{cell:.40}', which the kit cannot play."
                remedy = "Write a whole number, or leave it blank."
                faults.append(DesignError(cause, cards.place(design, header), remedy))
                values[name] = column.default
    return values


def _number(column: Column, cell: str, value: Any) -> int | None:
    if is_nothing(cell) and not cell.startswith("#"):  # a formula's error is no default
        return column.default
    if isinstance(value, int | float):
        return int(value) if abs(value) < 1e6 and value == int(value) else None
    if priced := re.fullmatch(r"\$?([+-]?[0-9]{1,6})\s*(\$|\{[\w-]+\}|VP)?", cell, re.IGNORECASE):
        return int(priced[1])
    return _RANKS.get(cell.lower()) if column.kind == "rank" else None


def more_text(project: Project, cards: CardList, headers: Mapping[str, str]) -> list[str]:
    """Columns of card text that the kit does not play, such as `Bottom effect`."""
    return [
        header
        for header in _unread(project, cards, headers)
        if headers_named(ROLES["text"], column_key(header).rstrip("0123456789").split("_"))
        and not _holds_numbers(cards, header)
        and not headers_named("description desc", [header])
    ]


def unread_headers(project: Project, headers: Mapping[str, Mapping[str, str]]) -> list[str]:
    """Columns of numbers that are neither played nor printed within the text."""
    unread = (
        header
        for cards in project.lists
        for header in _unread(project, cards, headers[cards.id])
        if any(isinstance(cell := each.values.get(header), int | float) and cell for each in cards.designs)
    )
    return list(dict.fromkeys(unread))


def _unread(project: Project, cards: CardList, headers: Mapping[str, str]) -> list[str]:
    if cards.kind != "card" or not cards.designs:
        return []
    roles, placeholders = columns_in_play(cards), Placeholders(project)
    read: set[str | None] = {*headers.values(), *cards.roles.values(), *roles.unplayed}
    read |= {*map(roles.headers.get, ("type", "colour")), *headers_named("rarity set", cards.headers)}
    within = {key for design in cards.designs for key in placeholders.columns(design)}
    untranslated = translate(cards.designs[0], None, project)[0].cells
    return [header for header in untranslated if header not in read and column_key(header) not in within]
