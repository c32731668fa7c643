"""Adam with decoupled weight decay (Loshchilov and Hutter, 2019)."""

import numpy as np

from designkit.bots.network import Network

WARM_UP = 20  # steps
BETA1, BETA2 = 0.9, 0.99


class AdamW:
    """Changes a network's weights in place, by what was last written to `gradient`."""

    def __init__(self, network: Network, weight_decay: float) -> None:
        self.network, self.weight_decay = network, weight_decay
        self.gradient = Network(*network.widths)
        self.momentum = Network(*network.widths)
        self.variance = np.zeros_like(network.weights)
        self.steps = 0

    def step(self, learning_rate: float) -> None:
        gradient, momentum, variance = self.gradient.weights, self.momentum.weights, self.variance
        self.steps += 1
        learning_rate *= min(1, self.steps / WARM_UP)
        momentum *= BETA1
        momentum += gradient
        gradient *= gradient
        gradient += 1e-12
        variance *= BETA2
        variance += gradient
        np.sqrt(variance, out=gradient)
        np.divide(momentum, gradient, out=gradient)
        gradient *= learning_rate * (1 - BETA2**self.steps) ** 0.5 / (1 - BETA1**self.steps)
        self.network.weights *= 1 - self.weight_decay * learning_rate
        self.network.weights -= gradient
