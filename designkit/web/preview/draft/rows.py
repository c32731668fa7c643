"""Finding a row again after its list has been saved.

A row is the same only if every cell but its count is, and nothing suggests that another row has taken those
cells. No row is ever matched by likeness.
"""

import hashlib
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from designkit.project import CardList, Design, Project

MOST_VERSIONS = 3  # older versions of lists that are kept for Undo alone


class ListedRow(NamedTuple):
    number: int  # in the spreadsheet; 0 if it is not known
    name: str
    copies: int
    cells: tuple[str, ...]


@dataclass(eq=False)
class ListVersion:
    """A list as it was read once, without its column of counts."""

    id: str
    headers: list[str]
    rows: list[ListedRow]
    sheet: tuple[str, str] | None = None  # the workbook and the sheet, since adding a sheet changes the ids

    @classmethod
    def of(cls, cards: CardList) -> "ListVersion":
        headers = [header for header in cards.headers if header != cards.count_column]
        rows = [ListedRow(d.row, d.name, d.count, tuple(d.cells[h] for h in headers)) for d in cards.designs]
        return cls(
            cards.id, headers, rows, (cards.path.name, sheet) if (sheet := cards.origin.sheet) else None
        )

    def contents(self, headers: Iterable[str]) -> list[tuple[str, ...]]:
        columns = list(map(self.headers.index, headers))
        return [(row.name, *(row.cells[at] for at in columns)) for row in self.rows]


@dataclass(frozen=True)
class Sighting:
    """Where a row last stood beyond doubt."""

    version: ListVersion
    at: int
    successors: int | None = None  # once it is lost: how many rows it may have turned into

    @property
    def row(self) -> ListedRow:
        return self.version.rows[self.at]

    @property
    def cells(self) -> dict[str, str]:
        return dict(zip(self.version.headers, self.row.cells, strict=True))


class _Comparison:
    """Two versions of a list, by the columns that both have."""

    def __init__(self, old: ListVersion, new: ListVersion) -> None:
        self._old, self._new = old, new
        headers = [header for header in old.headers if header in new.headers]
        self._before, self._after = old.contents(headers), new.contents(headers)
        self._novel = len(set(self._after) - set(self._before))
        self._lasting = set(self._before) & set(self._after)

    def follow(self, seen: Sighting) -> Sighting:
        """The row in the new version, or the old sighting marked as lost."""
        at = self._same_row(seen.at)
        # If it turned into another row, it is back only once such a row has gone.
        if at is not None and (not seen.successors or self._novel < seen.successors):
            return Sighting(self._new, at)
        if seen.successors is not None:
            return replace(seen, successors=min(seen.successors, self._novel))
        content = self._before[seen.at]
        is_copied = self._after.count(content) > self._before.count(content)
        return replace(seen, successors=0 if is_copied else self._novel)

    def _same_row(self, at: int) -> int | None:
        name, content = self._old.rows[at].name, self._before[at]
        was = [index for index, row in enumerate(self._old.rows) if row.name == name]
        now = [index for index, row in enumerate(self._new.rows) if row.name == name]
        # Raising the costs of three Strikes gives two of them the cells that another had.
        if Counter(self._before[index] for index in was) != Counter(self._after[index] for index in now):
            return None
        was = [index for index in was if self._before[index] == content]
        now = [index for index in now if self._after[index] == content]
        to = now[0] if len(now) == 1 else self._same_twin(at, was, now)
        if to is None or not self._novel:
            return to
        return to if self._stays(at, to) and not self._may_be_renamed(at, to) else None

    def _same_twin(self, at: int, was: list[int], now: list[int]) -> int | None:
        """Rows with equal cells are told apart by their counts, and then by their order."""
        old, new = [self._old.rows[index] for index in was], [self._new.rows[index] for index in now]
        if len({row.cells for row in old}) > 1 or len({row.cells for row in new}) > 1:
            return None  # they differ in a column that one version lacks
        if sorted(row.copies for row in old) != sorted(row.copies for row in new):
            return at if self._before == self._after else None
        was = sorted(was, key=lambda index: self._old.rows[index].copies)
        return sorted(now, key=lambda index: self._new.rows[index].copies)[was.index(at)]

    def _stays(self, at: int, to: int) -> bool:
        """It has passed no other row, and rows have not gone on one side of it and come on the other."""
        above, below = to - at, (len(self._after) - to) - (len(self._before) - at)
        passed = (set(self._before[:at]) ^ set(self._after[:to])) & self._lasting
        return above * below >= 0 and not passed

    def _may_be_renamed(self, at: int, to: int) -> bool:
        """Whether a new name has pushed it down, or one row more has all its cells but the name."""
        if to > at and self._new.rows[at].name not in {row.name for row in self._old.rows}:
            return True
        before, after = self._nameless
        return after.count(before[at]) > before.count(before[at])

    @cached_property
    def _nameless(self) -> list[list[Hashable]]:
        return [
            [
                (row.copies, *(cell for cell in content if cell != row.name))
                for row, content in zip(version.rows, contents, strict=True)
            ]
            for version, contents in ((self._old, self._before), (self._new, self._after))
        ]


@dataclass
class RowIndex:
    sightings: dict[str, Sighting] = field(default_factory=dict)  # by the rows' ids
    versions: dict[str, ListVersion] = field(default_factory=dict)  # the latest, by the lists' ids

    def follow(self, project: Project, drafted: Sequence[str], undoable: Sequence[str]) -> dict[str, Design]:
        """Give each design an id. Those of the draft and its history stay with their rows, or are lost."""
        self.versions = {cards.id: ListVersion.of(cards) for cards in project.lists}
        comparisons: dict[ListVersion, _Comparison] = {}
        ids: dict[tuple[str, int], str] = {}
        lost: dict[str, Sighting] = {}
        older: set[ListVersion] = set()
        keys = [key for key in dict.fromkeys([*drafted, *undoable]) if key in self.sightings]
        for key in sorted(keys, key=lambda key: (key not in drafted, self.is_lost(key))):
            old = (seen := self.sightings[key]).version
            if old not in comparisons:
                comparisons[old] = _Comparison(old, self.latest(old) or ListVersion(old.id, [], []))
            now = comparisons[old].follow(seen)
            if now.successors is None and ids.setdefault((now.version.id, now.at), key) == key:
                continue
            if key not in drafted and len(older) < MOST_VERSIONS:
                older.add(old)
            if key in drafted or old in older:
                lost[key] = replace(seen, successors=now.successors or 0)

        taken, present = {*drafted, *undoable}, {}
        namesakes: Counter[tuple[str, str]] = Counter()
        for version in self.versions.values():
            for at, row in enumerate(version.rows):
                namesakes[version.id, row.name] += 1
                key = ids.get((version.id, at)) or _new_id(
                    taken, version.id, row.name, namesakes[version.id, row.name]
                )
                present[key] = Sighting(version, at)
        self.sightings = lost | present
        return dict(zip(present, project.designs, strict=True))

    def latest(self, old: ListVersion) -> ListVersion | None:
        same_sheet = (each for each in self.versions.values() if old.sheet and each.sheet == old.sheet)
        return self.versions.get(old.id) or next(same_sheet, None)

    def is_lost(self, key: str) -> bool:
        return key in self.sightings and self.sightings[key].successors is not None

    def recount(self, key: str, count: int) -> None:
        """Note a count that we wrote, since rows that differ only in their counts are told apart by them."""
        seen = self.sightings[key]
        seen.version.rows[seen.at] = seen.row._replace(copies=count)

    def rewrite(self, key: str, header: str, cell: str) -> None:
        """Note a cell that we wrote, so that its row is still known."""
        seen = self.sightings[key]
        seen.version.rows[seen.at] = seen.row._replace(cells=tuple((seen.cells | {header: cell}).values()))

    def is_recounted(self, key: str, was: int, now: Iterable[int]) -> bool:
        """Whether, since a row was lost, some count in its list has gone from `was` to one of `now`."""
        old = self.sightings[key].version
        counts = Counter(row.copies for row in (self.latest(old) or old).rows)
        counts.subtract(row.copies for row in old.rows)
        return counts[was] < 0 and any(counts[each] > 0 for each in now)


def _new_id(taken: set[str], *name: object) -> str:
    """It outlasts an edit to the row's other cells, so that the page keeps the card's tile."""
    key = ascii(name)
    while (key := hashlib.sha256(key.encode()).hexdigest()[:16]) in taken:
        pass
    return key
