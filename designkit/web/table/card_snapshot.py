"""The lists and options as they were at the deal, so that a game outlasts an edit and a restart."""

import json
from dataclasses import replace
from typing import Any

from designkit.project import CardList, Design, Mode, Project
from designkit.project.model import column_names


def take_snapshot(project: Project, mode: Mode, players: int) -> dict[str, Any]:
    """Each row is one line of JSON, which keeps the record short and quick to write."""
    lists = [
        {
            "id": cards.id,
            "kind": cards.kind,
            "headers": list(cards.headers),
            "name_column": cards.name_column,
            "count_column": cards.count_column,
            "rows": [_row(design, cards) for design in cards.designs],
        }
        for cards in project.lists
    ]
    options = json.loads(json.dumps(mode.options_for(players), default=str))
    return {"lists": lists, "options": options, "turn_limit": project.turn_limit}


def _row(design: Design, cards: CardList) -> str:
    cells = [design.cells.get(header, "") for header in cards.headers]
    values = [design.values.get(header) for header in cards.headers]
    names = column_names(cards.headers)
    more = {key: [text, design.values.get(key)] for key, text in design.texts.items() if key not in names}
    return json.dumps([design.name, design.count, design.row, cells, values, more])


def restore_snapshot(project: Project, mode: Mode, players: int, snapshot: dict[str, Any]) -> Project:
    """The project with those lists and options. Templates, art and rules are today's."""
    now = take_snapshot(project, mode, players)
    if now == snapshot:
        return project
    current = {cards.id: cards for cards in project.lists}
    lists = tuple(_card_list(each, current.get(each["id"], project.lists[0])) for each in snapshot["lists"])
    if now["options"] != snapshot["options"]:
        changed = {
            key: value for key, value in snapshot["options"].items() if now["options"].get(key) != value
        }
        dealt = replace(mode, options={**mode.options, **changed})
        project = replace(project, modes=tuple(dealt if each is mode else each for each in project.modes))
    return replace(project, lists=lists, turn_limit=snapshot["turn_limit"])


def _card_list(stored: dict[str, Any], like: CardList) -> CardList:
    headers, designs = tuple(stored["headers"]), []
    for name, count, row, typed, parsed, more in map(json.loads, stored["rows"]):
        cells, read = dict(zip(headers, typed, strict=True)), dict(zip(headers, parsed, strict=True))
        texts = {key: cells[header] for key, header in column_names(headers).items()}
        values = {key: read[header] for key, header in column_names(headers).items()}
        for key, (text, value) in more.items():
            texts[key], values[key] = text, value
        designs.append(Design(name, count, row, stored["id"], cells, texts, values, stored["kind"]))
    own = {key: stored[key] for key in ("id", "kind", "name_column", "count_column")}
    return replace(like, headers=headers, designs=tuple(designs), layouts=(), **own)
