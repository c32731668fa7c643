"""Running card templates, and tracing what they wrote back to the line that wrote it."""

import re
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream

from designkit.errors import DesignError, place
from designkit.faces.layout.attributes import ElementError
from designkit.faces.templates.names import missing_column
from designkit.faces.templates.sandbox import Sandbox
from designkit.faces.theme import Theme
from designkit.graphics.colours import WHITE

_MARKER = re.compile("\ufdd0(\\d+):(\\w+)\ufdd1")
_LINE_END = re.compile(r"\r\n|[\n\r\x0b]")
_MARKUP = re.compile(r"(\{[^{}]*\}|</?[a-z][^<>]*>|&#?\w+;|\\n)")
_STARRED = re.compile(r"(?<![\w*}])(\*\*?)(\{\{[^{}\n]*\}\})\1(?![\w*{])")


class _CellEmphasis(Extension):
    """`**{{ name }}**` is bold whatever the cell holds: a blank, a space at its end, stars of its own."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return _STARRED.sub(lambda found: "<{0}>{1}</{0}>".format("ib"[len(found[1]) - 1], found[2]), source)


class _LineMarkers(Extension):
    """Marks each line of output with its source. It is used only in a second run, after an error."""

    def filter_stream(self, stream: TokenStream) -> Iterable[Token]:
        for token in stream:
            if token.type == "data":
                lines = enumerate(token.value.split("\n"), token.lineno)
                marked = "\n".join(
                    f"\ufdd0{number}:{_short(stream.filename)}\ufdd1{line}" for number, line in lines
                )
                token = Token(token.lineno, "data", marked)
            yield token


def _short(path: object) -> str:
    return f"{zlib.crc32(str(path).encode(errors='replace')):x}"


def _as_text(value: Any) -> Any:
    if isinstance(value, str) and not hasattr(value, "__html__"):
        return _LINE_END.sub("\u2028", value)
    return "" if value is None else value


def _capitals(text: object) -> str:
    """Upper case, but for the markup in it."""
    return "".join(part if odd % 2 else part.upper() for odd, part in enumerate(_MARKUP.split(str(text))))


class _Unchosen:
    """What a table gives for a cell that it lacks: nothing, which is a problem once the card asks for it."""

    def __init__(self, note: Callable[[], None]) -> None:
        self._note = note

    def __str__(self) -> str:
        self._note()
        return ""

    def __bool__(self) -> bool:
        return bool(str(self))


class Templates(Sandbox):
    def __init__(
        self,
        folders: Sequence[Path],
        theme: Theme,
        words: Mapping[str, str],
        cards: Callable[..., Any],
        *extensions: type[Extension],
    ) -> None:
        super().__init__(folders, autoescape=True, finalize=_as_text, extensions=[_CellEmphasis, *extensions])
        self._with_markers = partial(Templates, folders, theme, words, cards, _LineMarkers)
        self.problems: list[tuple[str, str]] = []  # the kinds and texts of those in the last run's cells
        self.filters.update(
            colour=lambda word: theme.any_colour(word).hex,
            color=lambda word: theme.any_colour(word).hex,
            lighten=lambda word, share: theme.any_colour(word).lighten(share).hex,
            darken=lambda word, share: theme.any_colour(word).darken(share).hex,
            shade=lambda word, lightness: theme.any_colour(word).shade(lightness).hex,
            contrast=lambda word: (theme.ink if theme.any_colour(word).luminance > 0.6 else WHITE).hex,
            capitals=_capitals,
            times=self._times,
            unchosen=self._unchosen,
            translate=lambda phrase: words.get(str(phrase), phrase),
        )
        self.globals["cards"] = cards
        self.tests["icon"] = lambda name: bool(theme.icon(str(name)))
        self.tests["art"] = lambda name: bool(theme.art(str(name)))

    def _times(self, cell: object) -> int:
        """How often to repeat something. A blank or a dash is none."""
        text = str(cell).strip()
        if found := re.fullmatch(r"\+?(\d+)(\.0+)?", text):
            return int(found[1])
        if text.strip("-–—"):
            cause = f"“{text[:30]}” is not a count, so nothing is repeated for it"
            self.problems.append(("missing-count", f"{cause}. Type a whole number in digits, such as 2."))
        return 0

    def _unchosen(self, cell: object, what: str) -> _Unchosen | str:
        """`what` is "icon" or "picture". A blank or a dash needs none."""
        text = str(_as_text(cell)).strip()
        kind = "missing-icon" if what == "icon" else "missing-art"
        problem = kind, f"“{text[:30]}” has no {what}. Choose one for it in the Design tab."
        return _Unchosen(lambda: self.problems.append(problem)) if text.strip("-–—") else ""

    def render(self, path: Path, context: Mapping[str, Any], about: str = "") -> str:
        self.problems = []
        return super().render(path, context, about)

    def _unknown(self, name: str, context: Mapping[str, Any]) -> tuple[str, str]:
        cause, hint = super()._unknown(name, context)
        return missing_column(name, hint) if "card" in context else (cause, hint)

    def trace(self, fault: ElementError, path: Path, context: Mapping[str, Any], about: str) -> DesignError:
        """The fault as the designer should see it."""
        error, where = fault.error, place(path)
        marked = self._with_markers()
        marked.use_unsaved(self._files.unsaved)
        try:
            lines = marked.render(path, context).split("\n")
        except DesignError:  # the markers took it past a limit
            lines = []
        if lines:
            *earlier, last = lines[: max(1, fault.line)]
            found = re.search(rf"<{re.escape(fault.tag)}\b", last) if fault.tag else None
            if markers := _MARKER.findall("".join([*earlier, last[: found.start() if found else None]])):
                line, file = markers[-1]
                where = place({_short(each): each for each in self.files}.get(file, path), int(line))
        return DesignError(f"{error.cause} ({about})", error.place or where, error.remedy)
