"""The game, its cards and the draft, as the page's scripts take them."""

from collections.abc import Mapping

from designkit.graphics.display_list import Face
from designkit.graphics.sizes import safe_margin
from designkit.project import Design, Project, reading_notes
from designkit.project.option_scope import option_notes
from designkit.web.preview.draft.edits import UnsavedChanges
from designkit.web.preview.draft.fields import as_typed
from designkit.web.preview.menus import Menus
from designkit.web.preview.state import (
    CardRowState,
    ChangeState,
    FaceState,
    GameState,
    HeldState,
    OptionState,
)

HELD_REASONS = {
    "overwritten": "The file has lost what you saved here. A spreadsheet may have saved its older copy: "
    "put yours back and save, then open the file again in the spreadsheet.",
    "conflict": "The file has changed these too, so its values stand.",
    "doubt": "More than one row could now be the one that you changed, so this will not be saved. "
    "Make the change again on the card that you mean.",
    "gone": "These are no longer in the files, or have changed too much to be recognised. "
    "They will not be saved unless they come back.",
}


def game_state(project: Project, menus: Menus) -> GameState:
    return {
        "title": project.title,
        "notes": reading_notes(project),
        "count_columns": [cards.count_column for cards in project.lists],
        "menus": menus.state,
    }


def card_states(cards: Mapping[str, Design]) -> list[CardRowState]:
    return [
        {
            "id": card,
            "name": d.label,
            "list_id": d.list_id,
            "kind": d.kind,
            "count": d.count,
            "cells": list(d.cells.items()),
        }
        for card, d in cards.items()
    ]


def change_states(draft: UnsavedChanges) -> list[ChangeState]:
    states: list[ChangeState] = []
    for key, value in draft.changes.items():
        now, was = draft.fields[key], draft.edits[key].label
        label = now.label if now.label == was or now.kind == "option" else f"{now.label} (was {was})"
        states.append({"id": key, "label": label, "saved": as_typed(now.value), "wanted": as_typed(value)})
    return states


def option_states(draft: UnsavedChanges, menus: Menus) -> list[OptionState]:
    """The options of the chosen mode and number of players."""
    return [
        {"id": key, "name": field.target, "value": as_typed(draft.value(key))}
        for key, field in draft.fields.items()
        if menus.mode.name in field.modes and field.target.partition(".")[2] in ("", str(menus.players))
    ]


def held_states(draft: UnsavedChanges) -> list[HeldState]:
    groups: dict[str, HeldState] = {}
    for key, held in draft.held.items():
        edit, now = held.edit, draft.fields.get(key)
        if now:
            line = f"{now.label}: {as_typed(now.value)} in the file, yours is {as_typed(edit.wanted)}"
        else:
            line = f"{edit.label}: {as_typed(edit.base)} → {as_typed(edit.wanted)}"
        empty = HeldState(text=HELD_REASONS[held.reason], ids=[], lines=[], restorable=bool(now))
        group = groups.setdefault(held.reason, empty)
        group["ids"].append(key)
        group["lines"].append(line)
    return list(groups.values())


def draft_notes(project: Project, draft: UnsavedChanges, menus: Menus) -> list[str]:
    """Notes on drafted options that reach other modes too, or do not reach the game being played."""
    notes = []
    for key, value in draft.changes.items():
        field = draft.fields[key]
        if menus.mode.name in field.modes:
            notes += option_notes(project, [field.change(value)], menus.mode, menus.players)
        elif field.modes:
            notes.append(f"{field.label} does nothing in the mode '{menus.mode.name}', but Save writes it.")
    return list(dict.fromkeys(notes))


def face_state(face: Face) -> FaceState:
    return {
        "key": face.key,
        "size": (face.width, face.height),
        "shape": face.shape,
        "safe": safe_margin(face.width, face.height),
        "boxes": [
            (b.tag, round(b.x, 2), round(b.y, 2), round(b.width, 2), round(b.height, 2), b.overflows)
            for b in face.boxes
        ],
        "problems": [{"kind": p.kind, "text": p.text, "serious": p.serious} for p in face.problems],
    }
