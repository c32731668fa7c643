"""The phrases that a game knows. They are read from its source, which is not run."""

import ast
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, TypeVar

from designkit.errors import DesignError, place
from designkit.kits.phrases.patterns import Pattern, pattern

Method = TypeVar("Method", bound=Callable[..., object])


def phrase(
    *wordings: str, scores: Literal["", "card", "set", "everyone"] = "", lasting: bool = False
) -> Callable[[Method], Method]:
    """Mark a method as what a sentence on a card does: `@phrase("Steal {n} coins")`."""
    return lambda method: method


@dataclass(frozen=True)
class Phrase:
    pattern: Pattern
    method: str
    rank: int  # 0 for the game's own class, and higher for what it inherits
    scores: str
    lasting: bool
    takes_card: bool
    gives_cards: bool

    @property
    def kind(self) -> str:
        return "lasting" if self.lasting else "scoring" if self.scores else "acting"

    @property
    def is_condition(self) -> bool:
        return self.pattern.parts[:1] == ("if",)


@dataclass(frozen=True)
class Source:
    place: str
    tree: ast.Module


def read_phrases(own: Iterable[Source], name: str | None, kits: Iterable[Source]) -> list[Phrase]:
    """The phrases of the class of that name, or else of the last class, and of those that it inherits."""
    mine, built_in = _classes(own), _classes(kits)
    bases = {base for _, node in mine.values() for base in _bases(node)}
    waiting = [mine[name]] if name in mine else [mine[each] for each in mine if each not in bases]
    phrases: list[Phrase] = []
    seen: list[ast.ClassDef] = []
    while waiting:
        file, node = waiting.pop(0)
        if node not in seen:
            phrases += [each for method in node.body for each in _phrases(method, len(seen), file)]
            seen.append(node)
            known = built_in | {key: value for key, value in mine.items() if value[1] is not node}
            waiting += [known[base] for base in _bases(node) if base in known]
    return phrases


def own_triggers(sources: Iterable[Source]) -> set[str] | None:
    """The moments named in calls of `self.resolve`; None if there are no such calls."""
    nodes = [node for source in sources for node in ast.walk(source.tree)]
    calls = [
        node for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func) == "self.resolve"
    ]
    if not calls:
        return None
    named = [
        given
        for call in calls
        for given in (*call.args[2:3], *(key.value for key in call.keywords if key.arg == "trigger"))
    ]
    return {node.value for node in named if isinstance(node, ast.Constant) and isinstance(node.value, str)}


def checked_pattern(text: str, where: str) -> Pattern:
    try:
        made = pattern(text)
        if not made.parts:
            raise ValueError("it has no words")
    except ValueError as error:
        remedy = "Write optional words in (round brackets), and choices as [one|another]."
        raise DesignError(f"The phrase '{text:.80}' cannot be read: {error}.", where, remedy) from None
    return made


def _classes(sources: Iterable[Source]) -> dict[str, tuple[str, ast.ClassDef]]:
    return {
        n.name: (source.place, n)
        for source in sources
        for n in source.tree.body
        if isinstance(n, ast.ClassDef)
    }


def _bases(node: ast.ClassDef) -> list[str]:
    return [ast.unparse(base).rpartition(".")[2] for base in node.bases]


def _phrases(method: ast.stmt, rank: int, file: str) -> Iterator[Phrase]:
    if not isinstance(method, ast.FunctionDef):
        return
    takes = [argument.arg for argument in (*method.args.args, *method.args.kwonlyargs)]
    for mark in method.decorator_list:
        call = mark if isinstance(mark, ast.Call) else ast.Call(mark, [], [])
        if ast.unparse(call.func).rpartition(".")[2] != "phrase":
            continue
        where = place(file, mark.lineno)
        texts = [text.value if isinstance(text, ast.Constant) else None for text in call.args]
        how = {key.arg: getattr(key.value, "value", "") for key in call.keywords}
        scores, lasting = how.get("scores", ""), bool(how.get("lasting"))
        for text in texts or [None]:
            if not isinstance(text, str):
                remedy = 'Write it out, as in @phrase("Steal {n} coins").'
                raise DesignError("A phrase must be text in quotes.", where, remedy)
            made = checked_pattern(text, where)
            names = [slot.name for slot in made.slots]
            for name in (name for name in names if name not in takes[2:] and not method.args.kwarg):
                remedy = f"Write `def {method.name}(self, player, {', '.join(dict.fromkeys(names))}):`."
                raise DesignError(
                    f"The phrase has {{{name}}}, which its method does not take.", where, remedy
                )
            gives_cards = method.returns is not None and ast.unparse(method.returns).startswith("list")
            yield Phrase(
                made, method.name, rank, scores, lasting, "card" in takes and "card" not in names, gives_cards
            )
