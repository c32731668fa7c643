"""Which column holds the names, and which the counts."""

from itertools import pairwise

from designkit.errors import DesignError, suggest
from designkit.project.model import Reading, column_key, column_letter
from designkit.project.numbers import count_value, is_number
from designkit.project.reader.guessing import header_names
from designkit.project.reader.guessing.cells import is_machine_text, tick
from designkit.project.reader.guessing.notes import ReadingNotes
from designkit.project.reader.guessing.tables import Table
from designkit.shell import shell_word

_LONGEST_NAME = 40
_VARIED = 0.7  # the share of different cells from which a column is as good as any for names


def key_columns(
    table: Table, reading: Reading, is_first: bool, remarks: ReadingNotes
) -> tuple[str | None, str | None]:
    """The headers of the names and of the counts."""
    said: dict[str, str | None] = {}
    for role, wanted in (("name", reading.name_column), ("count", reading.count_column)):
        if wanted is None:
            continue
        if (header := _find(table, wanted)) or wanted.lower() in ("", "none"):
            said[role] = header
        elif is_first:  # a later table may call it something else
            where = table.origin.place(table.header_row or None)
            raise DesignError(f"There is no column '{wanted}'.", where, suggest(wanted, table.columns))
    count = said["count"] if "count" in said else _guess_count(table, said.get("name"))
    name = said["name"] if "name" in said else _guess_name(table, count)
    if count is None and "count" not in said:
        count = _doubtful_count(table, name, remarks)
    return name, count


def _find(table: Table, wanted: str) -> str | None:
    """A column by its header, its key or its letter."""
    by_key = {column_key(header): header for header in reversed(table.columns) if column_key(header)}
    by_letter = {column_letter(index): header for header, index in table.columns.items()}
    return (
        wanted if wanted in table.columns else by_key.get(column_key(wanted)) or by_letter.get(wanted.upper())
    )


def _guess_name(table: Table, count: str | None) -> str | None:
    others = {header: table.column(header) for header in table.columns if header != count}

    def certainty(header: str) -> tuple[bool, int, bool]:
        return _is_mostly_text(others[header]), header_names.name_rank(header), column_key(header) == "name"

    best = max(filter(header_names.name_rank, others), key=certainty, default=None)
    # "Card" or "Nombre" over numbers is a serial number or a count, if another column can be the name.
    if best and (_is_mostly_text(others[best]) or not header_names.may_be_count(best)):
        return best

    def score(header: str) -> tuple[bool, float]:
        cells = others[header]
        is_code = sum(any(map(str.isdigit, cell)) and " " not in cell for cell in cells) * 2 > len(cells)
        return not is_code, min(len(set(cells)) / len(table.rows), _VARIED)

    short = [header for header, cells in others.items() if _could_be_names(cells)]
    # A suit or a type that many cards share names none of them.
    short = [
        header for header in short if score(header)[1] == _VARIED or not header_names.is_usual_header(header)
    ]
    return max(short, key=score, default=best)


def _is_mostly_text(cells: list[str]) -> bool:
    return sum(not is_number(cell) for cell in cells) * 2 > len(cells)


def _could_be_names(cells: list[str]) -> bool:
    short = (cell for cell in cells if len(cell) <= _LONGEST_NAME and cell[-1] not in ".?。？")
    fit = sum(not is_machine_text(cell) and (len(cell) == 1 or tick(cell) is None) for cell in short)
    return _is_mostly_text(cells) and fit >= 0.8 * len(cells)


def _guess_count(table: Table, taken: str | None) -> str | None:
    """The column whose header says that it is the count."""
    ranks = {}
    for header in table.columns:
        rank = header_names.count_rank(header) or header_names.count_rank(header.removesuffix(" 2")) * (
            header.removesuffix(" 2") in table.columns  # the same header twice
        )
        if rank and header != taken:
            cells = table.column(header)
            numbers = sum(count_value(cell) is not None for cell in cells)
            if rank > 1 or numbers * 2 > len(cells):
                ranks[header] = (numbers > 0, rank)
    if not ranks:
        return None
    first, *rivals = (header for header, rank in ranks.items() if rank == max(ranks.values()))
    for rival in rivals:
        # An empty column between the two marks the second as part of a summary.
        beside = set(range(table.columns[first], table.columns[rival])) <= set(table.columns.values())
        if beside and table.column(rival) not in ([], table.column(first)):
            raise DesignError(
                f"Both '{first}' and '{rival}' could be the number of copies.",
                table.origin.place(table.header_row),
                f"Say which: --count-column {shell_word(first)} (in game.toml, count under [cards]).",
            )
    return first


def _doubtful_count(table: Table, name: str | None, remarks: ReadingNotes) -> str | None:
    """A column such as `Number` or `#`, if its cells behave like counts. Either way the designer is told."""
    possible = []
    for header in table.columns:
        if header == name or not (header_names.may_be_count(header) or header_names.mentions_count(header)):
            continue
        cells = table.column(header)
        numbers = [
            int(number) for cell in cells if (number := count_value(cell)) is not None and 0 <= number < 100
        ]
        is_serial = len(numbers) > 1 and sum(b == a + 1 for a, b in pairwise(numbers)) * 2 > len(numbers) - 1
        if (
            not numbers
            or len(numbers) < 0.7 * len(cells)
            or (is_serial and len(set(numbers)) > len(cells) / 2)
        ):
            continue
        if (
            header_names.may_be_count(header)
            and not is_serial
            and _is_like_counts(table, header, name, numbers)
        ):
            text = f"'{header}' was taken for the number of copies. If it is not, say --count-column none."
            remarks.warn(text, table.header_row, table.columns[header])
            return header
        possible.append(header)
    if possible:
        either = " or ".join(f"'{header}'" for header in possible[:4])
        flag = f"--count-column {shell_word(possible[0])}"
        text = f"Each row is one card. If {either} is the number of copies, say {flag} (if not, none)."
        remarks.warn(text, table.header_row)
    return None


def _is_like_counts(table: Table, header: str, name: str | None, numbers: list[int]) -> bool:
    """Serial numbers fill every row and never repeat; ranks go with suits, or show in the names."""
    if header_names.is_french_count(header) and header_names.name_rank(name or ""):
        return True
    if name is None or any(map(header_names.is_suit, table.columns)):
        return False
    if sum(row[header] in row[name].split() for row in table.rows) * 4 > len(numbers):
        return False
    if header_names.is_number_header(header) and len(set(numbers)) <= 0.75 * len(numbers):
        return True
    return len(numbers) * 2 <= len(table.rows) and header_names.name_rank(header) > 0  # `card`, mostly blank
