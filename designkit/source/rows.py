"""Telling cards from what else stands among them: headings, totals, comments and fillers."""

import re
from collections import Counter
from collections.abc import Iterator

from designkit.source.numbers import cell_value, count_value, is_number
from designkit.source.tables import Remarks, Row, Table, is_comment
from designkit.source.vocabulary import is_total

HEADING = "a heading or note"
_RULE = re.compile(r"[-=_*:+ ]{3,}")
_FILLERS = {"0", "-", "FALSE", "#N/A", "#DIV/0!", "#VALUE!", "#REF!"}  # what formulas and tick boxes leave


def card_rows(
    table: Table, name: str | None, count: str | None, keep: set[int], remarks: Remarks
) -> Iterator[tuple[Row, str]]:
    """Each row that is a card, with the heading that it stands under."""
    reasons = dict(_marked(table, name, count, remarks))
    reasons |= _totals([row for row in table.rows if row.number not in reasons], name, count)
    rest = [row for row in table.rows if row.number not in reasons]
    reasons |= _lone_cells(table, [row for row in rest if row.number not in keep], name, count, remarks)
    section = ""
    for row in table.rows:
        if row.number in keep or row.number not in reasons:
            yield row, section
            continue
        remarks.rows_left_out[row.number] = reasons[row.number]
        if reasons[row.number] == HEADING:
            section = next(iter(row.filled.values())).strip("-=*#: ")


def _marked(table: Table, name: str | None, count: str | None, remarks: Remarks) -> Iterator[tuple[int, str]]:
    """Rows that show by themselves what they are."""
    first = next(iter(table.columns), "")
    hashes_are_data = sum(row.cells[first].startswith("#") for row in table.rows) > max(
        2, 0.8 * len(table.rows)
    )
    for row in table.rows:
        cells, start = list(row.filled.values()), row.cells[first]
        if is_comment(start) and not hashes_are_data:
            counted = count is not None and count_value(row.cells[count]) is not None
            if start.startswith("//") or not (
                counted or (start[1] not in " #" and len(cells) > 1 and first != count)
            ):
                yield row.number, "a comment"
            else:
                remarks.warnings.append(
                    f"{table.origin.place(row.number)}: '{start}' starts with # but is filled in like a card, "
                    "so it is one. To leave it out, start it with // or give it a count of 0."
                )
        elif all(map(_RULE.fullmatch, cells)):
            yield row.number, "a ruled line"
        elif name and not row.cells[name] and _FILLERS.issuperset(cells):
            yield row.number, "an unused row"


def _totals(rows: list[Row], name: str | None, count: str | None) -> dict[int, str]:
    totals: dict[int, str] = {}
    whole: Counter[str] = Counter()
    section: Counter[str] = Counter()
    all_named = name is not None
    for index, row in enumerate(rows):
        filled = row.filled
        numbers = {header: cell_value(cell) for header, cell in filled.items() if is_number(cell)}
        words = [cell for header, cell in filled.items() if header not in numbers]
        following = rows[index + 1] if index + 1 < len(rows) else None
        closes = following is None or following.after_gap or len(following.filled) == 1
        adds_up = index > 1 and any(
            value in (whole[header], section[header]) and value
            for header, value in numbers.items()
            if header == count or count not in numbers
        )
        if len(words) == 1 and is_total(re.sub(r"[:=]? *\d+\D*$", "", words[0])):
            # A sum typed by hand is often out of date, so its label and its place are enough.
            last = closes or any(map(is_total, rows[index + 1].filled.values()))
            found = index > 0 and (
                adds_up or last or row.after_gap or index > 0 and rows[index - 1].number in totals
            )
        elif words:
            found = adds_up and len(words) == 1 and any(map(is_total, words[0].split())) and closes
        else:
            nameless = all_named and name not in filled and index > 1
            found = nameless and ((adds_up and closes) or (row.after_gap and following is None))
        if found:
            totals[row.number] = "a total"
        if found or row.after_gap or len(filled) == 1:
            section = Counter()
        if not found:
            all_named &= name in filled or len(filled) == 1
            amounts = {header: value for header, value in numbers.items() if isinstance(value, int)}
            whole.update(amounts)
            section.update(amounts)
    return totals


def _lone_cells(
    table: Table, rows: list[Row], name: str | None, count: str | None, remarks: Remarks
) -> dict[int, str]:
    """A row with one cell is a heading if the cards around it all have something that it lacks."""
    fuller = [row for row in rows if len(row.filled) > 1]
    if not fuller:
        return {}
    all_counted = count is not None and all(row.cells[count] for row in fuller)
    all_named = name is not None and all(row.cells[name] for row in fuller)
    first = next(iter(table.columns))
    reasons = {}
    for row in rows:
        if len(row.filled) > 1:
            continue
        [(header, cell)] = row.filled.items()
        if header == count:
            if count_value(cell) is None:
                reasons[row.number] = HEADING
        elif all_counted or (header != name and header == first and all_named):
            reasons[row.number] = "an unused row" if is_number(cell) and header != name else HEADING
        elif header == name:
            remarks.warnings.append(
                f"{table.origin.place(row.number)}: '{cell[:40]}' has only a name, and was read as a card. "
                f"If it is a heading, start it with // or say --skip-rows {row.number}."
            )
    return reasons
