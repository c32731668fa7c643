"""Cards that lie off the curve, and cards that are never worth playing."""

from collections.abc import Iterator, Sequence

import numpy as np

from designkit.analysis.cards.traits import shared_name
from designkit.analysis.changes import cost_change, fewer_copies
from designkit.analysis.metrics.impact import EXPERIMENTS
from designkit.analysis.metrics.records import GameRecords
from designkit.analysis.stats import points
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
        changes: list[Change] = []
        if fair is not None and found.cost_is_enough:
            advice, changes = (
                f"Try {name} at a cost of {fair:g}.",
                [cost_change(playtest, found.designs, fair)],
            )
        else:
            no_cost = "" if fair is None else f"A cost of {fair:g} is not enough. "
            cure = f"Weaken {name}, or use fewer copies" if size > 0 else f"Give {name} more to do, or cut it"
            advice = f"{no_cost}{cure}, unless it is meant to be so."
            changes = [fewer_copies(playtest.project, found.designs[0])] if len(found.designs) == 1 else []
        yield Finding(
            0.6 + abs(size) * (3 if size > 0 else 2),
            "card",
            name,
            text + without_words(playtest),
            advice,
            found.distance.estimate,
            games_with(playtest, found.designs[:1], won=size > 0),
            card_bots(playtest),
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
            text + without_words(playtest),
            f"Try {card.name} at a cost of {dead.fair_cost:g}, or give it more to do.",
            dead.always.estimate if dead.always else card.impact,
            games_with(playtest, [dead.design], won=False),
            card_bots(playtest),
            [cost_change(playtest, [dead.design], dead.fair_cost)],
        )


def card_bots(playtest: Playtest) -> str | None:
    return playtest.evidence.banned.bot if playtest.evidence.banned else None


def without_words(playtest: Playtest) -> str:
    banned = playtest.evidence.banned
    return f" That is in games without {banned.subject}." if banned else ""


def games_with(playtest: Playtest, designs: Sequence[int], won: bool) -> list[int]:
    """Games that a seat won, or lost, after it was lucky to draw all these cards."""
    rows = playtest.card_tally[EXPERIMENTS["draw"]].seat_rows()
    if rows is None:
        return []
    fitting = (rows.got[:, designs] > 0).all(1) & ((rows.won > 0) == won)
    fitting &= np.isin(rows.games, list(playtest.card_tally[GameRecords].games))
    luck = rows.luck[fitting][:, designs].min(1)
    games: list[int] = rows.games[fitting][(-luck).argsort(kind="stable")].tolist()
    return list(dict.fromkeys(games))[:3]
