"""Which file holds the design of a list's side; saving it; and adding pictures and fonts to a game."""

import io
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from designkit.errors import DesignError, place
from designkit.faces.sides import ALIKE_BEHIND, ONE_SIDED, is_bundled, is_look, template_name
from designkit.graphics.images import art_from_bytes, to_bitmap
from designkit.project import CardList, Project, find_template
from designkit.project.changes.card_tables import own_template_folder, save_template
from designkit.project.changes.saving import refuse_example
from designkit.project.files import (
    ART_SUFFIXES,
    digest,
    file_digest,
    fold_name,
    folder_entries,
    read_bytes,
    safe_name,
    upload_name,
)
from designkit.project.kinds import KINDS
from designkit.project.limits import MEGABYTE
from designkit.project.reader.formats.decoding import decode
from designkit.project.storage.user_files import read_unchanged, save_edits
from designkit.project.workspace import BUNDLED
from designkit.text.fontfiles import FONT_SUFFIXES, reading_font

TEMPLATE_BYTES = 2 * MEGABYTE
UPLOAD_BYTES = 40 * MEGABYTE
_GIVEN_NAME = re.compile(r"(?:(.+)-)?(card|front|back)(?:-unsaved)?(?:-\d+)?\.xml\.j2")


@dataclass(frozen=True)
class SideFile:
    project: Project
    cards: CardList
    back: bool

    @property
    def name(self) -> str:
        return template_name(self.project, self.cards, self.back)

    @property
    def path(self) -> Path | None:
        return find_template(self.project, self.name) or find_template(self.project, f"{self.name}.xml.j2")

    @property
    def is_designed(self) -> bool:
        """Whether there is a template to edit, rather than a look that adapts itself to any list."""
        if (
            self.back
            and not self.cards.back
            and (self.cards.back == "" or self.cards.kind in (*ALIKE_BEHIND, *ONE_SIDED))
        ):
            return False
        is_plain = self.name == KINDS[self.cards.kind].template and is_bundled(self.project, self.name)
        return bool(self.path) and not is_look(self.name) and not is_plain

    @property
    def is_own(self) -> bool:
        """A checkout keeps a designer's templates beside those that come with designkit."""
        ours = BUNDLED / "templates" / ("default" if self.project.workspace == BUNDLED else "")
        return self.path is not None and not self.path.is_relative_to(ours)

    def lists(self, anew: bool) -> list[CardList]:
        """All that the design draws. A new one is for the lists of one table [cards]."""
        if anew or not (self.is_own and self.is_designed):
            return [cards for cards in self.project.lists if cards.entry == self.cards.entry]
        sides = (SideFile(self.project, cards, self.back) for cards in self.project.lists)
        return [side.cards for side in sides if side.is_designed and side.path == self.path]

    def read(self) -> tuple[str, str]:
        """The text, with any byte order mark and its own line ends, and the file's digest."""
        return _read(self.path) if self.is_designed and self.path else ("", "")

    def target(self, anew: bool) -> Path:
        """A design that starts anew gets a file of its own, so that the earlier one is not lost."""
        return self.path if self.is_own and self.is_designed and self.path and not anew else self._new_path()

    def _new_path(self, more: str = "") -> Path:
        project, usual = self.project, "back" if self.back else "card"
        is_only = len(project.lists) == 1 and not project.bare
        stem = usual if is_only else safe_name(self.cards.id) + ("-back" if self.back else "-front")
        folder = own_template_folder(project)
        for name in _names(stem + more, ".xml.j2"):
            found = find_template(project, name)
            is_hidden = found and not found.is_relative_to(BUNDLED / "templates" / "default")
            if not is_hidden and not os.path.lexists(folder / name):
                break
        return folder / name

    def others(self) -> dict[Path, str]:
        """The designs that are not in use and may be for this side, newest first, each with its text."""
        project, found = self.project, {}
        used = {SideFile(project, cards, back).path for cards in project.lists for back in (False, True)}
        for folder in {project.folder, own_template_folder(project)}:
            for name in (path.name for path in folder_entries(folder) if path.name.endswith(".xml.j2")):
                with suppress(DesignError):
                    if self._may_own(name) and (path := find_template(project, name)) and path not in used:
                        found[path] = _read(path)[0]
        return dict(sorted(found.items(), key=lambda each: -each[0].stat().st_mtime))

    def _may_own(self, name: str) -> bool:
        """Unless the file has the name that another side's is given."""
        if not (found := _GIVEN_NAME.fullmatch(name)):
            return True
        ids = {safe_name(cards.id): cards.entry for cards in self.project.lists}
        is_for_cards = self.cards.kind == "card" or len(ids) == 1
        is_ours = ids.get(found[1], self.cards.entry) == self.cards.entry if found[1] else is_for_cards
        return is_ours and (found[2] == "back") == self.back

    def keep(self, text: str) -> None:
        """Put an unsaved design among the `others`."""
        if not self.project.bundled and text not in self.others().values():
            save_edits({self._new_path("-unsaved"): text.encode()}, {})

    def save(self, text: str, known_digest: str, anew: bool) -> Path:
        """Only if the file is still as it was read."""
        refuse_example(self.project)
        path, cards = self.target(anew), self.cards
        if path != self.path:
            spare = next((each for each, held in self.others().items() if held == text), None)
            is_unnamed = not self.back and cards.template is None and cards.kind == "card" and not cards.look
            if is_unnamed and path.name == "card.xml.j2" and not spare:  # which needs no word in game.toml
                return save_edits({path: text.encode()}, {})[0]
            key = "back" if self.back else "template"
            save_template(self.project, cards, key, spare or path, None if spare else text.encode())
            return spare or path
        old = read_unchanged(path, known_digest)
        old_text, encoding = decode(old, path) if old else ("", "utf-8")
        if text != old_text:
            try:
                data = text.encode("utf-8" if old.isascii() and b"\0" not in old else encoding)
            except UnicodeError:
                data = text.encode()
            save_edits({path: data}, {path: known_digest})
        return path


def _read(path: Path) -> tuple[str, str]:
    data = read_bytes(path, TEMPLATE_BYTES)
    return decode(data, path)[0] if data else "", digest(data)


def _names(stem: str, ending: str) -> Iterator[str]:
    return chain([stem + ending], (f"{stem}-{number}{ending}" for number in count(2)))


def add_file(project: Project, given_name: str, data: bytes) -> Path:
    """Put a picture in the game's `art`, or a font in its `fonts`. No other file is replaced."""
    refuse_example(project)
    given = Path(upload_name(given_name))
    ending = given.suffix.lower()
    if len(data) > UPLOAD_BYTES:
        cause = f"The file is larger than the limit of {UPLOAD_BYTES // MEGABYTE} MB."
        raise DesignError(cause, given.name, "Scale it down: 750 × 1050 pixels fill a poker card.")
    if ending in FONT_SUFFIXES:
        _check_font(given, data)
    elif ending in ART_SUFFIXES:
        to_bitmap(art_from_bytes(given, data), 10)
    else:
        remedy = "Save a picture as PNG, JPEG or SVG, and a font as TTF or OTF. Unpack a zip file first."
        raise DesignError("This is neither a picture nor a font that designkit reads.", given.name, remedy)
    kind = "fonts" if ending in FONT_SUFFIXES else "art"
    folder = next(
        (e for e in folder_entries(project.folder) if fold_name(e.name) == kind), project.folder / kind
    )
    if not folder.resolve().is_relative_to(project.folder.resolve()):
        raise DesignError(
            "This folder is a link that leaves the game.", place(folder), "Copy the file there."
        )
    taken = {fold_name(path.name): path for path in folder_entries(folder, hidden=True)}
    for name in _names(given.stem, ending):
        if not (path := taken.get(fold_name(name))):
            return save_edits({folder / name: data}, {})[0]
        if file_digest(path) == digest(data):
            break
    return folder / taken[fold_name(name)].name


def _check_font(name: Path, data: bytes) -> None:
    from fontTools.ttLib import TTFont

    with reading_font(name):
        font = TTFont(io.BytesIO(data), fontNumber=0)
        if not (font.getBestCmap() and font["name"].names and font.getGlyphSet()):
            raise ValueError("it has no letters")
