"""Parsing a cell of counts, and limiting their total."""

from collections.abc import Iterable

from designkit.errors import DesignError
from designkit.project import limits
from designkit.project.model import Design
from designkit.project.numbers import count_value, is_ambiguous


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
