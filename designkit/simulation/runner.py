"""Where games are played: the loaded rules, their cards, and bots for the seats."""

import inspect
import random
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from designkit.engine import Chooser, GameSpec, Match, Player, match_of
from designkit.errors import DesignError
from designkit.simulation.logs.recorder import retell
from designkit.simulation.logs.wording import decision_words
from designkit.simulation.rules.errors import RulesError, blame
from designkit.simulation.rules.loading import bots_in, game_class, run_rules
from designkit.simulation.rules.watchdog import Stuck, Watchdog
from designkit.simulation.setup import GameSetup, Lineup, game_seed

if TYPE_CHECKING:
    from designkit.bots.lexicon import Lexicon

LAST_MOVES = 5
FAULTS = (Exception, SystemExit, Stuck)

_kept = threading.local()  # a cluster's worker may play in several threads
_global_random = threading.Lock()


@contextmanager
def enter(setup: GameSetup) -> Iterator["Runner"]:
    """The room for a game, kept from one batch to the next, with a watchdog on it."""
    runner: Runner | None = getattr(_kept, "runner", None)
    if runner is None or runner.setup.key != setup.key or runner.setup.rules != setup.rules:
        runner = _kept.runner = Runner(setup)
    with runner.watchdog.watching():
        yield runner


def new_lexicon(setup: GameSetup) -> "Lexicon":
    from designkit.bots.columns import Columns
    from designkit.bots.lexicon import Lexicon

    return Lexicon(Columns(setup.designs, {word for script in setup.rules.values() for word in script.words}))


class Runner:
    def __init__(self, setup: GameSetup) -> None:
        self.setup = setup
        self.watchdog = Watchdog({script.place for script in setup.rules.values()})
        try:
            with self.watchdog.watching():
                module = run_rules(setup.rules)
        except FAULTS as error:
            raise blame(error, setup.rules, self.watchdog) from None
        rules = game_class(module, setup.rules_class, setup.rules["rules"].place)
        self.own_bots = bots_in(module)
        self.spec = GameSpec(rules, setup.designs, setup.options, setup.players, setup.turn_limit)

    @cached_property
    def lexicon(self) -> "Lexicon":
        # Filling one costs as much as hundreds of games, so it is kept while only counts and options change.
        new, kept = new_lexicon(self.setup), getattr(_kept, "lexicon", None)
        _kept.lexicon = lexicon = kept if kept is not None and kept.columns.same_as(new.columns) else new
        return lexicon

    def choosers(self, lineup: Lineup) -> dict[str, Chooser | None]:
        if lineup.learns:
            self.lexicon.use(lineup.policy)
        return {name: self._chooser(name) for name in lineup.bots}

    def _chooser(self, name: str) -> Chooser | None:
        if name in self.own_bots:
            return _own(self.own_bots[name], self.setup.rules["rules"].place)
        if name == "random":
            return None
        from designkit.bots.learner import Learner
        from designkit.bots.search import PLAY_OUTS, Searcher

        if name == "learner":
            return Learner(self.lexicon)
        return Searcher(self.spec, self.lexicon, int(name.partition(":")[2] or PLAY_OUTS))

    def play(self, seed: int, purpose: str, game: int, choosers: Sequence[Chooser | None]) -> Match:
        match = None
        try:
            match = Match(self.spec, game_seed(seed, purpose, game), choosers)
            return match.play()
        except FAULTS as error:
            failure = self.failure(error, match)
            failure.game, failure.purpose = game, purpose
            raise failure from None

    def failure(self, error: BaseException, match: Match | None) -> RulesError:
        if match is None:
            return blame(error, self.setup.rules, self.watchdog)
        # The turn that never ended cannot be played again.
        turns = match.turns - isinstance(error, Stuck)
        story = retell(self.spec, match.seed, match.answers, turns) if turns >= 0 else None
        steps = [step for turn in story.turns for step in turn.steps if step.question] if story else []
        moves = [decision_words(step, story.names) for step in steps[-LAST_MOVES:] if story]
        failure = blame(error, self.setup.rules, self.watchdog, moves)
        if isinstance(error, DesignError):
            failure = RulesError(error.cause, error.place, error.remedy)
        failure.story = story
        return failure


def _own(function: Callable[..., Any], file: str) -> Chooser:
    takes_about = "about" in inspect.signature(function).parameters

    def choose(player: Player, question: str, options: list[Any], about: Any) -> int:
        match = match_of(player)
        game, rules_chance = match.game, match.game.random
        with _global_random:
            # Whichever chance the bot uses, it repeats with the seed and leaves the game's own alone.
            random.seed(int(match.bot_random() * 2**48))
            game.random = random  # type: ignore[assignment]
            try:
                extra = {"about": about} if takes_about else {}
                answer = function(game, player, question, list(options), **extra)
            finally:
                game.random = rules_chance
        for same in (lambda option: option is answer, lambda option: option == answer):
            for index, option in enumerate(options):
                if same(option):
                    return index
        raise DesignError(
            f"The bot {function.__name__} answered {answer!r:.80} to '{question}', which was not on offer.",
            f"{file}, line {function.__code__.co_firstlineno}",
            "Return one of `options`, for every question.",
        )

    return choose
