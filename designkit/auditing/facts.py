"""The plain facts of a moment, from one player's side, each with the words for it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Literal, NamedTuple

from designkit.auditing.claims import stems
from designkit.auditing.deeds import YOU, Viewpoint
from designkit.auditing.printed import PrintedCard
from designkit.auditing.seen import CardPlace, Situation
from designkit.auditing.watching import slug
from designkit.auditing.wording import DeedWording
from designkit.engine import Observation
from designkit.engine.places import OnCard, Place, Position, SeenCard
from designkit.simulation.logs.narrator import Narrator

AMONG_RIVALS = " among your rivals"
_COUNTS_AS = re.compile(r"[Cc]ounts as ([^.]*)")
_EITHER = re.compile(r"(?:\w+, )*\w+,? or (?:an? )?\w+")
_AROUND = [(across, along) for across in (-1, 0, 1) for along in (-1, 0, 1) if across or along]


class Fact(NamedTuple):
    """A level is "your life", a count is "card{s} in your hand", and a flag is "it {is} a Wall"."""

    kind: Literal["level", "count", "flag"]
    words: str
    thing: str  # the figure or the pile
    sort: str = ""  # the type or the name of the cards that are counted


Facts = dict[Fact, float]


class FactFinder:
    """For one card. It counts cards by each type, and by the names and words that this card speaks of."""

    def __init__(
        self, design: int, wording: DeedWording, narrator: Narrator, vocabulary: frozenset[str]
    ) -> None:
        self.wording, self.printed, self.vocabulary = wording, wording.printed, vocabulary
        self._spot = cache(Viewpoint(narrator, wording.players, 1).spot)
        card = self.printed[design]
        self.said = stems(" ".join([card.text, *card.conditions]))
        spoken = self.said | stems(card.name)
        self._sorts = [
            {
                sort
                for sort in _sorts(each)
                if sort == each.kind or stems(sort) <= spoken or slug(sort) in vocabulary
            }
            for each in self.printed
        ]
        for either in _EITHER.findall(card.text):
            named = sorted({s for each in self._sorts for s in each if stems(s) <= stems(either)})
            for sorts in self._sorts if len(named) > 1 else ():
                sorts.update([" or ".join(named)] * bool(sorts.intersection(named)))

    def of(self, situation: Situation, rival: int | None = None) -> Facts:
        """`rival` is the one whom the card was aimed at, if any."""
        table, players = situation.table, self.wording.players
        held = self._holdings(table)
        facts = self._owned(None, held[None], "")
        facts |= self._owned(YOU, mine := held[situation.seat], "")
        theirs = [held[seat] for seat in range(1, players + 1) if seat != situation.seat]
        most = {key: max(each.get(key, 0) for each in theirs) for its in theirs for key in its}
        if rival and players > 2:
            facts |= self._owned(1, held[(situation.seat + rival - 1) % players + 1], "that rival’s")
        else:
            facts |= self._owned(1, most, "")
        for key in {**mine, **most} if theirs else ():
            if key.kind != "flag" and stems(key.sort or key.thing) & self.said:
                what, lead = _compared(key), mine.get(key, 0) - most.get(key, 0)
                facts[Fact("flag", f"you {{have}} more {what} than every rival", *key[2:])] = lead > 0
                facts[Fact("flag", f"a rival {{has}} more {what} than you", *key[2:])] = lead < 0
                is_ahead = any(each.get(key, 0) < mine.get(key, 0) for each in theirs)
                less = "less" if key.kind == "level" else "fewer"
                facts[Fact("flag", f"a rival {{has}} {less} {what} than you", *key[2:])] = is_ahead
        if situation.card:
            facts |= self._state(table, situation.card, "it") | self._surroundings(table, situation.card)
        if situation.about:
            facts |= self.of_card(situation, situation.about, "the card in question")
        return facts

    def of_card(self, situation: Situation, spot: CardPlace, called: str) -> Facts:
        """Those of a card that may be picked or reached."""
        card = self.printed[situation.table.piles[spot.pile].cards[spot.position] or 0]
        facts = self._state(situation.table, spot, called)
        for column, value in card.cells.items():
            facts[Fact("level", f"{_whose(called)} printed {column}", column)] = value
        for sort in sorted({card.name, card.kind, *card.groups.values()} - {""}):
            words = sort if sort == card.name else f"of the kind “{sort}”"
            facts[Fact("flag", f"{called} {{is}} {words}", "", sort)] = 1
        facts[Fact("flag", f"{called} {{is}} this card itself", "")] = spot == situation.card
        return facts

    def of_rivals(self, situation: Situation) -> Iterator[Facts]:
        """How each stands among the others, in the order of play."""
        held, players = self._holdings(situation.table), self.wording.players
        seats = [(situation.seat + step - 1) % players + 1 for step in range(1, players)]
        keys = {key: None for seat in seats for key in held[seat] if key.kind != "flag"}
        for seat in seats:
            facts: Facts = {
                Fact("flag", "that rival {is} on your left", "standing"): seat == seats[0],
                Fact("flag", "that rival {is} on your right", "standing"): seat == seats[-1],
            }
            for key in keys:
                amounts, its = [held[each].get(key, 0) for each in seats], held[seat].get(key, 0)
                least = "least" if key.kind == "level" else "fewest"
                for word, pick in (("most", max), (least, min)):
                    words = f"that rival {{has}} the {word} {_compared(key)}{AMONG_RIVALS}"
                    facts[Fact("flag", words, *key[2:])] = its == pick(amounts)
                if key.kind == "level":
                    lead = its - held[situation.seat].get(key, 0)
                    for word, is_so in (("more", lead > 0), ("less", lead < 0)):
                        facts[
                            Fact("flag", f"that rival {{has}} {word} {_compared(key)} than you", *key[2:])
                        ] = is_so
            yield facts | self._owned(1, held[seat], "that rival’s")

    def _owned(self, who: int | None, held: Facts, whose: str) -> Facts:
        whose = whose or self.wording.whose(who)
        return {_with_owner(key, whose): value for key, value in held.items()}

    def _holdings(self, table: Observation) -> Mapping[int | None, Facts]:
        """By seat. Their words have `{whose}` for the owner."""
        held: defaultdict[int | None, Facts] = defaultdict(dict)
        for place, pile in table.piles.items():
            if place.on:
                continue
            facts, name = held[place.seat], self._spot(place)[1]
            known = pile.cards if pile.face_up or pile.owner else ()
            sorts = Counter([sort for design in known for sort in self._sorts[design or 0]])
            sorts[""] = len(pile.cards)
            for sort, count in sorts.items():
                key = _count(sort, name)
                facts[key] = facts.get(key, 0) + count
        for place, value in table.values.items():
            if place.on or Position in map(type, place.path[:-1]):
                continue
            facts = held[place.seat]
            if isinstance(place.path[-1], Position) and place.parent:
                name = self._spot(place.parent)[1]
                key = Fact("count", f"thing{{s}} in {{whose}} {name}", name)
                facts[key] = facts.get(key, 0) + 1
            elif isinstance(value, bool | str):
                name, word = self._spot(place)[1], "yes" if isinstance(value, bool) else f"“{value}”"
                facts[Fact("flag", f"{{whose}} “{name}” {{is}} {word}", name)] = bool(value)
            elif isinstance(value, int | float):
                name = self._spot(place)[1]
                facts[Fact("level", f"{{whose}} {name}" if place.seat else f"“{name}”", name)] = value
        return held

    def _state(self, table: Observation, spot: CardPlace, called: str) -> Facts:
        """What the rules keep on a card."""
        facts: Facts = {}
        on = (*spot.pile.path, OnCard(table.piles[spot.pile].cards[spot.position], spot.position))
        for place, value in table.values.items():
            if place.on and place.on.position == spot.position and place.path[: len(on)] == on:
                name = str(place.path[len(on)]).replace("_", " ")
                if isinstance(place.path[-1], Position):
                    key = Fact("level", f"the number of {name} on {called}", name)
                    facts[key] = facts.get(key, 0) + 1
                elif isinstance(value, bool | SeenCard):
                    facts[Fact("flag", f"{_whose(called)} “{name}” {{is}} set", name)] = bool(value)
                elif isinstance(value, int | float):
                    facts[Fact("level", f"{_whose(called)} {name}", name)] = value
        return facts

    def _surroundings(self, table: Observation, spot: CardPlace) -> Facts:
        """Piles that are kept in one list lie side by side."""
        pile, position = spot
        if not table.piles[pile].face_up or pile.name == "discard":
            return {}
        name, last = self._spot(pile)[1], pile.path[-1]
        facts: defaultdict[Fact, float] = defaultdict(float)
        facts[Fact("count", "card{s} laid before it in its pile", "place")] = position
        facts[Fact("count", "card{s} laid after it in its pile", "place")] = (
            len(table.piles[pile].cards) - position - 1
        )
        beside: dict[int, Place] = {0: pile}
        if isinstance(last, Position) and pile.parent:
            facts[Fact("flag", f"it {{is}} in {name}", "place")] = 1
            beside = {step: pile.parent[Position(last.index + step)] for step in (-1, 0, 1)}
        for across, along in _AROUND:
            cards = table.piles[beside[across]].cards if beside.get(across) in table.piles else []
            if 0 <= position + along < len(cards):
                design = cards[position + along] or 0
                for sort in ["", *sorted(self._sorts[design])]:
                    noun = f"{sort} card{{s}}".strip()
                    facts[Fact("count", f"{noun} next to it", "place", sort)] += not (across and along)
                    facts[Fact("count", f"{noun} around it", "place", sort)] += 1
        return facts

    def pile(self, place: Place, seat: int) -> tuple[int | None, str]:
        """As the deeds of this seat name it."""
        who = None if place.seat is None else (place.seat - seat) % self.wording.players
        return who, self._spot(place)[1]


def _sorts(card: PrintedCard) -> set[str]:
    counts_as = re.findall(r"[A-Z]\w+", " ".join(_COUNTS_AS.findall(card.text)))
    return {card.name, card.kind, *card.groups.values(), *counts_as} - {""}


@cache
def _count(sort: str, pile: str) -> Fact:
    pile_words = "cards in play" if pile == "in play" else pile
    return Fact("count", f"{sort} card{{s}} in {{whose}} {pile_words}".strip(), pile, sort)


@cache
def _with_owner(fact: Fact, whose: str) -> Fact:
    return fact._replace(words=fact.words.replace("{whose}", whose))


def _compared(fact: Fact) -> str:
    return fact.words.replace("{whose} ", "").replace("{s}", "s")


def _whose(called: str) -> str:
    return "its" if called == "it" else f"{called}’s"
