"""Quick PNG files. Pillow tries every filter on every row, which takes as long as drawing the card."""

import struct
import zlib

from PIL import Image, ImageChops

DPI = 300
_COLOUR_TYPES = {"RGB": 2, "RGBA": 6}
_UP = b"\2"  # the filter that stores each row as its difference from the row above


def png_bytes(image: Image.Image) -> bytes:
    above = image.crop((0, -1, image.width, image.height - 1))
    pixels = ImageChops.subtract_modulo(image, above).tobytes()
    stride = len(pixels) // image.height
    rows = _UP + _UP.join(pixels[start : start + stride] for start in range(0, len(pixels), stride))
    packer, per_metre = zlib.compressobj(1, strategy=zlib.Z_RLE), round(DPI / 0.0254)
    chunks = [
        b"IHDR" + struct.pack(">IIBB3x", *image.size, 8, _COLOUR_TYPES[image.mode]),
        b"pHYs" + struct.pack(">IIB", per_metre, per_metre, 1),
        b"IDAT" + packer.compress(rows) + packer.flush(),
        b"IEND",
    ]
    framed = ((len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
