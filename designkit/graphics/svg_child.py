"""A program of its own: SVG in, PNG out. Arguments: width, height, and a folder of fonts.

A few lines of SVG can ask for hours or gigabytes, and the renderer cannot be stopped from within.
"""

import sys
from contextlib import suppress

import resvg_py

MEMORY = 900 * 2**20
FAMILY = "Fira Sans"


def main(width: str, height: str, fonts: str) -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # macOS may refuse, and a lower limit stands
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # no dump in the designer's folder
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    text = sys.stdin.buffer.read().decode()
    png = resvg_py.svg_to_bytes(
        text,
        width=int(width),
        height=int(height),
        dpi=96,
        skip_system_fonts=True,
        font_dirs=[fonts] if "text" in text else [],
        font_family=FAMILY,
        serif_family=FAMILY,
        sans_serif_family=FAMILY,
        cursive_family=FAMILY,
        fantasy_family=FAMILY,
        monospace_family=FAMILY,
    )
    sys.stdout.buffer.write(png)


if __name__ == "__main__":
    main(*sys.argv[1:])
