"""Wins by skill and by mode, and whether a mode that is called harder is so."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from designkit.analysis.checks.own_bots import own_bots
from designkit.analysis.cooperative.figures import Level, ModeStep, is_lopsided
from designkit.analysis.experiment import Experiment
from designkit.analysis.metrics.scores import Scores
from designkit.analysis.metrics.wins import Wins
from designkit.analysis.stats import FEWEST_GAMES, Effect, normal_limit
from designkit.analysis.summary import Playtest
from designkit.errors import DesignError
from designkit.project import column_key
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.setup import Lineup, make_setup

STAGE = "Playing each difficulty"
GAMES, SLOW_GAMES = 400, 100  # for each bot in each mode
SLOW_BOTS = ("search", "lookahead")
MOST_MODES = 6
CLEAR = 2.5  # standard errors
LEAST_STEP = 0.08  # in wins: a mode that is surely less hard than this is called the same
DIFFICULTIES = (
    "very_easy tutorial intro introductory beginner novice",
    "easy casual",
    "normal standard medium regular",
    "hard difficult advanced veteran",
    "very_hard expert heroic master",
    "nightmare legendary insane impossible",
)


def play_levels(experiment: Experiment, playtest: Playtest) -> dict[tuple[str, str], Tally]:
    """By mode and bot. Another mode's learner trains on from this one's. What fails gets a note."""
    played = " and ".join(playtest.bots)
    named = [bot.strip() for bot in experiment.plan.bots.split(",")] * (playtest.players == 1)
    learner = ["learner"] * Lineup(experiment.bots).learns
    bots = dict.fromkeys(["random", *own_bots(experiment), *named, *playtest.bots, *learner])
    modes = [
        each for each in playtest.project.modes if each.players[0] <= playtest.players <= each.players[1]
    ]
    tallies = {}
    for mode in (each for at, each in enumerate(modes) if at < MOST_MODES or each.name == playtest.mode.name):
        is_own = mode.name == playtest.mode.name
        for bot in bots:
            if is_own and bot == played:
                continue
            count = max(FEWEST_GAMES, experiment.scaled(SLOW_GAMES if bot.startswith(SLOW_BOTS) else GAMES))
            try:
                setup = playtest.setup if is_own else make_setup(playtest.project, mode, playtest.players)
                other = replace(experiment, mode=mode, setup=setup, unchanged=playtest.setup)
                game = experiment if setup.key == playtest.setup.key else other
                tally = game.play(game.lineup((bot,) * playtest.players), range(1, count + 1), STAGE)
            except DesignError as error:
                where = f" in the mode {mode.name}" * (not is_own)
                cause = error.cause.splitlines()[0]
                if not any(f" bot {bot} " in note for note in playtest.evidence.notes):
                    playtest.evidence.notes.append(f"The bot {bot} failed{where}: {cause}")
                continue
            if not is_own and not tally[Wins].cooperative():
                break
            tallies[mode.name, bot] = tally
        if is_own:
            tallies[mode.name, played] = playtest.tally
    return tallies


def level(mode: str, bot: str, tally: Tally) -> Level:
    return Level(mode, bot, tally.games, tally[Wins].win_rate(), tally[Scores].mean(1))


def difficulty_of(mode: str) -> tuple[str, int] | None:
    """The rest of its name, and its rank. None if the name does not say how hard it is."""
    name = f"_{column_key(mode)}_"
    if found := re.search(r"_(?:level|difficulty)_?(\d+)_", name):
        return f"{name.replace(found[0], '_')}#", int(found[1])
    ranks = {word: rank for rank, words in enumerate(DIFFICULTIES) for word in words.split()}
    word = max((word for word in ranks if f"_{word}_" in name), key=len, default=None)
    return (name.replace(f"_{word}_", "_"), ranks[word]) if word else None


def mode_steps(levels: Sequence[Level]) -> Iterator[ModeStep]:
    """Each is judged by the bot that wins most. Where another finds it harder, the mode is not blamed."""
    table = {(each.mode, each.bot): each for each in levels}
    ranked = sorted({(rank, each.mode) for each in levels if (rank := difficulty_of(each.mode))})
    for (low, easier), (high, harder) in pairwise(ranked):
        pairs = [
            (each, table[harder, each.bot])
            for each in levels
            if each.mode == easier and (harder, each.bot) in table
        ]
        if low[0] != high[0] or low == high or not pairs:
            continue
        best = max(pairs, key=lambda pair: (pair[0].bot != "random", pair[0].wins.value + pair[1].wins.value))
        drop = _drop(*best)
        if drop.score > CLEAR:
            yield ModeStep(*best, "harder")
        elif any(_drop(*pair).score > CLEAR for pair in pairs):
            yield ModeStep(*best, "unclear")
        elif drop.score < -CLEAR:
            yield ModeStep(*best, "easier")
        else:
            is_same = drop.estimate.high < LEAST_STEP and not is_lopsided(best[0].wins.value)
            yield ModeStep(*best, "same" if is_same else "unclear")


def _drop(easier: Level, harder: Level) -> Effect:
    first, second = (
        Effect(wins.value, (wins.high - wins.low) / 2 / normal_limit()) for wins in (easier.wins, harder.wins)
    )
    return first.less(second)
