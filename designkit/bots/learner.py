"""The learner at the table. It knows of a game only what `observe` shows."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from designkit.bots.features.encoding import Encoded, EncodedBatch, Encoder
from designkit.bots.features.index import FeatureIndex
from designkit.bots.features.inputs import InputMaker
from designkit.bots.features.reading import Reader
from designkit.bots.network import MARGIN, WIN, Floats, ForwardPass, Inputs, Ints, Network, log_softmax
from designkit.bots.policy import Policy, sharpened
from designkit.bots.winning import lead, win_share
from designkit.engine import CardDesign, Match, Player, match_of
from designkit.engine.side_by_side import ask
from designkit.engine.sight import notice

LARGEST_INPUT = 8
MANY_OPTIONS = 200  # such a decision is a batch by itself, which bounds the memory
EPSILON = 1e-4  # a bot that always repeated itself could go round in circles

_kept = threading.local()


class Features:
    """All that turns a game's decisions into the network's inputs."""

    def __init__(self, index: FeatureIndex, designs: Sequence[CardDesign], players: int) -> None:
        self.encoder = Encoder(index, designs, players)
        self.make_inputs = InputMaker(self.encoder)
        self.readers = [Reader(self.encoder, seat) for seat in range(1, players + 1)]


def features_for(index: FeatureIndex, designs: Sequence[CardDesign], players: int) -> Features:
    """Kept from one batch to the next, since they are quick only once they have met a game's names."""
    key = (index, players, [(design.list_id, design.name, design.values) for design in designs])
    kept: list[tuple[object, Features]] = _kept.__dict__.setdefault("features", [])
    for other, features in kept:
        if other == key:
            return features
    kept[:] = [(key, Features(index, designs, players)), *kept[:3]]
    return kept[0][1]


@dataclass(frozen=True)
class Assessment:
    chances: list[float]  # of each option, as in training
    win: float  # the share of the win that the seat expects, from 0 to 1
    worth: float  # the same with a little for the margin, which tells apart games that are all but decided


class Learner:
    def __init__(self, policy: Policy, designs: Sequence[CardDesign], players: int) -> None:
        self.policy, self.players = policy, players
        self.features = features_for(policy.index, designs, players)
        self.encoder = self.features.encoder
        self.network = Network(*policy.widths, policy.weights)

    def choose(self, player: Player, question: str, options: list[Any], about: Any) -> int:
        notice(player, options, about)
        if len(options) == 1:
            return 0
        match = match_of(player)
        request = self.encode(player, question, options, about), match.bot_random()
        if len(options) > MANY_OPTIONS:
            return self._choose_all([request])[0]
        return ask(match, self._choose_all, request)

    def assess(self, player: Player, question: str, options: list[Any], about: Any) -> Assessment:
        """What the learner makes of a decision. It leaves the game as it is."""
        match = match_of(player)
        request = self.encode(player, question, options, about), self.lead(match, player)
        if len(options) > MANY_OPTIONS:
            return self._assess_all([request])[0]
        return ask(match, self._assess_all, request)

    def encode(self, player: Player, question: str, options: list[Any], about: Any) -> Encoded:
        return self.features.readers[player.seat - 1].encode(match_of(player), question, options, about)

    def _choose_all(self, requests: list[tuple[Encoded, float]]) -> list[int]:
        encoded, draws = zip(*requests, strict=True)
        inputs = self.inputs(self.encoder.batch(encoded))
        probs = (
            np.exp(sharpened(ForwardPass(self.network, inputs).logits(), inputs, self.policy.mixes)) + EPSILON
        )
        return sample(probs, inputs.starts, draws).tolist()  # type: ignore[no-any-return]

    def _assess_all(self, requests: list[tuple[Encoded, float]]) -> list[Assessment]:
        encoded, leads = zip(*requests, strict=True)
        inputs = self.inputs(self.encoder.batch(encoded))
        forward = ForwardPass(self.network, inputs)
        chances = np.exp(log_softmax(forward.logits(), inputs.rows, inputs.starts)).tolist()
        values = forward.values(np.array(leads, np.float32))
        wins = (1 / self.players + values[:, WIN] / 2).clip(0, 1)
        starts = inputs.starts.tolist()
        return [
            Assessment(chances[start:end], win, self.worth(win, margin))
            for start, end, win, margin in zip(
                starts, [*starts[1:], None], wins.tolist(), values[:, MARGIN].tolist(), strict=True
            )
        ]

    def final_worth(self, match: Match, player: Player) -> float:
        return self.worth(
            win_share(player, match.winners, self.policy.traits.cooperative), self.lead(match, player)
        )

    def worth(self, win: float, margin: float) -> float:
        return win + 0.5 * self.policy.record.margin_worth * margin

    def inputs(self, decisions: EncodedBatch) -> Inputs:
        inputs, policy = self.features.make_inputs(decisions), self.policy
        np.subtract(inputs.state, policy.state_mean, out=inputs.state)
        for values, scale in zip((inputs.state, inputs.groups, inputs.options), policy.scales, strict=True):
            values *= scale
            values.clip(-LARGEST_INPUT, LARGEST_INPUT, out=values)
        return inputs

    def lead(self, match: Match, player: Player, scores: list[float] | None = None) -> float:
        traits = self.policy.traits
        scaled = lead(match, player, traits.cooperative, scores) / traits.score_scale
        return max(-LARGEST_INPUT, min(LARGEST_INPUT, scaled))


def sample(probs: Floats, starts: Ints, draws: Sequence[float]) -> Ints:
    """One option for each decision, in proportion to the probabilities, by a draw from 0 to 1 for each."""
    running = np.concatenate([[0], probs], dtype=float).cumsum()
    ends = np.append(starts[1:], len(probs))
    before = running[starts]
    chosen: Ints = (
        running.searchsorted(before + draws * (running[ends] - before), "right").clip(starts + 1, ends)
        - 1
        - starts
    )
    return chosen
