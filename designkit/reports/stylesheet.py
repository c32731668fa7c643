"""The style that the reports share with the live page."""

from importlib.resources import files


def look_css() -> bytes:
    return (files("designkit.reports") / "static" / "look.css").read_bytes()
