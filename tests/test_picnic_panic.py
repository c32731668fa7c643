"""Picnic Panic, card by card against its prose."""

import pytest
from tabletop import Staged, names

import designkit


@pytest.mark.parametrize(
    ("blanket", "setting", "points"),
    [
        ("Sandwich,Birthday Cake,Ants!", None, 5),
        ("Strawberry," * 3, None, 6),
        ("Strawberry," * 6, None, 10),
        ("Strawberry," * 6, "fifth_strawberry=new_set", 13),
        ("Lemonade,Lemonade,Lemonade,Parasol,Parasol", None, 5 + 2 + 6),
        ("Cheese,Cheese", None, 2),
        ("Cheese,Cheese,Crackers", None, 7),
        ("Wicker Hamper,Sandwich,Sandwich,Crackers,Lemonade", None, 2 + 5),
        ("Watermelon,Watermelon", None, 6),
        ("Watermelon", None, 6),
        ("Watermelon", "watermelon_tie=nobody", 0),
    ],
)
def test_a_blanket_scores_beside_a_rival_with_one_watermelon(blanket, setting, points):
    staged = Staged("picnic-panic", settings=(setting,) if setting else ())
    me, rival = staged.players
    staged.lay(rival.blanket, "Watermelon")
    staged.lay(me.blanket, *blanket.strip(",").split(","))
    assert staged.game.score(me) == (points, -blanket.count("Ants!"))


def holding(mine, theirs):
    staged = Staged("picnic-panic")
    me, rival = staged.players
    staged.lay(me.hand, mine)
    staged.lay(rival.hand, theirs)
    staged.lay(rival.blanket, "Birthday Cake", "Cheese", "Lemonade")
    staged.add(staged.game.deck, "Sandwich")
    return staged, me, rival


def test_a_seagull_steals_food_but_not_the_cake():
    staged, me, _ = holding("Seagull", "Crackers")
    staged.turn(1, "deck", "Seagull")
    assert ("Steal which Food?", ["Cheese"]) in staged.asked and names(me.blanket) == ["Cheese"]


@pytest.mark.parametrize("card", ["Seagull", "Ants!", "Wasp", "Swapsies"])
def test_shoo_cancels_what_is_aimed_at_you(card):
    staged, me, rival = holding(card, "Shoo!")
    staged.turn(1, "deck", card, "Seat 2", *["Cheese"] * (card == "Seagull"), "Shoo!")
    assert (len(rival.blanket), names(me.hand), rival.stung) == (3, ["Sandwich"], False)
    assert names(staged.game.discard) == ["Shoo!", card]


def test_a_wasp_costs_one_turn():
    staged, _, rival = holding("Wasp", "Crackers")
    staged.turn(1, "deck", "Wasp")
    staged.turn(2)
    assert names(rival.hand) == ["Crackers"] and not rival.stung


@pytest.mark.parametrize(("seat", "turns_left"), [(1, 1), (2, 0)])
def test_a_full_blanket_ends_the_game_with_the_round(seat, turns_left):
    staged = Staged("picnic-panic")
    staged.lay(staged.players[seat - 1].blanket, *["Strawberry"] * 7)
    staged.add(staged.game.deck, "Sandwich")
    staged.turn(seat, "deck", "Sandwich")
    assert staged.game.last_turns_left == turns_left


@pytest.mark.slow
def test_the_audit_is_clean():
    audit = designkit.audit("picnic-panic")
    assert not audit["problems"] and not audit["error"] and all(card["did"] for card in audit["cards"])
