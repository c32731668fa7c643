"""Where things go on the table of VirtualTabletop.io or PlayingCards.io, which is 1600 × 1000 units."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from designkit.errors import DesignError, UsageError
from designkit.graphics.geometry import Rect
from designkit.graphics.images import jpeg_bytes, png_bytes
from designkit.graphics.raster import to_images
from designkit.printing.exports.job import ExportJob
from designkit.printing.exports.tables.piles import TableDesign, TablePile, table_piles
from designkit.printing.sheets.grid import around
from designkit.printing.sheets.packing import pack

HAND = {"x": 50, "y": 820, "width": 1500, "height": 180}
BUTTON = {"x": 1430, "y": 15, "width": 120, "height": 40}
SEAT_WIDTH, SEAT_HEIGHT, MOST_SEATS = 150, 40, 16
RIM = 4  # by which a holder is larger than its cards, on each side
LABEL = 24  # the height of a pile's name, above it
LARGEST_PICTURE = 2_000_000  # bytes: one importer drops any of 2 MiB
_FOOT = 28  # under a holder, where PlayingCards.io puts its button
_GAP = 14
_POKER_SCALE = 114 / 63.5  # units to the millimetre
_TALLEST_CARD = 160  # that the hand holds
_SMALLEST_PIECE = 28

Widget = dict[str, Any]


@dataclass(frozen=True)
class Spot:
    """A pile on the table. `x` and `y` are the corner of its pieces, which are `width` by `height`."""

    id: str
    pile: TablePile
    x: int
    y: int
    width: int
    height: int

    @property
    def has_holder(self) -> bool:
        return self.pile.kind in ("card", "tile", "aid")

    @property
    def is_fixed(self) -> bool:
        return self.pile.kind == "board" and not self.pile.has_two_sides

    @property
    def size(self) -> Widget:
        return {"width": self.width, "height": self.height}

    @property
    def discard_x(self) -> int | None:
        """Cards have a discard pile beside them."""
        return self.x + self.width + 2 * RIM + _GAP if self.pile.kind == "card" else None


@dataclass(frozen=True)
class BrowserTable:
    spots: Sequence[Spot]
    seats: dict[str, tuple[int, int]]  # by id
    hand_size: int
    deals: Sequence[tuple[Spot, list[str]]]  # what the Deal button deals from, and to which seats


def lay_table(job: ExportJob) -> BrowserTable:
    count = min(MOST_SEATS, max(mode.players[1] for mode in job.project.modes))
    seats = {
        f"seat{n + 1}": (50 + n % 8 * (SEAT_WIDTH + 20), 15 + n // 8 * (SEAT_HEIGHT + 10))
        for n in range(count)
    }
    top = max(y for _, y in seats.values()) + SEAT_HEIGHT + 20
    spots = _spots([each for pile in table_piles(job) for each in _separated(pile)], top)
    decks = [spot for spot in spots if spot.pile.kind == "card"]
    factions = [spot for spot in decks if spot.pile.is_faction and spot.pile.list_id == decks[0].pile.list_id]
    # Where the first list has factions, each seat plays one. Otherwise all draw from that list.
    deals = [(spot, [seat]) for spot, seat in zip(factions, seats, strict=False)]
    if deals:
        dealt = ", ".join(f"seat {n} from {spot.pile.name}" for n, (spot, _) in enumerate(deals, 1))
        rest = ", and the other seats get nothing" if len(deals) < count else ""
        job.notes.append(f"The Deal button serves {dealt}{rest}. With --piles list, all share one pile.")
    deals = deals or [(spot, list(seats)) for spot in decks[:1]]
    return BrowserTable(spots, seats, _hand_size(job), deals)


def _separated(pile: TablePile) -> Iterator[TablePile]:
    """Pieces that are picked by sight lie apart: a stack for each design, and each die or board alone."""
    if pile.kind in ("card", "tile", "aid"):
        yield pile
    elif pile.kind in ("die", "board"):
        for design in pile.designs:
            yield from [replace(pile, designs=[replace(design, count=1)])] * design.count
    else:
        yield from (replace(pile, designs=[design]) for design in pile.designs)


def _spots(piles: Sequence[TablePile], top: int) -> list[Spot]:
    """As large as fits between the seats and the hand, at one scale so that tokens suit their board."""
    room = HAND["width"], HAND["y"] - top - 10
    tallest = max((pile.face.height for pile in piles if pile.kind == "card"), default=1)
    scale = min(_POKER_SCALE, _TALLEST_CARD / tallest)
    while scale > 0.2:
        spots = [_sized(f"{pile.kind}{number}", pile, scale) for number, pile in enumerate(piles, 1)]
        sizes = [_footprint(spot) for spot in spots]
        if all(width <= room[0] and height <= room[1] for width, height in sizes):
            places, *overflow = pack(sizes, room, _GAP)
            if not overflow:
                used = around([Rect(*places[index], *size) for index, size in enumerate(sizes)])
                left, down = HAND["x"] + (room[0] - used.width) / 2, top + (room[1] - used.height) / 2
                return [
                    replace(
                        spot,
                        x=round(left + places[index][0]) + RIM * spot.has_holder,
                        y=round(down + places[index][1]) + (LABEL + RIM) * spot.has_holder,
                    )
                    for index, spot in enumerate(spots)
                ]
        scale *= 0.95
    raise DesignError(
        f"{len(piles):,} piles do not fit on the table.",
        remedy="Choose some with --only, or join them with --piles list.",
    )


def _sized(name: str, pile: TablePile, scale: float) -> Spot:
    face = pile.face
    scale = max(scale, _SMALLEST_PIECE / max(face.width, face.height))
    return Spot(name, pile, 0, 0, round(face.width * scale), round(face.height * scale))


def _footprint(spot: Spot) -> tuple[float, float]:
    if not spot.has_holder:
        return spot.width, spot.height
    return (spot.discard_x or 0) + spot.width + 2 * RIM, spot.height + 2 * RIM + LABEL + _FOOT


def _hand_size(job: ExportJob) -> int:
    if (asked := job.options.deal) is not None:
        if not 0 <= asked <= 100:
            raise UsageError(f"{asked} cards cannot be dealt.", "--deal", "Give 0 to 100.")
        return asked
    options = job.project.modes[0].options
    return next((size for name in ("hand_size", "hand") if type(size := options.get(name)) is int), 5)


def card_types(designs: Sequence[TableDesign], addresses: Mapping[str, str]) -> tuple[Widget, list[str]]:
    """A deck's `cardTypes`, which both sites write alike, and the type of each of its cards."""
    named = {f"type{number}": design for number, design in enumerate(designs, 1)}
    types = {
        name: {"label": design.name, "face": addresses[design.front.key], "back": addresses[design.back.key]}
        for name, design in named.items()
    }
    return types, [name for name, design in named.items() for _ in range(design.count)]


def pictures(job: ExportJob, table: BrowserTable) -> dict[str, tuple[str, bytes]]:
    """The file ending and bytes of every face, by its key; sharp enough to be shown enlarged."""
    found: dict[str, tuple[str, bytes]] = {}
    for done, spot in enumerate(table.spots, 1):
        faces = {
            face.key: face
            for design in spot.pile.designs
            for face in design.die or (design.front, design.back)
            if face.key not in found
        }
        face = spot.pile.face
        dpi = min(max(200, 200 * 25.4 / face.width), 2000 * 25.4 / max(face.width, face.height))
        for key, image in zip(faces, to_images(list(faces.values()), dpi=dpi), strict=True):
            ending, encode = ("jpg", jpeg_bytes) if face.shape == "rect" else ("png", png_bytes)
            while len(data := encode(image)) > LARGEST_PICTURE:
                image = image.resize((image.width * 3 // 4, image.height * 3 // 4))
            found[key] = ending, data
        job.report("Saving images", done, len(table.spots))
    return found
