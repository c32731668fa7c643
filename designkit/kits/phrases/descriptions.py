"""Reading the nouns of a sentence: which cards, which players, and how many."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

from designkit.kits.phrases.effects import Amount, Description, Limit, Who
from designkit.kits.phrases.patterns import Slot, any_words, fits, pattern, whole_number
from designkit.kits.phrases.words import Words, is_plural, stem, stems
from designkit.project.kits import KitVerb

PLAYERS = {
    "you": "[you|yourself|your hero]",
    "others": "[[each|every|all] [other player|opponent|enemy player]|everyone else|everybody else]",
    "everyone": "[[each|every|all|both] player|everyone|everybody] ((,) including [you|yourself])",
    "opponent": "[[an|1|target|any|a chosen] opponent|another player|any other player] (of your choice)",
    "anyone": "[a|1|target|any|a chosen] player (of your choice)",
    "next": "(the) next player",
    "previous": "(the) previous player",
    "left": "the player [to|on] your left",
    "right": "the player [to|on] your right",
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
_DONE_TO |= {"revealed": "reveal", "destroyed": "destroy", "chosen": "choose"}

# Each pattern adds its fields to those of the rest of the words. No field may be said twice.
_AROUND: list[tuple[str, dict[str, Any]]] = [
    ("[all|each|every] (of) (the) {rest}", {"count": None}),
    ("any number of {rest}", {"count": None, "optional": True}),
    ("up to {count} (of) {rest}", {"optional": True}),
    ("[another|a different] {rest}", {"count": 1, "other": "this"}),
    ("[target|any|any 1|any target|a target] {single}", {"count": 1}),
    ("{count} (of) {rest}", {}),
    ("the top ({count}) {plain} [of|from] [your|the] [deck|library|draw pile]", {"top": True}),
    ("(the) other {rest}", {"other": "this"}),
    ("different {rest}", {"different": "name"}),
    ("[random {rest}|{rest} (chosen) at random]", {"random": True}),
    ("[your (own)|friendly|allied] {rest}", {"side": "own"}),
    ("{rest} (that) you [control|have in play]", {"side": "own", "places": ("in_play",)}),
    ("{rest} in front of you", {"side": "own", "places": ("in_play",)}),
    ("{rest} (that) you (have) [won|took|taken]", {"side": "own", "places": ("won",)}),
    ("{rest} (that) you [have|own]", {"side": "own"}),
    ("{rest} (that) [your|an] opponent has", {"side": "enemy"}),
    ("{rest} (that) [your opponents|you don't] control", {"side": "enemy", "places": ("in_play",)}),
    ("[(the) enemy|opposing|[your|an] opponent's] {rest}", {"side": "enemy"}),
    ("{rest} [your|an] opponent controls", {"side": "enemy", "places": ("in_play",)}),
    ("{rest} [from|in|on] {where}", {}),
    ("{state} {rest}", {}),
    ("{rest} [with|that has] {keyword}", {}),
    ("{rest} without {lacking}", {}),
    ("{rest} [of|with] [[this|this card's] {shared}|the same {shared} as this (card)]", {}),
    ("{rest} [from|of|from among|among] them", {"among": "them"}),
    ("[(the) {among} {rest}|{rest} (you) {among} (this way)]", {}),
    ("{rest} [costing|that costs|with a cost of|with cost|of cost] {cost}", {}),
    ("{rest} [with|that has] {limits}", {}),
    ("{rest} (,) [other than|except (for)] {without}", {}),
    ("{rest} of your choice", {}),
]
_RANGES = {
    "[up to|at most|no more than] {n} {unit}": (None, 0),
    "{n} {unit} or [less|fewer|lower]": (None, 0),
    "{n} or [less|fewer] {unit}": (None, 0),
    "[less|fewer] than {n} {unit}": (None, -1),
    "at least {n} {unit}": (0, None),
    "{n} {unit} or [more|greater|higher]": (0, None),
    "{n} or more {unit}": (0, None),
    "more than {n} {unit}": (1, None),
    "(exactly) {n} {unit}": (0, 0),
}
_SHARED = {"suit": "suit", "colour": "suit", "rank": "rank", "number": "rank", "faction": "faction"}
_SHARED |= {"type": "type"}
_PLURALS_WITHOUT_S = ("fish", "folk", "undead", "sheep", "deer", "men", "mice", "people")
_EARLIER = {
    "it": "it",
    "them": "them",
    "rest": "the [rest (of them)|other (cards)|remaining cards]",
    "same": "the same cards",
}
_HEROES: dict[str, dict[str, Any]] = {
    "[you|yourself]": {"side": "own"},
    "[hero|player]": {},
    "[(your|the) opponent|the enemy]": {"side": "enemy"},
}
_HEROES_AND_CARDS: dict[str, dict[str, Any]] = {"[character|target]": {}, "enemy": {"side": "enemy"}}

WORDINGS = (
    *PLAYERS.values(),
    *_PLACES.values(),
    *(text for text, _ in _AROUND),
    *_RANGES,
    *_HEROES,
    *_DONE_TO,
)

Fields = dict[str, Any]


@dataclass(frozen=True)
class Catalogue:
    """What the words of one game's cards can refer to. Designs are given by their index."""

    cards: frozenset[int]
    terms: Mapping[Words, frozenset[int]]  # names, types and the kit's nouns, as stems
    places: Mapping[str, frozenset[int]]  # the designs that can lie in each
    columns: Mapping[Words, str]  # of numbers
    keywords: Mapping[str, tuple[Sequence[str], frozenset[int]]]  # the wordings of each, and who has it
    states: Sequence[str]
    shared: Mapping[str, Sequence[Any]]  # each design's suit, rank or faction
    has_two_players: bool
    having: Mapping[str, frozenset[int]]  # the designs with anything in each of the kit's columns
    spelt: Mapping[Words, str]  # each term as it is typed

    @cached_property
    def nouns(self) -> frozenset[str]:
        return frozenset(["card", "character", "enemy", "ally", *(term[-1] for term in self.terms)])


class Descriptions:
    """Reads the nouns of one design's text."""

    def __init__(self, catalogue: Catalogue, own: int, alike: frozenset[int]) -> None:
        self._catalogue = catalogue
        self._own = own
        self._alike = alike
        self.has_many_rivals = not catalogue.has_two_players
        self._read: dict[Words, Fields | None] = {}

    def describes(self, some: Words, named_earlier: bool) -> bool:
        fields = self._fields(some)
        return fields is not None and (not named_earlier or fields.get("among", "this") != "this")

    def is_kind(self, some: Words, is_own: bool = False) -> bool:
        """Whether the words are a bare noun; with `is_own`, one for this card and its namesakes alone."""
        return self._kind(some) == self._alike if is_own else bool(self._kind(some))

    def includes_this(self, cards: Description) -> bool:
        return self._own in cards.designs

    def keyword(self, some: Words) -> str | None:
        named = self._catalogue.keywords.items()
        return next((name for name, (texts, _) in named if any(fits(text, some) for text in texts)), None)

    def subject(self, some: Words) -> Description | None:
        """The `a friendly Beast` of `Whenever a friendly Beast dies`."""
        fields = dict(self._fields(some) or {})
        if fields.pop("count", None) != 1 or fields.pop("places", ("in_play",)) != ("in_play",):
            return None
        is_plain = fields.keys() <= {"designs", "side", "other", "limits"}
        return (
            Description(**fields) if is_plain and not any(x.above for x in fields.get("limits", ())) else None
        )

    def chosen(
        self, some: Words, places: tuple[str, ...], heroes: bool, verb: KitVerb | None
    ) -> Description | None:
        """What a verb acts on. It reaches these places, and the first of them unless another is named.

        Before the places, `own` keeps to the player's cards, and `named` leaves no place to go unsaid.
        """
        fields = self._fields(some)
        if fields and places[0] == "own":
            fields, places = {"side": "own"} | fields, places[1:]
        usual, places = tuple(places[0].split("+")), (*places[0].split("+"), *places[1:])
        if fields is None or fields.get("different") or (fields.get("heroes") and not heroes):
            return None
        if fields.get("heroes") and fields.get("states"):
            return None
        if "among" not in fields:
            designs, is_many = fields["designs"], self._is_plural(some) or not fields["designs"]
            is_many = is_many or ("other" in fields and some[-1].casefold().endswith(_PLURALS_WITHOUT_S))
            if "count" not in fields and not ("side" in fields and is_many):
                return None  # "destroy enemy unit" does not say how many
            if verb and verb.only and not designs <= self._catalogue.having[verb.only]:
                return None
            if usual == ("tokens",) and "places" not in fields and designs - self._catalogue.places["tokens"]:
                return None  # from where?
            if verb and verb.needs_kind and designs == self._catalogue.cards and "places" not in fields:
                return None
            if fields.get("side") == "enemy" and fields.get("count") is None and self.has_many_rivals:
                return None  # all of which opponent's?
        named = fields.get("places", places if "among" in fields else usual)
        if not set(named) <= set(places):
            return None
        if heroes and fields.get("among") in ("it", "them") and fields["designs"] == self._catalogue.cards:
            fields = fields | {"heroes": True}
        cards = self._placed(fields | {"is_place_assumed": "places" not in fields}, named)
        if cards and verb and verb.own_cards and not cards.among and cards.side != "own":
            return None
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
            is_placed = fields.keys() & {"places", "side"}  # they count wherever they have gone
            return None if is_placed else self._placed(fields, tuple(self._catalogue.places))
        if fields.get("side") == "enemy" and self.has_many_rivals:
            return None  # which opponent's?
        if scored:
            named = fields.get("places", scored)
            if not set(named) <= set(scored) or ("places" in fields and "side" not in fields):
                return None
            return self._placed({"side": "own"} | fields, scored if named == ("deck",) else named)
        if not fields.keys() & {"side", "places"}:
            return None  # whose?
        there = self._catalogue.places
        only_in_play = fields["designs"] <= there.get("in_play", frozenset()) < self._catalogue.cards
        if "places" not in fields and "hand" in there and not only_in_play:
            return None  # in hand, or in play?
        return self._placed(fields, fields.get("places", ("in_play",)))

    def _placed(self, fields: Fields, places: tuple[str, ...]) -> Description | None:
        there = self._catalogue.places
        places = tuple(place for place in places if place in there)
        cards = replace(Description(**fields), places=places)
        if cards.side == "enemy" and places != ("in_play",) and self.has_many_rivals:
            return None  # which opponent's?
        designs = cards.designs & frozenset().union(*(there[place] for place in places))
        if not cards.side and not cards.among and not {"in_play", "market"} & set(places):
            cards = replace(cards, side="own")
        if cards.other and not cards.designs:  # "each other player"
            return None if cards.side == "own" else replace(cards, other="", side="enemy")
        if cards.other and (self._own not in designs or cards.side == "enemy" or "in_play" not in places):
            cards = replace(cards, other="it")
        if cards.states and not (self._catalogue.states and "in_play" in places):
            for name, is_had in cards.states:  # off the table, a card has only what is printed on it
                having = self._catalogue.keywords.get(name, ((), frozenset[int]()))[1]
                designs = designs & having if is_had else designs - having
            cards = replace(cards, states=())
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
        """What the words name as a whole; or else their meaning in parts, if there is only one."""
        if some not in self._read:
            found = list(islice(self._wholes(some), 1)) or list(self._in_parts(some)) if some else []
            self._read[some] = found[0] if found and all(each == found[0] for each in found) else None
        return self._read[some]

    def _is_plural(self, some: Words) -> bool:
        return any(is_plural(word) for word in some if stem(word) in self._catalogue.nouns)

    def _wholes(self, some: Words) -> Iterator[Fields]:
        every = self._catalogue.cards
        if designs := self._kind(some):
            yield {"designs": designs}
        for table, cards in ((_HEROES, frozenset[int]()), (_HEROES_AND_CARDS, every)):
            yield from (
                {"heroes": True, "designs": cards} | table[text] for text in table if fits(text, some)
            )
        yield from ({"designs": every, "among": name} for name, text in _EARLIER.items() if fits(text, some))
        for found in pattern("[{count} of them|both (of them)]").match(some, self._slot):
            yield {"designs": every, "among": "them", "count": found.get("count")}
        if fits("ally", some) and self._catalogue.states:
            yield {"designs": every, "side": "own"}
        for found in pattern("different {column}").match(some, any_words):
            if (column := _SHARED.get(" ".join(stems(found["column"])))) in self._catalogue.shared:
                yield {"designs": every, "different": column}
        if fits("[this|itself]", some):
            yield {"designs": frozenset([self._own]), "among": "this"}
        for found in pattern("[this|that|those] {kind}").match(some, lambda _, rest: self._kind(rest)):
            among = {"this": "this", "that": "it"}.get(some[0].casefold(), "them")
            yield {
                "designs": found["kind"] & {self._own} if among == "this" else found["kind"],
                "among": among,
            }
        if stem(some[0]) == "your" and (where := self._where(some)) and "side" in where:
            yield {"designs": every, "count": None} | where  # "your hand"

    def _in_parts(self, some: Words) -> Iterator[Fields]:
        for text, said in _AROUND:
            for found in pattern(text).match(some, self._slot):
                rest = found.pop(next(key for key in ("rest", "single", "plain") if key in found))
                is_said_twice = text.endswith("{rest}") and "side" in said and "side" in rest
                if not is_said_twice and (fields := _joined(rest, said, found)) is not None:
                    yield fields
        for found in pattern("{kind} or {hero}").match(some, lambda _, rest: self._fields(rest)):
            if sorted(map(sorted, found.values())) == [["designs"], ["designs", "heroes"]]:
                yield {"designs": found["kind"]["designs"] | found["hero"]["designs"], "heroes": True}

    def _slot(self, slot: Slot, some: Words) -> Any:
        match slot.name:
            case "rest":
                return self._fields(some)
            case "single":  # "any Coppers" may be all of them
                return None if self._is_plural(some) else self._fields(some)
            case "plain":
                return self._fields(some) if stems(some) == ("card",) else None
            case "count":
                return self.amount(some) if len(some) < 4 else None
            case "where":
                return self._where(some)
            case "among":
                return (verb := _DONE_TO.get(" ".join(some).casefold())) and stem(verb)
            case "without":
                return self._kind(some)
            case "state":
                word = " ".join(some).casefold()
                plain = word if word in self._catalogue.states else word.removeprefix("un")
                return ((plain, plain == word),) if plain in self._catalogue.states else None
            case "keyword" | "lacking":
                return (name := self.keyword(some)) and ((name, slot.name == "keyword"),)
            case "shared":
                cells = self._catalogue.shared.get(_SHARED.get(" ".join(stems(some)), ""))
                own = cells[self._own] if cells else None
                return None if own is None else frozenset(i for i, c in enumerate(cells or ()) if c == own)
            case "cost":
                return self._cost(some)
        return self._limit(some)

    def _where(self, some: Words) -> Fields | None:
        for side, whose in _SIDES.items():
            for found in pattern(whose + " {first} ([or|andor] (from|in) (your) {second})").match(
                some, _place
            ):
                return {"places": tuple(found.values())} | ({"side": side} if side else {})
        return None

    def _cost(self, some: Words) -> tuple[Limit, ...] | None:
        for found in pattern("{range} more (than {card})").match(some, any_words):
            card = self._fields(found.get("card", ("it",))) or {}
            if card.keys() == {"designs", "among"} and (limit := self._cost(found["range"])):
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
            if word in ("or", "andor", ","):
                after = some[at + 1 + (plain[at + 1 : at + 2] == ("or",)) :]
                first, others = self._kind(some[:at]), self._kind(after)
                is_list = word != "," or "or" in plain[at:]
                if first and others and len(after) > 1 and (noun := self._kind(after[-1:])):
                    first = first & noun or first  # "red or blue gems"
                return first | others if first and others and is_list else None
        negated = plain[:1] == ("non",)
        for end in range(len(plain) - 1, negated, -1):
            if whole_number(some[negated:end]) is not None:
                continue  # "a card" and "2 cards" are counts, even beside cards called A and 2
            if (first := catalogue.terms.get(plain[negated:end])) and (rest := self._kind(some[end:])):
                return rest - first if negated else rest & first
        return None


def _place(slot: Slot, some: Words) -> str | None:
    return next((place for place, text in _PLACES.items() if fits(text, some)), None)


def _joined(rest: Fields, said: Fields, found: Fields) -> Fields | None:
    more: Fields = said | found.pop("where", {}) | found
    if "cost" in more:
        more["limits"] = more.pop("cost")
    for key in more.keys() & {"state", "keyword", "lacking"}:
        rest = rest | {"states": tuple(sorted(rest.get("states", ()) + more.pop(key)))}
    if "shared" in more:
        rest = rest | {"designs": rest["designs"] & more.pop("shared")}
    if rest.get("heroes") and ("limits" in more or "without" in more):
        return None
    if "top" in more:
        more = {"count": 1, "places": ("deck",)} | more
    if "without" in more:
        rest = rest | {"designs": rest["designs"] - more.pop("without")}
    if "count" in rest and more.keys() != {"random"}:
        return None  # "enemy 2 units", but not "1 of them at random"
    if rest.get("among") in ("it", "this") and more.keys() & {"count", "other", "random", "side"}:
        return None
    if any(key != "side" or rest[key] != more[key] for key in rest.keys() & more.keys()):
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
    if fits("[[your|the] [opponent|enemy]|opponent|the enemy hero|(the) other player]", some):
        return Who("others" if some[-1].endswith("s") else "opponent")
    return next((Who(name) for name, text in PLAYERS.items() if fits(text, some)), None)
