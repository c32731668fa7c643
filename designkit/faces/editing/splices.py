"""Small changes to a template's text, in its own indentation, quotes and line ends."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from designkit.faces.editing.outline import SourceElement, SourceOutline, TextRange

INDENT = "  "


class Splice(NamedTuple):
    start: int
    end: int
    text: str


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """One that lies within another is dropped, as when an element is deleted along with its group."""
    parts, done = [], 0
    for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
        if start >= done:
            parts += [text[done:start], new]
            done = end
    return "".join([*parts, text[done:]])


def set_attributes(
    outline: SourceOutline, element: SourceElement, values: Mapping[str, str | None]
) -> Iterator[Splice]:
    """The values are template text already. None takes an attribute away."""
    for name, value in values.items():
        if name not in element.attributes:
            if value is not None:
                yield Splice(element.attributes_end, element.attributes_end, f' {name}="{value}"')
        elif value is None:
            yield Splice(*element.attributes[name].whole, "")
        else:
            yield Splice(*element.attributes[name].value, value)


def indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]


def cut(text: str, span: TextRange) -> Splice:
    """With its line, if nothing else stands there."""
    start = span.start - len(indent_at(text, span.start))
    rest = re.compile(r"[ \t]*\r?\n").match(text, span.end)
    return Splice(start, rest.end(), "") if rest and text[start - 1 : start] == "\n" else Splice(*span, "")


def beside(outline: SourceOutline, span: TextRange, new: str, after: bool) -> Splice:
    """On a line of its own. A comment at the end of the neighbour's line stays there."""
    gap = outline.newline + indent_at(outline.text, span.start)
    if not after:
        return Splice(span.start, span.start, new + gap)
    comment = re.compile(r"[ \t]*(\{#[^\n]*?#\}|<!--[^\n]*?-->)").match(outline.text, span.end)
    end = comment.end() if comment else span.end
    return Splice(end, end, gap + new)


def append_to(outline: SourceOutline, parent: SourceElement, lines: Iterable[str]) -> Splice:
    text, outer = outline.text, outline.newline + indent_at(outline.text, parent.opening.start)
    new = "".join(outer + INDENT + line for line in lines)
    if not parent.closing:
        return Splice(parent.attributes_end, parent.opening.end, f">{new}{outer}</{parent.tag}>")
    end = len(text[: parent.closing.start].rstrip())
    return Splice(end, end, new + ("" if "\n" in text[end : parent.closing.start] else outer))
