"""The page's chooser of looks: one of the designer's cards in each look, and what each column is on it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypedDict

from designkit.errors import DesignError, place
from designkit.faces.sides import is_look, template_name
from designkit.graphics.display_list import Face
from designkit.printing.deck import renderer_for
from designkit.printing.settings import PrintSettings
from designkit.project import CardList, Design, Project
from designkit.project.changes.card_tables import templates_set_aside
from designkit.project.columns import ColumnRoles
from designkit.project.looks import LOOKS, in_look
from designkit.shell import command_line
from designkit.web.preview.parts import face_state
from designkit.web.preview.state import FaceState

OWN = "own"  # in place of a look's name: the designer's own templates
CURRENT = "current"  # likewise: a front and a back that no other choice gives together


class LookState(TypedDict):
    name: str
    about: str
    front: FaceState | None
    back: FaceState | None
    failure: str


class ColumnState(TypedDict):
    header: str
    cell: str
    role: str  # from `ROLES`, or `SHOW` or `HIDE`
    chosen: bool  # by the designer; else it is a guess
    why: str  # it is left off


class LooksState(TypedDict):
    chosen: str
    looks: list[LookState]
    columns: list[ColumnState]
    copy_command: str


def looks_state(project: Project, design: Design, settings: PrintSettings) -> tuple[LooksState, list[Face]]:
    """The chooser for one card, and the faces that it shows."""
    cards = project.list_of(design)
    looks: list[LookState] = []
    faces: list[Face] = []
    choices = {name: (about, dressed) for name, about, dressed in _choices(project, cards)}
    is_own = not is_look(template_name(project, cards, False)) or (OWN in choices and not cards.look)
    chosen = OWN if is_own else cards.look or "default"
    printed = _templates(project, project.lists, cards.id)
    if chosen not in choices or _templates(project, choices[chosen][1], cards.id) != printed:
        chosen = CURRENT
        choices = {CURRENT: ("The front and the back that print now.", project.lists)} | choices
    for name, (about, dressed) in choices.items():
        renderer = renderer_for(project if name == chosen else replace(project, lists=dressed), settings)
        look: LookState = {"name": name, "about": about, "front": None, "back": None, "failure": ""}
        try:
            front, back = renderer.front(design), renderer.back(design)
            look["front"], look["back"] = face_state(front), face_state(back) if back else None
            faces += filter(None, (front, back))
        except DesignError as error:
            look["failure"] = str(error)
        looks.append(look)
    columns = list(_columns(cards, design, renderer_for(project, settings).roles(cards)))
    game = project.name if project.bundled else place(cards.path if project.bare else project.folder)
    command = command_line("looks", game, "--copy", chosen)
    return {"chosen": chosen, "looks": looks, "columns": columns, "copy_command": command}, faces


def _templates(project: Project, lists: tuple[CardList, ...], list_id: str) -> list[str]:
    cards = next(each for each in lists if each.id == list_id)
    return [template_name(project, cards, back) for back in (False, True)]


def _choices(project: Project, cards: CardList) -> Iterator[tuple[str, str, tuple[CardList, ...]]]:
    aside = templates_set_aside(project, cards)
    own = replace(cards, look=None, template=aside.get("template"), back=aside.get("back"))
    if not all(is_look(template_name(project, own, back)) for back in (False, True)):
        lists = tuple(own if each is cards else replace(each, look=None) for each in project.lists)
        yield OWN, "Your own design, without a look.", lists
    for look in LOOKS.values():
        yield look.name, look.about, tuple(in_look(each, look.name) for each in project.lists)


def _columns(cards: CardList, design: Design, roles: ColumnRoles) -> Iterator[ColumnState]:
    for header, role, why in roles.of_columns(cards):
        cell = next(filter(None, (each.cells[header] for each in (design, *cards.designs))), "")
        chosen = header in cards.printed or header in cards.roles.values()
        yield {"header": header, "cell": cell[:120], "role": role, "chosen": chosen, "why": why}
