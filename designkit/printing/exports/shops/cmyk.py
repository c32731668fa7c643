"""From sRGB to a press's four inks."""

import io
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms

from designkit.errors import UsageError, place
from designkit.graphics.colours import Colour
from designkit.graphics.pdf import PressSetup
from designkit.graphics.profiles import SWOP, colour_transform

INK_LIMIT = 2.4  # the four inks together; 1 is one ink at full strength
_NEARLY_SOLID = 0.96  # more black than this prints solid, since a screen would only roughen the letters
_CONDITION = "CGATS TR 001", "U.S. Web Coated (SWOP) v2"  # the condition that the shop asks for
_LARGEST_PROFILE = 50_000_000  # bytes


def is_black_ink(colour: Colour) -> bool:
    """Whether it is black or a grey. The usual near-blacks of a theme count."""
    return max(colour[:3]) - min(colour[:3]) < (0.07 if colour.luminance < 0.25 else 0.04)


class Press:
    def __init__(self, profile: str | Path | None) -> None:
        path = Path(profile or SWOP)
        remedy = "Name the .icc or .icm file of a CMYK printer's profile, such as USWebCoatedSWOP.icc."
        try:
            data = path.read_bytes() if path.is_file() and path.stat().st_size < _LARGEST_PROFILE else None
        except (OSError, ValueError):
            data = None
        if data is None:
            raise UsageError(f"There is no profile to read at {place(path)}.", "--profile", remedy)
        try:
            if data[12:20] != b"prtrCMYK":
                raise ValueError
            opened, screen = ImageCms.ImageCmsProfile(io.BytesIO(data)), ImageCms.createProfile("sRGB")
            self._transform = colour_transform(screen, opened, "RGB", "CMYK")
            tints = Image.new("CMYK", (256, 1))
            tints.putdata([(0, 0, 0, black) for black in range(256)])
            self._greys = colour_transform(opened, screen, "CMYK", "RGB").apply(tints).convert("L").tobytes()
        except (OSError, ValueError, ImageCms.PyCMSError):
            raise UsageError(f"{place(path)} is no CMYK printer's profile.", "--profile", remedy) from None
        inks = cache(self._text_inks)
        self.setup = PressSetup(*_CONDITION, inks)
        if profile and data[8] < 4:  # PDF/X-1a is older than version 4 of the profiles' format
            name = ImageCms.getProfileDescription(opened).strip()
            self.setup = PressSetup(
                _CONDITION[0] if name == _CONDITION[1] else "Custom", name or path.stem, inks, data
            )

    def convert(self, image: Image.Image) -> Image.Image:
        """Where the profile would use more ink than the limit, the three colours give way."""
        converted = self._transform.apply(image.convert("RGB"))
        inks, most = np.array(converted), int(255 * INK_LIMIT) - 1
        colours = inks[..., 0].astype(np.uint16) + inks[..., 1] + inks[..., 2]
        if not (heavy := colours + inks[..., 3] > most).any():
            return converted
        share = (most - inks[heavy, 3].astype(float)) / colours[heavy]
        inks[heavy, :3] = inks[heavy, :3] * share[:, None]
        return Image.frombytes("CMYK", image.size, inks.tobytes())

    def _text_inks(self, colour: Colour) -> list[float]:
        """Small text in four inks blurs wherever they are out of register."""
        if is_black_ink(colour):
            black = min(range(256), key=lambda tint: abs(self._greys[tint] - 255 * colour.luminance)) / 255
            return [0, 0, 0, 1 if black > _NEARLY_SOLID else black]
        return [ink / 255 for ink in self.convert(Image.new("RGB", (1, 1), colour.hex[:7])).tobytes()]
