"""The built-in bots. To add one, write a function that makes its chooser, and list it in `BOTS`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from designkit.bots.lookahead import Lookahead
from designkit.bots.twins import Twins
from designkit.engine import Chooser, GameSpec

if TYPE_CHECKING:
    from designkit.bots.learner import Learner


@dataclass(frozen=True)
class BotContext:
    learner: "Learner | None"  # there for a bot that `learns`
    amount: int | None  # the 200 of `search:200`
    separate_spec: Callable[[], tuple[GameSpec, bool]]  # for its own games; and whether all state is on them


@dataclass(frozen=True)
class Bot:
    make: Callable[[BotContext], Chooser] | None  # None plays at random, by the engine's own fast path
    learns: bool = False
    example_amount: int | None = None  # for one that takes a number


def _learner(context: BotContext) -> Chooser:
    assert context.learner is not None
    return context.learner.choose


def _lookahead(context: BotContext) -> Chooser:
    return Lookahead(Twins(context.separate_spec)).choose


def _search(context: BotContext) -> Chooser:
    from designkit.bots.search import PLAY_OUTS, Searcher

    assert context.learner is not None
    return Searcher(context.learner, Twins(context.separate_spec), context.amount or PLAY_OUTS).choose


BOTS = {
    "learner": Bot(_learner, learns=True),
    "lookahead": Bot(_lookahead),
    "random": Bot(None),
    "search": Bot(_search, learns=True, example_amount=200),
}
