"""What has changed in a game since its learner was trained, and so where a warm start must explore."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

from designkit.engine import CardDesign

# A learner needs no training while the counts stay this near to those that it learnt with.
SMALL_FOR_A_CARD = 0.2  # of its copies; one copy is always small
SMALL_FOR_THE_DECK = 0.1


class GameForm(NamedTuple):
    """One form of a game, as checksums."""

    key: str  # of the whole
    rules: int
    options: int
    cards: Sequence[int]  # by design, without its count
    counts: Sequence[int]

    @classmethod
    def of(
        cls, key: str, rules: object, options: object, designs: Sequence[CardDesign], unplayed: Sequence[str]
    ) -> "GameForm":
        cards = [
            _checksum((design.name, [cell for cell in design.values.items() if cell[0] not in unplayed]))
            for design in designs
        ]
        return cls(key, _checksum(rules), _checksum(options), cards, [each.count for each in designs])

    def copies(self) -> Counter[int]:
        """Of each card that is in the game."""
        return Counter(
            card for card, count in zip(self.cards, self.counts, strict=True) for _ in range(count)
        )


class WarmStart(NamedTuple):
    """How to go on from an earlier learner."""

    share: float = 0.2  # of a whole training
    along: float = 0.55  # where on the schedules it begins
    softening: float = 0.9  # of the logits, so that it tries again what it had given up
    explored: Sequence[int] = ()  # the designs that it must try for a while


def plays_alike(before: GameForm, after: GameForm) -> bool:
    """Whether they have the same rules and cards, and differ only in a few copies."""
    old, new = before.copies(), after.copies()
    if (before.rules, before.options, old.keys()) != (after.rules, after.options, new.keys()):
        return False
    moved = (old - new) + (new - old)
    return moved.total() <= SMALL_FOR_THE_DECK * old.total() and all(
        copies <= max(1, SMALL_FOR_A_CARD * old[card]) for card, copies in moved.items()
    )


def warm_start(before: GameForm, after: GameForm) -> WarmStart:
    """New rules may change anything. Otherwise it is known which cards are new or have a changed cell."""
    known = before.copies()
    explored = [at for at, card in enumerate(after.cards) if after.counts[at] and card not in known]
    if before.rules != after.rules:
        return WarmStart(0.6, 0.1, 0.3, explored)
    if before.options != after.options or before.key == after.key:  # the latter trains under a constraint
        return WarmStart(along=0.4, softening=0.6, explored=explored)
    return WarmStart(explored=explored)


def _checksum(part: object) -> int:
    return crc32(ascii(part).encode())
