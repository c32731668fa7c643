"""A twin follows the real game exactly, whatever the rules keep their state in."""

from collections import Counter, deque
from dataclasses import dataclass, field
from itertools import count

import pytest
from tabletop import plain_table, table_of

from designkit.engine import Game, Match, Question, choose_at_random, match_of, observe
from designkit.engine.imagining import Twin


@dataclass(slots=True)
class Purse:
    coins: list = field(default_factory=list)
    total: int = 0


class Containers(Game):
    def setup(self):
        self.purse, self.last, self.met, self.tally = Purse(), deque(maxlen=3), set(), Counter()
        self.shuffle(self.deck)

    def turn(self, player):
        self.roll = self.random.randint(1, 6)
        picked = player.choose("Pick", [1, 2, 3])
        self.purse.coins.append(picked)
        self.purse.total += picked * self.roll
        self.last.append(picked)
        self.met.add(picked + self.roll)
        self.tally[picked] += 1
        self.discard.append(self.deck.draw())
        self.discard[0].wear = getattr(self.discard[0], "wear", 0) + picked
        if not self.deck:
            self.end("done", winners=[player])


class WithAnIterator(Containers):
    def setup(self):
        super().setup()
        self._clock = count()

    def turn(self, player):
        self.time = next(self._clock)
        super().turn(player)


TABLES = {
    "containers": lambda: plain_table(Containers),
    "iterator": lambda: plain_table(WithAnIterator),
    "michu": lambda: table_of("michu"),
    "best-spot": lambda: table_of("best-spot", "strategic"),
    "crazy-eights": lambda: table_of("crazy-eights"),
}


@pytest.mark.parametrize("name", TABLES)
def test_every_decision_is_reached_again_after_play_outs_and_the_real_game_is_untouched(name):
    spec, twins, reached = TABLES[name](), [], []

    def search(player, question, options, about):
        twins[:] = twins or [Twin(spec.copy(), player, can_restore=True)]
        before = observe(match_of(player), None)
        assert twins[0].prepare(Question(player, question, options, about))
        reached.extend(twins[0].play_out(seed, 0, choose_at_random) is not None for seed in range(2))
        assert observe(match_of(player), None) == before
        return choose_at_random(player, question, options, about)

    answers = Match(spec, 3, [search, *[None] * (spec.players - 1)]).play().answers
    assert answers == Match(spec, 3).play().answers
    assert len(reached) >= 10 and sum(reached) >= 0.9 * len(reached)
