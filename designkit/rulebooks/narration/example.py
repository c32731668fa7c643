"""An example of play: some turns of a real game, each told beside the hand that it began with."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from designkit.rulebooks.figures.tabletop import PileFigure, labelled, pile_box, pile_figure
from designkit.rulebooks.layout.blocks import Block, indented, line_strips
from designkit.rulebooks.layout.boxes import Box, largest, pad, plate, shrunk, within
from designkit.rulebooks.layout.breaks import NEVER, UNWELCOME, Strip
from designkit.rulebooks.layout.style import NAME, SMALL, Style
from designkit.rulebooks.narration.names import GameNames, Phrase
from designkit.rulebooks.narration.sentences import describe_ending, describe_turn, is_shared
from designkit.simulation.logs.game_log import GameLog, LoggedPlace, TableView, Turn
from designkit.text.markup import Span

_MOST_SENTENCES = 20  # of one turn
_MOST_PILES = 12


class TurnEntry(NamedTuple):
    title: Phrase
    hand: PileFigure | None
    text: Phrase


def interest(turns: Sequence[Turn]) -> float:
    """How much these turns teach: many kinds of decision and move in few steps, and few passes."""
    steps = [step for turn in turns for step in turn.steps]
    moves = [move for step in steps for move in step.moves]
    ways = {(move.source and move.source.name, move.target and move.target.name) for move in moves}
    passed = sum(step.options > 1 and all(part.kind == "nothing" for part in step.answer) for step in steps)
    return len(ways) + len({step.question for step in steps}) - 1.5 * passed - 0.2 * len(steps)


def example(names: GameNames, log: GameLog, players: int, first: int, count: int) -> Block:
    """`count` turns from the `first`, or the last ones of a game that is shorter."""
    played = [turn for turn in log.turns if turn.number]
    start = max(0, min(first - 1, len(played) - count))
    tables = [log.table, *(turn.table for turn in played)]
    shown = range(start, min(start + count, len(played)))
    entries = [_entry(names, log, played, index, tables[index], players) for index in shown]
    shared = [
        pile_figure(names, pile, shown=True)
        for pile in tables[start].piles
        if pile.face_up
        and pile.cards
        and not pile.place.seat
        and names.shows(pile.place)
        and not names.holds_components(pile)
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


def _entry(
    names: GameNames, log: GameLog, played: Sequence[Turn], index: int, table: TableView, players: int
) -> TurnEntry:
    turn = played[index]
    # Scores before the first turn are not known. Where none is 0 after it, they are taken to have begun so.
    opening = turn.scores if all(turn.scores) else (0,) * players
    sentences = describe_turn(names, turn, table, played[index - 1].scores if index else opening)
    if len(sentences) > _MOST_SENTENCES:
        sentences = [*sentences[: _MOST_SENTENCES - 1], [Span("…")], sentences[-1]]
    if index + 1 == len(played):
        sentences += describe_ending(names, log) if log.reason else []
    elif (seat := played[index + 1].seat) != turn.seat % players + 1 and not is_shared(turn):
        sentences.append(names.say("{player} goes next.", player=names.player(seat)))
    title = names.say("Turn {n}", n=[Span(str(turn.number))])
    text = [span for sentence in sentences for span in (*sentence, Span(" "))]
    if is_shared(turn):
        return TurnEntry(title, None, text)
    return TurnEntry([*title, Span(" · "), *names.player(turn.seat)], _hand(names, turn, table), text)


def _hand(names: GameNames, turn: Turn, table: TableView) -> PileFigure | None:
    """The player's hand as the turn begins, with the cards that will leave it lit."""
    place = LoggedPlace("hand", turn.seat)
    pile = next((pile for pile in table.piles if pile.place == place), None)
    if not pile or not pile.cards or not names.shows(place):
        return None
    hand_figure = pile_figure(names, pile, shown=True)
    moves = [move for step in turn.steps for move in step.moves if move.source == place != move.target]
    held, lit = list(pile.cards), []
    for card in (card for move in moves for card in move.cards if card in held):
        lit.append(held.index(card))
        held[lit[-1]] = -1  # so that a second copy lights another
    return replace(hand_figure, lit=lit if hand_figure.layout == "hand" else ())
