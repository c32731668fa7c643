"""What a designer should know about a playtest. Each kind is a function with a line in one of the tables."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from designkit.analysis.findings import cards, fairness, goals, length, outcomes, skill
from designkit.analysis.summary import Finding, Playtest

Finder = Callable[[Playtest], Iterable[Finding]]

FEWEST_GAMES = 30

FROM_ANY_GAMES: tuple[Finder, ...] = (length.unfinished_games, goals.goals_not_met)
FROM_ENOUGH_GAMES: tuple[Finder, ...] = (
    fairness.unfair_seats_and_sides,
    cards.strong_and_weak_cards,
    cards.ignored_cards,
    outcomes.difficulty,
    outcomes.no_winner,
    outcomes.ties,
    outcomes.runaway_leader,
    length.varying_length,
    skill.few_choices,
    skill.luck,
)


def with_findings(playtest: Playtest) -> Playtest:
    finders = FROM_ANY_GAMES + (FROM_ENOUGH_GAMES if playtest.games >= FEWEST_GAMES else ())
    found = [finding for finder in finders for finding in finder(playtest)]
    return replace(playtest, findings=sorted(found, key=lambda finding: -finding.weight))
