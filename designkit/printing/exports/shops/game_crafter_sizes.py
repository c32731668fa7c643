"""The Game Crafter's products, as they were published in September 2025."""

from typing import NamedTuple

from designkit.graphics.sizes import INCH
from designkit.printing.exports.shops.products import Product, Shop

_HEX = 3**0.5 / 2  # across the flats, for 1 across the points
_MM = 1 / INCH

# Name, width and height in inches, pixels, and a shape if it is no rectangle.
_Row = tuple[str, float, float, int, int] | tuple[str, float, float, int, int, str]
_DECKS: list[_Row] = [
    ("Poker Deck", 2.5, 3.5, 825, 1125),
    ("Euro Poker Deck", 63 * _MM, 88 * _MM, 825, 1125),
    ("Bridge Deck", 2.25, 3.5, 750, 1125),
    ("US Game Deck", 56 * _MM, 87 * _MM, 750, 1125),
    ("Tarot Deck", 2.75, 4.75, 900, 1500),
    ("Mini Deck", 1.75, 2.5, 600, 825),
    ("Micro Deck", 1.25, 1.75, 450, 600),
    ("Business Deck", 2, 3.5, 675, 1125),
    ("Domino Deck", 1.75, 3.5, 600, 1125),
    ("Jumbo Deck", 3.5, 5.5, 1125, 1725),
    ("Small Square Deck", 2.5, 2.5, 825, 825),
    ("Euro Square Deck", 70 * _MM, 70 * _MM, 900, 900),
    ("Square Deck", 3.5, 3.5, 1125, 1125),
    ("Circle Deck", 3.5, 3.5, 1125, 1125, "round"),
    ("Hex Deck", 3.75, 3.75 * _HEX, 1200, 1050, "hex"),
]
_CHITS_AND_TILES: list[_Row] = [
    ("Small Square Chit", 0.5, 0.5, 225, 225),
    ("Medium Square Chit", 0.75, 0.75, 300, 300),
    ("Large Square Chit", 1, 1, 375, 375),
    ("Small Circle Chit", 0.5, 0.5, 225, 225, "round"),
    ("Medium Circle Chit", 0.75, 0.75, 300, 300, "round"),
    ("Large Circle Chit", 1, 1, 375, 375, "round"),
    ("Hex Shard", 0.75, 0.75 * _HEX, 300, 300, "hex"),
    ("Mini Square Tile", 1.25, 1.25, 450, 450),
    ("Small Square Tile", 2, 2, 675, 675),
    ("Medium Square Tile", 2.5, 2.5, 825, 825),
    ("Large Square Tile", 3.5, 3.5, 1125, 1125),
    ("Domino Tile", 2, 4, 675, 1275),
    ("Mini Circle Tile", 1.25, 1.25, 450, 450, "round"),
    ("Mini Hex Tile", 1.25, 1.25 * _HEX, 450, 450, "hex"),
    ("Small Hex Tile", 2, 2 * _HEX, 675, 600, "hex"),
    ("Medium Hex Tile", 2.5, 2.5 * _HEX, 825, 750, "hex"),
    ("Large Hex Tile", 3.75, 3.75 * _HEX, 1200, 1050, "hex"),
]
_BOARDS_AND_MATS: list[_Row] = [
    ("Small Square Board", 4, 4, 1275, 1275),
    ("Quarter Board", 5, 5, 1575, 1575),
    ("Domino Board", 4, 8, 1275, 2475),
    ("Skinny Board", 4, 10, 1275, 3075),
    ("Half Board", 5, 10, 1575, 3075),
    ("Square Board", 8, 8, 2475, 2475),
    ("Large Square Board", 10, 10, 3075, 3075),
    ("Sliver Board", 2, 8, 675, 2475),
    ("Strip Board", 2, 10, 675, 3075),
    ("Postcard Mat", 6, 4, 1875, 1275),
    ("Big Mat", 10, 16, 3075, 4875),
    ("Hex Mat", 5.25, 5.25 * _HEX, 1650, 1425, "hex"),
    ("Bi-Fold Board", 9, 18, 2775, 5475),
    ("Quad-Fold Board", 18, 18, 5475, 5475),
    ("Six-Fold Board", 27, 18, 8175, 5475),
]


def _products(rows: list[_Row], *kinds: str) -> list[Product]:
    return [
        Product(name, (width * INCH, height * INCH), (across, down), shape[0] if shape else "rect", kinds)
        for name, width, height, across, down, *shape in rows
    ]


SHOP = Shop(
    "The Game Crafter",
    37.5,
    [
        *_products(_DECKS, "card", "aid"),
        *_products(_CHITS_AND_TILES, "token", "tile", "standee"),
        *_products(_BOARDS_AND_MATS, "board", "aid"),
        Product("Custom Color D6", (16, 16), (180, 180), kinds=("die",)),
    ],
)
BOOKLET = Product("Large Booklet", (5 * INCH, 8 * INCH), (1575, 2475))


class TuckBoxProduct(NamedTuple):
    """In pixels. The strip of panels, a side first, has its top-left corner at `left` and `top`."""

    name: str
    panel: tuple[float, float]  # the front's width and height
    cards: int
    pixels: tuple[int, int]
    depth: float
    left: float
    top: float


TUCK_BOXES = [  # by the size of their cards, and then by their number
    TuckBoxProduct("Bridge", (683.3, 1058.3), 54, (2175, 1800), 243, 54.7, 447.9),
    TuckBoxProduct("Bridge", (683.3, 1058.3), 108, (2925, 2250), 486, 65.2, 670.8),
    TuckBoxProduct("Poker", (758.3, 1058.3), 36, (2100, 1800), 165, 37.5, 351.1),
    TuckBoxProduct("Poker", (758.3, 1058.3), 54, (2325, 1950), 243, 36.5, 429.5),
    TuckBoxProduct("Poker", (758.3, 1058.3), 72, (2550, 1950), 324, 37.5, 512.5),
    TuckBoxProduct("Poker", (758.3, 1058.3), 90, (2775, 2100), 405, 36.7, 595.8),
    TuckBoxProduct("Poker", (758.3, 1058.3), 108, (3075, 2250), 480, 75, 670.8),
    TuckBoxProduct("Tarot", (833.3, 1433.3), 40, (2325, 2025), 180, 74.2, 372.9),
    TuckBoxProduct("Tarot", (833.3, 1433.3), 90, (3000, 2475), 405, 74.2, 595.8),
    TuckBoxProduct("Square", (1058.3, 1133.3), 48, (2850, 1800), 216, 57.7, 409),
    TuckBoxProduct("Square", (1058.3, 1133.3), 96, (3525, 2250), 432, 71.2, 633.8),
    TuckBoxProduct("Jumbo", (1058.3, 1658.3), 90, (3450, 2700), 405, 74.2, 598.2),
]
