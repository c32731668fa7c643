"""What a listener is told about each game, and how the counts of two listeners are added up."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any, ClassVar, NamedTuple, Self

from designkit.engine import Match, Player
from designkit.simulation.setup import GameSetup


class PlayedGame(NamedTuple):
    match: Match
    number: int
    bots: tuple[str, ...]  # by seat
    setup: GameSetup


class Choice(NamedTuple):
    player: Player
    question: str
    options: list[Any]
    answer: int  # an index into the options


@dataclass
class Listener:
    """Counts over games. Its fields are numbers, or dicts of things that can be added with `+`."""

    detailed: ClassVar[bool] = False  # whether a run that needs only the main figures leaves it out

    def game_over(self, game: PlayedGame) -> None:
        """Called after every game."""

    def batch_over(self) -> None:
        """Called before a worker sends the listener back."""

    def add(self, later: Self) -> None:
        """Add the counts from later games."""
        for field in fields(self):
            mine, theirs = getattr(self, field.name), getattr(later, field.name)
            if isinstance(mine, dict):
                for key, value in theirs.items():
                    mine[key] = mine[key] + value if key in mine else value
            else:
                setattr(self, field.name, mine + theirs)


@dataclass
class MoveListener(Listener):
    """Follows a sample of the games move by move, with a new instance for each game.

    These games are played a second time from their answers, and that is the game which every method sees.
    So a listener may ask the rules for something, such as a score, without changing the other figures.
    """

    detailed = True

    @classmethod
    def follows(cls, number: int) -> bool:
        return number <= 300 or number % 100 == 0

    def before_turn(self, match: Match) -> None:
        """Called before each turn."""

    def choice_made(self, match: Match, choice: Choice) -> None:
        """Called for each decision, before the rules get the answer."""


def follow_moves(played: PlayedGame, kinds: Iterable[type[MoveListener]]) -> list[MoveListener]:
    """Play a game again for new listeners, and return them. If it goes differently, return none.

    This takes the cards back from the game that was played.
    """
    listeners = [kind() for kind in kinds if kind.follows(played.number)]
    if not listeners:
        return []
    first = played.match

    def choose(player: Player, question: str, options: list[Any], about: Any) -> int:
        choice = Choice(player, question, options, first.answers[len(match.answers)])
        for listener in listeners:
            listener.choice_made(match, choice)
        return choice.answer

    def before_turn(_: Player) -> None:
        for listener in listeners:
            listener.before_turn(match)

    match = Match(first.spec, first.seed, [choose] * len(first.players))
    try:
        match.play(before_turn)
    except Exception:
        return []
    if (match.turns, match.scores, match.reason) != (first.turns, first.scores, first.reason):
        return []
    for listener in listeners:
        listener.game_over(played._replace(match=match))
    return listeners
