"""CSV and other delimited text, split so that joining the pieces gives back the very same text.

Python's `csv` discards quotes and line ends, so it cannot change one cell and leave the rest.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from designkit.errors import DesignError, place
from designkit.project import limits
from designkit.project.reader.formats.decoding import BOM
from designkit.project.reader.guessing.header_names import is_usual_header

SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "pipe"}

_PREAMBLE = re.compile(rf'{BOM}*(?:"?sep=(.)"?[,;\t ]*(?:\r*\n|\r))?', re.IGNORECASE)
_LINE = re.compile(r"([^\r\n]*)(\r{0,2}\n|\r|\Z)")
_QUOTED = r'"(?:[^"]++|"")*+"'
_BACKSLASHED = r'"(?:[^"\\\r\n]++|\\.)*+"'
_WHOLLY_QUOTED = re.compile(_QUOTED)
_WHOLLY_BACKSLASHED = re.compile(_BACKSLASHED)


@dataclass
class CsvRecord:
    fields: list[str]  # as they stand in the file, with their quotes and padding
    end: str
    line: int
    open_quote: bool = False


def preamble(text: str) -> tuple[str, str | None]:
    """What stands before the first row, and the separator if Excel's `sep=` line names one."""
    found = _PREAMBLE.match(text)
    assert found
    return found[0], found[1]


def records(text: str, separator: str) -> Iterator[CsvRecord]:
    mark = re.escape(separator)
    field = re.compile(
        rf" *+(?:{_QUOTED}|{_BACKSLASHED}) *+(?=[{mark}\r\n]|\Z)"
        rf'| *+"[^"\r\n{chr(9)}]*+"[^{mark}\r\n]*+'  # "Speech," she said
        rf'|(?P<open> *+")?[^{mark}\r\n]*+'
    )
    position = len(preamble(text)[0])
    line = 1 + bool(text[:position].strip(BOM))
    while position < len(text):
        start, rest, open_quote = position, _match(_LINE, text, position), False
        if '"' not in rest[1]:
            fields = rest[1].split(separator)
        else:
            fields = []
            while True:
                found = _match(field, text, position)
                fields.append(found[0])
                open_quote |= bool(found["open"])
                position = found.end() + 1
                if not text.startswith(separator, found.end()) or len(fields) > limits.CELLS:
                    break
            rest = _match(_LINE, text, found.end())
        position = rest.end()
        yield CsvRecord(fields, rest[2], line, open_quote)
        line += max(1, text.count("\n", start, position) or text.count("\r", start, position))


def joined(text: str, edited: Iterable[CsvRecord], separator: str) -> str:
    """The text, with these records in place of its own."""
    return preamble(text)[0] + "".join(separator.join(record.fields) + record.end for record in edited)


def _match(pattern: re.Pattern[str], text: str, position: int) -> re.Match[str]:
    found = pattern.match(text, position)
    assert found  # each of the patterns can match nothing
    return found


def unquote(field: str) -> str:
    text = field.strip(" ")
    if text.startswith('"'):
        if _WHOLLY_QUOTED.fullmatch(text):
            return text[1:-1].replace('""', '"')
        if _WHOLLY_BACKSLASHED.fullmatch(text):
            return text[1:-1].replace('\\"', '"')
    return text


def quote(cell: str, separator: str, always: bool = False) -> str:
    if always or any(mark in cell for mark in (separator, '"', "\r", "\n")):
        return '"' + cell.replace('"', '""') + '"'
    return cell


def pick_separator(text: str, path: Path, chosen: str | None) -> str:
    if chosen is None:
        return preamble(text)[1] or _guess_separator(text[:200_000], path)
    named = {name: mark for mark, name in SEPARATORS.items()} | {"\\t": "\t"}
    separator = named.get(chosen.lower(), chosen)
    if len(separator) != 1 or separator in '"\r\n ':
        remedy = "Give comma, semicolon, tab, pipe, or one character."
        raise DesignError(f"'{chosen}' cannot be a separator.", place(path), remedy)
    return separator


def _guess_separator(text: str, path: Path) -> str:
    """The separator that reveals known headers, or else that cuts the most rows alike."""

    def score(separator: str) -> tuple[int, float, int]:
        rows = [row for row in islice(records(text, separator), 300) if "".join(row.fields).strip()]
        split = [row.fields[: limits.COLUMNS] for row in rows if len(row.fields) > 1]
        if not split:
            return 0, 0, 0
        known = max(sum(is_usual_header(unquote(field)) for field in row) for row in split[:30])
        width, alike = Counter(map(len, split)).most_common(1)[0]
        torn = sum(any(unquote(field).count('"') % 2 for field in row) for row in split)
        share = (len(split) + alike - torn) / len(rows) / 2
        return min(known, 2) if known > 1 or share > 0.3 else 0, share, width

    scores = {separator: score(separator) for separator in SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    if scores[best] > (0, 0.5, limits.CELLS):
        return best
    # One column. A comma in it is then part of the text, so take a separator that splits nothing.
    usual = "\t" if path.suffix.lower() == ".tsv" else ","
    return next((mark for mark in (usual, ";", "\t", "|") if not scores[mark][2]), usual)
