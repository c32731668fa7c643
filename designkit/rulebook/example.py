"""An example of play: some turns of a real game, each told beside the hand that it began with."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from designkit.draw import Span
from designkit.lab.story import Story, TableView, Turn
from designkit.rulebook.blocks import Block, indented, line_strips
from designkit.rulebook.boxes import Box, largest, pad, plate, shrunk, within
from designkit.rulebook.breaks import NEVER, UNWELCOME, Strip
from designkit.rulebook.edition import Edition
from designkit.rulebook.narration import Narrator
from designkit.rulebook.style import NAME, SMALL, Style
from designkit.rulebook.tabletop import Heap, heap_box, heap_of, labelled

_MOST_SENTENCES = 14  # of one turn


def interest(turns: Sequence[Turn]) -> float:
    """How much these turns teach: many kinds of decision and move, and few chances passed up."""
    steps = [step for turn in turns for step in turn.steps]
    ways = {
        (move.source and move.source.name, move.target and move.target.name)
        for step in steps
        for move in step.moves
    }
    passed = sum(step.options > 1 and all(part.kind == "nothing" for part in step.answer) for step in steps)
    questions = {step.question for step in steps}
    return (
        len(ways)
        + len(questions)
        - 1.5 * passed
        - 0.3 * max(0, len(steps) - len(turns) * len(questions) / 2 - 2)
    )


def example(
    edition: Edition, narrator: Narrator, story: Story, players: int, first: int, count: int
) -> Block:
    """`count` turns from the `first`, or the last ones of a game that is shorter."""
    played = [turn for turn in story.turns if turn.number]
    start = max(0, min(first - 1, len(played) - count))
    turns = played[start : start + count]
    tables = [story.table, *(turn.table for turn in played)][start:]
    shared = [
        heap_of(edition, narrator, pile, shown=True)
        for pile in tables[0].piles
        if pile.face_up and pile.cards and not pile.place.seat and narrator.shows(pile.place)
    ][:12]
    following = {turn.number: later.seat for turn, later in pairwise(played)}
    entries = []
    # Scores before the first turn are not known: where all differ from 0 after it, they began so.
    opening = [turn.scores if all(turn.scores) else (0,) * len(turn.scores) for turn in played[:1]]
    scores = [*opening, *(turn.scores for turn in played)][start:]
    for turn, table, before in zip(turns, tables, scores, strict=False):
        sentences = narrator.turn(turn, before)
        if len(sentences) > _MOST_SENTENCES:
            sentences = [*sentences[: _MOST_SENTENCES - 1], [Span("…")], sentences[-1]]
        if turn is played[-1] and story.reason:
            sentences.append(narrator.ending(story))
        elif (seat := following.get(turn.number)) and seat != turn.seat % players + 1:
            sentences.append(narrator.goes_next(seat))
        title = edition.words("Turn {n}", n=turn.number)
        text = [span for sentence in sentences for span in (*sentence, Span(" "))]
        entries.append((title, _hand(edition, narrator, turn, table), text))

    def typeset(style: Style, width: float) -> list[Strip]:
        em, strips = style.em, []
        if shared:
            piles = largest(
                lambda size: labelled(shared, style, size, width - em), 3.9 * em, width - em, 20 * em
            )
            strips.append(
                Strip(plate(within(pad(piles, 0, 0.7 * em), width), style.tint, 0.7 * em), 0.8 * em)
            )
        side = min(0.34 * width, 9.5 * em) if any(hand for _, hand, _ in entries) else 0
        indent = side + 0.9 * em if side else 0
        for title, hand, text in entries:
            picture = within(shrunk(heap_box(hand, style, 3.3 * em, side), side), side) if hand else Box()
            top, *lines = line_strips(style.lines(text, width - indent, SMALL), 0.1 * em)
            words = [Strip(style.text(title, width - indent, NAME)), replace(top, cost=NEVER), *lines]
            head, *rest = indented(words, picture, indent)
            strips += [replace(head, space=0.9 * em, cost=UNWELCOME / 2), *rest]
        return strips

    return Block(typeset)


def _hand(edition: Edition, narrator: Narrator, turn: Turn, table: TableView) -> Heap | None:
    """The player's hand as the turn begins, with the cards that will leave it lit."""
    pile = next(
        (pile for pile in table.piles if (pile.place.name, pile.place.seat) == ("hand", turn.seat)), None
    )
    if not pile or not pile.cards or not narrator.shows(pile.place):
        return None
    heap = heap_of(edition, narrator, pile, shown=True)
    leaving = [
        card for step in turn.steps for move in step.moves if move.source == pile.place for card in move.cards
    ]
    lit = {pile.cards.index(card) for card in leaving if card in pile.cards}
    return replace(heap, lit=lit if heap.layout == "hand" else ())
