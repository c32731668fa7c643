"""The key by which `--changed` knows a printed face.

It is made from what the designer gave: the rendered template, and the colours, pictures and fonts that it
names. How these are laid out and drawn has no part in it. Records hold these keys, so any change to
the recipe needs a new version of the record.
"""

import html
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from designkit.errors import DesignError
from designkit.faces.theme import Theme
from designkit.graphics.display_list import Face
from designkit.project import Project
from designkit.project.files import digest, file_digest
from designkit.text.icon_sets import SetIcon

_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_TAG = re.compile(r"<[^<>]*>")
_LONG_DECIMAL = re.compile(r"(?<!\d)\d+\.\d{5,}+(?=[^<>]*>)")  # within a tag
_HAS_LONG_DECIMAL = re.compile(r"\.\d{5}")  # many times faster to search for
_BETWEEN_ELEMENTS = re.compile(r"> <(?<!</[bi]> <)")
_NAMING_ATTRIBUTE = re.compile(r""" (src|name|font) ?= ?(?:"([^"]*)"|'([^']*)')""")
_INLINE_ICON = re.compile(r"\{([^{}]{1,100})\}")


class PrintKeys:
    def __init__(
        self, project: Project, theme: Theme, digest_of: Callable[[Path], str] = file_digest
    ) -> None:
        self._settings, self._theme = project.theme, theme
        self._keys: dict[Face, str] = {}
        self._digest = cache(digest_of)
        self._colour_names = {name.lower() for name in project.theme.get("colours", ())}
        self._colour_names |= project.theme.keys() & {"accent", "ink", "paper"}

    def key(self, face: Face) -> str:
        if face not in self._keys:
            xml = _normalised(face.source)
            size = [f"{face.width:.2f}", f"{face.height:.2f}", face.shape]
            given = [size, xml, sorted(set(self._named_by(html.unescape(xml))))]
            self._keys[face] = digest(json.dumps(given).encode())[:24]
        return self._keys[face]

    def _named_by(self, xml: str) -> Iterator[str]:
        """What each name in the template stands for in this game."""
        tags = " ".join(_TAG.findall(xml))
        lowered = tags.lower()
        for name in self._colour_names:
            is_default = name == "paper" or (name == "ink" and re.search("<(text|icon|line|path)", tags))
            if is_default or (
                name in lowered and re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", lowered)
            ):
                yield f"colour {name} {self._theme.colour(name).hex}"
        names = {(kind, (one or other).strip()) for kind, one, other in _NAMING_ATTRIBUTE.findall(tags)}
        names |= {("name", name) for name in _INLINE_ICON.findall(xml)}
        if "<text" in tags:
            names |= {("font", name) for name in ("body", *self._settings.get("fallback_fonts", ()))}
        for kind, name in names:
            with suppress(DesignError):  # text that only looks like a name
                if name and (meaning := self._meaning(kind, name)):
                    yield f"{kind} {name} {meaning}"

    def _meaning(self, kind: str, name: str) -> str:
        if kind == "font":
            body = self._settings.get("font", "")
            name = {"body": body, "heading": self._settings.get("heading_font", body)}.get(name, name)
            files = self._theme.own_font_files(name) if name else []
            return " ".join(sorted(set(map(self._digest, files)))) or name
        found = self._theme.art(name) if kind == "src" else self._theme.icon(name)
        if isinstance(found, Path):
            return self._digest(found)
        if isinstance(found, SetIcon):
            return digest(found.data)
        # A built-in icon is known by its name, which [theme.icons] may stand another name for.
        aliases = {_icon_word(alias): icon for alias, icon in self._settings.get("icons", {}).items()}
        return str(aliases.get(_icon_word(name), ""))


def _icon_word(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _normalised(xml: str) -> str:
    """Without comments and indentation, and without the last digits of computed lengths."""
    words = _COMMENT.sub("", xml).encode(errors="replace").split()  # as bytes, a no-break space stays
    xml = b" ".join(words).decode()
    if _HAS_LONG_DECIMAL.search(xml):
        xml = _LONG_DECIMAL.sub(_rounded, xml)
    return _BETWEEN_ELEMENTS.sub("><", xml)


def _rounded(number: re.Match[str]) -> str:
    return repr(round(float(number[0]), 4))
