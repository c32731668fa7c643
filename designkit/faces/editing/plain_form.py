"""A ready-made look as a template with plain numbers, for one list.

The look itself is run, on a card that stands in for the deck, once for each way in which the deck's cards
differ in their elements: with art or without, with an emblem or an initial, with pips. The results are
merged, and what only some of them have gets a condition.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from designkit.errors import DesignError
from designkit.faces.editing.bindings import Bindings, Showing, as_text
from designkit.faces.editing.hard_cases import hard_cases
from designkit.faces.editing.outline import SourceOutline
from designkit.faces.editing.placing import extent, figure, has_own_box, shifted
from designkit.faces.editing.splices import INDENT
from designkit.faces.editing.stand_ins import StandIns
from designkit.faces.layout.attributes import CONTAINERS, ELEMENTS, INHERITED, ORIGIN
from designkit.faces.layout.elements import loosen, parse_elements
from designkit.faces.layout.face import FaceLayout
from designkit.faces.parts import Back, Parts
from designkit.faces.renderer import CardRenderer
from designkit.faces.sides import is_look, template_name
from designkit.faces.templates.card_templates import Templates
from designkit.graphics.bleed import Edge
from designkit.graphics.display_list import Face
from designkit.graphics.geometry import Rect, bounds
from designkit.project import CardList, Project, find_template, template_folders
from designkit.project.looks import LOOKS, SHARED_TEMPLATES
from designkit.project.reader.formats.decoding import read_text

_SHARES = (0.75, 0.9, 1.0)  # of the deck's texts that the boxes are made for, until the longest fit
_PAINT = ("fill", "stroke", "stroke-width", "dash", "radius")
_IN_FLOW = ("x", "y", "width", "height", "grow", "max-width", "max-height", "inset")
_PIPS = ("A", *map(str, range(1, 11)))
_HEADROOM = 5  # mm
_SMALLEST_CARD = 36  # mm; a look draws what is smaller as a token


class _Sort(NamedTuple):
    """Cards for which the look writes the same elements."""

    has_art: bool = False
    has_emblem: bool = False
    pips: str = ""


@dataclass(eq=False)
class _Drawn:
    tag: str
    values: dict[str, str]
    text: str = ""
    children: list["_Drawn"] = field(default_factory=list)
    box: Rect = field(default=Rect(0, 0, 0, 0))
    origin: str = ""  # in the look's text
    sorts: set[_Sort] = field(default_factory=set)

    def walk(self) -> Iterator["_Drawn"]:
        yield self
        for child in self.children:
            yield from child.walk()


def plain_form(project: Project, renderer: CardRenderer, lists: Sequence[CardList], back: bool) -> str:
    """Of the look that `renderer` gives the first of the lists, which are to share the template."""
    cards = lists[0]
    cases = [] if back else hard_cases(cards.designs, cards.headers)

    def overflows(face: Face) -> bool:
        return any(problem.kind == "overflow" for problem in face.problems)

    fitting = [design for design in cases if not overflows(renderer.front(design))]
    for share in _SHARES:
        text = _Flattener(project, renderer, lists, back, share).template()
        if not any(overflows(renderer.unsaved(design, back, Path("plain"), text)[0]) for design in fitting):
            break
    return text


class _Flattener:
    def __init__(
        self, project: Project, renderer: CardRenderer, lists: Sequence[CardList], back: bool, share: float
    ) -> None:
        self._renderer, self._cards = renderer, lists[0]
        self._name = template_name(project, self._cards, back)
        self._is_back = back and self._name != template_name(project, self._cards, False)
        self._backs = renderer.roles(self._cards).headers.get("back") if back else None
        self._bindings = Bindings(lists, SourceOutline(""), len(project.languages) > 1)
        self._stand_ins = StandIns(renderer, self._cards, self._bindings, share, bool(project.kit))
        self._title = project.title
        if not (path := find_template(project, self._name)):
            raise DesignError(f"There is no template '{self._name}'.")
        self._path = path
        self._templates = Templates(template_folders(project), renderer.theme, renderer.words.own, list)
        paths = filter(None, [path, *(find_template(project, name) for name in SHARED_TEMPLATES)])
        self._templates.use_unsaved(
            {
                each: SourceOutline(read_text(each.read_bytes(), each)).traced(f"{n}.")
                for n, each in enumerate(paths)
            }
        )
        filters: dict[str, Any] = self._templates.filters
        for name in ("colour", "color", "lighten", "darken", "shade", "contrast"):
            filters[name] = self._stand_ins.colour_filter(name, filters[name])

    def template(self) -> str:
        card = self._run(_Sort(), None) if self._is_back else self._merged()
        card.children = self._grouped(card)
        lines = self._lines(card, card.sorts, set())
        if self._backs:
            cell = self._bindings.expression(self._backs)
            if not self._is_back:
                lines[1:-1] = self._or_words(lines[1:-1], cell, card.box)
            lines.insert(-1, f'{INDENT}{{% if {cell} is art %}}<image src="{{{{ {cell} }}}}"/>{{% endif %}}')
        tables = [line for line in self._stand_ins.tables if line.split()[2] in "".join(lines)]
        return "\n".join([*tables, *lines, ""])

    def _or_words(self, front: list[str], cell: str, card: Rect) -> list[str]:
        """A token's back is its front, unless the column of backs has words or a picture for it."""
        side = min(card.width, card.height)
        box = " ".join(f'{name}="{value}"' for name, value in _box(card.grown(*[-side / 6] * 4)).items())
        style = f'size="{figure(side / 2)}" min-size="4" font="heading" weight="bold" valign="middle"'
        return [
            f"{INDENT}{{% if not (this.back.text or this.back.art) %}}",
            *front,
            f"{INDENT}{{% endif %}}",
            f"{INDENT}{{% if this.back.text %}}<text {box} {style}>{{{{ {cell} }}}}</text>{{% endif %}}",
        ]

    def _merged(self) -> _Drawn:
        samples, parts = self._stand_ins.samples, self._stand_ins.parts()
        has_pips = self._name == LOOKS["playing-card"].front
        crowded = {each.cost[1] for each in samples.values() if each.cost and not _is_bare(each)}
        examples: dict[_Sort, Parts] = {}
        counts = Counter[_Sort]()
        for each in samples.values():
            cost = each.cost[1] if each.cost else ""
            pips = cost if has_pips and cost in _PIPS and cost not in crowded else ""
            has_art = bool(each.art and self._renderer.theme.art(each.art))
            counts[sort := _Sort(has_art, bool(each.icon), pips)] += 1
            examples[sort] = each
        if _Sort(has_emblem=True) in counts:  # a card that is added or renamed later may have no emblem
            counts.setdefault(_Sort(), 0)
        first = next((sort for sort, _ in counts.most_common() if not sort.pips), _Sort())
        card = self._run(first, parts)
        for drawn in card.walk():
            drawn.sorts = set()
        for sort in counts:
            own = parts
            if sort.pips and parts.cost:
                title = "" if examples[sort].title_repeats else parts.title
                own = replace(parts, cost=(parts.cost[0], sort.pips), title=title, figures=parts.figures[:2])
                own = replace(own, text="", flavour="", notes=(), tags=(), art="")
            _merge(card, self._run(sort, own))
        return card

    def _run(self, sort: _Sort, parts: Parts | None) -> _Drawn:
        design, stand_ins = self._cards.designs[0], self._stand_ins
        values: dict[str, Any] = {"back": Back()}
        if parts is None:
            values["title"] = stand_ins.text("Game title", [self._title])
        else:
            this = self._renderer.names_for(design)["this"]
            is_card = (
                is_look(self._name)
                and this["shape"] == "rect"
                and min(this["width"], this["height"]) >= _SMALLEST_CARD
            )
            # A card keeps its room for art whether it has any or not, so that all sorts agree on their boxes.
            own = replace(parts, icon=parts.icon * sort.has_emblem, art=parts.art * (is_card or sort.has_art))
            values |= {"parts": lambda: own, "face": stand_ins.text("Die face", ["6"])}
        names = self._renderer.names_for(design, **values)
        if parts is not None:
            names["name"] = parts.title
        tests: dict[str, Any] = self._templates.tests
        tests["art"] = lambda name: bool(name) and sort.has_art
        root = ElementTree.fromstring(loosen(self._templates.render(self._path, names)).strip())
        card = self._laid_out(root, names["this"], sort)
        card.children = [part for child in card.children for part in self._loosened(child)]
        return card

    def _laid_out(self, root: ElementTree.Element, this: Any, sort: _Sort) -> _Drawn:
        drawn: list[_Drawn] = []

        def read(node: ElementTree.Element) -> _Drawn:
            values = {
                name: _rounded(name, " ".join(value.split())) for name, value in node.items() if value.strip()
            }
            text = " ".join(filter(None, map(str.strip, (node.text or "").split("\n"))))
            drawn.append(own := _Drawn(node.tag, values, text, origin=values.pop(ORIGIN, ""), sorts={sort}))
            node.attrib = {name: self._stand_ins.as_sample(value) for name, value in node.items()}
            node.attrib[ORIGIN], node.text = str(len(drawn) - 1), self._stand_ins.as_sample(text)
            own.children = list(map(read, node))
            return own

        card, theme = read(root), self._renderer.theme
        layout = FaceLayout(theme, Edge(this["shape"], this["width"], this["height"]), 0, self._no_face)
        layout.card(parse_elements(ElementTree.tostring(root, encoding="unicode"), theme))
        for placed in layout.placements:
            drawn[int(placed.origin)].box = extent(placed)
        return card

    def _no_face(self, selector: str, back: bool) -> Face:
        raise DesignError(
            "A look that shows another card has no plain form.", remedy="Start from a blank card."
        )

    def _columns(self, drawn: _Drawn) -> list[str]:
        texts = (text for each in drawn.walk() for text in (each.text, each.values.get("name", "")))
        return list(dict.fromkeys(self._stand_ins.columns_in(" ".join(texts))))

    def _loosened(self, drawn: _Drawn) -> list[_Drawn]:
        """A row or column that holds the picture, or the cost and more, becomes parts that move freely."""
        cost = self._renderer.roles(self._cards).headers.get("cost")
        is_mixed = any(
            "clip" in each.values or (each.tag == "row" and cost in self._columns(each)[:-1])
            for each in drawn.walk()
        )
        if drawn.tag == "column" and drawn.values.get("valign") == "bottom" and drawn.children:
            # Longer texts must shrink, rather than rise off the ground that was drawn for these.
            spare = max(0, drawn.children[0].box.y - drawn.box.y - _HEADROOM)
            drawn.values |= _box(drawn.box.grown(-spare, 0, 0, 0))
        if drawn.tag not in ("row", "column") or not is_mixed:
            return [drawn]
        paint = {name: value for name, value in drawn.values.items() if name in _PAINT}
        parts = [replace(drawn, tag="rect", values=_box(drawn.box) | paint, children=[])] if paint else []
        for child in drawn.children:
            inherited = {n: v for n, v in drawn.values.items() if n in INHERITED & ELEMENTS[child.tag]}
            own = {name: value for name, value in child.values.items() if name not in _IN_FLOW}
            child.values = _box(child.box) | inherited | own
            parts += self._loosened(child)
        return parts

    def _grouped(self, card: _Drawn) -> list[_Drawn]:
        """The layers of a badge become one group, and so does what one loop has scattered."""
        runs: list[list[_Drawn]] = []
        for each in (each for each in card.children if each.sorts):
            if runs and _belong_together(runs[-1][-1], each, card.box):
                runs[-1].append(each)
            else:
                runs.append([each])
        return [_group(run) if len(run) > 1 else run[0] for run in runs]

    def _tests(self, own: set[_Sort], around: set[_Sort]) -> Iterator[Showing]:
        """What tells the sorts that have an element from the others that have its parent."""
        cost = self._renderer.roles(self._cards).headers.get("cost", "")
        pips, others = {sort.pips for sort in own}, {sort.pips for sort in around - own}
        if "" not in pips and others - pips:
            yield {"column": cost, "test": "among", "cells": [each for each in _PIPS if each in pips]}
        elif others - pips:
            yield {
                "column": cost,
                "test": "except",
                "cells": [each for each in _PIPS if each in others - pips],
            }
        around = {sort for sort in around if sort.pips in pips}
        axes = [
            (self._stand_ins.art, ("unpictured", "pictured")),
            (self._stand_ins.emblem, ("blank", "filled")),
        ]
        for at, (column, tests) in enumerate(axes):
            if (
                len(values := {sort[at] for sort in own}) < len(all_values := {sort[at] for sort in around})
                and all_values
            ):
                yield {"column": column, "test": tests[True in values]}
                around = {sort for sort in around if sort[at] in values}

    def _lines(self, drawn: _Drawn, around: set[_Sort], known: set[str]) -> list[str]:
        """`known` are the columns that the elements around it are shown for."""
        stand_ins, bindings = self._stand_ins, self._bindings
        codes = list(map(bindings.write_condition, self._tests(drawn.sorts, around)))
        columns = self._columns(drawn)
        if drawn.tag == "image" and drawn.values.get("width") == "0":  # it only warns of missing art
            if all(self._renderer.theme.art(each.art) for each in stand_ins.samples.values() if each.art):
                return []
            codes.append(bindings.expression(stand_ins.art))
        is_optional = all(column in stand_ins.conditions and column not in known for column in columns)
        is_small = len(columns) == 1 or sum(bool(each.text) for each in drawn.walk()) == 1
        if columns and is_optional and is_small and drawn.tag != "card" and "clip" not in drawn.values:
            either = " or ".join(bindings.write_condition(stand_ins.conditions[column]) for column in columns)
            codes.append(f"({either})" if codes and len(columns) > 1 else either)
            known = known | set(columns)
        values = (f'{name}="{stand_ins.as_jinja(value, as_text)}"' for name, value in drawn.values.items())
        opening = "<" + " ".join([drawn.tag, *values])
        inner = [
            line for each in drawn.children if each.sorts for line in self._lines(each, drawn.sorts, known)
        ]
        if drawn.tag == "text":
            lines = [f"{opening}>{stand_ins.as_jinja(drawn.text)}</text>"] if drawn.text else []
        elif inner or drawn.tag == "card":
            lines = [f"{opening}>", *(INDENT + line for line in inner), f"</{drawn.tag}>"]
        else:
            lines = [] if drawn.tag in CONTAINERS and not drawn.values.keys() & _PAINT else [f"{opening}/>"]
        if lines and codes:
            lines[0] = f"{{% if {' and '.join(codes)} %}}{lines[0]}"
            lines[-1] += "{% endif %}"
        return lines


def _is_bare(parts: Parts) -> bool:
    return not (parts.depth(60, 9) or parts.art) and len(parts.figures) < 3


def _merge(merged: _Drawn, drawn: _Drawn) -> None:
    merged.sorts |= drawn.sorts
    at = 0
    for child in drawn.children:
        if same := next(
            (
                each
                for each in merged.children[at:]
                if (each.origin, each.values) == (child.origin, child.values)
            ),
            None,
        ):
            at = merged.children.index(same)
            _merge(same, child)
        else:
            merged.children.insert(at, child)
        at += 1


def _box(box: Rect) -> dict[str, str]:
    return dict(zip(("x", "y", "width", "height"), map(figure, box), strict=True))


def _rounded(name: str, value: str) -> str:
    if name in ("src", "name", "font", ORIGIN):
        return value
    digits = 3 if name in ("scale", "d", "stroke-width") else 2
    return re.sub(r"-?\d+\.\d+(?:e-\d+)?", lambda number: f"{round(float(number[0]), digits) + 0.0:g}", value)


def _belong_together(one: _Drawn, other: _Drawn, card: Rect) -> bool:
    if one.sorts != other.sorts or not all(has_own_box(each.tag, each.values) for each in (one, other)):
        return False
    areas = [each.box.width * each.box.height for each in (one, other)]
    around = bounds([*one.box.corners, *other.box.corners])
    is_scattered = one.origin == other.origin and not (other.children or other.text)
    is_badge = one.box.holds(other.box.centre) and min(areas) > 0.36 * around.width * around.height
    return max(areas) < 0.12 * card.width * card.height and (is_scattered or is_badge)


def _group(run: list[_Drawn]) -> _Drawn:
    box = Rect(*(round(side, 2) for side in bounds(corner for each in run for corner in each.box.corners)))
    for each in run:
        each.values |= shifted(each.tag, each.values, -box.x, -box.y)
    return _Drawn("group", _box(box), children=run, box=box, sorts=run[0].sorts)
