"""`this.parts`: a design's cells by what they are on a card."""

import math
import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from hashlib import sha512
from typing import NamedTuple

from designkit.faces.emblems import emblem, faction_colours, faction_marks, figure_icon, is_basic_colour
from designkit.faces.theme import Theme
from designkit.graphics.cutouts import is_cutout
from designkit.graphics.geometry import Rect
from designkit.graphics.images import UnreadableArt
from designkit.graphics.sizes import POINT
from designkit.project import CardList, Design, column_key
from designkit.project.columns import is_emoji, read_columns
from designkit.project.looks import LOOKS
from designkit.project.markup import plain_text
from designkit.project.reader.guessing.cells import (
    is_colour_code,
    is_file,
    is_nothing,
    is_path,
    is_sentence,
    tick,
)

_SHORT = 10  # characters: a cell up to this long is a figure, not a sentence
_LONGEST_TITLE = 48  # beyond this, a name that stands alone is the card's text
_LONGEST_TAG = 22
_MOST_FIGURES = 4
_LONGEST_LABEL = 14  # of a figure
_FIGURE = re.compile(r"[+\-−$€£]?[\dX*?][\dXd*/+\-–.,%]{0,4}|[dD]\d{1,3}")

Labelled = tuple[str, str]


class Figure(NamedTuple):
    label: str
    cell: str
    icon: str


class Back(NamedTuple):
    """What a list's column of backs says of one card."""

    art: str = ""
    text: str = ""
    colour: str = ""


@dataclass(frozen=True)
class Parts:
    """A part that the design lacks is empty."""

    title: str
    cost: Labelled | None
    type: str
    faction: str
    text: str
    flavour: str
    art: str
    fit: str  # "contain" for a cut-out or a drawing, which is shown whole; else "cover"
    icon: str  # an emblem, where there is no art
    emblem: str  # as a chosen look finds it, by synonyms too, whichever look the list has
    letter: str  # what stands for an emblem where there is none: an emoji, an initial or the cost
    mark: str  # an icon for its suit or faction
    colour: str
    code: Labelled | None
    stats: tuple[Labelled, ...]  # the other short cells
    figures: tuple[Figure, ...]  # those of them that are numbers, if there are only a few
    tags: tuple[Labelled, ...]  # the rest of them, less the faction. A ticked box has no label
    notes: tuple[Labelled, ...]  # the other long cells
    noise: tuple[float, ...]  # 64 numbers of its own from 0 to 1, for ornament that differs from card to card

    @property
    def cost_length(self) -> int:
        """In letters, of which an icon is two."""
        return len(re.sub(r"\{[^{}]{3,}\}", "mm", plain_text(self.cost[1]))) if self.cost else 0

    @property
    def title_repeats(self) -> bool:
        """Whether the title only says the cost and the suit again, as `7 of Hearts` does."""
        said = f"{self.cost[1] if self.cost else ''} {self.type} {self.faction}".lower()
        return all(word in said or len(word) < 3 for word in self.title.lower().split())

    def depth(self, width: float, size: float) -> float:
        """About how many millimetres its texts and tags need, at a width and a type size."""
        em = size * POINT
        texts = [(self.text, 1.0), (self.flavour, 0.86), *((" ".join(note), 0.9) for note in self.notes)]
        depth = sum(
            (_lines(text, width / (em * scale)) * 1.2 + 0.35) * em * scale for text, scale in texts if text
        )
        tags = sum(_ems(label + cell) * 0.8 + 2.2 for label, cell in self.tags)
        return depth + math.ceil(tags * em / width) * 1.55 * em

    def split(
        self, box: Sequence[float], share: float, size: float, padding: float, reserve: float = 0
    ) -> tuple[Rect, Rect]:
        """A box (x, y, width, height) shared between picture and words, which is side by side if it is wide.

        The picture has `share` of it, and gives way to a long text. The words have `padding` all round, and
        `reserve` is the height of whatever else stands with them.
        """
        x, y, width, height = box

        def fits(across: float, down: float, scale: float) -> bool:
            return self.depth(across - 2 * padding, max(6, size * scale)) + 2 * padding + reserve <= down

        least = share * 0.4 if self.art else 0
        if not self.depth(width, size):
            part = max(0.0, height - reserve)
        elif width > 1.3 * height:
            part = width * next((s for s in (0.42, 0.3) if fits(width * (1 - s), height, 0.75)), least)
            return Rect(x, y, part, height if part else 0), Rect(x + part, y, width - part, height)
        else:  # in steps, so that most cards of a deck agree
            steps = [(share, 0.84), (share * 0.8, 0.78), (share * 0.6, 0.7), (share * 0.45, 0.64)]
            if not (self.text or self.flavour or self.notes):
                steps.insert(0, (min(0.8, share * 1.3), 1.0))
            part = height * next((s for s, scale in steps if fits(width, height * (1 - s), scale)), least)
        return Rect(x, y, width, part), Rect(x, y + part, width, height - part)


def _ems(text: str) -> float:
    return len(text) * 0.52 if text.isascii() else sum(0.52 + 0.5 * _is_wide(each) for each in text)


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


def _lines(text: str, ems: float) -> int:
    shown = re.sub(r"\{[^{}]*\}", "mm", plain_text(text))
    return sum(math.ceil(_ems(line) / max(1, ems - 1.5)) or 1 for line in shown.split("\n"))


def column_label(header: str) -> str:
    if re.fullmatch(r"Column [A-Z]{1,2}", header):  # the list gave it no header
        return ""
    words = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|_", " ", header).strip(" @$:#/") or header
    return words.upper() if len(words) < 3 else words[:1].upper() + words[1:]


class ListParts:
    """Sorts the cells of one list's designs."""

    def __init__(self, cards: CardList, headers: Sequence[str], theme: Theme) -> None:
        self._theme = theme
        self.roles = roles = read_columns(cards, headers, theme)
        # Without a chosen look, colours and emblems stay as they have been, so that reprinted cards match.
        self._styled = cards.look not in (None, "default")
        look = LOOKS[cards.look or "default"]
        self._plain = look.accent if self._styled and not theme.has_own_accent else theme.accent.hex

        def column(header: str | None) -> list[str]:
            return [cell for design in cards.designs if (cell := _cell(design, header))]

        cells = {header: column(header) for header in roles.labelled}
        self._short = {header for header in cells if all(map(self._is_short, cells[header]))}
        self._ticks = {
            h for h in cells if all(tick(cell) is not None for cell in cells[h]) and _are_ticks(cells[h])
        }
        # In a wide table, a zero that most cards have stands for a blank.
        self._sparse = {h for h in cells if len(cells) > 6 and cells[h].count("0") * 2 > len(cells[h])}
        self._faction = roles.faction if roles.faction not in roles.left_off else None
        colour, kind, cost = (roles.headers.get(role) for role in ("colour", "type", "cost"))
        sides = [self._faction, kind] if self._styled else [kind, self._faction]
        # A designer who has chosen an accent does not want costs in all colours.
        telling = [colour, *sides, *([] if theme.has_own_accent else ["section", cost])]
        self.coloured_by = next((header for header in telling if header and column(header)), None)
        self._colours = faction_colours(column(self.coloured_by), look.palette, self._styled)
        self.marked_by = next((h for h in (self._faction, colour, kind, "section") if h and column(h)), None)
        self._marks = faction_marks(column(self.marked_by), theme) if self._styled else {}

    def parts(self, design: Design, quoted: Collection[str] = (), **given: str) -> Parts:
        """`quoted` are the keys of the columns that print within its other cells.

        `given` are cells, by role, that go before the design's own.
        """
        cells = {role: _cell(design, header) for role, header in self.roles.headers.items()}
        if (name := design.cells.get(self.roles.headers.get("title", ""), "")).isalpha():
            cells["title"] = name  # a card may be called None
        cells |= given
        title, text, kind, art = (cells.get(role, "") for role in ("title", "text", "type", "art"))
        if len(title) > _LONGEST_TITLE and not text:
            title, text = "", title
        cost, code = (
            (column_label(self.roles.headers[role]), cells[role]) if cells.get(role) else None
            for role in ("cost", "code")
        )
        others = {h: cell for h in self.roles.labelled if (cell := self._shown(design, h, quoted))}
        short = {header: cell for header, cell in others.items() if header in self._short}
        side = self._faction if self._faction in short else None
        if (colour := cells.get("colour")) and not is_colour_code(colour) and colour[0] != "#":
            short = {self.roles.headers["colour"]: colour} | short  # its name may matter in play
            side = side or self.roles.headers["colour"]
        numbers = [h for h in short if _FIGURE.fullmatch(short[h]) and h not in self._ticks and h != side]
        if len(numbers) > _MOST_FIGURES or any(len(header) > _LONGEST_LABEL for header in numbers):
            numbers = []
        clues = art, plain_text(title), kind, cost[1] if cost else ""
        art, icon, letter = self._picture(*clues, synonyms=self._styled)
        return Parts(
            title=title,
            cost=cost,
            type=kind,
            faction=short.get(side or "", ""),
            text=text,
            flavour="\n".join(cell for header in self.roles.flavours if (cell := _cell(design, header))),
            art=art,
            fit="contain" if self._is_shown_whole(art) else "cover",
            icon=icon,
            emblem=icon if self._styled else self._picture(*clues, synonyms=True)[1],
            letter=letter,
            mark=self._marks.get(_cell(design, self.marked_by).lower(), ""),
            colour=self._colour(_cell(design, self.coloured_by)),
            code=code,
            stats=tuple((column_label(h), "✓" if h in self._ticks else cell) for h, cell in short.items()),
            figures=tuple(Figure(column_label(h), short[h], figure_icon(column_label(h))) for h in numbers),
            tags=tuple(
                ("", column_label(header)) if header in self._ticks else (column_label(header), cell)
                for header, cell in short.items()
                if header not in numbers and header != side
            ),
            notes=tuple(
                (column_label(header), cell) for header, cell in others.items() if header not in short
            ),
            noise=tuple(byte / 255 for byte in sha512(design.name.encode(errors="replace")).digest()),
        )

    def back(self, design: Design) -> Back:
        cell = _cell(design, self.roles.headers.get("back"))
        if not cell or is_file(cell) or is_path(cell) or (len(cell) < 200 and self._theme.art(cell)):
            return Back(art=cell)
        if colour := self._theme.find_colour(cell):
            return Back(colour=colour.hex)
        return Back(text=cell)

    def _is_short(self, cell: str) -> bool:
        return len(cell) <= _SHORT or (self._styled and len(cell) <= _LONGEST_TAG and not is_sentence(cell))

    def _picture(self, art: str, title: str, kind: str, cost: str, synonyms: bool) -> tuple[str, str, str]:
        """The card's art, its emblem, and the letter that stands in for an emblem."""
        if art and is_emoji(art):
            return "", "", art
        if art and not self._theme.art(art) and self._theme.icon(art):
            return "", art, ""
        if not title and 0 < len(cost) < 4:
            return art, "", cost
        initial = title.strip()[:1].upper()
        return art, emblem([title, kind], self._theme, synonyms), initial if initial.isalnum() else ""

    def _shown(self, design: Design, header: str, quoted: Collection[str]) -> str:
        cell = _cell(design, header)
        is_unset = (header in self._ticks and not tick(cell)) or (header in self._sparse and cell == "0")
        return "" if is_unset or column_key(header) in quoted else cell

    def _is_shown_whole(self, art: str) -> bool:
        path = self._theme.art(art) if art else None
        try:
            return path is not None and is_cutout(self._theme.picture(path))
        except UnreadableArt:  # the card's <image> tells of it
            return False

    def _colour(self, word: str) -> str:
        named = self._theme.find_colour(word)
        # A look has its own red, unless [theme.colours] says otherwise.
        is_ours = self._styled and named and is_basic_colour(word) and not self._theme.names_colour(word)
        if named and named.alpha > 0.5 and not is_ours:
            return named._replace(alpha=1).hex
        return self._colours.get(word.lower(), self._plain)


def _cell(design: Design, header: str | None) -> str:
    """Blank also for `-` and the like."""
    cell = design.cells.get(header or "") or (design.texts.get("section", "") if header == "section" else "")
    return "" if is_nothing(cell) else cell


def _are_ticks(cells: Sequence[str]) -> bool:
    """Y and N are ticks, and X and Y are values."""
    return len({cell.lower() for cell in cells if tick(cell)}) <= 1
