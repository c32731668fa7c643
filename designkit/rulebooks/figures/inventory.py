"""The list of components, and the glossary of cards."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from designkit.project import Design
from designkit.project.kinds import KINDS
from designkit.rulebooks.edition import Edition, sample
from designkit.rulebooks.figures.spreads import card_box, fanned, overlapped
from designkit.rulebooks.layout.blocks import Block, indented, line_strips, stacked
from designkit.rulebooks.layout.boxes import Box, above, beside, shrunk, within
from designkit.rulebooks.layout.breaks import NEVER, UNWELCOME, Strip
from designkit.rulebooks.layout.style import NAME, SMALL, Style, Text, plain
from designkit.text.markup import Span

MOST_PICTURES = 150  # a longer list goes without, to stay quick and small
_TILE = replace(SMALL, size=0.82, leading=1.22, align=0.5)
_NUMBERED = re.compile(r"(\D*)([1-9]\d{0,8}|0)(\D*)")


def _entry(style: Style, width: float, picture: Box, name: Text, texts: Sequence[Text]) -> list[Strip]:
    indent = picture.width + 0.9 * style.em if picture.width else 0
    strips = [Strip(style.text(name, width - indent, NAME))]
    for index, text in enumerate(texts):
        first, *rest = line_strips(style.lines(text, width - indent, SMALL) or [Box()], 0.15 * style.em)
        strips += [first if index else replace(first, cost=NEVER), *rest]
    words = sum(strip.space + strip.box.height for strip in strips)
    if words < picture.height:
        strips[0] = Strip(above([Box(0, (picture.height - words) * 0.4), strips[0].box]))
    first, *rest = indented(strips, picture, indent)
    return [replace(first, space=0.75 * style.em, cost=UNWELCOME / 2), *rest]


def with_ranges(names: Sequence[str]) -> list[str]:
    """`Fish 1`, `Fish 2`, `Fish 3` become `Fish 1–3`."""

    def series(item: tuple[int, str]) -> object:
        found = _NUMBERED.fullmatch(item[1])
        return (found[1], int(found[2]) - item[0], found[3]) if found else item[0]

    shortened = []
    for _, group in groupby(enumerate(names), series):
        run = [name for _, name in group]
        first, last = _NUMBERED.fullmatch(run[0]), _NUMBERED.fullmatch(run[-1])
        shortened += [f"{first[1]}{first[2]}–{last[2]}{last[3]}"] if first and last and len(run) > 2 else run
    return shortened


def _counted(edition: Edition, design: Design) -> list[Span]:
    return [Span(f"{design.count}\xa0×\xa0", bold=True), *edition.name(design)]


def _contents(edition: Edition, designs: Sequence[Design]) -> list[list[Span]]:
    """A few cards each with its count, or for many a line for each count: `2 each: Sofa, Basket`."""
    if len(designs) <= 6:
        return [[span for design in designs for span in (Span(", "), *_counted(edition, design))][1:]]
    by_count: dict[int, list[str]] = {}
    for design in designs:
        by_count.setdefault(design.count, []).append(edition.label(design))
    lines = []
    for count, names in sorted(by_count.items()):
        line = [
            Span(edition.words("{n} each:", n=count) + " " if len(names) > 1 else f"{count} × ", bold=True)
        ]
        for index, name in enumerate(with_ranges(names)):
            line += [Span(", " if index else ""), *edition.theme.spans(name)]
        lines.append(line)
    return lines


def _group_text(edition: Edition, label: str, designs: Sequence[Design]) -> tuple[Text, list[list[Span]]]:
    """Its heading, and the lines under it. A lone board or token needs only `15 × Honey`."""
    name = edition.theme.spans(label)
    if len(designs) == 1 and designs[0].kind != "card":
        is_list_id = label.casefold() == designs[0].list_id.casefold()
        return [Span(f"{designs[0].count}\xa0×\xa0"), *(edition.name(designs[0]) if is_list_id else name)], []
    if label.casefold() == KINDS[designs[0].kind].plural:  # not "Tiles · 23 tiles"
        return [Span(edition.words.counts(designs))], _contents(edition, designs)
    return [*name, Span(f" · {edition.words.counts(designs)}")], _contents(edition, designs)


def grouped_components(edition: Edition, groups: Mapping[str, Sequence[Design]]) -> Block:
    pictured = 3 if len(groups) * 3 <= MOST_PICTURES else 0
    entries = [
        (
            *_group_text(edition, label, designs),
            [edition.front(design) for design in sample(designs, pictured)],
        )
        for label, designs in groups.items()
    ]

    def each(style: Style, width: float) -> list[list[Strip]]:
        strips = []
        for name, lines, faces in entries:
            boxes = [card_box(face, 2.8 * style.em) for face in faces]
            is_tall = all(face.shape == "rect" and face.height > 1.2 * face.width for face in faces)
            fan = fanned(boxes, 14, 1.5) if is_tall else overlapped(boxes, 0.7)
            picture = within(shrunk(fan, 5.6 * style.em), 5.6 * style.em) if faces else Box()
            strips.append(_entry(style, width, picture, name, lines))
        return strips

    def typeset(style: Style, width: float) -> list[Strip]:
        if width > 33 * style.em and len(entries) > 1:  # short entries stand two abreast
            half = (width - style.em) / 2
            boxes = [within(stacked(entry), half, across=0) for entry in each(style, half)]
            if max(box.height for box in boxes) < 7 * style.em:
                pairs = (beside(boxes[start : start + 2], style.em) for start in range(0, len(boxes), 2))
                return [Strip(pair, 0.75 * style.em, UNWELCOME) for pair in pairs]
        return [strip for entry in each(style, width) for strip in entry]

    return Block(typeset)


def plain_components(edition: Edition, designs: Sequence[Design]) -> Block:
    """Each design with its count: a gallery, or a list where they are too many."""
    faces = [edition.front(design) for design in designs] if len(designs) <= MOST_PICTURES else []
    names = [_counted(edition, design) for design in designs]

    def typeset(style: Style, width: float) -> list[Strip]:
        em = style.em
        if not faces:
            lines = [style.text(name, width, SMALL) for name in names]
            return [Strip(line, (0.1 if index else 0.6) * em) for index, line in enumerate(lines)]
        across = max(1, int(width / ((8.5 if len(faces) <= 12 else 6.6) * em)))
        cell = width / across
        tiles = []
        for face, name in zip(faces, names, strict=True):
            card = shrunk(card_box(face, cell * 0.86), cell * 0.92)
            words = shrunk(
                style.text(name, max(cell * 0.94, min(1.4 * cell, style.longest_word(name, _TILE))), _TILE),
                cell * 0.96,
            )
            tiles.append(within(above([card, words], 0.35 * em, 0.5), cell))
        rows = (beside(tiles[start : start + across]) for start in range(0, len(tiles), across))
        return [Strip(within(row, width), 0.85 * em) for row in rows]

    return Block(typeset, needs=float("inf") if faces else 0)


def card_text(edition: Edition, design: Design) -> list[tuple[str, str]]:
    """What a card says: its rules text, and any other cell that holds a sentence, with its label."""
    if design.kind in ("aid", "board", "die"):  # they explain themselves
        return []
    parts = edition.renderer.parts(design)
    sentences = [(label, cell) for label, cell in parts.notes if len(cell.split()) > 3]
    return [("", parts.text), *sentences] if parts.text else sentences


def glossary(edition: Edition, cards: Mapping[Design, Sequence[tuple[str, str]]]) -> Block:
    """Each card with its labelled texts, in alphabetical order."""
    entries: dict[object, tuple[Design, list[list[Span]]]] = {}
    for design, cells in cards.items():
        texts = [
            [Span(f"{edition.words(label)}: " if label else "", bold=True), *edition.theme.spans(cell)]
            for label, cell in cells
        ]
        if texts:  # cards that differ only in suit or art are explained once
            entries.setdefault((edition.label(design), tuple(cells)), (design, texts))
    ordered = sorted(entries.values(), key=lambda entry: _alphabetical(plain(edition.name(entry[0]))))
    faces = {design: edition.front(design) for design, _ in ordered} if len(ordered) <= MOST_PICTURES else {}

    def typeset(style: Style, width: float) -> list[Strip]:
        size = (4.2 if len(ordered) <= 12 else 3) * style.em
        pictures = {design: card_box(face, size) for design, face in faces.items()}
        widest = max((picture.width for picture in pictures.values()), default=0)
        return [
            strip
            for design, texts in ordered
            for strip in _entry(
                style, width, within(pictures.get(design, Box()), widest), edition.name(design), texts
            )
        ]

    return Block(typeset)


def _alphabetical(name: str) -> list[tuple[str, int]]:
    """`Águila` goes among the As, and `Rat 10` after `Rat 9`."""
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c)
    )
    return [(words, int(number or 0)) for words, number in re.findall(r"(\D*)(\d{0,9})", letters)]
