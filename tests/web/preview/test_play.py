"""The Play tab, replays of findings, and text that the rules do not play."""

import pytest
from playwright.sync_api import expect
from workbench import write_game

RULES = """
    from designkit import Game

    class First(Game):
        def setup(self):
            self.deal(2)

        def turn(self, player):
            player.hand.give(player.choose("Lay a card", player.hand), self.discard)
            self.end("laid", winners=[player])
"""


@pytest.mark.slow
def test_a_finding_opens_its_replay_and_the_designer_takes_a_seat(visit):
    files = {"cards.csv": "name\nCat\nDog\nOwl\nEel\n", "game.toml": "players = 2", "rules.py": RULES}
    page = visit(game := write_game(files))
    page.select_option("#bots", "random")
    page.locator(".findings li", has_text="Seat 1 wins 100%").get_by_text("Watch a game").click()
    table = page.frame_locator("#table")
    expect(table.locator("#rivals .card .face:not(.back)")).to_have_count(4)
    page.get_by_role("button", name="Cards", exact=True).click()
    (game / "cards.csv").write_text("name\nElk1\nElk2\nElk3\nElk4\n")
    expect(page.locator(".name").first).to_have_text("Elk1")
    page.locator(".findings li", has_text="Seat 1 wins 100%").get_by_text("Watch a game").click()
    expect(table.locator("#rivals [aria-label^=Elk]")).to_have_count(4)

    page.get_by_text("Play it yourself").click()
    table.locator("#join").click()
    expect(table.locator("#hand .card.lit")).to_have_count(2)

    page.get_by_role("button", name="Cards", exact=True).click()
    page.locator(".findings li", has_text="Seat 1 wins 100%").get_by_text("Watch a game").click()
    table.get_by_text("To the table").click()
    expect(table.locator("#hand .card.lit")).to_have_count(2)
    for view in ("Cards", "Play"):
        page.get_by_role("button", name=view, exact=True).click()
    table.locator("#hand .card.lit").first.press("Enter")
    expect(table.locator("#verdict")).to_have_text("You win!")
    assert len(list((game / "playtests").iterdir())) == 1


def test_unplayed_text_is_marked_on_its_card_until_it_is_reworded(drive):
    cards = "name,count,cost,attack,health,text\nImp,20,1,1,1,\nBolt,9,1,,,Drow a card.\n"
    page = drive(write_game({"cards.csv": cards, "game.toml": 'kit = "duel"'}))

    def kinds():
        page.draw()
        faces = [page[f"sides:{card['id']}"]["front"] for card in page["cards"]]
        return [[problem["kind"] for problem in face["problems"]] for face in faces]

    assert kinds() == [[], ["unplayed-text"]]
    page.write("cards.csv", cards.replace("Drow", "Draw"))
    assert kinds() == [[], []]
    assert page[f"sides:{page['cards'][1]['id']}"]["read_back"] == ["When played: you draw 1 card."]


def test_a_card_whose_effect_has_fallen_behind_is_marked(drive):
    effect = """
        @effect("Bolt", "Skip {n} turns.")
        def bolt(self, player, n):
            pass
    """
    rules = RULES.replace("import Game", "import Game, effect") + effect
    page = drive(write_game({"cards.csv": "name,text\nBolt,Skip 2 rounds.\n", "rules.py": rules}))
    page.draw()
    [problem] = page[f"sides:{page['cards'][0]['id']}"]["front"]["problems"]
    assert problem["kind"] == "stale"
