"""What the editor can do to a template. Elements go by their index in its outline."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from designkit.errors import DesignError
from designkit.faces.editing.bindings import Binding, Bindings, Showing, as_text
from designkit.faces.editing.outline import SourceElement, SourceOutline, Statement, TextRange
from designkit.faces.editing.placing import (
    TurnedBox,
    attributes_for,
    figure,
    has_own_box,
    placing_code,
    shifted,
)
from designkit.faces.editing.renaming import renamed
from designkit.faces.editing.splices import (
    INDENT,
    Splice,
    append_to,
    beside,
    cut,
    indent_at,
    set_attributes,
    spliced,
)
from designkit.faces.layout.attributes import ELEMENTS, NAME
from designkit.faces.layout.face import Placement
from designkit.graphics.geometry import Rect

_NEW = "\ufdd2"  # stands before each element that an edit has made or moved, until its index is known
_BY_HAND = "Change it in the template's file."

Edit = Mapping[str, Any]


class TemplateEditor:
    """Makes the splices for one text, of which `placements` is the layout on one card."""

    def __init__(self, outline: SourceOutline, bindings: Bindings, placements: Sequence[Placement]) -> None:
        self._outline, self._bindings, self._placements = outline, bindings, placements
        self._tables: dict[str, Splice] = {}

    def apply(self, edits: Iterable[Edit]) -> tuple[str, list[int] | None]:
        """The new text, and the elements in it that are new or have changed places, if any."""
        splices = [splice for edit in edits for splice in self._splices(edit)]
        first, *rest = spliced(self._outline.text, [*self._tables.values(), *splices]).split(_NEW)
        text, starts = first, []
        for part in rest:
            starts.append(len(text))
            text += part
        if not starts:
            return text, None
        elements = SourceOutline(text).elements
        return text, [next(each.index for each in elements if each.opening.start >= at) for at in starts]

    def _splices(self, edit: Edit) -> Iterable[Splice]:
        outline = self._outline
        if edit["do"] == "add":
            return [append_to(outline, self._card(), self._new(edit["element"], _NEW))]
        if edit["do"] == "rename":
            return renamed(outline, self._bindings, edit["lost"], edit["column"])
        if edit["do"] == "group":
            members = [outline.elements[index] for index in sorted(edit["elements"])]
            return self._group(members, Rect(*(round(side, 2) for side in edit["box"])))
        element = outline.elements[edit["element"]]
        match edit:
            case {"do": "set", "values": dict(values)}:
                return set_attributes(outline, element, self._written(element.tag, values))
            case {"do": "place", "box": list(box)}:
                return self._place(element, edit.get("copy", 0), TurnedBox(*box), bool(edit.get("unlock")))
            case {"do": "words", "words": words} if element.tag == "text":
                content = self._bindings.write_words(words)
                if not element.closing:
                    return [Splice(element.attributes_end, element.opening.end, f">{content}</text>")]
                return [Splice(*self._whole(element).content, content)]
            case {"do": "show", "showing": showing}:
                return self._show(self._whole(element), showing)
            case {"do": "repeat", "column": str(column)} if loop := element.wrapper("for"):
                return [self._reworded(loop, self._bindings.write_repeat(column))]
            case {"do": "stack", "tag": "row" | "column" as tag} if element.closing:
                names = element.opening.start + 1, element.closing.start + 2
                unwrapped = set_attributes(outline, element, {"wrap": None})
                return [*(Splice(at, at + len(element.tag), tag) for at in names), *unwrapped]
            case {"do": "ungroup"}:
                return [self._ungroup(self._whole(element))]
            case {"do": "delete"}:
                return [cut(outline.text, self._whole(element).span)]
            case {"do": "duplicate"}:
                span = self._whole(element).span
                return [beside(outline, span, _NEW + span.of(outline.text), after=True)]
            case {"do": "reorder", "beside": int(other), "after": bool(after)}:
                return self._reorder(self._whole(element), outline.elements[other], after)
        raise ValueError(edit["do"])

    def _card(self) -> SourceElement:
        drawn = (self._outline.elements[int(each.origin)] for each in self._placements)
        if card := next((each for each in drawn if each.tag == "card"), None):
            return card
        raise DesignError("This card's <card> is not in this template.", remedy="Start again, to get one.")

    def _whole(self, element: SourceElement) -> SourceElement:
        if element.tag == "card" or not element.is_whole:
            raise DesignError("This part cannot be taken out of the template.", remedy=_BY_HAND)
        return element

    def _written(self, tag: str, values: Mapping[str, Binding | str | None]) -> dict[str, str | None]:
        written: dict[str, str | None] = {}
        for name, value in values.items():
            if name != NAME and name not in ELEMENTS.get(tag, ()):
                raise DesignError(f"<{tag}> has no attribute '{name}'.", remedy=_BY_HAND)
            if not isinstance(value, dict):
                written[name] = None if value is None else as_text(value)
                continue
            if "table" in value:
                self._set_table(value["column"], name, value["table"])
            if "code" not in value:
                written[name] = self._bindings.write_value(name, value)
        return written

    def _set_table(self, column: str, attribute: str, table: Mapping[str, str]) -> None:
        """A new one goes at the top, under any comment, where all the template sees it."""
        name, statement, old = self._bindings.table(column, attribute)
        line = self._bindings.write_table(name, column, attribute, {k: str(v) for k, v in table.items()})
        if statement and table != old:
            self._tables[name] = Splice(*statement.span, line)
        elif not statement:
            outline = self._outline
            top = min([outline.elements[0].opening.start, *(each.span.start for each in outline.statements)])
            self._tables[name] = Splice(top, top, line + outline.newline)

    def _new(self, element: Edit, mark: str = "") -> list[str]:
        tag = element["tag"]
        values = self._written(tag, element["values"])
        opening = mark + "<" + " ".join([tag, *(f'{name}="{v}"' for name, v in values.items() if v)])
        if "words" in element:
            lines = [f"{opening}>{self._bindings.write_words(element['words'])}</{tag}>"]
        elif "child" in element:
            lines = [f"{opening}>", *(INDENT + line for line in self._new(element["child"])), f"</{tag}>"]
        else:
            lines = [f"{opening}/>"]
        if "repeat" in element:
            lines = [f"{{% for {self._bindings.write_repeat(element['repeat'])} %}}{lines[0]}{{% endfor %}}"]
        if element.get("showing"):
            lines[0] = f"{{% if {self._bindings.write_condition(element['showing'])} %}}{lines[0]}"
            lines[-1] += "{% endif %}"
        return lines

    def _place(self, element: SourceElement, copy: int, box: TurnedBox, unlock: bool) -> Iterator[Splice]:
        if element.has_loose_code or element.tag == "card" or (placing_code(element) and not unlock):
            raise DesignError("The template works out where this goes, so it is locked.", remedy=_BY_HAND)
        placed = [each for each in self._placements if each.origin == str(element.index)][copy]
        changes = dict.fromkeys(placing_code(element)) | attributes_for(placed, box, unlock)
        return set_attributes(self._outline, element, changes)

    def _reworded(self, block: Statement, code: str) -> Splice:
        start = self._outline.text.index(
            block.code, self._outline.text.index(block.keyword, block.span.start) + len(block.keyword)
        )
        return Splice(start, start + len(block.code), code)

    def _show(self, element: SourceElement, showing: Showing | None) -> list[Splice]:
        text, block, (start, end) = self._outline.text, element.wrapper("if"), element.span
        if not showing:
            return [cut(text, block.span), cut(text, block.closing)] if block and block.closing else []
        code = self._bindings.write_condition(showing)
        if block:
            return [self._reworded(block, code)]
        return [Splice(start, start, f"{{% if {code} %}}"), Splice(end, end, "{% endif %}")]

    def _shifted(self, element: SourceElement, across: float, down: float, indent: str) -> str:
        """Its text, with its wrappers, for a parent whose corner lies elsewhere."""
        outline, (start, end) = self._outline, self._whole(element).span
        written = {name: outline.value(element, name) for name in element.attributes}
        if element.has_loose_code or placing_code(element) or not has_own_box(element.tag, written):
            cause = "A part of this takes its place or its size from what is round it."
            raise DesignError(cause, remedy="Type its Left, Top, Width and Height, and try again.")
        moves = set_attributes(outline, element, shifted(element.tag, written, across, down))
        text = spliced(outline.text, moves)
        own = text[start : len(text) - (len(outline.text) - end)]
        return own.replace("\n" + indent_at(outline.text, start), "\n" + indent)

    def _group(self, members: Sequence[SourceElement], box: Rect) -> list[Splice]:
        """Where the frontmost of them stands."""
        text, card = self._outline.text, self._card()
        if any(
            each.parent is not card or each.scope[: len(each.scope) - len(each.wrappers)] != card.scope
            for each in members
        ):
            raise DesignError(
                "Only things that lie on the card itself can be grouped.", remedy="Ungroup first."
            )
        indent = indent_at(text, members[-1].span.start)
        lines = [INDENT + self._shifted(each, -box.x, -box.y, indent + INDENT) for each in members]
        opening = '<group x="{}" y="{}" width="{}" height="{}">'.format(*map(figure, box))
        group = (self._outline.newline + indent).join([_NEW + opening, *lines, "</group>"])
        return [*(cut(text, each.span) for each in members[:-1]), Splice(*members[-1].span, group)]

    def _ungroup(self, group: SourceElement) -> Splice:
        """Each part takes the group's condition."""
        outline, text = self._outline, self._outline.text
        written = {name: outline.value(group, name) for name in group.attributes if name != NAME}
        between = spliced(
            text,
            [
                Splice(0, group.content.start, ""),
                Splice(group.content.end, len(text), ""),
                *(Splice(*each.span, "") for each in group.children),
            ],
        )
        is_plain = written.keys() <= {"x", "y", "width", "height"} and has_own_box("group", written)
        if (
            not is_plain
            or placing_code(group)
            or group.has_loose_code
            or between.strip()
            or group.wrapper("for")
        ):
            cause = "This group is scaled, turned or painted, or holds more than its parts."
            raise DesignError(cause, remedy="Click it twice to change a part of it.")
        indent = indent_at(text, group.span.start)
        before, after = (
            text[group.span.start : group.opening.start],
            text[(group.closing or group.opening).end : group.span.end],
        )
        corner = float(written["x"]), float(written["y"])
        parts = (f"{_NEW}{before}{self._shifted(each, *corner, indent)}{after}" for each in group.children)
        return Splice(*group.span, (outline.newline + indent).join(parts))

    def _reorder(self, element: SourceElement, other: SourceElement, after: bool) -> list[Splice]:
        """It stays in its own blocks, and passes any block that holds the other as a whole."""
        scope = element.scope[: len(element.scope) - len(element.wrappers)]
        if other is element or other.parent is not element.parent or other.scope[: len(scope)] != scope:
            raise DesignError(
                "It can only change places within its own part of the template.", remedy=_BY_HAND
            )
        span = self._whole(other).span
        if blocks := other.scope[len(scope) :]:
            span = TextRange(blocks[0][0].span.start, (blocks[0][0].closing or span).end)
        text = self._outline.text
        own, there = (self._outline.newline + indent_at(text, each.start) for each in (element.span, span))
        moved = _NEW + element.span.of(text).replace(own, there)
        return [cut(text, element.span), beside(self._outline, span, moved, after)]
