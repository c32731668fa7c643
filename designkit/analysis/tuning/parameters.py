"""The things that `tune` may vary, and how large a change each of their values is."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, pairwise
from typing import Any

import numpy as np

from designkit.analysis.experiment import Experiment
from designkit.analysis.tuning.response import Floats
from designkit.project import Change, current_value, for_players, select
from designkit.simulation.printed_numbers import printed_values


@dataclass(frozen=True)
class Parameter:
    change: Change
    values: tuple[Any, ...]
    sizes: tuple[float, ...]  # how far each value is from where the search starts
    now: Any  # the value that changes nothing

    @property
    def start(self) -> int:
        return self.sizes.index(min(self.sizes))

    @cached_property
    def points(self) -> Floats:
        """A row for each value: a number's steps from the first, and a column for each other value."""
        is_number = np.array([type(value) in (int, float) for value in self.values])
        along = np.zeros(len(self.values))
        along[is_number] = [*compress(self.values, is_number)]
        along /= min(np.diff(np.unique(along[is_number])), default=1)
        return np.column_stack(
            [(along - along[is_number.argmax()]) * is_number, np.eye(len(along))[:, ~is_number]]
        )

    def changes(self, at: int) -> list[Change]:
        return [] if self.values[at] == self.now else [self.change.with_value(self.values[at])]

    def index_in(self, changes: Iterable[Change]) -> int:
        """Of the value that these changes give it; or its start, if that is not among its values."""
        value = next((each.values[0] for each in changes if each.target == self.change.target), self.now)
        return self.values.index(value) if value in self.values else self.start


def changes_at(parameters: Iterable[Parameter], indexes: Iterable[int]) -> list[Change]:
    return [change for each, at in zip(parameters, indexes, strict=True) for change in each.changes(at)]


def as_played(experiment: Experiment, change: Change) -> Change:
    """An option with a value for each number of players is changed only for the number that is played."""
    return for_players(experiment.project, change, experiment.mode.name, experiment.setup.players)


def value_in(experiment: Experiment, change: Change) -> Any:
    """None where the selected cards differ."""
    if printed := printed_values(experiment.project, change, experiment.mode.name):
        return printed.pop() if len(printed) == 1 else None
    return current_value(experiment.project, change, experiment.mode.name or None, experiment.setup.players)


def parameter(base: Experiment, change: Change, start: float | None = None) -> Parameter:
    """The search starts from the game as it is, unless a finding has suggested a value."""
    now = value_in(base, change)
    if now is None and start is None and len(change.values) > 1:  # leaving them as they are is a choice too
        return Parameter(change, (None, *change.values), (0.0, *[1.0] * len(change.values)), None)
    origin = now if start is None else start
    if not all(type(value) in (int, float) for value in (origin, *change.values)):
        return Parameter(change, change.values, tuple(float(value != now) for value in change.values), now)
    values = tuple(sorted(change.values))
    # A count is measured in cards; another number in tenths of what it was, or in ones where it is small.
    if change.kind == "count":
        unit = 1 / len(select(base.project.designs, change.target))
    else:
        unit = max(abs(origin) / 10, min((b - a for a, b in pairwise(values)), default=1))
    return Parameter(change, values, tuple(abs(value - origin) / unit for value in values), now)
