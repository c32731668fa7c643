"""`{amount}` in a cell stands for the card's cell of that name, unless an icon has the name."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from designkit.project import Design, Project, column_key, template_folders
from designkit.text.icons import built_in_icons, icon_key

_NAME = re.compile(r"(?<!\{)\{(\w[\w -]{0,99})\}(?!\})")


class Placeholders:
    def __init__(self, project: Project) -> None:
        self._project = project

    def fill(self, text: str, design: Design) -> str:
        def cell(found: re.Match[str]) -> str:
            key = column_key(found[1])
            value = design.texts.get(key, "").strip()
            return value if value and len(value) < 200 and not self._is_icon(found[1]) else found[0]

        return _NAME.sub(cell, text) if "{" in text else text

    def filled(self, design: Design) -> Design:
        """The design as it prints."""
        if not any("{" in cell for cell in design.cells.values()):
            return design
        cells, texts = (
            {k: self.fill(v, design) for k, v in each.items()} for each in (design.cells, design.texts)
        )
        return replace(design, name=self.fill(design.name, design), cells=cells, texts=texts)

    def columns(self, design: Design) -> set[str]:
        """The keys of the columns that print within other cells."""
        return {column_key(name) for name in _named(design) if not self._is_icon(name)}

    def clashes(self, design: Design) -> list[str]:
        """Names of its columns that print as icons, where the text seems to want the cell."""
        text = " ".join(design.cells.values())
        names = [name for name in dict.fromkeys(_named(design)) if self._is_icon(name)]
        # In "+2 {coin}" the icon is surely meant.
        return [name for name in names if re.search(rf"(?<![\d}}] )(?<![\d}}])\{{{name}\}}", text)]

    def _is_icon(self, name: str) -> bool:
        return icon_key(name) in self._own_icons or icon_key(name) in built_in_icons()

    @cached_property
    def _own_icons(self) -> set[str]:
        project = self._project
        homes = {project.folder, *(cards.path.parent for cards in project.lists), *template_folders(project)}
        files = (path.stem for home in homes for path in home.glob("icons/*"))
        return set(map(icon_key, (*project.theme.get("icons", {}), *files)))


def _named(design: Design) -> Iterator[str]:
    names = (name for cell in design.cells.values() if "{" in cell for name in _NAME.findall(cell))
    return (name for name in names if design.texts.get(column_key(name), "").strip())
