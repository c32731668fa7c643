"""Which template draws a side of a card, and what a face in a ready-made look is known by."""

import re
from collections.abc import Iterable
from html import escape, unescape

from designkit.faces.parts import Back, Parts
from designkit.graphics.display_list import Face
from designkit.project import CardList, Project, find_template
from designkit.project.files import file_digest
from designkit.project.looks import LOOKS, SHARED_TEMPLATES
from designkit.project.reader.guessing.cells import is_nothing
from designkit.project.workspace import BUNDLED

# Unless game.toml names a back:
ALIKE_BEHIND = ("token", "standee", "board")  # the front's template draws it
ONE_SIDED = ("board", "aid", "die")  # there is none, but where a column of backs gives one


def template_name(project: Project, cards: CardList, back: bool) -> str:
    """The one that game.toml names, else the chosen look's, else the designer's own, else the default."""
    if named := cards.back if back else cards.template:
        return named
    if back and cards.kind in ALIKE_BEHIND:
        return template_name(project, cards, False)
    usual = "back.xml.j2" if back else "card.xml.j2"
    if not cards.look and not is_bundled(project, usual):
        return usual
    look = LOOKS[cards.look or "default"]
    return look.back if back else look.front


def is_look(name: str) -> bool:
    """Whether a template is a look, or the designer's copy of one."""
    return any(name in (look.front, look.back) for look in LOOKS.values())


def is_ready_made(project: Project, name: str) -> bool:
    """Whether it is a look, or a copy that the designer has not changed."""

    def is_unchanged(each: str) -> bool:
        path = find_template(project, each)
        return path is not None and file_digest(path) == file_digest(BUNDLED / "templates" / "default" / each)

    return is_look(name) and all(map(is_unchanged, (name, *SHARED_TEMPLATES)))


def is_bundled(project: Project, name: str) -> bool:
    path = find_template(project, name)
    return path is not None and path.is_relative_to(BUNDLED / "templates" / "default")


def shows(face: Face, cell: str) -> bool:
    """Whether a cell, unless it is blank, is among the words that the face's template wrote."""
    words = unescape(re.sub("<[^<>]*>", " ", face.source)).split()
    return is_nothing(cell) or set(cell.split()) <= set(words)


def front_content(template: str, parts: Parts) -> str:
    """What the designer put on a card, as `Face.source`, so that a better drawing reprints nothing."""
    labelled = [
        *(parts.cost or ()),
        *(parts.code or ()),
        *(w for pair in parts.stats + parts.notes for w in pair),
    ]
    texts = [parts.title, parts.type, parts.text, parts.flavour, *labelled]
    return _content(template, parts.colour, parts.art, parts.icon, texts)


def back_content(template: str, title: str, back: Back) -> str:
    return _content(template, back.colour or "accent", back.art, "", [back.text or title])


def _content(template: str, colour: str, art: str, icon: str, texts: Iterable[str]) -> str:
    named = {"look": template, "fill": colour, "src": art, "name": icon, "font": "heading"}
    attributes = " ".join(f'{name}="{escape(value)}"' for name, value in named.items())
    return f"<card {attributes}>{''.join(f'<text>{escape(text)}</text>' for text in texts)}</card>"
