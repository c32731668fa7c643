"""What a designer's rules are written with: the game and its players."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from random import Random
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from designkit.engine.card import Card
from designkit.engine.pile import Pile, Shuffled, unshuffle

if TYPE_CHECKING:
    from designkit.engine.match import Chooser, Match

T = TypeVar("T")


class GameOver(BaseException):
    """Raised by `end`. Not an Exception, so that a designer's `except Exception` lets it pass."""


class _Hand:
    """Whatever is assigned to `player.hand` becomes a pile that only this player sees."""

    # With no __get__, reading the hand costs no more than any other attribute.
    def __set__(self, player: Player, cards: Iterable[Card]) -> None:
        hand = cards if isinstance(cards, Pile) else Pile(cards, owner=player)
        if hand._owner is not player:
            hand.owner = player
        player.__dict__["hand"] = hand


class Player:
    """A seat at the table. Rules may give it any attributes."""

    side: Any = None
    if TYPE_CHECKING:
        hand: Pile
    else:
        hand = _Hand()

    def __init__(self, seat: int, match: Match, chooser: Chooser | None) -> None:
        self.seat = seat
        self._bit = 1 << (seat - 1)
        self._match = match
        self._chooser = chooser
        self.hand = Pile(owner=self)

    def choose(self, question: str, options: Iterable[T], about: Any = None) -> T:
        """Ask this player, and return the option that they pick."""
        if not isinstance(options, list):
            # A set of words has another order in every run of Python.
            options = sorted(options, key=repr) if isinstance(options, set | frozenset) else list(options)
        if question.__class__ is not str:
            raise TypeError('the question comes first, as in player.choose("Play a card", player.hand)')
        count = len(options)
        if not count:
            raise ValueError(
                f"{self} was asked '{question}' with nothing to choose from; "
                "check for that first, or offer None as a way to pass"
            )
        match = self._match
        match.option_counts.append(count)
        chooser = self._chooser
        answer = int(match.luck() * count) if chooser is None else chooser(self, question, options, about)
        match.answers.append(answer)
        return options[answer]

    def see(self, cards: Card | Iterable[Card]) -> None:
        """Show hidden cards to this player alone."""
        for card in [cards] if isinstance(cards, Card) else cards:
            card._state.seen |= self._bit
            unshuffle(card)

    def __hash__(self) -> int:
        return self._bit

    def __repr__(self) -> str:
        return f"Seat {self.seat}"


class Chance(Random):
    """`self.random`: its shuffle hides the cards just as the game's does."""

    match: Match

    def shuffle(self, x: Any) -> None:
        if not isinstance(x, list) or not (x and isinstance(x[0], Card)):
            super().shuffle(x)
            return
        # Sorting by chance, with no Python in the loop, is three times as fast as Random.shuffle.
        list.sort(x, key=partial(next, iter(self.random, None)))
        Shuffled(x, self.match, mixed=True)


class Game:
    """Subclass this in rules.py, and write `setup`, `turn` and `score` in the order of the rulebook."""

    deck: Pile
    discard: Pile
    players: list[Player]
    next_player: Player
    options: SimpleNamespace
    random: Random
    _match: Match

    def setup(self) -> None:
        """Lay out the table."""

    def turn(self, player: Player) -> None:
        """Play one turn."""
        raise NotImplementedError(f"{type(self).__name__} needs a method `def turn(self, player):`")

    def score(self, player: Player) -> Any:
        """This player's points; more is better. Optional where `end` names the winners."""
        return None

    def players_from(self, player: Player) -> list[Player]:
        """Everyone, once round the table, starting with this player."""
        first = self.players.index(player)
        return self.players[first:] + self.players[:first]

    def shuffle(self, pile: list[Any]) -> None:
        self.random.shuffle(pile)

    def deal(self, n: int) -> None:
        """Deal n cards to each hand, one at a time, for as long as the deck lasts."""
        self.deck._deal([player.hand for player in self.players] * n)

    def choose_together(self, question: str, options: Mapping[Player, Iterable[T]]) -> dict[Player, T]:
        """Ask several players at once. None of them learns another's answer first."""
        made = len(self._match.answers)
        self._match.together.update(range(made, made + len(options)))
        return {player: player.choose(question, theirs) for player, theirs in options.items()}

    def end(self, reason: str, winners: Player | Iterable[Player] | None = None) -> NoReturn:
        """Stop at once. The highest scores share the win, unless the winners are named."""
        match = self._match
        match.scores = [self.score(player) for player in match.players]
        if winners is None:
            if None in match.scores:
                raise ValueError(
                    "there is no score to find the winner by; return a number from "
                    "`def score(self, player):`, or name the winners: self.end(reason, winners=[player])"
                )
            best = max(match.scores)
            winners = [p for p, score in zip(match.players, match.scores, strict=True) if score == best]
        named = [winners] if isinstance(winners, Player) else list(winners)
        for winner in named:
            if not isinstance(winner, Player):
                raise TypeError(f"winners must be players, and {winner!r} is not one")
        match.reason = str(reason)
        match.winners = [player for player in match.players if player in named]
        raise GameOver

    def track(self, name: str, value: float = 1) -> None:
        """Add to a figure that the report shows per game."""
        if value - value != 0:
            raise ValueError(f"cannot track {value}; it must be an ordinary number")
        tracked = self._match.tracked
        tracked[name] = tracked.get(name, 0) + value


def bot(function: Callable[..., T]) -> Callable[..., T]:
    """Mark `def name(game, player, question, options)` in rules.py as a bot for `--bots name`."""
    function.is_bot = True  # type: ignore[attr-defined]
    return function
