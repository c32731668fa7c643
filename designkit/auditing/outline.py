"""The game as a whole, as it was seen: the set-up, a turn, the endings, and who sees what."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, combinations, groupby
from statistics import fmean, median
from typing import NamedTuple

from designkit.auditing.deeds import YOU, Deed, Viewpoint
from designkit.auditing.endings import ending_lines, tie_lines
from designkit.auditing.seen import Seen
from designkit.auditing.wording import EVERYONE, DeedLine, DeedWording, is_reset, listed, times
from designkit.engine import Observation
from designkit.engine.places import Place, Position, SeenCard, SeenPile
from designkit.simulation.logs.narrator import Narrator, plain

USUAL_STEP = 0.15  # of turns; the others are told apart
MOST_STEPS = 30


@dataclass(frozen=True)
class Outline:
    set_up: Sequence[tuple[str, Sequence[str]]]  # under each holder
    steps: Sequence[DeedLine]
    rare_steps: Sequence[DeedLine]
    turns: int  # in which those were seen
    endings: Sequence[DeedLine]
    ties: Sequence[str]
    length: str
    sight: Sequence[tuple[str, Sequence[str]]]  # under who sees them


def outline(seen: Seen, wording: DeedWording, narrator: Narrator) -> Outline:
    view, turns = Viewpoint(narrator, wording.players, 1), seen.turns
    length = f"{min(turns):,} to {max(turns):,} turns, typically {median(turns):,.0f}" if turns else ""
    length = f"{times(turns[0], 'turn')} each" if len(set(turns)) == 1 else length
    tables = [*seen.set_ups[:1], *filter(None, [seen.last_table])]
    steps, usual = _steps(seen, wording), USUAL_STEP * len(seen.steps)
    return Outline(
        list(_set_up(seen.set_ups, wording, view)),
        _joined([step for step in steps if len(step.turns) >= usual], len(seen.steps)),
        [DeedLine(each.text, len(each.turns) / len(seen.steps)) for each in steps if len(each.turns) < usual],
        len(seen.steps),
        list(ending_lines(seen)),
        list(tie_lines(seen)),
        length,
        list(_sight(tables, view, any(card.held_at for card in seen.cards))),
    )


def _set_up(
    tables: Sequence[Observation], wording: DeedWording, view: Viewpoint
) -> Iterator[tuple[str, list[str]]]:
    facts: defaultdict[int | None, list[str]] = defaultdict(list)
    piles: defaultdict[tuple[int | None, str], list[list[SeenPile]]] = defaultdict(
        lambda: [[] for _ in tables]
    )
    for at, table in enumerate(tables):
        for place, pile in table.piles.items():
            piles[place.seat, view.spot(place)[1]][at].append(pile)
    for (seat, name), its in piles.items():
        sizes = [sum(len(pile.cards) for pile in each) for each in its]
        cards = tuple({card for each in its for pile in each for card in pile.cards if card is not None})
        if max(sizes):
            amount = f"{min(sizes)} to " * (min(sizes) < max(sizes)) + str(max(sizes))
            what = wording.cards(Deed("pile", amount=max(sizes), cards=cards), amount)
            facts[seat].append(f"{name}: {what}" + f", in {len(its[0])} piles" * (len(its[0]) > 1))
    for place, value in tables[0].values.items() if tables else ():
        if (
            value
            and not place.on
            and not isinstance(value, Place)
            and not isinstance(place.path[-1], Position)
        ):
            is_fixed = all(table.values.get(place) == value for table in tables)
            shown = plain(view.narrator.value(value)) if is_fixed else "differs from game to game"
            facts[place.seat].append(f"{view.spot(place)[1]}: {shown}")
    seats = [facts[seat] for seat in range(1, wording.players + 1)]
    shared = [fact for fact in seats[0] if all(fact in each for each in seats)]
    groups = [("On the table", facts[None]), ("Each player" if seats[1:] else "The player", shared)]
    groups += [(f"Seat {at}", [f for f in each if f not in shared]) for at, each in enumerate(seats, 1)]
    return (group for group in groups if group[1])


class _Step(NamedTuple):
    shape: Deed
    is_further: bool  # a figure changes again in that turn, by another amount


class _ToldStep(NamedTuple):
    text: str
    is_figure: bool
    turns: set[int]


def _by_step(turn: Sequence[Deed], repeated: Collection[Deed] = ()) -> dict[_Step, list[Deed]]:
    """A step counts as taken again only after a question, since the log may cut one step into parts."""
    first: dict[Deed, float] = {}
    steps: dict[_Step, list[Deed]] = {}
    lately: set[Deed] = set()
    for deed in (deed for deed in turn if deed.kind in ("ask", "move", "figure", "shuffle")):
        if deed.kind == "ask":
            lately.clear()
        if deed.shape not in lately:
            is_further = deed.kind == "figure" and first.setdefault(deed.shape, deed.amount) != deed.amount
            steps.setdefault(_Step(deed.shape, is_further and deed.shape not in repeated), []).append(deed)
        elif deed.kind == "move":
            *earlier, last = steps[step := _Step(deed.shape, False)]
            if (last.who, last.to_who) == (deed.who, deed.to_who):
                whole = replace(last, amount=last.amount + deed.amount, cards=last.cards + deed.cards)
                steps[step] = [*earlier, whole]
        lately.add(deed.shape)
    return steps


def _repeated(turns: Sequence[Sequence[Deed]]) -> set[Deed]:
    """Changes whose first and further amounts overlap are one step, as in paying for each of two cards."""
    steps = {(step, deed.amount) for turn in turns for step, its in _by_step(turn).items() for deed in its}
    return {step.shape for step, n in steps if step.is_further and (_Step(step.shape, False), n) in steps}


def _steps(seen: Seen, wording: DeedWording) -> list[_ToldStep]:
    """Each where it usually comes. The log cannot order figures that change with nothing between them."""
    places: defaultdict[_Step, dict[int, float]] = defaultdict(dict)  # in each turn
    deeds: defaultdict[_Step, list[Deed]] = defaultdict(list)
    ahead: Counter[tuple[_Step, _Step]] = Counter()  # the turns in which one came before the other
    repeated = _repeated(seen.steps)
    for number, turn in enumerate(_by_step(each, repeated) for each in seen.steps):
        marks = accumulate(int(step.shape.kind != "figure") for step in turn)
        for step, mark in zip(turn, marks, strict=True):
            places[step][number] = (mark + 0.5 * (step.shape.kind == "figure")) / len(turn)
            deeds[step] += turn[step]
        ahead.update((a, b) for a, b in combinations(turn, 2) if places[a][number] < places[b][number])
    usual = sorted(places, key=lambda step: -len(places[step]))[:MOST_STEPS]
    steps = []
    while usual:
        step = min(
            usual,
            key=lambda its: (sum(ahead[o, its] > ahead[its, o] for o in usual), fmean(places[its].values())),
        )
        usual.remove(step)
        shape = step.shape
        amounts = sorted(abs(deed.amount) for deed in deeds[step])
        cards = tuple({card for deed in deeds[step] for card in deed.cards})
        whole = replace(shape, amount=shape.amount * amounts[-1], cards=cards)
        text = wording.deed(whole, least=amounts[0] if amounts[0] < amounts[-1] else None)
        text = wording.reset(shape, deeds[step][0].level or 0) if is_reset(deeds[step]) else text
        options = [each for each, _ in seen.options.get(shape.thing, Counter()).most_common() if each]
        if shape.kind == "ask" and options not in ([], ["a card"]):
            text += f" ({listed(options, 4, 'or')})"
        text += ", at times more than once" * (not shape.who and len(deeds[step]) > len(places[step]))
        steps.append(_ToldStep(text, shape.kind == "figure", set(places[step])))
    return steps


def _joined(steps: Sequence[_ToldStep], turns: int) -> list[DeedLine]:
    """Figures that change side by side make one step."""
    lines = []
    for is_figure, run in groupby(steps, lambda step: step.is_figure):
        parts = list(run)
        whole = set().union(*(part.turns for part in parts))
        if is_figure and len(whole) < sum(len(part.turns) for part in parts):
            told = (p.text + f" ({len(p.turns) / turns:.0%})" * (p.turns != whole) for p in parts)
            lines.append(DeedLine("; ".join(told), len(whole) / turns, "in an order that cannot be seen"))
        else:
            lines += [DeedLine(part.text, len(part.turns) / turns) for part in parts]
    return lines


def _sight(
    tables: Sequence[Observation], view: Viewpoint, has_hands: bool
) -> Iterator[tuple[str, list[str]]]:
    groups: dict[int | None, dict[str, None]] = {EVERYONE: {}, YOU: {}, None: {}}
    figures: dict[str, None] = {}

    def name(place: Place) -> str:
        whole = place.parent if isinstance(place.path[-1], Position) and place.parent else place
        thing = view.spot(whole)[1]
        return f"{thing} on cards" if place.on else f"each player’s {thing}" if place.seat else thing

    for table in tables:
        for place, pile in table.piles.items():
            is_used = any(each.piles[place].cards for each in tables if place in each.piles)
            if is_used or place.name not in ("deck", "hand") or (has_hands and place.name == "hand"):
                groups[EVERYONE if pile.face_up else YOU if pile.owner else None][name(place)] = None
        for place, value in table.values.items():
            if not isinstance(value, Place | SeenCard | None):
                (groups[YOU] if "secret" in place.path else figures)[name(place)] = None
    titles = "Everybody sees these piles", "and these figures", "Only its owner sees", "Nobody sees"
    parts = groups[EVERYONE], figures, groups[YOU], groups[None]
    return ((title, list(names)) for title, names in zip(titles, parts, strict=True) if names)
