from pathlib import Path

from playwright.sync_api import expect
from workbench import write_game

import designkit


def test_the_button_copies_the_brief_with_the_rules_that_were_just_pasted(visit):
    game = write_game({"cards.csv": "name,count\nAnt,3\n", "game.toml": ""})
    page = visit(game)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Teach them your game").click()
    page.get_by_label("Your rules", exact=True).fill("Señor Ant <b>wins</b>.")
    page.locator("#roads").get_by_role("button", name="Copy the brief").click()
    expect(page.locator("#tray")).to_contain_text("The brief is copied.")
    written = Path(designkit.brief(game)["files"][0]).read_text("utf-8")
    assert page.evaluate("navigator.clipboard.readText()") == written and "Señor Ant <b>" in written
