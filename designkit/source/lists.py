"""A list file as card lists: one for a text file, and one for each sheet of cards in a workbook."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from textwrap import shorten

from designkit.errors import DesignError, place, suggest
from designkit.source import limits
from designkit.source.columns import chosen_column, doubtful_count, guess_count, guess_name
from designkit.source.designs import column_names, make_design, read_count
from designkit.source.grids import Grid, read_grids
from designkit.source.model import CardList, Design, Layout, Reading, column_key
from designkit.source.numbers import decimal_marks, is_ambiguous, parse_range
from designkit.source.rows import card_rows
from designkit.source.tables import Remarks, Row, Table, find_tables
from designkit.source.vocabulary import count_rank, name_rank

_MOST_WARNINGS = 12
_NO_CARDS = "It needs a row of headers, such as name, count and text, and then a row for each card."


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
            if _has_names(grid) and error.remedy != _NO_CARDS:
                raise
            faults.append(error)
            left_out[sheet] = "no cards"
    if not found:
        raise faults[0] if faults else DesignError("There are no cards in it.", place(path), _NO_CARDS)
    lists = _card_sheets(found)
    left_out |= {cards.id: "no column of names" for cards in found if cards not in lists}
    notes = tuple(f"sheet '{sheet}' ({why}; read it with --sheet)" for sheet, why in left_out.items())
    lists[0] = replace(lists[0], left_out=lists[0].left_out + notes)
    return _share_columns(lists) if len(lists) > 1 else [renamed(lists[0], list_id)]


def _chosen_sheet(grids: list[Grid], wanted: str) -> Grid:
    sheets = {grid.origin.sheet or "": grid for grid in grids}
    for number, (name, grid) in enumerate(sheets.items(), 1):
        if name.strip().casefold() == wanted.strip().casefold() or (
            str(number) == wanted and wanted not in sheets
        ):
            return grid
    raise DesignError(f"There is no sheet '{wanted}'.", place(grids[0].origin.path), suggest(wanted, sheets))


def _has_names(grid: Grid) -> bool:
    return any(name_rank(cell) for row in grid.rows[:10] for cell in row)


def _card_sheets(lists: list[CardList]) -> list[CardList]:
    """Leave out notes and summaries: the sheets that have neither names nor the look of those that do."""

    def like(cards: CardList, other: CardList) -> bool:
        shared = set(map(column_key, cards.headers)) & set(map(column_key, other.headers))
        return len(shared) >= 3 or (len(cards.headers) >= 3 and cards.count_column is not None)

    named = [cards for cards in lists if name_rank(cards.name_column or "")]
    named = named or [cards for cards in lists if count_rank(cards.count_column or "")] or lists
    return [cards for cards in lists if cards in named or like(cards, named[0])]


def renamed(cards: CardList, list_id: str) -> CardList:
    return replace(
        cards, id=list_id, designs=tuple(replace(design, list_id=list_id) for design in cards.designs)
    )


def _share_columns(lists: list[CardList]) -> list[CardList]:
    """A column of one sheet is blank on the others, so that one template and one set of rules serve all."""
    names = [name for cards in lists for name in cards.designs[0].texts]
    texts, values = dict.fromkeys(names, ""), dict.fromkeys(names)
    _check_cells(len(texts) // 2 * sum(len(cards.designs) for cards in lists), place(lists[0].path))

    def widened(design: Design) -> Design:
        return replace(design, texts={**texts, **design.texts}, values={**values, **design.values})

    return [replace(cards, designs=tuple(map(widened, cards.designs))) for cards in lists]


def _check_cells(cells: int, where: str) -> None:
    if cells > limits.CELLS:
        raise DesignError(
            f"The list is past the limit of {limits.CELLS:,} cells.", where, "Split it, or trim it."
        )


def read_list(grid: Grid, reading: Reading, list_id: str) -> CardList:
    origin = grid.origin
    _check_cells(sum(map(bool, grid.rows)) * max(map(len, grid.rows), default=0), origin.place())
    remarks = Remarks(list(grid.guesses), list(grid.warnings))
    keep, skip = (_row_numbers(text, grid) for text in (reading.keep_rows, reading.skip_rows))
    name = count = None
    found: list[tuple[Row, str, Layout]] = []
    layouts = []
    for table in find_tables(grid, reading, keep, skip, remarks):
        own_name, own_count = _key_columns(table, reading, not layouts, remarks)
        rows = list(card_rows(table, own_name, own_count, keep, remarks))
        if not rows:
            continue
        name, count = name or own_name, count or own_count
        # A later table's names and counts go under the first one's headers.
        swaps = {own: first for own, first in ((own_name, name), (own_count, count)) if own and first}
        swaps |= {first: own for own, first in swaps.items() if first not in swaps}
        used = {header for row, _ in rows for header in row.filled}
        columns = {
            swaps.get(header, header): index
            for header, index in table.columns.items()
            if header in used or header in (own_name, own_count) or header in grid.rows[table.header_row - 1]
        }
        layouts.append(
            Layout(
                table.header_row,
                columns,
                max(map(len, grid.rows[max(table.header_row - 1, 0) : rows[-1][0].number])),
            )
        )
        found += [
            (
                replace(row, cells={swaps.get(h, h): cell for h, cell in row.cells.items()}),
                section,
                layouts[-1],
            )
            for row, section in rows
        ]
    if not found:
        raise DesignError("There are no cards in it.", origin.place(), _NO_CARDS)

    headers = tuple(dict.fromkeys(header for layout in layouts for header in layout.columns))
    _check_cells(len(headers) * len(found), origin.place())
    names = column_names(headers)
    sure_decimal, decimal = _decimal_mark(grid, [row for row, _, _ in found], reading, remarks)
    has_sections = any(section for _, section, _ in found)
    designs = []
    for row, section, layout in found:
        cells = {header: row.cells.get(header, "") for header in headers}
        typed = cells[count] if count else ""
        try:
            copies = read_count(typed, decimal if sure_decimal else None)
        except DesignError as error:
            raise DesignError(
                error.cause, origin.place(row.number, layout.columns[count or ""]), error.remedy
            ) from None
        if copies is None:
            where = origin.place(row.number, layout.columns[count or ""])
            remarks.warnings.append(f"{where}: The count '{typed[:60]}' is not a number, so it counts as 1.")
        title = cells[name] if name else _stand_in_name(cells, count)
        copies = 1 if copies is None else copies
        designs.append(
            make_design(
                title, copies, row.number, list_id, cells, names, decimal, section if has_sections else None
            )
        )

    starts = [layout.header_row for layout in layouts if layout.header_row]
    guesses = [
        *remarks.guesses,
        f"header{'s' * (len(starts) > 1)} in {_rows(starts)}" if starts else "no header",
        f"names in '{name}'" if name else "no column of names",
        f"counts in '{count}'" if count else "no counts, so one of each",
    ]
    return CardList(
        list_id,
        origin,
        headers,
        tuple(designs),
        name,
        count,
        guesses=tuple(guesses),
        left_out=tuple(_left_out(remarks)),
        warnings=_fewer(remarks.warnings, origin.place()),
        layouts=tuple(layouts),
        decimal=decimal,
        reading=reading,
    )


def _key_columns(
    table: Table, reading: Reading, first: bool, remarks: Remarks
) -> tuple[str | None, str | None]:
    def chosen(wanted: str | None) -> tuple[bool, str | None]:
        try:
            return (False, None) if wanted is None else (True, chosen_column(table, wanted))
        except DesignError:
            if first:
                raise
            return False, None  # a later table may call it something else

    (name_is_chosen, name), (count_is_chosen, count) = (
        chosen(reading.name_column),
        chosen(reading.count_column),
    )
    if not count_is_chosen:
        count = guess_count(table, name)
    if not name_is_chosen:
        name = guess_name(table, count)
    if not count_is_chosen and count is None:
        count = doubtful_count(table, name, remarks)
    return name, count


def _stand_in_name(cells: dict[str, str], count: str | None) -> str:
    """Reports and selectors need a name even where the cards have none."""
    return shorten(
        " ".join(cell[:200] for header, cell in cells.items() if header != count), 40, placeholder="…"
    )


def _decimal_mark(grid: Grid, rows: list[Row], reading: Reading, remarks: Remarks) -> tuple[bool, str]:
    """Whether we are sure of it, and the mark."""
    if reading.decimal is not None:
        mark = {"comma": ",", "point": ".", "dot": "."}.get(reading.decimal, reading.decimal)
        if mark not in (",", "."):
            raise DesignError(f"'{mark}' is not a decimal mark.", grid.origin.place(), "Give comma or point.")
        return True, mark
    marks = decimal_marks(cell for row in rows for cell in row.cells.values())
    sure = len(marks) == 1
    mark = marks.pop() if sure else "," if grid.origin.separator == ";" else "."
    doubts = ((row, cell) for row in rows for cell in row.cells.values() if is_ambiguous(cell))
    if doubt := next(doubts, None):
        row, cell = doubt
        if not sure and (grid.origin.sheet is None or "," in cell):
            remarks.warnings.append(
                f"{grid.origin.place(row.number)}: Rules see '{cell}' as {'a decimal' if mark in cell else 'thousands'}. "
                f"If that is wrong, say --decimal {'comma' if mark == '.' else 'point'}."
            )
    if mark == "," and (sure or doubt):
        remarks.guesses.append("decimal comma")
    return sure, mark


def _row_numbers(text: str | None, grid: Grid) -> set[int]:
    numbers: set[int] = set()
    for part in text.split(",") if text else ():
        span = parse_range(part.replace("-", ".."))
        numbers.update(range(int(span.low or 1), int(min(span.high or len(grid.rows), len(grid.rows))) + 1))
    return numbers


def _rows(numbers: Iterable[int]) -> str:
    """`row 4`, or `rows 1–3, 9`."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(sorted(numbers)), lambda at: at[1] - at[0])]
    shown = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:20]]
    return f"row{'s' * (len(runs) > 1 or len(runs[0]) > 1)} {', '.join(shown)}{', …' * (len(runs) > 20)}"


def _left_out(remarks: Remarks) -> Iterator[str]:
    rows = remarks.rows_left_out
    for reason in dict.fromkeys(rows[number] for number in sorted(rows)):
        yield f"{_rows(number for number in rows if rows[number] == reason)} ({reason})"
    if letters := list(dict.fromkeys(remarks.columns_left_out)):
        yield f"column{'s' * (len(letters) > 1)} {', '.join(letters)} (notes beside the table)"


def _fewer(warnings: list[str], where: str) -> tuple[str, ...]:
    more = len(warnings) - _MOST_WARNINGS
    return (
        tuple(warnings)
        if more < 2
        else (*warnings[:_MOST_WARNINGS], f"{where}: {more} more warnings like these.")
    )
