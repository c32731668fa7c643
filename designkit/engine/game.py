"""What a designer's rules are written with: the game and its players."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from copy import copy, deepcopy
from functools import cached_property, partial
from operator import attrgetter
from random import Random
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn, TypeVar

from designkit.engine import verbs
from designkit.engine.card import Card, move
from designkit.engine.decks import Decks
from designkit.engine.pile import Pile, Shuffle, unshuffle
from designkit.engine.secrets import Secrets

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


class _Opponent:
    """`player.opponent`. It has no __set__, so rules may assign their own."""

    def __get__(self, player: Player | None, owner: type) -> Any:
        if player is None:
            return self
        seated = player._match.players
        others = [p for p in (seated if len(seated) == 2 else player._match.game.players) if p is not player]
        if len(others) != 1:
            raise AttributeError(
                f"player.opponent needs exactly one other player, and there are {len(others)}; "
                "self.players_from(player)[1:] lists the others",
                name="",
            )
        return others[0]


class Question(NamedTuple):
    """What a player is asked. Its fields are the arguments of a `Chooser`."""

    player: Player
    text: str
    options: list[Any]
    about: Any


def _option_list(player: Player, question: str, options: Iterable[T]) -> list[T]:
    """The options as a list, once the question is known to be one that can be answered."""
    if question.__class__ is not str:
        raise TypeError('the question comes first, as in player.choose("Play a card", player.hand)')
    if not isinstance(options, list):
        # A set of words has another order in every run of Python.
        options = sorted(options, key=repr) if isinstance(options, set | frozenset) else list(options)
    if not options:
        raise ValueError(
            f"{player} was asked '{question}' with nothing to choose from; "
            "check for that first, or offer None as a way to pass"
        )
    return options


class Player:
    """One of the players. Rules may give it any attributes."""

    side: Any = None
    eliminated: Any = False
    if TYPE_CHECKING:
        hand: Pile
        opponent: Player

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...

    else:
        hand = _Hand()
        opponent = _Opponent()

    def __init__(self, seat: int, match: Match, chooser: Chooser | None) -> None:
        self.seat = seat
        self._bit = 1 << (seat - 1)
        self._match = match
        self._chooser = chooser
        self.hand = Pile(owner=self)

    @cached_property
    def secret(self) -> Any:
        """Whatever is kept here, as in `player.secret.role = "spy"`, is seen by this player alone."""
        return Secrets(self._bit)

    def choose(self, question: str, options: Iterable[T], about: Any = None) -> T:
        """Ask this player, and return the option that they pick."""
        match = self._match
        if match.over:
            raise GameOver
        if not (isinstance(options, list) and options and question.__class__ is str):
            options = _option_list(self, question, options)
        count = len(options)
        match.option_counts.append(count)
        chooser = self._chooser
        if chooser is None:
            answer = int(match.bot_random() * count)
        else:
            answer = chooser(self, question, options, about)
        match.answers.append(answer)
        if match.logs:
            for log in match.logs:
                log.answered(Question(self, question, options, about), answer)
        return options[answer]

    def see(self, cards: Card | Iterable[Card]) -> None:
        """Show hidden cards to this player alone."""
        shown = [cards] if isinstance(cards, Card) else list(cards)
        for log in self._match.logs:
            log.shown(self, shown)
        for card in shown:
            card._state.seen_by |= self._bit
            if card._state.pile is not None:
                card._state.pile._remembered = True
            unshuffle(card)

    def __deepcopy__(self, memo: dict[int, Any]) -> Player:
        """A player whom a copied pile, card or dict refers to stays the same player."""
        if memo and id(self._match) not in memo:
            return self
        player = memo[id(self)] = copy(self)
        if id(self._match) in memo:
            player._match, player._chooser = memo[id(self._match)], None
        player.__dict__.update(deepcopy(_own_attributes(self), memo))
        return player

    def __hash__(self) -> int:
        return self._bit

    def __repr__(self) -> str:
        return f"Seat {self.seat}"


def _own_attributes(holder: Player | Game) -> dict[str, Any]:
    return {name: value for name, value in vars(holder).items() if name not in ("_match", "_chooser")}


match_of: Callable[[Player], Match] = attrgetter("_match")


class GameRandom(Random):
    """`self.random`: its shuffle hides the cards just as the game's does."""

    match: Match

    def shuffle(self, x: Any) -> None:
        if not isinstance(x, list) or not (x and isinstance(x[0], Card)):
            super().shuffle(x)
        else:
            # Sorting by random keys, with no Python in the loop, is three times as fast as Random.shuffle.
            list.sort(x, key=partial(next, iter(super().random, None)))
            Shuffle(x, self.match, mixed=True)
            if isinstance(x, Pile):
                x._remembered = False
        for log in self.match.logs if len(x) else ():
            log.shuffled(x)


class Game:
    """Subclass this in rules.py, and write `setup`, `turn` and `score` in the order of the rulebook."""

    deck: Pile
    discard: Pile
    players: list[Player]
    next_player: Player
    options: SimpleNamespace
    random: Random
    _match: Match

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...

    # Typed as Any, since rules may have a method or an attribute of their own under each name.
    add_up: Any = verbs.add_up
    discard_down: Any = verbs.discard_down
    draw: Any = verbs.draw
    eliminate: Any = verbs.eliminate
    last_turns: Any = verbs.last_turns
    owner_of: Any = verbs.owner_of
    react: Any = verbs.react
    rearrange: Any = verbs.rearrange
    rivals: Any = verbs.rivals
    roll: Any = verbs.roll
    last_turns_left: Any = None

    @cached_property
    def decks(self) -> Decks:
        """A pile for each card list, by the list's id."""
        return Decks(self._match)

    def __deepcopy__(self, memo: dict[int, Any]) -> Game:
        """A game to try moves in. Its players choose at random."""
        if memo:
            return self
        match = memo[id(self._match)] = self._match.detached()
        game = match.game = memo[id(self)] = copy(self)
        game._match = match
        piles = match.first_deck, match.box
        match.players, (match.first_deck, match.box) = deepcopy((match.players, piles), memo)
        game.random = memo[id(self.random)] = generator = GameRandom()
        generator.setstate(self.random.getstate())
        generator.match = match
        game.__dict__.update(deepcopy(_own_attributes(self), memo))
        return game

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
        return self._match.playing_from(player)

    def shuffle(self, pile: list[Any]) -> None:
        self.random.shuffle(pile)

    def deal(self, n: int) -> None:
        """Deal n cards to each hand, one at a time, for as long as the deck lasts."""
        self.deck._deal([player.hand for player in self.players] * n)

    def choose_together(self, question: str, options: Mapping[Player, Iterable[T]]) -> dict[Player, T]:
        """Ask several players at once. None of them learns another's answer first."""
        match = self._match
        if match.over:
            raise GameOver
        asked = [Question(p, question, _option_list(p, question, its), None) for p, its in options.items()]
        made = len(match.answers)
        match.together.update(range(made, made + len(asked)))
        if match.before_together is not None:
            match.before_together(asked)
        return {each.player: each.player.choose(question, each.options) for each in asked}

    def resolve(
        self, card: Card, player: Player, trigger: str = "play", amount: int = 0, about: Card | None = None
    ) -> None:
        """Do what a card's text says for this moment. `amount` is its "that much", and `about` its "it"."""
        text = card._design.text
        if text is None or trigger not in text.abilities:
            return
        if not self._match.logs:
            return text.resolve(self, card, player, trigger, amount, about)
        with self._match.resolving(card, player, trigger):
            text.resolve(self, card, player, trigger, amount, about)

    def can_play(self, card: Card, player: Player, trigger: str = "play") -> bool:
        """False if the card's `@effect` has a `when=` that fails, or `targets=` and none of them."""
        text = card._design.text
        return text is None or text.can_play(self, card, player, trigger)

    def play_one(
        self,
        player: Player,
        question: str = "Play a card",
        cards: Iterable[Card] | None = None,
        *,
        to: Pile | Callable[[Card], Pile] | None = None,
        otherwise: Any = None,
        must: bool = False,
        pay: Mapping[str, Callable[[Card], float | None]] | None = None,
    ) -> Card | None:
        """Offer those of the cards that can be played, and move and resolve the one that is picked.

        By default they are the player's hand, and it goes to the discard pile. None is a pass.
        `pay` gives, for each of the player's attributes that is spent, what a card costs of it.
        """
        playable = [card for card in (player.hand if cards is None else cards) if self.can_play(card, player)]
        prices = (pay or {}).items()
        for name, price in prices:
            playable = [card for card in playable if (price(card) or 0) <= getattr(player, name)]
        card = player.choose(question, playable if must and playable else [otherwise, *playable])
        if not isinstance(card, Card):
            return None
        for name, amount in [(name, price(card) or 0) for name, price in prices]:
            setattr(player, name, getattr(player, name) - amount)
        move(card, self.discard if to is None else to(card) if callable(to) else to)
        match, earlier = self._match, self._match.in_play
        match.in_play = (*earlier, card)
        try:
            self.resolve(card, player)
        finally:
            match.in_play = earlier
        for log in match.logs:
            log.played(card)
        return card

    def is_cancelled(self, card: Card, player: Player, target: Any) -> bool:
        """Asked before each `@effect`, once it has its target. Write it to let players block cards."""
        return False

    def numbers(self, card: Card) -> SimpleNamespace:
        """The printed numbers that the card's `@effect` names: `self.numbers(card).n`."""
        text = card._design.text
        return SimpleNamespace(**({} if text is None else text.numbers))

    def say(self, text: str, *values: Any) -> None:
        """Explain something in the log: `self.say("{} wins the round with {}", winner, card)`."""
        for log in self._match.logs:
            log.said(text, values)

    def end(self, reason: str, winners: Player | Iterable[Player] | None = None) -> NoReturn:
        """Stop at once. The highest scores share the win, unless the winners are named."""
        match = self._match
        if match.over:  # the rules caught the first ending, which stands
            raise GameOver
        match.scores = [self.score(player) for player in match.players]
        match.winners_named = winners is not None
        if winners is None:
            if None in match.scores:
                raise ValueError(
                    "there is no score to find the winner by; return a number from "
                    "`def score(self, player):`, or name the winners: self.end(reason, winners=[player])"
                )
            for score in match.scores:
                _check_score(score)
            scores = zip(match.players, match.scores, strict=True)
            standing = {p: score for p, score in scores if not p._bit & match.eliminated}
            best = max(standing.values())
            winners = [p for p, score in standing.items() if score == best]
        named = [winners] if isinstance(winners, Player) else list(winners)
        for winner in named:
            if not isinstance(winner, Player):
                raise TypeError(f"winners must be players, and {winner!r} is not one")
        match.reason = str(reason)
        match.winners = [player for player in match.players if player in named]
        match.over = True
        raise GameOver(match)

    def track(self, name: str, value: float = 1) -> None:
        """Add to a figure that the report shows per game."""
        if value - value != 0:
            raise ValueError(f"cannot track {value}; it must be an ordinary number")
        if not self._match.over:
            tracked = self._match.tracked
            tracked[name] = tracked.get(name, 0) + value


def _check_score(score: Any) -> None:
    """Refuse what Python compares without complaint, but not by size."""
    if score.__class__ is int:
        return
    first, *later = score if isinstance(score, tuple | list) and score else [score]
    digits = any(isinstance(part, str) and re.fullmatch(r"-?[\d.]+", part) for part in later)
    if digits or isinstance(first, str | bytes | set | frozenset) or first != first:
        raise TypeError(
            f"`score` returned {score!r:.60}, which is not a number; as text, '9' would beat '10'. "
            "Return a number, or a tuple of numbers"
        )


def bot(function: Callable[..., T]) -> Callable[..., T]:
    """Mark `def name(game, player, question, options)` in rules.py as a bot for `--bots name`."""
    function.is_bot = True  # type: ignore[attr-defined]
    return function
