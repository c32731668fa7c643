"""A warm start: carrying what was learned about a game over to the same game after an edit.

Inputs are matched by name. So cards, piles and options may come and go, and all else plays as it did.
"""

from collections.abc import Sequence
from dataclasses import replace
from zlib import crc32

import numpy as np

from designkit.bots.features.index import FeatureIndex
from designkit.bots.network import FIRST_LAYERS, Ints, Network
from designkit.bots.policy import Policy

LEAST_SHARED = 0.5  # of the weight in each first layer; with less, it is another game
OFTEN, MORE_OFTEN = 0.05, 3  # an option in such a share of decisions, and so many times as often, is new


def digests(names: Sequence[Sequence[str]]) -> Ints:
    """Of the inputs' names, in the order of `FIRST_LAYERS`."""
    named = [f"{layer} {name}" for layer, own in zip(FIRST_LAYERS, names, strict=True) for name in own]
    return np.array([crc32(name.encode(errors="replace")) for name in named], np.uint32)


def with_earlier_scales(index: FeatureIndex, earlier: FeatureIndex) -> FeatureIndex:
    """So that an input which keeps its name keeps its meaning."""
    columns, before = index.columns, earlier.columns
    numbers = {name: before.numbers.get(name, scales) for name, scales in columns.numbers.items()}
    ranks = list(dict.fromkeys(name for name in (*before.ranks, *columns.ranks) if name in numbers))[:2]
    steps = {name: earlier.steps.get(name, own) for name, own in index.steps.items()}
    return replace(index, columns=replace(columns, numbers=numbers, ranks=ranks), steps=steps)


def transferred(untrained: Policy, earlier: Policy) -> Policy:
    """New inputs start with no weight. If too few inputs are shared, the policy stays untrained.

    So it does if the edit opens a new way to play, which set habits would keep it from exploring.
    """
    known = earlier.traits.offers
    if any(
        now > max(OFTEN, MORE_OFTEN * known.get(name, 0)) for name, now in untrained.traits.offers.items()
    ):
        return untrained
    network = Network(*untrained.widths)
    scales = [each.copy() for each in untrained.scales]
    mean = untrained.state_mean.copy()
    before = Network(*earlier.widths, earlier.weights).layers
    for name in before.keys() - FIRST_LAYERS:
        network.layers[name][:] = before[name]
    names = [np.split(policy.input_names, np.cumsum(policy.widths)[:-1]) for policy in (untrained, earlier)]
    for layer, scale, old_scale, *both in zip(FIRST_LAYERS, scales, earlier.scales, *names, strict=True):
        _, new, old = np.intersect1d(*both, return_indices=True)
        weights = network.layers[layer]
        weights[new], scale[new] = before[layer][old], old_scale[old]
        if layer == "state":
            mean[new] = earlier.state_mean[old]
        if layer != "group" and np.square(weights).sum() < LEAST_SHARED * np.square(before[layer]).sum():
            return untrained
    if untrained.traits.cooperative != earlier.traits.cooperative:
        return untrained
    return replace(
        untrained,
        traits=replace(untrained.traits, score_scale=earlier.traits.score_scale),
        record=earlier.record,
        state_mean=mean,
        state_scale=scales[0],
        group_scale=scales[1],
        option_scale=scales[2],
        weights=network.weights,
    )
