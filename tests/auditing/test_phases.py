"""A turn that goes on after its card is played, with a reaction to something that nobody played."""

import re
from pathlib import Path

import pytest
from workbench import write_game

import designkit

CARDS = """
name,count,kind,text
Flag,6,Gear,
Tank,6,Gear,Gain 4 air.
Swell,6,Gear,Each player passes a card to the left.
Net,6,Gear,Steal 1 card from a rival's bag.
Harpoon,6,Answer,Play when an eel bites. Ignore it.
Pearl,30,Find,
"""
RULES = """
from designkit import Game, Pile, effect


class Dive(Game):
    def setup(self):
        self.sea = Pile()
        self.deck.give(self.deck.where(kind="Find"), self.sea)
        self.shuffle(self.deck)
        self.deal(3)
        for player in self.players:
            player.air, player.bag = 20, Pile(self.sea.take(5), face_up=True)

    def use(self, player):
        return self.play_one(player, "Use what?", player.hand.where(kind="Gear"))

    def turn(self, player):
        PLAY
        if player.choose("Dive or rest?", ["dive", "rest"]) == "dive" and not REACT:
            player.air -= 3
        if self.random.random() < DRAWS:
            self.draw(player)
        self.days = getattr(self, "days", 0) + 1
        if self.days == 15:
            self.eliminate(max(self.players, key=self.score))
            self.end("dusk")

    def score(self, player):
        return player.air

    @effect("Tank", "Gain {n} air.")
    def tank(self, player, n):
        player.air = AIR

    @effect("Swell", "Each player passes a card to the left.")
    def swell(self, player):
        for each, card in [(each, each.hand.top) for each in self.players if each.hand]:
            card.move(self.rivals(each)[0].hand)

    @effect("Net", "Steal {n} card from a rival's bag.", targets=Game.rivals)
    def net(self, player, rival, n):
        rival.bag.give(rival.bag[:n], LOOT)
"""
USUAL = {
    "PLAY": "self.use(player)",
    "REACT": 'self.react(player, "Fight it?", kind="Answer")',
    "AIR": "player.air + n",
    "DRAWS": "0.5",
    "LOOT": "player.bag",
}


def audit(cards=CARDS, **parts):
    rules = re.sub("|".join(USUAL), lambda found: (USUAL | parts)[found[0]], RULES)
    return designkit.audit(write_game({"game.toml": "players = 3", "cards.csv": cards, "rules.py": rules}))


@pytest.mark.slow
@pytest.mark.parametrize(
    "parts",
    [
        {},
        {
            "PLAY": 'card = self.play_one(player, "Use what?", player.hand.where(kind="Gear"))',
            "REACT": 'player.choose("Fight it?", [None, *player.hand.where(name="Harpoon")])',
        },
    ],
)
def test_the_rest_of_the_turn_is_not_the_cards_doing(parts):
    result = audit(**parts)
    did = {card["name"]: [each["what"] for each in card["did"]] for card in result["cards"]}
    page = " ".join(re.sub(r"<[^>]*>", " ", Path(result["files"][0]).read_text(encoding="utf-8")).split())
    assert did["Tank"] == ["your air +4", "it goes to the discard pile"]
    assert did["Flag"] == ["it goes to the discard pile"]
    assert re.search(r"asked “Dive or rest\?” \([^)]*\) 100%", page)
    assert any("from a rival’s hand to another rival’s hand" in each for each in did["Swell"])
    assert "“dusk”: the highest score wins" in page
    assert parts or did["Harpoon"][:2] == ["it goes to the discard pile", "with it, your air +3"]
    assert result["problems"] == []


def test_a_gain_that_a_limit_always_cut_short_is_no_other_amount():
    result = audit(PLAY="player.air = 20 - self.roll(2); self.use(player)", AIR="min(20, player.air + n)")
    assert result["problems"] == []


def test_a_slip_that_shows_only_with_the_last_card_in_hand():
    """Net is played so often that its usual sample is full long before it is somebody's last card."""
    result = audit(
        CARDS.replace("Net,6", "Net,60"),
        LOOT="player.bag if player.hand else self.discard",
        DRAWS="0.85",
        PLAY="self.use(player); player.bag.extend(self.sea.take(1))",
    )
    (problem,) = result["problems"]
    assert problem["subject"] == "Net"
