"""Deeds in words, with how often each was seen. "You" is whoever plays or has the card."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from designkit.auditing.deeds import NO_PILE, YOU, Deed
from designkit.auditing.printed import PrintedCard

MOST_AMOUNTS = 3  # that get a line each
EVERYONE, EACH_RIVAL = -1, -2  # in place of a seat


@dataclass(frozen=True)
class DeedLine:
    what: str
    share: float


def listed(names: Sequence[str], most: int = 6, link: str = "and") -> str:
    names = [*names[:most], f"{len(names) - most} more"] if len(names) > most + 1 else names
    return f"{', '.join(names[:-1])} {link} {names[-1]}" if names[1:] else "".join(names)


def times(count: int, noun: str = "time") -> str:
    return "once" if (count, noun) == (1, "time") else f"{count:,} {noun}{'s' * (count != 1)}"


class DeedWording:
    def __init__(self, printed: Sequence[PrintedCard], players: int) -> None:
        self.printed, self.players = printed, players

    def lines(self, samples: Sequence[Sequence[Deed]]) -> list[DeedLine]:
        """In the order in which they were first seen."""
        found: defaultdict[Deed, list[Deed]] = defaultdict(list)
        seen: defaultdict[Deed, Counter[float]] = defaultdict(Counter)
        anyhow: Counter[Deed] = Counter()
        for sample in samples:
            told = list(self._grouped(sample))
            for shape, deed in told:
                found[shape].append(deed)
            for shape, amount in {(shape, deed.amount) for shape, deed in told}:
                seen[shape][amount] += 1
            anyhow.update({shape for shape, _ in told})
        lines = []
        for shape, deeds in found.items():
            cards = tuple({card for deed in deeds for card in deed.cards})
            amounts = sorted(seen[shape].items(), key=lambda each: (-each[1], each[0]))
            levels = {deed.level for deed in deeds}
            if len(amounts) > 1 == len(levels) and None not in levels and len(deeds) > 2 * len(amounts):
                lines.append(DeedLine(self.reset(shape, levels.pop() or 0), anyhow[shape] / len(samples)))
                continue
            if len(amounts) > MOST_AMOUNTS:
                low, high = (pick(abs(amount) for amount, _ in amounts) for pick in (min, max))
                text = self.deed(replace(shape, amount=shape.amount * high, cards=cards), low)
                lines.append(DeedLine(text, anyhow[shape] / len(samples)))
                continue
            for amount, count in amounts:
                text = self.deed(replace(shape, amount=amount, cards=cards))
                lines.append(DeedLine(text, count / len(samples)))
        return lines

    def _grouped(self, sample: Sequence[Deed]) -> Iterator[tuple[Deed, Deed]]:
        """What befalls all players alike is told once."""
        seats: defaultdict[Deed, list[Deed]] = defaultdict(list)
        for deed in sample:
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
        who, cards = deed.who, self.cards(deed, amount)
        match deed.kind:
            case "move":
                return self._move(deed, cards)
            case "pile":
                more = "more" if deed.amount > 0 else "fewer"
                return f"{self.cards(deed, f'{amount} {more}')} in {self._pile(who, deed.thing)}"
            case "figure" | "score":
                sign = "+" if deed.amount > 0 else "−"
                return f"{self._figure(deed)} {sign}{amount.replace(' to ', f' to {sign}')}"
            case "state":
                return f"{self._figure(deed)}: {deed.value}"
            case "look":
                return f"{self._does(who, 'look')} at {cards}"
            case "shuffle":
                return f"{self._pile(who, deed.thing)} is shuffled"
            case "ask":
                return f"{self._player(who)} {'are' if who == YOU else 'is'} asked “{deed.thing}”"
            case "allows" | "forbids":
                what = f"“{deed.value}”" if deed.value else self.names(deed.cards) or "some players or piles"
                return f"{self._player(who)} {'may' if deed.kind == 'allows' else 'may not'} choose {what}"
            case "sets off":
                return f"it sets off {self.names(deed.cards)}"
            case "end":
                return f"the game ends, and {deed.value}"
            case "order":
                return "the order of the turns changes"
            case "private":
                return "the rules make a note that no player sees"
        return "chance decides"

    def _move(self, deed: Deed, cards: str) -> str:
        source, target = self._pile(deed.who, deed.thing), self._pile(deed.to_who, deed.to_thing)
        if deed.on:
            return f"it goes to {target}"
        if (deed.who, deed.thing) == (deed.to_who, deed.to_thing):
            return f"{cards} {'moves' if deed.amount == 1 else 'move'} within {source}"
        if deed.thing == deed.to_thing and deed.who is None:
            return f"{self._does(deed.to_who, 'take')} {cards} from the supply"
        if deed.thing == deed.to_thing and deed.to_who is None and deed.thing != "discard pile":
            return f"{self._does(deed.who, 'return')} {cards} to the supply"
        if deed.to_thing == "hand" and deed.who in (None, deed.to_who):
            verb, where = (
                ("draw", "") if deed.thing == "deck" else ("take", f" from {self._own(deed.who, deed.thing)}")
            )
            return f"{self._does(deed.to_who, verb)} {cards}{where}"
        if deed.who is not None and deed.to_thing == "discard pile":
            where = "" if deed.thing == "hand" else f" from {self._own(deed.who, deed.thing)}"
            return f"{self._does(deed.who, 'discard')} {cards}{where}"
        return f"{cards} {'goes' if deed.amount == 1 else 'go'} from {source} to {target}"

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

    def _player(self, who: int | None) -> str:
        rival = "a rival" if self.players > 2 else "your rival"
        return {YOU: "you", EVERYONE: "each player", EACH_RIVAL: "each rival"}.get(who or YOU, rival)

    def _does(self, who: int | None, verb: str) -> str:
        return f"{self._player(who)} {verb}{'s' * bool(who)}"

    def _whose(self, who: int | None) -> str:
        return "the" if who is None else "your" if who == YOU else f"{self._player(who)}’s"

    def _own(self, who: int | None, pile: str) -> str:
        return f"their {pile}" if who else self._pile(who, pile)

    def _pile(self, who: int | None, pile: str) -> str:
        if pile == NO_PILE:
            return "no pile"
        return (
            pile
            if pile == "a pile"
            else f"{self._whose(who)} {'cards in play' if pile == 'in play' else pile}"
        )

    def reset(self, deed: Deed, level: float) -> str:
        """For a figure or a pile that always comes to the same."""
        thing = self._figure(deed) if deed.kind == "figure" else self._pile(deed.who, deed.thing)
        return f"{thing}: {'up' if deed.amount > 0 else 'down'} to {level:g}"

    def _figure(self, deed: Deed) -> str:
        if deed.on == "this card":
            return f"its {deed.thing}"
        if deed.on:
            return (
                f"{deed.thing} on {'a card' if deed.who is None else f'one of {self._whose(deed.who)} cards'}"
            )
        return f"“{deed.thing}”" if deed.who is None else f"{self._whose(deed.who)} {deed.thing}"
