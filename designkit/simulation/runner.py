"""Where games are played: the loaded rules, their cards, and bots for the seats."""

import inspect
import random
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from functools import cached_property
from io import StringIO
from typing import TYPE_CHECKING, Any, TypeVar

from designkit.bots.registry import BOTS, BotContext
from designkit.engine import Chooser, GameSpec, Match, Player, match_of
from designkit.engine.side_by_side import current_spec, side_by_side
from designkit.errors import DesignError
from designkit.simulation.logs.game_log import record
from designkit.simulation.logs.transcript import Transcript
from designkit.simulation.rules.cells import text_used_as_number
from designkit.simulation.rules.data_files import localise, working_folder
from designkit.simulation.rules.errors import RulesError, rules_error
from designkit.simulation.rules.importing import RulesModules, game_class
from designkit.simulation.rules.repeatability import (
    Trace,
    enough,
    not_repeatable,
    plays_side_by_side,
    trace_game,
    variables,
)
from designkit.simulation.rules.watchdog import Stuck, Watchdog
from designkit.simulation.setup import GameSetup, Lineup, game_seed
from designkit.simulation.strategies import Strategy

if TYPE_CHECKING:
    from designkit.bots.learner import Learner
    from designkit.bots.policy import Policy

T = TypeVar("T")

LAST_MOVES = 5
MOST_LANES = 64
FAULTS = (Exception, SystemExit, Stuck)

_kept = threading.local()  # a cluster's worker may play in several threads
_process_state = threading.Lock()  # guards Python's own `random`, and standard output
_repeatable: set[str] = set()  # the keys of the setups that have passed the check


@contextmanager
def enter(setup: GameSetup) -> Iterator["Runner"]:
    """The runner of a game, kept between batches. Every game is played through here, and so is checked."""
    runner: Runner | None = getattr(_kept, "runner", None)
    if runner is None or _identity(runner.setup) != _identity(setup):
        runner = Runner(setup)
        if setup.key not in _repeatable:
            runner.check_repeats()
            _repeatable.add(setup.key)
        _kept.runner = runner
    runner.setup = setup
    with runner.running():
        yield runner


def _identity(setup: GameSetup) -> tuple[Any, ...]:
    return setup.key, setup.rules, setup.data.folder, setup.data.start


class Runner:
    def __init__(self, setup: GameSetup) -> None:
        self.setup = setup
        self.data = localise(setup.data)
        self.watchdog = Watchdog({script.place: script.text for script in setup.rules.values()})
        try:
            with self.running():
                self.modules = RulesModules(setup.rules, self.data.folder)
                self.own_bots = self.modules.bots()
        except FAULTS as error:
            raise rules_error(error, setup.rules, self.watchdog) from None
        rules = game_class(self.modules.main, setup.rules_class, setup.rules["rules"].place)
        self.spec = GameSpec(rules, setup.designs, setup.options, setup.players, setup.turn_limit)
        self._lanes: list[GameSpec] = []

    @contextmanager
    def running(self) -> Iterator[None]:
        """The rules run in here: in their own folder, and under the watchdog."""
        with working_folder(self.data), self.watchdog.watching():
            yield

    def check_repeats(self) -> None:
        """Play a few games, and then again in reverse order with the rules loaded afresh."""
        with _process_state, redirect_stdout(StringIO()):
            states = [variables(self.modules)]
            first: list[Trace] = []
            with self.running():
                while not enough(first):
                    first.append(self.trace(len(first) + 1))
                    if len(first) == 1:
                        states.append(variables(self.modules))
            again = Runner(self.setup)
            with again.running():
                second = [again.trace(game) for game in range(len(first), 0, -1)]
        if first != second[::-1]:
            raise not_repeatable(self.modules, [*states, variables(self.modules)])

    def trace(self, game: int) -> Trace:
        try:
            return trace_game(self.spec, game_seed(0, "playtest", game))
        except Stuck as error:
            failure = self.failure(error, self.spec.match)
            failure.game, failure.purpose = game, "playtest"
            failure.flags = ("--players", str(self.setup.players), "--bots", "random", "--seed", "0")
            raise failure from None

    def learner(self, policy: "Policy") -> "Learner":
        from designkit.bots.learner import Learner

        return Learner(policy, self.setup.designs, self.setup.players)

    def choosers(self, lineup: Lineup) -> dict[str, Chooser | None]:
        """They share one learner, so that all their questions go into one batch."""
        learner = None if lineup.policy is None else self.learner(lineup.policy)
        return {name: self._chooser(name, learner) for name in lineup.bots}

    def _chooser(self, name: str, learner: "Learner | None") -> Chooser | None:
        if name in self.own_bots:
            return _own(self.own_bots[name])
        if (strategy := Strategy.parse(name)) and learner is not None:
            return strategy(learner.choose)
        kind, _, amount = name.partition(":")
        if (make := BOTS[kind].make) is None:
            return None
        return make(BotContext(learner, int(amount) if amount else None, self._separate_spec))

    def _separate_spec(self) -> tuple[GameSpec, bool]:
        """Cards and rules for games that must not disturb the one in play."""
        return self.spec.copy() if self.independent else Runner(self.setup).spec, self.independent

    @cached_property
    def independent(self) -> bool:
        """Whether games can be played side by side, which they cannot if they share a variable."""
        return plays_side_by_side(self.spec, self.modules)

    def each(self, work: Callable[[T], object], jobs: Sequence[T], lineup: Lineup) -> None:
        """Call `work`, which plays games, for each job. Where bots learn, many jobs are under way at once.

        So they finish in another order, though always the same one, and `work` must keep what belongs to
        one game in its own variables. A match's cards are reused once `work` returns.
        """
        lanes = min(len(jobs), MOST_LANES) if lineup.learns and self.independent else 1
        self._lanes += [self.spec.copy() for _ in range(lanes - len(self._lanes))]
        if lanes > 1:
            side_by_side(work, jobs, self._lanes[:lanes])
        else:
            for job in jobs:
                work(job)

    def play(self, seed: int, purpose: str, game: int, choosers: Sequence[Chooser | None]) -> Match:
        match = None
        try:
            match = Match(current_spec(self.spec), game_seed(seed, purpose, game), choosers)
            return match.play()
        except FAULTS as error:
            failure = self.failure(error, match)
            failure.game, failure.purpose = game, purpose
            raise failure from None

    def failure(self, error: BaseException, match: Match | None) -> RulesError:
        if match is None:
            return rules_error(error, self.setup.rules, self.watchdog)
        # The turn that never ended cannot be played again.
        turns = match.turns - isinstance(error, Stuck)
        log = record(match.spec, match.seed, match.answers, turns) if turns >= 0 else None
        transcript = Transcript(self.setup.designs, self.setup.players)
        moves = [*map(transcript.decision, log.answers[-LAST_MOVES:])] if log else []
        cell = (
            text_used_as_number(match, self.setup.rows) if isinstance(error, TypeError | ValueError) else None
        )
        failure = rules_error(error, self.setup.rules, self.watchdog, moves, cell)
        if isinstance(error, DesignError):
            failure = RulesError(error.cause, error.place, error.remedy)
        failure.log = log
        return failure


def _own(function: Callable[..., Any]) -> Chooser:
    takes_about = "about" in inspect.signature(function).parameters

    def choose(player: Player, question: str, options: list[Any], about: Any) -> int:
        match = match_of(player)
        game, rules_random = match.game, match.game.random
        with _process_state:
            # Whichever generator the bot uses, it repeats with the seed and leaves the game's own alone.
            random.seed(int(match.bot_random() * 2**48))
            game.random = random  # type: ignore[assignment]
            try:
                extra = {"about": about} if takes_about else {}
                answer = function(game, player, question, list(options), **extra)
            finally:
                game.random = rules_random
        for same in (lambda option: option is answer, lambda option: option == answer):
            for index, option in enumerate(options):
                if same(option):
                    return index
        raise DesignError(
            f"The bot {function.__name__} answered {answer!r:.80} to '{question}', which was not on offer.",
            f"{function.__code__.co_filename}, line {function.__code__.co_firstlineno}",
            "Return one of `options`, for every question.",
        )

    return choose
