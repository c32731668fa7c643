"""A person in one seat, and bots in the others. The game itself runs in a worker."""

from collections.abc import Callable
from typing import NamedTuple

from designkit.engine import WAIT, Observation, ResumableGame, observe
from designkit.engine.log import Log
from designkit.engine.places import SeenCard
from designkit.engine.resumable import Answerer
from designkit.engine.sight import notice
from designkit.errors import DesignError
from designkit.results import GameEnding
from designkit.simulation.logs.game_log import ending_of
from designkit.simulation.logs.transcript import Transcript
from designkit.simulation.pool import open_pool
from designkit.simulation.runner import FAULTS, Runner, enter
from designkit.simulation.setup import GameSetup, Lineup, game_seed


class _Sitting(NamedTuple):
    game: ResumableGame
    log: Log
    transcript: Transcript
    listed: list[int]  # for each option on the screen, the index that the rules know it by


# What there is to tell; and the number of options that the person now has, or how the game stopped.
_Update = tuple[list[str], int | GameEnding | DesignError]
_sittings: list[_Sitting] = []  # in the worker: the game in play


def take_seat(
    setup: GameSetup,
    lineup: Lineup,
    seed: int,
    seat: int,
    show: Callable[[str], None],
    pick: Callable[[int], int],
) -> GameEnding:
    """`pick` gets the number of options that were shown, and returns the index of one."""
    with open_pool(1) as pool:
        lines, state = pool.run(_start, setup, lineup, seed, seat)
        while True:
            show("\n".join(lines))
            if isinstance(state, DesignError):
                raise state
            if not isinstance(state, int):
                return state
            try:
                index = pick(state)
            except EOFError:
                raise KeyboardInterrupt from None
            lines, state = pool.run(_answer, setup, seat, index)


def _start(setup: GameSetup, lineup: Lineup, seed: int, seat: int) -> _Update:
    with enter(setup) as runner:
        bots = runner.choosers(lineup)
        seats: list[Answerer] = [bots[name] for name in lineup.bots[:-1]]
        seats.insert(seat - 1, WAIT)
        try:
            game = ResumableGame(runner.spec, game_seed(seed, "playtest", 1), seats)
        except FAULTS as error:
            raise runner.failure(error, None) from None
        _sittings[:] = [_Sitting(game, Log(game.match, seat), Transcript(setup.designs, setup.players), [])]
        return _advance(runner, seat, game.start)


def _answer(setup: GameSetup, seat: int, index: int) -> _Update:
    with enter(setup) as runner:
        return _advance(runner, seat, lambda: _sittings[0].game.answer(seat, _sittings[0].listed[index]))


def _advance(runner: Runner, seat: int, move: Callable[[], object]) -> _Update:
    """Make a move, and play on until the person has a real choice."""
    game, log, transcript, listed = _sittings[0]
    try:
        move()
        while question := game.waiting.get(seat):
            notice(question.player, question.options, question.about)
            if len(question.options) > 1:
                seen = observe(game.match, seat, question.options, question.about)
                listed[:] = _listing(seen)
                seen.options = [seen.options[index] for index in listed]
                asked = transcript.question(question.text, seen)
                return transcript.lines(log.take()) + asked, len(question.options)
            game.answer(seat, 0)
    except FAULTS as error:
        return transcript.lines(log.take()), runner.failure(error, game.match)
    ending = ending_of(game.match)
    return transcript.lines(log.take()) + transcript.ending(ending), ending


def _listing(seen: Observation) -> list[int]:
    """The options' indices, with rivals' cards in the order that the seat sees, and not in their true one."""
    rivals = [place for place, pile in seen.piles.items() if pile.owner not in (None, seen.seat)]
    theirs = {
        index: (rivals.index(option.pile), option.position or 0)
        for index, option in enumerate(seen.options)
        if isinstance(option, SeenCard) and option.pile in rivals
    }
    in_order = iter(sorted(theirs, key=theirs.__getitem__))
    return [next(in_order) if index in theirs else index for index in range(len(seen.options))]
