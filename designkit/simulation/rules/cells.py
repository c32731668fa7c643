"""Cells that do not act as rules expect: TRUE and FALSE, and text where a number should be."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from designkit.engine import CardDesign, GameSpec, Match, Player
from designkit.errors import place
from designkit.project import Project
from designkit.project.model import Origin

# As spreadsheets write them in each language. Only the English words may be in lower case.
_FALSE = "FALSE FALSO FALSCH FAUX ONWAAR FALSKT FALSK USANN EPÄTOSI FAŁSZ NEPRAVDA HAMIS YANLIŞ ЛОЖЬ ☐"
_TRUE = "TRUE VERDADERO VERDADEIRO VERO WAHR VRAI WAAR SANT SAND SANN TOSI PRAWDA PRAVDA IGAZ DOĞRU ИСТИНА ☑"
TRUTH = dict.fromkeys(_FALSE.split(), False) | dict.fromkeys(_TRUE.split(), True)


class BooleanCell(str):
    """Text that is true or false as it says, and equals both that text and that truth value."""

    __slots__ = ()
    __hash__ = str.__hash__

    def __bool__(self) -> bool:
        return TRUTH[self.upper()]

    def __eq__(self, other: object) -> bool:
        return bool(self) is other if isinstance(other, bool) else super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return bool(self) is not other if isinstance(other, bool) else super().__ne__(other)


def rules_value(value: Any) -> Any:
    """A cell's value as the rules see it."""
    if isinstance(value, str) and (value in TRUTH or value.lower() in ("true", "false")):
        return BooleanCell(value)
    return value


@dataclass(frozen=True)
class SourceRow:
    """Where a design's cells are, for messages."""

    origin: Origin
    row: int
    columns: Mapping[str, int]  # by header


def source_rows(project: Project) -> tuple[SourceRow, ...]:
    lists = {each.id: (each, replace(each.origin, path=Path(place(each.path)))) for each in project.lists}
    rows = []
    for design in project.designs:
        source, origin = lists[design.list_id]
        rows.append(SourceRow(origin, design.row, source.layout_of(design).columns if source.layouts else {}))
    return tuple(rows)


class _NotANumberError(TypeError, ValueError):
    """Both types, so that rules which catch the error of plain text also catch this one."""


class _TracedText(str):
    """A text cell that names itself in the error of an operation that fails on it."""

    source: tuple[CardDesign, str]


def _traced(text: str, source: tuple[CardDesign, str]) -> _TracedText:
    traced = _TracedText(text)
    traced.source = source
    return traced


def _tracing(operation: Callable[..., Any], reflected: bool = False) -> Callable[..., Any]:
    def method(self: _TracedText, *others: Any) -> Any:
        operands = [str(each) if isinstance(each, _TracedText) else each for each in (self, *others)]
        try:
            result = operation(*(operands[::-1] if reflected else operands))
        except (TypeError, ValueError):
            raise _NotANumberError(*self.source) from None
        return _traced(result, self.source) if isinstance(result, str) else result  # "X" * 2 fails later

    return method


for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow"):
    setattr(_TracedText, f"__{_name}__", _tracing(getattr(operator, _name)))
    setattr(_TracedText, f"__r{_name}__", _tracing(getattr(operator, _name), reflected=True))
for _name in ("lt", "le", "gt", "ge", "neg", "abs", "index"):
    setattr(_TracedText, f"__{_name}__", _tracing(getattr(operator, _name)))
for _name, _function in (("int", int), ("float", float), ("round", round)):
    setattr(_TracedText, f"__{_name}__", _tracing(_function))


def text_used_as_number(failed: Match, rows: Sequence[SourceRow]) -> str | None:
    """Play a failed game again with traced cells, and describe the one that it fails on, if any."""

    def trace(design: CardDesign) -> CardDesign:
        traced = {key: _traced(v, (design, key)) if type(v) is str else v for key, v in design.values.items()}
        return replace(design, values=traced)

    def repeat(player: Player, question: str, options: list[Any], about: Any) -> int:
        return failed.answers[len(again.answers)]

    old = failed.spec
    spec = GameSpec(old.rules, [*map(trace, old.designs)], old.options, old.players, failed.turns)
    again = Match(spec, failed.seed, [repeat] * spec.players)
    try:
        again.play()
    except _NotANumberError as error:
        if (again.turns, again.answers) == (failed.turns, failed.answers):
            design, key = error.args
            return _describe(design, key, rows[design.index])
    except Exception:
        pass
    return None


def _describe(design: CardDesign, key: str, row: SourceRow) -> str:
    text = design.values[key]
    headers = [header for header in row.columns if design.values.get(header) == text]
    letters = [*filter(str.isalnum, key.lower())]
    header = max(headers, key=lambda each: [*filter(str.isalnum, each.lower())] == letters, default=key)
    cell = row.origin.place(row.row, row.columns.get(header))
    return f"The card {design.name} has '{text:.60}' under '{header}', which is not a number: {cell}."
