"""Where a line may break: Unicode's rules (UAX #14), the words of Thai, and hyphenation."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any

from designkit.text.icons import FIRST_ICON, PICTURE

SOFT_HYPHEN = "\xad"
_TOKEN = re.compile("[^ ]+")
_LETTERS = rf"0-9A-Za-z\xa0\xc0-\u024f\u0391-\u0481'’{PICTURE}{FIRST_ICON}-\U000ffffd"
_OPENS, _CLOSES = r"""[("“‘«+−×]*""", r"""[.,;:!?)"”»%]*"""
# Most words need no library, which is slow to load: they do not break at all.
_PLAIN_WORD = re.compile(
    rf"{_OPENS}(?:[{_LETTERS}]+(?:[-–/][-+−]?\d+)*)?{_CLOSES}|[-+−]\d+(?:/[-+−]\d+)?{_CLOSES}"
)
_PLAIN_START = re.compile(rf"{_OPENS}[{_LETTERS}]|[×·•&=]")
_PLAIN_END = re.compile(rf"[{_LETTERS}.,;:!?)”»%×·•&=]")
_THAI = re.compile("[\u0e01-\u0e4e]{2,}")
_THAI_JOINED = re.compile("[\u0e40-\u0e44].|.[\u0e2f-\u0e3a\u0e45-\u0e4e]")  # a vowel and its consonant
_WITHIN_FIGURE = re.compile(r"[-–/][-+−\d]")  # as in 2–6, level-2 and +1/+1
_WORD = re.compile(r"[^\W\d_]{6,80}")
_ICON = f"[{PICTURE}\u25a0-\u27bf\u2b00-\u2bff\U0001f300-\U0001faff{FIRST_ICON}-\U000ffffd]\ufe0f?"
_FIGURE = r"[-+−×]?(?:\d++|\bX\b)×?"
# An icon and its figure. The figure comes first, unless a row of pairs starts and ends the other way.
_AMOUNT = f"{_ICON} {_FIGURE}(?=(?: {_ICON} {_FIGURE}){{0,20}}(?! ?{_ICON}))|(?<!\\d){_FIGURE} {_ICON}"


def break_points(text: str) -> list[int]:
    """The positions at which a new line may start, other than the first."""
    points: list[int] = []
    before = ""
    amounts = () if text.isascii() else re.finditer(_AMOUNT, text)
    joined = {text.index(" ", amount.start()) + 1 for amount in amounts}
    for found in _TOKEN.finditer(text):
        token, start = found[0], found.start()
        if before and start not in joined and _breaks_at_space(before[-2:], token[:2]):
            points.append(start)
        if not _PLAIN_WORD.fullmatch(token):
            points += [start + at for at in _breaks_within(token)]
        before = token
    return points


@lru_cache(maxsize=8192)
def _breaks_at_space(before: str, after: str) -> bool:
    if _PLAIN_END.match(before[-1]) and _PLAIN_START.match(after):
        return True
    return len(before) + 1 in _unicode_breaks(f"{before} {after}")


@lru_cache(maxsize=8192)
def _breaks_within(token: str) -> list[int]:
    points = {at for at in _unicode_breaks(token) if not _WITHIN_FIGURE.match(token, at - 1)}
    # Thai has no spaces between its words, so they are guessed, unless zero-width spaces mark them.
    for run in _THAI.finditer("" if "\u200b" in token else token):
        ends = (run.start() + end for end in accumulate(map(len, _thai_parser().parse(run[0])[:-1])))
        points.update(at for at in ends if not _THAI_JOINED.match(token, at - 1))
    return sorted(points)


def _unicode_breaks(text: str) -> list[int]:
    """The library is slow, so it gets only the parts between the sure breaks, and each kind of part once."""
    points, start = [], 0
    for part in re.split("(?<=字)(?=字)", "".join(map(_stand_in, text))):
        points += [start + at for at in (0, *_library_breaks(part))]
        start += len(part)
    return points[1:]


@lru_cache(maxsize=16384)
def _stand_in(character: str) -> str:
    """One character for all that break alike.

    An icon or an emoji stays with the word or number that touches it, and Korean keeps its words whole.
    """
    name = unicodedata.name(character, "")
    if name.startswith(("CJK UNIFIED", "HIRAGANA LETTER", "KATAKANA LETTER")) and "SMALL" not in name:
        return "字"
    is_icon = character >= FIRST_ICON or unicodedata.category(character) == "So"
    return "a" if is_icon or name.startswith("HANGUL SYLLABLE") else character


@lru_cache(maxsize=8192)
def _library_breaks(text: str) -> list[int]:
    from uniseg.linebreak import line_break_breakables

    points = []
    for start in range(0, len(text), 100):  # its time grows with the square of a text's length
        first = max(0, start - 10)
        allowed = enumerate(line_break_breakables(text[first : start + 110]), first)
        points += [at for at, may_break in allowed if may_break and at and start <= at < start + 100]
    return points


@cache
def _thai_parser() -> Any:
    import budoux

    return budoux.load_default_thai_parser()


def hyphen_points(text: str, start: int, end: int, lang: str) -> list[int]:
    """Where the words from `start` to `end` may be hyphenated. One with a soft hyphen has its own points."""
    words = list(_WORD.finditer(text, start, end))
    if words and lang == "en":  # which is also the language of a list that names none
        lang = {"CYRILLIC": "ru", "GREEK": "el"}.get(unicodedata.name(words[0][0][0], "?").split()[0], lang)
    if not words or SOFT_HYPHEN in text[max(0, start - 1) : end] or not (patterns := _patterns(lang)):
        return []
    # A point with `data` changes the spelling, as some in Hungarian do.
    return [word.start() + at for word in words for at in patterns.positions(word[0]) if not at.data]


@cache
def _patterns(lang: str) -> Any:
    import pyphen

    known = pyphen.language_fallback(lang.replace("-", "_").lower())
    return pyphen.Pyphen(lang=known, left=2, right=3) if known and not known.startswith("th") else None


def continues_letter(text: str, at: int) -> bool:
    """Whether this character is part of the one before it: an accent, a vowel sign, or half of a conjunct."""
    character, before = text[at], text[at - 1]
    return (
        unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf")
        or "🏻" <= character <= "🏿"
        or before == "\u200d"
        or (unicodedata.combining(before) == 9 and character.isalpha())  # a virama
    )
