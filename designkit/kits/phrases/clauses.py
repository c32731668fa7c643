"""Reading one sentence as an effect. All of its words must fit, and in one meaning only."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any, TypeVar

from designkit.kits.phrases.descriptions import Descriptions, ranges, who
from designkit.kits.phrases.effects import (
    Amount,
    AtOnce,
    ChooseOne,
    Condition,
    Description,
    Effect,
    ForPlayers,
    Holds,
    If,
    InTurn,
    PhraseCall,
    Repeat,
    Who,
    in_turn,
)
from designkit.kits.phrases.patterns import Pattern, Slot, any_words, fits, pattern, whole_number
from designkit.kits.phrases.vocabulary import Phrase
from designkit.kits.phrases.words import Words, sentences, spelt, stem, stem_set, stems, words, written
from designkit.project.kits import KitVerb

T = TypeVar("T")

DEEPEST_REWORDING = 4
_AS_THEM = {"their": "your", "they": "you", "themselves": "yourself", "themself": "yourself"}
_OF_THE_OWNER = stem_set("you your friendly allied ally enemy opposing opponent")
_SUBJECTS = stem_set("a target your all each every it this that they enemy friendly other the")
_PLACING = stem_set("from in into to on onto for this until at")
_EACH = "[for each|for every|per|per each] ({every}) {counted}"
_HAVING = {
    "you (also) [have|own]": "you have",
    "you (also) control": "you control",
    "you (also) [hold|are holding]": "in your hand",
    "[your|an] opponent controls": "your opponent controls",
    "[your|an] opponent has": "your opponent has",
    "there are": "",
}


@dataclass(frozen=True)
class Rewording:
    """A line of `[phrases]`."""

    pattern: Pattern
    meaning: str
    key: str = ""  # in game.toml

    def filled(self, found: Mapping[str, Words]) -> str:
        return re.sub(r"\{(\w+)\}", lambda at: spelt(found.get(at[1], (at[0],))), self.meaning)


@dataclass(frozen=True)
class Grammar:
    phrases: Sequence[Phrase]
    verbs: Mapping[str, KitVerb]  # by method
    own_rewordings: Sequence[Rewording]  # the designer's, which go before all else
    rewordings: Sequence[Rewording]
    splits: Sequence[Rewording]  # of one sentence into several, some of which are keywords
    scored_places: tuple[str, ...]


class Clauses:
    """Reads a design's effects of one kind: "acting", "scoring", "lasting", or others' ("theirs")."""

    def __init__(self, grammar: Grammar, nouns: Descriptions, kind: str) -> None:
        self._grammar, self._nouns = grammar, nouns
        self._scoring, self._is_theirs = kind == "scoring", kind == "theirs"
        self._phrases = [p for p in grammar.phrases if not p.is_condition and p.kind == kind]
        if self._is_theirs:
            acting = (p for p in grammar.phrases if not p.is_condition and p.kind == "acting")
            self._phrases = [p for p in acting if not self._verb(p).own_turn]
        self._theirs = Clauses(grammar, nouns, "theirs") if kind == "acting" else None
        self._depth = 0
        self._read: dict[tuple[Words, int], list[Effect]] = {}

    def effect(self, some: Words) -> Effect | None:
        return only(self.meanings(some))

    def meanings(self, some: Words) -> list[Effect]:
        """As the designer says; or else as one phrase; or else as several that are joined."""
        key = (some, self._depth)
        if key not in self._read and some and self._phrases:
            readings: tuple[Iterable[Effect], ...] = (
                self._reworded(self._grammar.own_rewordings, some),
                self._phrased(some),
                self._joined(some),
            )
            self._read[key] = next(filter(None, (list(dict.fromkeys(each)) for each in readings)), [])
        return self._read.get(key, [])

    def _phrased(self, some: Words) -> Iterator[Effect]:
        """A designer's own phrase goes before the other wordings of the kit's."""
        yield from (found := list(self._steps(self._phrases, some)))
        if all(step.method in self._grammar.verbs for step in found):
            yield from self._reworded(self._grammar.rewordings, some)

    def _verb(self, phrase: Phrase | PhraseCall) -> KitVerb:
        return self._grammar.verbs.get(phrase.method) or KitVerb()

    def _steps(self, phrases: Sequence[Phrase], some: Words) -> Iterator[PhraseCall]:
        """The phrases that fit, from the nearest class that has any."""
        rank = None
        for each in phrases:
            if rank is not None and each.rank > rank:
                return
            for values in each.pattern.match(some, partial(self._slot, verb=self._verb(each))):
                rank, verb = each.rank, stems(words(each.pattern.example))[0]
                how = (each.takes_card, each.gives_cards, each.scores)
                step = PhraseCall(each.method, verb, tuple(values.items()), *how)
                # A set that its own cards describe scores once, and not once for each of them.
                is_of_set = each.takes_card or any(map(self._nouns.includes_this, step.described))
                is_set = each.scores in ("set", "everyone")
                if not (is_set and any(cards.different for cards in step.described)):
                    yield replace(step, once=is_set and (is_of_set or not step.described))

    def _slot(self, slot: Slot, some: Words, verb: KitVerb | None = None) -> Any:
        match slot.name, slot.details:
            case (("a" | "b"), ()):
                return self.effect(some)
            case "condition", ():
                return self.condition(some)
            case "cards", _ if self._scoring:
                return self._counted(some)
            case (("cards" | "targets"), places):
                return self._nouns.chosen(some, places or ("in_play",), slot.name == "targets", verb)
            case "counted", ():
                return self._counted(some)
            case "every", ():
                return (some[0].isdigit() and whole_number(some)) or None
            case "who", details:
                return None if self._is_theirs else _whom(who(some), details)
            case (("keyword" | "second_keyword"), details):
                keyword = self._nouns.keyword(some)
                return keyword if not details or keyword in details else None
            case "kinds", _:
                parts = _split(some, (",", "and", "+"))
                kinds = [self._counted(part[stem(part[0]) in ("a", "1") :]) for part in parts]
                designs = [index for each in kinds if each for index in each.designs]
                is_apart = len(designs) == len(set(designs))  # or one card would count twice
                return tuple(kinds) if len(kinds) > 1 and all(kinds) and is_apart else None
            case "steps", details:
                numbers = [whole_number((word,)) if word.isdigit() else None for word in some[::2]]
                is_list = set(some[1::2]) in ({"/"}, {","}) and len(some) % 2 and None not in numbers
                return tuple(numbers) if is_list and details in ((), (str(len(numbers)),)) else None
            case _, ("change",) if some[0] not in "+-":
                return None
            case _, ("change" | "signed",):
                return signed(some)
        return whole_number(some) if self._scoring else self._nouns.amount(some)

    def _counted(self, some: Words) -> Description | None:
        return self._nouns.counted(some, self._grammar.scored_places if self._scoring else ())

    def captured(self, slot: Slot, some: Words) -> Words | None:
        """For rewording: the words of a slot, if they are of its kind. Only a designer's take any words."""
        match slot.name:
            case "n" | "m" if slot.details:  # `{n:2}` is in digits, and at least 2
                fine = (
                    len(some) == 1 and some[0].isdigit() and (whole_number(some) or 0) >= int(slot.details[0])
                )
            case "n" | "m":
                fine = signed(some) is not None or self._nouns.amount(some) is not None
            case "kind" | "namesakes":
                fine = self._nouns.is_kind(some, slot.name == "namesakes")
            case "cards" | "targets" | "others":
                fine = self._nouns.describes(some, named_earlier=slot.details == ("among",))
            case "boost":
                return _boost(some)
            case "a" | "condition" | "who" | "keyword" | "second_keyword" | "steps" | "kinds":
                fine = self._slot(slot, some) is not None
            case _:
                fine = True
        return some if fine else None

    def _reworded(self, rewordings: Sequence[Rewording], some: Words) -> Iterator[Effect]:
        for each in rewordings if self._depth < DEEPEST_REWORDING else ():
            for found in each.pattern.match(some, self.captured):
                meant = [words(part.text) for part in sentences(each.filled(found))]
                self._depth += 1
                effects = [self.effect(part) for part in meant if meant != [some]]
                self._depth -= 1
                if effects and all(effects):
                    yield in_turn([effect for effect in effects if effect])

    def _match(self, text: str, some: Words) -> Iterator[dict[str, Any]]:
        return pattern(text).match(some, self._slot)

    def _joined(self, some: Words) -> Iterator[Effect]:
        """An opening `if`, `for each`, `choose` or `you may` governs all that follows it."""
        if stem(some[0]) in stem_set("if otherwise"):
            yield from self._conditional(some)
        elif stem(some[0]) == "for":
            for found in self._match(_EACH + " [,|:] {a}", some):
                yield from self._repeat(found, scales=False)
        elif offer := next(pattern("[choose|pick] {n} [:|,] {rest}").match(some, any_words), None):
            yield from self._listed(offer["rest"], whole_number(offer["n"]))
        elif offer := next(pattern("you [may|can] (choose to) {rest}").match(some, any_words), None):
            yield from () if self._scoring else self._optional(offer["rest"])
        elif stem(some[0]) in ("then", "also", "immediately", "you"):
            for found in self._match("[then (,)|also (,)|immediately|you (must)] {a}", some):
                if stem(some[0]) != "you" or (some[1].isalpha() and not isinstance(found["a"], ForPlayers)):
                    yield found["a"]
        else:
            for found in self._match("{a} and at the same time {b}", some):
                if all(isinstance(each, PhraseCall) and self._verb(each).at_once for each in found.values()):
                    yield AtOnce((found["a"], found["b"]))
            yield from self._trailing(some)
            yield from self._with_subject(some)
            yield from self._in_turn(some)
            if "or" in stems(some):
                yield from self._listed(some[stem(some[0]) == "either" :], 0)

    def _conditional(self, some: Words) -> Iterator[Effect]:
        opening = "if {condition} [,|then|:] "
        for found in self._match(opening + "{a} ((,) [otherwise|else] (,) {b})", some):
            if found["condition"] != "done" or "b" not in found:
                yield If(found["condition"], found["a"], found.get("b"))
        for found in self._match("if you [don't|do not|didn't] , {a}", some):
            yield If("done", None, found["a"])
        for found in self._match("[otherwise (,)|if not ,] {a}", some):
            yield If("otherwise", None, found["a"])

    def condition(self, some: Words) -> Condition | None:
        if fits("you [do|did] (so)", some):
            return "done"
        phrases = [each for each in self._grammar.phrases if each.is_condition]
        return only(self._steps(phrases, ("if", *some))) or only(self._holding(some))

    def _holding(self, some: Words) -> Iterator[Holds]:
        def told(text: str) -> Iterator[dict[str, Words]]:
            return pattern(text).match(some, any_words)

        asked: list[tuple[Iterable[str], int | None, int | None]] = []
        for verb, least, most in (("is", 1, None), ("[is not|isn't]", 0, 0)):
            asked += [(("that", *x["kind"]), least, most) for x in told(f"[it|that card] {verb} a {{kind}}")]
        asked += [(("it", "costing", *x["cost"]), 1, None) for x in told("[it|that card] costs {cost}")]
        asked += [(("it", "with", *x["limit"]), 1, None) for x in told("[it|that card] has {limit}")]
        for x in told("[this {own}|this|it] is {state}"):
            asked.append(((*x["state"], some[0], *x.get("own", ())), 1, None))
        asked += [(words("cards in your hand"), 0, 0) for _ in told("your hand is empty")]
        for verb in ("have", "control"):
            for x in told(f"you [don't|do not] {verb} [a|any] {{kind}}"):
                asked.append(((*x["kind"], "you", verb), 0, 0))
        for opening, closing in _HAVING.items():
            for x in told(opening + " {cards}"):
                is_held = "hand" in (*stems(x["cards"]), *closing.split())
                for low, high, kind in _how_many(x["cards"], is_held):
                    asked.append(((*kind, *closing.split()), low, high))
        for named, low, high in asked:
            if cards := self._counted(tuple(named)):
                yield Holds(cards, low or 0, high)

    def _optional(self, some: Words) -> Iterator[Effect]:
        """In `you may A, then B`, it is open whether B is optional too."""
        if (effect := self.effect(some)) and not (isinstance(effect, InTurn) and "then" in stems(some)):
            yield _may(effect, some)
        for found in pattern("{cost} [to|for|(,) and if you do ,] {gain}").match(some, any_words):
            cost, gain = self.effect(found["cost"]), self.effect(found["gain"])
            if isinstance(cost, PhraseCall) and gain:
                yield InTurn((_may(cost, found["cost"]), If("done", gain)))

    def _listed(self, some: Words, count: int | None) -> Iterator[Effect]:
        """The options after `Choose one:`; or, with a count of 0, those of a bare `A or B`."""
        parts = _split(some, (";",) if ";" in some else (",", "or"))
        if self._scoring or count is None or len(parts) <= max(count, 1):
            return
        if any(stem(part[0]) in ("then", "and") for part in parts):
            return
        options = [(parts[0], self.effect(parts[0])), *(self._later(parts[0], part) for part in parts[1:])]
        effects = tuple(effect for _, effect in options)
        is_open = any(isinstance(each, InTurn | ChooseOne | If | ForPlayers | Repeat) for each in effects)
        if all(effects) and (count or not is_open):
            yield ChooseOne(effects, tuple(written(part) for part, _ in options), count or 1)

    def _trailing(self, some: Words) -> Iterator[Effect]:
        """A closing `if`, `for each` or `twice` may follow only one step, or its reach would be open."""
        for word in ("if", "unless"):
            for found in self._match(f"{{a}} (,) {word} {{condition}}", some):
                if _is_one_step(found["a"], or_repeated=True) and found["condition"] != "done":
                    branches = (found["a"], None) if word == "if" else (InTurn(()), found["a"])
                    yield If(found["condition"], *branches)
        for found in self._match(
            "{a} (,) " + _EACH + " ((,) [rounded|round] down|⟨[rounded|round] down⟩)", some
        ):
            if _is_one_step(found["a"]):
                yield from self._repeat(found, scales=True)
        for found in self._match("{a} (,) [twice|{every} times]", some):
            step = found["a"]  # with a card to pick, it is open whether that is the same each time
            cards = getattr(step, "described", ())
            picks = any(not each.random and (each.count is not None or each.among) for each in cards)
            if isinstance(step, PhraseCall) and not (step.scores or picks):
                yield Repeat(found.get("every", 2), step)

    def _repeat(self, found: Mapping[str, Any], scales: bool) -> Iterator[Effect]:
        """`Deal 1 damage for each…` is one blow, and not several."""
        step, times = found["a"], Amount(found["counted"], every=found.get("every", 1))
        if self._scoring and getattr(step, "scores", "") != "card":
            return
        if (
            isinstance(step, ForPlayers)
            and step.who.name in ("opponent", "anyone")
            and self._nouns.has_many_rivals
        ):
            return
        scales = scales and isinstance(step, PhraseCall) and not any(each.random for each in step.described)
        names = [name for name, _ in step.arguments if name in ("n", "attack", "health")] if scales else []
        yield Repeat(times, step, tuple(names))

    def _with_subject(self, some: Words) -> Iterator[Effect]:
        cuts = [(some[:end], some[end:]) for end in range(1, min(len(some), 7))]
        if stem_set(", and then or").isdisjoint(stems(some)):
            ordered = pattern("[[choose|force] {who} to|make {who}] {rest}").match(some, any_words)
            cuts += [(found["who"], found["rest"]) for found in ordered]
        for named, rest in cuts if self._theirs else ():
            subject = who(named)
            if subject is None or subject.name == "you" or not _OF_THE_OWNER.isdisjoint(stems(rest)):
                continue
            # In "each opponent discards a card and draw a card", only the verb's form tells who draws.
            later = (b for a, b in pairwise(rest) if stem(a) in ("and", "then", ",", "or") and b.isalpha())
            verbs = [each for each in (rest[0], *later) if stem(each) not in stem_set("and then a the if")]
            rest = tuple(_AS_THEM.get(stem(word), word) for word in rest)
            if self._theirs and len({verb.lower().endswith("s") for verb in verbs}) < 2:
                yield from (ForPlayers(subject, each) for each in self._theirs.meanings(("you", *rest)))

    def _in_turn(self, some: Words) -> Iterator[Effect]:
        """`A, B and C`, or `+1 Card +1 Action`."""
        joins = pattern("{first} [,|(,) and (then)|(,) then] {rest}").match(some, any_words)
        cuts = [(found["first"], found["rest"]) for found in joins]
        for head, rest in [*cuts, *((some[:at], some[at:]) for at in range(1, len(some)) if some[at] == "+")]:
            first = self.effect(head)
            if not first or isinstance(first, ChooseOne | If) or stem(rest[0]) == "then":
                continue
            has_subject = isinstance(first, ForPlayers) or stem(head[0]) in _SUBJECTS
            if has_subject and not self._is_theirs and stem(rest[0]) not in (*_SUBJECTS, "you", "+"):
                continue  # its verb may have that subject too
            second = self._later(head if isinstance(first, PhraseCall) else rest, rest)[1]
            is_cut = "then" in stems(some[len(head) : -len(rest)]) or stem(rest[0]) in ("if", "you", "for")
            reaches_back = isinstance(second, ChooseOne | If | Repeat) and not isinstance(first, Repeat)
            if (
                second
                and (is_cut or not reaches_back)
                and getattr(second, "condition", "") not in ("done", "otherwise")
            ):
                yield in_turn([first, second])

    def _later(self, first: Words, part: Words) -> tuple[Words, Effect | None]:
        """A later part of a sentence. As in `Lose 1 life and 2 coins`, it may leave out the first's verb."""
        is_rest = fits("the [rest|other]", part[:2])
        is_noun = part[0].isdigit() or stem(part[0]) == "a"
        if part is not first and first[0].isalpha() and (is_rest or is_noun) and not who(part[:2]):
            # A place or a target in either part might be meant for both.
            said = (stem(b) for a, b in pairwise((*first, *part)) if stem(a) != "up")
            is_plain = is_rest or _PLACING.isdisjoint(said)
            return (first[0], *part), self.effect((first[0], *part)) if is_plain else None
        is_of_another = part[0].lower().endswith("s") and first[0].lower()[-1] != "s" and not self._is_theirs
        return part, None if is_of_another and stem(part[0]) not in _SUBJECTS else self.effect(part)


def only(found: Iterable[T]) -> T | None:
    """The one meaning, if all of these are the same."""
    meanings = list(dict.fromkeys(found))
    return meanings[0] if len(meanings) == 1 else None


def signed(some: Words) -> int | None:
    sign = some[0] if some[0] in ("+", "-") else ""
    number = whole_number(some[len(sign) :]) if some[-1].isdigit() else None
    return -number if number and sign == "-" else number


def _whom(players: Who | None, details: Sequence[str]) -> Who | None:
    """`{who:other}` is never the player, and `{who:one}` is also never several."""
    if players is None or not details:
        return players
    name = {"anyone": "opponent", "everyone": "others"}.get(players.name, players.name)
    return None if name == "you" or (name == "others" and "one" in details) else Who(name)


def _boost(some: Words) -> Words | None:
    """`+2 Attack`, `+1 life` and `+2 attack and +1 life` as `+2/+1`."""
    text = "[{attack}/{life}|{attack} attack ([and|,] {life} life)|{life} life ([and|,] {attack} attack)]"
    for found in pattern(text).match(some, lambda _, part: signed(part) if part[0] in "+-" else None):
        return words(f"{found.get('attack', 0):+}/{found.get('life', 0):+}")
    return None


def _how_many(some: Words, is_held: bool) -> Iterator[tuple[int | None, int | None, Words]]:
    first = stem(some[0])
    if first in ("a", "any", "no", "another"):
        rest = ("other", *some[1:]) if first == "another" else some[1:]
        yield (0, 0, rest) if first == "no" else (1, None, rest)
        return
    yield 1, None, some  # "if you have Crackers"
    for low, high, rest in ranges(some, "{unit}"):
        if low != high or not low or first == "exactly":
            yield low, high, rest
        elif low > 1 and not is_held:  # "3 Fish" is met by four. "One Fish" and "3 cards in hand" may not be.
            yield low, None, rest


def _is_one_step(effect: Effect, or_repeated: bool = False) -> bool:
    inner = effect.effect if isinstance(effect, ForPlayers) else effect
    return isinstance(inner, PhraseCall) or (or_repeated and isinstance(inner, Repeat))


def _may(effect: Effect, some: Words) -> Effect:
    """`You may trash a card` is one question, with nothing among its answers."""
    match effect:
        case PhraseCall(arguments=((name, Description(count=1, random=False, top=False) as cards),)):
            return replace(effect, arguments=((name, replace(cards, optional=True)),))
    return ChooseOne((effect, None), (written(some), "Do nothing"))


def _split(some: Words, marks: tuple[str, ...]) -> list[Words]:
    """At the marks, which may also come in pairs such as `, or`. Nothing, if a part is empty."""
    parts: list[list[str]] = [[]]
    for before, word in pairwise(("", *some)):
        if before in (",", ";") and before in marks and stem(word) == ("and" if "and" in marks else "or"):
            continue
        if stem(word) in marks:
            parts.append([])
        else:
            parts[-1].append(word)
    return [tuple(part) for part in parts] if all(parts) else []
