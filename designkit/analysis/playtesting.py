"""One playtest: train the bots, play the games, try the cards, test for skill and run the checks."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from designkit.analysis.checks import WHOLE, Scope, run_checks
from designkit.analysis.evidence import Matchup
from designkit.analysis.experiment import PLAYING, Experiment, Plan, prepare
from designkit.analysis.findings import with_findings
from designkit.analysis.metrics import LISTENERS, MAIN_LISTENERS
from designkit.analysis.metrics.wins import Wins
from designkit.analysis.stopping import play_enough
from designkit.analysis.summary import Playtest
from designkit.analysis.to_json import playtest_json
from designkit.auditing.audit import find_problems
from designkit.auditing.problems import RulesProblem
from designkit.project import Project
from designkit.results import PlaytestResult
from designkit.simulation.batches import glance
from designkit.simulation.learning import TrainingStopped
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.pool import Pool
from designkit.simulation.rules.errors import RulesError
from designkit.simulation.setup import Lineup, parse_bots

SKILL_GAMES, SEARCH_GAMES, FIRST_SKILL_GAMES = 400, 100, 200
PLAIN_SKILL = 0.25  # of the games that random play does not win; beyond it luck is ruled out
AUDIT_GAMES = 20  # at least, in a short playtest
LAST_DECISIONS, FEWEST_LAST, MOST_LAST = 15_000, 8, 128  # for the games that are played after Ctrl-C

# Random games before the learner is ready; the playtest's own so far; and the same as checks are made.
Phase = Literal["early", "playing", "checking"]
Watcher = Callable[[Phase, Playtest], None]


def playtest_project(project: Project, plan: Plan, pool: Pool) -> PlaytestResult:
    """The figures alone, on a pool that is already open."""
    return playtest_json(run_playtest(prepare(project, plan, pool)))


def run_playtest(experiment: Experiment, watch: Watcher | None = None, scope: Scope = WHOLE) -> Playtest:
    """After Ctrl-C the result holds the games finished so far, and says `interrupted`."""
    testers = ["learner"] if Lineup(experiment.bots).learns else []
    testers += parse_bots(experiment.plan.skill, experiment.setup)[:1] if experiment.plan.skill else ()
    playtest, lineup, tell = experiment.summarise(Tally()), None, watch or (lambda *_: None)
    with experiment.beside(lambda quiet: _problems(quiet, scope)) as audit:
        try:
            if watch and Lineup(experiment.bots).learns:
                _glance(experiment, watch)
            lineup = experiment.lineup()
            playtest = experiment.summarise(Tally())
            playtest.evidence.unread = lineup.policy.index.unread if lineup.policy else ()
            for tally in play_enough(experiment, lineup):
                tell("playing", playtest := replace(playtest, tally=tally))
            experiment.check_goals(playtest.tally)
            if not audit.done():
                experiment.progress("Checking the cards against their text", 0, 1)
            playtest.evidence.problems = experiment.pool.wait(audit)
            playtest = replace(playtest)  # forgets the verdicts on cards that have a problem
            with experiment.beside(lambda quiet: _skill(quiet, playtest, testers)) as skill:
                run_checks(experiment, lineup, playtest, scope, lambda: tell("checking", playtest))
                return with_findings(replace(playtest, skill=experiment.pool.wait(skill)))
        except KeyboardInterrupt as stop:
            if not playtest.games:
                playtest = _few_games(experiment, lineup, stop)
            if audit.done() and not audit.exception():
                playtest.evidence.problems = audit.result()
    playtest.evidence.notes.append(
        "It was stopped before all the checks had run, so findings may be missing."
    )
    return replace(with_findings(playtest), interrupted=True)


def _problems(experiment: Experiment, scope: Scope) -> list[RulesProblem]:
    if not scope.explain:
        return []
    games = experiment.plan.games
    game = experiment.project, experiment.mode, experiment.setup
    return find_problems(*game, experiment.pool, min(games, max(AUDIT_GAMES, games // 4)), scope.is_saved)


def _glance(experiment: Experiment, watch: Watcher) -> None:
    """An error is left for the playtest's own games, which can be replayed."""
    with suppress(RulesError):
        tally = experiment.pool.run(glance, experiment.setup, experiment.plan.seed, MAIN_LISTENERS)
        watch("early", experiment.summarise(tally))


def _skill(experiment: Experiment, playtest: Playtest, bots: list[str]) -> dict[str, Matchup]:
    def is_plain(found: Matchup) -> bool:
        return found.wins.low > found.fair + PLAIN_SKILL * (1 - found.fair)

    if (bounded := experiment.bounded(playtest)).is_overspent and not experiment.plan.skill:
        return {}
    skill, most_games = {}, min(playtest.games, bounded.most_games)
    together = playtest.tally[Wins].cooperative()
    for bot in dict.fromkeys(bots):
        games = range(1, min(most_games, SEARCH_GAMES if bot.split(":")[0] == "search" else SKILL_GAMES) + 1)
        skill[bot] = experiment.matchup(bot, "random", games, "", together, is_plain, FIRST_SKILL_GAMES)
    return skill


def _few_games(experiment: Experiment, lineup: Lineup | None, stop: KeyboardInterrupt) -> Playtest:
    """For a report after Ctrl-C, by the learner as far as it had got."""
    if isinstance(stop, TrainingStopped):
        experiment.adopt(stop.policy)
        lineup = Lineup(experiment.bots, stop.policy)
    if lineup is None or lineup.bots[0].startswith("search"):
        raise stop
    count = min(experiment.plan.games, lineup.games_within(LAST_DECISIONS, FEWEST_LAST, MOST_LAST))
    playtest = experiment.summarise(experiment.play(lineup, range(1, count + 1), PLAYING, LISTENERS))
    playtest.evidence.stopped_training = stop.share if isinstance(stop, TrainingStopped) else None
    return playtest
