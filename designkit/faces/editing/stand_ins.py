"""One made-up card that stands for a deck. Its cells and colours can be found again in what a look writes."""

import json
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from designkit.faces.editing.bindings import Bindings, Showing, as_content, quoted
from designkit.faces.editing.hard_cases import hard_cases
from designkit.faces.emblems import figure_icon
from designkit.faces.parts import Figure, Parts, column_label
from designkit.faces.renderer import CardRenderer
from designkit.project import CardList, Design
from designkit.project.reader.guessing.cells import is_nothing

_MOST_SAMPLES, _MOST_IN_TABLE = 120, 24
_FIRST_TAG = 0xE800  # private characters, one of which ends each stand-in
_TAG = re.compile("[\ue800-\uefff]")
_COLOUR = re.compile("#0a0b([0-9a-f]{2})")


class _Contrast(str):
    """A look may ask whether a colour takes white type. Those of its palette do."""

    __hash__ = str.__hash__

    def __ne__(self, other: object) -> bool:
        return False


@dataclass(frozen=True)
class _DeckParts(Parts):
    """It has every text that any card has, but asks only for the room that a share of the cards need."""

    cards: Sequence[Parts]
    share: float

    def depth(self, width: float, size: float) -> float:
        depths = sorted(filter(None, (parts.depth(width, size) for parts in self.cards)))
        return depths[round(self.share * (len(depths) - 1))] if super().depth(width, size) and depths else 0


class StandIns:
    def __init__(
        self, renderer: CardRenderer, cards: CardList, bindings: Bindings, share: float, keywords: bool
    ) -> None:
        """Each text is as long as that `share` of the deck's. With `keywords`, a kit makes some bold."""
        self.tables: list[str] = []  # the statements that the expressions need
        self.conditions: dict[str, Showing] = {}  # for the columns that some cards do not show
        self._renderer, self._cards, self._bindings = renderer, cards, bindings
        self._share, self._keywords = share, keywords
        self._texts: dict[str, tuple[str, str, str]] = {}  # by tag: the column, its sample and its expression
        self._colours: list[str] = []
        self._sorter = sorter = renderer.sorter(cards)
        designs = cards.designs
        chosen = [*designs[:: len(designs) // _MOST_SAMPLES + 1], *hard_cases(designs, cards.headers)]
        for header in (sorter.coloured_by, sorter.marked_by):
            chosen += list({design.cells.get(header or ""): design for design in designs}.values())[:100]
        self.samples = {design: renderer.parts(design) for design in chosen}
        self.art = self._column(lambda parts: parts.art, "art", "Card's picture")
        self.emblem = "Card's plain emblem" if cards.look in (None, "default") else "Card's emblem"

    def _cell(self, design: Design, header: str) -> str:
        return self._renderer.translated(design).cells.get(header, "")

    def _column(self, part: Callable[[Parts], str], role: str, otherwise: str) -> str:
        """The column that a part always comes from."""
        for header in filter(None, (self._sorter.roles.headers.get(role), *self._cards.headers)):
            cells = ((part(parts), self._cell(design, header)) for design, parts in self.samples.items())
            if all(shown == cell or (not shown and is_nothing(cell)) for shown, cell in cells):
                return header
        return otherwise

    def text(self, column: str, cells: Sequence[str], expression: str = "") -> str:
        """A typical one of the cells, which are those of the samples, with a tag for its last letter."""
        if not (filled := sorted(filter(None, cells), key=len)):
            return ""
        if column in self._cards.headers:
            hidden = {
                self._cell(design, column)
                for design, cell in zip(self.samples, cells, strict=False)
                if not cell
            }
            hidden |= {cell for design in self._cards.designs if is_nothing(cell := design.cells[column])}
            if hidden:
                test: Showing = (
                    {"test": "except", "cells": sorted(hidden | {""})} if any(hidden) else {"test": "filled"}
                )
                self.conditions.setdefault(column, test | {"column": column})
        elif not all(cells):
            self.conditions[column] = {"column": column, "test": "filled"}
        expression = expression or self._bindings.expression(column)
        typical = sorted(cells, key=len)[round(self._share * (len(cells) - 1))] or filled[0]
        sample = re.sub(r"\s+", " ", typical.replace("\n", "<br>"))
        sample = "".join(each if len(each.upper()) == 1 and each.isprintable() else "x" for each in sample)
        for tag, (source, known, code) in self._texts.items():
            if (source, code) == (column, expression):
                return known[:-1] + tag
        self._texts[tag := chr(_FIRST_TAG + len(self._texts))] = column, sample, expression
        return sample[:-1] + tag

    def _part(self, part: Callable[[Parts], str], role: str, otherwise: str) -> str:
        column = otherwise if role == "text" and self._keywords else self._column(part, role, otherwise)
        return self.text(column, list(map(part, self.samples.values()))) if column else ""

    def _by_table(self, header: str | None, attribute: str, part: Callable[[Parts], str]) -> str:
        """The name of a table that gives each cell of the column its part; "" if none can."""
        if header is None or header not in self._cards.headers:
            return ""
        table = {design.cells[header]: part(parts) for design, parts in self.samples.items()}
        if len(table) > _MOST_IN_TABLE:
            return ""
        name = self._bindings.table(header, attribute)[0]
        self.tables.append(self._bindings.write_table(name, header, attribute, table))
        return name

    def parts(self) -> Parts:
        """With all that any card has."""
        samples, roles, sorter = list(self.samples.values()), self._sorter.roles, self._sorter
        colour = samples[0].colour
        if any(parts.colour != colour for parts in samples):
            table = self._by_table(sorter.coloured_by, "fill", lambda parts: parts.colour)
            colour = self._colour(table or "this.parts.colour")
        marks = [parts.mark for parts in samples]
        table = self._by_table(sorter.marked_by, "name", lambda parts: parts.mark) if any(marks) else ""
        cost = self._part(lambda parts: parts.cost[1] if parts.cost else "", "cost", "")
        code = self._part(lambda parts: parts.code[1] if parts.code else "", "code", "")
        parts = replace(
            samples[0],
            title=self._part(lambda parts: parts.title, "title", "Card's title"),
            cost=(column_label(roles.headers["cost"]), cost) if cost else None,
            type=self._part(lambda parts: parts.type, "type", ""),
            faction=self._part(lambda parts: parts.faction, "", ""),
            text=self._part(lambda parts: parts.text, "text", "Card's rules"),
            flavour=self._part(lambda parts: parts.flavour, "flavour", "Card's flavour"),
            art=self.text(self.art, [parts.art for parts in samples]),
            fit=Counter(parts.fit for parts in samples if parts.art).most_common(1)[0][0]
            if any(parts.art for parts in samples)
            else "cover",
            icon=self.text(self.emblem, [parts.icon for parts in samples if parts.icon]),
            letter=self.text("Card's initial", [parts.letter for parts in samples if parts.letter] or ["A"]),
            mark=self.text(sorter.marked_by or "" if table else "Card's sign", marks, table),
            colour=colour,
            code=(column_label(roles.headers["code"]), code) if code else None,
        )
        return _DeckParts(**vars(parts) | self._labelled(samples), cards=samples, share=self._share)

    def _labelled(self, samples: Sequence[Parts]) -> dict[str, Any]:
        found: dict[str, list[Any]] = {"stats": [], "figures": [], "tags": [], "notes": []}
        roles = self._sorter.roles
        for header in dict.fromkeys(filter(None, (roles.headers.get("colour"), *roles.labelled))):
            label = column_label(header)
            cells = [dict(parts.stats + parts.notes).get(label, "") for parts in samples]
            kinds = Counter(
                kind
                for parts in samples
                for kind in found
                if label in (each[0] for each in getattr(parts, kind))
            )
            is_ticked = any(("", label) in parts.tags for parts in samples)
            if not (cell := self.text(header, cells, quoted("✓") if is_ticked else "")):
                continue
            if is_ticked:  # as a tag, it shows only its label
                labels = [label if each else "" for each in cells]
                found["tags"].append(("", self.text(header, labels, quoted(label))))
            elif kinds["figures"] > kinds["tags"]:
                found["figures"].append(Figure(label, cell, figure_icon(label)))
            elif kinds["tags"]:
                found["tags"].append((label, cell))
            found["stats" if kinds["stats"] else "notes"].append((label, cell))
        return {kind: tuple(each) for kind, each in found.items()}

    def _colour(self, expression: str) -> str:
        if expression not in self._colours:
            self._colours.append(expression)
        return f"#0a0b{self._colours.index(expression):02x}"

    def colour_filter(self, name: str, real: Callable[..., str]) -> Callable[..., str]:
        """A filter that notes what is done to a colour that stands in."""

        def noting(colour: object, *amounts: float) -> str:
            if not (found := _COLOUR.fullmatch(str(colour))):
                return real(colour, *amounts)
            call = f"{name}({amounts[0]:g})" if amounts else name
            noted = self._colour(f"{self._colours[int(found[1], 16)]} | {call}")
            return _Contrast(noted) if name == "contrast" else noted

        return noting

    def columns_in(self, text: str) -> list[str]:
        return [self._texts[tag][0] for tag in _TAG.findall(text) if tag in self._texts]

    def as_sample(self, text: str) -> str:
        return _TAG.sub(lambda tag: self._texts[tag[0]][1][-1] if tag[0] in self._texts else "", text)

    def as_jinja(self, text: str, escape: Callable[[str], str] = as_content) -> str:
        """Template text, with an expression for each stand-in."""
        *pieces, rest = re.split(f"({_TAG.pattern})", text)
        written = ""
        for before, tag in zip(pieces[::2], pieces[1::2], strict=True):
            _, sample, code = self._texts.get(tag, ("", " ", '""'))
            start = len(before) - len(sample) + 1
            is_capitals = before[start:] != sample[:-1] and before[start + 1 :] != sample[1:-1]
            written += escape(before[:start])
            if code.startswith('"'):  # the same words on every card, which the designer can then change
                words = json.loads(code)
                written += escape(words.upper() if is_capitals else words)
            else:
                written += f"{{{{ {code}{' | capitals' * is_capitals} }}}}"
        written += escape(rest)
        if any(column in self.conditions for column in self.columns_in(text)):
            pair = r"\{\{ ([^|{}]*?)(?: \| capitals)? \}\} · \{\{ ([^|{}]*?)( \| capitals)? \}\}"
            written = re.sub(pair, r'{{ [\1, \2] | select | join(" · ")\3 }}', written)
        return _COLOUR.sub(self._colour_code, written)

    def _colour_code(self, found: re.Match[str]) -> str:
        code = self._colours[int(found[1], 16)]
        return f"{{{{ {code}{'' if '|' in code else ' | colour'} }}}}"
