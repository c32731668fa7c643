"""The faces of one game's cards."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from designkit.errors import DesignError, place, suggest
from designkit.faces.layout.attributes import Element, ElementError, Length
from designkit.faces.layout.elements import parse_elements
from designkit.faces.layout.face import FaceLayout, Placement
from designkit.faces.parts import Back, ListParts, Parts
from designkit.faces.problems import problems_of
from designkit.faces.sides import (
    ALIKE_BEHIND,
    ONE_SIDED,
    back_content,
    front_content,
    is_bundled,
    is_look,
    is_ready_made,
    shows,
    template_name,
)
from designkit.faces.templates.card_templates import Templates
from designkit.faces.templates.names import TemplateRecord
from designkit.faces.theme import Theme
from designkit.graphics.bleed import Edge
from designkit.graphics.colours import BLACK, WHITE
from designkit.graphics.display_list import Face, Layer, Problem
from designkit.graphics.geometry import Matrix
from designkit.graphics.ink_saver import save_ink
from designkit.graphics.sizes import LARGEST, LARGEST_BOARD, card_size, safe_margin
from designkit.project import (
    CardList,
    Design,
    Project,
    column_key,
    find_template,
    select,
    template_folders,
    translate,
)
from designkit.project.columns import ColumnRoles
from designkit.project.files import digest
from designkit.project.kinds import KINDS, die_faces
from designkit.project.kit_terms import KitTerms
from designkit.project.translations import Words
from designkit.text.direction import is_mostly_rtl, is_rtl_language
from designkit.text.icon_sets import credit_lines
from designkit.text.placeholders import Placeholders

_PERSONAL = {"number", "original", "parts", "face"}  # what differs from card to card in `this`
_CREDIT = "If you share these cards without the rulebook, pass on this credit:"


class _This(TemplateRecord):
    """The face being drawn. It notes what the template asks of it, and finds parts only on demand."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        super().__init__("this", values)
        self.asked: set[str] = set()

    def __getitem__(self, key: Any) -> Any:
        self.asked.add(key)
        value = super().__getitem__(key)
        return value() if key == "parts" else value


class CardRenderer:
    def __init__(
        self,
        project: Project,
        *,
        lang: str | None = None,
        ink_saver: bool = False,
        size: str | None = None,
        margin: float | None = None,
    ) -> None:
        """`margin` is a shop's safe margin, in place of the usual one."""
        self._project, self._ink_saver, self._margin = project, ink_saver, margin
        self._language = lang or project.languages[0]
        self.theme = Theme(project, self._language)
        self.words = Words(project, self._language)
        self._templates = Templates(template_folders(project), self.theme, self.words.own, self._cards)
        self._sizes = {
            cards.id: self._size(cards, size if cards.kind == "card" else None) for cards in project.lists
        }
        self._totals = {cards.id: sum(design.count for design in cards.designs) for cards in project.lists}
        self._placeholders = Placeholders(project)
        self._kit_terms = KitTerms(project) if project.kit else None
        self._warnings: dict[str, None] = {}
        self._template, self._side = cache(self._find_template), cache(self._choose_side)
        self.translated, self._settings = cache(self._translated), cache(self._list_settings)
        self.sorter, self.parts = cache(self._list_parts), cache(self._parts)
        self._upright_backs = cache(self._find_upright_backs)
        self._fronts: dict[tuple[Design, int | None], Face] = {}
        self._backs: dict[Design | str, Face] = {}  # by list, where one serves all its cards
        self._backs_by_key: dict[str, Face] = {}
        self._in_face = False  # while drawing the card that a <face> shows
        self._placements: list[Placement] = []  # of the face that was finished last

    @property
    def warnings(self) -> list[str]:
        """Translations that the faces so far have lacked."""
        return list(self._warnings)

    @property
    def notes(self) -> list[str]:
        """The columns that our own templates have left off the faces so far, and the credit for icons."""
        notes = (
            self.roles(cards).note() if is_look(self._side(cards, False)[0]) else self._plain_note(cards)
            for cards in self._project.lists
        )
        credits = (f"{_CREDIT} {line}" for line in credit_lines(self.theme.credits, self.words))
        return list(dict.fromkeys(filter(None, [*notes, *credits])))

    @property
    def files(self) -> set[Path]:
        """The templates, art and fonts that the faces so far have read."""
        return self._templates.files | self.theme.files

    def front(self, design: Design, number: int | None = None) -> Face:
        """With a `number`, the face of that copy: numbered at its foot, unless the template does that."""
        if (design, number) not in self._fronts:
            self._fronts[design, number], _ = self._draw(design, False, number=number)
        return self._fronts[design, number]

    def back(self, design: Design) -> Face | None:
        cards, has_own = self._project.list_of(design), any(self._own_back(design))
        if cards.back == "" or (cards.back is None and cards.kind in ONE_SIDED and not has_own):
            return None
        if face := self._backs.get(design) or (None if has_own else self._backs.get(cards.id)):
            return face
        if has_own and cards.kind in ALIKE_BEHIND:
            face, looked = self._other_side(design), True
        else:
            face, looked = self._upright_back(design) or self._draw(design, True)
        face = self._backs_by_key.setdefault(face.key, face)  # so that its problems are told once
        self._backs[design if looked or has_own else cards.id] = face
        return face

    def die(self, design: Design) -> tuple[Face, ...]:
        """The six faces of a die. The first is also its `front`."""
        return tuple(self._draw(design, False, face=face)[0] for face in self._die_faces(design))

    def unsaved(self, design: Design, back: bool, path: Path, text: str) -> tuple[Face, list[Placement]]:
        """A side as it would be if its template were this file, with this text."""
        self._templates.use_unsaved({path: text})
        return self._draw(design, back, template=path)[0], self._placements

    def names_for(self, design: Design, **values: Any) -> dict[str, Any]:
        """All that a template sees. `values` go into `this`."""
        return self._names(design, {}) | {"this": self._this(design, False, None, values)}

    def panel(self, template: str, width: float, height: float, name: str, values: Mapping[str, Any]) -> Face:
        """A face that belongs to no card, such as a side of the box. `values` go into `this`."""
        size = {"width": width, "height": height, "shape": "rect"}
        this = _This({**size, **self._settings(self._project.lists[0]), **values})
        context = {key: TemplateRecord(key, each) for key, each in self._game_values.items()} | {"this": this}
        path = self._template(template)
        xml = self._templates.render(path, context, name)
        return self._lay_out(xml, path, context, name, name.capitalize())

    def name(self, design: Design) -> str:
        """The design's name in the language being drawn."""
        return self.translated(design).name

    def first_number(self, design: Design) -> int:
        """Cards are numbered through their list, from 1, each copy with a number of its own."""
        return self._numbers[design.list_id, design.row]

    def roles(self, cards: CardList) -> ColumnRoles:
        """What each of the list's columns is on a card."""
        return self.sorter(cards).roles

    def _plain_note(self, cards: CardList) -> str:
        """A token or a board without a template of its own has no place for most columns."""
        name = self._side(cards, False)[0]
        if name != KINDS[cards.kind].template or not is_bundled(self._project, name):
            return ""
        roles = self.roles(cards)
        headers = [*map(roles.headers.get, ("cost", "type", "text")), *roles.flavours, *roles.labelled]
        left_off = dict.fromkeys(
            f"'{header}'"
            for design in cards.designs
            if (face := self._fronts.get((design, None)))
            for header in filter(None, headers)
            if not shows(face, self.translated(design).cells.get(header, ""))
        )
        note = f"The plain look leaves off some cells of '{cards.id}': {', '.join(left_off)}."
        return f"{note} To print them, give the list a `template` in game.toml." if left_off else ""

    def _parts(self, design: Design) -> Parts:
        """The design's cells by what they seem to be on a card, translated."""
        if self._project.list_of(design).roles.get("art") == "" or self._cell(design, "art"):
            return self._parts_with(design)
        return self._parts_with(design, art=self.theme.finder.art_named(design.label))

    def _printed_parts(self, design: Design) -> Parts:
        """With a kit's keywords in bold."""
        parts = self.parts(design)
        return replace(parts, text=self._kit_terms.bold(parts.text)) if self._kit_terms else parts

    def _parts_with(self, design: Design, **cells: str) -> Parts:
        sorter = self.sorter(self._project.list_of(design))
        return sorter.parts(self.translated(design), self._placeholders.columns(design), **cells)

    def _cell(self, design: Design, role: str) -> str:
        header = self.roles(self._project.list_of(design)).headers.get(role, "")
        return self.translated(design).cells.get(header, "")

    def _list_parts(self, cards: CardList) -> ListParts:
        headers = list(translate(cards.designs[0], self._language, self._project)[0].cells)
        return ListParts(cards, headers, self.theme)

    def _choose_side(self, cards: CardList, back: bool) -> tuple[str, bool]:
        """The name of the side's template, and whether it is a look as it came."""
        name = template_name(self._project, cards, back)
        return name, is_ready_made(self._project, name)

    def _own_back(self, design: Design) -> Back:
        """From a column of backs. Beside a card's own template, such a column is never guessed."""
        cards = self._project.list_of(design)
        is_read = "back" in cards.roles or cards.kind in ALIKE_BEHIND or is_look(self._side(cards, False)[0])
        return self.sorter(cards).back(self.translated(design)) if is_read else Back()

    def _other_side(self, design: Design) -> Face:
        """A token's own back: by its template where that shows it, and else by the plain one of its kind."""
        own, cell = self._own_back(design), self._cell(design, "back")
        # `red` is only a colour, and `Gold` is a name as well.
        name = cell if own.text or (own.colour and cell[0].isupper()) else self.name(design)
        parts = self._parts_with(design, title=name, text="", art=own.art)
        parts = replace(parts, colour=own.colour or parts.colour)
        renamed: dict[str, Any] = {"columns": {"name": name}, "parts": lambda: parts}
        plain = renamed | {"template": KINDS[design.kind].template, "parts": lambda: replace(parts, icon="")}
        faces = (self._draw(design, True, **way)[0] for way in ({}, renamed, plain))
        return next((face for face in faces if face.key != self.front(design).key), self.front(design))

    def _upright_back(self, design: Design) -> tuple[Face, bool] | None:
        """The back of the upright cards of its size, turned: a landscape card is shuffled in with them."""
        cards = self._project.list_of(design)
        width, height = self._sizes[cards.id]
        if width > height and (keys := self._upright_backs(cards)):
            face, looked = self._draw(design, True, width=height, height=width)
            return (_on_its_side(face), looked) if face.key in keys else None
        return None

    def _find_upright_backs(self, cards: CardList) -> set[str]:
        size, side = self._sizes[cards.id][::-1], self._side(cards, True)
        lists = (each for each in self._project.lists if self._sizes[each.id] == size)
        backs = (
            self.back(design) for each in lists if self._side(each, True) == side for design in each.designs
        )
        return {back.key for back in backs if back}

    @cached_property
    def _numbers(self) -> dict[tuple[str, int], int]:
        numbers = {}
        for cards in self._project.lists:
            number = 1
            for design in cards.designs:
                numbers[cards.id, design.row] = number
                number += design.count
        return numbers

    def _names(self, design: Design, columns: Mapping[str, str]) -> dict[str, Any]:
        """The columns, `card`, `game` and `options`. A column with one of those names prints all the same."""
        columns = {**self._columns(design), **columns}
        records = {"card": {"list": design.list_id, **columns}, **self._game_values}
        named = {key: TemplateRecord(key, each, columns.get(key)) for key, each in records.items()}
        return {**columns, **named}

    def _list_settings(self, cards: CardList) -> dict[str, Any]:
        """What `this` holds alike for all of a list."""
        some = (translate(design, self._language, self._project)[0] for design in cards.designs[:20])
        words = "".join(design.name + max(design.cells.values(), key=len, default="") for design in some)
        is_rtl = is_rtl_language(self._language) or is_mostly_rtl(words)
        return {"ink_saver": self._ink_saver, "direction": "rtl" if is_rtl else "ltr"}

    def _columns(self, design: Design) -> dict[str, str]:
        translated = self.translated(design)
        return {"name": translated.name, "count": str(design.count), **translated.texts}

    @cached_property
    def _game_values(self) -> dict[str, Mapping[str, Any]]:
        project = self._project
        title = self.words.own.get(project.title, project.title)
        own = TemplateRecord("game.theme", {k: v for k, v in project.theme.items() if isinstance(v, str)})
        game = {"title": title, "players": project.modes[0].players, "lang": self._language, "theme": own}
        return {"game": game, "options": project.modes[0].options}

    def _cards(self, selector: str | None = None) -> list[TemplateRecord]:
        """A template's `cards()`: the deck's designs, or whatever a selector picks, each like `card`."""
        project = self._project
        designs = (
            project.cards if selector is None else select(project.designs, str(selector), allow_none=True)
        )
        return [
            TemplateRecord("card", {"list": design.list_id, **self._columns(design)}, self.name(design))
            for design in designs
            if design.count
        ]

    def _find_face(self, selector: str, back: bool) -> Face:
        if self._in_face:
            raise DesignError(
                "a <face> cannot show a card that has a <face> itself", remedy="Choose another."
            )
        designs = self._project.designs
        named = [design for design in designs if self.name(design) == selector]  # as `cards()` gives it
        design = (named or select(designs, selector))[0]
        self._in_face = True
        try:
            face = self.back(design) if back else self.front(design)
        finally:
            self._in_face = False
        if not face:
            raise DesignError(f"'{design.label}' has no back", remedy='Leave out back="true".')
        return face

    def _die_faces(self, design: Design) -> list[str]:
        try:
            return die_faces(self.translated(design).texts.get("faces", ""))
        except DesignError as error:
            header = next(header for header in design.cells if column_key(header) == "faces")
            where = self._project.list_of(design).place(design, header)
            raise DesignError(error.cause, where, error.remedy) from None

    def _size(self, cards: CardList, asked: str | None) -> tuple[float, float]:
        largest = LARGEST_BOARD if cards.kind == "board" else LARGEST
        try:
            return card_size(asked or cards.size, cards.shape, largest)
        except DesignError as error:  # --size was checked with the other flags
            where = place(self._project.settings_path or cards.path)
            raise DesignError(error.cause, where, error.remedy) from error

    def _translated(self, design: Design) -> Design:
        translated, warnings = translate(design, self._language, self._project)
        self._warnings.update(dict.fromkeys(warnings if design.count else ()))
        return self._placeholders.filled(translated)

    def _find_template(self, name: str) -> Path:
        project = self._project
        if path := find_template(project, name) or find_template(project, f"{name}.xml.j2"):
            return path
        known = [path.name for folder in template_folders(project) for path in folder.glob("*.xml.j2")]
        where = place(project.settings_path or project.folder)
        raise DesignError(f"there is no template '{name}'", where, suggest(name, sorted(known)))

    def _this(self, design: Design, back: bool, number: int | None, values: Mapping[str, Any]) -> _This:
        cards = self._project.list_of(design)
        (width, height), total = self._sizes[cards.id], self._totals[cards.id]
        personal = {
            "number": number or self.first_number(design),
            "original": TemplateRecord("this.original", {"name": design.name, **design.texts}),
            "parts": lambda: self._printed_parts(design),
        }
        if design.kind == "die":
            personal["face"] = self._die_faces(design)[0]
        own_back = self._own_back(design) if back else Back()
        common = {"width": width, "height": height, "shape": cards.shape, "total": total, "back": own_back}
        return _This({**common, **personal, **self._settings(cards), **values})

    def _draw(
        self,
        design: Design,
        back: bool,
        number: int | None = None,
        template: str | Path | None = None,
        columns: Mapping[str, str] | None = None,
        **values: Any,
    ) -> tuple[Face, bool]:
        """A face, and whether the template looked at the card to draw it. `values` go into `this`."""
        cards = self._project.list_of(design)
        name, is_as_it_came = (str(template), False) if template else self._side(cards, back)
        path = template if isinstance(template, Path) else self._template(name)
        about = f"{'the back of' if back else 'card'} '{design.label}'"
        this = self._this(design, back, number, values)
        context, sandbox = self._names(design, columns or {}) | {"this": this}, self._templates
        xml = sandbox.render(path, context, about)
        numbered = "number" in this.asked
        looked = bool(this.asked & _PERSONAL or sandbox.asked & {*design.texts, "name", "count", "card"})
        who = f"The back of {design.label}" if back else design.label
        footer = f"{number}/{self._totals[cards.id]}" if number and not numbered else ""
        face = self._lay_out(xml, path, context, about, who, footer)
        source = face.source
        if is_as_it_came and back:
            source = back_content(name, context["game"]["title"], this["back"])
        elif is_as_it_came:
            parts = self.parts(design)
            source, face = front_content(name, parts), replace(face, sign=parts.mark)
        elif self._kit_terms and "parts" in this.asked and "parts" not in values:
            # The bold type is ours, and no change that calls for a reprint.
            typed = _This(dict(this.items()) | {"parts": lambda: self.parts(design)})
            source = source.replace(xml, sandbox.render(path, context | {"this": typed}, about), 1)
        return replace(face, numbered=numbered, source=source), looked

    def _lay_out(
        self, xml: str, path: Path, context: Mapping[str, Any], about: str, who: str, footer: str = ""
    ) -> Face:
        width, height, shape = (context["this"][key] for key in ("width", "height", "shape"))
        sources = [xml]

        def find_face(selector: str, back: bool) -> Face:
            face = self._find_face(selector, back)
            sources.append(face.source)
            return face

        margin = safe_margin(width, height)
        layout = FaceLayout(self.theme, Edge(shape, width, height), self._margin or margin, find_face)
        layout.problems += self._templates.problems
        try:
            tree = parse_elements(xml, self.theme)
            if footer:
                tree.children.append(_footer(footer, margin, shape))
            marks = layout.card(tree)
        except ElementError as fault:
            raise self._templates.trace(fault, path, context, about) from fault
        self._placements = layout.placements
        if self._ink_saver:
            marks = save_ink(marks, shape, width, height)
        key = digest(repr((width, height, shape, marks)).encode())[:24]
        problems = problems_of(layout.problems, who)
        problems += tuple(Problem("missing-glyph", text) for text in dict.fromkeys(layout.missing_fonts))
        return Face(
            width, height, shape, key, tuple(marks), tuple(layout.boxes), problems, False, "".join(sources)
        )


def _on_its_side(face: Face) -> Face:
    """Turned anticlockwise, which is undone where a back is stood upright for a shop."""
    turned = Layer(face.marks, Matrix(0, -1, 1, 0, 0, face.width))
    key, source = digest(f"{face.key} turned".encode())[:24], f"{face.source}<turned/>"
    return replace(
        face, width=face.height, height=face.width, key=key, marks=(turned,), boxes=(), source=source
    )


def _footer(text: str, margin: float, shape: str) -> Element:
    """On a white label, to be read on any background: at the bottom left, or under the middle of a token."""
    margin *= 1 if shape == "rect" else 2
    label = {"fill": WHITE, "radius": Length(1.2), "padding": (Length(0.1), Length(0.9)) * 2}
    number = Element("row", label, children=[Element("text", {"size": 6, "color": BLACK}, text=text)])
    corner = {"padding": (Length(margin - 0.3),) * 4, "align": 0 if shape == "rect" else 0.5, "valign": 1}
    return Element("row", corner, children=[number])
