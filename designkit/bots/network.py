"""A small policy and value network, with its gradients, on numpy alone.

Two layers read the state. One more reads each suit, or other group of cards, with the same weights for all,
and their sum joins the state (Deep Sets; Zaheer et al., 2017). Each option's features pass through two more,
with the state's vector added, and are also multiplied by a gate that the state sets. The value head alone
reads the lead in `score`, since a score may depend on what the seat cannot see.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]

STATE_WIDTH = 64
OPTION_WIDTH = 48
GROUP_WIDTH = 32
VALUE_WIDTH = 32
FIRST_LAYERS = ("state", "group", "option")  # those that read the inputs
WIN, MARGIN = 0, 1  # the two values: the seat's share of the win, and its final lead


@dataclass(frozen=True)
class Inputs:
    state: Floats  # [decision, feature]
    groups: Floats  # [decision, group, feature]
    options: Floats  # [option, feature]
    rows: Ints  # each option's decision
    starts: Ints  # each decision's first option


def _shapes(state: int, group: int, option: int) -> dict[str, tuple[int, ...]]:
    heads = 2 * OPTION_WIDTH + VALUE_WIDTH
    return {
        "group": (group, GROUP_WIDTH),
        "group_bias": (GROUP_WIDTH,),
        "pooled": (GROUP_WIDTH, STATE_WIDTH),
        "state": (state, STATE_WIDTH),
        "state_bias": (STATE_WIDTH,),
        "hidden": (STATE_WIDTH, STATE_WIDTH),
        "hidden_bias": (STATE_WIDTH,),
        "heads": (STATE_WIDTH, heads),
        "heads_bias": (heads,),
        "option": (option, OPTION_WIDTH),
        "joint": (OPTION_WIDTH, OPTION_WIDTH),
        "joint_bias": (OPTION_WIDTH,),
        "logit": (OPTION_WIDTH,),
        "lead": (VALUE_WIDTH,),
        "value": (VALUE_WIDTH, 2),
        "value_bias": (2,),
        "lead_value": (2,),
    }


_ADDED, _GATE, _VALUE = (
    slice(OPTION_WIDTH),
    slice(OPTION_WIDTH, 2 * OPTION_WIDTH),
    slice(2 * OPTION_WIDTH, None),
)
GATE_SCALE = 0.25
POOL_SCALE = 0.5
FIRST_SPREAD = 0.7  # of the first layers' sums, at the start


class Network:
    """All weights lie in one flat array, of which the layers are views."""

    def __init__(self, state: int, group: int, option: int, weights: Floats | None = None) -> None:
        self.widths = state, group, option
        shapes = _shapes(state, group, option)
        ends = np.cumsum([np.prod(shape) for shape in shapes.values()])
        self.weights = np.zeros(ends[-1], np.float32) if weights is None else weights
        parts = np.split(self.weights, ends[:-1])
        self.layers = {
            name: part.reshape(shape) for (name, shape), part in zip(shapes.items(), parts, strict=True)
        }

    def randomise(self, random: np.random.Generator, norms: Mapping[str, float]) -> None:
        """Start as a random player who expects the lead to last. The norms are those of typical inputs."""
        layers = self.layers
        spreads = {name: FIRST_SPREAD / norm for name, norm in norms.items()} | {"lead": 0.5}
        spreads |= {name: len(layers[name]) ** -0.5 for name in ("pooled", "hidden", "heads", "joint")}
        for name, spread in spreads.items():
            layers[name][:] = random.normal(0, spread, layers[name].shape)
        layers["heads"][:, _GATE] = 0
        layers["lead_value"][MARGIN] = 1

    def soften(self, factor: float) -> None:
        """Multiply every logit by this."""
        for weights in (
            self.layers["logit"],
            self.layers["heads"][:, _GATE],
            self.layers["heads_bias"][_GATE],
        ):
            weights *= factor


class ForwardPass:
    """One forward pass, which keeps what the backward pass needs."""

    def __init__(self, network: Network, inputs: Inputs) -> None:
        self.inputs = inputs
        self.layers = layers = network.layers
        count, groups, width = inputs.groups.shape
        self.flat_groups = inputs.groups.reshape(count * groups, width)
        self.groups = _relu(self.flat_groups @ layers["group"], layers["group_bias"]).reshape(
            count, groups, GROUP_WIDTH
        )
        self.pooled = self.groups.sum(1) * POOL_SCALE
        self.first = _relu(
            inputs.state @ layers["state"], self.pooled @ layers["pooled"] + layers["state_bias"]
        )
        self.second = _relu(self.first @ layers["hidden"], layers["hidden_bias"])
        self.state = self.first + self.second
        self.heads = self.state @ layers["heads"] + layers["heads_bias"]

    def logits(self) -> Floats:
        layers, rows = self.layers, self.inputs.rows
        self.option = self.inputs.options @ layers["option"]
        self.mixed = _relu(self.heads[:, _ADDED][rows], self.option)
        self.joint = _relu(self.mixed @ layers["joint"], layers["joint_bias"])
        self.joint_sum = self.joint + self.mixed
        self.gate = self.heads[:, _GATE][rows]
        logits: Floats = self.joint_sum @ layers["logit"] + GATE_SCALE * np.einsum(
            "ij,ij->i", self.option, self.gate
        )
        return logits

    def values(self, leads: Floats) -> Floats:
        layers = self.layers
        self.leads = leads[:, None]
        self.judged = _relu(self.leads * layers["lead"], self.heads[:, _VALUE])
        values: Floats = (
            self.judged @ layers["value"] + layers["value_bias"] + self.leads * layers["lead_value"]
        )
        return values

    def backward(self, d_logits: Floats, d_values: Floats, gradient: Network) -> None:
        """Write the gradient of a loss, given its derivatives by the logits and by the values."""
        layers, found, inputs = self.layers, gradient.layers, self.inputs
        d_heads = np.empty_like(self.heads)

        found["value"][:] = self.judged.T @ d_values
        found["value_bias"][:] = d_values.sum(0)
        found["lead_value"][:] = self.leads[:, 0] @ d_values
        d_heads[:, _VALUE] = d_judged = d_values @ layers["value"].T * (self.judged > 0)
        found["lead"][:] = self.leads[:, 0] @ d_judged

        found["logit"][:] = d_logits @ self.joint_sum
        d_sum = d_logits[:, None] * layers["logit"]
        d_joint = d_sum * (self.joint > 0)
        found["joint"][:] = self.mixed.T @ d_joint
        found["joint_bias"][:] = d_joint.sum(0)
        d_mixed = (d_joint @ layers["joint"].T + d_sum) * (self.mixed > 0)
        d_gated = GATE_SCALE * d_logits[:, None]
        d_heads[:, _ADDED] = np.add.reduceat(d_mixed, inputs.starts)
        d_heads[:, _GATE] = np.add.reduceat(d_gated * self.option, inputs.starts)
        np.matmul(inputs.options.T, d_mixed + d_gated * self.gate, out=found["option"])

        found["heads"][:] = self.state.T @ d_heads
        found["heads_bias"][:] = d_heads.sum(0)
        d_state = d_heads @ layers["heads"].T
        d_second = d_state * (self.second > 0)
        found["hidden"][:] = self.first.T @ d_second
        found["hidden_bias"][:] = d_second.sum(0)
        d_first = (d_second @ layers["hidden"].T + d_state) * (self.first > 0)
        np.matmul(inputs.state.T, d_first, out=found["state"])
        found["state_bias"][:] = d_first.sum(0)
        found["pooled"][:] = self.pooled.T @ d_first
        d_pooled = POOL_SCALE * d_first @ layers["pooled"].T
        d_groups = (d_pooled[:, None] * (self.groups > 0)).reshape(-1, GROUP_WIDTH)
        found["group"][:] = self.flat_groups.T @ d_groups
        found["group_bias"][:] = d_groups.sum(0)


def _relu(sums: Floats, added: Floats) -> Floats:
    sums += added
    return np.maximum(sums, 0, out=sums)


def log_softmax(logits: Floats, rows: Ints, starts: Ints) -> Floats:
    """Over the options of each decision."""
    shifted = logits - np.maximum.reduceat(logits, starts)[rows]
    logs: Floats = shifted - np.log(np.add.reduceat(np.exp(shifted), starts))[rows]
    return logs
