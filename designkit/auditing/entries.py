"""A card's entry in the audit: what it did, when it was offered, and a moment that shows it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from designkit.auditing.claims import stems
from designkit.auditing.conduct import Conduct, payment
from designkit.auditing.deeds import Deed, ledger
from designkit.auditing.plays import PLAYING_VERBS
from designkit.auditing.seen import Occasion, Play, Probe
from designkit.auditing.wording import DeedLine, DeedWording, listed, times
from designkit.auditing.worth import counted, worth_lines
from designkit.simulation.logs.transcript import Transcript

MOST_LINES = 9
MOST_TOLD = 14  # lines of a game
SHARED = 0.5  # of its plays, for a deed that is not the card's own to be shown
_BOUND = re.compile(r"(\d+) or (?:less|lower|fewer|more|higher|greater)\b")


@dataclass(frozen=True)
class Section:
    title: str
    count: str  # what the shares are of
    lines: Sequence[DeedLine]
    prefix: str = ""  # for a line that stands without its title


@dataclass(frozen=True)
class Moment:
    title: str
    lines: Sequence[str]


class Entries:
    def __init__(self, cards: Sequence[Conduct], wording: DeedWording, transcript: Transcript) -> None:
        self.cards, self.wording, self.transcript = cards, wording, transcript

    def sections(self, card: Conduct) -> Iterator[Section]:
        groups: dict[str, list[Play]] = {}
        for play in [play for play in card.plays if not play.is_set_off] or card.plays:
            groups.setdefault(_title(play), []).append(play)
        for title, plays in sorted(groups.items(), key=lambda each: -len(each[1])):
            if lines := self._played(card, plays):
                prefix = "" if title == "When played" else f"{title[0].lower()}{title[1:]}: "
                yield Section(
                    title, times(len(plays), "play" if plays[0].occasion else "time"), lines, prefix
                )
        probes = card.telling or [probe for probe in card.seen.probes if probe.deeds and not card.acts]
        told = {entry.thing for play in card.plays if not play.occasion for entry in ledger(play.own)}
        things = {deed.thing for probe in probes for deed in probe.deeds if deed.kind != "score"}
        if probes and not (told and things <= told):
            lines = self.wording.lines([_distinct(probe.deeds) for probe in probes])
            title = "Compared with the same turn without it"
            yield Section(title, f"{times(len(probes), 'turn')} that it changed", _first(lines), "with it, ")
        if worths := counted(card.seen.worths):
            count = f"for {times(len(worths), 'player')} who had it, with any bonus from other cards"
            yield Section("What it adds to the final score", count, list(worth_lines(worths)), "at the end, ")
        for occasion in dict.fromkeys(play.occasion for play in card.uses if not card.plays):
            plays = [play for play in card.uses if play.occasion == occasion]
            if occasion and (lines := self._played(card, plays)):
                asked = _asked(occasion)
                yield Section(f"When chosen at {asked}", times(len(plays)), lines, f"at {asked}: ")

    def _played(self, card: Conduct, plays: Sequence[Play]) -> list[DeedLine]:
        wording, cost = self.wording, card.printed.cost
        paid = wording.lines([payment(play, cost) for play in plays])
        lines = [DeedLine(f"its cost: {line.what}", line.share) for line in paid]
        own = [[deed for deed in play.own if deed.kind != "move" or not deed.on] for play in plays]
        lines += _first(wording.lines(own))
        lines += self._bounds(card.printed.text.lower(), own)
        acts = any(play.acted for play in plays)
        if acts and (idle := sum(not play.acted and not play.answered_by for play in plays)):
            lines.append(DeedLine("nothing comes of it", idle / len(plays)))
        answers = Counter(answer for play in plays for answer in set(play.answered_by))
        lines += [
            DeedLine(f"it is answered with {self._name(at)}", n / len(plays))
            for at, n in answers.most_common(2)
        ]
        if plays[0].answers is not None:
            answered = [p for each in self.cards for p in each.plays if plays[0].design in p.answered_by]
            if stopped := sum(not play.acted for play in answered):
                lines.append(DeedLine("the card that it answers comes to nothing", stopped / len(answered)))
        rest = [
            [d for d in p.rest if d.kind in ("figure", "move", "score") and d not in payment(p, cost)]
            for p in plays
            if not p.is_together
        ]
        figures = {deed.amount for play in plays for deed in play.own if deed.kind == "figure"}
        rest = [_distinct([d for d in each if d.kind != "score" or d.amount not in figures]) for each in rest]
        if not acts:
            lines += [
                line
                for line in wording.lines(rest)
                if line.share >= SHARED or line.what.startswith("your score")
            ]
        journeys = [
            [replace(p.journey, on="this card", who=None, thing="")] if p.journey else [] for p in plays
        ]
        return lines + wording.lines(journeys)

    def _bounds(self, text: str, plays: Sequence[Sequence[Deed]]) -> Iterator[DeedLine]:
        """For "with 3 or less Attack": the Attack of the card that each play first moved."""
        moved = [[deed.cards[0] for deed in each if deed.kind == "move"] for each in plays]
        reached = [self.cards[each[0]].printed for each in moved if each]
        for bound in _BOUND.finditer(text):
            near = stems(" ".join([*text[: bound.start()].split()[-2:], *text[bound.end() :].split()[:1]]))
            numbers = [{**card.numbers, "cost": card.cost} for card in reached]
            column = next((name for each in numbers for name in each if stems(name) <= near), "")
            if values := [value for each in numbers if (value := each.get(column)) is not None]:
                span = " to ".join(f"{each:g}" for each in sorted({min(values), max(values)}))
                unmet = f", and never {bound[1]}" * (int(bound[1]) not in values)
                what = f"the cards that it moves have a printed {column.replace('_', ' ')} of {span}{unmet}"
                yield DeedLine(what, len(values) / len(plays))

    def offers(self, card: Conduct) -> Iterator[str]:
        seen = card.seen
        answering = {play.occasion for play in card.plays if play.answers is not None}
        played = {play.occasion for play in card.plays}
        offers = [
            each for each in seen.offered.most_common() if each[0] in played
        ] or seen.offered.most_common(2)
        for occasion, offered in offers[:2]:
            held, in_hand = seen.held_at[occasion.question], seen.offered_in_hand[occasion]
            text = f"Offered at {_asked(occasion)} {times(offered)}"
            if in_hand and held > in_hand and occasion not in answering:
                text += f"; held but not offered {times(held - in_hand)}"
            yield text + "."
        rivals, own = (
            sorted({at for at, mine in seen.offered_during if mine == is_own}) for is_own in (False, True)
        )
        if rivals:
            yield f"Offered when a rival plays {self._names(rivals)}."
        if rivals and not own:
            yield "Never offered during its holder’s own plays."
        if own:
            yield f"Offered when its holder plays {self._names(own)}."
        if own and (denied := [at for at in rivals if at not in own and seen.held_during[at]]):
            count = times(sum(seen.held_during[at] for at in denied))
            yield f"Never offered when its holder plays {self._names(denied)}, though held then {count}."
        if seen.held_turns and not seen.offered:
            yield f"In a hand for {times(seen.held_turns, 'turn')}, and never offered."

    def moment(self, card: Conduct) -> Moment | None:
        """One of the most usual kind."""
        if plays := [play for play in card.unhindered if play.acted or not (card.acts or card.telling)]:
            kinds = Counter(_kind(play.own) for play in plays)
            return self.played(max(plays, key=lambda play: (kinds[_kind(play.own)], -len(play.events))))
        kinds = Counter(_kind(probe.deeds) for probe in card.telling)
        return self.probed(max(card.telling, key=lambda probe: kinds[_kind(probe.deeds)])) if kinds else None

    def played(self, play: Play) -> Moment:
        lines = [line[2:] for line in self.transcript.excerpt(play.events, play.turn_of)]
        lines = lines if len(lines) <= MOST_TOLD else [*lines[: MOST_TOLD - 1], "…"]
        return Moment(f"Turn {play.turn}, seat {play.turn_of}", lines)

    def probed(self, probe: Probe) -> Moment:
        lines = [f"    {self.wording.deed(deed)}" for deed in _distinct(probe.deeds)]
        opening = f"Seat {probe.seat} (“you”) has {self._name(probe.design)}. Because of it:"
        return Moment(f"Turn {probe.turn}", [opening, *lines[:MOST_TOLD]])

    def _name(self, design: int) -> str:
        return self.cards[design].printed.name

    def _names(self, designs: Sequence[int]) -> str:
        return listed(list(dict.fromkeys(map(self._name, designs))), 8, "or")


def _title(play: Play) -> str:
    if play.answers is not None:
        return "When played in answer"
    if play.occasion and play.occasion.label and not play.occasion.label.lower().startswith(PLAYING_VERBS):
        return f"When chosen at {_asked(play.occasion)}"
    if play.occasion or play.trigger == "play":
        return "When played"
    return f"At “{play.trigger.replace('_', ' ')}”" if play.trigger else "When it acts by itself"


def _asked(occasion: Occasion) -> str:
    return f"“{occasion.question}{': ' * bool(occasion.label)}{occasion.label}”"


def _kind(deeds: Sequence[Deed]) -> frozenset[tuple[Deed, float]]:
    return frozenset((deed.shape, deed.amount) for deed in deeds)


def _distinct(deeds: Sequence[Deed]) -> list[Deed]:
    """Without a score that repeats a figure, and the table's side of what a player gains or loses."""
    figures = {(deed.who, deed.amount) for deed in deeds if deed.kind == "figure"}
    piles = any(deed.kind == "pile" and deed.who is not None for deed in deeds)
    deeds = [deed for deed in deeds if not (piles and deed.kind == "pile" and deed.who is None)]
    return [deed for deed in deeds if deed.kind != "score" or (deed.who, deed.amount) not in figures]


def _first(lines: Sequence[DeedLine]) -> list[DeedLine]:
    """The commonest, in their order."""
    kept = sorted(lines, key=lambda line: -line.share)[:MOST_LINES]
    return [line for line in lines if line in kept]
