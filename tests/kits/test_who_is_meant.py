"""Which unit or player a text means, once units have died and players have missed turns."""

import pytest
from kit_games import LISTS, board, cast, duel, put, staged
from tabletop import names

from designkit.errors import DesignError

UNIT, BASE = 1, 3


@pytest.mark.parametrize("which", ["a random", "an"])
@pytest.mark.parametrize(("keyword", "victim"), [("", "Imp"), ("Deadly.\n", "Bear")])
def test_a_slain_unit_is_not_picked_while_the_blow_is_answered(which, keyword, victim):
    thorn = f"{keyword}Whenever this takes damage, give {which} enemy unit -0/-1."
    table = duel({"Thorn": (UNIT, thorn)}, ["Thorn"], [victim, "Wall"])
    me, foe = table.players
    table.game.random.choice = lambda among: among[0]
    table.game.fight(me, foe, me.in_play[0], foe.in_play[0])
    assert board(foe) == ["Wall 0/4"]


def test_split_damage_is_one_blow_among_the_enemies_that_were_there():
    cards = {"Den": (UNIT, "Death: summon a Wolf."), "X": "Deal 6 damage randomly split among all enemies."}
    table = duel(cards, theirs=["Den"])
    table.game.random.choice = lambda among: among[-1]
    cast(table, "X")
    assert (board(table.players[1]), table.players[1].life) == (["Wolf 2/2"], 23)


def test_restoring_must_say_to_whom():
    bare, said = "If you have 10 or less health, restore 6 health.", "Restore 6 health to your hero."
    assert staged("duel", {"X": bare, "Y": said}).unplayed == [bare]


@pytest.mark.parametrize(("first", "drawer"), [("Red 1", 2), ("Nap", 1)])
def test_the_previous_player_is_the_one_who_had_the_turn_before(first, drawer):
    cards = {"Nap": "Skip the next player.", "X": "The previous player draws 2 cards."}
    table = staged("shedding", cards, players=3, options={"hand_size": 1})
    for player, card in zip(table.players, (first, "Red 2", "X"), strict=True):
        put(table, player.hand, card, "Blue 5")
    table.game.suit = "Red"
    table.turn(1, first)
    if table.game.next_player.seat == 2:
        table.turn(2, "Red 2")
    before = [len(player.hand) for player in table.players[:2]]
    table.turn(3, "X")
    drawn = [len(player.hand) - size for player, size in zip(table.players, before, strict=False)]
    assert drawn == [2 * (seat == drawer) for seat in (1, 2)]


@pytest.mark.parametrize("who", ["next", "previous"])
@pytest.mark.parametrize(("kit", "options"), [("tricks", {}), ("draft", {"passing": "alternate"})])
def test_next_and_previous_are_refused_where_they_need_not_be_neighbours(kit, options, who):
    options = {**options, "hand_size": 4}
    with pytest.raises(DesignError, match=f"says “{who} player”"):
        staged(kit, {"X": f"When played, the {who} player loses 1 point."}, 3, options)
    assert not staged(kit, {"X": "When played, the player on your left loses 1 point."}, 3, options).unplayed


@pytest.mark.parametrize("text", ["Deal 3 damage to an opponent.", "Each opponent takes 3 damage."])
def test_damage_to_a_player_is_refused_beside_a_base_that_might_stop_it(text):
    options, fort = {"life": 20}, {"Fort": (BASE, "Guard.")}
    with pytest.raises(DesignError, match="Fort guards"):
        staged("deck-builder", {"X": text, **fort}, options=options)
    assert not staged("deck-builder", {"X": text}, options=options).unplayed
    clear = {"X": "Deal 3 damage.", "Y": "Take 1 damage. Each opponent loses 3 life.", **fort}
    assert not staged("deck-builder", clear, options=options).unplayed


def test_a_player_with_no_life_is_out_before_the_turn_ends():
    cards = {"X": "The next player loses 2 life.", "Y": "The next player gains a Curse."}
    table = staged("deck-builder", cards, players=3, options={"life": 2, "actions": 2})
    me, second, third = table.players
    put(table, me.hand, "X", "Y")
    table.turn(1, "X", "Y")
    assert ("Curse" in names(second.discard), "Curse" in names(third.discard)) == (False, True)
    assert table.game.next_player is third


@pytest.mark.parametrize(
    "text", ["Worth 2 points, or 5 if you have no Hazards.", "1 point for each Gem in your row.", "x2"]
)
def test_points_that_vary_are_refused_where_points_are_what_busts(text, monkeypatch):
    options = {"bust": "total", "limit": 7}
    with pytest.raises(DesignError, match="count towards going bust"):
        staged("push-your-luck", {"X": text}, options=options)
    with_risk = "name,count,type,points,risk,text\nRuby,6,Gem,3,1,\nSnake,6,Hazard,,4,"
    monkeypatch.setitem(LISTS, "push-your-luck", (with_risk, ["3,Tool,,2"]))
    assert not staged("push-your-luck", {"X": text}, options=options).unplayed
