"""What a kit's rulebook asks about the game's cards."""

import re
from collections.abc import Mapping
from functools import cached_property

from designkit.faces.templates.names import TemplateRecord
from designkit.kits.designs import PlayedList
from designkit.project.kit_terms import KitTerms
from designkit.project.translations import capital
from designkit.rulebooks.edition import Edition
from designkit.simulation.rules.card_text import read_card_text


class KitFunctions:
    def __init__(self, edition: Edition) -> None:
        self._edition, self._terms = edition, KitTerms(edition.project)

    @cached_property
    def _played(self) -> PlayedList | None:
        project = self._edition.project
        return read_card_text(project, project.modes[0])

    def cards(self, column: str) -> list[TemplateRecord]:
        """The cards that have anything in one of the kit's columns, be it from a cell or from their text."""
        return [
            TemplateRecord("the card", {"name": self._edition.renderer.name(each.design), "value": value})
            for each in (self._played.designs if self._played else ())
            if each.design.count and (value := each.values.get(column))
        ]

    def does(self, method: str) -> bool:
        """Whether the text of any card has this phrase of the kit's, at any moment."""
        designs = self._played.designs if self._played else ()
        return any(each.design.count and method in each.methods for each in designs)

    def keywords(self, meanings: Mapping[str, str]) -> list[tuple[str, str]]:
        """Each keyword that is on the cards, and what it means. `meanings` go by the kit's names."""
        rows = []
        for keyword in self._terms.keywords():
            own = capital(re.sub(r"\{n\}", "N", keyword.meaning).strip().rstrip(".")) + "."
            if not keyword.name or keyword.name in meanings:
                rows.append((keyword.word, meanings.get(keyword.name, own)))
        return rows

    def noun(self, noun: str) -> TemplateRecord:
        """It prints as the designer's word, and has `.a` ("an ally") and `.many` ("allies")."""
        word = self._terms.noun(noun)
        many = re.sub(r"(?<=[^aeiou])y$", "ie", word) + "e" * word.endswith(("ch", "sh", "x", "hero")) + "s"
        forms = {
            "a": f"{'an' if re.match(r'(?i)(?!uni)[aeiou]', word) else 'a'} {word}",
            "many": word if word.endswith("s") else many,
        }
        return TemplateRecord("the noun", forms, word)
