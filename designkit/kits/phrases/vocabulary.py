"""`@phrase` and `@effect`, by which a method of the rules says what text it plays."""

import inspect
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal, TypeVar

from designkit.engine import match_of
from designkit.errors import DesignError, place
from designkit.kits.phrases.patterns import Pattern, literal_pattern, pattern

Method = TypeVar("Method", bound=Callable[..., object])

_EXAMPLE = '@effect("Bolt", "Deal {n} damage.")'
_GIVEN = ("card", "about")  # to an effect's method, if it has a parameter of that name


@dataclass(frozen=True)
class Phrase:
    """A wording, and the method that plays it. Plain data, which can be sent to another process."""

    pattern: Pattern
    method: str
    place: str  # of the decorator
    takes_card: bool
    gives_cards: bool = False
    scores: str = ""
    lasting: bool = False
    card: str = ""  # the one that an `@effect` was written for
    moment: str = ""  # at which an `@effect` happens, if it names one
    rank: int = 0  # 0 for the game's own class, and higher for what it inherits

    @property
    def wording(self) -> str:
        return self.pattern.text

    @property
    def kind(self) -> str:
        return (
            "effect" if self.card else "lasting" if self.lasting else "scoring" if self.scores else "acting"
        )

    @property
    def is_condition(self) -> bool:
        return not self.card and self.pattern.parts[:1] == ("if",)


@dataclass(frozen=True)
class Mark:
    """What a decorator leaves on its method. Its functions take the game, the player and a dict."""

    phrase: Phrase
    targets: Callable[..., Iterable[Any]] | None = None
    when: Callable[..., object] | None = None
    ask: Sequence[str] = ()  # the last is for the target; the first for its group, if they come in groups
    takes_about: bool = False

    def aims(self, game: Any, player: Any, values: Mapping[str, Any]) -> list[Any] | dict[Any, list[Any]]:
        """The targets; or, if `targets=` gives a dict, its groups that have any."""
        found = self.targets(game, player, values) if self.targets else ()
        card = values["card"]
        is_spent = card in match_of(player).in_play and card in game.discard  # so it cannot fetch itself

        def options(group: Iterable[Any] | None) -> list[Any]:
            return [each for each in _listed(group) if each is not card] if is_spent else _listed(group)

        if isinstance(found, dict):
            return {key: listed for key, group in found.items() if (listed := options(group))}
        return options(found)


def _listed(options: Iterable[Any] | None) -> list[Any]:
    """A pile stays the pile that it is, and a set gets one order."""
    if isinstance(options, list):
        return options
    return sorted(options, key=repr) if isinstance(options, set | frozenset) else list(options or ())


def phrase(
    *wordings: str, scores: Literal["", "card", "set", "everyone"] = "", lasting: bool = False
) -> Callable[[Method], Method]:
    """Mark a method as what a sentence on any card does: `@phrase("Steal {n} coins")`."""
    where, siblings = _caller()
    if not wordings or not all(isinstance(text, str) for text in wordings):
        remedy = 'Write it out, as in @phrase("Steal {n} coins").'
        raise DesignError("A phrase must be text in quotes.", where, remedy)

    def mark(method: Method) -> Method:
        takes = _parameters(method, where, siblings)
        gives_cards = str(inspect.signature(method).return_annotation).removeprefix("<class '")[:4] == "list"
        for text in wordings:
            made = checked_pattern(text, where)
            names = [slot.name for slot in made.slots]
            if "**" not in takes:
                _check_takes(method, where, names, takes)
            takes_card = "card" in takes and "card" not in names
            _add(method, Mark(Phrase(made, method.__name__, where, takes_card, gives_cards, scores, lasting)))
        return method

    return mark


def effect(
    card: str,
    wording: str | None = None,
    *,
    targets: Callable[..., Iterable[Any]] | None = None,
    when: Callable[..., object] | None = None,
    ask: str | tuple[str, str] = "Choose a target",
    on: str = "",
    **unknown: Any,
) -> Callable[[Method], Method]:
    """Mark a method as what a card does, for as long as its text has this wording."""
    where, siblings = _caller()
    if not (isinstance(card, str) and card.strip() and isinstance(wording, str)):
        cause = "An effect needs its card's name and then its printed text, both in quotes."
        raise DesignError(cause, where, f"Write it as in {_EXAMPLE}.")
    questions = tuple(ask) if isinstance(ask, tuple | list) else ("Choose whose", ask)
    if unknown or len(questions) != 2 or not all(isinstance(text, str) for text in (*questions, on)):
        cause = f"An effect has no '{next(iter(unknown))}='." if unknown else "ask= and on= must be text."
        raise DesignError(
            cause, where, "It takes the functions targets= and when=, and the texts ask= and on=."
        )

    def mark(method: Method) -> Method:
        takes = _parameters(method, where, siblings)
        if targets is not None:
            if not takes or takes[0] in _GIVEN or f"{{{takes[0]}}}" in wording:
                remedy = f"Write `def {method.__name__}({', '.join(['self, player, target', *takes])}):`."
                raise DesignError("The effect has targets=, but its method takes no target.", where, remedy)
            takes = takes[1:]
        # Any other word in curly brackets is an icon.
        names = [name for name in re.findall(r"\{(\w+)\}", wording) if name in takes or len(name) == 1]
        _check_takes(method, where, names, takes, ["target"] * (targets is not None))
        _check_numbers(method, where, names, [name for name in takes if name not in (*_GIVEN, "**")])
        made = Phrase(literal_pattern(wording, names), method.__name__, where, "card" in takes)
        given = ("card", *names)
        _add(
            method,
            Mark(
                replace(made, card=card.strip(), moment=on),
                _rule("targets", targets, given, where),
                _rule("when", when, given, where),
                questions,
                "about" in takes,
            ),
        )
        return method

    return mark


def phrases_of(rules: type) -> tuple[Phrase, ...]:
    """Those of a class, and then those that it inherits."""
    return tuple(replace(mark.phrase, rank=rank) for rank, mark in _marks(rules))


def mark_of(game: Any, written_for: tuple[str, str] | None) -> Mark:
    """That of the effect with this card and wording."""
    return _by_wording(game.__class__)[written_for]


@lru_cache(maxsize=8)
def _by_wording(rules: type) -> Mapping[tuple[str, str] | None, Mark]:
    return {(mark.phrase.card, mark.phrase.wording): mark for _, mark in reversed([*_marks(rules)])}


def checked_pattern(text: str, where: str) -> Pattern:
    try:
        made = pattern(text)
        if not made.parts:
            raise ValueError("it has no words")
    except ValueError as error:
        remedy = "Write optional words in (round brackets), and choices as [one|another]."
        raise DesignError(f"The phrase '{text:.80}' cannot be read: {error}.", where, remedy) from None
    return made


def _marks(rules: type) -> Iterator[tuple[int, Mark]]:
    for rank, base in enumerate(rules.__mro__):
        for method in filter(inspect.isfunction, vars(base).values()):
            yield from ((rank, mark) for mark in getattr(method, "marks", ()))


def _add(method: Any, mark: Mark) -> None:
    method.marks = (*getattr(method, "marks", ()), mark)


def _caller() -> tuple[str, Mapping[str, Any]]:
    """The place of the decorator, and what its class has defined so far."""
    frame = sys._getframe(2)  # noqa: SLF001
    return place(frame.f_code.co_filename, frame.f_lineno), frame.f_locals


def _parameters(method: Any, where: str, siblings: Mapping[str, Any]) -> list[str]:
    """Those after `self` and `player`."""
    if not inspect.isfunction(method) or "__qualname__" not in siblings:
        remedy = "Put it within your game's class, on the line above a `def`."
        raise DesignError("This decorator is not on a method of a class.", where, remedy)
    if hasattr(siblings.get(method.__name__), "marks"):
        cause = f"Two methods are called `{method.__name__}`, so the first would be lost."
        raise DesignError(cause, where, "Give this one another name.")
    takes = inspect.signature(method).parameters.values()
    names = ["**" if each.kind is each.VAR_KEYWORD else each.name for each in takes]
    if len(names) < 2:
        raise DesignError(
            "The method takes no player.", where, f"Write `def {method.__name__}(self, player):`."
        )
    return names[2:]


def _check_takes(
    method: Any, where: str, names: Sequence[str], takes: Sequence[str], before: Sequence[str] = ()
) -> None:
    for name in (name for name in names if name not in takes):
        wanted = ", ".join(["self", "player", *before, *dict.fromkeys(names)])
        cause = f"The wording has {{{name}}}, which its method does not take."
        raise DesignError(cause, where, f"Write `def {method.__name__}({wanted}):`.")


def _check_numbers(method: Any, where: str, names: Sequence[str], takes: Sequence[str]) -> None:
    for name in (name for name in names if names.count(name) > 1 or name in _GIVEN):
        cause = f"The name {{{name}}} is already in use here."
        raise DesignError(cause, where, "Give each number a name of its own, such as {n} and {m}.")
    parameters = inspect.signature(method).parameters
    for name in takes:
        if name not in names and parameters[name].default is inspect.Parameter.empty:
            remedy = (
                f"Write {{{name}}} in place of a number in the wording, or add targets= if it is a target."
            )
            raise DesignError(f"The method takes `{name}`, which nothing gives it.", where, remedy)


def _rule(name: str, function: Any, given: Sequence[str], where: str) -> Callable[..., Any] | None:
    """`targets=` or `when=`, which is handed those of the card and its numbers that it names."""
    if function is None:
        return None
    try:
        signature = inspect.signature(function)
        wanted = [each for each in list(signature.parameters)[2:] if each in given]
        signature.bind(None, None, **dict.fromkeys(wanted))
    except (TypeError, ValueError):
        cause = f"{name}= must be a function of the game and the player."
        remedy = f"Write `{name}=lambda game, player: …`. It may also take {', '.join(given)}."
        raise DesignError(cause, where, remedy) from None
    return lambda game, player, values: function(game, player, **{key: values[key] for key in wanted})
