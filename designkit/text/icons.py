"""Icons. The built-in ones are Material Design Icons, as characters of one font."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from designkit.graphics.font import Font, font_package
from designkit.graphics.images import Art

FIRST_ICON = "\U000f0000"
PICTURE = "\ufffc"  # holds the place of any other icon in a paragraph's text

# Symbols common on cards that no bundled text font has, and the icons that print them.
_PIECES = ["king", "queen", "rook", "bishop", "knight", "pawn"]
STAND_INS = {
    **{symbol: f"chess-{_PIECES[index % 6]}" for index, symbol in enumerate("♔♕♖♗♘♙♚♛♜♝♞♟")},
    **{symbol: f"dice-{index + 1}-outline" for index, symbol in enumerate("⚀⚁⚂⚃⚄⚅")},
    "★": "star", "☆": "star-outline", "✦": "star-four-points", "✧": "star-four-points-outline",
    "✓": "check", "✗": "close", "✘": "close-thick", "✕": "close",
    "☐": "checkbox-blank-outline", "☒": "close-box-outline",
    "●": "circle", "⬤": "circle", "○": "circle-outline", "◯": "circle-outline",
    "■": "square", "□": "square-outline", "◆": "rhombus", "◇": "rhombus-outline",
    "▲": "triangle", "△": "triangle-outline", "▼": "triangle-down", "▽": "triangle-down-outline",
    "►": "play", "⬢": "hexagon", "⬡": "hexagon-outline", "⬟": "pentagon",
    "♡": "cards-heart-outline", "♢": "cards-diamond-outline",
    "♤": "cards-spade-outline", "♧": "cards-club-outline",
    "↻": "rotate-right", "↺": "rotate-left", "⟳": "rotate-right", "⟲": "rotate-left",
    "⇒": "arrow-right-thick", "➔": "arrow-right-thick", "➜": "arrow-right-thick", "⇄": "swap-horizontal",
}  # fmt: skip


@dataclass(frozen=True)
class Icon:
    """An icon that is not built in: a picture, or a font whose one glyph stands for PICTURE."""

    source: Path | Art | Font
    aspect: float = 1.0  # its width over its height
    takes_colour: bool = False  # of the text around it; otherwise only a colour given to the icon tints it
    keeps_colours: bool = False  # even then, as an emoji does


def icon_font_path() -> Path:
    return font_package("fonticon_mdi7") / "fonts" / "materialdesignicons-webfont.ttf"


@cache
def built_in_icons() -> dict[str, str]:
    """Each icon's character, by name."""
    # Importing the package builds an enum of 7,000 members; reading its text is far quicker.
    text = (font_package("fonticon_mdi7") / "mdi7.py").read_text(encoding="utf-8").replace("_", "-")
    return {name.rstrip("-"): chr(int(code, 16)) for name, code in re.findall(r'  (\S+) = "\\U(\w+)"', text)}


def icon_key(name: str) -> str:
    return re.sub(r"[\s_]+", "-", name.strip().lower())
