"""The learner reads a game by a quick route. It must get just what `observe` shows, and so no secret."""

import numpy as np
import pytest
from tabletop import GAMES, plain_table, table_of

from designkit import Game, Pile
from designkit.bots.features.index import survey
from designkit.bots.learner import Features
from designkit.engine import Match, choose_at_random, match_of, observe
from designkit.engine.sight import notice


class Clutter(Game):
    """Does at random what rules may do with cards, piles, attributes and options."""

    def setup(self):
        self.shuffle(self.deck)
        self.deal(3)
        self.rows = {"left": Pile(face_up=True), "right": Pile()}
        self.loose = self.deck.draw()
        for player in self.players:
            player.stacks, player.secret.role = [Pile(owner=player), Pile(face_up=True)], "spy"

    def turn(self, player):
        pick = self.random.choice
        piles = [self.deck, self.discard, *self.rows.values()]
        piles += [pile for each in self.players for pile in (each.hand, *each.stacks)]
        cards = [card for pile in piles for card in pile]
        things = [None, 2, 2.5, True, "red", [], [1, "blue"], {"a": 1}, (1, 2), player, pick(cards)]
        pick(cards).move(pick(piles))
        pick(self.players).see(pick(cards))
        setattr(pick([*cards, self.loose]), pick(["mark", "_mark"]), pick(things))
        setattr(pick([self, player, player.secret]), pick(["kept", "_kept"]), pick(things))
        self.marks = {pick(cards): 1} if self.random.random() < 0.2 else {}
        self.again = pick(piles) if self.options.aliases else None
        if self.random.random() < 0.3:
            self.shuffle(pick(piles))
        offers = [*things, *cards, self.loose, *piles, (pick(cards), pick(piles))]
        offers = [each for each in offers if self.options.aliases or not isinstance(each, dict)]
        player.choose("Which?", [pick(offers) for _ in range(4)], about=pick(offers))


def ask_in_games(spec, ask):
    asked = []

    def choose(player, question, options, about):
        notice(player, options, about)
        if len(asked) < 400:
            asked.append(ask(player, question, options, about))
        return choose_at_random(player, question, options, about)

    for seed in range(12):
        Match(spec, seed, [choose] * spec.players).play()
    return asked


SPECS = {
    "clutter": lambda: plain_table(Clutter, cards=16, aliases=False),
    "clutter with second names": lambda: plain_table(Clutter, cards=16, aliases=True),
    "michu": lambda: table_of("michu"),
    **{name: lambda name=name: table_of(GAMES / name, players=2) for name in ("deck-builder", "poker")},
}


@pytest.mark.parametrize("name", SPECS)
def test_reading_equals_observing(name):
    spec = SPECS[name]()

    def seen(player, question, options, about):
        return question, observe(match_of(player), player.seat, options, about)

    features = Features(
        survey(ask_in_games(spec, seen), spec.designs, (), (), spec.players), spec.designs, spec.players
    )

    def both(player, *asked):
        quick = features.readers[player.seat - 1].encode(match_of(player), *asked)
        return quick, features.encoder.encode(*seen(player, *asked))

    quick, slow = map(features.encoder.batch, zip(*ask_in_games(spec, both), strict=True))
    for part, expected in vars(slow).items():
        np.testing.assert_array_equal(getattr(quick, part), expected, part)
    assert bool(features.readers[0].unusual) == ("second names" in name)
