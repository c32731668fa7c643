"""From a template to the shapes and text of one card, and from those to PDF or pixels."""

from designkit.draw.art import ART_SUFFIXES, open_art
from designkit.draw.colours import WHITE, Colour
from designkit.draw.fontfiles import FONT_SUFFIXES
from designkit.draw.fonts import Font, Typeface
from designkit.draw.geometry import outline
from designkit.draw.icons import FIRST_ICON
from designkit.draw.marks import Box, Face, Problem
from designkit.draw.markup import Span
from designkit.draw.names import Record
from designkit.draw.parts import Parts
from designkit.draw.pdf import draw_text, new_canvas, stamp
from designkit.draw.raster import to_image, to_images
from designkit.draw.sandbox import Sandbox
from designkit.draw.sizes import INCH, UNITS, card_size, safe_margin
from designkit.draw.studio import Studio
from designkit.draw.theme import Theme

__all__ = [
    "ART_SUFFIXES",
    "FIRST_ICON",
    "FONT_SUFFIXES",
    "INCH",
    "UNITS",
    "WHITE",
    "Box",
    "Colour",
    "Face",
    "Font",
    "Parts",
    "Problem",
    "Record",
    "Sandbox",
    "Span",
    "Studio",
    "Theme",
    "Typeface",
    "card_size",
    "draw_text",
    "new_canvas",
    "open_art",
    "outline",
    "safe_margin",
    "stamp",
    "to_image",
    "to_images",
]
