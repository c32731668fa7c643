"""How one version of a game differs from another: its cells, options, rulings, other settings and files."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from designkit.project.columns import columns_in_play
from designkit.project.files import file_digest, read_bytes, relative_name
from designkit.project.limits import SETTINGS_BYTES
from designkit.project.model import Design, Project
from designkit.project.settings.parsing import parse_settings
from designkit.project.versions.game_files import game_files
from designkit.project.versions.history import current_version, game_home, kept_files
from designkit.results import ChangedCell, ChangedOption, ChangedRuling, GameChanges


@dataclass(frozen=True)
class RowPair:
    """One design in both versions. It is None in a version that lacks it."""

    before: Design | None
    after: Design | None
    cells: list[ChangedCell]

    @property
    def move(self) -> ChangedCell | None:
        """The change that took it to another list, if one did."""
        lists = ["list", *(each.list_id for each in (self.before, self.after) if each)]
        return next((c for c in self.cells if [c["column"], c["before"], c["after"]] == lists), None)


def is_same_game(one: Project, other: Project) -> bool:
    return game_home(one).source == game_home(other).source


def same_mode(name: str, old: Project, new: Project) -> str | None:
    """What `new` calls that mode of `old`. The first may have been renamed, or have had no name."""
    had, has = ([mode.name for mode in each.modes] for each in (old, new))
    if name in has:
        return name
    return has[0] if name == had[0] and has[0] not in had else None


def game_changes(old: Project, new: Project) -> GameChanges:
    options, rulings = list(_options(old, new)), list(_rulings(old, new))
    return {
        "changes": list(_told_apart(old, new)),
        "options": options,
        "rulings": rulings,
        "other_settings": _other_settings(old, new, {each["name"] for each in (*options, *rulings)}),
        "other_files": _other_files(old, new),
    }


def changes_in_play(old: Project, new: Project) -> GameChanges:
    """Without the designer's working notes."""
    notes = {header for cards in (*old.lists, *new.lists) for header in columns_in_play(cards).working_notes}
    changes = game_changes(old, new)
    return {**changes, "changes": [cell for cell in changes["changes"] if cell["column"] not in notes]}


def _told_apart(old: Project, new: Project) -> Iterator[ChangedCell]:
    """The changed cells, with their row where several rows have one name."""
    names = Counter(each.label for each in old.designs) | Counter(each.label for each in new.designs)
    for pair in paired_rows(old, new):
        for design in filter(None, [pair.after or pair.before]):
            of = f" of {design.list_id}" if len((new if pair.after else old).lists) > 1 else ""
            row = f"{'' if pair.after else 'was '}row {design.row}{of}"
            for cell in pair.cells:
                yield {**cell, "which": row} if names[design.label] > 1 else cell


def paired_rows(old: Project, new: Project) -> list[RowPair]:
    """In the new list's order, and then those that are gone. Rows may have moved, or been renamed."""
    before, after = ({design: _cells(each, design) for design in each.designs} for each in (old, new))
    cells, partners = before | after, dict[Design, Design]()

    def filled(design: Design) -> frozenset[tuple[str, str]]:
        return frozenset(pair for pair in cells[design].items() if pair[1])

    keys: list[Callable[[Design], Hashable]] = [
        lambda design: (design.name, filled(design), design.list_id, design.count),
        lambda design: (design.name, filled(design), design.list_id),
        lambda design: (design.name, filled(design), design.count),
        lambda design: (design.name, filled(design)),
        lambda design: (design.name, design.list_id),
        lambda design: design.name,
        lambda design: filled(design) or design,
    ]
    for key in keys:
        waiting, taken = defaultdict(list), set(partners.values())
        for design in (design for design in reversed(before) if design not in taken):
            waiting[key(design)].append(design)
        for design in (design for design in after if design not in partners):
            if alike := waiting[key(design)]:
                partners[design] = alike.pop()
    taken = set(partners.values())
    pairs: list[tuple[Design | None, Design | None]] = [(partners.get(design), design) for design in after]
    pairs += [(design, None) for design in before if design not in taken]
    moves = _moves(old, new, {(was.list_id, now.list_id) for now, was in partners.items()})
    return [RowPair(*pair, list(_changed_cells(*pair, cells, moves))) for pair in pairs]


def _moves(old: Project, new: Project, routes: set[tuple[str, str]]) -> set[tuple[str, str]]:
    """Of the routes that rows took from list to list, those that are more than a list's new name."""
    had, has = ({cards.id for cards in each.lists} for each in (old, new))
    renamed = {(was, now) for was, now in routes if was not in has and now not in had}
    uses = Counter(name for route in renamed for name in route)  # more than one: a list was split or merged
    renamed = {(was, now) for was, now in renamed if uses[was] == uses[now] == 1}
    return {(was, now) for was, now in routes - renamed if was != now}


def _cells(project: Project, design: Design) -> dict[str, str]:
    cards = project.list_of(design)
    own = (cards.name_column, cards.count_column)
    return {header: str(cell) for header, cell in design.cells.items() if header not in own}


def _changed_cells(
    before: Design | None,
    after: Design | None,
    cells: dict[Design, dict[str, str]],
    moves: set[tuple[str, str]],
) -> Iterator[ChangedCell]:
    pairs: list[tuple[str, Any, Any]] = [("count", *(each.count if each else 0 for each in (before, after)))]  # type: ignore[list-item]
    if before and after:
        old, new = cells[before], cells[after]
        pairs += [("name", before.label, after.label)] * (before.name != after.name)
        pairs += [("list", *route) for route in moves & {(before.list_id, after.list_id)}]
        pairs += [(header, old.get(header, ""), new.get(header, "")) for header in new | old]
    for design in filter(None, [after or before]):
        for column, was, now in pairs:
            if was != now:
                yield {"name": design.label, "column": column, "before": was, "after": now}


def _options(old: Project, new: Project) -> Iterator[ChangedOption]:
    """A change that holds for every mode is told once. The options that come or go with a kit are not."""
    is_other_kit = old.kit != new.kit
    rulings = {ruling.name for ruling in (*old.rulings, *new.rulings)}

    def values(project: Project) -> dict[str, dict[str, Any]]:
        own = {"turn_limit": project.turn_limit, "kit": project.kit, "title": project.title}
        return {
            mode.name: {"players": list(mode.players) if mode.players_stated else None, **own, **mode.options}
            for mode in project.modes
        }

    before, after = values(old), values(new)
    if before.keys() != after.keys():
        yield {"name": "modes", "mode": None, "before": list(before), "after": list(after)}
    shared = {mode: before[mode] for mode in after if mode in before}
    shared = shared or {new.modes[0].name: before[old.modes[0].name]}
    for name in dict.fromkeys(name for mode in shared for name in after[mode] | shared[mode]):
        pairs = {mode: (shared[mode].get(name), after[mode].get(name)) for mode in shared}
        today = {repr(each.get(name)) for each in after.values()}  # a new mode may have its own
        is_common = len(set(map(repr, pairs.values()))) == len(today) == 1
        for mode, (was, now) in list(pairs.items())[: 1 if is_common else None]:
            is_kits = is_other_kit and name != "kit" and None in (was, now)
            if was != now and name not in rulings and not is_kits:
                was, now = json.loads(json.dumps([was, now]))
                yield {"name": name, "mode": None if is_common else mode, "before": was, "after": now}


def _rulings(old: Project, new: Project) -> Iterator[ChangedRuling]:
    for name, ruling in {ruling.name: ruling for ruling in (*old.rulings, *new.rulings)}.items():
        if (was := _answer(old, name)) != (now := _answer(new, name)):
            yield {"name": name, "question": ruling.question, "before": was, "after": now}


def _answer(project: Project, name: str) -> str | None:
    ruling = project.ruling(name)
    if not ruling or not ruling.choices:
        return ruling.answer if ruling else None

    def worded(value: Any) -> str:
        if isinstance(value, dict):
            return ", ".join(f"{ruling.wording(each)} with {count} players" for count, each in value.items())
        return ruling.wording(value)

    answers = {mode.name: worded(mode.options[name]) for mode in project.modes}
    if len(set(answers.values())) > 1:
        return "; ".join(f"{mode}: {answer}" for mode, answer in answers.items())
    return answers.popitem()[1]


def _other_settings(old: Project, new: Project, told: set[str]) -> list[str]:
    """The keys of game.toml that differ, such as `cards.size`, but for the options and rulings `told`."""

    def leaves(value: Any, *at: str) -> Iterator[tuple[tuple[str, ...], Any]]:
        if isinstance(value, dict):
            for key, each in value.items():
                yield from leaves(each, *at, key)
        else:
            yield at, value

    def is_told(at: tuple[str, ...]) -> bool:
        own = at[2] if at[0] == "modes" else at[1] if at[0] == "rulings" else at[0]
        return own in (*told, "options", "version") or at[0] in told

    both = [
        parse_settings(read_bytes(path, SETTINGS_BYTES), path) if path else {}
        for path in (old.settings_path, new.settings_path)
    ]
    if any(isinstance(each.get("cards"), list) for each in both):  # [cards] is the same as one [[cards]]
        both = [
            each | {"cards": [each["cards"]]} if isinstance(each.get("cards"), dict) else each
            for each in both
        ]
    before, after = (dict(leaves(each)) for each in both)
    differing = (at for at in after | before if before.get(at) != after.get(at) and not is_told(at))
    return list(dict.fromkeys(".".join(at[:2]) for at in differing))


def _other_files(old: Project, new: Project) -> list[str]:
    """Rules, templates and art."""
    folder = (new if old.unpacked else old).folder

    def digests(project: Project) -> dict[str, str]:
        if project.unpacked and (version := current_version(project)):
            files = kept_files(version, folder)
        else:
            used = [project.folder / name for name in kept]
            files = {relative_name(p, project.folder): file_digest(p) for p in game_files(project, used)}
        read = {relative_name(path, project.folder) for path in project.files}
        return {name: content for name, content in files.items() if name not in read}

    kept = [name for each in (old, new) if each.unpacked for name in digests(each)]
    before, after = digests(old), digests(new)
    return sorted({Path(name).name for name in before | after if before.get(name) != after.get(name)})
