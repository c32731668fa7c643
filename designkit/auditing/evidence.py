"""What was seen of a card, told as it was and with no rule learnt from it, so that it cannot be wrong."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from designkit.auditing.accounts import Account, Accounts, Remark, asked, distinct
from designkit.auditing.claims import CONDITIONAL, RATE, is_conditional, stems
from designkit.auditing.deeds import Deed
from designkit.auditing.explaining import holds, span
from designkit.auditing.seen import CardChoice, Play, Situation
from designkit.auditing.wording import DeedLine, limit, listed

FEWEST_TIMES = 4
FEWEST_PICKS = 8  # from among cards that differed
MOST_CAUSES, MOST_PAIRS, MOST_FIGURES, MOST_NAMES = 5, 6, 4, 4
_PHASE = re.compile(r"(?i)\bat the (start|beginning|end)\b")
_TRIGGER = re.compile(r"(?i)\b(when(?! played| you play this)|whenever|after|(each|every|first) time)\b")
_FRACTION = re.compile(r"(?i)\b(half|halve|third|quarter|round(ed|ing)? (up|down))\b")


class Cause(NamedTuple):
    """The circumstances of one time that a card worked without being chosen."""

    seat: int
    turn_of: int | None
    about: int | None
    after: CardChoice | None


def causes(card: Accounts) -> tuple[list[DeedLine], int]:
    """In whose turn it worked, and on account of which card; and how many times those shares are of."""
    found, wording = _causes(card), card.wording
    if len(found) < FEWEST_TIMES:
        return [], 0
    groups: defaultdict[str, list[int | None]] = defaultdict(list)
    for cause in found if wording.players > 1 and card.has_turns else ():
        if cause.turn_of:
            groups[f"it is {wording.whose(int(cause.turn_of != cause.seat))} turn"].append(None)
    for seat, _, about, after in found:
        if about is not None:
            groups[f"the card in question is {_sort(card, about)}"].append(about)
        elif after and not _PHASE.search(card.card.printed.text):
            who = "you have" if after.seat == seat else f"{wording.player(1)} has"
            groups[f"{who} just chosen {_sort(card, after.design)} at {asked(after.occasion)}"].append(
                after.design
            )
    lines = []
    for words, designs in sorted(groups.items(), key=lambda each: (each[1][0] is not None, -len(each[1]))):
        names = {wording.printed[design].name for design in designs if design is not None}
        which = listed(sorted(names), link="or") if len(names) <= MOST_NAMES else ""
        lines.append(DeedLine(words, len(designs) / len(found), "" if which in words else which))
    return lines[:MOST_CAUSES], len(found)


def _causes(card: Accounts) -> list[Cause]:
    conduct, text = card.card, card.card.printed.text
    text = text if conduct.seen.chosen else text.partition(". ")[0]  # or what it does at once would be told
    is_trigger = bool(_TRIGGER.search(text) or _PHASE.search(text))
    if conduct.printed.is_trusted:
        return []
    plays = [play for play in conduct.plays if play.acted and not play.occasion and play.trigger != "play"]
    added = [(at, amount) for each in conduct.seen.added.values() for at, amount in each if at.about]
    if plays and (is_trigger or any(play.about is not None for play in plays)):
        return [Cause(play.seat, play.turn_of, play.about, play.after) for play in plays]
    if added and all(amount for _, amount in added):  # or else its entry has the rule
        return [Cause(at.seat, None, _about(at), None) for at, _ in added]
    probes = conduct.telling if is_trigger and not (added or plays) and not conduct.seen.is_reaction else ()
    # A score is asked for at any time, so a change in that alone has no moment.
    timed = [probe for probe in probes if any(deed.kind != "score" for deed in probe.deeds)]
    return [Cause(probe.seat, probe.turn_of, None, probe.after) for probe in timed]


def _about(moment: Situation) -> int | None:
    return moment.table.piles[moment.about.pile].cards[moment.about.position] if moment.about else None


def _sort(card: Accounts, design: int) -> str:
    printed = card.wording.printed[design]
    return f"a card of the kind “{printed.kind}”" if printed.kind else printed.name


def examples(card: Accounts) -> Iterator[Remark]:
    """For an amount or a condition that no learnt rule accounts for."""
    text = card.card.printed.text
    for account in card.all if text and not card.card.printed.is_trusted else ():
        is_asked_for = account.kind == "plays" or (account.kind != "worth" and is_conditional(text))
        if is_asked_for and account.varies:
            rules = [
                line.rule for line in card.wording.lines([*map(_sized, account.outcomes)], account.rules)
            ]
            is_told = any(rule.startswith(("when", "that is")) for rule in rules) and not _FRACTION.search(
                text
            )
            if not is_told and (told := _by_level(card, account) or _contrast(card, account)):
                yield Remark("note", told)
            return


def _by_level(card: Accounts, account: Account) -> str:
    """Where a figure's change follows from what it was, as with "lose half"."""
    changes: defaultdict[str, list[Deed]] = defaultdict(list)
    for deed in (deed for each in account.outcomes for deed in each if deed.kind == "figure"):
        if deed.level is not None and account.kind == "plays":
            changes[deed.thing].append(deed)
    for name, deeds in changes.items():
        pairs = sorted({((deed.level or 0) - deed.amount, deed.level or 0) for deed in deeds})
        is_varied = len({deed.amount for deed in deeds}) > 2 and len({after for _, after in pairs}) > 2
        if is_varied and len(dict(pairs)) == len(pairs) < len(deeds) / 2 and not limit(deeds):
            told = (f"{span(before, before)} to {span(after, after)}" for before, after in pairs[:MOST_PAIRS])
            return f"It took {name} from {', from '.join(told)}."
    return ""


def _contrast(card: Accounts, account: Account) -> str:
    """The two moments at which it did least and most, with the figures that its text speaks of."""
    rules, outcomes = account.rules, [_sized(each) for each in account.outcomes]
    text = card.card.printed.text
    said = stems(" ".join(found[0] for each in (CONDITIONAL, RATE) for found in each.finditer(text)))
    said -= stems("round turn card play")
    facts = [f for f in rules.named if f.kind != "flag" and stems(f.sort or f.thing) & said][:MOST_FIGURES]
    if not facts:
        return ""
    answered = {at for at, play in enumerate(account.plays) if play.answered_by}
    sizes = {sum(abs(d.amount) for d in each): at for at, each in enumerate(outcomes) if at not in answered}
    told = []
    for at in (sizes[min(sizes)], sizes[max(sizes)]) if len(sizes) > 1 else ():
        values = {fact: next(n for n, moments in rules.values[fact] if moments >> at & 1) for fact in facts}
        state = " and ".join(holds(fact, n, n) for fact, n in values.items())
        if card.wording.players > 2:  # the facts have the highest of any rival's
            state = re.sub("(a|any|each) rival’s", "the foremost rival’s", state)
        done = "; ".join(line.what for line in card.wording.lines([outcomes[at]]))
        told.append(f"Once, when {state}: {done or 'nothing'}.")
    return " ".join(told)


def _sized(deeds: Sequence[Deed]) -> list[Deed]:
    return [deed for deed in distinct(deeds) if deed.kind in ("figure", "move", "pile", "adds")]


def picks(card: Accounts) -> Iterator[tuple[str, str, int]]:
    """Each column in which the one card that it took was always at one end, with how often that told."""
    printed = card.wording.printed
    taken = [each for play in card.card.acting for each in _taken(card, play)]
    kinds = {printed[design].kind for design, _ in taken}
    ends: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for design, pile in taken:
        for column, own in printed[design].cells.items():
            values = {printed[at].cells.get(column, own) for at in pile if printed[at].kind in kinds}
            if len(values) > 1:
                ends[column]["lowest" if own == min(values) else "highest" if own == max(values) else ""] += 1
    for column, counts in ends.items():
        if len(counts) == 1 and "" not in counts and counts.total() >= FEWEST_PICKS:
            yield column, *counts.most_common()[0]


def _taken(card: Accounts, play: Play) -> Iterator[tuple[int, list[int]]]:
    """The one card that a play moved, or the one of each rival, and the pile that it lay in."""
    moves = [deed for deed in play.own if deed.kind == "move" and not deed.on and "deck" not in deed.thing]
    if len({move.shape for move in moves}) != 1 or not play.situation:
        return
    for move in (move for move in moves if len(move.cards) == 1):
        piles = [
            [
                each
                for at, each in enumerate(pile.cards)
                if each is not None and (place, at) != play.situation.card
            ]
            for place, pile in play.situation.table.piles.items()
            if move.cards[0] in pile.cards and card.finder.pile(place, play.seat) == (move.who, move.thing)
        ]
        if len(piles) == 1:
            yield move.cards[0], piles[0]
