"""The course of one training: what to play next, how fast to learn from it, and when to stop."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from math import inf
from typing import NamedTuple

import numpy as np

from designkit.bots.cycles import Cycles
from designkit.bots.edits import WarmStart
from designkit.bots.effort import Effort
from designkit.bots.features.encoding import EncodedBatch
from designkit.bots.gains import PolicyGain
from designkit.bots.learner import Learner
from designkit.bots.network import MARGIN, WIN, Floats, ForwardPass, Ints, Network
from designkit.bots.optimiser import AdamW
from designkit.bots.policy import Policy, TrainingRecord, is_clear, sharpened
from designkit.bots.ppo import Minibatch, find_gradient
from designkit.bots.rewards import margin_worth
from designkit.bots.self_play import Episode, Rollout, Round, Transitions

FIRST_GAME = 1000  # those before it are the sample's
ROUND = 800, 2400  # decisions, at first and at most; early on, the policy soon outgrows its rollouts
ROUND_GROWTH = 1 / 40  # of the decisions so far
FEWEST_ROUNDS = 30
LANES = 12, 40  # games at once; long games get fewer, since each is played again up to where it paused
MOST_BYTES = 120_000_000  # of inputs, kept between epochs
# Pairs are for the start of training and its end, and those named LONG for a seat with so many decisions.
LONG_GAME = 25
TRACE_DECAY, LONG_TRACE_DECAY = (1.5, 1.5), (1.5, 0.8)  # λ is 1 less this over the root of those decisions
LEAST_LAMBDA = 0.6
MARGIN_SHARE, LONG_MARGIN_SHARE = (2.5, 0.5), (2.5, 1.0)
LOW_MARGIN_SHARE = 0.3, 0.5  # or chasing the score would stamp out another way to win before it is learned
FEW_DECISIONS = 12  # a seat with fewer needs more entropy, or its bluffs go round in circles
MIXING_DECISIONS = 6  # a seat with fewer may go on mixing its play
# With so few decisions a seat, play circles to the end, and the mean of its weights lies near the middle.
AVERAGED_DECISIONS = 2
AVERAGED_FROM, AVERAGED_AFTER = 0.25, 5000  # of the training, and decisions
FEWEST_RESULTS = 40  # with fewer, the margin keeps the worth that it came with

STAGES = 5  # in each, the learner is measured against itself at the start of the stage before
MEASURED = 2  # one minibatch in so many, but all in the last stage
LEAST_GAIN = 0.01  # in wins a game of two; a stage that surely changed less brings training to an end
FEWEST_ENDINGS = 100
COOLING = 0.1  # the share of the training that is then still played, with the learning rate falling

EXPLORING = 0.75  # the share of a warm start in which the edited cards are tried
EXPLORED_BARRIER = 0.06  # for an option with such a card; it is then taken about one time in ten
LONGEST_WARM = 0.7  # of a whole training, if it clearly beats the learner that it started from
EXTENDED_AT = 0.25  # on the schedules


class Updates(NamedTuple):
    clip: float
    epochs: int
    critic_decay: float  # of the advantages' 1 - λ; with less, the values learn from further ahead


# Without chance, bold updates make self-play unstable.
WITH_CHANCE, WITHOUT_CHANCE = Updates(2.0, 3, 0.3), Updates(1.3, 3, 1.0)
ENTROPY_WITHOUT_CHANCE = 0.15, 0.04  # nothing else then brings it to the positions that rivals may choose


class Trainer:
    """Changes a learner's weights in place."""

    def __init__(self, learner: Learner, effort: Effort, seed: int, warm: WarmStart | None = None) -> None:
        before = learner.policy.record
        self.learner, self.by_games = learner, effort.games is not None
        self.part = warm.share if warm else 1.0  # of a whole training
        self.explored = warm.explored if warm else ()
        self.is_checking = warm is not None  # whether the edit has changed how to play
        self.per_game = before.game_cost or learner.policy.traits.decisions
        self.per_seat = self.per_game / learner.players
        self.lengths = deque([(self.per_game, self.per_seat)], maxlen=100)
        self.effort = effort
        self.updates = WITH_CHANCE if learner.policy.traits.chance else WITHOUT_CHANCE
        self.budget = self._allowance()
        self.done = 0.0  # in the budget's unit
        self.progress = 0.0
        self.random = np.random.default_rng(abs(seed))
        self.optimiser = AdamW(learner.network, effort.hyperparameters.weight_decay)
        self.record = TrainingRecord(margin_worth=before.margin_worth, inherited=before.experience)
        self.recent: list[list[Callable[[], Minibatch]]] = []
        self.results: deque[tuple[float, float]] = deque(maxlen=2000)
        self.stand_in = 0.0
        self.stage = 0
        self.along = warm.along if warm else 0.0  # the schedules, from 0 to 1
        self.checkpoints = [self._checkpoint()]
        self.gain, self.sharpening = PolicyGain(), PolicyGain()
        self.cycles = Cycles(learner.encoder.fact_numbers, before.cycling)
        self.weight_sum, self.summed = np.zeros_like(learner.network.weights), 0
        self.pending: list[float] = []
        self.unfinished: list[Episode] = []
        self.next_game = FIRST_GAME
        self.is_ending = False  # once the last round has been handed out
        if warm and self.budget:
            learner.network.soften(warm.softening)

    def next_round(self) -> Round | None:
        unit = self.per_game if self.by_games else 1
        left = (self.budget - self.done - sum(self.pending)) * unit
        size = min(self.record.experience * ROUND_GROWTH, self.budget * unit / FEWEST_ROUNDS)
        work = min(left, float(np.clip(size, *ROUND)))
        lanes = int(np.clip(2 * work / self.per_game, *LANES))
        if self.by_games:  # each is played to its end
            most = max(2, self.budget / FEWEST_ROUNDS)
            games, work = round(min(left / unit, most, max(lanes, work / unit))), inf
        else:
            games = lanes + round(2 * work / self.per_game) if work > ROUND[0] / 2 else 0
        if games < 1:
            self.is_ending = True
            return None
        self.pending.append(games if self.by_games else work)
        new = range(self.next_game, self.next_game + max(0, games - len(self.unfinished)))
        episodes, self.unfinished, self.next_game = [*self.unfinished, *map(Episode, new)], [], new.stop
        decay = self._now(LONG_TRACE_DECAY if self.per_seat > LONG_GAME else TRACE_DECAY)
        gae_lambda = max(LEAST_LAMBDA, 1 - decay / max(1, self.per_seat) ** 0.5)
        return Round(episodes, lanes, work, gae_lambda, 1 - (1 - gae_lambda) * self.updates.critic_decay)

    def policy(self) -> Policy:
        return replace(self.learner.policy, weights=self.learner.network.weights.copy(), record=self.record)

    def result(self) -> Policy:
        """In a short game it goes on mixing its play if that costs next to nothing, since rivals may read it.

        In a long one, the estimate of that cost is too low to go by.
        """
        is_cheap = self.sharpening.size + self.sharpening.error < LEAST_GAIN
        mixes = self.learner.policy.traits.chance and self._is_short and is_cheap
        gain, error = (self.gain.size, self.gain.error) if self.gain.seats else (0.0, 0.0)
        before, cycling = self.learner.policy.record, self.cycles.questions
        if before.still_gaining and not is_clear(abs(gain), error):  # a brief training cannot settle that
            gain, error = before.gain * before.experience / self.record.experience, before.gain_error
        record = replace(
            self.record, gain=gain, gain_error=error, cycling=cycling, saw_few_endings=self._saw_few_endings
        )
        policy = replace(self.policy(), mixes=mixes or bool(cycling), record=record)
        return replace(policy, weights=self.weight_sum / self.summed) if self.summed else policy

    @property
    def _saw_few_endings(self) -> bool:
        before = self.learner.policy.record
        is_new = before.saw_few_endings or not before.experience
        return is_new and not self.by_games and self.record.games < FEWEST_ENDINGS

    @property
    def _is_short(self) -> bool:
        return self.per_game < MIXING_DECISIONS * self.learner.players

    def learn(self, rollout: Rollout) -> None:
        """One epoch over this round, mixed with further epochs over the rounds before it."""
        self._count(rollout)
        if rollout.transitions is None:
            return
        self._weigh_margin()
        traits, played = self.learner.policy.traits, rollout.transitions
        if traits.may_bluff:
            window = self.effort.hyperparameters.rounds_ahead * max(2 * ROUND[0], LANES[0] * self.per_game)
            self.cycles.add(played.decisions, played.actions, window / 2)
        batches = self._minibatches(played)
        self._next_stage()
        self.recent = [batches, *self.recent[: self.updates.epochs - 1]]
        every = [batch for each in self.recent for batch in each]
        entropy = self._now(self.effort.hyperparameters.entropy)
        if not traits.chance:
            entropy = self._now(ENTROPY_WITHOUT_CHANCE)
        elif traits.may_bluff:
            entropy *= max(1, FEW_DECISIONS / max(1, self.per_seat))
        for number in self.random.permutation(len(every)):
            find_gradient(
                self.learner.network, every[number](), entropy, self.updates.clip, self.optimiser.gradient
            )
            self.optimiser.step(self._now(self.effort.hyperparameters.learning_rate))
        del self.recent[self.updates.epochs - 1 :]
        is_late = self.progress > AVERAGED_FROM and self.record.decisions > AVERAGED_AFTER
        if self.summed or (is_late and traits.may_bluff and self.per_seat <= AVERAGED_DECISIONS):
            self.weight_sum += self.learner.network.weights
            self.summed += 1

    def _count(self, rollout: Rollout) -> None:
        self.pending.pop(0)
        self.unfinished += rollout.unfinished
        self.results += rollout.results
        self.lengths += rollout.lengths
        self.per_game, self.per_seat = np.mean(self.lengths, 0).tolist()
        # Better play may make games longer. Where it makes them shorter, there was much to learn.
        if not self.record.stopped_early:
            self.budget = max(self.budget, self._allowance())
        games = len(rollout.lengths)
        step = games if self.by_games else rollout.cost
        part = step / max(step, self.budget - self.done)
        self.progress += (1 - self.progress) * part
        self.along += (1 - self.along) * part
        self.done += step
        count, record = len(rollout.transitions.actions) if rollout.transitions else 0, self.record
        self.record = replace(
            record, games=record.games + games, decisions=record.decisions + count, game_cost=self.per_game
        )

    def _allowance(self) -> float:
        return self.effort.budget(self.per_game, self.learner.policy.traits.weight, self.part)

    def _now(self, ends: tuple[float, float]) -> float:
        return ends[0] + (ends[1] - ends[0]) * self.along

    def _margin_share(self) -> float:
        if not (self.learner.policy.traits.score_decides or self.stand_in):
            return self._now(LOW_MARGIN_SHARE)
        return self._now(LONG_MARGIN_SHARE if self.per_seat > LONG_GAME else MARGIN_SHARE)

    def _weigh_margin(self) -> None:
        if len(self.results) >= FEWEST_RESULTS:
            worth, self.stand_in = margin_worth(self.results, self.record.margin_worth)
            self.record = replace(self.record, margin_worth=worth)

    def _minibatches(self, played: Transitions) -> list[Callable[[], Minibatch]]:
        """Their inputs are kept while there is room, and otherwise made again for each epoch."""
        wins, margins = played.advantages[:, WIN] / 2, self.record.margin_worth * played.advantages[:, MARGIN]
        mixed = wins + self._margin_share() * margins
        known = mixed[played.rows]
        advantages = ((mixed - known.mean()) / max(known.std(), 0.01)).astype(np.float32)
        entropy = self.cycles.least_entropy(played.decisions)

        def minibatch(rows: Ints) -> Minibatch:
            inputs = self.learner.inputs(decisions := played.decisions.take(rows))
            actions, logs = inputs.starts + played.actions[rows], played.log_probs[rows]
            return Minibatch(
                inputs,
                actions,
                logs,
                played.leads[rows],
                advantages[rows],
                played.returns[rows],
                entropy[rows],
                self._barriers(decisions),
            )

        room = MOST_BYTES // self.updates.epochs
        batches: list[Callable[[], Minibatch]] = []
        parts = max(1, round(len(known) / self.effort.hyperparameters.batch))
        for number, rows in enumerate(np.array_split(self.random.permutation(played.rows), parts)):
            make = cache(partial(minibatch, rows)) if room > 0 else partial(minibatch, rows)
            batches.append(make)
            if room > 0:
                room -= make().inputs.options.nbytes + make().inputs.state.nbytes
            if self.stage and (number % MEASURED == 0 or self.stage == STAGES - 1 or self.is_checking):
                self._measure(make(), wins[rows] + self.stand_in * played.advantages[rows, MARGIN])
        return batches

    def _barriers(self, decisions: EncodedBatch) -> Floats:
        """By option. Those of one decision share the weight if many have an edited card."""
        designs = decisions.options[:, : len(self.learner.policy.index.roles)]
        edited = np.isin(designs, self.explored if self.progress < EXPLORING else ()).any(1)
        counts = np.add.reduceat(edited, decisions.sizes.cumsum() - decisions.sizes, dtype=np.float32)
        barriers: Floats = edited * (EXPLORED_BARRIER / np.maximum(counts, 1)).repeat(decisions.sizes)
        return barriers

    def _measure(self, batch: Minibatch, advantages: Floats) -> None:
        inputs, seats = batch.inputs, len(advantages) / max(1, self.per_seat)
        logits, before = (
            ForwardPass(each, inputs).logits() for each in (self.learner.network, self.checkpoints[0])
        )
        now, earlier = (sharpened(each, inputs, mixes=False)[batch.actions] for each in (logits, before))
        self.gain.add(now, earlier, batch.log_probs, advantages, seats)
        if self.progress > 0.6 and self._is_short:
            mixed = sharpened(logits, inputs, mixes=True)[batch.actions]
            self.sharpening.add(now, mixed, batch.log_probs, advantages, seats)

    def _next_stage(self) -> None:
        if self.record.stopped_early or self.stage >= min(STAGES - 1, int(self.progress * STAGES)):
            return
        least = 2 * LEAST_GAIN / max(2, self.learner.players)
        size, error = self.gain.size, self.gain.error
        has_settled = abs(size) + 2 * error < least and not self._saw_few_endings
        if self.is_checking and is_clear(size, error) and not (self.by_games or self.is_ending):
            self.part, self.along, self.is_checking = max(self.part, LONGEST_WARM), EXTENDED_AT, False
            self.budget = max(self.budget, self._allowance())
        elif not self.by_games and self.part == 1 and self.stage > 1 and has_settled:
            self.budget = min(self.budget, self.done + COOLING * self.budget)
            self.record = replace(self.record, stopped_early=True)
            return
        self.stage += 1
        self.checkpoints = [self.checkpoints[0 if self.is_checking else -1], self._checkpoint()]
        if not self.is_checking:
            self.gain = PolicyGain()

    def _checkpoint(self) -> Network:
        return Network(*self.learner.network.widths, self.learner.network.weights.copy())
