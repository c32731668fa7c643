"""Telling a row of headers from the titles above it and the cards below."""

import re
from collections.abc import Sequence

from designkit.errors import DesignError
from designkit.project.model import column_letter
from designkit.project.numbers import count_value, is_number
from designkit.project.reader.guessing.cells import is_file, is_sentence
from designkit.project.reader.guessing.header_names import (
    count_rank,
    is_key_header,
    is_usual_header,
    name_rank,
    names_deck,
)
from designkit.project.reader.guessing.notes import ReadingNotes

Cells = Sequence[str]
Numbered = tuple[int, Cells]  # a row, after its number

_LOOK_AHEAD = 100  # filled rows in which to look for the first header
_NO_COMMENT = re.compile(r"# ?\d*|#\d.*|#([\da-fA-F]{3}){1,2}|#[\da-fA-F]{8}|#[A-Z/0]+[!?]|#N/A")


def filled(cells: Cells) -> int:
    return sum(map(bool, cells))


def is_comment(cell: str) -> bool:
    """It starts with `//` or `#`, and is no number, colour or spreadsheet's error."""
    return cell.startswith(("#", "//")) and not _NO_COMMENT.fullmatch(cell)


def _is_clear_header(cells: Cells) -> bool:
    """The row has a header for names or counts among others, and is not like `Title: Pond, Cards: 54`."""
    known = [cell for cell in set(cells) if is_usual_header(cell)]
    if len(known) < 2 or not any(map(is_key_header, known)):
        return False
    if is_comment(cells[0]) and not is_usual_header(cells[0].lstrip("#/ ")):
        return False
    has_both = any(map(name_rank, known)) and any(map(count_rank, known))
    return not any(map(is_number, cells)) or (has_both and not any(cell.endswith(":") for cell in cells))


def first_header(rows: Sequence[Numbered], remarks: ReadingNotes) -> int:
    rows = rows[:_LOOK_AHEAD]
    for index, (number, cells) in enumerate(rows):
        # A row of labels over groups of columns has fewer cells than the header under it.
        under = rows[index + 1][1] if index + 1 < len(rows) else ()
        if _is_clear_header(cells) and not (filled(under) > filled(cells) and _is_clear_header(under)):
            return number

    if hashed := _header_in_comment(rows):
        return hashed
    rows = [
        row for row in rows if not is_comment(row[1][0]) or is_key_header(row[1][0].lstrip("#/ "))
    ] or rows
    usual = sorted(filled(cells) for _, cells in rows)[len(rows) * 2 // 3]
    wide = [row for row in rows if filled(row[1]) * 2 > usual]
    named = (row for row in wide[:20] if any(map(is_key_header, row[1])) and not any(map(is_number, row[1])))
    number, cells = max(named, key=lambda row: min(filled(row[1]), usual), default=wide[0])
    if filled(cells) == 1 and _is_clear_header(re.split("[,;\t|]", "".join(cells))):
        remedy = "Split it with Text to Columns in your spreadsheet, and save it again."
        raise DesignError("Each row is packed into one cell.", remarks.origin.place(number), remedy)
    # On its side, a table has its other headers below `Name`, each once.
    down = [row[1][0] for row in wide]
    known = {cell for cell in down if is_usual_header(cell) and not name_rank(cell)}
    if len(cells) > 2 and any(map(name_rank, down[:2])) and (len(known) + 1) * 2 > len(down) > 1:
        raise DesignError(
            "The cards run across the sheet, one to a column.",
            remarks.origin.place(number),
            "Give each card a row: copy the table, then Paste Special with Transpose.\n"
            f"If each row is a card after all, say --header {number}",
        )
    if any(map(is_key_header, cells)):
        return number
    below = [row[1] for row in wide if row[0] > number]
    if _is_like_cards(cells, below):
        raise _no_header(number, cells, below, remarks)
    if not any(is_usual_header(cell) or names_deck(cell) for cell in cells) and not _labels_sentences(
        cells, below
    ):
        text = (
            f"This row was taken for the header. If it is a card, say --header 0; if not, --header {number}."
        )
        remarks.warn(text, number)
    return number


def _labels_sentences(cells: Cells, below: list[Cells]) -> bool:
    """One of its cells is a word or two above a column of sentences."""
    return len(below) > 1 and any(
        cell and not is_sentence(cell) and all(is_sentence("".join(row[at : at + 1])) for row in below)
        for at, cell in enumerate(cells)
    )


def _header_in_comment(rows: Sequence[Numbered]) -> int | None:
    """`#kind, power, text`: a comment with a word for each column, above rows that have no other header."""
    body = [row for row in rows if not is_comment(row[1][0])]
    if not body or sum(map(is_usual_header, body[0][1])) * 2 > filled(body[0][1]):
        return None
    width = sorted(len(cells) for _, cells in body)[len(body) // 2]
    for number, cells in reversed([row for row in rows if row[0] < body[0][0]]):
        are_words = not any(is_number(cell) or is_sentence(cell) for cell in cells)
        if are_words and filled(cells) >= max(2, width):
            is_known = any(is_usual_header(cell.lstrip("#/ ")) for cell in cells)
            if is_known or _is_like_cards(body[0][1], [row[1] for row in body[1:]]):
                return number
    return None


def _is_like_cards(cells: Cells, below: list[Cells]) -> bool:
    """Headers are words that do not come again below them."""
    numbers = sum(count_value(cell) is not None for cell in cells)
    if sum(map(is_usual_header, cells)) > numbers:
        return False
    repeats = (
        sum(index < len(row) and row[index] == cell for row in below)
        for index, cell in enumerate(cells)
        if cell
    )
    return bool(numbers) or any(map(is_file, cells)) or max(repeats) > 1


def _no_header(number: int, cells: Cells, below: list[Cells], remarks: ReadingNotes) -> DesignError:
    """Numbers before the names that do not count up are copies. Any other column of them may be a cost."""
    names = [at for at, cell in enumerate(cells) if cell and count_value(cell) is None and not is_file(cell)]
    flags = " ".join(["--header 0", *(f"--name-column {column_letter(at)}" for at in names[:1])])
    leading = [count_value(row[0]) for row in (cells, *below)]
    if leading[0] is not None and names[:1] == [1] and leading != list(range(1, len(leading) + 1)):
        flags += " --count-column A"
    else:
        flags += (
            "\nEach row is then one card. If a column holds the copies, give its letter to --count-column."
        )
    return DesignError(
        "The list has no header: its first row looks like a card.",
        remarks.origin.place(number),
        f"Add a row that names the columns, or say which is which: {flags}\n"
        f"If this row is the header after all, say --header {number}.",
    )


def starts_table(cells: Cells, first: Cells, apart: bool) -> bool:
    """Whether a row under the `first` header is another. `apart`: it follows a blank row or a heading."""
    if any(map(str.isdecimal, cells)):
        return False
    if not apart:
        keys = [cell for cell in cells if is_key_header(cell)]
        found = len(keys) > 1 and any(map(name_rank, keys)) and any(map(count_rank, keys))
    else:
        # `btitle` under `title`: one-word cells, with the names' header and a letter more among them.
        names = [above.casefold() for above in first if name_rank(above) > 1]
        words = [cell.casefold() for cell in cells if cell]
        echo = any(name in (word, word[1:], word[:-1]) for word in words for name in names)
        is_known = _is_clear_header(cells) and any(
            name_rank(cell) > 1 or cell in first for cell in cells if cell
        )
        found = len(words) > 1 and (is_known or (echo and all(len(word.split()) < 3 for word in words)))
    return found and all(count_value(cell) is None for cell in cells)
