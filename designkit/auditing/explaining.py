"""The simplest rule over the facts of the moment that tells when something came about, or how much.

A set of moments is an int with a bit for each. A rule must fit every moment, and be far likelier than the
luck of trying so many facts. Much goes together by the way, so only facts that could be a cause are tried.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, reduce
from itertools import pairwise
from math import comb, log
from operator import and_
from typing import NamedTuple

from designkit.auditing.claims import stems
from designkit.auditing.facts import Fact, Facts
from designkit.kits.phrases.words import is_plural

UNRELATED, POSSIBLE, NAMED = range(3)  # a fact that the card's rules use is possible; its text may name it
# The evidence that a rule needs beyond that luck, as the logarithm of the odds.
COMPARED_MARGIN, MARGIN, INEXACT_MARGIN = 2, 3, 2
INDEPENDENCE = 0.8  # moments of one game are alike
FEWEST_MOMENTS, FEWEST_COMPARED = 5, 2  # on each side of a line, and of one that the rules draw themselves
FEW_MOMENTS = 10  # with fewer on one side, a rule says how many it rests on
RESTING = ", going by "
MOST_TERMS = 3
_STEPS = [(step, False) for step in range(1, 6)] + [(2, True), (3, True)]  # as in "for each 3, rounded up"
_VERBS = {"{is}": ("is not", "is"), "{has}": ("does not have", "has"), "{have}": ("do not have", "have")}


class Term(NamedTuple):
    fact: Fact
    is_floor: bool  # the fact is at least the bound; or else at most
    bound: float
    moments: int  # at which that holds
    is_compared: bool = False  # the rules draw that very line


def mask(flags: Iterable[object]) -> int:
    return sum(1 << at for at, flag in enumerate(flags) if flag)


class LearntRules:
    def __init__(
        self,
        moments: Sequence[Facts],
        bearing: Callable[[Fact], int],
        cuts: Mapping[float, str],
        has_choices: bool = False,
    ) -> None:
        """Where players chose, the table may have swayed them, so a rule needs more cases."""
        self._fewest = FEW_MOMENTS if has_choices else FEWEST_MOMENTS
        self.cuts, self.all = cuts, (1 << len(moments)) - 1
        bearing = cache(bearing)
        found: defaultdict[Fact, defaultdict[float, int]] = defaultdict(lambda: defaultdict(int))
        for at, facts in enumerate(moments):
            for fact, value in facts.items():
                if value and bearing(fact):
                    found[fact][value] |= 1 << at
        self.values: dict[Fact, list[tuple[float, int]]] = {}  # with the moments of each, in rising order
        for fact in sorted(found, key=lambda fact: (bool(fact.sort), len(fact.words), fact)):
            rest = self.all & ~sum(found[fact].values())
            self.values[fact] = sorted([*found[fact].items(), *[(0, rest)] * bool(rest)])
        self._possible = [fact for fact, values in self.values.items() if len(values) > 1]
        self.named = [fact for fact in self._possible if bearing(fact) == NAMED]

    def _luck(self, fact: Fact) -> float:
        return log(2 * len(self.named if fact in self.named else self._possible)) + MARGIN

    def when(self, moments: int) -> str:
        """A rule that holds at just these moments. Empty if none is sure."""
        for facts in (self.named, self._possible) if 0 < moments < self.all else ():
            terms, left = self._necessary(moments, facts, 0)
            if left == moments:
                terms += self._none_elsewhere(terms, moments)
                return f"when {self._words(terms, is_exact=True)}{self._resting(moments)}"
            terms, left = self._necessary(self.all & ~moments, facts, 0)
            if left == self.all & ~moments:
                terms += self._none_elsewhere(terms, left)
                return f"when {self._either(terms)}{self._resting(moments)}"
        return ""

    def _none_elsewhere(self, terms: Sequence[Term], moments: int) -> list[Term]:
        """Where one side lacked some cards, and the other always did too, both may be the cause."""
        lacking = {t.fact[2:] for t in terms if t.fact.kind == "count" and not (t.is_floor or t.bound)}
        twins = [f for f in self._possible if f[2:] in lacking and f not in [term.fact for term in terms]]
        found = (term for fact in twins if fact.kind == "count" for term in self._terms(fact, moments))
        return [term for term in found if not (term.is_floor or term.bound)][:1]

    def _resting(self, moments: int) -> str:
        fewest = min(moments.bit_count(), (self.all & ~moments).bit_count())
        return f"{RESTING}only {fewest} cases" * (fewest < FEW_MOMENTS)

    def roughly_when(self, moments: int) -> str:
        """Failing that, what held at all of them."""
        if (rule := self.when(moments)) or not 0 < moments < self.all:
            return rule
        terms = self._necessary(moments, self.named, INEXACT_MARGIN)[0]
        return f"only when {self._words(terms, is_exact=False)}{self._resting(moments)}" if terms else ""

    def _necessary(self, wanted: int, facts: Iterable[Fact], margin: float) -> tuple[list[Term], int]:
        """What held at all of these moments, and the moments at which all of that held."""
        candidates = [term for fact in facts for term in self._terms(fact, wanted)]
        terms: list[Term] = []
        luck = {term.fact: self._luck(term.fact) for term in candidates}
        left, size = self.all, wanted.bit_count()

        def evidence(term: Term) -> float:
            kept = (left & term.moments).bit_count()
            fewest = FEW_MOMENTS if self._unseen(term) else self._fewest
            if min(size, left.bit_count() - kept) < (FEWEST_COMPARED if term.is_compared else fewest):
                return 0
            odds = INDEPENDENCE * (log(comb(left.bit_count(), size)) - log(comb(kept, size)))
            is_sort = " or " in term.fact.sort or "of the kind" in term.fact.words
            odds += 0.01 * (term.is_floor + 2 * is_sort)  # of two that fit alike
            return odds - (COMPARED_MARGIN if term.is_compared else luck[term.fact] + margin)

        while left != wanted and len(terms) < MOST_TERMS and candidates:
            best = max(candidates, key=evidence)
            if evidence(best) <= 0 or not (
                best.is_compared or self._is_repeated(wanted, left & ~best.moments)
            ):
                break
            terms.append(best)
            left &= best.moments
        for term in list(terms):  # a later one may have made it needless
            if reduce(and_, (other.moments for other in terms if other is not term), self.all) == left:
                terms.remove(term)
        return terms, left

    def _is_repeated(self, wanted: int, ruled_out: int) -> bool:
        """Whether the early games and the late ones each show both sides, as luck seldom does."""
        early = (1 << self.all.bit_length() // 2) - 1
        return all(side & half for side in (wanted, ruled_out) for half in (early, ~early))

    def _terms(self, fact: Fact, wanted: int) -> Iterator[Term]:
        values = self.values[fact]
        met = [value for value, moments in values if moments & wanted]
        bounds = [(True, met[0], False), (False, met[-1], False)]
        for cut, names in self.cuts.items():
            if fact.kind != "flag" and stems(fact.sort or fact.thing) & stems(names):
                bounds += [(True, cut + 1, True)] * (met[0] > cut) + [(False, cut, True)] * (met[-1] <= cut)
        for is_floor, bound, is_compared in bounds:
            moments = sum(at for value, at in values if (value >= bound if is_floor else value <= bound))
            if moments != self.all:
                yield Term(fact, is_floor, bound, moments, is_compared)

    def _either(self, terms: Sequence[Term]) -> str:
        """That one of them fails."""
        opposites = []
        for fact, is_floor, bound, moments, is_compared in terms:
            beyond = [value for value, at in self.values[fact] if not at & moments]
            bound = bound + (-1 if is_floor else 1) if is_compared else beyond[-1 if is_floor else 0]
            opposites.append(Term(fact, not is_floor, bound, self.all & ~moments, is_compared))
        return ", or ".join(self._words([each], is_exact=True) for each in opposites)

    def _words(self, terms: Sequence[Term], is_exact: bool) -> str:
        told = []
        for fact in dict.fromkeys(term.fact for term in terms):
            own = [term for term in terms if term.fact == fact]
            low, high = (next((t.bound for t in own if t.is_floor == side), None) for side in (True, False))
            low = 0 if high == 0 == self.values[fact][0][0] and fact.kind == "level" else low
            told.append(holds(fact, low, high) + (self._gap(own[0]) if is_exact and len(own) == 1 else ""))
        return " and ".join(told)

    def _unseen(self, term: Term) -> str:
        """The values next to its bound that no moment had, so that the true line may lie among them."""
        beyond = [value for value, moments in self.values[term.fact] if not moments & term.moments]
        low, high = (beyond[-1], term.bound) if term.is_floor else (term.bound, beyond[0])
        return span(low + 1, high - 1) if high - low > 1 else ""

    def _gap(self, term: Term) -> str:
        if term.is_compared or term.fact.kind == "flag":
            return ""
        unseen = [f"at {between}"] if (between := self._unseen(term)) else []
        if term.is_floor and term.bound == self.values[term.fact][-1][0]:
            unseen.append(f"above {span(term.bound, term.bound)}" if unseen else "higher")
        return f" (in these cases it was never {', nor '.join(unseen)})" if unseen else ""

    def how_much(self, amounts: Sequence[float]) -> str:
        """A rate that gives each moment's amount, or else each that is not 0. Empty if there is none."""
        for among in (self.all, mask(amounts)):
            counts = Counter(each for at, each in enumerate(amounts) if among >> at & 1)
            by_amount = {amount: mask(each == amount for each in amounts) for amount in counts}
            for fact in dict.fromkeys([*self.named, *self._possible]) if len(counts) > 2 else ():
                points, odds = [], 0.0
                for value, moments in ((v, at & among) for v, at in self.values[fact] if at & among):
                    amount = amounts[moments.bit_length() - 1]
                    if moments & ~by_amount[amount]:
                        break
                    points.append((value, amount))
                    odds += (moments.bit_count() - 0.5) * log(counts.total() / counts[amount])
                else:
                    if odds > self._luck(fact) and (rate := _rate(fact, points, among == self.all)):
                        cases = counts.total() - counts[0]
                        return rate + f"{RESTING}only {cases} cases" * (cases < FEW_MOMENTS)
        return ""


def _rate(fact: Fact, points: Sequence[tuple[float, float]], has_all: bool) -> str:
    """A straight line or even steps. It may stop at a greatest amount, and at a least if no 0 is left out."""
    amounts = [amount for _, amount in points]
    least, most = min(amounts) if has_all else 0, max(amounts)
    for step, is_up in _STEPS if "a rival’s" not in fact.words else ():
        steps = [(-(-value // step) if is_up else value // step, amount) for value, amount in points]
        for (x, y), (next_x, next_y) in pairwise(steps):
            if x == next_x or y == next_y or (next_y - y) % (next_x - x):
                continue
            each = (next_y - y) / (next_x - x)
            base = y - each * x
            if all(amount == min(most, max(least, base + each * at)) for at, amount in steps):
                if (fact.kind, step, each, base) == ("count", 1, 1, 0) and points[-1][0] > most:
                    return f"or fewer, if there are not so many {fact.words.replace('{s}', 's')}"
                line = [base + each * at for at, _ in steps]
                limits = f", at most {most:g}" * (max(line) > most)
                limits += f", at least {least:g}" * (min(line) < least != 0)
                if len(points) > 2 + limits.count(",") or not base:  # any three points fit a bent line
                    return _rate_words(fact, step, each, base) + ", rounded up" * is_up + limits
    return ""


def _rate_words(fact: Fact, step: int, each: float, base: float) -> str:
    if fact.kind == "count":
        unit = fact.words.replace("{s}", "") if step == 1 else f"{step} {fact.words.replace('{s}', 's')}"
    else:
        unit = f"{step} of {fact.words}"
    rate = fact.words if (fact.kind, step, abs(each)) == ("level", 1, 1) else f"{abs(each):g} for each {unit}"
    if each < 0:
        return f"that is {base:g}, less {rate}"
    return f"that is {rate}" + (f", {'plus' if base > 0 else 'less'} {abs(base):g}" if base else "")


def span(low: float, high: float) -> str:
    low, high = round(low, 2), round(high, 2)
    return (f"{low:g}" if low == high else f"{low:g} to {high:g}").replace("-", "−")


def holds(fact: Fact, low: float | None, high: float | None) -> str:
    """That a fact lies between these bounds. That of “a rival” is the highest of any rival's."""
    words = fact.words
    if fact.kind == "flag":
        words = words.replace("a rival {has}", "no rival has") if not low else words
        for blank, forms in _VERBS.items():
            words = words.replace(blank, forms[bool(low)])
        return words
    if not low and high is not None:
        words = words.replace("a rival’s", "any rival’s" if fact.kind == "count" else "each rival’s")
    if fact.kind == "count" and high == 0:
        return f"there are no {words.replace('{s}', 's')}"
    if fact.kind == "count" and (low, high) == (1, None):
        return f"there is at least 1 {words.replace('{s}', '')}"
    if low is not None and high is not None:
        amount = span(low, high)
    elif low is not None:
        amount = f"{span(low, low)} or more"
    else:
        amount = f"{span(high or 0, high or 0)} or {'fewer' if fact.kind == 'count' else 'less'}"
    if fact.kind == "level":
        return f"{words} {'are' if is_plural(words.rstrip('”')) else 'is'} {amount}"
    return (
        f"there is 1 {words.replace('{s}', '')}"
        if amount == "1"
        else f"there are {amount} {words.replace('{s}', 's')}"
    )
