"""When and how much each card does, in one game as it was meant and with a slip in every card."""

from random import Random

import pytest
from workbench import write_game

import designkit
from designkit.auditing.deeds import YOU, Deed
from designkit.auditing.explaining import NAMED, LearntRules, mask
from designkit.auditing.facts import Fact
from designkit.auditing.wording import DeedWording

CARDS = """
name,count,type,size,text
Hen,8,Beast,1,
Pig,4,Beast,2,
Ox,4,Beast,3,
Alms,3,Action,,"If you have 6 or fewer coins, gain 1 star."
Fair,3,Action,,Gain 1 star for each 2 Beasts you have.
Rest,3,Action,,Gain 4 coins (up to your starting coins).
Ladder,3,Action,,Draw 2 cards.
Wolf,3,Action,,Destroy a rival's Beast with size 2 or less.
Prize,3,Action,,"If you have an Ox, gain 2 stars."
"""
RULES = """
from designkit import Game, Pile


class Farm(Game):
    def setup(self):
        self.shuffle(self.deck)
        self.deal(2)
        self.days = 0
        for player in self.players:
            player.coins, player.stars, player.farm = 9, 0, Pile(face_up=True)

    def turn(self, player):
        self.draw(player, refill=self.discard)
        if card := player.choose("Play a card", [None, *player.hand]):
            player.coins -= 1
            self.act(card, player)
        self.days += 1
        if self.days == 30:
            self.end("winter")

    def act(self, card, player):
        card.move(player.farm if card.type == "Beast" else self.discard)
        if card.name == "Alms":
            if player.coins <= 6:
                player.stars += 1
        elif card.name == "Fair":
            player.stars += len(player.farm) // 2
        elif card.name == "Rest":
            player.coins = min(player.coins + 4, 9)
        elif card.name == "Ladder":
            self.draw(player, 2, refill=self.discard)
        elif card.name == "Wolf":
            if prey := [beast for beast in player.opponent.farm if beast.type == "Beast" and beast.size <= 2]:
                player.choose("Eat which?", prey).move(self.discard)
        elif card.name == "Prize":
            player.stars += 2 * bool(player.farm.where(name="Ox"))

    def score(self, player):
        return player.stars + sum(beast.size for beast in player.farm)
"""
SLIPS = {
    "if player.coins <= 6": "if player.coins > 6",
    "len(player.farm) // 2": "len(player.farm) // 3",
    "min(player.coins + 4, 9)": "player.coins + 4",
    "2, refill=self.discard": "2",
    "beast.size <= 2": "beast.size < 2",
    '2 * bool(player.farm.where(name="Ox"))': '2 if [player.farm.where(name="Ox")] else 0',
}


def audited(rules, cards=CARDS):
    result = designkit.audit(write_game({"game.toml": "players = 2", "rules.py": rules, "cards.csv": cards}))
    entries = {
        card["name"]: "\n".join([*(each["what"] for each in card["did"]), *card["notes"], *card["doubts"]])
        for card in result["cards"]
    }
    return result, entries


def test_each_entry_gives_the_rule_that_was_written():
    result, entries = audited(RULES)
    assert result["problems"] == [] and not any(card["doubts"] for card in result["cards"])
    assert "your stars +1 (when your coins are 6 or less)" in entries["Alms"]
    assert "1 for each 2 Beast cards in your farm" in entries["Fair"]
    assert "your coins +4, but never above 9" in entries["Rest"]
    assert "it was refilled and shuffled" in entries["Ladder"]
    assert "in your rival’s farm, when the card’s printed size is 2 or less" in entries["Wolf"]
    assert "your stars +2 (when there is at least 1 Ox card in your farm)" in entries["Prize"]
    assert "each copy adds 3" in entries["Ox"] and "size: your score +1" in entries["Ox"]


@pytest.mark.parametrize(("unstopped", "amount"), [(1, "−3 to −4"), (8, "−4")])
def test_an_amount_beside_a_limit_does_not_rest_on_a_play_or_two(unstopped, amount):
    changes = [(-3, 0)] * 10 + [(-4, 2)] * unstopped
    plays = [[Deed("figure", who=YOU, thing="block", amount=by, level=to)] for by, to in changes]
    assert [line.what for line in DeedWording([], 2).lines(plays)] == [
        f"your block {amount}, but never below 0"
    ]


def test_each_slip_is_named_or_plain():
    rules = RULES
    for old, new in SLIPS.items():
        assert old in rules
        rules = rules.replace(old, new)
    result, entries = audited(rules)
    problems = {each["subject"]: each["text"] for each in result["problems"]}
    assert set(problems) == {"Alms", "Wolf", "Prize"}
    assert "works only when your coins are 7 or more" in problems["Alms"]
    assert "between 1 and 2" in problems["Wolf"] and "whatever the moment" in problems["Prize"]
    assert "1 for each 3 Beast cards in your farm" in entries["Fair"]
    assert "above the 9 that it starts at" in entries["Rest"]
    assert "does not refill the deck" in entries["Ladder"]


def test_a_number_that_is_never_read_is_named_under_a_card_without_text():
    rules = RULES.replace("for beast in player.farm)", 'for beast in player.farm if beast.type == "Beast")')
    rules = rules.replace('card.type == "Beast" else', 'card.type != "Action" else')
    rules = rules.replace("beast.size <= 2", 'beast.name != "Ox"')
    result, entries = audited(rules, CARDS.replace("Pig,4,Beast", "Pig,4,Animal"))
    assert [(each["kind"], each["subject"]) for each in result["problems"]] == [("no-effect", "Pig")]
    assert "No rule asks for its type, “Animal”" in entries["Pig"]


TOKEN_CARDS = """
name,count,type,cost,text
Hut,8,Building,2,
Mason,4,Building,0,Your Buildings cost 2 less.
Nest,6,Deed,2,Hatch two Chicks.
Fox,6,Deed,2,Eat a Chick.
Rain,4,Deed,0,Wet all that you have built.
"""
TOKEN_RULES = """
from types import SimpleNamespace
from designkit import Game, Pile


class Yard(Game):
    def setup(self):
        self.shuffle(self.deck)
        self.deal(3)
        for player in self.players:
            player.yard, player.chicks = Pile(face_up=True), []

    def turn(self, player):
        if not self.deck:
            self.end("deck empty")
        self.draw(player)
        purse = self.roll(2) + 2 * len(player.yard.where(name="Mason"))
        if card := player.choose("Play a card", [None, *(c for c in player.hand if c.cost <= purse)]):
            card.move(player.yard if card.type == "Building" else self.discard)
            card.wet = 0
            if card.name == "Nest":
                player.chicks += [SimpleNamespace(name="Chick", size=1, age=1) for _ in range(2)]
            elif card.name == "Fox":
                del player.chicks[-1:]
            elif card.name == "Rain":
                for building in player.yard:
                    building.wet += 1

    def score(self, player):
        return len(player.chicks)
"""


def test_tokens_that_come_and_go_a_sweep_and_a_discount_for_too_many():
    _, entries = audited(TOKEN_RULES, TOKEN_CARDS)
    assert "your chicks: 2 more" in entries["Nest"] and "size" not in entries["Nest"]
    assert "your chicks: 1 fewer" in entries["Fox"]
    assert "wet on one or more of your cards +1" in entries["Rain"]
    assert "it lets a player choose Deed cards too" in entries["Mason"]


def test_three_points_make_no_rate_with_a_limit():
    berries = Fact("count", "card{s} in your basket", "basket")
    rules = LearntRules([{berries: 1 + at % 3} for at in range(60)], lambda _: NAMED, {})
    assert rules.how_much([1, 3, 6] * 20) == ""
    assert rules.how_much([1, 3, 5] * 20) == "that is 2 for each card in your basket, less 1"


@pytest.mark.parametrize("share", [0.1, 0.5])
def test_chance_is_seldom_given_a_rule(share):
    luck, ruled = Random(0), 0
    facts = [Fact("level", f"figure {at}", f"figure {at}") for at in range(20)]
    for _ in range(100):
        rules = LearntRules([{f: luck.randrange(6) for f in facts} for _ in range(40)], lambda _: NAMED, {})
        amounts = [luck.randrange(1, 4) * (luck.random() < share) for _ in range(40)]
        ruled += bool(rules.roughly_when(mask(amounts)) or rules.how_much(amounts))
    assert ruled <= 2
