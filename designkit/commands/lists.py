"""`cards`, `count` and `odds`: the commands that need only the list."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from designkit.commands import Progress, Result
from designkit.errors import DesignError, UsageError, suggest
from designkit.project import (
    Design,
    Project,
    Reading,
    Value,
    apply_changes,
    column_key,
    load,
    parse_count,
    parse_range,
    reading_notes,
    select,
    write_changes,
)


def cards(game: str | Path, *, by: str | None = None, only: str | None = None, **reading: Any) -> Result:
    """The list as it was read; with `by`, also how many cards have each value of that column."""
    project = load(game, Reading(**reading))
    designs = project.designs if only is None else select(project.designs, only)
    result = {
        "title": project.title,
        "designs": len(designs),
        "total": _total(designs),
        "lists": [
            {"id": each.id, "name_column": each.name_column, "count_column": each.count_column}
            for each in project.lists
        ],
        "cards": [
            {**_identity(design), "count": design.count, "fields": dict(design.cells)} for design in designs
        ],
        "notes": reading_notes(project),
        "warnings": project.warnings,
    }
    return result if by is None else result | {"by": by, "groups": _groups(project, designs, by)}


def _total(designs: Sequence[Design]) -> int:
    return sum(design.count for design in designs)


def _identity(design: Design) -> Result:
    return {"name": design.name, "list": design.list_id, "row": design.row}


def _groups(project: Project, designs: Sequence[Design], column: str) -> list[Result]:
    """Numbers in rising order, then words in the list's order, then blanks."""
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
    return [
        {"value": value, "designs": len(groups[value]), "cards": _total(groups[value])} for value in order
    ]


def count(
    game: str | Path,
    *changes: str | Sequence[str],
    build: bool = False,
    progress: Progress | None = None,
    **reading: Any,
) -> Result:
    """Change counts in the list itself: `count("my-game", "Swat: 6", "cost > 3: -1")`."""
    project = load(game, Reading(**reading))
    parsed = [parse_count(text) for text in _flat(changes, 'change, such as "Swat: 6"')]
    after = apply_changes(project, parsed)
    written = write_changes(project, parsed)
    selected = {design for change in parsed for design in select(project.designs, change.target)}
    result = {
        "changes": [
            {**_identity(old), "before": old.count, "after": new.count}
            for old, new in zip(project.designs, after.designs, strict=True)
            if old in selected
        ],
        "total": {"before": _total(project.designs), "after": _total(after.designs)},
        "written": list(map(str, written)),
        "warnings": load(game, Reading(**reading)).warnings if written else project.warnings,
    }
    return result | _rebuilt(game, progress, reading) if build else result


def _rebuilt(game: str | Path, progress: Progress | None, reading: dict[str, Any]) -> Result:
    from designkit.commands.building import build

    try:
        built = build(game, progress=progress, **reading)
    except DesignError as error:
        raise DesignError(
            error.cause, error.place, f"{error.remedy}\nThe new counts were saved.".strip()
        ) from None
    return {key: built[key] for key in ("files", "notes", "warnings") if key in built}


def _flat(arguments: Sequence[str | Sequence[str]], what: str) -> list[str]:
    texts = [
        text for argument in arguments for text in ([argument] if isinstance(argument, str) else argument)
    ]
    if not texts:
        raise UsageError(f"Give at least one {what}.")
    return texts


def odds(
    game: str | Path,
    *conditions: str | Sequence[str],
    draw: int | str,
    only: str | None = None,
    **reading: Any,
) -> Result:
    """The exact chance that all the conditions hold in a hand: `odds("my-game", "Swat", draw=5)`."""
    from designkit.analysis.odds import chances, parse_condition

    span = parse_range(str(draw))
    if any(end is not None and (end < 0 or end != int(end)) for end in (span.low, span.high)):
        raise UsageError(f"'{draw}' is not a number of cards to draw.", remedy="Write it like 5, or 1..10")
    project = load(game, Reading(**reading))
    deck = project.designs if only is None else select(project.designs, only)
    parsed = [parse_condition(text, deck) for text in _flat(conditions, "condition, such as a card's name")]
    first = 1 if span.low is None else int(span.low)
    draws = range(first, max(first, int(_total(deck) if span.high is None else span.high)) + 1)
    table = [
        {"draw": size, "probability": float(chance)}
        for size, chance in zip(draws, chances(deck, parsed, draws), strict=True)
    ]
    return {
        **({"table": table} if ".." in str(draw) else table[0]),
        "deck": _total(deck),
        "conditions": [
            {"selector": each.selector, "cards": each.cards, "fewest": each.fewest, "most": each.most}
            for each in parsed
        ],
        "warnings": project.warnings,
    }
