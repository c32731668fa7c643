"""A game that is ready to be played in bulk: its plan, its bots and a pool of workers."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, TypeVar

from designkit.analysis.cards.run import outsized_designs
from designkit.analysis.cards.traits import ListColumns
from designkit.analysis.evidence import Matchup
from designkit.analysis.goals import check_goal
from designkit.analysis.metrics import LISTENERS, MAIN_LISTENERS, Listeners
from designkit.analysis.metrics.impact import DrawImpact, try_choices
from designkit.analysis.metrics.records import GameRecords
from designkit.analysis.metrics.wins import Wins
from designkit.analysis.summary import Playtest
from designkit.bots.effort import DECISIONS, Effort
from designkit.errors import UsageError, place, suggest
from designkit.options import DEFAULT_BOTS, DEFAULT_GAMES, Progress
from designkit.project import Change, Mode, Project, apply_changes, pick_mode, pick_players, setting_place
from designkit.simulation import batches
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.pool import Pool
from designkit.simulation.restating import with_text_changes
from designkit.simulation.rules.errors import replayed_by
from designkit.simulation.setup import GameSetup, Lineup, make_setup, parse_bots
from designkit.simulation.strategies import Strategy

if TYPE_CHECKING:
    from designkit.bots.policy import Policy

T = TypeVar("T")

TRAINING, PLAYING = "Training", "Playing"  # stages, whose progress is in games
MOST_GAMES = 10**9
QUICK_WORK, FEWEST_QUICK = 150_000, 32  # for the games of a quick playtest: in decisions, and in games
FEWEST_TO_JUDGE = 64
OPTIONS_A_DECISION = 8  # that are as much work
VARIANT_SHARE = 0.44  # of a warm start, so that three learners cost a third of one training


@dataclass(frozen=True)
class Plan:
    """How to play. Each field is set by the flag of its name."""

    mode: str | None = None
    players: int | None = None
    games: int = DEFAULT_GAMES
    exact: bool = False  # the games were asked for by number
    bots: str = DEFAULT_BOTS
    effort: str = "normal"
    train: int | None = None
    seed: int = 0
    train_seed: int | None = None
    fresh: bool = False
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

    @property
    def may_stop(self) -> bool:
        """Whether a playtest may play fewer games, where they are enough."""
        return self.games == DEFAULT_GAMES and not self.exact

    @property
    def is_quick(self) -> bool:
        return self.effort == "quick"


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
    origin: Project | None = None  # for a variant: the game as it was before any change
    work_bound: int = MOST_GAMES  # in games
    _used: list[int] = field(default_factory=list)  # the sizes of the ranges that `unused_games` gave
    _policies: dict[tuple[str, Plan], "Policy"] = field(default_factory=dict)  # shared with its variants

    def lineup(self, bots: tuple[str, ...] | None = None) -> Lineup:
        """Where no seat may ever take some option, the learner first gets used to that."""
        lineup = Lineup(bots or self.bots)
        if not lineup.learns:
            return lineup
        ban = Strategy.parse(lineup.bots[0]) if len(set(lineup.bots)) == 1 else None
        banned = ban is not None and ban.rule == "never"
        return replace(lineup, policy=self.trained_on(within=ban) if banned else self.policy())

    def policy(self) -> "Policy":
        """The game's learner. With `train_seed` it is another, which goes on from the unchanged game's."""
        from designkit.simulation.learning import game_learner, train

        plan, unchanged = self.plan, self.unchanged
        if (self.setup.key, plan) in self._policies:
            return self._policies[self.setup.key, plan]
        own = replace(self, plan=replace(plan, train_seed=None))
        parent = replace(own, setup=unchanged, unchanged=None).policy if unchanged else None
        effort, report = Effort(plan.effort, plan.train), partial(self.progress, TRAINING)
        if plan.train_seed is None:
            game = self.project, self.mode, self.setup
            policy = game_learner(*game, effort, plan.seed, self.pool, report, plan.fresh, parent)
        else:
            brief = replace(effort, share=VARIANT_SHARE)
            policy = train(self.setup, brief, plan.train_seed, self.pool, report, (parent or own.policy)())
        self.adopt(policy)
        return policy

    def adopt(self, policy: "Policy") -> None:
        """From now on this is its learner, whatever becomes of the cache."""
        self._policies[self.setup.key, self.plan] = policy

    def trained_on(self, within: Strategy | None = None, against: Strategy | None = None) -> "Policy":
        """The learner after some more training, under a rule or against a player who follows one."""
        from designkit.simulation.learning import game_learner
        from designkit.simulation.training_rounds import Constraints

        plan, report = self.plan, partial(self.progress, TRAINING)
        game = self.project, self.mode, self.setup, Effort(plan.effort, plan.train), plan.seed
        fresh = plan.fresh or plan.train_seed is not None
        rules = Constraints(within, against)
        return game_learner(*game, self.pool, report, fresh, origin=self.policy(), constraints=rules)

    def variant(self, changes: Iterable[Change]) -> "Experiment":
        """The same with some changes, and the same goals."""
        changes = with_text_changes(self.project, list(changes), self.plan.mode)
        project = apply_changes(self.project, changes, self.plan.mode)
        mode = replace(pick_mode(project, self.mode.name), goals=self.mode.goals)
        setup = make_setup(project, mode, self.setup.players)
        unchanged, origin = self.unchanged or self.setup, self.origin or self.project
        return replace(self, project=project, mode=mode, setup=setup, unchanged=unchanged, origin=origin)

    @cached_property
    def watched(self) -> frozenset[int]:
        """The designs with an outsized number, which are tried more often, also once it is mended."""
        project = self.origin or self.project
        outsized = set().union(*(outsized_designs(ListColumns(cards)) for cards in project.lists))
        return frozenset(index for index, design in enumerate(project.designs) if design in outsized)

    @property
    def most_games(self) -> int:
        return min(self.plan.games, self.work_bound)

    def bounded(self, so_far: Playtest) -> "Experiment":
        """With quick effort, the longer these games were, the fewer are played."""
        if not self.plan.is_quick or not Lineup(self.bots).learns:
            return self
        work = so_far.decisions.made + so_far.decisions.options / OPTIONS_A_DECISION
        if policy := self._policies.get((self.setup.key, self.plan)):  # there is none during training
            work *= policy.traits.weight
        per_game = work / so_far.games + so_far.game_metrics["turns"].value
        return replace(self, work_bound=max(FEWEST_QUICK, int(QUICK_WORK / max(per_game, 1))))

    @property
    def is_overspent(self) -> bool:
        """Whether quick effort affords too few games to judge anything, so that no others follow them."""
        return self.work_bound < FEWEST_TO_JUDGE and self.plan.may_stop

    def scaled(self, games: int) -> int:
        """The games for a check, which are fewer in a playtest that is shorter than usual."""
        return max(1, games * min(self.most_games, DEFAULT_GAMES) // DEFAULT_GAMES)

    @contextmanager
    def beside(self, work: Callable[["Experiment"], T]) -> Iterator[Future[T]]:
        """Have other games played meanwhile, so that no worker waits. They must not be `unused_games`."""
        result: Future[T] = Future()
        left = threading.Event()

        def stop_if_left(stage: str, done: int, total: int) -> None:
            if left.is_set():
                raise CancelledError

        def run() -> None:
            try:
                result.set_result(work(replace(self, progress=stop_if_left)))
            except BaseException as error:
                result.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        try:
            yield result
        finally:
            left.set()

    def unused_games(self, count: int) -> range:
        """The numbers of games that neither the playtest nor an earlier check has played."""
        first = self.plan.games + sum(self._used) + 1
        self._used.append(count)
        return range(first, first + count)

    def play(self, lineup: Lineup, games: range, stage: str, listeners: Listeners = MAIN_LISTENERS) -> Tally:
        tally = Tally()
        self.progress(stage, 0, len(games))
        for part in self.play_each(lineup, batches.split(games, lineup), listeners):
            self.progress(stage, tally.add(part).games, len(games))
        return tally

    def matchup(
        self,
        bot: str,
        others: str,
        games: range,
        stage: str,
        cooperative: bool = False,
        decided: Callable[[Matchup], bool] | None = None,
        first_look: int = 0,
    ) -> Matchup:
        """One such bot among the others; or, in a co-operative game, a whole table of each."""

        def play(first: str, rest: str, part: range) -> Tally:
            bots = (first, *[rest] * (self.setup.players - 1))
            with replayed_by("--bots", ",".join(bots)):
                return self.play(self.lineup(bots), part, stage)

        tally, theirs = Tally(), Tally()
        for part in looks(games, first_look):
            tally.add(play(bot, bot if cooperative else others, part))
            if cooperative:
                theirs.add(play(others, others, part))
                wins, fair = tally[Wins].win_rate(), theirs[Wins].win_rate().value
            else:
                wins, fair = tally[Wins].bot_rates()[bot], tally[Wins].win_rate().value / self.setup.players
            found = Matchup(bot, wins, fair, tally.games, tally[GameRecords].won_by(bot))
            if decided and decided(found):
                break
        return found

    def play_cards(self, lineup: Lineup, games: range, questions: frozenset[str], stage: str) -> Tally:
        """Games that measure the cards. Those that are taken are measured at these questions, if any."""
        tally = self.play(lineup, games, stage, (*MAIN_LISTENERS, DrawImpact))
        return tally.add(self.try_choices(lineup, games, questions))

    def try_choices(self, lineup: Lineup, games: range, questions: frozenset[str]) -> Tally:
        tally, parts = Tally(), list(batches.split(games, lineup)) if questions else []
        tasks = ((self.setup, lineup, self.plan.seed, part, questions, self.watched) for part in parts)
        for done, tried in enumerate(self.pool.map(try_choices, tasks), 1):
            tally.add(tried)
            self.progress("Trying each card", done, len(parts))
        return tally

    def play_each(
        self, lineup: Lineup, parts: Iterable[range], listeners: Listeners = LISTENERS
    ) -> Iterator[Tally]:
        tasks = ((self.setup, lineup, self.plan.seed, part, listeners) for part in parts)
        return self.pool.map(batches.play_batch, tasks)

    def check_goals(self, tally: Tally | None = None) -> None:
        for name in self.mode.goals:
            check_goal(name, self.setup, tally, setting_place(self.project, "goals", name))

    def summarise(self, tally: Tally) -> Playtest:
        """As yet without evidence or findings."""
        policy = self._policies.get((self.setup.key, self.plan))  # none yet where it has to train
        return Playtest(self.project, self.mode, self.setup, self.plan.seed, tally, policy=policy)


def looks(games: range, first: int) -> Iterator[range]:
    """The games in parts, each as many as all before it. Without `first`, all at once."""
    start, end = 0, first or len(games)
    while start < len(games):
        end = len(games) if 1.25 * end > len(games) else end
        yield games[start:end]
        start, end = end, 2 * end


def prepare(
    project: Project,
    plan: Plan,
    pool: Pool,
    progress: Progress | None = None,
    unchanged: Project | None = None,
) -> Experiment:
    """`unchanged` is the game that a variant was made from."""
    mode = pick_mode(project, plan.mode)
    players = pick_players(mode, plan.players, place(project.settings_path or project.folder))
    setup = make_setup(project, mode, players)
    warm = unchanged is not None and plan.train_seed is not None
    start = make_setup(unchanged, pick_mode(unchanged, plan.mode), players) if unchanged and warm else None
    bots = parse_bots(plan.bots, setup)
    experiment = Experiment(project, mode, setup, bots, plan, pool, progress or silent, start)
    experiment.check_goals()
    return experiment


def silent(stage: str, done: int, total: int) -> None:
    pass
