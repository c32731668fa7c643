"""Every key that game.toml may hold, and the kind of value that it takes.

These are plain tables, because importing pydantic would add about 60 ms to every command.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from designkit.options import print_setting_types
from designkit.project.kinds import KINDS
from designkit.project.looks import LOOKS
from designkit.project.roles import HIDE, ROLES, SHOW


@dataclass(frozen=True)
class ValueType:
    wanted: str
    fits: Callable[[Any], bool]


@dataclass(frozen=True)
class Each:
    """A table whose keys the designer chooses."""

    value: "Schema"


Schema = ValueType | Each | Mapping[str, "Schema"]


def _list_of(kind: ValueType, value: Any) -> bool:
    return isinstance(value, list) and all(map(kind.fits, value))


def _is_players(value: Any) -> bool:
    counts = value if isinstance(value, list) else [value]
    return bool(counts) and _list_of(POSITIVE, counts) and counts == sorted(counts) and counts[-1] <= 100


def _is_option(value: Any) -> bool:
    if isinstance(value, dict | list):
        return all(map(_is_option, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str | bool) or NUMBER.fits(value)


TEXT = ValueType("text in quotes", lambda v: isinstance(v, str) and "\0" not in v)
TEXTS = ValueType('a list of texts, like ["a", "b"]', lambda v: _list_of(TEXT, v))
YES_NO = ValueType("true or false", lambda v: isinstance(v, bool))
NUMBER = ValueType("a number", lambda v: type(v) in (int, float) and abs(v) < 1e30)
ABOVE_0 = ValueType("a number above 0", lambda v: NUMBER.fits(v) and v > 0)
WHOLE = ValueType("a whole number, 0 or more", lambda v: type(v) is int and v >= 0)
POSITIVE = ValueType("a whole number above 0", lambda v: WHOLE.fits(v) and v > 0)
TEXT_OR_WHOLE = ValueType("text in quotes, or a whole number", lambda v: TEXT.fits(v) or WHOLE.fits(v))
TEXT_OR_FALSE = ValueType("text in quotes, or false for none", lambda v: TEXT.fits(v) or v is False)
ROWS = ValueType(
    'rows, like [7, 12] or "7, 12..14"', lambda v: TEXT_OR_WHOLE.fits(v) or _list_of(TEXT_OR_WHOLE, v)
)
COLUMNS = ValueType('headers, like ["Notes", "Artist"]', lambda v: TEXT.fits(v) or TEXTS.fits(v))
PLAYERS = ValueType("the fewest and the most, like [2, 4], from 1 to 100", _is_players)
OPTION = ValueType("a number, text, true or false, or a list or table of these", _is_option)
OPTIONS = Each(OPTION)
CHANGES = ValueType("a list of changes, each in quotes", lambda v: TEXTS.fits(v) or TEXT.fits(v))
GOALS = Each(ValueType('a range in quotes, like "40..60"', lambda v: TEXT.fits(v) or NUMBER.fits(v)))
LANGUAGES = ValueType(
    'a list of language codes, like ["en", "es"]',
    lambda v: (
        TEXTS.fits(v)
        and bool(v)
        and all(re.fullmatch(r"[A-Za-z]{2,8}([-_]\w{2,8}){0,2}", code) for code in v)
    ),
)

CARDS: dict[str, Schema] = {
    "id": TEXT,
    "list": TEXT,
    "kind": ValueType("one of " + ", ".join(f'"{kind}"' for kind in KINDS), lambda v: v in tuple(KINDS)),
    "size": TEXT,
    "shape": ValueType('"rect", "round" or "hex"', lambda v: v in ("rect", "round", "hex")),
    "look": ValueType("one of " + ", ".join(f'"{look}"' for look in LOOKS), lambda v: v in tuple(LOOKS)),
    "roles": dict.fromkeys([*ROLES, "color", "flavor"], TEXT_OR_FALSE) | {HIDE: COLUMNS, SHOW: COLUMNS},
    "template": TEXT,
    "back": TEXT_OR_FALSE,
    "name": TEXT_OR_FALSE,
    "count": TEXT_OR_FALSE,
    "sheet": TEXT_OR_WHOLE,
    "header": WHOLE,
    "columns": TEXT,
    "separator": TEXT,
    "encoding": TEXT,
    "decimal": TEXT,
    "keep_rows": ROWS,
    "skip_rows": ROWS,
}

# [print] has the keys of options.PrintOptions, each checked according to its Python type.
_BY_TYPE: dict[object, ValueType] = {
    str | None: TEXT,
    float | None: NUMBER,
    int | None: WHOLE,
    bool | None: YES_NO,
    str | Sequence[float] | None: ValueType(
        "two numbers, like [0.5, -1]", lambda v: TEXT.fits(v) or (_list_of(NUMBER, v) and len(v) == 2)
    ),
}
PRINT: dict[str, Schema] = {key: _BY_TYPE[kind] for key, kind in print_setting_types().items()}

THEME: dict[str, Schema] = {
    "font": TEXT,
    "heading_font": TEXT,
    "fallback_fonts": TEXTS,
    "accent": TEXT,
    "ink": TEXT,
    "paper": TEXT,
    "colours": Each(TEXT),
    "colors": Each(TEXT),
    "icons": Each(TEXT),
}

RULEBOOK: dict[str, Schema] = {
    "seconds_per_turn": ABOVE_0,
    "minutes": TEXT_OR_WHOLE,
    "tagline": TEXT,
    "credits": TEXT,
    "group_by": TEXT,
}

BOX: dict[str, Schema] = {"sleeved": YES_NO, "thickness": ABOVE_0, "only": TEXT}

MODE: dict[str, Schema] = {"rules": TEXT, "players": PLAYERS, "options": OPTIONS, "goals": GOALS}

VERSION = 1  # of the format; raise it when a key changes its meaning

GAME: dict[str, Schema] = {
    "version": ValueType(f"the version of this file's format, which is {VERSION}", POSITIVE.fits),
    "title": TEXT,
    "players": PLAYERS,
    "turn_limit": POSITIVE,
    "languages": LANGUAGES,
    "allow_folders": TEXTS,
    "cards": CARDS,
    "print": PRINT,
    "theme": THEME,
    "rulebook": RULEBOOK,
    "box": BOX,
    "words": Each(Each(TEXT)),
    "kit": TEXT,
    "phrases": Each(TEXT),
    "patches": Each({"set": CHANGES, "count": CHANGES}),
    "options": OPTIONS,
    "modes": Each(MODE),
    "goals": GOALS,
}
