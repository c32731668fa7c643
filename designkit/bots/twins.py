"""The imagined games of a bot that looks ahead: one for each seat that it plays."""

from collections.abc import Callable

from designkit.engine import GameSpec, Player, match_of
from designkit.engine.imagining import Twin

MOST_TWINS = 512


class Twins:
    def __init__(self, separate_spec: Callable[[], tuple[GameSpec, bool]]) -> None:
        self.separate_spec = separate_spec
        self.twins: dict[tuple[GameSpec, int], Twin] = {}

    def of(self, player: Player) -> Twin:
        key = match_of(player).spec, player.seat
        twin = self.twins.get(key)
        if twin is None or twin.me is not player:
            if len(self.twins) > MOST_TWINS:
                self.twins.clear()
            spec, can_restore = (twin.release(), twin.can_restore) if twin else self.separate_spec()
            twin = self.twins[key] = Twin(spec, player, can_restore)
        return twin
