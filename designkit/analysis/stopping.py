"""A playtest's own games. It looks at them from time to time, and stops once they have decided.

Stopping accuses nothing, since whatever stands out must still show on fresh games.
"""

from collections.abc import Iterator

from designkit.analysis.checks import outliers, seats
from designkit.analysis.experiment import PLAYING, Experiment
from designkit.analysis.metrics.picks import TakingQuestions
from designkit.analysis.metrics.wins import SHARES, Wins
from designkit.analysis.stats import Effect, normal_limit
from designkit.analysis.summary import Playtest
from designkit.simulation.batches import split
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.setup import Lineup

LOOKS = (768, 1152, 1536)  # games
FEWEST_FIRST, MOST_FIRST, FIRST_DECISIONS = 32, 256, 25_000  # that show how much work a game is
PLAIN = 5  # standard errors, at which an effect is sure to show again
# In wins: what must be ruled out of everything that is not plain.
SEAT_MATTERS, CARD_MATTERS, PAIR_MATTERS = 0.055, 0.07, 0.12


def play_enough(experiment: Experiment, lineup: Lineup, stage: str = PLAYING) -> Iterator[Tally]:
    """A new tally of all the games so far, after each batch and after the trials of cards at each look."""
    tally = Tally()
    while (wanted := _games_wanted(experiment, lineup, experiment.summarise(tally))) > tally.games:
        games = range(tally.games + 1, wanted + 1)
        experiment.progress(stage, tally.games, wanted)
        for part in experiment.play_each(lineup, split(games, lineup)):
            yield (tally := Tally().add(tally).add(part))
            experiment.progress(stage, tally.games, wanted)
        if experiment.bounded(experiment.summarise(tally)).is_overspent:
            return
        trials, taking = range(games[0] // 2 + 1, wanted // 2 + 1), tally[TakingQuestions].questions()
        yield (tally := Tally().add(tally).add(experiment.try_choices(lineup, trials, taking)))


def _games_wanted(experiment: Experiment, lineup: Lineup, playtest: Playtest) -> int:
    """In all, by the next look. Bots that do not learn are fast, and play every game."""
    plan, played = experiment.plan, playtest.games
    if not plan.may_stop or not lineup.learns:
        return plan.games
    if not played:
        return lineup.games_within(FIRST_DECISIONS, FEWEST_FIRST, MOST_FIRST) if plan.is_quick else LOOKS[0]
    most = experiment.bounded(playtest).most_games
    if played >= most or (played >= LOOKS[0] and is_decided(playtest)):
        return played
    return min([most, *(look for look in LOOKS if look > played)])


def is_decided(playtest: Playtest) -> bool:
    """Whether each goal is judged, and each seat, side, card and pair is plainly off or near enough."""
    wins, distances = playtest.tally[Wins], playtest.curves.distances
    advantages = (wins.advantage(shares, who) for shares in SHARES.values() for who in wins.rates(shares))
    tables = outliers.pair_tables(playtest, playtest.tally)
    return (
        all(goal.verdict != "unclear" or not goal.estimate for goal in playtest.goals)
        and all(_is_known(seat, SEAT_MATTERS) for seat in advantages if seat)
        and all(_is_known(card, CARD_MATTERS) for card in distances.values())
        and all(_is_known(pair.extra, PAIR_MATTERS) for table in tables for pair in table.effects)
        and all(_is_known(each.advantage) for each in seats.suspect_seats(wins))
        and all(_is_known(distances[group[0]]) for group in outliers.suspect_cards(playtest))
        and all(_is_known(each.extra) for each in outliers.suspect_pairs(playtest))
    )


def _is_known(effect: Effect, matters: float = 0) -> bool:
    return abs(effect.score) > PLAIN or abs(effect.size) + normal_limit() * effect.error < matters
