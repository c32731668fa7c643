"""The log of a whole game, turn by turn."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from designkit.engine import GameSpec, Match, Observation, Player, Question, ResumableGame
from designkit.engine.events import Answered, Event, TurnBegan
from designkit.engine.log import Log
from designkit.engine.match import points
from designkit.results import GameEnding

MOST_ANSWERS = 500  # in one turn, past which it is surely an endless loop


@dataclass(frozen=True)
class Turn:
    number: int
    seat: int
    table: Observation  # as it began
    events: list[Event]


@dataclass(frozen=True)
class GameLog:
    set_up: list[Event]
    table: Observation  # after set-up
    turns: list[Turn]
    ending: GameEnding

    @property
    def answers(self) -> list[Answered]:
        events = [*self.set_up, *(event for turn in self.turns for event in turn.events)]
        return [event for event in events if isinstance(event, Answered)]


class _Stop(BaseException):
    """Enough of the game is recorded."""


def record(
    spec: GameSpec, seed: int, answers: Sequence[int], turns: int | None = None, with_scores: bool = False
) -> GameLog:
    """The log of a game already played, up to this many turns, or as far as it went before an error."""
    game = ResumableGame(spec, seed, answers=answers)
    match, log, answers_before = game.match, Log(game.match, with_scores=with_scores), 0

    def before_turn(_: Player) -> None:
        nonlocal answers_before
        answers_before = len(match.answers)
        if turns is not None and match.turns > turns:
            match.turns = turns
            raise _Stop

    def on_answer(question: Question, index: int) -> None:
        if len(match.answers) - answers_before > MOST_ANSWERS:
            raise _Stop

    with suppress(Exception, SystemExit, _Stop):
        game.start(before_turn, on_answer)
    set_up: list[Event] = []
    played: list[Turn] = []
    for event in log.take():
        if isinstance(event, TurnBegan):
            played.append(Turn(event.number, event.seat, event.table, []))
        else:
            (played[-1].events if played else set_up).append(event)
    recorded = GameLog(set_up, played[0].table if played else log.table, played, ending_of(match))
    game.close()
    return recorded


def ending_of(match: Match) -> GameEnding:
    return {
        "turns": match.turns,
        "ending": match.reason if match.over else None,
        "winners": [player.seat for player in match.winners],
        "scores": [*map(points, match.scores)],
    }
