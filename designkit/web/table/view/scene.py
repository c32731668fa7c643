"""From an observation to the things on the table: piles, groups of piles, boards and counters."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import isqrt
from typing import Any, Literal

from designkit.engine import Observation
from designkit.engine.places import OnCard, Place, Position, Seat, SeenCard, SeenPile, Value
from designkit.project.model import column_letter
from designkit.simulation.logs.narrator import pile_name
from designkit.web.table.view.shapes import Cell, Counter, Part, PileShape, TableArea, Zone
from designkit.web.table.view.wording import Wording, place_id, seat_of

MOST_CELLS = 900
STACKED = re.compile(r"discard|trash|grave|deck|waste|scrap|remov|exile|banish|box|unused|spare|tokens|junk")
BOARD = re.compile(r"board|grid|track|map|squares|cells|spaces|pits|field")
USUAL_WIDTHS = {42: 7}  # four in a row


@dataclass
class _Node:
    """The observation's places, put back together as a tree."""

    path: tuple[Any, ...]
    value: Value = None
    pile: SeenPile | None = None
    children: dict[Any, "_Node"] = field(default_factory=dict)

    @property
    def is_loose_card(self) -> bool:
        return isinstance(self.value, SeenCard) and self.value.design is not None and self.value.pile is None

    @property
    def is_plain(self) -> bool:
        return not (self.children or self.pile or self.is_loose_card)


@dataclass
class Group:
    """The cells of one zone, by the number, pair of numbers or word that an option might name them by."""

    label: str
    seat: int | None
    is_board: bool
    cells: dict[Any, str]
    empty: set[Any]


@dataclass(frozen=True)
class PileFacts:
    """What anyone at a real table sees of a pile, beyond the observation."""

    back: str
    played_by: dict[int, int]


class Scene:
    def __init__(
        self,
        seen: Observation,
        wording: Wording,
        facts: Mapping[str, PileFacts],
        scores: Sequence[float | None],
    ) -> None:
        self.wording, self._facts, self._seat = wording, facts, seen.seat
        self.areas: list[TableArea] = [
            {"counters": [], "zones": [], "score": score} for score in (None, *scores)
        ]
        self.piles: dict[str, PileShape] = {}
        self.cell_ids: set[str] = set()
        self.cell_names: dict[str, str] = {}  # by id: `B2`, `row 3`
        self.groups: list[Group] = []
        roots = [_Node(()) for _ in self.areas]
        for place, pile in seen.piles.items():
            _node_at(roots, place).pile = pile
        for place, value in seen.values.items():
            if not isinstance(value, Place):  # else it is a second name for something that is shown
                _node_at(roots, place).value = value
        for seat, (area, root) in enumerate(zip(self.areas, roots, strict=True)):
            for name, node in root.children.items():
                is_holder = name in ("decks", "secret") and node.children and not node.pile
                for each in node.children.values() if is_holder else [node]:
                    self._add(area, seat or None, each)

    def _add(self, area: TableArea, seat: int | None, node: _Node) -> None:
        label, children = self.wording.label(node.path), list(node.children.values())
        if node.pile or node.is_loose_card:
            cell = self._cell(node, "")
            label = pile_name(label, self.wording.words) if seat and node.pile else label
            area["zones"].append({"id": cell["id"], "label": label, "columns": 0, "cells": [cell]})
        elif grid := self._grid(node):
            area["zones"].append(self._zone(node, seat, *grid))
        elif all(child.is_plain for child in children) and not _is_track(node):
            area["counters"] += self._counters(node, label)
        else:
            keyed = {_key(step): child for step, child in node.children.items()}
            area["zones"].append(self._zone(node, seat, keyed, 0))

    def _grid(self, node: _Node) -> tuple[Mapping[Any, _Node | None], int] | None:
        """Its cells row by row, and how many make a row."""
        steps, rows = list(node.children), list(node.children.values())
        if steps and all(_is_pair(step) for step in steps):
            firsts, seconds = ([step[at] for step in steps] for at in (0, 1))
            down, across = (range(min(each), max(each) + 1) for each in (firsts, seconds))
            if len(down) * len(across) <= MOST_CELLS:
                return {(a, b): node.children.get((a, b)) for a in down for b in across}, len(across)
        if not _is_list(node):
            return None
        width = len(rows[0].children)
        if width > 1 and all(_is_list(row) and len(row.children) == width for row in rows):
            cells = [list(row.children.values()) for row in rows]
            return {(a, b): cell for a, row in enumerate(cells) for b, cell in enumerate(row)}, width
        options, name = self.wording.setup.options, str(node.path[-1])
        if not (BOARD.search(name) or _has_pieces(node)) or "track" in name:
            return None
        named = (options.get(key) for key in ("width", "columns", "cols"))
        widths = [each for each in named if isinstance(each, int) and 1 < each < len(rows)]
        widths += [isqrt(len(rows))] * (len(rows) >= 9 and isqrt(len(rows)) ** 2 == len(rows))
        widths += [USUAL_WIDTHS[len(rows)]] if len(rows) in USUAL_WIDTHS else []
        return next(((dict(enumerate(rows)), each) for each in widths if len(rows) % each == 0), None)

    def _zone(self, node: _Node, seat: int | None, nodes: Mapping[Any, _Node | None], columns: int) -> Zone:
        label = self.wording.label(node.path)
        is_board = bool(columns) or _is_track(node)
        group = Group(label, seat, is_board, {}, set())
        cells = []
        for index, (key, child) in enumerate(list(nodes.items())[:MOST_CELLS]):
            child = child or _Node((*node.path, key))
            cells.append(cell := self._cell(child, self.wording.step(child.path[-1])))
            self.cell_names[cell["id"]] = self.wording.label(child.path)
            if columns:
                cell["label"] = f"{column_letter(index % columns)}{index // columns + 1}"
                self.cell_names[cell["id"]] = cell["label"]
            elif type(key) is int and not is_board and any("card" in part for part in cell["value"]):
                cell["label"] = ""
            group.cells[key] = cell["id"]
            if is_board and _is_blank(child.value):
                cell["value"] = []
            if not (cell["value"] or cell["counters"] or any(pile["cards"] for pile in cell["piles"])):
                group.empty.add(key)
        self.groups.append(group)
        return {"id": place_id(node.path), "label": label, "columns": columns, "cells": cells}

    def _cell(self, node: _Node, label: str, piles_only: bool = False) -> Cell:
        value = [] if piles_only else self.wording.parts(node.value)
        cell: Cell = {"id": place_id(node.path), "label": label, "value": value, "counters": [], "piles": []}
        self.cell_ids.add(cell["id"])
        if node.pile:
            cell["piles"].append(self._pile(node, node.pile, ""))
        else:
            self._fill(cell, node, ())
        return cell

    def _fill(self, cell: Cell, node: _Node, words: tuple[str, ...]) -> None:
        """Whatever is kept below a node, side by side."""
        for step, child in node.children.items():
            is_state = isinstance(step, OnCard) and node.is_loose_card
            named = words if is_state else (*words, self.wording.step(step))
            if child.pile:
                cell["piles"].append(
                    self._pile(
                        child, child.pile, " ".join(word for word in named if word not in ("pile", "cards"))
                    )
                )
            elif child.is_loose_card or (isinstance(step, Position) and child.is_plain and not words):
                cell["value"] += self.wording.parts(child.value)
                self._fill(cell, child, words)
            elif not is_state and all(each.is_plain for each in child.children.values()):
                cell["counters"] += self._counters(child, " ".join(named))
            else:
                self._fill(cell, child, named)

    def _counters(self, node: _Node, label: str) -> list[Counter]:
        wording, name = self.wording, str(node.path[-1])
        if not node.children:
            if node.value is False or node.value == SeenCard(None) or not wording.parts(node.value):
                return []
            return [
                {
                    "name": name,
                    "label": label,
                    "value": [] if node.value is True else wording.parts(node.value),
                }
            ]
        values = [child.value for child in node.children.values()]
        if _is_list(node) and len(values) > 1 and set(values) in wording.column_words:
            return []  # the rules' list of all the suits, which is no part of the game's state
        parts = list(self._listed(node))
        return [{"name": name, "label": label, "value": parts}] if parts else []

    def _listed(self, node: _Node) -> Iterator[Part]:
        for step, child in node.children.items():
            name = [] if isinstance(step, Position) else [self.wording.step(step)]
            if name and isinstance(child.value, bool):
                yield from [Part(text=name[0])] * child.value
                continue
            for part in self.wording.parts(child.value):
                if name and part.keys() == {"text"}:
                    yield {"text": f"{name[0]} {part['text']}"}
                else:
                    yield from (Part(text=word) for word in name)
                    yield part

    def _pile(self, node: _Node, seen: SeenPile, label: str) -> PileShape:
        name, facts = place_id(node.path), self._facts.get(place_id(node.path))
        covered = not (seen.face_up or self._seat in (None, seen.owner))
        self.piles[name] = pile = PileShape(
            id=name,
            label=label,
            style=self._style(node, seen),
            cards=[None if design is None else self.wording.keys[design] for design in seen.cards],
            covered=covered,
            back=facts.back if facts else "",
            on={},
            titles=self.wording.titles(node.path[-1]),
            played_by=facts.played_by if facts and seen.face_up else {},
        )
        for step, child in node.children.items():
            if isinstance(step, OnCard) and step.position is not None:
                pile["on"][step.position] = self._cell(child, "", piles_only=True)
        return pile

    def _style(self, node: _Node, seen: SeenPile) -> Literal["hand", "stack", "row"]:
        if node.path[-1] == "hand":
            return "hand"
        names = [step for step in node.path if isinstance(step, str)]
        if any(isinstance(step, OnCard) for step in node.path):
            return "row"
        if not seen.face_up and seen.owner is None:
            return "stack"
        is_supply = node.path[-1] in self.wording.design_by_name and len(set(seen.cards)) <= 1
        is_stacked = names[0] != "decks" and STACKED.search(" ".join(names))
        return "stack" if is_supply or is_stacked else "row"


def _node_at(roots: list[_Node], place: Place) -> _Node:
    """The step that names the player picks the root, wherever on the path it is."""
    seat = seat_of(place)
    node, owner = roots[seat or 0], Seat(seat) if seat else None
    for depth, step in enumerate(place.path, 1):
        if owner is not None and step == owner:
            owner = None
            node.path = place.path[:depth] if depth > 1 else ()
        else:
            node = node.children.get(step) or node.children.setdefault(step, _Node(place.path[:depth]))
    return node


def _key(step: Any) -> Any:
    return step.index if isinstance(step, Position) else step


def _is_pair(step: Any) -> bool:
    return isinstance(step, tuple) and len(step) == 2 and all(type(each) is int for each in step)


def _is_list(node: _Node) -> bool:
    return bool(node.children) and all(isinstance(step, Position) for step in node.children)


def _is_blank(value: Value) -> bool:
    return value is False or value in ("", " ", ".", "-", "_") or value == 0


def _has_pieces(node: _Node) -> bool:
    return any(child.is_plain and child.value in (None, "", " ", ".") for child in node.children.values())


def _is_track(node: _Node) -> bool:
    """A list or dict of spaces, rather than a few words or numbers."""
    named = any(isinstance(step, str) and BOARD.search(step) for step in node.path[-1:])
    plain = all(child.is_plain for child in node.children.values())
    return plain and len(node.children) > 2 and (named or (_is_list(node) and _has_pieces(node)))
