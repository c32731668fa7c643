"""Choosing designs by name, by row, or by an expression over the columns."""

import re
from collections.abc import Iterable

from designkit.errors import DesignError, suggest
from designkit.project import limits
from designkit.project.model import Design, Project
from designkit.project.reader.formats.grids import tidy_cell

_ROW = re.compile(r"row (\d{1,9})(?: of (.+))?", re.DOTALL)
_OPERATORS = re.compile(r"[=<>~\[]| in | is ")


class NoSuchCardError(DesignError):
    """The selector is a name that no card has."""


def select(designs: Iterable[Design], selector: str, allow_none: bool = False) -> list[Design]:
    designs, selector = list(designs), tidy_cell(selector)
    if named := [design for design in designs if selector and selector in (design.name, design.label)]:
        return named
    if not 0 < len(selector) <= limits.SELECTOR_LENGTH:
        cause = f"A selector has 1 to {limits.SELECTOR_LENGTH:,} characters."
        raise DesignError(cause, remedy="Give a card's name, or an expression such as: cost > 2")
    if row := _ROW.fullmatch(selector):
        return _in_row(designs, int(row[1]), row[2])

    from designkit.project.selectors.expressions import Expression

    def unknown() -> DesignError:
        names = (design.label for design in designs)
        return NoSuchCardError(f"No card is called '{selector}'.", remedy=suggest(selector, names))

    try:
        expression = Expression(selector, designs)
    except DesignError:
        if _OPERATORS.search(selector) or (
            re.search(r" and | or |^not ", selector) and "Did" not in unknown().remedy
        ):
            raise
        raise unknown() from None
    if expression.constant is not None:  # a name in quotes, or a number
        found = [design for design in designs if design.name == expression.constant]
        if not found:
            raise unknown()
        return found
    found = [design for design in designs if expression.holds(design)]
    if not found and not allow_none:
        raise DesignError(f"No card matches: {selector}", remedy=expression.hint(designs))
    return found


def _in_row(designs: list[Design], row: int, list_id: str | None) -> list[Design]:
    found = [design for design in designs if design.row == row and list_id in (None, design.list_id)]
    if len(found) > 1:
        raise DesignError(
            f"Several lists have a row {row}.", remedy=f"Say which: row {row} of {found[0].list_id}"
        )
    if not found:
        cause = f"There is no card in row {row}" + (f" of '{list_id}'." if list_id else ".")
        raise DesignError(cause, remedy="`designkit cards` shows each card's row.")
    return found


def selector_for(project: Project, design: Design) -> str:
    """A selector for this design alone: its name, or its row where the name is blank or shared."""
    if design.name == design.label and sum(other.label == design.name for other in project.designs) == 1:
        return design.name
    return f"row {design.row}" + (f" of {design.list_id}" if len(project.lists) > 1 else "")
