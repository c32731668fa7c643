"""What the rulebook learns by running the rules."""

import re
from collections.abc import Sequence
from functools import cache

from markupsafe import Markup

from designkit.errors import DesignError, place
from designkit.project import Mode
from designkit.rulebooks.edition import Edition, span
from designkit.rulebooks.figures.sizing import FigureSize
from designkit.rulebooks.figures.tabletop import table_figure
from designkit.rulebooks.layout.blocks import Block
from designkit.rulebooks.narration.book_narrator import BookNarrator
from designkit.rulebooks.narration.example import example, interest
from designkit.rulebooks.narration.sentences import is_shared
from designkit.rulebooks.playing_time import PlayingTime
from designkit.simulation import samples
from designkit.simulation.logs.game_log import GameLog

_SEEDS_TRIED = 8
_MOST_TURNS = 40


class SamplePlay:
    def __init__(self, edition: Edition) -> None:
        self._edition, self._project = edition, edition.project
        self._modes = {mode.name: mode for mode in edition.project.modes}
        self.time = PlayingTime(edition)
        self._best_seed = cache(self._find_best_seed)

    def rules(self, mode: Mode) -> Markup:
        """The rules' docstring, as Markdown. It is translated paragraph by paragraph."""
        self._must_have_rules()
        paragraphs = samples.describe(self._project, mode).split("\n\n")
        return Markup("\n\n".join(map(self._edition.words, paragraphs)))

    def minutes_on_cover(self) -> str:
        project, paper = self._project, self._edition.paper_time
        timed = {} if project.rulebook.get("minutes") else {name: paper.minutes(name) for name in self._modes}
        if not any(timed.values()):
            return self.time.on_cover() if project.has_rules else str(project.rulebook.get("minutes", ""))
        untimed = [mode for mode in project.modes if project.has_rules and not timed[mode.name]]
        estimates = re.findall(r"\d+", " ".join(self.time.minutes(mode, mode.players) for mode in untimed))
        return span([*(each for times in timed.values() for each in times), *map(int, estimates)])

    def minutes(self, mode: Mode, tables: Sequence[int]) -> str:
        """`tables` holds one number of players, or the fewest and the most."""
        if timed := self._edition.paper_time.minutes(mode.name, tables if len(tables) == 1 else None):
            return span(timed)
        self._must_have_rules()
        return self.time.minutes(mode, tables)

    def table(
        self,
        mode: Mode,
        players: int,
        seed: int | None,
        narrator: BookNarrator,
        clockwise: bool,
        caption: str,
        size: FigureSize | None,
    ) -> Block:
        log = self._game_log(mode, players, seed, 1)
        return table_figure(narrator, log.table, players, clockwise, caption, size)

    def example(
        self,
        mode: Mode,
        players: int,
        seed: int | None,
        start: int,
        turns: int | None,
        narrator: BookNarrator,
    ) -> Block:
        if turns is None:  # two turns in which everybody acts are as long as a round of single ones
            opening = self._game_log(mode, players, seed, 1).turns[-1:]
            turns = 2 if any(map(is_shared, opening)) else _round(players)
        turns = min(turns, _MOST_TURNS)
        log = self._game_log(mode, players, seed, start + turns)  # one more, to say who is next
        return example(narrator, log, players, start, turns)

    def _game_log(self, mode: Mode, players: int, seed: int | None, turns: int) -> GameLog:
        self._must_have_rules()
        seed = self._best_seed(mode.name, players) if seed is None else seed
        return samples.sample_game(self._project, mode, players, seed, turns=turns)

    def _find_best_seed(self, mode: str, players: int) -> int:
        """Random players are often dull, so the game shown is that of a few whose opening teaches most."""
        openings = [
            self._game_log(self._modes[mode], players, seed, _round(players)) for seed in range(_SEEDS_TRIED)
        ]
        return max(range(_SEEDS_TRIED), key=lambda seed: interest(openings[seed].turns))

    def _must_have_rules(self) -> None:
        if not self._project.has_rules:
            cause = f"this needs the game's rules, and there is no rules.py in {place(self._project.folder)}"
            raise DesignError(cause, remedy="Write one, or put this line inside {% if game.has_rules %}.")


def _round(players: int) -> int:
    """The usual length of an example: once round the table, or twice round a small one."""
    return players if players > 2 else 4
