"""One page that pitches the game to a publisher. What game.toml does not say comes from the rulebook."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, islice, pairwise
from operator import attrgetter

from designkit.engine.places import Place, Value
from designkit.errors import DesignError, place
from designkit.graphics.pdf import DocumentInfo
from designkit.project import Design, pick_players
from designkit.rulebooks import Rulebook
from designkit.rulebooks.book import PageFormat, page_format, to_page
from designkit.rulebooks.edition import Edition, sample
from designkit.rulebooks.figures.cover import Cover, cover_panel
from designkit.rulebooks.figures.sizing import FigureSize
from designkit.rulebooks.figures.spreads import card_box
from designkit.rulebooks.figures.tabletop import table_figure
from designkit.rulebooks.layout import blocks
from designkit.rulebooks.layout.blocks import Block
from designkit.rulebooks.layout.boxes import (
    MM,
    Box,
    above,
    beside,
    in_rows,
    largest,
    mirrored,
    pad,
    plate,
    shrunk,
    within,
)
from designkit.rulebooks.layout.style import NAME, Style, TextStyle, plain
from designkit.rulebooks.manuscript import RulebookText
from designkit.rulebooks.markdown import Passage
from designkit.rulebooks.narration.book_narrator import BookNarrator
from designkit.simulation import samples
from designkit.simulation.rules.card_text import is_stand_in
from designkit.simulation.rules.loading import read_rules
from designkit.simulation.setup import make_setup
from designkit.text.icon_sets import credit_lines
from designkit.text.markup import Span

_HOOK = TextStyle(1.25, 1.38, align=0.5)
_MARGIN = 10 * MM
# Of the text, in points. The first that leaves room for the pictures is taken.
_SIZES = (12, 11.5, 11, 10.5, 10, 9.5, 9, 8.5)
_HOOK_LENGTH, _STEP_LENGTH, _MOST_STEPS = 330, 190, 5
# The rulebook's sections, by their headings.
_TURN = [re.compile(signs, re.IGNORECASE) for signs in (r"\bturno?\b", r"round|ronda|trick|play|juega|jugar")]
_SET_UP = re.compile(r"set(ting)?[ -]?up|prepara|before|e[xj][ae]mpl|first|by turn|winning", re.IGNORECASE)
_NO_HOOK = re.compile(r"set(ting)?[ -]?up|prepara|compon|content|turn", re.IGNORECASE)
_END = re.compile(
    r"^(the )?(end|ending|game end|winning|goal|fin|final|ganar)( (of )?(the game|la partida))?$", re.I
)
_READ_ONLY = (
    "\nVersion {} stays as it was kept, so make the sheet from today's game, or copy the version out."
)
_MISSING = {
    "contact": 'contact = "Your name · you@example.com"',
    "age": 'age = "10+"',
    "minutes": 'minutes = "20–30"',
    "hook": 'hook = "What makes the game special, in a sentence or two."',
    "steps": 'steps = ["Draw a card.", "Play one."]',
}


@dataclass(frozen=True)
class _Pitch:
    cover: Cover
    hook: Sequence[Span]
    sections: Sequence[Sequence[Block]]  # beside the picture, or above it
    table: Block | None
    cards: Sequence[Design]
    contact: str


def make_sell_sheet(edition: Edition, paper: tuple[float, float]) -> Rulebook:
    if (rules := edition.project.rules_path) and is_stand_in(read_rules(edition.project)):
        raise DesignError(
            "These are stand-in rules, so the sell sheet would pitch a game that is not yours.",
            place(rules),
            "Write your own, or make a game from your list and your rules in words: "
            "designkit new NAME --from LIST --rules rules.md",
        )
    size, pitch = page_format(paper, booklet=False), _pitch(edition)
    design = PageFormat(210 * MM, 210 * MM * size.height / size.width)  # laid out as wide as A4, and scaled
    for em in _SIZES:
        page, fits = _page(edition, pitch, em, design.width - 2 * _MARGIN, design.height - 2 * _MARGIN)
        if fits:
            break
    else:
        edition.warn("The sell sheet is crowded. Shorten its hook, steps or features under [rulebook].")
    whole = Box(size.width, size.height, [(_MARGIN, _MARGIN, mirrored(page) if edition.rtl else page)])
    whole = replace(whole, scale=size.width / design.width)
    title = f"{edition.title}: {edition.words('Sell sheet')}"
    return Rulebook([to_page(whole)], DocumentInfo(title, edition.lang, False, None), 1)


def _pitch(edition: Edition) -> _Pitch:
    project, words, spans = edition.project, edition.words, edition.theme.spans
    given, book = project.rulebook, RulebookText(edition, words_only=True)
    passages = {(each.heading, each.plain): each for each in book.passages()}  # modes may share their rules
    chapters = [list(group) for _, group in groupby(passages.values(), attrgetter("heading"))]
    hook = spans(words(given["hook"])) if "hook" in given else _hook(chapters)

    def listed(texts: Iterable[Sequence[Span]], first: int | None = None) -> list[Block]:
        items = [[blocks.paragraph(text)] for text in texts]
        return [blocks.listing(items, first)] if items else []

    steps = listed((spans(re.sub(r"^\d\d?[.)] +", "", words(step))) for step in given.get("steps", ())), 1)
    if "steps" not in given:
        turn = _turn(edition, chapters)
        if "hook" not in given and turn and turn[0].plain == "".join(span.text for span in hook):
            hook = []  # the sheet would say it twice
        for kind, group in groupby(turn, attrgetter("kind")):
            texts = [_cut(each.spans, _STEP_LENGTH) for each in group]
            first = 1 if kind == "ordered_list" else None
            steps += map(blocks.paragraph, texts) if kind == "paragraph" else listed(texts, first)
    found = {**given, "hook": hook, "steps": steps, "minutes": book.time.on_cover()}
    kept = _READ_ONLY.format(project.version) if project.unpacked else ""
    if lines := "\n".join(line for key, line in _MISSING.items() if not found.get(key)):
        edition.warn(
            f"A publisher will look for more. In game.toml, under a line [rulebook], add:\n{lines}{kept}"
        )
    if not any(mode.players_stated for mode in project.modes):
        edition.warn(
            f"The sheet does not say how many play. At the top of game.toml, add: players = [2, 4]{kept}"
        )
    named = plain(book.reader.titled(book.text)[0])
    if named and plain(spans(edition.title)).casefold() not in named.casefold():
        edition.warn(
            f"The sheet calls the game “{edition.title}”, but the rulebook's cover says “{named}”. "
            f"The sheet's name is the title at the top of game.toml.{kept}"
        )
    parts = {
        "How it plays": steps,
        "How it ends": [] if "steps" in given else _ending(chapters, hook),
        "Why it stands out": listed(spans(words(each)) for each in given.get("features", ())),
        "Components": listed(_components(edition)),
    }
    sections = [[blocks.heading(2, spans(words(title))), *part] for title, part in parts.items() if part]
    cover, table = book.cover(), _table(edition) if project.has_rules else None
    cover = replace(cover, kind="", credits="", badges=cover.badges[:-1], pale=False)
    shown = {face.key for face in cover.faces}
    others = [design for design in edition.cards if edition.front(design).key not in shown]
    cards = sample(others if len(others) > 8 else edition.cards, 6 if table else 9)
    return _Pitch(cover, hook, sections, table, cards, given.get("contact", ""))


def _table(edition: Edition) -> Block:
    """After two rounds, without empty places and the rules' own counters."""
    mode = edition.project.modes[0]
    players = pick_players(mode)
    turns = 2 * max(players, 3) + 1
    log = samples.sample_game(make_setup(edition.project, mode, players), mode, turns=turns)
    table = (
        log.turns[-1 if len(log.turns) == turns else len(log.turns) // 2].table if log.turns else log.table
    )
    piles = {place: pile for place, pile in table.piles.items() if pile.cards}
    own = {place: value for place, value in table.values.items() if place.seat and not place.on}
    values: dict[Place, Value] = {
        place: value for place, value in own.items() if value and not isinstance(value, str)
    }
    narrator = BookNarrator(edition, ())
    return table_figure(narrator, replace(table, piles=piles, values=values), players, True, "", FigureSize())


def _sentences(chapter: Sequence[Passage]) -> list[Passage]:
    return [each for each in chapter if each.kind == "paragraph" and each.plain.endswith((*".!?。",))]


def _hook(chapters: Sequence[Sequence[Passage]]) -> list[Span]:
    """The rulebook's opening, with the sentence in bold that says how to win."""
    opening = _sentences(chapters[0]) if chapters else []
    if not opening or _NO_HOOK.search(opening[0].heading):
        return []
    goal = (span for each in _goal(chapters) for span in (Span("\n"), *each.spans))
    return [*_cut(opening[0].spans, _HOOK_LENGTH), *goal]


def _goal(chapters: Sequence[Sequence[Passage]]) -> list[Passage]:
    """The opening's sentence in bold, if it has one."""
    opening = _sentences(chapters[0]) if chapters and not _NO_HOOK.search(chapters[0][0].heading) else []
    return [each for each in opening[1:] if each.spans[0].bold][:1]


def _turn(edition: Edition, chapters: Sequence[Sequence[Passage]]) -> list[Passage]:
    """The rulebook's section on a turn, to the end of its first list; or else the rules' docstring."""
    for signs in _TURN:
        for chapter in (
            c for c in chapters if signs.search(c[0].heading) and not _SET_UP.search(c[0].heading)
        ):
            groups = [
                list(group)
                for _, group in groupby((p for p in chapter if p.kind != "aside"), attrgetter("kind"))
            ]
            at = next((at for at, group in enumerate(groups) if group[0].kind != "paragraph"), None)
            if at is not None:
                return [*(groups[0][-1:] if at else ()), *groups[at][:_MOST_STEPS]]
            if sentences := _sentences(chapter):
                return sentences[:3]
    project = edition.project
    paragraphs = samples.describe(project, project.modes[0]).split("\n\n") if project.has_rules else []
    texts = (" ".join(edition.words(each).split()) for each in paragraphs[:2] if each)
    return [Passage("", edition.theme.spans(text), "paragraph") for text in texts]


def _ending(chapters: Sequence[Sequence[Passage]], hook: Sequence[Span]) -> list[Block]:
    """Unless the hook says the same."""
    found = (each for chapter in chapters if _END.search(chapter[0].heading) for each in _sentences(chapter))
    goal = (each for each in _goal(chapters) if re.search(r"(?i)\b(wins?|winner|ganan?|ganar)\b", each.plain))
    said = "".join(span.text for span in hook)
    first = islice(chain(found, goal), 1)
    return [blocks.paragraph(_cut(each.spans, _HOOK_LENGTH)) for each in first if each.plain not in said]


def _cut(spans: Sequence[Span], most: int) -> list[Span]:
    """As many whole sentences as fit, and at least one."""
    text = "".join(span.text for span in spans)
    ends = [found.end() for found in re.finditer(r"[.!?](?=\s+[^\sa-z]|\s*$)|。", text)] or [len(text)]
    left, kept = max((end for end in ends if end <= most), default=ends[0]), []
    for span in spans:
        if left > 0:
            kept.append(span._replace(text=span.text[:left]))
        left -= len(span.text)
    return kept


def _components(edition: Edition) -> list[list[Span]]:
    """A line for each kind. A publisher counts different designs too, since each needs art."""
    lines = []
    for kind in dict.fromkeys(design.kind for design in edition.deck):
        designs = [design for design in edition.deck if design.kind == kind]
        face, line = edition.front(designs[0]), [Span(edition.words.counts(designs), bold=True)]
        if len({(each.width, each.height) for each in map(edition.front, designs)}) == 1:
            sides = dict.fromkeys(f"{round(side, 1):g}" for side in (face.width, face.height))
            line.append(Span(", " + f"{' × '.join(sides)} mm".replace(" ", "\xa0")))
        if kind == "card" and 1 < len(designs) < sum(design.count for design in designs):
            line.append(Span(", " + edition.words("{n} different", n=len(designs)).replace(" ", "\xa0")))
        lines.append(line)
    return lines


def _page(edition: Edition, pitch: _Pitch, em: float, width: float, height: float) -> tuple[Box, bool]:
    """And whether the text leaves the pictures enough room."""
    style = Style(edition.theme, em, height, edition.missing_letters, edition.rtl)
    gap, column = 5 * MM, 0.39 * width
    hook = [within(style.text(pitch.hook, 0.94 * width, _HOOK), width)] if pitch.hook else []
    text = blocks.stacked(blocks.nested([*chain(*pitch.sections)], style, column))
    foot = _foot(edition, pitch, style, width)
    room = height - sum(box.height + gap for box in (*hook, *foot)) - gap
    head, row = 0.225 * height, []
    if pitch.table:
        row = [_cards(edition, pitch.cards, width, 0.16 * height, 1)]
        room -= row[0].height + gap
    fits, tall = text.height <= room - head, max(room - head, 0.2 * height)
    tint = style.theme.accent.lighten(0.84)
    if text.height < 0.45 * tall and len(pitch.sections) < 3:  # too little to fill a column
        column = (width + gap) / len(pitch.sections) - gap
        text = beside([blocks.stacked(blocks.nested(each, style, column)) for each in pitch.sections], gap)
        picture = _picture(edition, pitch, style, width, tall - text.height - gap)
        picture = within(picture, height=room - 0.3 * height - text.height - gap)
        middle = above([text, plate(picture, tint, 13)], gap)
    else:
        text = within(shrunk(text, column, tall), column, across=0)
        picture = _picture(edition, pitch, style, width - column - 1.4 * gap, tall)
        middle = beside([plate(within(picture, height=text.height), tint, 13), text], 1.4 * gap)
    panel = cover_panel(pitch.cover, style, width, max(head, min(room - middle.height, 0.3 * height)))
    parts = [panel, *hook, middle, *row, *foot]
    spare = (height - sum(box.height for box in parts)) / (len(parts) - 1)
    return shrunk(above(parts, max(spare, gap), 0.5), width, height), fits


def _picture(edition: Edition, pitch: _Pitch, style: Style, width: float, height: float) -> Box:
    """The game laid out; or its cards, if it has no rules to lay it out by."""
    if pitch.table:
        small = replace(style, em=9.5, tallest=(height - 22) / 0.7)
        return within(shrunk(blocks.stacked(pitch.table.typeset(small, width)), width, height), width)
    grids = (_cards(edition, pitch.cards, width - 8 * MM, height - 8 * MM, rows) for rows in (1, 2, 3))
    return within(pad(max(grids, key=lambda grid: grid.width * grid.height), 0, 4 * MM), width)


def _cards(edition: Edition, designs: Sequence[Design], width: float, height: float, rows: int) -> Box:
    faces, across = [edition.front(design) for design in designs], -(-len(designs) // rows)
    rows = -(-len(faces) // across)
    starts = [-(-len(faces) * row // rows) for row in range(rows + 1)]  # seven are 3, 2 and 2

    def laid(size: float) -> Box:
        boxes = [card_box(face, size) for face in faces]
        lines = [in_rows(boxes[start:end], 1e6, 2.5 * MM) for start, end in pairwise(starts)]
        return above(lines, 2.5 * MM, 0.5)

    return largest(laid, min((width - (across - 1) * 2.5 * MM) / across, 63 * MM), width, height)


def _foot(edition: Edition, pitch: _Pitch, style: Style, width: float) -> list[Box]:
    parts, em = [], style.em
    if pitch.contact:
        name = style.text(edition.words("Contact"), kind=replace(NAME, size=1.3, colour="white"))
        kind = TextStyle(1.1, 1.3, 500, "white")
        line = beside([name, style.text([Span(pitch.contact)], width - name.width - 4 * em, kind)], em, 0.5)
        parts.append(plate(within(pad(line, em, 0.6 * em), width), style.strong, 12))
    if credits := " ".join(credit_lines(edition.theme.credits, edition.words)):
        parts.append(style.text([Span(credits)], width, TextStyle(0.6, 1.2, colour="muted", align=0.5)))
    return [above(parts, 0.3 * em, 0.5)] if parts else []
