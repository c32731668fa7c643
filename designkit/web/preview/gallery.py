"""The cards' faces: laid out a few at a time, those on the screen first, and turned to pixels on request."""

import threading
import time
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from designkit.errors import DesignError
from designkit.faces.renderer import CardRenderer
from designkit.graphics.display_list import Face
from designkit.graphics.images import png_bytes
from designkit.graphics.raster import to_image
from designkit.graphics.sizes import INCH
from designkit.kits.designs import PlayedList
from designkit.kits.read_back import read_back
from designkit.printing.deck import Copy, renderer_for
from designkit.printing.settings import PrintSettings
from designkit.printing.sheets.pages import fill_sheets
from designkit.project import Design, Project
from designkit.simulation.rules.card_text import text_problems
from designkit.web.error_state import ErrorState, error_state
from designkit.web.preview.look_chooser import LooksState, looks_state
from designkit.web.preview.parts import face_state
from designkit.web.preview.state import ProblemState, SidesState

SLICE_SECONDS = 0.15  # of drawing, between checks of the files and the page
IDLE_SECONDS = 0.12  # cards off the screen wait this long after the last work for the screen
PAUSE_SECONDS = 1  # and this long after the editor's
PICTURE_BYTES = 64_000_000
MOST_SAMPLES = 64
FAILURES_IN_A_ROW = 30  # with no card drawn, enough to blame the template before the rest are tried


class Gallery:
    def __init__(self) -> None:
        self.in_sight: list[str] = []  # as the page last said
        self.waiting: dict[str, None] = {}
        self.error: ErrorState | None = None  # set while no card at all can be drawn
        self._lock = threading.Lock()  # fonts are shared, and not safe between threads
        self._cards: dict[str, Design] = {}
        self._sides: dict[str, tuple[Face, Face | None]] = {}
        self._faces: dict[str, Face] = {}
        self._samples: dict[str, Face] = {}  # those that the chooser of looks shows
        self._pictures: OrderedDict[tuple[str, int, float], bytes] = OrderedDict()
        self._renderer: CardRenderer | None = None
        self._failures: list[DesignError] = []
        self._drew_any = False
        self._screen_served_at = self._paused_until = 0.0

    @property
    def files(self) -> set[Path]:
        return self._renderer.files if self._renderer else set()

    @property
    def warnings(self) -> list[str]:
        return self._renderer.warnings if self._renderer else []

    def begin(self, project: Project, ids: Sequence[str], settings: PrintSettings) -> None:
        unplayed: dict[Design | None, list[ProblemState]] = {}
        readings: list[PlayedList] = []
        for each in dict.fromkeys(text_problems(project, run=True, readings=readings)):
            unplayed.setdefault(each.design, []).append(
                {"kind": each.kind, "text": each.text, "serious": True}
            )
        with self._lock:
            self._unplayed = unplayed
            self._read_backs = {
                card.design: read_back(each, card) for each in readings[:1] for card in each.designs
            }
            self._renderer, self._project, self._settings = renderer_for(project, settings), project, settings
            old, cards = self._cards, dict(zip(ids, project.designs, strict=True))
            edited = [card for card in cards if card not in old or old[card].cells != cards[card].cells]
            self._cards, self.waiting = cards, dict.fromkeys([*edited, *cards])
            self._sides = {card: sides for card, sides in self._sides.items() if card in cards}
            self._faces = {face.key: face for sides in self._sides.values() for face in sides if face}
            self._failures, self._drew_any = [], False

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For other drawing that somebody is waiting for."""
        self._paused_until = time.monotonic() + PAUSE_SECONDS
        with self._lock:
            yield

    def draw_some(self) -> dict[str, SidesState] | None:
        """The cards just drawn, or None while pictures for the screen come first."""
        urgent = [card for card in dict.fromkeys(self.in_sight) if card in self.waiting]
        if not self._renderer or (not urgent and time.monotonic() < self._screen_served_at + IDLE_SECONDS):
            return None
        if time.monotonic() < self._paused_until:
            return None
        drawn = {}
        with self._lock:
            until = time.monotonic() + SLICE_SECONDS
            for card in urgent or list(self.waiting):
                del self.waiting[card]
                drawn[card] = self._draw(self._renderer, card)
                if time.monotonic() > until or time.monotonic() < self._paused_until:
                    break
        if self._drew_any:
            self.error = None
        elif not self.waiting or len(self._failures) >= FAILURES_IN_A_ROW:
            self.error = error_state(self._failures[0])
        if urgent:
            self._screen_served_at = time.monotonic()
        return drawn

    def _draw(self, renderer: CardRenderer, card: str) -> SidesState:
        design, failure = self._cards[card], None
        try:
            front, back = renderer.front(design), renderer.back(design)
            if design.count and (front.numbered or self._settings.numbers):
                front = renderer.front(design, renderer.first_number(design))
            self._sides[card], self._drew_any = (front, back), True
            self._faces |= {face.key: face for face in (front, back) if face}
        except DesignError as error:
            self._failures.append(error)
            failure = self._failure(design, error)
        faces = [face_state(face) if face else None for face in self._sides.get(card, (None, None))]
        if faces[0]:
            faces[0]["problems"] += self._unplayed.get(design, [])
        lines = list(self._read_backs.get(design, ()))
        return {"front": faces[0], "back": faces[1], "failure": failure, "read_back": lines}

    def _failure(self, design: Design, error: DesignError) -> ErrorState:
        """The error at the card's own row, and at its cell if the error quotes one."""
        quoted = (
            header
            for header, cell in design.cells.items()
            if cell != design.name and (f"'{cell}'" in error.cause or f'"{cell}"' in error.cause)
        )
        return {
            "place": self._project.list_of(design).place(design, next(quoted, None)),
            "cause": error.cause,
            "remedy": f"{error.remedy} See {error.place}.".strip() if error.place else error.remedy,
        }

    def sheets(self) -> tuple[int | None, list[str]]:
        """How many the deck fills, once a card of every list is drawn; or a warning that it does not fit."""
        samples = {self._cards[card].list_id: sides for card, sides in self._sides.items()}
        copies: list[Copy] = []
        for design in self._cards.values():
            if design.list_id not in samples:
                return None, []
            front, back = samples[design.list_id]
            die = (front,) * 6 if design.kind == "die" else ()
            copies += [Copy(design, front, back, die, design.label)] * design.count
        try:
            return len(fill_sheets(copies, self._settings)), []
        except DesignError as error:
            return None, [str(error)]

    def looks(self, card: str) -> LooksState | None:
        """One card in every look."""
        with self._lock:
            if card not in self._cards:
                return None
            state, faces = looks_state(self._project, self._cards[card], self._settings)
            self._samples = dict(list(self._samples.items())[-MOST_SAMPLES:]) | {
                face.key: face for face in faces
            }
        return state

    def picture(self, key: str, width: int, bleed: float) -> bytes | None:
        """A PNG of the face, about this many pixels wide."""
        with self._lock:
            if not (face := self._faces.get(key) or self._samples.get(key)):
                return None
            if (wanted := (key, width, bleed)) in self._pictures:
                return self._pictures[wanted]
            dpi = INCH * min(width / face.width, 3 * width / face.height)
            image = to_image(face, dpi=dpi, bleed=bleed)
            self._screen_served_at = time.monotonic()
        png = png_bytes(image)
        with self._lock:
            self._pictures[wanted] = png
            while sum(map(len, self._pictures.values())) > PICTURE_BYTES:
                self._pictures.popitem(last=False)
        return png
