"""What goes into the box, and how much room it takes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from designkit.printing.deck import Copy

CARD, SLEEVED, CHIPBOARD = 0.33, 0.6, 1.65  # mm: how thick one piece is
SLEEVE_EDGES = 2.5  # by which a sleeve is wider and taller than its card


@dataclass(frozen=True)
class Stack:
    """In millimetres, upright."""

    width: float
    height: float
    thickness: float


def boxed_copies(deck: Sequence[Copy]) -> list[Copy]:
    """The cards, and the aids that are no larger. A game without cards boxes its tiles."""
    cards = [copy for copy in deck if copy.kind == "card"]
    if not cards:
        return [copy for copy in deck if copy.kind == "tile"]
    stack = stack_of(cards)
    aids = [
        copy
        for copy in deck
        if copy.kind == "aid" and _sides(copy)[0] <= stack.width and _sides(copy)[1] <= stack.height
    ]
    return cards + aids


def left_out(deck: Sequence[Copy], boxed: Sequence[Copy]) -> Counter[str]:
    """How many of each kind stay outside."""
    return Counter(copy.kind for copy in deck) - Counter(copy.kind for copy in boxed)


def stack_of(copies: Sequence[Copy], sleeved: bool = False, thickness: float | None = None) -> Stack:
    """One pile of them all. `thickness` is the pile's, as measured."""
    sleeves = [SLEEVE_EDGES * (sleeved and copy.is_card_stock) for copy in copies]
    width, height = (
        max(_sides(copy)[axis] + sleeve for copy, sleeve in zip(copies, sleeves, strict=True))
        for axis in (0, 1)
    )
    each = (
        (SLEEVED if sleeved else CARD) if copy.is_card_stock else copy.front.width if copy.die else CHIPBOARD
        for copy in copies
    )
    return Stack(width, height, sum(each) if thickness is None else thickness)


def _sides(copy: Copy) -> list[float]:
    return sorted((copy.front.width, copy.front.height))
