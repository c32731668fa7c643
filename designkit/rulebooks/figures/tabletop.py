"""A picture of the table in a real game: the shared piles in the middle, and the players round them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from math import ceil

from designkit.engine import Observation
from designkit.engine.places import Place, SeenPile
from designkit.graphics.display_list import Face
from designkit.project.translations import capital
from designkit.rulebooks.figures.sizing import FigureSize
from designkit.rulebooks.figures.spreads import GOLD, card_box, fanned, overlapped
from designkit.rulebooks.layout.blocks import Block, figure
from designkit.rulebooks.layout.boxes import Box, above, beside, in_rows, largest, pad, plate, within
from designkit.rulebooks.layout.style import LABEL, Style
from designkit.rulebooks.narration.book_narrator import BookNarrator
from designkit.text.markup import Span

_MOST_SPREAD = 14  # a larger pile is shown by its top card
_MOST_EMPTY = 3  # more empty places than this, in one area, are left out
_MOST_PILES = 60
_LABEL = replace(LABEL, size=0.76)


@dataclass(frozen=True)
class PileFigure:
    """A pile as it lies. A face is None where a card without a back lies face down."""

    label: str
    layout: str  # hand, row or stack
    faces: Sequence[Face | None]
    count: int
    lit: Collection[int] = ()
    scale: float = 1

    @property
    def breadth(self) -> float:
        """Roughly, in cards."""
        return 1.3 * self.scale + {"hand": 0.3, "row": 1, "stack": 0}[self.layout] * max(0, self.count - 1)


def pile_figure(narrator: BookNarrator, place: Place, pile: SeenPile, shown: bool) -> PileFigure:
    edition = narrator.edition
    spread = len(pile.cards) <= _MOST_SPREAD and place.name not in ("deck", "discard")
    supply = len(pile.cards) > 2 and len(set(pile.cards)) == 1
    is_private = pile.owner is not None and not pile.face_up
    layout = "hand" if spread and is_private else "row" if spread and pile.face_up and not supply else "stack"
    cards = pile.cards[-3:] if layout == "stack" else pile.cards
    designs = [edition.designs[card] if card is not None else None for card in cards]
    faces = [
        (edition.front if shown else edition.renderer.back)(design) if design else None for design in designs
    ]
    is_board = any(design and design.kind == "board" for design in designs)
    return PileFigure(
        capital(narrator.name(place)), layout, faces, len(pile.cards), scale=2 if is_board else 1
    )


def pile_box(pile: PileFigure, style: Style, size: float, width: float) -> Box:
    size *= pile.scale
    blank = Box(size, size * 1.4)
    cards = [
        card_box(face, size, GOLD if index in pile.lit else None)
        if face
        else plate(blank, style.strong, size / 16, style.white)
        for index, face in enumerate(pile.faces)
    ]
    if not cards:
        return plate(blank, None, size / 16, style.strong.lighten(0.35), dashed=True)
    if pile.layout == "hand":
        return fanned(cards, min(8, 40 / len(cards)), 2.5, pile.lit)
    if pile.layout == "row":
        share = (width / cards[0].width - 1) / max(1, len(cards) - 1)
        return overlapped(cards, 1.08 if share > 0.8 else max(0.28, min(share, 0.6)))
    return overlapped(cards, 0.03, 0.025)


def labelled(shown_piles: Sequence[PileFigure], style: Style, size: float, width: float) -> Box:
    """Piles side by side, each over its name."""
    pictures = [
        pile_box(pile, style, size, width * (0.55 if len(shown_piles) > 1 else 1)) for pile in shown_piles
    ]
    level = max((picture.height for picture in pictures), default=0)
    boxes = []
    for pile, picture in zip(shown_piles, pictures, strict=True):
        counted = pile.count > (1 if pile.layout == "stack" else 6)
        text = [Span(f"{pile.label} ({pile.count})" if counted else pile.label)]
        words = style.text(text, max(picture.width + size / 2, style.longest_word(text, _LABEL) + 1), _LABEL)
        boxes.append(above([within(picture, height=level), words], 0.3 * style.em, 0.5))
    return in_rows(boxes, width, size / 3, align=0)


def _pile_figures(narrator: BookNarrator, table: Observation, seat: int | None) -> list[PileFigure]:
    piles = table.piles
    places = [
        place
        for place, pile in piles.items()
        if place.seat == seat
        and narrator.shows(place)
        and (pile.cards or not (place.on or place.name in ("deck", "hand")))
    ]
    if sum(not piles[place].cards for place in places) > _MOST_EMPTY:
        places = [place for place in places if piles[place].cards]
    if seat is None:  # cards join a row at its right-hand end, so that is where the deck lies
        places.sort(
            key=lambda place: ({"deck": 1, "discard": 2}.get(place.name, 0), bool(piles[place].cards))
        )
        places.sort(key=lambda place: not narrator.holds_components(piles[place]))
    return [
        pile_figure(
            narrator, place, piles[place], shown=piles[place].face_up or piles[place].owner == seat == 1
        )
        for place in places[:_MOST_PILES]
    ]


def table_figure(
    narrator: BookNarrator,
    table: Observation,
    players: int,
    clockwise: bool,
    caption: str,
    wanted: FigureSize | None,
) -> Block:
    """The table as the first player knows it."""
    seats = range(1, players + 1)
    shown_piles = {seat: _pile_figures(narrator, table, seat) for seat in (None, *seats)}
    known = {
        place: value for place, value in table.values.items() if place.seat == 1 or "secret" not in place.path
    }
    notes = {seat: narrator.notes(known, seat) for seat in shown_piles}
    far, near = seats[: ceil(players / 2)], seats[ceil(players / 2) :][::-1]
    sides = [far, near] if clockwise else [far[::-1], near[::-1]]

    def picture(style: Style, width: float) -> Box:
        em, width = style.em, max(wanted.width(width), min(width, 12 * style.em)) if wanted else width
        inner = width - 2 * em
        across = min(len(far), 3 if inner < 40 * em else 4)
        cell = (inner - (across - 1) * 0.7 * em) / across - 0.01

        def area(seat: int | None, size: float, room: float) -> Box:
            parts = [style.chip(narrator.spans(narrator.player(seat)))] if seat else []
            parts += [labelled(shown_piles[seat], style, size, room)] if shown_piles[seat] else []
            parts += [style.text(notes[seat], room, _LABEL, style.muted)] if notes[seat] else []
            return above(parts, 0.4 * em, 0.5)

        def side(seats: Sequence[int], size: float) -> Box:
            areas = [
                pad(area(seat, size, cell * 1.3 if across > 1 else cell - em), 0.5 * em, 0.5 * em)
                for seat in seats
            ]
            broad = max([min(cell, 0.6 * inner), *(box.width for box in areas)])
            tall = max((box.height for box in areas), default=0)
            mats = [plate(within(box, broad, tall, down=0), style.white, 0.7 * em) for box in areas]
            rows = [beside(mats[start : start + across], 0.7 * em) for start in range(0, len(mats), across)]
            return above(rows, 0.7 * em, 0.5)

        def whole(size: float) -> Box:
            parts = [side(sides[0], size), area(None, size * 1.25, inner * 1.15), side(sides[1], size)]
            return above([part for part in parts if part.height], 0.9 * em, 0.5)

        box = largest(whole, (5 if wanted else 3.5) * em, inner, min(0.7 * style.tallest, 38 * em))
        return plate(within(pad(box, 0, em), width), style.theme.accent.lighten(0.84), 1.4 * em)

    breadths = {seat: 0.6 + sum(pile.breadth for pile in own) for seat, own in shown_piles.items()}
    widest = max(1.25 * breadths[None], len(far) * max(breadths[seat] for seat in seats))
    return figure(picture, caption, needs=wanted.needs if wanted else 3.1 * widest)
