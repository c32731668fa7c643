"""Deeds in words, with how often each was seen. "You" is whoever plays or has the card."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from designkit.auditing.deeds import NO_PILE, YOU, Deed
from designkit.auditing.printed import PrintedCard

if TYPE_CHECKING:
    from designkit.auditing.explaining import LearntRules

MOST_AMOUNTS = 3  # that get a line each
FEWEST_STOPPED, FEWEST_FULL = 2, 6  # times at a limit, and times that one other than 0 was not reached
FEWEST_DRAWN = 8  # times, before it is told that drawn or seldom moved cards were all of one sort
ANSWERS = {None: "pass", True: "yes", False: "no"}
FEW = 0.25  # as many as befell all players alike; with more, each player is told apart
FEWEST_AIMED = 10  # times, before it is told that the rival was always the same neighbour
EVERYONE, EACH_RIVAL = -1, -2  # in place of a seat


@dataclass(frozen=True)
class DeedLine:
    what: str
    share: float
    rule: str = ""  # when, or how much


def listed(names: Sequence[str], most: int = 6, link: str = "and") -> str:
    names = [*names[:most], f"{len(names) - most} more"] if len(names) > most + 1 else names
    return f"{', '.join(names[:-1])} {link} {names[-1]}" if names[1:] else "".join(names)


def times(count: int, noun: str = "time") -> str:
    return "once" if (count, noun) == (1, "time") else f"{count:,} {noun}{'s' * (count != 1)}"


def limit(deeds: Sequence[Deed]) -> str:
    """Such as "above 20", if a figure came to that whenever it changed by less than the full amount."""
    full = max(abs(deed.amount) for deed in deeds)
    short = [deed.level for deed in deeds if abs(deed.amount) < full]
    sign, end = (1 if deeds[0].amount > 0 else -1), short[0] if short else None
    if deeds[0].kind != "figure" or end is None or len(short) < FEWEST_STOPPED or set(short) != {end}:
        return ""
    if end and len(deeds) - len(short) < FEWEST_FULL:
        return ""
    is_passed = any(sign * ((deed.level or 0) - end) > 0 for deed in deeds)
    return "" if is_passed else f"{'above' if sign > 0 else 'below'} {end:g}"


def is_reset(deeds: Sequence[Deed]) -> bool:
    """Whether they differ in amount, and always come to the same."""
    amounts, levels = {deed.amount for deed in deeds}, {deed.level for deed in deeds}
    return len(amounts) > 1 == len(levels) and None not in levels and len(deeds) > 2 * len(amounts)


def _reached_several(shape: Deed, seen: Sequence[tuple[int, Deed]]) -> bool:
    """Whether what is told of "a rival" befell two or more of them in one of these samples."""
    seats = {(at, deed.who, deed.to_who) for at, deed in seen}
    return 1 in (shape.who, shape.to_who) and len(seats) > len(dict(seen))


class DeedWording:
    def __init__(self, printed: Sequence[PrintedCard], players: int) -> None:
        self.printed, self.players = printed, players

    def lines(self, samples: Sequence[Sequence[Deed]], rules: "LearntRules | None" = None) -> list[DeedLine]:
        """In the order in which they were first seen. The rules may know only the first samples."""
        found: defaultdict[Deed, list[tuple[int, Deed]]] = defaultdict(list)
        grouped = [(at, *each) for at, sample in enumerate(samples) for each in self._grouped(sample)]
        counts = Counter(shape for _, shape in {(at, shape) for at, shape, _ in grouped})
        by_luck = {shape for _, shape, deed in grouped if counts[deed.shape] > FEW * counts[shape]}
        for at, shape, deed in grouped:  # players may lose alike by luck, and for different reasons
            found[deed.shape if shape in by_luck else shape].append((at, deed))
        lines = []
        for shape, seen in found.items():
            amounts = [0.0] * len(samples)
            for at, deed in seen:
                amounts[at] = max(amounts[at], abs(deed.amount))
            deeds = [deed for _, deed in seen]
            rate = (
                rules.how_much(amounts[: rules.all.bit_length()])
                if rules and not (limit(deeds) or is_reset(deeds))
                else ""
            )
            for text, told in self._amounts(shape, seen, rate, len(samples)):
                among = dict(told)
                if shape.on == "a card" and len(seen) > len(dict(seen)):
                    text = text.replace(" on one of ", " on one or more of ")
                if shape.kind != "ask" and _reached_several(shape, told):
                    text += " (at times more than one rival)"
                elif side := self.neighbour(deeds):
                    text = re.sub(r"a rival(?![^“]*”)", f"your {side}-hand neighbour", text)
                rule = rate or (rules.when(rules.all & sum(1 << at for at in among)) if rules else "")
                is_circular = shape.kind == "ask" and "the answer" in rule
                lines.append(DeedLine(text, len(among) / len(samples), "" if is_circular else rule))
        return lines

    def neighbour(self, deeds: Sequence[Deed]) -> str:
        """The side on which the rival of these deeds always sat. Play goes to the left."""
        seats = [seat for deed in deeds for seat in {deed.who, deed.to_who} if seat]
        if self.players < 3 or len(seats) < FEWEST_AIMED or len(set(seats)) > 1:
            return ""
        return {1: "left", self.players - 1: "right"}.get(seats[0], "")

    def _amounts(
        self, shape: Deed, seen: Sequence[tuple[int, Deed]], rate: str, samples: int
    ) -> Iterator[tuple[str, Sequence[tuple[int, Deed]]]]:
        """A line for each amount if there are few, with the samples and deeds that had it."""
        deeds = [deed for _, deed in seen]
        amounts = Counter(deed.amount for deed in deeds)
        is_rare_move = shape.kind == "move" and len(deeds) < samples / 2
        is_luck = ("deck" in shape.thing or is_rare_move) and len(deeds) < FEWEST_DRAWN
        cards = () if is_luck else tuple({card for deed in deeds for card in deed.cards})
        low, high = min(map(abs, amounts)), max(map(abs, amounts))
        whole = replace(shape, amount=shape.amount * high, cards=cards)
        if is_reset(deeds) or (limit(deeds) and len({deed.level for deed in deeds}) == 1):
            level = deeds[0].level or 0
            is_cut = shape.kind == "figure" and shape.amount < 0  # from higher up, it may stop short of that
            yield self.reset(shape, level) + f", from at most {level + high:g}" * is_cut, seen
        elif stop := limit(deeds):
            is_rare = amounts[whole.amount] < min(FEWEST_FULL, len(deeds) / 2)  # so it may hold a bonus
            yield f"{self.deed(whole, low if is_rare else None)}, but never {stop}", seen
        elif rate or len(amounts) > MOST_AMOUNTS:
            yield self.deed(whole, low if low < high and not rate.startswith("or fewer") else None), seen
        else:
            for amount, _ in amounts.most_common():
                alike = [(at, deed) for at, deed in seen if deed.amount == amount]
                yield self.deed(replace(whole, amount=amount)), alike

    def _grouped(self, sample: Sequence[Deed]) -> Iterator[tuple[Deed, Deed]]:
        """What befalls all players alike is told once."""
        seats: defaultdict[Deed, list[Deed]] = defaultdict(list)
        for deed in (replace(each, who=YOU) if each.on == "this card" else each for each in sample):
            is_own = deed.who is None or deed.to_who in (None, deed.who) or deed.to_who == YOU
            who, to_who = (seat if seat is None or not is_own else 1 for seat in (deed.who, deed.to_who))
            to_who = YOU if deed.to_who == YOU and deed.who else to_who
            seats[replace(deed, who=who, to_who=to_who, cards=(), level=None)].append(deed)
        for key, deeds in seats.items():
            touched = {deed.to_who if deed.who is None else deed.who for deed in deeds}
            all_rivals = self.players > 2 and touched >= set(range(1, self.players))
            if all_rivals or (self.players == 2 and touched >= {0, 1}):
                whole = EVERYONE if YOU in touched else EACH_RIVAL
                who, to_who = (whole if seat else seat for seat in (key.who, key.to_who))
                yield from ((replace(deed.shape, who=who, to_who=to_who), deed) for deed in deeds)
            else:
                yield from ((deed.shape, deed) for deed in deeds)

    def deed(self, deed: Deed, least: float | None = None) -> str:
        amount = ("" if least is None else f"{least:g} to ") + f"{round(abs(deed.amount), 2):g}"
        who, cards, more = deed.who, self.cards(deed, amount), "more" if deed.amount > 0 else "fewer"
        match deed.kind:
            case "move":
                return self._move(deed, cards)
            case "adds":
                return f"{deed.value or 'it'} {'adds' if deed.amount > 0 else 'takes away'} {amount}"
            case "pile":
                return f"{self.cards(deed, f'{amount} {more}')} in {self.pile(who, deed.thing)}"
            case "figure" | "score":
                sign = "+" if deed.amount > 0 else "−"
                return f"{self._figure(deed)} {sign}{amount.replace(' to ', f' to {sign}')}"
            case "state":
                return f"{self._figure(deed)}: {deed.value or f'{amount} {more}'}"
            case "look":
                return (
                    f"{self._does(who, 'look')} at {cards}"
                    + f" in {self.pile(deed.to_who, deed.to_thing)}" * bool(deed.to_thing)
                )
            case "shuffle":
                return f"{self.pile(who, deed.thing)} is shuffled"
            case "ask":
                return f"{self.player(who)} {'are' if who == YOU else 'is'} asked “{deed.thing}”"
            case "allows" | "forbids":
                what = f"“{deed.value}”" if deed.value else self.names(deed.cards) or deed.to_thing
                what = re.sub(r"\byou\b(?![^“]*”)", "yourself", what) if who == YOU else what
                return f"{self.player(who)} {'may' if deed.kind == 'allows' else 'may not'} choose {what}"
            case "sets off":
                return f"it sets off {self.names(deed.cards)}"
            case "end":
                return f"the game ends, and {deed.value}"
            case "order":
                return f"{deed.value} the order of the turns changes".lstrip()
            case "private":
                return "the rules make a note that no player sees"
        return "chance decides"

    def _move(self, deed: Deed, cards: str) -> str:
        source, target = self.pile(deed.who, deed.thing), self.pile(deed.to_who, deed.to_thing)
        if deed.who and deed.to_who and deed.who != deed.to_who:
            target = target.replace("a rival", "another rival", 1)
        goes = "goes" if deed.amount == 1 else "go"
        if deed.on:
            return f"it goes to {target}"
        if deed.value:
            return f"{cards} {goes} from {source} to the {deed.value} of {target}"
        if (deed.who, deed.thing) == (deed.to_who, deed.to_thing):
            return f"{cards} {'moves' if deed.amount == 1 else 'move'} within {source}"
        if deed.thing == deed.to_thing and deed.who is None:
            return f"{self._does(deed.to_who, 'take')} {cards} from the supply"
        if deed.thing == deed.to_thing and deed.to_who is None and deed.thing != "discard pile":
            return f"{self._does(deed.who, 'return')} {cards} to the supply"
        if deed.to_thing == "hand" and deed.who in (None, deed.to_who):
            verb = "draw" if "deck" in deed.thing else "take"
            return f"{self._does(deed.to_who, verb)} {cards} from {self._own(deed.who, deed.thing)}"
        if deed.who is not None and deed.to_thing == "discard pile" and deed.to_who in (None, deed.who):
            return f"{self._does(deed.who, 'discard')} {cards} from {self._own(deed.who, deed.thing)}"
        return f"{cards} {goes} from {source} to {target}"

    def names(self, designs: Sequence[int]) -> str:
        names = sorted({self.printed[design].name for design in designs})
        kinds = sorted({self.printed[design].kind for design in designs})
        if len(names) <= MOST_AMOUNTS:
            return listed(names, link="or")
        return f"some {listed(kinds, link='or')} cards" if all(kinds) and len(kinds) <= 2 else "other cards"

    def cards(self, deed: Deed, amount: str = "") -> str:
        amount = amount or f"{abs(deed.amount):g}"
        names = {self.printed[design].name for design in deed.cards}
        kinds = {self.printed[design].kind for design in deed.cards}
        if len(names) == 1:
            return f"{amount} {names.pop()}"
        kind = f"{kinds.pop()} " if len(kinds) == 1 and all(kinds) else ""
        return f"{amount} {kind}card{'s' * (abs(deed.amount) != 1)}"

    def player(self, who: int | None) -> str:
        rival = "a rival" if self.players > 2 else "your rival"
        return {YOU: "you", EVERYONE: "each player", EACH_RIVAL: "each rival"}.get(who or YOU, rival)

    def _does(self, who: int | None, verb: str) -> str:
        return f"{self.player(who)} {verb}{'s' * bool(who)}"

    def whose(self, who: int | None) -> str:
        return "the" if who is None else "your" if who == YOU else f"{self.player(who)}’s"

    def _own(self, who: int | None, pile: str) -> str:
        return f"their {pile}" if who else self.pile(who, pile)

    def pile(self, who: int | None, pile: str) -> str:
        if pile == NO_PILE:
            return "no pile"
        name = "cards in play" if pile == "in play" else pile
        return pile if pile == "a pile" else f"{self.whose(who)} {name}"

    def reset(self, deed: Deed, level: float) -> str:
        """For a figure or a pile that always comes to the same."""
        thing = self._figure(deed) if deed.kind == "figure" else self.pile(deed.who, deed.thing)
        return (
            f"{thing}: up to {level:g}, and no higher" if deed.amount > 0 else f"{thing}: down to {level:g}"
        )

    def _figure(self, deed: Deed) -> str:
        if deed.on == "this card":
            return f"its {deed.thing}"
        if deed.on:
            holder = "a card" if deed.who is None else f"one of {self.whose(deed.who)} cards"
            return f"{deed.thing} on {holder}"
        return f"“{deed.thing}”" if deed.who is None else f"{self.whose(deed.who)} {deed.thing}"
