"""Numbers, counts and ranges, as people type them."""

import re
from collections.abc import Iterable
from functools import lru_cache

from designkit.errors import UsageError
from designkit.project.model import Range, Value

_PLAIN = str.maketrans("−–－＋．，", "---+.,")
_WHOLE = re.compile(r"[+-]?\d{1,30}")
_FRACTION = re.compile(r"[+-]?(\d{1,30}[.,]|\.)\d{1,30}")
_EXPONENT = re.compile(r"[+-]?\d([.,]\d{1,20})?[eE][+-]\d\d?")  # with its sign, or 1e5000 could be a colour
_SERIES = re.compile(r"\d+(,\d+){2,}")
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")  # a thousand, or one?
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([.,'’ \xa0\u202f])\d{3}(?:\2\d{3}){0,8})(?:(?!\2)[.,](\d{1,30}))?")
_COUNT = re.compile(r"['x×*]?\s*(.+?)\s?(?:x|×|cop(?:y|ies)|cards?|pcs\.?|szt\.?|stk\.?|db)?", re.IGNORECASE)
_END = r"\s*([+-]?(?:\d{1,15}(?:\.\d{1,15})?|\.\d{1,15})%?)?\s*"
_RANGE = re.compile(rf"{_END}(\.\.){_END}|{_END}")


class ShownNumber(str):
    """A workbook's cell as its format shows it, such as `25%`. `float()` still gives the number."""

    plain: str

    def __new__(cls, shown: str, plain: str = "") -> "ShownNumber":
        cell = super().__new__(cls, shown)
        cell.plain = plain
        return cell

    def __float__(self) -> float:
        return float(self.plain)


@lru_cache(maxsize=4096)
def cell_value(cell: str, decimal: str = ".") -> Value:
    """What rules see. The decimal mark matters only where a number could be read both ways."""
    if not cell:
        return None
    if not cell[-1].isdecimal():
        return cell
    text = cell if cell.isascii() else cell.translate(_PLAIN)
    if _WHOLE.fullmatch(text):
        return int(text)
    is_fraction = _FRACTION.fullmatch(text) and (decimal in text or not _AMBIGUOUS.fullmatch(text))
    if is_fraction or _EXPONENT.fullmatch(text):
        number = float(text.replace(",", "."))
    elif grouped := _GROUPED.fullmatch(text):
        number = float(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}")
    else:
        return cell
    return int(number) if number.is_integer() else number


def is_number(cell: str) -> bool:
    return isinstance(cell_value(cell), int | float)


def is_ambiguous(cell: str) -> bool:
    return bool(_AMBIGUOUS.fullmatch(cell))


def is_series(cell: str) -> bool:
    return "," in cell and bool(_SERIES.fullmatch(cell)) and not is_number(cell)


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks in the numbers that can be read only one way."""
    clear = (cell for cell in cells if _FRACTION.fullmatch(cell) and not is_ambiguous(cell))
    return {"," if "," in cell else "." for cell in clear}


def count_value(cell: str, decimal: str = ".") -> int | float | None:
    """The number in `3`, `3.0`, `3x` or `x3`; None for a blank or a word."""
    if cell.isdecimal() and len(cell) < 10:
        return int(cell)
    text = " ".join(cell[:80].split())
    if re.fullmatch(r"-?\d{31,}|-?\d(\.\d+)?e\+?\d\d?", text, re.IGNORECASE):
        return float(text)
    found = _COUNT.fullmatch(text)
    value = cell_value(found[1], decimal) if found else None
    return None if isinstance(value, str) else value


def parse_range(text: str) -> Range:
    """`40..60`, `..5%`, `3..`, or one number. Whole ends come back as ints."""
    found = _RANGE.fullmatch(" ".join(text.split()))
    ends = [] if not found else [found[1], found[3]] if found[2] else [found[4]] * 2
    if not any(ends):
        raise UsageError(
            f"'{text}' is not a number or a range.", remedy="Write it like 4, 2..6, 3.. or ..0.05"
        )
    low, high = (_end(end) if end else None for end in ends)
    if low is not None and high is not None and low > high:
        raise UsageError(f"The range '{text}' runs backwards.", remedy=f"Write {ends[1]}..{ends[0]}")
    return Range(low, high)


def _end(text: str) -> float:
    number = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    return int(number) if number.is_integer() else number
