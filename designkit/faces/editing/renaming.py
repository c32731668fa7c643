"""Pointing a template at a column that has another header now, or doing without one that is gone."""

import re
from collections.abc import Iterator

from designkit.errors import DesignError
from designkit.faces.editing.bindings import Bindings, quoted
from designkit.faces.editing.outline import SourceOutline, TextRange, jinja_ranges
from designkit.faces.editing.splices import Splice

# Strings, filters, tests, attributes and keyword arguments, in which a word does not mean a column.
_PASSED = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|(?:[|.]|\bis(?: not)?\b|\{%-?)\s*\w+|\w+(?:=(?!=))?"""
_TABLE = re.compile(r"(\w+_(colour|picture|icon)(?:_2)*) = \{")
_ATTRIBUTES = {"colour": "fill", "picture": "src", "icon": "name"}


def _uses(text: str, key: str) -> Iterator[TextRange]:
    word = re.escape(key)
    string = f"(?:{re.escape(quoted(key))}|'{word}')"
    cell = rf"(?:card|this\.original)(?:\.{word}\b|\[{string}\]|\.get\({string}\))"
    tokens = re.compile(rf"({cell}|{word}\b(?!\(|=[^=]))|{_PASSED}")
    for code in jinja_ranges(text):
        if not code.of(text).startswith("{#"):
            yield from (TextRange(*each.span()) for each in tokens.finditer(text, *code) if each[1])


def lost_column(text: str, error: DesignError) -> str | None:
    """The name by which the template asks for a column that is not there, if that is the error."""
    found = re.match(r"the list has no column '(.+?)'(?: \((?:card|the back of) '|$)", error.cause)
    return found[1] if found and any(_uses(text, found[1])) else None


def renamed(outline: SourceOutline, bindings: Bindings, key: str, column: str | None) -> Iterator[Splice]:
    """Its tables take the new name too, by which later edits find them. With no name, its cells are blank."""
    text = outline.text
    uses = list(_uses(text, key))
    if column is None:
        yield from (Splice(*use, '""') for use in uses)
        return
    for use in uses:
        yield Splice(*use, bindings.expression(column, compared=use.of(text).startswith("this.original")))
    for each in outline.statements:
        table = _TABLE.match(each.code)
        if table and any(each.span.start < use.start < each.span.end for use in uses):
            name, existing, _ = bindings.table(column, _ATTRIBUTES[table[2]])
            if not existing:
                yield from (Splice(*use, name) for use in _uses(text, table[1]))
