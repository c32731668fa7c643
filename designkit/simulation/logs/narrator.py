"""The one wording of events, in any language. The terminal, the table and the rulebook all use it."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Literal, NamedTuple

from designkit.engine import CardDesign
from designkit.engine.events import UNNAMED, Answered, Chance, Event, Said, Shown, Shuffled
from designkit.engine.places import Place, Record, Seat, SeenCard, Value
from designkit.project import Design
from designkit.project.translations import BLANK, Words, capital
from designkit.simulation.logs.deeds import Move, is_hand, is_pass, parts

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


def pile_name(name: str, words: Words) -> str:
    """A pile named `won` is "their won pile"."""
    return words("{name} pile", name=name) if _PARTICIPLE.fullmatch(name) else name


def plain(phrase: Phrase) -> str:
    return "".join(word.text for word in phrase)


def _out_of_hand(move: Move) -> str:
    target = move.target
    if target is None or target is UNNAMED:
        return "sets {cards} aside"
    if is_hand(target):
        return "gives {cards} to {player}"
    if target.name == "discard" and move.verb not in ("play", "cast"):
        is_discarded = move.verb == "discard" or target.seat == move.seat
        return "discards {cards}" if is_discarded else "puts {cards} on the discard pile"
    is_meant = move.verb or target.seat == move.seat or target.name == IN_PLAY  # and not a payment
    is_play = is_meant and move.face_up and move.verb not in ("discard", "trash", "pay")
    return "plays {cards} {target}" if is_play else "moves {cards} {source} {target}"


class Narrator:
    """`names` are those of the designs in the language of `words`, and `players` those of the seats."""

    most_named = 3  # more designs than this are only counted
    reader: int | None = None  # the seat that is spoken to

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
        return self.opened(self.by(seat, deed) if seat else deed)

    def by(self, seat: int, deed: Phrase) -> Phrase:
        return self.say("{player} {deeds}", player=self.player(seat), deeds=deed)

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
                return None, self.filled(self.words(event.text), map(self.value, event.values), {})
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
            "whose": [Word("your" if pile.seat == self.reader else self.words("their"))],
            "pile": [Word("pile" if pile is UNNAMED else self._pile(pile))],
        }

    def _way(self, move: Move) -> str:
        """Which of our phrases tells a move."""
        seat, source, target = move.seat, move.source, move.target
        if source is target:
            return "moves {cards} within {whose} {pile}" if seat else "the {pile} is rearranged: {cards}"
        if seat is None:
            return "{cards} go {source} {target}" if move.cards[1:] else "{cards} goes {source} {target}"
        if self.is_supply(target):
            return "returns {cards} {target}"
        if is_hand(source, seat):
            return _out_of_hand(move)
        if move.verb == "buy":
            return "buys {cards}"
        is_drawn = source and self.is_deck(source) and source.seat in (None, seat)
        if is_hand(target, seat) or self.is_supply(source):
            return "draws {cards} {source}" if is_drawn else "takes {cards} {source}"
        if not target or target.seat != seat:
            return "moves {cards} {source} {target}"
        if is_drawn and target.name == IN_PLAY and move.face_up:
            return "turns over {cards}"
        is_own = source and source.seat == seat
        return "moves {cards} {source} {target}" if is_own else "takes {cards} {source} {target}"

    def _chance(self, event: Chance) -> Phrase:
        outcome, bounds = self.value(event.outcome), (0, 1) if event.method == "random" else event.arguments
        if event.method == "roll":
            phrase = "the dice show {0}" if isinstance(event.outcome, tuple) else "a {1}-sided die shows {0}"
            return self.say(phrase, outcome, *map(self.value, bounds))
        if event.method == "shuffle":
            is_long = len(parts(event.outcome)) > self.most_named
            return self.say("a list is shuffled" if is_long else "chance gives the order {0}", outcome)
        if event.method in ("random", "randint", "uniform") and len(bounds) == 2:
            return self.say("chance picks {0}, from {1} to {2}", outcome, *map(self.value, bounds))
        return self.say("chance picks {0}", outcome)

    # Phrases

    def say(self, phrase: str, *values: Phrase, **blanks: Phrase) -> Phrase:
        """One of our own phrases."""
        return self.filled(self.words(phrase), values, blanks)

    def filled(self, wording: str, values: Iterable[Phrase], named: Mapping[str, Phrase]) -> Phrase:
        """The values fill each `{}` in turn, or `{0}` and `{1}`. Any other blank stays as it was typed."""
        blanks = {**named, **{str(index): value for index, value in enumerate(values)}}
        *pieces, last = BLANK.split(wording)
        phrase, numbers = [], map(str, count())
        for text, name in zip(pieces[::2], pieces[1::2], strict=True):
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
        if self._players:
            return [Word(self._players[seat - 1], seat=seat)]
        return [Word(self.words("Player {n}", n=seat).replace(" ", "\xa0"), seat=seat)]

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
        if None in cards:
            names.append([Word(self.words("{n} more", n=cards.count(None)))])
        return self.joined(names)

    def value(self, value: Value) -> Phrase:
        """An option, a figure, or what fills a blank."""
        match value:
            case SeenCard():
                return self.cards([value.design])
            case Seat():
                return self.player(value.number)
            case Place(seat=int(seat)):
                name = [Word(self.name(value), style="value")]
                return self.say("{player}’s {figure}", player=self.player(seat), figure=name)
            case Place():
                return [Word(self.name(value), style="value")]
            case Record(place=Place()):
                return self.value(value.place)
            case Record():
                fields = [[*self.value(key), Word(" "), *self.value(part)] for key, part in value.fields]
                return self.joined([self.value(value.name.replace("_", " "))] * bool(value.name) + fields)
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
        if stem == "secret" and key:
            name = f"{name} {self.word(key)}"
        elif key[:1].isdigit():  # one of several in a list
            name = f"{singular(name) if self.words.is_english else name} {key}"
        elif key:
            name = self.words("{key} {name}", key=self.word(key), name=name)
        return f"{name} ({plain(self.cards([place.on.design]))})" if place.on else name

    def _pile(self, place: Place) -> str:
        """The supply of one card needs no further name."""
        is_supply = len(place.path) > 1 and self.is_card_name(place.path[-1])
        name = self.name(place.parent if is_supply and place.parent else place)
        return pile_name(name, self.words)

    def place(self, way: str, place: Place, seat: int | None) -> Phrase:
        """`from the deck`. A game may word the whole phrase, so that its article agrees with its noun."""
        if place.on:
            card = self.cards([place.on.design])
            return self.say("from {card}" if way == "from" else "onto {card}", card=card)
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

    def is_card_name(self, word: object) -> bool:
        return word in self._card_names

    def is_deck(self, place: Place | None) -> bool:
        """Whether it is a pile that is drawn from unseen."""
        return bool(place and (place.name == "deck" or self._list_kinds.get(place.name) in ("card", "tile")))

    def is_supply(self, place: Place | None) -> bool:
        """Whether it is the pile that a list of tokens or the like starts in."""
        return place is not None and self._list_kinds.get(place.name, "card") not in ("card", "tile")
