"""The Design tab in a browser, with the mouse and the menus alone. The cards are read back from their PDF."""

import io

import numpy as np
import pytest
import xlsxwriter
from paper import papers
from PIL import Image, ImageDraw
from playwright.sync_api import expect
from workbench import write_game

import designkit
from designkit.project import Reading, load
from designkit.text.icons import icon_font_path
from designkit.web.preview.routes import make_app
from designkit.web.preview.session import PreviewSession

CARDS = """\
Name,Cost,Faction,Rules text,Art
Knight,3,Fire,Deal 1 {square} twice.,green.png
Caller,2,Water,Gain 2 {square} now.,green.png
"""
FRAME, ART, BADGE, FIRE, WATER, COST, RULES = (
    *((90, 50, 20), (0, 200, 0), (255, 220, 0), (220, 0, 0)),
    *((0, 0, 220), (200, 0, 200), (0, 120, 120)),
)
TO_SCREEN = """([x, y]) => {
    const overlay = document.getElementById("design-overlay");
    const point = new DOMPoint(x, y).matrixTransform(overlay.getScreenCTM());
    return [point.x, point.y];
}"""


def png(colour, size, hole=None):
    picture = Image.new("RGBA", size, colour)
    if hole:
        ImageDraw.Draw(picture).rectangle(hole, (0, 0, 0, 0))
    picture.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


class Designer:
    """Places are millimetres on the card."""

    def __init__(self, page):
        self.page, self.tab = page, page.locator("#design")
        page.click("nav [data-view=design]")
        self.wait()

    def wait(self):
        expect(self.tab).to_have_attribute("aria-busy", "false")

    def press(self, name):
        self.tab.get_by_role("button", name=name, exact=True).click()
        self.wait()

    def choose(self, label, option):
        self.tab.get_by_label(label, exact=True).select_option(label=option)
        self.wait()

    def paint(self, label, colour):
        self.tab.get_by_label(label, exact=True).fill(f"#{bytes(colour).hex()}")
        self.wait()

    def type(self, **fields):
        for label, value in fields.items():
            self.tab.get_by_label(label, exact=True).fill(str(value))
            self.page.keyboard.press("Enter")
            self.wait()

    def drag(self, start, end):
        """From a place, or from something on the page."""
        if isinstance(start, tuple):
            self.page.mouse.move(*self.page.evaluate(TO_SCREEN, start))
        else:
            start.hover()
        self.page.mouse.down()
        self.page.mouse.move(*self.page.evaluate(TO_SCREEN, end), steps=2)
        self.page.mouse.up()
        self.wait()

    def place_column(self, name, point):
        self.drag(self.page.locator("#design-columns").get_by_title(name, exact=True), point)
        expect(self.page.locator("#design-layers [aria-selected=true]")).to_have_text(name)

    def pull(self, handle, point):
        self.drag(self.page.locator(f'[data-handle="{handle}"]'), point)


@pytest.mark.slow
def test_a_card_that_is_built_without_code_prints_each_part_where_it_was_put(visit, no_playtests):
    files = {"cards.csv": CARDS, "game.toml": '[cards]\nsize = "60x84mm"', "green.png": png(ART, (800, 600))}
    user = Designer(page := visit(game := write_game(files)))
    with page.expect_file_chooser() as chooser:
        page.click("#design-frame")
    frame = png(FRAME, (720, 1008), hole=(48, 48, 671, 959))  # 4 mm wide
    chooser.value.set_files({"name": "My frame.png", "mimeType": "image/png", "buffer": frame})
    expect(page.locator("#design-layers")).to_have_text("My frame.png")

    user.place_column("Art", (30, 35))
    user.pull("-1,-1", (9, 20))
    user.pull("1,1", (51, 47))

    user.press("Shape")
    user.press("Rectangle")
    user.type(Left=8, Top="48,5", Width=44, Height=3)
    user.choose("Fill", "By Faction")
    user.paint("Fill for Fire", FIRE)
    user.paint("Fill for Water", WATER)

    user.press("Shape")
    user.press("Rectangle")
    user.type(Width=10, Height=10, Left=20, Top=30)
    user.paint("Fill colour", BADGE)
    user.drag((25, 35), (51.6, 8.4))  # which snaps into the corner of the safe margin
    user.place_column("Cost", (52, 8))
    user.paint("Colour colour", COST)

    user.place_column("Rules text", (30, 66))
    user.type(Left=10, Top=56, Width=40, Height=20)
    user.paint("Colour colour", RULES)
    user.press("Contents to the centre")
    user.press("Contents to the middle")
    page.focus("#design-stage")
    for key in ("Shift+ArrowDown", "Shift+ArrowDown", "Delete", "Control+z"):
        page.keyboard.press(key)
    expect(page.locator("#design-verdict")).to_have_text("All 2 cards fit")
    user.press("Save")
    expect(page.locator("#design-status")).to_contain_text("Saved")

    for name, colour, words in (("Knight", FIRE, "3 Deal 1"), ("Caller", WATER, "2 Gain 2")):
        [paper] = papers(designkit.print(game, only=[name], output=f"{name}.pdf")["files"][0], per_mm=20)
        corner = np.tile(paper.find(FRAME).reshape(2, 2).mean(axis=0) - (30, 42), 2)  # its bleed is even
        assert paper.text.startswith(words)

        art, band, badge, cost, rules = (
            paper.find(each) - corner for each in (ART, colour, BADGE, COST, RULES)
        )
        assert art == pytest.approx([9, 20, 51, 47], abs=0.2)
        assert band == pytest.approx([8, 48.5, 52, 51.5], abs=0.2)
        assert badge == pytest.approx([47, 3, 57, 13], abs=0.2)
        assert (cost[:2] + cost[2:]) / 2 == pytest.approx([52, 8], abs=0.2)
        assert (rules[:2] + rules[2:]) / 2 == pytest.approx([30, 68], abs=0.2)
        pixels, xs, ys = paper.part(*np.add(corner, (1, 1, 59, 83)))
        is_open = (pixels != FRAME).any(axis=2)
        assert xs[is_open[len(ys) // 2]][[0, -1]] - corner[0] == pytest.approx([4, 56], abs=0.2)
        assert ys[is_open[:, len(xs) // 2]][[0, -1]] - corner[1] == pytest.approx([4, 80], abs=0.2)


@pytest.mark.slow
def test_an_unsaved_design_outlasts_a_reload_and_never_overwrites_another_programs_edit(visit, no_playtests):
    template = '<card>\n  <rect x="10" y="10" width="10" height="10" fill="red"/> {# ours #}\n</card>\n'
    user = Designer(page := visit(game := write_game({"cards.csv": CARDS, "card.xml.j2": template})))
    page.get_by_role("option", name="Rectangle").click()
    user.type(Left=15)
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(page.locator("#design-status")).to_contain_text("Not saved")
    (game / "card.xml.j2").write_text(theirs := template.replace("red", "blue"))
    user.press("Save")
    expect(page.locator("#design-refusal")).to_be_empty()
    user.press("Save mine as a new file")
    expect(page.locator("#design-status")).to_contain_text("Saved")
    assert (game / "card.xml.j2").read_text() == theirs
    assert (game / "card-2.xml.j2").read_text() == template.replace('x="10"', 'x="15"')

    page.get_by_role("option", name="Rectangle").click()
    user.type(Left=25)
    for start in ("A blank card", "Earlier: card", "Earlier: card-unsaved"):
        user.press("Start again")
        user.press(start)
    user.press("Save")
    assert load(game).lists[0].template == "card-unsaved.xml.j2" and len([*game.glob("*.j2")]) == 3
    assert (game / "card-unsaved.xml.j2").read_text() == template.replace('x="10"', 'x="25"')


@pytest.mark.slow
def test_a_picture_lands_on_the_side_that_it_was_chosen_for_however_long_it_takes(visit, no_playtests):
    user = Designer(page := visit(write_game({"cards.csv": CARDS})))
    held = []
    page.route("**/design/upload*", lambda route: held.append(route))
    with page.expect_file_chooser() as chooser:
        page.click("#design-frame")
    with page.expect_request("**/design/upload*"):
        chooser.value.set_files({"name": "a.png", "mimeType": "image/png", "buffer": png(FRAME, (72, 100))})
    page.click("#design-back")
    held[0].continue_()
    expect(page.locator("#design-status")).to_have_text("Another side is not saved yet.", timeout=30_000)
    user.press("Front")
    expect(page.locator("#design-layers")).to_have_text("a.png")


@pytest.mark.slow
def test_what_is_typed_or_chosen_is_taken_or_refused_in_words(visit, no_playtests):
    user = Designer(page := visit(game := write_game({"cards.csv": CARDS})))
    with page.expect_file_chooser() as chooser:
        page.click("#design-frame")
    chooser.value.set_files(icon_font_path())
    expect(page.locator("#design-refusal")).to_contain_text("This is a font")
    assert not (game / "fonts").exists()

    user.press("A blank card")
    page.locator("#design-columns").get_by_title("Name").press("Tab")
    expect(page.locator("#design-columns").get_by_title("Cost")).to_be_focused()
    user.press("Icon")
    page.keyboard.type("anchor\n")
    expect(page.locator("#design-layers")).to_have_text("anchor")
    user.type(Left="2cm", Top="0,5 in", Width="wide")
    expect(page.locator("#design-refusal")).to_contain_text("“wide” is not a number")
    user.press("Save")
    assert 'x="20" y="12.7" width="10"' in next(game.glob("*.j2")).read_text()


@pytest.mark.slow
def test_two_tabs_share_an_unsaved_design_and_an_early_click_opens_it(visit, no_playtests):
    template = '<card>\n  <rect x="10" y="10" width="10" height="10" fill="red"/>\n</card>\n'
    first = Designer(page := visit(game := write_game({"cards.csv": CARDS, "card.xml.j2": template})))
    other, held = page.context.new_page(), []
    other.route("**/static/page.js", lambda route: held.append(route))
    with other.expect_request("**/static/page.js"):
        other.goto(page.url.partition("#")[0], wait_until="commit")
    other.click("nav [data-view=design]")
    held[0].continue_()
    other.get_by_role("option", name="Rectangle").click()
    Designer(other).type(Left=15)

    expect(page.locator("#design-status")).to_contain_text("Not saved")
    page.get_by_role("option", name="Rectangle").click()
    first.type(Top=25)
    first.press("Save")
    assert (game / "card.xml.j2").read_text() == template.replace('x="10" y="10"', 'x="15" y="25"')
    expect(other.locator("#design-status")).to_contain_text("Saved")


@pytest.mark.slow
def test_a_design_follows_a_renamed_column(visit, no_playtests):
    template = '<card><text x="5" y="5" width="20" height="9">{{ mana }}</text></card>'
    page = visit(game := write_game({"cards.csv": CARDS, "card.xml.j2": template}))
    held = []  # the editor's script may come later than the first news
    page.route("**/editor.js", lambda route: held.append(route))
    page.reload(wait_until="commit")
    expect(page.locator("#error")).to_contain_text("mana")
    held[0].continue_()
    page.get_by_role("button", name="Choose its new name").click()
    expect(page.locator("#error")).to_be_hidden()
    designer = Designer(page)
    designer.press("I deleted it: leave it blank")
    expect(page.locator("#design-error")).to_be_empty()
    designer.press("Undo")
    designer.choose("Its new name", "Cost")
    expect(page.locator("#design-error")).to_be_empty()
    designer.press("Save")
    assert (game / "card.xml.j2").read_text() == template.replace("mana", "Cost")


def test_an_upload_needs_the_token_and_a_bad_one_gets_a_message():
    game = write_game({"cards.csv": CARDS})
    app = make_app(PreviewSession(str(game), Reading()), "key")

    def send(name, data, token=app.jinja_env.globals["token"]):
        form, headers = {"file": (io.BytesIO(data), name)}, {"X-Token": token}
        return app.test_client().post("/design/upload?key=key", data=form, headers=headers)

    assert send("a.png", png(ART, (9, 9)), token="").status_code == 403
    assert "not a picture" in send("a.png", b"words").json["cause"]
    assert not (game / "art").exists()
    large = png(ART, (9, 9)) + bytes(100_000)
    assert send("a.png", large).json == {"picture": "art/a.png"}
    assert (game / "art" / "a.png").read_bytes() == large


@pytest.mark.slow
def test_a_click_finds_the_art_under_its_ornaments_and_a_download_is_answered_in_the_tab(visit, no_playtests):
    template = """<card>
      <group x="5" y="5" width="50" height="40"><image src="{{ art }}"/></group>
      <rect x="5" y="5" width="50" height="40" stroke="red"/>
      <path d="M 5 5 h 4 l -4 4 z M 55 45 h -4 l 4 -4 z" fill="red"/>
      <circle x="10" y="30" width="8" height="8" stroke="red"/>
    </card>"""
    files = {"cards.csv": CARDS, "card.xml.j2": template, "green.png": png(ART, (800, 600))}
    Designer(page := visit(write_game(files)))
    for point, name in (((30, 20), "Art"), ((14, 34), "Circle")):
        page.mouse.click(*page.evaluate(TO_SCREEN, point))
        expect(page.locator("#design-layers [aria-selected=true]")).to_have_text(name)
    page.click("#design-stage", position={"x": 5, "y": 5})
    expect(page.locator("#design-layers [aria-selected=true]")).to_have_count(0)

    page.get_by_role("button", name="Download").click()
    page.get_by_text("Card sheets").click()
    expect(page.locator("#download-message .message")).to_be_in_viewport(timeout=30_000)
    expect(page.locator("#design-save")).to_be_in_viewport()
    expect(page.locator("#save")).to_be_hidden()


@pytest.mark.slow
def test_a_column_dropped_on_a_band_at_the_edge_stays_within_the_safe_margin(visit, no_playtests):
    band = '<card><rect x="0" y="0" width="60" height="14" fill="navy"/></card>'
    files = {"cards.csv": "Name\nKnight\n", "game.toml": '[cards]\nsize = "60x84mm"', "card.xml.j2": band}
    user = Designer(visit(write_game(files)))
    user.place_column("Name", (30, 7))
    for label, value in {"Left": "3", "Top": "3", "Width": "54", "Height": "8"}.items():
        expect(user.tab.get_by_label(label, exact=True)).to_have_value(value)


@pytest.mark.slow
def test_a_sheet_becomes_tokens_and_a_renamed_value_is_named(visit, no_playtests):
    def workbook(suit):
        cards = [["Name", "Count", "Suit", "Note"], ["Ace", 1, suit, ""], ["Two", 2, "Hearts", "Rare"]]
        with xlsxwriter.Workbook(file := io.BytesIO()) as book:
            for name, rows in {"Deck": cards, "Bits": [["Name", "Count", "Value"], ["Nut", 6, 1]]}.items():
                sheet = book.add_worksheet(name)
                for at, row in enumerate(rows):
                    sheet.write_row(at, 0, row)
        return file.getvalue()

    settings = (
        '[cards]\nlist = "cards.xlsx"  # mine\nsize = "tarot"\n[cards.sheet_roles.Bits]\ncost = "Value"\n'
    )
    user = Designer(
        page := visit(game := write_game({"cards.xlsx": workbook("Clubs"), "game.toml": settings}))
    )
    user.choose("List", "Bits")
    for kind, size in [("token", "25.4mm"), ("tile", "50.8mm")]:
        user.choose("Printed as", f"as {kind}s")
        deck, bits = load(game).lists
        assert [(c.id, c.kind, c.size) for c in (deck, bits)] == [
            ("Deck", "card", "tarot"),
            ("Bits", kind, size),
        ]
    assert (bits.roles, bits.warnings, deck.warnings) == ({"cost": "Value"}, (), ())
    assert "# mine" in (game / "game.toml").read_text()

    user.choose("List", "Deck")
    user.press("A blank card")
    user.press("Icon")
    page.keyboard.type("anchor\n")
    user.choose("Show on", "Some, by Note")
    expect(page.get_by_label("The cell", exact=True)).to_have_value("filled")
    user.choose("Show on", "Every card")
    page.locator("#design-inspector").get_by_label("Icon", exact=True).select_option(label="By Suit")
    user.press("Save")
    expect(page.locator("#design-verdict")).to_have_text("All 2 cards fit")
    (game / "cards.xlsx").write_bytes(workbook("Acorns"))
    expect(page.locator("#design-verdict")).to_have_text("1 card has a problem. “Acorns” has no icon")
