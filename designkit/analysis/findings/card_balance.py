"""Cards that lie off the curve, are never worth playing, or are worth more or less together than apart."""

from collections.abc import Iterator, Sequence

import numpy as np

from designkit.analysis.cards.pricing import cost_steps
from designkit.analysis.cards.traits import shared_name
from designkit.analysis.metrics.impact import EXPERIMENTS
from designkit.analysis.metrics.records import GameRecords
from designkit.analysis.stats import points
from designkit.analysis.suggestions import cost_change, fewer_copies
from designkit.analysis.summary import Finding, Playtest
from designkit.project import Change


def cards_off_the_curve(playtest: Playtest) -> Iterator[Finding]:
    for found in playtest.evidence.off_curve:
        card, size, fair = playtest.cards[found.designs[0]], found.distance.size, found.fair_cost
        name = shared_name([playtest.project.designs[index] for index in found.designs])
        suits = f", in all {len(found.designs)} suits," if len(found.designs) > 1 else ""
        strength, way = ("strong", "more") if size > 0 else ("weak", "less")
        measure = "the rest of the list suggests" if card.cost is None else "is usual at that cost"
        priced = "" if card.cost is None else f" for its cost of {card.cost:g}"
        getting = "taking" if card.by == "choice" else "drawing"
        text = f"{name}{suits} is too {strength}{priced}: "
        text += f"{getting} it is worth {points(size)} {way} than {measure}."
        if fair is not None and found.cost_is_enough:
            advice = f"Try {name} at a cost of {fair:g}."
            changes = [cost_change(playtest, found.designs, fair)]
        else:
            no_cost = "" if fair is None else f"A cost of {fair:g} is not enough. "
            cure = f"Weaken {name}, or use fewer copies" if size > 0 else f"Give {name} more to do, or cut it"
            advice = f"{no_cost}{cure}, unless it is meant to be so."
            changes = [fewer_copies(playtest.project, found.designs[0])] if len(found.designs) == 1 else []
        yield Finding(
            0.6 + abs(size) * (3 if size > 0 else 2),
            "card",
            name,
            text + _without_words(playtest),
            advice,
            found.distance.estimate,
            _games_with(playtest, found.designs[:1], won=size > 0),
            _card_bots(playtest),
            changes,
        )


def dead_cards(playtest: Playtest) -> Iterator[Finding]:
    for dead in playtest.evidence.dead_cards:
        card = playtest.cards[dead.design]
        if dead.always is None:
            text = f"{card.name} is held, and at its cost of {card.cost:g} nobody could ever play it."
        else:
            text = (
                f"{card.name} is held, and never worth playing at its cost of {card.cost:g}: keeping it back "
                f"loses nothing, and playing it when one can loses {points(dead.always.size)}."
            )
        yield Finding(
            0.65 + (abs(dead.always.size) if dead.always else 0.1),
            "card",
            card.name,
            text + _without_words(playtest),
            f"Try {card.name} at a cost of {dead.fair_cost:g}, or give it more to do.",
            dead.always.estimate if dead.always else card.impact,
            _games_with(playtest, [dead.design], won=False),
            _card_bots(playtest),
            [cost_change(playtest, [dead.design], dead.fair_cost)],
        )


def _card_bots(playtest: Playtest) -> str | None:
    return playtest.evidence.banned.bot if playtest.evidence.banned else None


def _without_words(playtest: Playtest) -> str:
    banned = playtest.evidence.banned
    return f" That is in games without {banned.subject}." if banned else ""


def _games_with(playtest: Playtest, designs: Sequence[int], won: bool) -> list[int]:
    """Games that a seat won, or lost, after it was lucky to draw all these cards."""
    rows = playtest.card_tally[EXPERIMENTS["draw"]].seat_rows()
    if rows is None:
        return []
    fitting = (rows.got[:, designs] > 0).all(1) & ((rows.won > 0) == won)
    fitting &= np.isin(rows.games, list(playtest.card_tally[GameRecords].games))
    luck = rows.luck[fitting][:, designs].min(1)
    games: list[int] = rows.games[fitting][(-luck).argsort(kind="stable")].tolist()
    return list(dict.fromkeys(games))[:3]


def combinations(playtest: Playtest) -> Iterator[Finding]:
    for combo in playtest.evidence.combos:
        first, second = (playtest.cards[index].name for index in combo.designs)
        size = combo.extra.size
        if size > 0:
            text = f"{first} and {second} are a combination, worth {points(size)} more together than apart."
            advice = f"Unless that is meant, weaken what {first} does with {second}, or make one dearer."
        else:
            text = f"{first} and {second} clash: they are worth {points(size)} less together than apart."
            advice = f"Unless that is meant, let a player who has {first} still use {second}."
        yield Finding(
            (0.6 if size > 0 else 0.3) + 2 * abs(size),
            "combo",
            f"{first} + {second}",
            text + _without_words(playtest),
            advice,
            combo.extra.estimate,
            _games_with(playtest, combo.designs, won=size > 0),
            _card_bots(playtest),
            [_weaker(playtest, index) for index in combo.designs] if size > 0 else [],
        )


def _weaker(playtest: Playtest, index: int) -> Change:
    card = playtest.cards[index]
    if card.cost is not None:
        dearer = [cost for cost in cost_steps(playtest.columns[card.design.list_id]) if cost > card.cost]
        return cost_change(playtest, [index], dearer[:2][-1])
    return fewer_copies(playtest.project, index)
