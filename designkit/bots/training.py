"""The course of one training: what to play next, how fast to learn from it, and when to stop."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np

from designkit.bots.effort import Effort
from designkit.bots.gains import PolicyGain
from designkit.bots.learner import Learner
from designkit.bots.network import MARGIN, WIN, Floats, Ints, Network, Pass
from designkit.bots.optimiser import Optimiser
from designkit.bots.policy import Policy, TrainingRecord, in_earnest, is_clear
from designkit.bots.ppo import Minibatch, find_gradient
from designkit.bots.self_play import Trajectories

ROUND = 2500  # decisions
LARGEST_ROUND = 6000
FEWEST_GAMES = 16  # in a round, since few games side by side play slowly
FEWEST_ROUNDS = 30
PASSES = 3
MOST_BYTES = 150_000_000  # of inputs, kept between passes
MARGIN_SHARE = 2.5, 0.5  # at the start of training, and at its end
FEW_DECISIONS = 12  # a seat with fewer needs more entropy, or its bluffs go round in circles
MIXING_DECISIONS = 6  # likewise for a seat
USUAL_SPREAD = 0.6  # of the reward for a win; one game won in ten gives this much
STAND_IN = 0.3  # wins, for a standard deviation of the margin

STAGES = 5  # in each, the learner is measured against itself at the start of the stage before
LEAST_GAIN = 0.01  # in wins a game of two; a stage that surely gained less brings training to an end
COOLING = 0.1  # the share of the training that is then still played, with the step falling to its last
RESUMED_AT = 0.5  # how far along the schedules a variant starts


class Trainer:
    """Changes a learner's weights in place."""

    def __init__(self, learner: Learner, effort: Effort, seed: int, resumed: bool) -> None:
        self.learner, self.by_games, self.resumed = learner, effort.games is not None, resumed
        self.per_game = learner.policy.traits.decisions
        self.effort, self.budget = effort, effort.budget(self.per_game, resumed)
        self.done = 0.0  # in the budget's unit
        self.progress = 0.0
        self.random = np.random.default_rng(abs(seed))
        self.optimiser = Optimiser(learner.network, effort.hyperparameters.decay)
        self.record = TrainingRecord(margin_worth=learner.policy.record.margin_worth)
        self.recent: list[list[Callable[[], Minibatch]]] = []
        self.results = np.zeros((0, 2))  # of the latest games
        self.stand_in = 0.0
        self.stage = 0
        self.checkpoints = [self._checkpoint()]
        self.gain, self.sharpening = PolicyGain(), PolicyGain()
        self.pending: list[float] = []

    def next_games(self) -> int:
        """How many games the next round has; 0 at the end."""
        unit = 1 if self.by_games else self.per_game
        left = (self.budget - self.done - sum(self.pending)) / unit
        most = min(LARGEST_ROUND / self.per_game, self.budget / unit / FEWEST_ROUNDS)
        games = min(round(left), max(2, round(min(most, max(FEWEST_GAMES, ROUND / self.per_game)))))
        self.pending.append(games * unit)
        return max(0, games)

    def policy(self) -> Policy:
        return replace(self.learner.policy, weights=self.learner.network.weights.copy(), record=self.record)

    def result(self) -> Policy:
        """In a short game it goes on mixing its play if that costs next to nothing, since rivals may read it.

        In a long one, the estimate of that cost is too low to go by.
        """
        is_cheap = self.sharpening.size + self.sharpening.error < LEAST_GAIN
        is_short = self.per_game < MIXING_DECISIONS * self.learner.players
        mixes = self.learner.policy.traits.chance and is_short and is_cheap
        gain = (self.gain.size, self.gain.error) if self.gain.seats else (0.0, 0.0)
        self.record = replace(self.record, gain=gain[0], gain_error=gain[1])
        return replace(self.policy(), mixes=mixes)

    def learn(self, played: Trajectories) -> None:
        """One pass over this round, mixed with further passes over the rounds before it."""
        self.pending.pop(0)
        self.per_game = (self.per_game + played.cost / played.games) / 2
        if not self.record.stopped_early:  # better play may make games longer
            self.budget = max(self.budget, self.effort.budget(self.per_game, self.resumed))
        step = played.games if self.by_games else played.cost
        self.progress += (1 - self.progress) * step / max(step, self.budget - self.done)
        self.done += step
        count = len(played.chosen)
        record = self.record
        self.record = replace(record, games=record.games + played.games, decisions=record.decisions + count)
        if not count:
            return
        self._weigh_margin(played)
        batches = self._minibatches(played)
        self._next_stage()
        self.recent = [batches, *self.recent[: PASSES - 1]]
        every = [batch for each in self.recent for batch in each]
        entropy, traits = self._now(self.effort.hyperparameters.entropy), self.learner.policy.traits
        if traits.chance and not traits.cooperative:
            entropy *= max(1, FEW_DECISIONS * len(played.results) / count)
        for number in self.random.permutation(len(every)):
            find_gradient(self.learner.network, every[number](), entropy, self.optimiser.gradient)
            self.optimiser.step(self._now(self.effort.hyperparameters.step))

    def _now(self, ends: tuple[float, float]) -> float:
        along = RESUMED_AT + (1 - RESUMED_AT) * self.progress if self.resumed else self.progress
        return ends[0] + (ends[1] - ends[0]) * along

    def _weigh_margin(self, played: Trajectories) -> None:
        """The reward is the win. The margin adds to it only as far as it has been seen to go with winning."""
        self.results = np.vstack([self.results, played.results])[-2000:]
        centred = self.results - self.results.mean(0)
        win, margin = centred.std(0)
        spread = max(margin, 1e-6)
        worth = float((centred[:, WIN] * centred[:, MARGIN]).mean() / spread**2 / 2)
        # While hardly anybody wins, or all do, the margin stands in for the win.
        way = np.sign(worth or self.record.margin_worth or 1) * (margin > 1e-6)
        self.stand_in = float(way * max(0, 1 - win / USUAL_SPREAD) * STAND_IN / spread)
        self.record = replace(self.record, margin_worth=worth + self.stand_in)

    def _minibatches(self, played: Trajectories) -> list[Callable[[], Minibatch]]:
        """Their inputs are kept while there is room, and otherwise made again for each pass."""
        wins, margins = played.advantages[:, WIN] / 2, self.record.margin_worth * played.advantages[:, MARGIN]
        mixed = wins + self._now(MARGIN_SHARE) * margins
        advantages = ((mixed - mixed.mean()) / max(mixed.std(), 0.01)).astype(np.float32)

        def minibatch(rows: Ints) -> Minibatch:
            inputs = self.learner.inputs(played.decisions.take(rows))
            chosen, logs = inputs.starts + played.chosen[rows], played.log_chances[rows]
            return Minibatch(inputs, chosen, logs, played.leads[rows], advantages[rows], played.returns[rows])

        count, room = len(advantages), MOST_BYTES // PASSES
        batches: list[Callable[[], Minibatch]] = []
        parts = max(1, round(count / self.effort.hyperparameters.batch))
        for rows in np.array_split(self.random.permutation(count), parts):
            make = cache(partial(minibatch, rows)) if room > 0 else partial(minibatch, rows)
            batches.append(make)
            if room > 0:
                room -= make().inputs.options.nbytes + make().inputs.state.nbytes
            if self.stage:
                self._measure(
                    make(), played, rows, wins[rows] + self.stand_in * played.advantages[rows, MARGIN]
                )
        return batches

    def _measure(self, batch: Minibatch, played: Trajectories, rows: Ints, advantages: Floats) -> None:
        inputs, seats = batch.inputs, len(played.results) * len(rows) / len(played.chosen)
        now, mixed = played.earnest_log_chances[rows].T
        earlier = in_earnest(Pass(self.checkpoints[0], inputs).logits(), inputs, mixes=False)[batch.chosen]
        self.gain.add(now, earlier, batch.log_chances, advantages, seats)
        if self.progress > 0.6:
            self.sharpening.add(now, mixed, batch.log_chances, advantages, seats)

    def _next_stage(self) -> None:
        if self.record.stopped_early or self.stage >= min(STAGES - 1, int(self.progress * STAGES)):
            return
        least = 2 * LEAST_GAIN / max(2, self.learner.players)
        size, error = self.gain.size, self.gain.error
        has_settled = size + 2 * error < least and not is_clear(-size, error)
        if not self.by_games and self.stage > 1 and has_settled:
            self.budget = min(self.budget, self.done + COOLING * self.budget)
            self.record = replace(self.record, stopped_early=True)
        else:
            self.stage += 1
            self.checkpoints = [self.checkpoints[-1], self._checkpoint()]
            self.gain = PolicyGain()

    def _checkpoint(self) -> Network:
        return Network(*self.learner.network.widths, self.learner.network.weights.copy())
