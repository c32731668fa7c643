"""Playing a card's effects, by calling the methods of the game's phrases."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NoReturn

from designkit.engine import Card, Game, Pile, Player, design_index
from designkit.kits.phrases.effects import (
    Amount,
    Choice,
    Description,
    Effect,
    ForPlayers,
    Holds,
    If,
    InTurn,
    Limit,
    Repeat,
    Step,
    Who,
)

ENDLESS = "endless loop: "  # how such an ending begins
DEEPEST = 30  # cards that set each other off
MOST_STEPS = 3000  # that one card sets off


@dataclass(frozen=True, eq=False)
class CardText:
    """A design's text, as effects by the moment at which they happen."""

    abilities: Mapping[str, Effect]

    def resolve(
        self, game: Game, card: Card, player: Player, trigger: str, amount: int | None, about: Card | None
    ) -> None:
        effect = self.abilities.get(trigger)
        if effect is None:
            return
        chain: Chain | None = vars(game).get("_chain")
        if chain is None:
            chain = vars(game)["_chain"] = Chain()
        if not chain.cards:
            chain.steps = 0
        elif len(chain.cards) == DEEPEST:
            stop_endless(game, chain.cards[DEEPEST // 2 :])
        chain.cards.append(card)
        try:
            Resolution(game, card, player, chain, amount or 0, about).run(effect)
        finally:
            chain.cards.pop()

    def points(self, game: Game, card: Card, player: Player, trigger: str, sets: set[Step]) -> float:
        """`sets` are those that were scored already, and is added to."""
        effect = self.abilities.get(trigger)
        return Resolution(game, card, player, Chain()).points(effect, sets) if effect else 0


@dataclass
class Chain:
    """The cards whose text is being played just now, the outermost first."""

    cards: list[Card] = field(default_factory=list)
    steps: int = 0


def stop_endless(game: Game, cards: Iterable[Card]) -> NoReturn:
    game.end(ENDLESS + ", ".join(sorted({card.name for card in cards})), winners=[])


class Resolution:
    """One playing of one card's text, and what its words `it`, `they` and `that much` stand for."""

    __slots__ = ("amount", "card", "chain", "done", "game", "named", "player", "them")

    def __init__(
        self, game: Game, card: Card, player: Player, chain: Chain, amount: int = 0, about: Card | None = None
    ) -> None:
        self.game, self.card, self.player, self.chain, self.amount = game, card, player, chain, amount
        self.named: dict[str, list[Any]] = {"this": [card]}
        if about is not None:
            self.named["it"] = self.named["rest"] = [about]
        self.them: list[Player] = []
        self.done = True

    def run(self, effect: Effect | None) -> bool:
        """Returns whether it was done in full, for a later `if you do`."""
        self.chain.steps += 1
        if self.chain.steps > MOST_STEPS:
            stop_endless(self.game, self.chain.cards)
        done = effect is not None
        match effect:
            case Step():
                done = self._step(effect)
            case InTurn():
                done = all([self.run(each) for each in effect.effects])  # noqa: C419 (every one is played)
            case Choice():
                options = dict(effect.options)
                for _ in range(min(effect.count, len(options))):
                    done = self.run(options.pop(self.player.choose("Choose one", list(options), self.card)))
            case If():
                done = self._holds(effect.condition)
                self.run(effect.then if done else effect.otherwise)
            case Repeat(effect=Step() as step, scaled=scaled) if scaled:
                done = (times := self.number(effect.times)) > 0 and self._step(step, scaled, times)
            case Repeat():
                for _ in range(self.number(effect.times)):
                    self.run(effect.effect)
            case ForPlayers():
                for other in self._players(effect.who):
                    theirs = Resolution(self.game, self.card, other, self.chain, self.amount)
                    theirs.named |= self.named
                    theirs.run(effect.effect)
        self.done = done
        return done

    def points(self, effect: Effect | None, sets: set[Step]) -> float:
        match effect:
            case Step() if effect.scores == "card" or effect not in sets:
                sets.add(effect)
                worth: float = self._call(effect, self._arguments(effect))
                return worth
            case InTurn():
                return sum(self.points(each, sets) for each in effect.effects)
            case If():
                holds = self._holds(effect.condition)
                worth = self.points(effect.then if holds else effect.otherwise, sets)
                self.done = holds
                return worth
            case Repeat():
                return self.number(effect.times) * self.points(effect.effect, sets)
        return 0

    def _step(self, step: Step, scaled: tuple[str, ...] = (), times: int = 1) -> bool:
        arguments = self._arguments(step)
        for name in scaled:
            arguments[name] *= times
        result = self._call(step, arguments)
        done, cards = result is not False, result if isinstance(result, list) else None
        for value in arguments.values():
            if value.__class__ is Selection:
                done, cards = done and value.is_met, value.picked
                earlier = self.named.get("rest", []) if value.wanted.among else cards
                self.named["rest"] = [card for card in earlier if earlier is cards or card not in cards]
        if cards is not None:
            self.named["it"] = self.named[step.verb] = cards
            self.amount = len(cards)
        if cards is result and cards is not None:
            self.named["rest"] = cards
        else:
            self.amount = arguments.get("n", self.amount)
        return done

    def _call(self, step: Step, arguments: dict[str, Any]) -> Any:
        return getattr(self.game, step.method)(self.player, **arguments)

    def _arguments(self, step: Step) -> dict[str, Any]:
        arguments: dict[str, Any] = {"card": self.card} if step.takes_card else {}
        for name, value in step.arguments:
            if isinstance(value, Description):
                arguments[name] = Selection(self, value)
            elif isinstance(value, Who):
                arguments[name] = self._players(value)
            else:
                arguments[name] = self.number(value) if isinstance(value, Amount) else value
        return arguments

    def number(self, amount: int | Amount) -> int:
        if isinstance(amount, int):
            return amount
        if amount.cards is None:
            return amount.times * self.amount
        cards = Selection(self, amount.cards).all()
        total = sum(_current(card, amount.column) for card in cards) if amount.column else len(cards)
        return max(int(total), 0) // amount.every

    def _holds(self, condition: Step | Holds | str) -> bool:
        if isinstance(condition, Holds):
            count = len(Selection(self, condition.cards).all())
            return condition.low <= count and (condition.high is None or count <= condition.high)
        return (
            bool(self._call(condition, self._arguments(condition)))
            if isinstance(condition, Step)
            else self.done
        )

    def _players(self, who: Who) -> list[Player]:
        if who.name != "them":
            table = self.game.players_from(self.player) if self.player in self.game.players else [self.player]
            self.them = table[_SEATS[who.name]]
            if who.name in ("opponent", "anyone") and len(self.them) > 1:
                self.them = [self.player.choose("Choose a player", self.them, self.card)]
        spared = getattr(self.game, "is_spared", None)
        return [p for p in self.them if p is self.player or not (spared and spared(p, self.card))]


_SEATS = {
    "you": slice(1),
    "everyone": slice(None),
    "anyone": slice(None),
    "others": slice(1, None),
    "opponent": slice(1, None),
    "next": slice(1, 2),
    "previous": slice(-1, None),
}


def _current(card: Card, column: str) -> float:
    value: float = getattr(card, f"current_{column}", getattr(card, column)) or 0
    return value


class Selection:
    """What a phrase's method is given for `{cards}` or `{targets}`."""

    __slots__ = ("_piles", "_resolution", "is_met", "picked", "wanted")

    def __init__(self, resolution: Resolution, wanted: Description) -> None:
        self._resolution, self.wanted = resolution, wanted
        self._piles: dict[Card, tuple[Player, Pile]] = {}
        self.picked: list[Any] = []
        self.is_met = True

    def all(self, player: Player | None = None) -> list[Any]:
        """All that fit, asking nothing. With a player: as if the card were theirs."""
        now, wanted = self._resolution, self.wanted
        me = player or now.player
        owners = [p for p in now.game.players if not wanted.side or (p is me) == (wanted.side == "own")]
        found: list[Any] = list(owners) if wanted.heroes else []
        designs = wanted.designs
        for owner, pile in self._places(owners) if designs else ():
            for card in self._top(owner, pile) if wanted.top else pile:
                if design_index(card) in designs:
                    self._piles[card] = (owner, pile)
                    found.append(card)
        if wanted.among:
            is_some_of_them = wanted.among == "it" and (wanted.count is not None or wanted.optional)
            named = now.named.get("rest" if is_some_of_them else wanted.among, [])
            found = [each for each in named if each in found]
        if wanted.other:
            found = [each for each in found if each is not now.card]
        for limit in wanted.limits:
            found = [card for card in found if isinstance(card, Card) and self._is_within(card, limit)]
        return list({card.name: card for card in found}.values()) if wanted.different else found

    def _top(self, owner: Player, deck: Pile) -> list[Card]:
        count = self._resolution.number(self.wanted.count or 0)
        if restock := getattr(self._resolution.game, "restock", None):
            restock(owner, count)
        return deck[: -count - 1 : -1]

    def _places(self, owners: list[Player]) -> Iterator[tuple[Player, Pile]]:
        """Each player's pile of that name, or else the game's. A dict of piles is a supply."""
        game, me = self._resolution.game, self._resolution.player
        for place in self.wanted.places:
            if hasattr(me, place):
                yield from ((owner, getattr(owner, place)) for owner in owners)
            else:
                piles = getattr(game, place)
                yield from ((me, pile) for pile in (piles.values() if isinstance(piles, dict) else [piles]))

    def _is_within(self, card: Card, limit: Limit) -> bool:
        value = _current(card, limit.column)
        if limit.above:
            earlier = [each for each in self._resolution.named.get(limit.above, []) if isinstance(each, Card)]
            if not earlier:
                return False
            value -= _current(earlier[-1], limit.column)
        return (limit.low is None or value >= limit.low) and (limit.high is None or value <= limit.high)

    def pick(self, question: str, in_any_order: bool = False) -> Iterator[Any]:
        """Those that the text names, one at a time, asking the player wherever there is a choice."""
        now, wanted = self._resolution, self.wanted
        left = self.all()
        count = len(left) if wanted.count is None or wanted.top else now.number(wanted.count)
        takes_all = not (wanted.optional or in_any_order) and count >= len(left)
        while left and len(self.picked) < count:
            each = left[0] if takes_all else self._one_of(left, question)
            if each is None:
                break
            left.remove(each)
            # What happened to an earlier one may have moved this one.
            if not isinstance(each, Card) or each in self.pile(each):
                self.picked.append(each)
                yield each
        self.is_met = bool(self.picked) and (wanted.optional or len(self.picked) >= count)

    def _one_of(self, left: list[Any], question: str) -> Any:
        now = self._resolution
        if self.wanted.random:
            return now.game.random.choice(left)
        if self.wanted.heroes or self.wanted.places == ("in_play",):
            options = list(left)
        else:  # copies in one pile are all the same
            first: dict[object, Card] = {}
            for card in left:
                first.setdefault((design_index(card), id(self.pile(card))), card)
            options = list(first.values())
        if self.wanted.optional:
            options.insert(0, None)
        return now.player.choose(question, options, now.card) if len(options) > 1 else options[0]

    def pile(self, card: Card) -> Pile:
        """Where a card that was picked lay."""
        return self._piles[card][1]

    def owner(self, card: Card) -> Player:
        return self._piles[card][0]

    def move(self, question: str, to: Pile) -> None:
        for card in self.pick(question):
            self.pile(card).give(card, to)
