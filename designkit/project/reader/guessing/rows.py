"""Separating the rows of cards from the others: headings, totals, comments and fillers."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from designkit.project.numbers import cell_value, count_value, is_number
from designkit.project.reader.guessing.cells import is_nothing, is_sentence, tick
from designkit.project.reader.guessing.header_names import is_bookkeeping, is_data_type, is_total, may_be_name
from designkit.project.reader.guessing.headers import is_comment
from designkit.project.reader.guessing.notes import ReadingNotes, name_rows, row_ranges
from designkit.project.reader.guessing.tables import Table, TableRow

Reasons = Iterator[tuple[int, str]]  # rows that are no cards, and what they are

_HEADING = "a heading or note"
_UNUSED = "an unused row"
_RULE = re.compile(r"[-=_*:+ ]{3,}")
_UNSET = {"FALSE", "#N/A", "#DIV/0!", "#VALUE!", "#REF!"}  # what tick boxes and formulas show in empty rows
_FILLERS = _UNSET | {"0", "-"}


def card_rows(
    table: Table, name: str | None, count: str | None, keep: set[int], remarks: ReadingNotes
) -> Iterator[tuple[TableRow, str]]:
    """Each row that is a card, with the heading that it stands under."""
    reasons: dict[int, str] = {}

    def rest() -> list[TableRow]:
        return [row for row in table.rows if row.number not in reasons and row.number not in keep]

    first = next(iter(table.columns))
    reasons.update(_comments(rest(), first, count, remarks))
    reasons.update(_fillers(rest(), name))
    reasons.update(_explanation(rest(), name, count))
    serials = {header for header in table.columns if header != count and _counts_up(table.column(header))}
    reasons.update(_totals(rest(), name, count, serials))
    reasons.update(_lone_cells(rest(), first, name, count, remarks))
    reasons.update(_unwritten(table, rest(), name, count, remarks))
    remarks.rows_left_out |= reasons
    section = ""
    for row in table.rows:
        if row.number not in reasons:
            yield row, section
        elif reasons[row.number] == _HEADING:
            section = min(row.filled.values(), key=_UNSET.__contains__).strip("-=*#: ")


def _comments(rows: list[TableRow], first: str, count: str | None, remarks: ReadingNotes) -> Reasons:
    marked = [row for row in rows if is_comment(row[first])]
    if len(marked) > max(2, 0.8 * len(rows)):
        return  # a column of tags
    for row in marked:
        start = row[first]
        is_prose = start[1] in " #" or len(row.filled) == 1 or first == count
        if start.startswith("//") or (is_prose and count_value(row[count]) is None):
            yield row.number, "a comment"
        else:
            text = "starts with #, but is filled in like a card. To leave it out, start it with //."
            remarks.warn(f"'{start[:40]}' {text}", row.number)


def _fillers(rows: list[TableRow], name: str | None) -> Reasons:
    for row in rows:
        if all(map(_RULE.fullmatch, row.filled.values())):
            yield row.number, "a ruled line"
        elif name and not row[name] and _FILLERS.issuperset(row.filled.values()):
            yield row.number, _UNUSED


def _unwritten(
    table: Table, rows: list[TableRow], name: str | None, count: str | None, remarks: ReadingNotes
) -> Reasons:
    """Among named cards, rows that were prepared and never written: a serial number, a set, a rarity."""
    named, nameless = [row for row in rows if row[name]], [row for row in rows if not row[name]]
    if not named or not nameless:
        return

    def is_prepared(header: str) -> bool:
        """The named cards have it too, and it is bookkeeping, counts up, or is the same for all."""
        cells = table.column(header)
        if sum(bool(row[header]) for row in named) * 2 <= len(named) or any(map(is_sentence, cells)):
            return False
        counts_up = len(cells) >= len(rows) and _counts_up(cells)
        return is_bookkeeping(header) or counts_up or (len(set(cells)) == 1 and len(named) > 1)

    prepared = set(filter(is_prepared, {header for row in nameless for header in row.filled} - {count or ""}))
    bare = []
    for row in nameless:
        if count_value(row[count]) not in (None, 0, 1) or set(row.filled) == {count}:
            continue
        own = [
            cell
            for header, cell in row.filled.items()
            if header not in prepared and header != count and not _is_unset(cell)
        ]
        if not own:
            yield row.number, "no name and nothing to print"
        elif len(own) < 3 and all(cell.isalpha() and len(cell) < 15 for cell in own):
            bare.append(row.number)
    if bare:
        text = f"Read as cards, though they have no name and no text: {name_rows(bare)}."
        remarks.warn(f"{text} To leave them out, say --skip-rows {row_ranges(bare)}", 0)


def _counts_up(cells: list[str]) -> bool:
    if len(cells) < 4 or not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return False
    return all(int(after) == int(before) + 1 for before, after in pairwise(cells))


def _is_unset(cell: str) -> bool:
    return is_nothing(cell) or cell_value(cell.strip("$€£% ")) == 0 or (len(cell) > 1 and tick(cell) is False)


def _explanation(rows: list[TableRow], name: str | None, count: str | None) -> Reasons:
    """Units or data types right under the header: words above every column of numbers."""
    if len(rows) < 2 or len(rows[0].filled) < 2 or any(map(is_number, rows[0].filled.values())):
        return
    row, others = rows[0], rows[1:20]
    over_numbers = any(all(is_number(other[header]) for other in others) for header in row.filled)
    is_nameless = not row[name] and count_value(row[count]) is None and all(other[name] for other in others)
    if all(map(is_data_type, row.filled.values())) or (over_numbers and is_nameless):
        yield row.number, "units or types"


def _totals(rows: list[TableRow], name: str | None, count: str | None, serials: set[str]) -> Reasons:
    whole: Counter[str] = Counter()
    section: Counter[str] = Counter()
    all_named, after_total = name is not None, False
    for index, (row, following) in enumerate(zip(rows, [*rows[1:], None], strict=False)):
        values = {header: cell_value(cell) for header, cell in row.filled.items()}
        words = [value for value in values.values() if isinstance(value, str) and not value.endswith("%")]
        numbers = {header: value for header, value in values.items() if isinstance(value, int) and value}
        numbers = {header: value for header, value in numbers.items() if header not in serials}
        summed = {count: numbers[count]} if count in numbers else numbers
        adds_up = any(value in (whole[header], section[header]) for header, value in summed.items())
        closes = following is None or following.after_gap or len(following.filled) == 1
        if not words:
            is_apart = row.after_gap and following is None
            found = all_named and not row[name] and index > 1 and ((adds_up and closes) or is_apart)
        elif len(words) == 1 and is_total(words[0]):
            # A sum typed by hand is often out of date, so a plain label is enough.
            found = index > 0 and (not may_be_name(words[0]) or adds_up or closes or after_total)
        else:  # "Spells total"
            found = (
                len(words) == 1 and index > 1 and adds_up and closes and any(map(is_total, words[0].split()))
            )
        after_total = found
        if found or row.after_gap or len(values) == 1:
            section = Counter()
        if found:
            yield row.number, "a total"
        else:
            all_named &= bool(row[name]) or len(values) == 1
            whole.update(numbers)
            section.update(numbers)


def _lone_cells(
    rows: list[TableRow], first: str, name: str | None, count: str | None, remarks: ReadingNotes
) -> Reasons:
    """A row with one cell is a heading if the cards around it all have something that it lacks."""
    typed = [
        [(h, cell) for h, cell in row.filled.items() if cell not in _UNSET or h == count] for row in rows
    ]
    fuller = [row for row, cells in zip(rows, typed, strict=True) if len(cells) > 1]
    all_counted = all(row[count] for row in fuller)
    all_named = all(row[name] for row in fuller)
    for row, cells in zip(rows, typed, strict=True):
        if len(cells) != 1 or not fuller:
            continue
        [(header, cell)] = cells
        if header == count:
            if count_value(cell) is None:
                yield row.number, _HEADING
        elif all_counted or (header != name and header == first and all_named):
            yield row.number, _UNUSED if is_number(cell) and header != name else _HEADING
        elif header == name:
            text = "has only a name, and was read as a card. If it is a heading, start it with //."
            remarks.warn(f"'{cell[:40]}' {text}", row.number)
