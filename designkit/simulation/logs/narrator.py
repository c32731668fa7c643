"""The one wording of events, in any language. The terminal, the table and the rulebook all use it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Literal, NamedTuple

from designkit.engine import CardDesign
from designkit.engine.events import UNNAMED, Answered, Chance, Event, Said, Shown, Shuffled
from designkit.engine.places import Place, Record, Seat, SeenCard, Value
from designkit.project import Design
from designkit.project.translations import BLANK, Words, capital
from designkit.simulation.logs.deeds import Move, is_hand, is_pass

IN_PLAY = "in_play"
_NOUNS = {"discard": "discard pile"}
_PARTICIPLE = re.compile(r"\w{3,}(ed|ing)|won|laid|kept|held|taken|spent|drawn|built|bought|lost|seen")
_ARTICLE = re.compile(r"\b([Ee]l|[Aa]l|[Dd]el) $")
_WITHOUT_ARTICLE = {"el": "", "al": "a ", "del": "de "}


class Word(NamedTuple):
    text: str
    card: int | None = None  # the design that it names
    seat: int | None = None  # or the player
    style: Literal["", "value", "question"] = ""


Phrase = list[Word]


def singular(word: str) -> str:
    return word[:-1] if re.search(r"\w[^sui]s$", word) and not word.endswith("ies") else word


def plain(phrase: Phrase) -> str:
    return "".join(word.text for word in phrase)


class Narrator:
    """`names` are those of the designs in the language of `words`, and `players` those of the seats."""

    most_named = 3  # more designs than this are only counted
    reader: int | None = None  # the seat that is spoken to
    rewordings: Mapping[str, str] = {}  # of our phrases

    def __init__(
        self,
        designs: Sequence[Design | CardDesign],
        names: Sequence[str],
        words: Words,
        players: Sequence[str] = (),
    ) -> None:
        self.designs, self.names, self.words, self._players = designs, names, words, players
        self._list_kinds = {"decks " + re.sub(r"\W", "_", each.list_id): each.kind for each in designs}
        self._card_names = {design.name: name for design, name in zip(designs, names, strict=True)}

    # Events

    def sentence(self, event: Event) -> Phrase:
        """Without its full stop."""
        seat, deed = self.deed(event)
        return self.opened(
            self.say("{player} {deeds}", player=self.player(seat), deeds=deed) if seat else deed
        )

    def deed(self, event: Event) -> tuple[int | None, Phrase]:
        """Who does it, and what they do; or None, and what happens."""
        match event:
            case Move():
                return event.seat, self._move(event)
            case Answered() if is_pass(event):
                return event.seat, self.say("passes")
            case Answered(answer=Seat()):
                return event.seat, self.say("chooses {player}", player=self.value(event.answer))
            case Answered():
                return event.seat, self.say("chooses {answer}", answer=self.value(event.answer))
            case Shown():
                return event.seat, self.say("looks at {cards}", cards=self.cards(event.cards))
            case Shuffled(pile=pile):
                phrase = "shuffles {whose} {pile}" if pile.seat else "the {pile} is shuffled"
                return pile.seat, self.say(phrase, **self._about_pile(pile))
            case Chance():
                return None, self._chance(event)
            case Said():
                blanks = {str(index): self.value(value) for index, value in enumerate(event.values)}
                return None, self._filled(self.words(event.text), blanks)
        raise TypeError(f"{event} is no deed")

    def _move(self, move: Move) -> Phrase:
        seat, source, target = move.seat, move.source, move.target
        is_restock = self.is_deck(target) and len(move.cards) > 3
        blanks = {
            "cards": self.cards([None] * len(move.cards) if is_restock else move.cards),
            "source": self.place("from", source, seat) if source else [],
            "target": self.place("to", target, seat) if target else self.say("out of play"),
        }
        phrase = self._way(move)
        if source and source is target:
            blanks |= self._about_pile(source)
        if target and target.seat:
            blanks["player"] = self.player(target.seat)
        if phrase.startswith("plays") and target and target.name in (IN_PLAY, "discard"):
            blanks["target"] = []
        return self.say(phrase, **blanks)

    def _about_pile(self, pile: Place) -> dict[str, Phrase]:
        return {
            "whose": [Word("your" if pile.seat == self.reader else "their")],
            "pile": [Word("pile" if pile is UNNAMED else self._pile(pile))],
            "source": self.place("from", pile, pile.seat),
        }

    def _way(self, move: Move) -> str:
        """Which of our phrases tells a move."""
        seat, source, target = move.seat, move.source, move.target
        if source is target:
            return "moves {cards} within {whose} {pile}" if seat else "the {pile} is rearranged: {cards}"
        if seat is None:
            return (
                "{cards} goes {source} {target}" if len(move.cards) == 1 else "{cards} go {source} {target}"
            )
        if self.is_supply(target):
            return "returns {cards} {target}"
        if is_hand(source, seat):
            if target is None or target is UNNAMED:
                return "sets {cards} aside"
            if is_hand(target):
                return "gives {cards} to {player}"
            if target.name != "discard":
                is_meant = move.verb or target.seat == seat or target.name == IN_PLAY  # and not a payment
                is_play = is_meant and move.face_up and move.verb not in ("discard", "trash", "pay")
                return "plays {cards} {target}" if is_play else "moves {cards} {source} {target}"
            if move.verb in ("play", "cast"):
                return "plays {cards} {target}"
            is_discarded = move.verb == "discard" or target.seat == seat
            return "discards {cards}" if is_discarded else "puts {cards} on the discard pile"
        if move.verb == "buy":
            return "buys {cards}"
        if source and self.is_deck(source) and source.seat in (None, seat) and target and target.seat == seat:
            if is_hand(target):
                return "draws {cards} {source}"
            if target.name == IN_PLAY and move.face_up:
                return "turns over {cards}"
        if is_hand(target, seat) or self.is_supply(source):
            return "takes {cards} {source}"
        is_gain = target and target.seat == seat != (source and source.seat)
        return "takes {cards} {source} {target}" if is_gain else "moves {cards} {source} {target}"

    def _chance(self, event: Chance) -> Phrase:
        outcome = self.value(event.outcome)
        if event.method == "shuffle":
            is_short = isinstance(event.outcome, tuple) and len(event.outcome) <= self.most_named
            return (
                self.say("chance gives the order {outcome}", outcome=outcome)
                if is_short
                else self.say("a list is shuffled")
            )
        if bounds := {"randint": event.arguments, "uniform": event.arguments, "random": (0, 1)}.get(
            event.method
        ):
            low, high = self.value(bounds[0]), self.value(bounds[-1])
            return self.say(
                "chance picks {outcome}, from {low} to {high}", outcome=outcome, low=low, high=high
            )
        return self.say("chance picks {outcome}", outcome=outcome)

    # Phrases

    def say(self, phrase: str, **blanks: Phrase) -> Phrase:
        return self._filled(self.rewordings.get(phrase) or self.words(phrase), blanks)

    def _filled(self, wording: str, blanks: Mapping[str, Phrase]) -> Phrase:
        """`{}` is the next of the blanks `0`, `1`, …. One that nothing fills stays as it was typed."""
        *parts, last = BLANK.split(wording)
        phrase, numbers = [], map(str, count())
        for text, name in zip(parts[::2], parts[1::2], strict=True):
            filling = blanks.get(name or next(numbers), [Word(f"{{{name}}}")])
            if not filling:
                text = text.rstrip()
            elif filling[0].seat and self._players:  # "el Jugador 1", but "Ana"
                text = _ARTICLE.sub(lambda found: _WITHOUT_ARTICLE[found[1].lower()], text)
            phrase += [Word(text), *filling]
        return [word for word in (*phrase, Word(last)) if word.text]

    def opened(self, phrase: Phrase) -> Phrase:
        """With a capital, unless it begins with a name that is spelt otherwise."""
        is_name = not phrase or phrase[0].card is not None or phrase[0].style == "value"
        return phrase if is_name else [phrase[0]._replace(text=capital(phrase[0].text)), *phrase[1:]]

    def joined(self, phrases: Sequence[Phrase]) -> Phrase:
        joined: Phrase = []
        for index, phrase in enumerate(phrases):
            link = f" {self.words('and')} " if index == len(phrases) - 1 else ", "
            joined += [Word(link), *phrase] if index else phrase
        return joined

    # Things

    def player(self, seat: int) -> Phrase:
        name = (
            self._players[seat - 1]
            if self._players
            else self.words("Player {n}", n=seat).replace(" ", "\xa0")
        )
        return [Word(name, seat=seat)]

    def cards(self, cards: Sequence[int | None]) -> Phrase:
        copies = Counter(card for card in cards if card is not None)
        if not copies and len(cards) == 1:
            return self.say("a card")
        if not copies or len(copies) > self.most_named:
            kinds = {self.designs[card].kind for card in copies}
            return [Word(self.words.counted(len(cards), kinds.pop() if len(kinds) == 1 else "card"))]
        names = []
        for card, n in copies.items():
            name, design = [Word(self.names[card], card)], self.designs[card]
            if design.kind != "card" and not any(map(str.isalpha, design.name)):  # a coin called "5"
                name.append(Word(f" ({self.words(design.list_id)})"))
            names.append([Word(f"{n}\xa0×\xa0"), *name] if n > 1 else name)
        return self.joined(
            names + ([[Word(self.words("{n} more", n=cards.count(None)))]] if None in cards else [])
        )

    def value(self, value: Value) -> Phrase:
        """An option, a figure, or what fills a blank."""
        match value:
            case SeenCard():
                return self.cards([value.design])
            case Seat():
                return self.player(value.number)
            case Place():
                name = [Word(self.name(value), style="value")]
                return (
                    self.say("{player}’s {figure}", player=self.player(value.seat), figure=name)
                    if value.seat
                    else name
                )
            case Record(place=Place()):
                return self.value(value.place)
            case Record():
                fields = [[*self.value(key), Word(" "), *self.value(part)] for key, part in value.fields]
                name = [Word(self.word(value.name.replace("_", " ")), style="value")] if value.name else []
                return (
                    [*name, Word(" ("), *self.joined(fields), Word(")")]
                    if name and fields
                    else name or self.joined(fields)
                )
            case (_, *_):
                return self.joined([self.value(part) for part in value])
            case None | ():
                return self.say("nothing")
        return [Word(self.word(value), style="value")]

    def word(self, value: object) -> str:
        """A word or number of the rules' own. One that names a card is translated as the card is."""
        if isinstance(value, float):
            return f"{round(value, 2):.10g}"
        text = ("yes" if value else "no") if isinstance(value, bool) else str(value)
        return self._card_names.get(text) or self.words(text)

    def name(self, place: Place) -> str:
        """Of a pile or a figure."""
        stem, _, key = place.name.partition(" ")
        if place is UNNAMED:
            return self.words(place.name)
        if kind := self._list_kinds.get(place.name):
            name = self.words(key.replace("_", " "))
            return self.words("{name} deck", name=name) if kind == "card" else name
        stem = stem.replace("_", " ")
        name = self.words.find(stem) or self.words(_NOUNS.get(stem, stem))
        if key[:1].isdigit():  # one of several in a list
            name = f"{singular(name) if self.words.is_english else name} {key}"
        elif key:
            name = self.words("{key} {name}", key=self.word(key), name=name)
        return f"{name} ({plain(self.cards([place.on.design]))})" if place.on else name

    def _pile(self, place: Place) -> str:
        """A pile named `won` is "their won pile", and the supply of one card needs no further name."""
        name = self.name(
            place.parent if place.parent and place.path[1:] and place.path[-1] in self._card_names else place
        )
        return self.words("{name} pile", name=name) if _PARTICIPLE.fullmatch(name) else name

    def place(self, way: str, place: Place, seat: int | None) -> Phrase:
        """`from the deck`. A game may word the whole phrase, so that its article agrees with its noun."""
        if place.on:
            return self.say(
                "from {card}" if way == "from" else "onto {card}", card=self.cards([place.on.design])
            )
        if self.is_supply(place):
            return self.say(f"{way} the supply")
        if place.name == IN_PLAY and (way == "from" or place.seat in (None, seat)):
            return self.say("from play" if way == "from" else "into play")
        whose = "the" if not place.seat else "their" if place.seat == seat != self.reader else "{player}’s"
        player = self.player(place.seat) if place.seat else []
        whole = f"{way} {whose} {_NOUNS.get(place.name, place.name.replace('_', ' '))}"
        if self.words.find(whole):
            return self.say(whole, player=player)
        pile = self.words("cards in play") if place.name == IN_PLAY else self._pile(place)
        is_bare = place is UNNAMED or (whose == "the" and pile[-1:].isdigit())  # "from row 2"
        return self.say(
            f"{way} {{pile}}" if is_bare else f"{way} {whose} {{pile}}", pile=[Word(pile)], player=player
        )

    def is_deck(self, place: Place | None) -> bool:
        """Whether it is a pile that is drawn from unseen."""
        return place is not None and (
            place.name == "deck" or self._list_kinds.get(place.name) in ("card", "tile")
        )

    def is_supply(self, place: Place | None) -> bool:
        """Whether it is the pile that a list of tokens or the like starts in."""
        return place is not None and self._list_kinds.get(place.name, "card") not in ("card", "tile")
