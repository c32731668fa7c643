"""Jinja for templates that came from anyone: sandboxed, limited, and failing with a file and line."""

import marshal
import sys
import traceback
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, cast

from jinja2 import BaseLoader, Environment, TemplateNotFound, TemplateSyntaxError
from jinja2 import __version__ as jinja_version
from jinja2.compiler import CodeGenerator
from jinja2.exceptions import SecurityError
from jinja2.nodes import Node
from jinja2.runtime import Context

from designkit.errors import DesignError, place, suggest
from designkit.faces.templates.limited_environment import MAX_SIZE, LimitedEnvironment
from designkit.faces.templates.names import CellAndFunction, Undefined, UnknownName
from designkit.project.cache import remembered
from designkit.project.reader.formats.decoding import read_text

# Chance would spoil repeatable cards; the rest are for web pages.
_NO_USE_HERE = ("random", "pprint", "urlize", "tojson")
_FAULTS = {  # each with its cause, where {} is Python's own message, and its remedy
    RecursionError: ("the template nests too deeply", "Does a macro or an include call itself?"),
    SecurityError: ("a template may not do this: {}", "Use columns, options and filters."),
    OverflowError: ("the template counts too far", "A range may hold at most 100,000 numbers."),
    TypeError: ("{}", "Cells are text: to reckon with one, write (cost | int)."),
    Exception: ("{}", "Check this line, and the cells that it uses."),
}


class _TemplateLoader(BaseLoader):
    def __init__(self, folders: Sequence[Path]) -> None:
        self.folders = list(folders)
        self.given: set[Path] = set()  # those that `render` was asked for, wherever they are
        self.read: set[Path] = set()
        self.unsaved: Mapping[Path, str] = {}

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
        if path in self.unsaved:
            return self.unsaved[path], str(path), None
        if path.stat().st_size > MAX_SIZE:
            raise DesignError(f"a template may hold at most {MAX_SIZE:,} bytes", place(path), "Shorten it.")
        return read_text(path.read_bytes(), path), str(path), None


@cache
def _compiler_version() -> bytes:
    """Identifies our changes to compiling, so that cached code is not used after they change."""
    return b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))


class _RecordingContext(Context):
    def resolve_or_missing(self, key: str) -> Any:
        cast(Sandbox, self.environment).asked.add(key)
        return super().resolve_or_missing(key)


class _Compiler(CodeGenerator):
    def position(self, node: Node) -> str:
        """Jinja would write the template's path into its Python, where a quote or a brace is not text."""
        return f"line {node.lineno}"


class Sandbox(LimitedEnvironment):
    code_generator_class = _Compiler
    context_class = _RecordingContext

    def __init__(
        self,
        folders: Sequence[Path],
        *,
        autoescape: bool,
        finalize: Callable[[Any], Any] | None = None,
        seconds: float = 3,
        **options: Any,
    ) -> None:
        self._files = _TemplateLoader(folders)
        self.asked: set[str] = set()  # the names that the last run looked up
        options.update(loader=self._files, autoescape=autoescape, undefined=Undefined, auto_reload=False)
        super().__init__(finalize, seconds, **options)
        del self.globals["lipsum"]
        for name in _NO_USE_HERE:
            del self.filters[name]

    @property
    def files(self) -> set[Path]:
        """The templates read so far."""
        return self._files.read

    def use_unsaved(self, texts: Mapping[Path, str]) -> None:
        """These go before the files, which need not exist."""
        if texts != self._files.unsaved and self.cache is not None:
            self.cache.clear()
        self._files.unsaved = texts

    def render(self, path: Path, context: Mapping[str, Any], about: str = "") -> str:
        self._files.given.add(path)
        self.asked.clear()
        self.restart()
        cells = {
            name: CellAndFunction(context[name], self.globals[name])
            for name in self.globals
            if isinstance(context.get(name), str)
        }
        try:
            return self.get_template(str(path)).render(context, **cells)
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
            case UnknownName():
                cause, remedy = self._unknown(str(error), context)
            case TemplateNotFound():
                cause, remedy = f"there is no template '{error.name}'", "Put it beside this one."
            case _:
                cause, remedy = next(told for kind, told in _FAULTS.items() if isinstance(error, kind))
                cause = cause.format(str(error) or type(error).__name__)
        return DesignError(f"{cause} ({about})" if about else cause, where, remedy)

    def _unknown(self, name: str, context: Mapping[str, Any]) -> tuple[str, str]:
        """The cause and the remedy."""
        known = [each for each in context if each.isidentifier()]
        known = [each for each in known if each == each.lower() or each.lower() not in known]
        return f"'{name}' is undefined", suggest(name, known)

    def compile(self, source: Any, name: Any = None, filename: Any = None, *args: Any, **kwargs: Any) -> Any:
        """Compiling a template takes as long as drawing dozens of cards, so its code is kept."""
        compile_now = partial(super().compile, source, name, filename, *args, **kwargs)
        if not filename or args or kwargs or Path(filename) in self._files.unsaved:
            return compile_now()
        settings = self.autoescape, self.trim_blocks, self.lstrip_blocks, self.keep_trailing_newline
        slot = f"{name} {filename} {settings} {list(self.extensions)} {sys.version} {jinja_version}"
        prepared = source.encode() + _compiler_version()
        return marshal.loads(remembered("templates", slot, prepared, lambda: marshal.dumps(compile_now())))
