"""Rollouts: games that the learner plays to learn from, and how much better than expected each choice was.

A round ends when its work is done, in mid-game, so that batches stay full and long games cannot hold it up.
An unfinished game is its number and its answers, from which any worker takes it up in a later round.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from designkit.bots.features.encoding import Encoded, EncodedBatch, joined
from designkit.bots.learner import Learner, sample
from designkit.bots.network import Floats, ForwardPass, Ints, log_softmax
from designkit.bots.rewards import win_reward
from designkit.bots.winning import scores_now
from designkit.engine import Chooser, Match, Player, choose_at_random, match_of
from designkit.engine.imagining import stop
from designkit.engine.side_by_side import ask
from designkit.engine.sight import notice

MOST_OFFERED = 64  # of more options, the learner trains on a sample, which has the first and the last
OPTIONS_A_DECISION = 24  # a decision with more counts as several, since it costs as much
LEAST_A_GAME = 4  # likewise for the shortest games
REPLAY_COST = 0.1  # of a decision, for each answer that is given again


class Episode(NamedTuple):
    game: int
    answers: Sequence[int] = ()
    cost: float = 0.0


class Round(NamedTuple):
    episodes: list[Episode]
    lanes: int  # how many are played at once
    work: float  # in decisions
    gae_lambda: float  # for the advantages
    critic_lambda: float  # for the values' targets


@dataclass(frozen=True)
class Transitions:
    """A row for each decision. Pairs of columns are for the win and the margin."""

    decisions: EncodedBatch
    rows: Ints  # those whose outcome was seen, and so can be learned from
    actions: Ints
    log_probs: Floats
    leads: Floats
    advantages: Floats
    returns: Floats


@dataclass(frozen=True)
class Rollout:
    transitions: Transitions | None  # None if nobody had a choice
    results: list[tuple[float, float]]  # the win and the margin, for each seat of each finished game
    lengths: list[tuple[float, float]]  # each finished game's cost, and its decisions for one seat
    unfinished: list[Episode]
    cost: float


def few_options(match: Match, count: int) -> Sequence[int]:
    if count <= MOST_OFFERED:
        return range(count)
    return sorted({0, count - 1, *(int(match.bot_random() * count) for _ in range(MOST_OFFERED - 2))})


def cost(match: Match) -> float:
    """How many decisions a game counts for."""
    counts = match.option_counts
    real = sum(max(1, min(count, MOST_OFFERED) / OPTIONS_A_DECISION) for count in counts if count > 1)
    return max(real, LEAST_A_GAME, len(counts) / 4, match.turns / 4)


class SelfPlay:
    """One round. Its chooser samples from the policy, and keeps what happened."""

    def __init__(self, learner: Learner, plan: Round) -> None:
        self.learner, self.plan, self.work_left = learner, plan, plan.work
        self.waiting = plan.episodes[::-1]
        self.batches: list[EncodedBatch] = []
        self.outputs: list[tuple[Ints, Floats, Floats, Floats]] = []
        self.count = 0
        self.cost = 0.0
        self.playing: defaultdict[Player, list[int]] = defaultdict(list)  # each seat's decisions so far
        self.trajectories: list[
            tuple[list[int], Sequence[float]]
        ] = []  # a seat's decisions, and what followed
        self.cut_short: list[list[int]] = []
        self.results: list[tuple[float, float]] = []
        self.lengths: list[tuple[float, float]] = []
        self.shared_scores: dict[tuple[Match, int], list[float]] = {}
        self.paused: set[Match] = set()
        self.unfinished: list[Episode] = []

    def next_episode(self) -> Episode | None:
        return self.waiting.pop() if self.waiting and self.work_left > 0 else None

    def seat(self, chooser: Chooser | None, episode: Episode) -> Chooser:
        """Gives the episode's answers again, then lets the chooser play, and pauses when the round ends."""
        answers, known, play = episode.answers, len(episode.answers), chooser or choose_at_random

        def choose(player: Player, question: str, options: list[Any], about: Any) -> int:
            match = match_of(player)
            if (made := len(match.answers)) < known:
                notice(player, options, about)
                match.bot_random()
                return answers[made]
            if self.work_left <= 0:
                self.paused.add(match)
                stop(match)
            return play(player, question, options, about)

        return choose

    def choose(self, player: Player, question: str, options: list[Any], about: Any) -> int:
        notice(player, options, about)
        if len(options) == 1:
            return 0
        learner, match = self.learner, match_of(player)
        offered = few_options(match, len(options))
        if len(offered) < len(options):
            options = [options[index] for index in offered]
        self.work_left -= max(1, len(options) / OPTIONS_A_DECISION)
        encoded = learner.encode(player, question, options, about)
        lead = learner.lead(match, player, self._scores(match))
        number, action = ask(match, self._choose_all, (encoded, lead, match.bot_random()))
        self.playing[player].append(number)
        return offered[action]

    def _scores(self, match: Match) -> list[float]:
        """Players who choose at once share one scoring."""
        if len(match.answers) not in match.together:
            return scores_now(match)
        if (key := (match, len(match.together))) not in self.shared_scores:
            self.shared_scores[key] = scores_now(match)
        return self.shared_scores[key]

    def _choose_all(self, requests: list[tuple[Encoded, float, float]]) -> list[tuple[int, int]]:
        learner = self.learner
        encoded, own_leads, draws = zip(*requests, strict=True)
        self.batches.append(learner.encoder.batch(encoded))
        inputs, leads = learner.inputs(self.batches[-1]), np.array(own_leads, np.float32)
        forward = ForwardPass(learner.network, inputs)
        log_probs = log_softmax(forward.logits(), inputs.rows, inputs.starts)
        actions = sample(np.exp(log_probs), inputs.starts, draws)
        self.outputs.append((actions, log_probs[inputs.starts + actions], leads, forward.values(leads)))
        self.count += len(requests)
        return list(enumerate(actions.tolist(), self.count - len(requests)))

    def finish(self, episode: Episode, match: Match) -> None:
        whole, cooperative = cost(match), self.learner.policy.traits.cooperative
        self.cost += whole - episode.cost + REPLAY_COST * len(episode.answers)
        seats = [self.playing.pop(player, []) for player in match.players]
        if match in self.paused:
            self.unfinished.append(Episode(episode.game, match.answers, whole))
            self.cut_short += filter(None, seats)
            return
        choices = len(match.option_counts) - match.option_counts.count(1)
        self.lengths.append((whole, choices / len(seats)))
        results = [
            (win_reward(match, each, cooperative), self.learner.lead(match, each)) for each in match.players
        ]
        self.results += results
        self.trajectories += zip(seats, results, strict=True)

    def rollout(self) -> Rollout:
        unfinished = self.unfinished + self.waiting[::-1]
        return Rollout(self._transitions(), self.results, self.lengths, unfinished, self.cost)

    def _transitions(self) -> Transitions | None:
        """Generalised advantage estimation (Schulman et al., 2016), along each seat's own decisions."""
        if not self.count:
            return None
        actions, log_probs, leads, values = map(np.concatenate, zip(*self.outputs, strict=True))
        # In a paused game, the value at a seat's last decision stands for the rest.
        self.trajectories += [(numbers[:-1], values[numbers[-1]].tolist()) for numbers in self.cut_short]
        if not (rows := [number for numbers, _ in self.trajectories for number in numbers]):
            return None
        advantages = self._returns(values, self.plan.gae_lambda) - values
        returns = self._returns(values, self.plan.critic_lambda)
        return Transitions(
            joined(self.batches), np.array(rows), actions, log_probs, leads, advantages, returns
        )

    def _returns(self, values: Floats, gae_lambda: float) -> Floats:
        expected = values.tolist()
        returns = expected.copy()
        for numbers, (won, margin) in self.trajectories:
            for number in reversed(numbers):
                returns[number] = won, margin
                win_value, margin_value = expected[number]
                won = win_value + gae_lambda * (won - win_value)
                margin = margin_value + gae_lambda * (margin - margin_value)
        return np.array(returns, np.float32)
