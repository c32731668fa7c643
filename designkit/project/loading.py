"""From the GAME on the command line to a Project."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from designkit.errors import DesignError, UsageError, place, suggest
from designkit.project.files import cache_folder, digest, is_file, read_bytes, safe_name, same_file
from designkit.project.kinds import KINDS
from designkit.project.kits import with_kit
from designkit.project.limits import SETTINGS_BYTES
from designkit.project.looks import find_look, in_look
from designkit.project.model import CardList, GameHome, Project, Reading
from designkit.project.modes import read_modes
from designkit.project.reader.counts import check_total
from designkit.project.reader.formats.google import is_address, local_copy
from designkit.project.reader.formats.grids import text_grid
from designkit.project.reader.lists import read_list
from designkit.project.reader.sheets import read_lists, renamed
from designkit.project.roles import role_flags, role_pairs, unknown_columns, with_roles
from designkit.project.settings.parsing import card_entries, key_place, parse_settings
from designkit.project.settings.rulings import read_rulings, with_first_choices
from designkit.project.storage.manifest import with_stored_name
from designkit.project.storage.version_store import Version, moved_path, unpack, unpacked_path
from designkit.project.translations import capital
from designkit.project.unused import misnamed_files, misplaced_keys, unused_lists, unused_templates
from designkit.project.versions.history import find_version, game_home
from designkit.project.workspace import (
    RULES,
    SETTINGS,
    locate,
    own_file,
    split_version,
    stands_for_folder,
    usual_list,
    workspace_of,
)

# Reading's fields, by their keys under [cards].
READING_KEYS = {"name": "name_column", "count": "count_column"} | {
    key: key
    for key in ("sheet", "header", "columns", "separator", "encoding", "decimal", "keep_rows", "skip_rows")
}


def load(game: str | Path, reading: Reading = Reading()) -> Project:  # noqa: B008 (it is frozen)
    working, version = split_version(game)
    if version:
        return _load_named(working, version, reading)
    if is_address(str(game)):
        lists = _from_address(str(game), _Source(cache_folder() / "sheets", reading), reading, "cards")
        return _project(_Source(Path.cwd(), reading), "sheet", lists, {}, bare=True)
    path, bundled = locate(game)
    if path.is_dir():
        return _read_game(_Source(path, reading, bundled=bundled))
    return _read_game(_Source(_home_of(path), reading, path))


def load_version(project: Project, name: str) -> Project:
    """Another version of this game, read with the same flags."""
    home = game_home(project)
    return _open(find_version(home.history, name), home, project.flags)


def _load_named(game: str | Path, name: str, reading: Reading) -> Project:
    """A game's folder need not be readable today for its old versions to be."""
    reading = replace(reading, refresh=False)
    try:
        home = game_home(load(game, reading))
    except DesignError:
        home = guessed_home(game)
    return _open(find_version(home.history, name), home, reading)


def guessed_home(game: str | Path) -> GameHome:
    """Where a game that cannot be read has its versions."""
    source = cache_folder() if is_address(str(game)) else locate(game)[0]
    output = Path.cwd() / "output" / safe_name(source.stem)
    return GameHome(source, (source if source.is_dir() else source.parent, output))


def _open(version: Version, home: GameHome, reading: Reading) -> Project:
    folder, unpacked = unpack(version), replace(home, origin=Path(version.origin))
    named = unpacked_path(folder, version.named_list) if version.named_list else None
    flags = replace(reading, refresh=False, allow_folder=None)
    project = _read_game(_Source(folder, flags, named, unpacked=unpacked))
    allowed = tuple(unpacked_path(folder, name) for name in version.allowed)
    return replace(project, version=version.name, unpacked=unpacked, allowed_folders=allowed)


def read_back(project: Project, unsaved: Mapping[Path, bytes]) -> Project:
    """The game as it will be read once these files are saved."""
    flags = replace(project.flags, refresh=False)
    return _read_game(_Source(project.folder, flags, project.named_list, unsaved=unsaved))


@dataclass(frozen=True)
class _Source:
    folder: Path
    flags: Reading
    named_list: Path | None = None
    bundled: bool = False
    unsaved: Mapping[Path, bytes] = field(default_factory=dict)
    unpacked: GameHome | None = None

    @cached_property
    def settings_path(self) -> Path:
        return own_file(self.folder, SETTINGS) or self.folder / SETTINGS

    def lists(self, path: Path, reading: Reading, list_id: str) -> list[CardList]:
        if path in self.unsaved:
            return [read_list(text_grid(self.unsaved[path], path, reading), reading, list_id)]
        # Release 2 read every sheet that may hold cards, and a game that it stored must keep them all.
        is_game = any(own_file(self.folder, name) for name in (SETTINGS, RULES))
        return read_lists(path, reading, list_id, keep_doubtful=is_game)

    def list_path(self, entry: Mapping[str, Any]) -> Path:
        if entry.get("list"):
            path = self.folder / str(entry["list"]).replace("\\", "/")
            return moved_path(path, self.unpacked.origin, self.folder) if self.unpacked else path
        return usual_list(self.folder, self.named_list)


def _home_of(path: Path) -> Path:
    """A list's folder, or the one above if the game.toml there names the list."""
    above = None if own_file(path.parent, SETTINGS) else own_file(path.parent.parent, SETTINGS)
    with suppress(DesignError):
        if above and f"{path.parent.name}/{path.name}".encode() in read_bytes(above, SETTINGS_BYTES):
            return above.parent
    return path.parent


def _read_game(source: _Source) -> Project:
    """A list stands for the game in its folder, or for its part of a game with several lists."""
    path, named, rules = source.settings_path, source.named_list, own_file(source.folder, RULES)
    data = source.unsaved.get(path) or (read_bytes(path, SETTINGS_BYTES) if path.exists() else None)
    written = parse_settings(data, path) if data else {}
    entries = dict(enumerate(card_entries(written)))
    own = _named_entries(source, entries, named) if named else entries
    if named and not (own and (data is not None or rules or stands_for_folder(named))):
        lists = source.lists(named, source.flags, named.stem)
        project = _project(source, named.stem, lists, {}, bare=True)
        remedy = f'To use it for {named.name}, write list = "{named.name}" under [cards].'
        other = f"{place(path)}: This belongs to another list, so it is not used. {remedy}"
        return project if data is None else _warned(project, [other])

    is_part = len(own) < len(entries)
    settings = with_kit(dict(written), path, rules or source.folder / RULES)
    name = named.stem if named else source.folder.name
    settings["title"] = settings.get("title") or title_from(source.folder.name)
    project = _project(source, name, list(_game_lists(source, own)), settings, bare=is_part)
    if data is not None:
        project = replace(project, settings_path=path, settings_digest=digest(data))
    if is_part:
        part = f"This is one of the lists of {project.title}. For the whole game, name its folder."
        return replace(project, notes=(part,))
    project = replace(project, kit=settings.get("kit"), rules_path=rules)
    project = replace(project, notes=(*unused_lists(project), *unused_templates(project)))
    return _warned(project, [*misnamed_files(project), *misplaced_keys(project, written)])


def _named_entries(source: _Source, entries: Mapping[int, Any], named: Path) -> dict[int, Any]:
    """Those that read this file. Where each reads a part of it, `--sheet` or `--columns` chooses one."""
    own = {index: entry for index, entry in entries.items() if same_file(source.list_path(entry), named)}
    for key in ("sheet", "columns"):
        if own and (flag := getattr(source.flags, key)) is not None:
            same = (index for index in own if str(own[index].get(key)).casefold() == flag.casefold())
            chosen = next(same, min(own))
            own = {chosen: own[chosen]}
    return own


def _project(
    source: _Source, name: str, lists: list[CardList], settings: Mapping[str, Any], bare: bool
) -> Project:
    theme = dict(settings.get("theme", {}))
    if "colors" in theme:
        theme["colours"] = theme.pop("colors") | theme.get("colours", {})
    allowed = (source.folder / folder for folder in settings.get("allow_folders", ()))
    rulings = read_rulings(settings, source.settings_path)
    project = Project(
        name=safe_name(name),
        title=settings.get("title") or title_from(name),
        folder=source.folder,
        workspace=workspace_of(source.folder),
        lists=_as_flags_say(lists, source.flags),
        modes=read_modes(with_first_choices(settings, rulings), source.settings_path),
        rulings=rulings,
        turn_limit=settings.get("turn_limit", Project.turn_limit),
        languages=tuple(dict.fromkeys(settings.get("languages", Project.languages))),
        printing=settings.get("print", {}),
        theme=theme,
        rulebook=settings.get("rulebook", {}),
        box=settings.get("box"),
        table=settings.get("table", {}),
        words=settings.get("words", {}),
        phrases=settings.get("phrases", {}),
        patches=settings.get("patches", {}),
        named_list=source.named_list,
        flags=source.flags,
        bare=bare,
        bundled=source.bundled,
        allowed_folders=_allowed(source.flags, *allowed),
    )
    check_total(project.designs, place(lists[0].path))
    return with_stored_name(project, name)


def _warned(project: Project, warnings: list[str]) -> Project:
    first, *rest = project.lists
    return replace(project, lists=(replace(first, warnings=(*first.warnings, *warnings)), *rest))


def title_from(name: str) -> str:
    return " ".join(map(capital, name.replace("_", " ").replace("-", " ").split())) or name


def _allowed(reading: Reading, *more: Path) -> tuple[Path, ...]:
    given = reading.allow_folder or ()
    folders = [given] if isinstance(given, str | Path) else given
    return tuple(Path(os.path.realpath(folder)) for folder in (*folders, *more))


def _from_address(address: str, source: _Source, reading: Reading, list_id: str) -> list[CardList]:
    is_key = source.flags.sheet is None
    path, notes, warnings = local_copy(address, source.folder, reading.refresh, reading.sheet, is_key)
    return [
        replace(
            cards,
            origin=replace(cards.origin, address=address),
            guesses=(*notes, *cards.guesses),
            warnings=(*warnings, *cards.warnings),
        )
        for cards in source.lists(path, reading, list_id)
    ]


def _game_lists(source: _Source, entries: Mapping[int, Any]) -> Iterator[CardList]:
    taken: set[str] = set()
    for index, entry in entries.items():

        def where(*keys: str, index: int = index) -> str:
            return key_place(source.settings_path, ("cards", index, *keys))

        reading, given = _merged(entry, source.flags), entry.get("list")
        if given and is_address(given):
            lists = _from_address(given, source, reading, entry.get("id", "cards"))
        else:
            path = source.list_path(entry)
            if given and not is_file(path):
                cause = f"The list {place(path)} does not exist."
                raise DesignError(cause, where("list"), "Check its name and its folder.")
            lists = source.lists(path, reading, entry.get("id") or str(entry.get("sheet", path.stem)))
        if "id" in entry and len(lists) > 1:
            cause = f"{given or 'The workbook'} has {len(lists)} sheets of cards, but one id."
            remedy = f'Choose one, as in sheet = "{lists[0].id}", or leave out the id to make a list of each.'
            raise DesignError(cause, where("id"), remedy)
        if entry.get("id") in taken:
            raise DesignError(f"Two lists have the id '{entry['id']}'.", where("id"), "Give each its own.")
        for cards in _with_chosen_roles(lists, entry, where):
            if cards.id in taken:
                cards = renamed(cards, f"{cards.id}-{index + 1}")
            taken.add(cards.id)
            yield _as_component(replace(cards, entry=index), entry)


def _with_chosen_roles(
    lists: list[CardList], entry: Mapping[str, Any], where: Callable[..., str]
) -> Iterator[CardList]:
    """A column that is not there is only a warning, so that renaming one in the spreadsheet stops nothing."""
    shared, by_sheet = role_pairs(entry.get("roles", {})), entry.get("sheet_roles", {})
    warnings = [f"{where('roles')}: {cause} {remedy}" for cause, remedy in unknown_columns(lists, shared)]
    sheets = [cards.origin.sheet or "" for cards in lists]
    for sheet in (sheet for sheet in by_sheet if sheet not in sheets):
        warnings.append(
            f"{where('sheet_roles', sheet)}: No sheet '{sheet}' is read. {suggest(sheet, sheets)}"
        )
    for sheet, cards in zip(sheets, lists, strict=True):
        own = role_pairs(by_sheet.get(sheet, {}))
        for cause, remedy in unknown_columns([cards], own):
            warnings.append(f"{where('sheet_roles', sheet)}: {cause} {remedy}")
        yield replace(with_roles(cards, [*shared, *own]), warnings=(*cards.warnings, *warnings))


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
        key: entry[key] or "" if key in entry else getattr(kind, key, None)
        for key in ("size", "shape", "template", "back")
    }
    designs = cards.designs if name == "card" else tuple(replace(each, kind=name) for each in cards.designs)
    return replace(cards, kind=name, designs=designs, look=entry.get("look"), **looks)


def _merged(entry: Mapping[str, Any], flags: Reading) -> Reading:
    """Flags go before the keys in game.toml."""
    said: dict[str, Any] = {}
    for key, name in READING_KEYS.items():
        if (value := entry.get(key)) is not None:
            text = ", ".join(map(str, value)) if isinstance(value, list) else str(value or "")
            said[name] = value if key == "header" else text
    return Reading(**said | {name: value for name, value in asdict(flags).items() if value is not None})


def reading_keys(cards: CardList) -> dict[str, Any]:
    """The keys under [cards] that read the list as it was read now."""
    keys = {key: getattr(cards.reading, name) for key, name in READING_KEYS.items()}
    return {key: value for key, value in keys.items() if value is not None}


def reading_notes(project: Project) -> list[str]:
    """For each list, a line that says how it was read and which rows were left out."""
    notes = []
    for cards in project.lists:
        if project.unpacked:
            notes.append(f"Read {cards.path.name} of version {project.version}.")
            continue
        copy = " (a copy of the Google Sheet; --refresh fetches it again)" if cards.origin.address else ""
        left_out = f" Left out: {'; '.join(cards.left_out)}." if cards.left_out else ""
        notes.append(f"Read {cards.origin.place()}{copy}: {', '.join(cards.guesses)}.{left_out}")
    return [*dict.fromkeys(notes), *project.notes]  # a kept workbook has one line for all its sheets
