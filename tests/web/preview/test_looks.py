"""Choosing a look, and what each column is, on the live page."""

import tomllib

import pytest
import xlwt
from playwright.sync_api import expect
from workbench import write_game

from designkit import DesignError
from designkit.project import load

LIST = "name,Blurb,Might,Secret\nCat,Purr loudly.,3,x1\nDog,Bark.,6,x2\n"
UNLIKE_SHEETS = {
    "Cards": "name,count,text Cat,2,Purr Dog,1,Bark",
    "Weather": "Omen,Lasts Fog,long Hail,short",
}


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


@pytest.mark.parametrize("key", ["template", "back"])
def test_the_ticked_entry_shows_what_prints_when_one_side_is_designed_after_a_look(drive, key):
    files = {"card.xml.j2": '<card fill="red"/>', "back.xml.j2": '<card fill="blue"/>'}
    files |= {"new.xml.j2": '<card fill="lime"/>', "cards.csv": LIST}
    page = drive(write_game(files | {"game.toml": f'[cards]\nlook = "fantasy"\n{key} = "new.xml.j2"\n'}))
    for then in ("own", "fantasy"):
        shown = chooser(page)
        (ticked,) = (look for look in shown["looks"] if look["name"] == shown["chosen"])
        printed = page[f"sides:{page['cards'][0]['id']}"]
        assert (ticked["front"], ticked["back"]) == (printed["front"], printed["back"])
        page.do("look", name=then)
    assert chooser(page)["chosen"] == "fantasy"
    page.do("undo")
    page.do("undo")
    assert settings(page.game) == {"cards": {"look": "fantasy", key: "new.xml.j2"}}


def roles(page):
    return [(dict(cards.roles), dict(cards.printed)) for cards in load(page.game).lists]


def test_undo_takes_back_a_role_with_the_choice_that_it_displaced_and_a_look(drive):
    page = drive(write_game({"cards.csv": LIST, "game.toml": '[cards]\nlook = "party"\n'}))
    seen = []
    for header, role in [("Secret", "hide"), ("Might", "cost"), ("Secret", "cost"), ("Secret", "")]:
        seen.append(roles(page))
        page.do("role", list="cards", header=header, role=role)
    page.do("look", name="sci-fi")
    page.restart()
    page.do("undo")
    for before in reversed(seen):
        page.do("undo")
        assert roles(page) == before
    assert settings(page.game) == {"cards": {"look": "party"}} and not page["draft"]["can_undo"]


def workbook(path, **sheets):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for row, line in enumerate(rows.split()):
            for column, cell in enumerate(line.split(",")):
                sheet.write(row, column, cell)
    book.save(path)
    return path


def test_each_sheet_keeps_its_own_roles(drive, tmp_path):
    units, spells = (
        "name,count,text,Might Cat,2,Purr,3 Dog,1,Bark,4",
        "name,count,text,Sand Zap,2,Hit,1 Fog,2,Hide,5",
    )
    page = drive(workbook(tmp_path / "cards.xls", Units=units, Spells=spells))
    for card, header in ((0, "Might"), (2, "Sand")):
        page.do("role", list=page["cards"][card]["list_id"], header=header, role="cost")
    assert roles(page) == [({"cost": "Might"}, {}), ({"cost": "Sand"}, {})]


@pytest.mark.parametrize("before", ['[cards]\nlist = "deck.xls"\n', None])
def test_undo_takes_back_the_choice_of_sheets(drive, before):
    """A game reads a doubtful sheet until it is told not to, and a workbook by itself leaves it out."""
    game = write_game({"game.toml": before} if before else {"notes.md": ""})
    page = drive(workbook(game / "deck.xls", **UNLIKE_SHEETS))
    page.step("Cat")
    cards, offered = page["cards"], page["game"]["other_sheets"]
    page.do("sheets", list=next(iter(offered)), added=[] if before else ["Weather"])
    assert (len(cards), len(page["cards"])) == ((4, 2) if before else (2, 4))
    page.do("undo")
    page.restart()
    assert (page["cards"], page["game"]["other_sheets"], page.changes) == (cards, offered, ["Cat: 2 → 3"])
    assert [path.read_text() for path in game.glob("*.toml")] == [before] * bool(before)


def test_undo_keeps_a_first_game_toml_that_has_been_edited(drive, tmp_path):
    page = drive(workbook(tmp_path / "deck.xls", **UNLIKE_SHEETS))
    page.do("sheets", list=page["cards"][0]["list_id"], added=["Weather"])
    with (tmp_path / "game.toml").open("a") as file:
        file.write("# Mine\n")
    page.do("undo")
    assert [(card["list_id"], card["name"]) for card in page["cards"]] == [("deck", "Cat"), ("deck", "Dog")]
    assert "# Mine" in (tmp_path / "game.toml").read_text()


def test_one_click_adds_a_sheet_that_was_left_out_and_the_draft_stays(visit, tmp_path):
    page = visit(workbook(tmp_path / "deck.xls", **UNLIKE_SHEETS))
    page.get_by_label("One more Cat").click()
    page.get_by_role("button", name="Use it").click()
    expect(page.locator(".name")).to_have_text(["Cat", "Dog", "Fog", "Hail"])
    expect(page.locator("#changes")).to_have_text("Cat: 2 → 3")
    expect(page.locator("#other-sheets")).to_be_hidden()


@pytest.mark.slow
def test_the_page_shows_each_look_and_keys_choose_a_role_only_with_enter_or_by_leaving(visit):
    game = write_game({"cards.csv": LIST, "game.toml": '[cards.roles]\ntext = "Blurb"\ntype = "Secret"\n'})
    page = visit(game / "cards.csv")
    page.get_by_role("button", name="Looks", exact=True).click()
    expect(page.locator(".look img")).to_have_count(14)
    picture, menu = page.locator("[data-look=fantasy] img").last, page.locator("select[data-header=Might]")
    before = picture.get_attribute("src")
    for key in ("End", "Escape", "Home", *["ArrowDown"] * 4, *["ArrowUp"] * 3, "Tab"):
        menu.press(key)
    expect(page.locator("#changes")).to_have_text("Saved game.toml.")
    assert settings(game)["cards"]["roles"] == {"text": "Blurb", "type": "Secret", "cost": "Might"}
    expect(picture).not_to_have_attribute("src", before)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#undo")).to_be_disabled()
    expect(page.locator("#changes")).to_have_text("Saved game.toml.")
    assert settings(game)["cards"]["roles"] == {"text": "Blurb", "type": "Secret"}
    page.locator("[data-look=fantasy]").click()
    expect(page.locator("[data-look=fantasy]")).to_have_attribute("aria-pressed", "true")
    assert settings(game)["cards"]["look"] == "fantasy"


def test_an_example_and_a_column_that_has_gone_are_refused(drive):
    with pytest.raises(DesignError, match="stays as it is"):
        drive("hearts").do("look", name="party")
    with pytest.raises(DesignError, match="has changed"):
        drive(write_game({"cards.csv": LIST})).do("role", list="cards", header="Gone", role="cost")


def test_a_sheet_s_menus_go_as_soon_as_another_s_card_is_chosen(visit, tmp_path):
    units, spells = "name,count,Might Cat,2,3 Dog,1,4", "name,count,Might Zap,2,1 Fog,2,5"
    page = visit(workbook(tmp_path / "cards.xls", Units=units, Spells=spells))
    page.get_by_role("button", name="Looks", exact=True).click()
    expect(page.locator("#role-list")).to_contain_text("Cat")
    page.route("**/looks*", lambda request: None)  # still being drawn
    page.locator("#look-card").select_option(label="Zap")
    expect(page.locator("#role-list select")).to_have_count(0)
