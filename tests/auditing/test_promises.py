"""Slips that change no printed amount. Each game is audited as it should be, and with all its slips."""

import pytest
from workbench import write_game

import designkit

TURN = """
from designkit import Game, Pile, effect


class Fair(Game):
    def setup(self):
        self.shuffle(self.deck)
        for card in self.deck:
            card.damage = card.boost = 0
        self.deal(3)
        for player in self.players:
            player.pen, player.coins, player.asleep = Pile(face_up=True), self.roll(20), False

    def turn(self, player):
        if not self.deck:
            self.end("deck empty")
        self.draw(player)
        self.begin(player)
        card = player.choose("Play a card", player.hand)
        card.move(self.discard if card.type == "Trick" else player.pen)
        self.act(card, player, player.opponent)
        self.finish(player)
"""
TRICKS = """
name,count,type,power,text
Lamb,12,Beast,1,
Ram,10,Beast,2,
Hail,3,Trick,,Deal 1 damage to each enemy Beast.
Oats,3,Trick,,Give a friendly Beast +2 Power until end of turn.
Lullaby,3,Trick,,Your rival skips their next income phase.
Whistle,3,Trick,,Return an enemy Beast to its owner's hand.
Lasso,3,Trick,,Steal a Beast from a rival's pen and put it in yours.
Barter,3,Trick,,Swap hands with another player.
Alms,3,Trick,,The player with the fewest coins gains 3 coins.
Hen,3,Bird,,"At the start of your turn, gain 2 coins."
Wolf,3,Trick,,Destroy an enemy Beast with 2 or less Power.
Nettle,3,Trick,,Choose a player. They wake up sore.
Flood,3,Trick,,Everyone discards a Beast from their pen.
"""
TRICK_RULES = """
    def begin(self, player):
        player.coins += not player.asleep
        player.asleep = False  # wakes
        player.coins += 2 * len(player.pen.where(name="Hen"))

    def finish(self, player):
        for card in player.pen:
            card.boost = 0  # fades

    def act(self, card, player, rival):
        mine, theirs = player.pen.where(type="Beast"), rival.pen.where(type="Beast")
        if card.name == "Hail":
            for beast in theirs:
                beast.damage += 1
        elif card.name == "Oats" and mine:
            player.choose("Feed", mine).boost += 2
        elif card.name == "Lullaby":
            rival.asleep = True
        elif card.name == "Whistle" and theirs:
            theirs[0].move(rival.hand)
        elif card.name == "Lasso" and theirs:
            theirs[-1].move(player.pen)
        elif card.name == "Barter":
            held = list(rival.hand)
            player.hand.give(list(player.hand), rival.hand)
            rival.hand.give(held, player.hand)
        elif card.name == "Alms":
            min(self.players, key=lambda each: each.coins).coins += 3
        elif card.name == "Wolf" and (prey := [beast for beast in theirs if beast.power <= 2]):
            player.choose("Eat", prey).move(self.discard)
        elif card.name == "Nettle":
            player.choose("Sting", [rival]).sore = self.roll(99)
        elif card.name == "Flood":
            for each in self.players:
                for beast in each.pen.where(type="Beast")[:1]:
                    beast.move(self.discard)
        # more

    def score(self, player):
        return player.coins
"""
TRICK_SLIPS = [
    ("Hail", "beast in theirs:", "beast in theirs + mine:", "its own player’s cards"),
    ("Oats", "card.boost = 0  # fades", "pass", "never wore off"),
    ("Lullaby", "player.asleep = False  # wakes", "", "never wore off"),
    ("Whistle", "[0].move(rival.hand)", "[0].move(player.hand)", "the hand of whoever played it"),
    ("Lasso", "[-1].move(player.pen)", "[-1].move(player.hand)", "to its player’s hand"),
    ("Barter", "give(held,", "give(list(rival.hand),", "both hands"),
    ("Alms", "min(self", "max(self", "it reaches its own player"),
    ("Nettle", 'player.choose("Sting", [rival]).sore', "player.sore", "only ever touched its own player"),
    ("Flood", "each.pen.where", "each.hand.where", "no card came from there"),
    ("Hen", 'player.coins += 2 * len(player.pen.where(name="Hen"))', "", "never later"),
    ("Hen", "# more", 'elif card.name == "Hen":\n            player.coins += 2', "never later"),
]
SETS = """
name,count,type,points,text
Plum,8,Fruit,1,
Shrug,2,Trick,,
Pear,6,Fruit,1,
Sock,8,Wear,,Each pair of Socks is worth 5 points.
Bead,8,Wear,,1/3/6 points for 1/2/3 Beads.
Jam,4,Pot,1,Worth 3 points if you also have a Plum.
Bowl,3,Pot,,Worth 2 points for each different Fruit you have.
Crown,2,Wear,,Whoever has the most Crowns scores 6 points.
"""
SET_RULES = """
    def begin(self, *_):
        pass

    act = finish = begin

    def score(self, player):
        def count(name, who=player):
            return len(who.pen.where(name=name))

        points = sum(card.points or 0 for card in player.pen) + 5 * (count("Sock") // 2)
        points += [0, 1, 3, 6][min(count("Bead"), 3)] + 2 * count("Jam") * bool(count("Plum"))
        points += 6 * (count("Crown") > count("Crown", player.opponent))
        return points + 2 * count("Bowl") * len({card.name for card in player.pen.where(type="Fruit")})
"""
SET_SLIPS = [
    ("Sock", '(count("Sock") // 2)', '((count("Sock") + 1) // 2)', "and not"),
    ("Bead", "[0, 1, 3, 6]", "[0, 1, 3, 10]", "3 copies scored 10, and not 6"),
    ("Jam", '2 * count("Jam")', '3 * count("Jam")', "it was worth 4: that came on top of its own 1"),
    (
        "Bowl",
        '{card.name for card in player.pen.where(type="Fruit")}',
        'player.pen.where(type="Fruit")',
        "and not",
    ),
]
EFFECTS = """
name,count,type,text
Lamb,6,Beast,
Ram,12,Beast,
Fence,6,Trick,Shield 2.
Hedge,3,Trick,Gain 5 shield.
Gust,3,Trick,A rival discards a card at random.
Toll,3,Trick,A rival discards a card of their choice.
Feast,3,Trick,Play only if you have a Beast. Gain 2 coins.
Broom,3,Trick,Trash a card from your hand.
Crook,3,Trick,Gain 1 coin for each Lamb that you have.
Stew,3,Trick,Destroy one of your Rams. Gain 4 coins.
Well,3,Building,"Stays in play. At dawn, gain 1 coin."
Encore,3,Trick,Draw a card and play another card.
"""
EFFECT_RULES = """
    def setup(self, first=setup):
        first(self)
        self.trash = Pile(face_up=True)

    def turn(self, player):
        if not self.deck:
            self.end("deck empty")
        self.draw(player, 2)
        player.shield = self.roll(3) - 1
        for card in player.pen:
            self.resolve(card, player, "dawn")
        self.play_one(player, to=lambda card: self.discard if card.type == "Trick" else player.pen)

    def score(self, player):
        return player.coins

    @effect("Fence", "Shield {n}.")
    def fence(self, player, n):
        player.shield += n  # fence

    @effect("Hedge", "Gain {n} shield.")
    def hedge(self, player, n):
        player.shield += n

    @effect("Gust", "A rival discards a card at random.")
    def gust(self, player):
        if hand := player.opponent.hand:
            self.random.choice(hand).move(self.discard)

    @effect("Toll", "A rival discards a card of their choice.")
    def toll(self, player):
        if hand := player.opponent.hand:
            player.opponent.choose("Give up which?", hand).move(self.discard)

    @effect("Feast", "Play only if you have a Beast. Gain {n} coins.", when=lambda _, player: player.pen)
    def feast(self, player, n):
        player.coins += n

    @effect("Broom", "Trash a card from your hand.")
    def broom(self, player):
        if player.hand:
            player.choose("Trash which?", player.hand).move(self.trash)

    @effect("Crook", "Gain {n} coin for each Lamb that you have.")
    def crook(self, player, n):
        player.coins += n * len(player.pen.where(name="Lamb"))

    @effect("Stew", "Destroy one of your Rams. Gain {n} coins.", when=lambda _, p: p.pen.where(name="Ram"))
    def stew(self, player, n):
        player.pen.where(name="Ram")[0].move(self.discard)
        player.coins += n

    @effect("Well", "Stays in play. At dawn, gain {n} coin.", on="dawn")
    def well(self, player, n):
        player.coins += n

    @effect("Encore", "Draw a card and play another card.")
    def encore(self, player):
        self.draw(player)
        self.play_one(player, cards=player.hand.where(type="Beast"), to=player.pen)
"""
EFFECT_SLIPS = [
    (
        "Encore",
        'self.play_one(player, cards=player.hand.where(type="Beast"), to=player.pen)',
        "",
        "ever asked",
    ),
    ("Fence", "+= n  # fence", "= n", "it set shield to 2"),
    ("Gust", "self.random.choice(hand)", "hand[0]", "chance never decided"),
    ("Toll", "player.opponent.choose(", "player.choose(", "the rival was never asked"),
    ("Feast", ", when=lambda _, player: player.pen", "", "it did the same all"),
    ("Broom", "move(self.trash)", "move(self.discard)", "no card went there"),
    ("Crook", 'name="Lamb"', 'name="Ram"', "at least 1 Ram card"),
    ("Stew", 'player.pen.where(name="Ram")[0].move(self.discard)', "", "Destroy one of your Rams"),
    ("Well", 'card.type == "Trick"', 'card.type != "Beast"', ""),
]
DOUBTED = {"Alms", "Crook", "Encore"}  # worth a look, since the games cannot prove them
GAMES = {
    "tricks": (TRICKS, TRICK_RULES, TRICK_SLIPS),
    "sets": (SETS, SET_RULES, SET_SLIPS),
    "effects": (EFFECTS, EFFECT_RULES, EFFECT_SLIPS),
}
ROWS = """
name,count,type,text
Lamb,16,Beast,
Flag,6,Trick,Worth 2 points.
Tower,4,Trick,Worth 2 points for each Flag that you have.
Bell,1,Trick,You win the game.
"""
ROW_RULES = """
    def turn(self, player):
        if not self.deck:
            self.end("deck empty")
        for each, card in self.choose_together("Keep a card", {p: p.hand for p in self.players}).items():
            each.rows = getattr(each, "rows", {"left": [Pile(face_up=True)]})
            card.move(each.rows["left"][0])
            self.resolve(card, each)
            self.draw(each)

    def score(self, player):
        return self.add_up("scoring", player.rows["left"][0], player) if hasattr(player, "rows") else 0

    @effect("Flag", "Worth {n} points.", on="scoring")
    def flag(self, player, n):
        return n

    @effect("Tower", "Worth {n} points for each Flag that you have.", on="scoring")
    def tower(self, player, n):
        return n * len(player.rows["left"][0].where(name="Flag"))

    @effect("Bell", "You win the game.")
    def bell(self, player):
        self.end("bell", winners=[player])
"""


def audit(cards, rules, slips=()):
    for _, old, new, _ in slips:
        assert rules.count(old) == 1
        rules = rules.replace(old, new)
    return designkit.audit(
        write_game({"game.toml": "players = 2", "cards.csv": cards, "rules.py": TURN + rules})
    )


def entry(result, name):
    return next(card for card in result["cards"] if card["name"] == name)


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_right_rules_have_no_problem_and_each_slip_is_named(game):
    cards, rules, slips = GAMES[game]
    # Everybody ends with a Plum, so the games never meet the other side of Jam's condition.
    right, wrong = audit(cards, rules), audit(cards, rules, slips)
    assert right["problems"] == [] and not any(c["doubts"] for c in right["cards"] if c["name"] != "Jam")
    found = {each["subject"]: each["text"] for each in wrong["problems"]}
    assert set(found) == {name for name, *_ in slips} - DOUBTED
    found |= {name: " ".join(entry(wrong, name)["doubts"]) for name, *_ in slips if name in DOUBTED}
    for name, _, _, words in slips:
        assert words in found[name]


@pytest.mark.slow
def test_an_entry_has_the_final_worth_and_a_new_number_is_not_borne_out_by_luck():
    did = [each["what"] for each in entry(audit(SETS, SET_RULES), "Sock")["did"]]
    assert {"at the end, 2 copies: 5", "at the end, 3 copies: 5", "at the end, 4 copies: 10"} <= set(did)
    problems = audit(SETS.replace("scores 6", "scores 7"), SET_RULES)["problems"]
    assert problems[0]["kind"] == "stale" and {each["subject"] for each in problems} == {"Crown"}


@pytest.mark.slow
def test_points_in_a_nested_pile_are_their_owners_and_an_ending_is_a_deed():
    result = audit(ROWS, ROW_RULES)
    assert result["problems"] == []
    assert any(each["what"].endswith("it adds 2") for each in entry(result, "Flag")["did"])
    assert not any("rival" in each["what"] for each in entry(result, "Flag")["did"])
    assert {"what": "the game ends, and you win", "share": 1} in entry(result, "Bell")["did"]
    slips = [("Bell", "[player])", "[player.opponent])", ""), ("Tower", "n * len", "3 * len", "")]
    found = {each["subject"]: each["text"] for each in audit(ROWS, ROW_RULES, slips)["problems"]}
    assert set(found) == {"Bell", "Tower"} and "never won" in found["Bell"]


@pytest.mark.slow
def test_a_mistyped_cell_is_named_under_its_card():
    (problem,) = audit(TRICKS.replace("Alms,3,Trick", "Alms,3,Trcik"), TRICK_RULES)["problems"]
    assert (problem["kind"], problem["subject"]) == ("unknown-name", "Alms")


def test_a_keyword_that_the_rules_do_not_know_is_named_under_its_card():
    rules = TRICK_RULES.replace('card.name == "Lullaby"', 'card.key == "sleep"')
    problems = audit("name,count,type,key\nLamb,20,Beast,\nNap,4,Trick,doze", rules)["problems"]
    assert any(each["subject"] == "Nap" and "Nap has “doze”" in each["text"] for each in problems)


def test_the_number_of_the_round_is_no_leak():
    rules = """
    def turn(self, player):
        self.round = getattr(self, "round", 0) + 1
        if self.round == 4:
            self.end("three rounds", winners=[])
        self.stack = getattr(self, "stack", Pile())
        self.deck.give(self.deck.where(level=self.round), self.stack)
    """
    assert audit("name,count,level\nLow,9,1\nMid,9,2\nTop,9,3", rules)["problems"] == []


def test_an_entry_shows_a_bound_that_was_never_met():
    result = audit(TRICKS, TRICK_RULES.replace("power <= 2", "power < 2"))
    notes = entry(result, "Wolf")["notes"]
    assert any("“Eat” offers" in note and "printed power is 1" in note for note in notes)
    assert not any("power is 1 or more" in note for note in notes)
