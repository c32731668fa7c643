"""Which column holds the names, and which the counts."""

from itertools import pairwise

from designkit.errors import DesignError, suggest
from designkit.source import vocabulary
from designkit.source.model import column_key, column_letter
from designkit.source.numbers import count_value, is_number
from designkit.source.tables import Remarks, Table, is_file

_LONGEST_NAME = 40


def chosen_column(table: Table, wanted: str) -> str | None:
    """The column that the designer named, by its header or its letter."""
    for header in table.columns:
        if header == wanted:
            return header
    for header in table.columns:
        if column_key(header) == column_key(wanted) != "":
            return header
    if wanted.lower() in ("", "none"):
        return None
    for header, index in table.columns.items():
        if column_letter(index) == wanted.upper():
            return header
    where = table.origin.place(table.header_row or None)
    raise DesignError(f"There is no column '{wanted}'.", where, suggest(wanted, table.columns))


def guess_name(table: Table, count: str | None) -> str | None:
    others = [header for header in table.columns if header != count]
    named = [header for header in others if vocabulary.name_rank(header)]
    if named:
        # "Card" or "Nombre" over numbers is a serial number or a count, if another column can be the name.
        best = max(named, key=lambda header: (_is_wordy(table.column(header)), vocabulary.name_rank(header)))
        if _is_wordy(table.column(best)) or not vocabulary.may_be_count(best):
            return best

    def merit(header: str) -> tuple[bool, float]:
        cells = table.column(header)
        coded = sum(any(map(str.isdigit, cell)) and " " not in cell for cell in cells) * 2 > len(cells)
        return not coded, min(len(set(cells)) / len(table.rows), 0.7)

    short = [header for header in others if _could_be_names(table.column(header))]
    return max(short, key=merit, default=named[0] if named else None)


def _is_wordy(cells: list[str]) -> bool:
    return sum(not is_number(cell) for cell in cells) * 2 > len(cells)


def _could_be_names(cells: list[str]) -> bool:
    fit = sum(len(cell) <= _LONGEST_NAME and not is_file(cell) and cell[-1] not in ".?" for cell in cells)
    return _is_wordy(cells) and fit >= 0.8 * len(cells)


def guess_count(table: Table, taken: str | None) -> str | None:
    """The column whose header says that it is the count."""
    ranks = {}
    for header in table.columns:
        rank, cells = vocabulary.count_rank(header), table.column(header)
        numbers = sum(count_value(cell) is not None for cell in cells)
        if header != taken and rank and (rank > 1 or numbers * 2 > len(cells)):
            ranks[header] = (numbers > 0, rank)
    if not ranks:
        return None
    first, *rivals = (header for header, rank in ranks.items() if rank == max(ranks.values()))
    rivals += [
        header for header in table.columns if header == f"{first} 2" and _is_beside(table, first, header)
    ]
    for rival in rivals:
        if (
            table.column(rival)
            and table.column(rival) != table.column(first)
            and _is_beside(table, first, rival)
        ):
            raise DesignError(
                f"Both '{first}' and '{rival}' could be the number of copies.",
                table.origin.place(table.header_row),
                f'Say which: --count-column "{first}", or count = "{first}" under [cards] in game.toml.',
            )
    return first


def _is_beside(table: Table, first: str, second: str) -> bool:
    """No empty column parts them, as one would a summary from the cards."""
    return set(range(table.columns[first], table.columns[second])) <= set(table.columns.values())


def doubtful_count(table: Table, name: str | None, remarks: Remarks) -> str | None:
    """A column such as `Number` or `#`, if its cells behave like counts. Either way the designer is told."""
    for header in table.columns:
        cells = table.column(header)
        numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 4]
        if header == name or not numbers or len(numbers) < 0.8 * len(cells):
            continue
        where = table.origin.place(table.header_row, table.columns[header])
        serial = len(numbers) > 1 and sum(b == a + 1 for a, b in pairwise(numbers)) * 2 >= len(numbers)
        if vocabulary.may_be_count(header) and not serial and _is_like_counts(table, header, name, numbers):
            remarks.warnings.append(
                f"{where}: '{header}' was taken for the number of copies. If it is not, say --count-column none."
            )
            return header
        if vocabulary.mentions_count(header) or (vocabulary.may_be_count(header) and not serial):
            remarks.warnings.append(
                f"{where}: Each row is one card. If '{header}' is the number of copies, "
                f'say --count-column "{header}".'
            )
    return None


def _is_like_counts(table: Table, header: str, name: str | None, numbers: list[int]) -> bool:
    """Serial numbers fill every row and never repeat; ranks go with suits, or show in the names."""
    if name is None or any(map(vocabulary.is_suit, table.columns)):
        return False
    if any(row.cells[header] in row.cells[name].split() for row in table.rows):
        return False
    return len(set(numbers)) < len(numbers) or len(numbers) * 2 <= len(table.rows)
