"""`--to mpc`: images for MakePlayingCards, and the order file of MPC Autofill."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from designkit.errors import UsageError
from designkit.graphics.images import png_bytes
from designkit.printing.deck import composed_face
from designkit.printing.exports.card_images import Side, image_files, name_images
from designkit.printing.exports.job import ExportJob, File
from designkit.printing.exports.shops.products import Product, Shop

POKER = Product("Poker Size", (63.5, 88.9), (822, 1122))
STANDARD = Product("Standard Size", (63, 88), (816, 1110))  # the only one that MPC Autofill orders
SHOP = Shop(
    "MakePlayingCards",
    36,
    [
        POKER,
        STANDARD,
        Product("Bridge Size", (57.15, 88.9), (747, 1122)),
        Product("Tarot Size", (69.85, 120.65), (897, 1497)),
        Product("Mini Size", (44.45, 63.5), (597, 822)),
        Product("Mini American Size", (41, 63), (555, 816)),
        Product("Mini European Size", (44, 67), (591, 864)),
    ],
)
STOCK = "(S30) Standard Smooth"
PLAIN_BACK = "backs/plain back.png"  # no card's file has a space in its name


def files(job: ExportJob) -> Iterator[File]:
    yield from image_files(job, SHOP.draw_sides(job.warnings))
    if job.options.order or not job.partial:
        yield from _order(job)


def _order(job: ExportJob) -> Iterator[File]:
    """Without `--order`, a game with no card of the tool's size gets its images alone."""
    wanted = {copy.design for copy in job.chosen}
    cards: list[tuple[str, str]] = []
    left_out: dict[str, None] = {}
    for folder, named in name_images(job.deck).items():
        for copy, front, back in (each for each in named if each.copy.design in wanted):
            if copy.is_card_stock and (POKER.fits(copy.front) or STANDARD.fits(copy.front)):
                cards.append((folder + front, folder + back if back else PLAIN_BACK))
            else:
                left_out[copy.design.list_id] = None
    if not cards and not job.options.order:
        return
    if not cards:
        cause = "MPC Autofill orders only cards of 63 × 88 mm, and this game has none."
        raise UsageError(cause, "--order", "Add --size 63x88mm, or leave out --order and upload the images.")
    if left_out:
        job.warnings.append(
            f"MPC Autofill orders only cards of 63 × 88 mm, so order.xml leaves out: {', '.join(left_out)}."
        )
    if any(back == PLAIN_BACK for _, back in cards):
        plain = job.plain_back(composed_face(*STANDARD.size, ()))
        yield PLAIN_BACK, png_bytes(next(SHOP.images(STANDARD, [Side(plain, True)])))
    yield "order.xml", _order_xml(cards)


def _order_xml(cards: Sequence[tuple[str, str]]) -> bytes:
    """`cards` holds the files of each physical card's front and back."""
    fronts: dict[str, list[int]] = {}
    backs: dict[str, list[int]] = {}
    for slot, (front, back) in enumerate(cards):
        fronts.setdefault(front, []).append(slot)
        backs.setdefault(back, []).append(slot)
    usual_back = max(backs, key=lambda back: len(backs[back]))
    del backs[usual_back]

    order = Element("order")
    _add_fields(SubElement(order, "details"), quantity=str(len(cards)), stock=STOCK, foil="false")
    for tag, images in (("fronts", fronts), ("backs", backs)):
        if images:
            side = SubElement(order, tag)
            for path, slots in images.items():
                _add_fields(
                    SubElement(side, "card"),
                    id=path,
                    sourceType="Local File",
                    slots=",".join(map(str, slots)),
                    name=PurePosixPath(path).name,
                )
    _add_fields(order, cardback=usual_back)
    indent(order)
    return bytes(tostring(order, "utf-8", xml_declaration=True))


def _add_fields(parent: Element, **fields: str) -> None:
    for tag, text in fields.items():
        SubElement(parent, tag).text = text
