"""Keeping a version with all that is needed to draw it, wherever those files lie."""

import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from designkit.errors import DesignError
from designkit.faces.finder import FileFinder
from designkit.faces.renderer import CardRenderer
from designkit.graphics.display_list import Face
from designkit.printing.print_key import PrintKeys
from designkit.project import Project
from designkit.project.files import is_file
from designkit.project.storage.version_store import Version
from designkit.project.versions.game_files import game_files
from designkit.project.versions.history import current_version, keep_version, note_revision
from designkit.text.fontfiles import FONT_SUFFIXES, describe, fonts_in

_TEXTS = (".j2", ".md", ".txt", ".toml")
_NAMED_FILE = re.compile(r"""["'(<]([^"'()<>\n]{1,200}\.\w{2,5})(?=["')> ])""")


def keep(project: Project, name: str | None, note: str = "", drawn: CardRenderer | None = None) -> Version:
    """`drawn` has drawn the cards in its language already."""
    used = set(drawn.files if drawn else ())
    for lang in (lang for lang in project.languages if not drawn or lang != drawn.words.lang):
        used |= _drawn_files(project, lang)
    for path in [path for path in used if path.suffix.lower() in FONT_SUFFIXES]:
        with suppress(DesignError):  # its bold and italic
            used.update(each.path for each in fonts_in(path.parent) if each.family == describe(path).family)
    used |= {path for folder in used if folder.is_dir() for path in folder.rglob("*")}  # sets of icons
    return keep_version(project, name, note, used | _named_files(project, used))


def keep_printed(project: Project, drawn: CardRenderer, revision: str) -> tuple[str, list[str]]:
    """The name of the version that is being printed, which is kept if it is new; or else a warning.

    `revision` is the one in the footers, and is empty if there are no sheets.
    """
    if project.bundled:
        return "", []
    try:
        version = current_version(project, drawn.files) or keep(project, None, drawn=drawn)
    except DesignError as error:
        return "", [f"No version could be kept of this print. {error}"]
    if revision:
        with suppress(DesignError):  # in a store that is read-only, the name still finds it
            note_revision(version, revision)
    return version.name, []


class _TemplatesOnly(CardRenderer):
    """Runs each template, and spares the time of laying it out."""

    def _lay_out(self, xml: str, *_: object, **__: object) -> Face:
        return Face(0, 0, "rect", xml, (), (), (), False, xml)


def _drawn_files(project: Project, lang: str) -> set[Path]:
    """Making a face's key looks up all that it names. A game that cannot be drawn may still be kept."""
    with suppress(DesignError):
        renderer = _TemplatesOnly(project, lang=lang)
        keys = PrintKeys(project, renderer.theme, digest_of=str)
        for design in project.designs:
            with suppress(DesignError):
                for face in renderer.die(design) if design.kind == "die" else [renderer.front(design)]:
                    keys.key(face)
                if back := renderer.back(design):
                    keys.key(back)
        return renderer.files
    return set()


def _named_files(project: Project, used: set[Path]) -> set[Path]:
    """The pictures and texts of the rulebook and the box, which are found without making those."""
    finder, found = FileFinder(project), set[Path]()
    waiting = [path for path in game_files(project, used) if path.suffix.lower() in _TEXTS]
    while waiting:
        with suppress(OSError):
            for name in set(_NAMED_FILE.findall(waiting.pop().read_text("utf-8", "replace"))):
                with suppress(DesignError, ValueError):
                    if (path := finder.art(unquote(name))) and is_file(path) and path not in found:
                        found.add(path)
                        waiting += [path] * (path.suffix.lower() in _TEXTS)
    return found
