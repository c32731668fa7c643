"""What a designer should know about a playtest. Each kind is a function with a line in one of the tables."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from math import ceil

from designkit.analysis.findings import broken_rules, card_balance, easy_wins, fairness, outcomes, pace, skill
from designkit.analysis.findings.advice import with_advice
from designkit.analysis.findings.difficulty import modes_out_of_order, other_modes_goals, too_easy_or_hard
from designkit.analysis.findings.rulings import with_rulings
from designkit.analysis.metrics.records import GameRecords
from designkit.analysis.stats import FEWEST_GAMES
from designkit.analysis.summary import Finding, Playtest
from designkit.analysis.unplayed import much_unplayed

Finder = Callable[[Playtest], Iterable[Finding]]

MOST_LEADING = 5
MOST_OF_A_KIND = 3  # among those that lead, while findings of other kinds wait
SHOWN_AT = {"runaway": 0.5, "lead": 0.5, "ties": 1, "no winner": 1, "loop": 1}  # of the game's length

ABOUT_THE_RULES: tuple[Finder, ...] = (
    broken_rules.stand_in_rules,
    broken_rules.unplayed_text,
    broken_rules.audited,
    broken_rules.endless_loops,
    broken_rules.failures,
)
FROM_ANY_GAMES: tuple[Finder, ...] = (pace.unfinished_games, outcomes.goals_not_met)
FROM_ENOUGH_GAMES: tuple[Finder, ...] = (
    easy_wins.exploits,
    easy_wins.crowding,
    easy_wins.stronger_bots,
    fairness.unfair_seats_and_sides,
    card_balance.cards_off_the_curve,
    card_balance.prizes,
    card_balance.dead_cards,
    card_balance.combinations,
    card_balance.deciding_cards,
    too_easy_or_hard,
    modes_out_of_order,
    other_modes_goals,
    outcomes.no_winner,
    outcomes.ties,
    outcomes.decided_early,
    outcomes.idle_lead,
    pace.varying_length,
    skill.few_choices,
    skill.luck,
)


def with_findings(playtest: Playtest) -> Playtest:
    playtest = replace(playtest)  # the evidence may have grown since its figures were worked out
    found = [finding for finder in ABOUT_THE_RULES for finding in finder(playtest)]
    if not much_unplayed(playtest.setup):
        finders = FROM_ANY_GAMES + (FROM_ENOUGH_GAMES if playtest.games >= FEWEST_GAMES else ())
        found += [with_advice(finding, playtest) for finder in finders for finding in finder(playtest)]
    found.sort(key=lambda finding: -finding.weight)
    leading = _leading(found)
    findings, advised = [], set()
    for number in sorted(range(len(found)), key=lambda number: number not in leading):
        finding = _with_moment(found[number], playtest)
        advice = "" if finding.advice in advised else finding.advice
        findings.append(replace(finding, advice=advice, leads=number in leading))
        advised.add(advice)
    return replace(playtest, findings=with_rulings(playtest, findings))


def _leading(found: list[Finding]) -> set[int]:
    """Of findings that say the same thing only the first leads, and many of one kind hide no other kind."""
    topics: set[str] = set()
    kinds: Counter[str] = Counter()
    first: list[int] = []
    later: list[int] = []
    for number, finding in enumerate(found):
        if finding.weight >= broken_rules.AUDITED:
            first.append(number)
        elif not finding.topic or finding.topic not in topics:
            (first if kinds[finding.kind] < MOST_OF_A_KIND else later).append(number)
            topics.add(finding.topic)
            kinds[finding.kind] += 1
    return set((first + later)[:MOST_LEADING])


def _with_moment(finding: Finding, playtest: Playtest) -> Finding:
    """A finding that names no game of its own is shown by any of an ordinary length."""
    if finding.mode:
        return finding
    if finding.fault and (moments := playtest.evidence.moments.get(finding.fault)):
        return replace(finding, games=[each.game for each in moments], turn=moments[0].turn)
    records = playtest.tally[GameRecords]
    games = finding.games or records.ordinary()[:1]
    if games and finding.kind in SHOWN_AT:
        return replace(
            finding, games=games, turn=ceil(SHOWN_AT[finding.kind] * records.games[games[0]].turns)
        )
    return replace(finding, games=games)
