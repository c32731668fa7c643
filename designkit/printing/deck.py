"""The physical cards that a list stands for."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from designkit.errors import DesignError, place
from designkit.faces.renderer import CardRenderer
from designkit.graphics.display_list import Face
from designkit.project import Design, Project

Progress = Callable[[str, int, int], None]


@dataclass(frozen=True)
class Copy:
    design: Design
    front: Face
    back: Face | None


def draw_copies(
    renderer: CardRenderer, designs: Sequence[Design], numbers: bool = False, progress: Progress | None = None
) -> list[Copy]:
    """Every card of these designs, in the list's order."""
    copies: list[Copy] = []
    for done, design in enumerate(designs, 1):
        if design.count:
            front, back = renderer.front(design), renderer.back(design)
            if numbers or front.numbered:
                first = renderer.first_number(design)
                copies += (Copy(design, renderer.front(design, first + i), back) for i in range(design.count))
            else:
                copies += [Copy(design, front, back)] * design.count
        if progress:
            progress("Drawing cards", done, len(designs))
    return copies


def must_have_cards(project: Project, copies: Sequence[Copy]) -> None:
    if not copies:
        cause = "There is nothing to print: each of these cards has a count of 0."
        raise DesignError(cause, place(project.lists[0].path), "Give one a count of 1 or more.")


def faults(copies: Iterable[Copy], with_backs: bool = True) -> list[str]:
    """What would spoil these cards, each told once."""
    faces = (face for copy in copies for face in (copy.front, copy.back if with_backs else None) if face)
    return list(dict.fromkeys(problem.text for face in faces for problem in face.problems if problem.serious))
