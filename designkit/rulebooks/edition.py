"""The game in one language, as the rulebook sees it: its cards, their faces and its words."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import TypeVar

from designkit.errors import DesignError, place
from designkit.faces.renderer import CardRenderer
from designkit.project import Design, Project
from designkit.project.translations import Words
from designkit.project.versions.history import current_version
from designkit.rulebooks.paper_time import PaperTime
from designkit.text.direction import is_rtl_language
from designkit.text.markup import Span
from designkit.text.missing import explain_missing

Item = TypeVar("Item")
_LAST_NUMBER = re.compile(r" (?=\d+$)")


class Edition:
    def __init__(self, project: Project, lang: str | None, may_train: bool = True) -> None:
        """Without `may_train`, a playing time that needs a new learner is left out: see `lacks_time`."""
        self.may_train, self.lacks_time = may_train, False
        self.project, self.lang = project, lang or project.languages[0]
        self.ink_saver = bool(project.printing.get("ink_saver"))
        self.renderer = CardRenderer(
            project, lang=self.lang, ink_saver=self.ink_saver, size=project.printing.get("size")
        )
        self.theme = self.renderer.theme
        self.words = Words(project, self.lang)
        self.title = self.words.find(project.title) or project.title
        self.designs = project.designs
        self.deck = [design for design in self.designs if design.count]  # with the other components
        self.rtl = is_rtl_language(self.lang)  # or once the text has turned out to be in such a language
        self.cards = [design for design in self.deck if design.kind == "card"] or self.deck
        self.missing_letters: set[str] = set()  # those that no font had
        self._warnings: list[str] = []
        self.translated, self.front = self.renderer.translated, self.renderer.front
        for design in self.deck:  # the renderer notes what has no translation
            self.translated(design)

    @cached_property
    def version(self) -> str:
        """`version v2`, or nothing if the files are not those of a kept version."""
        version = current_version(self.project)
        return self.words("version {name}", name=version.name) if version else ""

    @cached_property
    def paper_time(self) -> PaperTime:
        paper = PaperTime(self.project)
        self._warnings += paper.warnings
        return paper

    def must_have_rules(self) -> None:
        if not self.project.has_rules:
            cause = f"this needs the game's rules, and there is no rules.py in {place(self.project.folder)}"
            raise DesignError(cause, remedy="Write one, or put this line inside {% if game.has_rules %}.")

    def warn(self, warning: str) -> None:
        self._warnings.append(warning)

    @property
    def warnings(self) -> list[str]:
        """About all that has been made so far."""
        warnings = [*self.renderer.warnings, *dict.fromkeys(self._warnings), *self.words.warnings]
        scripts, others = explain_missing(sorted(self.missing_letters))
        return [*warnings, *scripts, *([f"The rulebook: {others}"] if others else [])]

    def label(self, design: Design) -> str:
        """Its name on one line."""
        return " ".join(self.translated(design).name.split()) or self.words("Row {n}", n=design.row)

    def name(self, design: Design) -> list[Span]:
        """For running text, where a number should not part from the word before it."""
        spans = self.theme.spans(self.label(design))
        return [span._replace(text=_LAST_NUMBER.sub("\xa0", span.text.replace("\n", " "))) for span in spans]


def sample(items: Sequence[Item], most: int) -> list[Item]:
    """At most this many, spread evenly from the first to the last."""
    if len(items) <= most or most < 2:
        return list(items[:most])
    return [items[round(index * (len(items) - 1) / (most - 1))] for index in range(most)]


def span(numbers: Sequence[int]) -> str:
    """`2–6`, or `4` where all are the same."""
    return "–".join(map(str, sorted({min(numbers), max(numbers)})))
