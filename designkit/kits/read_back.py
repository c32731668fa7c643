"""What a card's text was read as, in one fixed wording: when, who, what, to whom, and until when."""

import re
from collections.abc import Iterator
from dataclasses import replace

from designkit.kits.designs import PlayedDesign, PlayedList
from designkit.kits.phrases.abilities import (
    ENEMY,
    LASTING,
    SCORE,
    SCORE_EVERYONE,
)
from designkit.kits.phrases.effects import (
    Amount,
    Argument,
    AtOnce,
    ChooseOne,
    Condition,
    Description,
    Effect,
    ForPlayers,
    Holds,
    If,
    InAll,
    InTurn,
    PhraseCall,
    Repeat,
    When,
    Who,
    steps,
)
from designkit.kits.phrases.patterns import pattern

_MOMENTS = {
    SCORE: "When points are counted",
    SCORE_EVERYONE: "When points are counted",
    LASTING: "While this is in play",
}
_PLAYERS = {
    "you": "you",
    "others": "each other player",
    "everyone": "each player",
    "opponent": "an opponent of your choice",
    "anyone": "a player of your choice",
    "next": "the next player",
    "previous": "the previous player",
    "left": "the player on your left",
    "right": "the player on your right",
    "them": "each player named before",
}
_PLACES = {"in_play": "play", "discard": "discard pile", "won": "tricks", "tokens": "spare tokens"}
_EARLIER = {
    "this": "this card",
    "it": "that card",
    "them": "those cards",
    "rest": "the rest of those cards",
    "same": "the same cards",
}
_ONE = re.compile(r"\b(1 (?:more |random |banked )?(?:card|point|coin|action|buy))s\b")
_COMMON = ("tokens", "supply", "market", "trash")


def read_back(played: PlayedList, card: PlayedDesign) -> tuple[str, ...]:
    """A line for each thing that is played. It is made from the meaning, and never from the typed words."""
    return tuple(f"{line}." for line in _Wording(played).lines(card))


class _Wording:
    def __init__(self, played: PlayedList) -> None:
        self._played, self._kit = played, played.kit

    def lines(self, card: PlayedDesign) -> Iterator[str]:
        for name, column in self._kit.columns.items():
            if column.phrases and card.values[name] != column.default:
                yield "Always: " + _ONE.sub(r"\1", column.says.format(n=card.values[name]))
        for name, effect in card.text.abilities.items():
            trigger = self._kit.triggers.get(name.removeprefix(ENEMY))
            if trigger and trigger.also:  # it is told under those moments
                continue
            moment = (trigger and trigger.says) or _MOMENTS.get(name) or name.replace("_", " ").capitalize()
            parts = effect.effects if type(effect) is InTurn else (effect,)
            for each in (each for each in parts if isinstance(each, When)):
                side = "enemy" if name.startswith(ENEMY) else "own"
                cards = self._cards(replace(each.cards, side=side), "any 1")
                yield f"{moment.format(cards=cards)}: {self._effect(each.effect)}"
            if plain := tuple(each for each in parts if not isinstance(each, When)):
                yield f"{moment}: {self._effect(InTurn(plain))}"

    def _effect(self, effect: Effect | None, is_part: bool = False) -> str:
        """A part of another effect stands in brackets if it has parts of its own."""
        match effect:
            case None | InTurn(effects=()):
                return "nothing happens"
            case PhraseCall():
                return self._call(effect)
            case InAll():
                return f"{self._call(effect.effect)} in place of this card's plain points"
            case InTurn(effects=(single,)):
                return self._effect(single, is_part)
            case InTurn():
                joint = ", and at the same time " if isinstance(effect, AtOnce) else "; then "
                text = joint.join(self._effect(each) for each in effect.effects)
            case ChooseOne(options=(option, None)):
                text = f"if you wish, {self._effect(option, True)}"
            case ChooseOne():
                text = f"you choose {effect.count} of " + " or ".join(
                    f"[{self._effect(o)}]" for o in effect.options
                )
            case If(then=None):
                text = f"if you did not, {self._effect(effect.otherwise, True)}"
            case If():
                text = f"if {self._condition(effect.condition)}, {self._effect(effect.then, True)}"
                text += f", and otherwise {self._effect(effect.otherwise, True)}" * bool(effect.otherwise)
            case Repeat(times=Amount(cards=Description() as cards, every=every)):
                each = self._cards(cards, "each" if every == 1 else f"every {every}")
                is_summed = bool(effect.scaled) or any(step.scores for step in steps(effect))
                text = (
                    f"for {each}, {self._effect(effect.effect, True)}{'' if is_summed else ', one at a time'}"
                )
            case Repeat():
                text = f"{self._value(effect.times)} times over, {self._effect(effect.effect, True)}"
            case ForPlayers():
                theirs = re.sub(
                    r"\byou(r?)\b", lambda at: "their" if at[1] else "they", self._effect(effect.effect, True)
                )
                text = f"for {_PLAYERS[effect.who.name]}, {theirs.replace('of they', 'of them')}"
            case When():
                text = self._effect(effect.effect)
        return f"[{text}]" if is_part else text

    def _condition(self, condition: Condition) -> str:
        if isinstance(condition, PhraseCall):
            return self._call(condition)
        if not isinstance(condition, Holds):
            return "you did"
        low, high = condition.low, condition.high
        many = f"at least {low}" if high is None else f"exactly {low}" if low == high else f"at most {high}"
        if (cards := condition.cards).among in ("it", "this"):
            kind = self._cards(replace(cards, among="", places=()), "a")
            return f"{_EARLIER[cards.among]} is {'' if low else 'not '}{kind}"
        return f"there {'is' if many.endswith(' 1') else 'are'} {self._cards(cards, many)}"

    def _call(self, call: PhraseCall) -> str:
        values = {name: self._value(value) for name, value in call.arguments}
        for name, value in call.arguments:
            if isinstance(value, Description) and call.scores:
                is_anybody_s = call.scores == "everyone"
                values[name] = self._cards(replace(value, side="", places=()) if is_anybody_s else value, "")
            elif name in ("attack", "health") and isinstance(value, int):
                values[name] = f"{value:+}"
        verb = None if call.written_for else self._played.grammar.verbs.get(call.method)
        if verb and {*re.findall(r"\{(\w+)\}", verb.says)} == values.keys():
            text = _ONE.sub(r"\1", verb.says.format(**values))
            if call.scores == "everyone" and not call.once:
                return text + " (for each copy of this card that anybody has)"
            return text + " (once, however many cards say so)" * (call.once and not call.takes_card)
        own = next(each for each in self._played.grammar.phrases if each.method == call.method)
        wording = call.written_for[1] if call.written_for else pattern(own.wording).example
        filled = re.sub(r"\{(\w+)\}", lambda at: values.get(at[1], at[0]), wording)
        return f"the rules' own code for “{filled.rstrip('.')}”"

    def _value(self, value: Argument) -> str:
        match value:
            case Description():
                return self._cards(value)
            case Who():
                return _PLAYERS[value.name]
            case Amount(cards=None):
                return "[twice that number]" if value.times == 2 else "[that number]"
            case Amount(cards=Description() as cards):
                return f"[the {value.column or 'number'} of {self._cards(cards, '')}]"
            case tuple():
                return ("/" if isinstance(value[0], int) else ", ").join(map(self._value, value))
        return str(value)

    def _cards(self, cards: Description, many: str | None = None) -> str:
        """`many` stands in place of their own count."""
        count = None if cards.count is None else self._value(cards.count)
        if many is None:
            many = (f"up to {count}" if count else "any number of") if cards.optional else count or "all"
        noun = self._noun(cards, is_one=many in ("a", "each") or many.split()[-1:] == ["1"])
        if cards.among:
            earlier = _EARLIER.get(cards.among, f"the cards of the step “{cards.among}”")
            is_any = cards.among == "this" or cards.designs >= self._reach(cards)
            text = (
                f"{many.removesuffix(' of')} of " * (many not in ("all", ""))
                + earlier
                + f" (only {noun})" * (not is_any)
            )
        elif cards.top:
            text = f"the top {count} {noun}"
        elif cards.side and not cards.designs:
            return "your hero" if cards.side == "own" else "the enemy hero"
        else:
            side = {"own": "friendly ", "enemy": "enemy "}.get(cards.side, "") * (not cards.places)
            text = f"{many} {'random ' * cards.random}{'other ' * bool(cards.other)}{side}{noun}".lstrip()
        text += f" of different {cards.different}s" * bool(cards.different)
        for name, is_had in cards.states:
            text += f" {'with' if is_had else 'without'} the mark “{name}”"
        for limit in cards.limits:
            low, high = limit.low, limit.high
            span = (
                f"at least {low}" if high is None else f"at most {high}" if low is None else f"exactly {low}"
            )
            above = f" more than {self._cards(Description(among=limit.above))}" if limit.above else ""
            text += f" with {limit.column} {span}{above}"
        if len(cards.places) > 1 and cards.places == tuple(self._kit.scored_places):
            text += " that you own"
        elif cards.designs and cards.places and not cards.among:
            text += " in " + " or ".join(self._place(place, cards.side) for place in cards.places)
        return text + " (you choose)" * (cards.count is not None and not (cards.random or cards.top))

    def _place(self, place: str, side: str) -> str:
        name, whose = _PLACES.get(place, place), "an opponent's" if side == "enemy" else "your"
        if place == "in_play":
            return f"play on {whose} side" if side else "play"
        return f"the {name}" if place in (*_COMMON, *self._kit.shared_places) else f"{whose} {name}"

    def _reach(self, cards: Description) -> frozenset[int]:
        """The designs that can lie where these do."""
        catalogue = self._played.catalogue
        return frozenset().union(*(catalogue.places[place] for place in cards.places)) or cards.designs

    def _noun(self, cards: Description, is_one: bool) -> str:
        """The kit's own noun for just these designs, or else the fewest types and names that cover them."""
        catalogue, s, heroes = self._played.catalogue, "" if is_one else "s", "hero" if is_one else "heroes"
        nouns = [noun for each in self._kit.columns.values() for noun in (*each.nouns, *each.other_nouns)]
        within = {
            catalogue.spelt[term]: each for term, each in catalogue.terms.items() if each <= cards.designs
        }
        names = {each.design.label for each in self._played.designs}
        left, named = set(cards.designs), []
        for name in sorted(
            within, key=lambda name: (-len(within[name]), name not in nouns, name not in names)
        ):
            named += [name] * bool(left & within[name])
            left -= within[name]
        named += dict.fromkeys(self._played.designs[index].design.label for index in sorted(left))
        is_any = cards.designs == catalogue.cards and cards.places and "in_play" not in cards.places
        if named[1:] == [] and set(named) <= set(nouns) and not is_any:
            noun = "".join(named) + s
        elif cards.designs == catalogue.cards:
            noun = f"card{s}"
        else:
            noun = f"card{s} {'called' if set(named) <= names else 'of the kind'} {' or '.join(named)}"
        return noun + f" {'or' if is_one else 'and'} {heroes}" * cards.heroes if cards.designs else heroes
