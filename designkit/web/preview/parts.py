"""The game, its cards and the draft, as the page's scripts take them."""

import hashlib
from itertools import islice
from textwrap import shorten

from designkit.graphics.display_list import Face
from designkit.graphics.sizes import safe_margin
from designkit.project import Project, describe_option, reading_notes
from designkit.project.option_scope import option_notes
from designkit.web.preview.draft.edits import UnsavedChanges
from designkit.web.preview.draft.fields import as_typed
from designkit.web.preview.menus import Menus
from designkit.web.preview.state import (
    CandidateState,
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
    "maybe-overwritten": "The file seems to have lost what you saved here. If a spreadsheet has saved its "
    "older copy, say which card is meant and save, then open the file again in the spreadsheet.",
    "unsure": "The list has changed, so say which card is meant. Until then, Save leaves these out.",
    "changed": "These cards have changed in the list since, so Save leaves these out.",
    "refused": "The game cannot take these values, so they will not be saved.",
    "gone": "These are no longer in game.toml. They will not be saved unless they come back.",
}
MOST_CANDIDATES = 4


def game_state(project: Project, menus: Menus) -> GameState:
    return {
        "title": project.title,
        "notes": reading_notes(project),
        "count_columns": [cards.count_column for cards in project.lists],
        "menus": menus.state,
        "other_sheets": {cards.id: list(cards.other_sheets) for cards in project.lists if cards.other_sheets},
    }


def fingerprint(draft: UnsavedChanges, card: str) -> str:
    return hashlib.sha256(ascii(draft.rows.sightings[card].row.cells).encode()).hexdigest()[:12]


def card_states(draft: UnsavedChanges) -> list[CardRowState]:
    return [
        {
            "id": card,
            "seen": fingerprint(draft, card),
            "name": d.label,
            "row": d.row,
            "list_id": d.list_id,
            "kind": d.kind,
            "count": d.count,
            "cells": list(d.cells.items()),
        }
        for card, d in draft.cards.items()
    ]


def change_states(draft: UnsavedChanges) -> list[ChangeState]:
    return [
        {"id": key, "label": edit.label, "saved": as_typed(edit.base), "wanted": as_typed(edit.wanted)}
        for key in draft.changes
        if (edit := draft.edits[key])
    ]


def option_states(project: Project, draft: UnsavedChanges, menus: Menus) -> list[OptionState]:
    """The options of the chosen mode and number of players."""
    states: list[OptionState] = []
    for key, field in draft.fields.items():
        option, _, players = field.target.partition(".")
        if menus.mode.name in field.modes and players in ("", str(menus.players)):
            about, value = (
                describe_option(project, option, menus.mode.name or None),
                as_typed(draft.value(key)),
            )
            choices = list(map(as_typed, about.choices))
            states.append(
                {"id": key, "name": field.target, "value": value, "help": about.help, "choices": choices}
            )
    return states


def held_states(draft: UnsavedChanges) -> list[HeldState]:
    groups: dict[str, HeldState] = {}
    for key, held in draft.held.items():
        edit, now = held.edit, None if held.reason == "refused" else draft.fields.get(key)
        if now:
            line = f"{now.label}: {as_typed(now.value)} in the file, yours is {as_typed(edit.wanted)}"
        else:
            line = f"{edit.label}: {as_typed(edit.base)} → {as_typed(edit.wanted)}"
        empty = HeldState(
            text=HELD_REASONS[held.reason], ids=[], lines=[], restorable=bool(now), candidates=[]
        )
        group = groups.setdefault(held.reason, empty)
        group["ids"].append(key)
        group["lines"].append(line)
        if not now and edit.kind == "count":
            group["candidates"].append(_candidates(draft, key))
            group["lines"][-1] += _last_seen(draft, key)
    return list(groups.values())


def _last_seen(draft: UnsavedChanges, key: str) -> str:
    if not (seen := draft.rows.sightings.get(key)):
        return ""
    where = f" in row {seen.row.number}" if seen.row.number else ""
    cells = _cell_list(
        {header: cell for header, cell in seen.cells.items() if cell and cell != seen.row.name}
    )
    return f" (was{where}{cells})" if where or cells else ""


def _candidates(draft: UnsavedChanges, key: str) -> list[CandidateState]:
    """The cards most like a lost row, in the list's order. Likeness only decides which get a button."""
    if not (seen := draft.rows.sightings.get(key)):
        return []
    was, names, likeness = seen.cells, {row.name for row in seen.version.rows}, {}
    for card in draft.cards:
        now = draft.rows.sightings[card]
        is_namesake = now.row.name == seen.row.name
        if is_namesake or (now.version is draft.rows.latest(seen.version) and now.row.name not in names):
            shared = sum(cell == was.get(header) for header, cell in now.cells.items())
            likeness[card] = is_namesake, now.at == seen.at, shared
    alike = [card for card in likeness if any(likeness[card])] or list(likeness)
    best = sorted(alike, key=likeness.__getitem__, reverse=True)[:MOST_CANDIDATES]
    states: list[CandidateState] = []
    for card in (card for card in likeness if card in best):
        design, cells = draft.cards[card], draft.rows.sightings[card].cells
        changed = {h: cell for h, cell in cells.items() if cell not in (was.get(h, ""), design.name)}
        states.append({"id": card, "label": f"{design.label}, row {design.row}{_cell_list(changed)}"})
    return states


def _cell_list(cells: dict[str, str]) -> str:
    shown = (f"{header} {shorten(cell, 24, placeholder='…') or 'empty'}" for header, cell in cells.items())
    return "".join(f" · {each}" for each in islice(shown, 3))


def draft_notes(project: Project, draft: UnsavedChanges, menus: Menus) -> list[str]:
    """Notes on drafted options that reach other modes too, or do not reach the game being played."""
    notes = []
    for key, value in draft.changes.items():
        field = draft.fields[key]
        if menus.mode.name in field.modes:
            notes += option_notes([field.change(value)], menus.mode, menus.players)
            if others := [mode for mode in field.modes if mode != menus.mode.name]:
                notes.append(f"'{field.target}' is shared, so Save changes {', '.join(others)} too.")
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
