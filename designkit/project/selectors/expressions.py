"""Jinja expressions over a design's columns.

Jinja parses them, and this module evaluates them. A blank cell makes a comparison false where Python would
raise, and only the operations listed here can run.
"""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, cast

from jinja2 import Environment, TemplateSyntaxError, filters, nodes, tests
from jinja2.parser import Parser

from designkit.errors import DesignError, suggest
from designkit.project.model import Design

Getter = Callable[[Design], Any]
Functions = Mapping[str, Callable[..., Any]]

_LARGEST = 1e100
_EXAMPLE = "Write it like: suit == 'fish' and value > 8"
_OWN: dict[str, Getter] = {
    "name": operator.attrgetter("name"),
    "count": operator.attrgetter("count"),
    "list": operator.attrgetter("list_id"),
}
_ARITHMETIC: Functions = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": lambda base, power: float(base) ** power,
}
_METHODS: Functions = {
    name: getattr(str, name)
    for name in ("startswith", "endswith", "lower", "upper", "strip", "split", "count")
}
_FILTERS: Functions = {
    "lower": str.lower,
    "upper": str.upper,
    "title": filters.do_title,
    "trim": str.strip,
    "string": lambda value: "" if value is None else str(value),
    "length": lambda value: len(value or ""),
    "first": operator.itemgetter(0),
    "last": operator.itemgetter(-1),
    "int": filters.do_int,
    "float": filters.do_float,
    "abs": abs,
    "round": lambda value, places=0: round(float(value), places),
    "min": min,
    "max": max,
    "default": lambda value, other="", falsy=False: (
        other if value is None or (falsy and not value) else value
    ),
}
_TESTS: Functions = {
    **{
        name: cast(Callable[..., Any], tests.TESTS[name])
        for name in ("none", "number", "integer", "string", "in", "eq", "ne", "gt", "ge", "lt", "le")
    },
    "equalto": operator.eq,
    "defined": lambda value: value is not None,
    "undefined": lambda value: value is None,
    "divisibleby": lambda value, by: float(value) % by == 0,
    "even": lambda value: float(value) % 2 == 0,
    "odd": lambda value: float(value) % 2 == 1,
}
# Jinja's parser has its own names for three of the tests.
_COMPARISONS: Functions = {
    **_TESTS,
    "gteq": operator.ge,
    "lteq": operator.le,
    "notin": lambda part, whole: whole is None or part not in whole,
}


class Expression:
    def __init__(self, text: str, designs: Sequence[Design]) -> None:
        self.text = text
        sample = {design.list_id: design for design in designs}.values()
        self.columns = list(dict.fromkeys(name for design in sample for name in design.values))
        try:
            parser = Parser(Environment(), text, state="variable")
            self.tree = parser.parse_expression()
            if not parser.stream.eos:
                parser.fail(f"unexpected '{parser.stream.current.value}'")
            if _depth(self.tree) > 200:
                raise RecursionError
            self._value = self._compile(self.tree)
        except TemplateSyntaxError as error:
            lone_equals = "'='" in str(error)
            raise self._fault(
                str(error.message), "Compare with ==, not =." if lone_equals else _EXAMPLE
            ) from None
        except (RecursionError, ValueError, SyntaxError):
            raise self._fault("it is too involved", _EXAMPLE) from None
        is_name = isinstance(self.tree, nodes.Const) and not isinstance(self.tree.value, bool)
        self.constant = str(self.tree.as_const()) if is_name else None

    def holds(self, design: Design) -> bool:
        return bool(self._value(design))

    def hint(self, designs: Sequence[Design]) -> str:
        """For an expression that matches nothing: the nearest value to one that no card has."""
        for node in (self.tree, *self.tree.find_all(nodes.Compare)):
            match node:
                case nodes.Compare(ops=[nodes.Operand(op="eq", expr=nodes.Const(value=wanted)), *_]):
                    seen = [value for value in map(self._compile(node.expr), designs) if value is not None]
                    if isinstance(wanted, str) and wanted not in seen and wanted in map(str, seen):
                        return f"Numbers go without quotes: {wanted}"
                    if wanted not in seen:
                        return suggest(str(wanted), map(str, seen))
        return "`designkit cards` shows the columns and their cells."

    def _fault(self, cause: str, remedy: str) -> DesignError:
        return DesignError(f'The selector "{self.text[:200]}" cannot be read: {cause}.', remedy=remedy)

    def _compile(self, node: nodes.Node | None) -> Getter:
        match node:
            case None:
                return lambda design: None
            case nodes.Const():
                return lambda design: node.value
            case nodes.Name():
                return self._column(node.name)
            case nodes.Getattr(node=nodes.Name(name="card")):
                return self._column(node.attr)
            case nodes.Getitem(node=nodes.Name(name="card"), arg=nodes.Const(value=str(header))):
                return self._column(header, by_header=True)
            case nodes.Getitem():
                return self._apply(operator.getitem, [node.node, node.arg])
            case nodes.Slice():
                return self._apply(slice, [node.start, node.stop, node.step])
            case nodes.List() | nodes.Tuple():
                return self._apply(lambda *items: items, node.items)
            case nodes.Concat():
                return self._apply(lambda *parts: "".join(map(_FILTERS["string"], parts)), node.nodes)
            case nodes.And():
                return self._apply(lambda left, right: left and right, [node.left, node.right])
            case nodes.Or():
                return self._apply(lambda left, right: left or right, [node.left, node.right])
            case nodes.Not():
                return self._apply(operator.not_, [node.node])
            case nodes.UnaryExpr():
                return self._apply(operator.neg if node.operator == "-" else operator.pos, [node.node])
            case nodes.BinExpr():
                return self._apply(partial(_calculate, node.operator), [node.left, node.right])
            case nodes.CondExpr():
                return self._apply(
                    lambda test, yes, no: yes if test else no, [node.test, node.expr1, node.expr2]
                )
            case nodes.Compare():
                return self._apply(partial(_compare, node.ops), [node.expr, *(s.expr for s in node.ops)])
            case nodes.Filter(kwargs=[], dyn_args=None, dyn_kwargs=None):
                return self._apply(self._known(node.name, _FILTERS, "filter"), [node.node, *node.args])
            case nodes.Test(kwargs=[], dyn_args=None, dyn_kwargs=None):
                return self._apply(self._known(node.name, _TESTS, "test"), [node.node, *node.args])
            case nodes.Call(node=nodes.Getattr() as method, kwargs=[], dyn_args=None, dyn_kwargs=None):
                return self._apply(self._known(method.attr, _METHODS, "method"), [method.node, *node.args])
        raise self._fault("it uses something that selectors do not offer", _EXAMPLE)

    def _known(self, name: str, functions: Functions, what: str) -> Callable[..., Any]:
        if name not in functions:
            raise self._fault(f"there is no {what} '{name}'", suggest(name, functions))
        return functions[name]

    def _column(self, name: str, by_header: bool = False) -> Getter:
        is_column = name in self.columns
        if name in _OWN and not (is_column and (by_header or name == "list")):
            return _OWN[name]
        if not is_column:
            keys = [*filter(str.isidentifier, self.columns), *_OWN] if not by_header else self.columns
            remedy = suggest(name, keys)
            if f"== {name}" in self.text or f"=={name}" in self.text:
                remedy = f"Text goes in quotes: '{name}'"
            raise self._fault(f"there is no column '{name}'", remedy)
        return lambda design: design.values.get(name)

    def _apply(self, function: Callable[..., Any], arguments: Iterable[nodes.Node | None]) -> Getter:
        getters = [self._compile(argument) for argument in arguments]

        def value(design: Design) -> Any:
            try:
                return function(*(getter(design) for getter in getters))
            except (TypeError, ValueError, ArithmeticError, LookupError, AttributeError):
                return None  # a blank or text where a number should be

        return value


def _depth(node: nodes.Node) -> int:
    return 1 + max(map(_depth, node.iter_child_nodes()), default=0)


def _calculate(sign: str, left: Any, right: Any) -> Any:
    numbers = all(isinstance(side, int | float) and abs(side) < _LARGEST for side in (left, right))
    return _ARITHMETIC[sign](left, right) if numbers else None


def _compare(steps: Sequence[nodes.Operand], *sides: Any) -> bool:
    return all(_COMPARISONS[step.op](*pair) for step, pair in zip(steps, pairwise(sides), strict=True))
