"""The hand-written gradient, against differences of a loss that is written out again here."""

from itertools import pairwise

import numpy as np
import pytest

from designkit.bots.network import Inputs, Network, Pass
from designkit.bots.ppo import CLIP, VALUE_SHARE, Minibatch, find_gradient

ENTROPY_SHARE = 0.3


def loss(network, batch):
    forward = Pass(network, batch.inputs)
    logits, total = forward.logits(), 0.0
    for row, (start, end) in enumerate(pairwise([*batch.inputs.starts, len(logits)])):
        chances = np.exp(logits[start:end]) / np.exp(logits[start:end]).sum()
        ratio = chances[batch.chosen[row] - start] / np.exp(batch.log_chances[row])
        total -= min(each * batch.advantages[row] for each in (ratio, np.clip(ratio, 1 / CLIP, CLIP)))
        total += ENTROPY_SHARE * (chances * np.log(chances)).sum()
    total += VALUE_SHARE / 2 * np.square(forward.values(batch.leads) - batch.returns).sum()
    return total / len(batch.chosen)


def test_the_gradient_of_every_layer_agrees_with_finite_differences():
    random = np.random.default_rng(1)
    sizes = np.array([2, 5, 3, 2, 4, 3])
    starts = sizes.cumsum() - sizes
    inputs = Inputs(
        random.normal(size=(6, 7)),
        random.normal(size=(6, 3, 4)),
        random.normal(size=(19, 5)),
        np.arange(6).repeat(sizes),
        starts,
    )
    was = np.log(1 / sizes) + random.normal(0, 0.25, 6)
    leads, advantages, returns = (random.normal(0, 0.4, shape) for shape in (6, 6, (6, 2)))
    batch = Minibatch(inputs, starts + 1, was, leads, advantages, returns)
    count = len(Network(7, 4, 5).weights)
    network, gradient = Network(7, 4, 5, random.normal(0, 0.08, count)), Network(7, 4, 5, np.zeros(count))

    find_gradient(network, batch, ENTROPY_SHARE, gradient)

    for name, layer in network.layers.items():
        direction, losses = random.normal(size=layer.shape), []
        for step in (1e-6, -1e-6):
            layer += step * direction
            losses.append(loss(network, batch))
            layer -= step * direction
        slope = (gradient.layers[name] * direction).sum()
        assert abs(slope) > 1e-6
        assert slope == pytest.approx((losses[0] - losses[1]) / 2e-6, rel=1e-3), name
