"""The listeners of some games. Workers return this and never the games, so any run fits in memory."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeVar, cast

from designkit.simulation.measuring.listener import Listener

L = TypeVar("L", bound=Listener)


@dataclass
class Tally:
    games: int = 0
    listeners: dict[type[Listener], Listener] = field(default_factory=dict)

    def __getitem__(self, kind: type[L]) -> L:
        """The listener of this class; an empty one if it heard no game."""
        if kind not in self.listeners:
            self.listeners[kind] = kind()
        return cast(L, self.listeners[kind])

    def add(self, later: "Tally") -> "Tally":
        self.games += later.games
        for kind, listener in later.listeners.items():
            self[kind].add(listener)
        return self

    def only(self, kinds: Iterable[type[Listener]]) -> "Tally":
        return Tally(self.games, {kind: self[kind] for kind in kinds})
