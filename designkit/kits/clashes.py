"""The meanings that each kit cannot play under some option, at some table, or beside some other card."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from types import SimpleNamespace as Options
from typing import Any

from designkit.kits.designs import PlayedDesign
from designkit.kits.phrases.abilities import SCORE
from designkit.kits.phrases.effects import Description, ForPlayers, Who, descriptions, nodes, steps

Clashes = Iterator[tuple[str, str]]  # each a cause, which follows the card's name, and a remedy


@dataclass(frozen=True)
class _Setting:
    options: Options
    players: int
    cards: Sequence[PlayedDesign]

    def having(self, column: str) -> list[PlayedDesign]:
        return [each for each in self.cards if each.values[column]]


def clashes(
    kit: str, options: Mapping[str, Any], players: int, cards: Sequence[PlayedDesign]
) -> Iterator[tuple[PlayedDesign, str, str]]:
    """Each card that would not do what it says, with the cause and the remedy."""
    setting = _Setting(Options(**options), players, cards)
    for card in (card for card in cards if card.played and kit in _CHECKS):
        for cause, remedy in _CHECKS[kit](card, setting):
            yield card, f"{card.design.label} {cause}.", remedy


def _said(card: PlayedDesign, words: str, cause: str, remedy: str) -> Clashes:
    """Some words promise more than the meaning that they share with others."""
    if not card.effects and (found := re.search(rf"(?i)\b({words})\b", " ".join(card.played))):
        yield f"says “{found[0]}”, but {cause}", remedy


def _named(card: PlayedDesign) -> list[Description]:
    return [each for effect in card.text.abilities.values() for each in descriptions(effect)]


def _neighbours(card: PlayedDesign, setting: _Setting, cause: str) -> Clashes:
    for node in (node for effect in card.text.abilities.values() for node in nodes(effect)):
        given = dict(getattr(node, "arguments", ())).get("who", getattr(node, "who", None))
        if setting.players > 2 and given in (Who("next"), Who("previous")):
            remedy = "Say “the player on your left”, or “on your right”."
            yield f"says “{given.name} player”, but {cause}", remedy


def _duel(card: PlayedDesign, setting: _Setting) -> Clashes:
    if setting.options.combat == "blocks":
        words = "taunt|provoke|must attack|be attacked|ignores guard|can attack twice"
        remedy = 'Write combat = "targets", or reword the card.'
        yield from _said(card, words, "with blockers the attacker picks no targets", remedy)
    for step in steps(card.text.abilities.get("death")) if card.values["token"] else ():
        is_kept = step.method in ("take_into_hand", "shuffle_in", "put_on_deck", "put_under_deck")
        if is_kept and any(each.among in ("this", "it") for each in step.described):
            cause = "is a token, so it goes back among the spare ones when it dies, whatever it says"
            yield cause, "Reword it, or make it an ordinary unit."


def _deck_builder(card: PlayedDesign, setting: _Setting) -> Clashes:
    parts = [node for effect in card.text.abilities.values() for node in nodes(effect)]
    theirs = {step.method for node in parts if isinstance(node, ForPlayers) for step in steps(node)}
    if "lose_life" in theirs and (guards := setting.having("guard")):
        cause = f"it is not clear whether that is stopped while {guards[0].design.label} guards"
        remedy = "Say “+3 combat”, which a guard stops, or “An opponent loses 3 life”, which it does not."
        yield from _said(card, r"deals? .+? to|(?<=\w )takes?", cause, remedy)
    if card.values["attacks"] and "add_combat" in card.methods:
        for shield in (*setting.having("protects"), *setting.having("reacts")):
            cause = f"is an Attack that gives combat, which {shield.design.label} would not stop"
            yield cause, "Say “An opponent loses 3 life”, or take Attack out of its type."
    if setting.options.life and card.methods & {"add_points", "lose_points", "points"}:
        yield "changes points, which do not count in a game of combat", "Reword it, or write life = 0."
    treasures, text = {each.index for each in setting.having("treasure")}, card.text
    if "hand" in text.places and card.index not in treasures and set() < text.named_in_play <= treasures:
        cause = "uses your hand, so it is played before the treasures that it looks for in play"
        yield cause, "Have it look for them in your hand, or make it a Treasure."
    yield from _never_for_sale(card, setting)


def _never_for_sale(card: PlayedDesign, setting: _Setting) -> Clashes:
    """Text that looks for cards where this set-up never puts them."""
    cards, players, has_market = setting.cards, setting.players, setting.options.market
    supply = {each.index for each in cards if each.values["staple"] or not has_market}
    sold = {"supply": supply, "market": {each.index for each in cards if not each.values["start"]} - supply}
    dealt = {each.index for each in cards if 0 < each.design.count <= each.values["start"] * players}
    for wanted in _named(card):
        is_listed = any(other.index in wanted.designs for other in cards)
        if wanted.among or not is_listed or not wanted.places or not sold.keys() >= set(wanted.places):
            continue
        if all(wanted.designs.isdisjoint(sold[place]) for place in wanted.places):
            if not has_market:
                remedy = "Say “the supply”, or write market = 5 for a market row."
            elif "supply" in wanted.places:
                remedy = "Add Staple to their type, so that they keep a pile beside the market."
            else:
                remedy = "Name other cards: staples and starting cards are not in the market."
            yield f"names cards that are never in the {' or the '.join(wanted.places)}", remedy
        elif wanted.designs <= dealt:
            remedy = "Raise their count, so that some are left for sale."
            yield f"names cards that are all dealt to {players} players", remedy
        elif "supply" in wanted.places and len(wanted.designs) == 1 and wanted.designs <= sold["market"]:
            remedy = "Add Staple to its type, so that it keeps a pile, or say “from the market”."
            yield "names a card that has no pile, and is seldom in the market", remedy


def _tricks(card: PlayedDesign, setting: _Setting) -> Clashes:
    options, players = setting.options, setting.players
    yield from _neighbours(card, setting, "at either end of a trick that need not be a neighbour")
    if options.teams and players > 2:
        cause = "the kit would take a partner for one too"
        yield from _said(card, "opponents?|enemy|enemies", cause, "Say “other player”, or give it an effect.")
        cause = "it is not clear whether that is so when your partner wins it"
        words = "you (?:lose|don.t win|do not win|win|take) (?:the|this) trick(?! with)"
        yield from _said(card, words, cause, "Say “If this card wins the trick”, or “loses”.")
    copies = sum(each.design.count for each in setting.cards)
    hand = options.hand_size or copies // players
    uses_deck = card.methods & {"draw", "draw_up_to"} or any(x.places == ("deck",) for x in _named(card))
    if uses_deck and hand * players == copies:
        cause = f"uses the deck, but dealing {hand} to each of {players} leaves none"
        yield cause, f"Write a hand_size below {hand}, or add cards."


def _draft(card: PlayedDesign, setting: _Setting) -> Clashes:
    options = setting.options
    if options.rounds > 1 and (options.keep_cards or card.values["lasts"]):
        cause = "a card that is kept scores only once"
        yield from _said(card, "end of the round", cause, "Say “At the end of the game”.")
    if options.passing == "alternate":
        yield from _neighbours(card, setting, "the hands go left and right by turns")
    targets = _multiplied_by(card)
    for other in setting.cards if targets else ():
        label = other.design.label
        if other.index in targets and (other.text.abilities.keys() & {SCORE, "score_everyone"}):
            yield f"can multiply {label}, whose points are not fixed", "Have it name cards with plain points."
        is_apart = options.rounds > 1 and not options.keep_cards
        if other.index in targets and is_apart and bool(other.values["lasts"]) != bool(card.values["lasts"]):
            remedy = "Have it name only cards that are scored when it is."
            yield f"can multiply {label}, but they are not scored at the same time", remedy
        if _moved_by(other) & {card.index, *targets}:
            yield (
                f"multiplies a card, but {label} can take one of them away",
                f"Have {label} name other cards.",
            )
        if other is not card and targets & _multiplied_by(other):
            remedy = "Have them name different cards, or make them copies of one card."
            yield f"and {label} can both multiply one card, and it is not clear how", remedy


def _multiplied_by(card: PlayedDesign) -> set[int]:
    calls = [step for step in steps(card.text.abilities.get(SCORE)) if step.method == "multiply_next"]
    return {index for call in calls for index in call.described[0].designs}


def _moved_by(card: PlayedDesign) -> set[int]:
    """The designs that its text can take from in front of a player."""
    calls = [step for effect in card.text.abilities.values() for step in steps(effect)]
    moves = [step for step in calls if step.method in ("discard_cards", "take", "give", "put_on_deck")]
    named = [each for step in moves for each in step.described if "in_play" in each.places]
    return {index for each in named for index in each.designs}


def _push_your_luck(card: PlayedDesign, setting: _Setting) -> Clashes:
    has_risks = any(each.values["risk"] != each.values["points"] for each in setting.cards)
    varies = SCORE in card.text.abilities or card.values["doubles"]
    if setting.options.bust == "total" and varies and not has_risks:
        cause = "has points from its text, and it is not clear whether they count towards going bust"
        yield cause, "Add a column 'risk', with what each card adds to the total."
    for other in setting.cards if SCORE in card.text.abilities else ():
        if other.values["doubles"]:
            cause = f"it is not clear whether {other.design.label} doubles those points"
            remedy = "Say only what it is worth, as in “1 point for each Gem”, which is doubled."
            yield from _said(card, "(?:when|whenever|if) you (?:stop|bank)", cause, remedy)
        if "bank" in other.methods:
            cause = f"{other.design.label} would score it without a stop"
            yield from _said(card, "(?:when|whenever|if) you stop", cause, "Say “When you bank”.")


_CHECKS: Mapping[str, Callable[[PlayedDesign, _Setting], Clashes]] = {
    "deck-builder": _deck_builder,
    "duel": _duel,
    "tricks": _tricks,
    "draft": _draft,
    "push-your-luck": _push_your_luck,
}
