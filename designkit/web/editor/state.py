"""What the Design tab's scripts are told of a template and of the deck that it draws."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, TypedDict

from designkit.errors import DesignError
from designkit.faces.editing.bindings import EXTRAS, Binding, Bindings, Showing, TypedWords, spellings
from designkit.faces.editing.outline import SourceElement, SourceOutline
from designkit.faces.editing.placing import TurnedBox, on_card, placing_code
from designkit.faces.emblems import distinct_colours
from designkit.faces.layout.attributes import INHERITED, read_attributes
from designkit.faces.layout.face import Placement
from designkit.faces.renderer import CardRenderer
from designkit.faces.theme import Theme
from designkit.graphics.colours import Colour, Gradient, average
from designkit.project import CardList
from designkit.project.looks import LOOKS

MOST_CELLS = 60  # different ones of a column, to choose among
_SAMPLES = 30


class PartState(TypedDict):
    """An element of the template."""

    tag: str
    parent: int | None
    values: dict[str, Binding]
    words: TypedWords | None
    showing: Showing | None
    repeat: str | None  # the column that says how often
    lock: str  # "", or "code" where expressions place it, or "hidden" where they cannot even be replaced
    boxes: list[TurnedBox]  # one for each time that this card draws it
    in_flow: bool
    drawn: dict[str, str | float]  # its colours and type on this card, even where it inherits them
    problems: list[str]
    overflows: bool


class FieldState(TypedDict):
    """A column, or something else that a card can show."""

    name: str
    kind: str  # what it holds: picture, icon, colour, number, long or short
    role: str
    cells: list[str]  # the different ones, unless there are too many
    colours: dict[str, str]  # that would suit them
    unset_colours: dict[str, str]  # that they are drawn in until they are given one
    has_blanks: bool
    is_column: bool


def part_states(
    outline: SourceOutline, bindings: Bindings, theme: Theme, placements: Sequence[Placement] = ()
) -> list[PartState]:
    placed: dict[str, list[Placement]] = {}
    for each in placements:
        placed.setdefault(each.origin, []).append(each)
    parts: list[PartState] = []
    for element in outline.elements:
        parts.append(part := _part(outline, bindings, element, placed.get(str(element.index), [])))
        if not part["boxes"]:
            around = parts[element.parent.index]["drawn"] if element.parent else {}
            inherited = {name: value for name, value in around.items() if name in INHERITED}
            part["drawn"] = inherited | _drawn(_fixed_values(part, theme))
    return parts


def _fixed_values(part: PartState, theme: Theme) -> dict[str, Any]:
    """What is known of an element without drawing it."""
    fixed = {name: value["fixed"] for name, value in part["values"].items() if "fixed" in value}
    with suppress(DesignError):  # which a card that shows it reports
        return read_attributes(part["tag"], fixed, theme)
    return {}


def _part(
    outline: SourceOutline, bindings: Bindings, element: SourceElement, placed: list[Placement]
) -> PartState:
    condition, loop = element.wrapper("if"), element.wrapper("for")
    problems = [problem for each in placed for problem in each.problems]
    return {
        "tag": element.tag or (placed[0].element.tag if placed else "group"),
        "parent": element.parent.index if element.parent else None,
        "values": {
            name: bindings.read_value(outline.value(element, name)[:2000], attribute.is_code)
            for name, attribute in element.attributes.items()
        },
        "words": bindings.read_words(element.content.of(outline.text)) if element.tag == "text" else None,
        "showing": bindings.read_condition(condition.code) if condition else None,
        "repeat": bindings.read_repeat(loop.code) if loop else None,
        "lock": "hidden" if element.has_loose_code else "code" if placing_code(element) else "",
        "boxes": [on_card(each) for each in placed[:200]],
        "in_flow": any(each.in_flow for each in placed),
        "drawn": _drawn(placed[0].element.values) if placed else {},
        "problems": [text for _, text in dict.fromkeys(problems)][:5],
        "overflows": any(kind == "overflow" for kind, _ in problems),
    }


def _drawn(values: Mapping[str, Any]) -> dict[str, str | float]:
    drawn: dict[str, str | float] = {}
    for name, value in values.items():
        if isinstance(value, Colour | Gradient):
            own = name.removeprefix("inherited-")
            drawn[own] = average(values.get(own) or value).hex
        elif isinstance(value, str | float | int):
            drawn[name] = value
        elif name == "font":
            drawn[name] = value.families[0].files[0].family
    return drawn


def field_states(
    renderer: CardRenderer, lists: Sequence[CardList], columns: Sequence[str]
) -> list[FieldState]:
    theme, roles = renderer.theme, {h: role for role, h in renderer.roles(lists[0]).headers.items()}
    palette = LOOKS[lists[0].look or "default"].palette
    fields: list[FieldState] = []
    for column in columns:
        different = list(spellings(lists, column).values())
        filled = [cell for cell in different if cell.strip()]
        cells = different if len(different) <= MOST_CELLS else []
        named = {cell: colour for cell in cells if (colour := theme.find_colour(cell))}
        fields.append({
            "name": column,
            "kind": _kind(renderer, filled[:_SAMPLES], roles.get(column, ""), column),
            "role": roles.get(column, ""),
            "cells": cells,
            "colours": distinct_colours(cells, palette, named),
            "unset_colours": {cell: theme.any_colour(cell).hex for cell in cells},
            "has_blanks": len(filled) < len(different),
            "is_column": True,
        })  # fmt: skip
    for name in (
        name for name in EXTRAS if name not in columns and (name != "Die face" or lists[0].kind == "die")
    ):
        kind = {"picture": "picture", "emblem": "icon", "sign": "icon", "colour": "colour"}.get(
            name.split()[-1]
        )
        fields.append({
            "name": name, "kind": kind or "short", "role": "", "cells": [], "colours": {},
            "unset_colours": {}, "has_blanks": kind == "picture", "is_column": False,
        })  # fmt: skip
    return fields


def _kind(renderer: CardRenderer, cells: Sequence[str], role: str, column: str) -> str:
    theme = renderer.theme
    numbers = sum(bool(re.fullmatch(r"[-+−]?\d*[.,]?\d+|X", cell)) for cell in cells)
    if numbers > len(cells) * 2 / 3:
        return "number"
    if role == "art" or "icon" in column.lower():
        is_icons = any(map(theme.icon, cells)) and not any(map(theme.art, cells))
        return "icon" if is_icons else "picture"
    if role == "colour" and all(map(theme.find_colour, cells)):
        return "colour"
    if any(cell.lower().endswith((".png", ".jpg", ".jpeg", ".svg", ".webp")) for cell in cells):
        return "picture"
    return "long" if role in ("text", "flavour") or any(len(cell) > 40 for cell in cells) else "short"
