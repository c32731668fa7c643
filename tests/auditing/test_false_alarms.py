"""Right rules that are easily misread: a high price, a bound on any player, a step taken twice."""

import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from workbench import write_game

import designkit
from designkit.auditing.deeds import YOU, Deed
from designkit.auditing.wording import DeedWording

CARDS = """
name,count,type,text
Urn,12,Treasure,
Feast,4,Event,You may pay 90 coins to gain 4 fame.
Bribe,4,Event,Spend 80 coins to gain 2 fame.
Medic,6,Event,Each player with 2 or less health gains 1 fame.
Storm,4,Event,Each player discards a card from their vault.
"""
RULES = """
from designkit import Game, Pile


class Tomb(Game):
    def setup(self):
        self.shuffle(self.deck)
        for each in self.players:
            each.coins, each.fame, each.health = 0, 0, self.random.randint(1, 6)
            each.vault = Pile(face_up=True)

    def turn(self, player):
        player.coins += 1
        self.flip(player)
        if player.choose("Go on?", [True, False]):
            player.coins += 2
            self.flip(player)

    def flip(self, player):
        if not self.deck:
            self.end("deck empty")
        card = self.deck.draw()
        if card.type == "Treasure":
            player.vault.append(card)
        else:
            self.discard.append(card)
            self.happen(card, player)

    def happen(self, card, player):
        if card.name == "Feast":
            if player.coins >= 90 and player.choose("Pay?", [True, False]):
                player.coins -= 90
                player.fame += 4
        elif card.name == "Bribe":
            if player.coins >= 80:
                player.coins -= 80
                player.fame += 2
        elif card.name == "Medic":
            for each in self.players:
                if each.health <= 2:
                    each.fame += 1
        elif card.name == "Storm":
            for each in self.players_from(player):
                if each.vault:
                    each.choose("Lose which?", each.vault).move(self.discard)

    def score(self, player):
        return player.fame + len(player.vault)
"""


def audit(rules=RULES):
    return designkit.audit(write_game({"game.toml": "players = 3", "cards.csv": CARDS, "rules.py": rules}))


def test_right_rules_raise_nothing_and_are_told_truly():
    result = audit()
    assert result["problems"] == []
    assert [doubt for card in result["cards"] for doubt in card["doubts"]] == []
    page = " ".join(re.sub(r"<[^>]*>", " ", Path(result["files"][0]).read_text(encoding="utf-8")).split())
    assert "Not seen at work" in page
    assert "in the vault of whoever is asked" in page
    turn = page.partition("Your turn")[2].partition("How it ends")[0]
    assert "no pile" not in turn and "from the deck to your vault, at times more than once" in turn
    assert sorted(steps := ["Your coins +1 ", "“Go on?”", "Your coins +2 "], key=turn.index) == steps


@pytest.mark.slow
@pytest.mark.parametrize(
    ("right", "wrong", "card"),
    [(">= 80:\n                player.coins -= 80", ">= 0:", "Bribe"), ("<= 2", "< 2", "Medic")],
)
def test_their_slips_are_still_named(right, wrong, card):
    assert card in [each["subject"] for each in audit(RULES.replace(right, wrong))["problems"]]


FAIR_CARDS = """
name,count,type,cost,fame,text
Booth,14,Stall,1,1,
Inn,8,House,3,2,"Whenever a rival builds a Stall, gain 1 fame."
Scandal,8,Event,2,,The leader loses 1 fame.
"""
FAIR_RULES = """
from designkit import Game, Pile, effect


class Fair(Game):
    def setup(self):
        self.shuffle(self.deck)
        self.deal(4)
        for each in self.players:
            each.coins, each.fame, each.town = 0, self.random.randint(5, 9), Pile(face_up=True)

    def turn(self, player):
        if len(self.deck) < 6:
            self.end("dusk")
        self.draw(player)
        is_busy = any(each.town.where(type="Stall") for each in self.rivals(player))
        player.coins = self.random.randint(1, 4) if is_busy else 2
        sale = is_busy and len(self.deck) % 12 > 0  # all but one turn
        for _ in range(2):
            card = self.play_one(player, to=player.town, pay={"coins": lambda card: card.cost - sale})
            player.fame += card and card.fame or 0
            for rival in self.rivals(player) if card and card.type == "Stall" else ():
                for each in rival.town:
                    self.resolve(each, rival, "built")

    @effect("Inn", "Whenever a rival builds a Stall, gain {n} fame.", on="built")
    def inn(self, player, n):
        player.fame += n

    @effect("Scandal", "The leader loses {n} fame.")
    def scandal(self, player, n):
        most = max(each.fame for each in self.players)
        for each in self.players:
            each.fame -= n * (each.fame == most)

    def score(self, player):
        return player.fame
"""


def test_a_discount_a_leader_and_two_payments_are_told_truly():
    files = {"game.toml": "players = 3", "cards.csv": FAIR_CARDS, "rules.py": FAIR_RULES}
    result = designkit.audit(write_game(files))
    page = " ".join(re.sub(r"<[^>]*>", " ", Path(result["files"][0]).read_text(encoding="utf-8")).split())
    assert result["problems"] == []
    offers = re.findall(r"offered only when ([^.]*)", page)
    assert offers and not any("Stall" in rule for rule in offers)  # its cost is the whole reason
    assert "It reaches a rival only when that rival has the most fame among your rivals." in page
    assert re.search(r"fame: your fame \+1[^%]*going by only \d cases", page, re.IGNORECASE)
    assert page.partition("Your turn")[2].partition("How it ends")[0].count("Your fame +") == 1


DIVE_CARDS = """
name,count,type,value,text
Pearl,9,Treasure,2,
Doubloon,8,Treasure,1,Worth 3 instead if you have at least 3 Doubloons.
Crown,2,Treasure,6,
Cursed Idol,2,Treasure,8,Lose 2 air.
Map Half,4,Treasure,0,Each pair of Map Halves is worth 7.
Shark,4,Danger,0,Discard the most valuable card in your net.
Jellyfish,5,Danger,0,Lose 1 air.
Riptide,3,Danger,0,Give a card from your net to the player on your left.
Air Pocket,4,Luck,0,Gain 2 air.
Dolphin,3,Luck,0,Move a card from your net to your boat.
Octopus,2,Luck,0,Take a random card from a rival's boat.
"""
DIVE = """
from designkit import Game, Pile


class Dive(Game):
    def setup(self):
        self.shuffle(self.deck)
        for p in self.players:
            p.air = 0
            p.net = Pile(face_up=True)
            p.boat = Pile(face_up=True)

    def turn(self, player):
        player.air = 4
        while True:
            player.air -= 1
            card = self.deck.draw()
            (player.net if card.type == "Treasure" else self.discard).append(card)
            self.happen(player, card)
            if player.air <= 0:
                player.net.give(list(player.net), self.discard)
                break
            if not self.deck or player.choose("Dive on?", ["flip", "surface"]) == "surface":
                player.net.give(list(player.net), player.boat)
                break
        if not self.deck:
            self.end("deck empty")

    def happen(self, player, card):
        if card.name == "Cursed Idol":
            player.air -= 2
        elif card.name == "Jellyfish":
            player.air -= 1
        elif card.name == "Air Pocket":
            player.air += 2
        elif card.name == "Shark" and player.net:
            player.net.give(max(player.net, key=lambda c: c.value), self.discard)
        elif card.name == "Riptide" and player.net:
            player.net.give(player.choose("Give which?", player.net), self.rivals(player)[0].boat)
        elif card.name == "Dolphin" and player.net:
            player.net.give(player.choose("Save which?", player.net), player.boat)
        elif card.name == "Octopus":
            rivals = [r for r in self.rivals(player) if r.boat]
            if rivals:
                rival = player.choose("Rob whom?", rivals)
                rival.boat.give(self.random.choice(rival.boat), player.boat)

    def score(self, player):
        total = sum(c.value for c in player.boat)
        coins = len(player.boat.where(name="Doubloon"))
        if coins >= 3:
            total += 2 * coins
        return total + len(player.boat.where(name="Map Half")) // 2 * 7
"""


def test_what_a_plain_effect_leads_to_is_not_told_as_its_condition():
    audit = designkit.audit(write_game({"cards.csv": DIVE_CARDS, "rules.py": DIVE}))
    [idol] = [card for card in audit["cards"] if card["name"] == "Cursed Idol"]
    told = [line["what"] for line in idol["did"] if "your air −2" in line["what"]]
    assert told and not any("(" in line for line in told) and audit["problems"] == []


CAMP_CARDS = """
name,count,type,text
Mud,4,Gear,
Lantern,6,Gear,Gain 2 fame.
Map,6,Gear,Draw 2 cards.
Wolf,6,Beast,Lose 1 fame.
"""
CAMP = """
from designkit import Game, Pile, effect


class Camp(Game):
    def setup(self):
        self.shuffle(self.deck)
        self.trail = Pile(face_up=True)
        for each in self.players:
            each.fame, each.deck, each.used = 20, Pile(), Pile(face_up=True)

    def turn(self, player):
        if not self.deck and not self.trail:
            self.end("dusk")
        self.trail.extend(self.deck.take(3 - len(self.trail)))
        card = player.choose("Face which?", self.trail)
        if card.type == "Beast":
            self.resolve(card, player)
        card.move(self.discard if card.type == "Beast" else player.hand)
        self.play_one(player, "Use gear?", [each for each in player.hand if each.text], to=player.used)

    def score(self, player):
        return player.fame

    @effect("Lantern", "Gain {n} fame.")
    def lantern(self, player, n):
        player.fame += n

    @effect("Map", "Draw {n} cards.")
    def map(self, player, n):
        self.draw(player, n, deck=player.deck, refill=player.used)

    @effect("Wolf", "Lose {n} fame.")
    def wolf(self, player, n):
        player.fame -= n
"""


def test_junk_is_no_problem_and_neither_taking_a_card_nor_a_refill_is_its_work():
    audit = designkit.audit(
        write_game({"game.toml": "players = 2", "cards.csv": CAMP_CARDS, "rules.py": CAMP})
    )
    cards = {card["name"]: card for card in audit["cards"]}
    assert audit["problems"] == []
    assert {"what": "your fame +2", "share": 1} in cards["Lantern"]["did"]
    assert not any("nothing" in line["what"] for line in cards["Lantern"]["did"])
    assert not any("It reaches" in note for note in cards["Map"]["notes"])


def test_a_few_plays_with_nothing_to_count_do_not_show_that_an_effect_is_missing():
    cards, rules = (
        each.replace(" fame.", " fame for each Wolf in your hand.", 1) for each in (CAMP_CARDS, CAMP)
    )
    rules = rules.replace("fame += n", 'fame += n * len(player.hand.where(name="Wolf"))')
    game = write_game({"game.toml": "players = 2", "cards.csv": cards, "rules.py": rules})
    result = designkit.playtest(game, bots="random", games=3, jobs=1)
    assert "Lantern says" not in str(result["findings"])


DAIRY_CARDS = """
name,count,type,Price,Tip,text
Brie,7,Cheese,4,1,
Edam,7,Cheese,5,1,
Feta,7,Cheese,6,1,
Wheel,6,Tool,,,One of your cheeses ages 2.
Medal,4,Tool,,,"At the end of the game, gain 4 coins."
Cup,4,Tool,,,This is worth 3 coins.
"""
DAIRY_RULES = """
from designkit import Game, Pile, effect


class Dairy(Game):
    def setup(self):
        self.shuffle(self.deck)
        for each in self.players:
            each.coins, each.cave = 0, Pile(face_up=True)

    def cheeses(self, player):
        return player.cave.where(type="Cheese")

    def turn(self, player):
        for cheese in self.cheeses(player):
            cheese.age += 1
            if cheese.age > 3:
                player.coins += cheese.price
                cheese.move(self.discard)
        self.draw(player)
        card = self.play_one(player, to=player.cave, must=True)
        if card and card.type == "Cheese":
            card.age = 0
            self.random.choice(self.players).coins += card.tip
        if not self.deck:
            self.end("deck empty")

    def score(self, player):
        return player.coins + self.add_up("end", player.cave, player)

    @effect("Wheel", "One of your cheeses ages {n}.", targets=cheeses)
    def wheel(self, player, cheese, n):
        cheese.age += n

    @effect("Cup", "This is worth {n} coins.", on="end")
    @effect("Medal", "At the end of the game, gain {n} coins.", on="end")
    def medal(self, player, n):
        return n
"""


def audit_dairy(cards=DAIRY_CARDS, rules=DAIRY_RULES):
    return designkit.audit(write_game({"game.toml": "players = 2", "cards.csv": cards, "rules.py": rules}))


def test_a_selling_price_and_a_bonus_in_the_figure_that_scores_are_right():
    result = audit_dairy()
    assert result["problems"] == []
    page = Path(result["files"][0]).read_text(encoding="utf-8")
    assert "in your cave, when the card is of the kind “Cheese”" in page
    assert "Tip: " not in page  # it goes to either player


def test_an_unpaid_cost_and_a_wrong_bonus_are_still_named():
    rules = DAIRY_RULES.replace(".price", ".cost").replace("return n", "return n + 2")
    named = {each["subject"] for each in audit_dairy(DAIRY_CARDS.replace("Price", "Cost"), rules)["problems"]}
    assert named == {"Brie", "Edam", "Feta", "Medal", "Cup"}


ZOO_CARDS = """
name,count,type,stars,text
Goat,8,Animal,2,
Lion,6,Animal,5,
Penguin,8,Animal,1,Scores 3 extra stars if you have at least 3 Penguins.
Escape,4,Event,,Each rival discards their lowest Animal.
Storm,4,Event,,Gain 1 coin. Each rival loses all fences.
"""
ZOO_RULES = """
from designkit import Game, Pile


class Zoo(Game):
    def setup(self):
        self.shuffle(self.deck)
        for player in self.players:
            player.coins, player.fences, player.zoo = 0, 0, Pile(face_up=True)

    def turn(self, player):
        self.draw(player)
        card = player.choose("Play a card", player.hand)
        card.move(player.zoo if card.type == "Animal" else self.discard)
        if card.name == "Escape":
            for rival in self.rivals(player):
                if rival.zoo:
                    min(rival.zoo, key=lambda each: each.stars).move(self.discard)
        elif card.name == "Storm":
            player.coins += 1
            for rival in self.rivals(player):
                rival.fences = 0
        if not self.deck:
            self.end("deck empty")

    def score(self, player):
        penguins = len(player.zoo.where(name="Penguin"))
        return sum(card.stars for card in player.zoo) + (3 * penguins if penguins >= 3 else 0)
"""


def audit_zoo(rules):
    return designkit.audit(
        write_game({"game.toml": "players = 4", "cards.csv": ZOO_CARDS, "rules.py": rules})
    )


def test_printed_points_are_no_bonus_and_nobody_loses_what_nobody_has():
    result = audit_zoo(ZOO_RULES)
    assert result["problems"] == []
    assert [doubt for card in result["cards"] for doubt in card["doubts"]] == []


def test_a_loss_that_is_left_out_and_the_wrong_card_of_each_rival_are_named():
    rules = (
        ZOO_RULES.replace("= 0, 0,", "= 0, 2,").replace("rival.fences = 0", "pass").replace("min(", "max(")
    )
    result = audit_zoo(rules)
    assert [each["subject"] for each in result["problems"]] == ["Storm"]
    assert "highest stars" in str(
        next(card["doubts"] for card in result["cards"] if card["name"] == "Escape")
    )


GARDEN_CARDS = """
name,count,kind,text
Rain,12,Weather,
Seed,12,Plant,
Mole,6,Pest,Destroy an enemy card here.
Glass,4,Tool,Look at the top 3 Weather cards.
Almanac,4,Tool,Look at the top 4 Weather cards.
"""
GARDEN_RULES = """
from designkit import Game, Pile


class Garden(Game):
    def setup(self):
        self.sky = Pile()
        self.deck.give(self.deck.where(kind="Weather"), self.sky)
        self.shuffle(self.deck)
        self.deal(3)
        for each in self.players:
            each.beds = {"north": Pile(face_up=True), "south": Pile(face_up=True)}

    def turn(self, player):
        if not self.draw(player):
            self.end("deck empty")
        card, bed = player.choose("Play a card", player.hand), player.choose("Where?", ["north", "south"])
        card.move(player.beds[bed])
        if card.name == "Mole" and player.opponent.beds[bed]:
            player.choose("Destroy which?", player.opponent.beds[bed]).move(self.discard)
        elif card.name in ("Glass", "Almanac"):
            player.see(self.sky[-3:])

    def score(self, player):
        return sum(map(len, player.beds.values()))
"""


def test_a_look_at_cards_of_one_type_and_targets_in_one_pile_at_a_time():
    files = {"game.toml": "players = 2", "cards.csv": GARDEN_CARDS, "rules.py": GARDEN_RULES}
    result = designkit.audit(write_game(files))
    assert [each["subject"] for each in result["problems"]] == ["Almanac"]
    [mole] = (card for card in result["cards"] if card["name"] == "Mole")
    assert re.search(
        r"offers every card in your rival’s \w+ beds or your .*one of these at a time",
        " ".join(mole["notes"]),
    )


FORT_CARDS = """
name,count,power,text
Guard,6,2,
Banner,4,2,Your other cards have +1 power.
Toll,6,2,"If you win the wall, score 1 extra point."
Rest,6,2,Gain 1 coin.
Gale,12,,Each player discards a card.
"""
FORT_RULES = """
from designkit import Game, Pile, effect


class Fort(Game):
    def setup(self):
        self.sky = Pile()
        self.deck.give(self.deck.where(name="Gale"), self.sky)
        self.shuffle(self.deck)
        self.deal(8)
        for each in self.players:
            each.wall, each.coins = Pile(face_up=True), 0

    def turn(self, player):
        if not player.hand:
            self.end("hands empty")
        card = player.choose("Play a card", player.hand)
        card.move(player.wall)
        self.resolve(card, player)
        self.sky.top.move(self.discard)
        self.resolve(self.discard.top, player)

    def score(self, player):
        wall = player.wall
        power = sum(card.power + self.add_up("aura", wall, player, about=card) for card in wall)
        return player.coins + (1 + self.add_up("win", wall, player) if power >= 0 else 0)

    @effect("Banner", "Your other cards have +{n} power.", on="aura")
    def banner(self, player, card, about, n):
        return 0 if about is card else n

    @effect("Toll", "If you win the wall, score {n} extra point.", on="win")
    def toll(self, player, n):
        return n

    @effect("Rest", "Gain {n} coin.")
    def rest(self, player, n):
        player.coins += n

    @effect("Gale", "Each player discards a card.")
    def gale(self, player):
        for each in self.players:
            if each.hand:
                each.choose("Discard a card", each.hand).move(self.discard)
"""


@pytest.mark.slow
def test_a_bonus_that_decides_nothing_one_that_is_counted_only_at_times_and_a_later_cards_question():
    files = {"game.toml": "players = 2", "cards.csv": FORT_CARDS, "rules.py": FORT_RULES}
    result = designkit.audit(write_game(files))
    assert result["problems"] == []
    cards = {card["name"]: card for card in result["cards"]}
    assert "right only if it is counted just then" in cards["Toll"]["doubts"][0]
    assert [name for name, card in cards.items() if "Discard a card" in " ".join(card["notes"])] == ["Gale"]


def test_a_rare_move_is_not_said_to_be_of_the_one_card_that_it_happened_to():
    wording = DeedWording([SimpleNamespace(name="Giant", kind="Wild")], 2)
    move = Deed("move", YOU, "hand", 1, (0,), None, "trash")
    assert wording.lines([[move], *[[]] * 9])[0].what == "1 card goes from your hand to the trash"
    assert wording.lines([[move]] * 4)[0].what == "1 Giant goes from your hand to the trash"


def test_points_that_come_from_a_column_beside_a_bonus_that_goes_by_name():
    cards = """
        name,count,points,text
        Pup,10,2,
        Smith,5,3,
        Anvil,5,1,"Gain 1 point. At the end, gain 12 if you played a Smith."
    """
    rules = """
        from designkit import Game, Pile

        class Forge(Game):
            def setup(self):
                self.shuffle(self.deck)
                self.deal(2)
                for player in self.players:
                    player.built = Pile(face_up=True)

            def turn(self, player):
                self.draw(player)
                player.choose("Play a card", player.hand).move(player.built)
                if len(self.players[-1].built) == 5:
                    self.end("five each")

            def score(self, player):
                has_both = {"Smith", "Anvil"} <= {card.name for card in player.built}
                return sum(card.points for card in player.built) + 12 * has_both
    """
    files = {"game.toml": "players = 2", "cards.csv": cards, "rules.py": rules}
    assert designkit.audit(write_game(files))["problems"] == []
