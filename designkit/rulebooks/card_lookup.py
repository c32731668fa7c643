"""How a template names cards and columns. A name that the list no longer has is an error."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from designkit.errors import DesignError, suggest
from designkit.faces.templates.names import TemplateRecord
from designkit.project import Design, NoSuchCardError, column_key, select
from designkit.rulebooks.edition import Edition


class TemplateCard(TemplateRecord):
    """A design: `card.name`, `card.count`, and its cells as typed."""

    def __init__(self, design: Design, translated: Design) -> None:
        cells = {"list": design.list_id, **translated.texts, "name": translated.name, "count": design.count}
        super().__init__(f"the card {design.label}", cells)
        self._design = design


# A selector, a card, or a list of these. None is the whole deck.
Cards = str | TemplateCard | Iterable[Any] | None


class CardLookup:
    def __init__(self, edition: Edition, text: Callable[[Any], str]) -> None:
        self._edition, self._project, self._text = edition, edition.project, text
        self._select = cache(lambda selector: select(edition.designs, selector))
        self.card: Callable[[Design], TemplateCard] = cache(
            lambda design: TemplateCard(design, edition.translated(design))
        )

    def has(self, cards: Cards) -> bool:
        """The one test that a card which is gone does not fail."""
        if not isinstance(cards, str):
            return bool(self.designs(cards))
        try:
            return any(design.count for design in select(self._edition.designs, cards, allow_none=True))
        except NoSuchCardError:
            return False

    def column(self, name: str) -> str:
        headers = [header for cards in self._project.lists for header in cards.headers]
        if name in headers:
            return name
        if column_key(name) in map(column_key, headers):
            return column_key(name)
        raise DesignError(f"there is no column '{name}'", remedy=suggest(name, headers))

    def designs(self, cards: Cards, absent: bool = False) -> list[Design]:
        """Those that are in the deck: a row with a count of 0 may be named, but is not listed or shown."""
        if cards is None:
            found: Iterable[Design] = self._project.cards or self._edition.designs
        elif isinstance(cards, TemplateCard):
            found = [cards._design]
        elif isinstance(cards, str | int):
            found = self._select(self._text(cards))
        else:
            found = [design for part in cards for design in self.designs(part, absent)]
        return [design for design in found if design.count or absent]

    def components(self, cards: Cards) -> list[Design]:
        """As `designs`, but None is everything in the box, and not the cards alone."""
        return self._edition.deck if cards is None else self.designs(cards)

    def one(self, cards: Cards) -> Design:
        if found := self.designs(cards) or self.designs(cards, absent=True):
            return found[0]
        raise DesignError("the list of cards is empty", remedy="Test it first, with {% if has(…) %}.")
