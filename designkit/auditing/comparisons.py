"""Where the rules draw a line for a card. Its cut is 10 if they tell 10 or less from 11 or more."""

import ast
import operator
from collections.abc import Callable, Iterator
from typing import Any

# As a constant of the rewritten rules: the operator, where it stands, and the names on each side.
Comparison = tuple[str, int, int, str, str]

ORDERINGS: dict[str, Callable[[Any, Any], Any]] = {
    "Lt": operator.lt,
    "LtE": operator.le,
    "Gt": operator.gt,
    "GtE": operator.ge,
}
FEWEST_COMPARED = 8


class ComparisonHooks(ast.NodeTransformer):
    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        sides, name = [node.left, *node.comparators], type(node.ops[0]).__name__
        if len(sides) > 2 or name not in ORDERINGS:
            return node
        told: Any = name, node.lineno, node.col_offset, *map(_names, sides)
        call = ast.Call(ast.Name("__compared__", ast.Load()), [ast.Constant(told), *sides], [])
        return ast.copy_location(call, node)


def _names(side: ast.expr) -> str:
    """None for a sum, whose line is not that of any one thing in it."""
    parts = [] if isinstance(side, ast.BinOp) else ast.walk(side)
    return " ".join(str(getattr(part, key, "")) for part in parts for key in ("id", "attr")).strip()


class Cuts:
    """Of the comparisons that were made for each design."""

    def __init__(self) -> None:
        self._sides: dict[tuple[int, Comparison], list[tuple[int, int]]] = {}

    def note(self, design: int, comparison: Comparison, left: int, right: int) -> None:
        sides = self._sides.setdefault((design, comparison), [])
        if len(sides) < FEWEST_COMPARED or (len(sides) < 5 * FEWEST_COMPARED and (left, right) not in sides):
            sides.append((left, right))

    def found(self) -> Iterator[tuple[int, float, str]]:
        """The design, the cut and the names of what is cut, wherever one side was always the same."""
        for (design, (name, _, _, *names)), sides in self._sides.items():
            lefts, rights = map(set, zip(*sides, strict=True))
            if len(sides) < FEWEST_COMPARED or (len(lefts) == 1) == (len(rights) == 1):
                continue
            if len(rights) == 1 and names[0]:
                yield design, min(rights) - (name in ("Lt", "GtE")), str(names[0])
            elif len(lefts) == 1 and names[1]:
                yield design, min(lefts) - (name in ("Gt", "LtE")), str(names[1])
