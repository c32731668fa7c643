"""The deals and the numbers of players with which each kit cannot play."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import SimpleNamespace as Options
from typing import Any, NamedTuple

from designkit.kits.designs import PlayedDesign
from designkit.kits.duel.rules import is_neutral

Cards = Sequence[PlayedDesign]

_FEWER = "Lower hand_size or the most players, or add cards."


class DealFault(NamedTuple):
    option: str  # "" for the number of players
    cause: str
    remedy: str


def deal_fault(kit: str, options: Mapping[str, Any], players: int, cards: Cards) -> DealFault | None:
    return next(_CHECKS[kit](Options(**options), players, cards), None)


def _copies(cards: Cards) -> int:
    return sum(each.design.count for each in cards)


def _short(option: str, deal: str, needed: int, there: int, remedy: str = _FEWER) -> Iterator[DealFault]:
    if needed > there:
        cause = f"{deal} takes {needed:,} cards, and there {'is' if there == 1 else 'are'} {there:,}."
        yield DealFault(option, cause, remedy)


def _duel(options: Options, players: int, cards: Cards) -> Iterator[DealFault]:
    factions = Counter[Any]()
    for each in cards:
        if not each.values["token"]:
            factions[None if is_neutral(each.values["faction"]) else each.values["faction"]] += (
                each.design.count
            )
    total, neutral, hand = factions.total(), factions.pop(None, 0), options.start_hand + options.second_bonus
    if options.shared_deck:
        needed, there, deal = options.start_hand + hand, total, "Dealing both first hands"
    elif len(factions) > 1:
        name, fewest = factions.most_common()[-1]
        needed, there, deal = hand, fewest + neutral // 2, f"The second player's hand from the {name} deck"
    else:
        needed, there, deal = hand, total // 2, "The second player's hand from half of the deck"
    remedy = "Lower start_hand or second_bonus, or add cards."
    yield from _short("start_hand", deal, needed, there, remedy)


def _deck_builder(options: Options, players: int, cards: Cards) -> Iterator[DealFault]:
    if options.life and players == 1 and not any("win" in each.methods for each in cards):
        cause = "A game of combat needs a rival: 1 player could never win it."
        yield DealFault("", cause, "Let the players start at 2, or write life = 0 for a game of points.")
    starting = sum(each.values["start"] for each in cards)
    remedy = "Lower hand_size, or give the players more cards in the column 'start'."
    yield from _short("hand_size", "A hand from the starting deck", options.hand_size, starting, remedy)
    if options.first_hand_less > options.hand_size:
        cause = (
            f"The first player cannot have {options.first_hand_less} fewer than {options.hand_size} cards."
        )
        yield DealFault("first_hand_less", cause, "Lower first_hand_less.")
    for_sale = _copies([each for each in cards if not (each.values["start"] or each.values["staple"])])
    remedy = "Lower market, or add cards that are neither starting cards nor staples."
    yield from _short("market", "Filling the market", options.market, for_sale, remedy)


def _tricks(options: Options, players: int, cards: Cards) -> Iterator[DealFault]:
    if options.teams and players % 2:
        yield DealFault("", f"{players} players cannot make two even teams.", "Write players = [4, 4].")
    hand = options.hand_size or max(_copies(cards) // players, 1)
    yield from _short("hand_size", f"Dealing {hand} to each of {players}", hand * players, _copies(cards))
    if options.pass_cards > hand:
        cause = f"{players} players have {hand} cards each, and cannot pass {options.pass_cards}."
        yield DealFault("pass_cards", cause, "Lower pass_cards.")


def _shedding(options: Options, players: int, cards: Cards) -> Iterator[DealFault]:
    deal = f"Dealing {options.hand_size} to each of {players} and turning one up"
    yield from _short("hand_size", deal, options.hand_size * players + 1, _copies(cards))
    needed, remedy = options.hand_size * players + 1 + options.first_hand_more, "Lower first_hand_more."
    yield from _short("first_hand_more", "Dealing the first player more", needed, _copies(cards), remedy)


def _draft(options: Options, players: int, cards: Cards) -> Iterator[DealFault]:
    hand, picks = options.hand_size, options.hand_size - options.leftover
    if picks < 1:
        yield DealFault("leftover", f"Nothing of a hand of {hand} would be picked.", "Lower leftover.")
    kept = picks * (options.rounds - 1) * options.keep_cards
    deal = f"Dealing {hand} to each of {players}" + f" for {options.rounds} rounds" * bool(kept)
    yield from _short("hand_size", deal, (hand + kept) * players, _copies(cards))


def _push_your_luck(options: Options, players: int, cards: Cards) -> Iterator[DealFault]:
    hazards = _copies([each for each in cards if each.values["hazard"]])
    if options.bust == "hazards" and hazards < options.limit:
        cause = f"It takes {options.limit} hazards to go bust, and the deck has {hazards}."
        yield DealFault("limit", cause, "Lower limit, or add hazards.")
    remedy = "Lower full_row, or add cards."
    yield from _short("full_row", "A full row", options.full_row, _copies(cards), remedy)


_CHECKS: Mapping[str, Callable[[Options, int, Cards], Iterator[DealFault]]] = {
    "deck-builder": _deck_builder,
    "duel": _duel,
    "tricks": _tricks,
    "shedding": _shedding,
    "draft": _draft,
    "push-your-luck": _push_your_luck,
}
