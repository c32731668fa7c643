import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tabletop import plain_table

from designkit import Game, Pile
from designkit.engine import Match
from designkit.engine.observation import knows


@pytest.fixture
def game():
    return Match(plain_table(Game, players=3), 0).game


def values(cards):
    return [card.value for card in cards]


def knowers(game, card):
    return [player.seat for player in game.players if knows(player, card)]


def test_the_top_is_the_end(game):
    deck = game.deck
    assert (deck.top.value, deck.draw().value, values(deck.take(2)), deck.take(0)) == (9, 9, [7, 8], [])
    deck.give(deck[:2], game.discard)
    assert values(game.discard) == [0, 1]
    assert values(deck.take(99)) == [2, 3, 4, 5, 6]
    assert deck.top is None
    with pytest.raises(IndexError, match="empty pile"):
        deck.draw()


def test_columns_are_read_only_and_state_is_each_copys_own(game):
    card = game.deck[3]
    assert (card.name, card.value, card["+Cards"], card.list) == ("Card 3", 3, 1, "cards")
    with pytest.raises(AttributeError, match="card list"):
        card.value = 4
    card.tapped = True
    twin = copy.copy(card)
    twin.tapped = False
    assert card.tapped and twin != card and not hasattr(game.deck[4], "tapped")
    assert game.deck.where(value=3, name="Card 3") == [card]
    assert Pile([card, twin, game.deck[0]]).distinct() == [card, game.deck[0]]


def test_a_new_game_has_forgotten_the_last(game):
    game.deck[0].tapped = True
    assert not hasattr(Match(game._match.spec, 1).game.deck[0], "tapped")


def test_a_card_is_remembered_until_it_is_shuffled(game):
    first = game.players[0]
    card = game.deck.top
    assert knowers(game, card) == []
    first.see([card])
    assert knowers(game, card) == [1]
    game.deck.give(card, game.discard)
    game.discard.give(card, first.hand)
    assert knowers(game, card) == [1, 2, 3]
    game.shuffle(first.hand)
    assert knowers(game, card) == [1]


def test_an_unseen_move_blurs_the_whole_hand_for_onlookers(game):
    first, second, _ = game.players
    game.discard.extend(game.deck.take(2))
    game.discard.give(game.discard, first.hand)
    passed, kept = first.hand
    first.hand.give(passed, second.hand)
    assert knowers(game, passed) == knowers(game, kept) == [1, 2]


def test_a_pile_shuffled_face_up_is_unknown_once_turned_over(game):
    game.deck.give(game.deck, game.discard)
    game.random.shuffle(game.discard)
    game.deck.extend(game.discard)
    game.discard.clear()
    assert all(knowers(game, card) == [] for card in game.deck)


def test_whatever_is_made_a_hand_is_its_owners_alone(game):
    first, second, _ = game.players
    first.hand = game.deck.take(2)
    assert knowers(game, first.hand.top) == [1]
    first.hand, second.hand = second.hand, first.hand
    second.hand.append(game.deck.draw())
    assert knowers(game, second.hand.top) == [2]


MOVES = {
    "give": lambda a, b, n: a.give(a[n % len(a)], b),
    "draw": lambda a, b, n: b.append(a.draw()),
    "take": lambda a, b, n: b.extend(a.take(n)),
    "pop": lambda a, b, n: b.insert(n, a.pop(n % len(a))),
    "append first": lambda a, b, n: (b.append(a[0]), a.remove(a[0])),
    "slices": lambda a, b, n: (b.__iadd__(a[:n]), a.__delitem__(slice(n))),
    "assign": lambda a, b, n: (b.__setitem__(slice(0, 0), a[n:]), a.__setitem__(slice(None), a[:n])),
}


@given(st.lists(st.tuples(st.sampled_from(sorted(MOVES)), st.permutations(range(4)), st.integers(0, 4))))
def test_every_way_of_moving_keeps_track_of_each_card(moves):
    game = Match(plain_table(Game), 0).game
    game.shuffle(game.deck)
    piles = [game.deck, game.discard, game.players[0].hand, Pile()]
    for name, (source, target, *_), n in moves:
        if piles[source]:
            MOVES[name](piles[source], piles[target], n)
    assert sorted(card.value for pile in piles for card in pile) == list(range(10))
    assert all(card._state.pile is pile for pile in piles for card in pile)
