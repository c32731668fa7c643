"""Reading one sentence as an effect. All of its words must fit, in one way only."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from designkit.kits.phrases.descriptions import Descriptions, ranges, who
from designkit.kits.phrases.effects import (
    Amount,
    ChooseOne,
    Description,
    Effect,
    ForPlayers,
    Holds,
    If,
    InTurn,
    PhraseCall,
    Repeat,
)
from designkit.kits.phrases.patterns import Pattern, Slot, any_words, fits, pattern, whole_number
from designkit.kits.phrases.vocabulary import Phrase
from designkit.kits.phrases.words import Words, sentences, spelt, stem, stems, words, written

DEEPEST_REWORDING = 4
_AS_THEM = {"their": "your", "they": "you", "themselves": "yourself", "themself": "yourself"}


@dataclass(frozen=True)
class Rewording:
    """A line of `[phrases]`."""

    pattern: Pattern
    meaning: str

    def filled(self, found: Mapping[str, Words]) -> str:
        return re.sub(r"\{(\w+)\}", lambda at: spelt(found.get(at[1], (at[0],))), self.meaning)


@dataclass(frozen=True)
class Grammar:
    phrases: Sequence[Phrase]
    own_rewordings: Sequence[Rewording]  # the designer's, which go before all else
    rewordings: Sequence[Rewording]
    splits: Sequence[Rewording]  # of one sentence into several, some of which are keywords
    scored_places: tuple[str, ...]


class Clauses:
    """Reads effects for one design: those that act, those that score, or those that last."""

    KINDS = ("acting", "scoring", "lasting")

    def __init__(self, grammar: Grammar, nouns: Descriptions, kind: str) -> None:
        self._grammar = grammar
        self._nouns = nouns
        self._scoring = kind == "scoring"
        self._phrases = [p for p in grammar.phrases if not p.is_condition and p.kind == kind]
        self._depth = 0
        self._read: dict[tuple[Words, int], Effect | None] = {}

    def effect(self, some: Words) -> Effect | None:
        key = (some, self._depth)
        if not self._phrases:
            return None
        if key not in self._read:
            self._read[key] = next(self._readings(some), None) if some else None
        return self._read[key]

    def _readings(self, some: Words) -> Iterator[Effect]:
        yield from self._reworded(self._grammar.own_rewordings, some)
        if found := self._steps(self._phrases, some):
            yield from found if len(found) == 1 else []
            return
        yield from self._conditional(some)
        if not self._scoring:
            yield from self._with_subject(some)
            yield from self._choices(some)
        yield from self._reworded(self._grammar.rewordings, some)
        yield from self._repeated(some)
        if joined := self._in_turn(some):
            yield joined
        for found_after in pattern("[then|also|you (must)|immediately] (,) {a}").match(some, self._slot):
            yield found_after["a"]

    def _steps(self, phrases: Sequence[Phrase], some: Words) -> list[PhraseCall]:
        """The phrases that fit, from the nearest class that has any. Two of them leave the meaning open."""
        found: dict[str, PhraseCall] = {}
        rank = 0
        for each in phrases:
            if found and each.rank > rank:
                break
            for values in each.pattern.match(some, self._slot):
                rank, verb = each.rank, stems(words(each.pattern.example))[0]
                how = (each.takes_card, each.gives_cards, each.scores)
                found.setdefault(each.method, PhraseCall(each.method, verb, tuple(values.items()), *how))
        return list(found.values())

    def _slot(self, slot: Slot, some: Words) -> Any:
        match slot.name, slot.details:
            case (("a" | "b"), ()):
                return self.effect(some)
            case "condition", ():
                return self._condition(some)
            case "cards", _ if self._scoring:
                return self._counted(some)
            case (("cards" | "targets"), places):
                return self._nouns.chosen(some, places or ("in_play",), slot.name == "targets")
            case "who", _:
                return who(some)
            case "keyword", _:
                keyword = self._nouns.keyword(some)
                return keyword if not slot.details or keyword in slot.details else None
            case "kinds", _:
                kinds = [
                    self._counted(part[stem(part[0]) in ("a", "1") :])
                    for part in _split(some, (",", "and", "+"))
                ]
                designs = [index for each in kinds if each for index in each.designs]
                is_apart = len(designs) == len(set(designs))  # or one card would count twice
                return tuple(kinds) if len(kinds) > 1 and all(kinds) and is_apart else None
            case "steps", _:
                numbers = [whole_number((word,)) for word in some if word not in ("/", ",")]
                return tuple(numbers) if len(numbers) > 1 and None not in numbers else None
            case _, ("change",) if some[0] not in "+-":
                return None
            case _, ("change" | "signed",):
                return signed(some)
        return whole_number(some) if self._scoring else self._nouns.amount(some)

    def _counted(self, some: Words) -> Description | None:
        return self._nouns.counted(some, self._grammar.scored_places if self._scoring else ())

    def captured(self, slot: Slot, some: Words) -> Words | None:
        """For rewording: the words of a slot, if they are of its kind."""
        match slot.name:
            case "n" | "m":
                fine = signed(some) is not None or self._nouns.amount(some) is not None
            case "namesakes":
                fine = self._nouns.are_namesakes(some)
            case "cards" | "targets" | "others":
                fine = self._nouns.describes(some, named_earlier=slot.details == ("among",))
            case "boost":
                return _boost(some)
            case "who" | "keyword" | "steps" | "kinds":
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

    def _conditional(self, some: Words) -> Iterator[Effect]:
        for found in pattern("if {condition} (,|, then|then|:) {a}").match(some, self._slot):
            yield If(found["condition"], found["a"])
        for found in pattern("if {condition} (,) {a} (,) [otherwise|else] (,) {b}").match(some, self._slot):
            yield If(found["condition"], found["a"], found["b"])
        for found in pattern("if you [don't|do not|didn't|can't] (,) {a}").match(some, self._slot):
            yield If("done", None, found["a"])
        for found in pattern("[otherwise|if not] (,) {a}").match(some, self._slot):
            yield If("otherwise", None, found["a"])
        for found in pattern("{a} (,) unless {condition}").match(some, self._slot):
            if not _is_open(found["a"]) and found["condition"] != "done":
                yield If(found["condition"], InTurn(()), found["a"])
        for found in pattern("{a} (,) if {condition}").match(some, self._slot):
            if not _is_open(found["a"]) and found["condition"] != "done":
                yield If(found["condition"], found["a"])

    def _condition(self, some: Words) -> Any:
        if fits("you [do|did] (so)", some):
            return "done"
        conditions = [each for each in self._grammar.phrases if each.is_condition]
        if len(found := self._steps(conditions, ("if", *some))) == 1:
            return found[0]
        for text, ends in (("is", (1, None)), ("[is not|isn't]", (0, 0))):
            for told in pattern(f"[it|that card] {text} (a) {{kind}}").match(some, any_words):
                kind = tuple(word for word in told["kind"] if stem(word) != "a")
                if cards := self._counted((*kind, "of", "them")):
                    return Holds(cards, *ends)
        for told in pattern("it [costs {cost}|has {limit}]").match(some, any_words):
            limit = ("costing", *told["cost"]) if "cost" in told else ("with", *told["limit"])
            if cards := self._counted(("card", *limit, "of", "them")):
                return Holds(cards, 1, None)
        for told in pattern("[this {own}|this|it] is {state}").match(some, any_words):
            if cards := self._counted((*told["state"], some[0], *told.get("own", ()))):
                return Holds(cards, 1, None)
        if fits("your hand is empty", some) and (cards := self._counted(words("cards in your hand"))):
            return Holds(cards, 0, 0)
        for opening, closing in _HAVING.items():
            for told in pattern(opening + " {cards}" + " (this turn)" * ("played" in opening)).match(
                some, any_words
            ):
                for low, high, kind in _how_many(told["cards"]):
                    if cards := self._counted((*kind, *closing.split())):
                        return Holds(cards, low or 0, high)
        return None

    def _with_subject(self, some: Words) -> Iterator[Effect]:
        for found in pattern("you [may|can] (choose to) {rest}").match(some, any_words):
            if effect := self.effect(found["rest"]):
                yield _optional(effect, found["rest"])
        for end in range(1, min(len(some), 7)):
            subject, rest = who(some[:end]), some[end:]
            if subject is None or not rest or subject.name == "you" or {"you", "your"} & set(stems(rest)):
                continue
            # In "each opponent discards a card and draw a card", only the verb's form tells who draws.
            verbs = [
                rest[0],
                *(b for a, b in pairwise(rest) if stem(a) in ("and", "then", ",") and b.isalpha()),
            ]
            forms = {
                verb.endswith("s")
                for verb in verbs
                if stem(verb) not in ("and", "then", "a", "may", "must", "if")
            }
            rest = tuple(_AS_THEM.get(stem(word), word) for word in rest)
            if len(forms) < 2 and (effect := self.effect(("you", *rest))):
                yield ForPlayers(subject, effect)

    def _choices(self, some: Words) -> Iterator[Effect]:
        for found in pattern("[choose|pick] {n} [:|,] {rest} (. the choices must be different)").match(
            some, any_words
        ):
            rest, count = found["rest"], whole_number(found["n"])
            for marks in ((";",), (",", "or"), ("or",)):
                parts = _split(rest, marks)
                options = [self._continued(parts[0], part) for part in parts]
                if count and len(options) > count and all(effect for _, effect in options):
                    yield ChooseOne(tuple((written(part), effect) for part, effect in options), count)
        parts = _split(some[stem(some[0]) == "either" :], (",", "or") if "or" in stems(some) else ())
        if len(parts) > 1:
            options = [self._continued(parts[0], part) for part in parts]
            if all(effect and not _is_open(effect) for _, effect in options):
                yield ChooseOne(tuple((written(part), effect) for part, effect in options))

    def _continued(self, first: Words, part: Words) -> tuple[Words, Effect | None]:
        """A later part of a sentence, which may leave out the first part's verb."""
        with_verb = (first[0], *part)
        if not part or part is first or part[0] in "+-" or not first[0].isalpha():
            return part, self.effect(part)
        # In "Lose 1 life and 2 coins", the coins are not gained.
        for each in (with_verb, part) if part[0].isdigit() else (part, with_verb):
            if (effect := self.effect(each)) or (each is with_verb and stem(first[0]) in _LOSING):
                return each, effect
        return part, None

    def _repeated(self, some: Words) -> Iterator[Effect]:
        def read(slot: Slot, part: Words) -> Any:
            if slot.name == "every":
                return whole_number(part) or None
            return self._counted(part) if slot.name == "counted" else self.effect(part)

        each = "[for each|for every|per|per each] ({every}) {counted}"
        for found in pattern(each + " [,|:] {a}").match(some, read):
            yield Repeat(Amount(found["counted"], every=found.get("every", 1)), found["a"])
        for found in pattern("{a} (,) " + each + " (,) (rounded down|round down)").match(some, read):
            step, times = found["a"], Amount(found["counted"], every=found.get("every", 1))
            if not _is_open(step) and getattr(step, "scores", "") in ("", "card"):
                yield Repeat(times, step, _scalable(step))
        for found in pattern("{a} (,) [twice|{every} times]").match(some, read):
            if not _is_open(found["a"]):
                yield Repeat(found.get("every", 2), found["a"])

    def _in_turn(self, some: Words) -> Effect | None:
        """`A, B and C`, or `+1 Card +1 Action`. A later part may leave out the verb."""
        for at in range(1, len(some)):
            if stem(some[at]) not in (",", "and", "then", "+") or not (first := self.effect(some[:at])):
                continue
            rest = some[at:]
            while rest and stem(rest[0]) in (",", "and", "then"):
                rest = rest[1:]
            is_cut = "then" in stems(some[at : at + 2])
            second = self._continued(some, rest)[1]
            if isinstance(first, ForPlayers) and rest and not isinstance(second, ForPlayers):
                second = None if rest[0].endswith("s") else second  # that verb is theirs, and not yours
            # "A and B or C" and "A and B if C" can each be read in two ways.
            reaches_back = isinstance(second, ChooseOne | If | Repeat) and stem(rest[0]) not in _OPENINGS
            if second and (is_cut or not (reaches_back or isinstance(first, ChooseOne))):
                return in_turn([first, second])
        return None


_LOSING = stems(words("lose pay spend steal discard take"))
_OPENINGS = ("if", "you", "for", stem("choose"))
_HAVING = {
    "you [have|own]": "you have",
    "you control": "you control",
    "you [hold|are holding]": "in your hand",
    "you (have) (already) played": "you played",
    "[your|an] opponent controls": "your opponent controls",
    "[your|an] opponent has": "your opponent has",
    "there are": "",
}


def _boost(some: Words) -> Words | None:
    """`+2 Attack`, `+1 life` and `+2 attack and +1 life` as `+2/+1`."""
    for text in (
        "{attack}/{life}",
        "{attack} attack ([and|,] {life} life)",
        "{life} life ([and|,] {attack} attack)",
    ):
        for found in pattern(text).match(some, lambda _, part: signed(part) if part[0] in "+-" else None):
            return words(f"{found.get('attack', 0):+}/{found.get('life', 0):+}")
    return None


def _how_many(some: Words) -> Iterator[tuple[int | None, int | None, Words]]:
    first = stem(some[0])
    if first in ("a", "any", "no", "another"):
        rest = ("other", *some[1:]) if first == "another" else some[1:]
        yield (0, 0, rest) if first == "no" else (1, None, rest)
    for low, high, rest in ranges(some, "{unit}") if first != "a" else ():
        # "If you have 3 Fish" is met by four as well.
        yield low, None if low == high and first != "exactly" else high, rest


def signed(some: Words) -> int | None:
    sign = some[0] if some[0] in ("+", "-") else ""
    number = whole_number(some[len(sign) :]) if some[-1].isdigit() else None
    return -number if number and sign == "-" else number


def in_turn(effects: Sequence[Effect]) -> Effect:
    return effects[0] if len(effects) == 1 else InTurn(tuple(effects))


def _is_open(effect: Effect) -> bool:
    """Whether a word after it might belong to its last part alone."""
    return isinstance(effect.effect if isinstance(effect, ForPlayers) else effect, InTurn | ChooseOne | If)


def _scalable(effect: Effect) -> tuple[str, ...]:
    """`Deal 1 damage for each…` is one blow, and not several."""
    arguments = effect.arguments if isinstance(effect, PhraseCall) else ()
    return tuple(name for name, _ in arguments if name in ("n", "attack", "health"))


def _optional(effect: Effect, some: Words) -> Effect:
    """`You may trash a card` is one question, with nothing among its answers."""
    match effect:
        case PhraseCall(arguments=((name, Description(count=1, random=False, top=False) as cards),)):
            return replace(effect, arguments=((name, replace(cards, optional=True)),))
    return ChooseOne(((written(some), effect), ("Do nothing", None)))


def _split(some: Words, marks: tuple[str, ...]) -> list[Words]:
    parts: list[list[str]] = [[]]
    for word in some:
        if stem(word) in marks:
            parts.append([])
        elif parts[-1] or stem(word) != "or":
            parts[-1].append(word)
    return [tuple(part) for part in parts if part]
