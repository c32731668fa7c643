"""Cards that lie off the curve, are never worth playing, or are worth more or less together than apart."""

from collections.abc import Iterator

from designkit.analysis.cards.traits import shared_name
from designkit.analysis.metrics.records import GameRecords
from designkit.analysis.stats import in_100
from designkit.analysis.summary import Finding, Playtest


def cards_off_the_curve(playtest: Playtest) -> Iterator[Finding]:
    curves = playtest.curves.each if playtest.evidence.off_curve else ()
    outsized = {index for curve in curves for index in curve.run.outsized}
    causes = [each.design for each in playtest.evidence.prizes]
    causes += [each.designs[0] for each in playtest.evidence.off_curve if each.designs[0] in outsized]
    kept = {sign.subject for sign in playtest.evidence.stalls.common} if playtest.evidence.stalls else set()
    for found in playtest.evidence.off_curve:
        card, size = playtest.cards[found.designs[0]], found.distance.size
        name = shared_name([playtest.project.designs[index] for index in found.designs])
        suits = f", in all {len(found.designs)} suits," if len(found.designs) > 1 else ""
        priced = "" if card.cost is None else f" for its cost of {card.cost:g}"
        usual = "the rest of the list suggests" if card.cost is None else "is usual at that cost"
        text = (
            f"{name}{suits} is too {'strong' if size > 0 else 'weak'}{priced}: "
            f"a player who {'takes' if card.by == 'choice' else 'draws'} it wins {in_100(size)} "
            f"than {'with the next best card' if found.beyond_run else usual}."
        )
        idea = f"Weaken what {name} does, or cut it." if size > 0 else f"Give {name} more to do, or cut it."
        if size > 0 and found.designs[0] in kept:  # cutting it would stall more games
            idea = f"Mend the unfinished games first, since they turn on {name} too."
        elif causes and found.designs[0] not in causes:
            idea = _after_card(playtest, causes[0])
        yield Finding(
            0.6 + abs(size) * (3 if size > 0 else 2),
            "card",
            name,
            text + _at_any_cost(playtest, found.designs[0]) + _without_words(playtest),
            _after_crowding(playtest) or idea,
            found.distance.estimate,
            bots=_card_bots(playtest),
            fault=("card", found.designs),
        )


def prizes(playtest: Playtest) -> Iterator[Finding]:
    for prize in playtest.evidence.prizes:
        name, trial = playtest.cards[prize.design].name, prize.trial
        yield Finding(
            0.6 + 2 * prize.decides.value,
            "card",
            name,
            f"{name} decides too many games: in {100 * prize.decides.value:.0f} games in 100, "
            "the winner would have lost without its large number.",
            f"Unless that is meant, try {trial.words}. "
            f"With the same play in {trial.games:,} games, that gave those games to another player.",
            prize.decides,
            prize.games,
            changes=[trial.change],
        )


def dead_cards(playtest: Playtest) -> Iterator[Finding]:
    for dead in playtest.evidence.dead_cards:
        card = playtest.cards[dead.design]
        if dead.always is None:
            text = f"{card.name} is held, and at its cost of {card.cost:g} nobody could ever play it."
        else:
            text = (
                f"{card.name} is held, and never worth playing at its cost of {card.cost:g}: keeping it back "
                f"loses nothing, and a player who always plays it wins {in_100(dead.always.size)}."
            )
        yield Finding(
            0.65 + (abs(dead.always.size) if dead.always else 0.1),
            "card",
            card.name,
            text + _at_any_cost(playtest, dead.design) + _without_words(playtest),
            _after_crowding(playtest) or f"Give {card.name} more to do.",
            dead.always.estimate if dead.always else card.impact,
            bots=_card_bots(playtest),
            fault=("dead", (dead.design,)),
        )


def combinations(playtest: Playtest) -> Iterator[Finding]:
    for combo in playtest.evidence.combos:
        first, second = (playtest.cards[index].name for index in combo.designs)
        size = combo.extra.size
        text = (
            f"{first} and {second} {'are a combination' if size > 0 else 'clash'}: "
            f"a player with both wins {in_100(size)} than the two cards apart would explain."
        )
        idea = f"weaken what {first} does with" if size > 0 else f"let a player who has {first} still use"
        idea = f"Unless that is meant, {idea} {second}."
        if (strong := playtest.evidence.too_strong_in(combo)) is not None:
            idea = _after_card(playtest, strong)
        yield Finding(
            (0.6 if size > 0 else 0.3) + 2 * abs(size),
            "combo",
            f"{first} + {second}",
            text + _without_words(playtest),
            idea,
            combo.extra.estimate,
            bots=_card_bots(playtest),
            fault=("combo", combo.designs),
        )


def deciding_cards(playtest: Playtest) -> Iterator[Finding]:
    """An enemy or an event of a solo or co-operative game, which no player gets."""
    if (found := playtest.evidence.cooperation) is None:
        return
    for design, gap in found.deciders.items():
        name, swing = playtest.cards[design].name, found.swings[design].effect
        shown = (
            each.game for each in found.defeats if each.last_cards[:1] and each.last_cards[0].design == design
        )
        game = next(shown, None)
        yield Finding(
            0.6 + 2 * abs(gap.size),
            "card",
            name,
            f"{name} decides too many games: when it comes up, the players win {in_100(swing.size)}. "
            f"The gap to the next {'best' if gap.size > 0 else 'worst'} card is {abs(gap.size) * 100:.0f}.",
            f"Unless that is meant, weaken what {name} does, or share it among several cards.",
            swing.estimate,
            [game] if game else [],
            fault=("decider", (design,)),
            turn=game and playtest.tally[GameRecords].games[game].turns,
        )


def _at_any_cost(playtest: Playtest, design: int) -> str:
    is_worthless = design in playtest.evidence.worthless
    return " Even at the lowest cost, it is worse to play than the cheapest cards." * is_worthless


def _after_card(playtest: Playtest, design: int) -> str:
    return f"Mend {playtest.cards[design].name} first, since this may follow from that."


def _after_crowding(playtest: Playtest) -> str:
    found = playtest.evidence.crowding
    return f"Mend {found.option} first, since the findings on cards may follow from that." if found else ""


def _card_bots(playtest: Playtest) -> str | None:
    return playtest.evidence.banned.bot if playtest.evidence.banned else None


def _without_words(playtest: Playtest) -> str:
    banned = playtest.evidence.banned
    return f" That is in games without {banned.subject}." if banned else ""
