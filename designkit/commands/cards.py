from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Unpack

from designkit.commands.shared.declaration import Output, command
from designkit.errors import DesignError, suggest
from designkit.options import Deck, Flag, GameName, ReadingOptions
from designkit.results import CardGroup, CardsResult

if TYPE_CHECKING:
    from designkit.project import Design, Project


@command("cards my-list.xlsx", "cards my-game --by value")
def cards(
    game: GameName,
    *,
    by: Annotated[str | None, Flag("Show the deck's make-up as bars.", "COLUMN")] = None,
    only: Deck = None,
    **options: Unpack[ReadingOptions],
) -> Output[CardsResult]:
    """Show the card list as it was read."""
    from designkit.commands.shared.lists import card_row, deck_of, load_game, piece_counts
    from designkit.project import reading_notes, select
    from designkit.reports.lists import cards_summary

    project = load_game(game, options)
    designs = project.designs if only is None else select(project.designs, only)
    counts = piece_counts(design.kind for design in designs for _ in range(design.count))
    result: CardsResult = {
        "title": project.title,
        "designs": len(designs),
        "total": counts["cards"],
        "lists": [
            {"id": each.id, "name_column": each.name_column, "count_column": each.count_column}
            for each in project.lists
        ],
        "cards": [
            {**card_row(design), "count": design.count, "fields": dict(design.cells)} for design in designs
        ],
        "notes": reading_notes(project),
        "warnings": project.warnings,
    }
    if "components" in counts:
        result["components"] = counts["components"]
    if by is not None:
        result.update({"by": by, "groups": _groups(project, deck_of(project, only), by)})
    return Output(result, lambda: cards_summary(result))


def _groups(project: "Project", designs: Sequence["Design"], column: str) -> list[CardGroup]:
    """Numbers in rising order, then words in the list's order, then blanks."""
    from designkit.commands.shared.lists import total
    from designkit.project import Value, column_key

    known = dict.fromkeys(
        [*(name for each in project.lists for name in each.designs[0].values), "name", "count", "list"]
    )
    key = column if column in known else column_key(column)
    if key not in known:
        raise DesignError(
            f"There is no column '{column}'.", remedy=suggest(column, filter(str.isidentifier, known))
        )
    groups: dict[Value, list[Design]] = {}
    for design in designs:
        own: dict[str, Value] = {"name": design.name, "count": design.count, "list": design.list_id}
        value = design.count if key == "count" else design.values.get(key, own.get(key))
        groups.setdefault(value, []).append(design)
    order = sorted(
        groups,
        key=lambda value: (2, 0) if value is None else (1, 0) if isinstance(value, str) else (0, value),
    )
    return [{"value": value, "designs": len(groups[value]), "cards": total(groups[value])} for value in order]
