"""Two cards that are worth clearly more, or less, together than apart."""

from collections.abc import Iterator

from designkit.analysis.cards.pricing import cost_steps
from designkit.analysis.changes import cost_change, fewer_copies
from designkit.analysis.findings.cards import card_bots, games_with, without_words
from designkit.analysis.stats import points
from designkit.analysis.summary import Finding, Playtest
from designkit.project import Change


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
            text + without_words(playtest),
            advice,
            combo.extra.estimate,
            games_with(playtest, combo.designs, won=size > 0),
            card_bots(playtest),
            [_weaker(playtest, index) for index in combo.designs] if size > 0 else [],
        )


def _weaker(playtest: Playtest, index: int) -> Change:
    card = playtest.cards[index]
    if card.cost is not None:
        dearer = [cost for cost in cost_steps(playtest.columns[card.design.list_id]) if cost > card.cost]
        return cost_change(playtest, [index], dearer[:2][-1])
    return fewer_copies(playtest.project, index)
