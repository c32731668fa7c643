"""Quick PNG files. Pillow tries every filter on every row, which takes as long as drawing the card."""

import struct
import zlib
from collections.abc import Iterator

from PIL import Image, ImageChops

DPI = 300
_COLOUR_TYPES = {"RGB": 2, "RGBA": 6}
_BAND = 128  # rows at a time, so that a large sheet is never copied whole
_UP = b"\2"  # the filter that stores each row as its difference from the row above


def png_bytes(image: Image.Image) -> bytes:
    per_metre = round(DPI / 0.0254)
    chunks = [
        b"IHDR" + struct.pack(">IIBB3x", *image.size, 8, _COLOUR_TYPES[image.mode]),
        b"pHYs" + struct.pack(">IIB", per_metre, per_metre, 1),
        b"IDAT" + b"".join(_compressed_rows(image)),
        b"IEND",
    ]
    framed = ((len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def _compressed_rows(image: Image.Image) -> Iterator[bytes]:
    packer, stride = zlib.compressobj(1, strategy=zlib.Z_RLE), image.width * len(image.mode)
    for top in range(0, image.height, _BAND):
        bottom = min(top + _BAND, image.height)
        rows, above = (image.crop((0, top - up, image.width, bottom - up)) for up in (0, 1))
        pixels = ImageChops.subtract_modulo(rows, above).tobytes()
        yield packer.compress(
            b"".join(_UP + pixels[at : at + stride] for at in range(0, len(pixels), stride))
        )
    yield packer.flush()
