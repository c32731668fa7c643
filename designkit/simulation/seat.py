"""A person in one seat, and bots in the others. The game itself runs in a worker."""

from collections.abc import Callable
from dataclasses import dataclass

from designkit.engine import WAIT, ResumableGame
from designkit.engine.resumable import Answerer
from designkit.engine.sight import notice
from designkit.errors import DesignError
from designkit.simulation.logs.game_log import GameLog, Named, Step, TableView
from designkit.simulation.logs.recorder import Recorder
from designkit.simulation.pool import open_pool
from designkit.simulation.runner import FAULTS, Runner, enter
from designkit.simulation.setup import GameSetup, Lineup, game_seed

Decide = Callable[[TableView, str, list[tuple[Named, ...]], tuple[Named, ...]], int]


@dataclass(frozen=True)
class _Prompt:
    table: TableView
    question: str
    options: list[tuple[Named, ...]]
    about: tuple[Named, ...]


_Update = tuple[list[Step], _Prompt | GameLog | DesignError]  # what happened, and how things stand now
_recorders: list[Recorder] = []  # in the worker: that of the game in play


def take_seat(
    setup: GameSetup, lineup: Lineup, seed: int, seat: int, decide: Decide, on_step: Callable[[Step], None]
) -> GameLog:
    with open_pool(1) as pool:
        steps, state = pool.run(_start, setup, lineup, seed, seat)
        while True:
            for step in steps:
                on_step(step)
            if isinstance(state, GameLog):
                return state
            if isinstance(state, DesignError):
                raise state
            try:
                index = decide(state.table, state.question, state.options, state.about)
            except EOFError:
                raise KeyboardInterrupt from None
            steps, state = pool.run(_answer, setup, seat, index)


def _start(setup: GameSetup, lineup: Lineup, seed: int, seat: int) -> _Update:
    with enter(setup) as runner:
        bots = runner.choosers(lineup)
        seats: list[Answerer] = [bots[name] for name in lineup.bots[:-1]]
        seats.insert(seat - 1, WAIT)
        try:
            recorder = Recorder(ResumableGame(runner.spec, game_seed(seed, "playtest", 1), seats), seat)
        except FAULTS as error:
            raise runner.failure(error, None) from None
        _recorders[:] = [recorder]
        return _advance(runner, recorder, seat, recorder.start)


def _answer(setup: GameSetup, seat: int, index: int) -> _Update:
    (recorder,) = _recorders
    with enter(setup) as runner:
        return _advance(runner, recorder, seat, lambda: recorder.game.answer(seat, index))


def _advance(runner: Runner, recorder: Recorder, seat: int, move: Callable[[], None]) -> _Update:
    """Make a move, and play on until the person has a real choice."""
    game = recorder.game
    try:
        move()
        while question := game.waiting.get(seat):
            notice(question.player, question.options, question.about)
            if len(question.options) > 1:
                steps = recorder.new_steps()
                return steps, _Prompt(recorder.table, question.text, *recorder.name_options(question))
            game.answer(seat, 0)
    except FAULTS as error:
        return recorder.new_steps(), runner.failure(error, game.match)
    return recorder.new_steps(), recorder.finish(ended=True)
