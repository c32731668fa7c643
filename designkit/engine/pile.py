"""Piles. Every way to change one notes who saw the card move, and whether it was a blind draw."""

from __future__ import annotations

from collections.abc import Iterable
from copy import deepcopy
from itertools import takewhile
from typing import TYPE_CHECKING, Any, Self, SupportsIndex

from designkit.engine.card import Card

if TYPE_CHECKING:
    from array import array

    from designkit.engine.game import Player
    from designkit.engine.match import Match
    from designkit.engine.places import SeenPile

EVERYONE = -1

_append, _pop, _remove = list.append, list.pop, list.remove

# [card, the pile that it entered, the match, decisions made before it left]. The pile stays None unless
# the draw was blind. A plain list, because one is made for every card dealt.
Draw = list[Any]


class Shuffle:
    """Cards that lie in a random order, and the order in which they have left it."""

    __slots__ = ("cards", "draws", "known", "match", "sources")

    def __init__(self, cards: Iterable[Card], match: Match, mixed: bool) -> None:
        """`mixed` is for a true shuffle, after which nobody knows the cards, and not for a part of one."""
        self.cards = list(cards)
        self.draws: list[Draw] = []
        self.sources: set[tuple[int, int]] = set()  # the cards' earlier shuffles, and who knew them then
        self.match = match
        match.shuffles.append(self)
        shuffle_id = len(match.shuffles)
        known = EVERYONE
        for card in self.cards:
            state = card._state
            if state.shuffle is not None:
                unshuffle(card)
            state.shuffle = self
            if mixed:
                if state.shuffle_id:
                    visible_to = 0 if state.pile is None else state.pile._visible_to
                    self.sources.add((state.shuffle_id, state.seen_by | visible_to))
                    if state.candidates:
                        known &= state.seen_by | visible_to
                elif known:
                    known &= state.seen_by | (0 if state.pile is None else state.pile._visible_to)
                state.seen_by = 0
                state.shuffle_id = shuffle_id
                state.candidates = None
        self.known = known  # the seats that know which cards these are, though not their order
        for source, knowers in self.sources:
            if knowers != EVERYONE:
                self._take_unseen(source, knowers)

    def _take_unseen(self, source: int, knowers: int) -> None:
        """A seat that did not see cards leave an earlier shuffle may know them as all that it had left."""
        earlier = self.match.shuffles[source - 1]
        deducers = earlier.known
        for card in earlier.cards if deducers else ():
            state = card._state
            if state.shuffle_id == source:
                deducers &= state.seen_by | (0 if state.pile is None else state.pile._visible_to)
        self.known &= knowers | deducers
        earlier.known &= knowers


class Pile(list[Card]):
    """A list of cards whose top is its end. All see it, or its owner, or nobody."""

    __slots__ = (
        "__dict__", "_last_read", "_last_seen", "_last_top", "_owner", "_remembered", "_sorted", "_visible_to"
    )  # fmt: skip

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...

    def __init__(self, cards: Iterable[Card] = (), *, face_up: bool = False, owner: Player | None = None):
        self._owner = owner
        self._visible_to = EVERYONE if face_up else owner._bit if owner else 0  # the seats that see it
        self._last_top: Card | None = None
        self._sorted = False  # whether the rules have ever put it in order
        # These only make `observe` and the learner quicker.
        self._remembered = False  # whether any card here may have a `seen_by`
        self._last_seen: tuple[list[Card], SeenPile] | None = None  # its cards, as a seat last saw them
        self._last_read: tuple[list[Card], array[int]] | None = None
        if cards:
            self.extend(cards)

    @property
    def face_up(self) -> bool:
        return self._visible_to == EVERYONE

    @face_up.setter
    def face_up(self, face_up: bool) -> None:
        self._remembered, self._last_seen = True, None
        for card in self:
            if card._state.shuffle is None:
                card._state.seen_by |= self._visible_to
        self._visible_to = EVERYONE if face_up else self._owner._bit if self._owner else 0

    @property
    def owner(self) -> Player | None:
        return self._owner

    @owner.setter
    def owner(self, owner: Player | None) -> None:
        self._owner = owner
        self.face_up = self.face_up

    @property
    def top(self) -> Card | Any:  # not `None`, so that rules pass mypy without a test for it
        """The top card, left where it is; None if the pile is empty."""
        self._last_top = card = self[-1] if self else None
        return card

    def draw(self, refill: Pile | None = None) -> Card:
        """Remove the top card and return it. If the pile is empty, `refill` is shuffled into it first."""
        if not self:
            self._refill(refill)
        card = _pop(self)
        self._leave(card, True)
        return card

    def _refill(self, source: Pile | None) -> None:
        if source is None:
            raise IndexError("cannot draw from an empty pile; check `if pile:` first, or use pile.take(1)")
        if not source:
            raise IndexError("cannot draw: the pile and its refill are both empty; check for that first")
        if not (cards := at_rest(source)):
            raise IndexError(
                "cannot draw: the refill holds only the card that is being played; "
                "self.draw(player, n, refill=pile) draws what there is"
            )
        self.extend(cards)
        list.__setitem__(source, slice(None), [card for card in source if card._state.pile is not self])
        self[0]._spec.match.game.shuffle(self)

    def take(self, n: int) -> list[Card]:
        """Remove up to n cards from the top, and return them in the order in which they lay."""
        if n < 0:
            raise ValueError(f"cannot take {n} cards")
        cards = self[-n:] if n else []
        list.__delitem__(self, slice(len(self) - len(cards), None))
        for card in reversed(cards):
            self._leave(card, True)
        return cards

    def give(self, card: Card | Iterable[Card], other: Pile) -> None:
        """Move a card, or several, from this pile to the top of another."""
        if isinstance(card, Card):
            cards: Iterable[Card] = (card,)
        elif card is None:
            raise ValueError("there is no card to give (it is None); was the pile empty?")
        else:
            cards = list(card)
        into_view = other.__class__ is Pile and other._visible_to == EVERYONE
        for each in cards:
            try:
                _remove(self, each)
            except ValueError:
                raise ValueError(f"{each!r} is not in that pile") from None
            state = each._state
            if into_view and state.shuffle is None and not state.logs:
                if self._remembered:
                    self._hide_which_copy(each)
                state.pile = other  # the commonest move, and one that leaves nothing to note
                _append(other, each)
            else:
                self._leave(each, each is self._last_top)
                other.append(each)

    def where(self, /, **columns: Any) -> list[Card]:
        """The cards whose columns have these values."""
        cards: list[Card] = self
        for name in columns:
            value, matching = columns[name], []
            for card in cards:  # for a hand of cards, a plain loop is quicker than a comprehension
                if getattr(card, name) == value:
                    matching.append(card)
            cards = matching
        return cards if columns else list(self)

    def _deal(self, hands: list[Pile]) -> None:
        """A card to each of these in turn. The same as `hand.append(self.draw())`, in a third of the time."""
        for hand in hands if self._remembered else ():
            hand._remembered = True
        for hand in hands[: len(self)]:
            card = self[-1]
            state = card._state
            shuffled = state.shuffle
            if shuffled is None or self._visible_to or state.logs or state.pile is not self:
                hand.append(self.draw())
            else:
                shuffled.draws.append([card, hand])
                state.shuffle = None
                state.pile = hand
                _append(hand, _pop(self))

    def distinct(self) -> list[Card]:
        """The first card of each design."""
        first: dict[object, Card] = {}
        for card in self:
            first.setdefault(card._design, card)
        return list(first.values())

    def _leave(self, card: Card, by_place: bool) -> None:
        state = card._state
        if state.pile is not self:
            return  # it was put on its next pile first
        state.pile = None
        if self._remembered:
            self._hide_which_copy(card)
        visible_to = self._visible_to
        shuffled = state.shuffle
        if shuffled is None:
            state.seen_by = visible_to
        else:
            # Nobody follows a card out of a shuffle, even if the pile was face up when it was shuffled.
            state.shuffle = None
            draw = [card, None, shuffled.match, len(shuffled.match.option_counts)]
            shuffled.draws.append(draw)
            if by_place and not visible_to:
                state.draw = draw
                return
        if visible_to != EVERYONE and (visible_to or not by_place):
            state.picked_from = self

    def _enter(self, card: Card) -> None:
        state = card._state
        if state.pile is not None and state.pile is not self:
            state.pile._leave(card, False)
        state.pile = self
        if state.seen_by:
            self._remembered = True
        if state.logs:
            for log in state.logs:
                log.moved(card, self)
        draw = state.draw
        if draw is not None:
            state.draw = None
            if draw[3] == len(draw[2].option_counts):  # else somebody may have chosen where it goes
                draw[1] = self
        elif state.picked_from is not None:
            if self._visible_to != EVERYONE:
                self._hide_which_moved(card, state.picked_from)
            state.picked_from = None

    def _hide_which_moved(self, card: Card, source: Pile) -> None:
        """Those who see neither pile cannot tell which of the source's cards has moved."""
        witnesses = source._visible_to | self._visible_to
        for other in source if source._remembered else ():
            other._state.seen_by &= witnesses
        card._state.candidates = [card, *source]

    def _hide_which_copy(self, card: Card) -> None:
        """Those who knew of a copy of this card in a hand must take it for the one that leaves."""
        unaware = ~(card._state.seen_by | self._visible_to)
        for other in self if unaware and self._visible_to else ():
            if other._design is card._design:
                misled = other._state.seen_by & unaware
                other._state.seen_by ^= misled
                unaware ^= misled

    def __copy__(self) -> Self:
        """Another list of the same cards, which still lie in this pile."""
        pile = self._empty_copy()
        pile.__dict__.update(self.__dict__)
        list.extend(pile, self)
        return pile

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        pile = memo[id(self)] = self._empty_copy()
        pile._owner = deepcopy(self._owner, memo)
        pile.__dict__.update(deepcopy(self.__dict__, memo))
        for card in self:
            _append(pile, copied := deepcopy(card, memo))
            if card._state.pile is self:
                copied._state.pile = pile
        return pile

    def _empty_copy(self) -> Self:
        pile = list.__new__(type(self))
        Pile.__init__(pile, face_up=self.face_up, owner=self._owner)
        return pile

    # The methods of list.

    def append(self, card: Card) -> None:
        self._enter(card)
        _append(self, card)

    def insert(self, index: SupportsIndex, card: Card) -> None:
        self._enter(card)
        list.insert(self, index, card)

    def extend(self, cards: Iterable[Card]) -> None:
        cards = list(cards)
        shuffled_in = [] if self._visible_to else list(takewhile(bool, map(_shuffled_in, cards)))
        for card in cards:
            self._enter(card)
        list.extend(self, cards)
        if len(cards) == len(shuffled_in) > 1 and shuffled_in[0]:
            Shuffle(cards, shuffled_in[0], mixed=False)  # cut from a shuffled pile, and so still shuffled

    def __iadd__(self, cards: Iterable[Card]) -> Self:  # type: ignore[override,misc]
        self.extend(cards)
        return self

    def pop(self, index: SupportsIndex = -1) -> Card:
        card = _pop(self, index)
        self._leave(card, index in (0, -1))
        return card

    def remove(self, card: Card) -> None:
        if card not in self:
            raise ValueError(f"{card!r} is not in that pile")
        _remove(self, card)
        self._leave(card, card is self._last_top)

    def clear(self) -> None:
        del self[:]

    def __delitem__(self, index: SupportsIndex | slice) -> None:
        gone = self[index] if isinstance(index, slice) else [self[index]]
        list.__delitem__(self, index)
        for card in gone:
            self._leave(card, False)

    def __setitem__(self, index: Any, value: Any) -> None:
        before = list(self)
        list.__setitem__(self, index, value)
        self._sorted |= isinstance(index, slice)  # as in `hand[:] = sorted(hand, ...)`
        staying = set(map(id, self))
        for card in before:
            if id(card) not in staying:
                self._leave(card, False)
        for card in self:
            if card._state.pile is not self:
                self._enter(card)
        self._unshuffle_all()

    def sort(self, *, key: Any = None, reverse: bool = False) -> None:
        if key is None:
            raise TypeError("say what to sort the cards by, as in pile.sort(key=lambda card: card.name)")
        list.sort(self, key=key, reverse=reverse)
        self._sorted = True
        self._unshuffle_all()

    def _unshuffle_all(self) -> None:
        for card in self:
            unshuffle(card)


def at_rest(pile: Pile) -> list[Card]:
    """Its cards, but for any that is being played, which at a real table would not lie there yet."""
    return [card for card in pile if card not in card._spec.match.in_play]


def has_secret_order(pile: Pile) -> bool:
    """Whether a card's place in it would tell its owner's rivals about the cards beside it."""
    return pile._owner is not None and (pile._sorted or pile is pile._owner.hand)


def _shuffled_in(card: Card) -> Match | None:
    state = card._state
    return state.shuffle.match if state.shuffle else state.draw[2] if state.draw else None


def unshuffle(card: Card) -> None:
    """A card that was looked at or put in its place is no longer a random draw."""
    state = card._state
    if state.shuffle is not None:
        state.shuffle.draws.append([card, None])
        state.shuffle = None
