"""One playtest: train the bots, play the games, try the cards, test for skill and run the checks."""

from collections.abc import Callable
from dataclasses import replace
from time import monotonic

from designkit.analysis.checks import WHOLE, Scope, run_checks
from designkit.analysis.experiment import Experiment, Plan, prepare
from designkit.analysis.findings import with_findings
from designkit.analysis.metrics.picks import TakingQuestions
from designkit.analysis.metrics.wins import Wins
from designkit.analysis.summary import Playtest
from designkit.analysis.to_json import playtest_json
from designkit.auditing.audit import find_problems
from designkit.project import Project
from designkit.results import PlaytestResult
from designkit.simulation.batches import split
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.pool import Pool
from designkit.simulation.setup import Lineup, parse_bots

SKILL_GAMES, SEARCH_GAMES = 400, 100
AUDIT_GAMES = 20  # at least, in a short playtest
SECONDS_BETWEEN_PARTIALS = 0.5


def playtest_project(project: Project, plan: Plan, pool: Pool) -> PlaytestResult:
    """The figures alone, on a pool that is already open."""
    return playtest_json(run_playtest(prepare(project, plan, pool)))


def run_playtest(
    experiment: Experiment, on_partial: Callable[[Playtest], None] | None = None, scope: Scope = WHOLE
) -> Playtest:
    """After Ctrl-C the result holds the games finished so far, and says `interrupted`."""
    plan = experiment.plan
    testers = ["learner"] if Lineup(experiment.bots).learns else []
    if plan.skill:
        testers += parse_bots(plan.skill, experiment.setup)[:1]
    playtest = experiment.summarise(Tally())
    if scope.explain:
        project, mode, setup = experiment.project, experiment.mode, experiment.setup
        watched = min(plan.games, max(AUDIT_GAMES, plan.games // 4))
        playtest.evidence.problems = find_problems(
            project, mode, setup, experiment.pool, watched, scope.is_saved
        )
    lineup = experiment.lineup()
    playtest = replace(playtest, policy=experiment.policy() if lineup.learns else None)
    playtest.evidence.unread = lineup.policy.index.unread if lineup.policy else ()
    try:
        experiment.progress("Playing", 0, plan.games)
        shown = 0.0
        for part in experiment.play_each(lineup, split(range(1, plan.games + 1), lineup)):
            # In one step, so that Ctrl-C never leaves half a batch.
            playtest = replace(playtest, tally=Tally().add(playtest.tally).add(part))
            experiment.progress("Playing", playtest.games, plan.games)
            if on_partial and monotonic() - shown > SECONDS_BETWEEN_PARTIALS:
                on_partial(with_findings(playtest))
                shown = monotonic()
        tally = playtest.tally
        experiment.check_goals(tally)
        taking = tally[TakingQuestions].questions()
        tally.add(experiment.try_choices(lineup, range(1, plan.games // 2 + 1), taking))
        for bot in dict.fromkeys(testers):
            most = SEARCH_GAMES if bot.split(":")[0] == "search" else SKILL_GAMES
            games = range(1, min(plan.games, most) + 1)
            stage, cooperative = "Weighing skill against luck", tally[Wins].cooperative()
            skill = experiment.matchup(bot, "random", games, stage, cooperative)
            playtest = replace(playtest, skill={**playtest.skill, bot: skill})
        run_checks(experiment, lineup, playtest, scope)
    except KeyboardInterrupt:
        if not playtest.games:
            raise
        playtest.evidence.notes.append(
            "It was stopped before all the checks had run, so findings may be missing."
        )
        return replace(with_findings(playtest), interrupted=True)
    return with_findings(playtest)
