"""Text that runs right to left: Unicode's bidirectional algorithm (UAX #9), without its isolates."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from designkit.text.icons import FIRST_ICON
from designkit.text.scripts import RIGHT_TO_LEFT, uses

_RTL_LANGUAGES = {"ar", "arc", "ckb", "dv", "fa", "he", "iw", "ks", "ps", "sd", "syr", "ug", "ur", "yi"}
_SCRIPT_IS_RTL = {"arab": True, "hebr": True, "latn": False, "deva": False, "cyrl": False}
_STRONG = {"L": "L", "R": "R", "EN": "R", "AN": "R"}  # as brackets see them
_CLOSING = {"(": ")", "[": "]", "{": "}", "（": "）"}
_MOST_NESTED = 63


@cache
def is_rtl_language(lang: str) -> bool:
    language, *rest = re.split("[-_]", lang.lower())
    return next((_SCRIPT_IS_RTL[part] for part in rest if part in _SCRIPT_IS_RTL), language in _RTL_LANGUAGES)


def is_mostly_rtl(text: str) -> bool:
    letters = "".join(filter(str.isalpha, text)) if uses(RIGHT_TO_LEFT, text) else ""
    return bool(letters) and 2 * len(re.findall(RIGHT_TO_LEFT, letters)) > len(letters)


def runs_rtl(text: str, among_rtl: bool) -> bool:
    """As its first letter does, unless most of a paragraph, or the text around it, runs right to left.

    One with no such letters runs left to right, so that `-1` and `2–6` read as they were typed.
    """
    if not uses(RIGHT_TO_LEFT, text):
        return False
    first = next((kind for kind in map(_kind, text) if kind in ("L", "R", "AL")), "R")
    return first != "L" or (text[0] != "\u200e" and (among_rtl or is_mostly_rtl(text)))


def embedding_levels(text: str, rtl: bool) -> list[int]:
    """One for each character. Those with an odd level run right to left."""
    if not rtl and not uses(RIGHT_TO_LEFT, text):
        return [0] * len(text)
    from bidi import algorithm

    steps: Any = algorithm
    characters = [{"ch": c, "level": int(rtl), "type": _kind(c), "at": at} for at, c in enumerate(text)]
    storage = steps.get_empty_storage() | {"base_level": int(rtl), "chars": characters}
    steps.explicit_embed_and_overrides(storage)
    steps.resolve_weak_types(storage)
    for run in storage["runs"]:
        _resolve_brackets(storage["chars"][run["start"] : run["start"] + run["length"]], run["sor"])
    steps.resolve_neutral_types(storage, False)
    steps.resolve_implicit_levels(storage, False)
    resolved = {character["at"]: character["level"] for character in storage["chars"]}
    level = int(rtl)  # joiners and other controls were left out, and go with the character before them
    return [level := resolved.get(at, level) for at in range(len(text))]


def visual_order(levels: Sequence[int]) -> list[int]:
    """The positions of a line's runs, from left to right."""
    order = list(range(len(levels)))
    for level in range(max(levels, default=0), 0, -1):
        start = 0
        for end in range(len(order) + 1):
            if end == len(order) or levels[order[end]] < level:
                order[start:end] = order[start:end][::-1]
                start = end + 1
    return order


def _kind(character: str) -> str:
    """An icon has no direction of its own. Nor has a character that the library does not know."""
    kind = unicodedata.bidirectional(character)
    return "ON" if character >= FIRST_ICON or kind in ("", "LRI", "RLI", "FSI", "PDI", "B") else kind


def _resolve_brackets(characters: Sequence[dict[str, Any]], before_all: str) -> None:
    """Rule N0, which python-bidi lacks: both brackets of a pair get the same direction."""
    for start, end in sorted(_bracket_pairs(characters)):
        if inside := {_STRONG[c["type"]] for c in characters[start:end] if c["type"] in _STRONG}:
            own = "LR"[characters[start]["level"] % 2]
            earlier = (characters[at]["type"] for at in reversed(range(start)))
            before = next((_STRONG[kind] for kind in earlier if kind in _STRONG), before_all)
            characters[start]["type"] = characters[end]["type"] = own if own in inside else before


def _bracket_pairs(characters: Sequence[dict[str, Any]]) -> Iterator[tuple[int, int]]:
    opened: list[tuple[str, int]] = []
    for at, character in enumerate(characters):
        if character["ch"] in _CLOSING and len(opened) < _MOST_NESTED:
            opened.append((_CLOSING[character["ch"]], at))
        elif matches := [depth for depth, (closing, _) in enumerate(opened) if closing == character["ch"]]:
            yield opened[matches[-1]][1], at
            del opened[matches[-1] :]
