"""What a playtest measures. Each listens to the games on its own, and has a line in LISTENERS."""

from collections.abc import Iterable

from designkit.analysis.metrics.card_metrics import CardMetrics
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
from designkit.project import column_key
from designkit.simulation.measuring.listener import Listener
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.setup import GameSetup

LISTENERS: tuple[type[Listener], ...] = (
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
    CardMetrics,
)
METRICS = tuple(kind for kind in LISTENERS if issubclass(kind, Metric))
TITLES = {
    "turns": "Turns",
    "seat_gap": "Gap between seats",
    "side_gap": "Gap between sides",
    "win_rate": "Games won",
    "deck_size": "Cards in the deck",
    "endings": "Ends by “{}”",
    "tracked": "{}, a game",
    "impact": "Impact of {}",
    "worst_card": "Furthest card from the curve",
}


def listeners(detailed: bool) -> tuple[type[Listener], ...]:
    """All of them, or only the cheap ones and those that a goal may name."""
    return tuple(kind for kind in LISTENERS if detailed or not kind.detailed or kind in METRICS)


def metric_of(name: str) -> type[Metric] | None:
    return next((metric for metric in METRICS if metric.has(name)), None)


def measure(setup: GameSetup, tally: Tally, also: Iterable[str] = ()) -> Estimates:
    """Every figure that can be measured. `also` names some that may never have come up."""
    estimates: Estimates = {}
    for metric in METRICS:
        estimates |= tally[metric].estimates(setup)
    for name in also:
        kind = metric_of(name) if lookup(estimates, name) is None else None
        if kind and (zero := tally[kind].never_seen()):
            estimates[name] = zero
    return estimates


def lookup(estimates: Estimates, name: str) -> Estimate | None:
    """`endings.cards_ran_out` finds `endings.cards ran out`."""
    alike = (estimate for other, estimate in estimates.items() if column_key(other) == column_key(name))
    return estimates.get(name) or next(alike, None)


def metric_title(name: str) -> str:
    """What a report calls a metric."""
    family, _, part = name.partition(".")
    return TITLES.get(family, name).format(part)


def format_metric(name: str, value: float | None, signed: bool = False) -> str:
    """A value in its metric's unit."""
    if value is None:
        return "not measured"
    return f"{value:{'+' if signed else ''}z{(metric_of(name) or Metric).number_format(value)}}"
