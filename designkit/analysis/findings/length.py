"""Games that never end, or whose length varies widely."""

from collections.abc import Iterator

from designkit.analysis.metrics.endings import Endings
from designkit.analysis.summary import Finding, Playtest


def unfinished_games(playtest: Playtest) -> Iterator[Finding]:
    if example := playtest.examples["unfinished"]:
        count = playtest.tally[Endings].unfinished
        yield Finding(
            1 + 5 * count / playtest.games,
            "unfinished",
            None,
            f"{count:,} of {playtest.games:,} games had not ended after {example.turns:,} turns.",
            f"Replay game {example.game} to see where it stalls, and add a rule that ends it.",
        )


def varying_length(playtest: Playtest) -> Iterator[Finding]:
    short, long = playtest.length.quantile(0.1), playtest.length.quantile(0.9)
    if max(3 * short, short + 10) < long < playtest.setup.turn_limit:
        text = f"Length varies widely: 8 games in 10 take {short} to {long} turns."
        yield Finding(0.3, "length", None, text, "Add a clock, such as a deck that runs out.")
