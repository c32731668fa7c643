"""What a card's text means, as a tree of plain data. Two wordings of one meaning give equal trees."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

PRONOUNS = ("it", "them", "rest")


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
    other: str = ""  # than "this" card, or also than those of the step before: "it"
    different: str = ""  # the column in which no two may be alike
    side: str = ""  # "own", "enemy", or "" for anybody's
    places: tuple[str, ...] = ()
    among: str = ""  # "this", a pronoun, the "same" as in the last step, or the verb of an earlier step
    limits: tuple[Limit, ...] = ()
    states: tuple[tuple[str, bool], ...] = ()  # keywords and words such as `damaged`, which it has or lacks
    is_place_assumed: bool = field(default=False, compare=False)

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
    scores: str = ""  # for the card's owner, as a "card" or a "set"; or for "everyone"
    written_for: tuple[str, str] | None = None  # the card and the wording of an `@effect`
    once: bool = False  # it scores once, however many cards say it

    @property
    def described(self) -> list[Description]:
        given = (each for _, value in self.arguments for each in (value if type(value) is tuple else [value]))
        return [each for each in given if isinstance(each, Description)]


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
class AtOnce(InTurn):
    """`2 damage to A and 1 to B`: nothing dies or answers between them."""


@dataclass(frozen=True)
class ChooseOne:
    """`Choose one`; and `you may`, whose other option is nothing."""

    options: tuple[Effect | None, ...]
    labels: tuple[str, ...] = field(default=(), compare=False)
    count: int = 1


Condition = PhraseCall | Holds | Literal["done", "otherwise"]  # the last two are about the sentence before


@dataclass(frozen=True)
class If:
    condition: Condition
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


@dataclass(frozen=True)
class InAll:
    """`Worth 5 points if…`: in place of the card's plain points, and not on top of them."""

    effect: PhraseCall


Effect = PhraseCall | InTurn | ChooseOne | If | Repeat | ForPlayers | When | InAll


def in_turn(effects: Sequence[Effect]) -> Effect:
    flat = [part for each in effects for part in (each.effects if type(each) is InTurn else [each])]
    return flat[0] if len(flat) == 1 else InTurn(tuple(flat))


def nodes(effect: Effect | None) -> Iterator[Effect]:
    """It, and all within it but conditions."""
    if effect is not None:
        yield effect
        for inner in within(effect):
            yield from nodes(inner)


def within(effect: Effect) -> list[Effect]:
    match effect:
        case InTurn():
            return list(effect.effects)
        case ChooseOne():
            return [option for option in effect.options if option]
        case If():
            return [branch for branch in (effect.then, effect.otherwise) if branch]
        case Repeat() | ForPlayers() | When() | InAll():
            return [effect.effect]
    return []


def steps(effect: Effect | None) -> Iterator[PhraseCall]:
    return (node for node in nodes(effect) if isinstance(node, PhraseCall))


def counted(node: Effect | Condition) -> list[Description]:
    """The cards that one node counts or asks after, and does not act on."""
    match node:
        case Holds():
            return [node.cards]
        case If(condition=PhraseCall() as call):
            return [*call.described, *counted(call)]
        case If():
            return counted(node.condition)
        case PhraseCall() | Repeat():
            return [each.cards for each in amounts(node) if each.cards]
    return []


def descriptions(effect: Effect | None) -> list[Description]:
    """All the cards that it acts on, counts, or is set off by."""
    found: list[Description] = []
    for node in nodes(effect):
        found += [node.cards] if isinstance(node, When) else (*counted(node), *getattr(node, "described", ()))
    return found


def amounts(node: PhraseCall | Repeat) -> list[Amount]:
    given: list[object] = (
        [node.times] if isinstance(node, Repeat) else [each.count for each in node.described]
    )
    given += [value for _, value in node.arguments] if isinstance(node, PhraseCall) else []
    return [each for each in given if isinstance(each, Amount)]


def asks(effect: Effect) -> bool:
    """Whether playing it may take a choice or a die."""
    picks = any(each.count or each.optional for step in steps(effect) for each in step.described)
    return picks or any(isinstance(node, ChooseOne | ForPlayers) for node in nodes(effect))
