"""A file's card lists: one for a text file, and one for each sheet of cards in a workbook."""

from dataclasses import replace
from pathlib import Path

from designkit.errors import DesignError, place, suggest
from designkit.project import limits
from designkit.project.model import CardList, Design, Reading, column_key
from designkit.project.reader.formats.grids import CellGrid, check_size, read_grids
from designkit.project.reader.guessing.header_names import count_rank, is_key_header, name_rank
from designkit.project.reader.lists import NoCardsError, read_list


def read_lists(path: Path, reading: Reading, list_id: str) -> list[CardList]:
    grids = read_grids(path, reading)
    if reading.sheet is not None and grids and grids[0].origin.sheet is not None:
        grids = [_chosen_sheet(grids, reading.sheet)]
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
            left_out[sheet] = "no table of cards"
    if not found:
        raise faults[0] if faults else NoCardsError.at(place(path))
    lists = _card_sheets(found)
    left_out |= {cards.id: "no column of names" for cards in found if cards not in lists}
    notes = tuple(f"sheet '{sheet}' ({why}; --sheet reads it)" for sheet, why in left_out.items())
    lists[0] = replace(lists[0], left_out=lists[0].left_out + notes)
    return _share_columns(lists) if len(lists) > 1 else [renamed(lists[0], list_id)]


def _chosen_sheet(grids: list[CellGrid], wanted: str) -> CellGrid:
    sheets = {grid.origin.sheet or "": grid for grid in grids}
    known = {str(number): grid for number, grid in enumerate(grids, 1)}
    known |= {name.strip().casefold(): grid for name, grid in sheets.items()}
    if grid := known.get(wanted.strip().casefold()):
        return grid
    raise DesignError(f"There is no sheet '{wanted}'.", place(grids[0].origin.path), suggest(wanted, sheets))


def _has_headers(grid: CellGrid) -> bool:
    rows = grid.rows[:10]
    return any(any(map(is_key_header, row)) and not any(map(str.isdecimal, row)) for row in rows)


def _card_sheets(lists: list[CardList]) -> list[CardList]:
    """Leave out notes and summaries: sheets without names whose columns differ from those of the others."""
    named = [cards for cards in lists if name_rank(cards.name_column or "")]
    named = named or [cards for cards in lists if count_rank(cards.count_column or "")] or lists
    usual = set(map(column_key, named[0].headers))

    def is_alike(cards: CardList) -> bool:
        shared = usual.intersection(map(column_key, cards.headers))
        has_words = any(isinstance(value, str) for value in list(cards.designs[0].values.values())[1:3])
        return len(shared) >= 3 or (cards.count_column is not None and len(cards.headers) > 2 and has_words)

    return [cards for cards in lists if cards in named or is_alike(cards)]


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
