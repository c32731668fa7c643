"""Which files make up a game."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from designkit.errors import DesignError
from designkit.project.files import ART_SUFFIXES, PICTURE_SUFFIXES, folder_entries, is_file
from designkit.project.model import Project
from designkit.project.prose import own_prose
from designkit.project.storage.manifest import MANIFEST
from designkit.project.workspace import BUNDLED, NOT_THE_GAME, inside, template_folders

# What designkit never reads, and may be large: the sources of art, documents and recordings.
_UNREAD = {*PICTURE_SUFFIXES, ".ai", ".afdesign", ".afphoto", ".blend", ".pdf", ".html", ".docx", ".pptx"}
_UNREAD = (_UNREAD | {".mp3", ".mp4", ".mov", ".wav"}) - {*ART_SUFFIXES}
_SYSTEM_FILES = ("thumbs.db", "desktop.ini")


def game_files(project: Project, used: Iterable[Path] = ()) -> set[Path]:
    """All in the game's own folders, and those files elsewhere that were `used` to draw it."""
    homes = template_folders(project)
    found = {*project.files, *used}
    for home in (home for home in homes if not _is_ours(project, home)):
        # A list may lie among thousands of downloads, which are no part of the game.
        if home != project.workspace or (project.rules_path and home != Path.home()):
            found.update(_files_in(home))
        else:
            found.update(home.glob("*.j2"), home.glob("looks/*.j2"))
            found.update(filter(None, [own_prose(project), project.rules_path]))
    # What is used through a link is known by its real path, and is needed under the link's too.
    for home in {*homes, *(cards.path.parent for cards in project.lists)}:
        for link in filter(Path.is_symlink, [home, *home.glob("*"), *home.glob("art/*")]):
            real = Path(os.path.realpath(link))
            found |= {link / path.relative_to(real) for path in found if path.is_relative_to(real)}
    paths = (Path(os.path.normpath(path.absolute())) for path in found)
    return {path for path in paths if is_file(path) and _may_use(project, path)}


def _files_in(home: Path) -> Iterator[Path]:
    for path in folder_entries(home):
        if not path.is_dir():
            if path.suffix.lower() not in _UNREAD and path.name.lower() not in _SYSTEM_FILES:
                yield path
        elif not (path.name in NOT_THE_GAME or path.is_symlink() or is_file(path / MANIFEST)):
            yield from _files_in(path)


def _is_ours(project: Project, path: Path) -> bool:
    """Whether it came with designkit."""
    return path.is_relative_to(BUNDLED / "templates" / ("default" if project.workspace == BUNDLED else ""))


def _may_use(project: Project, path: Path) -> bool:
    """A link could bring in a file that the game itself may not use."""
    if path.is_symlink() and path not in (*project.files, project.rules_path):
        with suppress(DesignError):
            return bool(inside(project, path.name, path.parent))
        return False
    return not _is_ours(project, path)
