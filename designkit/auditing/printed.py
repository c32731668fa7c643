"""What each card says of itself, and how far a kit or an `@effect` answers for that."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from designkit.kits.designs import PlayedDesign, PlayedList
from designkit.project import Design, Project
from designkit.project.columns import ColumnRoles, columns_in_play
from designkit.project.markup import plain_text
from designkit.project.model import column_names
from designkit.project.reader.guessing.cells import is_nothing
from designkit.text.placeholders import Placeholders

LONGEST_KEYWORD = 3  # words


@dataclass(frozen=True)
class PrintedCard:
    name: str
    text: str
    kind: str  # its type, if the list has types
    price: str  # the header of its cost
    cost: float | None
    numbers: Mapping[str, float]  # its other numbers, by column
    cells: Mapping[str, float]  # all the numbers that it plays with, by header
    groups: Mapping[str, str]  # its type, colour, faction and tags, by header
    conditions: Sequence[str]  # its cells of prose besides the text, such as what it requires
    marks: Mapping[str, str]  # the cells by which rules may single it out: its name, but not its type
    words: Mapping[str, str]  # all its cells of text but its name, by column
    text_columns: frozenset[str]
    is_read: bool  # its text is played as it is printed, by phrases or effects
    is_trusted: bool  # and by the kit's phrases alone, which have tests of their own
    first: int = 0  # of the rows that play alike. It stands for them all,
    count: int = 0  # and has all their copies


def printed_cards(project: Project, played: PlayedList | None) -> list[PrintedCard]:
    roles = {cards.id: columns_in_play(cards) for cards in project.lists}
    placeholders = Placeholders(project)
    unplayed = {name: each.unplayed for name, each in roles.items()}
    cards: list[PrintedCard] = []
    firsts: dict[object, int] = {}
    for at, design in enumerate(project.designs):
        cells = tuple(cell for header, cell in design.cells.items() if header not in unplayed[design.list_id])
        first = firsts.setdefault((design.list_id, design.name, cells), at)
        card = _printed(
            project, design, roles[design.list_id], placeholders, played.designs[at] if played else None
        )
        cards.append(replace(card, first=first, count=0))
        cards[first] = replace(cards[first], count=cards[first].count + design.count)
    return cards


def _printed(
    project: Project, design: Design, roles: ColumnRoles, blanks: Placeholders, played: PlayedDesign | None
) -> PrintedCard:
    header = (played and played.header) or roles.headers.get("text", "")
    text = blanks.fill(plain_text(design.cells.get(header, "")), design).replace("\\n", "\n")
    text = "" if is_nothing(text.strip()) else text.replace("**", "").strip()
    headers = column_names(design.cells)
    cost = design.values.get(roles.price or "")
    own = {name: design.values.get(name) for name in design.cells if name not in roles.unplayed}
    is_read = bool(played and played.status != "python")
    return PrintedCard(
        design.label,
        text,
        plain_text(design.cells.get(roles.headers.get("type", ""), "")).strip(),
        roles.price or "",
        cost if isinstance(cost, int | float) else None,
        {
            name: value
            for name, value in design.values.items()
            if isinstance(value, int | float) and headers.get(name) not in (*roles.unplayed, roles.price)
        },
        {name: value for name, value in own.items() if isinstance(value, int | float)},
        {name: value for name, value in own.items() if isinstance(value, str) and name in roles.sorting},
        [value for name, value in own.items() if isinstance(value, str) and " " in value and name != header],
        {**dict(_marks(design, roles, headers, text)), "name": design.name or design.label},
        {name: str(v) for name, v in design.values.items() if isinstance(v, str) and v != design.name},
        frozenset(name for name in headers if headers[name] == header),
        is_read,
        bool(played and is_read and project.kit and not played.effects),
    )


def _marks(
    design: Design, roles: ColumnRoles, headers: Mapping[str, str], text: str
) -> Iterator[tuple[str, str]]:
    """A type or a tag counts only where it is all that the card says, as a keyword is."""
    keyword = text.casefold() if len(text.split()) <= LONGEST_KEYWORD else ""
    for name, value in design.values.items():
        if isinstance(value, str) and (headers.get(name) not in roles.sorting or value.casefold() in keyword):
            yield name, str(value)
