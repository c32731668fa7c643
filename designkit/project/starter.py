"""Making the files of a new game, which already prints and plays."""

import re
from collections.abc import Iterator
from pathlib import Path

import tomlkit
from jinja2 import Environment

from designkit.errors import UsageError, place
from designkit.project.files import NameIndex, fold_name, is_file, read_bytes, safe_name
from designkit.project.limits import MEGABYTE
from designkit.project.loading import READING_KEYS, load, reading_notes, title_from
from designkit.project.model import Project, Reading
from designkit.project.reader.formats.decoding import BOM, decode
from designkit.project.reader.guessing.header_names import value_rank
from designkit.project.storage.user_files import new_folders, refuse_existing
from designkit.project.workspace import template_folders
from designkit.results import NewResult

Files = dict[Path, bytes]

_STARTER = Path(__file__).parent.parent / "starter"
_LARGEST_FILE = 500 * MEGABYTE
_PICTURES = (".png", ".jpg", ".jpeg", ".svg", ".webp", ".gif")


def start_game(name: str, from_: str | Path | None, reading: Reading) -> NewResult:
    """Make cards/NAME and templates/NAME: the starter game, a copy of a game, or one made from a list."""
    if not any(map(str.isalnum, name)) or re.search(r"[/\\]", name):
        raise UsageError(f"'{name}' cannot be a game's name.", remedy="Give a plain name, such as my-game.")
    game = safe_name(name.lower() if " " in name else name)
    title = " ".join(name.split()) if " " in name else title_from(name)
    folder, templates = (Path.cwd() / parent / game for parent in ("cards", "templates"))
    refuse_existing([folder, templates])

    source = None if from_ is None else load(from_, reading)
    notes = []
    if source is None:
        files = _starter(game, title, folder, templates, load(_STARTER / "cards.csv"), own=False)
        files[templates / "card.xml.j2"] = (_STARTER / "card.xml.j2").read_bytes()
    elif source.bare:
        files = _starter(game, title, folder, templates, source, own=True)
        files |= {folder / path.relative_to(source.folder): _read(path) for path in _art(source)}
        if not source.lists[0].origin.address:
            notes = [*reading_notes(source), f"From now on, edit the game's own copy in {place(folder)}."]
    else:
        files = _copy(source, title, folder, templates)

    with new_folders([folder, templates], files):
        made = load(folder)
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
    keys = {"list": cards.origin.address or list_name}
    keys |= {key: getattr(cards.reading, field) for key, field in READING_KEYS.items()}
    column = _value_column(source)
    examples = [f"card.{key}" for key in cards.designs[0].values if key.isidentifier() and key.islower()]
    names = {"game": game, "title": title, "own": own, "column": own and column, "examples": examples[:5]}
    context = {**names, **_fitting_numbers(source, column), "cards": keys}

    # Other brackets than Jinja's own, since the rulebook that comes out is itself a template.
    jinja = Environment("[%", "%]", "[[", "]]", "[##", "##]", trim_blocks=True, keep_trailing_newline=True)
    jinja.filters["toml"] = lambda value: tomlkit.item(value).as_string()
    files = {folder / list_name: _read(cards.path)}
    for path in (folder / "game.toml", folder / "rules.py", templates / "rulebook.md.j2"):
        template = jinja.from_string((_STARTER / f"{path.name.removesuffix('.j2')}.j2").read_text("utf-8"))
        files[path] = template.render(context).encode()
    return files


def _fitting_numbers(source: Project, column: str | None) -> dict[str, int]:
    """Hands that take at most half of the deck, and a target that four usual prizes reach."""
    deck = [design for design in source.designs for _ in range(design.count)]
    values = [design.values[column] if column else sum(map(str.isalpha, design.name)) for design in deck]
    worth = sum(abs(value) for value in values if isinstance(value, int | float)) / (len(deck) or 1)
    players = min(max(len(deck) // 4, 2), 5)
    hand_size = min(max(len(deck) // 2 // players, 1), 4)
    return {"most_players": players, "hand_size": hand_size, "target": max(round(4 * worth), 1)}


def _value_column(source: Project) -> str | None:
    """The column of numbers that best serves to compare cards: no count or serial number, and well filled."""
    keys = {header for cards in source.lists for header in (cards.name_column, cards.count_column)}
    merits = {}
    for header in dict.fromkeys(header for cards in source.lists for header in cards.headers):
        values = (design.values[header] for design in source.designs)
        numbers = [value for value in values if isinstance(value, int | float)]
        if header not in keys and value_rank(header) and len(set(numbers)) > 1:
            merits[header] = (len(numbers) * 2 > len(source.designs), value_rank(header), len(numbers))
    return max(merits, key=merits.__getitem__, default=None)


def _art(source: Project) -> Iterator[Path]:
    """The pictures beside a list, or one folder down, that its cells name; and those named by their path."""
    cells = {cell.strip().replace("\\", "/") for design in source.designs for cell in design.cells.values()}
    for pattern in (r"\{([^{}]+)\}", r"""\bsrc=["']?([^"'>]+)"""):  # icons and <img> within a text
        cells |= {name for cell in cells for name in re.findall(pattern, cell)}
    index, names = NameIndex(), set(map(fold_name, cells))
    found = {
        home / relative
        for cell in cells
        if "/" in cell
        for home in (source.folder, source.folder / "art", source.folder / "images")
        for suffix in ("", *_PICTURES)
        if (relative := index.on_disk(home, cell + suffix))
    }
    for path in (*source.folder.glob("*"), *source.folder.glob("*/*")):
        if fold_name(path.name) in names or fold_name(path.stem) in names:
            found.add(path)
    for path in sorted(found):
        is_picture = path.suffix.lower() in _PICTURES and is_file(path)
        if is_picture and ".." not in path.parts and path.resolve().is_relative_to(source.folder):
            yield path


def _copy(source: Project, title: str, folder: Path, templates: Path) -> Files:
    own_templates = [home for home in template_folders(source)[1:] if home.name == source.folder.name]
    files = {}
    for home, target in [(source.folder, folder), *((home, templates) for home in reversed(own_templates))]:
        for path in sorted(home.rglob("*")):
            parts = path.relative_to(home).parts
            is_own = parts[0] != "output" and not any(part.startswith((".", "__")) for part in parts)
            # A link could bring in a file that the game itself may not use.
            if is_own and path.is_file() and path.resolve().is_relative_to(home.resolve()):
                files[target.joinpath(*parts)] = _read(path)
    path = folder / "game.toml"
    settings = tomlkit.parse(decode(files.get(path, b""), path)[0].lstrip(BOM))
    settings["title"] = title
    return files | {path: settings.as_string().encode()}
