"""Many games at once in one thread, so that a bot can answer all their questions in one batch."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from greenlet import getcurrent, greenlet

from designkit.engine.game import GameOver
from designkit.engine.match import GameSpec, Match

T = TypeVar("T")
R = TypeVar("R")

# A turn with more questions may never end. It then runs without a pause, so that it can be seen to be stuck.
MOST_PAUSES = 300


class _Lane(greenlet):  # type: ignore[misc]
    """Plays one game after another, on cards of its own."""

    spec: GameSpec
    turn: object = None
    pauses = 0


def side_by_side(work: Callable[[T], object], jobs: Iterable[T], specs: Sequence[GameSpec]) -> None:
    """Do the work for each job, as many at once as there are specs. It must play on `current_spec`.

    The work pauses only in `ask`, and the order of events is always the same.
    """
    waiting = iter(jobs)
    lanes = [_Lane(_work_through) for _ in specs]
    try:
        paused = []
        for lane, spec in zip(lanes, specs, strict=True):
            lane.spec = spec
            if asked := lane.switch(work, waiting):
                paused.append((lane, *asked))
        while paused:
            server = paused[0][1]
            served = [entry for entry in paused if entry[1] == server]
            paused = [entry for entry in paused if entry[1] != server] if len(served) < len(paused) else []
            for (lane, _, _), answer in zip(served, server([entry[2] for entry in served]), strict=True):
                if asked := lane.switch(answer):
                    paused.append((lane, *asked))
    finally:
        for lane in filter(None, lanes):  # left in mid-game by an error in another
            lane.spec.match.over = True
            with suppress(Exception, GameOver):
                lane.throw()


def _work_through(work: Callable[[T], object], jobs: Iterator[T]) -> None:
    for job in jobs:
        work(job)


def current_spec(default: GameSpec) -> GameSpec:
    lane = getcurrent()
    return lane.spec if isinstance(lane, _Lane) else default


def ask(match: Match, server: Callable[[list[T]], Sequence[R]], request: T) -> R:
    """The server's answer to one request. Among games side by side, it waits for the others' requests."""
    lane: Any = getcurrent()
    if lane.__class__ is _Lane:
        if match.spec is lane.spec:  # not an imagined game
            turn = match, match.turns
            lane.pauses = lane.pauses + 1 if turn == lane.turn else 0
            lane.turn = turn
        if lane.pauses < MOST_PAUSES:
            return lane.parent.switch((server, request))  # type: ignore[no-any-return]
    return server([request])[0]
