"""`--to tts`: a saved object for Tabletop Simulator, and the images that it points at."""

import json
from collections.abc import Generator, Iterable, Iterator, Sequence
from typing import Any
from urllib.parse import quote, urlsplit

from PIL import Image, ImageOps

from designkit.errors import UsageError
from designkit.graphics.display_list import Face
from designkit.graphics.images import png_bytes
from designkit.graphics.raster import to_image
from designkit.printing.exports.encoding import FileNames
from designkit.printing.exports.job import ExportJob, File
from designkit.printing.exports.tables.image_grids import COLUMNS, ROWS, ImageGrid, grid_image, image_grid
from designkit.printing.exports.tables.piles import TableDesign, TablePile, table_piles

# The simulator's numbers for each shape.
CARD_SHAPES = {"rect": 0, "hex": 3, "round": 4}
TILE_SHAPES = {"rect": 0, "hex": 1, "round": 2}
POKER_HEIGHT = 88.9  # mm: a card of scale 1
UNIT = 29.0  # mm: a poker card is a little over 3 units high

Object = dict[str, Any]


def files(job: ExportJob) -> Iterator[File]:
    save, name, piles = _Save(job), job.project.name, table_piles(job)
    objects: list[Object] = []
    for done, pile in enumerate(piles, 1):
        nickname = job.project.title + (f": {pile.name}" if len(piles) > 1 else "")
        if pile.kind in ("card", "aid"):
            objects.append((yield from save.deck(pile, nickname)))
        else:
            objects += yield from save.pieces(pile, nickname)
        job.report("Saving sheets", done, len(piles))
    icon = ImageOps.pad(to_image(piles[0].face, dpi=150).convert("RGBA"), (256, 256))
    yield f"{name}.png", png_bytes(icon)
    yield (
        f"{name}.json",
        json.dumps({"SaveName": job.project.title, "ObjectStates": objects}, indent=1).encode(),
    )
    if job.options.base_url:
        job.notes.append(f"Upload the images, so that each is found under {job.options.base_url}")


class _Save:
    """Makes the objects. Each method yields the images that it needs, and returns what points at them."""

    def __init__(self, job: ExportJob) -> None:
        self._job, self._fill = job, job.renderer.theme.accent.hex
        self._sheets: dict[str, Object] = {}
        self._names = FileNames()
        self._decks = 0
        self._row_end = 0.0  # of the other pieces, which lie behind the decks
        if (base := job.options.base_url) is not None and not _is_folder_address(base):
            remedy = "Give the folder that will hold the images: https://example.com/my-game/"
            raise UsageError(f"'{base}' is not a folder's web address.", "--base-url", remedy)

    def deck(self, pile: TablePile, nickname: str) -> Generator[File, None, Object]:
        cards: list[tuple[str, int]] = []
        for start in range(0, len(pile.designs), COLUMNS * ROWS):
            number, batch = len(self._sheets) + 1, pile.designs[start : start + COLUMNS * ROWS]
            self._sheets[str(number)] = yield from self._sheet(batch, number)
            for slot, design in enumerate(batch):
                cards += [(design.name, 100 * number + slot)] * design.count
        transform = _transform((4 * self._decks, 1, 0), pile.face.height / POKER_HEIGHT, pile.face_up)
        self._decks += 1

        def used(ids: Iterable[int]) -> Object:
            return {str(card_id // 100): self._sheets[str(card_id // 100)] for card_id in ids}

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

    def _sheet(self, designs: Sequence[TableDesign], number: int) -> Generator[File, None, Object]:
        face = designs[0].front
        grid = image_grid(face, len(designs), fewest=2)  # the simulator wants at least 2 × 2
        backs = [design.back for design in designs]
        unique = len({back.key for back in backs}) > 1
        back_grid = grid if unique else ImageGrid(1, 1, grid.cell)
        # One image at a time: each can take 64 MB.
        fronts = [design.front for design in designs]
        face_url = yield from self._image(f"{number}-faces", grid_image(fronts, grid, self._fill))
        back_url = yield from self._image(
            f"{number}-backs", grid_image(backs if unique else backs[:1], back_grid, self._fill)
        )
        return {
            "FaceURL": face_url,
            "BackURL": back_url,
            "NumWidth": grid.columns,
            "NumHeight": grid.rows,
            "BackIsHidden": True,
            "UniqueBack": unique,
            "Type": CARD_SHAPES[face.shape],
        }

    def pieces(self, pile: TablePile, nickname: str) -> Generator[File, None, list[Object]]:
        """Copies of a design are stacked. Tiles, which are drawn unseen, come in a bag."""
        width, depth = pile.face.width / UNIT, pile.face.height / UNIT
        objects = []
        for design in pile.designs:
            piece, scale = yield from self._piece(pile.kind, design)
            x, z = self._row_end + width / 2, 3 + depth / 2
            for height in range(design.count):
                transform = _transform((x, 1 + 0.3 * height, z), scale, True, pile.kind in ("die", "standee"))
                objects.append({**piece, "Nickname": design.name, "Transform": transform})
            if pile.kind != "tile":
                self._row_end += width + 0.5
        if pile.kind != "tile":
            return objects
        self._row_end += 4
        transform = _transform((self._row_end - 2, 1, 5), 1, True)
        return [{"Name": "Bag", "Nickname": nickname, "Transform": transform, "ContainedObjects": objects}]

    def _piece(self, kind: str, design: TableDesign) -> Generator[File, None, tuple[Object, float]]:
        """The object, and the scale at which it is as large beside a card as it is on paper."""
        face, stem = design.front, self._names.take(design.name or kind)
        if kind == "die":  # its faces fill the lower two rows of a square of 3 × 3
            url = yield from self._image(
                f"{stem}-die", grid_image(design.die, ImageGrid(3, 3, (340, 340)), self._fill, 3)
            )
            return {"Name": "Custom_Dice", "CustomImage": {"ImageURL": url, "CustomDice": {"Type": 1}}}, 1
        images: Object = {}
        for key, side, shown in (("ImageURL", "front", face), ("ImageSecondaryURL", "back", design.back)):
            images[key] = yield from self._image(f"{stem}-{side}", self._piece_image(shown, kind))
        if kind == "standee":
            return {"Name": "Figurine_Custom", "CustomImage": images}, 0.75
        thickness = 0.1 if kind == "board" else 0.15
        tile = {
            "Type": TILE_SHAPES[face.shape],
            "Thickness": thickness,
            "Stackable": kind == "token",
            "Stretch": True,
        }
        piece = {"Name": "Custom_Tile", "CustomImage": images | {"CustomTile": tile}}
        return piece, min(face.width, face.height) / UNIT / 2  # a tile of scale 1 is 2 units across

    def _piece_image(self, face: Face, kind: str) -> Image.Image:
        image = grid_image([face], image_grid(face, 1), None if kind == "standee" else self._fill)
        # The simulator's hexagon has its points to the left and right.
        turned = kind != "standee" and face.shape == "hex" and face.height > face.width
        return image.transpose(Image.Transpose.ROTATE_90) if turned else image

    def _image(self, label: str, image: Image.Image) -> Generator[File, None, str]:
        job = self._job
        name = f"{job.project.name}-{label}.png"
        yield name, png_bytes(image)
        if base := job.options.base_url:
            return f"{base.rstrip('/')}/{quote(name)}"
        return str(job.folder.resolve() / name)


def _is_folder_address(text: str) -> bool:
    try:
        address = urlsplit(text)
    except ValueError:
        return False
    return address.scheme in ("http", "https") and bool(address.netloc) and not set(text) & set("?# ")


def _transform(
    position: tuple[float, float, float], scale: float, face_up: bool, solid: bool = False
) -> dict[str, float]:
    scale = round(scale, 3)
    values = {
        "pos": tuple(round(each, 3) for each in position),
        "rot": (0, 180, 0 if face_up else 180),
        "scale": (scale, scale if solid else 1, scale),
    }
    return {key + axis: value for key, xyz in values.items() for axis, value in zip("XYZ", xyz, strict=True)}
