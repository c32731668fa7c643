"""What to tell the designer about characters that no font has."""

import unicodedata
from collections.abc import Iterable
from operator import attrgetter

from designkit.graphics.display_list import Run
from designkit.text.fallback import cjk_font_path
from designkit.text.scripts import CJK, uses

_NAME_A_FONT = "Name a font that has {} in fallback_fonts, under [theme] in game.toml."
_INSTALL = (
    "Chinese, Japanese and Korean print as boxes until their font is installed. "
    'Run this once: pip install "designkit[cjk]"'
)
_MOST_NAMED = 12


def missing_characters(runs: Iterable[Run]) -> list[str]:
    lacking = (run for run in runs if not all(map(attrgetter("id"), run.glyphs)))
    return [
        character
        for run in lacking
        for character in "".join(glyph.text for glyph in run.glyphs)
        if not run.font.has(character) and unicodedata.category(character) not in ("Zs", "Cf")
    ]


def explain_missing(characters: Iterable[str]) -> tuple[list[str], str]:
    """A warning for each missing script, the same wherever it is used; and one that names the rest."""
    from fontTools.unicodedata import script, script_name

    scripts: dict[str, None] = {}
    others = []
    for character in dict.fromkeys(characters):
        if uses(CJK, character) and not cjk_font_path():
            scripts[_INSTALL] = None
        elif script(character) not in ("Zyyy", "Zinh", "Zzzz", "Latn", "Hani"):
            name = script_name(script(character))
            scripts[f"No font has all the {name} letters that are used. {_NAME_A_FONT.format('them')}"] = None
        else:
            shown = character if character.isprintable() and not unicodedata.combining(character) else "?"
            others.append(f"{shown} (U+{ord(character):04X})")
    more = f" and {len(others) - _MOST_NAMED} more" if len(others) > _MOST_NAMED else ""
    named = f"no font has {', '.join(others[:_MOST_NAMED])}{more}. {_NAME_A_FONT.format('it')}"
    return list(scripts), named if others else ""
