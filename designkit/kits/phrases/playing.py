"""Playing a card's effects, by calling the methods of the game's phrases."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NoReturn, cast

from designkit.engine import Card, Game, Player, design_index
from designkit.engine.card import text_of
from designkit.kits.phrases.effects import (
    Amount,
    AtOnce,
    ChooseOne,
    Description,
    Effect,
    ForPlayers,
    Holds,
    If,
    InAll,
    InTurn,
    PhraseCall,
    Repeat,
    When,
    Who,
    descriptions,
    steps,
)
from designkit.kits.phrases.selection import Selection, current
from designkit.kits.phrases.vocabulary import mark_of

ENDLESS = "endless loop: "  # how such an ending begins
DEEPEST = 30  # cards that set each other off
MOST_STEPS = 5000  # that one card sets off

_SEATS = {
    "you": slice(1),
    "everyone": slice(None),
    "anyone": slice(None),
    "others": slice(1, None),
    "opponent": slice(1, None),
    "next": slice(1, 2),
    "previous": slice(-1, None),
    "left": slice(1, 2),
    "right": slice(-1, None),
}

Calls = list[tuple[str, dict[str, Any]]]


class CardText:
    """A design's text, as effects by the moment at which they happen."""

    def __init__(self, abilities: Mapping[str, Effect], keywords: tuple[str, ...]) -> None:
        self.abilities, self.keywords = abilities, keywords
        self._calls = {trigger: _plain_calls(effect) for trigger, effect in abilities.items()}
        written = {trigger: [s for s in steps(each) if s.written_for] for trigger, each in abilities.items()}
        self._written = {trigger: calls for trigger, calls in written.items() if calls}
        cards = descriptions(abilities.get("play"))
        self.places = frozenset(place for each in cards if not each.among for place in each.places)
        self.named_in_play = frozenset[int]().union(
            *(each.designs for each in cards if "in_play" in each.places and not each.among)
        )
        self.methods = frozenset(step.method for step in steps(abilities.get("play")))
        self.numbers = {name: n for calls in written.values() for call in calls for name, n in call.arguments}

    def __repr__(self) -> str:
        return repr(self.abilities)  # part of a game's identity, for caches

    def can_play(self, game: Game, card: Card, player: Player, trigger: str) -> bool:
        """Whether the `when=` of each of its effects holds, and each `targets=` has a target."""
        for call in self._written.get(trigger, ()):
            mark, values = mark_of(game, call.written_for), {"card": card, **dict(call.arguments)}
            if mark.when and not mark.when(game, player, values):
                return False
            if mark.targets and not mark.aims(game, player, values):
                return False
        return True

    def resolve(
        self, game: Game, card: Card, player: Player, trigger: str, amount: int, about: Card | None
    ) -> None:
        if trigger != "play" and self._written and not self.can_play(game, card, player, trigger):
            return
        chain = game.__dict__.get("_chain") or game.__dict__.setdefault("_chain", Chain(game))
        cards = chain.cards
        chain.steps = chain.steps + 1 if cards else 0
        if len(cards) == DEEPEST or chain.steps > MOST_STEPS:
            stop_endless(game, cards[len(cards) // 2 :])
        cards.append(card)
        try:
            if calls := self._calls[trigger]:
                for method, arguments in calls:
                    getattr(game, method)(player, **arguments)
                    if chain.has_lasting:
                        game.settle()
            else:
                resolution = Resolution(game, card, player, chain, amount, about)
                resolution.is_played = trigger == "play"
                resolution.run(self.abilities[trigger])
        finally:
            cards.pop()

    def points(
        self, game: Game, card: Card, player: Player, trigger: str, sets: set[Any], about: Any = None
    ) -> float:
        """`sets` are those that were scored already, and is added to."""
        effect = self.abilities.get(trigger)
        if not effect or (self._written and not self.can_play(game, card, player, trigger)):
            return 0
        return Resolution(game, card, player, Chain(game), about=about).points(effect, sets)


playable_text = cast(Callable[[Card], CardText], text_of)


def _plain_calls(effect: Effect) -> Calls | None:
    """Most text, such as `+2 Coins`, is calls with fixed numbers, which need no `Resolution`."""
    if isinstance(effect, PhraseCall):
        is_plain = all(isinstance(value, int) for _, value in effect.arguments)
        is_plain &= not (effect.takes_card or effect.written_for)
        return [(effect.method, dict(effect.arguments))] if is_plain else None
    parts = list(map(_plain_calls, effect.effects)) if isinstance(effect, InTurn) else [None]
    return [call for part in parts for call in part or ()] if all(parts) else None


def _is_price(effect: Effect | None) -> bool:
    """A step such as `Pay 2 coins`. One that cannot be paid does not count as a choice."""
    return isinstance(effect, PhraseCall) and not (effect.described or effect.gives_cards)


class Chain:
    """The cards whose text is being played just now, the outermost first."""

    def __init__(self, game: Game) -> None:
        self.cards: list[Card] = []
        self.steps = 0
        self.has_lasting = bool(getattr(game, "_has_lasting", False))  # text, which `settle` works out


def stop_endless(game: Game, cards: Iterable[Card]) -> NoReturn:
    game.end(ENDLESS + ", ".join(sorted({card.name for card in cards})), winners=[])


class Resolution:
    """One playing of one card's text, and what its words `it`, `they` and `that much` stand for."""

    __slots__ = ("about", "amount", "card", "chain", "done", "game", "is_played", "named", "player", "them")

    def __init__(
        self, game: Game, card: Card, player: Player, chain: Chain, amount: int = 0, about: Card | None = None
    ) -> None:
        self.game, self.card, self.player, self.chain = game, card, player, chain
        self.amount, self.about = amount, about
        self.named: dict[str, list[Any]] = {"this": [card]}
        if about is not None:
            self.named["it"] = [about]
        self.them: list[Player] = []
        self.done, self.is_played = True, False

    def run(self, effect: Effect | None) -> bool:
        """Returns whether it was done in full, for a later `if you do`."""
        self.chain.steps += 1
        if self.chain.steps > MOST_STEPS:
            stop_endless(self.game, self.chain.cards)
        done = effect is not None
        match effect:
            case PhraseCall():
                done = self._step(effect)
            case InTurn():
                with self._at_once() if isinstance(effect, AtOnce) else nullcontext():
                    results = [self.run(each) for each in effect.effects]
                done = all(results)
            case ChooseOne():
                options = dict(zip(effect.labels, effect.options, strict=True))
                if None not in effect.options:  # "discard a card or lose 3 life" needs a card to discard
                    options = {key: each for key, each in options.items() if self._can(each)} or options
                left = effect.count
                while left and options:
                    option = options.pop(self.player.choose("Choose one", list(options), self.card))
                    done = self.run(option)
                    left -= done or None in effect.options or not _is_price(option)
            case If():
                done = self.run(effect.then if self._holds(effect.condition) else effect.otherwise)
            case Repeat(effect=PhraseCall() as step, scaled=scaled) if scaled:
                done = (times := self.number(effect.times)) > 0 and self._step(step, scaled, times)
            case Repeat():
                for _ in range(self.number(effect.times)):
                    self.run(effect.effect)
            case ForPlayers():
                players = self._players(effect.who)
                with self._at_once() if len(players) > 1 else nullcontext():
                    for other in players:
                        theirs = Resolution(self.game, self.card, other, self.chain, self.amount)
                        theirs.is_played = self.is_played
                        theirs.run(effect.effect)
            case When(cards=wanted) if self.about is not None and design_index(self.about) in wanted.designs:
                afresh = Resolution(self.game, self.card, self.player, self.chain, self.amount, self.about)
                if Selection(afresh, wanted).narrowed([self.about]):
                    afresh.run(effect.effect)
        self.done = done
        return done

    def _at_once(self) -> AbstractContextManager[None]:
        """Rules in which things can die have an `at_once`, within which they put that off."""
        return getattr(self.game, "at_once", nullcontext)()

    def points(self, effect: Effect | None, sets: set[Any]) -> float:
        match effect:
            case PhraseCall():
                if effect.once:
                    key = (effect, effect.takes_card and self.card.name)
                    if key in sets:
                        return 0
                    sets.add(key)
                worth: float = self._call(effect, self._arguments(effect), can_cancel=False) or 0
                return worth
            case InAll():
                return self.points(effect.effect, sets) - current(self.card, "points")
            case InTurn():
                return sum(self.points(each, sets) for each in effect.effects)
            case If():
                return self.points(effect.then if self._holds(effect.condition) else effect.otherwise, sets)
            case Repeat():
                return self.number(effect.times) * self.points(effect.effect, sets)
        return 0

    def _step(self, step: PhraseCall, scaled: tuple[str, ...] = (), times: int = 1) -> bool:
        arguments = self._arguments(step)
        for name in scaled:
            arguments[name] *= times
        result = self._call(step, arguments)
        done, named = result is not False, self.named
        if self.chain.has_lasting:
            self.game.settle()
        if isinstance(result, list):
            done, self.amount = len(result) >= arguments.get("n", 0), len(result)
            named["it"] = named["rest"] = named[step.verb] = result
        for chosen in (value for value in arguments.values() if value.__class__ is Selection):
            done, cards = done and chosen.is_met, chosen.picked
            named["same"] = named[step.verb] = cards
            self.amount = len(cards)
            if chosen.wanted.among in ("", "this"):
                named["it"] = named["rest"] = cards
            else:
                named["rest"] = [card for card in named.get("rest", ()) if card not in cards]
        return done

    def _can(self, option: Effect | None) -> bool:
        needed = option.described if isinstance(option, PhraseCall) else ()
        return all(
            each.top or each.optional or not each.count or Selection(self, each).all() for each in needed
        )

    def _call(self, step: PhraseCall, arguments: dict[str, Any], can_cancel: bool = True) -> Any:
        game, card, player = self.game, self.card, self.player
        if not step.written_for:
            return getattr(game, step.method)(player, **arguments)
        mark, aimed = mark_of(game, step.written_for), []
        if mark.targets:
            if not (targets := mark.aims(game, player, {**arguments, "card": card})):
                return False
            if isinstance(targets, dict):
                targets = targets[player.choose(mark.ask[0], list(targets), card)]
            aimed = [player.choose(mark.ask[-1], targets, card)]
        if can_cancel and game.is_cancelled(card, player, *aimed or [None]):
            return False
        about = {"about": self.about} if mark.takes_about else {}
        return getattr(game, step.method)(player, *aimed, **arguments, **about)

    def _arguments(self, step: PhraseCall) -> dict[str, Any]:
        arguments: dict[str, Any] = {"card": self.card} if step.takes_card else {}
        for name, value in step.arguments:
            match value:
                case int():
                    arguments[name] = value
                case Description():
                    arguments[name] = Selection(self, value)
                case Who():
                    arguments[name] = self._players(value)
                case Amount():
                    arguments[name] = self.number(value)
                case (Description(), *_):
                    arguments[name] = [
                        Selection(self, each) for each in value if isinstance(each, Description)
                    ]
                case _:
                    arguments[name] = value
        return arguments

    def number(self, amount: int | Amount) -> int:
        if isinstance(amount, int):
            return amount
        if amount.cards is None:
            return min(amount.times * self.amount, 10**6)
        cards = Selection(self, amount.cards).counted()
        total = sum(current(card, amount.column) for card in cards) if amount.column else len(cards)
        return min(max(int(total), 0), 10**6) // amount.every

    def _holds(self, condition: PhraseCall | Holds | str) -> bool:
        if isinstance(condition, Holds):
            count = len(Selection(self, condition.cards).counted())
            return condition.low <= count and (condition.high is None or count <= condition.high)
        if isinstance(condition, PhraseCall):
            return bool(self._call(condition, self._arguments(condition)))
        return self.done

    def _players(self, who: Who) -> list[Player]:
        if who.name != "them":
            table = self.game.players_from(self.player) if self.player in self.game.players else [self.player]
            if who.name in ("left", "right"):  # however the order of play has been turned
                table.sort(key=lambda each: (each.seat < self.player.seat, each.seat))
            is_alone = len(table) == 1 and who.name in ("previous", "right")
            self.them = [] if is_alone else table[_SEATS[who.name]]
            if who.name == "previous" and (played_before := getattr(self.game, "played_before", None)):
                self.them = played_before(self.player) or self.them
            if who.name in ("opponent", "anyone") and len(self.them) > 1:
                self.them = [self.player.choose("Choose a player", self.them, self.card)]
        return [player for player in self.them if not self.spares(player)]

    def spares(self, player: Player) -> bool:
        """Rules in which a card can leave another player alone have an `is_spared`."""
        is_spared = getattr(self.game, "is_spared", None)
        return bool(is_spared and player is not self.player and is_spared(player, self.card))
