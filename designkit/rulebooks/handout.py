"""One PDF to hand to playtesters: how to print and cut, the rules, then the sheets of cards."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import IO

from designkit.graphics.display_list import Bookmark, Page
from designkit.graphics.pdf import Document, DocumentInfo
from designkit.project import Project
from designkit.rulebooks.book import page_format, ruled_page, to_page
from designkit.rulebooks.edition import Edition, sample, span
from designkit.rulebooks.figures.cover import Cover, cover_panel
from designkit.rulebooks.layout import blocks
from designkit.rulebooks.layout.blocks import Block
from designkit.rulebooks.layout.boxes import MM, Box, above, beside, mirrored, shrunk
from designkit.rulebooks.layout.breaks import Frame
from designkit.rulebooks.layout.style import Style
from designkit.rulebooks.layout.tables import table
from designkit.simulation.samples import is_cooperative
from designkit.text.direction import is_mostly_rtl

_GUIDE_PAGES = 2
# The questions of results.csv: those with a short answer, two to a line, and then the comments.
_FACTS = (
    ("Which version did you play?", "How many played?"),
    ("How many minutes did it take?", "Who won? (Seat 1 went first.)"),
    ("The scores, from seat 1 on", "How much fun was it, from 1 to 5?"),
)
_SOLO_FACTS = (
    ("Which version did you play?", "Won or lost?"),
    ("How many minutes did it take?", "How much fun was it, from 1 to 5?"),
    ("Your score",),
)
_TEAM_FACTS = (
    ("Which version did you play?", "How many played?"),
    ("How many minutes did it take?", "Won or lost?"),
    ("Your score", "How much fun was it, from 1 to 5?"),
)
_IF_TEAM = ("If all play as one team: won or lost?",)
_MODE = "Which mode did you play?"
_QUESTIONS = (
    "Which rule was unclear, or had to be looked up?",
    "What was the best moment, and the dullest?",
    "Did any card seem too strong or too weak?",
    "What one thing would you change?",
)
_ASSEMBLY = {
    "parts": "Join the parts of the board as their key shows, and glue the whole to cardboard.",
    "standee": "Fold each standee on its dashes into a triangle, and glue one foot under the other.",
    "stickers": "Stick the faces of each die onto a blank one.",
    "net": "Fold each die on its dashes, and glue the grey tabs inside.",
}


@dataclass(frozen=True)
class Sheets:
    pages: Sequence[Page]
    layout: str  # fronts, duplex or fold
    flip: str  # long or short
    revision: str
    paper: str  # its name
    methods: Collection[str] = ()  # the keys of `_ASSEMBLY` that its components need


def make_handout(
    edition: Edition, paper: tuple[float, float], rules: Sequence[Page], sheets: Sheets
) -> Callable[[IO[bytes]], None]:
    """A function that writes it. Each part begins on new paper, so that backs stay behind their fronts."""
    page_size, words = page_format(paper, booklet=False), edition.words
    rtl = is_mostly_rtl(words("How to print"))  # the guide is in English until it has been translated
    style = Style(edition.theme, 10.5, page_size.frame.height, edition.missing_letters, rtl)
    filler = len(rules) % 2
    first = _GUIDE_PAGES + len(rules) + filler + 1
    guide = _guide(edition, sheets, len(rules), range(first, first + len(sheets.pages)))
    *own, notes = (
        to_page(page_size.with_boxes((0, mirrored(box) if rtl else box)))
        for box in (
            _first_page(edition, guide, style, page_size.frame),
            _form(edition, style, page_size.frame),
            ruled_page(words("Notes"), style, page_size.frame),
        )
    )
    pages = [
        *_bookmarked(words("How to print"), own),
        *_bookmarked(words("Rulebook"), rules),
        *[notes] * filler,
        *_bookmarked(words("Cards"), sheets.pages),
    ]
    title, duplex = f"{edition.title}: {words('Print and play')}", sheets.layout == "duplex"
    return Document(pages, DocumentInfo(title, edition.lang, True, sheets.flip if duplex else None)).write


def _bookmarked(title: str, pages: Sequence[Page]) -> list[Page]:
    return [replace(pages[0], bookmarks=[Bookmark(title), *pages[0].bookmarks]), *pages[1:]]


def _guide(edition: Edition, sheets: Sheets, rules: int, pages: range) -> list[Block]:
    words, spans = edition.words, edition.theme.spans
    cards = words.counts(edition.deck)
    face, sheet_pages = edition.front(edition.cards[0]), span([pages[0], pages[-1]])
    parts = [
        [words("Pages"), words("What they hold")],
        [span([1, _GUIDE_PAGES]), words("This guide, and a form for your comments")],
        [span([_GUIDE_PAGES + 1, _GUIDE_PAGES + rules]), words("Rulebook")],
        [sheet_pages, words("{cards}, revision {revision}", cards=cards, revision=sheets.revision)],
    ]
    stock = "Use **{paper}** paper. For the cards, take the thickest that your printer accepts."
    printing = [
        words(stock, paper=sheets.paper),
        words("Print at **actual size (100%)**, never “fit to page”."),
    ]
    if sheets.layout == "duplex":
        flip = f"Print **on both sides, flipping on the {sheets.flip} edge**"
        both = words(f"{flip}, and each back lands behind its front.")
        printing.append(
            f"{both} "
            + words("For cards without backs, print only the odd pages from {first} on.", first=pages[0])
        )
    else:
        printing.append(words("Print pages {pages} **on one side only**.", pages=sheet_pages))
    trial = "Try one sheet first, and measure a card: it should be **{width} × {height} mm**."
    if edition.cards[0].kind == "card":
        printing.append(words(trial, width=f"{face.width:.4g}", height=f"{face.height:.4g}"))
    cutting = [
        "Fold each sheet along the dashed line, print outwards, and glue the halves together.",
        "With the fronts up, cut along the edges of the cards. A ruler and a craft knife do it best.",
        "Stop each cut short of the paper’s edge, so that the marks stay in place for the next.",
        *(step for method, step in _ASSEMBLY.items() if method in sheets.methods),
        "Count them: you should have **{cards}**.",
    ][sheets.layout != "fold" :]
    tip = words("Thin paper shuffles well in card sleeves, with an ordinary playing card behind it.")

    def steps(texts: list[str]) -> Block:
        return blocks.listing([[blocks.paragraph(spans(text))] for text in texts], 1)

    return [
        blocks.heading(2, spans(words("In this file"))),
        table(parts, [0, 0], edition.theme),
        blocks.heading(2, spans(words("How to print"))),
        steps(printing),
        blocks.heading(2, spans(words("How to cut"))),
        steps([words(step, cards=cards) for step in cutting]),
        blocks.callout("tip", spans(words("Tip")), [blocks.paragraph(spans(tip))]),
    ]


def _first_page(edition: Edition, guide: list[Block], style: Style, frame: Frame) -> Box:
    text = shrunk(blocks.stacked(blocks.nested(guide, style, frame.width)), frame.width, 0.76 * frame.height)
    faces = [edition.front(design) for design in sample(edition.cards, 3)]
    cover = Cover(edition.title, edition.words("Print and play"), faces=faces, pale=edition.ink_saver)
    height = min(frame.height - text.height - 2 * style.em, 0.6 * frame.width)
    return above([cover_panel(cover, style, frame.width, height), text], 2 * style.em, 0.5)


def _facts(project: Project) -> Sequence[Sequence[str]]:
    modes = [mode for mode in project.modes if mode.players[-1] > 1]
    if not modes:
        return _SOLO_FACTS
    told = {is_cooperative(project, mode) for mode in modes}
    return _TEAM_FACTS if told == {True} else _FACTS if told == {False} else (*_FACTS, _IF_TEAM)


def _form(edition: Edition, style: Style, frame: Frame) -> Box:
    words = edition.title, edition.words("After you have played"), edition.version
    title = blocks.heading(1, edition.theme.spans(" · ".join(filter(None, words))))
    head = blocks.stacked(blocks.nested([title], style, frame.width))
    small, half = (
        replace(style, em=0.75 * style.em),
        replace(frame, width=frame.width / 2 - 4 * MM, height=15 * MM),
    )
    modes = edition.project.modes
    asked = _facts(edition.project)
    facts = [beside([ruled_page(edition.words(each), small, half) for each in two], 8 * MM) for two in asked]
    if len(modes) > 1:
        question = f"{edition.words(_MODE)} ({', '.join(edition.words(mode.name) for mode in modes)})"
        facts.insert(1, ruled_page(question, small, replace(half, width=frame.width)))
    top = above([head, *facts], 6 * MM)
    share = replace(frame, height=(frame.height - top.height) / len(_QUESTIONS) - 6 * MM)
    return above([top, *(ruled_page(edition.words(each), small, share) for each in _QUESTIONS)], 6 * MM)
