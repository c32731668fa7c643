"""Each promise on a card, against what the card was seen to do."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import gcd

from designkit.auditing.accounts import Remark
from designkit.auditing.claims import (
    VERBS,
    Claim,
    claims,
    has_price,
    is_conditional,
    is_optional,
    names_rival,
    stems,
)
from designkit.auditing.conduct import Conduct, payment
from designkit.auditing.deeds import YOU, Deed, ledger
from designkit.auditing.nouns import POINTS, Nouns, Sample
from designkit.auditing.problems import (
    FEWEST_OPEN,
    FEWEST_PLAYS,
    FEWEST_SEEN,
    RulesProblem,
    card_problem,
    may_have_counted_none,
)
from designkit.auditing.promises import broken_promises
from designkit.auditing.seen import Play
from designkit.auditing.wording import DeedWording, is_reset
from designkit.auditing.worth import counted, wrong_worth

_CANCELS = re.compile(r"(?i)(^|[.:]\s+|\bto\s+)(cancel|block|counter|negate)s?\b")
DOUBT = "doubt"  # in place of a problem's kind, where right rules may do the same
AS_A_RULE = 0.75  # of the plays: a bonus from other cards comes and goes
BY_THE_WAY = 0.15  # of the turns that a card changed: so few may be its side effects
_DESTINATION = re.compile(r"(?:\b(?:to|into|onto) |^(?=trash|exile|banish|scrap))(the |your |their |)(\w+)")
_SOURCE = re.compile(r"\bfrom (?:the |your |their |(?:\w+ )+?\w+['’]s )(\w+)")
_THAT = re.compile(r"(?i)\bthat (\w+s(?: or \w+s)?)\b")
_REPEATS = re.compile(r"(?i)\b(doubled?|tripled?|twice|again|repeat|another|that (many|much))\b(?! player)")
_SETTING = re.compile(r"(?i)\b(to|set|reset|becomes?|is|are|have|has|now|exactly|max\w*)\b")


class Mismatches:
    def __init__(
        self,
        cards: Sequence[Conduct],
        wording: DeedWording,
        figures: frozenset[str],
        piles: set[str],
        mostly_fails: bool,
    ) -> None:
        self.cards, self.wording, self.piles, self._mostly_fails = cards, wording, piles, mostly_fails
        self._filled = {play.journey.to_thing for card in cards for play in card.plays if play.journey}
        self.claims = {
            design: [each for each in claims(card.printed.text) if not _is_about_itself(card, each)]
            for design, card in enumerate(cards)
            if card.printed.count and card.printed.text and not card.printed.is_trusted
        }
        self._is_english = any(claim.verb for each in self.claims.values() for claim in each)
        self.played = {design: _played(cards[design]) for design in self.claims}
        self.probed = {at: [ledger(probe.deeds) for probe in cards[at].telling] for at in self.claims}
        self.samples = {design: [*self.played[design], *self.probed[design]] for design in self.claims}
        self.nouns = Nouns([card.printed for card in cards], self.claims, self.samples, figures)

    def of(self, design: int) -> RulesProblem | None:
        """The first, since one slip may break several promises."""
        found = next((each for each in self._found(design) if each[0] != DOUBT), None)
        return found and card_problem(self.cards[design].printed, *found)

    def doubts(self, design: int) -> list[Remark]:
        return [Remark("doubt", text) for kind, text in self._found(design) if kind == DOUBT][:1]

    def _found(self, design: int) -> Iterator[tuple[str, str]]:
        yield from filter(None, (self._broken(design, claim) for claim in self.claims.get(design, ())))
        is_inferred = self.cards[design].is_inferred
        yield from ((DOUBT if is_inferred else kind, text) for kind, text in self._others(design))

    def bears_out(self, design: int) -> bool:
        """Whether each amount on the card was seen, and not just by the way."""
        own = [claim for claim in self.claims.get(design, ()) if claim.amount is not None]
        return bool(own) and all(self._is_usual(design, claim) for claim in own)

    def _is_usual(self, design: int, claim: Claim) -> bool:
        if claim.is_level:
            return [claim.amount] == [level for level, _ in self._levels(design, claim).most_common(1)]
        amounts = list(map(_readings, self._entries(design, claim)))
        return sum(claim.amount in each for each in amounts) > BY_THE_WAY * len(amounts)

    def _entries(self, design: int, claim: Claim) -> list[list[Deed]]:
        """A card that works from the table may lie before anybody, so there it matters less who is meant."""
        lying = claim if claim.who == "you" else replace(claim, who="")
        played = [found for sample in self.played[design] if (found := self.nouns.entries(claim, sample))]
        probed = [found for sample in self.probed[design] if (found := self.nouns.entries(lying, sample))]
        is_by_the_way = not played and claim.sign and len(probed) <= BY_THE_WAY * len(self.probed[design])
        return [] if is_by_the_way else played + probed

    def _broken(self, design: int, claim: Claim) -> tuple[str, str] | None:
        card, says = self.cards[design], f"says “{claim.words}”, but"
        if not self._is_plain(claim) or (card.namers and card.telling and not card.acts):
            return None
        if any(
            deed.kind == "state" and deed.value == f"{claim.amount or 0:g}" for deed in _changes(card.plays)
        ):
            return None  # the rules set something to that number
        if claim.is_level:
            return self._wrong_level(design, claim, says)
        entries = self._entries(design, claim)
        if self._is_added(design, claim) and not any(e.kind == "score" for each in entries for e in each):
            return None
        if lack := self._lack(design, claim, entries, says):
            return DOUBT if card.is_inferred else lack[0], lack[1]
        amounts, wanted = list(map(_readings, entries)), claim.amount
        if wanted is None or len(amounts) < FEWEST_SEEN or self._is_by_column(card, claim):
            return None
        is_score = all(entry.kind == "score" for each in entries for entry in each)
        allowed = {wanted, *(abs(wanted - base) for base in card.printed.numbers.values() if is_score)}
        alike = [each for each in self.claims[design] if self._may_add_up(claim, each)]
        allowed |= _sums(claim, alike)
        if claim.varies and claim.who not in ("rivals", "everyone"):
            allowed |= {wanted * n for n in range(2, 30) if wanted > 1 or is_score}
        usual = Counter(min(each) for each in amounts).most_common(1)[0][0]
        if not any(allowed & each for each in amounts):
            enough = FEWEST_OPEN if "up to" in claim.words else 3 * FEWEST_SEEN
            is_sure = not claim.is_unsure or usual > wanted or len(amounts) >= enough
            may_hide = claim.is_unsure or self._is_in_column(card, claim)
            is_usual_case = may_hide and any(usual == each.amount for each in self.claims[design])
            is_indirect = not claim.nouns and not is_score and len(self.probed[design]) > 0
            is_clear = self.nouns.is_known(claim) or len({e.thing for s in entries for e in s}) <= 2
            is_capped = max(map(max, amounts)) < wanted and is_reset([e for each in entries for e in each])
            is_shared = self._is_done_by_shared_code(design, claim)
            if is_sure and is_clear and not (is_usual_case or is_indirect or is_capped or is_shared):
                return "number", f"{says} it was never {wanted:g}. {self._mostly(design)}"
            return None
        is_rate = claim.varies and len(self.claims[design]) == 1 and not card.printed.numbers and is_score
        steps = {int(each) for its in amounts for each in its}
        step = gcd(*steps)
        if is_rate and len(steps) > 1 and step in steps and step > wanted > 1 and step % wanted:
            return "number", f"{says} it always came in steps of {step}."
        most = (sum if claim.sign else max)(each.amount or 0 for each in alike)
        highest = max(map(max, amounts))
        is_single = not (claim.varies or is_score) and claim.things == 1 and self.nouns.is_known(claim)
        is_single &= bool(claim.sign or alike[1:]) and not _REPEATS.search(card.printed.text)
        if (
            is_single
            and highest > most
            and sum(highest in each for each in amounts) >= AS_A_RULE * len(amounts)
        ):
            return "number", f"{says} it was often more. {self._mostly(design)}"
        return None

    def _is_added(self, design: int, claim: Claim) -> bool:
        """To a sum, such as strength. What comes of that sum may be of any amount."""
        is_alone = sum(each.amount == claim.amount for each in self.claims[design]) == 1
        return any(
            abs(amount) == claim.amount or (claim.varies and amount and amount % claim.amount == 0)
            for name, added in self.cards[design].seen.added.items()
            if claim.amount and (is_alone or stems(name) & set(claim.nouns))
            for _, amount in added
        )

    def _is_plain(self, claim: Claim) -> bool:
        """Only such a claim is judged. "Repair 3 hull" is one by its noun, and "Choose one" is none."""
        return claim.is_plain or not self._is_english or (claim.is_bare and self.nouns.is_figure(claim))

    def _lack(
        self, design: int, claim: Claim, entries: Sequence[Sequence[Deed]], says: str
    ) -> tuple[str, str] | None:
        """That it, or some player, was left out. A narrowed clause may mean just that."""
        if not entries:
            found = self._missing(design, claim, says)
            return (DOUBT, found[1]) if found and claim.is_narrowed else found
        if left_out := not claim.is_narrowed and self._left_out(claim, entries):
            return "number", f"{says} {left_out}."
        if self._reaches_own_player(design, claim):
            return "number", f"{says} it reached its own player too."
        return None

    def _shared(self, design: int, claim: Claim) -> list[list[Deed]]:
        """For each play, what fits the claim among the deeds of code that other cards use too."""
        card = self.cards[design]
        deeds = ([d for d in p.rest if d not in payment(p, card.printed.cost)] for p in card.plays)
        return [self.nouns.entries(claim, ledger(each)) for each in deeds]

    def _is_done_by_shared_code(self, design: int, claim: Claim) -> bool:
        """As where all attacks deal their damage in one place, and its own code adds a recoil or a bonus."""
        own = {(entry.who, entry.thing) for sample in self.played[design] for entry in sample}
        apart = [
            [entry for entry in each if entry.kind != "score" and (entry.who, entry.thing) not in own]
            for each in self._shared(design, claim)
        ]
        return sum(claim.amount in _readings(each) for each in apart) > BY_THE_WAY * len(apart)

    def _may_add_up(self, claim: Claim, other: Claim) -> bool:
        """An amount with no noun, as in "and 2 more", may be of the same thing as any other."""
        return not (claim.nouns and other.nouns) or self.nouns.noun(claim) == self.nouns.noun(other)

    def _reaches_own_player(self, design: int, claim: Claim) -> bool:
        """Only where that clause is the whole text, since another may speak of its player."""
        text, samples = self.cards[design].printed.text, self.played[design]
        if claim.who != "rivals" or not claim.sign or text.strip(" .") != claim.words or "you" in text:
            return False
        own = sum(bool(self.nouns.entries(replace(claim, who="you"), sample)) for sample in samples)
        return self.nouns.is_known(claim) and own >= max(FEWEST_PLAYS, len(samples) / 2)

    def _mostly(self, design: int) -> str:
        card = self.cards[design]
        samples = [play.own for play in card.acting] or [probe.deeds for probe in card.telling]
        told = [
            [d for d in each if d.is_effect and (d.kind != "pile" or d.who is not None)]
            or [d for d in each if d.kind == "score"]
            for each in samples
        ]
        lines = sorted(self.wording.lines(told), key=lambda line: -line.share)
        usual = [line.what for line in lines[:2] if line.share >= lines[0].share / 2]
        return f"Most often: {'; '.join(usual)}." if usual else ""

    def _is_by_column(self, card: Conduct, claim: Claim) -> bool:
        """Shared code may add it in one step with something else, as in `actions += card.actions - 1`."""
        return self._is_in_column(card, claim) and not card.seen.runs and not card.seen.is_recognised

    def _is_in_column(self, card: Conduct, claim: Claim) -> bool:
        noun, numbers = self.nouns.noun(claim), card.printed.numbers
        return claim.amount in [abs(value) for column, value in numbers.items() if noun in stems(column)]

    def _missing(self, design: int, claim: Claim, says: str) -> tuple[str, str] | None:
        """It never came about: so it went another way, or to another player, or was left out."""
        card, samples = self.cards[design], self.samples[design]
        if not self.nouns.is_known(claim) or self._is_by_column(card, claim):
            return None
        if any(_makes_tokens(claim, deed) for deed in _changes(card.plays)):
            return None
        if sum(map(bool, self._shared(design, claim))) > len(card.plays) / 2:
            return None
        others = [each for each in self.claims[design] if each is not claim]
        unclaimed = [
            entry
            for sample in samples
            for entry in sample
            if entry.kind != "score" and not any(self.nouns.entries(other, [entry]) for other in others)
        ]
        about = self.nouns.entries(claim, unclaimed, anyhow=True)
        astray = [each for each in about if each.who is not None]
        if about and not astray:
            return None  # it was done to what lies on the table
        is_astray = len(astray) >= max(FEWEST_SEEN, BY_THE_WAY * len(samples))
        if not is_astray and not self._had_its_chance(design, claim):
            return None
        is_other = claim.amount is not None and sum(e.who is not None for e in unclaimed) >= FEWEST_SEEN
        text = f"{says} that never happened. {self._mostly(design)}".strip()
        return "number" if is_other else "no-effect", text

    def _had_its_chance(self, design: int, claim: Claim) -> bool:
        card = self.cards[design]
        seen, plays = card.seen, card.unhindered
        if self._mostly_fails or may_have_counted_none(card) or self._had_none_to_lose(claim, plays):
            return False
        if seen.untried or (seen.probes and card.acts and not card.telling) or not (claim.sign or claim.verb):
            return False
        if any(deed.kind == "allows" and deed.value for probe in card.telling for deed in probe.deeds):
            return False  # it gives a choice, and what comes of that is not its own
        if (claim.is_later and (card.acts or card.telling)) or (
            claim.is_optional and (card.acts or card.is_open) and len(plays) < FEWEST_OPEN
        ):
            return False
        is_named = seen.is_recognised or seen.runs
        if is_named and not card.acts and has_price(card.printed.text):
            return False
        is_unsure = claim.is_unsure and is_named and "may" not in claim.words
        return len(plays) + len(self.probed[design]) >= FEWEST_PLAYS and not is_unsure

    def _had_none_to_lose(self, claim: Claim, plays: Sequence[Play]) -> bool:
        """Whether the figure that it takes away was nearly always at 0, for everybody."""
        noun, tables = self.nouns.noun(claim), [play.situation.table for play in plays if play.situation]
        levels = [[n for place, n in table.values.items() if noun in stems(place.name)] for table in tables]
        return claim.sign < 0 and any(levels) and sum(map(any, levels)) < FEWEST_SEEN

    def _levels(self, design: int, claim: Claim) -> Counter[float]:
        return Counter(
            entry.level
            for sample in self.samples[design]
            for entry in sample
            if entry.level is not None and entry.who is not None and stems(entry.thing) & set(claim.nouns)
        )

    def _wrong_level(self, design: int, claim: Claim, says: str) -> tuple[str, str] | None:
        levels = self._levels(design, claim)
        if levels.total() >= FEWEST_SEEN and levels[claim.amount or 0] < levels.total() / 4:
            return "number", f"{says} it most often came to {levels.most_common(1)[0][0]:g}."
        return None

    def _left_out(self, claim: Claim, entries: Sequence[Sequence[Deed]]) -> str:
        touched = {entry.who for each in entries for entry in each}
        most = max(len({entry.who for entry in each if entry.who}) for each in entries)
        if len(entries) < 3 * FEWEST_SEEN:
            return ""
        if claim.things > len({entry.thing for each in entries for entry in each}):
            return f"only {entries[0][0].thing} ever changed"
        if claim.is_all and all(
            len(each) == 1 and (each[0].on or abs(each[0].amount) == 1) for each in entries
        ):
            return "it only ever reached one" if claim.amount is None or entries[0][0].on else ""
        if claim.who not in ("rivals", "everyone") or None in touched:
            return ""
        if claim.who == "everyone" and YOU not in touched:
            return "its own player was always left out"
        if most < min(2, self.wording.players - 1):
            return "it never reached more than one rival" if most else "it only ever reached its own player"
        return ""

    def _others(self, design: int) -> Iterator[tuple[str, str]]:
        """Promises that name no amount."""
        card = self.cards[design]
        text, acting = card.printed.text, card.acting
        if design not in self.claims:
            return
        says, deeds = f"says “{text}”, but", [deed for deed in _changes(acting) if deed.kind != "shuffle"]
        is_mine = bool(deeds) and all(
            deed.kind in ("move", "figure", "state") and {deed.who, deed.to_who} - {None} == {YOU}
            for deed in deeds
        )
        is_mine &= not any(self._had_none_to_lose(claim, acting) for claim in self.claims[design])
        if is_mine and len(acting) >= FEWEST_PLAYS and self.wording.players > 1 and names_rival(text):
            yield "number", f"{says} it only ever touched its own player."
        taken = [deed for deed in deeds if deed.kind == "move" and deed.who]
        astray = [deed for deed in taken if deed.to_who is None and deed.to_thing]
        only_steals = {claim.verb for claim in self.claims[design]} == {"steal"}
        if only_steals and astray and any(deed.to_who == YOU for deed in taken):
            how = f"in {len(astray)} of {len(acting)} plays the cards went to the {astray[0].to_thing}"
            yield "number", f"{says} {how}, and not to its player."
        yield from self._wrong_pile(says, text, acting)
        yield from self._not_added(says, design, acting)
        yield from self._wrong_answer(says, card)
        yield from (("number", f"{says} {how}.") for how in broken_promises(card))
        if how := wrong_worth(design, [each.printed for each in self.cards], counted(card.seen.worths)):
            yield "number", f"{says} {how}."
        answered = [play for other in self.cards for play in other.plays if design in play.answered_by]
        worked = sum(map(_did_something, answered))
        if _CANCELS.search(text) and len(answered) >= FEWEST_SEEN and worked > 0.7 * len(answered):
            yield "no-effect", f"{says} the cards that it answered did their work all the same."

    def _wrong_pile(self, says: str, text: str, acting: Sequence[Play]) -> Iterator[tuple[str, str]]:
        """A word after "to" or "from" may hold a pile's name, as "Spaceship" holds `ship`."""
        deeds = _changes(acting)
        if len(acting) < FEWEST_PLAYS or any(deed.kind != "move" for deed in deeds) or is_optional(text):
            return
        sources = {deed.thing for deed in (*deeds, *(play.journey for play in acting)) if deed}
        for word in _SOURCE.findall(text.lower()) if not is_conditional(text) else ():
            if self._piles_in(word) & self._filled and not self._piles_in(word) & sources:
                yield "number", f"{says} no card came from there. {self._mostly(acting[0].design)}"
        deeds += [play.journey for play in acting if play.journey and play.journey.to_thing != "discard pile"]
        for whose, word in _DESTINATION.findall(text.lower()):
            piles = self._piles_in(word)
            ends = [deed for deed in deeds if deed.to_thing in piles]
            is_own_way = "discard" in word and re.search(r"(?i)\bthis( card)? (in)?to", text)
            if piles and not is_own_way and not any(whose != "your " or not deed.to_who for deed in ends):
                yield "number", f"{says} no card went there. {self._mostly(acting[0].design)}"

    def _piles_in(self, word: str) -> set[str]:
        return {p for p in self.piles if p == word or (len(p) > 3 and p.removesuffix(" pile") in word)}

    def _not_added(self, says: str, design: int, acting: Sequence[Play]) -> Iterator[tuple[str, str]]:
        """The figure is set to the amount, though other cards take it higher."""
        own, deeds = self.claims[design], [deed for deed in _changes(acting) if deed.kind == "figure"]
        if len(own) != 1 or own[0].is_level or own[0].sign < 0 or _SETTING.search(own[0].words):
            return
        amount, things = own[0].amount, {deed.thing for deed in deeds}
        if len(things) != 1 or {deed.level for deed in deeds} != {amount} or not amount:
            return
        others = (deed for card in self.cards for deed in _changes(card.plays) if deed.thing in things)
        if sum(deed.amount != amount for deed in deeds) > 1 and any((d.level or 0) > amount for d in others):
            yield "number", f"{says} it set {deeds[0].thing} to {amount:g}, whatever it was before."

    def _wrong_answer(self, says: str, card: Conduct) -> Iterator[tuple[str, str]]:
        """It blocks "any Action that steals", and is never offered against a card that does."""
        against = {design for design, _ in card.seen.offered_during}
        found = _THAT.search(card.printed.text)
        verbs = stems(found[1]) & VERBS if found and against else frozenset()
        for design, other in enumerate(self.cards):
            is_meant = verbs & stems(other.printed.text) and other.acts and not other.seen.offered_during
            if is_meant and design not in against and other.times_played >= FEWEST_OPEN / 2:
                yield "never-offered", f"{says} it was never offered against {other.printed.name}."


def _is_about_itself(card: Conduct, claim: Claim) -> bool:
    """As in "discard Diva". A card's own journey is shown, but is no gain or loss."""
    return claim.amount is None and set(claim.nouns) <= stems(card.printed.name)


def _changes(plays: Sequence[Play]) -> list[Deed]:
    """To the table. Any card may happen to end the game."""
    return [deed for play in plays for deed in play.own if deed.is_effect and deed.kind != "end"]


def _makes_tokens(claim: Claim, deed: Deed) -> bool:
    """Things of the rules' own come or go, in the number that is promised."""
    is_meant = claim.verb in stems("create summon") or bool(stems(deed.thing) & set(claim.nouns))
    return deed.kind == "state" and not deed.value and is_meant and claim.amount in (None, abs(deed.amount))


def _did_something(play: Play) -> bool:
    return any(deed.kind in ("move", "figure", "look") for deed in play.own)


def _has_points(play: Play) -> bool:
    """Its own code changed them. The score may also have changed for other reasons."""
    return any(deed.kind == "figure" and stems(deed.thing) & POINTS for deed in play.own)


def _played(card: Conduct) -> list[Sample]:
    """The card's own journey is no gain or loss. Its points count where nothing else was seen."""
    is_probed = sum(any(deed.kind == "score" for deed in p.deeds) for p in card.telling) >= FEWEST_SEEN
    return [
        ledger(
            [d for d in play.own if d.kind != "move" or not d.on]
            + [
                d
                for d in play.rest
                if d.kind == "score" and (card.acts or not is_probed) and not _has_points(play)
            ]
        )
        for play in card.unhindered
    ]


def _sums(claim: Claim, alike: Sequence[Claim]) -> set[float]:
    """Gains of one thing by one player are seen as their sum, and so are losses."""
    sums = {claim.amount or 0}
    for other in alike:
        are_apart = {claim.who, other.who} in ({"you", "rival"}, {"you", "rivals"})
        if other is not claim and claim.sign and other.sign == claim.sign and not are_apart:
            sums |= {each + (other.amount or 0) for each in sums}
    return sums


def _readings(entries: Sequence[Deed]) -> set[float]:
    """Two incidents may lie on one card or on two, and two cards may come from one pile or from two."""
    by_player: Counter[object] = Counter()
    for entry in entries:
        by_player[entry.who, entry.kind, entry.amount > 0] += abs(entry.amount)  # type: ignore[assignment]
    return {*(abs(entry.amount) for entry in entries), *by_player.values()}
