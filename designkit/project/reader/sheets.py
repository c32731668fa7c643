"""A file's card lists: one for a text file, and one for each sheet of cards in a workbook."""

import re
from dataclasses import replace
from pathlib import Path

from designkit.errors import DesignError, place, suggest
from designkit.project import limits
from designkit.project.model import CardList, Design, Reading
from designkit.project.reader.formats.grids import CellGrid, check_size, read_grids
from designkit.project.reader.guessing.header_names import is_key_header
from designkit.project.reader.guessing.tabs import is_like_deck, other_sheets, sure_sheets
from designkit.project.reader.lists import NoCardsError, read_list
from designkit.shell import shell_word

_NO_TABLE = "no table of cards"


def read_lists(path: Path, reading: Reading, list_id: str, keep_doubtful: bool = False) -> list[CardList]:
    """With `keep_doubtful`, a sheet that may hold cards is read. Otherwise it is left out."""
    grids = read_grids(path, reading)
    if reading.sheet is not None and grids and grids[0].origin.sheet is not None:
        grids = _chosen_sheets(grids, reading.sheet)
        if len(grids) > 1:
            return _share_columns([read_list(grid, reading, grid.origin.sheet or "") for grid in grids])
    if len(grids) == 1:
        return [read_list(grids[0], reading, list_id)]

    found, faults, left_out = [], [], {}
    for grid in (grid for grid in grids if any(grid.rows)):
        sheet = grid.origin.sheet or ""
        if grid.hidden:
            left_out[sheet] = "hidden"
            continue
        try:
            found.append(read_list(grid, reading, sheet))
        except DesignError as error:
            if not isinstance(error, NoCardsError) and _has_headers(grid):
                remedy = f"{error.remedy}\nTo read another sheet alone, say --sheet NAME."
                raise DesignError(error.cause, error.place, remedy) from None
            faults.append(error)
            left_out[sheet] = _NO_TABLE
    if not found:
        raise faults[0] if faults else NoCardsError.at(place(path))
    empty = (grid for grid in grids if left_out.get(grid.origin.sheet or "") == _NO_TABLE)
    if (deck := next(filter(_has_headers, empty), None)) and not any(map(is_like_deck, found)):
        remedy = f"Add a row for each card, or read another sheet: --sheet {shell_word(found[0].id)}"
        raise DesignError("There are no cards under its header.", deck.origin.place(), remedy)
    left_out |= other_sheets(found)
    possible = [cards for cards in found if cards.id not in left_out]
    sure = sure_sheets(possible)
    lists = list(possible if keep_doubtful else sure)
    if others := tuple(cards.id for cards in possible if cards not in sure):
        named, only_sure = ", ".join(f"sheet {name!r}" for name in others), ",".join(c.id for c in sure)
        warning = (
            f"{place(path)}: {'Read as cards too, though' if keep_doubtful else 'Left out, since'} "
            f"it is not plain that they hold more cards: {named}.\n"
            f"To {'keep' if keep_doubtful else 'add'} them, say "
            f"--sheet {shell_word(','.join(cards.id for cards in possible))}\n"
            f"To leave them out, say --sheet {shell_word(only_sure)}\n"
            "The key sheet, under [cards] in game.toml, keeps either choice."
        )
        lists[0] = replace(lists[0], other_sheets=others, warnings=(*lists[0].warnings, warning))
        if not keep_doubtful:  # a game.toml that is made from this reading must go on leaving them out
            lists[0] = replace(lists[0], reading=replace(reading, sheet=only_sure))
            left_out |= dict.fromkeys(others, "not plainly cards")
    notes = tuple(f"sheet '{sheet}' ({why}; --sheet reads it)" for sheet, why in left_out.items())
    lists[0] = replace(lists[0], left_out=lists[0].left_out + notes)
    return _share_columns(lists) if len(lists) > 1 else [renamed(lists[0], list_id)]


def _chosen_sheets(grids: list[CellGrid], wanted: str) -> list[CellGrid]:
    """By names or numbers, with commas between them."""
    sheets = {grid.origin.sheet or "": grid for grid in grids}
    known = {str(number): name for number, name in enumerate(sheets, 1)}
    known |= {name.strip().casefold(): name for name in sheets}
    chosen = {}
    # A sheet's name may itself hold a comma, so the longest names are tried first.
    names = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
    for each in re.findall(rf"(?:^|,)\s*({names}|[^,]*)\s*(?=,|$)", wanted, re.IGNORECASE):
        if (name := known.get(each.strip().casefold())) is None:
            where = place(grids[0].origin.path)
            raise DesignError(f"There is no sheet '{each.strip()}'.", where, suggest(each, sheets))
        chosen[name] = sheets[name]
    return list(chosen.values())


def _has_headers(grid: CellGrid) -> bool:
    rows = grid.rows[:10]
    return any(any(map(is_key_header, row)) and not any(map(str.isdecimal, row)) for row in rows)


def renamed(cards: CardList, list_id: str) -> CardList:
    designs = tuple(replace(design, list_id=list_id) for design in cards.designs)
    return replace(cards, id=list_id, designs=designs)


def _share_columns(lists: list[CardList]) -> list[CardList]:
    """A column of one sheet is blank on the others, so that one template and one set of rules serve all."""
    names = [name for cards in lists for name in cards.designs[0].texts]
    texts, values = dict.fromkeys(names, ""), dict.fromkeys(names)
    headers = {header for cards in lists for header in cards.headers}
    cells = len(headers) * sum(len(cards.designs) for cards in lists)
    check_size(cells, limits.CELLS, "cells", place(lists[0].path))

    def widened(design: Design) -> Design:
        return replace(design, texts={**texts, **design.texts}, values={**values, **design.values})

    return [replace(cards, designs=tuple(map(widened, cards.designs))) for cards in lists]
