"""What the rulebook learns by running the rules."""

from functools import cache

from markupsafe import Markup

from designkit.errors import DesignError, place
from designkit.project import Mode, pick_players
from designkit.rulebooks.edition import Edition, span
from designkit.rulebooks.figures.sizing import FigureSize
from designkit.rulebooks.figures.tabletop import table_figure
from designkit.rulebooks.layout.blocks import Block
from designkit.rulebooks.narration.example import example, interest
from designkit.rulebooks.narration.names import GameNames
from designkit.rulebooks.narration.sentences import is_shared
from designkit.simulation import samples
from designkit.simulation.logs.game_log import GameLog

_SECONDS_PER_TURN = 15  # where the designer gives none
_SEEDS_TRIED = 8
_MOST_TURNS = 40


class SamplePlay:
    def __init__(self, edition: Edition) -> None:
        self._edition, self._project = edition, edition.project
        self._modes = {mode.name: mode for mode in edition.project.modes}
        self._learners = cache(lambda mode: samples.timing_learners(self._project, self._modes[mode]))
        self._mean_turns = cache(self._find_mean_turns)
        self._best_seed = cache(self._find_best_seed)

    def rules(self, mode: Mode) -> Markup:
        """The rules' docstring, as Markdown. It is translated paragraph by paragraph."""
        self._must_have_rules()
        paragraphs = samples.describe(self._project, mode).split("\n\n")
        return Markup("\n\n".join(map(self._edition.words, paragraphs)))

    def minutes(self, mode: Mode, players: int) -> int:
        """The length of a game, rounded as on a box."""
        self._must_have_rules()
        seconds = self._project.rulebook.get("seconds_per_turn", _SECONDS_PER_TURN)
        minutes = self._mean_turns(mode.name, players) * seconds / 60
        return int(max(1, round(minutes)) if minutes < 7.5 else 5 * round(minutes / 5))

    def box_time(self) -> str:
        """From the shortest to the longest way to play, or nothing where the bots seldom finish."""
        if given := self._project.rulebook.get("minutes"):
            return str(given)
        times = []
        for mode in self._modes.values():
            for players in dict.fromkeys(mode.players):
                try:
                    if self._mean_turns(mode.name, players) > 0.7 * self._project.turn_limit:
                        return ""
                except DesignError as error:
                    self._mean_turns(mode.name, pick_players(mode))  # rules that never run are an error
                    self._edition.warn(
                        f"With {players} players the rules fail, so the cover gives no playing time. {error}"
                    )
                    return ""
                times.append(self.minutes(mode, players))
        return span(times)

    def table(
        self,
        mode: Mode,
        players: int,
        seed: int | None,
        names: GameNames,
        clockwise: bool,
        caption: str,
        size: FigureSize | None,
    ) -> Block:
        log = self._game_log(mode, players, seed, 1)
        return table_figure(names, log.table, players, clockwise, caption, size)

    def example(
        self, mode: Mode, players: int, seed: int | None, start: int, turns: int | None, names: GameNames
    ) -> Block:
        if turns is None:  # two turns in which everybody acts are as long as a round of single ones
            opening = self._game_log(mode, players, seed, 1).turns[-1:]
            turns = 2 if any(map(is_shared, opening)) else _round(players)
        turns = min(turns, _MOST_TURNS)
        log = self._game_log(mode, players, seed, start + turns)  # one more, to say who is next
        return example(names, log, players, start, turns)

    def _game_log(self, mode: Mode, players: int, seed: int | None, turns: int) -> GameLog:
        self._must_have_rules()
        seed = self._best_seed(mode.name, players) if seed is None else seed
        return samples.sample_game(self._project, mode, players, seed, turns=turns)

    def _find_mean_turns(self, mode: str, players: int) -> float:
        return samples.mean_turns(self._project, self._modes[mode], players, lambda: self._learners(mode))

    def _find_best_seed(self, mode: str, players: int) -> int:
        """Random players are often dull, so the game shown is that of a few whose opening teaches most."""
        openings = [
            self._game_log(self._modes[mode], players, seed, _round(players)) for seed in range(_SEEDS_TRIED)
        ]
        return max(range(_SEEDS_TRIED), key=lambda seed: interest(openings[seed].turns))

    def _must_have_rules(self) -> None:
        if not self._project.rules_path:
            cause = f"this needs the game's rules, and there is no rules.py in {place(self._project.folder)}"
            raise DesignError(cause, remedy="Write one, or put this line inside {% if game.has_rules %}.")


def _round(players: int) -> int:
    """The usual length of an example: once round the table, or twice round a small one."""
    return players if players > 2 else 4
