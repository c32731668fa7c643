"""A question as taps: each option becomes steps, and each step says where on the table it is."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from designkit.engine import Card, Observation, Question
from designkit.engine.events import Answered
from designkit.engine.places import Place, Record, Seat, SeenCard, Value
from designkit.simulation.logs.narrator import singular
from designkit.web.table.view.scene import Group, Scene
from designkit.web.table.view.shapes import Part, Prompt, Tap
from designkit.web.table.view.wording import place_id

ASKS_WHERE = re.compile(r"square|cell|space|where|place|move|position|spot|\bpit|hole|tile|mark|slot|claim")
ASKS_OTHER = re.compile(r"how (many|much|far)|column|\brow\b|\bbid\b|\bbet\b")
DRAWS = frozenset({"draw", "hit", "flip", "flip again", "draw a card"})
MOST_WHOLE = 8  # options of words alone that are still shown whole, one button each

Atom = tuple[Value, Any, str]  # as the seat sees it, as the rules gave it, and the name of its field


class Prompter:
    """Words the questions of one game, for the seat that a scene belongs to."""

    def __init__(self) -> None:
        self._counts_from: dict[str, int] = {}  # by question: whether its numbers start at 0 or at 1

    def prompt(
        self, question: Question, seen: Observation, scene: Scene, places: Mapping[int, Place], secret: bool
    ) -> tuple[Prompt, list[int]]:
        """The prompt, and for each of its options the index that the rules know it by."""
        atoms = [list(_atoms(*pair)) for pair in zip(seen.options, question.options, strict=True)]
        steps = _Steps(scene, places, self._cells(question.text, question.player.seat, seen.options, scene))
        options = [steps.of(each) for each in atoms]
        if len(options) <= MOST_WHOLE and not any(
            step["at"] or "card" in step for o in options for step in o
        ):
            options = [[_word(", ".join(step["text"] for step in option))] for option in options]
        _light_copies(options, scene)
        order = list(range(len(options)))
        if any(step.get("card", "") is None for option in options for step in option):
            # The rules may have listed hidden cards by their value.
            order.sort(key=lambda index: [step["key"] for step in options[index]])
        order = _distinct(order, options, question.options)
        bags = {tuple(sorted(step["key"] for step in options[index])) for index in order}
        numbers = max(sum(type(value) is int for value, _, _ in each) for each in atoms)
        about = [] if question.about is None else list(_atoms(seen.about, question.about))
        prompt: Prompt = {
            "text": scene.wording.word(question.text),
            "about": _Steps(scene, places, None).of(about) if about else [],
            "options": [options[index] for index in order],
            "ordered": len(bags) < len(order) or numbers > 1,
            "secret": secret,
        }
        return prompt, order

    def with_cells(self, event: Answered, scene: Scene) -> Value:
        """The answer, with `B2` for the numbers that stand for that square."""
        if not (cells := self._cells(event.question, event.seat, event.options, scene)):
            return event.answer
        steps = _Steps(scene, {}, cells).of(list(_atoms(event.answer, None)))
        return tuple(step["text"] or Seat(step["seat"]) for step in steps)

    def _cells(
        self, question: str, seat: int, options: Sequence[Value], scene: Scene
    ) -> dict[Any, str] | None:
        """The cells that the options' numbers or words stand for, if they plainly stand for some."""
        text = question.lower()
        atoms = [list(_atoms(option, None)) for option in options]
        numbers = [[value for value, _, _ in each if type(value) is int] for each in atoms]
        pairs = {pair for each in numbers for pair in zip(each[::2], each[1::2], strict=False)}
        singles = {number for each in numbers for number in each}
        words = {value for each in atoms for value, _, _ in each if isinstance(value, str)}
        own_first = sorted(scene.groups, key=lambda group: group.seat != seat)
        for group in (group for group in own_first if group.seat in (None, seat)):
            if pairs and not any(len(each) % 2 for each in numbers):
                if found := _coordinates(group, pairs, scene):
                    return found
            elif singles and (found := self._positions(group, text, singles)):
                return found
            named = words & group.cells.keys()
            if named and (len(words - named) <= 1 or named <= scene.wording.design_by_name.keys()):
                is_card = named <= scene.wording.design_by_name.keys()
                if is_card or group.is_board or singular(group.label) in text:
                    return {word: group.cells[word] for word in named}
        return None

    def _positions(self, group: Group, text: str, numbers: set[int]) -> dict[Any, str] | None:
        keys = {key for key in group.cells if type(key) is int}
        if not keys:
            return None
        is_named = bool(re.search(rf"\b{re.escape(singular(group.label))}", text))
        asks_where = is_named or (group.is_board and ASKS_WHERE.search(text) and not ASKS_OTHER.search(text))
        for start in [self._counts_from[text]] if text in self._counts_from else (0, 1):
            cells = {number - start for number in numbers}
            is_sure = cells == group.empty and len(cells) > 2 and group.is_board
            if cells <= keys and (is_sure or asks_where or text in self._counts_from):
                if is_sure or 0 in numbers or start:
                    self._counts_from[text] = start
                return {number: group.cells[number - start] for number in numbers}
        return None


def _coordinates(group: Group, pairs: set[tuple[int, int]], scene: Scene) -> dict[Any, str] | None:
    """Rules that say `board[y][x]` give the column first."""
    source = scene.wording.source
    turned = "[y][x]" in source and bool(re.search(r"\bx, ?y\b", source))
    for flip in (turned, not turned):
        for start in (0, 1):
            keys = {(a, b): (b - start, a - start) if flip else (a - start, b - start) for a, b in pairs}
            if all(key in group.cells for key in keys.values()):
                return {pair: group.cells[key] for pair, key in keys.items()}
    return None


def _atoms(seen: Value, given: Any, name: str = "") -> Iterator[Atom]:
    if isinstance(seen, tuple):
        inner = given if isinstance(given, tuple | list) and len(given) == len(seen) else [None] * len(seen)
        for pair in zip(seen, inner, strict=True):
            yield from _atoms(*pair, name)
    elif isinstance(seen, Record) and seen.place is None:
        if seen.name:
            yield re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", seen.name), None, ""
        for key, value in seen.fields:
            if value is not None and value is not False:
                yield from _atoms(value, None, key if isinstance(key, str) else "")
    else:
        yield seen, given, name


def _word(text: str) -> Tap:
    return {"text": text, "key": f"word:{text}", "at": [], "button": True}


class _Steps:
    def __init__(self, scene: Scene, places: Mapping[int, Place], cells: Mapping[Any, str] | None) -> None:
        self._scene, self._wording, self._places, self._cells = scene, scene.wording, places, cells or {}

    def of(self, atoms: Sequence[Atom]) -> list[Tap]:
        steps, waiting = [], [atom for atom in atoms if atom[0] is not None]
        while waiting:
            value, given, name = waiting.pop(0)
            pair = (value, waiting[0][0]) if waiting else None
            if type(value) is int and pair in self._cells:
                del waiting[0]
                steps.append(self._cell(pair))
            else:
                steps.append(self._step(value, given, name))
        return steps or [_word(self._wording.word("pass"))]

    def _step(self, value: Value, given: Any, name: str) -> Tap:
        part = next(iter(self._wording.parts(value)), Part(text="nothing"))
        if isinstance(value, SeenCard):
            return self._card(value, given, part)
        if isinstance(value, Seat):
            return {**part, "key": f"seat:{value.number}", "at": [f"seat:{value.number}"], "button": True}
        if isinstance(value, Place | Record):
            place = value if isinstance(value, Place) else value.place
            return self._on_table(part, place_id(place.path if place else ()))
        if not isinstance(value, bool) and value in self._cells:
            return self._cell(value)
        if name and not isinstance(value, str):
            label = self._wording.step(name)
            return _word(label if value is True else f"{label} {part['text']}")
        step = _word(part["text"])
        if part["text"].lower() in DRAWS and self._scene.piles.get("deck", {"cards": []})["cards"]:
            step["at"] = ["deck"]
        return step

    def _cell(self, key: Any) -> Tap:
        name = self._cells[key]
        text = self._wording.word(key) if isinstance(key, str) else self._scene.cell_names.get(name, str(key))
        return self._on_table({"text": text}, name)

    def _on_table(self, part: Part, name: str) -> Tap:
        is_there = name in self._scene.cell_ids or name in self._scene.piles
        return {**part, "key": name, "at": [name] if is_there else [], "button": not is_there}

    def _card(self, card: SeenCard, given: Any, part: Part) -> Tap:
        pile = self._scene.piles.get(place_id(card.pile.path)) if card.pile else None
        if pile is None:
            place = self._places.get(id(given)) if isinstance(given, Card) else None
            if place and place_id(place.path) in self._scene.cell_ids:
                return self._on_table(part, place_id(place.path))
            return {**part, "key": f"card:{part['card']}", "at": [], "button": True}
        key, cards = f"{pile['id']}#{card.position}", pile["cards"]
        if pile["style"] != "stack":
            return {**part, "key": key, "at": [key], "button": False}
        is_on_top = card.position == len(cards) - 1 or (
            part["card"] is not None and part["card"] == cards[-1]
        )
        return {**part, "key": key, "at": [pile["id"]] if is_on_top else [], "button": not is_on_top}


def _light_copies(options: list[list[Tap]], scene: Scene) -> None:
    """Rules often offer one card of each design. Tapping any copy should then do."""
    steps = [step for option in options for step in option if "card" in step]
    offered = Counter(step["card"] for step in {step["key"]: step for step in steps}.values())
    in_tray = {step["key"].partition("#")[0] for step in steps if step["button"]}
    for step in steps:
        name, _, position = step["key"].rpartition("#")
        if not (pile := scene.piles.get(name)):
            continue
        if pile["style"] == "stack":
            if name in in_tray:  # its cards are all offered in one place
                step["at"], step["button"] = [], True
        elif (
            step["card"]
            and offered[step["card"]] == 1
            and pile["cards"].index(step["card"]) == int(position)
            and not (pile["on"] or pile["played_by"] or scene.wording.hand_order_matters)
        ):
            step["at"] = [f"{name}#{at}" for at, card in enumerate(pile["cards"]) if card == step["card"]]


def _distinct(order: list[int], options: list[list[Tap]], given: Sequence[Any]) -> list[int]:
    """Drop an option that is there twice, and number those that merely look alike."""
    kept: dict[tuple[str, ...], list[int]] = {}
    for index in order:
        alike = kept.setdefault(tuple(step["key"] for step in options[index]), [])
        if not any(_same(given[index], given[other]) for other in alike):
            alike.append(index)
    for alike in (alike for alike in kept.values() if len(alike) > 1):
        for number, index in enumerate(alike, 1):
            *first, last = options[index]
            if last["button"]:
                text = last["text"] if "card" in last else f"{last['text']} ({number})"
                options[index] = [*first, {**last, "key": f"{last['key']}:{number}", "text": text}]
            else:
                options[index] = [*first, last, _word(f"way {number}")]
    chosen = {index for alike in kept.values() for index in alike}
    return [index for index in order if index in chosen]


def _same(one: Any, other: Any) -> bool:
    """Two empty piles are equal as lists, and arrays have no plain truth."""
    if isinstance(one, tuple) and isinstance(other, tuple) and len(one) == len(other):
        return all(map(_same, one, other))
    return one is other or (isinstance(one, str | int | float | dict) and one == other)
