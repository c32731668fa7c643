"""How long the game takes to play, for the cover and for `minutes()`."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import chain

from designkit.errors import DesignError
from designkit.project import Mode, pick_players
from designkit.rulebooks.edition import Edition, span
from designkit.rulebooks.paper_time import box_minutes
from designkit.simulation import samples
from designkit.simulation.setup import Lineup

_SECONDS_PER_TURN = 15  # where the designer gives none
_NOT_YET = (
    "The playing time is left out until a bot has learnt the game. "
    "`designkit rulebook` waits for that; or give the time yourself, as minutes under [rulebook]."
)


class _WouldTrain(Exception):
    """No learner is in the cache, and the edition may not wait for one."""


class PlayingTime:
    def __init__(self, edition: Edition) -> None:
        self._edition, self._project = edition, edition.project
        self._modes = {mode.name: mode for mode in edition.project.modes}
        self._seconds = edition.project.rulebook.get("seconds_per_turn", _SECONDS_PER_TURN)
        self._learners, self._mean_turns = cache(self._find_learners), cache(self._find_mean_turns)

    def minutes(self, mode: Mode, tables: Sequence[int]) -> str:
        """`tables` holds one number of players, or the fewest and the most."""
        if timed := self._edition.paper_time.minutes(mode.name, tables if len(tables) == 1 else None):
            return span(timed)
        self._edition.must_have_rules()
        return span(times) if (times := self._estimates(mode, tables)) else "…"

    def on_cover(self) -> str:
        """From the shortest to the longest way to play. Games on paper go before the bots'."""
        project = self._project
        if given := project.rulebook.get("minutes"):
            return str(given)
        timed = {name: self._edition.paper_time.minutes(name) for name in self._modes}
        if not any(timed.values()):
            return self._by_bots_alone() if project.has_rules else ""
        # An estimate goes at another pace than people do, and could make a longer mode the shortest.
        if untimed := [name for name, times in timed.items() if not times]:
            note = f"The cover's time leaves out what was not timed on paper: {', '.join(untimed)}."
            self._edition.paper_time.notes[note] = None
        return span([*chain(*timed.values())])

    def _estimates(self, mode: Mode, tables: Sequence[int]) -> list[int]:
        turns = [self._mean_turns(mode.name, players) for players in tables]
        return [] if None in turns else [self._rounded(each or 0) for each in turns]

    def _by_bots_alone(self) -> str:
        """Nothing where they seldom finish."""
        times = []
        for mode in self._modes.values():
            for players in dict.fromkeys(mode.players):
                try:
                    turns = self._mean_turns(mode.name, players)
                except DesignError as error:
                    self._mean_turns(mode.name, pick_players(mode))  # rules that never run are an error
                    self._edition.warn(
                        f"With {players} players the rules fail, so the cover gives no playing time. {error}"
                    )
                    return ""
                if turns is None or turns > 0.7 * self._project.turn_limit:
                    return ""
                times.append(self._rounded(turns))
        note = (
            f"The playing time, {span(times)} min, is an estimate from bots' games at {self._seconds:g} "
            "seconds a turn. Time a game on paper, or give minutes under [rulebook]."
        )
        self._edition.paper_time.notes[note] = None
        return span(times)

    def _rounded(self, turns: float) -> int:
        return box_minutes(turns * self._seconds / 60)

    def _find_mean_turns(self, mode: str, players: int) -> float | None:
        try:
            return samples.mean_turns(
                self._project, self._modes[mode], players, partial(self._learners, mode)
            )
        except _WouldTrain:
            self._edition.lacks_time = True
            self._edition.warn(_NOT_YET)
            return None

    def _find_learners(self, mode: str, players: int) -> Lineup:
        def training(done: int, total: int) -> None:
            if not self._edition.may_train:
                raise _WouldTrain

        return samples.timing_learners(self._project, self._modes[mode], players, training)
