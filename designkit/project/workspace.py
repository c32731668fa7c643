"""Where a game, its templates and its art are found."""

import os
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from designkit.errors import DesignError, place, suggest
from designkit.project.files import folder_entries, is_file, same_file, typed_path
from designkit.project.model import Project
from designkit.project.reader.formats.grids import LIST_SUFFIXES
from designkit.project.storage.version_store import moved_path, record_paths

SETTINGS = "game.toml"
RULES = "rules.py"
NOT_THE_GAME = {"output", "playtests", "versions", "__pycache__", "venv", "node_modules"}  # folders within it

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel holds the examples inside the package; a checkout, beside it.
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent


def _lists_in(folder: Path) -> list[Path]:
    lists = (path for path in folder_entries(folder) if path.suffix.lower() in LIST_SUFFIXES[:-1])
    return list(filter(is_file, lists))


def own_file(folder: Path, name: str) -> Path | None:
    """The game.toml or rules.py in a folder: in any case, and with the .txt that an editor may add."""
    found = [path for path in folder_entries(folder) if path.name.lower().removesuffix(".txt") == name]
    return min(found, key=lambda path: (path.name != name, len(path.name)), default=None)


def _is_game(folder: Path) -> bool:
    return bool(own_file(folder, SETTINGS)) or bool(_lists_in(folder))


def games_in(workspace: Path) -> list[str]:
    return [folder.name for folder in folder_entries(workspace / "cards") if _is_game(folder)]


def find_games() -> list[str]:
    """The games that `build` makes when none is named: those here, or else the examples."""
    if games := games_in(Path.cwd()):
        return games
    return ["."] if own_file(Path.cwd(), SETTINGS) else games_in(BUNDLED)


def at_version(game: str | Path, name: str) -> str:
    return f"{split_version(game)[0]}@{name}"


def split_version(game: str | Path) -> tuple[str | Path, str | None]:
    """`GAME@NAME` as its two parts, unless a file or a game has that very name."""
    start, _, name = str(game).rpartition("@")
    if not start or not name or any(mark in name for mark in "/\\"):
        return game, None
    with suppress(DesignError):
        _locate(game)
        return game, None
    return start, name


def locate(game: str | Path) -> tuple[Path, bool]:
    """A game's working folder or a bare list, and whether it is an example that came with designkit."""
    return _locate(split_version(game)[0])


def _locate(game: str | Path) -> tuple[Path, bool]:
    path = typed_path(game)
    if is_file(path):
        folder = path.absolute().parent.resolve()
        if any(own and path.samefile(own) for own in (own_file(folder, SETTINGS), own_file(folder, RULES))):
            return folder, False
        if path.suffix.lower() in (".toml", ".py"):
            remedy = f"A game's settings are called {SETTINGS}."
            raise DesignError("This is not a card list.", place(path), remedy)
        return folder / path.name, False
    here = Path.cwd()
    named = [folder / "cards" / path for folder in (here, *here.parents)] if str(game) == path.name else []
    for folder in (*named[:1], path, *named[1:]):
        if _is_game(folder) or record_paths(folder / "versions"):
            return folder.resolve(), False
    if named and _is_game(BUNDLED / "cards" / path):
        return BUNDLED / "cards" / path, True
    if os.path.isdir(path):  # noqa: PTH112
        remedy = "Add a cards.csv, or start a game with: designkit new NAME"
        raise DesignError(f"This folder holds no {SETTINGS} and no card list.", place(path), remedy)
    nearby = [str(path.parent / file.name) for file in _lists_in(path.parent)]
    known = nearby if path.suffix and nearby else [*games_in(here), *games_in(BUNDLED), *nearby]
    raise DesignError(f"There is no game or card list called '{game}'.", remedy=suggest(str(game), known))


def workspace_of(folder: Path) -> Path:
    return folder.parent.parent if folder.parent.name == "cards" else folder


def usual_list(folder: Path, named: Path | None = None) -> Path:
    """Where game.toml names no list: `cards.csv`, or else the only one, or else the `named` one."""
    found = _lists_in(folder)
    found = [path for path in found if path.stem.lower() == "cards"] or found
    if len(found) > 1 and folder / "cards.csv" not in found:
        if named:
            return named
        cause = f"Any of these could be the card list: {', '.join(path.name for path in found)}."
        raise DesignError(
            cause, place(folder), f'Name it in {SETTINGS}, under [cards]: list = "{found[0].name}"'
        )
    return found[0] if len(found) == 1 else named if named and not found else folder / "cards.csv"


def stands_for_folder(named: Path) -> bool:
    """Whether the names show that a folder is this list's game, and not just a place such as Downloads."""
    folder = named.parent
    with suppress(DesignError):
        if named.stem.casefold() in ("cards", folder.name.casefold()) or workspace_of(folder) != folder:
            return same_file(usual_list(folder), named)
    return False


def template_folders(project: Project) -> list[Path]:
    """Where templates are looked for, in order."""
    has_folder = bool(project.settings_path) or not project.bare
    names = [project.folder.name] * has_folder + [project.name] * bool(project.named_list or project.bare)
    folders = [project.folder, *(project.workspace / "templates" / name for name in (*names, "default"))]
    if has_folder:  # somebody's own hearts.csv has other columns than our Hearts
        folders.append(BUNDLED / "templates" / project.folder.name)
    folders.append(BUNDLED / "templates" / "default")
    return [folder for folder in dict.fromkeys(folders) if folder.is_dir()]


def find_template(project: Project, name: str) -> Path | None:
    for folder in template_folders(project):
        if is_file(folder / name.replace("\\", "/")):
            return inside(project, name, folder)
    return None


def inside(project: Project, relative: str | Path, base: Path) -> Path:
    """The file that a cell or a template names, if it lies where the designer allows. It need not exist."""
    text = str(relative).replace("\\", "/")
    if project.unpacked and not text.startswith("//"):
        text = str(moved_path(Path(text), project.unpacked.origin, project.folder))
    roots = [project.workspace, BUNDLED / "templates", *project.allowed_folders]
    # Even looking at another machine's share would reach the network, and C: means nothing off Windows.
    foreign = text.startswith("//") or (os.name != "nt" and PureWindowsPath(text).is_absolute())
    if "\0" not in text and (not foreign or any(Path(text).is_relative_to(root) for root in roots)):
        path = Path(os.path.realpath(base / text))
        if any(path.is_relative_to(root) for root in roots):
            return path
    raise DesignError(
        f"'{relative}' lies outside the workspace, {project.workspace}.",
        remedy=f"Move it inside, or allow its folder: allow_folders in {SETTINGS}, or --allow-folder.",
    )
