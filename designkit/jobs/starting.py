"""`new`: a game that already prints and plays."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tomlkit
from jinja2 import Environment, StrictUndefined

from designkit.errors import DesignError, UsageError, place
from designkit.jobs import Result
from designkit.source import Project, Reading, load, reading_notes, safe_name, template_folders, write_atomic
from designkit.source.decoding import BOM, decode
from designkit.source.files import read_bytes
from designkit.source.limits import MEGABYTE
from designkit.source.loading import READING_KEYS, title_from
from designkit.source.vocabulary import value_rank

Files = dict[Path, bytes]

_STARTER = Path(__file__).parent.parent / "starter"
_LARGEST_FILE = 500 * MEGABYTE
_PICTURES = (".png", ".jpg", ".jpeg", ".svg", ".webp", ".gif")


def new(name: str, *, from_: str | Path | None = None, **reading: Any) -> Result:
    """Make cards/NAME and templates/NAME: the starter game, a copy of a game, or one round a list."""
    if not any(map(str.isalnum, name)) or re.search(r"[/\\]", name):
        raise UsageError(f"'{name}' cannot be a game's name.", remedy="Give a plain name, such as my-game.")
    game = safe_name(name.lower() if " " in name else name)
    title = " ".join(name.split()) if " " in name else title_from(name)
    folder, templates = (Path.cwd() / parent / game for parent in ("cards", "templates"))
    for taken in filter(os.path.lexists, (folder, templates)):
        raise DesignError("This exists already, and stays as it is.", place(taken), "Choose another name.")

    source = None if from_ is None else load(from_, Reading(**reading))
    notes = []
    if source is None:
        files = _starter(game, title, folder, templates, load(_STARTER / "cards.csv"), own=False)
        files[templates / "card.xml.j2"] = (_STARTER / "card.xml.j2").read_bytes()
    elif source.bare:
        files = _starter(game, title, folder, templates, source, own=True)
        files |= {folder / path.relative_to(source.folder): _read(path) for path in _art(source)}
        if not source.lists[0].origin.address:
            notes = [
                *reading_notes(source),
                f"The game has its own copy of the list, in {place(folder)}: edit that.",
            ]
    else:
        files = _copy(source, title, folder, templates)

    try:
        for path, data in files.items():
            write_atomic(path, data)
        made = load(folder)
    except BaseException:
        for half_made in (folder, templates):
            shutil.rmtree(half_made, ignore_errors=True)
        raise
    return {
        "game": game,
        "title": title,
        "files": list(map(str, files)),
        "notes": notes,
        "warnings": made.warnings,
    }


def _read(path: Path) -> bytes:
    return read_bytes(path, _LARGEST_FILE)


def _starter(game: str, title: str, folder: Path, templates: Path, source: Project, own: bool) -> Files:
    cards = source.lists[0]
    list_name = cards.path.name if cards.origin.address else f"cards{cards.path.suffix.lower()}"
    said = {key: getattr(cards.reading, field) for key, field in READING_KEYS.items()}
    column = _value_column(source) if own else None
    copies = [design for design in source.designs for _ in range(design.count)]
    values = [design.values[column] if column else sum(map(str.isalpha, design.name)) for design in copies]
    numbers = [abs(value) for value in values if isinstance(value, int | float)]
    # Hands take at most half of a small deck.
    most_players = min(max(len(copies) // 4, 2), 5)
    names = {
        "game": game,
        "title": title,
        "own": own,
        "column": column,
        "cards": {"list": cards.origin.address or list_name}
        | {k: v for k, v in said.items() if v is not None},
        "most_players": most_players,
        "hand_size": min(max(len(copies) // 2 // most_players, 1), 4),
        "target": max(round(4 * sum(numbers) / (len(copies) or 1)), 1) if own else 18,
        "examples": [
            f"card.{key}" for key in cards.designs[0].values if key.isidentifier() and key.islower()
        ][:5],
    }
    # Other brackets than Jinja's own, since the rulebook that comes out is itself a template.
    jinja = Environment(
        "[%",
        "%]",
        "[[",
        "]]",
        "[##",
        "##]",
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=StrictUndefined,
    )
    jinja.filters["toml"] = lambda value: tomlkit.item(value).as_string()
    made = {
        "game.toml.j2": folder / "game.toml",
        "rules.py.j2": folder / "rules.py",
        "rulebook.md.j2": templates / "rulebook.md.j2",
    }
    files = {folder / list_name: _read(cards.path)}
    for name, path in made.items():
        files[path] = jinja.from_string((_STARTER / name).read_text("utf-8")).render(names).encode()
    return files


def _value_column(source: Project) -> str | None:
    """The column of numbers that best serves to compare cards: no count or serial number, and well filled."""
    keys = {header for cards in source.lists for header in (cards.name_column, cards.count_column)}
    merits = {}
    for header in dict.fromkeys(header for cards in source.lists for header in cards.headers):
        numbers = [
            value for design in source.designs if isinstance(value := design.values[header], int | float)
        ]
        if header not in keys and value_rank(header) and len(set(numbers)) > 1:
            merits[header] = (len(numbers) * 2 > len(source.designs), value_rank(header), len(numbers))
    return max(merits, key=merits.__getitem__, default=None)


def _art(source: Project) -> Iterator[Path]:
    """The pictures beside a list, or one folder down, that its cells name; and those named by their path."""
    cells = {
        cell.replace("\\", "/")
        for design in source.designs
        for cell in design.cells.values()
        if len(cell) < 200
    }
    cells |= {icon for cell in cells for icon in re.findall(r"\{([^{}]+)\}", cell)}
    found = {
        source.folder / cell
        for cell in cells
        if cell.lower().endswith(_PICTURES) and not cell.startswith("/")
    }
    for pattern in ("*", "*/*"):
        found |= {path for path in source.folder.glob(pattern) if cells & {path.name, path.stem}}
    for path in sorted(found):
        is_picture = path.suffix.lower() in _PICTURES and os.path.isfile(path)  # noqa: PTH113
        if is_picture and ".." not in path.parts and path.resolve().is_relative_to(source.folder):
            yield path


def _copy(source: Project, title: str, folder: Path, templates: Path) -> Files:
    own_templates = [home for home in template_folders(source)[1:] if home.name == source.folder.name]
    files = {}
    for home, target in [(source.folder, folder), *((home, templates) for home in reversed(own_templates))]:
        for path in sorted(home.rglob("*")):
            parts = path.relative_to(home).parts
            is_made = parts[0] in ("output", "cards") or any(
                part.startswith((".", "__pycache__")) for part in parts
            )
            if (
                not is_made
                and path.is_file()
                and path.resolve().is_relative_to(source.workspace if home == source.folder else home)
            ):
                files[target.joinpath(*parts)] = _read(path)
    path = folder / "game.toml"
    settings = tomlkit.parse(decode(files.get(path, b""), path)[0].lstrip(BOM))
    settings["title"] = title
    return files | {path: settings.as_string().encode()}
