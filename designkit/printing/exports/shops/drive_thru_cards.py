"""`--to dtc`: PDF/X-1a for DriveThruCards, with a page for each side of each card, the back first."""

from collections.abc import Iterator, Sequence
from functools import cache

from designkit.errors import DesignError
from designkit.graphics.display_list import Face, Layer, Page
from designkit.graphics.geometry import Rect, origin_at
from designkit.graphics.pdf import DocumentInfo, pdf_bytes
from designkit.graphics.sizes import INCH
from designkit.printing.deck import Copy, by_list
from designkit.printing.exports.encoding import FileNames
from designkit.printing.exports.job import ExportJob, File
from designkit.printing.exports.shops.cmyk import Press
from designkit.printing.exports.shops.flattening import flattened
from designkit.printing.exports.shops.products import PIXEL, Product, Shop, size_text
from designkit.printing.sheets.grid import Size
from designkit.printing.sheets.pieces import placed

BLEED = INCH / 8
SHOP = Shop(
    "DriveThruCards",
    BLEED / PIXEL,
    [
        Product("US Poker", (63.5, 88.9), (825, 1125)),
        Product("Euro Poker", (63, 88), (819, 1114)),
        Product("Bridge", (57.15, 88.9), (750, 1125)),
        Product("Tarot", (69.85, 120.65), (900, 1500)),
        Product("Mini", (41.275, 63.5), (563, 825)),
    ],
)


def files(job: ExportJob) -> Iterator[File]:
    """A deck there has one size, so each further size gets a file of its own."""
    press = Press(job.options.profile)
    decks: dict[Size, list[Copy]] = {}
    for list_id, copies in sorted(by_list(job.chosen).items(), key=lambda each: each[1][0].kind != "card"):
        face = copies[0].front
        if copies[0].is_card_stock and face.shape == "rect":
            decks.setdefault((min(face.width, face.height), max(face.width, face.height)), []).extend(copies)
        else:
            job.left_out.append(list_id)
    if not decks:
        raise DesignError(
            f"{SHOP.name} prints only rectangular cards, and there are none here.",
            remedy="For other components, use --to tgc --order.",
        )
    if job.left_out:
        job.warnings.append(f"{SHOP.name} prints only cards, so this leaves out: {', '.join(job.left_out)}.")
    names = FileNames()
    for number, (size, copies) in enumerate(decks.items()):
        name = names.take(f"cards-{copies[0].design.list_id}" if number else "cards") + ".pdf"
        if not (product := SHOP.nearest(copies[0])).fits(copies[0].front):
            job.warnings.append(
                f"No size at {SHOP.name} is known for {size_text(size)}; the nearest is {product}. "
                f"{name} has your size: compare it with the shop's list before ordering."
            )
        info = DocumentInfo(job.project.title, press=press.setup)
        yield name, pdf_bytes(_pages(job, copies, size, press), info)


def _pages(job: ExportJob, copies: Sequence[Copy], size: Size, press: Press) -> Iterator[Page]:
    width, height = size[0] + 2 * BLEED, size[1] + 2 * BLEED

    @cache
    def page(face: Face, is_back: bool) -> Page:
        flat = placed(flattened(face, BLEED, press), -face.width / 2, -face.height / 2, BLEED)
        # A landscape card's front and back turn opposite ways, so that their tops share an edge.
        upright = origin_at(width / 2, height / 2, (90 if is_back else -90) * (face.width > face.height))
        return Page(width, height, [Layer((flat,), upright)], Rect(BLEED, BLEED, *size))

    plain = job.plain_back(copies[0].front)
    for done, copy in enumerate(copies, 1):
        yield page(copy.back or plain, True)
        yield page(copy.front, False)
        job.report("Converting cards", done, len(copies))
