"""The checks that follow a playtest's games: wide searches, each confirmed on games that it has not seen."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from designkit.analysis import stopping
from designkit.analysis.checks import coverage, dead_cards, exploits, outliers
from designkit.analysis.checks.explaining import explain
from designkit.analysis.checks.other_tables import other_tables
from designkit.analysis.checks.own_bots import own_bots, stronger_bots
from designkit.analysis.checks.prizes import prizes
from designkit.analysis.checks.questions import question_worths
from designkit.analysis.checks.seats import confirm_seats, suspect_seats
from designkit.analysis.checks.stalls import look_into_stalls
from designkit.analysis.checks.suspense import suspense
from designkit.analysis.cooperative.study import study_cooperation
from designkit.analysis.evidence import Evidence, Suspense, Unreached
from designkit.analysis.experiment import Experiment, looks
from designkit.analysis.look_ahead import look_ahead
from designkit.analysis.metrics.endings import Endings
from designkit.analysis.metrics.picks import TakingQuestions
from designkit.analysis.metrics.wins import Wins
from designkit.analysis.stats import FEWEST_GAMES
from designkit.analysis.summary import Playtest
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.rules.errors import RulesError, replayed_by
from designkit.simulation.setup import Lineup
from designkit.simulation.strategies import Strategy

FEWEST_FOR_A_HUNT = 400  # games
MOST_FRESH_GAMES = 10_000
FEWEST_FOR_CARDS = 400  # fresh games, so that rare cards are drawn often enough
FEWEST_FOR_SEATS = 128
EARLY = 3  # standard errors by which seats must show again, to need no more of the fresh games
FEWEST_TRAINED = 10_000  # decisions
EXPLAINED = 0.5  # of a card's distance from the curve, that a combination must reach to account for it
LEFT_OUT = (
    "the hunt for exploits and for cards that are never worth playing, the worth of each decision, "
    "when games are decided, and the rules that never ran"
)
OVERSPENT = (
    "These games are so long that quick effort plays few, and judges no card or seat. Normal effort does."
)


@dataclass(frozen=True)
class Scope:
    """How far the checks go. Seats, sides, cards and pairs are always confirmed."""

    explain: bool = True  # also try the advice, weigh decisions, and follow the lines of the rules
    describe: bool = True  # False leaves out, of that, all that leads to no change
    is_saved: bool = False  # the game is as its files have it, so the audit may remember its texts
    known: Evidence | None = None  # the unchanged game's; then only its exploits are tried, with no new hunt


WHOLE = Scope()


def run_checks(
    experiment: Experiment,
    lineup: Lineup,
    playtest: Playtest,
    scope: Scope,
    on_found: Callable[[], None] = lambda: None,
) -> None:
    """Fill in the playtest's evidence. `on_found` is called whenever that may have given a finding."""
    evidence = playtest.evidence
    if playtest.games < FEWEST_GAMES:
        return
    experiment = experiment.bounded(playtest)
    if experiment.is_overspent:
        evidence.notes.append(OVERSPENT)
        _judge_training(experiment, playtest)
        look_into_stalls(experiment, playtest, lineup)
        return
    slow = not experiment.plan.is_quick and playtest.games >= FEWEST_FOR_A_HUNT
    if lineup.learns and not slow:
        why = "Quick effort leaves" if experiment.plan.is_quick else f"Under {FEWEST_FOR_A_HUNT} games leave"
        evidence.notes.append(f"{why} out {LEFT_OUT}.")

    describes = scope.explain and scope.describe

    def follow_games(quiet: Experiment) -> tuple[Suspense | None, Unreached | None]:
        if not describes or (lineup.learns and not slow):
            return None, None
        decided = suspense(quiet, playtest, lineup) if _is_one_learner(lineup) else None
        return decided, coverage.unreached(quiet, playtest)

    with experiment.beside(follow_games) as followed:
        if lineup.learns:
            _check_bots(experiment, playtest, scope, slow)
        on_found()
        measured, card_lineup = _check_cards(experiment, lineup, playtest, scope, slow)
        on_found()
        if playtest.cooperative:
            evidence.cooperation = study_cooperation(experiment, playtest, with_levels=describes)
            on_found()
        if describes and slow and lineup.learns:
            with _noting_failure(playtest, "a bot answered a question at random"):
                evidence.questions = question_worths(experiment, measured)
        if evidence.favoured or playtest.length_varies or playtest.tally[Endings].unfinished:
            with _noting_failure(playtest, "weaker or stronger bots played"):
                evidence.other_tables = other_tables(experiment, measured)
        explain(experiment, measured, lineup, card_lineup, advise=scope.explain)
        evidence.suspense, evidence.unreached = experiment.pool.wait(followed)


def _check_cards(
    experiment: Experiment, lineup: Lineup, playtest: Playtest, scope: Scope, slow: bool
) -> tuple[Playtest, Lineup]:
    """And seats. Returns the playtest as its cards were measured, and the bots that measured them."""
    evidence, card_lineup = playtest.evidence, lineup
    if scope.explain and (ban := exploits.deciding_option(playtest, evidence.exploits)):
        with _noting_failure(playtest, f"the bots never chose {ban.subject}"):
            card_lineup = _play_without(experiment, playtest, ban) or lineup
    playtest = replace(playtest)  # forgets what was worked out from the first games
    _confirm(experiment, playtest, lineup, card_lineup)
    evidence.dead_cards = list(dead_cards.unplayable_cards(playtest))
    if slow and lineup.learns and (scope.known is None or scope.known.dead_cards):
        with _noting_failure(playtest, "a bot played one card always, or never"):
            learners = card_lineup if _is_one_learner(card_lineup) else experiment.lineup(("learner",))
            evidence.dead_cards += dead_cards.dead_cards(experiment, playtest, learners)
    _say_each_card_once(evidence)
    evidence.prizes = list(prizes(experiment, playtest))
    return playtest, card_lineup


def _is_one_learner(lineup: Lineup) -> bool:
    return len(set(lineup.bots)) == 1 and (
        lineup.bots[0] == "learner" or bool(Strategy.parse(lineup.bots[0]))
    )


def _check_bots(experiment: Experiment, playtest: Playtest, scope: Scope, slow: bool) -> None:
    evidence, known = playtest.evidence, scope.known
    names = own_bots(experiment) if known is None else [each.bot for each in known.stronger_bots]
    evidence.stronger_bots = list(stronger_bots(experiment, playtest, names))
    # With a strategy among the bots, the designer is already looking into one.
    if slow and not any(map(Strategy.parse, experiment.bots)):
        with _noting_failure(playtest, "a bot followed a simple strategy"):
            if known is None:
                evidence.exploits, evidence.strategies_tried = exploits.hunt(experiment, playtest)
            else:
                evidence.exploits = exploits.try_again(experiment, playtest, known.exploits)
    _judge_training(experiment, playtest)
    if "learner" in experiment.bots and not evidence.hardly_trained and (known is None or known.look_ahead):
        with _noting_failure(playtest, "a bot looked one move ahead"):
            evidence.look_ahead = look_ahead(experiment, playtest)


def _judge_training(experiment: Experiment, playtest: Playtest) -> None:
    evidence = playtest.evidence
    record, has_choices = experiment.policy().record, playtest.decisions.made > playtest.decisions.forced
    wins = playtest.tally[Wins]
    wins_all = wins.lopsided() and wins.win_rate().value > 0.5 and not wins.for_score()
    evidence.effort, evidence.still_learning = experiment.plan.effort, record.still_gaining and not wins_all
    is_new = experiment.plan.train is not None and experiment.plan.train_seed is None
    evidence.hardly_trained = has_choices and is_new and record.decisions < FEWEST_TRAINED


def _play_without(experiment: Experiment, playtest: Playtest, ban: Strategy) -> Lineup | None:
    """Measure the cards among bots that have trained without an option. None if the game needs it to end."""
    bots, stage = (ban.bot,) * playtest.players, f"Playing without {ban.subject}"
    sample = experiment.play(Lineup(bots, experiment.policy()), range(1, 17), stage)
    if sample[Endings].unfinished > 4:
        return None
    with replayed_by("--bots", ban.bot):
        lineup, plan = experiment.lineup(bots), experiment.plan
        shorter = replace(experiment, plan=replace(plan, games=min(plan.games, MOST_FRESH_GAMES)))
        *_, tally = stopping.play_enough(shorter, lineup, stage)
    playtest.evidence.banned, playtest.evidence.card_games = ban, tally
    return lineup


def _confirm(experiment: Experiment, playtest: Playtest, lineup: Lineup, card_lineup: Lineup) -> None:
    evidence, stage = playtest.evidence, "Confirming on fresh games"
    groups, pairs = outliers.suspect_cards(playtest), outliers.suspect_pairs(playtest)
    count = max(min(experiment.most_games, 400), min(experiment.most_games // 2, MOST_FRESH_GAMES))
    seats = list(suspect_seats(playtest.tally[Wins]))
    effects = [playtest.curves.distances[group[0]] for group in groups]
    effects += [*(each.extra for each in pairs), *(each.advantage for each in seats)]
    # A large effect shows again in few games.
    enough = int(playtest.games * max(((5 / each.score) ** 2 for each in effects), default=0))
    count = min(count, enough + (FEWEST_FOR_CARDS if groups or pairs else FEWEST_FOR_SEATS))
    if groups or pairs:
        suspects = [index for group in (*groups, *(each.pair for each in pairs)) for index in group]
        count = max(count, outliers.games_to_measure(playtest, [group[0] for group in groups]))
        bought = any(playtest.impacts[index].by == "choice" for index in suspects)
        questions = playtest.card_tally[TakingQuestions].questions() if bought else frozenset()
        with replayed_by(*(("--bots", evidence.banned.bot) if evidence.banned else ())):
            fresh = experiment.play_cards(card_lineup, experiment.unused_games(count), questions, stage)
        both = Tally().add(playtest.card_tally).add(fresh)
        evidence.combos = list(outliers.confirm_pairs(playtest, pairs, fresh, both))
        evidence.off_curve = list(outliers.confirm_cards(playtest, groups, fresh, both))
    if seats:
        if not (groups or pairs) or card_lineup is not lineup:
            fresh = Tally()
            for games in looks(experiment.unused_games(count), max(FEWEST_FOR_SEATS, count // 3)):
                fresh.add(experiment.play(lineup, games, stage))
                if list(confirm_seats(seats, fresh[Wins], EARLY)) == seats:
                    break
        evidence.favoured = list(confirm_seats(seats, fresh[Wins]))


def _say_each_card_once(evidence: Evidence) -> None:
    """A card may lie off the curve because it is never played, or because of its part in a combination."""
    extras = {index: combo.extra.size for combo in evidence.combos for index in combo.designs}
    evidence.dead_cards = [each for each in evidence.dead_cards if each.design not in extras]
    dead = {each.design for each in evidence.dead_cards}
    evidence.off_curve = [
        card
        for card in evidence.off_curve
        if not dead & set(card.designs) and extras.get(card.designs[0], 0) / card.distance.size < EXPLAINED
    ]


@contextmanager
def _noting_failure(playtest: Playtest, when: str) -> Iterator[None]:
    """The playtest's own games went well, so an error that only odd play brings on does not lose them."""
    try:
        yield
    except RulesError as error:
        cause = error.cause.splitlines()[0]
        playtest.evidence.failures.append(f"The rules failed when {when}. {error.place}: {cause}")
