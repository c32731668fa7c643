from collections.abc import Sequence
from typing import Annotated, Unpack

from designkit.commands.build import build as build_game
from designkit.commands.shared.declaration import Output, command
from designkit.errors import DesignError
from designkit.options import Flag, GameName, Progress, ReadingOptions
from designkit.results import CountResult


@command('count my-game "Owl: 6" "value > 5: -1"')
def count(
    game: GameName,
    *changes: Annotated[str | Sequence[str], Flag('"SELECTOR: 6", ": +2" or ": -1".', "CHANGE...")],
    build: Annotated[bool, Flag("Then make cards, rulebook and playtest again.")] = False,
    progress: Progress | None = None,
    **options: Unpack[ReadingOptions],
) -> Output[CountResult]:
    """Change how many copies cards have, in the list itself."""
    from designkit.commands.shared.lists import card_row, flattened, load_game, total
    from designkit.project import apply_changes, parse_count, save_game, select
    from designkit.reports.lists import count_summary

    project = load_game(game, options)
    parsed = [parse_count(text) for text in flattened(changes, 'change, such as "Swat: 6"')]
    after = apply_changes(project, parsed)
    written = save_game(project, after)
    saved = load_game(game, {**options, "refresh": False}) if written else project
    rows = {(design.list_id, design.row) for design in saved.designs}
    headings = [
        f"{project.list_of(design).place(design)}: Every other card now has a count, so '{design.label}' is "
        "read as a heading. If it is a card, give it a count."
        for design in project.designs
        if (design.list_id, design.row) not in rows
    ]
    selected = {design for change in parsed for design in select(project.designs, change.target)}
    result: CountResult = {
        "changes": [
            {**card_row(old), "before": old.count, "after": new.count}
            for old, new in zip(project.designs, after.designs, strict=True)
            if old in selected
        ],
        "total": {"before": total(project.cards), "after": total(saved.cards)},
        "written": list(map(str, written)),
        "warnings": [*headings, *saved.warnings],
    }
    if build:
        try:
            built = build_game(game, progress=progress, **options)
        except DesignError as error:
            remedy = f"{error.remedy}\nThe new counts were saved.".strip()
            raise DesignError(error.cause, error.place, remedy) from None
        result.update({"files": built["files"], "notes": built["notes"]})
        result["warnings"] = [*headings, *built["warnings"]]
    return Output(result, lambda: count_summary(result))
