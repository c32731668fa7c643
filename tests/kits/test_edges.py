"""Text that is easy to play wrongly in a rare position, or under one of a kit's options."""

import pytest
from kit_games import board, cast, duel, put, staged
from tabletop import names

from designkit import DesignError

UNIT = ATTACK = 1
BASE = 3


@pytest.mark.parametrize(
    ("kit", "text"),
    [
        ("duel", "Deal 1 damage to all units. If a unit dies, draw a card."),
        ("duel", "Give a unit +2/+2. If it dies, draw a card."),
        ("duel", (UNIT, "Whenever this attacks, draw a card if it survives.")),
        ("duel", (UNIT, "Play: deal 1 damage to a unit.\nWhenever this kills a unit, draw a card.")),
        ("duel", (UNIT, "Whenever this damages a hero, draw a card.\nDusk: deal 1 damage.")),
        ("duel", "Put a unit your opponent controls on top of your deck."),
        ("deck-builder", "While this is in play, cards cost 1 less to buy."),
        ("push-your-luck", "Look at the top 3 cards of the deck. Put them back."),
        ("tricks", "Highest trump."),
        ("tricks", "Can be played at any time."),
        ("draft", "Counts as 2 cards."),
    ],
)
def test_text_that_the_rules_would_play_otherwise_is_refused(kit, text):
    assert staged(kit, {"X": text}).unplayed


@pytest.mark.parametrize(
    ("kit", "text", "options"),
    [
        ("duel", (UNIT, "Taunt"), {"combat": "blocks"}),
        ("duel", (UNIT, "Guard (Enemies must attack this first.)"), {"combat": "blocks"}),
        ("duel", (UNIT, "Stealth (Can't be attacked until it attacks.)"), {"combat": "blocks"}),
        ("tricks", "Each opponent loses 1 point.", {"teams": True}),
        ("draft", "At the end of the round, score 1 point for each Rose.", {"keep_cards": True}),
    ],
)
def test_an_option_is_refused_if_it_would_change_what_a_card_says(kit, text, options):
    players, small = 4 if kit == "tricks" else 2, {"hand_size": 3} if kit == "draft" else {}
    assert not staged(kit, {"X": text}, players, small).unplayed
    with pytest.raises(DesignError, match="X says"):
        staged(kit, {"X": text}, players, options | small)


def test_deadly_and_drain_hold_for_the_damage_of_a_units_text():
    table = duel({"X": (UNIT, "Deadly, Drain.\nPlay: deal 1 damage to an enemy unit.")}, theirs=["Bear"])
    me, foe = table.players
    me.life = 10
    cast(table, "X")
    assert (me.life, board(foe)) == (11, [])


@pytest.mark.parametrize(("life", "armour"), [(25, 3), (10, 3)])
def test_healing_is_answered_in_full_as_the_rulebook_says(life, armour):
    monk = (UNIT, "Whenever your hero is healed, gain that much armour.")
    table = duel({"Monk": monk, "X": "Heal your hero 3."}, ["Monk"])
    table.players[0].life = life
    cast(table, "X")
    assert table.players[0].armour == armour


def test_trampling_damage_is_damage_to_the_hero():
    table = duel({"X": (UNIT, "Trample.\nWhenever this damages a hero, gain 1 armour.")}, ["X"], ["Imp"])
    me, foe = table.players
    table.game.fight(me, foe, me.in_play[0], foe.in_play[0])
    assert (me.armour, foe.life) == (1, 24)


def test_a_unit_that_is_frozen_as_it_attacks_misses_its_next_attack():
    table = duel({"X": (UNIT, "Whenever an enemy unit attacks, freeze it.")}, ["Bear"], ["X"])
    me, foe = table.players
    table.game.fight(me, foe, bear := me.in_play[0], foe)
    bear.marks = ("frozen",)
    for is_frozen in (True, False):
        table.game.wear_off(me)
        assert table.game.has(bear, "frozen") == is_frozen


def test_lasting_text_that_takes_health_keeps_the_damage():
    table = duel({"X": (UNIT, "Enemy units have -0/-1."), "Y": "Destroy an X."}, theirs=["Bear"])
    foe = table.players[1]
    foe.in_play[0].current_health = 2
    cast(table, "X")
    assert board(foe) == ["Bear 3/1"]
    cast(table, "Y")
    assert board(foe) == ["Bear 3/2"]


def test_lasting_text_ends_as_its_unit_is_sent_back():
    cards = {"Lord": (UNIT, "Your other units have +0/+1.")}
    cards["X"] = "Return an enemy Lord to its owner's hand. Destroy all units with 1 or less health."
    table = duel(cards, theirs=["Lord", "Imp"])
    cast(table, "X")
    assert board(table.players[1]) == []


@pytest.mark.parametrize(("n", "armour"), [(4, 1), (3, 0)])
def test_a_unit_died_wherever_it_went_next(n, armour):
    death = "Death: return this to your hand."
    cards = {"Ghost": (UNIT, death), "X": f"Deal {n} damage to a unit. If it dies, gain 1 armour."}
    table = duel(cards, theirs=["Ghost"])
    cast(table, "X")
    assert table.players[0].armour == armour


@pytest.mark.parametrize("moment", ["After you cast a spell", "Whenever a friendly unit dies"])
def test_a_unit_does_not_answer_what_brought_it(moment):
    summon = "Summon a Mage from your discard pile."
    table = duel({"Mage": (UNIT, f"{moment}, gain 1 armour."), "X": f"Destroy an Imp. {summon}"}, ["Imp"])
    me = table.players[0]
    put(table, me.discard, "Mage")
    cast(table, "X")
    assert (names(me.in_play), me.armour) == (["Mage"], 0)


@pytest.mark.parametrize("step", ["Summon a Wolf", "Take control of an enemy unit"])
@pytest.mark.parametrize("room", [0, 1])
def test_nothing_is_done_without_room(step, room):
    table = duel({"X": f"{step}. If you do, gain 1 armour."}, ["Bear"], ["Imp"], {"board": 1 + room})
    cast(table, "X")
    assert table.players[0].armour == room


def test_a_dead_unit_has_its_printed_figures():
    text = "Deal 3 damage to a Bear. Summon a unit with 3 or more health from your discard pile."
    table = duel({"X": text}, ["Bear"])
    cast(table, "X")
    assert board(table.players[0]) == ["Bear 3/3"]


def test_a_token_never_joins_a_deck():
    table = duel({"X": "Put a unit you control on top of your deck."}, ["Wolf"])
    cast(table, "X")
    assert "Wolf" not in names([*table.players[0].deck, *table.players[0].in_play])


def test_a_price_that_cannot_be_paid_leaves_the_other_choice():
    table = duel({"X": "Pay 2 mana or lose 3 life."})
    cast(table, "X", "Pay 2 mana")
    assert table.players[0].life == 22


def test_what_an_attack_sets_off_comes_before_the_block():
    table = duel(
        {"X": (UNIT, "Whenever this attacks, it gains Flying.")}, ["X"], ["Bear"], {"combat": "blocks"}
    )
    me, foe = table.players
    me.in_play[0].marks, table.answers = (), ["Attack", "Bear"]
    table.game.attack_and_block(me)
    assert foe.life == 23


def test_a_card_that_wins_the_game_wins_it_for_the_team():
    table = staged("tricks", {"X": "You win the game."}, 4, {"teams": True})
    put(table, table.players[0].hand, "X")
    assert table.turn(1, "X") == "won by X" and len(table.match.winners) == 2


def test_unspent_mana_is_lost():
    table = duel({})
    put(table, table.players[0].hand)
    table.turn(1)
    table.turn(2)
    assert table.players[0].mana == 0


def test_an_ally_acts_once_in_a_turn():
    cards = {"Throne": "Play an Action card from your hand twice.", "X": "Ally: +1 VP."}
    table = staged("deck-builder", cards)
    put(table, table.players[0].hand, "Throne", "X")
    table.turn(1, "Throne")
    assert table.players[0].points == 1


def test_to_scrap_a_card_is_to_trash_it():
    table = staged("deck-builder", {"X": "Scrap: +1 point.\nWhen you trash this, +2 points."})
    put(table, table.players[0].hand, "X")
    table.turn(1, "X", "X")
    assert table.players[0].points == 3


def test_treasures_stay_in_hand_for_a_card_that_counts_other_cards():
    cards = {"X": "+1 Action. +1 Coin for each Action in play.", "Y": "Trash a Copper from your hand."}
    table = staged("deck-builder", cards)
    put(table, table.players[0].hand, "X", "Y", "Copper")
    table.turn(1, "X", "Y")
    assert names(table.game.trash) == ["Copper"]


def test_a_protected_players_base_is_spared():
    cards = {"X": (ATTACK, "Destroy an enemy base."), "Fort": (BASE, "+1 Coin.")}
    table = staged(
        "deck-builder", {**cards, "Moat": "While this is in your hand, Attack cards do not affect you."}
    )
    me, foe = table.players
    put(table, foe.in_play, "Fort")
    put(table, foe.hand, "Moat")
    put(table, me.hand, "X")
    table.turn(1, "X")
    assert names(foe.in_play) == ["Fort"]


def test_a_deck_builder_who_is_out_neither_heals_nor_fights():
    table = staged("deck-builder", {"X": "Lose 2 life. Gain 5 life. +1 Combat."}, 3, {"life": 2})
    everybody = list(table.players)
    put(table, everybody[0].hand, "X")
    table.turn(1, "X")
    assert [player.life for player in everybody] == [0, 2, 2]


@pytest.mark.parametrize("text", ["Bank your row.", "Discard a card from your row."])
def test_an_empty_row_is_not_a_full_one(text):
    table = staged("push-your-luck", {"X": text})
    put(table, table.game.deck, "Ruby", "X")
    table.game.must_draw, table.game.is_stopped, table.game.is_bust = 1, False, False
    table.game.turn_up(table.players[0])
    assert not table.players[0].in_play and not table.game.is_stopped


@pytest.mark.parametrize("bust", ["twins", "hazards", "total"])
def test_a_safe_card_never_busts(bust):
    table = staged("push-your-luck", {"X": "Hazard. Never busts you."}, options={"bust": bust, "limit": 2})
    *_, card = put(table, table.players[0].in_play, "Ruby", "X", "X")
    assert not table.game.goes_bust(table.players[0], card)


@pytest.mark.parametrize(("points", "row"), [(1, ["Snake", "X"]), (2, ["X"])])
def test_points_that_a_player_lacks_buy_nothing(points, row):
    table = staged("push-your-luck", {"X": "You may lose 2 points to discard a Hazard."})
    me = table.players[0]
    me.points = points
    table.game.resolve(put(table, me.in_play, "Snake", "X")[1], me)
    assert names(me.in_play) == row


@pytest.mark.parametrize(("seat", "ending"), [(1, None), (2, "target reached")])
def test_a_reversed_round_ends_before_the_first_player(seat, ending):
    table = staged("push-your-luck", {"X": "Reverse the order of play."}, 3)
    player = table.players[seat - 1]
    player.points = 50
    put(table, table.game.deck, "X")
    assert table.turn(seat) == ending


def test_a_lone_player_has_no_neighbour():
    table = staged("deck-builder", {"X": "The player on your right gains a Curse."}, 1)
    me = table.players[0]
    table.game.resolve(put(table, me.in_play, "X")[0], me)
    assert "Curse" not in names(me.discard)
