"""Each way in which a card was seen at work, as moments with their facts and what came of each."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from designkit.auditing.claims import CONDITIONAL, stems
from designkit.auditing.conduct import Conduct, payment
from designkit.auditing.deeds import Deed
from designkit.auditing.explaining import NAMED, POSSIBLE, UNRELATED, LearntRules
from designkit.auditing.facts import Fact, FactFinder, Facts
from designkit.auditing.plays import PLAYING_VERBS
from designkit.auditing.seen import CardPlace, Occasion, Play, Situation
from designkit.auditing.watching import slug
from designkit.auditing.worth import counted
from designkit.engine.events import Answered
from designkit.engine.places import Seat, SeenCard
from designkit.simulation.logs.deeds import parts

_RIVALS = stems("rival opponent enemy foe other target whoever") | {"rivals", "players", "playersfrom"}
PLACING = stems(
    "next adjacent beside surrounding neighbour neighbor between connected placed row column edge"
)


class Remark(NamedTuple):
    """A problem is sure, a doubt is worth a look, and a note only tells."""

    weight: Literal["problem", "doubt", "note"]
    text: str  # for a problem or a doubt, it follows the card's name


@dataclass(frozen=True)
class Account:
    kind: Literal["plays", "probes", "added", "worth"]
    title: str
    outcomes: Sequence[Sequence[Deed]]
    learn: Callable[[], LearntRules]
    plays: Sequence[Play] = ()  # that nothing cut short, and whose outcomes those are
    all_plays: Sequence[Play] = ()

    @cached_property
    def rules(self) -> LearntRules:
        return self.learn()

    @property
    def varies(self) -> bool:
        kinds = {
            frozenset((deed.shape, deed.amount) for deed in each if deed.kind not in _BY_THE_WAY)
            for each in self.outcomes
        }
        return len(kinds) > 1


_BY_THE_WAY = ("ask", "chance", "shuffle", "end")


class Accounts:
    """Of one card."""

    def __init__(self, design: int, card: Conduct, finder: FactFinder, has_turns: bool) -> None:
        self.has_turns = has_turns  # and not only rounds, in which all choose at once
        self.design, self.card, self.finder, self.wording = design, card, finder, finder.wording

    @cached_property
    def all(self) -> list[Account]:
        return [*self._played(), *self._added(), *self._probed(), *self._worth()]

    def learn(self, moments: Sequence[Facts], deeds: Sequence[Sequence[Deed]] = ()) -> LearntRules:
        all_deeds = [deed for each in deeds for deed in each if deed.kind != "ask"]
        touched = {deed.thing for deed in all_deeds}
        has_rivals = not deeds or any(deed.who or deed.to_who for deed in all_deeds)
        has_choices = any(deed.kind == "ask" for each in deeds for deed in each)
        return self._learn(moments, self.finder.said, touched, has_rivals, has_choices)

    def learn_offers(self, moments: Sequence[Situation]) -> LearntRules:
        """A figure that the card only changes is no reason to withhold it. Its cost may be the only one."""
        printed = self.card.printed
        clauses = [*(each[0] for each in CONDITIONAL.finditer(printed.text)), *printed.conditions]
        said = stems(" ".join([*clauses, self.currency]))
        facts = [self.finder.of(each) for each in moments]
        if not self.is_withheld:
            facts = [{f: n for f, n in each.items() if f.words == f"your {self.currency}"} for each in facts]
        return self._learn(facts, said, set(), has_rivals=True, has_choices=False)

    def _learn(
        self,
        moments: Sequence[Facts],
        said: frozenset[str],
        touched: set[str],
        has_rivals: bool,
        has_choices: bool,
    ) -> LearntRules:
        cuts, text, used = self.card.seen.cuts, self.finder.said, self.finder.vocabulary
        said |= stems(" ".join(cuts.values()))
        has_rivals |= bool((text | used) & _RIVALS)

        def bearing(fact: Fact) -> int:
            if "rival" in fact.words and not has_rivals:
                return UNRELATED
            is_sort_named = stems(fact.sort) <= text
            if fact.thing in ("", "place", "choice", "standing"):
                if fact.thing == "place" and not text & PLACING:
                    return UNRELATED
                return NAMED if is_sort_named and fact.thing != "choice" else POSSIBLE
            is_named = bool(stems(fact.thing) & said - {"pile", "in", "play"})
            is_used = is_named or fact.thing in touched or slug(fact.thing.removesuffix(" pile")) in used
            if fact.sort and is_sort_named:
                return NAMED if is_used or fact.thing not in ("hand", "discard pile") else UNRELATED
            if fact.sort:
                return POSSIBLE if is_used and slug(fact.sort) in used else UNRELATED
            is_possible = is_used or fact.thing in self.card.printed.cells
            return NAMED if is_named else POSSIBLE if is_possible else UNRELATED

        return LearntRules([] if self.card.printed.is_trusted else moments, bearing, cuts, has_choices)

    def _account(
        self,
        kind: Literal["probes", "added", "worth"],
        title: str,
        seen: Sequence[tuple[Situation, list[Deed]]],
    ) -> Account:
        outcomes = [deeds for _, deeds in seen]
        return Account(
            kind, title, outcomes, lambda: self.learn([self.finder.of(at) for at, _ in seen], outcomes)
        )

    def _played(self) -> Iterator[Account]:
        """What other cards set off is told only where the card does not do the same without them."""
        groups: defaultdict[str, list[Play]] = defaultdict(list)
        direct = {_title(play) for play in self.card.plays if not play.is_set_off}
        working = {_title(play) for play in self.card.plays if play.acted or not direct}
        apart = _told_apart(self.card.plays)
        for play in self.card.plays:
            if not play.is_set_off or _title(play) in working - direct:
                groups[apart.get(play.occasion) or _title(play)].append(play)
        for title, plays in sorted(groups.items(), key=lambda each: -len(each[1])):
            yield self.of_plays(title, plays)

    def of_plays(self, title: str, plays: Sequence[Play]) -> Account:
        whole = [play for play in plays if not play.was_stopped]
        outcomes = [[deed for deed in play.own if deed.kind != "move" or not deed.on] for play in whole]
        return Account(
            "plays", title, outcomes, lambda: self.learn(self._facts(whole), outcomes), whole, plays
        )

    def _facts(self, plays: Sequence[Play]) -> list[Facts]:
        """Those of a rival or of a chosen card count only if every play had one."""
        moments = [play.situation for play in plays if play.situation]
        if len(moments) < len(plays):
            return []
        rivals, chosen = [self._rival(play) for play in plays], [_chosen(play) for play in plays]
        found = []
        for play, moment, rival, spot in zip(plays, moments, rivals, chosen, strict=True):
            facts = self.finder.of(moment, rival if all(rivals) else None)
            if spot and all(chosen):
                facts |= self.finder.of_card(moment, spot, "the chosen card")
            for question in questions(play):
                facts |= _answer(question)
            found.append(facts)
        return found

    def _rival(self, play: Play) -> int | None:
        seats = [
            each.number for asked in questions(play) for each in parts(asked.answer) if isinstance(each, Seat)
        ]
        rivals = {(seat - play.seat) % self.wording.players for seat in seats} - {0}
        rivals = rivals or rivals_reached(play)
        return rivals.pop() if len(rivals) == 1 else None

    def _added(self) -> Iterator[Account]:
        for name, seen in self.card.seen.added.items():
            seen = [each for each in seen if each[0].about] or seen
            outcomes = [(at, [Deed("adds", amount=amount)] * bool(amount)) for at, amount in seen]
            yield self._account("added", f"When “{name.replace('_', ' ')}” is added up", outcomes)

    def _probed(self) -> Iterator[Account]:
        card = self.card
        seen = [
            (probe.situation, probe.deeds)
            for probe in card.seen.probes
            if probe.situation and not probe.by_type
        ]
        if any(deeds for _, deeds in seen):
            yield self._account("probes", "", [(at, distinct(deeds)) for at, deeds in seen])

    def _worth(self) -> Iterator[Account]:
        if worths := counted(self.card.seen.worths):
            each = [
                [Deed("adds", value="each copy", amount=w.points / w.copies)] * bool(w.points) for w in worths
            ]
            seen = [(worth.situation, deeds) for worth, deeds in zip(worths, each, strict=True)]
            yield self._account("worth", "What it adds to the final score", seen)

    @cached_property
    def currency(self) -> str:
        """The figure that its cost is paid in, if any."""
        paid = (deed for play in self.card.plays for deed in payment(play, self.card.printed.cost))
        return next((deed.thing for deed in paid if deed.kind == "figure"), "")

    @cached_property
    def is_withheld(self) -> bool:
        """Whether it was ever held and not offered, though its player could pay."""
        cost, purse = self.card.printed.cost or 0, Fact("level", f"your {self.currency}", self.currency)
        return any(
            not is_offered and (not self.currency or self.finder.of(moment).get(purse, cost) >= cost)
            for chances in self.card.seen.chances.values()
            if any(is_offered for _, is_offered in chances)
            for moment, is_offered in chances
        )


def questions(play: Play) -> list[Answered]:
    """Those of a play, each the first time that it was asked. Its events have those of later cards too."""
    its = {deed.thing for deed in (*play.own, *play.rest) if deed.kind == "ask"}
    its -= {play.occasion.question} if play.occasion else set()
    asked: dict[str, Answered] = {}
    for event in play.events:
        if isinstance(event, Answered) and event.question in its:
            asked.setdefault(event.question, event)
    return list(asked.values())


def rivals_reached(play: Play) -> set[int]:
    return {who for deed in play.own if deed.is_effect for who in (deed.who, deed.to_who) if who}


def _chosen(play: Play) -> CardPlace | None:
    for card in (part for question in questions(play) for part in parts(question.answer)):
        if isinstance(card, SeenCard) and play.situation and card.pile in play.situation.table.piles:
            cards = play.situation.table.piles[card.pile].cards
            spots = [CardPlace(card.pile, at) for at, design in enumerate(cards) if design == card.design]
            return min(spots, key=lambda spot: spot.position != card.position, default=None)
    return None


def _answer(question: Answered) -> Facts:
    answer = question.answer
    if isinstance(answer, int | float) and not isinstance(answer, bool):
        return {Fact("level", "the chosen number", "choice"): answer}
    word = f"“{answer}”" if isinstance(answer, str) else ""
    if answer is None or isinstance(answer, bool):
        word = {None: "“pass”", True: "yes", False: "no"}[answer]
    return {Fact("flag", f"the answer to “{question.question}” {{is}} {word}", "choice"): 1} if word else {}


def _title(play: Play) -> str:
    if play.answers is not None:
        return "When played in answer"
    if play.occasion and play.occasion.label and not play.occasion.label.lower().startswith(PLAYING_VERBS):
        return f"When chosen at {asked(play.occasion)}"
    if play.occasion or play.trigger == "play":
        return "When played"
    if play.is_by_type:
        return "When a rule for its type applied, which may be seldom"
    return f"At “{play.trigger.replace('_', ' ')}”" if play.trigger else "When it acts by itself"


def _told_apart(plays: Sequence[Play]) -> dict[Occasion | None, str]:
    """Titles for a card that is taken or laid at one question, and whose own code runs only at another."""
    chosen = [(play.occasion, play) for play in plays if play.occasion and _title(play) == "When played"]
    working = {occasion for occasion, play in chosen if play.branches or play.acted}
    idle = {occasion for occasion, _ in chosen} - working
    if not (working and idle):
        return {}
    is_laid = any((each.label or each.question).lower().startswith(PLAYING_VERBS) for each in idle)
    return {each: f"When chosen at {asked(each)}" for each in (working if is_laid else idle)}


def asked(occasion: Occasion) -> str:
    return f"“{occasion.question}{': ' * bool(occasion.label)}{occasion.label}”"


def distinct(deeds: Sequence[Deed]) -> list[Deed]:
    """Without a score that repeats a figure, and the table's side of what a player gains or loses."""
    figures = {(deed.who, deed.amount) for deed in deeds if deed.kind == "figure"}
    piles = any(deed.kind == "pile" and deed.who is not None for deed in deeds)
    deeds = [deed for deed in deeds if not (piles and deed.kind == "pile" and deed.who is None)]
    return [deed for deed in deeds if deed.kind != "score" or (deed.who, deed.amount) not in figures]
