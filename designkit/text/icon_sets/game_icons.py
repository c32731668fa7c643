"""The downloads of game-icons.net, which have a folder for each artist."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePosixPath

from PIL import Image, ImageChops, ImageOps

from designkit.graphics.images import open_picture, png_bytes
from designkit.text.icon_sets.model import Credit, IconSet, Members, SetIcon
from designkit.text.icons import icon_key

_LICENCE = "CC BY 3.0", "https://creativecommons.org/licenses/by/3.0"
_OWN_FOLDERS = re.compile(r"(^|/)(1x1/[^/]+|lorc|delapouite)/.*\.(svg|png)$", re.IGNORECASE)
_NO_ARTIST = re.compile(r"[\da-f]{6}|transparent|1x1|icons|svg|png|badges|game-icons.*|", re.IGNORECASE)
_LISTED_ARTIST = re.compile(r"^- *([^,\r\n]+)", re.MULTILINE)
_BACKGROUND = re.compile(
    r"""<path\b[^<>]*\bd=["']M ?0[ ,]0 ?h ?512 ?v ?512 ?(H ?0|h ?-512) ?z?["'][^<>]*(/>|>\s*</path>)""",
    re.IGNORECASE,
)
_SHAPE = re.compile(r"<(?:path|circle|ellipse|rect|polygon)\b([^<>]*)>")
_FILL = re.compile(r"""\b(?:fill|stroke)=["']([^"']*)""")


def read_game_icons(path: Path, members: Members) -> IconSet | None:
    """None if these files are something else."""
    notice = next((read() for name, read in members.items() if name.lower().endswith("license.txt")), b"")
    text = notice.decode(errors="replace")
    if "game-icons" not in (path.name + text).lower() and not any(map(_OWN_FOLDERS.search, members)):
        return None
    spellings = {_letters(name): name.strip() for name in _LISTED_ARTIST.findall(text)}
    icons: dict[str, Callable[[], SetIcon]] = {}
    for name in sorted(members, key=lambda name: (not name.lower().endswith(".svg"), name)):
        *folders, file = name.split("/")
        stem, _, suffix = file.lower().rpartition(".")
        if suffix in ("svg", "png") and stem:
            # Older downloads have ARTIST/originals/svg/COLOURS/, and newer ones COLOURS/1x1/ARTIST/.
            folders = folders[: folders.index("originals")] if "originals" in folders else folders
            folder = next((each for each in reversed(folders) if not _NO_ARTIST.fullmatch(each)), "")
            artist = spellings.get(_letters(folder), folder.replace("-", " ").title())
            icon = partial(_icon, path, name, members[name], Credit("game-icons.net", artist, *_LICENCE))
            icons.setdefault(icon_key(stem), icon)
            icons.setdefault(icon_key(f"{folder}/{stem}"), icon)  # two artists may use one name
    return IconSet(path, "game-icons", icons) if icons else None


def _letters(name: str) -> str:
    return re.sub(r"\W", "", name.lower())


def _icon(path: Path, name: str, read: Callable[[], bytes], credit: Credit) -> SetIcon:
    """Without its background, whichever colours were chosen for the download."""
    where = path / "-".join(PurePosixPath(name).parts[-2:])
    if name.lower().endswith(".png"):
        return SetIcon(where, _without_background(read()), True, credit)
    svg = _BACKGROUND.sub("", read().decode("utf-8-sig"), count=1)
    colours = {colour for shape in _SHAPE.findall(svg) for colour in _FILL.findall(shape) or ["#000"]}
    return SetIcon(where, svg.encode(), len(colours - {"none"}) <= 1, credit)


def _without_background(png: bytes) -> bytes:
    image = open_picture(png).convert("RGBA")
    if image.getchannel("A").getextrema() == (255, 255):
        background = image.convert("RGB").crop((0, 0, 1, 1)).resize(image.size)
        shape = ImageOps.autocontrast(ImageChops.difference(image.convert("RGB"), background).convert("L"))
        image = Image.new("RGBA", image.size)
        image.putalpha(shape)
    return png_bytes(image)
