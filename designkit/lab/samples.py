"""A quick look at a game under random play, for its rulebook."""

from inspect import cleandoc

from designkit.lab.narrator import retell
from designkit.lab.room import enter
from designkit.lab.setup import make_setup
from designkit.lab.story import Story
from designkit.source import Mode, Project


def describe(project: Project, mode: Mode) -> str:
    """The docstring of the mode's rules."""
    with enter(make_setup(project, mode, mode.players[0])) as room:
        return cleandoc(room.table.rules.__doc__ or "")


def sample_game(project: Project, mode: Mode, players: int, seed: int = 0, turns: int | None = None) -> Story:
    """Game 1 of a random playtest with this seed, told for so many turns."""
    with enter(make_setup(project, mode, players)) as room:
        match = room.play(seed, "playtest", 1, [None] * players)
        return retell(room.table, match.seed, match.answers, turns, with_scores=True)


def mean_turns(project: Project, mode: Mode, players: int, games: int = 200) -> float:
    with enter(make_setup(project, mode, players)) as room:
        return sum(room.play(0, "playtest", k, [None] * players).turns for k in range(1, games + 1)) / games
