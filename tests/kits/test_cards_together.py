"""Text that is easy to play rightly alone, and wrongly beside another card."""

import pytest
from kit_games import LISTS, board, cast, duel, kit_game, put, staged
from tabletop import names

from designkit.errors import DesignError
from designkit.kits.duel.rules import unmark
from designkit.kits.read_back import read_back
from designkit.project import load
from designkit.simulation.rules.card_text import read_card_text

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


@pytest.mark.parametrize(("row", "points"), [(["X", "Bee", "Tulip", "Rose"], 7), (["Tulip", "X"], 2)])
def test_only_the_next_card_is_tripled(row, points):
    table = staged("draft", {"X": "Your next Flower is worth triple."})
    put(table, table.players[0].in_play, *row)
    assert table.game.score(table.players[0]) == points


@pytest.mark.parametrize("text", ["Change the trump suit.", "Choose a new trump suit."])
def test_changed_trumps_are_another_suit(text):
    table = staged("tricks", {"X": text}, options={"trumps": "Heart"})
    table.game.resolve(put(table, table.players[0].hand, "X")[0], table.players[0])
    assert table.game.trumps == "Spade"


def test_a_wild_card_of_an_ordinary_suit_leads_that_suit():
    table = staged("tricks", {"X": "This may be played even if you could follow suit."})
    put(table, table.players[0].hand, "X")
    table.turn(1, "X")
    assert table.game.led == "Heart"


@pytest.mark.parametrize(
    "text",
    [
        "Each player draws a card.",
        "Each player loses 2 life.",
        "Deal 2 damage to the enemy hero and 2 damage to your hero.",
    ],
)
def test_one_sentence_that_slays_both_heroes_has_no_winner(text):
    table = duel({"X": text}, options={"draws": 0})
    for player in table.players:
        player.life = 2
        put(table, player.deck)
    put(table, table.players[0].hand, "X")
    assert table.turn(1, "X") == "hero slain" and not table.match.winners


def test_deck_builders_who_lose_their_last_life_together_both_lose():
    table = staged("deck-builder", {"X": "Each player loses 2 life."}, options={"life": 2})
    put(table, table.players[0].hand, "X")
    assert table.turn(1, "X") == "last one standing" and not table.match.winners


def test_units_that_fight_die_together():
    table = duel({"Ghoul": (UNIT, "Whenever an enemy unit dies, this gets +1/+1.")}, ["Ghoul"], ["Imp"])
    me, foe = table.players
    me.in_play[0].current_health = 1
    table.game.fight(me, foe, me.in_play[0], foe.in_play[0])
    assert board(me) == board(foe) == []


@pytest.mark.parametrize("order", [("Imp", "Totem"), ("Totem", "Imp")])
def test_all_of_a_blow_lands_before_any_card_answers_it(order):
    cards = {"Totem": (UNIT, "Whenever this takes damage, give your other units Shield.")}
    table = duel({**cards, "X": "Deal 1 damage to all units."}, theirs=order)
    cast(table, "X")
    assert board(table.players[1]) == ["Totem 2/3"]


def test_units_that_hurt_each_other_in_answer_stop_when_they_are_slain():
    cards = {"Thorn": (UNIT, "Whenever this takes damage, deal 1 damage to all enemy units.")}
    table = duel({**cards, "X": "Deal 1 damage to an enemy unit."}, ["Thorn"], ["Thorn"])
    cast(table, "X")
    assert [board(player) for player in table.players] == [[], []]


def test_a_token_died_although_another_is_summoned_for_it():
    cards = {"Den": (UNIT, "Whenever another friendly unit dies, summon a Wolf.")}
    table = duel({**cards, "X": "Deal 2 damage to a Wolf. If it dies, gain 1 life."}, theirs=["Den", "Wolf"])
    cast(table, "X")
    assert (table.players[0].life, names(table.players[1].in_play)) == (26, ["Den", "Wolf"])


@pytest.mark.parametrize(("word", "life"), [("Whenever", 24), ("After", 25)])
def test_whenever_a_card_is_played_comes_before_its_text(word, life):
    cards = {"Mage": (UNIT, f"{word} you cast a spell, deal 1 damage to your opponent.")}
    table = duel({**cards, "X": "Destroy all units.", "Y": "Gain 1 life."}, mine=["Mage"])
    cast(table, "Y")
    cast(table, "X")
    assert table.players[1].life == life - 1


@pytest.mark.parametrize(
    ("text", "answers", "points"), [("", ["Throne", "X"], 2), ("Trash this card.\n", ["X"], 1)]
)
def test_next_turn_comes_once_for_each_playing(text, answers, points):
    cards = {"Throne": "You may play an Action card from your hand twice.", "X": text + "Next turn: +1 VP."}
    table = staged("deck-builder", cards)
    me = table.players[0]
    put(table, me.hand, "Throne", "X")
    table.turn(1, *answers)
    for _ in range(2):
        table.turn(1)
        assert me.points == points


@pytest.mark.parametrize(("led", "playable"), [("Spade 5", ["X", "Spade 2"]), ("Heart 5", ["Heart 2"])])
def test_a_card_that_counts_as_a_trump_follows_as_one(led, playable):
    table = staged("tricks", {"X": "Counts as a trump."}, options={"trumps": "Spade"})
    me, other = table.players
    put(table, me.hand, led)
    put(table, other.hand, "X", "Spade 2", "Heart 2")
    table.turn(1, led)
    assert names(table.game.playable(other.hand)) == playable


@pytest.mark.parametrize(
    ("text", "suit"),
    [("Change the colour.", "Blue"), ("Choose a new suit.", "Blue"), ("Name a suit.", "Red")],
)
def test_a_changed_suit_is_another(text, suit):
    table = staged("shedding", {"X": text})
    table.game.suits = ["Red", "Blue"]
    table.game.play(table.players[0], put(table, table.players[0].hand, "X", "Red 1")[0])
    assert table.game.suit == suit


def test_lasting_text_is_over_before_its_unit_s_death_is_answered():
    lord = "Your other units have +1/+1.\nDeath: deal 1 damage to all units."
    table = duel({"Lord": (UNIT, lord), "X": "Destroy an enemy unit."}, theirs=["Lord", "Imp", "Bear"])
    cast(table, "X", "Lord")
    assert board(table.players[1]) == ["Bear 3/2"]


@pytest.mark.parametrize("blow", ["Destroy a friendly unit.", "Deal 9 damage to a friendly unit."])
@pytest.mark.parametrize(
    "then",
    [
        "Deal damage equal to its attack to the enemy hero.",
        "If it has 5 or more attack, deal 5 damage to the enemy hero.",
    ],
)
def test_a_slain_unit_counts_as_it_was_wherever_it_went(blow, then):
    cards = {"Phoenix": (UNIT, "Death: return this to your hand."), "Grow": "Give a friendly unit +3/+0."}
    table = duel({**cards, "X": f"{blow} {then}"}, mine=["Phoenix"])
    cast(table, "Grow")
    cast(table, "X")
    assert (names(table.players[0].hand), table.players[1].life) == (["Phoenix"], 20)


@pytest.mark.parametrize(
    ("where", "answer", "hand", "discard"),
    [("onto your deck", "+1 Card", ["Gift"], []), ("to your hand", "discard your hand", [], ["Gift"])],
)
def test_a_gained_card_is_in_its_place_before_it_answers(where, answer, hand, discard):
    table = staged("deck-builder", {"X": f"Gain a Gift {where}.", "Gift": f"When you gain this, {answer}."})
    me = table.players[0]
    put(table, me.deck, "Estate")
    table.game.play(me, put(table, me.hand, "X")[0])
    assert (names(me.hand), names(me.deck), names(me.discard)) == (hand, ["Estate"], discard)


@pytest.mark.parametrize(
    "text", ["1 point for each different type you have.", "1 point for each card of this type."]
)
def test_types_are_compared_only_where_each_card_has_one(text, monkeypatch):
    assert not staged("draft", {"X": text}).unplayed
    plain, cells = LISTS["draft"]
    monkeypatch.setitem(LISTS, "draft", (plain + "\nSpade,12,Flower Tool,,", cells))
    assert staged("draft", {"X": text}).unplayed == [text]


@pytest.mark.parametrize(
    "cards",
    [
        {
            "X": "Your next Flower is worth triple.",
            "Y": (FLOWER, "2 points. Keep this until the end of the game."),
        },
        {"X": "Your next Flower is worth triple. Keep this until the end of the game."},
    ],
)
def test_a_card_multiplies_only_those_that_are_scored_with_it(cards):
    with pytest.raises(DesignError, match="not scored at the same time"):
        staged("draft", cards)
    assert not staged("draft", cards, options={"rounds": 1}).unplayed


@pytest.mark.parametrize("brute", ["Enrage: +2 Attack.", "Whenever this takes damage, gain +1/+0."])
def test_a_change_of_strength_does_not_hurry_one_of_the_slain_ahead_of_the_others(brute):
    ghoul = "Whenever another friendly unit dies, this gets +1/+1."
    cards = {"Ghoul": (UNIT, ghoul), "Brute": (UNIT, brute)}
    table = duel({**cards, "X": "Deal 4 damage to all enemy units."}, theirs=["Brute", "Ghoul"])
    cast(table, "X")
    assert board(table.players[1]) == []


@pytest.mark.parametrize(
    ("ally", "other"), [("Ally: +1 VP.", "Trash this card."), ("Trash this card.\nAlly: +1 VP.", "+1 Coin")]
)
def test_an_ally_acts_although_the_card_that_was_played_trashes_itself(ally, other):
    for order in ("XY", "YX"):
        table = staged("deck-builder", {"X": ally, "Y": other})
        me = table.players[0]
        for card in put(table, me.hand, *order):
            table.game.play(me, card)
        is_first_trashed = "Trash" in {"X": ally, "Y": other}[order[0]]
        assert me.points == (0 if is_first_trashed else 1)


def test_allies_that_stay_in_play_act_in_the_next_turn_too():
    text = "At the start of your next turn, +1 Coin.\nAlly: +1 VP."
    table = staged("deck-builder", {"X": text}, options={"actions": 2})
    me = table.players[0]
    put(table, me.hand, "X", "X")
    table.turn(1, "X", "X")
    assert me.points == 2
    table.turn(1)
    assert me.points == 4


def test_treasures_go_before_a_card_that_counts_them_when_another_card_plays_it():
    counter = "+1 Buy for each Gold you have in play."
    table = staged("deck-builder", {"Throne": "Play an Action card from your hand twice.", "X": counter})
    assert not table.unplayed
    me = table.players[0]
    table.game.play(me, put(table, me.hand, "Throne", "X", "Gold")[0])
    assert me.buys == 2


@pytest.mark.parametrize(
    "text",
    [
        "Steal a Flower from another player.",
        "Discard a card from your tableau.",
        "Give a Rose to the next player.",
        "Discard an X.",
    ],
)
def test_a_multiplier_is_refused_beside_a_card_that_would_move_it_on_to_a_later_card(text):
    triple = "Triple the next Flower you take."
    with pytest.raises(DesignError, match="Y can take one of them away"):
        staged("draft", {"X": triple, "Y": text})
    assert not staged("draft", {"X": triple, "Y": "Discard a Bee."}).unplayed


def test_points_that_the_text_states_count_towards_going_bust():
    table = staged("push-your-luck", {"X": "Worth 5 points."}, options={"bust": "total", "limit": 7})
    me = table.players[0]
    put(table, table.game.deck, "X", "Ruby")
    table.turn(1, "Draw")
    assert (table.game.is_bust, me.points) == (True, 0)


@pytest.mark.parametrize(
    ("mine", "spell", "blockers"),
    [
        (["Bear"], "Draw a card.", []),
        (["Bear"], "Give all friendly units Guard.", ["Bear"]),
        (["Bear", "Lord"], "Draw a card.", ["Bear", "Lord"]),
        (["Bear", "Lord"], "Destroy all friendly Lords.", []),
    ],
)
def test_a_unit_that_attacked_blocks_if_it_has_guard_by_then(mine, spell, blockers):
    cards = {"X": spell, "Lord": (UNIT, "Your other units have Guard.")}
    table = duel(cards, mine, ["Imp"], {"combat": "blocks"})
    me, foe = table.players
    for unit in (me.in_play[0], foe.in_play[0]):
        unmark(unit, "new")
    table.answers = ["Attack"]
    table.game.attack_and_block(me)
    cast(table, "X")
    assert offered_to_block(table) == blockers


@pytest.mark.parametrize("order", [("Bear", "X"), ("X", "Bear")])
@pytest.mark.parametrize(
    ("text", "life"),
    [
        ("Whenever this attacks, give your other units +2 attack this turn.", 25 - 5 - 2),
        ("Whenever a friendly unit attacks, give all friendly units +1 attack.", 25 - 5 - 4),
    ],
)
def test_what_attacking_sets_off_comes_before_the_first_fight(text, life, order):
    table = duel({"X": (UNIT, text)}, order, options={"combat": "blocks", "draws": 0})
    table.turn(1, "Attack", "Attack")
    assert table.players[1].life == life


def test_an_attacker_answers_its_attack_though_an_earlier_fight_will_kill_it():
    cards = {"Bomb": (UNIT, "Death: destroy all units."), "X": (UNIT, "Whenever this attacks, draw a card.")}
    table = duel(cards, ["Bomb", "X"], ["Bear"], {"combat": "blocks", "draws": 0})
    me = table.players[0]
    me.in_play[0].current_health = 1
    table.turn(1, "Attack", "Attack", "Bear")
    assert (len(me.hand), board(me)) == (1, [])


@pytest.mark.parametrize("text", ["return this to your hand", "return it to your hand"])
def test_a_token_cannot_keep_itself_when_it_dies(text, monkeypatch):
    plain, cells = LISTS["duel"]
    monkeypatch.setitem(LISTS, "duel", (plain, [*cells, "4,Token,0,1,1"]))
    duel({"X": (UNIT, f"When this dies, {text}."), "Mole": (len(cells), "Death: draw a card.")})
    with pytest.raises(DesignError, match="X is a token"):
        duel({"X": (len(cells), f"When this dies, {text}.")})


def offered_to_block(table):
    table.answers, table.asked = ["Attack"], []
    table.game.attack_and_block(table.players[1])
    return [unit for question, units in table.asked if question == "Block with" for unit in units if unit]


def test_a_unit_that_attacked_for_the_other_player_can_block_for_whoever_takes_control_of_it():
    table = duel({"X": "Take control of an enemy Bear."}, [], ["Bear", "Imp"], {"combat": "blocks"})
    bear, imp = table.players[1].in_play
    unmark(bear, "new")
    assert offered_to_block(table) == [] and table.players[0].life == 22
    cast(table, "X")
    unmark(imp, "new")
    assert offered_to_block(table) == ["Bear"]


@pytest.mark.parametrize(
    ("text", "market"),
    [
        ("Gain 2 Coppers.", 3),
        ("Each other player gains an Estate.", 3),
        ("Trash a Silver from the supply.", 3),
        ("Gain a card from the market.", 0),
        ("Trash a card in the trade row.", 0),
        ("+1 Coin for each Treasure in the market.", 0),
    ],
)
def test_a_card_is_refused_if_what_it_names_is_never_for_sale_there(text, market):
    with pytest.raises(DesignError, match=r"X names .* never"):
        staged("deck-builder", {"X": text}, options={"market": market})
    assert not staged("deck-builder", {"X": text}, options={"market": 3 - market}).unplayed


@pytest.mark.parametrize("text", ["Gain 1 victory point.", "Gain 2 Victory Points."])
def test_victory_points_are_no_victory_cards(text):
    table = staged("deck-builder", {"X": text})
    me = table.players[0]
    table.game.play(me, put(table, me.hand, "X")[0])
    assert me.points == int(text[5])


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        ("This card may be played even if you could follow suit.", ["X"]),
        ("Wild. Never wins a trick.", ["X", "Heart 2"]),
    ],
)
def test_a_whole_suit_of_wild_cards_is_followed_if_their_values_count(text, allowed, monkeypatch):
    monkeypatch.setitem(LISTS, "tricks", (LISTS["tricks"][0], ["2,Star,5"]))
    table = staged("tricks", {"X": text}, options={"hand_size": 2})
    first, second = table.players
    put(table, first.hand, "X")
    put(table, second.hand, "X", "Heart 2")
    table.turn(1)
    assert not table.unplayed and names(table.game.playable(second.hand)) == allowed


def test_an_extra_turn_that_is_skipped_does_not_put_off_the_end():
    table = staged("push-your-luck", {"X": "Take another turn. Skip your next turn."})
    table.players[0].points = table.game.options.target
    put(table, table.game.deck, "X")
    assert not table.unplayed and table.turn(2, "Stop") == "target reached"


@pytest.mark.parametrize("text", ["Draw 2 cards, then discard 2 cards.", "Look at the top card of the deck."])
def test_text_that_needs_a_deck_is_refused_where_every_card_is_dealt(text):
    with pytest.raises(DesignError, match="dealing 9 to each of 2 leaves none"):
        staged("tricks", {"X": text})
    assert not staged("tricks", {"X": text}, options={"hand_size": 8}).unplayed


MOAT = "When another player plays an Attack, you may reveal this from your hand to be unaffected by it."
ATTACK = 1


@pytest.mark.parametrize(("answer", "hand"), [("Reveal", 1), ("No", 2)])
def test_a_card_that_may_be_revealed_need_not_be(answer, hand):
    table = staged("deck-builder", {"Moat": MOAT, "X": (ATTACK, "Each other player draws a card.")})
    me, foe = table.players
    put(table, foe.hand, "Moat")
    table.answers = [answer]
    table.game.play(me, put(table, me.hand, "X")[0])
    assert len(foe.hand) == hand


def test_a_card_is_revealed_only_as_an_attack_is_played():
    text = "Each other player draws a card.\nEach other player gains a Curse.\n"
    table = staged(
        "deck-builder",
        {"Moat": MOAT, "X": (ATTACK, text + "When you gain this, each other player gains a Curse.")},
    )
    (me, foe), game = table.players, table.game
    put(table, foe.hand)
    put(table, foe.deck, "Moat")
    game.play(me, put(table, me.hand, "X")[0])
    assert names(foe.hand) == ["Moat"] and names(foe.discard).count("Curse") == 1
    game.receive(me, game.supply["X"][-1], game.supply["X"], me.discard)
    assert names(foe.discard).count("Curse") == 2


@pytest.mark.parametrize("hand", [("X", "Copper"), ("Copper", "X")])
@pytest.mark.parametrize(("first", "coins"), [("X", 1), ("Copper", 4)])
def test_a_treasure_that_uses_the_hand_is_played_when_its_owner_likes(hand, first, coins):
    table = staged("deck-builder", {"X": (2, "If you have no cards in hand, +3 Coins.")})
    me = table.players[0]
    put(table, me.hand, *hand)
    table.answers = [first]
    table.game.play_treasures(me)
    assert me.coins == coins


def test_gaining_a_card_whose_copies_are_all_dealt_is_refused(monkeypatch):
    plain, cells = LISTS["deck-builder"]
    monkeypatch.setitem(LISTS, "deck-builder", (plain.replace("Copper,40", "Copper,21"), cells))
    with pytest.raises(DesignError, match="all dealt to 3 players"):
        staged("deck-builder", {"X": "Gain 2 Coppers."}, players=3)
    assert not staged("deck-builder", {"X": "Gain 2 Coppers."}).unplayed


def test_gaining_one_card_of_the_market_must_say_so():
    with pytest.raises(DesignError, match="has no pile"):
        staged("deck-builder", {"X": "Gain a Silver."}, options={"market": 3})
    assert not staged("deck-builder", {"X": "Gain a Silver from the market."}, options={"market": 3}).unplayed


def test_two_cards_that_could_multiply_the_same_card_are_refused():
    cards = {"X": "Your next Flower is worth triple.", "Y": "Your next card is worth double."}
    with pytest.raises(DesignError, match="X and Y can both multiply"):
        staged("draft", cards)
    assert not staged("draft", cards | {"Y": "Your next Bee is worth double."}).unplayed


def test_losing_a_trick_that_a_partner_may_win_is_refused():
    with pytest.raises(DesignError, match="when your partner wins"):
        staged("tricks", {"X": "If you lose this trick, gain 1 point."}, 4, {"teams": True})
    assert not staged(
        "tricks", {"X": "If this card loses the trick, gain 1 point."}, 4, {"teams": True}
    ).unplayed


def test_a_majority_that_counts_for_each_copy_is_read_back_so():
    project = load(kit_game("draft", {"X": "The player with the fewest Tulips loses 4 points."}))
    played = read_card_text(project, project.modes[0])
    assert "for each copy of this card" in read_back(played, played.designs[-1])[0]


@pytest.mark.parametrize(
    ("text", "life", "left"),
    [
        ("this takes 1 damage", 10, ["X 2/3"]),
        ("your hero takes 3 damage", 7, ["X 2/4"]),
        ("this takes 4 damage. If it dies, lose 1 life", 9, []),
        ("deal 1 damage to this", 11, []),
    ],
)
def test_keywords_count_only_for_damage_that_the_unit_deals(text, life, left):
    table = duel({"X": (UNIT, f"Drain. Deadly.\nPlay: {text}.")})
    me = table.players[0]
    me.life = 10
    cast(table, "X")
    assert (me.life, board(me)) == (life, left)


@pytest.mark.parametrize(("life", "left", "drawn"), [(4, 1, 2), (2, 2, 0)])
def test_only_life_that_a_hero_has_can_be_paid(life, left, drawn):
    table = duel({"X": "You may pay 3 life. If you do, draw 2 cards."})
    me = table.players[0]
    me.life = life
    cast(table, "X", "Pay 3 life")
    assert (me.life, len(me.hand)) == (left, drawn)
    assert staged("duel", {"X": "Pay 3 life. Draw 2 cards."}).unplayed
