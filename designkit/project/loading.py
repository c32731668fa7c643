"""From the GAME on the command line to a Project."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from designkit.errors import DesignError, UsageError, place
from designkit.project.files import cache_folder, safe_name
from designkit.project.kinds import KINDS
from designkit.project.kits import kit_spec, with_kit
from designkit.project.looks import find_look, in_look
from designkit.project.model import CardList, Project, Reading
from designkit.project.modes import read_modes
from designkit.project.reader.counts import check_total
from designkit.project.reader.formats.google import is_address, local_copy
from designkit.project.reader.sheets import read_lists, renamed
from designkit.project.roles import role_flags, role_pairs, unknown_columns, with_roles
from designkit.project.settings.entries import card_entries, names_file
from designkit.project.settings.parsing import key_place, read_settings
from designkit.project.workspace import RULES, SETTINGS, locate, usual_list, workspace_of

# Reading's fields, by their keys under [cards].
READING_KEYS = {"name": "name_column", "count": "count_column"} | {
    key: key
    for key in ("sheet", "header", "columns", "separator", "encoding", "decimal", "keep_rows", "skip_rows")
}


def load(game: str | Path, reading: Reading = Reading()) -> Project:  # noqa: B008 (it is frozen)
    if is_address(str(game)):
        lists = _from_address(str(game), cache_folder() / "sheets", reading, "cards")
        return _bare("sheet", Path.cwd(), lists, reading)
    path, bundled = locate(game)
    if not path.is_dir():
        return _bare(path.stem, path.parent, _bare_lists(path, reading), reading)

    settings_path = path / SETTINGS
    settings, digest = read_settings(settings_path) if settings_path.exists() else ({}, "")
    settings = with_kit(settings, settings_path, path / RULES)
    kit_rules = kit_spec(settings["kit"]).rules if "kit" in settings else None
    theme = settings.get("theme", {})
    if "colors" in theme:
        theme["colours"] = theme.pop("colors") | theme.get("colours", {})
    project = Project(
        name=safe_name(path.name),
        title=settings.get("title") or title_from(path.name),
        folder=path,
        workspace=workspace_of(path),
        lists=_as_flags_say(list(_game_lists(path, settings.get("cards", {}), reading)), reading),
        modes=read_modes(settings, settings_path),
        settings_path=settings_path if digest else None,
        rules_path=path / RULES if (path / RULES).is_file() else kit_rules,
        turn_limit=settings.get("turn_limit", Project.turn_limit),
        languages=tuple(dict.fromkeys(settings.get("languages", Project.languages))),
        printing=settings.get("print", {}),
        theme=theme,
        rulebook=settings.get("rulebook", {}),
        box=settings.get("box"),
        words=settings.get("words", {}),
        kit=settings.get("kit"),
        phrases=settings.get("phrases", {}),
        patches=settings.get("patches", {}),
        bundled=bundled,
        allowed_folders=_allowed(reading, *(path / folder for folder in settings.get("allow_folders", ()))),
        settings_digest=digest,
    )
    check_total(project.designs, place(project.lists[0].path))
    return project


def title_from(name: str) -> str:
    return (
        " ".join(word[0].upper() + word[1:] for word in name.replace("_", " ").replace("-", " ").split())
        or name
    )


def _bare(name: str, folder: Path, lists: list[CardList], reading: Reading) -> Project:
    project = Project(
        name=safe_name(name),
        title=title_from(name),
        folder=folder,
        workspace=workspace_of(folder),
        lists=_as_flags_say(lists, reading),
        modes=read_modes({}, folder / SETTINGS),
        bare=True,
        allowed_folders=_allowed(reading),
    )
    check_total(project.designs, place(lists[0].path))
    return project


def _bare_lists(path: Path, flags: Reading) -> list[CardList]:
    """A game.toml beside the list counts only if it gives this list a look or roles."""
    settings_path = path.parent / SETTINGS
    try:
        entries = card_entries(read_settings(settings_path)[0]) if settings_path.is_file() else []
        own = [entry for entry in entries if names_file(entry, path.parent, path)]
        if len(own) == 1 and own[0].keys() & {"look", "roles"}:
            lists = read_lists(path, _merged(own[0], flags), path.stem)
            roles = role_pairs(own[0].get("roles", {}))
            return [replace(with_roles(cards, roles), look=own[0].get("look")) for cards in lists]
    except DesignError as error:
        first, *rest = read_lists(path, flags, path.stem)
        warning = f"{error}\nUntil then, the list is read without {SETTINGS}."
        return [replace(first, warnings=(*first.warnings, warning)), *rest]
    return read_lists(path, flags, path.stem)


def _allowed(reading: Reading, *more: Path) -> tuple[Path, ...]:
    given = reading.allow_folder or ()
    folders = [given] if isinstance(given, str | Path) else given
    return tuple(Path(os.path.realpath(folder)) for folder in (*folders, *more))


def _from_address(address: str, folder: Path, reading: Reading, list_id: str) -> list[CardList]:
    copy = local_copy(address, folder, reading.refresh, reading.sheet)
    return [
        replace(
            cards,
            origin=replace(cards.origin, address=address),
            guesses=(*copy.notes, *cards.guesses),
            warnings=(*copy.warnings, *cards.warnings),
        )
        for cards in read_lists(copy.path, reading, list_id)
    ]


def _game_lists(folder: Path, entries: Any, flags: Reading) -> Iterator[CardList]:
    taken: set[str] = set()
    for index, entry in enumerate(entries if isinstance(entries, list) else [entries]):
        reading = _merged(entry, flags)
        source = entry.get("list")
        if source and is_address(source):
            lists = _from_address(source, folder, reading, entry.get("id", "cards"))
        else:
            path = folder / source.replace("\\", "/") if source else usual_list(folder)
            if source and not os.path.isfile(path):  # noqa: PTH113
                where = key_place(folder / SETTINGS, ("cards", index, "list"))
                raise DesignError(
                    f"The list {place(path)} does not exist.", where, "Check its name and its folder."
                )
            lists = read_lists(path, reading, entry.get("id") or str(entry.get("sheet", path.stem)))
        if "id" in entry and (len(lists) > 1 or entry["id"] in taken):
            where = key_place(folder / SETTINGS, ("cards", index, "id"))
            if len(lists) == 1:
                raise DesignError(f"Two lists have the id '{entry['id']}'.", where, "Give each its own.")
            remedy = f'Choose one, as in sheet = "{lists[0].id}", or leave out the id to make a list of each.'
            raise DesignError(
                f"{source or 'The workbook'} has {len(lists)} sheets of cards, but one id.", where, remedy
            )
        roles = role_pairs(entry.get("roles", {}))
        # Only a warning, so that renaming a column in the spreadsheet stops nothing.
        for cause, remedy in unknown_columns(lists, roles):
            warning = f"{key_place(folder / SETTINGS, ('cards', index, 'roles'))}: {cause} {remedy}"
            lists[0] = replace(lists[0], warnings=(*lists[0].warnings, warning))
        for cards in lists:
            if cards.id in taken:
                cards = renamed(cards, f"{cards.id}-{index + 1}")
            taken.add(cards.id)
            yield _as_component(with_roles(cards, roles), entry)


def _as_flags_say(lists: list[CardList], flags: Reading) -> tuple[CardList, ...]:
    """With `--role`, and with `--look` in place of the cards' own templates."""
    roles = role_flags(flags)
    for cause, remedy in unknown_columns(lists, roles):
        raise UsageError(cause, "--role", remedy)
    lists = [with_roles(cards, roles) for cards in lists]
    if flags.look is None:
        return tuple(lists)
    look = find_look(flags.look).name
    return tuple(in_look(cards, look) for cards in lists)


def _as_component(cards: CardList, entry: Mapping[str, Any]) -> CardList:
    """The list with its kind, size, shape and templates: the entry's, or else those usual for the kind."""
    name = entry.get("kind", "card")
    kind = KINDS[name]
    looks: dict[str, Any] = {
        key: entry[key] or "" if key in entry else getattr(kind, key)
        for key in ("size", "shape", "template", "back")
    }
    if kind.back_is_front and "back" not in entry:
        looks["back"] = looks["template"]
    designs = cards.designs if name == "card" else tuple(replace(each, kind=name) for each in cards.designs)
    return replace(cards, kind=name, designs=designs, look=entry.get("look"), **looks)


def _merged(entry: Mapping[str, Any], flags: Reading) -> Reading:
    """Flags go before the keys in game.toml."""
    said: dict[str, Any] = {}
    for key, field in READING_KEYS.items():
        if (value := entry.get(key)) is not None:
            text = ", ".join(map(str, value)) if isinstance(value, list) else str(value or "")
            said[field] = value if key == "header" else text
    return Reading(**said | {field: value for field, value in asdict(flags).items() if value is not None})


def reading_notes(project: Project) -> list[str]:
    """For each list, a line that says how it was read and which rows were left out."""
    notes = []
    for cards in project.lists:
        copy = " (a copy of the Google Sheet; --refresh fetches it again)" if cards.origin.address else ""
        left_out = f" Left out: {'; '.join(cards.left_out)}." if cards.left_out else ""
        notes.append(f"Read {cards.origin.place()}{copy}: {', '.join(cards.guesses)}.{left_out}")
    return notes
