"""A metric is a listener whose figures have names, for goals, `compare` and `tune`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from designkit.analysis.stats import Estimate
from designkit.simulation.measuring.listener import Listener
from designkit.simulation.setup import GameSetup

Estimates = dict[str, Estimate]


@dataclass
class Metric(Listener):
    names: ClassVar[tuple[str, ...]] = ()  # "turns"; or "endings.REASON", where the game names the rest

    def estimates(self, setup: GameSetup) -> Estimates:
        """The figures, by name. One that this game does not have is left out."""
        raise NotImplementedError

    def never_seen(self) -> Estimate | None:
        """The figure for a name such as `endings.REASON` that no game came to."""
        return None

    def known_parts(self) -> Iterable[str]:
        """What may follow the dot in a name, as far as the games have shown."""
        return ()

    @staticmethod
    def number_format(value: float) -> str:
        return ".1f" if abs(value) >= 10 else ".2f"

    @classmethod
    def has(cls, name: str) -> bool:
        family, _, part = name.partition(".")
        return any(own.startswith(f"{family}.") if part else own == name for own in cls.names)
