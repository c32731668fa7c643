"""One playtest: train the bots, play the games, try the cards and test for skill."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from time import monotonic
from typing import Any

from designkit.analysis import metrics, wins
from designkit.analysis.findings import Result
from designkit.analysis.results import skill_against_random, summarise
from designkit.errors import UsageError, place
from designkit.project import Mode, Project, pick_mode, pick_players, setting_place
from designkit.simulation import batches
from designkit.simulation.learning import train
from designkit.simulation.measuring.study import taking_questions
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.pool import Pool
from designkit.simulation.rules.errors import replayed_by
from designkit.simulation.setup import GameSetup, Lineup, make_setup, parse_bots

Progress = Callable[[str, int, int], None]

MOST_GAMES = 10**9
SKILL_GAMES = {"learner": 400, "search": 100}
SECONDS_BETWEEN_PARTIALS = 0.5


@dataclass(frozen=True)
class Plan:
    mode: str | None = None
    players: int | None = None
    games: int = 2000
    bots: str = "learner"
    train: int | None = None
    seed: int = 0
    train_seed: int | None = None
    skill: str | None = None  # one more bot to measure against random players

    def __post_init__(self) -> None:
        if not 1 <= self.games <= MOST_GAMES:
            raise UsageError(f"{self.games} games cannot be played.", "--games", f"Give 1 to {MOST_GAMES:,}.")
        if self.train is not None and not 0 <= self.train <= MOST_GAMES:
            raise UsageError(f"{self.train} games cannot be played.", "--train", f"Give 0 to {MOST_GAMES:,}.")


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

    def lineup(self, bots: tuple[str, ...] | None = None) -> Lineup:
        lineup = Lineup(bots or self.bots)
        if not lineup.learns:
            return lineup
        seed = self.plan.seed if self.plan.train_seed is None else self.plan.train_seed
        policy = train(self.setup, self.plan.train, seed, self.pool, lambda *n: self.progress("Training", *n))
        return replace(lineup, policy=policy)

    def batches(self, lineup: Lineup, games: range, cards: bool = False) -> Iterator[Tally]:
        return self.play_each(lineup, batches.split(games, lineup), cards)

    def play_each(self, lineup: Lineup, parts: Iterable[range], cards: bool = True) -> Iterator[Tally]:
        return self.pool.map(
            batches.play_batch, ((self.setup, lineup, self.plan.seed, p, cards) for p in parts)
        )

    def gather(self, stage: str, parts: Iterable[Tally], games: int) -> Tally:
        tally = Tally()
        self.progress(stage, 0, games)
        for part in parts:
            self.progress(stage, tally.add(part).games, games)
        return tally

    def check_goals(self, tally: Tally | None = None) -> None:
        for name in self.mode.goals:
            metrics.check_goal(name, self.setup, tally, setting_place(self.project, "goals", name))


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
    on_partial: Callable[[Result], None] | None = None,
) -> Result:
    """After Ctrl-C the result holds the games finished so far, and says `interrupted`."""
    return run_playtest(prepare(project, plan, pool, progress), on_partial)


def run_playtest(experiment: Experiment, on_partial: Callable[[Result], None] | None = None) -> Result:
    plan = experiment.plan
    testers = ["learner"] if Lineup(experiment.bots).learns else []
    if plan.skill:
        testers += parse_bots(plan.skill, experiment.setup)[:1]
    tally = Tally()
    skill: dict[str, Result] = {}

    def so_far() -> Result:
        return summarise(experiment.project, experiment.mode, experiment.setup, tally, skill) | {
            "seed": plan.seed
        }

    lineup = experiment.lineup()
    try:
        experiment.progress("Playing", 0, plan.games)
        shown = 0.0
        for part in experiment.batches(lineup, range(1, plan.games + 1), cards=True):
            tally = Tally().add(tally).add(part)  # in one step, so that Ctrl-C never leaves half a batch
            experiment.progress("Playing", tally.games, plan.games)
            if on_partial and monotonic() - shown > SECONDS_BETWEEN_PARTIALS:
                on_partial(so_far())
                shown = monotonic()
        experiment.check_goals(tally)
        tally.choices = _try_choices(experiment, lineup, taking_questions(tally))
        for bot in dict.fromkeys(testers):
            skill[bot] = _test_skill(experiment, bot, wins.cooperative(tally.outcomes))
    except KeyboardInterrupt:
        if not tally.games:
            raise
        return so_far() | {"interrupted": True}
    return so_far()


def _try_choices(experiment: Experiment, lineup: Lineup, questions: frozenset[str]) -> Any:
    tally = Tally()
    if questions:
        parts = list(batches.split(range(1, experiment.plan.games // 2 + 1), lineup))
        tasks = ((experiment.setup, lineup, experiment.plan.seed, part, questions) for part in parts)
        for part, tried in zip(parts, experiment.pool.map(batches.try_choices, tasks), strict=True):
            tally.add(tried)
            experiment.progress("Trying each card", part[-1], parts[-1][-1])
    return tally.choices


def _test_skill(experiment: Experiment, bot: str, together: bool) -> Result:
    count = min(experiment.plan.games, SKILL_GAMES.get(bot.partition(":")[0], SKILL_GAMES["learner"]))

    def play(first: str, others: str) -> Tally:
        bots = (first, *[others] * (experiment.setup.players - 1))
        with replayed_by("--bots", ",".join(bots)):
            parts = experiment.batches(experiment.lineup(bots), range(1, count + 1))
            return experiment.gather("Weighing skill against luck", parts, count)

    if together:
        return skill_against_random(bot, play(bot, bot), play("random", "random"))
    return skill_against_random(bot, play(bot, "random"), None)
