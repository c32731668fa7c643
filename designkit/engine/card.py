"""Cards: their columns, their piles, and which seats know them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from designkit.engine.game import Game, Player
    from designkit.engine.log import Log
    from designkit.engine.match import GameSpec
    from designkit.engine.pile import Draw, Pile, Shuffle


class PlayableText(Protocol):
    """What `Game.resolve` plays."""

    @property
    def abilities(self) -> Mapping[str, Any]:
        """By the moment at which they happen."""

    @property
    def numbers(self) -> Mapping[str, Any]:
        """The printed numbers that its effects read."""

    def can_play(self, game: Game, card: Card, player: Player, trigger: str) -> bool: ...

    def resolve(
        self, game: Game, card: Card, player: Player, trigger: str, amount: int, about: Card | None
    ) -> None: ...

    def points(
        self, game: Game, card: Card, player: Player, trigger: str, sets: set[Any], about: Any = None
    ) -> float: ...


@dataclass(frozen=True, eq=False)
class CardDesign:
    """A design, as the engine needs it. All of its copies share one."""

    index: int
    name: str
    list_id: str
    count: int
    values: Mapping[str, Any]  # by header and by column key
    kind: str = "card"  # or another kind of component, which is no part of the deck
    text: PlayableText | None = None

    @property
    def in_deck(self) -> bool:
        return self.kind == "card"


class CardState:
    """Where one copy of a card is, and which seats know it. Seats are bits: seat 1 is 1, seat 3 is 4."""

    __slots__ = (
        "candidates", "draw", "logs", "number", "picked_from", "pile", "seen_by", "shuffle", "shuffle_id"
    )  # fmt: skip

    def __init__(self, number: int, logs: Sequence[Log]) -> None:
        self.number = number
        self.pile: Pile | None = None
        self.seen_by = 0  # who remembers it, besides those who see its pile
        self.shuffle_id = 0  # the shuffle that it was last in
        self.shuffle: Shuffle | None = None  # that shuffle, until the card is moved or looked at
        self.draw: Draw | None = None  # set between a blind draw and the card's next pile
        self.picked_from: Pile | None = None  # set between a hidden pile and the card's next one
        self.candidates: list[Card] | None = None  # the cards that it was last picked from, unseen
        self.logs = logs  # the game's own list


def move(card: Card, pile: Pile, *, bottom: bool = False) -> None:
    """Move a card from wherever it lies to the top of a pile."""
    if not isinstance(pile, list):
        raise TypeError(f"a card moves to a pile, such as player.hand, and not to {pile!r}")
    if (source := card._state.pile) is not None:
        if not bottom:
            return source.give(card, pile)
        source.remove(card)
    pile.insert(0 if bottom else len(pile), card)


class Card:
    """One copy of a design. Its columns are read-only; any other attribute is state."""

    __slots__ = ("__dict__", "_index", "_state")
    __iter__ = None  # or `card[...]` would make it look like a list

    name: str
    _design: CardDesign
    _index: int  # of its design, in a slot for speed
    _printed: dict[str, Any]
    _spec: GameSpec
    _state: CardState

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

    else:  # a column or an attribute of this name goes before it, and may be of any type
        move = move

    def __init__(self, printed: dict[str, Any], number: int, logs: Sequence[Log] = ()) -> None:
        # Copies share one dict of columns until one of them is given state, so a new game costs little.
        object.__setattr__(self, "__dict__", printed)
        object.__setattr__(self, "_index", printed["_design"].index)
        object.__setattr__(self, "_state", CardState(number, logs))

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self._printed:
            raise AttributeError(
                f"card.{name} comes from the card list and cannot be changed; "
                f"keep what changes under another name, such as card.current_{name}"
            )
        if self.__dict__ is self._printed:
            object.__setattr__(self, "__dict__", dict(self._printed))
            self._spec.with_state.append(self)
        if isinstance(value, list) and value.__class__ is not list:
            self._spec.piles_on_cards = True
        self.__dict__[name] = value

    def __delattr__(self, name: str) -> None:
        if name in self._printed:
            raise AttributeError(f"card.{name} comes from the card list and cannot be deleted")
        object.__delattr__(self, name)

    def __getitem__(self, header: str) -> Any:
        values = self._design.values
        return values[header] if header in values else self._printed[header]

    def __hash__(self) -> int:
        return self._state.number  # not the address, so that a set of cards has one order in every run

    def __copy__(self) -> Card:
        return Card(dict(self.__dict__), self._state.number)

    def __deepcopy__(self, memo: dict[int, Any]) -> Card:
        card = memo[id(self)] = Card(self._printed, self._state.number)
        for name, value in card_state(self).items():
            setattr(card, name, deepcopy(value, memo))
        return card

    def __repr__(self) -> str:
        return self.name


# Other packages read these through functions, since any public attribute could clash with a column.
design_of: Callable[[Card], CardDesign] = attrgetter("_design")
design_index: Callable[[Card], int] = attrgetter("_index")
text_of: Callable[[Card], PlayableText | None] = attrgetter("_design.text")
pile_of: Callable[[Card], Pile | None] = attrgetter("_state.pile")


def has_state(card: Card) -> bool:
    return card.__dict__ is not card._printed


def card_state(card: Card) -> dict[str, Any]:
    """The attributes that the rules have given a card."""
    if not has_state(card):
        return {}
    return {name: value for name, value in card.__dict__.items() if name not in card._printed}
