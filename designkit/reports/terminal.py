"""Counts, tables and paragraphs as lines for a terminal."""

from collections.abc import Collection, Sequence
from textwrap import wrap

from rich.cells import cell_len, set_cell_size

WIDTH = 110  # of wrapped text
_NARROWEST, _WIDEST = 8, 300  # of a column that may be cut short


def several(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def first_few(names: Sequence[str], most: int = 6) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if names[most:] else "")


def one_line(cell: object) -> str:
    """Control characters in a cell must not reach the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in " ".join(str(cell).split()))


def wrapped(start: str, *texts: str) -> list[str]:
    """Each text is a paragraph that begins with `start`, and is indented as far."""
    indent = " " * len(start)
    return [
        line
        for text in texts
        for line in wrap(text, WIDTH, initial_indent=start, subsequent_indent=indent, break_on_hyphens=False)
    ]


def aligned(
    rows: Sequence[Sequence[object]], indent: str = "  ", right: Collection[int] = (), room: int | None = None
) -> list[str]:
    """`right` are the columns of numbers. To fit the `room`, the widest columns are cut short."""
    cells = [list(map(one_line, row)) for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    if room:
        widths = [min(width, _WIDEST) for width in widths]
        while sum(widths) + 2 * len(widths) - 2 > room and max(widths) > _NARROWEST:
            widths[widths.index(max(widths))] -= 1

    def fitted(index: int, cell: str) -> str:
        spare = widths[index] - cell_len(cell)
        if spare < 0:
            return set_cell_size(cell, widths[index] - 1) + "…"
        return " " * spare + cell if index in right else cell + " " * spare

    return [indent + "  ".join(fitted(*each) for each in enumerate(row)).rstrip() for row in cells]
