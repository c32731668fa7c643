"""The cards on which a design is likeliest to fail."""

from collections.abc import Sequence

from designkit.project import Design

_MOST_LONG, _MOST_KINDS = 5, 6
_LARGEST_COUNT = 6  # digits


def hard_cases(
    designs: Sequence[Design],
    printed: Sequence[str],
    counted: Sequence[str] = (),
    sorting: Sequence[str] = (),
) -> dict[Design, str]:
    """Each with the reason. The columns are those that are printed, that repeat an icon, and that choose."""

    def cell(design: Design, column: str) -> str:
        return design.cells.get(column, "").strip()

    def room(design: Design, column: str) -> int:
        return len(cell(design, column)) + 20 * cell(design, column).count("\n")

    def count(design: Design, column: str) -> int:
        return int(text) if (text := cell(design, column)).isdecimal() and len(text) < _LARGEST_COUNT else 0

    cases: dict[Design, str] = {}
    longest = {column: max(designs, key=lambda design: room(design, column)) for column in printed}
    for column in sorted(longest, key=lambda column: -room(longest[column], column))[:_MOST_LONG]:
        if room(longest[column], column) > min(room(design, column) for design in designs):
            cases.setdefault(longest[column], f"Longest {column}")
    for column in counted:
        cases.setdefault(max(designs, key=lambda design: count(design, column)), f"Most {column}")
    if printed:
        cases.setdefault(min(designs, key=lambda design: sum(room(design, c) for c in printed)), "Emptiest")
    for column in sorting:
        shown = {cell(design, column).lower() for design in cases}
        kinds = {cell(design, column).lower(): design for design in reversed(designs)}
        for kind in [kind for kind in reversed(kinds) if kind not in shown][:_MOST_KINDS]:
            cases.setdefault(
                kinds[kind], f"{column}: {cell(kinds[kind], column)}" if kind else f"No {column}"
            )
    return cases or {designs[0]: "First card"}
