"""The narrator of a real game, in the rulebook's language and type."""

import re
from collections.abc import Collection, Mapping, Sequence

from designkit.engine.places import Place, SeenPile, Value
from designkit.project.kit_terms import KitTerms
from designkit.project.translations import capital
from designkit.rulebooks.edition import Edition
from designkit.simulation.logs.narrator import Narrator, Phrase, Word
from designkit.text.markup import Span

_PLURAL = re.compile(r"^\w*[^\Wsui]s\b|[^\Wsui]s$")
_WHEREABOUTS = ("space", "square", "position")


class BookNarrator(Narrator):
    def __init__(self, edition: Edition, hidden: Collection[str], players: Sequence[str] = ()) -> None:
        super().__init__(edition.designs, [*map(edition.label, edition.designs)], edition.words, players)
        self.edition, self._hidden = edition, hidden
        self._own_nouns = KitTerms(edition.project).own_nouns() if edition.words.is_english else {}

    def name(self, place: Place) -> str:
        return self._own_nouns.get(place.name) or super().name(place)

    def spans(self, phrase: Phrase) -> list[Span]:
        spans = []
        for word in phrase:
            if word.card is None:
                spans.append(Span(word.text, bold=word.style == "value", italic=word.style == "question"))
            else:
                spans += [
                    each._replace(bold=True) for each in self.edition.name(self.edition.designs[word.card])
                ]
        return spans

    def shows(self, place: Place) -> bool:
        stem, _, key = place.name.partition(" ")
        return not {place.name, stem, key if stem == "decks" else stem} & set(self._hidden)

    def holds_components(self, pile: SeenPile) -> bool:
        return any(card is not None and self.designs[card].kind != "card" for card in pile.cards)

    def tells(self, place: Place, value: Value) -> bool:
        """Numbers and words are told; flags, lists and remembered cards are the rules' own bookkeeping."""
        return self.shows(place) and type(value) in (int, float, str) and value != ""

    def notes(self, values: Mapping[Place, Value], seat: int | None) -> list[Span]:
        """`Coins: 3 · Suit: hearts`."""
        told = [
            f"{capital(self.name(place))}:\xa0{self.word(value)}"
            for place, value in values.items()
            if place.seat == seat and self.tells(place, value)
        ]
        return [Span(" · ".join(told))] if told else []

    def now(self, place: Place, value: Value) -> Phrase:
        """`Player 1’s coins are now 3`."""
        name, seat = self.name(place), place.seat
        blanks = {"player": self.player(seat or 1), "value": self.value(value)}
        if seat and place.name in _WHEREABOUTS and isinstance(value, int):
            return self.say("{player} is now on {figure} {value}", figure=[Word(name)], **blanks)
        if place.on and place.name.startswith("current_"):  # of a figure that is printed on the card
            printed = place.name.removeprefix("current_")
            name = self._own_nouns.get(printed) or self.words(printed.replace("_", " "))
            seat, blanks["player"] = seat or 1, self.cards([place.on.design])
        figure = self.say("{player}’s {figure}" if seat else "the {figure}", figure=[Word(name)], **blanks)
        verb = "are" if _PLURAL.search(name) else "is"
        return self.say(f"{{figure}} {verb} now {{value}}", figure=figure, **blanks)
