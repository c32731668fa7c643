"""Every different way in which the rules fail, so that one round of mending can deal with them all."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from designkit.engine import Match, Player
from designkit.simulation.rules.watchdog import Stuck
from designkit.simulation.runner import FAULTS, Runner

MOST_TOLD = 10
MOST_TURNS = 150  # of a game that goes on after a failure


@dataclass
class Failure:
    text: str
    card: str  # that was being played, if any
    games: int = 0  # that it stopped; none if it was met only after another failure


class _Enough(BaseException):
    """The game has gone on for long enough."""


class Failures:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._found: dict[tuple[type, str], Failure] = {}

    def note(self, error: BaseException, match: Match | None = None, card: str = "") -> Failure:
        """One kind of error at one line is one failure. Given its match, it tells the last moves."""
        key = type(error), str(self._runner.failure(error, None).place)
        if key not in self._found:
            self._found[key] = Failure(str(self._runner.failure(error, match)), card)
        return self._found[key]

    def look_behind(self, matches: Iterable[Match]) -> None:
        """Find those that earlier failures hide: after each, go on with the next turn, and ask the scores."""
        for match in matches:
            try:
                with suppress(_Enough):
                    while self._play_on(match):
                        pass
                if not match.turns:
                    return  # there is no table to play at
                match.game.score(match.players[0])
            except FAULTS as error:
                self.note(error)
                if isinstance(error, Stuck):
                    return

    def _play_on(self, match: Match) -> bool:
        """Up to the next failure. Returns whether there are more turns to play."""
        began = match.turns

        def before_turn(player: Player) -> None:
            if match.turns > MOST_TURNS:
                raise _Enough

        try:
            match.play(before_turn, resumed=bool(began))
        except (Exception, SystemExit) as error:
            self.note(error)
            return match.turns > began
        return False

    def found(self) -> list[Failure]:
        return sorted(self._found.values(), key=lambda each: -each.games)


def describe(failures: Sequence[Failure], games: int) -> str:
    """A paragraph for each."""
    paragraphs = [f"{_heading(each, games)}\n{each.text}" for each in failures[:MOST_TOLD]]
    if len(failures) > 1:
        shown = f" These are the first {MOST_TOLD}." if len(failures) > MOST_TOLD else ""
        paragraphs.insert(0, f"The rules fail in {len(failures)} different ways.{shown}")
    return "\n\n".join(paragraphs)


def _heading(failure: Failure, games: int) -> str:
    if not failure.games:
        return "This was met only by playing on after another failure, so it may follow from that one."
    card = failure.card and f", while {failure.card} was being played"
    return f"The rules failed in {failure.games} of {games} games{card}."
