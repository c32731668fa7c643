"""The small verbs and `player.secret`: what they do, and who learns what."""

from copy import deepcopy
from random import Random

import pytest
from tabletop import plain_table

from designkit import Game, Pile
from designkit.engine import CardDesign, GameSpec, Match, Question, choose_at_random, observe
from designkit.engine.imagining import Twin
from designkit.engine.log import Log
from designkit.engine.visible_scores import visible_scores
from designkit.simulation.logs.transcript import Transcript


def rules(**methods):
    return type("Rules", (Game,), {"score": lambda self, player: player.seat, **methods})


def once(turn, players=3, pick=lambda options: len(options) - 1, seat=None):
    """Seat 1 holds Card 9, seat 2 Card 8, and so on. Returns the match, its questions and a seat's log."""

    def whole(self, player):
        turn(self, *self.players)
        self.end("done", [])

    def choose(player, question, options, about):
        asked.append((player.seat, list(map(str, options))))
        return pick(options)

    asked, spec = [], plain_table(rules(setup=lambda self: self.deal(1), turn=whole), players)
    match = Match(spec, 0, [choose] * players)
    log = Log(match, seat)
    match.play()
    return match, asked, "\n".join(Transcript(spec.designs, players).lines(log.take())).replace("\xa0", " ")


def values(cards):
    return [card.value for card in cards]


def test_everybody_is_asked_to_react_until_one_does():
    def turn(self, a, b, c, d):
        self.block = self.react(self.rivals(a), "Block it?", value=[7, 6], when=lambda _, card: card.value)

    match, asked, log = once(turn, 4, seat=1)
    assert asked == [(2, ["None"]), (3, ["None", "Card 7"])]
    assert values(match.game.discard) == [7] == [match.game.block.value] and "Seat 3 plays Card 7" in log
    assert match.feints == 1


def test_rows_that_are_alike_are_offered_once():
    def turn(self, player):
        self.draw(player, 3)
        self.react(player, "Block?", name="Shield")
        self.end("done", [])

    designs = [CardDesign(n, "Shield", "cards", 1, {"cost": cost}) for n, cost in enumerate([1, 1, 2])]
    assert Match(GameSpec(rules(turn=turn), designs, {}, 2), 0).play().option_counts == [3]


def test_a_card_that_must_be_played_goes_where_it_belongs():
    def turn(self, a, b, c):
        for _ in range(2):
            self.play_one(a, to=lambda card: c.hand if card.value == 9 else b.hand, must=True)

    match, asked, _ = once(turn)
    assert asked == [(1, ["Card 9"]), (1, ["None"])] and values(match.players[2].hand) == [7, 9]


def test_a_rival_cannot_tell_a_pass_from_having_nothing_to_react_with():
    def seen(value):
        match, asked, log = once(
            lambda self, a, b, c: self.react([b, c], "Block?", value=value), 3, lambda _: 0, 1
        )
        return [seat for seat, _ in asked], log, observe(match, 1)

    assert seen(8) == seen(7) == seen(0)


def test_having_nothing_to_react_with_leaves_the_bots_luck_alone():
    def picks(react):
        def turn(self, player):
            self.picks = [*getattr(self, "picks", ()), player.choose("Pick", range(100))]
            if react:
                self.react(self.players, "Block?", name="Shield")

        return Match(plain_table(rules(turn=turn)), 3).play().game.picks

    assert picks(True) == picks(False)


def test_drawing_reshuffles_and_stops_when_there_is_nothing():
    def turn(self, a, b, c):
        self.discard.extend(self.deck.take(5))
        assert values(self.draw(a, 3)) == [1, 0] and self.draw(a, -1) == []
        assert len(self.draw(b, 9, refill=self.discard)) == 5

    match, _, log = once(turn, seat=3)
    assert sorted(values(match.players[1].hand)) == [2, 3, 4, 5, 6, 8] and "Seat 2 draws 5 cards" in log


def test_discarding_down_and_whose_a_card_is():
    def turn(self, a, b, c):
        self.draw(a, 3)
        self.discard_down(a, 2)
        self.discard_down(b, 1)
        self.discard_down(c, -1)
        c.shown = Pile(self.deck.take(1), face_up=True)
        cards = a.hand[0], c.shown[0], self.deck.top, self.deck.draw()
        assert [self.owner_of(card) for card in cards] == [a, c, None, None]

    match, asked, _ = once(turn)
    assert [seat for seat, _ in asked] == [1, 1, 3] and values(match.game.discard) == [4, 5, 7]


def test_only_what_can_be_paid_for_is_offered_and_is_paid_for():
    def turn(self, a, b, c):
        self.draw(a, 3)
        a.coins, a.gems = 6, 1
        self.play_one(a, pay={"coins": lambda card: card.value, "gems": lambda card: card.value == 4 or None})

    match, asked, _ = once(turn)
    assert asked == [(1, ["None", "Card 6", "Card 5", "Card 4"])]
    assert (match.players[0].coins, match.players[0].gems) == (2, 0)


def test_play_one_goes_by_the_rules_own_methods():
    def turn(self, player):
        self.draw = self.say = self.react = None
        self.deal(2)
        self.play_one(player, must=True)

    own = rules(
        turn=turn,
        can_play=lambda self, card, player: card.value == 7,
        resolve=lambda self, card, player: self.end(card.name, []),
    )
    assert Match(plain_table(own), 0).play().reason == "Card 7"


def test_a_roll_is_seen_by_all():
    match, _, log = once(lambda self, *_: setattr(self, "_rolled", self.roll(20)), seat=2)
    assert match.game._rolled == Random(0).randint(1, 20)
    assert f"A 20-sided die shows {match.game._rolled}" in log


def test_a_card_moves_from_wherever_it_lies():
    def turn(self, a, b, c):
        a.hand[0].move(b.hand)
        self.deck.draw().move(self.discard)
        c.hand[0].move(self.discard, bottom=True)

    game = once(turn)[0].game
    assert [values(p.hand) for p in game.players] == [[], [8, 9], []] and values(game.discard) == [7, 6]


def test_only_whoever_rearranges_the_deck_knows_its_order():
    def turn(self, a, b, c):
        b.see(self.deck.top)
        self.rearrange(a, 3)

    match, asked, log = once(turn, seat=3)
    assert values(match.game.deck) == [0, 1, 2, 3, 6, 5, 4] and len(asked) == 2
    decks = [
        [pile.cards[-3:] for at, pile in observe(match, seat).piles.items() if at.name == "deck"]
        for seat in (1, 2)
    ]
    assert decks == [[[6, 5, 4]], [[None] * 3]]
    assert "Seat 1 puts the top 3 cards back in any order" in log and "Card 4" not in log


def turns_of(turn, players=4, **methods):
    seats = []

    def noted(self, player):
        seats.append(player.seat)
        turn(self, player, len(seats))

    match = Match(plain_table(rules(turn=noted, **methods), players), 0).play()
    return seats, match.reason, [player.seat for player in match.winners]


def test_players_who_are_out_take_no_turn_and_do_not_win():
    def turn(self, player, number):
        if number == 1:
            everybody = list(self.players)
            self.eliminate(self.players[1], self.players[3])
            assert [each.eliminated for each in everybody] == [False, True, False, True]
        if number == 4:
            self.end("time")

    assert turns_of(turn) == ([1, 3, 1, 3], "time", [3])
    assert turns_of(lambda self, player, _: self.eliminate(player)) == ([1, 2, 3], "last one standing", [4])
    together = turns_of(lambda self, player, _: self.eliminate(player, last_wins=False))
    assert together == ([1, 2, 3, 4], "everybody is out", [])


def test_the_last_side_standing_wins_together():
    def setup(self):
        for player in self.players:
            player.side = player.seat % 2

    assert turns_of(lambda self, player, _: self.eliminate(player), setup=setup)[2] == [2, 4]


@pytest.mark.parametrize(
    ("who", "later"),
    [
        (lambda game, player: None, [3, 4, 1, 2]),
        (lambda game, player: game.rivals(player), [3, 4, 1]),
        (lambda game, player: game.players[player.seat :], [3, 4]),
        (lambda game, player: [], []),
    ],
)
def test_last_turns(who, later):
    def turn(self, player, number):
        if number >= 2:
            self.last_turns("last orders", who(self, player))

    assert turns_of(turn) == ([1, 2, *later], "last orders", [4])


def test_the_rules_own_names_win():
    def turn(self, player):
        self.roll, player.secret = 4, "open"
        self.end(f"{self.deck.top.move} {self.roll} {self.react()} {self.deck.top.move is None}", [])

    designs = [CardDesign(0, "Pawn", "cards", 1, {"move": 2})]
    match = Match(GameSpec(rules(turn=turn, react=lambda self: "mine"), designs, {}, 2), 0).play()
    assert match.reason == "2 4 mine False" and "open" in observe(match, 2).values.values()


def test_a_secret_is_seen_by_its_player_alone():
    def turn(self, a, b, c):
        a.secret.role, a.secret.stash = "spy", Pile(self.deck.take(1), owner=a)

    for seat in (None, 1, 2):
        match, _, log = once(turn, seat=seat)
        seen = observe(match, seat)
        assert (
            ("spy" in log) == ("spy" in seen.values.values()) == ("stash" in str(seen.piles)) == (seat != 2)
        )
    copied = deepcopy(match.game)
    copied.players[0].secret.role = "cook"
    assert match.players[0].secret.role == "spy" and "cook" not in observe(copied._match, 2).values.values()


def test_a_score_does_not_tell_a_secret():
    def setup(self):
        self.players[0].secret.gold = 5

    game = rules(setup=setup, score=lambda self, player: getattr(player.secret, "gold", 0))
    match = Match(plain_table(game), 0)
    match.game.setup()
    assert (visible_scores(match, 1), visible_scores(match, 2)) == ([5, None], [None, 0])
    assert match.players[0].secret.gold == 5


@pytest.mark.parametrize("source", ["chance", "choice", "card"])
def test_a_bot_imagines_a_rivals_secret_afresh_and_keeps_its_own(source):
    class Spies(Game):
        def setup(self):
            self.shuffle(self.deck)
            for player in self.players:
                if source == "card":
                    player.secret.code = self.deck.draw()
                else:
                    player.secret.code = (
                        self.random.randrange(9) if source == "chance" else player.choose("Code", range(9))
                    )

        def turn(self, player):
            if player.seat == 2:
                player.choose("Guess", [1, 2])
                self.end("done", [])

    def choose(player, *asked):
        if asked[0] == "Guess":
            twin = Twin(spec.copy(), player, can_restore=True)
            assert twin.prepare(Question(player, *asked))
            for seed in range(30):
                if imagined := twin.play_out(seed, 0, choose_at_random):
                    codes.add(tuple(str(each.secret.code) for each in imagined.players))
        return choose_at_random(player, *asked)

    spec, codes = plain_table(Spies), set()
    real = Match(spec, 0, [choose] * 2).play()
    assert len({theirs for theirs, _ in codes}) > 3
    assert {mine for _, mine in codes} == {str(real.players[1].secret.code)}
