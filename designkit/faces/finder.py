"""Where a game's art, icons and fonts are looked for."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from operator import attrgetter
from pathlib import Path

from designkit.errors import DesignError, place
from designkit.project import Project, inside, template_folders
from designkit.project.files import (
    ART_SUFFIXES,
    PICTURE_SUFFIXES,
    NameIndex,
    fold_name,
    folder_entries,
    is_file,
    joined_name,
    meant_stem,
)
from designkit.project.storage.manifest import MANIFEST
from designkit.shell import shell_word

_ART_FOLDERS = ("", "art", "images", "icons", "img", "pictures", "artwork", "assets")
_ENDINGS = ("", *ART_SUFFIXES)
_LEVELS_ABOVE = 3
# How a path starts on another machine, on a web site, or in a game engine.
_FOREIGN_START = re.compile(r"(res://|[a-z]:/|/(?!/)|~/)", re.IGNORECASE)


class FileFinder:
    def __init__(self, project: Project) -> None:
        self.files: set[Path] = set()  # those found so far, and where missing art would be
        self._project = project
        homes = [project.folder, *(cards.path.parent for cards in project.lists), *template_folders(project)]
        self.homes = tuple(dict.fromkeys(homes))
        # A list in data/ may name its pictures from the folder above.
        above = list(project.lists[0].path.absolute().parents)[1 : _LEVELS_ABOVE + 1]
        roots = project.workspace, *project.allowed_folders
        allowed = [folder for folder in above if any(map(folder.is_relative_to, roots))]
        self._further = tuple(dict.fromkeys([*allowed, *project.allowed_folders]))
        self._forbidden = [folder for folder in above if folder not in allowed]
        self._folders: dict[tuple[object, ...], list[Path]] = {}
        self._found: dict[tuple[object, ...], Path | None] = {}
        self._names = NameIndex()

    def art(self, name: str) -> Path | None:
        found = self.file(name, _ART_FOLDERS, _ENDINGS)
        if not found and self._further:
            found = self.file(name, _ART_FOLDERS, _ENDINGS, self._further)
        if not found and _FOREIGN_START.match(path := name.strip().replace("\\", "/")):
            parts = [part for part in path.split("/")[1:] if part][-4:]
            tails = ("/".join(parts[start:]) for start in range(len(parts)))
            return next(filter(None, map(self.art, tails)), None)
        return found

    def art_named(self, card: str) -> str:
        """The picture in an art folder that has a card's name, however its words are joined; or ""."""
        return self._pictures.get(fold_name(card)) or self._pictures.get(joined_name(card), "")

    @cached_property
    def _pictures(self) -> dict[str, str]:
        found: list[Path] = []
        for folder in self.folders(tuple(name for name in _ART_FOLDERS if name not in ("", "icons"))):
            if not is_file(folder / MANIFEST):  # an export's images have the cards' names too
                found += sorted(folder.glob("*.*"))
        pictures = [path for suffix in PICTURE_SUFFIXES for path in found if path.suffix.lower() == suffix]
        return {
            key(stem(path)): f"{path.parent.name}/{path.name}"
            for stem in (meant_stem, attrgetter("stem"))
            for key in (joined_name, fold_name)
            for path in reversed(pictures)  # so that the first wins
        }

    def all_art(self) -> list[str]:
        """A name for each picture in the folders where art is looked for."""
        found = (
            path.relative_to(home).as_posix()
            for home in self.homes
            for folder in self.folders(_ART_FOLDERS, (home,))
            if not is_file(folder / MANIFEST)
            for path in folder_entries(folder)
            if path.suffix.lower() in ART_SUFFIXES
        )
        return list(dict.fromkeys(found))

    def where_to_put(self, name: str) -> str:
        """The remedy for missing art. If it lies in a folder above the workspace, that is how to allow it."""
        relative = name.strip().replace("\\", "/")
        if relative.lower().endswith(ART_SUFFIXES) and not re.search(r"^/|:|\.\.|\0", relative):
            for folder in self._forbidden:
                if any(is_file(folder / inner / relative) for inner in _ART_FOLDERS):
                    flag = f"--allow-folder {shell_word(place(folder))}"
                    return f"It lies above the list's folder: say {flag} to use it."
        return "Put it beside the list, or in an art folder there; or name its folder with --allow-folder."

    def file(
        self, name: str, folders: tuple[str, ...], suffixes: Sequence[str], homes: tuple[Path, ...] = ()
    ) -> Path | None:
        key = (name, *folders, *suffixes, *homes)
        if key not in self._found:
            self._found[key] = self._search(name.strip().replace("\\", "/"), folders, suffixes, homes)
        return self._found[key]

    def folders(self, names: tuple[str, ...], homes: tuple[Path, ...] = ()) -> list[Path]:
        """The folders of these names that exist, in any case, beside the game and beside its templates."""
        if (key := (*names, *homes)) not in self._folders:
            spelt = (
                home / (name if (home / name).is_dir() else self._names.on_disk(home, name) or name)
                for home in homes or self.homes
                for name in names
            )
            self._folders[key] = [folder for folder in spelt if folder.is_dir()]
        return self._folders[key]

    def _search(
        self, name: str, folders: tuple[str, ...], suffixes: Sequence[str], homes: tuple[Path, ...]
    ) -> Path | None:
        if name.startswith("//"):  # on Windows, merely looking for it would reach the network
            return None
        for exact in (True, False):
            for base in self.folders(folders, homes):
                for suffix in suffixes:
                    relative = name + suffix if exact else self._names.on_disk(base, name + suffix)
                    if relative and is_file(base / relative):
                        path = inside(self._project, relative, base)
                        self.files.add(path)
                        return path
        if name.lower().endswith(ART_SUFFIXES) and not homes:
            with suppress(DesignError):
                self.files.update(inside(self._project, name, self.homes[0] / folder) for folder in folders)
        return None
