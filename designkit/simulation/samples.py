"""A few games under random play, for the rulebook."""

from inspect import cleandoc

from designkit.project import Mode, Project
from designkit.simulation.logs.game_log import GameLog
from designkit.simulation.logs.recorder import record
from designkit.simulation.pool import run_in_worker
from designkit.simulation.rules.errors import replayed_by
from designkit.simulation.runner import Runner, enter
from designkit.simulation.setup import GameSetup, make_setup


def describe(project: Project, mode: Mode) -> str:
    """The docstring of the mode's rules."""
    return run_in_worker(_docstring, make_setup(project, mode, mode.players[0]))


def sample_game(
    project: Project, mode: Mode, players: int, seed: int = 0, turns: int | None = None
) -> GameLog:
    """Game 1 of a random playtest with this seed, recorded for so many turns."""
    with replayed_by(*_flags(mode, players, seed)):
        return run_in_worker(_first_game, make_setup(project, mode, players), seed, turns)


def mean_turns(project: Project, mode: Mode, players: int, games: int = 200) -> float:
    with replayed_by(*_flags(mode, players, 0)):
        return run_in_worker(_mean_turns, make_setup(project, mode, players), games)


def _flags(mode: Mode, players: int, seed: int) -> tuple[str, ...]:
    named = ("--mode", mode.name) if mode.name else ()
    return *named, "--players", str(players), "--bots", "random", "--seed", str(seed)


def _docstring(setup: GameSetup) -> str:
    return cleandoc(Runner(setup).spec.rules.__doc__ or "")


def _first_game(setup: GameSetup, seed: int, turns: int | None) -> GameLog:
    with enter(setup) as runner:
        match = runner.play(seed, "playtest", 1, [None] * setup.players)
        return record(runner.spec, match.seed, match.answers, turns, with_scores=True)


def _mean_turns(setup: GameSetup, games: int) -> float:
    with enter(setup) as runner:
        played = (runner.play(0, "playtest", game, [None] * setup.players) for game in range(1, games + 1))
        return sum(match.turns for match in played) / games
