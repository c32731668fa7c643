"""Choosing a look, and what each column is, on the live page."""

import tomllib

import pytest
from playwright.sync_api import expect
from workbench import write_game

from designkit import DesignError

LIST = "name,Blurb,Might,Secret\nCat,Purr loudly.,3,x1\nDog,Bark.,6,x2\n"


def settings(game):
    return tomllib.loads((game / "game.toml").read_text("utf-8"))


def chooser(page):
    page.draw()
    return page.session.gallery.looks(page["cards"][0]["id"])


def test_a_look_and_roles_are_saved_and_can_be_taken_back(drive):
    before = (
        '# Mine\r\n[[cards]]\r\nlist = "cards.csv"\r\ntemplate = "mine.xml.j2"  # old\r\n\r\n[[cards]]\r\n'
    )
    before += 'list = "coins.csv"\r\nkind = "token"\r\n'
    files = {"cards.csv": LIST, "coins.csv": "name\nCoin\n", "mine.xml.j2": '<card fill="red"/>'}
    game = write_game(files | {"game.toml": before.encode()})
    page = drive(game)
    own = chooser(page)["looks"][0]
    assert (chooser(page)["chosen"], own["name"]) == ("own", "own")

    page.do("look", name="sci-fi")
    for header, role in [("Might", "hide"), ("Secret", "hide"), ("Might", "cost"), ("Blurb", "text")]:
        page.do("role", list="cards", header=header, role=role)
    roles = {"hide": ["Secret"], "cost": "Might", "text": "Blurb"}
    assert settings(game)["cards"] == [
        {"list": "cards.csv", "look": "sci-fi", "roles": roles},
        {"list": "coins.csv", "kind": "token"},
    ]
    shown = chooser(page)
    assert (shown["chosen"], shown["looks"][0]) == ("sci-fi", own)
    assert [column["role"] for column in shown["columns"]] == ["title", "text", "cost", "hide"]
    assert page[f"sides:{page['cards'][0]['id']}"]["front"] in [look["front"] for look in shown["looks"][1:]]

    for header in ("Blurb", "Might", "Secret"):
        page.do("role", list="cards", header=header, role="")
    page.do("look", name="own")
    assert settings(game) == tomllib.loads(before)
    assert all(comment in (game / "game.toml").read_text("utf-8") for comment in ("# Mine", "# old"))


def test_an_example_and_a_column_that_has_gone_are_refused(drive):
    with pytest.raises(DesignError, match="stays as it is"):
        drive("hearts").do("look", name="party")
    with pytest.raises(DesignError, match="has changed"):
        drive(write_game({"cards.csv": LIST})).do("role", list="cards", header="Gone", role="cost")


def test_the_page_shows_the_designers_card_in_each_look(visit):
    game = write_game({"cards.csv": LIST})
    page = visit(game / "cards.csv")
    page.get_by_role("button", name="Looks", exact=True).click()
    expect(page.locator(".look img")).to_have_count(14)
    page.locator("[data-look=fantasy]").click()
    expect(page.locator("[data-look=fantasy]")).to_have_attribute("aria-pressed", "true")
    picture = page.locator("[data-look=fantasy] img").last
    before = picture.get_attribute("src")
    page.locator("select[data-header=Might]").select_option("cost")
    expect(picture).not_to_have_attribute("src", before)
    assert settings(game)["cards"] == {"list": "cards.csv", "look": "fantasy", "roles": {"cost": "Might"}}
