"""The Jinja by which a value follows a column, written and read back. What a user typed is always quoted.

<text>Costs {{ mana }}</text>                                              words
{% set faction_colour = {"fire": "red"}.get(faction | lower, faction) %}   a table, which elements share
<rect fill="{{ faction_colour | lighten(0.8) }}"/>                         a value, with a tone
{% if type | lower in ["ally", "hero"] %}…{% endif %}                      a condition
{% for _ in range(mana | times) %}…{% endfor %}                            a repeat
"""

import html
import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TypedDict

from jinja2 import Environment, TemplateSyntaxError, nodes

from designkit.errors import DesignError
from designkit.faces.editing.outline import SourceOutline, Statement
from designkit.project import CardList
from designkit.project.model import column_key, column_names

TONES = {
    "": "colour",
    "pale": "lighten(0.85)",
    "light": "lighten(0.45)",
    "dark": "darken(0.35)",
    "deep": "darken(0.7)",
    "contrast": "contrast",
}
# What a template can show besides the columns.
EXTRAS = {
    "Game title": "game.title",
    "Card number": "this.number",
    "Number of cards": "this.total",
    "Die face": "this.face",
    "Card's title": "this.parts.title",
    "Card's rules": "this.parts.text",
    "Card's flavour": "this.parts.flavour",
    "Card's colour": "this.parts.colour",
    "Card's picture": "this.parts.art",
    "Card's emblem": "this.parts.emblem",
    "Card's plain emblem": "this.parts.icon",
    "Card's initial": "this.parts.letter",
    "Card's sign": "this.parts.mark",
}
_RESERVED = re.compile(
    "this|card|game|options|cards|range|dict|namespace|cycler|joiner|loop|self|caller|varargs|kwargs"
    "|true|false|none|and|or|not|in|is|if|else|recursive"
)
_TABLE_KINDS = {"src": "picture", "name": "icon"}  # any other attribute that follows a column is a colour
_FORMS = {
    "filled": "{}",
    "blank": "not {}",
    "pictured": "{} is art",
    "unpictured": "{} is not art",
    "least": "{} | float >= {}",
    "most": "{} | float <= {}",
    "among": "{} | lower in {}",
    "except": "{} | lower not in {}",
}


class Binding(TypedDict, total=False):
    """An attribute's value: `fixed`, or following `column`, or else `code` that the editor leaves alone."""

    fixed: str
    column: str
    table: dict[str, str]  # what stands for each cell; without it, the cell itself
    tone: str  # from `TONES`; left out where the template works the colour out in another way
    code: str


class TypedWords(TypedDict, total=False):
    typed: str  # with each column in square brackets
    capitals: bool
    code: str


class Showing(TypedDict, total=False):
    column: str
    test: str  # from `_FORMS`
    cells: list[str]
    number: float
    code: str


def as_text(text: str) -> str:
    """For an attribute or a <text>, where neither XML nor Jinja may take it for their own."""
    escaped = html.escape(re.sub("[\x00-\x1f\ud800-\udfff\ufdd0-\ufdef]", " ", text))
    return re.sub(r"\{(?=[{%#]|\Z)", "&#123;", escaped)


def quoted(value: str | Sequence[str] | Mapping[str, str]) -> str:
    """As Jinja's own literal. Two stars never touch a brace in it, where they would be taken for bold."""
    literal = json.dumps(value, ensure_ascii=False)
    if isinstance(value, str):  # a brace in a header would seem to end the expression
        return literal.replace("{", "\\u007b").replace("}", "\\u007d")
    return literal.replace("*{{", "\\u002a{{")


@lru_cache(maxsize=4096)
def _parsed(code: str) -> nodes.Node | None:
    try:
        match Environment().parse(f"{{{{ {code} }}}}").body:
            case [nodes.Output(nodes=[expression])]:
                return expression
    except (TemplateSyntaxError, RecursionError):
        pass
    return None


def _path(node: nodes.Node | None) -> tuple[str, ...]:
    """`card.cost`, `card["cost"]` and `card.get("cost")` are all ("card", "cost")."""
    match node:
        case nodes.Name(name=name):
            return (name,)
        case (
            nodes.Getattr(node=owner, attr=key)
            | nodes.Getitem(node=owner, arg=nodes.Const(value=str(key)))
            | nodes.Call(node=nodes.Getattr(node=owner, attr="get"), args=[nodes.Const(value=str(key))])
        ) if start := _path(owner):
            return (*start, key)
    return ()


def _texts(items: Iterable[nodes.Node]) -> list[str] | None:
    values = [getattr(item, "value", None) for item in items]
    return [str(value) for value in values] if all(isinstance(value, str) for value in values) else None


def spellings(lists: Sequence[CardList], column: str) -> dict[str, str]:
    """The column's different cells in lower case, each with its commonest spelling."""
    counts = Counter(design.cells.get(column, "") for cards in lists for design in cards.designs)
    commonest = {cell.lower(): cell for cell, _ in reversed(counts.most_common())}
    return {cell.lower(): commonest[cell.lower()] for cell in counts}


class Bindings:
    """For one template, and the lists that it draws. A column goes by its header."""

    def __init__(self, lists: Sequence[CardList], outline: SourceOutline, translated: bool = False) -> None:
        self._lists, self._translated = lists, translated
        self._spellings: dict[str, dict[str, str]] = {}
        self._headers: dict[str, str] = {}  # by each name that reaches it
        for cards in reversed(lists):
            self._headers |= column_names(cards.headers) | {"name": cards.name_column or "Name"}
        self.columns = list(dict.fromkeys(h for c in lists for h in (c.name_column or "Name", *c.headers)))
        self._partial = {h for h in self.columns if any(h not in cards.headers for cards in lists)}
        self._sets = {
            each.code.partition("=")[0].strip(): each for each in outline.statements if each.keyword == "set"
        }
        binders = (each for each in outline.statements if each.keyword != "if")
        self._taken = {
            name for each in binders for name in re.findall(r"\w+", _bound_names(each.keyword, each.code))
        }

    def key(self, column: str) -> str:
        """The exact header, since a short name such as `rules_text` may pass to a column that comes later."""
        if column not in self.columns:
            raise DesignError(f"There is no column '{column}' any more.", remedy="Choose another.")
        if column == self._headers["name"] and column in self._partial:
            return "name"
        # Only the short name serves lists that spell one header differently.
        short, lacking = column_key(column), (c.headers for c in self._lists if column not in c.headers)
        is_respelt = any(header.lower() == column.lower() for headers in lacking for header in headers)
        return short if is_respelt and self._headers.get(short, "").lower() == column.lower() else column

    def expression(self, column: str, compared: bool = False) -> str:
        """A cell that is `compared` with others is read before it is translated."""
        if column in EXTRAS and column not in self.columns:
            return EXTRAS[column]
        key, owner = self.key(column), "this.original" if compared and self._translated else "card"
        if column in self._partial and key != "name":
            return f"{owner}.get({quoted(key)})"
        is_free = key not in self._taken and not _RESERVED.fullmatch(key.lower())
        is_plain = owner == "card" and is_free and _parsed(key) == nodes.Name(key, "load") and key.isascii()
        return key if is_plain else f"{owner}[{quoted(key)}]"

    def _column(self, node: nodes.Node | None) -> str | None:
        match path := _path(node):
            case (key,) if key not in self._taken:
                return self._headers.get(key)
            case ("card", key) | ("this", "original", key):
                return self._headers.get(key)
        return next((label for label, code in EXTRAS.items() if code == ".".join(path)), None)

    def _compared(self, node: nodes.Node | None, cells: list[str]) -> tuple[nodes.Node | None, list[str]]:
        """Without `| lower`, and with the cells as the list spells them."""
        match node:
            case nodes.Filter(name="lower", node=cell) if column := self._column(cell):
                if column not in self._spellings:
                    self._spellings[column] = spellings(self._lists, column)
                return cell, [self._spellings[column].get(each, each) for each in cells]
        return node, cells

    def read_value(self, written: str, is_code: bool) -> Binding:
        if not is_code:
            return {"fixed": html.unescape(written)}
        codes = re.findall(r"\{\{-?\s*(.*?)\s*-?\}\}(?!\})", written, re.DOTALL)
        if found := re.fullmatch(r"\{\{\s*(.*?)(?:\s*\|\s*(\w+(?:\([\d.]*\))?))?\s*\}\}", written, re.DOTALL):
            tone = next((tone for tone, code in TONES.items() if code == (found[2] or "colour")), None)
            if tone is not None and (binding := self._followed(found[1])):
                return binding | {"tone": tone}
        # A shade or a gradient of a table's colour: the table is still the designer's to change.
        tables = (self._followed(code.partition("|")[0].strip()) for code in codes)
        shared = next((each for each in tables if "table" in each), Binding())
        return shared | {"code": written}

    def _followed(self, code: str) -> Binding:
        if column := self._column(_parsed(code)):
            return {"column": column}
        match code in self._sets and _parsed(self._sets[code].code.partition("=")[2]):
            case nodes.Call(node=nodes.Getattr(node=nodes.Dict(items=pairs), attr="get"), args=[cell, _]):
                keys, values = _texts(p.key for p in pairs), _texts(p.value for p in pairs)
                if keys is not None and values is not None:
                    compared, keys = self._compared(cell, keys)
                    if column := self._column(compared):
                        return {"column": column, "table": dict(zip(keys, values, strict=True))}
        return {}

    def table(self, column: str, attribute: str) -> tuple[str, Statement | None, dict[str, str]]:
        """The name of the column's table for such an attribute; and where it stands and what it holds."""
        stem = re.sub(r"[^a-z0-9]+", "_", self.key(column).lower()).strip("_0123456789") or "cell"
        name = f"{stem}_{_TABLE_KINDS.get(attribute, 'colour')}"
        while name in self._taken or name in self._headers:
            if (found := self._followed(name)).get("column") == column and "table" in found:
                return name, self._sets[name], found["table"]
            name += "_2"
        return name, None, {}

    def write_table(self, name: str, column: str, attribute: str, table: Mapping[str, str]) -> str:
        """A cell that it lacks gets a colour of its own, or is reported as having no picture or icon."""
        cell = self.expression(column, compared=True)
        otherwise = f'{cell} | unchosen("{_TABLE_KINDS[attribute]}")' if attribute in _TABLE_KINDS else cell
        lowered = {key.lower(): value for key, value in table.items()}
        return f"{{% set {name} = {quoted(lowered)}.get({cell} | lower, {otherwise}) %}}"

    def write_value(self, attribute: str, binding: Binding) -> str:
        if "column" not in binding:
            return as_text(binding["fixed"])
        column, tone = binding["column"], binding.get("tone", "")
        code = self.table(column, attribute)[0] if "table" in binding else self.expression(column)
        return f"{{{{ {code} }}}}" if attribute in _TABLE_KINDS else f"{{{{ {code} | {TONES[tone]} }}}}"

    def read_words(self, written: str) -> TypedWords:
        pieces = re.split(r"\{\{\s*(.*?)\s*\}\}", " ".join(map(str.strip, written.strip().splitlines())))
        codes = [re.sub(r"\s*\|\s*capitals$", "", code) for code in pieces[1::2]]
        columns = [self._column(_parsed(code)) for code in codes]
        in_capitals = {code != piece for code, piece in zip(codes, pieces[1::2], strict=True)}
        if None in columns or len(in_capitals) > 1 or re.search(r"\{[%#]|<!--", " ".join(pieces[::2])):
            return {"code": written.strip()}
        pieces[::2] = [html.unescape(piece.replace("<br>", "\n")) for piece in pieces[::2]]
        pieces[1::2] = [f"[{column}]" for column in columns]
        return {"typed": "".join(pieces), "capitals": True in in_capitals}

    def write_words(self, words: TypedWords) -> str:
        labels = sorted([*self.columns, *EXTRAS], key=len, reverse=True)
        pieces = re.split(rf"\[({'|'.join(map(re.escape, labels))})\]", words["typed"], flags=re.IGNORECASE)
        spelt = {label.casefold(): label for label in labels} | {label: label for label in labels}
        columns = [spelt.get(label) or spelt.get(label.casefold(), label) for label in pieces[1::2]]
        ending = " | capitals" if words.get("capitals") else ""
        pieces[::2] = ["<br>".join(map(as_content, piece.split("\n"))) for piece in pieces[::2]]
        pieces[1::2] = [f"{{{{ {self.expression(column)}{ending} }}}}" for column in columns]
        return "".join(pieces)

    def read_condition(self, code: str) -> Showing:
        node, found = _parsed(code), Showing()
        if is_negated := isinstance(node, nodes.Not):
            node = node.node
        match node:
            case nodes.Test(node=cell, name="art"):
                found = {"test": "unpictured" if is_negated else "pictured"}
            case nodes.Compare(expr=cell, ops=[nodes.Operand(op=operator, expr=other)]) if not is_negated:
                cells = _texts(other.items if isinstance(other, nodes.List | nodes.Tuple) else [other])
                is_list = not isinstance(other, nodes.Const)
                if cells is not None and operator in (("in", "notin") if is_list else ("eq", "ne")):
                    cell, cells = self._compared(cell, cells)
                    found = {"test": "among" if operator in ("in", "eq") else "except", "cells": cells}
                elif isinstance(cell, nodes.Filter) and cell.name == "float" and operator in ("gteq", "lteq"):
                    if number := re.search(r"=\s*(-?[\d.]+)$", code):
                        found = {
                            "test": "least" if operator == "gteq" else "most",
                            "number": float(number[1]),
                        }
                    cell = cell.node
            case cell:
                found = {"test": "blank" if is_negated else "filled"}
        column = self._column(cell)
        return found | {"column": column} if found and column else {"code": code}

    def write_condition(self, showing: Showing) -> str:
        test = showing["test"]
        cells = list(dict.fromkeys(str(cell).lower() for cell in showing.get("cells", [])))
        cell = self.expression(showing["column"], compared=test in ("among", "except"))
        if test in ("among", "except") and len(cells) == 1:
            return f"{cell} | lower {'==' if test == 'among' else '!='} {quoted(cells[0])}"
        number = f"{float(showing.get('number', 0)):f}".rstrip("0").rstrip(".")
        return _FORMS[test].format(cell, number if test in ("least", "most") else quoted(cells))

    def read_repeat(self, code: str) -> str | None:
        found = re.fullmatch(r"\w+ in range\((.*?)\s*\|\s*(?:times|int)\)", code)
        return self._column(_parsed(found[1])) if found else None

    def write_repeat(self, column: str) -> str:
        return f"_ in range({self.expression(column)} | times)"


def as_content(text: str) -> str:
    """For a <text>, where quotes and the tags of emphasis and colour can stand as they are."""
    plain = as_text(text).replace("&quot;", '"').replace("&#x27;", "'")
    return re.sub(r"&lt;(/?(?:[bi]|color(?:=[#\w]+)?))&gt;", r"<\1>", plain)


def _bound_names(keyword: str, code: str) -> str:
    """The part of a statement that holds the names which it gives a meaning."""
    if keyword in ("set", "for"):
        return re.split(r"=|\bin\b", code)[0]
    return code if keyword in ("macro", "import", "from", "with", "call") else ""
