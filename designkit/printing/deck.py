"""The physical cards and other pieces that the lists stand for."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from PIL.Image import Quantize

from designkit.errors import DesignError, place
from designkit.faces.problems import told_once
from designkit.faces.renderer import CardRenderer
from designkit.graphics.bleed import REACH
from designkit.graphics.colours import Colour
from designkit.graphics.display_list import Face, FaceMark, Layer, Mark, Shape
from designkit.graphics.geometry import Rect, rect_path
from designkit.graphics.raster import to_image
from designkit.options import Progress
from designkit.printing.settings import PrintSettings
from designkit.project import Design, Project
from designkit.project.files import digest


@dataclass(frozen=True)
class Copy:
    design: Design
    front: Face
    back: Face | None
    die: tuple[Face, ...] = ()  # all six faces, if it is one
    name: str = ""  # in the language being drawn

    @property
    def kind(self) -> str:
        return self.design.kind

    @property
    def fronts(self) -> tuple[Face, ...]:
        return self.die or (self.front,)

    @property
    def has_two_sides(self) -> bool:
        return self.back is not None and self.back.key != self.front.key

    @property
    def always_backed(self) -> bool:
        """Whether its back may be printed even where sheets have only one side."""
        return self.kind in ("standee", "board")

    @property
    def is_card_stock(self) -> bool:
        """Whether it is printed and ordered as a card is."""
        return self.kind in ("card", "aid")


def renderer_for(project: Project, settings: PrintSettings, margin: float | None = None) -> CardRenderer:
    return CardRenderer(
        project, lang=settings.lang, ink_saver=settings.ink_saver, size=settings.size, margin=margin
    )


def draw_copies(
    renderer: CardRenderer, designs: Sequence[Design], numbers: bool = False, progress: Progress | None = None
) -> list[Copy]:
    """Every card of these designs, in the list's order."""
    copies: list[Copy] = []
    for done, design in enumerate(designs, 1):
        name = replace(design, name=renderer.name(design)).label if design.count else ""
        if design.count and design.kind == "die":
            die = renderer.die(design)
            copies += [Copy(design, die[0], None, die, name)] * design.count
        elif design.count:
            front, back = renderer.front(design), renderer.back(design)
            if (numbers and design.kind == "card") or front.numbered:
                own = range(first := renderer.first_number(design), first + design.count)
                copies += (Copy(design, renderer.front(design, number), back, name=name) for number in own)
            else:
                copies += [Copy(design, front, back, name=name)] * design.count
        if progress:
            progress("Drawing cards", done, len(designs))
    return copies


def by_list(copies: Iterable[Copy]) -> dict[str, list[Copy]]:
    lists: dict[str, list[Copy]] = {}
    for copy in copies:
        lists.setdefault(copy.design.list_id, []).append(copy)
    return lists


def by_face(copies: Iterable[Copy]) -> Counter[Copy]:
    """The first of each design's copies that look the same, with their number."""
    first: dict[tuple[Design, str], Copy] = {}
    return Counter(first.setdefault((copy.design, copy.front.key), copy) for copy in copies)


def plain_ground(width: float, height: float, colour: Colour) -> Shape:
    whole = Rect(0, 0, width, height).grown(REACH)
    return Shape(rect_path(whole), whole, colour)


def main_colour(face: Face) -> Colour:
    """The colour that most of it has."""
    few = to_image(face, bleed=0.1, pixels=(48, 48)).quantize(16, Quantize.FASTOCTREE)
    _, index = max(few.getcolors() or [])
    assert isinstance(index, int)
    red, green, blue = (few.getpalette() or [])[3 * index : 3 * index + 3]
    return Colour(red / 255, green / 255, blue / 255)


def composed_face(width: float, height: float, marks: Iterable[Mark], shape: str = "rect") -> Face:
    """A face that no template drew."""
    marks = tuple(marks)
    key = digest(repr((width, height, shape, _by_key(marks))).encode())[:24]
    return Face(width, height, shape, key, marks, (), (), False)


def _by_key(marks: Iterable[Mark]) -> list[object]:
    """The marks, with each face among them as its key."""
    return [
        (mark.face.key, mark.bleed)
        if isinstance(mark, FaceMark)
        else (_by_key(mark.marks), *mark[1:])
        if isinstance(mark, Layer)
        else mark
        for mark in marks
    ]


def must_have_cards(project: Project, copies: Sequence[Copy]) -> None:
    if not copies:
        cause = "There is nothing to print: each of these cards has a count of 0."
        raise DesignError(cause, place(project.lists[0].path), "Give one a count of 1 or more.")


def faults(copies: Iterable[Copy], with_backs: bool = True, for_shop: bool = False) -> list[str]:
    """What would spoil these cards, each told once. A shop may cut into a card's safe margin."""
    return told_once(
        problem
        for copy in dict.fromkeys(copies)
        for face in filter(None, (*copy.fronts, copy.back if with_backs or copy.always_backed else None))
        for problem in face.problems
        if problem.serious or (for_shop and copy.is_card_stock and problem.kind == "safe-margin")
    )
