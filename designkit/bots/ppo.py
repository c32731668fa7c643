"""The loss of proximal policy optimisation (Schulman et al., 2017), and its gradient."""

from dataclasses import dataclass

import numpy as np

from designkit.bots.network import Floats, Inputs, Ints, Network, Pass, log_softmax

CLIP = 1.3  # a chance is not pushed further than this factor from what it was in play
VALUE_SHARE = 1.0
LARGEST_ERROR = 2  # of a value; beyond it the loss grows no faster


@dataclass(frozen=True)
class Minibatch:
    inputs: Inputs
    chosen: Ints  # among all the batch's options
    log_chances: Floats  # of the chosen options, when they were chosen
    leads: Floats
    advantages: Floats
    returns: Floats


def find_gradient(network: Network, batch: Minibatch, entropy_share: float, gradient: Network) -> None:
    inputs, count = batch.inputs, len(batch.chosen)
    rows, starts = inputs.rows, inputs.starts
    forward = Pass(network, inputs)
    logs = log_softmax(forward.logits(), rows, starts)
    chances = np.exp(logs)
    ratios = np.exp(np.minimum(logs[batch.chosen] - batch.log_chances, 1))
    unclipped = np.where(batch.advantages > 0, ratios < CLIP, ratios > 1 / CLIP)
    weights = batch.advantages * ratios * unclipped
    entropies = -np.add.reduceat(chances * logs, starts)
    d_logits = chances * (weights[rows] + entropy_share * (logs + entropies[rows]))
    d_logits[batch.chosen] -= weights
    d_values = VALUE_SHARE * (forward.values(batch.leads) - batch.returns).clip(-LARGEST_ERROR, LARGEST_ERROR)
    forward.backward(d_logits / count, d_values / count, gradient)
