"""The events of a game, as far as one reader may see them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from itertools import pairwise
from operator import itemgetter
from typing import Any

from designkit.engine.card import Card
from designkit.engine.discretion import Discretion
from designkit.engine.events import (
    UNNAMED,
    Answered,
    Chance,
    Changed,
    Event,
    Moved,
    Resolved,
    Said,
    Shown,
    Shuffled,
    TurnBegan,
)
from designkit.engine.game import Player, Question
from designkit.engine.match import Match
from designkit.engine.observation import Observation, Walk
from designkit.engine.pile import Pile
from designkit.engine.places import ROOT, OnCard, Place, Position, Seat, SeenCard, Value
from designkit.engine.sight import cards_in
from designkit.engine.value_copies import MISSING, ValueCopy
from designkit.engine.visible_scores import visible_scores

_DRAWS = """
    betavariate binomialvariate choice choices expovariate gammavariate gauss lognormvariate normalvariate
    paretovariate randint random randrange sample triangular uniform vonmisesvariate weibullvariate
"""

_Values = dict[object, tuple[Place, Value]]  # by a key that follows a card wherever it goes


class Log:
    """Make it before the game starts, and call `take` for the events. A match may have several.

    Seat None sees everything. A seat gets no other seat's answer, and no chance but `roll`: it learns of them
    by what they change. Nor does it look at the table then, so their number leaves no trace either.
    With `shown`, a seat sees no other attributes than those and its own.
    `assigned` then names all that the rules may set.
    """

    def __init__(
        self,
        match: Match,
        seat: int | None = None,
        with_scores: bool = False,
        shown: Collection[str] | None = None,
        assigned: Collection[str] = (),
    ) -> None:
        self._assigned = assigned
        self._discretion = None if seat is None or shown is None else Discretion(match, seat, shown)
        self._match, self._seat, self._with_scores = match, seat, with_scores
        self._events: list[Event] = []
        # Made at the next look, when piles have names. Each has the values of its own moment.
        self._waiting: list[tuple[Callable[[], Event | None], ValueCopy]] = []
        self._cause: Resolved | Answered | None = None
        self._piles = {card: card._state.pile for card in match.spec.cards}
        self._asked: dict[Card, tuple[Player, str]] = {}  # who chose it, and with what verb
        self._holders: dict[Place, Card] = {}
        self._walk = self._new_walk()
        self._earlier_places = self._walk.places
        self._values = self._kept_values()
        self.came_from: dict[Card, Pile | None] = {}
        self.scores: list[float | None] = [None] * len(match.players)
        if seat is None and all(log._seat is not None for log in match.logs):
            _hear_chance(match)
        match.logs.append(self)

    @property
    def table(self) -> Observation:
        """As it was at the last `take`."""
        walk = self._walk
        values = {at: each for at, each in walk.values.items() if at.on or not self._is_bookkeeping(at)}
        return Observation(self._seat, self._match.turns, walk.piles, values, [], None, walk.unread)

    @property
    def being_resolved(self) -> int | None:
        """The design of the card whose text is being played, as far as this seat knows."""
        return self._cause.card if isinstance(self._cause, Resolved) else None

    def take(self) -> list[Event]:
        """What has happened since the last call."""
        self._look(at_rest=True)
        self._look_at_scores()
        events, self._events = self._events, []
        return events

    def without_secrets(self) -> AbstractContextManager[None]:
        """Within, the game lacks the attributes that are not shown to this seat."""
        return self._discretion.without_secrets() if self._discretion else nullcontext()

    def scores_with_cards_of(self, seat: int | None) -> list[float | None]:
        """From the attributes that this log's seat sees, and the cards that `seat` does."""
        if self._discretion:
            return self._discretion.scores(self._assigned, seat)
        return visible_scores(self._match, seat)

    # What the engine tells every log

    def turn_began(self, player: Player) -> None:
        self._look(at_rest=True)
        self._look_at_scores()
        self._cause, self._asked = None, {}
        self._add(TurnBegan(self._match.turns, player.seat, self.table))

    def answered(self, question: Question, index: int) -> None:
        player, text, options, about = question
        if self._seat in (None, player.seat):
            self._look(at_rest=True)
            shown = tuple(map(self._walk.show, options))
            resolved = self._cause if isinstance(self._cause, Resolved) else None
            event = Answered(player.seat, text, shown, shown[index], self._walk.show(about), cause=resolved)
            self._events.append(event)
            self._cause = resolved or event
        option = options[index]
        wording = option[0] if isinstance(option, tuple) and option and isinstance(option[0], str) else text
        self.chosen(cards_in(option), player, wording.partition(" ")[0].lower())

    def chosen(self, cards: Iterable[Card], player: Player, verb: str) -> None:
        self._asked |= dict.fromkeys(cards, (player, verb))

    @contextmanager
    def resolving(self, card: Card, player: Player, trigger: str) -> Iterator[None]:
        if not self._knows(card):
            yield
            return
        self._look()
        outer = self._cause
        self._cause = Resolved(player.seat, card._index, trigger, cause=outer)
        self._events.append(self._cause)
        try:
            yield
        finally:
            self._look()
            self._cause = outer

    def moved(self, card: Card, target: Pile | None) -> None:
        source, self._piles[card] = self._piles[card], target
        if source is not target:
            self.came_from[card] = source
        design = card._index if self._knows(card) else None
        chooser, verb = self._asked.pop(card, (None, ""))
        # All see a card being played from a hand, but not why a rival had pointed at one on the table.
        is_plain = chooser and (
            self._seat in (None, chooser.seat) or (source is not None and source.owner is chooser)
        )
        verb = verb if is_plain and design is not None else ""
        face_up = target is not None and target.face_up

        def event() -> Moved | None:
            ends = self._place(source), self._place(target)
            if self._seat is None:
                return Moved(design, *ends, face_up, verb, card._state.number)
            return None if set(ends) <= {None, UNNAMED} else Moved(design, *ends, face_up, verb, None)

        self._wait(event)

    def shuffled(self, cards: list[Any]) -> None:
        def event(pile: Pile) -> Shuffled | None:
            place = self._walk.places.get(id(pile))
            return Shuffled(place or UNNAMED) if place or self._seat is None else None

        if isinstance(cards, Pile):
            self._wait(partial(event, cards))
        else:
            self.chance("shuffle", (), cards)

    def chance(self, method: str, arguments: Sequence[Any], outcome: Any, in_open: bool = False) -> None:
        if self._seat is None or in_open:
            given = [each.copy() if type(each) is list else each for each in (outcome, *arguments)]
            self._wait(
                lambda: Chance(method, tuple(map(self._walk.show, given[1:])), self._walk.show(given[0]))
            )

    def shown(self, player: Player, cards: Iterable[Card]) -> None:
        if self._seat in (None, player.seat) and (designs := tuple(card._index for card in cards)):
            self._wait(partial(Shown, player.seat, designs))

    def played(self, card: Card) -> None:
        """`play_one` or `react` is done with this card. All that it did has been told."""

    def said(self, text: object, values: Sequence[Any]) -> None:
        if not isinstance(text, str):  # no error, since that would end only the games that have a log
            text, values = "{}", [text]
        self._look()
        heard = self._censored(_Overheard(self._match, self._seat, self._holders))
        self._add(Said(text, tuple(map(heard.show, values))))

    # Looking at the table

    def _wait(self, make: Callable[[], Event | None]) -> None:
        self._waiting.append((make, ValueCopy(self._match)))

    def _add(self, event: Event) -> None:
        self._events.append(replace(event, cause=self._cause) if self._cause else event)

    def _is_bookkeeping(self, place: Place) -> bool:
        return place.name.partition(" ")[0] in getattr(self._match.game, "_bookkeeping", ())

    def _knows(self, card: Card) -> bool:
        return self._seat is None or _has_seen(card, 1 << (self._seat - 1))

    def _place(self, pile: Pile | None) -> Place | None:
        if pile is None:
            return None
        return self._walk.places.get(id(pile)) or self._earlier_places.get(id(pile), UNNAMED)

    def _new_walk(self) -> Walk:
        return self._censored(Walk(self._match, self._seat, self._holders))

    def _censored(self, walk: Walk) -> Walk:
        if self._discretion:
            self._discretion.censor(walk, self._holders)
        return walk

    def _look(self, at_rest: bool = False) -> None:
        """A card that lies in no pile has left its last only `at_rest`; until then it may be on its way."""
        for card, pile in self._piles.items() if at_rest else ():
            if card._state.pile is None and pile is not None:
                self.moved(card, None)
        self._earlier_places, self._walk = self._walk.places, self._new_walk()
        waiting, self._waiting = self._waiting, []
        before, self._values = self._values, self._kept_values()
        made = [(event, values) for make, values in waiting if (event := make())]
        changes = list(_changes(before, self._values))
        copies = [*(values for _, values in made), ValueCopy(self._match)] if made and changes else []
        told: list[tuple[int, Event]] = []  # by the number of those events that came first
        for change in changes:
            change = replace(change, is_bookkeeping=True) if self._is_bookkeeping(change.place) else change
            told += self._timed(change, copies) if copies else [(0, change)]
        told += [(at, event) for at, (event, _) in enumerate(made)]
        for _, event in sorted(told, key=itemgetter(0)):
            self._add(event)

    def _timed(self, change: Changed, copies: Sequence[ValueCopy]) -> list[tuple[int, Changed]]:
        """A figure in the steps that it took, and any other value at the moment that it became what it is."""
        key, last = self._key(change.place), len(copies) - 1
        path, card = (key[1], key[0]) if isinstance(key, tuple) else (change.place.path, None)
        course = [each.at(path, card) for each in copies]
        if card is None and course[-1] == change.after and {type(change.before), *map(type, course)} <= {int}:
            steps = enumerate(pairwise([change.before, *course]))
            return [(at, replace(change, before=old, after=new)) for at, (old, new) in steps if old != new]
        while last and course[-1] is not MISSING and course[last - 1] == course[-1]:
            last -= 1
        return [(last, change)]

    def _look_at_scores(self) -> None:
        before = self.scores
        if self._with_scores:
            self.scores = self.scores_with_cards_of(self._seat)
        for seat, (old, new) in enumerate(zip(before, self.scores, strict=True), 1):
            if new is not None and new != old:
                self._add(Changed(ROOT[Seat(seat)]["score"], old, new))

    def _kept_values(self) -> _Values:
        values: _Values = {}
        lists: dict[Place, dict[int, Value]] = {}
        for place, value in self._walk.values.items():
            if isinstance(value, Place):  # a second name for a pile or an object
                continue
            value = SeenCard(value.design) if isinstance(value, SeenCard) else value
            if isinstance(last := place.path[-1], Position) and place.parent:
                lists.setdefault(place.parent, {})[last.index] = value
            else:
                values[self._key(place)] = place, value
        for place, items in lists.items():
            values[self._key(place)] = place, tuple(map(items.get, range(max(items) + 1)))
        return values

    def _key(self, place: Place) -> object:
        holder = place
        while place.on and holder.parent and not isinstance(holder.path[-1], OnCard):
            holder = holder.parent
        card = self._holders.get(holder)
        return place if card is None else (card, place.path[len(holder.path) :])


def _changes(before: _Values, after: _Values) -> Iterator[Changed]:
    for key, (place, new) in after.items():
        old = before[key][1] if key in before else None
        if old == new:
            continue
        if isinstance(old, tuple) and isinstance(new, tuple) and len(old) == len(new):
            items = zip(place.first(len(new)), old, new, strict=False)
            yield from (Changed(*item) for item in items if item[1] != item[2])
        else:
            yield Changed(place, old, new)
    for key, (place, old) in before.items():
        if key not in after and old is not None:
            yield Changed(place, old, None)


def _has_seen(card: Card, bit: int) -> bool:
    state = card._state
    return bool((state.seen_by | (0 if state.pile is None else state.pile._visible_to)) & bit)


class _Overheard(Walk):
    """In a sentence, a card that has just been drawn, and lies in no pile yet, is not in the open."""

    def _card(self, card: Card) -> SeenCard:
        is_known = not self.bit or _has_seen(card, self.bit) or id(card) in self.places
        return SeenCard(card._index if is_known else None)


def _hear_chance(match: Match) -> None:
    """Only this game's generator is wrapped, so that others pay nothing."""
    generator, depth = match.game.random, 0

    def draw(name: str, method: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
        nonlocal depth
        depth += 1  # one method may call another
        try:
            outcome = method(*arguments, **named)
        finally:
            depth -= 1
        for log in () if depth else match.logs:
            log.chance(name, arguments, outcome)
        return outcome

    for name in _DRAWS.split():
        if method := getattr(generator, name, None):
            setattr(generator, name, partial(draw, name, method))
