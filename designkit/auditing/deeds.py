"""What a card did, told from its player's side, so that one play can be compared with another."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from designkit.engine import Observation
from designkit.engine.events import Answered, Chance, Changed, Event, Moved, Shown, Shuffled
from designkit.engine.places import Place, Position, Seat, SeenCard, Value
from designkit.simulation.logs.narrator import Narrator, plain

Kind = Literal[
    "move",  # cards go from one pile to another
    "pile",  # a pile has more cards or fewer
    "figure",
    "score",
    "state",  # a value that is no number
    "look",
    "shuffle",
    "order",  # of the turns
    "private",  # the rules note something under a private name
    "sets off",
    "allows",
    "forbids",
    "ask",
    "chance",
    "adds",  # to a sum, such as the score
    "end",  # of the game
]
YOU = 0
ANOTHER_RIVAL = 2  # in the shape of a deed that passes between two rivals
NO_PILE = ""


@dataclass(frozen=True, slots=True, eq=False)
class Placed(Moved):
    """Onto a face-down pile."""

    end: str  # "top" or "bottom"


@dataclass(frozen=True, slots=True, eq=False)
class Looked(Shown):
    pile: Place | None


@dataclass(frozen=True)
class Deed:
    kind: Kind
    who: int | None = None  # whose it is: so many seats after the card's player, or None for the table's
    thing: str = ""  # a pile, a figure or a question
    amount: float = 0
    cards: tuple[int, ...] = ()
    to_who: int | None = None
    to_thing: str = ""
    on: Literal["", "this card", "a card"] = ""
    value: str = ""
    level: float | None = None  # what a figure came to

    @property
    def is_effect(self) -> bool:
        return self.kind not in ("ask", "chance", "score")

    @property
    def shape(self) -> "Deed":
        """Without how much, which cards and which rival."""
        who, to_who = (seat and 1 for seat in (self.who, self.to_who))
        to_who = ANOTHER_RIVAL if who and to_who and self.who != self.to_who else to_who
        sign = -1 if self.amount < 0 else 1
        return Deed(self.kind, who, self.thing, sign, (), to_who, self.to_thing, self.on, self.value)


@dataclass(frozen=True)
class Viewpoint:
    narrator: Narrator
    players: int
    seat: int
    design: int | None = None
    copy: int | None = None  # whose own journey is told apart

    def who(self, seat: int | None) -> int | None:
        return None if seat is None else (seat - self.seat) % self.players

    def spot(self, place: Place | None) -> tuple[int | None, str]:
        if place is None:
            return None, NO_PILE
        if place.on:
            return self.who(place.seat), place.name.replace("_", " ") or "card"
        is_by_name = self.narrator.is_card_name(place.path[-1]) and place.parent and place.parent.name
        name = self.narrator.name(place.parent if is_by_name and place.parent else place)
        return self.who(place.seat), re.sub(r" \d+ ", " ", name) if _is_on_item(place) else name

    def deeds(self, events: Sequence[Event]) -> list[Deed]:
        """Like ones are added up, but a gain is not set against a loss."""
        totals: dict[tuple[Deed, bool, object], Deed] = {}
        for deed, holder in self._each(events):
            key = replace(deed, amount=0, cards=(), level=None), deed.amount < 0, holder
            if earlier := totals.get(key):
                deed = replace(deed, amount=earlier.amount + deed.amount, cards=earlier.cards + deed.cards)
            totals[key] = deed
        return list(totals.values())

    def _each(self, events: Sequence[Event]) -> Iterator[tuple[Deed, object]]:
        shuffled = {event.pile for event in events if isinstance(event, Shuffled)}
        items = _come_and_gone(events)
        for item, sign in items:
            yield Deed("state", *self.spot(item.parent), sign), None
        for event in journeys(events):
            match event:
                case Moved(card=int(card)) if event.copy != self.copy:
                    if event.target not in shuffled or not event.source or event.source.name != "discard":
                        end = event.end if isinstance(event, Placed) and event.target not in shuffled else ""
                        yield replace(self.move(event.source, event.target, card), value=end), None
                case Changed() if _came_or_went(event) not in items:
                    if deed := self.change(event.place, event.before, event.after):
                        yield deed, event.place.on or (_is_on_item(event.place) and event.place)
                case Looked(seat=seat, cards=cards):
                    yield Deed("look", self.who(seat), "", len(cards), cards, *self.spot(event.pile)), None
                case Shuffled():
                    yield Deed("shuffle", *self.spot(event.pile)), None
                case Answered() if event.options != (None,):
                    yield Deed("ask", self.who(event.seat), event.question), None
                case Chance():
                    yield Deed("chance"), None

    def ending(self, winners: Collection[int]) -> Deed:
        if self.seat in winners:
            return Deed("end", value="you win")
        return Deed("end", value="a rival wins" if winners else "nobody wins")

    def move(self, source: Place | None, target: Place | None, card: int) -> Deed:
        return Deed("move", *self.spot(source), 1, (card,), *self.spot(target))

    def change(self, place: Place, before: Value, after: Value) -> Deed | None:
        deed = Deed("figure", *self.spot(place))
        if place.on:
            design = place.on.design
            deed = replace(deed, on="this card" if design == self.design else "a card", cards=(design or 0,))
        if isinstance(before, tuple) or isinstance(after, tuple):
            before, after = (len(each) if isinstance(each, tuple) else 0 for each in (before, after))
        elif before is None and not place.on and not isinstance(place.path[-1], Position):
            before = 0
        if isinstance(before, int | float) and isinstance(after, int | float) and not isinstance(after, bool):
            return replace(deed, amount=after - before, level=after) if after != before else None
        return (
            None
            if after is None or after == "" or (before is None and not after)
            else replace(deed, kind="state", value=self._value(after))
        )

    def _value(self, value: Value) -> str:
        if isinstance(value, Seat):
            return "a rival" if self.who(value.number) else "you"
        return "a card" if isinstance(value, SeenCard) else plain(self.narrator.value(value))

    def differences(self, without: Observation, seen: Observation, moved: bool) -> list[Deed]:
        """What a card made of the table. If it `moved`, where it lies itself is left out."""
        deeds = []
        for place, pile in seen.piles.items():
            other = without.piles[place].cards if place in without.piles else []
            if pile.cards != other:
                cards = Counter(card for card in pile.cards if card is not None)
                cards.subtract(card for card in other if card is not None)
                if moved and self.design is not None:
                    cards[self.design] = 0
                if amount := cards.total():
                    which = tuple((+cards if amount > 0 else -cards).elements())
                    deeds.append(Deed("pile", *self.spot(place), amount, which, level=len(pile.cards)))
        before, after = _figures(without), _figures(seen)
        for key in {**after, **before}:
            old, new = (each[key][1] if key in each else None for each in (before, after))
            place = (after.get(key) or before[key])[0]
            if old and new and isinstance(seen.values.get(place), bool):  # summed over the copies
                old, new = int(old) > int(new), int(new) > int(old)  # type: ignore[arg-type]
            if old != new and not (place.on and None in (old, new) and not isinstance(old or new, tuple)):
                deeds += filter(None, [self.change(place, old, new)])
        return deeds


def _is_on_item(place: Place) -> bool:
    """It is kept on one of a list of the rules' own things, such as tokens. Which one does not matter."""
    return any(isinstance(step, Position) for step in place.path[:-1])


def _came_or_went(event: Changed) -> tuple[Place, int] | None:
    match event.place.path, event.place.parent:
        case (*_, Position(), str()), Place() as item if None in (event.before, event.after):
            return item, 1 if event.before is None else -1
    return None


def _come_and_gone(events: Sequence[Event]) -> list[tuple[Place, int]]:
    """Things such as tokens, known by three or more of their attributes appearing or vanishing at once."""
    changes = Counter(_came_or_went(event) for event in events if isinstance(event, Changed))
    return [change for change, count in changes.items() if change and count > 2]


def _figures(table: Observation) -> dict[object, tuple[Place, Value]]:
    """Lists as a whole, and what is kept on a card wherever in its pile that lies."""
    found: dict[object, tuple[Place, Value]] = {}
    for place, value in table.values.items():
        if isinstance(value, Place | SeenCard):
            continue
        whole = place.parent if isinstance(place.path[-1], Position) and place.parent else place
        key = (whole.seat, whole.name, whole.on.design) if whole.on else whole
        earlier = found[key][1] if key in found else None
        if whole is not place:
            value = (*earlier, value) if isinstance(earlier, tuple) else (value,)
        elif isinstance(earlier, int | float) and isinstance(value, int | float):
            value += earlier
        found[key] = whole, value
    return found


def journeys(events: Sequence[Event]) -> list[Event]:
    """A card that was held up between two piles makes one move."""
    joined: list[Event] = []
    held: dict[int | None, int] = {}
    for event in events:
        if isinstance(event, Moved) and event.source is None and event.copy in held:
            at = held.pop(event.copy)
            first = joined[at]
            assert isinstance(first, Moved)
            joined[at] = replace(event, source=first.source)
            continue
        if isinstance(event, Moved) and event.target is None:
            held[event.copy] = len(joined)
        joined.append(event)
    return joined


def ledger(deeds: Sequence[Deed]) -> list[Deed]:
    """Each gain and loss by itself: a move is one pile's loss and another's gain."""
    entries = []
    for deed in deeds:
        if deed.kind == "move":
            entries.append(Deed("pile", deed.who, deed.thing, -deed.amount, deed.cards))
            entries.append(Deed("pile", deed.to_who, deed.to_thing, deed.amount, deed.cards))
        elif deed.kind in ("pile", "figure", "score", "look"):
            entries.append(deed)
    return entries
