"""From Markdown to blocks.

What a template prints with `{{ … }}` never passes through Markdown: it waits among the inserts, and a mark
holds its place. So a cell such as `# 1` or `a|b` cannot become a heading or split a table.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from designkit.errors import DesignError
from designkit.faces.theme import Theme
from designkit.graphics.images import Bitmap
from designkit.project.translations import Words
from designkit.rulebooks.layout import blocks
from designkit.rulebooks.layout.blocks import Block
from designkit.rulebooks.layout.style import SMALL, plain
from designkit.rulebooks.layout.tables import table
from designkit.text.markup import Span
from designkit.text.scripts import CJK, HANGUL, uses

MOST_FIGURES = 1000
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"  # Unicode keeps these for a program's own use
_MARK = re.compile(rf"{_OPEN}(\d+){_CLOSE}")
_CALLOUT = re.compile(r"\[!(\w+)\][ \t]*(.*)\n?")
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_ALIGNS = {"text-align:center": 0.5, "text-align:right": 1.0}


class Inserts:
    def __init__(self) -> None:
        self.values: list[str | Block] = []
        self._figures = 0

    def mark(self, value: str | Block) -> str:
        self._figures += isinstance(value, Block)
        if self._figures > MOST_FIGURES:
            cause = f"a rulebook may hold at most {MOST_FIGURES:,} figures and lists"
            raise DesignError(cause, remedy="Look for a loop that is far too long.")
        self.values.append(self.text(value) if isinstance(value, str) else value)
        return f"{_OPEN}{len(self.values) - 1}{_CLOSE}"

    def split(self, text: str) -> list[str | Block]:
        """The template's own text and inserts, by turns."""
        return [
            part if index % 2 == 0 else self.values[int(part)] if int(part) < len(self.values) else ""
            for index, part in enumerate(_MARK.split(text))
        ]

    def text(self, text: str) -> str:
        return "".join(part for part in self.split(text) if isinstance(part, str))


@dataclass(frozen=True)
class Passage:
    """A paragraph, an item of a list or a row of a table, without its figures."""

    heading: str
    spans: Sequence[Span]
    kind: str  # paragraph, ordered_list or bullet_list; or aside, in a table, a call-out or an inner list

    @property
    def plain(self) -> str:
        return plain(self.spans)


class MarkdownReader:
    def __init__(
        self, theme: Theme, words: Words, inserts: Inserts, picture: Callable[[str], Bitmap]
    ) -> None:
        self._theme, self._words, self._inserts, self._picture = theme, words, inserts, picture
        self._markdown = MarkdownIt("commonmark", {"html": False, "typographer": True})
        self._markdown.enable(["table", "smartquotes"]).disable("code")

    def read(self, text: str) -> tuple[list[Span], list[Block]]:
        """The title and the blocks."""
        title, nodes = self.titled(text)
        return title, self._blocks(nodes)

    def titled(self, text: str) -> tuple[list[Span], list[SyntaxTreeNode]]:
        """The title, where the text opens with its only `#` heading, and the rest."""
        nodes = SyntaxTreeNode(self._markdown.parse(_COMMENT.sub("", text))).children
        if nodes and [node for node in nodes if node.tag == "h1"] == nodes[:1]:
            return self._spans(nodes[0]), nodes[1:]
        return [], nodes

    def passages(self, text: str) -> list[Passage]:
        found, heading = [], ""
        for top in SyntaxTreeNode(self._markdown.parse(_COMMENT.sub("", text))).children:
            heading = plain(self._spans(top)) if top.type == "heading" else heading
            for node in (node for node in top.walk() if node.type in ("paragraph", "tr")):
                cells = node.children if node.type == "tr" else [node]
                parts = [part for cell in cells for part in (Span(" · "), *self._inline(cell.children))]
                spans = [part for part in parts[1:] if isinstance(part, Span)]
                is_item = top.type.endswith("list") and node.level == 2 and not node.previous_sibling
                if plain(spans):
                    found.append(Passage(heading, spans, top.type if is_item or node is top else "aside"))
        return found

    def _blocks(self, nodes: Sequence[SyntaxTreeNode]) -> list[Block]:
        return [block for node in nodes for block in self._block(node)]

    def _block(self, node: SyntaxTreeNode) -> list[Block]:
        match node.type:
            case "heading":
                return [blocks.heading(int(node.tag[1]), self._spans(node))]
            case "paragraph":
                return self._paragraphs(self._inline(node.children))
            case "bullet_list" | "ordered_list":
                first = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
                return [blocks.listing([self._blocks(item.children) for item in node.children], first)]
            case "blockquote":
                return [self._callout(node.children)]
            case "table":
                rows = [row.children for section in node.children for row in section.children]
                aligns = [_ALIGNS.get(str(cell.attrs.get("style")), 0) for cell in rows[0]]
                return [table([[self._spans(cell) for cell in row] for row in rows], aligns, self._theme)]
            case "fence":
                text = re.sub(
                    r"(?m)^ +| {2,}", lambda gap: "\xa0" * len(gap[0]), self._inserts.text(node.content)
                )
                return [blocks.callout("note", [], [blocks.paragraph([Span(text)], SMALL)])]
            case _:
                return [blocks.DIVIDER]

    def _callout(self, nodes: Sequence[SyntaxTreeNode]) -> Block:
        opening = nodes[0].children[0].content if nodes and nodes[0].type == "paragraph" else ""
        found = _CALLOUT.match(opening)
        if not found or found[1].lower() not in blocks.CALLOUTS:
            return blocks.callout("note", [], self._blocks(nodes))
        title, rest = (
            SyntaxTreeNode(self._markdown.parseInline(text)) for text in (found[2], opening[found.end() :])
        )
        content = self._paragraphs(self._inline(rest.children)) + self._blocks(nodes[1:])
        return blocks.callout(
            found[1].lower(), self._spans(title) or [Span(self._words(found[1].title()))], content
        )

    def _paragraphs(self, parts: Sequence[Span | Block]) -> list[Block]:
        """A figure in the midst of a paragraph parts it."""
        found: list[Block] = []
        spans: list[Span] = []
        for part in [*parts, None]:
            if isinstance(part, Span):
                spans.append(part)
                continue
            if any(span.text.strip() or span.icon for span in spans):
                found.append(blocks.paragraph(spans))
            found += [part] if part else []
            spans = []
        return found

    def _spans(self, node: SyntaxTreeNode) -> list[Span]:
        parts = self._inline(node.children)
        spans = [part for part in parts if isinstance(part, Span)]
        if len(spans) < len(parts):
            cause = f"headings and table cells hold only text, but '{plain(spans)}' holds a figure"
            raise DesignError(
                cause, remedy="Put the figure on a line of its own, with an empty line above it."
            )
        return spans

    def _inline(self, nodes: Sequence[SyntaxTreeNode]) -> list[Span | Block]:
        parts: list[Span | Block] = []
        for node in nodes:
            match node.type:
                case "text":
                    parts += self._text(node.content)
                case "softbreak" | "hardbreak":
                    parts.append(Span(_line_end(node, parts)))
                case "code_inline":
                    parts.append(Span(self._inserts.text(node.content), italic=True))
                case "image":
                    name = self._inserts.text(unquote(str(node.attrs["src"])))
                    parts.append(blocks.photo(self._picture(name), self._spans(node)))
                case "link":  # paper cannot be clicked, so the address is printed
                    address = self._inserts.text(unquote(str(node.attrs["href"]))).removeprefix("mailto:")
                    words = self._spans(node)
                    known = address.startswith("#") or address == plain(words)
                    parts += words if known else [*words, Span(f" ({address})")]
                case _:
                    parts += _styled(
                        self._inline(node.children), Span("", node.type == "strong", node.type == "em")
                    )
        return parts

    def _text(self, text: str) -> list[Span | Block]:
        parts: list[Span | Block] = []
        # Markdown has dealt with the stars, so those that are left are meant; but it misses **「this」**を.
        for span in self._theme.spans(text if uses(CJK, text) else text.replace("*", "\ufdd2")):
            for index, part in enumerate(self._inserts.split(span.text.replace("\ufdd2", "*"))):
                if isinstance(part, Block):
                    parts.append(part)
                elif index % 2:
                    parts += _styled(self._theme.spans(part), span)
                elif part or span.icon:
                    parts.append(span._replace(text=part))
        return parts


def _line_end(node: SyntaxTreeNode, before: Sequence[Span | Block]) -> str:
    """Where the author's line merely ends, Chinese and Japanese run on without a space."""
    if node.type == "hardbreak":
        return "\n"
    last = before[-1].text[-1:] if before and isinstance(before[-1], Span) else ""
    return "" if uses(CJK, last) and not uses(HANGUL, last) else " "


def _styled(parts: Sequence[Span | Block], outer: Span) -> list[Span | Block]:
    return [
        part._replace(
            bold=part.bold or outer.bold,
            italic=part.italic or outer.italic,
            colour=part.colour or outer.colour,
        )
        if isinstance(part, Span)
        else part
        for part in parts
    ]
