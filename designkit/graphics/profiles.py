"""Pictures with a colour profile of their own, converted to the sRGB in which everything is drawn."""

import io
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PIL import Image, ImageChops

if TYPE_CHECKING:
    from PIL.ImageCms import ImageCmsTransform

SWOP = Path(__file__).with_name("swop240.icc")  # a usual press; made by tools/make_profile.py
_MODES = {b"RGB ": "RGB", b"GRAY": "L", b"CMYK": "CMYK"}  # by the colour space in a profile's header
_UNNOTICED = 2  # of 255


def needs_conversion(profile: bytes | None) -> bool:
    return bool(profile and _transform(profile))


def to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """From RGB, RGBA, grey or CMYK. Without a usable profile, CMYK is taken for SWOP."""
    transform = _transform(profile) if profile else None
    if not transform or (transform.input_mode == "CMYK") != (image.mode == "CMYK"):
        transform = _transform(SWOP.read_bytes()) if image.mode == "CMYK" else None
    if not transform:
        return image
    converted = transform.apply(image.convert(transform.input_mode))
    if image.mode == "RGBA":
        converted.putalpha(image.getchannel("A"))
    return converted.convert("L") if image.mode == "L" else converted


def colour_transform(source: Any, target: Any, source_mode: str, target_mode: str) -> "ImageCmsTransform":
    """As design programs convert by default: paper to white, and the darkest ink to black."""
    from PIL import ImageCms

    intent, flags = ImageCms.Intent.RELATIVE_COLORIMETRIC, ImageCms.Flags.BLACKPOINTCOMPENSATION
    return ImageCms.buildTransform(source, target, source_mode, target_mode, intent, flags=flags)


@lru_cache(maxsize=16)
def _transform(profile: bytes) -> "ImageCmsTransform | None":
    """None where it would change nothing, as with the many profiles of sRGB itself."""
    from PIL import ImageCms

    mode = _MODES.get(profile[16:20])
    if not mode:
        return None
    try:
        transform = colour_transform(io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB")
    except ImageCms.PyCMSError:
        return None
    samples = list(product(range(0, 256, 51), repeat=len(mode)))
    probe = Image.frombytes(mode, (len(samples), 1), b"".join(map(bytes, samples)))
    change = ImageChops.difference(transform.apply(probe), probe.convert("RGB"))
    return transform if max(change.tobytes()) > _UNNOTICED else None
