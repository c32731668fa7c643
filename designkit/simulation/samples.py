"""A quick look at a game under random play, for its rulebook."""

from inspect import cleandoc

from designkit.engine import Match
from designkit.project import Mode, Project
from designkit.simulation.logs.game_log import GameLog
from designkit.simulation.logs.recorder import retell
from designkit.simulation.rules.errors import replayed_by
from designkit.simulation.runner import Runner, enter
from designkit.simulation.setup import make_setup


def describe(project: Project, mode: Mode) -> str:
    """The docstring of the mode's rules."""
    with enter(make_setup(project, mode, mode.players[0])) as runner:
        return cleandoc(runner.spec.rules.__doc__ or "")


def sample_game(
    project: Project, mode: Mode, players: int, seed: int = 0, turns: int | None = None
) -> GameLog:
    """Game 1 of a random playtest with this seed, told for so many turns."""
    with enter(make_setup(project, mode, players)) as runner:
        match = _play(runner, mode, seed, 1)
        return retell(runner.spec, match.seed, match.answers, turns, with_scores=True)


def mean_turns(project: Project, mode: Mode, players: int, games: int = 200) -> float:
    with enter(make_setup(project, mode, players)) as runner:
        return sum(_play(runner, mode, 0, k).turns for k in range(1, games + 1)) / games


def _play(runner: Runner, mode: Mode, seed: int, game: int) -> Match:
    players = runner.setup.players
    flags = ("--mode", mode.name) if mode.name else ()
    with replayed_by(*flags, "--players", str(players), "--bots", "random", "--seed", str(seed)):
        return runner.play(seed, "playtest", game, [None] * players)
