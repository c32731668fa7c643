"""The choices on the page that are saved in game.toml at once, and how Undo takes each back."""

from collections.abc import Mapping
from dataclasses import replace

from designkit.errors import UsageError
from designkit.project import CardList, Project, Reading
from designkit.project.changes.card_tables import (
    restore_look,
    restore_sheets,
    save_look,
    save_role,
    save_sheets,
)
from designkit.project.changes.kit_choice import remove_kit, save_kit
from designkit.project.kits import KITS
from designkit.project.looks import find_look
from designkit.project.roles import HIDE, ROLES, SHOW, find_header, role_flags
from designkit.project.storage.atomic import remove
from designkit.simulation.rules.card_text import needed_options
from designkit.web.preview.draft.edits import Action
from designkit.web.preview.look_chooser import OWN

ACTIONS = ("look", "role", "sheets", "kit")


def outdated_page() -> UsageError:
    return UsageError("The game has changed since the page showed this.", remedy="Try again.")


def save_choice(
    project: Project, flags: Reading, action: Mapping[str, object]
) -> tuple[Reading, list[Action]]:
    """Returns the flags without any that says otherwise, and the actions that would undo the choice."""
    lists = {cards.id: cards for cards in project.lists}
    match action:
        case {"do": "look", "name": str(name)}:
            save_look(project, None if name == OWN else find_look(name).name)
            return replace(flags, look=None), _earlier_looks(project)
        case {"do": "earlier-look", "entry": str(entry), **earlier}:
            if cards := next((each for each in project.lists if str(each.entry) == entry), None):
                restore_look(project, cards, {key: str(value) for key, value in earlier.items()})
            return flags, []
        case {"do": "role", "list": str(key), "header": str(header), "role": str(role)} if (
            key in lists and header in (*lists[key].headers, "") and role in (*ROLES, HIDE, SHOW, "")
        ):
            save_role(project, lists[key], header, role or None)
            kept = [
                f"{each}={column}"
                for each, column in role_flags(flags)
                if find_header(lists[key], column) != header and (each != role or role not in ROLES)
            ]
            return replace(flags, role=kept or None), _earlier_roles(lists[key], header, role)
        case {"do": "sheets", "list": str(key), "added": list(added)} if key in lists and all(
            name in lists[key].other_sheets for name in added
        ):
            return replace(flags, sheet=None), [_save_sheets(project, lists[key], added)]
        case {"do": "kit", "name": str(name)} if name in KITS:
            save_kit(project, name, needed_options)
            mode = project.modes[0]
            players = " ".join(map(str, mode.players * mode.players_stated))
            return flags, [{"do": "no-kit", "players": players, "options": " ".join(mode.options)}]
        case {"do": "no-kit", "players": str(players), "options": str(options)}:
            remove_kit(project, list(map(int, players.split())), options.split())
            return flags, []
        case {"do": "earlier-sheets", "entry": str(entry), "made": str(made), **earlier}:
            if made and project.settings_path and project.settings_path.read_bytes() == made.encode():
                remove(project.settings_path)
            elif cards := next((each for each in project.lists if str(each.entry) == entry), None):
                restore_sheets(project, cards, {key: str(value) for key, value in earlier.items()})
            return flags, []
    raise outdated_page()


def _save_sheets(project: Project, cards: CardList, added: list[str]) -> Action:
    """If this makes the first game.toml, Undo deletes it again unless it has been edited."""
    written = save_sheets(project, cards, added)
    sheet = cards.reading.sheet or ""
    return {
        "do": "earlier-sheets",
        "entry": str(cards.entry),
        "made": "" if project.settings_path else written[0].read_bytes().decode(),
        "sheet": sheet,
        "id": cards.id if sheet and len(project.lists) == 1 else "",
    }


def _earlier_looks(project: Project) -> list[Action]:
    entries = {cards.entry: cards for cards in project.lists if cards.kind == "card"}
    return [
        {"do": "earlier-look", "entry": str(entry)}
        | {key: getattr(cards, key) or "" for key in ("look", "template", "back")}
        for entry, cards in entries.items()
    ]


def _earlier_roles(cards: CardList, header: str, role: str) -> list[Action]:
    """What this column was, and which column had the role that it now takes."""
    chosen = {column: SHOW if shown else HIDE for column, shown in cards.printed.items()}
    chosen |= {column: each for each, column in cards.roles.items()}
    pairs = [(header, chosen.get(header, "")), *([(cards.roles[role], role)] if role in cards.roles else [])]
    return [{"do": "role", "list": cards.id, "header": column, "role": each} for column, each in pairs]
