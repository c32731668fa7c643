"""Which script a character belongs to, and what the scripts need from layout."""

import re

# These are compiled when they are first needed: their wide ranges would slow every command's start.
CJK = (
    "[\u1100-\u11ff\u2e80-\u9fff\ua960-\ua97f\uac00-\ud7ff\uf900-\ufaff\ufe10-\ufe1f\ufe30-\ufe6f"
    "\uff00-\uffef\U00020000-\U0003ffff]"
)
KANA, HANGUL = "[\u3041-\u30fa]", "[\uac00-\ud7af]"
RIGHT_TO_LEFT = "[\u0590-\u08ff\u200f\u202b\u202e\ufb1d-\ufdcf\ufdf0-\ufdff\ufe70-\ufefc]"
# With marks above and below the line: pointed Hebrew, Arabic, and the scripts of South and South-East Asia.
STACKED = "[\u05b0-\u05bc\u0620-\u065f\u066e-\u06d3\u0750-\u109f\u1780-\u17ff]"
# With no spaces, and no way here to find their words: Lao, Tibetan, Burmese and Khmer.
UNSPACED = "[\u0e80-\u109f\u1780-\u17ff]"

_BEYOND_LATIN = re.compile("[^\0-\u024f\u2010-\u2027\u2190-\u2212\ufffc\U000f0000-\U000fffff]")
_NO_SCRIPT = ("Zyyy", "Zinh", "Zzzz")  # punctuation, digits, accents and icons


def uses(characters: str, text: str) -> bool:
    """Whether the text has any of one of the classes above."""
    return bool(_BEYOND_LATIN.search(text) and re.search(characters, text))


def scripts_of(text: str) -> list[str]:
    """Each character's ISO 15924 code. One that has none takes that of the letters before it, or after it."""
    if not _BEYOND_LATIN.search(text):
        return ["Latn"] * len(text)
    from fontTools.unicodedata import script

    known = {character: script(character).replace("Hira", "Kana") for character in set(text)}
    last = next((known[character] for character in text if known[character] not in _NO_SCRIPT), "Latn")
    return [last := last if known[character] in _NO_SCRIPT else known[character] for character in text]
