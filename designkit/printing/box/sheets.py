"""The box on a home printer's paper."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from designkit.errors import DesignError, UsageError, place
from designkit.faces.renderer import CardRenderer
from designkit.graphics.display_list import Layer, Mark, Shape
from designkit.graphics.geometry import Matrix, bounds, polygon_path, turn
from designkit.graphics.sizes import POINT
from designkit.options import Progress, as_list
from designkit.printing.box.artwork import Artwork, draw_artwork
from designkit.printing.box.contents import Stack, boxed_copies, left_out, stack_of
from designkit.printing.box.net import HALVES, WHOLE, Net, TuckBox, make_net
from designkit.printing.deck import Copy, composed_face, draw_copies, renderer_for
from designkit.printing.settings import PrintSettings
from designkit.printing.sheets.document import Printout, print_sheets, revision_of
from designkit.printing.sheets.margins import moved_lines
from designkit.printing.sheets.pages import arrange
from designkit.printing.sheets.pen import Pen
from designkit.printing.sheets.pieces import GLUE, Piece
from designkit.project import Project, select, setting_place
from designkit.project.kinds import listed_counts

BLEED = 1.0
_THICKEST = 300  # mm


class BoxOptions(NamedTuple):
    sleeved: bool
    thickness: float | None  # of the whole deck, as measured
    only: Sequence[str]  # selectors


class MadeBox(NamedTuple):
    copies: Sequence[Copy]
    stack: Stack
    box: TuckBox
    printout: Printout


def box_options(
    project: Project,
    sleeved: bool | None = None,
    thickness: float | None = None,
    only: str | Sequence[str] = (),
) -> BoxOptions:
    """The flags, over `[box]` in game.toml. Its thickness is for its own sleeves and selection alone."""
    table = project.box or {}
    usual = table.get("sleeved", False)
    from_table = thickness is None and not only and sleeved in (None, usual)
    thickness = table.get("thickness") if from_table else thickness
    if thickness is not None and not 0 < thickness <= _THICKEST:
        cause = f"A deck cannot be {thickness:g} mm thick."
        remedy = f"Give the whole deck's thickness in millimetres, up to {_THICKEST}: 18.5"
        if from_table:
            raise DesignError(cause, setting_place(project, "box", "thickness"), remedy)
        raise UsageError(cause, "--thickness", remedy)
    return BoxOptions(usual if sleeved is None else sleeved, thickness, as_list(only or table.get("only")))


def make_box(
    project: Project, settings: PrintSettings, options: BoxOptions, progress: Progress | None = None
) -> MadeBox:
    wanted = {design for selector in options.only for design in select(project.designs, selector)}
    # The box takes its colour from the cards as they are meant to look.
    full_colour = renderer_for(project, replace(settings, ink_saver=False))
    deck = draw_copies(full_colour, project.designs, progress=progress)
    copies = [copy for copy in deck if copy.design in wanted] if options.only else boxed_copies(deck)
    if not copies:
        remedy = "Choose what goes into it with --only, and see that its count is not 0."
        raise DesignError("There are no cards to make a box for.", place(project.lists[0].path), remedy)
    stack = stack_of(copies, options.sleeved, options.thickness)
    box = TuckBox.around(stack)
    renderer = renderer_for(project, settings) if settings.ink_saver else full_colour
    printout = _box_sheets(project, renderer, settings, copies, box)
    if not options.only and (outside := left_out(deck, copies)):
        printout.notes.append(f"The box holds the deck, and not the {listed_counts(outside)}.")
    if stack.thickness < 0.1 * len(copies):
        printout.warnings.append(
            f"The thickness is the whole deck's, and {stack.thickness:g} mm is very little."
        )
    return MadeBox(copies, stack, box, printout)


def _box_sheets(
    project: Project, renderer: CardRenderer, settings: PrintSettings, copies: Sequence[Copy], box: TuckBox
) -> Printout:
    """In one piece if the paper holds it; else in two halves; and if it holds neither, in parts."""
    settings = replace(settings, layout="fronts", marks="outline", bleed=BLEED, gap=0)
    artwork = draw_artwork(project, renderer, settings, copies, box)
    whole, halves = (
        arrange([_piece(make_net(box, walls), artwork, renderer) for walls in strips], settings)
        for strips in (WHOLE, HALVES)
    )
    in_halves = whole[0].part and not any(sheet.part for sheet in halves)
    out = print_sheets(
        project, renderer, halves if in_halves else whole, settings, revision_of(copies), "box"
    )
    notes = ["The box does not fit on this paper in one piece. Glue the flap of each half inside the other."]
    return replace(out, notes=notes * bool(in_halves) + out.notes, warnings=artwork.warnings)


def _piece(net: Net, artwork: Artwork, renderer: CardRenderer) -> Piece:
    glue, typeface = renderer.words("glue"), renderer.theme.body
    left, top, width, height = net.extent
    marks: list[Mark] = [Shape(polygon_path(net.cut), net.extent, artwork.ground, artwork.ground, 2 * BLEED)]
    marks += artwork.marks(net.panels, BLEED)
    for flap in net.glue:
        area, pen = bounds(flap), Pen(typeface)
        pen.text(glue, area.centre[0], area.centre[1] + 0.8, 2.6 / POINT, align=0.5, grey=0.45)
        marks.append(Shape(polygon_path(flap), area, GLUE))
        marks.append(Layer(tuple(pen.marks), turn(90 * (area.height > area.width), area.centre)))
    return Piece(
        composed_face(width, height, [Layer(tuple(marks), Matrix(e=-left, f=-top))]),
        kind="box",
        name=renderer.words("Box"),
        cut=tuple((x - left, y - top) for x, y in net.cut),
        folds=tuple(moved_lines(net.folds, -left, -top)),
    )
