"""Parsing `--count` and `--set`, and applying them to a game in memory."""

import json
import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, Literal

from designkit.errors import DesignError, UsageError, place, suggest
from designkit.project import limits
from designkit.project.kits import kit_spec
from designkit.project.model import (
    CardList,
    Design,
    Mode,
    Project,
    by_players,
    column_key,
    column_names,
    is_option,
)
from designkit.project.modes import pick_mode, with_player_counts
from designkit.project.numbers import cell_value, count_value
from designkit.project.reader.counts import check_total, read_count
from designkit.project.selectors.selecting import NoSuchCardError, select

_NUMBER = r"([+-]?\d{1,12}(?:\.\d{1,6})?)"
_SWEEP = re.compile(rf"{_NUMBER} *\.\. *{_NUMBER}(?: +step +{_NUMBER})?")
_ASSIGNMENT = re.compile(r"(?<![=<>!])=(?!=)")
_NAME_WITH_EQUALS = re.compile(r"""([^.="']+=[^"']+?\.[^\W\d][\w ]*)=(?!=)(.*)""", re.DOTALL)  # E=mc2.cost=1


@dataclass(frozen=True)
class Change:
    """One `--count` or `--set`, with one value or a sweep of them."""

    kind: Literal["count", "option", "cell"]
    target: str  # "Swat", "target.2" or "Swat.cost"
    values: tuple[Any, ...]
    relative: bool = False  # the values are added to the count

    @property
    def label(self) -> str:
        shown = [f"{value:+}" if self.relative else self._as_given(value) for value in self.values]
        steps = len(shown) > 1 and type(self.values[0]) is int
        run = steps and self.values == tuple(range(self.values[0], self.values[0] + len(shown)))
        values = f"{shown[0]}..{shown[-1]}" if run else "|".join(shown)
        return f"{self.target}: {values}" if self.kind == "count" else f"{self.target}={values}"

    def _as_given(self, value: Any) -> str:
        """The value as `parse_set` reads it back: text is quoted where it would be read as more."""
        if not isinstance(value, str):
            return inline_toml(value)
        if self.kind == "cell":
            return f'"{value}"' if re.search(r"""\||\d *\.\.|\.\. *[+-]?\d|^["'=\s]|\s$""", value) else value
        is_plain = re.fullmatch(r"[^\W\d]([\w -]*\w)?", value) and _option_value(value) == value
        return value if is_plain else inline_toml(value)

    def with_value(self, value: Any) -> "Change":
        return replace(self, values=(value,))

    def sweep(self) -> list["Change"]:
        return [self.with_value(value) for value in self.values]


def inline_toml(value: Any) -> str:
    """A value as TOML on one line, as in `{ 2 = 20, 3 = 15 }`."""
    if isinstance(value, dict):
        keys = (
            key if re.fullmatch(r"[\w-]+", key, re.ASCII) else inline_toml(key) for key in map(str, value)
        )
        pairs = (f"{key} = {inline_toml(each)}" for key, each in zip(keys, value.values(), strict=True))
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(inline_toml, value))}]"
    return json.dumps(value, ensure_ascii=False)


def parse_count(text: str) -> Change:
    """`Swat: 6`, `Swat: +2`, `Swat: 0..8` or `Swat: -2..+2`."""
    selector, _, amount = (part.strip() for part in text.rpartition(":"))
    parts = [part.strip() for part in amount.split("|")]
    whole = all(re.fullmatch(r"[+-]?\d{1,12}", part) for part in parts)
    values = tuple(map(int, parts)) if whole else _sweep(amount)
    if not selector or not values or not all(type(value) is int for value in values):
        remedy = 'Write it in quotes, like "Swat: 6", "Swat: +2", "Swat: -1" or, to sweep, "Swat: 0..8".'
        raise UsageError(f"'{text}' is not a change of count.", remedy=remedy)
    return Change("count", selector, values, relative="+" in amount or "-" in amount)


def parse_set(text: str) -> Change:
    """`target=12`, `target.2=18`, `Swat.cost=3`; to sweep, `3..5`, `10..50 step 10` or `discard|highest`."""
    named = _NAME_WITH_EQUALS.fullmatch(text)
    target, *rest = map(str.strip, named.groups() if named else _ASSIGNMENT.split(text, maxsplit=1))
    if not target or not rest:
        remedy = 'Write it like target=12, target.2=18 (for two players) or "Swat.cost=3".'
        raise UsageError(f"'{text}' is not a setting.", remedy=remedy)
    kind: Literal["option", "cell"] = "option" if re.fullmatch(r"[^.]+|[\w-]+\.\d{1,3}", target) else "cell"
    parts = (
        [rest[0]]
        if rest[0].startswith(('"', "'", "[", "{"))
        else [part.strip() for part in rest[0].split("|")]
    )
    read = _option_value if kind == "option" else _cell_value
    return Change(kind, target, _sweep(rest[0]) or tuple(map(read, parts)))


def _sweep(text: str) -> tuple[int | float, ...]:
    if not (found := _SWEEP.fullmatch(text)):
        if re.fullmatch(rf"{_NUMBER} *\.\.|\.\. *{_NUMBER}", text):
            raise UsageError(f"The sweep '{text}' needs both its ends.", remedy="Write it like 3..5")
        return ()
    low, high = Decimal(found[1]), Decimal(found[2])
    places = max(len(end.partition(".")[2]) for end in found.groups(""))
    step = Decimal(found[3]) if found[3] else Decimal(1).scaleb(-places)
    if low > high or step <= 0:
        raise UsageError(f"The sweep '{text}' runs backwards.", remedy="Put the lower end first.")
    if (high - low) / step >= limits.SWEEP_VALUES:
        cause = f"The sweep '{text}' is past the limit of {limits.SWEEP_VALUES:,} values."
        raise UsageError(cause, remedy="Narrow it, or take longer steps: 0..5000 step 100")
    return tuple((float if places else int)(low + step * n) for n in range(int((high - low) / step) + 1))


def _option_value(text: str) -> Any:
    try:
        value = tomllib.loads(f"value = {text.lower() if text in ('True', 'False') else text}")["value"]
        return with_player_counts(value) if is_option(value) else text
    except (ValueError, RecursionError):
        return text


def _cell_value(text: str) -> str | int | float:
    """A number where nothing is lost by it, so that `+1` and `007` stay as typed."""
    value = cell_value(text)
    if isinstance(value, int | float) and str(value) == text:
        return value
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text


def apply_changes(project: Project, changes: Iterable[Change], mode: str | None = None) -> Project:
    """The game with the changes made, and no file touched. Selectors see the cards as they were."""
    changed: dict[Design, Design] = {}
    for change in changes:
        if len(change.values) != 1:
            remedy = "Give one value here. `compare` and `tune` take ranges."
            raise UsageError(f"'{change.label}' is a range of values.", remedy=remedy)
        if change.kind == "option":
            project = _with_option(project, change, mode)
            continue
        for design, header in _targets(project, change):
            cards, now = project.list_of(design), changed.get(design, design)
            if change.kind == "count":
                changed[design] = _with_count(cards, now, change.values[0] + now.count * change.relative)
            else:
                changed[design] = _with_cell(cards, now, header, str(change.values[0]))
    if not changed:
        return project
    lists = (
        replace(cards, designs=tuple(changed.get(d, d) for d in cards.designs)) for cards in project.lists
    )
    project = replace(project, lists=tuple(lists))
    check_total(project.designs, "")
    return project


def _targets(project: Project, change: Change) -> list[tuple[Design, str]]:
    """Each design that a change selects, with the header of the cell to change."""
    if change.kind == "count":
        return [(design, "") for design in _to_change(project, change.target)]
    selector, _, column = (part.strip() for part in change.target.rpartition("."))
    headers = {}
    for cards in project.lists:
        names = {"name": cards.name_column, "count": cards.count_column} | column_names(cards.headers)
        headers[cards.id] = names.get(column) or names.get(column_key(column))
    found = [(design, headers[design.list_id]) for design in _to_change(project, selector)]
    if lacking := next((design for design, header in found if header is None), None):
        cards = project.list_of(lacking)
        remedy = suggest(column, map(column_key, cards.headers))
        raise DesignError(f"There is no column '{column}'.", cards.origin.place(), remedy)
    return [(design, header or "") for design, header in found]


def _to_change(project: Project, selector: str) -> list[Design]:
    """A lone word that may be a slip for a card's name is not taken for the column of that name."""
    try:
        found = select(project.designs, selector)
    except NoSuchCardError as error:
        left_out = (f"Left out of {place(c.path)}: {what}." for c in project.lists for what in c.left_out)
        raise NoSuchCardError(error.cause, remedy="\n".join([error.remedy, *left_out])) from None
    labels = [design.label for design in project.designs]
    columns = {column_key(header) for cards in project.lists for header in cards.headers}
    word = selector.lower()
    if word in columns and not any(selector in (design.name, design.label) for design in found):
        like = [label for label in labels if word in label.lower().split()]
        if like or word != selector:
            column = f"For every card with something in the column {selector}, put it in brackets: ({word})"
            remedy = f"{suggest(selector, like or labels)}\n{column}"
            raise DesignError(f"No card is called '{selector}'.", remedy=remedy)
    return found


def _with_count(cards: CardList, design: Design, count: int) -> Design:
    if not 0 <= count <= limits.CARDS:
        cause = f"{design.label} has {design.count}, and cannot have {count:,}."
        remedy = f"A count is from 0 up to the limit of {limits.CARDS:,}."
        raise DesignError(cause, cards.place(design, cards.count_column), remedy)
    if cards.count_column is None or count == design.count == count_value(
        design.cells[cards.count_column] or "1"
    ):
        return replace(design, count=count)
    return _with_cell(cards, design, cards.count_column, str(count))


def _with_cell(cards: CardList, design: Design, header: str, cell: str) -> Design:
    names = [name for name, own in column_names(cards.headers).items() if own == header]
    if cards.decimal == "," and re.fullmatch(r"[+-]?\d+\.\d+", cell):
        cell = cell.replace(".", ",")
    count = read_count(cell, cards.decimal) if header == cards.count_column else design.count
    return replace(
        design,
        name=cell if header == cards.name_column else design.name,
        count=1 if count is None else count,
        cells={**design.cells, header: cell},
        texts={**design.texts, **dict.fromkeys(names, cell)},
        values={**design.values, **dict.fromkeys(names, cell_value(cell, cards.decimal))},
    )


def option_target(change: Change) -> tuple[str, int | None]:
    """The option's key, and the number of players if the change is for only one."""
    key, _, players = change.target.partition(".")
    return key, int(players) if players else None


def modes_with(project: Project, key: str, mode: str | None) -> list[Mode]:
    modes = project.modes if mode is None else [pick_mode(project, mode)]
    if found := [each for each in modes if key in each.options]:
        return found
    remedy = suggest(key, (name for each in modes for name in each.options))
    cause = f"There is no option '{key}'" + (f" in the mode '{mode}'." if mode else ".")
    raise DesignError(
        cause, place(project.settings_path or ""), remedy or "Add it under [options] in game.toml."
    )


def _with_option(project: Project, change: Change, mode: str | None) -> Project:
    key, players = option_target(change)
    changed = {}
    for each in modes_with(project, key, mode):
        old, new = each.options[key], change.values[0]
        for value in new.values() if by_players(new) else [new]:
            if remedy := _fault(project, key, next(iter(old.values())) if by_players(old) else old, value):
                raise UsageError(f"'{key}' cannot be {inline_toml(value):.60}.", remedy=remedy)
        if players is not None:
            seats = range(each.players[0], each.players[1] + 1)
            if players not in seats:
                remedy = f"The game is for {seats[0]} to {seats[-1]}."
                raise DesignError(f"'{change.label}' is for {players} players.", remedy=remedy)
            new = (old if by_players(old) else dict.fromkeys(seats, old)) | {players: new}
        changed[each.name] = replace(each, options={**each.options, key: new})
    return replace(project, modes=tuple(changed.get(each.name, each) for each in project.modes))


def _fault(project: Project, key: str, old: Any, new: Any) -> str | None:
    """The remedy, if the option cannot take the new value."""
    if ruling := project.ruling(key):
        return ruling.fault(new)
    if project.kit and (option := kit_spec(project.kit).options.get(key)):
        cells = (cell for design in project.designs for cell in (design.label, *design.values.values()))
        return option.fault(new, cells if option.names else ())
    if isinstance(old, bool):
        return None if isinstance(new, bool) else "It takes true or false."
    return "It takes a number." if type(old) in (int, float) and type(new) not in (int, float) else None


def for_players(project: Project, change: Change, mode: str | None, players: int) -> Change:
    """Where an option has a value for each number of players, the change to this number's alone."""
    if change.kind != "option" or "." in change.target or any(map(by_players, change.values)):
        return change
    is_table = by_players(modes_with(project, change.target, mode)[0].options[change.target])
    return replace(change, target=f"{change.target}.{players}") if is_table else change


def current_value(project: Project, change: Change, mode: str | None, players: int) -> Any:
    """The value that would change nothing; None where the selected designs differ."""
    if change.kind == "option":
        key, only = option_target(change)
        option = modes_with(project, key, mode)[0].options[key]
        return option.get(only or players) if by_players(option) else option
    found = {
        design.values[header] if header else design.count for design, header in _targets(project, change)
    }
    return 0 if change.relative else found.pop() if len(found) == 1 else None
