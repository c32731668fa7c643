"""Making the files of a new game, which already prints and plays."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit
from jinja2 import Environment

from designkit.errors import DesignError, UsageError, place
from designkit.project.changes.in_memory import inline_toml
from designkit.project.changes.kit_choice import NeededOptions
from designkit.project.changes.saving import refuse_example
from designkit.project.files import (
    PICTURE_SUFFIXES,
    NameIndex,
    is_file,
    joined_name,
    meant_stem,
    read_bytes,
    safe_name,
)
from designkit.project.icon_files import icon_set_paths
from designkit.project.kits import STARTERS, KitSpec, fitting_kit, kit_named, kit_spec
from designkit.project.limits import MEGABYTE
from designkit.project.loading import load, reading_keys, reading_notes, title_from
from designkit.project.model import CardList, Project, Reading
from designkit.project.prose import own_prose, read_prose, stated_players, stated_title
from designkit.project.reader.formats.decoding import BOM, decode
from designkit.project.reader.guessing.header_names import value_rank
from designkit.project.roles import HIDE, SHOW
from designkit.project.settings.parsing import card_entries
from designkit.project.storage.user_files import new_folders, refuse_existing, save_edits
from designkit.project.workspace import NOT_THE_GAME, find_template, template_folders
from designkit.results import NewResult
from designkit.shell import shell_word

Files = dict[Path, bytes]

_LARGEST_FILE = 500 * MEGABYTE
_LEAVES = re.compile(r"^(\.\.|\w:)?[/\\].*\.\w{3,4}$")


class _NewGame(NamedTuple):
    game: str
    title: str
    folder: Path
    templates: Path


def start_game(
    name: str,
    from_: str | Path | None,
    reading: Reading,
    kit: str | None = None,
    prose: str | Path | None = None,
    needed_options: NeededOptions = lambda _: {},
    kit_rules: Callable[[str], Path] | None = None,
    players: Sequence[int] = (),
) -> NewResult:
    """Make cards/NAME and templates/NAME: a starter game, a copy of a game, or one made from a list.

    `kit_rules` finds the kit's rules.py, if the game is to have it. A list of which nothing more is known,
    neither kit, prose nor the fewest and the most `players`, gets rules that stand in for its own.
    """
    if kit_rules and not kit:
        raise UsageError("--python adds a kit's rules, but no kit is named.", remedy="Add --kit KIT.")
    spec = kit_spec(kit_named(kit)) if kit else None
    if not any(map(str.isalnum, name)) or re.search(r"[/\\]", name):
        raise UsageError(f"'{name}' cannot be a game's name.", remedy="Give a plain name, such as my-game.")
    game = safe_name(name.lower() if " " in name else name)
    title = " ".join(name.split()) if " " in name else title_from(name)
    folder, templates = (Path.cwd() / parent / game for parent in ("cards", "templates"))
    refuse_existing([folder, templates])
    new = _NewGame(game, title, folder, templates)

    source = None if from_ is None else load(from_, reading)
    is_list = bool(source and (source.bare or source.named_list))
    notes = []
    if prose is not None and (spec or not is_list):
        remedy = "Give --from with your list, and no --kit: new my-game --from cards.xlsx --rules rules.md"
        raise UsageError("--rules starts a game of your own from a card list.", remedy=remedy)
    if spec and source and not is_list:
        remedy = f"Name its list instead: --from {shell_word(place(source.lists[0].path))}"
        raise UsageError(f"--kit starts from a card list, and {from_} is a whole game.", remedy=remedy)
    if spec and source is None:
        files = _kit_game(new, load(spec.folder / "cards.csv"), spec, None)
    elif source is None:
        files = _starter(new, load(STARTERS / "cards.csv"), own=False)
        files[templates / "card.xml.j2"] = (STARTERS / "card.xml.j2").read_bytes()
    elif is_list:
        if spec:
            options = needed_options(replace(source, kit=spec.name))
            files = _kit_game(new, source, spec, options)
        elif prose is not None or players:
            title = (prose and stated_title(read_prose(Path(prose)), name)) or title
            files = _prose_game(new._replace(title=title), source, prose, players)
        else:
            files = _starter(new, source, own=True)
        files |= {
            folder / path.relative_to(source.folder): _read(path)
            for path in (*_art(source), *_icon_sets(source))
        }
        if not source.lists[0].origin.address:
            notes = [*reading_notes(source), f"From now on, edit the game's own copy in {place(folder)}."]
        if not spec and prose is None and (fitting := fitting_kit(source.lists)):
            notes.append(f"Its rules.py is a stand-in. To have your cards' text played, use --kit {fitting}.")
    else:
        files = _copy(source, new)
        if source.unpacked and any(_LEAVES.search(cell) for d in source.designs for cell in d.cells.values()):
            notes.append("Cells that name a picture by a path outside the game show it as it is today.")
    if spec and kit_rules:
        files[folder / "rules.py"] = kit_rules(spec.name).read_bytes()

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


def _list_keys(cards: CardList) -> tuple[str, dict[str, Any]]:
    """The name of the list's copy, and the keys under [cards]."""
    name = cards.path.name if cards.origin.address else f"cards{cards.path.suffix.lower()}"
    roles: dict[str, Any] = {role: header or False for role, header in cards.roles.items()}
    for header, is_printed in cards.printed.items():
        roles.setdefault(SHOW if is_printed else HIDE, []).append(header)
    keys = {"list": cards.origin.address or name, **reading_keys(cards), "look": cards.look, "roles": roles}
    return name, {key: value for key, value in keys.items() if value not in (None, {})}


def _render(name: str, context: Mapping[str, Any]) -> bytes:
    # Other brackets than Jinja's own, since the rulebook that comes out is itself a template.
    jinja = Environment("[%", "%]", "[[", "]]", "[##", "##]", trim_blocks=True, keep_trailing_newline=True)
    jinja.filters["toml"] = inline_toml
    return jinja.from_string((STARTERS / f"{name}.j2").read_text("utf-8")).render(context).encode()


def _kit_game(new: _NewGame, source: Project, kit: KitSpec, options: Mapping[str, int] | None) -> Files:
    """With `options` for a designer's own list, and None for the kit's."""
    starter = tomllib.loads((kit.folder / "game.toml").read_text("utf-8"))
    list_name, keys = _list_keys(source.lists[0])
    context = {**new._asdict(), "kit": kit, "starter": starter, "own": options is not None}
    context["cards"] = starter.get("cards", {}) | keys
    context["options"] = starter.get("options", {}) if options is None else options
    return {
        new.folder / list_name: _read(source.lists[0].path),
        new.folder / "game.toml": _render("kit.toml", context),
        new.templates / "rulebook.md.j2": kit.rulebook.read_bytes(),
    }


def _prose_game(new: _NewGame, source: Project, prose: str | Path | None, players: Sequence[int]) -> Files:
    """With no rules.py yet, and any prose of the designer's as its rulebook."""
    list_name, keys = _list_keys(source.lists[0])
    context: dict[str, Any] = {**new._asdict(), "cards": keys, "players": list(players)}
    files = {new.folder / list_name: _read(source.lists[0].path)}
    if prose is not None:
        text, name = read_prose(Path(prose)), f"rules{Path(prose).suffix.lower()}"
        context |= {"prose": name, "players": list(players) or stated_players(text)}
        files[new.folder / name] = text.encode()
        files[new.templates / "rulebook.md.j2"] = _render("prose.md", context)
    return files | {new.folder / "game.toml": _render("prose.toml", context)}


def save_prose(project: Project, text: str) -> None:
    """Give a game its rules in words. They become its rulebook, unless it has one of its own."""
    refuse_example(project)
    if not project.settings_path:
        raise DesignError(
            "A list by itself has no folder for its rules.", remedy="Drop it on the start page."
        )
    if not text.strip():
        raise DesignError("There is no text to save.", remedy="Paste your rules into the box.")
    refuse_existing([*filter(None, [own_prose(project)])])
    files = {project.folder / "rules.txt": f"{text.strip()}\n".encode(errors="replace")}
    if (rulebook := find_template(project, "rulebook.md.j2")) and rulebook.parent.name == "default":
        files[project.folder / "rulebook.md.j2"] = _render("prose.md", {"prose": "rules.txt"})
    save_edits(files, {})


def _starter(new: _NewGame, source: Project, own: bool) -> Files:
    cards = source.lists[0]
    list_name, keys = _list_keys(cards)
    column = _value_column(source)
    examples = [f"card.{key}" for key in cards.designs[0].values if key.isidentifier() and key.islower()]
    names = {**new._asdict(), "own": own, "column": own and column, "examples": examples[:5]}
    context = {**names, **_fitting_numbers(source, column), "cards": keys}
    files = {new.folder / list_name: _read(cards.path)}
    for path in (new.folder / "game.toml", new.folder / "rules.py", new.templates / "rulebook.md.j2"):
        files[path] = _render(path.name.removesuffix(".j2"), context)
    return files


def _fitting_numbers(source: Project, column: str | None) -> dict[str, int]:
    """Five hands that take about half of the deck at most, and a target that four usual prizes reach."""
    deck = [design for design in source.designs for _ in range(design.count)]
    values = [design.values[column] if column else sum(map(str.isalpha, design.name)) for design in deck]
    worth = sum(abs(value) for value in values if isinstance(value, int | float)) / (len(deck) or 1)
    hand_size = min(max(len(deck) // 2 // 5, 1), 4)
    return {"hand_size": hand_size, "target": max(round(4 * worth), 1)}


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
    index, names = NameIndex(), set(map(joined_name, cells))
    found = {
        home / relative
        for cell in cells
        if "/" in cell
        for home in (source.folder, source.folder / "art", source.folder / "images")
        for suffix in ("", *PICTURE_SUFFIXES)
        if (relative := index.on_disk(home, cell + suffix))
    }
    for path in (*source.folder.glob("*"), *source.folder.glob("*/*")):
        if any(joined_name(name) in names for name in (path.name, path.stem, meant_stem(path))):
            found.add(path)
    for path in sorted(found):
        is_picture = path.suffix.lower() in PICTURE_SUFFIXES and is_file(path)
        if is_picture and ".." not in path.parts and _is_within(path, source.folder):
            yield path


def _icon_sets(source: Project) -> Iterator[Path]:
    for found in icon_set_paths(source.folder):
        for path in sorted(found.rglob("*")) if found.is_dir() else [found]:
            if is_file(path) and _is_within(path, source.folder):
                yield path


def _is_within(path: Path, folder: Path) -> bool:
    return path.resolve().is_relative_to(folder)


def _from_outside(source: Project, new: _NewGame) -> Files:
    """A version's files from other folders, placed where its copy finds them by the same names."""
    homes = [*(cards.path.parent.resolve() for cards in source.lists), *source.allowed_folders]
    homes += [parent for parent in homes[0].parents if parent.is_relative_to(source.workspace)]
    targets = {source.workspace / "templates" / "default": new.templates, **dict.fromkeys(homes, new.folder)}
    taken = [source.folder, source.workspace / "templates" / source.folder.name]
    files: Files = {}
    for home, target in targets.items():
        for path in filter(is_file, sorted(home.rglob("*"))):
            if not any(map(path.is_relative_to, taken)):
                files.setdefault(target / path.relative_to(home), _read(path))
        taken.append(home)
    return files


def _copy(source: Project, new: _NewGame) -> Files:
    game, title, folder, templates = new
    own_templates = [home for home in template_folders(source)[1:] if home.name == source.folder.name]
    files = {}
    for home, target in [(source.folder, folder), *((home, templates) for home in reversed(own_templates))]:
        for path in sorted(home.rglob("*")):
            parts = path.relative_to(home).parts
            is_own = parts[0] not in NOT_THE_GAME and not any(part.startswith((".", "__")) for part in parts)
            # A link could bring in a file that the game itself may not use.
            if is_own and path.is_file() and _is_within(path, home.resolve()):
                files[target.joinpath(*parts)] = _read(path)
    path = folder / (source.settings_path.name if source.settings_path else "game.toml")
    settings = tomlkit.parse(decode(files.get(path, b""), path)[0].lstrip(BOM))
    settings["title"] = title
    if source.unpacked:  # the files that it names outside its folder have moved on since
        files = _from_outside(source, new) | files
        for cards in (cards for cards in source.lists if not _is_within(cards.path, source.folder)):
            card_entries(settings)[cards.entry]["list"] = cards.path.name
    files[path] = settings.as_string().encode()
    command = re.compile(rb"(#.* designkit \w+ )%s(?!\S)" % re.escape(source.folder.name.encode()))
    for each in files.keys() & {path, folder / "rules.py"}:  # their comments suggest commands
        files[each] = command.sub(lambda found: found[1] + game.encode(), files[each])
    return files
