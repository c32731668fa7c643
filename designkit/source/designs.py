"""A table's rows as designs."""

from collections.abc import Iterable, Mapping

from designkit.errors import DesignError
from designkit.source import limits
from designkit.source.model import Design, column_key
from designkit.source.numbers import cell_value, count_value, is_ambiguous


def column_names(headers: Iterable[str]) -> dict[str, str]:
    """Every name by which a column is reached, and its header. In a clash the plainest header has the key."""
    names = {header: header for header in headers}
    for header in sorted(names, key=lambda header: len(header) - len(column_key(header))):
        names.setdefault(column_key(header) or header, header)
    return names


def make_design(
    name: str,
    count: int,
    row: int,
    list_id: str,
    cells: Mapping[str, str],
    names: Mapping[str, str],
    decimal: str,
    section: str | None = None,
) -> Design:
    parsed = {header: cell_value(cell, decimal) for header, cell in cells.items()}
    texts = {key: cells.get(header, "") for key, header in names.items()}
    values = {key: parsed.get(header) for key, header in names.items()}
    if section is not None and "section" not in names:
        texts["section"], values["section"] = section, section or None
    return Design(name, count, row, list_id, cells, texts, values)


def read_count(cell: str, decimal: str | None) -> int | None:
    """The number of copies, or None for a word. `decimal` is None where nothing shows which mark is used."""
    if not cell:
        return 1
    number = count_value(cell, decimal or ".")
    if number is None:
        return None
    if decimal is None and is_ambiguous(cell):
        cause = f"The count '{cell}' could be thousands or a decimal."
        raise DesignError(cause, remedy="Write it in plain digits, or name the decimal mark with --decimal.")
    if number < 0:
        raise DesignError(
            f"The count is negative: {cell}.", remedy="Use 0 to keep the row and print nothing."
        )
    if number > limits.CARDS:
        cause = f"The count {cell[:40]} is past the limit of {limits.CARDS:,} cards."
        raise DesignError(cause, remedy="Lower it. If this column is not the count, say --count-column none.")
    if number != int(number):
        raise DesignError(f"The count {cell} is not a whole number.", remedy="Round it to whole cards.")
    return int(number)


def check_total(designs: Iterable[Design], where: str) -> None:
    if (total := sum(design.count for design in designs)) > limits.CARDS:
        cause = f"The counts add up to {total:,} cards, past the limit of {limits.CARDS:,}."
        raise DesignError(
            cause, where, "Lower them. If that column is not the count, say --count-column none."
        )
