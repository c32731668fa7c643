"""Notes and warnings about how a sheet was read."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from designkit.project.model import Origin, column_letter

_MOST_ALIKE = 3  # warnings of one cause that are told one by one
_MOST_RUNS = 20


@dataclass
class ReadingNotes:
    origin: Origin
    guesses: list[str]
    warnings: list[str]
    rows_left_out: dict[int, str] = field(default_factory=dict)  # and why
    other_left_out: list[str] = field(default_factory=list)
    _by_cause: dict[str, list[tuple[int, str]]] = field(default_factory=dict)

    def warn(self, text: str, row: int, column: int | None = None) -> None:
        """Warnings that differ only in what they quote have one cause."""
        cause = re.sub(r"'.*'", "", text, flags=re.DOTALL)
        self._by_cause.setdefault(cause, []).append(
            (row, f"{self.origin.place(row or None, column)}: {text}")
        )

    def left_out(self) -> Iterator[str]:
        rows = self.rows_left_out
        for reason in dict.fromkeys(rows[number] for number in sorted(rows)):
            yield f"{name_rows(number for number in rows if rows[number] == reason)} ({reason})"
        yield from dict.fromkeys(self.other_left_out)

    def told_once(self) -> tuple[str, ...]:
        """The warnings, with one for all of a cause where there are many."""
        told = list(self.warnings)
        for alike in self._by_cause.values():
            if len(alike) > _MOST_ALIKE:
                told.append(f"{alike[0][1]} The same goes for {name_rows({row for row, _ in alike[1:]})}.")
            else:
                told += [text for _, text in alike]
        return tuple(told)


def runs(numbers: Iterable[int]) -> list[list[int]]:
    """The numbers in unbroken runs: [1, 2, 3], [9]."""
    return [[n for _, n in run] for _, run in groupby(enumerate(sorted(numbers)), lambda at: at[1] - at[0])]


def name_rows(numbers: Iterable[int]) -> str:
    """`row 4`, or `rows 1–3, 9`."""
    found = runs(numbers)
    shown = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in found[:_MOST_RUNS]]
    plural = "s" * (len(found) > 1 or len(found[0]) > 1)
    return f"row{plural} {', '.join(shown)}{', …' * (len(found) > _MOST_RUNS)}"


def row_ranges(numbers: Iterable[int]) -> str:
    """`1..3,9`, as --skip-rows takes them."""
    return ",".join(f"{run[0]}..{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs(numbers))


def name_columns(indexes: Iterable[int]) -> str:
    """`column D`, or `columns D, E, H–Z`."""
    found = [[column_letter(index) for index in run] for run in runs(indexes)]
    shown = [f"{run[0]}–{run[-1]}" if len(run) > 3 else ", ".join(run) for run in found[:_MOST_RUNS]]
    return f"column{'s' * (len(found) > 1 or len(found[0]) > 1)} {', '.join(shown)}"
