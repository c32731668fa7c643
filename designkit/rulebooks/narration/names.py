"""What to call the players, cards, piles and figures of a real game, in the rulebook's language."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from designkit.rulebooks.edition import Edition, capital
from designkit.rulebooks.words import BLANK
from designkit.simulation.logs.game_log import LoggedPlace, Named, Note, PileView
from designkit.simulation.logs.wording import needs_the_word_pile
from designkit.text.markup import Span

Phrase = list[Span]

IN_PLAY = "in_play"
_MOST_NAMED = 3  # more designs than this are only counted
_NOUNS = {"discard": "discard pile"}
_ARTICLE = re.compile(r"\b(el|al|del) (?=\{players?\})")
_PLURAL = re.compile(r"^\w*[^\Wsui]s\b|[^\Wsui]s$")
_WHEREABOUTS = ("space", "square", "position")


class GameNames:
    def __init__(self, edition: Edition, hidden: Collection[str], players: Sequence[str] = ()) -> None:
        self.edition, self._words, self._hidden = edition, edition.words, hidden
        self._players = players
        self._list_kinds = {
            "decks " + re.sub(r"\W", "_", cards.id): cards.kind for cards in edition.project.lists
        }
        self._designs = {design.name: design for design in edition.designs}

    def shows(self, place: LoggedPlace) -> bool:
        stem, _, key = place.name.partition(" ")
        return not {place.name, stem, key if stem == "decks" else stem} & set(self._hidden)

    def holds_components(self, pile: PileView) -> bool:
        return any(card is not None and self.edition.designs[card].kind != "card" for card in pile.cards)

    def is_deck(self, place: LoggedPlace | None) -> bool:
        """Whether it is a shared pile that is drawn from unseen."""
        return place is not None and (
            place == LoggedPlace("deck") or self._list_kinds.get(place.name) in ("card", "tile")
        )

    def is_supply(self, place: LoggedPlace | None) -> bool:
        """Whether it is the pile that a list of tokens or the like starts in."""
        return place is not None and self._list_kinds.get(place.name, "card") not in ("card", "tile")

    def tells(self, note: Note) -> bool:
        """Numbers and words are told; flags, lists and remembered cards are the rules' own bookkeeping."""
        dull = note.text in ("", "True", "False") or ", " in note.text
        return self.shows(note.place) and note.kind == "text" and not dull

    def say(self, phrase: str, **blanks: Phrase) -> Phrase:
        wording = self._words(phrase)
        if self._players:  # "el Jugador 1", but "Ana"
            wording = _ARTICLE.sub(lambda found: {"el": "", "al": "a ", "del": "de "}[found[1]], wording)
        parts, spans = BLANK.split(wording), []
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
        if self._players:
            return [Span(self._players[seat - 1])]
        return [Span(self._words("Player {n}", n=seat).replace(" ", "\xa0"))]

    def cards(self, cards: Sequence[int | None]) -> Phrase:
        copies = Counter(card for card in cards if card is not None)
        if len(copies) > _MOST_NAMED or None in cards:
            kinds = {self.edition.designs[card].kind for card in copies}
            return [Span(self._words.counted(len(cards), kinds.pop() if len(kinds) == 1 else "card"))]
        names = []
        for card, count in copies.items():
            name = [span._replace(bold=True) for span in self.edition.name(self.edition.designs[card])]
            design = self.edition.designs[card]
            if design.kind != "card" and not any(map(str.isalpha, design.name)):  # a coin called "5"
                name.append(Span(f" ({self._words(design.list_id)})"))
            names.append([Span(f"{count}\xa0×\xa0"), *name] if count > 1 else name)
        return self.joined(names)

    def option(self, parts: Sequence[Named]) -> Phrase:
        return self.joined([self._named(part) for part in parts])

    def name(self, place: LoggedPlace) -> str:
        """Of a pile or a figure."""
        stem, _, key = place.name.partition(" ")
        if kind := self._list_kinds.get(place.name):
            name = self._words(key.replace("_", " "))
            return self._words("{name} deck", name=name) if kind == "card" else name
        stem = stem.replace("_", " ")
        name = self._words.find(stem) or self._words(_NOUNS.get(stem, stem))
        if key[:1].isdigit():  # one of several in a list
            name = f"{name} {key}"
        elif key:
            name = self._words("{key} {name}", key=self._word(key), name=name)
        if place.on is not None:
            name += f" ({self.edition.label(self.edition.designs[place.on])})"
        return name

    def place(self, way: str, place: LoggedPlace, seat: int | None) -> Phrase:
        """`from the deck`. A game may word the whole phrase, so that its article agrees with its noun."""
        if place.on is not None:
            return self.say("from {card}" if way == "from" else "onto {card}", card=self.cards([place.on]))
        if self.is_supply(place):
            return self.say(f"{way} the supply")
        if place.name == IN_PLAY:
            return self.say("from play" if way == "from" else "into play")
        whose = "the" if not place.seat else "their" if place.seat == seat else "{player}’s"
        player = self.player(place.seat) if place.seat else []
        whole = f"{way} {whose} {_NOUNS.get(place.name, place.name.replace('_', ' '))}"
        if self._words.find(whole):
            return self.say(whole, player=player)
        pile = self.name(place)
        if needs_the_word_pile(pile):
            pile = self._words("{name} pile", name=pile)
        article = "" if whose == "the" and pile[-1:].isdigit() else f" {whose}"  # "from row 2"
        return self.say(f"{way}{article} {{pile}}", pile=[Span(pile)], player=player)

    def notes(self, notes: Sequence[Note]) -> Phrase:
        """`Coins: 3 · Suit: hearts`."""
        told = [
            f"{capital(self.name(note.place))}:\xa0{self._word(note.text)}"
            for note in notes
            if self.tells(note)
        ]
        return [Span(" · ".join(told))] if told else []

    def changes(self, notes: Sequence[Note]) -> list[Phrase]:
        """`Player 1’s coins are now 3 and the suit is now hearts`, in sentences of three at most."""
        told = []
        for note in notes:
            name, seat = self.name(note.place), note.place.seat
            blanks = {"player": self.player(seat or 1), "value": [Span(self._word(note.text), bold=True)]}
            if seat and note.place.name in _WHEREABOUTS and note.text.isdigit():
                told.append(self.say("{player} is now on {figure} {value}", figure=[Span(name)], **blanks))
                continue
            figure = self.say(
                "{player}’s {figure}" if seat else "the {figure}", figure=[Span(name)], **blanks
            )
            verb = "are" if _PLURAL.search(name) else "is"
            told.append(self.say(f"{{figure}} {verb} now {{value}}", figure=figure, **blanks))
        return [self.joined(told[start : start + 3]) for start in range(0, len(told), 3)]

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
            name = [Span(self.name(LoggedPlace(named.text, named.seat, named.card)), bold=True)]
            return [*name, Span(" · "), *self.player(named.seat)] if named.seat else name
        return [Span(self._word(named.text), bold=True)]
