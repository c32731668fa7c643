"""The deals and the numbers of players with which each kit cannot play."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import SimpleNamespace as Options
from typing import Any, NamedTuple

from designkit.kits.designs import PlayedDesign
from designkit.kits.duel.rules import is_neutral
from designkit.kits.phrases.abilities import SCORE
from designkit.kits.phrases.effects import ForPlayers, counted, nodes, steps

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


def _said(option: str, words: str, cards: Cards, cause: str, remedy: str) -> Iterator[DealFault]:
    """Text that would not play as it is written, under this option."""
    for each in cards:
        for sentence in each.played if not each.effects else ():
            if found := re.search(rf"(?i)\b({words})\b", sentence):
                yield DealFault(option, f"{each.design.label} says “{found[0]}”, but {cause}.", remedy)


def _duel(options: Options, players: int, cards: Cards) -> Iterator[DealFault]:
    if options.combat == "blocks":
        words = "taunt|provoke|must attack|be attacked|ignores guard|can attack twice"
        remedy = 'Write combat = "targets", or reword the card.'
        yield from _said("combat", words, cards, "with blockers the attacker picks no targets", remedy)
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
    if guard := next((each.design.label for each in cards if each.values["guard"]), None):
        cause = f"it is not clear whether that is stopped while {guard} guards"
        remedy = "Say “+3 combat”, which a guard stops, or “An opponent loses 3 life”, which it does not."
        hitting = [each for each in cards if _takes_others_life(each)]
        yield from _said("life", r"deals? .+? to|(?<=\w )takes?", hitting, cause, remedy)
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
    yield from _never_for_sale(options, players, cards)


def _never_for_sale(options: Options, players: int, cards: Cards) -> Iterator[DealFault]:
    """Text that looks for cards where this set-up never puts them."""
    supply = {each.index for each in cards if each.values["staple"] or not options.market}
    sold = {"supply": supply, "market": {each.index for each in cards if not each.values["start"]} - supply}
    dealt = {each.index for each in cards if 0 < each.design.count <= each.values["start"] * players}
    for each in cards:
        parts = (node for effect in each.text.abilities.values() for node in nodes(effect))
        for wanted in (x for node in parts for x in (*counted(node), *getattr(node, "described", ()))):
            is_listed = any(other.index in wanted.designs for other in cards)
            if wanted.among or not is_listed or not wanted.places or not sold.keys() >= set(wanted.places):
                continue
            if all(wanted.designs.isdisjoint(sold[place]) for place in wanted.places):
                cause = (
                    f"{each.design.label} names cards that are never in the {' or the '.join(wanted.places)}."
                )
                if not options.market:
                    remedy = "Say “the supply”, or write market = 5 for a market row."
                elif "supply" in wanted.places:
                    remedy = "Add Staple to their type, so that they keep a pile beside the market."
                else:
                    remedy = "Name other cards: staples and starting cards are not in the market."
                yield DealFault("market", cause, remedy)
            elif wanted.designs <= dealt:
                cause = f"{each.design.label} names cards that are all dealt to {players} players."
                yield DealFault("", cause, "Raise their count, so that some are left for sale.")
            elif "supply" in wanted.places and len(wanted.designs) == 1 and wanted.designs <= sold["market"]:
                cause = f"{each.design.label} names a card that has no pile, and is seldom in the market."
                remedy = "Add Staple to its type, so that it keeps a pile, or say “from the market”."
                yield DealFault("market", cause, remedy)


def _takes_others_life(card: PlayedDesign) -> bool:
    parts = (node for effect in card.text.abilities.values() for node in nodes(effect))
    theirs = (node for node in parts if isinstance(node, ForPlayers))
    return any(step.method == "lose_life" for node in theirs for step in steps(node))


def _neighbours(option: str, players: int, cards: Cards, cause: str) -> Iterator[DealFault]:
    remedy = "Say “the player on your left”, or “on your right”."
    yield from _said(option, "(?:next|previous) player", cards if players > 2 else (), cause, remedy)


def _tricks(options: Options, players: int, cards: Cards) -> Iterator[DealFault]:
    yield from _neighbours("", players, cards, "at either end of a trick that need not be a neighbour")
    if options.teams and players % 2:
        yield DealFault("", f"{players} players cannot make two even teams.", "Write players = [4, 4].")
    if options.teams and players > 2:
        cause, remedy = (
            "the kit would take a partner for one too",
            "Say “other player”, or give it an effect.",
        )
        yield from _said("teams", "opponents?|enemy|enemies", cards, cause, remedy)
        cause = "it is not clear whether that is so when your partner wins it"
        losing = "you (?:lose|don.t win|do not win) (?:a|the|this) trick"
        yield from _said("teams", losing, cards, cause, "Say “If this card loses the trick”.")
    hand = options.hand_size or max(_copies(cards) // players, 1)
    yield from _short("hand_size", f"Dealing {hand} to each of {players}", hand * players, _copies(cards))
    for each in cards if hand * players == _copies(cards) else ():
        if each.methods & {"draw", "draw_up_to"} or "deck" in each.text.places:
            cause = f"{each.design.label} uses the deck, but dealing {hand} to each of {players} leaves none."
            yield DealFault("hand_size", cause, f"Write a hand_size below {hand}, or add cards.")
    if options.pass_cards > hand:
        cause = f"{players} players have {hand} cards each, and cannot pass {options.pass_cards}."
        yield DealFault("pass_cards", cause, "Lower pass_cards.")


def _shedding(options: Options, players: int, cards: Cards) -> Iterator[DealFault]:
    deal = f"Dealing {options.hand_size} to each of {players} and turning one up"
    yield from _short("hand_size", deal, options.hand_size * players + 1, _copies(cards))


def _draft(options: Options, players: int, cards: Cards) -> Iterator[DealFault]:
    hand, picks = options.hand_size, options.hand_size - options.leftover
    if picks < 1:
        yield DealFault("leftover", f"Nothing of a hand of {hand} would be picked.", "Lower leftover.")
    staying = [each for each in cards if options.rounds > 1 and (options.keep_cards or each.values["lasts"])]
    cause, remedy = "a card that is kept scores only once", "Say “At the end of the game”."
    yield from _said("keep_cards", "end of the round", staying, cause, remedy)
    if options.passing == "alternate":
        yield from _neighbours("passing", players, cards, "the hands go left and right by turns")
    yield from _multiplied_apart(cards, options.rounds > 1 and not options.keep_cards)
    yield from _multiplied_twice(cards)
    kept = picks * (options.rounds - 1) * options.keep_cards
    deal = f"Dealing {hand} to each of {players}" + f" for {options.rounds} rounds" * bool(kept)
    yield from _short("hand_size", deal, (hand + kept) * players, _copies(cards))


def _multiplied_apart(cards: Cards, has_scorings: bool) -> Iterator[DealFault]:
    """A card that multiplies the next must lie with it until both are scored."""
    for each in cards:
        for other in _multiplied_by(each, cards):
            name, target = each.design.label, other.design.label
            if has_scorings and bool(other.values["lasts"]) != bool(each.values["lasts"]):
                cause = f"{name} can multiply {target}, but they are not scored at the same time."
                yield DealFault("rounds", cause, f"Have {name} name only cards that are scored when it is.")
            for mover in (mover for mover in cards if _moved_by(mover) & {each.index, other.index}):
                label = mover.design.label
                cause = f"{name} can multiply {target}, but {label} can take one of them away."
                yield DealFault("rounds", cause, f"Have {label} name other cards.")


def _multiplied_twice(cards: Cards) -> Iterator[DealFault]:
    first: dict[int, PlayedDesign] = {}
    for each in cards:
        for target in _multiplied_by(each, cards):
            if (other := first.setdefault(target.index, each)) is not each:
                names = f"{other.design.label} and {each.design.label}"
                cause = f"{names} can both multiply one {target.design.label}, and it is not clear how."
                yield DealFault("", cause, "Have them name different cards, or make them copies of one card.")


def _multiplied_by(card: PlayedDesign, cards: Cards) -> Cards:
    calls = [step for step in steps(card.text.abilities.get(SCORE)) if step.method == "multiply_next"]
    return [each for call in calls for each in cards if each.index in call.described[0].designs]


def _moved_by(card: PlayedDesign) -> set[int]:
    """The designs that its text can take from in front of a player."""
    calls = [step for effect in card.text.abilities.values() for step in steps(effect)]
    moves = [step for step in calls if step.method in ("discard_cards", "take", "give", "put_on_deck")]
    named = [each for step in moves for each in step.described if "in_play" in each.places]
    return {index for each in named for index in ([card.index] if each.among == "this" else each.designs)}


def _push_your_luck(options: Options, players: int, cards: Cards) -> Iterator[DealFault]:
    hazards = _copies([each for each in cards if each.values["hazard"]])
    if options.bust == "hazards" and hazards < options.limit:
        cause = f"It takes {options.limit} hazards to go bust, and the deck has {hazards}."
        yield DealFault("limit", cause, "Lower limit, or add hazards.")
    if options.bust == "total" and all(each.values["risk"] == each.values["points"] for each in cards):
        for each in (each for each in cards if SCORE in each.text.abilities or each.values["doubles"]):
            label = each.design.label
            cause = f"It is not clear whether the points from the text of {label} count towards going bust."
            yield DealFault("bust", cause, "Add a column 'risk', with what each card adds to the total.")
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
