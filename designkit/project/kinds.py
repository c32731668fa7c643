"""The kinds of component that a list may hold, and what each is unless game.toml says otherwise."""

from collections.abc import Mapping
from dataclasses import dataclass

from designkit.errors import DesignError


@dataclass(frozen=True)
class Kind:
    plural: str
    size: str
    shape: str = "rect"
    template: str | None = None  # None for the cards' own


KINDS = {
    "card": Kind("cards", "poker"),
    "token": Kind("tokens", "25.4mm", "round", "token.xml.j2"),
    "tile": Kind("tiles", "50.8mm"),
    "board": Kind("boards", "254mm", template="board.xml.j2"),
    "standee": Kind("standees", "25x38mm", template="token.xml.j2"),
    "die": Kind("dice", "16mm", template="die.xml.j2"),
    "aid": Kind("aids", "poker"),
}


def listed_counts(counts: Mapping[str, int]) -> str:
    """`54 cards, 15 tokens and 1 board`."""
    *others, last = (count_phrase(count, kind).format(n=f"{count:,}") for kind, count in counts.items())
    return f"{', '.join(others)} and {last}" if others else last


def count_phrase(count: int, kind: str) -> str:
    """`1 die` or `{n} dice`, which is translated before the number is filled in."""
    return f"1 {kind}" if count == 1 else f"{{n}} {KINDS[kind].plural}"


def die_faces(cell: str) -> list[str]:
    """What is on the six faces of a die, from its cell in the column `faces`. A blank cell is 1 to 6."""
    faces = (
        [face.strip() for face in cell.split("|" if "|" in cell else ",")] if cell.strip() else [*"123456"]
    )
    if len(faces) != 6:
        raise DesignError(
            f"A die has 6 faces, and this cell names {len(faces)}.",
            remedy="Put commas between them, or | if one holds a comma: 1, 1, 2, 2, 3, {star}",
        )
    return faces
