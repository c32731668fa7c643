"""From events to what people would say was done: which moves belong together, and who made them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, takewhile

from designkit.engine.events import Answered, Changed, Event, Moved, Resolved, Said, TurnBegan
from designkit.engine.places import Place, Seat, SeenCard, Value


@dataclass(frozen=True, slots=True, eq=False)
class Move(Event):
    """Cards that go the same way."""

    seat: int | None  # who moves them; None for what simply happens
    cards: tuple[int | None, ...]
    source: Place | None
    target: Place | None
    face_up: bool
    verb: str


def is_hand(place: Place | None, seat: int | None = None) -> bool:
    """Of this seat, or of any."""
    return bool(place and place.name == "hand" and place.seat and seat in (None, place.seat))


def parts(value: Value) -> list[Value]:
    return [part for each in value for part in parts(each)] if isinstance(value, tuple) else [value]


def is_pass(event: Answered) -> bool:
    return all(part is None for part in parts(event.answer))


def gathered(events: Sequence[Event], turn_of: int | None) -> list[Event]:
    """The events, with a `Move` for each run of cards. A deal round the table is told player by player."""
    moved = [event for event in events if isinstance(event, Moved)]
    givers = {
        each.source.seat for each in moved if each.source and is_hand(each.source) and is_hand(each.target)
    }

    def run(event: Event) -> object:
        if not isinstance(event, Moved):
            return event
        return event.source, event.verb, event.cause if isinstance(event.cause, Resolved) else None

    told: list[Event] = []
    for _, group in groupby(events, run):
        by_target: dict[Place | None, list[Moved]] = {}
        for event in group:
            if isinstance(event, Moved):
                by_target.setdefault(event.target, []).append(event)
            else:
                told.append(event)
        for target, (first, *others) in by_target.items():
            cards = (first.card, *(each.card for each in others))
            seat = _mover(first, turn_of, givers)
            told.append(Move(seat, cards, first.source, target, first.face_up, first.verb, cause=first.cause))
    return told


def _mover(move: Moved, turn_of: int | None, givers: set[int | None]) -> int | None:
    giver, taker = (place.seat if place else None for place in (move.source, move.target))
    acting = move.cause.seat if move.cause and (move.verb or isinstance(move.cause, Resolved)) else turn_of
    if is_hand(move.source):
        return taker if taker and taker == acting and taker not in givers else giver
    if giver and acting not in (giver, taker):
        return taker if is_hand(move.target) else None  # the rules moved it, and not its owner
    return acting if acting in (giver, taker) else taker


def deeds(events: Sequence[Event], turn_of: int | None) -> list[Event]:
    """What is worth a sentence: no changed figure, and no answer that what follows makes evident."""
    kept = [event for event in events if not isinstance(event, Changed | Resolved | TurnBegan)]
    return gathered(list(_without_evident(kept)), turn_of)


def _without_evident(events: Sequence[Event]) -> Iterator[Event]:
    for index, event in enumerate(events):
        if isinstance(event, Answered) and not (index and at_once(events[index - 1], event)):
            after = list(takewhile(lambda each: not isinstance(each, Answered), events[index + 1 :]))
            moves = [each for each in after if isinstance(each, Moved) and each.source is not each.target]
            is_idle = len(event.options) == 1 and is_pass(event)
            is_said = any(isinstance(each, Said) and _names(each, event.answer) for each in after[:1])
            if (
                is_idle
                or is_said
                or all(_is_evident(part, event.seat, moves) for part in parts(event.answer))
            ):
                continue
        yield event


def at_once(event: Event, following: Event) -> bool:
    """Whether two players answer one question, and nothing happens in between."""
    if not (isinstance(event, Answered) and isinstance(following, Answered)):
        return False
    return event.question == following.question and event.seat != following.seat


def _names(said: Said, answer: Value) -> bool:
    if isinstance(answer, SeenCard):
        return SeenCard(answer.design) in said.values
    return isinstance(answer, Seat) and answer in said.values


def _is_evident(part: Value, seat: int, moves: Sequence[Moved]) -> bool:
    places = [place for move in moves for place in (move.source, move.target) if place]
    if isinstance(part, SeenCard):
        return part.design in {move.card for move in moves} | {each.on.design for each in places if each.on}
    if isinstance(part, Seat):
        return part.number != seat and any(place.seat == part.number for place in places)
    if isinstance(part, str):
        is_draw = part.lower() == "draw" and any(place.name == "deck" for place in places)
        return is_draw or any(move.verb == part.lower() for move in moves if move.verb)
    return part in places


def net_changes(events: Sequence[Event]) -> list[Changed]:
    """Each value from its first to its last. A score is left out where another figure says as much."""
    net: dict[Place, Changed] = {}
    for event in events:
        if isinstance(event, Changed) and not event.is_bookkeeping:
            net[event.place] = replace(event, before=net.get(event.place, event).before)
    changes = [each for each in net.values() if each.after != each.before and each.after is not None]

    def figure(change: Changed) -> object:
        return change.place.seat, abs(change.after) if isinstance(change.after, int | float) else None

    figures = {figure(each) for each in changes if each.place.name != "score"}
    return [each for each in changes if each.place.name != "score" or figure(each) not in figures]
