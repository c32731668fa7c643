"""The faces of one game's cards."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from designkit.draw.colours import WHITE
from designkit.draw.elements import parse_elements
from designkit.draw.inksaver import save_ink
from designkit.draw.layout import Layout
from designkit.draw.marks import Face, Problem
from designkit.draw.parts import Parts, Roles
from designkit.draw.sandbox import Record
from designkit.draw.sizes import card_size, safe_margin
from designkit.draw.templates import Templates
from designkit.draw.theme import Theme
from designkit.draw.vocabulary import Element, ElementError, Length
from designkit.errors import DesignError, UsageError, place, suggest
from designkit.source import find_template, template_folders, translate
from designkit.source.model import CardList, Design, Project


class _This(Record):
    """The face being drawn. It notes whether the number is asked for, and finds parts only on demand."""

    numbered = False

    def __getitem__(self, key: Any) -> Any:
        self.numbered |= key == "number"
        value = super().__getitem__(key)
        return value() if key == "parts" else value


def _problems(found: list[tuple[str, str]], who: str) -> tuple[Problem, ...]:
    """A crowded card has the same risk in every line, and three of a kind say enough."""
    problems, told = [], Counter[str]()
    for kind, text in dict.fromkeys(found):
        told[kind] += 1
        if (problem := Problem(kind, f"{who}: {text}")).serious or told[kind] <= 3:
            problems.append(problem)
    return tuple(problems)


class Studio:
    def __init__(
        self, project: Project, *, lang: str | None = None, ink_saver: bool = False, size: str | None = None
    ) -> None:
        self.theme = Theme(project)
        self._project, self._ink_saver = project, ink_saver
        self._language = lang or project.languages[0]
        self._templates = Templates(
            template_folders(project), self.theme, project.words.get(self._language, {})
        )
        self._sizes = {cards.id: self._size(cards, size) for cards in project.lists}
        self._totals = {cards.id: sum(design.count for design in cards.designs) for cards in project.lists}
        self._warnings: dict[str, None] = {}
        self._paths: dict[str, Path] = {}
        self._roles: dict[str, Roles] = {}
        self._translated: dict[Design, Design] = {}
        self._faces: dict[tuple[Design, str, int | None], Face] = {}
        self._backs: dict[tuple[str, str], Face] = {}

    @property
    def warnings(self) -> list[str]:
        """Translations that the faces so far have lacked."""
        return list(self._warnings)

    @property
    def files(self) -> set[Path]:
        """The templates, art and fonts that the faces so far have read."""
        return self._templates.sandbox.files | self.theme.files

    def front(self, design: Design, number: int | None = None) -> Face:
        """With a `number`, the face of that copy: numbered at its foot, unless the template does that."""
        return self._face(design, "front", number)

    def back(self, design: Design) -> Face | None:
        return None if self._project.list_of(design).back == "" else self._face(design, "back", None)

    def first_number(self, design: Design) -> int:
        """Cards are numbered through their list, from 1, each copy with a number of its own."""
        return self._numbers[design.list_id, design.row]

    def parts(self, design: Design) -> Parts:
        """The design's cells by what they seem to be on a card, translated."""
        translated = self._translate(design)
        if design.list_id not in self._roles:
            self._roles[design.list_id] = Roles(
                self._project.list_of(design), list(translated.cells), self.theme
            )
        return self._roles[design.list_id].parts(translated)

    @cached_property
    def _numbers(self) -> dict[tuple[str, int], int]:
        numbers = {}
        for cards in self._project.lists:
            number = 1
            for design in cards.designs:
                numbers[cards.id, design.row] = number
                number += design.count
        return numbers

    @cached_property
    def _shared_names(self) -> Mapping[str, Any]:
        project = self._project
        game = {
            "title": project.words.get(self._language, {}).get(project.title, project.title),
            "name": project.name,
            "players": project.modes[0].players,
            "lang": self._language,
        }
        return {"game": Record("game", game), "options": Record("options", project.modes[0].options)}

    def _size(self, cards: CardList, asked: str | None) -> tuple[float, float]:
        try:
            return card_size(asked or cards.size, cards.shape)
        except DesignError as error:
            if asked:
                raise UsageError(error.cause, "--size", error.remedy) from error
            raise DesignError(
                error.cause, place(self._project.settings_path or cards.path), error.remedy
            ) from error

    def _translate(self, design: Design) -> Design:
        if design not in self._translated:
            self._translated[design], warnings = translate(design, self._language, self._project)
            self._warnings.update(dict.fromkeys(warnings))
        return self._translated[design]

    def _template(self, name: str) -> Path:
        if name not in self._paths:
            project = self._project
            if not (path := find_template(project, name) or find_template(project, f"{name}.xml.j2")):
                known = [
                    path.name for folder in template_folders(project) for path in folder.glob("*.xml.j2")
                ]
                where = place(project.settings_path or project.folder)
                raise DesignError(f"there is no template '{name}'", where, suggest(name, sorted(known)))
            self._paths[name] = path
        return self._paths[name]

    def _face(self, design: Design, side: str, number: int | None) -> Face:
        if (design, side, number) not in self._faces:
            self._faces[design, side, number] = self._draw(design, side, number)
        return self._faces[design, side, number]

    def _draw(self, design: Design, side: str, number: int | None) -> Face:
        cards, translated = self._project.list_of(design), self._translate(design)
        path = self._template(
            (cards.back or "back.xml.j2") if side == "back" else cards.template or "card.xml.j2"
        )
        (width, height), total = self._sizes[cards.id], self._totals[cards.id]
        this = _This(
            "this",
            {
                "width": width,
                "height": height,
                "shape": cards.shape,
                "number": number or self.first_number(design),
                "total": total,
                "ink_saver": self._ink_saver,
                "original": Record("this.original", {"name": design.name, **design.texts}),
                "parts": lambda: self.parts(design),
            },
        )
        columns = {"name": translated.name, "count": str(design.count), **translated.texts}
        card = Record("card", {"list": cards.id, **columns})
        context = {**columns, **self._shared_names, "card": card, "this": this}
        about = f"{'the back of' if side == 'back' else 'card'} '{design.label}'"
        xml = self._templates.sandbox.render(path, context, about)
        if side == "back" and (cards.id, xml) in self._backs:
            return self._backs[cards.id, xml]

        layout = Layout(self.theme, cards.shape, width, height)
        try:
            tree = parse_elements(xml, self.theme)
            if number and not this.numbered:
                tree.children.append(self._footer(f"{number}/{total}", width, height, cards.shape))
            marks = layout.card(tree)
        except ElementError as fault:
            raise self._templates.trace(fault, path, context, about) from fault
        if self._ink_saver:
            marks = save_ink(marks, cards.shape, width, height)
        key = hashlib.sha256(repr((width, height, cards.shape, marks)).encode()).hexdigest()[:24]
        who = f"The back of {design.label}" if side == "back" else design.label
        problems = _problems(layout.problems, who)
        face = Face(
            width, height, cards.shape, key, tuple(marks), tuple(layout.boxes), problems, this.numbered
        )
        if side == "back":
            self._backs[cards.id, xml] = face
        return face

    def _footer(self, text: str, width: float, height: float, shape: str) -> Element:
        """Outlined, to be read on any background."""
        margin = safe_margin(width, height) * (1 if shape == "rect" else 2)
        look = {"size": 6, "align": 0.5, "valign": 1, "outline": WHITE, "outline-width": Length(0.3)}
        return Element("text", {"height": Length(height - margin + 0.4), **look}, text=text)
