"""The elements of a card template, their attributes, and how each value is read."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from designkit.errors import DesignError, suggest
from designkit.faces.theme import Theme
from designkit.graphics.sizes import UNITS
from designkit.graphics.svg_paths import parse_svg_path
from designkit.text.fonts import WEIGHTS

_BOX = "x y right bottom inset width height grow max-width max-height rotate opacity"
_PAINT = "fill stroke stroke-width dash"
_EFFECTS = "outline outline-width shadow shadow-offset"
_TYPE = "font size min-size weight italic color leading letter-spacing hyphenate align direction"
_PANEL = f"{_BOX} {_PAINT} {_TYPE} radius padding"
_SPACES = f"{_BOX} {_PAINT} {_TYPE} radius gap shape columns labels highlight highlight-fill"
ELEMENTS = {
    tag: frozenset(names.split())
    for tag, names in {
        "card": f"fill {_TYPE}",
        "group": f"{_PANEL} scale clip",
        "row": f"{_PANEL} gap valign wrap",
        "column": f"{_PANEL} gap valign",
        "rect": f"{_BOX} {_PAINT} radius",
        "circle": f"{_BOX} {_PAINT} radius",
        "polygon": f"{_BOX} {_PAINT} points sides inner",
        "path": f"x y rotate opacity {_PAINT} d",
        "line": "x1 y1 x2 y2 width opacity stroke stroke-width dash",
        "text": f"{_BOX} {_TYPE} {_EFFECTS} valign wrap",
        "icon": f"{_BOX} {_EFFECTS} name size color",
        "image": f"{_BOX} src fit radius align valign",
        "face": f"{_BOX} card back radius",
        "grid": f"{_SPACES} rows space-size",
        "track": f"{_SPACES} from to route link start finish end-fill",
    }.items()
}
CONTAINERS = ("card", "group", "row", "column")
# Any element may have these two, and neither changes the card.
NAME = "id"  # what the designer calls it
ORIGIN = "data-origin"  # which element of the template's text it is, while that is being edited
INHERITED = frozenset(_TYPE.split())
_REQUIRED = {
    "path": ["d"],
    "polygon": ["points", "sides"],
    "grid": ["columns", "rows"],
    "track": ["to"],
}
# Other spellings, and what those who know SVG will try.
_SYNONYMS = {"colour": "color", "fill": "color", "cx": "x", "cy": "y", "r": "radius", "font-size": "size"}
_NUMBER = re.compile(r"([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)\s*(%|mm|cm|in|pt|)")
_FURTHEST = 10_000


class Length(NamedTuple):
    value: float
    percent: bool = False

    def of(self, whole: float) -> float:
        return self.value * whole / 100 if self.percent else self.value


@dataclass(eq=False)
class Element:
    tag: str
    values: dict[str, Any]
    line: int = 0  # in what the template wrote
    text: str = ""
    children: list["Element"] = field(default_factory=list)
    origin: str = ""

    @cached_property
    def relative(self) -> bool:
        """Whether the room that it needs depends on a percentage."""
        lengths = [*self.values.get("padding", ()), self.values.get("gap")]
        for child in self.children:
            lengths += [child.values.get(name) for name in ("width", "height", "max-width", "size", "radius")]
        stacks = (child for child in self.children if child.tag in ("row", "column"))
        return any(getattr(length, "percent", False) for length in lengths) or any(s.relative for s in stacks)

    @property
    def rtl(self) -> bool:
        return self.values.get("direction") == "rtl"

    def align(self, rtl: bool, default: float | str = "start") -> float | None:
        """The share of the spare width that lies to its left; None spreads it."""
        align: float | str | None = self.values.get("align", default)
        return float(rtl == (align == "start")) if isinstance(align, str) else align

    def length(self, name: str, whole: float, default: float = 0.0) -> float:
        length: Length | None = self.values.get(name)
        return default if length is None else length.of(whole)


class ElementError(Exception):
    """A problem with one element, waiting to be given the template's file and line."""

    def __init__(self, line: int, tag: str, error: DesignError) -> None:
        self.line, self.tag, self.error = line, tag, error


def _length(text: str, lowest: float = -_FURTHEST) -> Length:
    if not (found := _NUMBER.fullmatch(text)):
        raise DesignError(
            "this is not a length", remedy="Write millimetres, such as 12.5, or a share, such as 50%."
        )
    length = Length(float(found[1]) * UNITS.get(found[2], 1), found[2] == "%")
    if not lowest <= length.value <= _FURTHEST:
        raise DesignError("this is out of range", remedy=f"Keep it between {lowest:g} and {_FURTHEST}.")
    return length


def _extent(text: str) -> Length:
    return _length(text, 0)


def _letter_spacing(text: str) -> Length:
    """A length, or a share of the type's size: `0.1em` is `10%`."""
    in_ems = text.endswith("em")
    if not _NUMBER.fullmatch(text := text.removesuffix("em") + "%" * in_ems):
        remedy = "Write millimetres, such as 0.3, or a share of the type's size, such as 0.1em."
        raise DesignError("this is not a length", remedy=remedy)
    length = _length(text)
    return length._replace(value=length.value * 100) if in_ems else length


def _number(lowest: float, highest: float, unit: str = "") -> Callable[[str], float]:
    def read(text: str) -> float:
        if (found := _NUMBER.fullmatch(text)) and found[2] in ("", unit):
            value = float(found[1]) / (100 if found[2] == "%" else 1)
            if lowest <= value <= highest:
                return value
        raise DesignError(f"this is not a number from {lowest:g} to {highest:g}", remedy="Write one that is.")

    return read


def _whole(lowest: int, highest: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if (value := _number(lowest, highest)(text)) != int(value):
            raise DesignError("this is not a whole number", remedy="Round it.")
        return int(value)

    return read


def _several(read: Callable[[str], Any], count: int) -> Callable[[str], tuple[Any, ...]]:
    """Up to `count` values. As in CSS, one that is left out repeats its opposite."""

    def read_all(text: str) -> tuple[Any, ...]:
        values = tuple(map(read, text.replace(",", " ").split()))
        if not 1 <= len(values) <= count:
            raise DesignError(f"this takes from 1 to {count} values", remedy="Put spaces between them.")
        return (*values, values[1]) if len(values) == 3 else (values * 4)[:count]

    return read_all


def _points(text: str) -> list[tuple[Length, Length]]:
    values = list(map(_length, text.replace(",", " ").split()))
    if len(values) < 6 or len(values) % 2:
        raise DesignError("this takes three or more pairs", remedy='Write points="0,0 20,0 10,15".')
    return list(zip(values[::2], values[1::2], strict=True))


def _choice(choices: Mapping[str, Any]) -> Callable[[str], Any]:
    def read(text: str) -> Any:
        if text.lower() not in choices:
            raise DesignError("this is not one of its choices", remedy=suggest(text, choices))
        return choices[text.lower()]

    return read


_CENTRE = {"center": 0.5, "centre": 0.5}
_yes_or_no = _choice({"true": True, "false": False, "yes": True, "no": False})
_READERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(["x", "y", "right", "bottom", "x1", "y1", "x2", "y2"], _length),
    **dict.fromkeys(["width", "height", "max-width", "max-height"], _extent),
    **dict.fromkeys(["radius", "gap", "space-size", "stroke-width", "outline-width"], _extent),
    **dict.fromkeys(["size", "min-size"], _number(0.1, 2000, "pt")),
    **dict.fromkeys(["opacity", "inner"], _number(0, 1, "%")),
    **dict.fromkeys(["italic", "wrap", "clip", "back", "labels", "hyphenate"], _yes_or_no),
    **dict.fromkeys(["name", "src", "card", "start", "finish"], str),
    **dict.fromkeys(["columns", "rows"], _whole(1, 1000)),
    **dict.fromkeys(["from", "to"], _whole(-100_000, 100_000)),
    "highlight": lambda text: tuple(re.findall(r"-?\w+", text.upper())),  # a list may come in its brackets
    "shape": _choice({shape: shape for shape in ("square", "round", "hex")}),
    "route": _choice({route: route for route in ("snake", "rows", "loop")}),
    "inset": _several(_length, 4),
    "grow": _number(0, 1000),
    "rotate": _number(-3600, 3600),
    "scale": _number(0.01, 100, "%"),
    "leading": _number(0.5, 5, "%"),
    "letter-spacing": _letter_spacing,
    "direction": _choice({direction: direction for direction in ("ltr", "rtl")}),
    "sides": _number(3, 200),
    "padding": _several(_extent, 4),
    "dash": _several(_number(0.05, 1000, "mm"), 2),
    "shadow-offset": _several(_number(-100, 100, "mm"), 2),
    "points": _points,
    "d": parse_svg_path,
    "weight": _choice(WEIGHTS | {"normal": 400} | {str(weight): weight for weight in WEIGHTS.values()}),
    "fit": _choice({fit: fit for fit in ("cover", "contain", "stretch")}),
    # The share of the spare room that comes first; None spreads it between the parts.
    "align": _choice({"left": 0.0, **_CENTRE, "right": 1.0, "spread": None, "start": "start", "end": "end"}),
    "valign": _choice({"top": 0.0, "middle": 0.5, **_CENTRE, "bottom": 1.0, "spread": None}),
}


@lru_cache(maxsize=8192)
def _read(tag: str, name: str, text: str) -> Any:
    return _extent(text) if (tag, name) == ("icon", "size") else _READERS[name](text)


def attribute_meant(tag: str, written: str) -> str:
    return written if written in ELEMENTS.get(tag, ()) else _SYNONYMS.get(written, written)


def read_attributes(tag: str, attributes: Mapping[str, str], theme: Theme) -> dict[str, Any]:
    """The values of an element. A blank one, as from an empty cell, counts as left out."""
    if tag not in ELEMENTS:
        raise DesignError(f"there is no element <{tag}>", remedy=suggest(tag, ELEMENTS))
    allowed = ELEMENTS[tag]
    values: dict[str, Any] = {}
    for written, text in attributes.items():
        if (name := attribute_meant(tag, written)) in (NAME, ORIGIN):
            continue
        if name not in allowed:
            raise DesignError(
                f"<{tag}> has no attribute '{written}'", remedy=suggest(written, sorted(allowed))
            )
        if not (text := text.strip()):
            continue
        try:
            if name in ("fill", "color", "highlight-fill", "end-fill"):
                values[name] = theme.paint(text)
            elif name in ("stroke", "outline", "shadow", "link"):
                values[name] = theme.colour(text)
            else:
                values[name] = theme.typeface(text) if name == "font" else _read(tag, name, text)
        except DesignError as error:
            cause = f'<{tag} {written}="{text[:60]}">: {error.cause}'
            raise DesignError(cause, error.place, error.remedy) from error
    if tag in _REQUIRED and not any(name in values for name in _REQUIRED[tag]):
        raise DesignError(f"<{tag}> has no shape", remedy=f"Give it {' or '.join(_REQUIRED[tag])}.")
    return values
