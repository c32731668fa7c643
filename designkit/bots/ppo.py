"""The loss of proximal policy optimisation (Schulman et al., 2017), and its gradient.

Beside the entropy bonus it has a log barrier (Agarwal et al., 2021) for some options. That keeps them
tried, however poor they seem, so that one which has become good is noticed.
"""

from dataclasses import dataclass

import numpy as np

from designkit.bots.network import Floats, ForwardPass, Inputs, Ints, Network, log_softmax

VALUE_COEFFICIENT = 1.0
LARGEST_ERROR = 2  # of a value; beyond it the loss grows no faster


@dataclass(frozen=True)
class Minibatch:
    inputs: Inputs
    actions: Ints  # among all the batch's options
    log_probs: Floats  # of the chosen options, when they were chosen
    leads: Floats
    advantages: Floats
    returns: Floats
    least_entropy: Floats  # coefficient
    barriers: Floats  # the coefficient of each option's log probability


def find_gradient(
    network: Network, batch: Minibatch, entropy_coefficient: float, clip: float, gradient: Network
) -> None:
    """A probability is not pushed further than the factor `clip` from what it was in play."""
    inputs, count = batch.inputs, len(batch.actions)
    rows, starts = inputs.rows, inputs.starts
    forward = ForwardPass(network, inputs)
    logs = log_softmax(forward.logits(), rows, starts)
    probs = np.exp(logs)
    ratios = np.exp(np.minimum(logs[batch.actions] - batch.log_probs, 1))
    unclipped = np.where(batch.advantages > 0, ratios < clip, ratios > 1 / clip)
    weights = batch.advantages * ratios * unclipped
    entropies = -np.add.reduceat(probs * logs, starts)
    d_logits = probs * (
        weights[rows] + np.maximum(batch.least_entropy, entropy_coefficient)[rows] * (logs + entropies[rows])
    )
    d_logits[batch.actions] -= weights
    d_logits += probs * np.add.reduceat(batch.barriers, starts)[rows] - batch.barriers
    d_values = VALUE_COEFFICIENT * (forward.values(batch.leads) - batch.returns).clip(
        -LARGEST_ERROR, LARGEST_ERROR
    )
    forward.backward(d_logits / count, d_values / count, gradient)
