"""The piles that a game starts in on a virtual table: one for each list, or for each faction."""

from collections.abc import Sequence
from dataclasses import dataclass

from designkit.errors import UsageError, suggest
from designkit.graphics.display_list import Face
from designkit.printing.deck import Copy, by_list, plain_face
from designkit.printing.exports.job import ExportJob
from designkit.project import Design, column_key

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
    is_faction: bool = False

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
            piles.append(TablePile(name, list_id, members[0].kind, _designs(job, members), is_faction))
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
    alike: dict[tuple[Design, str], list[Copy]] = {}
    for copy in copies:
        alike.setdefault((copy.design, copy.front.key), []).append(copy)
    face = copies[0].front
    plain = plain_face(face.width, face.height, face.shape, job.renderer.theme.accent)
    return [
        TableDesign(
            job.renderer.name(first.design), first.front, first.back or plain, 1 + len(rest), first.die
        )
        for first, *rest in alike.values()
    ]
