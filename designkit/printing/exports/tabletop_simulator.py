"""Sheets of cards for Tabletop Simulator, and the saved object that makes a deck of them."""

import json
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from PIL import Image, ImageOps

from designkit.graphics.display_list import Face
from designkit.graphics.png import png_bytes
from designkit.graphics.raster import to_image, to_images
from designkit.printing.deck import Copy, Progress
from designkit.printing.exports.images import PIXEL, Exported, by_deck
from designkit.project import write_atomic

COLUMNS, ROWS, LONGEST = 10, 7, 4096  # the most that a sheet may have; the last in pixels
SHAPES = {"rect": 0, "hex": 3, "round": 4}  # the simulator's numbers for them
POKER_HEIGHT = 88.9  # mm: a card of scale 1

Look = tuple[Face, Face | None]


def export_tabletop(
    copies: Sequence[Copy],
    folder: Path,
    name: str,
    title: str,
    plain_back: str,
    progress: Progress | None = None,
) -> Exported:
    """One deck for each list, side by side. `plain_back` is the colour for cards that have no back."""
    files: list[Path] = []
    sheets: dict[str, dict[str, Any]] = {}
    objects: list[dict[str, Any]] = []
    decks = by_deck(copies)
    for list_id, deck in decks.items():
        looks = list({_key(copy): (copy.front, copy.back) for copy in deck}.items())
        ids: dict[tuple[object, str], int] = {}
        for start in range(0, len(looks), COLUMNS * ROWS):
            number, batch = len(sheets) + 1, dict(looks[start : start + COLUMNS * ROWS])
            ids |= {key: 100 * number + slot for slot, key in enumerate(batch)}
            sheet = _write_sheet(list(batch.values()), folder.resolve() / f"{name}-{number}", plain_back)
            sheets[str(number)] = sheet
            files += [Path(sheet["FaceURL"]), Path(sheet["BackURL"])]
            if progress:
                progress("Saving sheets", start + len(batch), len(looks))
        cards = [(copy.design.name, ids[_key(copy)]) for copy in deck]
        nickname = title if len(decks) == 1 else f"{title}: {list_id}"
        objects.append(_deck(nickname, cards, sheets, _transform(deck[0].front, 4 * len(objects))))

    icon = ImageOps.pad(to_image(copies[0].front, dpi=150).convert("RGBA"), (256, 256))
    files.append(write_atomic(folder / f"{name}.png", png_bytes(icon)))
    saved = json.dumps({"SaveName": title, "ObjectStates": objects}, indent=1)
    return Exported([*files, write_atomic(folder / f"{name}.json", saved.encode())], [])


def _key(copy: Copy) -> tuple[object, str]:
    return copy.design, copy.front.key


def _write_sheet(looks: list[Look], stem: Path, plain_back: str) -> dict[str, Any]:
    face = looks[0][0]
    # The simulator wants at least 2 × 2. Take the sharpest grid that holds the cards, then the smallest.
    grids = [(across, max(2, math.ceil(len(looks) / across))) for across in range(2, COLUMNS + 1)]

    def scale(grid: tuple[int, int]) -> float:
        return min(1 / PIXEL, LONGEST // grid[0] / face.width, LONGEST // grid[1] / face.height)

    grid = max((grid for grid in grids if grid[1] <= ROWS), key=lambda grid: (scale(grid), -math.prod(grid)))
    cell = round(face.width * scale(grid)), round(face.height * scale(grid))
    backs = [back for _, back in looks]
    unique = len({back and back.key for back in backs}) > 1
    paths = [stem.with_name(f"{stem.name}-{side}.png") for side in ("faces", "backs")]
    # One sheet at a time: each can take 64 MB.
    write_atomic(paths[0], png_bytes(_tile([front for front, _ in looks], grid, cell, plain_back)))
    back_grid = grid if unique else (1, 1)
    write_atomic(paths[1], png_bytes(_tile(backs if unique else backs[:1], back_grid, cell, plain_back)))
    return {
        "FaceURL": str(paths[0]),
        "BackURL": str(paths[1]),
        "NumWidth": grid[0],
        "NumHeight": grid[1],
        "BackIsHidden": True,
        "UniqueBack": unique,
        "Type": SHAPES[face.shape],
    }


def _tile(
    faces: Iterable[Face | None], grid: tuple[int, int], cell: tuple[int, int], fill: str
) -> Image.Image:
    sheet = Image.new("RGB", (grid[0] * cell[0], grid[1] * cell[1]), fill)
    slots = {slot: face for slot, face in enumerate(faces) if face}
    for slot, image in zip(slots, to_images(list(slots.values()), pixels=cell), strict=True):
        row, column = divmod(slot, grid[0])
        sheet.paste(image, (column * cell[0], row * cell[1]), image if image.mode == "RGBA" else None)
    return sheet


def _transform(face: Face, x: float) -> dict[str, float]:
    """Face down, and as large beside a poker card as it is on paper."""
    scale = round(face.height / POKER_HEIGHT, 3)
    values = {"pos": (x, 1, 0), "rot": (0, 180, 180), "scale": (scale, 1, scale)}
    return {key + axis: value for key, xyz in values.items() for axis, value in zip("XYZ", xyz, strict=True)}


def _deck(
    nickname: str, cards: list[tuple[str, int]], sheets: dict[str, Any], transform: dict[str, float]
) -> dict[str, Any]:
    def used(ids: Iterable[int]) -> dict[str, Any]:
        return {str(card_id // 100): sheets[str(card_id // 100)] for card_id in ids}

    contained = [
        {
            "Name": "Card",
            "Nickname": name,
            "Transform": transform,
            "CardID": card_id,
            "CustomDeck": used([card_id]),
        }
        for name, card_id in cards
    ]
    if len(contained) == 1:
        return contained[0]
    ids = [card_id for _, card_id in cards]
    return {
        "Name": "DeckCustom",
        "Nickname": nickname,
        "Transform": transform,
        "DeckIDs": ids,
        "CustomDeck": used(ids),
        "ContainedObjects": contained,
    }
