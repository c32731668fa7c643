"""What to call the players, cards, piles and figures of a real game, in the rulebook's language."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from designkit.rulebooks.edition import Edition, capital
from designkit.rulebooks.words import BLANK
from designkit.simulation.logs.game_log import Named, Note, Place
from designkit.text.markup import Span

Phrase = list[Span]

_MOST_NAMED = 3  # more designs than this are only counted
_NOUNS = {"discard": "discard pile"}
_PARTICIPLE = re.compile(r"\w{3,}ed|won|laid|kept|held|taken|spent|drawn|built|bought|lost|seen")


class GameNames:
    def __init__(self, edition: Edition, hidden: Collection[str]) -> None:
        self.edition, self._words, self._hidden = edition, edition.words, hidden
        self._designs = {design.name: design for design in edition.designs}

    def shows(self, place: Place) -> bool:
        return place.name not in self._hidden and place.name.partition(" ")[0] not in self._hidden

    def tells(self, note: Note) -> bool:
        """Numbers and words are told; flags, lists and remembered cards are the rules' own bookkeeping."""
        dull = note.text in ("", "True", "False") or ", " in note.text
        return self.shows(note.place) and note.kind == "text" and not dull

    def say(self, phrase: str, **blanks: Phrase) -> Phrase:
        parts, spans = BLANK.split(self._words(phrase)), []
        for index, part in enumerate(parts):
            if index % 2:
                spans += blanks.get(part, [Span(f"{{{part}}}")])
            else:  # an empty blank takes the space before it along
                empty = index + 1 < len(parts) and blanks.get(parts[index + 1]) == []
                spans.append(Span(part.rstrip() if empty else part))
        return spans

    def joined(self, phrases: Sequence[Phrase]) -> Phrase:
        joined: Phrase = []
        for index, phrase in enumerate(phrases):
            link = f" {self._words('and')} " if index == len(phrases) - 1 else ", "
            joined += [Span(link), *phrase] if index else phrase
        return joined

    def player(self, seat: int) -> Phrase:
        return [Span(self._words("Player {n}", n=seat).replace(" ", "\xa0"))]

    def cards(self, cards: Sequence[int | None]) -> Phrase:
        copies = Counter(card for card in cards if card is not None)
        if len(copies) > _MOST_NAMED or None in cards:
            return [Span(self.edition.so_many_cards(len(cards)))]
        names = []
        for card, count in copies.items():
            name = [span._replace(bold=True) for span in self.edition.name(self.edition.designs[card])]
            names.append([Span(f"{count}\xa0×\xa0"), *name] if count > 1 else name)
        return self.joined(names)

    def option(self, parts: Sequence[Named]) -> Phrase:
        return self.joined([self._named(part) for part in parts])

    def name(self, place: Place) -> str:
        """Of a pile or a figure."""
        stem, _, key = place.name.partition(" ")
        stem = stem.replace("_", " ")
        name = self._words.find(stem) or self._words(_NOUNS.get(stem, stem))
        if key[:1].isdigit():  # one of several in a list
            name = f"{name} {key}"
        elif key:
            name = self._words("{key} {name}", key=self._word(key), name=name)
        if place.on is not None:
            name += f" ({self.edition.label(self.edition.designs[place.on])})"
        return name

    def place(self, way: str, place: Place, seat: int | None) -> Phrase:
        """`from the deck`. A game may word the whole phrase, so that its article agrees with its noun."""
        if place.on is not None:
            return self.say("from {card}" if way == "from" else "onto {card}", card=self.cards([place.on]))
        whose = "the" if not place.seat else "their" if place.seat == seat else "{player}’s"
        player = self.player(place.seat) if place.seat else []
        whole = f"{way} {whose} {_NOUNS.get(place.name, place.name.replace('_', ' '))}"
        if self._words.find(whole):
            return self.say(whole, player=player)
        pile = self.name(place)
        if _PARTICIPLE.fullmatch(pile):  # "their won" is no English
            pile = self._words("{name} pile", name=pile)
        article = "" if whose == "the" and pile[-1:].isdigit() else f" {whose}"  # "from row 2"
        return self.say(f"{way}{article} {{pile}}", pile=[Span(pile)], player=player)

    def notes(self, notes: Sequence[Note], seat: int | None = None) -> Phrase:
        """`Coins: 3 · Suit: hearts`, or for a seat `Player 1’s coins: 3`."""
        told = []
        for note in filter(self.tells, notes):
            name = self.name(note.place)
            if seat:
                name = self._words("{player}’s {figure}", player=self.player(seat)[0].text, figure=name)
            told.append(f"{capital(name)}:\xa0{self._word(note.text)}")
        return [Span(" · ".join(told))] if told else []

    def _word(self, text: str) -> str:
        """A word of the rules' own. One that names a card is translated as the card is."""
        if re.fullmatch(r"-?\d+\.\d+", text):
            return f"{round(float(text), 2):.10g}"
        text = {"True": "yes", "False": "no"}.get(text, text)
        design = self._designs.get(text)
        return self.edition.label(design) if design else self._words(text)

    def _named(self, named: Named) -> Phrase:
        if named.kind in ("card", "hidden"):
            return self.cards([named.card if named.kind == "card" else None])
        if named.kind == "player" and named.seat:
            return self.player(named.seat)
        if named.kind == "pile":
            name = [Span(self.name(Place(named.text, named.seat, named.card)), bold=True)]
            return [*name, Span(" · "), *self.player(named.seat)] if named.seat else name
        return [Span(self._word(named.text), bold=True)]
