"""Moments at which a card in a hand could be played, and moments at which it could not."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from designkit.auditing.looking import situation
from designkit.auditing.seen import Occasion, Seen
from designkit.engine import Card, Match, Pile, Question, design_index, pile_of

USUAL, MOST, USUAL_A_GAME = 25, 70, 3  # that are kept, of each of the two
HIGHEST = 10  # a figure that only grows sets no more records beyond this


class Chances:
    """Besides a sample, it keeps each that sets a record for some figure, so that a bound is the true one."""

    def __init__(self, seen: Seen, designs: set[int]) -> None:
        self.seen, self._designs = seen, designs
        self._kept: Counter[object] = Counter()
        self._met: defaultdict[object, set[tuple[str, int]]] = defaultdict(set)
        self._ranges: defaultdict[object, dict[str, tuple[int, int]]] = defaultdict(dict)

    def note(self, question: Question, offers: Sequence[tuple[Occasion, Card]], match: Match) -> None:
        player, playing, moment = question.player, self.seen.playing, None
        if not self._designs or not any(occasion.question == question.text for occasion in playing):
            return
        offered = {design_index(c) for at, c in offers if at in playing and pile_of(c) is player.hand}
        figures = {
            (name, len(value) if isinstance(value, Pile) else value)
            for name, value in vars(player).items()
            if isinstance(value, Pile | int)
        }
        for design in self._designs.intersection(map(design_index, player.hand)):
            key = design, question.text, design in offered
            if (kept := self._kept[key]) >= MOST:
                continue
            in_game, in_turn = (key, match.seed), (key, match.seed, match.turns)
            is_usual = kept < USUAL and self._kept[in_game] < USUAL_A_GAME and not self._kept[in_turn]
            if self._is_record(key, figures) or is_usual:
                self._kept.update([key, in_game, in_turn])
                moment = moment or situation(match, player.seat)
                self.seen.cards[design].chances[question.text].append((moment, key[2]))

    def _is_record(self, key: object, figures: set[tuple[str, int]]) -> bool:
        met, ranges, is_record = self._met[key], self._ranges[key], False
        for name, value in figures - met:
            low, high = ranges.get(name, (value, value))
            ranges[name] = min(low, value), max(high, value)
            is_record |= value < low or high < value <= HIGHEST
        met |= figures
        return is_record
