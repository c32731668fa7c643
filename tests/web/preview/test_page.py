"""The page in a real browser."""

import io
import tomllib
import zipfile
from pathlib import Path
from textwrap import dedent

import pytest
from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader
from workbench import write_game

import designkit

LIST = (
    'name;count;colour;text;text_es\r\nCat;3;#ff0000;"Purr; loudly";Ronronea\r\nDog;6;#0000ff;Bark;Ladra\r\n'
)
CARD = '<card fill="{{ colour }}"><text x="6" y="6" width="50" height="12">{{ text }}</text></card>'
RULES = """
    from designkit import Game

    class Race(Game):
        def setup(self):
            self.shuffle(self.deck)

        def turn(self, player):
            player.hand.extend(self.deck.take(self.options.pace))
            if not self.deck:
                self.end("empty", [player])
"""
SETTINGS = 'players = [2, 3]\nlanguages = ["en", "es"]\n[options]\npace = 1  # cards a turn\n'


def game(**files):
    usual = {"cards.csv": LIST.encode(), "card.xml.j2": CARD, "back.xml.j2": '<card fill="#00ff00"/>'}
    return write_game(usual | {name.replace("_", "."): text for name, text in files.items()})


def picture(page, name):
    return page.get_by_label(f"Look at {name}").locator("img")


def colour(page, name):
    shot = Image.open(io.BytesIO(picture(page, name).screenshot())).convert("RGB")
    return shot.getpixel((shot.width // 2, shot.height // 2))


def after_redraw(page, name, change):
    before = picture(page, name).get_attribute("src")
    change()
    expect(picture(page, name)).not_to_have_attribute("src", before)
    return colour(page, name)


def test_saving_the_list_or_the_art_redraws_that_card_alone(visit):
    art = '{% if name == "Dog" %}<image src="art/dog.png" x="9" y="20" width="45" height="45"/>{% endif %}'
    folder = game(card_xml_j2=CARD.replace("</card>", art + "</card>"))
    (folder / "art").mkdir()
    page = visit(folder)
    assert colour(page, "Cat") == (255, 0, 0)
    expect(page.locator(".problem")).to_have_text("missing art")
    page.locator("#problem-filter").select_option("missing-art")
    expect(page.locator(".tile:visible .name")).to_have_text(["Dog"])
    for paint in ((9, 200, 9), (200, 200, 9)):
        art = Image.new("RGB", (600, 600), paint)
        assert after_redraw(page, "Dog", lambda art=art: art.save(folder / "art" / "dog.png")) == paint

    fetched = []
    page.on("request", lambda request: "/faces/" in request.url and fetched.append(request.url))
    edited = LIST.replace("#ff0000", "#ff00ff").encode()
    assert after_redraw(page, "Cat", lambda: (folder / "cards.csv").write_bytes(edited)) == (255, 0, 255)
    assert len(fetched) == 1

    (folder / "art" / "dog.png").unlink()  # the filter stays off when a problem returns
    expect(page.locator(".problem")).to_have_text("missing art")
    expect(page.locator(".tile:visible .name")).to_have_text(["Cat", "Dog"])


def test_a_count_is_a_draft_until_it_is_saved_and_can_be_undone(visit):
    listed = game() / "cards.csv"
    page = visit(listed.parent)
    expect(page.locator("#sheets")).to_have_text("1")

    def places():
        return [page.locator(f"#{button}").bounding_box() for button in ("undo", "discard", "save")]

    at_first = places()
    for _ in range(3):
        page.get_by_label("One more Cat").click()
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#total")).to_have_text("11+2")
    expect(page.locator("#sheets")).to_have_text("2")
    page.get_by_label("Make-up by").select_option("colour")
    expect(page.locator("#make-up > div")).to_have_text(["#0000ff6", "#ff00005"])
    assert listed.read_bytes() == LIST.encode()

    page.get_by_role("button", name="Save").click()
    expect(page.locator("#changes")).to_have_text("Saved cards.csv.")
    assert listed.read_bytes() == LIST.replace("Cat;3", "Cat;5").encode()
    page.keyboard.press("Control+z")
    expect(page.locator("#changes")).to_have_text("Cat: 5 → 4")
    assert places() == at_first

    page.get_by_role("button", name="Discard").click()
    listed.write_bytes(LIST.encode())  # the spreadsheet saves its older copy
    page.get_by_role("button", name="Put mine back").click()
    expect(page.locator("#changes")).to_have_text("Cat: 3 → 5")
    expect(page.locator("#tray")).to_be_hidden()
    assert places() == at_first


def test_a_held_count_is_given_to_its_card_by_one_click(visit):
    listed = write_game({"cards.csv": "name,count,cost\nImp,3,1\nGolem,2,5\nWisp,1,2\n"}) / "cards.csv"
    page = visit(listed.parent)
    for name in ("Golem", "Wisp"):
        page.get_by_label(f"One more {name}").click()
    expect(page.locator("#changes")).to_contain_text("2 changes")
    listed.write_text("name,count,cost\nImp,3,1\nElder Golem,2,6\nGolem,2,5\nWisp,1,3\nGolem,2,1\n")
    page.get_by_role("button", name="Elder Golem, row 3").first.click()
    expect(page.locator(".question")).to_have_count(1)
    page.get_by_label("Another card").focus()
    page.get_by_label("Another card").select_option(label="Imp, row 2")
    expect(page.locator("#changes")).to_have_text("2 changes · Elder Golem: 2 → 3 · Imp: 3 → 2")


def test_an_option_has_its_help_and_is_saved_as_typed_or_refused(visit, no_playtests):
    designkit.new("mine", kit="draft")
    settings = Path("cards/mine/game.toml")
    page, before = visit("mine"), settings.read_text()
    page.get_by_text("Options", exact=True).click()
    expect(page.locator("#options small")).to_have_count(page.locator("#options label").count())
    menu = page.locator("#options select").first
    menu.select_option(index=1)
    rounds = page.locator("#options label", has=page.get_by_text("rounds", exact=True)).locator("input")
    rounds.fill("2.5")
    page.locator("#save").click()
    expect(page.locator("#request-message")).to_contain_text("2.5")
    page.get_by_role("button", name="Discard").click()
    expect(page.locator("#save")).to_be_disabled()
    assert settings.read_text() == before
    rounds.fill("1")
    page.locator("#save").click()
    expect(page.locator("#changes")).to_have_text("Saved game.toml.")
    assert tomllib.loads(settings.read_text())["options"]["rounds"] == 1


def test_a_broken_file_shows_its_error_over_the_last_good_cards_until_it_is_mended(visit):
    folder = game()
    page = visit(folder)
    assert colour(page, "Cat") == (255, 0, 0)
    for name, broken, line in (
        ("card.xml.j2", "<card>\n{{ colur }}</card>", 2),
        ("game.toml", "title = ", 1),
    ):
        (folder / name).write_text(broken)
        expect(page.locator("#error")).to_contain_text(f"{name}, line {line}")
        assert colour(page, "Cat") == (255, 0, 0)
        (folder / name).write_text(CARD if name == "card.xml.j2" else "")
        expect(page.locator("#error")).to_be_hidden()
    assert after_redraw(page, "Cat", lambda: (folder / "card.xml.j2").write_text("<card/>")) == (
        255,
        255,
        255,
    )


@pytest.mark.slow
def test_the_rulebook_is_shown_and_the_buttons_download_files(visit):
    page = visit(game(game_toml=SETTINGS))
    page.get_by_label("Language").select_option("es")
    page.get_by_role("button", name="Rulebook", exact=True).click()
    page.reload()
    page.wait_for_function("() => document.querySelector('#pages img')?.naturalWidth > 0")
    assert page.locator("#pages img").first.bounding_box()["width"] >= 794  # A4 at its true size
    page.get_by_role("button", name="Download").click()
    page.locator("#layout").select_option("duplex")
    files = []
    for button in ("Card sheets", "Folded booklet", "The Game Crafter"):
        with page.expect_download() as download:
            page.get_by_role("button", name=button).click()
            page.get_by_label("Language").select_option("en")
        assert download.value.suggested_filename.startswith("game-es-")
        files.append(download.value.path())
        page.get_by_label("Language").select_option("es")
    sheets, booklet = PdfReader(files[0]).pages, PdfReader(files[1]).pages
    assert (len(sheets), sheets[0].extract_text().count("Ladra")) == (2, 6)
    assert booklet[0].mediabox.width > booklet[0].mediabox.height
    with zipfile.ZipFile(files[2]) as archive:
        assert Image.open(archive.open("Cat.png")).size == (825, 1125)


@pytest.mark.slow
def test_the_playtest_sets_the_draft_against_the_saved_game(visit):
    folder = game(rules_py=RULES, game_toml=SETTINGS)
    page = visit(folder)
    page.get_by_label("Bots").select_option("random")
    turns = page.get_by_role("row").filter(has_text="Turns").get_by_role("cell")
    expect(turns).to_have_text(["Turns", "9.0"])
    expect(page.locator(".findings")).to_contain_text("Seat 3")
    expect(page.locator(".chip.impact").first).to_be_visible()
    expect(page.locator("#results")).to_contain_text("The figure on a card")
    page.get_by_label("One more Dog").click()
    page.get_by_text("Options").click()
    page.get_by_label("pace").fill("2")
    page.keyboard.press("Enter")
    expect(turns).to_have_text(["Turns", "9.0", "5.0", "−4.0"])
    page.keyboard.press("Control+s")
    expect(turns).to_have_text(["Turns", "5.0"])
    assert (folder / "game.toml").read_text() == SETTINGS.replace("pace = 1", "pace = 2")
    (folder / "rules.py").write_text(dedent(RULES).replace("self.shuffle(self.deck)", "pass"))
    expect(page.locator("#results:not(.stale)")).not_to_contain_text("The figure on a card")
    expect(page.locator(".chip.impact")).to_have_count(0)


def test_a_bare_list_works_by_keyboard_in_a_narrow_window_and_its_cells_stay_text(visit):
    name = "<img src=x onerror=alert(1)> {{ 7*7 }}"
    page = visit(
        write_game({"list.csv": f"name,text\nOwl,Hoot Straße Øl Æble Đak\n{name},<b>Żółć</b>\n"}) / "list.csv"
    )
    page.set_viewport_size({"width": 380, "height": 700})
    expect(page.locator(".name")).to_have_text(["Owl", name])
    page.get_by_label("Look at Owl").focus()
    for key in ("ArrowRight", "+", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#close-up-cells dd")).to_have_text([name, "<b>Żółć</b>"])
    page.keyboard.press("ArrowLeft")
    page.get_by_role("dialog").get_by_label("One more Owl").click()
    page.keyboard.press("Escape")
    expect(page.get_by_label("Look at Owl")).to_be_focused()
    expect(page.locator("#changes")).to_have_text(f"2 changes · {name}: 1 → 2 · Owl: 1 → 2")
    page.keyboard.press("/")
    for words, found in (("zolc", name), ("hoot strasse ol aeble dak", "Owl")):
        page.locator("#search").fill(words)
        expect(page.locator(".tile:visible .name")).to_have_text([found])
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 380
    page.get_by_role("button", name="Deck & playtest").click()
    expect(page.locator("#no-rules")).to_be_visible()


def test_backs_guides_boxes_and_the_pointer(visit):
    page = visit(game())
    assert after_redraw(page, "Cat", page.locator("#backs").check) == (0, 255, 0)
    page.get_by_label("Look at Cat").click()
    for toggle in ("Guides", "Boxes"):
        page.get_by_role("dialog").get_by_label(toggle).check()
    face = page.locator("#close-up-front")
    trim, safe, box = (
        face.locator(part).last.evaluate("(e) => e.getBoundingClientRect().toJSON()")
        for part in (".trim", ".safe", ".box")
    )
    per_mm = trim["width"] / 63.5
    assert [round((part["x"] - trim["x"]) / per_mm) for part in (safe, box)] == [3, 6]
    page.mouse.move(trim["x"] + 20 * per_mm, trim["y"] + 10 * per_mm)
    _, x, _, y, _, *under = page.locator("#pointer").text_content().split()
    assert (round(float(x)), round(float(y)), " ".join(under)) == (20, 10, "<text> at 6, 6: 50 × 12")
