"""Plain Python: no deed under the wrong card, and slips that only the details show."""

import re
from pathlib import Path

import pytest
from workbench import write_game

import designkit

CARDS = """
name,count,type,value,text
Vase,12,Art,2,
Portrait,8,Art,4,
Patron,4,Person,0,"Whenever you win an Art, gain 2 coins."
Critic,4,Person,0,"Whenever a rival wins a Person, gain 1 fame."
Guard,3,Person,0,You lose no fame from Forgeries.
Forgery,5,Trick,0,The player on your left loses 2 fame.
Tax,5,Trick,0,"Each rival loses half their coins, rounded down."
Burglar,5,Trick,0,Take the cheapest Art from the player on your right.
Moth,4,Trick,0,Discard the newest Art in the stall.
Envy,4,Trick,0,Each player who has more fame than you loses 1 fame.
"""
RULES = """
from designkit import Game, Pile


class Auction(Game):
    def setup(self):
        self.shuffle(self.deck)
        self.block, self.stall, self.day = Pile(face_up=True), Pile(face_up=True), 0
        self.deck.give(self.deck.where(name="Vase")[:4], self.stall)
        for each in self.players:
            each.coins, each.fame, each.gallery = 6, 9, Pile(face_up=True)

    def turn(self, player):
        if not self.deck:
            self.end("sold out")
        lot = self.deck.draw()
        self.block.append(lot)
        self.win(player.choose("Sell to whom?", self.players), lot)
        self.day += 1

    def win(self, winner, lot):
        for each in self.players:
            for card in each.gallery:
                if card.name == "Patron" and each is winner and lot.type == "Art":
                    each.coins += 2
                elif card.name == "Critic" and each is not winner and lot.type == "Person":
                    each.fame += 1
        if lot.type != "Trick":
            return lot.move(winner.gallery)
        match lot.name:
            case "Forgery":
                left = self.rivals(winner)[0]
                left.fame -= 0 if left.gallery.where(name="Guard") else 2
            case "Tax":
                for rival in self.rivals(winner):
                    rival.coins -= rival.coins // 2
            case "Burglar":
                if art := self.rivals(winner)[-1].gallery.where(type="Art"):
                    min(art, key=lambda card: card.value).move(winner.gallery)
            case "Moth":
                self.stall.top.move(self.discard)
            case "Envy":
                for each in self.players:
                    each.fame -= each.fame > winner.fame
        lot.move(self.discard)

    def score(self, player):
        return player.fame + sum(card.value for card in player.gallery)
"""
SLIPS = {
    'lot.type == "Art"': 'lot.type == "Trick"',
    "(winner)[0]": "(winner)[-1]",
    "rival.coins // 2": "(rival.coins + 1) // 2",
    "min(art": "max(art",
}


def audited(rules):
    result = designkit.audit(write_game({"game.toml": "players = 4", "cards.csv": CARDS, "rules.py": rules}))
    told = {
        card["name"]: " | ".join([*(each["what"] for each in card["did"]), *card["notes"]])
        for card in result["cards"]
    }
    doubted = [card["name"] for card in result["cards"] if card["doubts"]]
    return [problem["subject"] for problem in result["problems"]], doubted, told


@pytest.mark.slow
@pytest.mark.parametrize("is_right", [True, False])
def test_each_deed_stands_under_its_card_with_whom_and_what_it_was_for(is_right):
    rules = RULES
    for old, new in () if is_right else SLIPS.items():
        rules = rules.replace(old, new)
    faulted, doubted, told = audited(rules)
    assert (faulted, doubted) == (([], []) if is_right else (["Forgery"], ["Burglar"]))
    assert (
        "coins" not in told["Vase"] and "fame" not in told["Patron"] and "rival’s fame" not in told["Critic"]
    )
    assert ("of the kind “Art”" if is_right else "of the kind “Trick”") in told["Patron"]
    assert f"your {'left' if is_right else 'right'}-hand neighbour’s fame −2" in told["Forgery"]
    assert f"from 3 to {2 if is_right else 1}" in told["Tax"]
    assert ("lowest value" in told["Burglar"]) == is_right


def test_what_follows_every_card_is_a_step_of_the_turn_and_no_cards_deed():
    cards = "name,count,text\n" + "".join(f"{name},9,Gain {n} coins.\n" for n, name in enumerate("ABCD", 2))
    rules = """
from designkit import Game


class Days(Game):
    def setup(self):
        self.shuffle(self.deck)
        self.deal(8)
        self.day = 0
        for each in self.players:
            each.coins = 0

    def turn(self, player):
        card = player.choose("Play a card", player.hand)
        card.move(self.discard)
        if card.name in ("A", "B", "C", "D"):
            player.coins += 2 + "ABCD".index(card.name)
        self.day += 1
        if self.day == 12:
            self.end("dusk")
"""
    result = designkit.audit(write_game({"game.toml": "players = 2", "cards.csv": cards, "rules.py": rules}))
    assert not any("day" in each["what"] for card in result["cards"] for each in card["did"])
    assert re.search(r"“day” \+1</span><b[^>]*>100%", Path(result["files"][0]).read_text(encoding="utf-8"))


def test_an_entry_says_nothing_that_only_seems_so():
    cards = """
name,count,type,points,text
Bee,6,Bee,1,
Moor,3,Land,1,"At the end of the game, score 1 point for each Bee you have."
Cell,3,Land,3,Play only if you have a Bee.
Swarm,3,Event,,"Discard your hand, then draw 4 cards."
Wind,3,Event,,"At dawn, put the top card of the deck on the bottom."
"""
    rules = """
from designkit import Game, Pile, effect


class Hives(Game):
    def setup(self):
        self.shuffle(self.deck)
        self.deal(4)
        self.day = 0
        for each in self.players:
            each.garden = Pile(face_up=True)

    def turn(self, player):
        for card in player.garden:
            if card.name == "Wind" and self.deck:
                self.deck.top.move(self.deck, bottom=True)
        self.draw(player, refill=self.discard)
        self.play_one(player, to=lambda card: self.discard if card.name == "Swarm" else player.garden)
        self.day += 1
        if self.day == 12:
            self.end("dusk")

    def score(self, player):
        return sum(card.points or 0 for card in player.garden) + self.add_up("end", player.garden, player)

    @effect("Moor", "At the end of the game, score {n} point for each Bee you have.", on="end")
    def moor(self, player, n):
        return n * len(player.garden.where(type="Bee"))

    @effect("Cell", "Play only if you have a Bee.", when=lambda _, player: player.garden.where(type="Bee"))
    def cell(self, player):
        pass

    @effect("Swarm", "Discard your hand, then draw {n} cards.")
    def swarm(self, player, n):
        player.hand.give(list(player.hand), self.discard)
        self.draw(player, n, refill=self.discard)
"""
    result = designkit.audit(write_game({"game.toml": "players = 2", "cards.csv": cards, "rules.py": rules}))
    card = {each["name"]: each for each in result["cards"]}
    did = {name: {line["what"]: line["share"] for line in each["did"]} for name, each in card.items()}
    assert result["problems"] == [] and not any(each["doubts"] for each in card.values())
    assert not any("turn" in what for what in did["Moor"])
    assert not any(what.startswith("with it") for what in did["Wind"])
    page = Path(result["files"][0]).read_text(encoding="utf-8")
    assert "Not seen at work" not in page
    assert not any("it worked" in note for note in card["Cell"]["notes"])
    share = sum(share for what, share in did["Swarm"].items() if what.startswith("the deck is shuffled"))
    refills = round(share * int(re.search(r"(\d+) plays", page.partition('id="card-3"')[2])[1]))
    assert any(f"too few cards ({refills} plays)" in note for note in card["Swarm"]["notes"])
