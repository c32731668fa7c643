"""An example of play: some turns of a real game, each told beside the hand that it began with."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from designkit.engine.events import Answered, Moved
from designkit.engine.places import ROOT, Seat
from designkit.rulebooks.figures.tabletop import PileFigure, labelled, pile_box, pile_figure
from designkit.rulebooks.layout.blocks import Block, indented, line_strips
from designkit.rulebooks.layout.boxes import Box, largest, pad, plate, shrunk, within
from designkit.rulebooks.layout.breaks import NEVER, UNWELCOME, Strip
from designkit.rulebooks.layout.style import NAME, SMALL, Style
from designkit.rulebooks.narration.book_narrator import BookNarrator
from designkit.rulebooks.narration.sentences import describe_ending, describe_turn, is_shared
from designkit.simulation.logs.deeds import is_pass
from designkit.simulation.logs.game_log import GameLog, Turn
from designkit.simulation.logs.narrator import Word
from designkit.text.markup import Span

_MOST_SENTENCES = 20  # of one turn
_MOST_PILES = 12


class TurnEntry(NamedTuple):
    title: list[Span]
    hand: PileFigure | None
    text: list[Span]


def interest(turns: Sequence[Turn]) -> float:
    """How much these turns teach: many kinds of decision and move in few steps, and few passes."""
    answers = [event for turn in turns for event in turn.events if isinstance(event, Answered)]
    moves = [event for turn in turns for event in turn.events if isinstance(event, Moved)]
    ways = {(move.source and move.source.name, move.target and move.target.name) for move in moves}
    passed = sum(len(each.options) > 1 and is_pass(each) for each in answers)
    # What happens before a turn's first decision is a step too.
    openings = sum(not isinstance(turn.events[0], Answered) for turn in turns if turn.events)
    kinds = len({each.question for each in answers}) + bool(openings)
    return len(ways) + kinds - 1.5 * passed - 0.2 * (len(answers) + openings)


def example(narrator: BookNarrator, log: GameLog, players: int, first: int, count: int) -> Block:
    """`count` turns from the `first`, or the last ones of a game that is shorter."""
    start = max(0, min(first - 1, len(log.turns) - count))
    entries = [_entry(narrator, log, turn, players) for turn in log.turns[start : start + count]]
    shared = [
        pile_figure(narrator, place, pile, shown=True)
        for place, pile in (log.turns[start].table if log.turns else log.table).piles.items()
        if pile.face_up
        and pile.cards
        and not place.seat
        and narrator.shows(place)
        and not narrator.holds_components(pile)
    ][:_MOST_PILES]

    def typeset(style: Style, width: float) -> list[Strip]:
        em, strips = style.em, []
        if shared:
            room = width - em
            piles = largest(lambda size: labelled(shared, style, size, 1.3 * room), 3.9 * em, room, 20 * em)
            panel = plate(within(pad(piles, 0, 0.7 * em), width), style.tint, 0.7 * em)
            strips.append(Strip(panel, 0.8 * em))
        side = min(0.34 * width, 9.5 * em) if any(entry.hand for entry in entries) else 0
        indent = side + 0.9 * em if side else 0
        for title, hand, text in entries:
            picture = within(shrunk(pile_box(hand, style, 3.3 * em, side), side), side) if hand else Box()
            top, *lines = line_strips(style.lines(text, width - indent, SMALL), 0.1 * em)
            words = [Strip(style.text(title, width - indent, NAME)), replace(top, cost=NEVER), *lines]
            head, *rest = indented(words, picture, indent)
            # The piles stay with the first turn, which is read against them.
            cost = NEVER if shared and len(strips) == 1 else UNWELCOME / 2
            strips.append(replace(head, space=0.9 * em, cost=cost))
            strips += [replace(strip, cost=strip.cost + 2 * UNWELCOME) for strip in rest]
        return strips

    return Block(typeset)


def _entry(narrator: BookNarrator, log: GameLog, turn: Turn, players: int) -> TurnEntry:
    sentences = describe_turn(narrator, turn, players)
    if len(sentences) > _MOST_SENTENCES:
        sentences = [*sentences[: _MOST_SENTENCES - 1], [Word("…")], sentences[-1]]
    if turn is log.turns[-1]:
        sentences += describe_ending(narrator, log.ending)
    elif (seat := log.turns[turn.number].seat) != turn.seat % players + 1 and not is_shared(turn):
        sentences.append(narrator.say("{player} goes next.", player=narrator.player(seat)))
    title = narrator.say("Turn {n}", n=[Word(str(turn.number))])
    text = narrator.spans([word for sentence in sentences for word in (*sentence, Word(" "))])
    if is_shared(turn):
        return TurnEntry(narrator.spans(title), None, text)
    return TurnEntry(
        narrator.spans([*title, Word(" · "), *narrator.player(turn.seat)]), _hand(narrator, turn), text
    )


def _hand(narrator: BookNarrator, turn: Turn) -> PileFigure | None:
    """The player's hand as the turn begins, with the cards that will leave it lit."""
    place = ROOT[Seat(turn.seat)]["hand"]
    pile = turn.table.piles.get(place)
    if not pile or not pile.cards or not narrator.shows(place):
        return None
    hand_figure = pile_figure(narrator, place, pile, shown=True)
    moves = [
        each for each in turn.events if isinstance(each, Moved) and each.source is place is not each.target
    ]
    held, lit = list(pile.cards), []
    for card in (move.card for move in moves if move.card in held):
        lit.append(held.index(card))
        held[lit[-1]] = -1  # so that a second copy lights another
    return replace(hand_figure, lit=lit if hand_figure.layout == "hand" else ())
