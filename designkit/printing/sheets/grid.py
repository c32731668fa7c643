"""Where cards and their backs go on a page. Lengths are millimetres from the page's top-left corner."""

from collections.abc import Sequence
from dataclasses import dataclass

from designkit.graphics.geometry import Rect, bounds

Size = tuple[float, float]

TOLERANCE = 0.005  # three 63.5 mm cards fill A4 between 9.75 mm margins, whatever floats say
FOLD_GUTTER = 3.0  # from the fold to the nearest card, where the paper allows


@dataclass(frozen=True)
class CardGrid:
    """The places for fronts on one page, in reading order."""

    page: Size
    slots: tuple[Rect, ...]
    fold: str | None = None  # "vertical" or "horizontal": a line through the middle of the page

    @property
    def landscape(self) -> bool:
        return self.page[0] > self.page[1]

    def turns_backs(self, flip: str) -> bool:
        """Whether the paper goes over head first, so that backs must be printed upside down."""
        return self.fold == "horizontal" if self.fold else (flip == "long") == self.landscape


def around(areas: Sequence[Rect]) -> Rect:
    return bounds(corner for area in areas for corner in area.corners)


def overlap(one: Rect, other: Rect) -> bool:
    across = min(one.right, other.right) - max(one.x, other.x)
    return min(across, min(one.bottom, other.bottom) - max(one.y, other.y)) > TOLERANCE


def _starts(page: float, card: float, margin: float, bleed: float, gap: float, fold: bool) -> list[float]:
    """Where each card begins along one side: centred, or up against the fold."""
    room = page / 2 - margin if fold else page - 2 * margin
    pitch = card + 2 * bleed + gap
    count = max(0, int((room + gap + TOLERANCE) // pitch))
    spare = room - (count * pitch - gap)
    first = margin + (spare - min(FOLD_GUTTER, spare / 2) if fold else spare / 2) + bleed
    return [first + i * pitch for i in range(count)]


def pages_of(paper: Size, orientation: str) -> list[Size]:
    """The ways in which the paper may lie, portrait first."""
    short, long = sorted(paper)
    pages = {"portrait": (short, long), "landscape": (long, short)}
    return list(pages.values()) if orientation == "auto" else [pages[orientation]]


def best_grid(
    paper: Size,
    card: Size,
    *,
    margin: float | Size,
    bleed: float = 0,
    gap: float = 0,
    fold: bool = False,
    orientation: str = "auto",
) -> CardGrid:
    """The grid that holds the most cards, which may be none. Ties go to portrait, and to a vertical fold."""
    across, down = margin if isinstance(margin, tuple) else (margin, margin)
    grids = []
    for line in ("vertical", "horizontal") if fold else (None,):
        for page in pages_of(paper, orientation):
            xs = _starts(page[0], card[0], across, bleed, gap, line == "vertical")
            ys = _starts(page[1], card[1], down, bleed, gap, line == "horizontal")
            grids.append(CardGrid(page, tuple(Rect(x, y, *card) for y in ys for x in xs), line))
    return max(grids, key=lambda grid: len(grid.slots))


def behind(front: Rect, grid: CardGrid, flip: str) -> Rect:
    """Where a back must go to lie behind its front: mirrored about the page, never about the grid."""
    if grid.turns_backs(flip):
        return front._replace(y=grid.page[1] - front.bottom)
    return front._replace(x=grid.page[0] - front.right)
