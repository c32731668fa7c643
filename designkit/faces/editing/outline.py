"""Where each element and each Jinja block stands in a template's text. Any text can be read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from designkit.faces.layout.attributes import ELEMENTS, ORIGIN, attribute_meant

# Tags are looked for in a copy of the text in which these stand for Jinja and for comments.
_CODE, _COMMENT = "\x01", "\x02"
_OPENING = re.compile(r"\{[{%#]")
_IN_CODE = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|%\}|[{}]""", re.DOTALL)
_STATEMENT = re.compile(r"\{%[-+]?\s*(\w*)\s*(.*?)\s*[-+]?%\}", re.DOTALL)
_END_RAW = re.compile(r"\{%[-+]?\s*endraw\s*[-+]?%\}")
_TAG = re.compile(r"""<(/?)([a-z]+|\x01+)(?![\w=-])((?:"[^"<]*"|'[^'<]*'|[^<>"'])*+)>""")
_ATTRIBUTE = re.compile(r"""\s*(?<![\w-])([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_BLOCKS = ("if", "for", "macro", "call", "filter", "with", "block", "autoescape")


class TextRange(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]


class Attribute(NamedTuple):
    whole: TextRange  # with the space before it
    value: TextRange
    is_code: bool


@dataclass(eq=False)
class Statement:
    keyword: str
    code: str
    span: TextRange
    closing: TextRange | None = None  # of a block
    forks: bool = False  # it has an `else` or an `elif`


# The blocks that a place lies in, outermost first, each with the start of the branch.
Scope = tuple[tuple[Statement, int], ...]


@dataclass(eq=False)
class SourceElement:
    index: int
    tag: str  # "" if an expression gives it
    opening: TextRange
    attributes: dict[str, Attribute]
    attributes_end: int
    has_loose_code: bool  # Jinja among its attributes, which may write any of them
    scope: Scope
    parent: "SourceElement | None"
    closing: TextRange | None = None
    is_whole: bool = False  # it ends in the branch in which it starts, and so can be cut out
    children: list["SourceElement"] = field(default_factory=list)
    wrappers: list[Statement] = field(default_factory=list)  # `if` and `for` round it alone, innermost first

    @property
    def content(self) -> TextRange:
        return TextRange(self.opening.end, self.closing.start if self.closing else self.opening.end)

    @property
    def span(self) -> TextRange:
        """With its wrappers."""
        first, last = self.opening, self.closing or self.opening
        if self.wrappers:
            first, last = self.wrappers[-1].span, self.wrappers[-1].closing or last
        return TextRange(first.start, last.end)

    def wrapper(self, keyword: str) -> Statement | None:
        return next((each for each in reversed(self.wrappers) if each.keyword == keyword), None)


class SourceOutline:
    def __init__(self, text: str) -> None:
        self.text = text
        self.newline = "\r\n" if "\r\n" in text else "\n"
        self.elements: list[SourceElement] = []
        self.statements: list[Statement] = []
        self._scope: Scope = ()
        self._open: list[SourceElement] = []
        self._masked = self._mask()
        tags = [tag for tag in _TAG.finditer(self._masked) if tag[2] in ELEMENTS or tag[2][0] == _CODE]
        events: list[tuple[int, Statement | re.Match[str]]] = [(tag.start(), tag) for tag in tags]
        events += [(statement.span.start, statement) for statement in self.statements]
        for _, event in sorted(events, key=lambda event: event[0]):
            if isinstance(event, Statement):
                self._follow(event)
            elif event[1]:
                self._close(event)
            else:
                self._start(event)
        for element in self.elements:
            self._find_wrappers(element)

    def value(self, element: SourceElement, name: str) -> str:
        """An attribute as it is written; "" if it is not."""
        return element.attributes[name].value.of(self.text) if name in element.attributes else ""

    def traced(self, prefix: str = "") -> str:
        """The text with each element's index in it, by which the layout tells where that element went."""
        parts, done = [], 0
        for element in self.elements:
            parts += [self.text[done : element.attributes_end], f' {ORIGIN}="{prefix}{element.index}"']
            done = element.attributes_end
        return "".join([*parts, self.text[done:]]).lstrip("\ufeff")

    def _mask(self) -> str:
        parts, done = [], 0
        for span in jinja_ranges(self.text):
            code = span.of(self.text)
            parts += [self.text[done : span.start], (_COMMENT if code[1] == "#" else _CODE) * len(code)]
            done = span.end
            if found := _STATEMENT.fullmatch(code):
                self.statements.append(Statement(found[1], found[2], span))
        masked = "".join([*parts, self.text[done:]])
        return re.sub(r"<!--.*?(?:-->|\Z)", lambda found: _COMMENT * len(found[0]), masked, flags=re.DOTALL)

    def _follow(self, statement: Statement) -> None:
        keyword = statement.keyword
        if keyword in _BLOCKS or (keyword == "set" and not re.match(r"[^|]*=", statement.code)):
            self._scope += ((statement, statement.span.start),)
        elif self._scope and keyword in ("else", "elif"):
            block = self._scope[-1][0]
            block.forks, self._scope = True, (*self._scope[:-1], (block, statement.span.start))
        elif self._scope and keyword.startswith("end"):
            self._scope[-1][0].closing, self._scope = statement.span, self._scope[:-1]

    def _start(self, found: re.Match[str]) -> None:
        tag, is_empty = found[2].strip(_CODE), found[3].endswith("/")
        inside = found[3].removesuffix("/").rstrip()
        end = found.start(3) + len(inside)
        attributes = {
            attribute_meant(tag, each[1]): Attribute(
                TextRange(*each.span()), TextRange(*each.span(each.lastindex or 0)), _CODE in each[0]
            )
            for each in _ATTRIBUTE.finditer(self._masked, found.start(3), end)
        }
        is_loose = not tag or _CODE in _ATTRIBUTE.sub("", inside)
        parent = self._open[-1] if self._open and tag != "card" else None
        element = SourceElement(
            len(self.elements), tag, TextRange(*found.span()), attributes, end, is_loose, self._scope, parent
        )
        element.is_whole = is_empty
        self.elements.append(element)
        if parent:
            parent.children.append(element)
        if not is_empty:
            self._open.append(element)

    def _close(self, found: re.Match[str]) -> None:
        if any(each.tag == found[2].strip(_CODE) for each in self._open):
            while (element := self._open.pop()).tag != found[2].strip(_CODE):
                pass
            element.closing, element.is_whole = TextRange(*found.span()), element.scope == self._scope

    def _find_wrappers(self, element: SourceElement) -> None:
        for block, _ in reversed(element.scope if element.is_whole else ()):
            if block.keyword not in ("if", "for") or block.forks or not block.closing:
                return
            start, end = element.span
            if self.text[block.span.end : start].strip() or self.text[end : block.closing.start].strip():
                return
            element.wrappers.append(block)


def jinja_ranges(text: str) -> Iterator[TextRange]:
    at = 0
    while found := _OPENING.search(text, at):
        at = _end_of_code(text, found)
        if re.match(r"\{%[-+]?\s*raw\b", text[found.start() : at]):
            at = end.end() if (end := _END_RAW.search(text, at)) else len(text)
        yield TextRange(found.start(), at)


def _end_of_code(text: str, opening: re.Match[str]) -> int:
    if opening[0] == "{#":
        return end + 2 if (end := text.find("#}", opening.end())) >= 0 else len(text)
    depth = len(opening[0].removesuffix("%"))
    for token in _IN_CODE.finditer(text, opening.end()):
        depth += {"{": 1, "}": -1, "%}": -1}.get(token[0], 0)
        if not depth:
            return token.end()
    return len(text)
