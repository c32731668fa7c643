"""The log and the table, looked at no more than an audit needs."""

from collections.abc import Collection, Iterable
from itertools import islice
from operator import attrgetter, itemgetter

from designkit.auditing.deeds import Looked, Placed
from designkit.auditing.seen import CardPlace, Situation
from designkit.engine import Card, Match, Observation, Pile, Player, Question, design_index, pile_of
from designkit.engine.card import has_state
from designkit.engine.events import Event, Moved
from designkit.engine.imagining.snapshot import hidden_values
from designkit.engine.log import Log
from designkit.engine.observation import Walk
from designkit.engine.places import Place

_ATTRIBUTES = attrgetter("__dict__")


class QuickWalk(Walk):
    """Rules may give every card blank state. That is passed over while the card is not in play."""

    __slots__ = ("followed",)

    def __init__(
        self, match: Match, holders: dict[Place, Card] | None = None, followed: Collection[Card] = ()
    ) -> None:
        self.followed = followed
        super().__init__(match, None, holders)

    def _states_in(self, place: Place, pile: Pile) -> None:
        is_in_play = pile.face_up and pile is not self.match.game.discard
        if not is_in_play and _are_blank(pile):
            for card in self.followed:
                if pile_of(card) is pile and card in pile and has_state(card):
                    self._card_state(place, card, pile.index(card))
            return
        for position, card in enumerate(pile):
            attributes = vars(card)
            own = len(attributes) - len(attributes["_printed"])
            if own and (
                is_in_play or any(islice(reversed(attributes.values()), own)) or card in self.followed
            ):
                self._card_state(place, card, position)

    @property
    def table(self) -> Observation:
        return Observation(None, self.match.turns, self.piles, self.values, [], None, self.unread)


def _are_blank(pile: Pile) -> bool:
    """Whether its cards all have the same attributes, and all blank. Quick, and False where in doubt."""
    if len(pile) < 3:
        return False
    each = [*map(_ATTRIBUTES, pile)]
    printed = len(each[0]["_printed"])
    own = [*islice(each[0], printed, None)]
    if not own or {*map(len, each)} != {printed + len(own)}:
        return False
    try:
        return not any(any(map(itemgetter(name), each)) for name in own)
    except KeyError:
        return False


class _BareWalk(Walk):
    """Without what is kept on cards."""

    __slots__ = ()

    def _states_in(self, place: Place, pile: Pile) -> None:
        pass


def situation(match: Match, seat: int, card: Card | None = None, about: object = None) -> Situation:
    return _situation(QuickWalk(match) if card else _BareWalk(match, None), seat, card, about)


def _situation(walk: Walk, seat: int, card: Card | None, about: object = None) -> Situation:
    def spot(thing: object) -> CardPlace | None:
        if not isinstance(thing, Card) or (pile := pile_of(thing)) is None or thing not in pile:
            return None
        return CardPlace(walk.places[id(pile)], pile.index(thing)) if id(pile) in walk.places else None

    table = Observation(None, walk.match.turns, walk.piles, walk.values, [], None, [])
    return Situation(table, seat, spot(card), spot(about))


class DozingLog(Log):
    """It costs nothing between `doze` and `wake`."""

    is_awake: bool

    def __init__(self, match: Match) -> None:
        self._followed: set[Card] = set()  # the cards that have moved since it woke
        self._is_asking = self._is_current = False
        super().__init__(match)
        self.doze()

    def wake(self) -> None:
        if not self.is_awake:
            self.is_awake, self._events, self._waiting, self._cause = True, [], [], None
            self._piles, self._followed = {card: pile_of(card) for card in self._match.spec.cards}, set()
            self._walk = self._new_walk()
            self._values, self._is_current = self._kept_values(), self._is_asking
            self._match.logs.append(self)

    def doze(self) -> None:
        self.is_awake = False
        if self in self._match.logs:
            self._match.logs.remove(self)

    def situation(self, seat: int, card: Card, about: Card | None = None) -> Situation:
        """Just after `wake` or `take`."""
        return _situation(self._walk, seat, card, about)

    def asking(self, is_asking: bool) -> None:
        """Nothing changes while a question is answered, so one look will do."""
        self._is_asking, self._is_current = is_asking, False

    def answered(self, question: Question, index: int) -> None:
        super().answered(question, index)
        self.asking(False)

    def moved(self, card: Card, target: Pile | None) -> None:
        self._followed.add(card)
        super().moved(card, target)
        if target and not (target.face_up or target.owner):
            move, values = self._waiting.pop()

            def event() -> Event | None:
                if isinstance(made := move(), Moved) and target and card in (target[0], target[-1]):
                    end = "top" if card is target[-1] else "bottom"
                    return Placed(made.card, made.source, made.target, False, made.verb, made.copy, end)
                return made

            self._waiting.append((event, values))

    def shown(self, player: Player, cards: Iterable[Card]) -> None:
        if cards := list(cards):
            designs, pile = tuple(map(design_index, cards)), pile_of(cards[0])
            self._wait(lambda: Looked(player.seat, designs, self._place(pile)))

    def _new_walk(self) -> Walk:
        return QuickWalk(self._match, self._holders, self._followed)

    def _look(self, at_rest: bool = False) -> None:
        if not self._is_current:
            super()._look(at_rest)
            self._is_current = self._is_asking


def unseen_state(match: Match, has_private: bool) -> tuple[object, object]:
    """The order of the turns, and the private attributes: what the log does not tell."""
    game = match.game
    private = hidden_values(match) if has_private else {}
    # `_chain` is the kits' own record of the cards that are being resolved.
    return (game.next_player, *game.players), {
        at: each for at, each in private.items() if at[0] != "'_chain'"
    }
