"""Pictures with a colour profile of their own, converted to the sRGB in which everything is drawn."""

import io
from functools import lru_cache
from itertools import product
from typing import TYPE_CHECKING

from PIL import Image, ImageChops

if TYPE_CHECKING:
    from PIL.ImageCms import ImageCmsTransform

_MODES = {b"RGB ": "RGB", b"GRAY": "L", b"CMYK": "CMYK"}  # by the colour space in a profile's header
_UNNOTICED = 2  # of 255


def needs_conversion(profile: bytes | None) -> bool:
    return bool(profile and _transform(profile))


def to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """From RGB, RGBA, grey or CMYK. A profile that is damaged or of another colour space is ignored."""
    transform = _transform(profile) if profile else None
    if transform and (transform.input_mode == "CMYK") == (image.mode == "CMYK"):
        converted = transform.apply(image.convert(transform.input_mode))
        if image.mode == "RGBA":
            converted.putalpha(image.getchannel("A"))
        return converted.convert("L") if image.mode == "L" else converted
    return image.convert("RGB") if image.mode == "CMYK" else image


@lru_cache(maxsize=16)
def _transform(profile: bytes) -> "ImageCmsTransform | None":
    """None where it would change nothing, as with the many profiles of sRGB itself."""
    from PIL import ImageCms

    mode = _MODES.get(profile[16:20])
    if not mode:
        return None
    try:
        transform = ImageCms.buildTransform(io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB")
    except ImageCms.PyCMSError:
        return None
    samples = list(product(range(0, 256, 51), repeat=len(mode)))
    probe = Image.frombytes(mode, (len(samples), 1), b"".join(map(bytes, samples)))
    change = ImageChops.difference(transform.apply(probe), probe.convert("RGB"))
    return transform if max(change.tobytes()) > _UNNOTICED else None
