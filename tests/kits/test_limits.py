"""The meanings that a kit refuses, and the one route that each thing takes however a card brings it about."""

import pytest
from kit_games import board, cast, duel, kit_game, put, staged
from tabletop import names

from designkit.errors import DesignError
from designkit.kits.advice import hint
from designkit.project import load
from designkit.simulation.rules.card_text import read_card_text
from designkit.simulation.setup import make_setup

UNIT = FLOWER = ATTACK = 1
TREASURE, BASE = 2, 3

# Each text is refused, and its neighbour is played.
REFUSED = {
    "duel": [
        ((UNIT, "Death: summon this."), (UNIT, "Death: summon a Wolf.")),
        ((UNIT, "Dawn: summon a unit from your hand."), (UNIT, "Play: summon a unit from your hand.")),
        ("Summon a Beast.", "Summon a Beast token."),
        ((UNIT, "Death: gain 1 mana."), (UNIT, "Dawn: gain 1 mana.")),
        ((UNIT, "Death: gain life equal to its health."), (UNIT, "Death: gain life equal to its attack.")),
        (
            (UNIT, "Dawn: if you have no cards in hand, draw a card."),
            (UNIT, "Dusk: if you have no cards in hand, draw a card."),
        ),
        ((UNIT, "Your units with Guard have +1/+0."), (UNIT, "Your damaged units have +1/+0.")),
        ("Pay 2 mana. Draw a card.", "You may pay 2 mana. If you do, draw a card."),
        ("Deal 3 damage to a unit. Gain that much life.", "Draw 2 cards. Gain that much life."),
        (
            "Destroy all units. Draw a card for each enemy unit destroyed.",
            "Destroy all units. Draw a card for each unit destroyed.",
        ),
        ("Reverse the order of play.", "Take another turn."),
        (
            (UNIT, "If you have a Wolf, draw a card. This has +1/+1. Otherwise, gain 1 life."),
            (UNIT, "This has +1/+1. If you have a Wolf, draw a card. Otherwise, gain 1 life."),
        ),
        (
            (UNIT, "If this dies, you may draw a card. Otherwise, gain 2 life."),
            (UNIT, "When this dies, you may draw a card. Otherwise, gain 2 life."),
        ),
    ],
    "deck-builder": [
        (
            "When you gain this, you may play an Action from your hand.",
            "You may play an Action from your hand.",
        ),
        ((BASE, "Next turn: +1 Coin."), "Next turn: +1 Coin."),
    ],
    "tricks": [
        ("If this loses a trick, the lowest card wins this trick.", "The lowest card wins this trick."),
        (
            "If this wins a trick, you may draw a card. Otherwise, gain 2 points.",
            "If this wins a trick, you may draw a card. If this loses a trick, gain 2 points.",
        ),
        (
            "If you win this trick, you may draw a card. If you don't, gain 2 points.",
            "You may draw a card. If you don't, gain 2 points.",
        ),
    ],
    "shedding": [("Return this to your hand.", "Put a card from your hand on top of your deck.")],
    "draft": [
        (
            "Score 1 point. You may discard a Bee. If you do, score 3 points.",
            "You may discard a Bee. If you do, gain 3 points.",
        ),
        (
            "Score 2 points if you have a Rose. You may discard a Bee. Otherwise, score 3 points.",
            "You may discard a Bee. Score 2 points if you have a Rose. Otherwise, score 3 points.",
        ),
        ("Draw a card. Then score 1 point for each Rose.", "Draw a card. Score 1 point for each Rose."),
        ("If you have a Rose, score 2 points. Then draw a card.", "Gain 2 points. Then draw a card."),
        ("Draw a card. It is worth 2 points.", "Draw a card. This is worth 2 points."),
        ("Draw a card. Scoring: it is worth 2 points.", "Scoring: it is worth 2 points."),
    ],
    "push-your-luck": [
        (
            "Score 2 points if you have a Ruby. If you do, +3 points.",
            "Discard a Ruby. If you do, gain 3 points.",
        ),
        ("Protects you from busting.", "Protects you from busting once."),
        (
            "Choose two: draw another card; discard a Hazard; or gain 1 point.",
            "Choose two: shuffle the deck; discard a Hazard; or gain 1 point.",
        ),
        (
            "Draw another card. If you have no Hazards, each other player loses 1 point.",
            "Look at the top card of the deck. If it is a Hazard, discard it.",
        ),
    ],
}


def read(kit, texts):
    project = load(kit_game(kit, {f"X{n}": text for n, text in enumerate(texts)}))
    played = read_card_text(project, project.modes[0])
    return played, played.designs[-len(texts) :]


@pytest.mark.parametrize("kit", REFUSED)
def test_a_meaning_that_would_go_wrong_is_refused(kit):
    cards = read(kit, [text for pair in REFUSED[kit] for text in pair])[1]
    assert [each.printed for each in cards if each.refusals] == [each.printed for each in cards[::2]]


def test_a_hint_about_a_word_waits_until_the_moment_is_known():
    played, cards = read("shedding", ["When you draw this, skip your turn.", "When played, skip your turn."])
    assert ["next turn" in hint(played, each, each.refusals[0]) for each in cards] == [False, True]


@pytest.mark.parametrize(
    ("kit", "text", "cause"),
    [
        ("push-your-luck", "Draw another card. If it is a Hazard, discard it.", "cannot play anything after"),
        ("push-your-luck", "Draw another card. If it is a Gem, gain 2 points.", "cannot play anything after"),
        ("tricks", "If this wins a trick, lose 1 point. Otherwise, gain 2 points.", "“If this loses a trick"),
        ("tricks", "Gain 1 point if this loses a trick. If not, lose 1 point.", "“If this wins a trick"),
        ("draft", "Fewest Flowers: -3 points.", "has the fewest"),
        ("draft", "Discard a Bee. If you do, score 3 points.", "“If you do, gain"),
        ("draft", "If you have a Bee, score 3 points. Otherwise, draw a card.", "at different moments"),
    ],
)
def test_a_hint_names_what_the_kit_cannot_play(kit, text, cause):
    played, (card,) = read(kit, [text])
    assert cause in hint(played, card, *card.refusals)


@pytest.mark.parametrize(
    ("kit", "cards", "options", "cause"),
    [
        ("push-your-luck", {"X": "When you bank, gain 2 points.", "Y": "x2"}, {}, "Y doubles"),
        (
            "push-your-luck",
            {"X": "When you stop, gain 2 points.", "Y": "Bank your row."},
            {},
            "without a stop",
        ),
        ("deck-builder", {"X": "Gain 2 points."}, {"life": 9}, "do not count"),
        (
            "deck-builder",
            {"X": (ATTACK, "+2 combat."), "Y": "While this is in your hand, Attack cards do not affect you."},
            {"life": 9},
            "would not stop",
        ),
        ("deck-builder", {"X": "If you have a Gold in play, trash a card."}, {}, "before the treasures"),
        ("tricks", {"X": "If this wins a trick, look at the top card of the deck."}, {}, "leaves none"),
        ("draft", {"X": (FLOWER, "Your next Flower is worth triple.")}, {}, "not fixed"),
    ],
)
def test_a_clash_points_at_its_card_and_spares_a_stored_game(kit, cards, options, cause):
    project = load(kit_game(kit, cards, options))
    with pytest.raises(DesignError, match=rf"cards\.csv, line .*: X .*{cause}"):
        make_setup(project, project.modes[0], 2)
    assert make_setup(project, project.modes[0], 2, is_stored=True)


@pytest.mark.parametrize("answer", ["this gets +0/+5", "return this to its owner's hand", "heal this 9"])
def test_nothing_saves_a_slain_unit(answer):
    cards = {"Troll": (UNIT, f"Whenever this takes damage, {answer}."), "X": "Deal 4 damage to all units."}
    table = duel(cards, theirs=["Troll"])
    cast(table, "X")
    assert names(table.players[1].discard) == ["Troll"]


def test_nothing_saves_a_slain_hero():
    cards = {"Monk": (UNIT, "Whenever this takes damage, gain 5 life."), "X": "Deal 1 damage to all enemies."}
    table = duel(cards, theirs=["Monk"])
    table.players[1].life = 1
    put(table, table.players[0].hand, "X")
    assert table.turn(1, "X") == "hero slain"


def test_a_full_heal_counts_what_was_missing():
    priest = (UNIT, "When your hero is healed, deal that much damage to the enemy hero.")
    table = duel({"Priest": priest, "X": "Restore your hero to full health."}, ["Priest"])
    table.players[0].life = 21
    cast(table, "X")
    assert [player.life for player in table.players] == [25, 21]


def test_lasting_text_follows_each_step():
    cards = {
        "Rebel": (UNIT, "If you have 20 or less life, this has +0/+3."),
        "X": "Lose 5 life. Deal 4 damage to all units.",
    }
    table = duel(cards, ["Rebel"])
    cast(table, "X")
    assert board(table.players[0]) == ["Rebel 2/3"]


def test_a_unit_that_arrives_during_the_attack_may_charge():
    cards = {"Chief": (UNIT, "Whenever this attacks, summon a Wolf and give the same cards Charge.")}
    table = duel(cards, ["Chief"], options={"draws": 0})
    table.turn(1, "Seat 2", "Seat 2")
    assert table.players[1].life == 21


def test_a_spell_is_out_of_reach_until_it_is_over():
    mage = (UNIT, "Whenever you cast a spell, return a spell from your discard pile to your hand.")
    table = duel({"Mage": mage, "X": "Gain 1 armour."}, ["Mage"])
    cast(table, "X")
    assert names(table.players[0].discard) == ["X"]


def test_an_action_from_a_treasure_can_be_spent():
    table = staged("deck-builder", {"Crown": (TREASURE, "+1 Action."), "X": "Gain 1 point."})
    put(table, table.players[0].hand, "X", "X", "Crown")
    table.turn(1, "X", "X")
    assert table.players[0].points == 2


@pytest.mark.parametrize(("seat", "counter", "ends"), [(2, "extra_turns", False), (1, "skips", True)])
def test_a_round_is_finished_when_the_first_player_is_next(seat, counter, ends):
    table = staged("deck-builder", {}, options={"finish_round": True})
    table.game.supply["Estate"].clear()
    setattr(table.players[1], counter, 1)
    assert bool(table.turn(seat)) == ends


def test_a_card_is_asked_about_wherever_it_has_gone():
    text = "Discard the top card of the deck. If it is a Hazard, take another turn."
    table = staged("push-your-luck", {"X": text, "Wasp": "Hazard."})
    game, me = table.game, table.players[0]
    put(table, game.deck, "Wasp", "Ruby", "Snake")
    for _ in range(3):
        game.resolve(put(table, me.in_play, "X")[0], me)
    assert me.extra_turns == 2


def test_the_later_of_two_cards_gives_the_lead():
    table = staged("tricks", {"X": "If this loses a trick, you lead the next trick."}, players=3)
    for player, card in zip(table.players, ("X", "Heart 9", "X"), strict=True):
        put(table, player.hand, card, f"Spade {player.seat + 1}")
    table.game.leader = table.players[1]
    for seat in (2, 3, 1):
        table.turn(seat)
    assert table.game.leader.seat == 1


def test_nobody_must_trump_before_a_suit_is_led():
    table = staged("tricks", {"X": (2, "Never wins.")}, options={"trumps": "Spade", "must_trump": True})
    put(table, table.players[0].hand, "X")
    hand = put(table, table.players[1].hand, "Heart 2", "Spade 2")
    table.turn(1)
    assert table.game.playable(table.players[1].hand) == hand


def test_every_discard_goes_under_the_card_to_match():
    table = staged("shedding", {"X": "Discard down to 1 card."})
    put(table, table.players[0].hand, "X", "Blue 1", "Blue 2")
    table.game.suit = "Red"
    table.turn(1, "X")
    assert table.game.discard[-1].name == "X"


def test_hands_that_one_card_empties_share_the_win():
    table = staged("shedding", {"X": "Each player discards a card."})
    put(table, table.players[0].hand, "X", "Blue 1")
    put(table, table.players[1].hand, "Blue 2")
    table.game.suit = "Red"
    assert table.turn(1, "X") == "hand empty" and len(table.match.winners) == 2
