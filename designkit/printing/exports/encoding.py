"""File names, and the bytes of the formats that several targets write."""

import csv
import io
import zipfile
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from PIL.Image import Image

from designkit.graphics.images import DPI, png_bytes
from designkit.printing.exports.job import File
from designkit.project import safe_name


class FileNames:
    """File names that are safe everywhere, and differ even on a disk that ignores case."""

    def __init__(self, *reserved: str) -> None:
        self._next = Counter(reserved)

    def take(self, text: str) -> str:
        stem = name = safe_name(text)
        while self._next[name.casefold()]:
            self._next[stem.casefold()] += 1
            name = f"{stem}-{self._next[stem.casefold()]}"
        self._next[name.casefold()] = 1
        return name


def png_files(images: Iterable[tuple[str, Image]], dpi: int = DPI) -> Iterator[File]:
    """Compress on other threads while the next image is drawn, holding only a few in memory."""
    waiting: deque[Future[File]] = deque()
    with ThreadPoolExecutor(3) as pool:
        for named in images:
            waiting.append(pool.submit(lambda name, image: (name, png_bytes(image, dpi)), *named))
            if len(waiting) > 3:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """For a spreadsheet: text that it would run as a formula gets a leading apostrophe."""
    csv.writer(text := io.StringIO()).writerows(
        [f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@")) else cell for cell in row]
        for row in rows
    )
    return text.getvalue().encode("utf-8-sig")


def zip_bytes(files: Mapping[str, bytes]) -> bytes:
    """With no dates, so that the same game gives the same bytes."""
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return file.getvalue()
