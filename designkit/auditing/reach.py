"""Whom and what a card could be aimed at, and what it did at the edges."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from designkit.auditing.accounts import Account, Accounts, Remark, questions, rivals_reached
from designkit.auditing.claims import stems
from designkit.auditing.deeds import YOU
from designkit.auditing.explaining import RESTING, mask, span
from designkit.auditing.facts import Facts
from designkit.auditing.seen import CardPlace, Play, Situation
from designkit.auditing.wording import listed, times
from designkit.engine.places import Place, Seat, SeenCard
from designkit.simulation.logs.deeds import parts

FEWEST_AIMED = 5  # plays
MOST_CANDIDATES = 300
_ALL = re.compile(r"(?i)\b(all|each|every)\b")
_UP_TO_START = re.compile(
    r"(?i)\b(up to|above|beyond|exceed|more than) (\w+ )?(starting|initial|original)( \w+)?"
)
_RESTORING = re.compile(
    r"(?i)\b(up to|max\w*|at most|no more than|starting|heal\w*|repair|restore|recover)\b"
)
_SPENDING = r"(?i)\b(spend|pay|give|steal|take)s? (\w+ ){0,3}"  # and then the figure's name

Reached = tuple[Situation, Mapping[Place, Collection[int | None]]]  # the designs, by their pile


def targets(card: Accounts, account: Account, menus: Collection[str]) -> Iterator[str]:
    """`menus` are the questions at which cards are played."""
    plays = [play for play in account.plays if all(deed.kind != "sets off" for deed in play.own)]
    cards: defaultdict[str, list[Reached]] = defaultdict(list)
    seats: defaultdict[str, list[tuple[Situation, set[int]]]] = defaultdict(list)
    askers: defaultdict[str, set[bool]] = defaultdict(set)  # whether it is the card's player who is asked
    shared: set[str] = set()  # the questions that offer more than the piles of whoever is asked
    for play, moment in ((play, play.situation) for play in plays if play.situation):
        for question in (each for each in questions(play) if each.question not in menus):
            options = parts(question.options)
            piles: defaultdict[Place, set[int | None]] = defaultdict(set)
            for each in options:
                if isinstance(each, SeenCard) and each.pile:
                    piles[each.pile].add(each.design)
            players = {(e.number - play.seat) % card.wording.players for e in options if isinstance(e, Seat)}
            cards[question.question] += [(moment, piles)] * bool(piles)
            seats[question.question] += [(moment, players)] * bool(players)
            askers[question.question].add(question.seat == play.seat)
            if any(place.seat != question.seat for place in piles):
                shared.add(question.question)
    for text in cards:
        is_each_own = len(askers[text]) > 1 and text not in shared
        told = [*_players(card, seats[text]), *_cards(card, cards[text], is_each_own)]
        if told and len(cards[text]) + len(seats[text]) >= FEWEST_AIMED:
            yield f"“{text}” offers {'; and '.join(told)}."
    if not any(cards.values()):
        swept = list(filter(None, (_swept(card, play) for play in account.plays)))
        is_wide = _ALL.search(card.card.printed.text) or any(len(d) > 1 for _, p in swept for d in p.values())
        if len(swept) >= FEWEST_AIMED and is_wide:
            yield from (
                f"It reaches {each}."
                for each in _cards(card, swept)
                if each.startswith("every") or ", " in each
            )
    is_told = card.wording.neighbour([deed for each in account.outcomes for deed in each if deed.is_effect])
    if not (any(seats.values()) or any(cards.values()) or is_told) and (rule := rivals_rule(card, account)):
        every = [(play.situation, rivals_reached(play)) for play in account.plays if play.situation]
        is_enough = _which_rivals(card, every).partition(RESTING)[0] == rule.partition(RESTING)[0]
        yield f"It reaches a rival {'only ' * (rule.startswith('when') and not is_enough)}{rule}."


def rivals_rule(card: Accounts, account: Account) -> str:
    reached = [(p.situation, rivals) for p in account.plays if p.situation and (rivals := rivals_reached(p))]
    return _which_rivals(card, reached) if card.wording.players > 2 else ""


def _which_rivals(card: Accounts, seen: Sequence[tuple[Situation, set[int]]]) -> str:
    flags = [step in seats for _, seats in seen for step in range(1, card.wording.players)]
    if all(flags):
        return ""
    return card.learn([each for moment, _ in seen for each in card.finder.of_rivals(moment)]).roughly_when(
        mask(flags)
    )


def _players(card: Accounts, seen: Sequence[tuple[Situation, set[int]]]) -> Iterator[str]:
    offered = {seat for _, seats in seen for seat in seats}
    if offered - {YOU}:
        rivals = f"{card.wording.player(1)} {_which_rivals(card, seen)}".strip()
        yield f"yourself or {rivals}" if YOU in offered else f"{rivals}, but never yourself"
    elif offered:
        yield "yourself, but never a rival"


def _cards(card: Accounts, seen: Sequence[Reached], is_each_own: bool = False) -> Iterator[str]:
    """The piles, and the rule that tells these cards from the others there."""
    names: dict[str, None] = {}
    candidates: list[tuple[Facts, bool]] = []
    for moment, piles in seen:
        for place, designs in piles.items():
            who, name = card.finder.pile(place, moment.seat)
            pile = f"the {name} of whoever is asked" if is_each_own else card.wording.pile(who and 1, name)
            names[pile] = None
            lying = moment.table.piles[place].cards if place in moment.table.piles else []
            for spot in (CardPlace(place, at) for at in range(len(lying))):
                design = lying[spot.position]
                is_unclear = lying.count(design) > 1 and (design == card.design or design not in designs)
                is_played = spot == moment.card and name in ("hand", "discard pile")
                if len(candidates) < MOST_CANDIDATES and not (
                    is_played or (is_unclear and design in designs)
                ):
                    candidates.append((card.finder.of_card(moment, spot, "the card"), design in designs))
    are_together = any(len(piles) >= len(names) for _, piles in seen)
    flags, where = [flag for _, flag in candidates], listed(list(names), 3, "and" if are_together else "or")
    if len(names) > 1 and all(len(piles) == 1 for _, piles in seen):
        where += " (one of these at a time)"
    printed = card.wording.printed
    kinds = {
        printed[design or 0].kind for _, piles in seen for designs in piles.values() for design in designs
    }
    named = {each.kind for each in printed if each.kind and stems(each.kind) <= card.finder.said}
    if named & kinds and kinds - named - {""}:
        where += f" ({listed(sorted(kinds - {''}), 5)} cards alike)"
    if names and all(flags):
        yield f"{'every card' if len(flags) > len(seen) else 'a card'} in {where}"
    elif names:
        rule = card.learn([facts for facts, _ in candidates]).roughly_when(mask(flags))
        yield f"a card in {where}, {rule}" if rule else f"some of the cards in {where}"


def _swept(card: Accounts, play: Play) -> Reached | None:
    """The cards on the table that it changed or moved, though nobody picked them."""
    if not (moment := play.situation):
        return None
    piles: dict[Place, set[int | None]] = {}
    refilled = {deed.thing for deed in play.own if deed.kind == "shuffle"}
    own = [deed for deed in play.own if deed.kind != "move" or deed.to_thing not in refilled]
    for place, pile in moment.table.piles.items():
        who, name = card.finder.pile(place, play.seat)
        if pile.face_up and place.seat and name != "discard pile" and len(set(pile.cards)) > 1:
            deeds = (deed for deed in own if deed.who == who and deed.kind != "look")
            deeds = (deed for deed in deeds if (deed.thing == name if deed.kind == "move" else deed.on))
            designs: set[int | None] = {
                design for deed in deeds for design in deed.cards if design in pile.cards
            }
            if designs - {card.design}:
                piles[place] = designs
    return (moment, piles) if piles else None


def short_decks(card: Accounts, account: Account) -> Iterator[tuple[str, str, bool]]:
    """For each deck that it takes from and that ran short: what happened, and whether it was refilled."""
    moves = (deed for each in account.outcomes for deed in each if deed.kind == "move" and not deed.who)
    taken = Counter((deed.who, deed.thing, deed.amount) for deed in moves if deed.thing != deed.to_thing)
    usual = {(who, name): amount for (who, name, amount), _ in reversed(taken.most_common())}
    for deck, amount in usual.items():
        short = [play for play in account.plays if _is_short(card, play, deck, amount)]
        shuffled = {
            (d.who, d.thing) for play in short for d in (*play.own, *play.rest) if d.kind == "shuffle"
        }
        others = [play for play in account.plays if play not in short]
        drew = sum(any((d.kind, d.who, d.thing) == ("move", *deck) for d in play.own) for play in others)
        if len(short) > 1 and (deck in shuffled or drew == len(others)):  # or it may not have tried to draw
            when = f"When {card.wording.pile(*deck)} had too few cards ({times(len(short), 'play')})"
            what = "refilled and shuffled" if deck in shuffled else "never refilled"
            yield deck[1], f"{when}, it was {what}.", deck in shuffled


def _is_short(card: Accounts, play: Play, deck: tuple[int | None, str], wanted: float) -> bool:
    """And it was refilled, or there were discards to do so."""
    piles = play.situation.table.piles.items() if play.situation else ()
    named = {card.finder.pile(place, play.seat): pile for place, pile in piles}
    pile = named.get(deck)
    discards = sum(
        len(each.cards)
        for (who, name), each in named.items()
        if who == deck[0] and each.face_up and "discard" in name
    )
    has_more = discards > 1 or any((d.kind, d.who, d.thing) == ("shuffle", *deck) for d in play.own)
    return bool(pile and not (pile.face_up or pile.owner) and len(pile.cards) < wanted and has_more)


def extremes(
    card: Accounts, account: Account, starts: Mapping[str, float], capped: Collection[str]
) -> Iterator[Remark]:
    """How far it took a figure, where a limit could be expected."""
    text = card.card.printed.text
    levels: defaultdict[tuple[str, bool], list[float]] = defaultdict(list)
    outcomes = account.outcomes if account.kind == "plays" else ()
    for deeds in (each for each in outcomes if all(deed.kind != "end" for deed in each)):
        for deed in deeds:
            if deed.kind == "figure" and not deed.on and deed.level is not None:
                levels[deed.thing, deed.amount > 0].append(deed.level)
    for (name, is_gain), seen in levels.items():
        if is_gain and (name in capped or _RESTORING.search(text)) and max(seen) > starts.get(name, 0) > 0:
            how = f"took {name} as high as {max(seen):g}, above the {starts[name]:g} that it starts at."
            cap = _UP_TO_START.search(text)
            yield Remark("doubt", f"says “{cap[0]}”, but it {how}") if cap else Remark("note", f"It {how}")
        elif not is_gain and min(seen) < 0:
            how = f"took {name} below 0, as low as {span(min(seen), min(seen))}."
            is_spent = re.search(_SPENDING + re.escape(name.removesuffix("s")), text)
            yield Remark("doubt", how) if is_spent else Remark("note", f"It {how}")
