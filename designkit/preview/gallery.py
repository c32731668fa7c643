"""The cards' faces: laid out a few at a time, those that matter first, and turned to pixels on request."""

import threading
import time
from collections import OrderedDict, deque
from pathlib import Path
from typing import Any

from designkit.draw import Face, Studio, safe_margin, to_image
from designkit.errors import DesignError
from designkit.press import Setup
from designkit.press.deck import Copy
from designkit.press.pages import fill_sheets
from designkit.press.png import png_bytes
from designkit.press.sheets import open_studio
from designkit.source import Design, Project

SLICE = 0.15  # seconds of drawing between looks at the files and the page
IN_SIGHT = 60  # how many of the cards last asked for count as being on the screen
PICTURE_BYTES = 64_000_000


class Gallery:
    def __init__(self) -> None:
        self._lock = threading.Lock()  # fonts are shared, and not safe between threads
        self._cards: dict[str, Design] = {}
        self._sides: dict[str, tuple[Face, Face | None]] = {}
        self._faces: dict[str, tuple[str, Face]] = {}  # by key, with a card that has it
        self._pictures: OrderedDict[tuple[str, int, float], bytes] = OrderedDict()
        self._in_sight: deque[str] = deque(maxlen=IN_SIGHT)
        self._studio: Studio | None = None
        self._failures = 0
        self.waiting: deque[str] = deque()
        self.error: Exception | None = None

    @property
    def files(self) -> set[Path]:
        return self._studio.files if self._studio else set()

    @property
    def warnings(self) -> list[str]:
        return self._studio.warnings if self._studio else []

    def begin(self, project: Project, setup: Setup, cards: dict[str, Design]) -> None:
        with self._lock:
            self.waiting.clear()
            self._studio, self._setup = open_studio(project, setup), setup
            old, self._cards = self._cards, cards
            edited = [card for card in cards if card in old and old[card].cells != cards[card].cells]
            added = [card for card in cards if card not in old]
            # A new column edits every card, so those on the screen still go before most of them.
            order = [*edited[:12], *added[:12], *self._in_sight, *edited, *added, *cards]
            self.waiting.extend(card for card in dict.fromkeys(order) if card in cards)
            self._sides = {card: sides for card, sides in self._sides.items() if card in cards}
            self._faces = {
                face.key: (card, face) for card, sides in self._sides.items() for face in sides if face
            }
            self.error, self._failures = None, 0

    def draw_some(self) -> dict[str, Any]:
        """The parts for the page. A card that cannot be drawn keeps its last good face."""
        parts, until = {}, time.monotonic() + SLICE
        with self._lock:
            while self._studio and self.waiting and time.monotonic() < until:
                card = self.waiting.popleft()
                try:
                    parts[f"face:{card}"] = self._draw(self._studio, card)
                    self._failures = 0
                except DesignError as error:
                    self.error, self._failures = self.error or error, self._failures + 1
                    if self._failures == 3:  # the fault is the template's, not one card's
                        self.waiting.clear()
        return parts

    def _draw(self, studio: Studio, card: str) -> dict[str, Any]:
        design = self._cards[card]
        front, back = studio.front(design), studio.back(design)
        if design.count and (front.numbered or self._setup.numbers):
            front = studio.front(design, studio.first_number(design))
        self._sides[card] = front, back
        self._faces |= {face.key: (card, face) for face in (front, back) if face}
        return {"front": _described(front), "back": back and _described(back)}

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
            if key not in self._faces:
                return None
            card, face = self._faces[key]
            if card not in self._in_sight:
                self._in_sight.append(card)
            if (wanted := (key, width, bleed)) in self._pictures:
                return self._pictures[wanted]
            dpi = 25.4 * min(width / face.width, 3 * width / face.height)
            image = to_image(face, dpi=dpi, bleed=bleed)
        png = png_bytes(image)
        with self._lock:
            self._pictures[wanted] = png
            while sum(map(len, self._pictures.values())) > PICTURE_BYTES:
                self._pictures.popitem(last=False)
        return png


def _described(face: Face) -> dict[str, Any]:
    return {
        "key": face.key,
        "size": [face.width, face.height],
        "shape": face.shape,
        "safe": safe_margin(face.width, face.height),
        "boxes": [
            [box.tag, *(round(mm, 2) for mm in (box.x, box.y, box.width, box.height)), box.overflows]
            for box in face.boxes
        ],
        "problems": [
            {"kind": each.kind, "text": each.text, "serious": each.serious} for each in face.problems
        ],
    }
