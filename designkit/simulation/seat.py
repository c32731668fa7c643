"""A person in one seat, and bots in the others."""

from collections.abc import Callable
from functools import partial
from typing import Any

from designkit.engine import Player, choose_at_random
from designkit.engine.sight import notice
from designkit.simulation.logs.game_log import GameLog, Named, Step, TableView
from designkit.simulation.logs.recorder import Recorder
from designkit.simulation.runner import FAULTS, enter
from designkit.simulation.setup import GameSetup, Lineup, game_seed

Decide = Callable[[TableView, str, list[tuple[Named, ...]], tuple[Named, ...]], int]


class _Left(BaseException):
    """Carries a fault of the terminal out through the rules, which are not to blame for it."""


def take_seat(
    setup: GameSetup, lineup: Lineup, seed: int, seat: int, decide: Decide, tell: Callable[[Step], None]
) -> GameLog:
    def at_terminal(work: Callable[..., Any], *arguments: Any) -> Any:
        runner.watchdog.paused = True
        try:
            return work(*arguments)
        except Exception as error:
            raise _Left(KeyboardInterrupt() if isinstance(error, EOFError) else error) from None
        finally:
            runner.watchdog.paused = False

    def person(player: Player, question: str, options: list[Any], about: Any) -> int:
        notice(player, options, about)
        if len(options) == 1:
            return 0
        named = [recorder.name(option) for option in options]
        shown = () if about is None else recorder.name(about)
        return int(at_terminal(decide, recorder.table, question, named, shown))

    with enter(setup) as runner:
        bots = runner.choosers(lineup)
        choosers = [bots[name] or choose_at_random for name in lineup.bots[:-1]]
        choosers.insert(seat - 1, person)
        recorder = Recorder(
            runner.spec.copy(), game_seed(seed, "playtest", 1), choosers, seat, partial(at_terminal, tell)
        )
        try:
            recorder.play()
        except _Left as left:
            raise left.args[0] from None
        except FAULTS as error:
            raise runner.failure(error, recorder.match) from None
    return recorder.story()
