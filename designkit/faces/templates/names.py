"""The names that a template sees, and what happens when it asks for one that is not there."""

from collections.abc import Iterator, Mapping
from typing import Any

from jinja2 import StrictUndefined
from jinja2.utils import missing

from designkit.errors import DesignError, suggest


class TemplateRecord:
    """Values that a template reaches as `x.key` or `x["key"]`. By itself it prints as `text`."""

    def __init__(self, name: str, values: Mapping[Any, Any], text: str | None = None) -> None:
        self._name, self._values, self._text = name, values, text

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

    def __str__(self) -> str:
        return self._name if self._text is None else self._text

    def get(self, key: Any, default: Any = "") -> Any:
        return self[key] if key in self._values else default

    def items(self) -> list[tuple[Any, Any]]:
        return [(key, self[key]) for key in self._values]


class UnknownName(Exception):
    """The sandbox fills in its remedy when it catches it, since only the sandbox knows the names."""


class Undefined(StrictUndefined):
    __slots__ = ()

    def __init__(
        self, hint: str | None = None, obj: Any = missing, name: str | None = None, **rest: Any
    ) -> None:
        super().__init__(hint, obj, name, **rest)
        if hint is None and obj is missing:
            self._undefined_exception = lambda message: UnknownName(name)  # type: ignore[assignment]
        elif hint is None and isinstance(obj, TemplateRecord):
            self._undefined_exception = lambda message: _lacking(obj, str(name))  # type: ignore[assignment]


def _lacking(record: TemplateRecord, name: str) -> DesignError:
    cause, remedy = f"{record!r} has no '{name}'", suggest(name, map(str, record))
    if repr(record) in ("card", "this.original"):
        cause, remedy = missing_column(name, remedy)
    return DesignError(cause, remedy=remedy or "Add it to game.toml.")


def missing_column(name: str, hint: str) -> tuple[str, str]:
    """The cause and the remedy."""
    remedy = "If you renamed the column, choose its new name in the Design tab of the live page."
    return f"the list has no column '{name}'", f"{hint} {remedy}" if hint.startswith(
        "Did"
    ) else f"{remedy} {hint}"


class CellAndFunction(str):
    """Many games have a column called Range, and their templates still need `range(…)`."""

    _function: Any

    def __new__(cls, cell: str, function: Any) -> "CellAndFunction":
        both = super().__new__(cls, cell)
        both._function = function
        return both

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._function(*args, **kwargs)
