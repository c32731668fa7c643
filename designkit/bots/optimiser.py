"""Adam with decoupled weight decay (Loshchilov and Hutter, 2019)."""

import numpy as np

from designkit.bots.network import Network

WARM_UP = 20  # steps
BETA = 0.9


class Optimiser:
    """Changes a network's weights in place, by what was last written to `gradient`."""

    def __init__(self, network: Network, decay: float) -> None:
        self.network, self.decay = network, decay
        self.gradient = Network(*network.widths)
        self.momentum = Network(*network.widths)
        self.variance = np.zeros_like(network.weights)
        self.steps = 0

    def step(self, size: float) -> None:
        gradient, momentum, variance = self.gradient.weights, self.momentum.weights, self.variance
        self.steps += 1
        size *= min(1, self.steps / WARM_UP)
        momentum *= BETA
        momentum += gradient
        gradient *= gradient
        gradient += 1e-12
        variance *= 0.99
        variance += gradient
        np.sqrt(variance, out=gradient)
        np.divide(momentum, gradient, out=gradient)
        gradient *= size * (1 - 0.99**self.steps) ** 0.5 / (1 - BETA**self.steps)
        self.network.weights *= 1 - self.decay * size
        self.network.weights -= gradient
