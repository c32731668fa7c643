"""Names for the values, places and questions of any game."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from designkit.engine.places import OnCard, Place, Position, Record, Seat, SeenCard, Value
from designkit.project.translations import Words
from designkit.simulation.logs.narrator import pile_name, singular
from designkit.simulation.setup import GameSetup
from designkit.web.table.view.presentation import Presentation
from designkit.web.table.view.shapes import Part

# With these, a hidden attribute looks like one that was never set.
UNCOVERED = frozenset({"vars", "dir", "__dict__", "BaseException"})


@dataclass(frozen=True)
class Wording:
    setup: GameSetup
    keys: Sequence[str]  # by design
    names: Sequence[str]  # by design, in the table's language
    backs: Sequence[str]  # by design; "" for the plain one
    words: Words
    presentation: Presentation = field(default_factory=Presentation)

    @cached_property
    def source(self) -> str:
        return "\n".join(script.text for script in self.setup.rules.values())

    @cached_property
    def hand_order_matters(self) -> bool:
        return bool(re.search(r"hand(\[|\.(insert|top|index)\b)", self.source))

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        return [node for script in self.setup.rules.values() for node in ast.walk(ast.parse(script.text))]

    @cached_property
    def can_show_scores(self) -> bool:
        """Not if the rules keep or read secrets in ways that `visible_scores` cannot cover."""
        private = set(re.findall(r"(\w+|\])\._[a-zA-Z]\w*\b(?!\()", self.source))
        is_plain = private <= {"self", "player", "p", "game"} and not (private and "__init__" in self.source)
        return is_plain and UNCOVERED.isdisjoint(_names_reached("score", self._nodes))

    @cached_property
    def assigned(self) -> set[str]:
        """The attributes that the rules may set."""
        return {
            each.attr
            for each in self._nodes
            if isinstance(each, ast.Attribute) and type(each.ctx) is ast.Store
        }

    @cached_property
    def design_by_name(self) -> dict[str, int]:
        return {design.name: design.index for design in self.setup.designs}

    @cached_property
    def column_words(self) -> list[set[str]]:
        """The words of each column, such as the suits."""
        columns: dict[str, set[str]] = {}
        for design in self.setup.designs:
            for column, value in design.values.items():
                if isinstance(value, str):
                    columns.setdefault(column, set()).add(value)
        return list(columns.values())

    @cached_property
    def goal(self) -> str:
        return self.words(self.presentation.goal, **self.setup.options)

    def word(self, text: str) -> str:
        if text in self.design_by_name:
            return self.names[self.design_by_name[text]]
        plainer = self.presentation.words.get(text, text)
        return self.words.find(text) or self.words.find(plainer) or plainer

    def attribute(self, name: str) -> str:
        """Its label under `show`, or else its name, and either in the table's language."""
        label, spaced = self.presentation.show.get(name), name.replace("_", " ").strip()
        if label and self.words.is_english:
            return label
        wordings = (self.words.find(each) for each in (label, name, spaced) if each)
        return next(filter(None, wordings), label or spaced)

    def titles(self, pile: object) -> dict[int, str]:
        """By position, from keys of `show` such as "market 1"."""
        keys = (key.rpartition(" ") for key in self.presentation.show)
        return {
            int(n) - 1: self.attribute(f"{name} {n}") for name, _, n in keys if name == pile and n.isdecimal()
        }

    def card(self, design: int | None) -> Part:
        if design is None:
            return {"text": "a hidden card", "card": None}
        return {"text": self.names[design], "card": self.keys[design]}

    def step(self, step: Any) -> str:
        """One step of a place's path."""
        if isinstance(step, Position):
            return str(step.index + 1)
        if isinstance(step, OnCard):
            return self.card(step.design)["text"]
        if isinstance(step, str):
            return self.word(step) if step in self.design_by_name else self.attribute(step)
        return ", ".join(part["text"] or f"seat {part.get('seat')}" for part in self.parts(step))

    def label(self, path: Sequence[Any]) -> str:
        """`red routes`, `row 2`, `stack on Tom`."""
        steps = [step for step in path if not isinstance(step, Seat)]
        cards = [at for at, step in enumerate(steps[:-1]) if isinstance(step, OnCard)]
        if cards:
            name, card = self.label(steps[cards[-1] + 1 :]), self.step(steps[cards[-1]])
            return self.words("{name} on {card}", name=name, card=card)
        if steps == ["discard"] and not self.words.is_english:
            return self.words.find("discard") or self.words("discard pile")
        if len(steps) == 2 and steps[0] == "decks":
            return self.step(steps[1])
        if len(steps) == 2 and steps[0] == "secret":
            return " ".join(map(self.step, steps))
        if len(steps) == 2 and isinstance(steps[1], str):
            return f"{self.step(steps[1])} {singular(self.step(steps[0]))}"
        words = [*map(self.step, steps)]
        return " ".join([singular(words[0]), *words[1:]] if len(words) > 1 else words)

    def parts(self, value: Value) -> list[Part]:
        if isinstance(value, SeenCard):
            return [self.card(value.design)]
        if isinstance(value, Seat):
            return [{"text": "", "seat": value.number}]
        if isinstance(value, Place):
            label = pile_name(self.label(value.path), self.words)
            return [{"text": label, "seat": owner} if (owner := seat_of(value)) else {"text": label}]
        if isinstance(value, tuple):
            return [part for each in value for part in self.parts(each)]
        if isinstance(value, Record):
            return self.parts(value.place or (value.name, *(each for _, each in value.fields)))
        if isinstance(value, bool):
            return [{"text": self.word("yes" if value else "no")}]
        if isinstance(value, float):
            return [{"text": f"{round(value, 2):.10g}"}]
        text = "" if value is None else self.word(str(value))
        return [{"text": text}] if text else []


def _names_reached(function: str, nodes: Sequence[ast.AST]) -> set[str]:
    """Those in the functions of this name, and in any that they name. A bare `except` names BaseException."""
    functions = [each for each in nodes if isinstance(each, ast.FunctionDef)]
    names = {function}
    while reached := [each for each in functions if each.name in names]:
        functions = [each for each in functions if each not in reached]
        for node in (node for each in reached for node in ast.walk(each)):
            match node:
                case ast.Name(id=name) | ast.Attribute(attr=name):
                    names.add(name)
                case ast.ExceptHandler(type=None):
                    names.add("BaseException")
    return names


def seat_of(place: Place) -> int | None:
    """The player before whom it lies."""
    return next((step.number for step in place.path if isinstance(step, Seat)), None)


def place_id(path: Sequence[Any]) -> str:
    """A name for the page. It leaves out the design of a card on the path, which may be hidden."""
    return "/".join(map(_step_id, path))


def _step_id(step: Any) -> str:
    if isinstance(step, OnCard):
        return f"@{step.position}"
    if isinstance(step, Seat):
        return f"seat{step.number}"
    if isinstance(step, Position):
        return str(step.index)
    if isinstance(step, Place):
        return f"({place_id(step.path)})"
    return step if isinstance(step, str) else repr(step).replace(" ", "")
