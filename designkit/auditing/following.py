"""Whether what a card did for a turn only wore off after it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from designkit.auditing.seen import Play
from designkit.engine import Card, Match, Pile, Player, pile_of

_FOR_NOW = r"(?:until [\w' ]*\bturn|this turn|next (?:\w+ )?(?:turn|phase))\b"
_PASSING = re.compile(rf"(?i)\b{_FOR_NOW}")
_PASSING_AMOUNT = re.compile(rf"(?i)[+−-](\d+)(?=[^.,;]*\b{_FOR_NOW})")


@dataclass(frozen=True)
class _Mark:
    """A flag that a play set, or a figure that it changed for now."""

    holder: Player | Card
    name: str
    before: int
    after: int
    pile: Pile | None
    due: int  # the turn by whose end it should have gone

    @property
    def is_undone(self) -> bool:
        now = vars(self.holder).get(self.name)
        return not isinstance(now, int) or (now - self.after) * (self.after - self.before) < 0


class Follower:
    """Of one game."""

    def __init__(self, match: Match) -> None:
        self.match = match
        self._marks: dict[Play, list[_Mark]] = {}

    @contextmanager
    def around(self, play: Play, text: str) -> Iterator[None]:
        holders: list[Player | Card] = []
        if _PASSING.search(text):
            holders = [*self.match.players, *self.match.spec.cards]
        earlier = [(holder, dict(vars(holder)), _pile(holder)) for holder in holders]
        yield
        amounts = set(map(int, _PASSING_AMOUNT.findall(text)))
        due = play.turn + len(self.match.players) * (2 if "next" in text.lower() else 1)
        for holder, values, pile in earlier:
            for name, after in vars(holder).items():
                before = values.get(name) or 0
                if not (isinstance(before, int) and isinstance(after, int)) or before == after:
                    continue
                if after is True or abs(after - before) in amounts:
                    self._marks.setdefault(play, []).append(_Mark(holder, name, before, after, pile, due))

    def between_turns(self) -> None:
        """A card that has left its pile tells nothing more."""
        for play, marks in list(self._marks.items()):
            marks[:] = [mark for mark in marks if _pile(mark.holder) is mark.pile]
            if any(mark.is_undone for mark in marks):
                play.wore_off = True
            elif marks and self.match.turns > marks[0].due:
                play.wore_off = False
            if play.wore_off is not None or not marks:
                del self._marks[play]


def _pile(holder: Player | Card) -> Pile | None:
    return pile_of(holder) if isinstance(holder, Card) else None
