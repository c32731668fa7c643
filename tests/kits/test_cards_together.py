"""Text that is easy to play rightly alone, and wrongly beside another card."""

import pytest
from kit_games import board, cast, duel, put, staged
from tabletop import names

UNIT = FLOWER = 1


@pytest.mark.parametrize("order", [("Imp", "Ghoul"), ("Ghoul", "Imp")])
@pytest.mark.parametrize(
    "sweep", ["Deal 4 damage to all enemy units.", "Destroy all units.", "Give all enemy units -4/-4."]
)
def test_units_that_one_step_kills_die_together(sweep, order):
    ghoul = "Whenever another friendly unit dies, this gets +1/+1 and you gain 1 life."
    table = duel({"Ghoul": (UNIT, ghoul), "X": sweep}, theirs=order)
    cast(table, "X")
    assert (board(table.players[1]), table.players[1].life) == ([], 25)


@pytest.mark.parametrize("seat", [1, 2])
def test_nobody_wins_by_one_blow_that_slays_both_heroes(seat):
    table = duel({"X": "Deal 2 damage to each player."})
    for player in table.players:
        player.life = 2
    put(table, table.players[seat - 1].hand, "X")
    assert table.turn(seat, "X") == "hero slain"
    assert [player.life for player in table.players] == [0, 0] and not table.match.winners


@pytest.mark.parametrize(("moment", "summoned"), [("When this enters play", 24), ("Battlecry", 25)])
def test_a_summoned_unit_enters_play_but_is_not_played(moment, summoned):
    text = f"{moment}: deal 1 damage to the enemy hero."
    table = duel({"Sprite": (UNIT, text), "X": "Summon a Sprite from your discard pile."})
    me, foe = table.players
    put(table, me.discard, "Sprite")
    cast(table, "X")
    assert (names(me.in_play), foe.life) == (["Sprite"], summoned)
    cast(table, "Sprite")
    assert foe.life == summoned - 1


@pytest.mark.parametrize(("row", "left"), [(["Ruby", "Helmet"], ["Ruby"]), (["Ruby"], ["Ruby", "X"])])
def test_a_card_that_saves_also_saves_from_text_that_busts(row, left):
    table = staged("push-your-luck", {"Helmet": "If you would bust, discard this instead.", "X": "You bust."})
    game, me = table.game, table.players[0]
    put(table, me.in_play, *row)
    put(table, game.deck, "X")
    game.must_draw, game.is_stopped, game.is_bust = 1, False, False
    game.turn_up(me)
    assert (names(me.in_play), game.is_bust) == (left, "Helmet" not in row)


@pytest.mark.parametrize(
    ("row", "points"),
    [(["X", "Lily", "Bee"], 12), (["X", "Lily"], 0), (["X", "Poppy", "Poppy"], 5), (["X", "Tulip"], 6)],
)
def test_a_tripled_card_triples_what_its_own_text_scores(row, points):
    cards = {
        "X": "Your next Flower is worth triple.",
        "Lily": (FLOWER, "Worth 4 points if you have a Bee."),
        "Poppy": (FLOWER, "Each pair scores 5 points."),
    }
    table = staged("draft", cards)
    put(table, table.players[0].in_play, *row)
    assert table.game.score(table.players[0]) == points


def test_changed_trumps_are_another_suit():
    table = staged("tricks", {"X": "Change the trump suit."}, options={"trumps": "Heart"})
    table.game.resolve(put(table, table.players[0].hand, "X")[0], table.players[0])
    assert table.game.trumps == "Spade"


def test_a_wild_card_of_an_ordinary_suit_leads_that_suit():
    table = staged("tricks", {"X": "This may be played even if you could follow suit."})
    put(table, table.players[0].hand, "X")
    table.turn(1, "X")
    assert table.game.led == "Heart"
