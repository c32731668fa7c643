"""The faces of one game, laid out at the deal and turned to pixels when they are first wanted."""

import hashlib
import io
import threading
from collections.abc import Iterable
from dataclasses import replace
from typing import NotRequired, TypedDict

from designkit.errors import DesignError
from designkit.faces.renderer import CardRenderer
from designkit.graphics.display_list import Face
from designkit.graphics.raster import to_image
from designkit.graphics.sizes import INCH
from designkit.project import Design, Project
from designkit.project.markup import plain_text
from designkit.project.roles import PRICES, headers_named
from designkit.reports.card_texts import card_text

SIZES = {"small": 460, "large": 1100}  # pixels on the longer side; a board has twice as many
MOST_PREPARED = 300

_drawing = threading.Lock()  # fonts are shared, and not safe between threads


class CardInfo(TypedDict):
    name: str
    text: str
    effect: str  # the text without its figures
    price: str
    figure: str  # where it has no price: its one number, such as its points
    is_plain: bool  # a rank or a value says all, and is printed large
    kind: str
    order: int  # for sorting a hand as the list is sorted
    size: tuple[float, float]
    shape: str
    has_picture: bool
    spaces: NotRequired[dict[str, tuple[float, float]]]  # of a board, by name, as shares of its size


class FacePictures:
    """A card's key follows from `salt`, so nobody can ask for a face that they were not shown."""

    def __init__(self, project: Project, lang: str | None, salt: str) -> None:
        self.keys: list[str] = []  # by design
        self.backs: list[str] = []
        self.cards: dict[str, CardInfo] = {}
        self.problems: list[DesignError] = []
        self._salt = salt
        self._faces: dict[str, Face] = {}
        self._images: dict[tuple[str, str], bytes] = {}
        with _drawing:
            renderer = CardRenderer(project, lang=lang)
            self.accent = renderer.theme.accent.hex
            named = project.theme.get("colours", {})
            self.colours = {name.lower(): renderer.theme.colour(name).hex for name in named}
            for cards in project.lists:
                self.backs += [self._shared_back(renderer, cards.designs)] * len(cards.designs)
                for design in cards.designs:
                    self._add(renderer, design)

    def _key(self, *parts: object) -> str:
        return hashlib.sha256(repr((self._salt, parts)).encode()).hexdigest()[:14]

    def _add(self, renderer: CardRenderer, design: Design) -> None:
        face = None
        try:
            face = renderer.front(design) if design.count else None
        except DesignError as error:
            self.problems.append(error)
        key = self._key(len(self.keys), face and face.key)
        parts = renderer.parts(design)
        is_price = bool(parts.cost and headers_named(PRICES, [parts.cost[0]]))
        numbers = [parts.cost[1]] if parts.cost else [each.cell for each in parts.figures]
        figure = plain_text(numbers[0]) if len(numbers) == 1 else ""
        self.cards[key] = {
            "name": " ".join(renderer.name(design).split()) or design.label,
            "text": card_text(parts),
            "effect": card_text(replace(parts, cost=None, stats=(), type="", notes=())),
            "price": figure if is_price else "",
            "figure": "" if is_price or figure == "0" else figure,
            "is_plain": design.kind != "card" or bool(parts.cost and not is_price and not parts.text),
            "kind": design.kind,
            "order": len(self.keys),
            "size": (face.width, face.height) if face else (63, 88),
            "shape": face.shape if face else "rect",
            "has_picture": face is not None,
        }
        self.keys.append(key)
        if face:
            self._faces[key] = face
            if design.kind == "board" and (spaces := _spaces(face)):
                self.cards[key]["spaces"] = spaces

    def _shared_back(self, renderer: CardRenderer, designs: Iterable[Design]) -> str:
        """Backs that differ within a list might give a card away, so those get the plain one."""
        first = None
        try:
            for design in (design for design in designs if design.count):
                back = renderer.back(design)
                if back is None or (first and first.key != back.key):
                    return ""
                first = back
        except DesignError as error:
            self.problems.append(error)
            return ""
        if first is None:
            return ""
        key = self._key("back", first.key)
        self._faces[key] = first
        self.cards[key] = CardInfo(
            name="",
            text="",
            effect="",
            price="",
            figure="",
            is_plain=True,
            kind="back",
            order=0,
            size=(first.width, first.height),
            shape=first.shape,
            has_picture=True,
        )
        return key

    def image(self, key: str, size: str) -> bytes | None:
        if key not in self._faces or size not in SIZES:
            return None
        if (key, size) not in self._images:
            face = self._faces[key]
            pixels = SIZES[size] * (2 if self.cards[key]["kind"] == "board" else 1)
            with _drawing:
                image = to_image(face, dpi=INCH * pixels / max(face.width, face.height))
            image.save(file := io.BytesIO(), "WEBP", quality=88, method=2)
            self._images[key, size] = file.getvalue()
        return self._images[key, size]

    def prepare(self, stop: threading.Event) -> None:
        """Draw the small pictures ahead, so that a card shows as soon as it is turned."""
        for key in list(self._faces)[:MOST_PREPARED]:
            if stop.wait(0.005):
                return
            try:
                self.image(key, "small")
            except DesignError:
                continue  # the page shows the card's name and text


def _spaces(face: Face) -> dict[str, tuple[float, float]]:
    boxes = [box for box in face.boxes if box.tag == "space"]
    return {b.name: ((b.x + b.width / 2) / face.width, (b.y + b.height / 2) / face.height) for b in boxes}
