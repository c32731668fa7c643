"""A person in one seat, and bots in the others."""

from collections.abc import Callable
from typing import Any

from designkit.engine import Player
from designkit.engine.sight import notice
from designkit.lab.narrator import Narrator
from designkit.lab.room import FAULTS, at_random, enter
from designkit.lab.setup import Lineup, Setup, game_seed
from designkit.lab.story import Named, Step, Story, TableView

Decide = Callable[[TableView, str, list[tuple[Named, ...]], tuple[Named, ...]], int]


def take_seat(
    setup: Setup, lineup: Lineup, seed: int, seat: int, decide: Decide, tell: Callable[[Step], None]
) -> Story:
    def person(player: Player, question: str, options: list[Any], about: Any) -> int:
        notice(player, options, about)
        if len(options) == 1:
            return 0
        room.watchdog.paused = True
        try:
            shown = () if about is None else narrator.name(about)
            return decide(narrator.table, question, [narrator.name(option) for option in options], shown)
        except EOFError:
            raise KeyboardInterrupt from None
        finally:
            room.watchdog.paused = False

    with enter(setup) as room:
        bots = room.choosers(lineup)
        choosers = [bots[name] or at_random for name in lineup.bots[:-1]]
        choosers.insert(seat - 1, person)
        narrator = Narrator(room.table.twin(), game_seed(seed, "playtest", 1), choosers, seat, tell)
        try:
            narrator.play()
        except FAULTS as error:
            raise room.failure(error, narrator.match) from None
    return narrator.story()
