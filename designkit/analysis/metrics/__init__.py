"""What a playtest measures. Each listens to the games on its own, and has a line in LISTENERS."""

from collections.abc import Iterable
from typing import NamedTuple

from designkit.analysis.metrics.choices import Choices
from designkit.analysis.metrics.decisions import Decisions
from designkit.analysis.metrics.deck_size import DeckSize
from designkit.analysis.metrics.endings import Endings
from designkit.analysis.metrics.impact import DrawImpact
from designkit.analysis.metrics.leads import Leads
from designkit.analysis.metrics.length import ExampleGames, Turns
from designkit.analysis.metrics.metric import Estimates, Metric
from designkit.analysis.metrics.picks import Picks, TakingQuestions
from designkit.analysis.metrics.records import GameRecords
from designkit.analysis.metrics.scores import Scores
from designkit.analysis.metrics.tracked import Tracked
from designkit.analysis.metrics.wins import Wins
from designkit.analysis.stats import Estimate
from designkit.project import Range, column_key
from designkit.simulation.measuring.listener import Listener
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.setup import GameSetup

Listeners = tuple[type[Listener], ...]
LISTENERS: Listeners = (
    Turns,
    Wins,
    DeckSize,
    Endings,
    Tracked,
    ExampleGames,
    Decisions,
    Scores,
    DrawImpact,
    Picks,
    TakingQuestions,
    Leads,
    Choices,
    GameRecords,
)
METRICS = tuple(kind for kind in LISTENERS if issubclass(kind, Metric))
MAIN_LISTENERS = tuple(kind for kind in LISTENERS if not kind.detailed)  # none for single cards, or the lead


class MetricFamily(NamedTuple):
    title: str
    style: str  # of its numbers; "" suits it to their size
    metric: type[Metric] | None  # None for those of cards, which need the card list


# After a dot, the game names the rest.
FAMILIES = {
    "turns": MetricFamily("Turns", ".1f", Turns),
    "seat_gap": MetricFamily("Gap between seats", ".1%", Wins),
    "side_gap": MetricFamily("Gap between sides", ".1%", Wins),
    "win_rate": MetricFamily("Games won", ".1%", Wins),
    "deck_size": MetricFamily("Cards in the deck", ".0f", DeckSize),
    "endings.REASON": MetricFamily("Ends by “{}”", ".1%", Endings),
    "tracked.NAME": MetricFamily("{}, a game", "", Tracked),
    "impact.NAME": MetricFamily("Impact of {}", ".1%", None),
    "worst_card": MetricFamily("Furthest card from the curve", ".1%", None),
}


def family_of(name: str) -> MetricFamily | None:
    start, _, part = name.partition(".")
    fitting = (own for own in FAMILIES if (own.startswith(f"{start}.") if part else own == name))
    return FAMILIES.get(next(fitting, ""))


def measure(setup: GameSetup, tally: Tally, also: Iterable[str] = ()) -> Estimates:
    """Every figure that can be measured. `also` names some that may never have come up."""
    estimates: Estimates = {}
    for metric in METRICS:
        estimates |= tally[metric].estimates(setup)
    for name in also:
        family = family_of(name) if lookup(estimates, name) is None else None
        if family and family.metric and (zero := tally[family.metric].never_seen()):
            estimates[name] = zero
    return estimates


def lookup(estimates: Estimates, name: str) -> Estimate | None:
    """`endings.cards_ran_out` finds `endings.cards ran out`."""
    alike = (estimate for other, estimate in estimates.items() if column_key(other) == column_key(name))
    return estimates.get(name) or next(alike, None)


def metric_title(name: str) -> str:
    """What a report calls a metric."""
    return family.title.format(name.partition(".")[2]) if (family := family_of(name)) else name


def format_metric(name: str, value: float | None, signed: bool = False) -> str:
    """A value in its metric's unit."""
    if value is None:
        return "not measured"
    family = family_of(name)
    style = (family and family.style) or (".1f" if abs(value) >= 10 else ".2f")
    return f"{value:{'+' if signed else ''}z{style}}"


def format_range(name: str, goal: Range) -> str:
    """A goal in its metric's unit: `at most 8%`."""
    is_share = (family := family_of(name)) is not None and family.style.endswith("%")
    low, high = (
        end if end is None else f"{end * 100:g}%" if is_share else f"{end:g}" for end in (goal.low, goal.high)
    )
    if low and high:
        return low if low == high else f"{low} to {high}"
    return f"at least {low}" if low else f"at most {high}"
