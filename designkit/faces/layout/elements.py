"""What a template wrote, parsed into a tree of elements."""

import re
from xml.parsers import expat

from designkit.errors import DesignError
from designkit.faces.layout.attributes import (
    CONTAINERS,
    ELEMENTS,
    INHERITED,
    ORIGIN,
    Element,
    ElementError,
    read_attributes,
)
from designkit.faces.theme import Theme

MAX_ELEMENTS = 10_000
MAX_DEPTH = 32

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)")
_TAG = re.compile(r"""<(?:!--|/?([\w:.-]*)(?:(?:"[^"<]*"|'[^'<]*'|[^<>"'])*+>)?)""")
_FIRST_REMEDY = "A template is one <card> … </card>, with everything else inside it."


def loosen(xml: str) -> str:
    """Let `R&D`, `<Fire>` and `<br>` be typed in a <text> as they are in a cell. Lines keep their numbers."""
    xml = _BARE_AMPERSAND.sub("&amp;", _NOT_XML.sub("", xml))
    parts, done, position, in_text = [], 0, 0, False
    while found := _TAG.search(xml, position):
        position = found.end()
        if found[0] == "<!--":
            if (position := xml.find("-->", position)) < 0:
                break
            parts += [xml[done : found.start()], "\n" * xml.count("\n", found.start(), position)]
            done = position = position + 3
        elif found[1] in ELEMENTS:
            in_text = found[1] == "text" and found[0][1] != "/" and not found[0].endswith("/>")
        elif in_text:
            parts += [xml[done : found.start()], "&lt;"]
            done = found.start() + 1
    return re.sub(r"^(\s*)<\?xml[^\n>]*\?>", r"\1", "".join([*parts, xml[done:]]))


def parse_elements(xml: str, theme: Theme) -> Element:
    parser = expat.ParserCreate()
    top = Element("", {})
    open_ones = [top]
    words: list[str] = []
    count = 0

    def refuse(cause: str, remedy: str, tag: str = "", line: int = 0) -> ElementError:
        return ElementError(line or parser.CurrentLineNumber, tag, DesignError(cause, remedy=remedy))

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal count
        count, parent = count + 1, open_ones[-1]
        if count > MAX_ELEMENTS:
            raise refuse(f"a card may have at most {MAX_ELEMENTS:,} elements", "Shorten the loop.", tag)
        if len(open_ones) > MAX_DEPTH:
            raise refuse(f"elements may nest at most {MAX_DEPTH} deep", "Is a closing tag missing?", tag)
        if (tag == "card") != (parent is top):
            raise refuse(f"<{tag}> cannot stand here", _FIRST_REMEDY, tag)
        if parent is not top and parent.tag not in CONTAINERS:
            ending = "</text>" if parent.tag == "text" else "/>"
            cause = f"<{parent.tag}> is not closed before <{tag}>"
            raise refuse(cause, f"End it with {ending}.", parent.tag, parent.line)
        try:
            values = read_attributes(tag, attributes, theme)
        except DesignError as error:
            raise ElementError(parser.CurrentLineNumber, tag, error) from error
        if tag in ("text", "grid", "track", *CONTAINERS):
            values = {name: value for name, value in parent.values.items() if name in INHERITED} | values
        elif tag == "icon" and "color" in parent.values:
            values["inherited-color"] = parent.values["color"]
        parent.children.append(
            Element(tag, values, parser.CurrentLineNumber, origin=attributes.get(ORIGIN, ""))
        )
        open_ones.append(parent.children[-1])

    def end(tag: str) -> None:
        # The template's own line ends are only spaces; those in cells arrive as U+2028.
        open_ones.pop().text = " ".join(filter(None, map(str.strip, "".join(words).split("\n"))))
        words.clear()

    def characters(text: str) -> None:
        if open_ones[-1].tag == "text":
            words.append(text)
        elif text.strip():
            raise refuse(f"'{text.strip()[:40]}' stands outside any <text>", "Put it in <text> … </text>.")

    def doctype(*declaration: object) -> None:
        raise refuse(
            "a template cannot have a DOCTYPE or entities", "Take it out, and use {% set %} instead."
        )

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = characters, doctype
    try:
        parser.Parse(loosen(xml), True)
    except expat.ExpatError as error:
        reason, tag = expat.ErrorString(error.code), open_ones[-1].tag
        if not tag:
            raise refuse(f"this is not a card template ({reason})", _FIRST_REMEDY) from error
        if reason in (expat.errors.XML_ERROR_TAG_MISMATCH, expat.errors.XML_ERROR_NO_ELEMENTS):
            remedy = f"End it with /> or </{tag}>."
            raise refuse(f"<{tag}> is not closed", remedy, tag, open_ones[-1].line) from error
        remedy = 'Each attribute stands once, as name="value", and each tag ends with > or />.'
        raise refuse(f"the XML is broken: {reason}", remedy) from error
    return top.children[0]
