"""Which piles and figures the words on the cards stand for.

A word may be a figure's name, or a card's or a type's. Else the other cards tell: if most of those that say
"B" change the bank, then that is what it means.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from designkit.auditing.claims import Claim, stems
from designkit.auditing.deeds import YOU, Deed
from designkit.auditing.printed import PrintedCard

AGREEING = 0.6  # of the cards that use a word
POINTS = stems("point vp score victory")
WOUNDS = stems("damage wound hurt")

Sample = Sequence[Deed]  # the gains and losses of one play


class Nouns:
    def __init__(
        self,
        printed: Sequence[PrintedCard],
        claims: Mapping[int, Sequence[Claim]],
        samples: Mapping[int, Sequence[Sample]],
        figures: frozenset[str],
    ) -> None:
        self._figures = figures | {
            e.thing for each in samples.values() for s in each for e in s if e.kind == "figure"
        }
        self._cards: defaultdict[str, set[int]] = defaultdict(set)
        for design, card in enumerate(printed):
            for words in (stems(card.name), stems(card.kind)):
                for word in words if len(words) == 1 else ():
                    self._cards[word].add(design)
        self._columns = {word for card in printed for column in card.numbers for word in stems(column)}
        self._meant: dict[str, set[str]] = {}
        said = {word for own in claims.values() for claim in own for word in claim.nouns[:1]}
        self._spoken_for = {figure for word in said for figure in self._named_figures(word)}
        users: defaultdict[str, set[int]] = defaultdict(set)
        touched: defaultdict[str, set[tuple[str, int]]] = defaultdict(set)
        for design, own in claims.items():
            for claim in (claim for claim in own if not claim.is_level and (noun := self.noun(claim))):
                noun = self.noun(claim)
                fitting = {
                    e.thing for s in samples[design] for e in self.entries(claim, s) if e.who is not None
                }
                users[noun] |= {design} if fitting else set()
                touched[noun] |= {(thing, design) for thing in fitting}
        for noun, designs in users.items():
            votes = Counter(thing for thing, _ in touched[noun])
            if (most := max(votes.values(), default=0)) >= max(2, AGREEING * len(designs)):
                self._meant[noun] = {thing for thing in votes if votes[thing] == most}

    def noun(self, claim: Claim) -> str:
        """The first of its words that names something."""
        return next(filter(self._is_named, claim.nouns), next(iter(claim.nouns), ""))

    def _is_named(self, word: str) -> bool:
        return word == "card" or word in self._cards or word in POINTS or bool(self._named_figures(word))

    def _named_figures(self, word: str) -> set[str]:
        return {figure for figure in self._figures if word in stems(figure)}

    def is_figure(self, claim: Claim) -> bool:
        return bool(self._named_figures(self.noun(claim)))

    def is_known(self, claim: Claim) -> bool:
        noun = self.noun(claim)
        return self._is_named(noun) or noun in self._meant or noun == "damage"

    def entries(self, claim: Claim, sample: Sample, anyhow: bool = False) -> list[Deed]:
        """Those that are about its noun and, unless `anyhow`, go its way."""
        found = list(self._about(claim, sample))
        if claim.verb == "draw" and any(each.thing == "hand" for each in found):
            found = [each for each in found if each.thing == "hand"]
        elif claim.verb == "draw" and not any(each.amount < 0 and not each.who for each in found):
            found = []  # they came from no deck
        return found if anyhow else [each for each in found if goes_as(claim, each)]

    def _about(self, claim: Claim, sample: Sample) -> Iterator[Deed]:
        noun = self.noun(claim)
        meant = self._meant.get(noun, set()) | self._named_figures(noun)
        taken = {
            thing
            for other, things in self._meant.items()
            if other not in ("card", "damage")
            for thing in things
        } - meant
        for entry in sample:
            if entry.kind == "look":
                are_cards = "card" in claim.nouns or noun in self._cards
                is_about = are_cards and claim.verb in ("look", "reveal", "peek")
            elif noun == "damage":
                is_about = entry.kind == "figure"
                entry = replace(entry, amount=-entry.amount) if stems(entry.thing) & WOUNDS else entry
            elif entry.kind == "score":
                is_about = noun in POINTS or (claim.is_scored and self.is_figure(claim))
            elif noun == "card" or (noun in self._cards and entry.kind == "pile"):
                is_about = entry.kind == "pile" and (noun == "card" or not meant or entry.thing not in taken)
                if noun != "card" and (cards := tuple(c for c in entry.cards if c in self._cards[noun])):
                    entry = replace(entry, amount=len(cards) * (1 if entry.amount > 0 else -1), cards=cards)
                elif noun != "card":
                    is_about = False
            elif self._is_named(noun):
                is_about = entry.thing in meant or (noun in POINTS and bool(stems(entry.thing) & POINTS))
                # A column cannot change, so the rules keep a bonus to it under some other name.
                is_about |= bool(entry.on) and noun in self._columns and entry.thing not in self._spoken_for
            else:
                is_about = entry.thing in meant or entry.thing not in taken | self._spoken_for
                is_about &= entry.who is not None or entry.kind == "figure" or not meant
            if is_about and not (claim.verb == "draw" and entry.thing == "discard pile"):
                yield entry


def goes_as(claim: Claim, entry: Deed) -> bool:
    if claim.sign * entry.amount < 0 and entry.kind != "look":
        return False
    if entry.who is None:  # the table's piles are only the other end of a move
        return entry.kind != "pile" or not claim.who or (claim.sign < 0 and entry.thing == "deck")
    return claim.who in ("", "everyone") or (entry.who == YOU) == (claim.who == "you")
