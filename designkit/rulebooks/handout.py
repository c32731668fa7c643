"""One PDF to hand to playtesters: how to print and cut, the rules, then the sheets of cards."""

import io
from dataclasses import dataclass, replace

from pypdf import PdfReader, PdfWriter
from pypdf.generic import NameObject

from designkit.graphics.pdf import new_canvas
from designkit.rulebooks.book import page_format, ruled_page
from designkit.rulebooks.edition import Edition, sample, span
from designkit.rulebooks.figures.cover import Cover, cover_panel
from designkit.rulebooks.layout import blocks
from designkit.rulebooks.layout.blocks import Block
from designkit.rulebooks.layout.boxes import MM, Box, above, draw_box, shrunk
from designkit.rulebooks.layout.breaks import Frame
from designkit.rulebooks.layout.style import Style
from designkit.rulebooks.layout.tables import table

_GUIDE_PAGES = 2
_QUESTIONS = (
    "How many played, for how long, and who won?",
    "Which rule was unclear, or had to be looked up?",
    "What was the best moment, and the dullest?",
    "Did any card seem too strong or too weak?",
    "What one thing would you change?",
)


@dataclass(frozen=True)
class Sheets:
    pdf: bytes
    layout: str  # fronts, duplex or fold
    flip: str  # long or short
    revision: str
    paper: str  # its name


def handout_pdf(edition: Edition, paper: tuple[float, float], rulebook: bytes, sheets: Sheets) -> bytes:
    """Each part begins on a new piece of paper, so that two-sided printing keeps backs behind fronts."""
    leaf, words = page_format(paper, booklet=False), edition.words
    style = Style(edition.theme, 10.5, leaf.frame.height)
    rules, cards = PdfReader(io.BytesIO(rulebook)), PdfReader(io.BytesIO(sheets.pdf))
    filler = len(rules.pages) % 2
    first = _GUIDE_PAGES + len(rules.pages) + filler + 1
    guide = _guide(edition, sheets, len(rules.pages), range(first, first + len(cards.pages)))

    file = io.BytesIO()
    canvas = new_canvas(file, (leaf.width, leaf.height))
    for page in (
        _first_page(edition, guide, style, leaf.frame),
        _form(edition, style, leaf.frame),
        ruled_page(words("Notes"), style, leaf.frame),
    ):
        draw_box(canvas, leaf.holding((0, page)), 0, leaf.height)
        canvas.showPage()
    canvas.save()
    own = PdfReader(file)

    writer = PdfWriter()
    writer.append(own, outline_item=words("How to print"), pages=(0, _GUIDE_PAGES))
    writer.append(rules, outline_item=words("Rulebook"))
    if filler:
        writer.add_page(own.pages[_GUIDE_PAGES])
    writer.append(cards, outline_item=words("Cards"))
    writer.add_metadata({"/Title": f"{edition.title}: {words('Print and play')}"})
    preferences = writer.create_viewer_preferences()
    preferences[NameObject("/PrintScaling")] = NameObject("/None")
    if sheets.layout == "duplex":
        preferences[NameObject("/Duplex")] = NameObject(f"/DuplexFlip{sheets.flip.title()}Edge")
    writer.write(joined := io.BytesIO())
    return joined.getvalue()


def _guide(edition: Edition, sheets: Sheets, rules: int, pages: range) -> list[Block]:
    words, spans = edition.words, edition.theme.spans
    cards = edition.so_many_cards(sum(design.count for design in edition.deck))
    face, sheet_pages = edition.front(edition.deck[0]), span([pages[0], pages[-1]])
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
    printing.append(words(trial, width=f"{face.width:.4g}", height=f"{face.height:.4g}"))
    cutting = [
        "Fold each sheet along the dashed line, print outwards, and glue the halves together.",
        "With the fronts up, cut along the edges of the cards. A ruler and a craft knife do it best.",
        "Stop each cut short of the paper’s edge, so that the marks stay in place for the next.",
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
    faces = [edition.front(design) for design in sample(edition.deck, 3)]
    cover = Cover(edition.title, edition.words("Print and play"), faces=faces, pale=edition.ink_saver)
    height = min(frame.height - text.height - 2 * style.em, 0.6 * frame.width)
    return above([cover_panel(cover, style, frame.width, height), text], 2 * style.em, 0.5)


def _form(edition: Edition, style: Style, frame: Frame) -> Box:
    title = blocks.heading(1, edition.theme.spans(edition.words("After you have played")))
    head = blocks.stacked(blocks.nested([title], style, frame.width))
    share = replace(frame, height=(frame.height - head.height) / len(_QUESTIONS) - 6 * MM)
    small = replace(style, em=0.75 * style.em)
    return above(
        [head, *(ruled_page(edition.words(question), small, share) for question in _QUESTIONS)], 6 * MM
    )
