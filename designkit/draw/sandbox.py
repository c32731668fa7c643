"""Jinja for templates that came from anyone: sandboxed, limited, and failing with a file and line."""

import marshal
import re
import sys
import time
import traceback
from collections.abc import (
    Callable,
    Generator,
    Iterable,
    Iterator,
    Mapping,
    MappingView,
    MutableMapping,
    Sequence,
)
from functools import cache, partial, wraps
from pathlib import Path
from typing import Any

from jinja2 import (
    BaseLoader,
    Environment,
    StrictUndefined,
    Template,
    TemplateNotFound,
    TemplateSyntaxError,
    nodes,
    pass_context,
)
from jinja2 import __version__ as jinja_version
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context
from jinja2.sandbox import SandboxedEnvironment
from jinja2.utils import Namespace, missing
from jinja2.visitor import NodeTransformer

from designkit.draw.cache import remembered
from designkit.errors import DesignError, place, suggest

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
_NO_USE_HERE = ("random", "pprint", "urlize", "tojson")  # the same input must give the same cards


class Record:
    """Values that a template reaches as `x.key` or `x["key"]`."""

    def __init__(self, name: str, values: Mapping[Any, Any]) -> None:
        self._name, self._values = name, values

    def __getitem__(self, key: Any) -> Any:
        return self._values[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._values)

    def __contains__(self, key: Any) -> bool:
        return key in self._values

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return self._name

    def get(self, key: Any, default: Any = "") -> Any:
        return self._values.get(key, default)

    def items(self) -> list[tuple[Any, Any]]:
        return list(self._values.items())


class _UnknownName(Exception):
    """Its remedy waits for `render`, which knows the names that there are."""


class _Undefined(StrictUndefined):
    __slots__ = ()

    def __init__(
        self, hint: str | None = None, obj: Any = missing, name: str | None = None, **rest: Any
    ) -> None:
        super().__init__(hint, obj, name, **rest)
        if hint is None and obj is missing:
            self._undefined_exception = lambda message: _UnknownName(name)  # type: ignore[assignment]
        elif hint is None and isinstance(obj, Record):
            self._undefined_exception = lambda message: DesignError(  # type: ignore[assignment]
                f"{obj} has no '{name}'", remedy=suggest(str(name), map(str, obj)) or "Add it to game.toml."
            )


class _Files(BaseLoader):
    def __init__(self, folders: Sequence[Path]) -> None:
        self.folders = list(folders)
        self.given: set[Path] = set()  # those that `render` was asked for, wherever they are
        self.read: set[Path] = set()

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, None]:
        path = Path(template)
        if path not in self.given:
            name = template.replace("\\", "/").lstrip("/")
            places = (((folder / name).resolve(), folder.resolve()) for folder in self.folders)
            found = [path for path, folder in places if path.is_relative_to(folder) and path.is_file()]
            if not found:
                raise TemplateNotFound(template)
            path = found[0]
        self.read.add(path)
        if path.stat().st_size > MAX_SIZE:
            raise DesignError(f"a template may hold at most {MAX_SIZE:,} bytes", place(path), "Shorten it.")
        data = path.read_bytes()
        try:
            text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        except UnicodeDecodeError as error:
            where = place(path, data.count(b"\n", 0, error.start) + 1)
            raise DesignError("this template is not in UTF-8", where, "Save it as UTF-8.") from None
        return text, str(path), None


class _Metered(NodeTransformer):
    """Sends every loop, and every value that the language itself builds, past the limits."""

    def generic_visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        node = super().generic_visit(node)
        if isinstance(node, nodes.For):
            node.iter = self._through("_turns", node.iter)
        elif isinstance(node, nodes.Concat):
            node.nodes = [self._through("_made", part) for part in node.nodes]
        elif isinstance(node, nodes.List | nodes.Dict) or (
            isinstance(node, nodes.Tuple | nodes.Getitem) and node.ctx == "load"
        ):
            return self._through("_made", node)
        return node

    def _through(self, check: str, node: nodes.Node) -> nodes.Filter:
        return nodes.Filter(node, check, [], [], None, None, lineno=node.lineno)


@cache
def _compiler() -> bytes:
    """Our own part in compiling. When it changes, the code kept from earlier runs is out of date."""
    return b"".join(Path(__file__).with_name(name).read_bytes() for name in ("sandbox.py", "templates.py"))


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


class Sandbox(SandboxedEnvironment):
    intercepted_binops = frozenset({"+", "*", "**", "%"})

    def __init__(
        self,
        folders: Sequence[Path],
        *,
        autoescape: bool,
        finalize: Callable[[Any], Any] | None = None,
        seconds: float = 3,
        **options: Any,
    ) -> None:
        self._files = _Files(folders)
        self._seconds = seconds
        self._start()
        super().__init__(
            loader=self._files,
            autoescape=autoescape,
            # Asking for the context stops Jinja from working anything out while it compiles.
            finalize=pass_context(lambda _, value: self._made(finalize(value) if finalize else value)),
            undefined=_Undefined,
            optimized=False,
            auto_reload=False,
            **options,
        )
        del self.globals["lipsum"]
        self.globals["namespace"] = _Namespace
        self.filters = {
            name: self._limited(name, function)
            for name, function in self.filters.items()
            if name not in _NO_USE_HERE
        }
        self.filters.update(_turns=self._turns, _made=self._made)

    @property
    def files(self) -> set[Path]:
        """The templates read so far."""
        return self._files.read

    def render(self, path: Path, context: Mapping[str, Any], about: str = "") -> str:
        self._files.given.add(path)
        self._start()
        try:
            return self.get_template(str(path)).render(context)
        except Exception as error:  # a template can fail in any way that Python can
            raise self._explain(error, path, context, about) from error

    def _explain(self, error: Exception, path: Path, context: Mapping[str, Any], about: str) -> DesignError:
        names = set(map(str, self.files))
        frames = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        where = place(*next((frame for frame in reversed(frames) if frame[0] in names), (path, None)))
        match error:
            case TemplateSyntaxError():
                remedy = "Check the {{ … }} and {% … %} on this line and before it."
                return DesignError(str(error.message), place(error.filename or path, error.lineno), remedy)
            case DesignError() if error.place:
                return error
            case DesignError():
                cause, remedy = error.cause, error.remedy
            case _UnknownName():
                known = [name for name in context if name.isidentifier()]
                known = [name for name in known if name == name.lower() or name.lower() not in known]
                cause, remedy = f"'{error}' is undefined", suggest(str(error), known)
            case TemplateNotFound():
                cause, remedy = f"there is no template '{error.name}'", "Put it beside this one."
            case RecursionError():
                cause, remedy = "the template nests too deeply", "Does a macro or an include call itself?"
            case SecurityError():
                cause, remedy = f"a template may not do this: {error}", "Use columns, options and filters."
            case OverflowError():
                cause, remedy = "the template counts too far", "A range may hold at most 100,000 numbers."
            case TypeError():
                cause, remedy = str(error), "Cells are text: to reckon with one, write (cost | int)."
            case _:
                cause, remedy = (
                    str(error) or type(error).__name__,
                    "Check this line, and the cells that it uses.",
                )
        return DesignError(f"{cause} ({about})" if about else cause, where, remedy)

    def compile(self, source: Any, name: Any = None, filename: Any = None, *args: Any, **kwargs: Any) -> Any:
        """Compiling a template takes as long as drawing dozens of cards, so its code is kept."""
        compile_now = partial(super().compile, source, name, filename, *args, **kwargs)
        if not filename or args or kwargs:
            return compile_now()
        settings = self.autoescape, self.trim_blocks, self.lstrip_blocks, self.keep_trailing_newline
        slot = f"{name} {filename} {settings} {list(self.extensions)} {sys.version} {jinja_version}"
        prepared = source.encode() + _compiler()
        return marshal.loads(remembered("templates", slot, prepared, lambda: marshal.dumps(compile_now())))

    def _load_template(self, name: str, globals: MutableMapping[str, Any] | None) -> Template:
        self._step()  # includes can multiply without a loop
        return super()._load_template(name, globals)

    def _parse(self, source: str, name: str | None, filename: str | None) -> nodes.Template:
        tree = super()._parse(source, name, filename)
        _Metered().visit(tree).set_environment(self)
        return tree

    def _start(self) -> None:
        self._steps = self._total = 0
        self._deadline = time.thread_time() + self._seconds

    def _step(self) -> None:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise _too_much(f"takes more than {MAX_STEPS:,} steps")
        if self._steps % 16 == 0 and time.thread_time() > self._deadline:
            raise _too_much(f"runs for more than {self._seconds:g} seconds")

    def _turns(self, items: Iterable[Any]) -> Iterator[Any]:
        for item in items:
            self._step()
            yield item

    def _allow(self, size: int) -> None:
        self._total += max(size, 0)
        if size > MAX_SIZE or self._total > MAX_MADE:
            raise _too_much(_TOO_LONG)

    def _made(self, value: Any) -> Any:
        if not isinstance(value, float):
            self._allow(len(value) if isinstance(value, str) else _size(value))
        return value

    def concat(self, parts: Iterable[str]) -> str:
        kept, size = [], 0
        for part in parts:
            kept.append(part)
            if (size := size + len(part)) > MAX_SIZE and isinstance(parts, Generator):
                parts.throw(_too_much(_TOO_LONG))  # from within, so that the error has the template's line
        self._allow(size)
        return "".join(kept)

    def _foresee(self, name: str, values: Sequence[Any]) -> None:
        """Refuse a call that could build something huge before its result can be measured."""
        self._step()
        for value in values:
            if isinstance(value, list | tuple | dict | set):  # its parts may have grown since it was made
                self._made(value)
        if name in ("format", "format_map"):
            specs = "".join(map(" ".join, _FORMAT_SPEC.findall(str(values[0]))))
            if "*" in specs or "{" in specs:
                raise SecurityError("a format whose width varies")
            self._allow(sum(int(width[:12]) for width in re.findall(r"[1-9]\d*", specs)))
        if name in _PADDING:
            gaps = sum(value.count("\n") + value.count("\t") for value in values if isinstance(value, str))
            self._allow(
                max((abs(value) for value in values if isinstance(value, int)), default=0) * (1 + gaps)
            )
        if name in _MULTIPLYING:
            sizes = sorted([1, 1, *map(_size, values)])
            self._allow(sizes[-1] * sizes[-2] // 50)

    def _limited(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def limited(*args: Any, **kwargs: Any) -> Any:
            args = tuple(list(self._turns(arg)) if isinstance(arg, Iterator) else arg for arg in args)
            self._foresee(name, [*args, *kwargs.values()])
            return self._made(function(*args, **kwargs))

        return limited

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        owner = getattr(getattr(function, "__wrapped__", function), "__self__", None)
        name = getattr(function, "__name__", "") if isinstance(owner, str | bytes | int) else ""
        if name:
            args = tuple(list(self._turns(arg)) if isinstance(arg, Iterator) else arg for arg in args)
        self._foresee(name, [owner, *args, *kwargs.values()])
        return self._made(super().call(context, function, *args, **kwargs))

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if isinstance(left, float) or (isinstance(right, float) and not isinstance(left, str)):
            return self.binop_table[operator](left, right)
        if operator == "**" and isinstance(left, int) and isinstance(right, int):
            self._allow((left.bit_length() * min(max(right, 0), MAX_SIZE)) ** 2 // 100)
        elif operator == "*" and isinstance(left, int) != isinstance(right, int):
            times, repeated = (left, right) if isinstance(left, int) else (right, left)
            self._allow(_size(repeated) * times)
        elif operator == "%" and isinstance(left, str | bytes):
            self._foresee("format", [str(left), *(right if isinstance(right, tuple) else [right])])
        return self._made(self.binop_table[operator](left, right))
