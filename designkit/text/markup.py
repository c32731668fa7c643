"""The little markup of card text. Whatever is not markup prints as typed."""

import re
from collections.abc import Callable
from typing import NamedTuple

from designkit.graphics.colours import Colour
from designkit.text.icons import Icon

_TOKEN = re.compile(
    r"""(?P<line>\\n|<br\s*/?>|\r\n?|[\n\u2028])
      | (?P<stars>\*+)
      | <(?P<open>[bi]|colou?r)(?:\s*=\s*["']?(?P<colour>[^<>"']{1,40})["']?)?>
      | </(?P<close>[bi]|colou?r)>
      | \{\{[^{}]{0,200}\}\}  # another tool's placeholder
      | \{(?P<icon>(?:[a-z][a-z\d-]{0,39}:)?\w[\w./-]{0,99}  # with the prefix of its set
                  |[\w.][^{}<>*\n]{0,199}\.(?:png|svg|jpe?g|webp))\}""",
    re.VERBOSE | re.IGNORECASE,
)
_STARS = {1: "i", 2: "b", 3: "bi"}


class Span(NamedTuple):
    text: str
    bold: bool = False
    italic: bool = False
    colour: Colour | None = None
    icon: Icon | None = None  # in place of text


def parse_markup(
    text: str, find_icon: Callable[[str], str | Icon | None], find_colour: Callable[[str], Colour | None]
) -> list[Span]:
    tokens = list(_TOKEN.finditer(text))
    switches = _pair_up(text, tokens, find_colour)
    spans: list[Span] = []
    pending: list[str] = []
    bold = italic = position = 0
    colours: list[Colour] = []

    def flush(icon: Icon | None = None) -> None:
        style = bold > 0, italic > 0, colours[-1] if colours else None
        if words := "".join(pending):
            spans.append(Span(words, *style))
        if icon:
            spans.append(Span("", *style, icon))
        pending.clear()

    for index, token in enumerate(tokens):
        pending.append(text[position : token.start()])
        position = token.end()
        if index in switches:
            flush()
            style, step = switches[index]
            if isinstance(style, str):
                bold, italic = bold + step * ("b" in style), italic + step * ("i" in style)
            elif step > 0:
                colours.append(style)
            else:
                colours.pop()
        elif token["icon"] and (icon := find_icon(token["icon"])):
            if isinstance(icon, Icon):
                flush(icon)
            else:
                pending.append(icon)
        else:
            pending.append("\n" if token["line"] else token[0])
    pending.append(text[position:])
    flush()
    return spans


def icon_names(text: str) -> list[str]:
    return [token["icon"] for token in _TOKEN.finditer(text) if token["icon"]]


def _is_in_word(character: str) -> bool:
    """From Hebrew on, scripts put no space between words, or between a word and its particles."""
    return character.isalnum() and (
        character < "\u0590" or character.isdigit() or "\u1e00" <= character < "\u2000"
    )


def _pair_up(
    text: str, tokens: list[re.Match[str]], find_colour: Callable[[str], Colour | None]
) -> dict[int, tuple[str | Colour, int]]:
    """The tokens that switch a style on (+1) or off (-1). One without a partner is plain text."""
    switches: dict[int, tuple[str | Colour, int]] = {}
    waiting: dict[str, list[tuple[int, str | Colour]]] = {}
    for index, token in enumerate(tokens):
        style: str | Colour
        if stars := token["stars"]:
            # Stars hug their words and stand clear of others, so 2*3*4 and 2 * 3 are sums.
            before = text[max(0, token.start() - 2) : token.start()].replace("\\n", " ")[-1:] or " "
            after = text[token.end() : token.end() + 1] or " "
            kind, style = stars, _STARS.get(len(stars), "")
            opens = bool(style) and not _is_in_word(before) and not after.isspace()
            closes = not before.isspace() and not _is_in_word(after)
            if closes and len(stars) == 3 and waiting.get("*") and waiting.get("**"):  # **bold *both***
                switches[waiting["*"].pop()[0]], switches[waiting["**"].pop()[0]] = ("i", 1), ("b", 1)
                switches[index] = ("bi", -1)
                continue
        elif tag := token["open"] or token["close"]:
            kind = style = tag[0].lower()
            opens, closes = bool(token["open"]) and (kind == "c") == bool(token["colour"]), not token["open"]
            if opens and kind == "c":
                colour = find_colour(token["colour"])
                style, opens = colour or "", bool(colour)
        else:
            continue
        if closes and waiting.get(kind):
            start, style = waiting[kind].pop()
            switches[start], switches[index] = (style, 1), (style, -1)
        elif opens:
            waiting.setdefault(kind, []).append((index, style))
    return switches
