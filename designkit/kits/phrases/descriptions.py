"""Reading the nouns of a sentence: which cards, which players, and how many."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from designkit.kits.phrases.effects import Amount, Description, Limit, Who
from designkit.kits.phrases.patterns import Slot, any_words, fits, pattern, whole_number
from designkit.kits.phrases.words import Words, stem, stems

PLAYERS = {
    "you": "[you|yourself|your hero]",
    "others": "[[each|every|all] [other player|opponent|enemy player]|everyone else|everybody else]",
    "everyone": "[[each|every|all|both] player|everyone|everybody] ((,) including [you|yourself])",
    "opponent": "[[an|1|target|any|a chosen] opponent|another player|any other player] (of your choice)",
    "anyone": "[a|1|target|any|a chosen] player (of your choice)",
    "next": "[(the) next player|the player [to|on] your left]",
    "previous": "[the previous player|the player [to|on] your right]",
    "them": "[that player|that opponent|they|them]",
}
_PLACES = {
    "hand": "hand",
    "deck": "[deck|library|draw pile]",
    "discard": "[discard pile|discard|graveyard]",
    "in_play": "[play|play area|board|battlefield|field|table|tableau|row|side]",
    "market": "[market|market row|trade row|center row|centre row|shop]",
    "won": "[tricks|won pile|score pile]",
    "supply": "supply",
    "trash": "trash (pile)",
}
_SIDES = {
    "own": "your (own)",
    "enemy": "[[your|an|the|target] [opponent|enemy]'s|another player's]",
    "": "(the)",
}
_DONE_TO = {
    "trashed": "trash",
    "scrapped": "trash",
    "discarded": "discard",
    "drawn": "draw",
    "gained": "gain",
}
_DONE_TO |= {"revealed": "reveal", "destroyed": "destroy", "chosen": "choos"}

# Each pattern adds its fields to those of the rest of the words. No field may be said twice.
_AROUND: list[tuple[str, dict[str, Any]]] = [
    ("[all|each|every] (of) (the) {rest}", {"count": None}),
    ("any number of {rest}", {"count": None, "optional": True}),
    ("up to {count} (of) {rest}", {"optional": True}),
    ("[another|a different] {rest}", {"count": 1, "other": True}),
    ("[target|any|any 1|any target|a target] {rest}", {"count": 1}),
    ("{count} (of) {rest}", {}),
    ("the top ({count}) {rest} [of|from] [your|the] [deck|library|draw pile]", {"top": True}),
    ("(the) other {rest}", {"other": True}),
    ("different {rest}", {"different": True}),
    ("[random {rest}|{rest} (chosen) at random]", {"random": True}),
    ("[your (own)|friendly|allied] {rest}", {"side": "own"}),
    ("{rest} (that) you [control|have in play]", {"side": "own", "places": ("in_play",)}),
    (
        "{rest} [in front of you|you have played|you played] (this turn)",
        {"side": "own", "places": ("in_play",)},
    ),
    ("{rest} (that) you (have) [won|took|taken]", {"side": "own", "places": ("won",)}),
    ("{rest} (that) you [have|own]", {"side": "own"}),
    ("[(the) enemy|opposing|[your|an] opponent's] {rest}", {"side": "enemy"}),
    ("{rest} [your|an] opponent controls", {"side": "enemy", "places": ("in_play",)}),
    ("{rest} [from|in|on] {where}", {}),
    ("{rest} [from|of] [it|them|among them]", {"among": "it"}),
    ("[(the) {among} {rest}|{rest} (you) {among} (this way)]", {}),
    ("{rest} [costing|that costs|with a cost of|with cost|of cost] {cost}", {}),
    ("{rest} with {limits}", {}),
    ("{rest} (,) [other than|except (for)] {without}", {}),
    ("{rest} of your choice", {}),
]
_RANGES = {
    "[up to|at most|no more than] {n} {unit}": (None, 0),
    "{n} {unit} or [less|fewer]": (None, 0),
    "{n} or [less|fewer] {unit}": (None, 0),
    "[less|fewer] than {n} {unit}": (None, -1),
    "at least {n} {unit}": (0, None),
    "{n} {unit} or more": (0, None),
    "{n} or more {unit}": (0, None),
    "more than {n} {unit}": (1, None),
    "(exactly) {n} {unit}": (0, 0),
}
_HEROES: dict[str, dict[str, Any]] = {
    "[you|yourself]": {"side": "own"},
    "[hero|player]": {},
    "[(your|the) opponent|the enemy]": {"side": "enemy"},
}
_HEROES_AND_CARDS: dict[str, dict[str, Any]] = {"[character|target]": {}, "enemy": {"side": "enemy"}}

Fields = dict[str, Any]


@dataclass(frozen=True)
class Catalogue:
    """What the words of one game's cards can refer to. Designs are given by their index."""

    cards: frozenset[int]
    terms: Mapping[Words, frozenset[int]]  # names, types and the kit's nouns, as stems
    places: Mapping[str, frozenset[int]]  # the designs that can lie in each
    columns: Mapping[Words, str]  # of numbers
    has_two_players: bool


class Descriptions:
    """Reads the nouns of one design's text."""

    def __init__(self, catalogue: Catalogue, own: int, alike: frozenset[int]) -> None:
        self._catalogue = catalogue
        self._own = own
        self._alike = alike
        self._read: dict[Words, Fields | None] = {}

    def describes(self, some: Words) -> bool:
        return self._fields(some) is not None

    def chosen(self, some: Words, places: tuple[str, ...], heroes: bool) -> Description | None:
        """What a verb acts on. It reaches these places, and the first of them unless another is named.

        Before the places, `own` keeps to the player's cards, and `named` leaves no place to go unsaid.
        """
        fields = self._fields(some)
        if fields and places[0] == "own":
            fields, places = {"side": "own"} | fields, places[1:]
        usual, places = tuple(places[0].split("+")), (*places[0].split("+"), *places[1:])
        if fields is None or fields.get("different") or (fields.get("heroes") and not heroes):
            return None
        if "count" not in fields and "among" not in fields:
            several = stem(some[-1]) != some[-1].casefold() and some[-1].endswith("s")
            if "side" not in fields or not (several if fields.get("designs") else fields.get("heroes")):
                return None  # "destroy enemy unit" does not say how many
        named = fields.get("places", places if "among" in fields else usual)
        if not set(named) <= set(places):
            return None
        cards = self._placed(fields, named)
        if cards is None or cards.among or cards.random or cards.top or cards.count is None:
            return cards
        unseen = ("hand" in named and cards.side == "enemy") or ("deck" in named and places[0] != "deck")
        return None if unseen else cards

    def counted(self, some: Words, scored: tuple[str, ...] = ()) -> Description | None:
        """What is counted or asked after. At scoring, `your deck` is every place that is scored."""
        fields = self._fields(some)
        if fields is None or fields.keys() & {"count", "random", "top", "heroes"}:
            return None
        if "among" in fields:
            return self._placed(fields, tuple(self._catalogue.places))
        if scored:
            is_everything = fields.get("places", ("deck",)) == ("deck",)
            return self._placed({"side": "own"} | fields, scored if is_everything else fields["places"])
        if not fields.keys() & {"side", "places"}:
            return None  # whose?
        return self._placed(fields, fields.get("places", ("in_play",)))

    def _placed(self, fields: Fields, places: tuple[str, ...]) -> Description | None:
        there = self._catalogue.places
        places = tuple(place for place in places if place in there)
        cards = replace(Description(**fields), places=places)
        if cards.side == "enemy" and places != ("in_play",) and not self._catalogue.has_two_players:
            return None  # which opponent's?
        designs = cards.designs & frozenset().union(*(there[place] for place in places))
        if not cards.side and not cards.among and not {"in_play", "market"} & set(places):
            cards = replace(cards, side="own")
        return replace(cards, designs=designs) if designs or (cards.heroes and not cards.designs) else None

    def amount(self, some: Words) -> int | Amount | None:
        if (number := whole_number(some)) is not None:
            return number
        for times, text in enumerate(("", "[twice|double] "), 1):
            if fits(text + "that [many|much]", some):
                return Amount(times=times)
        for found in pattern("the number of {cards}").match(some, lambda _, rest: self.counted(rest)):
            return Amount(found["cards"])
        for among, text in (("it", "[its|that card's]"), ("this", "this (card|unit|minion|creature)'s")):
            for found in pattern(text + " {column}").match(some, self._column):
                return Amount(self.counted((among,)), found["column"])
        return None

    def _column(self, slot: Slot, some: Words) -> str | None:
        return self._catalogue.columns.get(stems(some))

    def _fields(self, some: Words) -> Fields | None:
        if some not in self._read:
            self._read[some] = next(self._readings(some), None) if some else None
        return self._read[some]

    def _readings(self, some: Words) -> Iterator[Fields]:
        every = self._catalogue.cards
        if designs := self._kind(some):
            yield {"designs": designs}
        for table, cards in ((_HEROES, frozenset[int]()), (_HEROES_AND_CARDS, every)):
            yield from (
                {"heroes": True, "designs": cards} | table[text] for text in table if fits(text, some)
            )
        if fits("[it|them|the (other) [rest|other]]", some):
            yield {"designs": every, "among": "it" if len(some) == 1 else "rest"}
        if some[0].isdigit() and (count := whole_number(some)):  # "put one into your hand"
            yield {"designs": every, "among": "it", "count": count}
        if fits("[this|itself]", some):
            yield {"designs": frozenset([self._own]), "among": "this"}
        for found in pattern("[this|that|those] {kind}").match(some, lambda _, rest: self._kind(rest)):
            is_this = stem(some[0]) == stem("this")
            yield {
                "designs": found["kind"] & {self._own} if is_this else every,
                "among": "this" if is_this else "it",
            }
        if stem(some[0]) == "your" and (where := self._where(some)) and "side" in where:
            yield {"designs": every, "count": None} | where  # "your hand"
        for text, said in _AROUND:
            for found in pattern(text).match(some, self._slot):
                if (fields := _joined(found.pop("rest"), said, found)) is not None:
                    yield fields
        for found in pattern("{kind} or {hero}").match(some, lambda _, rest: self._fields(rest)):
            if sorted(map(sorted, found.values())) == [["designs"], ["designs", "heroes"]]:
                yield {"designs": found["kind"]["designs"] | found["hero"]["designs"], "heroes": True}

    def _slot(self, slot: Slot, some: Words) -> Any:
        match slot.name:
            case "rest":
                return self._fields(some)
            case "count":
                return self.amount(some) if len(some) < 4 else None
            case "where":
                return self._where(some)
            case "among":
                return _DONE_TO.get(" ".join(some).casefold())
            case "without":
                return self._kind(some)
            case "cost":
                return self._cost(some)
        return self._limit(some)

    def _where(self, some: Words) -> Fields | None:
        for side, whose in _SIDES.items():
            for found in pattern(whose + " {first} (or (from|in) (your) {second})").match(some, _place):
                return {"places": tuple(found.values())} | ({"side": side} if side else {})
        return None

    def _cost(self, some: Words) -> tuple[Limit, ...] | None:
        for found in pattern("{range} more (than {card})").match(some, any_words):
            card = self._fields(found.get("card", ("it",))) or {}
            if card.get("among") and "count" not in card and (limit := self._cost(found["range"])):
                return (replace(limit[0], above=card["among"]),)
        for low, high, _ in ranges(some, "(coins|mana)"):
            return (Limit("cost", low, high),) if ("cost",) in self._catalogue.columns else None
        return None

    def _limit(self, some: Words) -> tuple[Limit, ...] | None:
        for found in pattern("(an) {column} (of) {range}").match(some, any_words):
            if column := self._catalogue.columns.get(stems(found["column"])):
                for low, high, _ in ranges(found["range"], ""):
                    return (Limit(column, low, high),)
        for low, high, unit in ranges(some, "{unit}"):
            if column := self._catalogue.columns.get(stems(unit)):
                return (Limit(column, low, high),)
        return None

    def _kind(self, some: Words) -> frozenset[int] | None:
        """`Silver`, `non-Victory cards`, `Action or Treasure card`, `1/1 Wolf`."""
        plain, catalogue = stems(some), self._catalogue
        if plain in catalogue.terms:
            return catalogue.terms[plain]
        if plain in (("card",), (stem("these"),)):
            return catalogue.cards if plain == ("card",) else self._alike
        for at, word in enumerate(plain):
            if word in ("or", ","):
                after = some[at + 1 :]
                while after and stem(after[0]) in ("or", "a"):
                    after = after[1:]
                first, others = self._kind(some[:at]), self._kind(after)
                is_list = word == "or" or "or" in plain[at:]
                return first | others if first and others and is_list else None
        negated = plain[:1] == ("non",)
        for end in range(len(plain) - 1, negated, -1):
            if (first := catalogue.terms.get(plain[negated:end])) and (rest := self._kind(some[end:])):
                return rest - first if negated else rest & first
        return None


def _place(slot: Slot, some: Words) -> str | None:
    return next((place for place, text in _PLACES.items() if fits(text, some)), None)


def _joined(rest: Fields, said: Fields, found: Fields) -> Fields | None:
    more: Fields = said | found.pop("where", {}) | found
    if "cost" in more:
        more["limits"] = more.pop("cost")
    if "top" in more:
        more = {"count": 1, "places": ("deck",)} | more
    if "without" in more:
        rest = rest | {"designs": rest["designs"] - more.pop("without")}
    if rest.get("among") in ("it", "rest") and more.get("count", 0) is None:  # "all of them"
        return rest | more
    if any(key == "count" or rest[key] != more[key] for key in rest.keys() & more.keys()):
        return None
    return rest | more


def ranges(some: Words, unit: str) -> Iterator[tuple[int | None, int | None, Words]]:
    """`3 or more Fish` as its two ends and the words that are left. `unit` is their pattern."""

    def read(slot: Slot, part: Words) -> Any:
        return whole_number(part) if slot.name == "n" else part

    for text, ends in _RANGES.items():
        for found in pattern(text.replace("{unit}", unit)).match(some, read):
            low, high = (None if end is None else found["n"] + end for end in ends)
            yield low, high, found.get("unit", ())


def who(some: Words) -> Who | None:
    if fits("[your|the] [opponent|enemy]", some) or fits("[opponent|the enemy hero]", some):
        return Who("others" if some[-1].endswith("s") else "opponent")
    return next((Who(name) for name, text in PLAYERS.items() if fits(text, some)), None)
