"""What a sentence does at the table, and that one which is not fully understood does nothing."""
# ruff: noqa: E501

import pytest
from kit_games import board, cast, duel, kit_game, put, setup_in, staged
from tabletop import names

from designkit.kits.phrases.playing import ENDLESS


def build(text, *answers, **settings):
    """Play one action with Copper and Estate in hand, and Gold on Silver on Curse in the deck."""
    table = staged("deck-builder", {"X": text}, options={"life": 20}, **settings)
    me, other = table.players
    card = put(table, me.hand, "X", "Copper", "Estate")[0]
    put(table, me.deck, "Curse", "Silver", "Gold")
    put(table, other.hand, "Copper", "Copper", "Estate", "Estate")
    table.answers = list(answers)
    table.game.play(me, card)
    assert not table.unplayed and not table.answers
    piles = {
        "hand": me.hand,
        "discard": me.discard,
        "trash": table.game.trash,
        "their discard": other.discard,
    }
    found = {name: " ".join(sorted(names(pile))) for name, pile in piles.items()}
    found |= {"deck": " ".join(names(me.deck)), "coins": me.coins, "actions": me.actions, "life": me.life}
    before = {"hand": "Copper Estate", "deck": "Curse Silver Gold", "life": 20}
    return {key: value for key, value in found.items() if value != before.get(key, value and None)}


DREW_TWO = {"hand": "Copper Estate Gold Silver", "deck": "Curse"}
DREW_ONE = {"hand": "Copper Estate Gold", "deck": "Curse Silver"}


@pytest.mark.parametrize(
    ("text", "answers", "changes"),
    [
        ("**+2 Cards**\n+1 action", [], DREW_TWO | {"actions": 1}),
        ("DRAW TWO CARDS!", [], DREW_TWO),
        ("+2 {coin} and $1", [], {"coins": 3}),
        ("Lose 1 life and 2 coins.", [], {"life": 19, "coins": -2}),
        ("+1 Coin for each card in your hand.", [], {"coins": 2}),
        ("Each other player gains a Curse.", [], {"their discard": "Curse"}),
        ("Each opponent discards down to 3 cards and you gain 1 life", ["Estate"], {"their discard": "Estate", "life": 21}),
        ("Draw 2, then discard 1.", ["Estate"], {"hand": "Copper Gold Silver", "deck": "Curse", "discard": "Estate"}),
        (
            "Look at the top 3 cards of your deck. Draw one and discard the others.",
            ["Curse"],
            {"hand": "Copper Curse Estate", "deck": "", "discard": "Gold Silver"},
        ),
        (
            "Trash a card from your hand. Gain a card costing exactly 1 more than it.",
            ["Estate"],
            {"hand": "Copper", "trash": "Estate", "discard": "Silver"},
        ),
        ("You may trash a Copper. If you do, +3 coins. Otherwise, draw a card.", [None], DREW_ONE),
        (
            "You may trash a Copper. If you do, +3 coins. Otherwise, draw a card.",
            ["Copper"],
            {"hand": "Estate", "trash": "Copper", "coins": 3},
        ),
        ("If you have an Estate in hand, you may discard a card. If you do, +2 coins.", [None], {}),
        ("Gain two Silvers or a card costing up to 2.", ["Gain 2 Silvers"], {"discard": "Silver Silver"}),
        ("Choose one:\n• +2 Cards\n• +2 Coins", ["+2 Coins"], {"coins": 2}),
        ("Reveal the top card of your deck. If it's a Treasure, put it into your hand.", [], DREW_ONE),
        ("Reveal the top card of your deck. If it's a Curse, put it into your hand.", [], {}),
        ("Draw a card. If you have no Curses in hand, draw 2 cards instead.", [], DREW_TWO),
        (
            "Discard any number of cards, then draw that many.",
            ["Estate", None],
            {"hand": "Copper Gold", "deck": "Curse Silver", "discard": "Estate"},
        ),
    ],
)  # fmt: skip
def test_a_deck_builder_s_sentences(text, answers, changes):
    assert build(text, *answers) == changes


def test_the_designer_s_own_wordings():
    own = {"Roba {n} cartas": "Draw {n} cards", "Scout": "Draw a card. +1 Action.", "spice": "coins"}
    own |= {"Mine {n} {pickaxe}": "+{n} coins", "{star}": "", "It glitters": ""}
    assert build("Roba 2 cartas.", phrases=own) == DREW_TWO
    assert build("**Scout.** Gain 2 spice. *It glitters.*", phrases=own) == DREW_ONE | {
        "actions": 1,
        "coins": 2,
    }
    assert build("{star} Draw 2 cards.", phrases=own) == DREW_TWO
    assert build("Mine 3 {pickaxe}", phrases=own) == {"coins": 3}
    assert staged("deck-builder", {"X": "Mine 3 {skull}"}, phrases=own).unplayed


UNPLAYED = {
    "deck-builder": [
        "Don't draw a card.",
        "Draw 2 {coin}",
        "Draw {amount} cards.",
        "Draw a card next turn.",
        "Draw up to 3 cards.",
        "Gain 2 Gold.",  # coins, or two of the card?
        "Gain 2 Actions.",  # more actions, or two of the cards?
        "Gain a Dragon.",
        "{cards} Draw 2 cards.",
        "Draw 2 cards (discard one).",
        "Discard this.",
        "Destroy a card.",
        "Trash any Curses.",
        "Discard a card to draw a card.",
        "You may draw a card, then discard a card.",
        "Look at your opponent's hand and discard a card.",
        "If you have one card in hand, +1 Coin.",
        "Trash it.",
        "If you do, +2 Coins.",
        "+1 Card and +1 Coin for each Copper in your hand.",
        "+1 Card and +1 Action or +2 Coins.",
        "+1 Card and/or +1 Action.",
        "+1 Coin per Treasure you have.",
        "Discard a card: draw a card.",
        "When you buy a card, +1 Coin. Draw a card.",  # the second may be part of the first
        "Draw 1.5 cards.",
        "__import__('os').system('echo')",
    ],
    "duel": [
        "Deal 2-3 damage.",
        "Death: draw a card.",  # on a spell
        "Guard",
        "Your units have +1 attack.",
        "Give your units +1/+1 until your next turn.",
        "Summon a 3/3 Wolf.",
        "Summon a Wolf with Charge.",
        "Destroy enemy unit.",
        "Discard a card from your opponent's hand.",
    ],
    "shedding": ["Draw Two", "+2", "The next player draws a card unless they play a Red."],
    "draft": ["1 point for each Flower your neighbours have.", "Set of Rose and Flower: 5 points"],
}


@pytest.mark.parametrize("kit", UNPLAYED)
def test_what_is_not_certain_is_not_played(kit):
    setup = setup_in(kit_game(kit, {f"X{n}": text for n, text in enumerate(UNPLAYED[kit])}))
    designs = setup.designs[-len(UNPLAYED[kit]) :]
    assert [" ".join(setup.unplayed.get(each.index, ())) for each in designs] == UNPLAYED[kit]
    assert not any(each.text.abilities for each in designs)


def test_other_enemies_are_those_that_were_not_the_target():
    table = duel(
        {"X": "X deals 2 damage to an enemy and 1 damage to all other enemies."}, ["Imp"], ["Bear", "Wall"]
    )
    cast(table, "X", "Wall")
    me, foe = table.players
    assert (board(me), board(foe), me.life, foe.life) == (["Imp 1/1"], ["Bear 3/2", "Wall 0/3"], 25, 24)


def test_lasting_text_comes_and_goes_with_its_unit():
    cards = {"Chief": (1, "Your other Beasts have +1/+2 and Guard."), "X": "Destroy a unit."}
    table = duel(cards, ["Bear", "Imp"], ["Bear"])
    me, foe = table.players
    cast(table, "Chief")
    assert board(me) == ["Bear 4/5", "Imp 1/1", "Chief 2/4"] and board(foe) == ["Bear 3/3"]
    assert table.game.has(me.in_play[0], "guard")
    cast(table, "X", "Chief")
    assert board(me) == ["Bear 3/3", "Imp 1/1"] and not table.game.has(me.in_play[0], "guard")


def test_a_trigger_answers_only_the_cards_that_it_names():
    cards = {"Crow": (1, "Whenever an enemy Beast dies, gain +1/+1."), "X": "Deal 3 damage to all units."}
    table = duel(cards, ["Crow", "Bear"], ["Bear", "Imp"])
    cast(table, "X")
    assert board(table.players[0]) == ["Crow 3/2"]


def test_a_boost_for_one_turn_and_the_keywords_of_a_fight():
    cards = {"Ram": (1, "Trample, Drain"), "Knight": (1, "Shield"), "X": "Give a unit +3/+0 this turn."}
    table = duel(cards, ["Ram", "Bear"], ["Imp", "Knight"], {"draws": 0})
    me, foe = table.players
    me.life = 10
    put(table, me.hand, "X")
    table.turn(1, "X", "Ram", "Imp", "Knight")
    assert (me.life, foe.life) == (15, 21)
    assert (board(me), board(foe)) == (["Ram 2/3", "Bear 3/1"], ["Knight 2/4"])


def test_the_defender_picks_blockers():
    table = duel({"Bat": (1, "Flying")}, ["Bat", "Bear"], ["Wall"], {"combat": "blocks", "draws": 0})
    table.turn(1, "Attack", "Attack", "Wall")
    assert table.asked[-1] == ("Block with", [None, "Wall"]) and len(table.asked) == 3
    assert (table.players[1].life, board(table.players[1])) == (23, ["Wall 0/2"])


def test_cards_that_set_each_other_off_for_ever_are_named():
    cards = {
        "Well": (1, "Whenever your hero is healed, deal 1 damage to a friendly Leech."),
        "Leech": (1, "Whenever this takes damage, heal this 1 and gain 1 life."),
        "X": "Gain 1 life.",
    }  # fmt: skip
    table = duel(cards, ["Well", "Leech"], options={"draws": 0})
    put(table, table.players[0].hand, "X")
    assert table.turn(1, "X") == ENDLESS + "Leech, Well" and not table.match.winners


def test_a_card_that_can_be_played_for_ever_is_named():
    table = staged("deck-builder", {"Boomerang": (2, "+1 Coin. Put this on top of your deck. Draw a card.")})
    put(table, table.players[0].hand, "Boomerang")
    assert table.turn(1) == ENDLESS + "Boomerang"


def test_allies_bases_and_cards_that_wait_for_the_next_turn():
    cards = {
        "Ship": (2, "+1 Coin. Ally: +2 Combat."),
        "Fort": (3, "+1 Combat"),
        "Raft": "Next turn: +4 Combat.",
    }
    table = staged("deck-builder", cards, options={"life": 20, "actions": 0, "market": 3})
    me, other = table.players
    put(table, me.hand, "Ship", "Fort", "Raft")
    table.turn(1, "Raft")
    assert (other.life, names(me.in_play)) == (17, ["Raft", "Fort"])
    put(table, me.hand)
    table.turn(1)
    assert (other.life, names(me.in_play)) == (12, ["Fort"])


def test_skipping_and_reversing():
    cards = {"Trap": "The next player draws 2 cards and loses their turn.", "Turn": "Reverse."}
    table = staged("shedding", cards, players=4)
    game, (first, second, third, fourth) = table.game, table.players
    game.suit = "Red"
    put(table, first.hand, "Trap", "Turn", "Blue 1")
    held = len(second.hand)
    table.turn(1, "Trap")
    assert (len(second.hand), game.next_player) == (held + 2, third)
    table.turn(1, "Turn")
    assert game.next_player is fourth


def test_trumps_bids_and_a_trick_that_the_lowest_card_wins():
    cards = {"Low": "The lowest card wins this trick. If this wins a trick, gain 2 points."}
    table = staged("tricks", cards, options={"trumps": "Spade", "bids": "exact"})
    first, second = table.players
    first.bid, second.bid = 1, 2
    put(table, first.hand, "Low", "Heart 9")
    put(table, second.hand, "Heart 5", "Spade 2")
    for seat in (1, 2, 1):
        table.turn(seat)
    assert table.turn(2) == "all tricks played"
    assert table.match.scores == [1 + 2 + 10, 1]


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("x2 = 5", 5),
        ("3 points for every 2 Tools", 3),
        ("1/3/6/10 points", 6),
        ("1 point for each Flower.", 3 * 3),
        ("2 points for each different Flower.", 3 * 4),
        ("Each set of Rose, Tulip and Bee scores 9 points.", 3 * 9),
        ("Most Tools: 6/3", 6),
        ("Whoever has the most Roses scores 5 points.", 3 * 5),
        ("The player with the fewest Bees loses 4 points.", 3 * -4),
        ("2 points for each pair of Roses.", 3 * 2),
        ("Worth 4 points. If you have a Bee, worth 0 points.", 0),
        ("Worth 4 points. If you have a Bee, +1 point.", 3 * 5),
        ("Worth 4 points. Worth 9 points if you have 2 or more Roses.", 3 * 9),
        ("Worth 8 points if you have 0 Roses.", 0),
        ("Worth 3 points if you have no Bee. Otherwise, worth 1 point.", 3),
        ("Worth 1 point, or 4 if you have no Bees.", 3 * 1),
        ("Your next Tulip scores triple.", 4),
        ("If you have the most Flowers, score 5 points.", 3 * 5),
    ],
)
def test_scoring_a_draft(text, points):
    table = staged("draft", {"X": text})
    me, other = table.players
    put(table, me.in_play, "Rose", "X", "X", "X", "Rose", "Tulip", "Bee")
    put(table, other.in_play, "Bee", "Bee", "Rose")
    assert not table.unplayed and table.game.score(me) == 1 + 1 + 2 + points


@pytest.mark.parametrize(
    ("deck", "points"),
    [
        (["Ruby", "Snake", "Snake"], 0),
        (["Ruby", "Ruby", "Snake", "X"], 2 * 6),
        (["Save", "Snake", "Snake", "Coin"], 1),
    ],
)
def test_pushing_one_s_luck(deck, points):
    table = staged("push-your-luck", {"X": "Doubles the points in your row.", "Save": "Second chance"})
    put(
        table,
        table.game.deck,
        *deck[::-1],
    )
    table.turn(1, *["Draw"] * (len(deck) - 1))
    assert table.players[0].points == points
