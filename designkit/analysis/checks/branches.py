"""What a strategy gains over the bot that it is laid on, from pairs of games that differ in nothing else.

A game is played once by the bot alone. It is then played on from the first decision at which the strategy
would have differed, with the same cards to come. So most of the luck cancels out, and a strategy that seldom
differs costs little to measure.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import sqrt
from random import Random
from typing import Any, NamedTuple

from designkit.analysis.experiment import Experiment, looks
from designkit.analysis.stats import Effect, Sums
from designkit.bots.winning import win_share
from designkit.engine import Chooser, Match, Player, choose_at_random, match_of
from designkit.engine.sight import notice
from designkit.simulation.batches import even_parts
from designkit.simulation.option_names import option_names
from designkit.simulation.runner import enter
from designkit.simulation.setup import GameSetup, Lineup
from designkit.simulation.strategies import GUESS, OF_OPTIONS, Strategy

SEATS_TRIED = 2  # in each game
BRANCHES_A_TASK = 400
FIRST_LOOK = 40  # games, at least
PLAIN = 4  # standard errors, that are enough at an early look
LONGEST = 4  # times the first game's decisions, after which a strategy that makes a game drag gives way


@dataclass(frozen=True)
class Gain:
    """Over games, each the mean of the seats that were tried in it."""

    gains: Sums = field(default_factory=Sums)
    wins: float = 0  # without the strategy
    applied: float = 0  # games in which it had something to say

    def __add__(self, other: "Gain") -> "Gain":
        return Gain(self.gains + other.gains, self.wins + other.wins, self.applied + other.applied)

    @property
    def effect(self) -> Effect:
        """In wins a game. A few games with no difference do not show that there is none."""
        size, error = self.gains.mean_and_error()
        return Effect(size, sqrt(error**2 + (0.5 / self.gains.count) ** 2))

    @property
    def where_applied(self) -> Effect:
        scale = self.gains.count / max(self.applied, 1e-9)
        return Effect(self.effect.size * scale, self.effect.error * scale)

    @property
    def fair(self) -> float:
        return self.wins / self.gains.count


Gains = dict[Strategy, Gain]


def measure_gains(
    experiment: Experiment,
    lineup: Lineup,
    strategies: Sequence[Strategy],
    count: int,
    stage: str,
    decided: Callable[[Strategy, Gains], bool] | None = None,
) -> Gains:
    """In so many games that nothing else has used. Every seat has the lineup's first bot.

    After a quarter of them, and after half, the strategies that are `decided` are played no more.
    """
    gains, racing = dict.fromkeys(strategies, Gain()), list(strategies)
    for games in looks(experiment.unused_games(count), max(FIRST_LOOK, count // 4) if decided else 0):
        most = min(128, max(8, BRANCHES_A_TASK // (SEATS_TRIED * len(racing))))
        parts = even_parts(games, most)
        tasks = ((experiment.setup, lineup, experiment.plan.seed, part, racing) for part in parts)
        for found in experiment.pool.map(_play_branches, tasks):
            gains |= {strategy: gains[strategy] + gain for strategy, gain in found.items()}
            experiment.progress(stage, gains[racing[0]].gains.count, count)
        if decided and not (racing := [each for each in racing if not decided(each, gains)]):
            break
    return gains


class _Branch(NamedTuple):
    game: int
    seat: int
    strategy: Strategy
    start: int  # the decision at which it differs
    answers: list[int]  # of the first game
    won: float  # in the first game


def _play_branches(
    setup: GameSetup, lineup: Lineup, seed: int, games: range, strategies: Sequence[Strategy]
) -> Gains:
    tried = min(SEATS_TRIED, setup.players)
    cooperative = lineup.policy is not None and lineup.policy.traits.cooperative
    gained = {strategy: dict.fromkeys(games, 0.0) for strategy in strategies}
    applied = dict.fromkeys(strategies, 0)
    wins: list[float] = []
    branches: list[_Branch] = []

    def won_by(seat: int, match: Match) -> float:
        return win_share(match.players[seat - 1], match.winners, cooperative)

    with enter(setup) as runner:
        bot = runner.choosers(lineup)[lineup.bots[0]] or choose_at_random

        def play_first(game: int) -> None:
            seats = [(game * tried + n) % setup.players + 1 for n in range(tried)]
            watcher = _Watcher(_with_paired_luck(bot), strategies, seats)
            match = runner.play(seed, "trial", game, [watcher.choose] * setup.players)
            won = {seat: won_by(seat, match) for seat in seats}
            wins.extend(won.values())
            for (seat, strategy), start in watcher.starts.items():
                applied[strategy] += 1
                if start is not None:
                    branches.append(_Branch(game, seat, strategy, start, match.answers, won[seat]))

        def play_on(branch: _Branch) -> None:
            match = runner.play(seed, "trial", branch.game, [_branch_chooser(branch, bot)] * setup.players)
            gain = won_by(branch.seat, match) - branch.won
            gained[branch.strategy][branch.game] += gain / tried

        runner.each(play_first, games, lineup)
        runner.each(play_on, branches, lineup)
    sums = {s: Sums(len(games), sum(g.values()), sum(x * x for x in g.values())) for s, g in gained.items()}
    return {each: Gain(sums[each], sum(wins) / tried, applied[each] / tried) for each in strategies}


def _with_paired_luck(bot: Chooser) -> Chooser:
    """For one game. The bots' luck starts afresh each turn, so two games that differ a little stay alike."""
    turn = -1

    def choose(player: Player, question: str, options: list[Any], about: Any) -> int:
        nonlocal turn
        if (match := match_of(player)).turns != turn:
            turn = match.turns
            match.bot_random = Random((match.seed << 24) + turn).random
        return bot(player, question, options, about)

    return choose


class _Watcher:
    """Plays one game, and notes where each strategy would first have differed."""

    def __init__(self, bot: Chooser, strategies: Sequence[Strategy], seats: Sequence[int]) -> None:
        self.bot = bot
        self.waiting = {seat: list(strategies) for seat in seats}
        self.starts: dict[tuple[int, Strategy], int | None] = {}  # None: it applied, and agreed

    def choose(self, player: Player, question: str, options: list[Any], about: Any) -> int:
        answer = self.bot(player, question, options, about)
        waiting = self.waiting.get(player.seat, []) if len(options) > 1 else []
        applying = [strategy for strategy in waiting if strategy.applies(question)]
        names = option_names(player, options) if any(each.rule in OF_OPTIONS for each in applying) else None
        for strategy in applying:
            kept = [-1] if strategy.rule == GUESS else strategy.allowed(player, options, names)
            if answer in kept:
                self.starts[player.seat, strategy] = None
            elif kept:
                self.starts[player.seat, strategy] = len(match_of(player).answers)
                waiting.remove(strategy)
        return answer


def _branch_chooser(branch: _Branch, bot: Chooser) -> Chooser:
    own, last = branch.strategy(bot), LONGEST * len(branch.answers) + 50

    def by_seat(player: Player, question: str, options: list[Any], about: Any) -> int:
        follows = player.seat == branch.seat and len(match_of(player).answers) < last
        return (own if follows else bot)(player, question, options, about)

    play_on = _with_paired_luck(by_seat)

    def choose(player: Player, question: str, options: list[Any], about: Any) -> int:
        if (made := len(match_of(player).answers)) < branch.start:
            notice(player, options, about)
            return branch.answers[made]
        return play_on(player, question, options, about)

    return choose
