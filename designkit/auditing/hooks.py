"""Rules that tell when they single out a card, whatever their style.

Each cell of text notices being compared with a word of the rules. The rules' tree is rewritten so that the
branch or the function which such a comparison chose runs as that card's own.
"""

import ast
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, Protocol

from designkit.auditing.comparisons import Comparison, ComparisonHooks
from designkit.engine import Card, GameSpec, design_index
from designkit.engine.imagining.snapshot import set_face
from designkit.simulation.rules.importing import RulesModules
from designkit.simulation.rules.loading import Rules, Script

Function = ast.FunctionDef | ast.Lambda

_LEAVING = (ast.Return, ast.Continue, ast.Break)
_SAME_WORD = ("lower", "upper", "casefold", "title", "strip")


class HookListener(Protocol):
    def recognised(self, card: Card, column: str, frame: FrameType) -> bool:
        """A cell was found to be some word. False hides that from the rules."""

    def branch(self, first: int, last: int) -> AbstractContextManager[object]:
        """A branch begins, whose test is on these lines."""

    def calling(self, function: Any) -> Any:
        """A function that the rules looked up is about to be called. Returns the one to call."""

    def returning(self) -> None: ...

    def compared(self, comparison: Comparison, left: Any, right: Any) -> Any:
        """The rules ask which of two things is greater. Returns the answer."""


def watch_cells(spec: GameSpec, listener: HookListener, firsts: Sequence[int]) -> None:
    """Give each copy cells of its own, and the row that stands for its design."""
    recognised, frame, equal = listener.recognised, sys._getframe, str.__eq__  # noqa: SLF001

    class Cell(str):
        __slots__ = ("card", "column")
        __hash__ = str.__hash__
        card: Card
        column: str

        def __eq__(self, other: object) -> bool:
            same = equal(self, other)
            if same is True and other.__class__ is not Cell:
                return recognised(self.card, self.column, frame(1))
            return same

        def __ne__(self, other: object) -> bool:
            same = equal(self, other) is True
            return not (same and (other.__class__ is Cell or recognised(self.card, self.column, frame(1))))

        def __contains__(self, part: Any) -> bool:
            return str.__contains__(self, part) and recognised(self.card, self.column, frame(1))

        def startswith(self, *start: Any) -> bool:
            return str.startswith(self, *start) and recognised(self.card, self.column, frame(1))

        def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
            return str, (str(self),)

    def cell(text: str, card: Card, column: str) -> Cell:
        made = Cell(text)
        made.card, made.column = card, column
        return made

    def keeping_watch(name: str) -> Callable[..., Cell]:
        return lambda self, *given: cell(getattr(str, name)(self, *given), self.card, self.column)

    for name in _SAME_WORD:
        setattr(Cell, name, keeping_watch(name))
    for card in spec.cards:
        face = {key: cell(v, card, key) if type(v) is str else v for key, v in vars(card).items()}
        face["_printed"] = face
        set_face(card, face, firsts[design_index(card)])


@contextmanager
def watching_numbers(names: Iterable[str], read: Callable[[Card, str, Any], Any]) -> Iterator[None]:
    """Within, whoever reads one of these columns of a card gets what `read` makes of its cell."""

    def column(name: str) -> property:
        def get(card: Card) -> Any:
            if name in card.__dict__:
                return read(card, name, card.__dict__[name])
            if name in methods:
                return methods[name].__get__(card)
            raise AttributeError(name)

        return property(get)

    by_header = Card.__getitem__
    added: dict[str, Any] = {name: column(name) for name in names if name not in Card.__slots__}
    methods = {name: vars(Card)[name] for name in added if name in vars(Card)}  # such as `move`
    try:
        Card.__getitem__ = lambda card, name: read(card, name, by_header(card, name))  # type: ignore[method-assign]
        for name, each in added.items():
            setattr(Card, name, each)
        yield
    finally:
        Card.__getitem__ = by_header  # type: ignore[method-assign]
        for name in added:
            delattr(Card, name)
        for name, each in methods.items():
            setattr(Card, name, each)


class HookedModules(RulesModules):
    def __init__(self, rules: Rules, folder: Path, listener: HookListener) -> None:
        self._hooks: Mapping[str, Any] = {
            "__branch__": listener.branch,
            "__calling__": listener.calling,
            "__returning__": listener.returning,
            "__compared__": listener.compared,
        }
        super().__init__(rules, folder)

    @classmethod
    def tree(cls, script: Script) -> ast.Module:
        tree = super().tree(script)
        for function in [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]:
            _hook(function)
        ComparisonHooks().visit(tree)
        return ast.fix_missing_locations(tree)

    def _run(self, module: ModuleType, name: str, script: Script) -> None:
        vars(module).update(self._hooks)
        super()._run(module, name, script)


def _hook(function: ast.FunctionDef) -> None:
    nodes = list(_within(function))
    if any(isinstance(node, ast.Yield | ast.YieldFrom) for node in nodes):
        return  # its branches would stay open while its caller runs
    local = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    for node in nodes:
        if isinstance(node, ast.Call) and _is_looked_up(node.func, local):
            node.func = _call("__calling__", node, node.func)
    function.body = _with_branches(function.body)
    if any(isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) for node in nodes):
        told = int(ast.get_docstring(function) is not None)
        leaving: list[ast.stmt] = [ast.Expr(_call("__returning__", function))]
        whole = ast.copy_location(ast.Try(function.body[told:], [], [], leaving), function)
        function.body[told:] = [whole]


def _within(node: ast.AST) -> Iterator[ast.AST]:
    """Its own nodes, and not those of the functions and classes that it defines."""
    for child in node.body if isinstance(node, ast.FunctionDef) else ast.iter_child_nodes(node):
        if not isinstance(child, Function | ast.ClassDef | ast.ListComp | ast.GeneratorExp):
            yield child
            yield from _within(child)


def _is_looked_up(callee: ast.expr, local: set[str]) -> bool:
    """`EFFECTS[card.name](…)`, `getattr(self, name)(…)`, or a variable that holds such a function."""
    if isinstance(callee, ast.Attribute):
        return isinstance(callee.value, ast.Subscript) and "name" in ast.unparse(callee.value.slice)
    return isinstance(callee, ast.Subscript | ast.Call) or getattr(callee, "id", None) in local


def _with_branches(body: list[ast.stmt]) -> list[ast.stmt]:
    for index, statement in enumerate(body):
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            continue
        leaves = isinstance(statement, ast.If) and isinstance(statement.body[-1], _LEAVING)
        for holder in (statement, *getattr(statement, "cases", ()), *getattr(statement, "handlers", ())):
            for part in ("body", "orelse"):
                if inner := getattr(holder, part, None):
                    setattr(holder, part, _with_branches(inner))
        for case in getattr(statement, "cases", ()):
            case.body = _as_branch(case.body, case.pattern)
        if isinstance(statement, ast.If):
            tests = {type(op) for node in ast.walk(statement.test) for op in getattr(node, "ops", ())}
            if tests & {ast.Eq, ast.In} or "startswith" in ast.unparse(statement.test):
                statement.body = _as_branch(statement.body, statement.test)
            elif tests & {ast.NotEq, ast.NotIn} and leaves and not statement.orelse:
                return [*body[: index + 1], *_as_branch(_with_branches(body[index + 1 :]), statement.test)]
            elif tests & {ast.NotEq, ast.NotIn}:
                statement.orelse = _as_branch(statement.orelse, statement.test)
    return body


def _as_branch(body: list[ast.stmt], test: ast.expr | ast.pattern) -> list[ast.stmt]:
    """One that only works out a value is left as it is."""
    if not any(map(_may_act, body)):
        return body
    lines = ast.Constant(test.lineno), ast.Constant(test.end_lineno)
    return [ast.copy_location(ast.With([ast.withitem(_call("__branch__", test, *lines))], body), test)]


def _may_act(statement: ast.stmt) -> bool:
    match statement:
        case ast.Return(value=value) | ast.Assign(targets=[ast.Name()], value=value):
            return isinstance(value, ast.Call) and isinstance(value.func, ast.Attribute)
    return not isinstance(statement, _LEAVING)


def _call(name: str, place: ast.AST, *arguments: ast.expr) -> ast.Call:
    return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), list(arguments), []), place)
