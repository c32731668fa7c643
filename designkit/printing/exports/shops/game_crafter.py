"""`--to tgc`: images for The Game Crafter, or with `--order` all that a whole game there needs."""

import math
from collections.abc import Generator, Iterator, Sequence
from typing import NamedTuple

from designkit.graphics.display_list import Layer
from designkit.graphics.geometry import Matrix
from designkit.graphics.images import png_bytes
from designkit.graphics.raster import to_image, to_images
from designkit.printing.box.artwork import draw_artwork
from designkit.printing.box.contents import boxed_copies, left_out
from designkit.printing.box.net import WHOLE, Panel, TuckBox, make_net
from designkit.printing.deck import Copy, by_face, by_list, composed_face, plain_ground
from designkit.printing.exports.card_images import Side, image_files
from designkit.printing.exports.encoding import FileNames, csv_bytes, png_files
from designkit.printing.exports.job import ExportJob, File
from designkit.printing.exports.shops.game_crafter_sizes import BOOKLET, SHOP, TUCK_BOXES
from designkit.printing.exports.shops.products import PIXEL, size_text
from designkit.project.kinds import listed_counts

_BLEED = SHOP.bleed * PIXEL  # mm


class OrderLine(NamedTuple):
    """A row of parts.csv."""

    part: str
    product: str
    quantity: int
    pixels: str = ""
    folder: str = ""
    note: str = ""


Part = Generator[File, None, list[OrderLine]]  # yields its images, and returns its lines


def files(job: ExportJob) -> Iterator[File]:
    if not job.options.order:
        yield from image_files(job, SHOP.draw_sides(job.warnings))
        return
    folders = FileNames("box", "booklet")
    names = {list_id: folders.take(list_id) for list_id in by_list(job.deck)}
    lines = []
    for list_id, copies in by_list(job.chosen).items():
        lines += yield from _pieces(job, copies, names[list_id])
    if not job.partial:
        lines += yield from _box(job)
        lines += yield from _booklet(job)
        yield "parts.csv", csv_bytes([OrderLine._fields, *lines])
        job.notes.append("parts.csv names the product to add for each folder. Upload its images to it.")


def _pieces(job: ExportJob, copies: Sequence[Copy], folder: str) -> Part:
    """The shop's bulk upload reads each image's side and quantity from its name."""
    first = copies[0]
    product, list_id = SHOP.nearest(first), first.design.list_id
    notes = ["Add a stand for each."] if first.kind == "standee" else []
    if not product.fits(first.front):
        size, share = (first.front.width, first.front.height), product.scale_for(first.front)
        notes.append(f"Scaled to {share:.0%} of {size_text(size)}.")
        wanted = "x".join(f"{side:.4g}" for side in product.size_for(first.front))
        shape = f' and shape = "{product.shape}"' if product.shape != first.front.shape else ""
        job.warnings.append(
            f"{SHOP.name} has no {size_text(size)} for '{list_id}'; the nearest is {product}. The images are "
            f'scaled to {share:.0%} for it. To design for it, set size = "{wanted}mm"{shape} in game.toml.'
        )
    line = OrderLine(list_id, product.name, len(copies), _pixels(product.pixels), folder, " ".join(notes))
    lines = []
    # Names come from the whole list, so that --only replaces the right files.
    names, chosen, plain = FileNames(), {copy.design for copy in copies}, job.plain_back(first.front)
    users: dict[Side, list[str]] = {}  # a back that many share is drawn once
    for copy, count in by_face(by_list(job.deck)[list_id]).items():
        stem = f"{folder}/{names.take(copy.design.label)}"
        named = {f"{stem}/side-{number}": Side(face, False) for number, face in enumerate(copy.die, 1)} or {
            f"{stem}[face,{count}]": Side(copy.front, False),
            f"{stem}[back,{count}]": Side(copy.back or plain, True),
        }
        for name, side in named.items() if copy.design in chosen else ():
            users.setdefault(side, []).append(f"{name}.png")
        if copy.die:  # each design is a product of its own
            lines.append(line._replace(part=copy.name, quantity=count, folder=stem))
    sides = [side._replace(face=product.holding(side.face)) for side in users]
    images = png_files(("", image) for image in SHOP.images(product, sides))
    for done, (paths, (_, data)) in enumerate(zip(users.values(), images, strict=True), 1):
        yield from ((path, data) for path in paths)
        job.report("Saving images", done, len(users))
    return lines or [line]


def _box(job: ExportJob) -> Part:
    copies = [copy for copy in boxed_copies(job.deck) if copy.is_card_stock]
    if not copies:
        return []
    # What must fit is each card as the shop will make it.
    sizes = [
        sorted(SHOP.nearest(each[0]).size) for each in by_list(copies).values() if each[0].kind == "card"
    ]
    short, long = (max(sides) / PIXEL for sides in zip(*sizes, strict=True))
    panel = next(each.panel for each in TUCK_BOXES if short <= each.panel[0] and long <= each.panel[1])
    products = [each for each in TUCK_BOXES if each.panel == panel]
    quantity = math.ceil(len(copies) / products[-1].cards)
    product = next(each for each in products if each.cards * quantity >= len(copies))
    box = TuckBox(*(side * PIXEL for side in (*panel, product.depth)))
    artwork = draw_artwork(job.project, job.renderer, job.settings, copies, box)
    job.warnings.extend(artwork.warnings)
    panels = [each for each in make_net(box, WHOLE[0]).panels if each.side != "bottom"]
    panels += [  # either of the shop's two flaps may end up outside
        Panel("bottom", area._replace(y=box.height, height=box.depth), 180 * (side == "back"))
        for side, area, _ in panels
        if side in ("back", "front")
    ]
    placed = Layer(
        tuple(artwork.marks(panels, _BLEED)), Matrix(e=product.left * PIXEL, f=product.top * PIXEL)
    )
    across, down = (side * PIXEL for side in product.pixels)
    sheet = composed_face(across, down, [plain_ground(across, down, artwork.ground), placed])
    yield "box/box.png", png_bytes(to_image(sheet, pixels=product.pixels))
    outside = left_out(job.deck, copies)
    note = f"It holds the cards, and not the booklet{f' or the {listed_counts(outside)}' if outside else ''}."
    name = f"{product.name} Tuck Box ({product.cards} cards)"
    return [OrderLine("box", name, quantity, _pixels(product.pixels), "box", note)]


def _booklet(job: ExportJob) -> Part:
    pages = [composed_face(page.width, page.height, page.marks) for page in job.booklet(BOOKLET.size)]
    names = (f"booklet/page-{number:02}.png" for number in range(1, len(pages) + 1))
    yield from png_files(zip(names, to_images(pages, bleed=_BLEED, pixels=BOOKLET.pixels), strict=True))
    return [OrderLine("booklet", BOOKLET.name, 1, _pixels(BOOKLET.pixels), "booklet", f"{len(pages)} pages.")]


def _pixels(pixels: tuple[int, int]) -> str:
    return f"{pixels[0]} × {pixels[1]}"
