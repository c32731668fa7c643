"""The piles that a game starts in on a virtual table: one for each list, or for each faction."""

from collections.abc import Sequence
from dataclasses import dataclass

from designkit.errors import UsageError, suggest
from designkit.graphics.display_list import Face
from designkit.printing.deck import Copy, by_face, by_list
from designkit.printing.exports.job import ExportJob
from designkit.project import column_key

FACTION_COLUMNS = ("faction", "deck")


@dataclass(frozen=True)
class TableDesign:
    """Copies that look the same."""

    name: str
    front: Face
    back: Face  # a plain one, where the list has none
    count: int
    die: tuple[Face, ...]


@dataclass(frozen=True)
class TablePile:
    name: str
    list_id: str
    kind: str
    designs: Sequence[TableDesign]
    is_faction: bool
    has_two_sides: bool  # and so must be turned over, even if it is a token or a board

    @property
    def face(self) -> Face:
        """One of its faces, for their common size and shape."""
        return self.designs[0].front

    @property
    def face_up(self) -> bool:
        return self.kind not in ("card", "tile")


def table_piles(job: ExportJob) -> list[TablePile]:
    lists = by_list(job.chosen)
    columns = _faction_columns(job)
    piles = []
    for list_id, copies in lists.items():
        column = next(
            (each for each in columns if each in copies[0].design.texts and copies[0].kind == "card"), ""
        )
        factions: dict[str, list[Copy]] = {}
        for copy in copies:
            factions.setdefault(" ".join(copy.design.texts.get(column, "").split()), []).append(copy)
        if len(factions) > 1 and job.options.piles is None:
            job.notes.append(f"Each {column} in '{list_id}' has a pile; --piles list puts them together.")
        for faction, members in factions.items():
            is_faction = bool(faction) and len(factions) > 1
            name = faction if is_faction else list_id
            designs, has_two_sides = _designs(job, members), any(copy.has_two_sides for copy in members)
            piles.append(TablePile(name, list_id, members[0].kind, designs, is_faction, has_two_sides))
    return piles


def _faction_columns(job: ExportJob) -> Sequence[str]:
    if (asked := job.options.piles) is None:
        return FACTION_COLUMNS
    known = dict.fromkeys(key for design in job.project.cards for key in design.texts)
    if column_key(asked) == "list":
        return ()
    if asked not in known and column_key(asked) not in known:
        choices = ["list", *(key for key in known if key == column_key(key))]
        raise UsageError(f"The cards have no column '{asked}'.", "--piles", suggest(asked, choices))
    return asked, column_key(asked)


def _designs(job: ExportJob, copies: Sequence[Copy]) -> list[TableDesign]:
    plain = job.plain_back(copies[0].front)
    return [
        TableDesign(job.renderer.name(copy.design), copy.front, copy.back or plain, count, copy.die)
        for copy, count in by_face(copies).items()
    ]
