"""The metrics of single cards. They need the card list, and so are added to those of the listeners."""

from collections import Counter
from collections.abc import Mapping, Sequence

from designkit.analysis.metrics.impact import Impact, first_rows
from designkit.analysis.metrics.metric import Estimates
from designkit.analysis.stats import Effect, Estimate, normal_limit
from designkit.engine import CardDesign
from designkit.simulation.setup import GameSetup


def impact_names(designs: Sequence[CardDesign]) -> list[str]:
    """The metric of each design. Where a name repeats, the later ones are numbered."""
    seen: Counter[str] = Counter()
    names = []
    for design in designs:
        seen[name := " ".join(design.name.split())] += 1
        names.append(f"impact.{name}" + (f" ({seen[name]})" if seen[name] > 1 else ""))
    return names


def card_estimates(
    setup: GameSetup, impacts: Mapping[int, Impact], distances: Mapping[int, Effect]
) -> Estimates:
    """Chance picks the worst card, so its interval holds for all the cards at once."""
    rows = zip(impact_names(setup.designs), first_rows(setup), strict=True)
    estimates = {name: impacts[first].effect.estimate for name, first in rows if first in impacts}
    if not distances:
        return estimates
    limit = normal_limit(tests=len(distances))
    value, low, high = (
        max(abs(size) + way * limit * error for size, error in distances.values()) for way in (0, -1, 1)
    )
    return {"worst_card": Estimate(value, max(0.0, low), high)} | estimates
