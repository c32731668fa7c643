import pytest
from playwright.sync_api import expect
from workbench import write_game

RULES = """
from designkit import Game


class Bees(Game):
    def setup(self):
        for player in self.players:
            player.coins = 0

    def turn(self, player):
        if not self.deck:
            self.end("deck empty")
        self.discard.append(card := self.deck.draw())
        if card.name == "Bee":
            player.coins += 2

    def score(self, player):
        return player.coins
"""


@pytest.mark.slow
def test_the_audit_is_a_tab_that_follows_the_files(visit):
    game = write_game({"cards.csv": "name,count,text\nAnt,4,\nBee,4,Gain 3 coins.\n", "rules.py": RULES})
    page = visit(game)
    page.get_by_role("button", name="Audit", exact=True).click()
    problems = page.frame_locator("#audit-page").locator("#problems")
    expect(problems).to_contain_text("Bee says “Gain 3 coins”", timeout=60_000)
    expect(problems).to_have_css("border-top-width", "5px")  # its own styles are allowed
    problems.get_by_role("button", name="this is no fault").dblclick()
    expect(problems).to_contain_text("You have accepted this", timeout=60_000)
    problems.get_by_role("button", name="a problem again").dblclick()
    expect(problems).to_contain_text("1 problem", timeout=60_000)
    (game / "rules.py").write_text(RULES.replace("+= 2", "+= 3"))
    expect(problems).to_contain_text("Nothing that was seen contradicts", timeout=60_000)
