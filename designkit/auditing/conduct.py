"""Each card's plays, sorted out: which count as playing it, and which deeds are its own."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from designkit.auditing.deeds import YOU, Deed
from designkit.auditing.printed import PrintedCard
from designkit.auditing.seen import CardSeen, Play, Probe, Seen

USUAL, NEARLY_ALL = 0.3, 0.9  # of a card's plays
_SPENT = re.compile("spent|used|paid")
PECULIAR, ROUTINE = 0.4, 0.75  # of the designs


@dataclass(frozen=True)
class Conduct:
    printed: PrintedCard
    seen: CardSeen
    plays: Sequence[Play]  # without the times that it was only bought, discarded or the like
    uses: Sequence[Play]  # those times
    times_played: int
    times_offered: int  # to be played
    is_inferred: bool = False  # no code is plainly its own, so its deeds are those that usually followed it
    routine: frozenset[Deed] = frozenset()  # what follows nearly any card, and so is part of the turn
    namers: Sequence[str] = ()  # the cards whose text names it, so that a probe may show their work

    @property
    def unhindered(self) -> list[Play]:
        return [play for play in self.plays if not play.answered_by]

    @property
    def acting(self) -> list[Play]:
        return [play for play in self.unhindered if play.acted]

    @property
    def telling(self) -> list[Probe]:
        return [probe for probe in self.seen.probes if probe.deeds and not probe.by_type]

    @property
    def adds(self) -> bool:
        """Whether its effect ever added to a sum."""
        return any(amount for each in self.seen.added.values() for _, amount in each)

    @property
    def is_open(self) -> bool:
        """Its own code leaves something to a choice or to chance."""
        return any(deed.kind in ("ask", "chance") for play in self.plays for deed in play.own)

    @property
    def acts(self) -> bool:
        return any(play.acted for play in self.plays)


def conducts(printed: Sequence[PrintedCard], seen: Seen) -> list[Conduct]:
    """Where no code is plainly a card's own, what it usually does and most others do not counts as that."""
    habits = [_habits(card.plays) for card in seen.cards]
    shared = Counter(habit for each in habits for habit in each)
    askers = Counter[object](
        occasion for card in seen.cards for occasion in {play.occasion for play in card.plays}
    )
    kinds = Counter(card.kind for card, its in zip(printed, seen.cards, strict=True) if its.plays)
    by_kind = Counter((card.kind, habit) for card, its in zip(printed, habits, strict=True) for habit in its)
    doers = Counter(shape for each in habits for shape in {shape for _, shape in each})
    chosen = sum(any(play.occasion for play in card.plays) for card in seen.cards)
    routine = frozenset(shape for shape in doers if doers[shape] > max(2, ROUTINE * chosen))
    found = []
    for own, card, its in zip(printed, seen.cards, habits, strict=True):
        plays, is_inferred = _sorted_out(card), False
        name = re.compile(rf"\b{re.escape(own.name)}(e?s)?\b")
        namers = sorted(
            {each.name for each in printed if own.name in each.text and name.search(each.text)} - {own.name}
        )
        is_proven = not (card.is_reaction or namers) and any(p.deeds and not p.by_type for p in card.probes)
        if not card.acted and not is_proven:
            peculiar = {
                habit
                for habit in its
                if shared[habit] <= max(1, PECULIAR * askers[habit[0]]) or habit[0] in seen.reacting
                if by_kind[own.kind, habit] <= max(2, PECULIAR * kinds[own.kind]) or habit[0] in seen.reacting
                if not (habit[1].kind == "state" and habit[1].on == "this card")
            }
            plays = [_with_own(play, own, peculiar) for play in plays]
            is_inferred = any(play.acted and play.answers is None for play in plays)
        is_play = [not play.occasion or play.occasion in seen.playing or play.acted for play in plays]
        played = [play for play, counts in zip(plays, is_play, strict=True) if counts]
        occasions = seen.playing | {play.occasion for play in played}
        times = sum(count for occasion, count in card.chosen.items() if occasion in occasions)
        found.append(
            Conduct(
                own,
                card,
                played,
                [play for play, counts in zip(plays, is_play, strict=True) if not counts],
                max(times, len(played)),
                sum(count for occasion, count in card.offered.items() if occasion in occasions),
                is_inferred,
                routine,
                namers,
            )
        )
    return found


def _sorted_out(card: CardSeen) -> list[Play]:
    """Without what was done for its type, or what it did from the table in the turn that it was played."""
    lying = [play for play in card.plays if not (play.occasion or play.is_set_off or play.journey)]
    chosen = [play for play in card.plays if play.occasion]
    lasting = {
        site
        for site in {site for play in lying for site in play.branches}
        if sum(site in play.branches for play in chosen) < NEARLY_ALL * len(chosen)
    }
    return [
        replace(play, own=[]) if play.occasion and play.branches and play.branches <= lasting else play
        for play in card.plays
        if not (play.is_by_type and (card.runs or card.is_recognised))
    ]


def _habits(plays: Sequence[Play]) -> set[tuple[object, Deed]]:
    times = Counter[object](play.occasion for play in plays)
    done = Counter((p.occasion, shape) for p in plays for shape in {d.shape for d in p.rest if d.is_effect})
    return {habit for habit, count in done.items() if count >= max(3, USUAL * times[habit[0]])}


def _with_own(play: Play, printed: PrintedCard, peculiar: set[tuple[object, Deed]]) -> Play:
    paid = payment(play, printed.cost)
    own = [deed for deed in play.rest if (play.occasion, deed.shape) in peculiar and deed not in paid]
    return replace(play, own=[*play.own, *own], rest=[deed for deed in play.rest if deed not in own])


def payment(play: Play, cost: float | None) -> list[Deed]:
    """The shared deeds that come to the card's cost: a figure, or cards given up or turned."""
    mine = [deed for deed in play.rest if deed.who in (YOU, None) and deed.on != "this card"]
    for deed in (deed for deed in mine if deed.kind == "figure"):
        if -deed.amount == cost or (deed.amount == cost and _SPENT.search(deed.thing)):
            return [deed]
    losses = [deed for deed in mine if deed.who == YOU and deed.kind != "score" and deed.to_thing != "hand"]
    losses = [deed for deed in losses if deed.kind == "move" or deed.amount < 0]
    for group in (losses, [deed for deed in mine if deed.kind == "state" and deed.on]):
        if cost and sum(abs(deed.amount) or 1 for deed in group) == cost:
            return group
    return []
