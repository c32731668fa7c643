"""Jinja's sandbox keeps a template from Python. This keeps it from running for ever, or filling memory."""

import re
import time
from collections.abc import Callable, Generator, Iterable, Iterator, MappingView, MutableMapping, Sequence
from functools import wraps
from typing import Any

from jinja2 import Template, nodes, pass_context
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context
from jinja2.sandbox import SandboxedEnvironment
from jinja2.utils import Namespace
from jinja2.visitor import NodeTransformer

from designkit.errors import DesignError

MAX_STEPS = 500_000  # turns of loops, and calls
MAX_SIZE = 2_000_000  # of a template, its output, or any one value
MAX_MADE = 100_000_000  # of all values together
_TOO_LONG = f"makes more than {MAX_SIZE:,} characters"
_PADDING = {
    "center",
    "ljust",
    "rjust",
    "zfill",
    "expandtabs",
    "indent",
    "batch",
    "slice",
    "to_bytes",
    "round",
}
_MULTIPLYING = {"join", "replace", "translate", "wordwrap", "indent", "format", "format_map"}
_FORMAT_SPEC = re.compile(r"%(?:\([^)]*\))?([-+ #*.\d]*)|\{[^{}:]*:([^}]*)")


class _LimitInserter(NodeTransformer):
    """Adds a check of the limits to every loop, and to every value that the language itself builds."""

    def generic_visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        node = super().generic_visit(node)
        if isinstance(node, nodes.For):
            node.iter = self._wrap_in_call("_counted_loop", node.iter)
        elif isinstance(node, nodes.Concat):
            node.nodes = [self._wrap_in_call("_counted_value", part) for part in node.nodes]
        elif isinstance(node, nodes.List | nodes.Dict) or (
            isinstance(node, nodes.Tuple | nodes.Getitem) and node.ctx == "load"
        ):
            return self._wrap_in_call("_counted_value", node)
        return node

    def _wrap_in_call(self, check: str, node: nodes.Node) -> nodes.Filter:
        return nodes.Filter(node, check, [], [], None, None, lineno=node.lineno)


def _too_much(what: str) -> DesignError:
    return DesignError(f"the template {what}", remedy="Look for a loop or a number that is far too large.")


def _size(value: Any) -> int:
    """Roughly how long a value is when written out. Counting stops at the limit."""
    total, waiting = 0, [value]
    while waiting and total <= MAX_SIZE:
        item = waiting.pop()
        if isinstance(item, str | bytes):
            total += len(item) + 1
        elif isinstance(item, list | tuple | set | dict | MappingView):
            total += 4 * len(item) + 1
            waiting.extend([*item, *item.values()] if isinstance(item, dict) else item)  # type: ignore[arg-type]
        elif isinstance(item, range):
            total += 4 * len(item)
        elif isinstance(item, int):
            total += item.bit_length() ** 2 // 100  # a huge number costs far more time than room
    return total


class _Namespace(Namespace):
    def __repr__(self) -> str:
        return "namespace"  # its contents may nest without limit


class LimitedEnvironment(SandboxedEnvironment):
    intercepted_binops = frozenset({"+", "*", "**", "%"})

    def __init__(self, finalize: Callable[[Any], Any] | None, seconds: float, **options: Any) -> None:
        self._seconds = seconds
        self.restart()
        # Asking for the context stops Jinja from working anything out while it compiles.
        measured = pass_context(lambda _, value: self._counted_value(finalize(value) if finalize else value))
        super().__init__(finalize=measured, optimized=False, **options)
        self.globals["namespace"] = _Namespace
        self.filters = {name: self._limited(name, function) for name, function in self.filters.items()}
        self.filters.update(_counted_loop=self._counted_loop, _counted_value=self._counted_value)

    def _load_template(self, name: str, globals: MutableMapping[str, Any] | None) -> Template:
        self._step()  # includes can multiply without a loop
        return super()._load_template(name, globals)

    def _parse(self, source: str, name: str | None, filename: str | None) -> nodes.Template:
        tree = super()._parse(source, name, filename)
        _LimitInserter().visit(tree).set_environment(self)
        return tree

    def restart(self) -> None:
        self._steps = self._total = 0
        self._deadline = time.thread_time() + self._seconds

    def _step(self) -> None:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise _too_much(f"takes more than {MAX_STEPS:,} steps")
        if self._steps % 16 == 0 and time.thread_time() > self._deadline:
            raise _too_much(f"runs for more than {self._seconds:g} seconds")

    def _counted_loop(self, items: Iterable[Any]) -> Iterator[Any]:
        for item in items:
            self._step()
            yield item

    def _check_size(self, size: int) -> None:
        self._total += max(size, 0)
        if size > MAX_SIZE:
            raise _too_much(_TOO_LONG)
        if self._total > MAX_MADE:
            raise _too_much(f"works through more than {MAX_MADE:,} characters")

    def _counted_value(self, value: Any) -> Any:
        if not isinstance(value, float | range):
            self._check_size(len(value) if isinstance(value, str) else _size(value))
        return value

    def concat(self, parts: Iterable[str]) -> str:
        kept, size = [], 0
        for part in parts:
            kept.append(part)
            if (size := size + len(part)) > MAX_SIZE and isinstance(parts, Generator):
                parts.throw(_too_much(_TOO_LONG))  # from within, so that the error has the template's line
        self._check_size(size)
        return "".join(kept)

    def _check_before_call(self, name: str, values: Sequence[Any]) -> None:
        """Refuse a call that could build something huge before its result can be measured."""
        self._step()
        for value in values:
            if isinstance(value, list | tuple | dict | set):  # its parts may have grown since it was made
                self._counted_value(value)
        if name in ("format", "format_map"):
            specs = "".join(map(" ".join, _FORMAT_SPEC.findall(str(values[0]))))
            if "*" in specs or "{" in specs:
                raise SecurityError("a format whose width varies")
            self._check_size(sum(int(width[:12]) for width in re.findall(r"[1-9]\d*", specs)))
        if name in _PADDING:
            gaps = sum(value.count("\n") + value.count("\t") for value in values if isinstance(value, str))
            self._check_size(
                max((abs(value) for value in values if isinstance(value, int)), default=0) * (1 + gaps)
            )
        if name in _MULTIPLYING:
            sizes = sorted([1, 1, *map(_size, values)])
            self._check_size(sizes[-1] * sizes[-2] // 50)

    def _limited(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def limited(*args: Any, **kwargs: Any) -> Any:
            args = tuple(list(self._counted_loop(arg)) if isinstance(arg, Iterator) else arg for arg in args)
            self._check_before_call(name, [*args, *kwargs.values()])
            return self._counted_value(function(*args, **kwargs))

        return limited

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        owner = getattr(getattr(function, "__wrapped__", function), "__self__", None)
        name = getattr(function, "__name__", "") if isinstance(owner, str | bytes | int) else ""
        if name:
            args = tuple(list(self._counted_loop(arg)) if isinstance(arg, Iterator) else arg for arg in args)
        self._check_before_call(name, [owner, *args, *kwargs.values()])
        return self._counted_value(super().call(context, function, *args, **kwargs))

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if isinstance(left, float) or (isinstance(right, float) and not isinstance(left, str)):
            return self.binop_table[operator](left, right)
        if operator == "**" and isinstance(left, int) and isinstance(right, int):
            self._check_size((left.bit_length() * min(max(right, 0), MAX_SIZE)) ** 2 // 100)
        elif operator == "*" and isinstance(left, int) != isinstance(right, int):
            times, repeated = (left, right) if isinstance(left, int) else (right, left)
            self._check_size(_size(repeated) * times)
        elif operator == "%" and isinstance(left, str | bytes):
            self._check_before_call("format", [str(left), *(right if isinstance(right, tuple) else [right])])
        return self._counted_value(self.binop_table[operator](left, right))
