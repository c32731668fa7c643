"""One playtest: train the bots, play the games, try the cards and test for skill."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING

from designkit.analysis import metrics
from designkit.analysis.findings import with_findings
from designkit.analysis.goals import check_goal
from designkit.analysis.metrics.impact import try_choices
from designkit.analysis.metrics.picks import TakingQuestions
from designkit.analysis.metrics.wins import Wins
from designkit.analysis.summary import Playtest, Skill
from designkit.analysis.to_json import playtest_json
from designkit.bots.effort import DECISIONS, Effort
from designkit.errors import UsageError, place, suggest
from designkit.options import DEFAULT_BOTS, DEFAULT_GAMES, Progress
from designkit.project import Mode, Project, pick_mode, pick_players, setting_place
from designkit.results import PlaytestResult
from designkit.simulation import batches
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.pool import Pool
from designkit.simulation.rules.errors import replayed_by
from designkit.simulation.setup import GameSetup, Lineup, make_setup, parse_bots

if TYPE_CHECKING:
    from designkit.bots.policy import Policy

MOST_GAMES = 10**9
SKILL_GAMES = {"learner": 400, "search": 100}
SECONDS_BETWEEN_PARTIALS = 0.5


@dataclass(frozen=True)
class Plan:
    """How to play. Each field is set by the flag of its name."""

    mode: str | None = None
    players: int | None = None
    games: int = DEFAULT_GAMES
    bots: str = DEFAULT_BOTS
    effort: str = "normal"
    train: int | None = None
    seed: int = 0
    train_seed: int | None = None
    skill: str | None = None  # one more bot to measure against random players

    def __post_init__(self) -> None:
        if not 1 <= self.games <= MOST_GAMES:
            raise UsageError(f"{self.games} games cannot be played.", "--games", f"Give 1 to {MOST_GAMES:,}.")
        if self.train is not None and not 0 <= self.train <= MOST_GAMES:
            raise UsageError(f"{self.train} games cannot be played.", "--train", f"Give 0 to {MOST_GAMES:,}.")
        if self.effort not in DECISIONS:
            raise UsageError(
                f"There is no effort '{self.effort}'.", "--effort", suggest(self.effort, DECISIONS)
            )


@dataclass(frozen=True)
class Experiment:
    """One variant of a game, ready to be played on a pool."""

    project: Project
    mode: Mode
    setup: GameSetup
    bots: tuple[str, ...]
    plan: Plan
    pool: Pool
    progress: Progress
    unchanged: GameSetup | None = None  # for a variant: the game whose learner its own starts from

    def lineup(self, bots: tuple[str, ...] | None = None) -> Lineup:
        lineup = Lineup(bots or self.bots)
        return replace(lineup, policy=self.policy()) if lineup.learns else lineup

    def policy(self) -> "Policy":
        """The trained learner. It is cached on disk, so asking again is quick."""
        from designkit.simulation.learning import train

        plan, report = self.plan, partial(self.progress, "Training")
        effort, seed = (
            Effort(plan.effort, plan.train),
            plan.seed if plan.train_seed is None else plan.train_seed,
        )
        start = train(self.unchanged, effort, plan.seed, self.pool, report) if self.unchanged else None
        return train(self.setup, effort, seed, self.pool, report, start)

    def batches(self, lineup: Lineup, games: range, detailed: bool = False) -> Iterator[Tally]:
        """`detailed` asks for the figures on each card and on the lead as well."""
        return self.play_each(lineup, batches.split(games, lineup), detailed)

    def play_each(self, lineup: Lineup, parts: Iterable[range], detailed: bool = True) -> Iterator[Tally]:
        listeners = metrics.listeners(detailed)
        tasks = ((self.setup, lineup, self.plan.seed, part, listeners) for part in parts)
        return self.pool.map(batches.play_batch, tasks)

    def gather(self, stage: str, parts: Iterable[Tally], games: int) -> Tally:
        tally = Tally()
        self.progress(stage, 0, games)
        for part in parts:
            self.progress(stage, tally.add(part).games, games)
        return tally

    def check_goals(self, tally: Tally | None = None) -> None:
        for name in self.mode.goals:
            check_goal(name, self.setup, tally, setting_place(self.project, "goals", name))

    def summarise(self, tally: Tally, skill: Mapping[str, Skill] | None = None) -> Playtest:
        playtest = Playtest(self.project, self.mode, self.setup, self.plan.seed, tally, dict(skill or {}))
        return with_findings(playtest)


def prepare(project: Project, plan: Plan, pool: Pool, progress: Progress | None = None) -> Experiment:
    mode = pick_mode(project, plan.mode)
    players = pick_players(mode, plan.players, place(project.settings_path or project.folder))
    setup = make_setup(project, mode, players)
    experiment = Experiment(
        project, mode, setup, parse_bots(plan.bots, setup), plan, pool, progress or _silent
    )
    experiment.check_goals()
    return experiment


def _silent(stage: str, done: int, total: int) -> None:
    pass


def playtest_project(
    project: Project,
    plan: Plan,
    pool: Pool,
    progress: Progress | None = None,
    on_partial: Callable[[PlaytestResult], None] | None = None,
) -> PlaytestResult:
    """`run_playtest` for callers that want plain data."""
    experiment = prepare(project, plan, pool, progress)
    report = (lambda so_far: on_partial(playtest_json(so_far))) if on_partial else None
    return playtest_json(run_playtest(experiment, report))


def run_playtest(experiment: Experiment, on_partial: Callable[[Playtest], None] | None = None) -> Playtest:
    """After Ctrl-C the result holds the games finished so far, and says `interrupted`."""
    plan = experiment.plan
    testers = ["learner"] if Lineup(experiment.bots).learns else []
    if plan.skill:
        testers += parse_bots(plan.skill, experiment.setup)[:1]
    tally = Tally()
    skill: dict[str, Skill] = {}
    lineup = experiment.lineup()
    try:
        experiment.progress("Playing", 0, plan.games)
        shown = 0.0
        for part in experiment.batches(lineup, range(1, plan.games + 1), detailed=True):
            tally = Tally().add(tally).add(part)  # in one step, so that Ctrl-C never leaves half a batch
            experiment.progress("Playing", tally.games, plan.games)
            if on_partial and monotonic() - shown > SECONDS_BETWEEN_PARTIALS:
                on_partial(experiment.summarise(tally, skill))
                shown = monotonic()
        experiment.check_goals(tally)
        tally.add(_try_choices(experiment, lineup, tally[TakingQuestions].questions()))
        for bot in dict.fromkeys(testers):
            skill[bot] = _test_skill(experiment, bot, tally[Wins].cooperative())
    except KeyboardInterrupt:
        if not tally.games:
            raise
        return replace(experiment.summarise(tally, skill), interrupted=True)
    return experiment.summarise(tally, skill)


def _try_choices(experiment: Experiment, lineup: Lineup, questions: frozenset[str]) -> Tally:
    tally = Tally()
    if questions:
        parts = list(batches.split(range(1, experiment.plan.games // 2 + 1), lineup))
        tasks = ((experiment.setup, lineup, experiment.plan.seed, part, questions) for part in parts)
        for part, tried in zip(parts, experiment.pool.map(try_choices, tasks), strict=True):
            tally.add(tried)
            experiment.progress("Trying each card", part[-1], parts[-1][-1])
    return tally


def _test_skill(experiment: Experiment, bot: str, cooperative: bool) -> Skill:
    """One such bot among random players; or, in a cooperative game, a whole table of each."""
    count = min(experiment.plan.games, SKILL_GAMES.get(bot.partition(":")[0], SKILL_GAMES["learner"]))

    def play(first: str, others: str) -> Wins:
        bots = (first, *[others] * (experiment.setup.players - 1))
        with replayed_by("--bots", ",".join(bots)):
            parts = experiment.batches(experiment.lineup(bots), range(1, count + 1))
            return experiment.gather("Weighing skill against luck", parts, count)[Wins]

    if cooperative:
        return Skill(play(bot, bot).win_rate(), play("random", "random").win_rate().value, count)
    wins = play(bot, "random")
    return Skill(wins.bot_rates()[bot], wins.win_rate().value / experiment.setup.players, count)
