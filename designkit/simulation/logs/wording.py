"""The parts of a game's log in plain words, for `replay`, `play` and the message of an error in the rules."""

import re
from collections.abc import Sequence

from designkit.simulation.logs.game_log import LoggedPlace, Move, Named, Note, Step

MOST_LISTED = 14
_PARTICIPLE = re.compile(r"\w{3,}ed|won|laid|kept|held|taken|spent|drawn|built|bought|lost|seen|discard")


def needs_the_word_pile(name: str) -> bool:
    """A pile named `won` is "their won pile" in a sentence, and not "their won"."""
    return bool(_PARTICIPLE.fullmatch(name))


def place_words(place: LoggedPlace | None, names: Sequence[str]) -> str:
    if place is None:
        return "no pile"
    words = place.name.replace("_", " ")
    if place.on is not None:
        words = f"{words} on {names[place.on]}"
    return f"seat {place.seat}'s {words}" if place.seat else words


def card_words(cards: Sequence[int | None], names: Sequence[str]) -> str:
    seen = [names[card] for card in cards if card is not None]
    hidden = len(cards) - len(seen)
    if hidden:
        seen.append(f"{hidden} hidden card{'s' * (hidden > 1)}")
    return ", ".join(seen) or "empty"


def option_words(parts: Sequence[Named], names: Sequence[str]) -> str:
    return " + ".join(
        place_words(LoggedPlace(part.text, part.seat, part.card), names) if part.kind == "pile" else part.text
        for part in parts
    )


def decision_words(step: Step, names: Sequence[str]) -> str:
    about = f" ({option_words(step.about, names)})" if step.about else ""
    forced = " (no choice)" if step.options == 1 else ""
    return f"Seat {step.seat}: {step.question}{about}: {option_words(step.answer, names)}{forced}"


def move_words(move: Move, names: Sequence[str]) -> str:
    cards = card_words(move.cards, names) if len(move.cards) <= MOST_LISTED else f"{len(move.cards)} cards"
    if move.source == move.target:
        return f"{cards}: moved within {place_words(move.source, names)}"
    return f"{cards}: {place_words(move.source, names)} -> {place_words(move.target, names)}"


def note_words(note: Note, names: Sequence[str]) -> str:
    return f"{place_words(note.place, names)} = {note.text}"
