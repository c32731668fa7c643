"""Telling a cut-out, which must be shown whole, from a picture that may be cropped."""

from functools import lru_cache

from PIL import Image

from designkit.graphics.images import Art

_SIDE = 32  # pixels at which its edge is judged


@lru_cache(maxsize=4096)
def is_cutout(art: Art) -> bool:
    """A drawing, or a picture with a good part of its edge transparent."""
    if art.vector:
        return True
    try:
        with Image.open(art.path, formats=("PNG", "WEBP", "GIF", "TIFF")) as image:
            if not image.has_transparency_data:
                return False
            alpha = (image if "A" in image.getbands() else image.convert("RGBA")).getchannel("A")
            pixels = alpha.resize((_SIDE, _SIDE), Image.Resampling.NEAREST).tobytes()
    except (OSError, ValueError, SyntaxError):  # a JPEG; or damaged, which drawing it will report
        return False
    edge = pixels[:_SIDE] + pixels[-_SIDE:] + pixels[::_SIDE] + pixels[_SIDE - 1 :: _SIDE]
    return sum(value < 128 for value in edge) * 4 > len(edge)
