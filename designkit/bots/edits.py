"""What has changed in a game since its learner was trained, and so where a warm start must explore."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple
from zlib import crc32

from designkit.engine import CardDesign


class GameForm(NamedTuple):
    """One form of a game, as checksums."""

    key: str  # of the whole
    rules: int
    options: int
    cards: Sequence[int]  # by design, without its count

    @classmethod
    def of(
        cls, key: str, rules: object, options: object, designs: Iterable[CardDesign], unplayed: Sequence[str]
    ) -> "GameForm":
        cards = [
            _checksum((design.name, [cell for cell in design.values.items() if cell[0] not in unplayed]))
            for design in designs
        ]
        return cls(key, _checksum(rules), _checksum(options), cards)


class WarmStart(NamedTuple):
    """How to go on from an earlier learner."""

    share: float = 0.2  # of a whole training
    along: float = 0.55  # where on the schedules it begins
    softening: float = 0.9  # of the logits, so that it tries again what it had given up
    explored: Sequence[int] = ()  # the designs that it must try for a while


def warm_start(before: GameForm, after: GameForm) -> WarmStart:
    """New rules may change anything. Otherwise it is known which cards are new or have a changed cell."""
    known = set(before.cards)
    explored = [index for index, card in enumerate(after.cards) if card not in known]
    if before.rules != after.rules:
        return WarmStart(0.6, 0.1, 0.3, explored)
    if before.options != after.options or before.key == after.key:  # the latter trains under a constraint
        return WarmStart(along=0.4, softening=0.6, explored=explored)
    return WarmStart(explored=explored)


def _checksum(part: object) -> int:
    return crc32(ascii(part).encode())
