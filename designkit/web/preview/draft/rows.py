"""One id for each row of a list, which it keeps while the file is sorted, edited and added to.

A row is known by all its cells. Where two rows fit equally well, neither gets the id.
"""

import secrets
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import TypeVar

from designkit.project import Design, Project

_Member = TypeVar("_Member")


@dataclass(frozen=True)
class RowRecord:
    list_id: str
    name: str
    count: int
    cells: dict[str, str]
    name_column: str | None
    count_column: str | None


@dataclass
class RowIndex:
    present: dict[str, RowRecord] = field(default_factory=dict)  # in the files' order
    missing: dict[str, RowRecord] = field(default_factory=dict)  # gone from the files, and may come back

    def follow(self, project: Project, keep: Collection[str]) -> dict[str, Design]:
        """Give each design an id. Rows in `keep` that have gone are remembered, unless they are in doubt."""
        missing = {row_id: row for row_id, row in self.missing.items() if row_id in keep}
        present: dict[str, RowRecord] = {}
        doubtful: set[str] = set()
        for cards in project.lists:
            new = [
                RowRecord(cards.id, d.name, d.count, dict(d.cells), cards.name_column, cards.count_column)
                for d in cards.designs
            ]
            old = {row_id: row for row_id, row in self.present.items() if row.list_id == cards.id}
            ids, unsure = _match(old, missing, new)
            doubtful |= unsure
            present |= {ids.get(at) or secrets.token_hex(8): row for at, row in enumerate(new)}
        known = (missing | self.present).items()
        self.missing = {i: row for i, row in known if i in keep and i not in present and i not in doubtful}
        self.present = present
        return dict(zip(present, project.designs, strict=True))

    def recount(self, row_id: str, count: int) -> None:
        """Note a count that we wrote, since rows that differ only in their counts are told apart by them."""
        self.present[row_id] = replace(self.present[row_id], count=count)


@dataclass(frozen=True)
class _Comparable:
    """A row, split by what the old and the new version of its list have in common."""

    name: str
    count: int
    shared: tuple[str, ...]  # the cells in columns that both versions have, without the name and the count
    unshared: tuple[str, ...]


def _match(
    old: Mapping[str, RowRecord], missing: Mapping[str, RowRecord], new: Sequence[RowRecord]
) -> tuple[dict[int, str], set[str]]:
    """The old id of each new row that has one, by position; and the old ids that are in doubt."""
    before, after = _comparable(list(old.values()), new)
    pairs, unsure_old, unsure_new = _unchanged(before, after)
    old_ids = list(old)
    ids = {to: old_ids[at] for at, to in pairs.items()}

    free = [at for at in range(len(new)) if at not in ids and at not in unsure_new]
    returning = _grouped((_all_cells(new[at]), at) for at in free)
    for cells, row_ids in _grouped((_all_cells(row), i) for i, row in missing.items()).items():
        if len(row_ids) == len(returning[cells]) == 1:
            ids[returning[cells][0]] = row_ids[0]

    old_clues = _clues(before, {at: at for at in pairs}, unsure_old)
    new_clues = _clues(after, {to: at for at, to in pairs.items()}, {*ids, *unsure_new})
    backwards = _candidates(new_clues, old_clues)
    for at, fitting in _candidates(old_clues, new_clues).items():
        if len(fitting) == 1 and backwards[to := min(fitting)] == {at}:
            ids[to] = old_ids[at]
        else:
            unsure_old.add(at)
    return ids, {old_ids[at] for at in unsure_old}


def _all_cells(row: RowRecord) -> Hashable:
    return row.list_id, row.count, frozenset(c for c in row.cells.items() if c[0] != row.count_column)


def _comparable(
    old: Sequence[RowRecord], new: Sequence[RowRecord]
) -> tuple[list[_Comparable], list[_Comparable]]:
    """Columns are paired by header, or by position where a header has been renamed."""
    columns: dict[str, str] = {}
    compared: dict[str, str] = {}
    if old and new:
        was, now = old[0], new[0]
        columns = {header: header for header in was.cells if header in now.cells}
        if len(was.cells) == len(now.cells):
            headers = zip(was.cells, now.cells, strict=True)
            columns |= {a: b for a, b in headers if a not in columns and b not in columns}
        names = (was.name_column, now.name_column)
        compared = {
            a: b
            for a, b in columns.items()
            if a != was.count_column and b != now.count_column and (a, b) != names
        }

    def split(row: RowRecord, shared: Iterable[str], paired: Collection[str]) -> _Comparable:
        rest = (cell for h, cell in row.cells.items() if h not in paired and h != row.count_column)
        return _Comparable(row.name, row.count, tuple(row.cells.get(h, "") for h in shared), tuple(rest))

    return (
        [split(row, compared, columns) for row in old],
        [split(row, compared.values(), columns.values()) for row in new],
    )


def _unchanged(
    old: Sequence[_Comparable], new: Sequence[_Comparable]
) -> tuple[dict[int, int], set[int], set[int]]:
    """Pair rows whose cells are the same, apart from the count. Also gives the old and new rows in doubt."""

    def interchangeable(was: list[int], now: list[int]) -> bool:
        alike = len({old[at].unshared for at in was}) == len({new[at].unshared for at in now}) == 1
        return alike and len(was) == len(now)

    pairs: dict[int, int] = {}
    unsure_old: set[int] = set()
    unsure_new: set[int] = set()
    groups = _grouped(((row.name, row.shared), at) for at, row in enumerate(new))
    for cells, was in _grouped(((row.name, row.shared), at) for at, row in enumerate(old)).items():
        now = groups[cells]
        recounted = sorted(old[at].count for at in was) != sorted(new[at].count for at in now)
        if recounted and interchangeable(was, now):
            pairs.update(zip(was, now, strict=True))
            continue
        by_count = _grouped((new[at].count, at) for at in now)
        for count, twins in _grouped((old[at].count, at) for at in was).items():
            if interchangeable(twins, by_count[count]):
                pairs.update(zip(twins, by_count.pop(count), strict=True))
        if (left := [at for at in was if at not in pairs]) and any(by_count.values()):
            unsure_old.update(left)
            unsure_new.update(*by_count.values())
    return pairs, unsure_old, unsure_new


def _clues(
    rows: Sequence[_Comparable], paired: Mapping[int, int], settled: Collection[int]
) -> dict[Hashable, list[int]]:
    """The unpaired rows, by each thing that an edited row would still have in common with its old version."""
    names = Counter(row.name for row in rows)
    cells = Counter(cell for row in rows for cell in enumerate(row.shared))

    def clues(row: _Comparable, neighbours: Hashable) -> Iterator[Hashable]:
        if row.name and names[row.name] == 1:
            yield "same name", row.name
        if any(cells[at, cell] == 1 and any(map(str.isalpha, cell)) for at, cell in enumerate(row.shared)):
            yield "renamed, with a text of its own", row.shared
        whole = (row.name, *row.shared)
        for at in range(len(whole)):
            yield "one cell changed in place", neighbours, row.count, at, whole[:at] + whole[at + 1 :]

    return _grouped(
        (clue, at)
        for above, below in pairwise([-1, *sorted(paired), len(rows)])
        for at in range(above + 1, below)
        if at not in settled
        for clue in clues(rows[at], (paired.get(above), paired.get(below)))
    )


def _candidates(
    ours: Mapping[Hashable, list[int]], theirs: Mapping[Hashable, list[int]]
) -> dict[int, set[int]]:
    """For each of our rows, those of theirs that share a clue with it. Two are enough to show a doubt."""
    found: dict[int, set[int]] = defaultdict(set)
    for clue in ours.keys() & theirs.keys():
        for at in ours[clue]:
            found[at].update(theirs[clue][:2])
    return found


def _grouped(members: Iterable[tuple[Hashable, _Member]]) -> defaultdict[Hashable, list[_Member]]:
    groups = defaultdict(list)
    for key, member in members:
        groups[key].append(member)
    return groups
