"""The cards' faces: laid out a few at a time, those that matter first, and turned to pixels on request."""

import threading
import time
from collections import OrderedDict
from pathlib import Path
from typing import Any

from designkit.errors import DesignError
from designkit.faces.renderer import CardRenderer
from designkit.graphics.display_list import Face
from designkit.graphics.png import png_bytes
from designkit.graphics.raster import to_image
from designkit.graphics.sizes import INCH
from designkit.printing import PrintSettings
from designkit.printing.deck import Copy
from designkit.printing.sheets.document import open_studio
from designkit.printing.sheets.pages import fill_sheets
from designkit.project import Design, Project
from designkit.web.preview.draft import cards_by_id
from designkit.web.preview.parts import face_part

SLICE = 0.15  # seconds of drawing between looks at the files and the page
LULL = 0.12  # how long after the screen's last need the cards off it wait
PICTURE_BYTES = 64_000_000


class Gallery:
    def __init__(self) -> None:
        self.in_sight: list[str] = []  # as the page last said
        self.waiting: dict[str, None] = {}
        self.error: DesignError | None = None
        self._lock = threading.Lock()  # fonts are shared, and not safe between threads
        self._cards: dict[str, Design] = {}
        self._sides: dict[str, tuple[Face, Face | None]] = {}
        self._faces: dict[str, Face] = {}
        self._pictures: OrderedDict[tuple[str, int, float], bytes] = OrderedDict()
        self._studio: CardRenderer | None = None
        self._culprit = ""  # it goes first next time, so that its error neither lingers nor blinks
        self._failures = 0
        self._needed = 0.0

    @property
    def files(self) -> set[Path]:
        return self._studio.files if self._studio else set()

    @property
    def warnings(self) -> list[str]:
        return self._studio.warnings if self._studio else []

    def begin(self, project: Project, setup: PrintSettings) -> None:
        with self._lock:
            self._studio, self._setup = open_studio(project, setup), setup
            old, cards = self._cards, cards_by_id(project)
            edited = [card for card in cards if card not in old or old[card].cells != cards[card].cells]
            self._cards, self.waiting = cards, dict.fromkeys([*edited, *cards])
            self._sides = {card: sides for card, sides in self._sides.items() if card in cards}
            self._faces = {face.key: face for sides in self._sides.values() for face in sides if face}
            self.error, self._failures = None, 0

    def draw_some(self) -> dict[str, Any] | None:
        """Parts for the page, or None while its pictures come first. A card that fails keeps its face."""
        urgent = [card for card in dict.fromkeys([self._culprit, *self.in_sight]) if card in self.waiting]
        if not self._studio or (not urgent and time.monotonic() < self._needed + LULL):
            return None
        parts = {}
        with self._lock:
            until = time.monotonic() + SLICE
            for card in urgent or list(self.waiting):
                del self.waiting[card]
                try:
                    parts[f"face:{card}"] = self._draw(self._studio, card)
                    self._failures = 0
                except DesignError as error:
                    if not self.error:
                        self.error, self._culprit = error, card
                    self._failures += 1
                    if self._failures == 3:  # the fault is the template's, not one card's
                        self.waiting.clear()
                if not self.waiting or time.monotonic() > until:
                    break
        if urgent:
            self._needed = time.monotonic()
        return parts

    def _draw(self, renderer: CardRenderer, card: str) -> dict[str, Any]:
        design = self._cards[card]
        front, back = renderer.front(design), renderer.back(design)
        if design.count and (front.numbered or self._setup.numbers):
            front = renderer.front(design, renderer.first_number(design))
        self._sides[card] = front, back
        self._faces |= {face.key: face for face in (front, back) if face}
        return {"front": face_part(front), "back": back and face_part(back)}

    def sheets(self) -> int | None:
        """How many the deck fills; None until a card of every list is drawn, or if one does not fit."""
        samples = {self._cards[card].list_id: sides for card, sides in self._sides.items()}
        copies: list[Copy] = []
        try:
            for design in self._cards.values():
                copies += [Copy(design, *samples[design.list_id])] * design.count
            return len(fill_sheets(copies, self._setup))
        except (KeyError, DesignError):
            return None

    def picture(self, key: str, width: int, bleed: float) -> bytes | None:
        """A PNG of the face, about this many pixels wide."""
        with self._lock:
            if not (face := self._faces.get(key)):
                return None
            if (wanted := (key, width, bleed)) in self._pictures:
                return self._pictures[wanted]
            dpi = INCH * min(width / face.width, 3 * width / face.height)
            image = to_image(face, dpi=dpi, bleed=bleed)
            self._needed = time.monotonic()
        png = png_bytes(image)
        with self._lock:
            self._pictures[wanted] = png
            while sum(map(len, self._pictures.values())) > PICTURE_BYTES:
                self._pictures.popitem(last=False)
        return png
