"""A person in one seat, and bots in the others."""

from collections.abc import Callable
from functools import partial
from typing import Any

from designkit.engine import Player
from designkit.engine.sight import notice
from designkit.lab.narrator import Narrator
from designkit.lab.room import FAULTS, at_random, enter
from designkit.lab.setup import Lineup, Setup, game_seed
from designkit.lab.story import Named, Step, Story, TableView

Decide = Callable[[TableView, str, list[tuple[Named, ...]], tuple[Named, ...]], int]


class _Left(BaseException):
    """Carries a fault of the terminal out through the rules, which are not to blame for it."""


def take_seat(
    setup: Setup, lineup: Lineup, seed: int, seat: int, decide: Decide, tell: Callable[[Step], None]
) -> Story:
    def at_terminal(work: Callable[..., Any], *arguments: Any) -> Any:
        room.watchdog.paused = True
        try:
            return work(*arguments)
        except Exception as error:
            raise _Left(KeyboardInterrupt() if isinstance(error, EOFError) else error) from None
        finally:
            room.watchdog.paused = False

    def person(player: Player, question: str, options: list[Any], about: Any) -> int:
        notice(player, options, about)
        if len(options) == 1:
            return 0
        named = [narrator.name(option) for option in options]
        shown = () if about is None else narrator.name(about)
        return int(at_terminal(decide, narrator.table, question, named, shown))

    with enter(setup) as room:
        bots = room.choosers(lineup)
        choosers = [bots[name] or at_random for name in lineup.bots[:-1]]
        choosers.insert(seat - 1, person)
        narrator = Narrator(
            room.table.twin(), game_seed(seed, "playtest", 1), choosers, seat, partial(at_terminal, tell)
        )
        try:
            narrator.play()
        except _Left as left:
            raise left.args[0] from None
        except FAULTS as error:
            raise room.failure(error, narrator.match) from None
    return narrator.story()
