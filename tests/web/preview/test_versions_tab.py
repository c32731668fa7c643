from pathlib import Path

from playwright.sync_api import expect
from pypdf import PdfReader
from workbench import write_game


def test_keeping_a_version_entering_a_game_and_seeing_what_changed(visit):
    game = write_game({"cards.csv": "name,count,text\nAnt,4,Dig.\nBee,2,Buzz.\n"})
    (game / "game.toml").write_text('title = "Hive"\nplayers = [2, 4]\n')
    page = visit(game)
    page.get_by_role("button", name="Versions", exact=True).click()
    expect(page.locator("#keep-version [name=name]")).to_have_value("v1", timeout=60_000)
    page.get_by_label("Minutes").fill("ages")  # before there is a version to choose
    page.get_by_role("button", name="Keep this version").click()
    expect(page.locator("#version-now")).to_contain_text("those of v1", timeout=60_000)

    page.get_by_label("Comments").fill("Bees <b>win</b>")
    page.get_by_role("button", name="Add this game").click()
    expect(page.locator("#request-message")).to_contain_text("'ages' is not clear", timeout=60_000)
    page.reload()
    expect(page.get_by_label("Comments")).to_have_value("Bees <b>win</b>", timeout=60_000)
    (other := page.context.new_page()).goto(page.url)
    expect(other.get_by_label("Comments")).to_have_value("Bees <b>win</b>", timeout=60_000)
    page.get_by_label("Minutes").fill("30")
    page.get_by_role("button", name="Add this game").dblclick()
    expect(page.locator("#version-list")).to_contain_text("1 game on paper, 30 min", timeout=60_000)
    expect(other.get_by_label("Comments")).to_have_value("", timeout=60_000)
    other.close()
    [_, row] = (game / "playtests/results.csv").read_text("utf-8").splitlines()
    assert row.endswith(",v1,,30,,,,Bees <b>win</b>")

    (game / "cards.csv").write_text("name,count,text\nAnt,4,Dig.\nBee,4,Buzz.\n")
    page.get_by_role("button", name="Changes since v1").click()
    expect(page.frame_locator("#version-page").locator(".swaps")).to_have_text("2 × Bee", timeout=60_000)
    (game / "cards.csv").write_text("name,count,text\nAnt,4,Dig.\nBee,3,Buzz.\n")
    expect(page.frame_locator("#version-page").locator(".swaps")).to_have_text("1 × Bee", timeout=60_000)
    with page.expect_download(timeout=60_000) as made:
        page.get_by_role("button", name="Print the new cards").click()
    words = PdfReader(made.value.path()).pages[0].extract_text()
    assert (words.count("Buzz."), words.count("Dig.")) == (1, 0)

    page.get_by_role("button", name="Keep this version").click()
    page.get_by_role("button", name="Chart").click()  # before the page has heard of the new version
    expect(page.locator("#version-now")).to_contain_text("those of v2", timeout=60_000)
    expect(page.locator("#version-list")).to_contain_text("The same files as v2")  # the print's
    expect(page.get_by_role("button", name="Changes since")).to_have_count(1)
    page.locator("#paper-game [name=version]").select_option("v1")
    expect(page.frame_locator("#version-page").locator("#by-version")).to_be_visible(timeout=60_000)
    with page.expect_response("**/versions", timeout=60_000), page.expect_download(timeout=60_000) as made:
        page.get_by_role("button", name="Print v1").click()
    assert made.value.suggested_filename.endswith("-v1-cards.pdf")
    assert PdfReader(made.value.path()).pages[0].extract_text().count("Buzz.") == 2
    expect(page.locator("#version-page")).to_be_visible()  # a print changes nothing that the chart shows
    page.get_by_label("Minutes").fill("50")
    page.locator("#paper-game [name=players]").fill("9")
    page.get_by_role("button", name="Add this game").click()
    expect(page.locator("#version-list")).to_contain_text("2 games on paper, 40 min", timeout=60_000)
    expect(page.locator("#paper-game [name=version]")).to_have_value("v1")
    expect(page.locator("#paper-saved")).to_contain_text("9 playing, and the game is for 2–4")
    expect(page.locator("#version-hint")).to_contain_text("Choose Chart to draw it again")

    page.locator("#paper-game [name=version]").select_option("")
    page.get_by_label("Minutes").fill("70")
    page.get_by_role("button", name="Add this game").click()
    expect(page.locator("#version-list li").last).to_contain_text("not known1 game on paper", timeout=60_000)

    page.locator("#paper-game [name=version]").select_option("print-1")
    page.get_by_label("Minutes").fill("15")
    (game / "versions/print-1.version.json").unlink()
    page.reload()
    expect(page.locator("#paper-game [name=version] :checked")).to_have_text(
        "print-1 (deleted)", timeout=60_000
    )
    page.get_by_role("button", name="Add this game").click()
    expect(page.locator("#version-list")).to_contain_text(
        "Version print-11 game on paper, 15", timeout=60_000
    )
    expect(page.locator("#paper-game [name=version]")).to_have_value("v2")

    page.get_by_role("button", name="Download", exact=True).click()
    with page.expect_download(timeout=60_000) as made:
        page.get_by_role("button", name="feedback form").click()
    assert "Hive · After you have played · version v2" in PdfReader(made.value.path()).pages[1].extract_text()
    page.keyboard.press("Escape")

    page.locator("#paper-game [name=version]").select_option("v1")
    page.get_by_label("Minutes").fill("40")
    page.get_by_role("button", name="Add this game").click()
    expect(page.locator("#version-list")).to_contain_text("3 games on paper", timeout=60_000)
    page.locator("#keep-version [name=name]").fill("Beta 1")
    page.get_by_role("button", name="Keep this version").click()
    expect(page.locator("#paper-game [name=version]")).to_have_value("Beta 1", timeout=60_000)
    expect(page.locator("#keep-version [name=name]")).to_have_value("Beta 2")

    page.once("dialog", lambda dialog: dialog.accept("Old hive"))
    page.get_by_role("button", name="Copy v1 as a new game").click()
    page.wait_for_url("**/start/")  # closing the browser while it leaves a page can hang
    assert "Bee,2" in Path("cards/old-hive/cards.csv").read_text("utf-8")
