"""A turn's steps, the endings and ties, and cards that work by just being there."""

import re
from pathlib import Path

import pytest
from workbench import write_game

import designkit

CARDS = """
name,count,rent,text
Mill,5,2,
Well,6,,"While you have any Well, gain 1 water each turn."
Flag,5,,Your might is +2.
Wall,4,,Nobody may visit you.
Nest,4,,Create two 1/1 Chick tokens.
"""
RULES = """
from types import SimpleNamespace
from designkit import Game, Pile, effect


class Town(Game):
    def setup(self):
        self.shuffle(self.deck)
        for player in self.players:
            player.coins = player.water = player.toll = 0
            player.tokens, player.town = [], Pile(face_up=True)

    def turn(self, player):
        if len(self.deck) == 6:
            self.end("dusk")
        player.toll += 1
        self.draw(player)
        player.coins += sum(card.rent or 0 for card in player.town)
        if player.town.where(name="Well"):
            player.water += 1
        player.might = self.add_up("might", player.town, player)
        if self.roll(12) == 1:
            self.storms = getattr(self, "storms", 0) + 1
        hosts = [each for each in self.rivals(player) if not each.town.where(name="Wall")]
        player.choose("Visit whom?", [None, *hosts])
        card = player.choose("Play a card", player.hand)
        card.move(player.town)
        if card.name == "Nest":
            player.tokens += [SimpleNamespace(name="Chick", size=1, age=1) for _ in range(2)]

    @effect("Flag", "Your might is +{n}.", on="might")
    def flag(self, player, n):
        return n

    def score(self, player):
        return SCORE
"""


def town(score="player.coins"):
    return write_game(
        {"game.toml": "players = 2", "cards.csv": CARDS, "rules.py": RULES.replace("SCORE", score)}
    )


def page_of(result):
    return " ".join(re.sub(r"<[^>]*>", " ", Path(result["files"][0]).read_text(encoding="utf-8")).split())


@pytest.mark.slow
def test_steps_in_their_order_rare_ones_apart_and_what_breaks_a_tie():
    result = designkit.audit(town("player.coins, -player.water"))
    turn, _, rare = page_of(result).partition("Your turn")[2].partition("Now and then")
    steps = ["Your toll +1", "You draw 1 card", "Your coins +", "asked “Visit whom?”", "asked “Play a card”"]
    assert sorted(steps, key=lambda step: turn.lower().index(step.lower())) == steps
    assert "storms" not in turn and "“storms” +1" in rare
    assert "Equal scores are decided by the lowest water." in rare
    did = {card["name"]: [each["what"] for each in card["did"]] for card in result["cards"]}
    assert "with it, a rival may not choose you at “Visit whom?”" in [
        w.replace("your rival", "a rival") for w in did["Wall"]
    ]
    assert result["problems"] == []


SEASONS = """
from designkit import Game


class Seasons(Game):
    def setup(self):
        self.sown = self.grown = self.reaped = 0

    def turn(self, player):
        step = min(["sown", "grown", "reaped"], key=lambda name: getattr(self, name))
        setattr(self, step, getattr(self, step) + 1)
        if self.reaped == 6:
            self.end("six years", winners=[player])
"""


def test_each_part_of_a_round_has_its_share_of_the_turns():
    game = write_game({"game.toml": "players = 2", "cards.csv": "name\nSeed", "rules.py": SEASONS})
    shares = dict(re.findall(r"“(\w+)” \+1 (\d+)%", page_of(designkit.audit(game))))
    assert set(shares) == {"sown", "grown", "reaped"}
    assert all(15 < int(share) < 55 for share in shares.values())


@pytest.mark.slow
def test_a_tie_that_nothing_breaks():
    page = page_of(designkit.audit(town("min(player.coins, 1)")))
    assert re.search(r"In \d+ games the best players were level, and they all won", page)
    assert "Equal scores" not in page


@pytest.mark.parametrize(("card", "figure"), [("Mill", "coins"), ("Well", "water"), ("Flag", "")])
def test_replay_has_each_turn_in_which_a_passive_card_acted(card, figure):
    game = town()
    whole, story = (
        "\n".join(designkit.replay(game, 1, bots="random", jobs=1, card=each)["story"])
        for each in (None, card)
    )
    turns = re.findall(r"Turn (\d+), seat (\d)\n(.*?)(?=\n\n)", whole, re.DOTALL)
    first = {seat: int(turn) for turn, seat, told in reversed(turns) if f"Play a card: {card}" in told}
    had = {turn for turn, seat, told in turns if first.get(seat, 99) < int(turn) and "Play a card" in told}
    assert had and (not figure or had == {turn for turn, _, told in turns if f"'s {figure}: " in told})
    assert set(re.findall(r"Turn (\d+)\n  Seat \d .*has " + card, story)) == had


def test_figures_that_change_with_nothing_between_them_are_one_step():
    rules = RULES.replace("SCORE", "0").replace(
        "player.toll += 1", "player.toll += 1; player.luck = player.toll * 5"
    )
    game = write_game({"game.toml": "players = 2", "cards.csv": CARDS, "rules.py": rules})
    first = page_of(designkit.audit(game)).partition("Your turn")[2].partition("You draw 1 card")[0]
    assert re.search(
        r"(toll \+1; your luck \+5|luck \+5; your toll \+1) in an order that cannot be seen", first
    )
