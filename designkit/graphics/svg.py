"""SVG art, drawn to pixels after a check that it uses no other files."""

import base64
import io
import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote
from xml.parsers import expat

from designkit.child_process import TooLarge, TooSlow, run_limited
from designkit.errors import DesignError, place
from designkit.graphics.font import fallback_folders, font_package
from designkit.graphics.sizes import INCH, UNITS
from designkit.graphics.svg_renderer import render_svg
from designkit.project.cache import remembered

MAX_DEPTH = 200
SECONDS = 10
MEMORY = 900 * 2**20
_LENGTH = re.compile(r"\s*([\d.]+(?:e[+-]?\d+)?)\s*(px|mm|cm|in|pt)?\s*")


def inspect_svg(text: str, check_picture: Callable[[bytes], object]) -> tuple[float, float]:
    """Its proportions. Raises ValueError if it is damaged, or uses entities or other files."""
    roots: list[dict[str, str]] = []
    depth = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > MAX_DEPTH:
            raise ValueError(f"it nests more than {MAX_DEPTH} deep")
        if not roots:
            roots.append(attributes)
        for name, target in attributes.items():
            if name.endswith("href") and tag.rpartition(":")[2] in ("image", "feImage"):
                if embedded := re.match(r"data:image/(png|jpe?g|gif|webp);base64,", target):
                    check_picture(base64.b64decode(unquote(target[embedded.end() :]) + "=="))
                elif not (tag.endswith("feImage") and re.fullmatch(r"#[\w.-]+", target)):
                    raise ValueError(f"it links to '{target[:60]}'; embed that picture in the SVG")

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1

    def refuse_entity(*declaration: object) -> None:
        raise ValueError("it declares XML entities; save it as plain SVG")

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.EntityDeclHandler = refuse_entity
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise ValueError(str(error)) from error
    sides = [_LENGTH.fullmatch(roots[0].get(side, "")) for side in ("width", "height")]
    size = [float(side[1]) * UNITS.get(side[2] or "px", INCH / 96) for side in sides if side]
    if len(size) < 2:
        size = [float(part) for part in roots[0].get("viewBox", "0 0 1 1").replace(",", " ").split()[2:]]
    if len(size) != 2 or not all(1e-6 < side < 1e9 for side in size):
        raise ValueError("it has no size")
    return size[0], size[1]


def draw_svg(path: Path, text: str, width: int, height: int) -> io.BytesIO:
    """As a PNG. Its text is set in the bundled fonts, so that it is the same on every machine."""

    def draw() -> bytes:
        fonts = map(str, [font_package("fontpkg_fira_sans") / "files", *fallback_folders()])
        remedy = "Simplify its filters and patterns, or export it as PNG."
        try:
            return run_limited(
                render_svg, text.encode(), width, height, *fonts, seconds=SECONDS, memory=MEMORY
            )
        except TooSlow:
            raise DesignError(f"this SVG takes over {SECONDS} seconds to draw", place(path), remedy) from None
        except TooLarge:
            raise DesignError("this SVG takes too much memory to draw", place(path), remedy) from None

    return io.BytesIO(remembered("svg", f"{path} {width} {height}", text.encode(), draw))
