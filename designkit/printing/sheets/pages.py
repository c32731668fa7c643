"""Which card goes where on which page."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from designkit.errors import DesignError
from designkit.graphics.display_list import Face
from designkit.printing.deck import Copy
from designkit.printing.settings import PrintSettings
from designkit.printing.sheets.grid import TOLERANCE, Area, CardGrid, Size, around, behind, best_grid


@dataclass(frozen=True)
class Sheet:
    """One piece of paper."""

    grid: CardGrid
    copies: Sequence[Copy]


@dataclass(frozen=True)
class SheetSide:
    grid: CardGrid
    sheet: int  # from 1
    side: str  # "fronts" or "backs"; "" where only one side is printed
    faces: tuple[tuple[Face, Area], ...]
    frame: Area  # what a full sheet would cover, so that the footer stays in one place


def grid_for(card: Size, settings: PrintSettings, fold: bool = False) -> CardGrid:
    grid = best_grid(
        settings.paper,
        card,
        margin=settings.margin,
        bleed=settings.bleed,
        gap=settings.gap,
        fold=fold,
        orientation=settings.orientation,
    )
    if not grid.slots:
        raise DesignError(
            f"A card of {card[0]:.4g} × {card[1]:.4g} mm{' and its back' if fold else ''} will not fit "
            f"on paper of {settings.paper[0]:g} × {settings.paper[1]:g} mm, "
            f"with a margin of {settings.margin:g} and a bleed of {settings.bleed:g}.",
            remedy="Choose a larger --paper, or a smaller --size, --margin or --bleed.",
        )
    return grid


def fill_sheets(copies: Sequence[Copy], settings: PrintSettings) -> list[Sheet]:
    """Cards of one size and shape share sheets, whichever deck they belong to."""
    groups: dict[tuple[float, float, str], list[Copy]] = {}
    for copy in copies:
        groups.setdefault((copy.front.width, copy.front.height, copy.front.shape), []).append(copy)
    sheets = []
    for (width, height, _), alike in groups.items():
        grid = grid_for(
            (width, height), settings, settings.layout == "fold" and any(copy.back for copy in alike)
        )
        each = len(grid.slots)
        sheets += [Sheet(grid, alike[start : start + each]) for start in range(0, len(alike), each)]
    return sheets


def lay_out(sheets: Sequence[Sheet], settings: PrintSettings) -> list[SheetSide]:
    """The pages, in the order in which the printer gets them."""
    fronts = [_fronts(sheet, number) for number, sheet in enumerate(sheets, 1)]
    if settings.layout == "fronts":
        return fronts
    backs = [_backs(sheet, number, settings) for number, sheet in enumerate(sheets, 1)]
    if settings.layout == "backs":
        return backs
    if settings.layout == "fold":
        return [
            replace(front, faces=front.faces + back.faces, frame=around([front.frame, back.frame]))
            for front, back in zip(fronts, backs, strict=True)
        ]
    fronts = [replace(page, side="fronts") for page in fronts]
    if settings.layout == "manual":
        return fronts + backs
    return [page for pair in zip(fronts, backs, strict=True) for page in pair]


def _fronts(sheet: Sheet, number: int) -> SheetSide:
    faces = tuple((copy.front, slot) for copy, slot in zip(sheet.copies, sheet.grid.slots, strict=False))
    return SheetSide(sheet.grid, number, "", faces, _frame(sheet.grid))


def _backs(sheet: Sheet, number: int, settings: PrintSettings) -> SheetSide:
    grid = sheet.grid
    offset = (
        (0, 0) if settings.layout == "fold" else settings.offset
    )  # one pass through the printer cannot drift
    frame = behind(_frame(grid), grid, settings.flip).moved(*offset)
    if min(frame.x, frame.y, grid.page[0] - frame.right, grid.page[1] - frame.bottom) < -TOLERANCE:
        raise DesignError("The offset would move backs off the paper.", remedy="Choose a larger --margin.")
    faces = tuple(
        (copy.back, behind(slot, grid, settings.flip).moved(*offset))
        for copy, slot in zip(sheet.copies, grid.slots, strict=False)
        if copy.back
    )
    return SheetSide(grid, number, "backs", faces, frame)


def _frame(grid: CardGrid) -> Area:
    return around([grid.slots[0], grid.slots[-1]])
