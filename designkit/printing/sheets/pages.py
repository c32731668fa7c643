"""Which piece goes where on which page."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from designkit.errors import DesignError
from designkit.graphics.display_list import Face
from designkit.graphics.geometry import Rect
from designkit.printing.deck import Copy
from designkit.printing.settings import PrintSettings
from designkit.printing.sheets.cutter import CLEAR, mark_areas, safe_margins
from designkit.printing.sheets.grid import (
    FOLD_GUTTER,
    TOLERANCE,
    CardGrid,
    Size,
    around,
    behind,
    best_grid,
    overlap,
    pages_of,
)
from designkit.printing.sheets.packing import pack
from designkit.printing.sheets.pieces import Piece, flat_pieces
from designkit.printing.sheets.tiling import BoardPart, split

_LEAST_GAP = 2.0  # between pieces of different sizes, for scissors
_SMALL_PRINT = 9.0  # a shared sheet keeps this much for the footer and the ruler


@dataclass(frozen=True)
class Sheet:
    """One piece of paper."""

    grid: CardGrid
    pieces: Sequence[Piece]
    shared: bool = False  # by pieces of several sizes
    part: BoardPart | None = None  # of its one piece, if that is larger than the paper

    @property
    def placed(self) -> list[tuple[Piece, Rect]]:
        return list(zip(self.pieces, self.grid.slots, strict=False))


@dataclass(frozen=True)
class SheetSide:
    sheet: Sheet
    number: int  # of the sheet, from 1
    side: str  # "fronts" or "backs"; "" where only one side is printed
    faces: tuple[tuple[Face, Rect, bool], ...]  # each with its place, and whether it is upside down
    frame: Rect  # what a full sheet would cover, so that the footer stays in one place


def fill_sheets(copies: Sequence[Copy], settings: PrintSettings) -> list[Sheet]:
    return arrange(flat_pieces(copies, settings.dice), settings)


def arrange(pieces: Sequence[Piece], settings: PrintSettings) -> list[Sheet]:
    """Pieces of one size and shape share sheets, whichever list they belong to.

    Other components that would leave a sheet part empty share it. Those larger than the paper come last.
    """
    groups: dict[tuple[Size, str], list[Piece]] = {}
    for piece in pieces:
        groups.setdefault((piece.size, piece.front.shape), []).append(piece)
    sheets: list[Sheet] = []
    part_filled: list[Sheet] = []
    large: list[Sheet] = []
    for (size, _), alike in groups.items():
        folded = settings.layout == "fold" and any(piece.back for piece in alike)
        grid = _without_corners(_grid(size, settings, folded), settings.leave_empty)
        has_cards = any(piece.kind == "card" for piece in alike)
        if each := len(grid.slots):
            sheets += [Sheet(grid, alike[start : start + each]) for start in range(0, len(alike), each)]
            if len(alike) % each and not has_cards:
                part_filled.append(sheets.pop())
        elif has_cards:
            raise _too_large(size, settings, folded)
        else:
            large += _large_sheets(alike, settings)
    for folded in (True, False):
        sheets += _shared([sheet for sheet in part_filled if bool(sheet.grid.fold) == folded], settings)
    return sheets + large


def _grid(size: Size, settings: PrintSettings, folded: bool = False) -> CardGrid:
    """The fullest grid, if it keeps clear of a cutter's marks; else one within margins that are sure to."""
    within = partial(best_grid, settings.paper, size, bleed=settings.bleed, gap=settings.gap, fold=folded)

    def is_clear(grid: CardGrid) -> bool:
        marks = [mark.grown(CLEAR + settings.bleed) for mark in mark_areas(grid.page, settings)]
        return not any(overlap(mark, slot) for mark in marks for slot in grid.slots)

    if not mark_areas(settings.paper, settings):
        return within(margin=settings.margin, orientation=settings.orientation)
    margins: list[float | Size] = [max(settings.margin, settings.registration[0]), *safe_margins(settings)]
    ways = ("portrait", "landscape") if settings.orientation == "auto" else (settings.orientation,)
    grids = (within(margin=margin, orientation=way) for way in ways for margin in margins)
    return max(filter(is_clear, grids), key=lambda grid: len(grid.slots))


def _without_corners(grid: CardGrid, corners: Sequence[str]) -> CardGrid:
    """Less the slot nearest to each corner, unless that would leave none."""
    emptied = set()
    for corner in corners if grid.slots else ():
        point = grid.page[0] * ("right" in corner), grid.page[1] * ("bottom" in corner)
        emptied.add(min(grid.slots, key=lambda slot: math.dist(slot.centre, point)))
    return replace(grid, slots=tuple(slot for slot in grid.slots if slot not in emptied) or grid.slots)


def _too_large(card: Size, settings: PrintSettings, folded: bool) -> DesignError:
    return DesignError(
        f"A card of {card[0]:.4g} × {card[1]:.4g} mm{' and its back' if folded else ''} will not fit "
        f"on paper of {settings.paper[0]:g} × {settings.paper[1]:g} mm, "
        f"with a margin of {settings.margin:g} and a bleed of {settings.bleed:g}.",
        remedy="Choose a larger --paper, or a smaller --size, --margin or --bleed. "
        'A list with kind = "board" in game.toml is printed in parts.',
    )


def _large_sheets(pieces: Sequence[Piece], settings: PrintSettings) -> Iterator[Sheet]:
    """Each side by itself, to be glued to card: whole if it fits so, and else in parts."""
    whole = _grid(pieces[0].size, settings)
    sides = [
        replace(piece, front=face, back=None, is_back=bool(index))
        for piece in pieces
        for index, face in enumerate((piece.front, piece.back))
        if face
    ]
    for side in sides:
        if whole.slots:
            yield Sheet(whole, [side])
        else:
            for part in split(side, settings):
                yield Sheet(CardGrid(part.page, (Rect(*part.origin, *side.size),)), [side], part=part)


def _shared(sheets: list[Sheet], settings: PrintSettings) -> list[Sheet]:
    """The pieces of these sheets on fewer, where that is possible."""
    options = [sheets]
    if len(sheets) > 1:
        options += [
            _packed(sheets, page, margins, settings)
            for page in pages_of(settings.paper, settings.orientation)
            for margins in safe_margins(settings)
        ]
    return min(options, key=len)


def _packed(sheets: Sequence[Sheet], page: Size, margins: Size, settings: PrintSettings) -> list[Sheet]:
    """A sheet whose pieces are too large to be packed on such a page stays as it is."""
    bleed, fold = settings.bleed, "vertical" if sheets[0].grid.fold else None
    across = page[0] / 2 - FOLD_GUTTER - margins[0] if fold else page[0] - 2 * margins[0]
    down = page[1] - 2 * max(margins[1], _SMALL_PRINT)
    pieces: list[Piece] = []
    alone = []
    for sheet in sheets:
        width, height = sheet.pieces[0].size
        if width + 2 * bleed <= across and height + 2 * bleed <= down:
            pieces += sheet.pieces
        else:
            alone.append(sheet)
    sizes = [(piece.size[0] + 2 * bleed, piece.size[1] + 2 * bleed) for piece in pieces]
    packed = []
    for places in pack(sizes, (across, down), max(settings.gap, _LEAST_GAP - 2 * bleed)):
        slots = [Rect(x, y, *pieces[index].size) for index, (x, y) in places.items()]
        used = around(slots)
        left = page[0] / 2 - FOLD_GUTTER - bleed - used.width if fold else (page[0] - used.width) / 2
        top = (page[1] - down) / 2 + bleed
        grid = CardGrid(page, tuple(slot.moved(left, top) for slot in slots), fold)
        packed.append(Sheet(grid, [pieces[index] for index in places], shared=True))
    return packed + alone


def lay_out(sheets: Sequence[Sheet], settings: PrintSettings) -> list[SheetSide]:
    """The pages, in the order in which the printer gets them."""
    fronts = [_fronts(sheet, number) for number, sheet in enumerate(sheets, 1)]
    if settings.layout == "fronts":
        return fronts
    backs = [_backs(front, settings) for front in fronts]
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
    faces = tuple((piece.front, slot, False) for piece, slot in sheet.placed)
    return SheetSide(sheet, number, "", faces, sheet.part.frame if sheet.part else around(sheet.grid.slots))


def _backs(front: SheetSide, settings: PrintSettings) -> SheetSide:
    sheet, grid = front.sheet, front.sheet.grid
    if sheet.part:
        return replace(front, side="backs", faces=())
    # One pass through the printer cannot drift.
    offset = (0, 0) if settings.layout == "fold" else settings.offset
    frame = behind(front.frame, grid, settings.flip).moved(*offset)
    if min(frame.x, frame.y, grid.page[0] - frame.right, grid.page[1] - frame.bottom) < -TOLERANCE:
        raise DesignError("The offset would move backs off the paper.", remedy="Choose a larger --margin.")
    faces = tuple(
        (piece.back, behind(slot, grid, settings.flip).moved(*offset), grid.turns_backs(settings.flip))
        for piece, slot in sheet.placed
        if piece.back
    )
    return replace(front, side="backs", faces=faces, frame=frame)
