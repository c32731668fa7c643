"""A game told in the terminal."""

from collections.abc import Sequence

from designkit.results import GameEnding
from designkit.simulation.logs.game_log import GameLog, Named, Step, TableView
from designkit.simulation.logs.wording import (
    card_words,
    decision_words,
    move_words,
    note_words,
    option_words,
    place_words,
)

MOST_SHOWN = 12  # of a shared pile's cards, when a person is asked


def game_ending(log: GameLog) -> GameEnding:
    return {
        "turns": log.turns[-1].number if log.turns else 0,
        "ending": log.reason or None,
        "winners": list(log.winners),
        "scores": list(log.scores),
    }


def story_lines(story: GameLog) -> list[str]:
    names = story.names
    lines = []
    for turn in story.turns[:1]:
        if not turn.number:
            lines += ["Set-up", *(line for step in turn.steps for line in step_lines(step, names)), ""]
    lines += ["After set-up (each pile from bottom to top)", *table_lines(story.table, names)]
    for turn in story.turns:
        if turn.number:
            lines += ["", f"Turn {turn.number}, seat {turn.seat}"]
            lines += [line for step in turn.steps for line in step_lines(step, names)]
    return lines + ending_lines(story)


def step_lines(step: Step, names: Sequence[str]) -> list[str]:
    lines = [f"  {decision_words(step, names)}"] if step.question is not None else []
    lines += [f"      {move_words(move, names)}" for move in step.moves]
    if notes := [note_words(note, names) for note in step.changes if note.kind != "nothing"]:
        lines.append(f"      {'; '.join(notes)}")
    return lines


def table_lines(table: TableView, names: Sequence[str], most: int | None = None) -> list[str]:
    lines = []
    for pile in table.piles:
        cards = pile.cards
        below = len(cards) - most if most and not pile.place.seat and any(c is not None for c in cards) else 0
        shown = (
            f"{below} more, then {card_words(cards[below:], names)}"
            if below > 0
            else card_words(cards, names)
        )
        if cards or not pile.place.seat:
            lines.append(f"  {place_words(pile.place, names)}: {shown}")
    if notes := [note_words(note, names) for note in table.notes if note.kind != "nothing"]:
        lines.append(f"  {'; '.join(notes)}")
    return lines


def question_lines(
    table: TableView,
    question: str,
    options: Sequence[Sequence[Named]],
    about: Sequence[Named],
    seat: int,
    names: Sequence[str],
) -> list[str]:
    asked = f"{question} ({option_words(about, names)})" if about else question
    choices = [f"  {number}. {option_words(option, names)}" for number, option in enumerate(options, 1)]
    return ["", "On the table", *table_lines(table, names, MOST_SHOWN), "", f"Seat {seat}: {asked}", *choices]


def ending_lines(story: GameLog) -> list[str]:
    if not story.reason:
        return []
    seats = " and ".join(map(str, story.winners))
    won = (
        f"Seats {seats} win."
        if len(story.winners) > 1
        else f"Seat {seats} wins."
        if seats
        else "Nobody wins."
    )
    scores = [f"seat {seat}: {score:g}" for seat, score in enumerate(story.scores, 1) if score is not None]
    return ["", f"The end: {story.reason}. {won}", *([f"Scores: {', '.join(scores)}"] if scores else [])]
