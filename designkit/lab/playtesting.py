"""One playtest: train the bots, play the games, try the cards and test for skill."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from time import monotonic
from typing import Any

from designkit.errors import UsageError, place
from designkit.lab import batches, metrics, wins
from designkit.lab.blame import replayed_by
from designkit.lab.findings import Result
from designkit.lab.learning import train
from designkit.lab.pool import Pool
from designkit.lab.results import skill_against_random, summarise
from designkit.lab.setup import Lineup, Setup, make_setup, parse_bots
from designkit.lab.study import taking_questions
from designkit.lab.tally import Tally
from designkit.source import Mode, Project, pick_mode, pick_players, setting_place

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
class Bench:
    """One variant of a game, ready to be played on a pool."""

    project: Project
    mode: Mode
    setup: Setup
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


def prepare(project: Project, plan: Plan, pool: Pool, progress: Progress | None = None) -> Bench:
    mode = pick_mode(project, plan.mode)
    players = pick_players(mode, plan.players, place(project.settings_path or project.folder))
    setup = make_setup(project, mode, players)
    bench = Bench(project, mode, setup, parse_bots(plan.bots, setup), plan, pool, progress or _silent)
    bench.check_goals()
    return bench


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
    return playtest_bench(prepare(project, plan, pool, progress), on_partial)


def playtest_bench(bench: Bench, on_partial: Callable[[Result], None] | None = None) -> Result:
    plan = bench.plan
    testers = ["learner"] if Lineup(bench.bots).learns else []
    if plan.skill:
        testers += parse_bots(plan.skill, bench.setup)[:1]
    tally = Tally()
    skill: dict[str, Result] = {}

    def so_far() -> Result:
        return summarise(bench.project, bench.mode, bench.setup, tally, skill) | {"seed": plan.seed}

    lineup = bench.lineup()
    try:
        bench.progress("Playing", 0, plan.games)
        shown = 0.0
        for part in bench.batches(lineup, range(1, plan.games + 1), cards=True):
            tally = Tally().add(tally).add(part)  # in one step, so that Ctrl-C never leaves half a batch
            bench.progress("Playing", tally.games, plan.games)
            if on_partial and monotonic() - shown > SECONDS_BETWEEN_PARTIALS:
                on_partial(so_far())
                shown = monotonic()
        bench.check_goals(tally)
        tally.choices = _try_choices(bench, lineup, taking_questions(tally))
        for bot in dict.fromkeys(testers):
            skill[bot] = _test_skill(bench, bot, wins.cooperative(tally.outcomes))
    except KeyboardInterrupt:
        if not tally.games:
            raise
        return so_far() | {"interrupted": True}
    return so_far()


def _try_choices(bench: Bench, lineup: Lineup, questions: frozenset[str]) -> Any:
    tally = Tally()
    if questions:
        parts = list(batches.split(range(1, bench.plan.games // 2 + 1), lineup))
        tasks = ((bench.setup, lineup, bench.plan.seed, part, questions) for part in parts)
        for part, tried in zip(parts, bench.pool.map(batches.try_choices, tasks), strict=True):
            tally.add(tried)
            bench.progress("Trying each card", part[-1], parts[-1][-1])
    return tally.choices


def _test_skill(bench: Bench, bot: str, together: bool) -> Result:
    count = min(bench.plan.games, SKILL_GAMES.get(bot.partition(":")[0], SKILL_GAMES["learner"]))

    def play(first: str, others: str) -> Tally:
        bots = (first, *[others] * (bench.setup.players - 1))
        with replayed_by("--bots", ",".join(bots)):
            parts = bench.batches(bench.lineup(bots), range(1, count + 1))
            return bench.gather("Weighing skill against luck", parts, count)

    if together:
        return skill_against_random(bot, play(bot, bot), play("random", "random"))
    return skill_against_random(bot, play(bot, "random"), None)
