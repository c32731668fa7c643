"""What a card's text was read as. Plain data, parsed once for each design."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal


@dataclass(frozen=True)
class Limit:
    """`costing up to 4`, or `costing 2 more than the trashed card`."""

    column: str
    low: int | None
    high: int | None
    above: str = ""  # the earlier card whose column is added to both ends


@dataclass(frozen=True)
class Description:
    """`up to 2 other friendly units`: which cards or heroes are meant, where they lie, and how many."""

    designs: frozenset[int] = frozenset()
    heroes: bool = False
    count: int | Amount | None = None  # None for all
    optional: bool = False  # fewer will do
    random: bool = False
    top: bool = False
    other: str = ""  # than "this" card, or than those of the step before: "it"
    different: str = ""  # the column in which no two may be alike
    side: str = ""  # "own", "enemy", or "" for anybody's
    places: tuple[str, ...] = ()
    among: str = ""  # "this", "it", "rest", or the verb of an earlier step
    limits: tuple[Limit, ...] = ()
    states: tuple[tuple[str, bool], ...] = ()  # keywords and words such as `damaged`, which it has or lacks

    @cached_property
    def is_narrowed(self) -> bool:
        """Whether more than its design and place decides if a card fits."""
        return bool(self.other or self.limits or self.states or self.different)


@dataclass(frozen=True)
class Amount:
    """A number that is known only in play: of cards, of one card's column, or else `that much`."""

    cards: Description | None = None
    column: str = ""
    times: int = 1
    every: int = 1


@dataclass(frozen=True)
class Who:
    name: str  # a key of `descriptions.PLAYERS`


Argument = int | str | tuple[int, ...] | tuple[Description, ...] | Amount | Description | Who


@dataclass(frozen=True)
class PhraseCall:
    """A call of one of the rules' phrases."""

    method: str
    verb: str
    arguments: tuple[tuple[str, Argument], ...]
    takes_card: bool = False
    gives_cards: bool = False
    scores: str = ""  # for each "card"; once for a "set"; or once for "everyone", with the card or not
    written_for: tuple[str, str] | None = None  # the card and the wording of an `@effect`


@dataclass(frozen=True)
class Holds:
    """A condition: there are this many such cards."""

    cards: Description
    low: int
    high: int | None


@dataclass(frozen=True)
class InTurn:
    effects: tuple[Effect, ...]


@dataclass(frozen=True)
class ChooseOne:
    """`Choose one`; and `you may`, whose other option is nothing."""

    options: tuple[tuple[str, Effect | None], ...]
    count: int = 1


@dataclass(frozen=True)
class If:
    condition: PhraseCall | Holds | Literal["done", "otherwise"]  # the last two are about the sentence before
    then: Effect | None
    otherwise: Effect | None = None


@dataclass(frozen=True)
class Repeat:
    times: int | Amount
    effect: Effect
    scaled: tuple[str, ...] = ()  # the step's numbers that are multiplied, in place of repeating it


@dataclass(frozen=True)
class ForPlayers:
    who: Who
    effect: Effect


@dataclass(frozen=True)
class When:
    """`Whenever a Beast dies`: only if the event is about such a card."""

    cards: Description
    effect: Effect


Effect = PhraseCall | InTurn | ChooseOne | If | Repeat | ForPlayers | When


def within(effect: Effect) -> list[Effect]:
    match effect:
        case InTurn():
            return list(effect.effects)
        case ChooseOne():
            return [option for _, option in effect.options if option]
        case If():
            return [branch for branch in (effect.then, effect.otherwise) if branch]
        case Repeat() | ForPlayers() | When():
            return [effect.effect]
    return []


def steps(effect: Effect) -> Iterator[PhraseCall]:
    if isinstance(effect, PhraseCall):
        yield effect
    for inner in within(effect):
        yield from steps(inner)


def asks(effect: Effect) -> bool:
    """Whether playing it may take a choice or a die."""
    given = [value for _, value in effect.arguments] if isinstance(effect, PhraseCall) else []
    picks = any(isinstance(each, Description) and (each.count or each.optional) for each in given)
    return picks or isinstance(effect, ChooseOne | ForPlayers) or any(map(asks, within(effect)))


def follows(effect: Effect, known: set[str]) -> bool:
    """Whether each `it`, `that many` and `if you do` has something before it. Adds to what is known."""
    match effect:
        case PhraseCall(arguments=arguments):
            if not all(_references(value) <= known for _, value in arguments):
                return False
            cards = [value for _, value in arguments if isinstance(value, Description)]
            if "target" in known and any(each.other == "this" for each in cards):
                return False  # other than this card, or than that target?
            if effect.gives_cards or cards:
                known -= set() if any(each.among for each in cards) else {"look", "reveal"}
                known |= {"it", "rest", "that", effect.verb}
            known |= {"target" for each in cards if each.count and each.places == ("in_play",)}
            known |= {"that" for name, _ in arguments if name == "n"}
            known |= {"them" for _, value in arguments if isinstance(value, Who)} | {"done"}
            return True
        case If(condition=PhraseCall(arguments=arguments)):
            needed = {name for _, value in arguments for name in _references(value)}
        case If(condition=Holds() as holds):
            needed = _references(holds.cards)
        case If():
            needed = {"done"}
        case Repeat():
            needed = _references(effect.times)
        case ForPlayers():  # what others did to their cards is not there to refer to afterwards
            fine = _references(effect.who) <= known and follows(effect.effect, set(known))
            known.clear()
            known.update(("them",) if fine else ())
            return fine
        case _:
            needed = set()
    return needed <= known and all(follows(inner, known) for inner in within(effect))


def _references(value: Argument | None) -> set[str]:
    match value:
        case Description():
            names = {value.among, *(limit.above for limit in value.limits)} - {"", "this"}
            return names | _references(value.count)
        case Amount():
            return _references(value.cards) if value.cards else {"that"}
        case Who(name="them"):
            return {"them"}
    return set()
