"""One side of one list, open for design. The renderer that prints draws its unsaved text."""

import base64
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image

from designkit.errors import DesignError, place
from designkit.faces.editing.bindings import Bindings, as_text
from designkit.faces.editing.edits import Edit, TemplateEditor
from designkit.faces.editing.files import SideFile
from designkit.faces.editing.hard_cases import hard_cases
from designkit.faces.editing.outline import SourceOutline
from designkit.faces.editing.plain_form import plain_form
from designkit.faces.editing.renaming import lost_column
from designkit.faces.emblems import icon_meaning
from designkit.faces.layout.face import Placement
from designkit.faces.renderer import CardRenderer
from designkit.graphics.display_list import Face, Problem
from designkit.graphics.images import jpeg_bytes
from designkit.graphics.raster import to_image
from designkit.graphics.sizes import INCH, safe_margin
from designkit.printing.deck import renderer_for
from designkit.printing.settings import read_print_settings
from designkit.project import Design, Project
from designkit.project.files import digest
from designkit.project.kinds import KINDS
from designkit.project.looks import LOOKS, find_look
from designkit.text.fontfiles import fonts_in
from designkit.text.fonts import built_in_families
from designkit.text.icons import built_in_icons, icon_key
from designkit.web.editor.state import FieldState, field_states, part_states
from designkit.web.error_state import error_state

BLEED = 3
BLANK = '<card fill="white">\n</card>\n'
SLICE_SECONDS = 0.05  # of checking the deck, after which an edit may have its turn
THUMBNAIL = 150  # pixels
KEPT_TILES = 6  # for spoilt cards, however many are only at risk
MOST_FOUND = 96
_USUAL_ICONS = """
    sword shield heart star lightning-bolt fire water leaf skull crown circle-multiple diamond-stone cards
    dice-6 bow-arrow axe wizard-hat bottle-tonic castle paw eye run-fast hammer cog clock-outline flag key
    treasure-chest moon-waning-crescent white-balance-sunny snowflake anchor rocket arrow-right-bold refresh
"""

Answer = dict[str, Any]


class Sketch(NamedTuple):
    """A template's text, as the page has it."""

    text: str
    anew: bool  # it does not go on from the side's file


class Desk:
    def __init__(self, project: Project, list_id: str, back: bool, lang: str | None) -> None:
        cards = next((each for each in project.lists if each.id == list_id), project.lists[0])
        self.file = SideFile(project, cards, back and cards.kind != "die")
        self._settings = replace(read_print_settings(project, lang=lang), ink_saver=False)
        self._renderer = renderer_for(project, self._settings)
        # An edit starts from the layout that the one before it showed.
        self._read, self._lay_out = lru_cache(8)(self._read_text), lru_cache(8)(self._laid_out)
        self._hard_cases = lru_cache(1)(self._find_hard_cases)
        self._lists, self._path = lru_cache(self.file.lists), lru_cache(self.file.target)

    def designs(self, anew: bool) -> list[Design]:
        """Those that the template draws at this list's size."""
        own = self.file.cards
        alike = (cards for cards in self._lists(anew) if (cards.size, cards.shape) == (own.size, own.shape))
        return [design for cards in alike for design in cards.designs]

    def opened(self, anew: bool) -> Answer:
        file, project, renderer = self.file, self.file.project, self._renderer
        text, known = file.read()
        designs, columns = self.designs(anew), self._read(Sketch("", anew))[1].columns
        this = renderer.names_for(file.cards.designs[0])["this"]
        fonts = (
            font.family
            for folder in renderer.theme.finder.folders(("", "fonts"))
            for font in fonts_in(folder)
        )
        return {
            "game": f"design {digest(os.fsencode(project.folder.resolve() / project.name))}",
            "lists": [{"id": cards.id, "kind": cards.kind} for cards in project.lists],
            "kinds": {name: kind.plural for name, kind in KINDS.items()},
            "list": file.cards.id,
            "back": file.back,
            "text": text,
            "digest": known,
            "file": place(self._path(anew)),
            "layout": self._settings.layout,
            "is_example": project.bundled,
            "size": [this["width"], this["height"]],
            "shape": this["shape"],
            "margin": safe_margin(this["width"], this["height"]),
            "bleed": BLEED,
            "cards": [design.label for design in designs],
            "first": designs.index(file.cards.designs[0]),
            "fields": self._with_other_sides_colours(field_states(renderer, self._lists(anew), columns)),
            "heading_font": renderer.theme.heading.families[0].files[0].family,
            "fonts": list(dict.fromkeys([*fonts, *built_in_families()])),
        }

    def _with_other_sides_colours(self, fields: list[FieldState]) -> list[FieldState]:
        """A column's colours start as those that are saved for it on the other side."""
        other = replace(self.file, back=not self.file.back)
        with suppress(DesignError):  # which that side reports
            bindings = Bindings([other.cards], SourceOutline(other.read()[0]))
            for field in fields:
                if field["name"] in bindings.columns:
                    field["colours"] |= bindings.table(field["name"], "fill")[2]
        return fields

    def _read_text(self, sketch: Sketch) -> tuple[SourceOutline, Bindings]:
        outline = SourceOutline(sketch.text)
        return outline, Bindings(self._lists(sketch.anew), outline, len(self.file.project.languages) > 1)

    def _laid_out(self, sketch: Sketch, design: Design) -> tuple[Face, list[Placement]]:
        traced = self._read(sketch)[0].traced()
        return self._renderer.unsaved(design, self.file.back, self._path(sketch.anew), traced)

    def draw(self, sketch: Sketch, card: int, width: int, edits: Sequence[Edit]) -> Answer:
        """After the edits. They are refused if they would stop this card from being drawn."""
        designs = self.designs(sketch.anew)
        design, chosen = designs[card % len(designs)], None
        if edits:
            try:
                placements = self._lay_out(sketch, design)[1]
            except DesignError:  # which these edits may mend
                placements = []
            text, chosen = TemplateEditor(*self._read(sketch), placements).apply(edits)
            sketch = sketch._replace(text=text)
        answer = {"text": sketch.text, "chosen": chosen, "cells": self._renderer.translated(design).cells}
        try:
            face, placements = self._lay_out(sketch, design)
        except DesignError as error:
            if edits and placements:
                raise
            parts = part_states(*self._read(sketch), self._renderer.theme)
            lost = lost_column(sketch.text, error)
            return answer | {"parts": parts, "error": error_state(error), "lost": lost}
        parts = part_states(*self._read(sketch), self._renderer.theme, placements)
        uncounted = [each.text for each in face.problems if each.kind == "missing-count"]
        return answer | {"parts": parts, "uncounted": uncounted, "picture": _picture(face, width, BLEED)}

    def check(self, sketch: Sketch, start: int, room: int) -> Answer:
        """The next few cards, hardest first. Those and any with problems get a tile, if there is `room`."""
        designs, cases = self.designs(sketch.anew), self._hard_cases(sketch)
        order = [*cases, *(design for design in designs if design not in cases)]
        tiles: list[Answer] = []
        spoilt, at_risk, until = 0, 0, time.monotonic() + SLICE_SECONDS
        traced, path = self._read(sketch)[0].traced(), self._path(sketch.anew)
        for design in order[start:]:
            face, start = None, start + 1
            try:
                face = self._renderer.unsaved(design, self.file.back, path, traced)[0]
                found = sorted(face.problems, key=lambda each: not each.serious)
            except DesignError as error:
                found = [Problem("error", error.cause)]
            problems = [(each.kind, each.text, each.serious) for each in found]
            is_spoilt = any(each.serious for each in found)
            spoilt += is_spoilt
            at_risk += bool(found) and not is_spoilt
            if design in cases or (found and len(tiles) < room - (0 if is_spoilt else KEPT_TILES)):
                picture = face and _picture(face, THUMBNAIL)
                reason = cases.get(design, design.label)
                tiles.append(
                    {"card": designs.index(design), "why": reason, "problems": problems, "picture": picture}
                )
            if time.monotonic() > until:
                break
        return {"tiles": tiles, "spoilt": spoilt, "at_risk": at_risk, "next": start, "total": len(order)}

    def _find_hard_cases(self, sketch: Sketch) -> dict[Design, str]:
        outline, bindings = self._read(sketch)
        parts, designs = part_states(outline, bindings, self._renderer.theme), self.designs(sketch.anew)
        words = [part["words"] for part in parts if part["words"]]
        typed = " ".join(each.get("typed", "") for each in words)
        is_all = "[Card's rules]" in typed or any("code" in each for each in words) or not parts
        roles = self._renderer.roles(self.file.cards).headers
        wordless = self.file.cards.count_column, *map(roles.get, ("art", "back", "colour"))
        printed = [
            column
            for column in bindings.columns
            if (is_all and column not in wordless) or f"[{column}]" in typed
        ]
        tables = (value for part in parts for value in part["values"].values() if "table" in value)
        tests = (test for part in parts if "cells" in (test := part["showing"] or {}))
        sorting = dict.fromkeys([*(each["column"] for each in tables), *(each["column"] for each in tests)])
        counted = [part["repeat"] for part in parts if part["repeat"]]
        return hard_cases(designs, printed, counted, [each for each in sorting if each in bindings.columns])

    def _in_look(self, name: str) -> tuple[Project, CardRenderer]:
        project, kind = self.file.project, KINDS[self.file.cards.kind]
        look = None if kind.template else find_look(name).name
        lists = (
            replace(each, look=look, template=kind.template, back=None) if KINDS[each.kind] is kind else each
            for each in project.lists
        )
        project = replace(project, lists=tuple(lists))
        return project, renderer_for(project, self._settings)

    def looks(self) -> Answer:
        """Those to start from, with the list's own first, and the game's other designs."""
        cards = self.file.cards
        own = cards.look or "default"
        found = []
        for name in dict.fromkeys([own, *([] if KINDS[cards.kind].template else LOOKS)]):
            renderer, design = self._in_look(name)[1], cards.designs[0]
            face = (renderer.back(design) if self.file.back else None) or renderer.front(design)
            found.append({"name": name, "picture": _picture(face, 2 * THUMBNAIL)})
        others = []
        for path, text in self.file.others().items():
            picture = None
            with suppress(DesignError):  # it may ask for a column that has been renamed since
                picture = _picture(
                    self._renderer.unsaved(cards.designs[0], self.file.back, path, text)[0], 2 * THUMBNAIL
                )
            if picture or "<card" in text:
                others.append({"name": path.name, "text": text, "picture": picture})
        return {"looks": found, "others": others}

    def start(self, look: str) -> str:
        """A template in that look, or a blank one."""
        if not look:
            return BLANK
        project, renderer = self._in_look(look)
        ids = [self.file.cards.id, *(cards.id for cards in self._lists(True))]
        lists = [cards for key in dict.fromkeys(ids) for cards in project.lists if cards.id == key]
        return plain_form(project, renderer, lists, self.file.back)

    def find(self, kind: str, query: str) -> Answer:
        """Icons or pictures by name. A built-in icon comes with its character."""
        theme, words = self._renderer.theme, icon_key(query).split("-")
        own = theme.finder.all_art() if kind == "image" else theme.own_icons()
        built_in = built_in_icons() if kind == "icon" else {}
        names = [*own, *built_in] if query or kind == "image" else [*own[:36], *_USUAL_ICONS.split()]
        found = [name for name in dict.fromkeys(names) if all(word in name.lower() for word in words)]
        if (meant := icon_meaning(icon_key(query))) in built_in and meant not in found:
            found.append(meant)
        if query:
            found.sort(key=lambda name: (name != meant and not set(words) <= set(name.split("-")), len(name)))
        letters = {
            name: built_in[name]
            for name in found[:MOST_FOUND]
            if isinstance(theme.icon(name), str) and name not in own
        }
        return {
            "found": [{"name": n, "letter": letters.get(n)} for n in found[:MOST_FOUND]],
            "total": len(found),
        }

    def thumbnail(self, kind: str, name: str) -> Answer:
        """Of an icon or a picture, with its width to its height."""
        theme = self._renderer.theme
        element = (
            f'<image src="{as_text(name)}" fit="contain"'
            if kind == "image"
            else f'<icon name="{as_text(name)}"'
        )
        text = f'<card fill="#f1ede6"><group inset="4%">{element} inset="0"/></group></card>'
        face = self._renderer.unsaved(self.file.cards.designs[0], False, Path("thumbnail"), text)[0]
        art = theme.picture(path) if kind == "image" and (path := theme.art(name)) else None
        return {"picture": _picture(face, THUMBNAIL), "ratio": art.width / art.height if art else 1}


def _picture(face: Face, width: int, bleed: float = 0) -> str:
    """A JPEG, in base 64."""
    image = to_image(face, dpi=INCH * min(width / face.width, 3 * width / face.height), bleed=bleed)
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    return base64.b64encode(jpeg_bytes(image, 92)).decode()
