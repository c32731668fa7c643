"""Games that the learner plays to learn from, and how much better than expected each choice turned out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from designkit.bots.features.encoding import Encoded, EncodedBatch, joined
from designkit.bots.learner import Learner, sample
from designkit.bots.network import Floats, Ints, Pass, log_softmax
from designkit.bots.policy import in_earnest
from designkit.bots.winning import win_share
from designkit.engine import Match, Player, match_of, observe
from designkit.engine.side_by_side import ask
from designkit.engine.sight import notice

MOST_OFFERED = 64  # of more options, the learner trains on a sample, which has the first and the last
OPTIONS_A_DECISION = 24  # a decision with more counts as several, since it costs as much
LEAST_A_GAME = 4  # likewise for the shortest games
FADING = 1.5  # λ is 1 less this over the root of the decisions that a seat makes in a game
LEAST_LAMBDA = 0.6


@dataclass(frozen=True)
class Trajectories:
    """A row for each decision. Pairs of columns are for the win and the margin."""

    decisions: EncodedBatch
    chosen: Ints
    log_chances: Floats  # of the chosen options, when they were chosen
    earnest_log_chances: Floats  # the same after training: a column without mixing, and one with
    leads: Floats
    advantages: Floats
    returns: Floats
    results: Floats  # a row for each seat of each game
    games: int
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
    """A chooser that tries options as often as the network likes them, and keeps what happened."""

    def __init__(self, learner: Learner) -> None:
        self.learner = learner
        self.batches: list[EncodedBatch] = []
        self.outputs: list[tuple[Ints, Floats, Floats, Floats, Floats]] = []
        self.count = self.games = 0
        self.cost = 0.0
        self.playing: defaultdict[Player, list[int]] = defaultdict(list)  # each seat's decisions so far
        self.finished: list[tuple[list[int], float, float]] = []

    def choose(self, player: Player, question: str, options: list[Any], about: Any) -> int:
        notice(player, options, about)
        if len(options) == 1:
            return 0
        learner, match = self.learner, match_of(player)
        offered = few_options(match, len(options))
        if len(offered) < len(options):
            options = [options[index] for index in offered]
        encoded = learner.encoder.encode(question, observe(match, player.seat, options, about))
        number, chosen = ask(
            match, self._choose_all, (encoded, learner.lead(match, player), match.bot_random())
        )
        self.playing[player].append(number)
        return offered[chosen]

    def _choose_all(self, requests: list[tuple[Encoded, float, float]]) -> list[tuple[int, int]]:
        learner = self.learner
        encoded, own_leads, draws = zip(*requests, strict=True)
        self.batches.append(learner.encoder.batch(encoded))
        inputs, leads = learner.inputs(self.batches[-1]), np.array(own_leads, np.float32)
        forward = Pass(learner.network, inputs)
        logs = log_softmax(forward.logits(), inputs.rows, inputs.starts)
        chosen = sample(np.exp(logs), inputs.starts, draws)
        taken = inputs.starts + chosen
        earnest = np.stack([in_earnest(logs, inputs, mixes)[taken] for mixes in (False, True)], axis=1)
        self.outputs.append((chosen, logs[taken], earnest, leads, forward.values(leads)))
        self.count += len(requests)
        return list(enumerate(chosen.tolist(), self.count - len(requests)))

    def finish(self, match: Match) -> None:
        self.games += 1
        self.cost += cost(match)
        for player in match.players:
            share = win_share(player, match.winners, self.learner.policy.traits.cooperative)
            won = 2 * (share - 1 / len(match.players))
            self.finished.append((self.playing.pop(player, []), won, self.learner.lead(match, player)))

    def trajectories(self) -> Trajectories:
        """Generalised advantage estimation (Schulman et al., 2016), along each seat's own decisions."""
        if not self.count:  # nobody had a choice
            none: Any = np.zeros(0)
            return Trajectories(none, none, none, none, none, none, none, none, self.games, self.cost)
        chosen, logs, earnest, leads, values = map(np.concatenate, zip(*self.outputs, strict=True))
        length = self.count / sum(bool(numbers) for numbers, _, _ in self.finished)
        fade = max(LEAST_LAMBDA, 1 - FADING / length**0.5)
        expected = values.tolist()
        returns = expected.copy()
        for numbers, won, margin in self.finished:
            for number in reversed(numbers):
                returns[number] = won, margin
                win_value, margin_value = expected[number]
                won = win_value + fade * (won - win_value)
                margin = margin_value + fade * (margin - margin_value)
        targets = np.array(returns, np.float32)
        results = np.array([result[1:] for result in self.finished])
        return Trajectories(
            joined(self.batches),
            chosen,
            logs,
            earnest,
            leads,
            targets - values,
            targets,
            results,
            self.games,
            self.cost,
        )
