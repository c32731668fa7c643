"""A duel, in which it matters whose figure or card is meant."""

import re
from pathlib import Path

import pytest
from workbench import write_game

import designkit
from designkit.auditing.deeds import YOU, Deed
from designkit.auditing.explaining import NAMED, LearntRules, mask
from designkit.auditing.facts import Fact
from designkit.auditing.wording import DeedWording

CARDS = """
name,count,text
Jab,6,Deal 2 damage.
Venom,4,Your opponent gains 2 poison.
Finisher,4,"If your opponent has 12 health or less, deal 2 damage."
Storm,3,Each other player loses 1 luck.
Feast,3,Get 1 luck. Others get 1 luck.
Leech,3,Heal 1 health. Draw a card.
Curse,4,Curse a player.
Dodge,4,Cancel a Curse.
"""
RULES = """
from designkit import Game, effect


class Brawl(Game):
    def setup(self):
        self.shuffle(self.deck)
        self.deal(4)
        for player in self.players:
            player.health = 10 if player.seat == 1 else 30
            player.poison, player.luck, player.curses = 0, 50, 0

    def turn(self, player):
        player.poison = max(0, player.poison - 1)
        self.draw(player, refill=self.discard)
        self.play_one(player, must=True)
        if player.opponent.health <= 0:
            self.end("knocked out", winners=[player])

    def is_cancelled(self, card, player, target):
        return target and self.react(player.opponent, "Dodge it?", about=card, name="Dodge")

    @effect("Jab", "Deal {n} damage.")
    def jab(self, player, n):
        player.opponent.health -= n

    @effect("Venom", "Your opponent gains {n} poison.", when=lambda game, player: not player.opponent.poison)
    def venom(self, player, n):
        player.opponent.poison += n

    @effect("Finisher", "If your opponent has {low} health or less, deal {n} damage.")
    def finisher(self, player, low, n):
        if player.opponent.health <= low:
            player.opponent.health -= n

    @effect("Storm", "Each other player loses {n} luck.")
    def storm(self, player, n):
        for each in self.rivals(player):
            each.luck -= n

    @effect("Feast", "Get 1 luck. Others get 1 luck.")
    def feast(self, player):
        for each in self.players:
            each.luck += 1

    @effect("Leech", "Heal {n} health. Draw a card.")
    def leech(self, player, n):
        player.health += n
        self.draw(player, 1, refill=self.discard)

    @effect("Curse", "Curse a player.", targets=lambda game, player: game.players, ask="Whom?")
    def curse(self, player, target):
        target.curses += 1

    @effect("Dodge", "Cancel a Curse.", when=lambda game, player: False)
    def dodge(self, player):
        pass
"""
SLIPS = {
    "if player.opponent.health <= low": "if player.health <= low",
    "in self.rivals(player)": "in self.players",
    "self.draw(player, 1, refill=self.discard)": "",
}


def audited(rules):
    result = designkit.audit(write_game({"game.toml": "players = 2", "rules.py": rules, "cards.csv": CARDS}))
    return result, {card["name"]: card for card in result["cards"]}


@pytest.mark.slow
def test_right_rules_raise_nothing_and_a_cancelled_card_was_still_aimed():
    result, cards = audited(RULES)
    assert result["problems"] == [] and not any(card["doubts"] for card in cards.values())
    shares = {each["what"]: each["share"] for each in cards["Curse"]["did"]}
    assert shares["you are asked “Whom?”"] == 1 and shares["it is answered with Dodge"] > 0


@pytest.mark.slow
def test_slips_of_side_are_told_and_half_a_card_is_not_called_nothing():
    rules = RULES
    for old, new in SLIPS.items():
        rules = rules.replace(old, new)
    result, cards = audited(rules)
    problems = {each["subject"]: each["text"] for each in result["problems"]}
    assert "reached its own player too" in problems["Storm"] and "Draw a card" in problems["Leech"]
    assert "your rival’s health is 13 or more" in str([problems, cards["Finisher"]["doubts"]])
    page = Path(result["files"][0]).read_text(encoding="utf-8")
    assert "Does nothing" not in page and len(re.findall("may miss a rare exception", page)) == 1


def test_two_losses_that_are_alike_by_luck_are_told_apart():
    plays = [[Deed("figure", YOU, "life", -1), Deed("figure", 1, "life", -n)] for n in (5, 5, 5, 1)]
    shares = {line.what: line.share for line in DeedWording([], 2).lines(plays)}
    assert shares == {"your life −1": 1, "your rival’s life −5": 0.75, "your rival’s life −1": 0.25}


def test_a_loss_to_some_rivals_is_not_told_as_a_loss_to_one():
    def told(*plays):
        samples = [[Deed("figure", seat, "life", -1) for seat in seats] for seats in plays]
        return [line.what for line in DeedWording([], 4).lines(samples)]

    assert told([1], [3]) == ["a rival’s life −1"]
    assert told([1, 2, 3], [1, 3], [2]) == ["a rival’s life −1 (at times more than one rival)"]
    assert told(*[[1, 2, 3]] * 9, [2]) == ["each rival’s life −1", "a rival’s life −1"]
    assert told(*[[3]] * 12) == ["your right-hand neighbour’s life −1"]
    unlike = [[Deed("figure", 1, "life", -3), Deed("figure", 2, "life", -1)]]
    assert not any("more than one" in line.what for line in DeedWording([], 4).lines(unlike))


def test_a_loss_that_always_took_everything_is_given_no_amount():
    plays = [[Deed("figure", 1, "armour", -n, level=0)] for n in (1, 3, 5)]
    told = [line.what for line in DeedWording([], 2).lines(plays)]
    assert told == ["your rival’s armour: down to 0, from at most 5"]


def test_a_rule_says_when_it_met_nothing_above_its_line():
    poison = Fact("level", "your poison", "poison")
    for most, ending in ((1, " (in these cases it was never higher)"), (2, "")):
        values = [at % (most + 1) for at in range(60)]
        rules = LearntRules([{poison: each} for each in values], lambda _: NAMED, {})
        assert rules.when(mask(values)) == "when your poison is 1 or more" + ending


def test_a_rule_keeps_a_gap_below_its_line_apart_from_what_lies_above():
    hull = Fact("level", "your hull", "hull")
    values = [(9, 10, 12)[at % 3] for at in range(60)]
    rules = LearntRules([{hull: each} for each in values], lambda _: NAMED, {})
    told = rules.when(mask(each == 12 for each in values))
    assert told == "when your hull is 12 or more (in these cases it was never at 11, nor above 12)"


def test_a_rule_tells_how_little_it_rests_on():
    poison = Fact("level", "your poison", "poison")
    for few, ending in ((6, "less, going by only 6 cases"), (20, "less")):
        values = [at % 2 + 2 * (at % 40 >= few / 2) for at in range(80)]
        rules = LearntRules([{poison: each} for each in values], lambda _: NAMED, {})
        assert rules.when(mask(each < 2 for each in values)).endswith(ending)


def test_what_only_the_first_games_showed_is_no_rule():
    poison = Fact("level", "your poison", "poison")
    rules = LearntRules([{poison: int(at >= 20)} for at in range(80)], lambda _: NAMED, {})
    assert rules.roughly_when(mask(at < 20 for at in range(80))) == ""


def test_a_rule_names_both_sides_where_the_games_cannot_tell_them_apart():
    mine, theirs = (Fact("count", f"card{{s}} in {whose} pen", "pen") for whose in ("your", "a rival’s"))
    moments = [{mine: a, theirs: b} for a, b in [(0, 0), (0, 1), (1, 2), (2, 1)] * 20]
    rule = LearntRules(moments, lambda _: NAMED, {}).when(mask(not each[theirs] for each in moments))
    assert rule == "when there are no cards in any rival’s pen and there are no cards in your pen"
