"""An observation holds all that a seat may see, and nothing else."""

import pickle
from dataclasses import dataclass
from functools import partial

import pytest
from tabletop import plain_table

from designkit import Game, Pile
from designkit.engine import CardDesign, GameSpec, Match, observe
from designkit.engine.places import ROOT, OnCard, Position, Record, Seat, SeenCard

HAND = ROOT[Seat(1)]["hand"]


def started(cards=10):
    match = Match(plain_table(Game, cards=cards), 0)
    return match, match.game, *match.players


def test_a_hand_is_seen_by_its_owner_and_counted_by_others():
    match, game, _, _ = started()
    game.deal(2)
    assert observe(match, 1).piles[HAND].cards == observe(match, None).piles[HAND].cards == [9, 7]
    theirs = observe(match, 2).piles[HAND]
    assert (theirs.cards, theirs.owner, theirs.face_up) == ([None, None], 1, False)


def test_values_are_taken_apart_and_underscores_are_hidden():
    match, game, first, second = started()
    game.board = [None] * 40 + [second]
    game.bids = {first: 3}
    game._answer = first._role = "spy"
    game.odd = iter([])
    seen = observe(match, 2)
    assert seen.values[ROOT["board"][Position(40)]] == Seat(2)
    assert seen.values[ROOT["bids"][Seat(1)]] == 3
    assert "spy" not in seen.values.values()
    assert seen.unread == [ROOT["odd"]]
    assert pickle.loads(pickle.dumps(seen)) == seen


def test_two_games_that_differ_only_in_secrets_look_the_same():
    seen = []
    for seed in range(6):
        match = Match(plain_table(Game), seed)
        game, rival = match.game, match.players[1]
        game.shuffle(game.deck)
        rival.hand.extend(game.deck.take(3))
        for card in rival.hand:
            card.strength = card.value
        game.culprit = match.spec.cards[0]
        game.suspects = set(rival.hand)
        game.marks = {card: card.value for card in match.spec.cards}
        seen.append(observe(match, 1, [{"take": card} for card in rival.hand], about=game.deck.top))
    assert all(each == seen[0] for each in seen)


@pytest.mark.parametrize("by_giving", [True, False])
@pytest.mark.parametrize("taken", [1, 2])
def test_nobody_can_tell_which_of_two_copies_has_left_a_hand(by_giving, taken):
    for played in range(3):
        match = Match(GameSpec(Game, [CardDesign(0, "Cat", "cards", 3, {})], {}, 2, turn_limit=50), 0)
        game, hand = match.game, match.players[0].hand
        game.shuffle(game.deck)
        hand.extend(game.deck.take(3 - taken))
        game.discard.extend(game.deck.take(taken))
        game.discard.give(game.discard, hand)
        assert observe(match, 2).piles[HAND].cards.count(0) == taken
        if by_giving:
            hand.give(hand[played], game.discard)
        else:
            game.discard.append(hand.pop(played))
        assert observe(match, 2).piles[HAND].cards.count(0) == taken - 1


def sorted_cards(seed, held, name, by_method=True):
    """Seat 1 holds these designs unseen, takes design 2 openly, and sorts them."""
    designs = [CardDesign(at, f"Card {at}", "cards", 1, {}) for at in range(5)]
    match = Match(GameSpec(Game, designs, {}, 2, turn_limit=50), seed)
    game, player = match.game, match.players[0]
    player.reserve = Pile(owner=player)
    pile, cards = getattr(player, name), sorted(game.deck, key=lambda card: card.name)
    game.deck.give([cards[at] for at in held], pile)
    game.deck.give(cards[2], game.discard)
    game.discard.give(cards[2], pile)
    cards[2].marked, game.taken, game.prices = True, cards[2], {cards[2]: 1}
    if by_method:
        pile.sort(key=lambda card: card.name)
    else:
        pile[:] = sorted(pile, key=lambda card: card.name)
    return match, pile


@pytest.mark.parametrize(("name", "by_method"), [("hand", True), ("hand", False), ("reserve", True)])
def test_a_known_card_in_a_sorted_hand_tells_nothing_of_its_neighbours(name, by_method):
    place, seen = ROOT[Seat(1)][name], []
    for held in [0, 1], [1, 3], [3, 4]:
        match, _ = sorted_cards(0, held, name, by_method)
        seen.append(observe(match, 2, [match.game.taken]))
        assert observe(match, 1).piles[place].cards == sorted([*held, 2])
    assert seen[0] == seen[1] == seen[2]
    assert seen[0].piles[place].cards == [None, None, 2]
    assert seen[0].options == [SeenCard(2, place, 2)]


@pytest.mark.parametrize("by_method", [True, False])
def test_a_blind_pick_from_a_sorted_hand_is_blind(by_method):
    lowest = []
    for seed in range(300):
        match, hand = sorted_cards(seed, [0, 1, 3], "hand", by_method)
        positions = [option.position for option in observe(match, 2, hand).options]
        assert sorted(positions) == [0, 1, 2, 3]
        lowest.append(positions[0])
    assert all(60 < lowest.count(position) < 140 for position in range(3))


def test_state_on_a_known_card_is_seen():
    match, game, first, _ = started()
    game.deal(1)
    first.hand.top.wounds = 2
    assert observe(match, 1).values[HAND[OnCard(9, 0)]["wounds"]] == 2


def test_a_seat_knows_what_is_left_in_its_own_deck_but_not_the_order():
    match, game, first, _ = started()
    first.deck, place = Pile(), ROOT[Seat(1)]["deck"]
    game.discard.extend(game.deck.take(5))
    game.discard.give(game.discard, first.deck)
    game.shuffle(first.deck)
    assert observe(match, 2).piles[place].unordered == (5, 6, 7, 8, 9)
    first.hand.extend(first.deck.take(2))
    for _ in range(2):  # shuffling what is left loses nothing
        mine = observe(match, 1).piles[place]
        assert mine.cards == [None] * 3
        assert mine.unordered == tuple(sorted(card.value for card in first.deck))
        assert observe(match, 2).piles[place].unordered == ()
        game.shuffle(first.deck)
    game.deck.append(first.deck.draw())
    game.shuffle(game.deck)
    assert observe(match, 1).piles[place].unordered == observe(match, 1).piles[ROOT["deck"]].unordered == ()


def test_options_may_be_piles_dicts_objects_and_functions():
    @dataclass
    class Move:
        card: object
        _note: str = "secret"

    def rest(turns=1): ...

    match, game, first, second = started()
    game.deal(1)
    options = [game.deck, {"hit": second}, Move(first.hand.top), rest, partial(rest, turns=2)]
    assert observe(match, 1, options).options == [
        ROOT["deck"],
        Record("", (("hit", Seat(2)),)),
        Record("Move", (("card", SeenCard(9, HAND, 0)),)),
        Record("rest"),
        Record("rest", (("turns", 2),)),
    ]
