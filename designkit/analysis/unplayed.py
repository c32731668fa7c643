"""Whether so much of the deck is unplayed that the games say nothing of its balance."""

from designkit.simulation.setup import GameSetup


def much_unplayed(setup: GameSetup) -> str:
    """That it is so, in words; or "". Much is over a quarter of the copies, or over half of the designs."""
    counts = [design.count for design in setup.designs if design.count and design.in_deck]
    unplayed = [setup.designs[index].count for index in setup.unplayed]
    if not counts or (4 * sum(unplayed) <= sum(counts) and 2 * len(unplayed) <= len(counts)):
        return ""
    return (
        f"{sum(unplayed):,} of the {sum(counts):,} cards have text that is not played, "
        "so these games are not your game, and there is no advice on its balance."
    )
