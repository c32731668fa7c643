"""SVG in, PNG out. This runs in a child process, and imports little so as to start quickly."""

FAMILY = "Fira Sans"


def render_svg(data: bytes, width: int, height: int, *fonts: str) -> bytes:
    import resvg_py

    text = data.decode()
    png = resvg_py.svg_to_bytes(
        text,
        width=width,
        height=height,
        dpi=96,
        skip_system_fonts=True,
        font_dirs=list(fonts) if "text" in text else [],
        font_family=FAMILY,
        serif_family=FAMILY,
        sans_serif_family=FAMILY,
        cursive_family=FAMILY,
        fantasy_family=FAMILY,
        monospace_family=FAMILY,
    )
    return bytes(png)
