"""A few games for the rulebook: random ones to show, and the learner's to time."""

from collections.abc import Callable
from contextlib import suppress
from inspect import cleandoc
from math import inf
from statistics import fmean
from typing import Any

from designkit.engine import Player, choose_at_random, match_of
from designkit.engine.imagining import stop
from designkit.engine.match import UNFINISHED
from designkit.errors import DesignError
from designkit.project import Mode, Project, pick_players
from designkit.simulation.logs.game_log import GameLog, record
from designkit.simulation.pool import open_pool, run_in_worker
from designkit.simulation.rules.card_text import is_stand_in
from designkit.simulation.rules.errors import replayed_by
from designkit.simulation.runner import Runner, enter
from designkit.simulation.setup import GameSetup, Lineup, make_setup

TIMED_GAMES = 48
STUCK = 2  # times the longest random game


def describe(project: Project, mode: Mode) -> str:
    """The docstring of the mode's rules."""
    return run_in_worker(_docstring, make_setup(project, mode, mode.players[0]))


def sample_game(setup: GameSetup, mode: Mode, seed: int = 0, turns: int | None = None) -> GameLog:
    """Game 1 of a random playtest with this seed, recorded for so many turns."""
    with replayed_by(*_flags(mode, setup.players, seed)):
        return run_in_worker(_first_game, setup, seed, turns)


def is_cooperative(project: Project, mode: Mode) -> bool | None:
    """Whether everybody wins or loses together in some random games. None without rules that tell."""
    if mode.players[-1] == 1:
        return True
    with suppress(DesignError):  # the playtest tells of rules that fail
        setup = make_setup(project, mode, pick_players(mode))
        return None if is_stand_in(setup.rules) else run_in_worker(_end_together, setup)
    return None


def mean_turns(project: Project, mode: Mode, players: int, learners: Callable[[int], Lineup]) -> float:
    """Between players who try to win. `learners` is called only where play can change the length.

    The learner of the usual table serves the others too, unless it gets stuck there.
    """
    setup, usual = make_setup(project, mode, players), pick_players(mode)
    with replayed_by(*_flags(mode, players, 0)):
        turns, has_choices = run_in_worker(_lengths, setup, Lineup(("random",)))
    if not has_choices or min(turns) == max(turns) < project.turn_limit:
        return fmean(turns)
    with replayed_by(*(("--mode", mode.name) if mode.name else ()), "--effort", "quick"):
        if players != usual:
            most = min(project.turn_limit, STUCK * max(turns))
            turns = run_in_worker(_lengths, setup, learners(usual), most)[0]
            if max(turns) < most:
                return fmean(turns)
        return fmean(run_in_worker(_lengths, setup, learners(players))[0])


def timing_learners(
    project: Project, mode: Mode, players: int, progress: Callable[[int, int], None] = lambda *_: None
) -> Lineup:
    """At the usual table, this is the learner of `build`'s playtest and of the live page.

    Another table's does not start from that one, since a brief training leaves it just as stuck.
    """
    from designkit.bots.effort import Effort
    from designkit.simulation.learning import game_learner

    setup = make_setup(project, mode, players)
    with open_pool() as pool:
        return Lineup(("learner",), game_learner(project, mode, setup, Effort("quick"), 0, pool, progress))


def _flags(mode: Mode, players: int, seed: int) -> tuple[str, ...]:
    named = ("--mode", mode.name) if mode.name else ()
    return *named, "--players", str(players), "--bots", "random", "--seed", str(seed)


def _docstring(setup: GameSetup) -> str:
    return cleandoc(Runner(setup).spec.rules.__doc__ or "")


def _first_game(setup: GameSetup, seed: int, turns: int | None) -> GameLog:
    with enter(setup) as runner:
        match = runner.play(seed, "playtest", 1, [None] * setup.players)
        return record(runner.spec, match.seed, match.answers, turns, with_scores=True)


def _end_together(setup: GameSetup) -> bool:
    named = False
    with enter(setup) as runner:
        for game in range(1, TIMED_GAMES + 1):
            match = runner.play(0, "playtest", game, [None] * setup.players)
            if 0 < len(match.winners) < setup.players:
                return False
            named |= match.winners_named and match.reason != UNFINISHED
    return named


def _lengths(setup: GameSetup, lineup: Lineup, most: float = inf) -> tuple[list[int], bool]:
    """The turns of each game, and whether anybody had a choice. A game is cut short at `most` turns."""
    turns: list[int] = []
    options = {0}
    with enter(setup) as runner:
        bot = runner.choosers(lineup)[lineup.bots[0]] or choose_at_random

        def choose(player: Player, question: str, offered: list[Any], about: Any) -> int:
            if match_of(player).turns >= most:
                stop(match_of(player))
            return bot(player, question, offered, about)

        def play(game: int) -> None:
            match = runner.play(0, "playtest", game, [choose] * setup.players)
            turns.append(match.turns)
            options.update(match.option_counts)

        runner.each(play, range(1, TIMED_GAMES + 1), lineup)
    return turns, max(options) > 1
