"""A quick look at a game under random play, for its rulebook."""

from inspect import cleandoc

from designkit.engine import Match
from designkit.lab.blame import replayed_by
from designkit.lab.narrator import retell
from designkit.lab.room import Room, enter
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
        match = _play(room, mode, seed, 1)
        return retell(room.table, match.seed, match.answers, turns, with_scores=True)


def mean_turns(project: Project, mode: Mode, players: int, games: int = 200) -> float:
    with enter(make_setup(project, mode, players)) as room:
        return sum(_play(room, mode, 0, k).turns for k in range(1, games + 1)) / games


def _play(room: Room, mode: Mode, seed: int, game: int) -> Match:
    players = room.setup.players
    flags = ("--mode", mode.name) if mode.name else ()
    with replayed_by(*flags, "--players", str(players), "--bots", "random", "--seed", str(seed)):
        return room.play(seed, "playtest", game, [None] * players)
