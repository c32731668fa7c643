"""Editing the tables `[cards]` of game.toml: their look, kind and sheets, and their columns' roles."""

import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import tomlkit

from designkit.errors import DesignError, place
from designkit.project.changes.saving import edited_entries, edited_settings, refuse_example
from designkit.project.files import is_file, read_bytes
from designkit.project.kinds import KINDS
from designkit.project.limits import SETTINGS_BYTES
from designkit.project.loading import read_back, reading_keys
from designkit.project.looks import SHARED_TEMPLATES, Look
from designkit.project.model import CardList, Project
from designkit.project.roles import HIDE, ROLES, SHOW, find_header, parse_role
from designkit.project.settings.parsing import card_entries, settings_text
from designkit.project.storage.user_files import save_edits
from designkit.project.workspace import BUNDLED, SETTINGS, own_file, template_folders
from designkit.shell import command_line

# `template` and `back` go before `look`, so choosing a look turns them into comments.
_NOTE = "# set aside for the look"
_RENAMED = re.compile(r"^([ \t]*)aside_((?:template|back) *=.*?)(?=\r?$)", re.MULTILINE)
_SET_ASIDE = re.compile(rf"^([ \t]*)# ((?:template|back) *=.*?)  {_NOTE}", re.MULTILINE)
_ONE_TABLE = re.compile(r"^\[cards\]", re.MULTILINE)


def save_look(project: Project, look: str | None) -> list[Path]:
    """For all the lists of cards. None goes back to the designer's own templates."""
    return save_settings(project, lambda text: _with_look(project, text, look))


def restore_look(project: Project, cards: CardList, earlier: Mapping[str, str]) -> list[Path]:
    """Take back `save_look`, given the list's earlier `look`, `template` and `back`, or "" for none."""

    def edit(entry: Any) -> None:
        for key in ("template", "back"):
            if earlier.get(key) and key not in entry and f"aside_{key}" in entry:
                entry[key] = entry.pop(f"aside_{key}")
            elif earlier.get("look") and not earlier.get(key) and isinstance(entry.get(key), str):
                entry[f"aside_{key}"] = entry.pop(key)
        if earlier.get("look"):
            entry["look"] = earlier["look"]
        else:
            entry.pop("look", None)

    return save_settings(project, partial(_edited_with_set_aside, [cards], edit))


def save_role(project: Project, cards: CardList, header: str, role: str | None) -> list[Path]:
    """For this list alone. `role` may also be `HIDE` or `SHOW`; with None the column is guessed again."""
    sheets = [each for each in project.lists if each.entry == cards.entry]

    def edit(entry: Any) -> None:
        if len(sheets) == 1 and "sheet_roles" not in entry:
            _set_role(entry, ["roles"], cards, header, role)
            return
        if role is None and "roles" in entry:  # the other sheets keep what was chosen for all
            _set_role(entry, ["roles"], cards, header, None)
            for other in (each for each in sheets if each.id != cards.id):
                _set_role(
                    entry, ["sheet_roles", other.origin.sheet or ""], other, header, _role_of(other, header)
                )
        _set_role(entry, ["sheet_roles", cards.origin.sheet or ""], cards, header, role)

    return save_settings(project, partial(edited_entries, [cards], edit))


def save_sheets(project: Project, cards: CardList, added: Sequence[str]) -> list[Path]:
    """Of the doubtful sheets of the list's workbook, read these, and leave out the rest for good."""
    read = [each.origin.sheet or "" for each in project.lists if each.entry == cards.entry]
    sheets = [sheet for sheet in read if sheet not in cards.other_sheets or sheet in added]
    sheets += [sheet for sheet in added if sheet not in read]

    def edit(entry: Any) -> None:
        entry["sheet"] = ",".join(sheets)
        if len(sheets) == 1:
            # A lone list keeps its id, which would otherwise become the sheet's name.
            entry["id"] = cards.id if len(read) == 1 else sheets[0]
        else:
            entry.pop("id", None)

    return save_settings(project, partial(edited_entries, [cards], edit))


def restore_sheets(project: Project, cards: CardList, earlier: Mapping[str, str]) -> list[Path]:
    """Take back `save_sheets`, by giving `sheet` and `id` their earlier values, if they had any."""

    def edit(entry: Any) -> None:
        for key in ("sheet", "id"):
            if earlier.get(key):
                entry[key] = earlier[key]
            else:
                entry.pop(key, None)

    return save_settings(project, partial(edited_entries, [cards], edit))


def save_kind(project: Project, cards: CardList, kind: str) -> list[Path]:
    """Say what the list holds. A sheet that shares its table with others moves to one of its own."""
    sheet = cards.origin.sheet or ""
    others = [each for each in project.lists if each.entry == cards.entry and each.id != cards.id]

    def in_place(entry: Any) -> None:
        entry["kind"] = kind
        if entry.get("size") == KINDS[cards.kind].size:
            del entry["size"]

    def moved(text: str) -> str:
        document = tomlkit.parse(_ONE_TABLE.sub("[[cards]]", text))
        if not isinstance(document.get("cards"), list):
            document["cards"] = [document.unwrap().get("cards", {})]
        entry = card_entries(document)[cards.entry]
        own = {"list": entry.get("list", cards.path.name), **reading_keys(cards)}
        own |= {"sheet": sheet, "id": cards.id, "kind": kind}
        if sheet in entry.get("sheet_roles", {}):
            own["roles"] = entry["sheet_roles"][sheet].unwrap()
            del entry["sheet_roles"][sheet]
        entry["sheet"] = ",".join(each.origin.sheet or "" for each in others)
        if len(others) == 1:
            entry["id"] = others[0].id
        document["cards"].append(own)
        return document.as_string()

    return save_settings(project, moved if others else partial(edited_entries, [cards], in_place))


def own_template_folder(project: Project) -> Path:
    own = project.workspace / "templates" / project.folder.name
    return own if not project.bare and own in template_folders(project) else project.folder


def save_template(project: Project, cards: CardList, key: str, path: Path, data: bytes | None) -> list[Path]:
    """Make it the list's `template` or `back`, in place of any set aside. With `data`, the file is new.

    A back is designed to be printed, so a game that prints only fronts becomes two-sided.
    """

    def edit(entry: Any) -> None:
        entry.pop(f"aside_{key}", None)
        entry[key] = path.name

    def with_template(text: str) -> str:
        document = tomlkit.parse(_edited_with_set_aside([cards], edit, text))
        if key == "back" and project.printing.get("layout", "fronts") == "fronts":
            document.setdefault("print", tomlkit.table())["layout"] = "duplex"
        return document.as_string()

    return save_settings(project, with_template, {} if data is None else {path: data})


def copy_look(project: Project, look: Look) -> list[Path]:
    """Put the look's templates among the game's, where they go before ours, and choose it."""
    folder = own_template_folder(project)
    for name in (look.front, look.back):
        if is_file(folder / name):
            remedy = "Edit it, or delete it to start again."
            raise DesignError("The look has been copied already.", place(folder / name), remedy)
    names = [name for name in (look.front, look.back, *SHARED_TEMPLATES) if not is_file(folder / name)]
    files = {folder / name: (BUNDLED / "templates" / "default" / name).read_bytes() for name in names}
    return save_settings(project, lambda text: _with_look(project, text, look.name), files)


def templates_set_aside(project: Project, cards: CardList) -> dict[str, str]:
    """The list's keys `template` and `back`, as they would be without a look."""
    if not project.settings_path:
        return {}
    text = settings_text(read_bytes(project.settings_path, SETTINGS_BYTES), project.settings_path)
    try:
        entries = card_entries(tomllib.loads(_SET_ASIDE.sub(r"\1\2", text)))
    except ValueError:
        return {}
    entry = entries[cards.entry] if cards.entry < len(entries) else {}
    return {key: entry[key] or "" for key in ("template", "back") if key in entry}


def save_settings(
    project: Project, edit: Callable[[str], str], more: Mapping[Path, bytes] = {}
) -> list[Path]:
    files = settings_files(project, edit)
    read_back(project, files)
    digests = {project.settings_path: project.settings_digest} if project.settings_path else {}
    return save_edits({**more, **files}, digests)


def settings_files(project: Project, edit: Callable[[str], str]) -> dict[Path, bytes]:
    """game.toml after an edit of its text. A game that has none gets one."""
    refuse_example(project)
    if project.bare and project.lists[0].origin.address:
        remedy = "Make a game of it first: designkit new NAME --from ADDRESS"
        raise DesignError(f"A Google Sheet by itself has no {SETTINGS} to keep this in.", remedy=remedy)
    if not project.settings_path and (other := own_file(project.folder, SETTINGS)):
        path = project.lists[0].path
        start = command_line("new", "NAME", "--from", place(path))
        remedy = f"Give {path.name} a folder of its own, or start a game: {start}"
        raise DesignError(f"This {SETTINGS} belongs to another list.", place(other), remedy)
    return edited_settings(project, edit, _first_settings(project))


def _first_settings(project: Project) -> str:
    """A game.toml that reads the list as the flags do now."""
    cards = project.lists[0]
    entry = {"list": cards.path.name, **reading_keys(cards)}
    if "sheet" in entry and len(project.lists) == 1:
        entry["id"] = cards.id
    return tomlkit.dumps({"title": project.title, "cards": entry})


def _edited_with_set_aside(lists: Sequence[CardList], edit: Callable[[Any], None], text: str) -> str:
    """The edit sees what is set aside as `aside_template` and `aside_back`."""
    return _RENAMED.sub(rf"\1# \2  {_NOTE}", edited_entries(lists, edit, _SET_ASIDE.sub(r"\1aside_\2", text)))


def _with_look(project: Project, text: str, look: str | None) -> str:
    if not (lists := [cards for cards in project.lists if cards.kind == "card"]):
        raise DesignError("The game has no cards to take a look.", place(project.folder / SETTINGS))

    def edit(entry: Any) -> None:
        entry["look"] = look
        for key in (key for key in ("template", "back") if isinstance(entry.get(key), str)):
            entry[f"aside_{key}"] = entry.pop(key)

    if look is None:
        return _SET_ASIDE.sub(r"\1\2", edited_entries(lists, lambda entry: entry.pop("look", None), text))
    return _edited_with_set_aside(lists, edit, text)


def _role_of(cards: CardList, header: str) -> str | None:
    if header in cards.printed:
        return SHOW if cards.printed[header] else HIDE
    return next((role for role, chosen in cards.roles.items() if chosen == header), None)


def _set_role(table: Any, at: list[str], cards: CardList, header: str, role: str | None) -> None:
    """In the table of roles under these keys, which is made if it is needed, and dropped if it is empty."""
    is_inline = isinstance(table, tomlkit.items.InlineTable)
    inner = table.setdefault(at[0], tomlkit.inline_table() if is_inline else tomlkit.table(len(at) > 1))
    if at[1:]:
        _set_role(inner, at[1:], cards, header, role)
    else:
        _choose(inner, cards, header, role)
    if not inner:
        del table[at[0]]


def _choose(roles: Any, cards: CardList, header: str, role: str | None) -> None:
    for key, given in list(roles.items()):
        named = list(given) if isinstance(given, list) else [given]
        others = [each for each in named if not isinstance(each, str) or find_header(cards, each) != header]
        if not others or (role in ROLES and parse_role(f"{key}=")[0] == role):
            del roles[key]
        elif len(others) < len(named):
            roles[key] = others
    if role in ROLES:
        roles[role] = header
    elif role in (HIDE, SHOW):
        given = roles.get(role, [])
        roles[role] = [*(given if isinstance(given, list) else [given]), header]
