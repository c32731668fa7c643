"""The source of each card's own `@effect`, against its text."""

import ast
import re
from collections.abc import Iterator, Sequence

from designkit.auditing.claims import stems
from designkit.auditing.conduct import Conduct
from designkit.auditing.printed import PrintedCard
from designkit.auditing.problems import RulesProblem
from designkit.simulation.rules.loading import Script

_EXCEPT = re.compile(r"(?i)\b(non|not|no|except|other than|unless|without)\b")


def miswritten_effects(scripts: Sequence[Script], cards: Sequence[Conduct]) -> Iterator[RulesProblem]:
    printed = [card.printed for card in cards if card.printed.count]
    for name, method, place in _effects(scripts):
        for design, card in enumerate(cards):
            if card.printed.name != name or not card.printed.count:
                continue
            says, remedy = f"{name} says “{card.printed.text}”, but", f"Make the two agree ({place})."
            if pasted := _pasted(card.printed, method, printed):
                yield RulesProblem("unknown-name", name, f"{says} {pasted}.", remedy, (design,))


def _effects(scripts: Sequence[Script]) -> Iterator[tuple[str, ast.FunctionDef, str]]:
    """The methods that were written for just one card."""
    for script in scripts:
        for node in ast.walk(ast.parse(script.text)):
            match node:
                case ast.FunctionDef(
                    decorator_list=[ast.Call(ast.Name("effect"), [ast.Constant(str(name)), *_])]
                ):
                    yield name, node, f"{script.place}, line {node.lineno}"


def _pasted(card: PrintedCard, method: ast.FunctionDef, printed: Sequence[PrintedCard]) -> str:
    """It spells out one card or type, and the text speaks of another in its place."""
    spelt = {node.value for node in ast.walk(method) if isinstance(node, ast.Constant)}
    for peers in ({each.name for each in printed}, {each.kind for each in printed}):
        peers -= {card.name, ""}
        said = [each for each in peers if re.search(rf"\b{re.escape(each)}s?\b", card.text)]
        used = [each for each in peers if each in spelt]
        is_other = len(said) == len(used) == 1 and not stems(used[0]) <= stems(card.text)
        if is_other and not _EXCEPT.search(card.text):
            return f"its rules look for “{used[0]}”, and not “{said[0]}”"
    return ""
