"""One PNG file for each face: trimmed, or with the bleed and the exact pixels that a print shop wants."""

import csv
import io
import os
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PIL.Image import Image, Transpose

from designkit.errors import UsageError, place
from designkit.graphics.display_list import Face
from designkit.graphics.png import DPI, png_bytes
from designkit.graphics.raster import to_images
from designkit.graphics.sizes import INCH
from designkit.printing.deck import Copy, Progress
from designkit.project import safe_name, write_atomic

PIXEL = INCH / DPI  # mm
QUANTITIES = "quantities.csv"


@dataclass(frozen=True)
class Shop:
    name: str
    bleed: float  # in pixels
    sizes: dict[tuple[float, float], tuple[int, int]]  # upright trim in mm -> pixels with bleed, as published


SHOPS = {
    "tgc": Shop(
        "The Game Crafter",
        37.5,
        {
            (63.5, 88.9): (825, 1125),
            (57.15, 88.9): (750, 1125),
            (69.85, 120.65): (900, 1500),
            (44.45, 63.5): (600, 825),
        },
    ),
    "mpc": Shop(
        "MakePlayingCards",
        36,
        {
            (63.5, 88.9): (822, 1122),
            (57.15, 88.9): (747, 1122),
            (69.85, 120.65): (897, 1497),
            (44.45, 63.5): (597, 822),
            (63, 88): (816, 1110),
            (41, 63): (555, 816),
            (44, 67): (591, 864),
        },
    ),
}


@dataclass(frozen=True)
class Exported:
    files: list[Path]
    warnings: list[str]


class FileNames:
    """File names that are safe everywhere, and differ even on a disk that ignores case."""

    def __init__(self) -> None:
        self._next: Counter[str] = Counter()

    def take(self, text: str) -> str:
        stem = name = safe_name(text)
        while self._next[name.casefold()]:
            self._next[stem.casefold()] += 1
            name = f"{stem}-{self._next[stem.casefold()]}"
        self._next[name.casefold()] = 1
        return name


def by_deck(copies: Iterable[Copy]) -> dict[str, list[Copy]]:
    decks: dict[str, list[Copy]] = {}
    for copy in copies:
        decks.setdefault(copy.design.list_id, []).append(copy)
    return decks


def spare(sources: set[Path], outputs: Iterable[Path]) -> None:
    for path in outputs:
        if Path(os.path.realpath(path)) in sources:
            raise UsageError(
                "This would replace one of the game's own files.", place(path), "Choose another -o."
            )


def _save_pngs(pictures: Iterable[tuple[Path, Image]]) -> Iterator[Path]:
    """Compress on other threads while the next picture is drawn, holding only a few in memory."""

    def save(path: Path, image: Image) -> Path:
        return write_atomic(path, png_bytes(image))

    waiting: deque[Future[Path]] = deque()
    with ThreadPoolExecutor(3) as pool:
        for path, image in pictures:
            waiting.append(pool.submit(save, path, image))
            if len(waiting) > 3:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def export_images(
    deck: Sequence[Copy],
    chosen: Sequence[Copy],
    folder: Path,
    shop: Shop | None,
    sources: set[Path],
    progress: Progress | None = None,
) -> Exported:
    """Files are named from the whole deck, so that exporting a few cards replaces the right ones."""
    files: list[Path] = []
    warnings: list[str] = []
    decks, wanted, folders = by_deck(deck), by_deck(chosen), FileNames()
    for list_id, copies in decks.items():
        home = folder / folders.take(list_id) if len(decks) > 1 else folder
        if list_id not in wanted:
            continue
        names = _file_names(copies)
        faces = {names[key]: face for copy in wanted[list_id] for key, face in _sides(copy)}
        spare(sources, [home / name for name in (*faces, QUANTITIES)])
        pixels = _shop_pixels(shop, copies[0].front, warnings) if shop else None
        for done, path in enumerate(_save_pngs(_pictures(faces, home, shop, pixels)), 1):
            files.append(path)
            if progress:
                progress("Saving images", done, len(faces))
        if len(chosen) == len(deck):
            files.append(
                _write_quantities(home, [[names[key] for key, _ in _sides(copy)] for copy in copies])
            )
    return Exported(files, warnings)


def _sides(copy: Copy) -> list[tuple[tuple[object, str], Face]]:
    """Each design has a file of its own for its front; equal backs share one."""
    front = ((copy.design, copy.front.key), copy.front)
    return [front, ((None, copy.back.key), copy.back)] if copy.back else [front]


def _file_names(copies: Sequence[Copy]) -> dict[tuple[object, str], str]:
    names, fronts, backs = {}, FileNames(), FileNames()
    one_back = len({copy.back.key for copy in copies if copy.back}) == 1
    for copy in copies:
        for key, _ in _sides(copy):
            if key not in names:
                if key[0]:
                    names[key] = f"{fronts.take(copy.design.label)}.png"
                else:
                    names[key] = f"backs/{backs.take('back' if one_back else copy.design.label)}.png"
    return names


def _shop_pixels(shop: Shop, face: Face, warnings: list[str]) -> tuple[int, int]:
    short, long = sorted((face.width, face.height))
    for (width, height), published in shop.sizes.items():
        if abs(width - short) < 0.06 and abs(height - long) < 0.06 and face.shape == "rect":
            pixels = published
            break
    else:
        pixels = round(short / PIXEL + 2 * shop.bleed), round(long / PIXEL + 2 * shop.bleed)
        warnings.append(
            f"No size at {shop.name} is known for {short:.4g} × {long:.4g} mm. The images are {pixels[0]} × "
            f"{pixels[1]} pixels, with its usual bleed: compare them with its template before ordering."
        )
    return pixels if face.width <= face.height else (pixels[1], pixels[0])


def _pictures(
    faces: dict[str, Face], home: Path, shop: Shop | None, pixels: tuple[int, int] | None
) -> Iterator[tuple[Path, Image]]:
    images = to_images(list(faces.values()), dpi=DPI, bleed=shop.bleed * PIXEL if shop else 0, pixels=pixels)
    for (name, face), image in zip(faces.items(), images, strict=True):
        if shop and face.shape == "rect" and face.width > face.height:
            # Shops take upright images. The sides turn opposite ways, so that their tops share an edge.
            image = image.transpose(
                Transpose.ROTATE_270 if name.startswith("backs/") else Transpose.ROTATE_90
            )
        yield home / name, image


def _write_quantities(home: Path, cards: list[list[str]]) -> Path:
    """List how many of each image to order, and remove the last export's images of cards that are gone."""
    current = {name.casefold() for sides in cards for name in sides}
    try:
        before = list(csv.reader((home / QUANTITIES).read_text("utf-8-sig").splitlines()))
    except (OSError, ValueError, csv.Error):
        before = []
    if before[:1] == [["front", "back", "count"]]:
        gone = {name for row in before[1:] for name in row[:2] if name.casefold() not in current}
        for path in [*home.glob("*.png"), *home.glob("backs/*.png")]:
            if path.relative_to(home).as_posix() in gone:
                with suppress(OSError):
                    path.unlink()
    text = io.StringIO()
    rows = Counter((*sides, "")[:2] for sides in cards)
    csv.writer(text).writerows([("front", "back", "count"), *((*row, count) for row, count in rows.items())])
    return write_atomic(home / QUANTITIES, text.getvalue().encode("utf-8-sig"))
