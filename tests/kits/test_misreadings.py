"""Ordinary wordings that are easy to misread. Each plays as it is written, or is reported with its cause."""
# ruff: noqa: E501

import pytest
from kit_games import board, cast, duel, kit_game, put, setup_in, staged
from tabletop import names
from workbench import write_game

from designkit import DesignError
from designkit.kits.advice import hint
from designkit.kits.read_back import read_back
from designkit.project import load
from designkit.simulation.rules.card_text import read_card_text, text_problems

UNIT = 1  # the duel's cells for a card that stays in play

# By kit: the text, and what the hint for its last sentence holds. "" is no hint at all.
REFUSED = {
    "deck-builder": [
        ("+1 coin. {trash-can} +5 combat.", ""),
        ("Gain a Copper. If it is a Treasure, +1 Card. If it is a Victory card, +3 Coins.", "“it”"),
        ("Each other player reveals the top 2 cards of their deck, trashes a Treasure, and discards the rest.", "where"),
        ("Play an Action card from your hand three times.", ""),
        ("Trash a card. Draw a card. Gain coins equal to its cost.", "“it”"),
        ("Discard any number of cards. +1 Action. Draw that many cards.", "how many"),
        ("When you gain this, +1 Buy. +2 Coins.", "sentence before"),
        ("You may draw a card. Then discard a card.", "sentence before"),
        ("Gain 2 coins and 1 action.", ""),
        ("Darw another card.", "“Draw another card.”"),
        ("Trash a crad from your hand.", "“Trash a card from your hand.”"),
        ("Gain a Silvre.", "“Gain a Silver.”"),
        ("Crash a card.", ""),
        ("Cards cost 1 less this turn.", "“less to buy”"),
    ],
    "duel": [
        ("Draw 3 cards. Keep one of them and discard the rest.", "cannot reach"),
        ("You may discard a card. If you don't discard a card, lose 3 life.", ""),
        ("Give a friendly unit Flying and +2/+0 this turn.", ""),
        ("Deal 2 damage to a unit. If it is a Beast, deal 4 damage instead.", "“it”"),
        ("Draw a card. If you control a Beast, deal 4 damage instead.", "“Instead”"),
        ("Choose one: deal 3 damage to a unit; or 1 damage and draw a card.", ""),
        ("Summon two 1/1 Gull tokens.", "no card or type called “Gull”"),
        ((UNIT, "Charge (can't attack heroes)."), ""),
        ((UNIT, "{shield} Guard"), ""),
        ((UNIT, "Whenever another friendly unit dies, gain 1 health."), "your hero, or this unit"),
        ((UNIT, "Swift."), ""),
    ],
    "shedding": [
        ("Wild (the next player draws four cards).", ""),
        ("If you have one card in hand, draw 2 cards.", ""),
        ("Each player passes a card to the player on their left.", ""),
        ("Skip a turn.", "whose turn"),
        ("Discard up to 2 cards of the same suit.", ""),
        ("If you have 3 or more cards of the same colour in your hand, draw a card.", ""),
        ("Draw 1 card. If it is raining, draw 3 cards instead.", ""),
    ],
    "draft": [
        ("1 point for each card in the deck.", ""),
        ("2 Roses: 5 points. 3 Roses: 9 points.", "adds to"),
        ("Most Flowers: 5 points.", "who scores"),
        ("Set of 3 cards of the same type: 5 points.", ""),
        ("Gain 1 point for each Flower you have.", "Say when"),
        ("Worth 3 points. Worth 3 points unless you have a Bee.", "change nothing"),
        ("Worth 2 points. 3 points if you have a Bee.", "on top"),
        ("Worth 1 point for each Rose. Worth 0 points if you have a Bee.", "adds to"),
    ],
    "push-your-luck": [
        ("The next player goes bust.", ""),
        ("Choose an opponent to draw three cards.", ""),
        ("Draw 2 more cards, then end your turn.", "must be the last"),
        ("Double your points this turn.", "in your row"),
    ],
}  # fmt: skip


def read(kit, texts):
    project = load(kit_game(kit, {f"Card {n}": text for n, text in enumerate(texts)}))
    played = read_card_text(project, project.modes[0])
    return played, played.designs[-len(texts) :]


@pytest.mark.parametrize("kit", REFUSED)
def test_what_could_be_misread_is_refused_with_its_cause_or_no_hint(kit):
    played, cards = read(kit, [text for text, _ in REFUSED[kit]])
    for card, (_, wanted) in zip(cards, REFUSED[kit], strict=True):
        assert card.status == "unplayed" and card.printed.endswith(*card.unplayed), card.printed
        said = hint(played, card, card.refusals[0])
        assert wanted in said and bool(said) == bool(wanted), (card.printed, said)


@pytest.mark.parametrize(
    ("kit", "said"),
    [
        (
            "shedding",
            {
                "Reverse the current direction of turns.": "When played, unless it is your last card: the order of play is reversed.",
                "Skip everyone else.": "When played, unless it is your last card: for each other player, they miss their next turn that is not missed already.",
                "Play a second card this turn.": "When played, unless it is your last card: you play another card that matches, if you have one.",
                "Reshuffle your hand into the deck and draw 4 cards.": "When played, unless it is your last card: you shuffle all cards in your hand into the deck; then you draw 4 cards.",
            },
        ),
        (
            "duel",
            {
                (UNIT, "Guard (Enemies must attack this first.)"): "Always: enemy units must attack it first; in a game with blockers, it can block even after attacking.",
                (UNIT, "Draw a card when this dies."): "When this dies: you draw 1 card.",
                "Target unit gets +2 Attack this turn.": "When played: you give 1 unit in play (you choose) +2/+0, until this turn ends.",
            },
        ),
        (
            "tricks",
            {
                "This card always loses.": "Always: it loses its trick, unless all of its cards do so and this is the first.",
                "Worth -2 points to whoever takes it.": "Always: whoever takes it scores -2 points.",
                "If you don't win this trick, lose 1 point.": "If this loses its trick: you lose 1 point.",
            },
        ),
        (
            "draft",
            {
                "Choose another player. They lose 2 points.": "When you keep this: you name an opponent of your choice; then for each player named before, they lose 2 points.",
                "Gain 2 points immediately.": "When you keep this: you gain 2 points.",
                "You may discard a Rose. If you do, gain 4 points.": "When you keep this: you discard up to 1 card called Rose in play on your side (you choose); then if you did, you gain 4 points.",
                "Give this to another player.": "When you keep this: you put this card in front of an opponent of your choice.",
                "+2 points if you also have Roses.": "When points are counted: if there is at least 1 card called Rose in play on your side, you score 2 points.",
            },
        ),
    ],
)  # fmt: skip
def test_plain_wordings_are_played_and_read_back(kit, said):
    played, cards = read(kit, list(said))
    assert [read_back(played, card) for card in cards] == [(line,) for line in said.values()]
    assert {card.status for card in cards} == {"played"}


@pytest.mark.parametrize(("mine", "left"), [(["Bear"], ["Wall 0/1"]), (["Imp"], ["Bear 3/1", "Wall 0/3"])])
def test_instead_keeps_its_targets(mine, left):
    text = "Deal 2 damage to all enemy units. If you control a Beast, deal 4 damage instead."
    table = duel({"X": text}, mine, ["Bear", "Wall"])
    cast(table, "X")
    assert (board(table.players[1]), table.players[1].life) == (left, 25)


def test_friendly_is_the_side_of_whoever_played_the_card():
    table = duel({"X": "Your opponent loses 1 life for each friendly Beast."}, ["Bear", "Bear"], ["Bear"])
    cast(table, "X")
    assert [player.life for player in table.players] == [25, 23]


def test_a_spell_is_not_yet_in_the_discard_pile():
    table = duel({"X": "Return a spell from your discard pile to your hand."})
    cast(table, "X")
    assert not table.players[0].hand


def test_a_choice_of_losses_offers_only_those_that_can_be_suffered():
    table = duel({"X": "Discard a card or lose 3 life."})
    cast(table, "X")
    assert table.players[0].life == 22


def test_each_rival_is_given_a_card_and_left_stays_left():
    cards = {
        "Gift": "Give a card to each other player.",
        "Poke": "Reverse. The player on your left draws 2 cards.",
    }
    table = staged("shedding", cards, players=4, options={"hand_size": 5})
    me = table.players[0]
    gift, poke, *_ = put(table, me.hand, "Gift", "Poke", "Red 1", "Red 1", "Red 2", "Red 2")
    before = [len(player.hand) for player in table.players]
    for card in (gift, poke):
        table.game.resolve(card, me)
    assert [len(player.hand) - n for player, n in zip(table.players, before, strict=True)] == [-3, 3, 1, 1]


def test_treasures_go_before_a_card_that_counts_them():
    table = staged("deck-builder", {"X": "+10 combat for each Treasure in play."}, options={"life": 50})
    put(table, table.players[0].hand, "X", "Copper", "Silver", "Estate")
    table.turn(1, "X")
    assert table.players[1].life == 30


def test_a_declined_offer_leaves_it_the_same_card():
    text = "Reveal the top card of your deck. You may discard it. Otherwise, put it into your hand."
    table = staged("deck-builder", {"X": text})
    me = table.players[0]
    [card], _ = put(table, me.hand, "X"), put(table, me.deck, "Gold")
    table.answers = ["Do nothing"]
    table.game.play(me, card)
    assert names(me.hand) == ["Gold"]


def test_a_player_loses_with_their_last_life():
    table = staged("deck-builder", {"X": "Lose 2 life."}, options={"life": 3})
    for ending in (None, "last one standing"):
        put(table, table.players[0].hand, "X")
        assert table.turn(1, "X") == ending
    assert list(table.match.winners) == [table.players[1]]


def test_a_solo_player_loses_with_their_last_life():
    table = staged(
        "deck-builder", {"X": "Lose 3 life.", "Y": "Win the game."}, players=1, options={"life": 3}
    )
    put(table, table.players[0].hand, "X")
    assert table.turn(1, "X") == "last one standing" and not table.match.winners


def test_the_most_goes_to_whoever_has_it():
    table = staged("draft", {"X": "The player with the most Flowers scores 5 points."})
    me, other = table.players
    put(table, me.in_play, "X", "Rose")
    put(table, other.in_play, "Rose", "Rose")
    assert [table.game.score(player) for player in table.players] == [1, 2 + 5]


def problems(cards, settings='kit = "draft"'):
    folder = write_game({"cards.csv": cards, "game.toml": settings})
    return folder, [(each.kind, each.text) for each in dict.fromkeys(text_problems(load(folder)))]


def test_a_second_column_of_effects_is_reported():
    _, [(kind, text)] = problems(
        "name,count,Top effect,Bottom effect,text\nOwl,60,,Gain 2 points.,Draw a card.\n"
    )
    assert kind == "unplayed-text" and "“Gain 2 points.”" in text and "'Bottom effect'" in text


@pytest.mark.parametrize(("kit", "fault"), [("draft", "is 'X'"), ("duel", "needs the columns")])
def test_a_fault_in_the_cells_hides_no_sentence(kit, fault):
    folder, found = problems("name,count,points,text\nEcho,20,X,\nLark,30,2,Hum a tune.\n", f'kit = "{kit}"')
    assert [kind for kind, _ in found] == ["rules", "unplayed-text"] and fault in found[0][1]
    with pytest.raises(DesignError, match=fault):
        setup_in(folder)


def test_a_meaning_that_is_not_played_is_an_error_at_its_entry():
    settings = 'kit = "draft"\n[phrases]\n"Armor {n}" = "Prevent {n} damage"\n'
    _, [(kind, text), _] = problems("name,count,text\nCrab,60,Armor 1.\n", settings)
    assert kind == "rules" and "game.toml, line 3" in text and "Prevent {n} damage" in text
