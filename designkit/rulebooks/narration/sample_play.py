"""What the rulebook learns by running the rules."""

from functools import cache

from markupsafe import Markup

from designkit.project import Mode
from designkit.rulebooks.edition import Edition
from designkit.rulebooks.layout.blocks import Block
from designkit.rulebooks.narration.book_narrator import BookNarrator
from designkit.rulebooks.narration.example import example, interest
from designkit.rulebooks.narration.sentences import is_shared
from designkit.simulation import samples
from designkit.simulation.logs.game_log import GameLog
from designkit.simulation.setup import make_setup

_SEEDS_TRIED = 8
_MOST_TURNS = 40


class SamplePlay:
    def __init__(self, edition: Edition) -> None:
        self._edition, self._project = edition, edition.project
        self._modes = {mode.name: mode for mode in edition.project.modes}
        self._setup = cache(lambda mode, players: make_setup(self._project, self._modes[mode], players))
        self._best_seed = cache(self._find_best_seed)

    def rules(self, mode: Mode) -> Markup:
        """The rules' docstring, as Markdown. It is translated paragraph by paragraph."""
        self._edition.must_have_rules()
        paragraphs = samples.describe(self._project, mode).split("\n\n")
        return Markup("\n\n".join(map(self._edition.words, paragraphs)))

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
            opening = self.game_log(mode, players, seed, 1).turns[-1:]
            turns = 2 if any(map(is_shared, opening)) else _round(players)
        turns = min(turns, _MOST_TURNS)
        log = self.game_log(mode, players, seed, start + turns)  # one more, to say who is next
        return example(narrator, log, players, start, turns)

    def game_log(self, mode: Mode, players: int, seed: int | None, turns: int) -> GameLog:
        self._edition.must_have_rules()
        seed = self._best_seed(mode.name, players) if seed is None else seed
        return samples.sample_game(self._setup(mode.name, players), mode, seed, turns)

    def _find_best_seed(self, mode: str, players: int) -> int:
        """Random players are often dull, so the game shown is that of a few whose opening teaches most."""
        openings = [
            self.game_log(self._modes[mode], players, seed, _round(players)) for seed in range(_SEEDS_TRIED)
        ]
        return max(range(_SEEDS_TRIED), key=lambda seed: interest(openings[seed].turns))


def _round(players: int) -> int:
    """The usual length of an example: once round the table, or twice round a small one."""
    return players if players > 2 else 4
