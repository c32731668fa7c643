"""The game, its cards and the draft, as the page's scripts take them."""

import json
from typing import Any

from designkit.graphics.display_list import Face
from designkit.graphics.sizes import safe_margin
from designkit.project import Design, Project, reading_notes
from designkit.web.preview.draft import Draft, Item


def game_part(project: Project, chosen: dict[str, Any], menus: dict[str, list[Any]]) -> dict[str, Any]:
    return {
        "title": project.title,
        "name": project.name,
        "notes": reading_notes(project),
        "counted": [cards.count_column for cards in project.lists],
        "menus": menus,
        "chosen": chosen,
    }


def cards_part(cards: dict[str, Design]) -> list[dict[str, Any]]:
    return [
        {
            "id": card,
            "name": design.label,
            "list": design.list_id,
            "count": design.count,
            "cells": list(design.cells.items()),
        }
        for card, design in cards.items()
    ]


def label(item: Item, cards: dict[str, Design]) -> str:
    return cards[item[1]].label if item[0] == "count" else item[1]


def draft_part(draft: Draft, cards: dict[str, Design], players: int, notice: str) -> dict[str, Any]:
    changes = [
        {"id": item[1], "label": label(item, cards), "from": _typed(draft.saved[item]), "to": _typed(value)}
        for item, value in draft.changes.items()
    ]
    options = [
        {"name": name, "value": _typed(draft.value((kind, name)))}
        for kind, name in draft.saved
        if kind == "option" and name.partition(".")[2] in ("", str(players))
    ]
    return {"changes": changes, "options": options, "undo": draft.can_undo, "notice": notice}


def _typed(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def face_part(face: Face) -> dict[str, Any]:
    return {
        "key": face.key,
        "size": [face.width, face.height],
        "shape": face.shape,
        "safe": safe_margin(face.width, face.height),
        "boxes": [
            [box.tag, *(round(mm, 2) for mm in (box.x, box.y, box.width, box.height)), box.overflows]
            for box in face.boxes
        ],
        "problems": [
            {"kind": each.kind, "text": each.text, "serious": each.serious} for each in face.problems
        ],
    }
