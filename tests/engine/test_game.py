from collections import Counter
from copy import deepcopy

import pytest
from tabletop import plain_table

from designkit import Game
from designkit.engine import CardDesign, GameSpec, Match


def play(players=3, seed=0, **methods):
    return Match(plain_table(type("Rules", (Game,), methods), players, goal=2), seed).play()


def test_turns_go_round_until_the_rules_redirect_them():
    seats = []

    def turn(self, player):
        seats.append(player.seat)
        if len(seats) == 2:
            self.next_player = player
        if len(seats) == 5:
            self.end("done", winners=player)
            seats.append("never")

    match = play(setup=lambda self: setattr(self, "next_player", self.players[1]), turn=turn)
    assert seats == [2, 3, 3, 1, 2]
    assert (match.turns, match.reason, [p.seat for p in match.winners]) == (5, "done", [2])


def test_players_taken_from_the_list_are_passed_over():
    seats = []

    def turn(self, player):
        seats.append(player.seat)
        if player.seat == 2:
            self.players.remove(player)

    play(turn=turn)
    assert seats[:6] == [1, 2, 3, 1, 3, 1]


def test_the_highest_scores_share_the_win():
    match = play(turn=lambda self, p: self.end("done"), score=lambda self, p: min(p.seat, self.options.goal))
    assert [player.seat for player in match.winners] == [2, 3]


def test_a_game_without_an_end_is_unfinished_and_has_no_winner():
    match = play(turn=lambda self, p: self.track("turns"), score=lambda self, p: p.seat)
    assert (match.reason, match.turns, match.winners, match.tracked) == ("unfinished", 50, [], {"turns": 50})


def test_ending_gets_past_the_designers_except():
    def turn(self, player):
        try:
            self.end("done", winners=[])
        except Exception:
            pytest.fail("the end was caught")

    assert play(turn=turn).reason == "done"


def test_deal_goes_round_and_gives_what_there_is():
    match = play(setup=lambda self: self.deal(4), turn=lambda self, p: self.end("done", winners=[]))
    assert [[card.value for card in p.hand] for p in match.players] == [[9, 6, 3, 0], [8, 5, 2], [7, 4, 1]]


@pytest.mark.parametrize(
    ("turn", "message"),
    [
        (lambda self, p: p.choose("Which?", []), "nothing to choose"),
        (lambda self, p: p.choose(p.hand, "Which?"), "question comes first"),
        (lambda self, p: self.end("done"), "no score"),
        (lambda self, p: self.end("done", winners=[1]), "must be players"),
        (lambda self, p: setattr(self, "next_player", 2), "must be a player"),
        (lambda self, p: p.hand.give(self.deck.top, self.discard), "Card 9 is not in that pile"),
    ],
)
def test_misuse_is_explained(turn, message):
    with pytest.raises((ValueError, TypeError), match=message):
        play(turn=turn)


def test_shuffles_and_random_answers_are_uniform():
    seen = Counter()

    def turn(self, player):
        cards = self.deck[:3]
        self.shuffle(cards)
        seen[*(card.value for card in cards), player.choose("Which?", "ab")] += 1

    for seed in range(120):
        play(seed=seed, turn=turn)
    assert len(seen) == 12
    assert sum((count - 500) ** 2 / 500 for count in seen.values()) < 31.3  # chi-squared, 1 in 1,000


def test_decks_opponent_and_refill():
    class Rules(Game):
        def turn(self, player):
            events = self.decks.night_events
            assert [card.name for card in events] == ["Storm"] * 2 and events is self.decks["night-events"]
            assert [card.name for card in self.deck] == ["Coin"] * 3 and not events.face_up
            self.discard.extend(events.take(2))
            assert events.draw(refill=self.discard).name == "Storm" and len(events) == 1 and not self.discard
            assert player.opponent is self.players[1] and player.opponent.opponent is player
            player.opponent, self.decks = "mine", {}
            self.end(f"{player.opponent} {self.decks}", winners=[])

    designs = [CardDesign(0, "Coin", "cards", 3, {}), CardDesign(1, "Storm", "night-events", 2, {})]
    assert Match(GameSpec(Rules, designs, {}, 2), 1).play().reason == "mine {}"
    with pytest.raises(AttributeError, match="exactly one other player"):
        Match(GameSpec(Rules, designs, {}, 3), 1).play()


def test_only_cards_are_in_the_deck_and_other_components_come_by_their_list():
    class Rules(Game):
        def turn(self, player):
            assert [card.name for card in self.deck] == ["Coin"] * 3
            trial = deepcopy(self)
            trial.discard.append(trial.decks.gems.draw())
            gems, land = self.decks.gems, self.decks.land
            assert (len(gems), gems.face_up, len(land), land.face_up) == (4, True, 2, False)
            self.discard.append(gems.draw())
            self.end("checked", winners=[])

    designs = [
        CardDesign(0, "Gem", "gems", 4, {}, "token"),
        CardDesign(1, "Coin", "cards", 3, {}),
        CardDesign(2, "Hill", "land", 2, {}, "tile"),
    ]
    spec = GameSpec(Rules, designs, {}, 2)
    assert [Match(spec, seed).play().reason for seed in (1, 2)] == ["checked"] * 2
