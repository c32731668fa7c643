"""The designer's pictures, read safely and made ready for a PDF."""

import hashlib
import io
import math
import struct
import threading
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from PIL import Image, ImageOps, UnidentifiedImageError

from designkit.errors import DesignError, place
from designkit.graphics.colours import Colour
from designkit.graphics.digests import content_digest
from designkit.graphics.profiles import needs_conversion, to_srgb
from designkit.graphics.sizes import INCH
from designkit.graphics.spool import Spooled
from designkit.graphics.svg import draw_svg, inspect_svg
from designkit.project.reader.formats.decoding import read_text

MAX_PIXELS = 64_000_000
MAX_BYTES = 150_000_000
MAX_SVG_BYTES = 20_000_000
DPI = 300
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")  # none of which starts another program
_ORIENTATION = 0x0112
_CACHE_BYTES = 256_000_000  # on disk


class UnreadableArt(DesignError):
    """A damaged picture. A card gets a placeholder for it, where one that is too large stops the work."""


@dataclass(frozen=True)
class Art:
    path: Path
    digest: str
    width: float  # upright, in pixels; for a drawing only the proportions count
    height: float
    vector: bool
    data: bytes | None = field(default=None, repr=False, compare=False)  # of one that is no file of its own


@dataclass(frozen=True)
class Bitmap:
    """Pixels as a PDF holds them."""

    key: str
    width: int = field(repr=False)
    height: int = field(repr=False)
    channels: int = field(repr=False)  # 1 for grey, 3 for RGB, 4 for CMYK
    jpeg: bool = field(repr=False)  # else the compressed rows of a PNG
    data: Spooled = field(repr=False)
    alpha: Spooled | None = field(default=None, repr=False)
    tint: Colour | None = field(default=None, repr=False)  # the one colour of a silhouette

    @property
    def size(self) -> int:
        """In bytes."""
        return self.data.size + (self.alpha.size if self.alpha else 0)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    """Decoders fail on a damaged file in every possible way."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except DesignError:
        raise
    except (Image.DecompressionBombError, MemoryError):
        raise _too_large(path, f"{MAX_PIXELS // 10**6} million pixels") from None
    except Exception as error:
        reason = "it is not a picture of a known kind" if isinstance(error, UnidentifiedImageError) else error
        remedy = "Save it again as PNG, JPEG or plain SVG."
        raise UnreadableArt(f"cannot be read: {reason}", place(path), remedy) from error


def _too_large(path: Path, limit: str) -> DesignError:
    remedy = "Scale it down: 750 × 1050 pixels fill a poker card."
    return DesignError(f"this picture is over the limit of {limit}", place(path), remedy)


def open_picture(data: bytes) -> Image.Image:
    image = Image.open(io.BytesIO(data), formats=_FORMATS)
    if image.width * image.height > MAX_PIXELS:
        raise Image.DecompressionBombError
    return image


def _orientation(image: Image.Image) -> int:
    # Pillow turns a TIFF itself. Asked for EXIF that it has not met yet, a PNG decodes all its pixels.
    known = "exif" in image.info if image.format == "PNG" else image.format != "TIFF"
    return int(image.getexif().get(_ORIENTATION, 1)) if known else 1


def read_art(path: Path) -> Art:
    vector = path.suffix.lower() == ".svg"
    with _reading(path):
        if path.stat().st_size > (limit := MAX_SVG_BYTES if vector else MAX_BYTES):
            raise _too_large(path, f"{limit // 10**6} MB")
        return _read_art(path, content_digest(path), vector)


def art_from_bytes(path: Path, data: bytes) -> Art:
    """A picture from inside another file. The path only names it."""
    with _reading(path):
        digest = hashlib.sha256(data).hexdigest()[:24]
        return replace(_inspect(path, digest, path.suffix.lower() == ".svg", data), data=data)


@lru_cache(maxsize=4096)
def _read_art(path: Path, digest: str, vector: bool) -> Art:
    return _inspect(path, digest, vector, path.read_bytes())


def _inspect(path: Path, digest: str, vector: bool, data: bytes) -> Art:
    if vector:
        width, height = inspect_svg(_svg_text(data, path), open_picture)
    else:
        image = open_picture(data)
        width, height = image.size[::-1] if _orientation(image) >= 5 else image.size
    return Art(path, digest, width, height, vector)


def _svg_text(data: bytes, path: Path) -> str:
    try:
        return read_text(data, path)
    except DesignError:
        raise UnidentifiedImageError from None


def _pixels_for(art: Art, width: float) -> tuple[int, int]:
    """How many pixels to keep of art that prints `width` mm wide."""
    scale = width / INCH * DPI / art.width
    if art.vector:  # hard edges are worth twice the dots
        scale = min(2 * scale, 4096 / max(art.width, art.height))
    elif scale > 2 / 3:  # resampling would cost more than it saves
        scale = 1
    return max(1, math.ceil(art.width * scale - 0.01)), max(1, math.ceil(art.height * scale - 0.01))


def _decode(art: Art, data: bytes, size: tuple[int, int]) -> Image.Image:
    if art.vector:
        inspect_svg(text := _svg_text(data, art.path), open_picture)  # the file may have changed since
        return Image.open(draw_svg(art.path, text, *size)).convert("RGBA")
    image = open_picture(data)
    orientation, profile = _orientation(image), image.info.get("icc_profile")
    if orientation >= 5:
        size = size[1], size[0]
    image.draft(None, size)
    if image.mode.startswith("I"):  # 16 bits of grey, which converting would clip to white
        image = image.point(lambda value: value / 257).convert("L")
    elif image.mode == "F":  # grey from 0 to 1, which converting would make black
        image = image.point(lambda value: value * 255).convert("L")
    mode = "RGBA" if image.has_transparency_data else "L" if image.mode == "1" else image.mode
    mode = mode if mode in ("RGBA", "L", "CMYK") else "RGB"
    if image.mode != mode:
        image = image.convert(mode)
    if image.size != size:
        image = image.resize(size, Image.Resampling.BICUBIC, reducing_gap=2)
    image = to_srgb(image, profile)
    if orientation != 1:
        image.getexif()[_ORIENTATION] = orientation
        ImageOps.exif_transpose(image, in_place=True)
    image.load()
    return image


_cache: dict[str, Bitmap] = {}  # the oldest first; the live page draws the same art again and again
_cache_lock = threading.Lock()


def to_bitmap(art: Art, width: float, tint: Colour | None = None) -> Bitmap:
    """The art for printing `width` mm wide. With a tint, only its silhouette."""
    size = _pixels_for(art, width)
    key = f"{art.digest}_{size[0]}{tint.hex.replace('#', '_') if tint else ''}"
    with _cache_lock:
        if key not in _cache:
            with _reading(art.path):
                _cache[key] = _encode(art, size, tint, key)
            excess = sum(bitmap.size for bitmap in _cache.values()) - _CACHE_BYTES
            while len(_cache) > 1 and (excess > 0 or len(_cache) > 2048):
                excess -= _cache.pop(next(iter(_cache))).size
        return _cache[key]


def _encode(art: Art, size: tuple[int, int], tint: Colour | None, key: str) -> Bitmap:
    data = art.data or art.path.read_bytes()
    jpeg = data.startswith(b"\xff\xd8")
    if not art.vector and not tint:
        image = open_picture(data)
        # Most files already hold their pixels in a form that PDF takes, and are only checked.
        as_it_is = image.size == size and image.mode in ("RGB", "L") and _orientation(image) == 1
        if as_it_is and not needs_conversion(image.info.get("icc_profile")):
            if jpeg and _viewers_decode(data):
                image.draft(None, (1, 1))
                image.load()
                return Bitmap(key, *size, len(image.mode), True, Spooled(data))
            is_plain = image.format == "PNG" and data[24] == 8 and data[28] == 0  # 8 bits, not interlaced
            if is_plain and not image.has_transparency_data:
                return Bitmap(key, *size, len(image.mode), False, Spooled(_png_rows(data)))
    image = _decode(art, data, size)
    alpha = image.getchannel("A") if image.mode == "RGBA" else None
    if alpha and alpha.getextrema() == (255, 255):
        alpha = None
    if tint:
        alpha = alpha or ImageOps.invert(image.convert("L"))
        image, jpeg = Image.new("RGB", image.size, tint.hex[:7]), False
    elif image.mode == "RGBA":
        image = image.convert("RGB")
    return replace(_bitmap(key, image, jpeg, alpha), tint=tint)


def _viewers_decode(jpeg: bytes) -> bool:
    """Whether it is baseline, extended or progressive (SOF0 to SOF2), and not arithmetic or lossless."""
    at = 2
    while jpeg[at] == 0xFF and (jpeg[at + 1] >= 0xDB or jpeg[at + 1] == 0xC4):  # metadata and tables
        at += 1 if jpeg[at + 1] == 0xFF else 2 + int.from_bytes(jpeg[at + 2 : at + 4])
    return jpeg[at : at + 2] in (b"\xff\xc0", b"\xff\xc1", b"\xff\xc2")


def recoloured(silhouette: Bitmap, tint: Colour) -> Bitmap:
    pixels = Spooled(_compress(Image.new("RGB", (silhouette.width, silhouette.height), tint.hex[:7])))
    return replace(silhouette, key=silhouette.key + tint.hex.replace("#", "_"), data=pixels, tint=tint)


def png_bytes(image: Image.Image, dpi: int = DPI) -> bytes:
    image.save(file := io.BytesIO(), "PNG", dpi=(dpi, dpi), compress_type=zlib.Z_RLE)
    return file.getvalue()


def jpeg_bytes(image: Image.Image, quality: int = 88) -> bytes:
    opaque = image.convert("RGB") if image.mode == "RGBA" else image
    opaque.save(file := io.BytesIO(), "JPEG", quality=quality, subsampling=0)
    return file.getvalue()


def image_bitmap(image: Image.Image) -> Bitmap:
    """Pixels that were made rather than read from a file: grey, RGB or CMYK."""
    digest = hashlib.sha256(image.tobytes()).hexdigest()[:24]
    return _bitmap(f"{digest}_{image.width}_{image.mode}", image, False)


def _bitmap(key: str, image: Image.Image, jpeg: bool, alpha: Image.Image | None = None) -> Bitmap:
    data = Spooled(jpeg_bytes(image, 92) if jpeg else _compress(image))
    return Bitmap(key, *image.size, len(image.mode), jpeg, data, Spooled(_compress(alpha)) if alpha else None)


def _compress(image: Image.Image) -> bytes:
    if image.mode == "CMYK":  # PNG has no CMYK, but packs any four channels alike
        image = Image.merge("RGBA", image.split())
    image.info.clear()
    image.save(output := io.BytesIO(), "PNG", compress_level=1)
    return _png_rows(output.getvalue())


def _png_rows(png: bytes) -> bytes:
    parts, position, kind = [], 8, b""
    while kind != b"IEND":
        length, kind = struct.unpack_from(">I4s", png, position)
        if kind == b"IDAT":
            end = position + 8 + length
            parts.append(part := png[position + 8 : end])
            if zlib.crc32(part, zlib.crc32(kind)).to_bytes(4) != png[end : end + 4]:
                raise ValueError("the file is damaged or cut short")
        position += length + 12
    return b"".join(parts)
