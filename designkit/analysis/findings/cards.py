"""Cards that are strong, weak or never taken."""

from collections.abc import Iterator

from designkit.analysis.metrics.picks import Picks, TakingQuestions
from designkit.analysis.stats import rate
from designkit.analysis.summary import Finding, Playtest


def strong_and_weak_cards(playtest: Playtest) -> Iterator[Finding]:
    for card in playtest.cards:
        if card.impact and card.clear:
            size, getting = card.impact.value, "Taking" if card.by == "choice" else "Drawing"
            way = "raises" if size > 0 else "lowers"
            yield Finding(
                abs(size) * (3 if size > 0 else 2),
                "card",
                card.name,
                f"{getting} {card.name} {way} the chance of winning by {abs(size) * 100:.0f} points.",
                "If it is not meant to be this strong, weaken it, make it cost more or give it a counter."
                if size > 0
                else "If it is not meant to be a dud, strengthen it, or give it a second use.",
            )


def ignored_cards(playtest: Playtest) -> Iterator[Finding]:
    if set(playtest.bots) == {"random"}:
        return
    picks, questions = playtest.tally[Picks], playtest.tally[TakingQuestions].questions()
    for index, card in enumerate(playtest.cards):
        offers = sum(picks.offered[index, question] for question in questions)
        picked = sum(picks.picked[index, question] for question in questions)
        if offers and rate(picked, offers).high < 0.02:
            text = f"{card.name} is almost never taken: {picked:,} times in {offers:,} offers."
            yield Finding(0.2, "ignored", card.name, text, "Make it cheaper or stronger, or cut it.")
