"""The hand-written gradient, against differences of a loss that is written out again here."""

from itertools import pairwise

import numpy as np
import pytest

from designkit.bots.network import ForwardPass, Inputs, Network
from designkit.bots.ppo import VALUE_COEFFICIENT, Minibatch, find_gradient

ENTROPY, CLIP = 0.3, 1.3


def loss(network, batch):
    forward = ForwardPass(network, batch.inputs)
    logits, total = forward.logits(), 0.0
    for row, (start, end) in enumerate(pairwise([*batch.inputs.starts, len(logits)])):
        probs = np.exp(logits[start:end]) / np.exp(logits[start:end]).sum()
        ratio = probs[batch.actions[row] - start] / np.exp(batch.log_probs[row])
        total -= min(each * batch.advantages[row] for each in (ratio, np.clip(ratio, 1 / CLIP, CLIP)))
        total += ENTROPY * (probs * np.log(probs)).sum() - batch.barriers[start:end] @ np.log(probs)
    total += VALUE_COEFFICIENT / 2 * np.square(forward.values(batch.leads) - batch.returns).sum()
    return total / len(batch.actions)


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
    batch = Minibatch(inputs, starts + 1, was, leads, advantages, returns, np.zeros(6), random.random(19))
    count = len(Network(7, 4, 5).weights)
    network, gradient = Network(7, 4, 5, random.normal(0, 0.08, count)), Network(7, 4, 5, np.zeros(count))

    find_gradient(network, batch, ENTROPY, CLIP, gradient)

    for name, layer in network.layers.items():
        direction, losses = random.normal(size=layer.shape), []
        for step in (1e-6, -1e-6):
            layer += step * direction
            losses.append(loss(network, batch))
            layer -= step * direction
        slope = (gradient.layers[name] * direction).sum()
        assert abs(slope) > 1e-6
        assert slope == pytest.approx((losses[0] - losses[1]) / 2e-6, rel=1e-3), name
