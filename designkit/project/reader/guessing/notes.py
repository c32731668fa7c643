"""Notes and warnings about how a sheet was read."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from designkit.project.model import Origin, column_letter

_MOST_WARNINGS = 12
_MOST_RUNS = 20


@dataclass
class ReadingNotes:
    origin: Origin
    guesses: list[str]
    warnings: list[str]
    rows_left_out: dict[int, str] = field(default_factory=dict)  # and why
    columns_left_out: set[int] = field(default_factory=set)

    def warn(self, text: str, row: int, column: int | None = None) -> None:
        self.warnings.append(f"{self.origin.place(row or None, column)}: {text}")

    def left_out(self) -> Iterator[str]:
        rows = self.rows_left_out
        for reason in dict.fromkeys(rows[number] for number in sorted(rows)):
            yield f"{name_rows(number for number in rows if rows[number] == reason)} ({reason})"
        if letters := [column_letter(index) for index in sorted(self.columns_left_out)]:
            yield f"column{'s' * (len(letters) > 1)} {', '.join(letters)} (notes beside the table)"

    def first_warnings(self) -> tuple[str, ...]:
        more = len(self.warnings) - _MOST_WARNINGS
        if more < 2:
            return tuple(self.warnings)
        return (*self.warnings[:_MOST_WARNINGS], f"{self.origin.place()}: {more} more warnings follow these.")


def runs(numbers: Iterable[int]) -> list[list[int]]:
    """The numbers in unbroken runs: [1, 2, 3], [9]."""
    return [[n for _, n in run] for _, run in groupby(enumerate(sorted(numbers)), lambda at: at[1] - at[0])]


def name_rows(numbers: Iterable[int]) -> str:
    """`row 4`, or `rows 1–3, 9`."""
    found = runs(numbers)
    shown = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in found[:_MOST_RUNS]]
    plural = "s" * (len(found) > 1 or len(found[0]) > 1)
    return f"row{plural} {', '.join(shown)}{', …' * (len(found) > _MOST_RUNS)}"
