"""Naming the files and keys that a designer seems to have meant, and that nothing uses."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import Any

from designkit.errors import DesignError, place
from designkit.project.files import folder_entries, is_file, read_bytes
from designkit.project.kits import kit_spec
from designkit.project.limits import TEXT_BYTES
from designkit.project.model import CardList, Project
from designkit.project.reader.formats.grids import WORKBOOK_SUFFIXES
from designkit.project.settings.parsing import home_of_key, setting_place
from designkit.project.workspace import BUNDLED, RULES, SETTINGS, template_folders

_FACES = {"template": "card.xml.j2", "back": "back.xml.j2"}
# Each file that is found by its name, and the names that it gets by mistake.
_MISNAMED = {
    SETTINGS: r"(games?|settings|config|options)(\.toml|\.tml|\.tmol)+",
    RULES: r"rules?(\.py)+",
    "rulebook.md.j2": r"rulebook(\.md)?(\.j2|\.jinja2?|\.md)+",
    "card.xml.j2": r"card\.xml|cards?(\.xml)?(\.j2|\.jinja2?)+",
    "back.xml.j2": r"back\.xml|backs?(\.xml)?(\.j2|\.jinja2?)+",
}
_ADDED = re.compile(r" ?\(\d+\)|\.(txt|rtf)$")  # by a browser or an editor


def misnamed_files(project: Project) -> Iterator[str]:
    own = (folder for folder in template_folders(project) if folder != BUNDLED / "templates" / "default")
    paths = [path for folder in own for path in folder_entries(folder)]
    used = {project.settings_path, project.rules_path, *project.files}
    present = {path.name for path in paths} | ({SETTINGS} if project.settings_path else set())
    chosen = {name for cards in project.lists for name in (cards.template, cards.back)}
    for path in (path for path in paths if path not in used and path.name not in chosen and is_file(path)):
        plain = _ADDED.sub("", path.name.lower())
        name = next((name for name, mistakes in _MISNAMED.items() if re.fullmatch(mistakes, plain)), None)
        if name and name not in present:
            yield f"{place(path)}: This is not used under this name. To use it, rename it {name}"
        elif name == plain != path.name:
            yield f"{place(path)}: This is not used, since there is a {name} too. Keep one of them."
        elif older := next((cards.path for cards in project.lists if _is_newer_workbook(path, cards)), None):
            remedy = f'Save it as {older.name} again, or write list = "{path.name}" under [cards].'
            yield f"{place(path)}: This is newer than {older.name}, but is not read. {remedy}"


def _is_newer_workbook(path: Path, cards: CardList) -> bool:
    """By some seconds, since files that were copied together differ a little."""
    is_twin = path.suffix.lower() in WORKBOOK_SUFFIXES and path.with_suffix(cards.path.suffix) == cards.path
    return is_twin and path.stat().st_mtime > cards.path.stat().st_mtime + 5


def unused_lists(project: Project) -> Iterator[str]:
    """Spreadsheets in a game's folder that neither game.toml nor rules.py names."""
    if not (project.settings_path or project.rules_path):
        return  # any folder at all, such as Downloads
    used = {cards.path.stem for cards in project.lists}
    names = [
        path.name
        for path in folder_entries(project.folder)
        if path.suffix.lower() in (".csv", ".tsv", *WORKBOOK_SUFFIXES)
        and path.stem not in used
        and not _rules_say(project, re.escape(path.stem) + r"\.")
    ]
    if names:
        remedy = f'To add one, give each list a [[cards]] in game.toml, with a line like list = "{names[0]}".'
        yield f"Not read as cards: {', '.join(names)}. {remedy}"


def unused_templates(project: Project) -> Iterator[str]:
    """The designer's own faces, where game.toml gives all the cards a look."""
    lists = [cards for cards in project.lists if cards.kind == "card"]
    if project.flags.look or not lists or not all(cards.look for cards in lists):
        return
    for key, name in _FACES.items():
        paths = (folder / name for folder in template_folders(project)[:-1])
        if (path := next(filter(is_file, paths), None)) and all(getattr(c, key) is None for c in lists):
            remedy = f'To use it, write {key} = "{name}" under [cards], or delete the line `look`.'
            yield f"{place(path)} is not used, since the cards have the look '{project.look}'. {remedy}"


def misplaced_keys(project: Project, settings: Mapping[str, Any]) -> Iterator[str]:
    """Keys of game.toml that stand in a table whose names are the designer's own."""
    from designkit.project.settings.schema import first_fault

    tables = [("options",), ("phrases",), ("theme", "colours"), ("theme", "colors"), ("theme", "icons")]
    tables += [("words", language) for language in settings.get("words", {})]
    tables += [("modes", name, "options") for name in settings.get("modes", {})]
    for at in tables:
        for key, value in reduce(lambda table, name: table.get(name, {}), at, settings).items():
            home = None if key == "version" or isinstance(value, dict) else home_of_key(key)
            if home is None or (home and at[-1] != "options") or key in settings.get(home, settings):
                continue
            if first_fault({home: {key: value}} if home else {key: value}) or _rules_read(project, key, home):
                continue
            belongs = f"under [{home}]" if home else "to the top of the file, before any [table]"
            cause = f"'{key}' stands under [{'.'.join(at)}], where it is not used."
            yield f"{setting_place(project, *at, key)}: {cause} Move it {belongs}."


def _rules_read(project: Project, key: str, home: str) -> bool:
    if project.kit and key in kit_spec(project.kit).options:
        return True
    use = rf"\b{key}\b" if home else rf"options\W+(get\W+)?{key}\b"  # all rules speak of `players`
    return _rules_say(project, use)


def _rules_say(project: Project, pattern: str) -> bool:
    with suppress(DesignError):
        return bool(
            project.rules_path and re.search(pattern.encode(), read_bytes(project.rules_path, TEXT_BYTES))
        )
    return False
