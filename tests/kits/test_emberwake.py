"""The duel's options, and Emberwake on the duel against its rules in prose (emberwake/rules.md)."""

from pathlib import Path

import pytest
from kit_games import board, kit_game, put, setup_in, staged
from kit_referee import refereed
from tabletop import Staged, names

EMBERWAKE = Path(__file__).with_name("emberwake")


def position(hand=(), mine=(), theirs=(), embers=8):
    """The first player will draw a Magma Whale. The creatures have been in play for a turn."""
    table = Staged(EMBERWAKE)
    for player, units in zip(table.players, (mine, theirs), strict=True):
        for unit in put(table, player.hand, *units):
            table.game.enter(player, unit, player.hand)
    put(table, table.players[0].hand, *hand)
    put(table, table.game.deck, "Magma Whale")
    table.players[0].crystals = embers - 1
    return table, *table.players


def attack(unit, target):
    return ("Attack with", unit), str(target)


def test_every_card_is_played_and_none_is_lost():
    setup = setup_in(EMBERWAKE)
    assert not setup.unplayed
    assert {refereed("duel", setup, seed).reason for seed in range(4)} == {"hero slain"}


def test_one_deck_deals_four_and_five():
    table = Staged(EMBERWAKE)
    assert [(len(each.hand), each.life) for each in table.players] == [(4, 20), (5, 20)]
    assert len(table.game.deck) == 48 - 9  # the prose says 50, and the list has 48
    assert table.asked == [("Keep this hand?", ["Keep", "Mulligan"])] * 2


def test_a_mulligan_is_a_new_hand_of_the_same_size():
    kept = Staged(EMBERWAKE)
    table = Staged.__new__(Staged)
    table._answer = lambda player, *_: int(player.seat == 1)
    table.__init__(EMBERWAKE)
    (first, second), before = table.players, [names(each.hand) for each in kept.players]
    assert names(second.hand) == before[1] and names(first.hand) != before[0]
    assert (len(first.hand), len(table.game.deck)) == (4, 39)


def test_playing_and_attacking_mix_and_each_creature_attacks_once():
    table, me, foe = position(["Cinder Pup", "Tide Scholar"], ["Reef Stalker"], embers=3)
    pup = ("Play", "Cinder Pup"), *attack("Cinder Pup", foe)
    table.turn(1, *attack("Reef Stalker", foe), *pup, ("Play", "Tide Scholar"), None)
    assert (foe.life, me.mana) == (16, 0) and "Attack with" not in str(table.asked[-1])
    table.turn(1, *attack("Reef Stalker", foe))
    assert foe.life == 14


def test_burn_once_a_turn():
    table, me, _ = position(["Grog", "Plunder", "Harbor Watch"], embers=1)
    table.turn(1, ("Burn", "Grog"), ("Play", "Harbor Watch"))
    assert names(me.in_play) == ["Harbor Watch"] and names(me.discard) == ["Grog"]
    assert "Burn" not in str(table.asked[-1])


def test_the_hand_is_cut_to_seven_and_embers_stop_at_eight():
    table, me, _ = position(["Firebolt"] * 3 + ["Harbor Watch"] * 3 + ["Grog"] * 2, embers=9)
    table.turn(1, None, "Grog", "Grog")
    assert (len(me.hand), names(me.discard), me.mana) == (7, ["Grog", "Grog"], 8)


def test_both_discard_piles_make_the_new_deck_without_the_spell_that_draws():
    table, me, foe = position(["Plunder"])
    put(table, me.discard, "Grog")
    put(table, foe.discard, "Dredge")
    table.turn(1, ("Play", "Plunder"), "Magma Whale")
    assert sorted(names(me.hand)) == ["Dredge", "Grog"] and names(me.discard) == ["Plunder", "Magma Whale"]
    assert me.life == 20 and not table.game.deck


@pytest.mark.parametrize(
    ("unit", "mine", "theirs", "life"),
    [
        ("Bosun Brakka", ["Bosun Brakka 3/1"], ["Ironclad Crab 2/3"], 20),
        ("Reef Stalker", [], [], 20),
        ("Bilge Leech", [], ["Ironclad Crab 2/4"], 21),
    ],
)
def test_bulwark_armor_venom_and_siphon(unit, mine, theirs, life):
    table, me, foe = position(mine=[unit], theirs=["Ironclad Crab"])
    table.turn(1, ("Attack with", unit))  # with no choice of target
    assert (board(me), board(foe), me.life, foe.life) == (mine, theirs, life, 20)


@pytest.mark.parametrize(("before", "life"), [("Cinder Pup", 16), ("Harbor Watch", 18)])
def test_kindle(before, life):
    table, _, foe = position([before, "Fan the Flames"])
    table.turn(1, ("Play", before), ("Play", "Fan the Flames"))
    assert foe.life == life


@pytest.mark.parametrize(("before", "after"), [(10, 13), (19, 20)])
def test_the_surgeon(before, after):
    table, me, _ = position(["Ship's Surgeon"])
    me.life = before
    table.turn(1, ("Play", "Ship's Surgeon"))
    assert me.life == after


def test_armor_holds_against_spells():
    table, _, foe = position(["Firebolt"], theirs=["Ironclad Crab"])
    table.turn(1, ("Play", "Firebolt"))
    assert board(foe) == ["Ironclad Crab 2/3"]


def test_gear_is_no_spell():
    table, me, _ = position(["Cutlass", "Firebolt"], ["Ember Eel"], ["Harbor Watch"])
    table.turn(1, ("Play", "Cutlass"), "Harbor Watch", ("Play", "Firebolt"), "Harbor Watch")
    assert board(me) == ["Ember Eel 3/3"]


def test_gear_tokens_and_last_gasp():
    table, me, foe = position(["Cutlass", "Gull Swarm", "Firebolt"], ["Lantern Keeper"], ["Soot Sprite"])
    cards = ("Play", "Cutlass"), "Lantern Keeper", ("Play", "Firebolt"), "Soot Sprite", ("Play", "Gull Swarm")
    table.turn(1, *cards)
    assert board(me) == ["Lantern Keeper 3/5", "Gull Swarm 1/1", "Gull 1/1", "Gull 1/1"]
    assert me.life == 20 + 1 - 1 and not foe.in_play


def test_a_stunned_creature_misses_one_turn():
    table, _, _ = position(["Flash Freeze"], theirs=["Reef Stalker"])
    table.turn(1, ("Play", "Flash Freeze"))
    for may_attack in (False, True):
        table.asked.clear()
        table.turn(2)
        assert ("Attack with" in str(table.asked)) == may_attack


def test_a_deck_of_one_s_own_is_made_again_of_one_s_own_discards():
    table = staged("duel", {}, options={"reshuffle": True})
    me, foe = table.players
    put(table, me.deck), put(table, me.hand), put(table, me.discard, "Bear"), put(table, foe.discard, "Imp")
    table.game.draw(me, 2)
    assert (names(me.hand), names(foe.discard), me.life) == (["Bear"], ["Imp"], 25 - 3)


def test_cards_may_be_played_after_blocks():
    table = Staged(kit_game("duel", {}, {"combat": "blocks", "any_order": True, "draws": 0}))
    me, foe = table.players
    bear, _ = put(table, me.hand, "Bear", "Imp")
    table.game.enter(me, bear, me.hand)
    table.turn(1, None, "Attack", ("Play", "Imp"))
    assert (foe.life, names(me.in_play)) == (22, ["Bear", "Imp"])
