import io
import re
import tomllib
from contextlib import ExitStack
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader
from werkzeug.test import Client
from workbench import write_game

import designkit
from designkit.project import Reading
from designkit.web.preview.access import UPLOAD_BYTES
from designkit.web.preview.downloads import DownloadJob, PrintChoices
from designkit.web.server import LOOPBACK, listen, serving
from designkit.web.start.hosting import Pages

LIST = "Name,Count,Points,Art\nBig Otter,14,3,Big Otter.png\nÑu,16,1,\n"


def png():
    Image.new("RGB", (60, 60), "red").save(file := io.BytesIO(), "png")
    return file.getvalue()


def on_disk():
    return sorted(path.as_posix() for path in Path().glob("[ct]*/**/*.*") if path.parts[0] != "cache")


@pytest.fixture
def pages(no_playtests):
    yield (made := Pages("key"))
    made.close()


@pytest.fixture
def send(pages):
    """Post to the start page or the live page, with the token that it gives."""
    client = Client(pages)

    def post(path, **body):
        page = client.get("/start/?key=key" if path.startswith("/start") else "/?key=key").text
        token = re.search(r'name="token" content="(.*?)"', page)[1]
        return client.post(path, **{"headers": {"X-Token": token}} | body)

    return post


def drop(send, files, name="River Race", **more):
    uploads = [(io.BytesIO(data if isinstance(data, bytes) else data.encode()), file) for file, data in files]
    return send("/start/new", data={"name": name, "fewest": 2, "most": 4, "files": uploads}, **more)


def test_from_a_dropped_list_to_sheets_a_box_and_a_kit(browser, pages):
    with ExitStack() as stack:
        listener = stack.enter_context(listen(LOOPBACK, 0, []))
        stack.enter_context(serving(pages, listener, 8, most_bytes=UPLOAD_BYTES))
        stack.callback(pages.close)
        page = stack.enter_context(browser.new_context()).new_page()
        page.set_default_timeout(60_000)
        page.route("**/start/covers", lambda route: route.abort())
        page.goto(f"http://{LOOPBACK}:{listener.getsockname()[1]}/?key=key")
        files = {"river_race.csv": LIST.encode(), "Big Otter.png": png()}
        page.locator("#files").set_input_files(
            [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
        )
        page.get_by_role("button", name="Make the game").click()
        expect(page.locator("#total")).to_have_text("30")

        page.get_by_role("button", name="Download").click()
        page.get_by_label("Paper").first.select_option("letter")
        page.locator("#layout").select_option("duplex")
        pdfs = []
        for button in ("Card sheets", "Tuck box"):
            with page.expect_download() as download:
                page.get_by_role("button", name=button).click()
            pdfs.append(PdfReader(download.value.path()).pages)
        assert len(pdfs[0]) == 8 and pdfs[0][0].images
        assert {tuple(sorted(each.mediabox[2:])) for pdf in pdfs for each in pdf} == {(612, 792)}
        page.keyboard.press("Escape")

        settings = Path("cards/river-race/game.toml")
        before = settings.read_text("utf-8")
        page.get_by_role("button", name="Teach them your game").click()
        page.locator("#kit-list summary", has_text="Draft").click()
        page.get_by_role("button", name="Use the draft kit").click()
        expect(page.locator("#no-rules")).to_be_hidden()
        assert tomllib.loads(settings.read_text("utf-8"))["kit"] == "draft"
        page.get_by_role("button", name="Undo").click()
        expect(page.locator("#no-rules")).to_be_visible()
        assert settings.read_text("utf-8") == before


@pytest.mark.parametrize(
    "files, said",
    [
        ([("rules.py", "x"), ("a.csv", LIST)], "rules.py"),
        ([("a.csv", LIST), ("b.csv", LIST)], "a.csv, b.csv"),
        ([("a.csv", LIST), ("x.png", "not a picture")], "x.png"),
        ([("a.csv", LIST), ("x.png", png()), ("X.png", png())], "Two of the files"),
        ([("x.png", png())], "None of these files is a card list"),
        ([("a.csv", "Name,Count\nOtter,-3\nCat,2\n")], '"place":"a.csv, '),
        ([("a.csv", LIST), ("how.md", "")], '"place":"how.md"'),
    ],
)
def test_a_bad_drop_is_named_and_leaves_nothing(send, files, said):
    answer = drop(send, files)
    assert (answer.status_code, said in answer.text, on_disk()) == (409, True, [])


@pytest.mark.slow
def test_a_games_page_leads_to_the_start_page_once_designkit_is_started_again(browser, pages):
    pages.open(write_game({"cards.csv": LIST}), Reading())
    running = [pages]
    with ExitStack() as stack:
        listener = stack.enter_context(listen(LOOPBACK, 0, []))
        stack.enter_context(serving(lambda *request: running[-1](*request), listener, 8))
        page = stack.enter_context(browser.new_context()).new_page()
        page.route("**/start/covers", lambda route: route.abort())
        page.goto(f"http://{LOOPBACK}:{listener.getsockname()[1]}/?key=key")
        expect(page.locator("#total")).to_have_text("30")
        running.append(Pages("key"))
        pages.close()
        page.wait_for_url("**/start/", timeout=60_000)


def test_uploads_need_the_token_and_land_only_in_the_game(send):
    files = [("../../a.csv", LIST), ("..\\..\\Big Otter.png", png()), ("con.png", png()), ("how.txt", "Win.")]
    assert drop(send, files, headers={}).status_code == 403
    assert drop(send, files, name="../out").status_code == 409
    assert drop(send, files).status_code == 200
    names = ["art/Big Otter.png", "art/con_.png", "cards.csv", "game.toml", "rules.txt"]
    made = [*(f"cards/river-race/{name}" for name in names), "templates/river-race/rulebook.md.j2"]
    assert [path for path in on_disk() if "draft" not in path] == made
    assert "exists already" in drop(send, [("b.csv", "Name\nCat\n")]).text
    assert Path("cards/river-race/cards.csv").read_text("utf-8") == LIST


def test_pasted_rules_reach_the_rulebook_and_are_never_replaced(send):
    drop(send, [("a.csv", LIST)])
    assert send("/prose", json={"text": "Race {{ otters }} home."}).status_code == 200
    assert send("/prose", json={"text": "Other rules."}).status_code == 409
    book = PdfReader(designkit.rulebook("river-race")["files"][0])
    assert "Race {{ otters }} home." in " ".join(page.extract_text() for page in book.pages)


def test_only_the_games_own_documents_are_opened(send, monkeypatch):
    opened = []
    monkeypatch.setattr("typer.launch", lambda path, locate: opened.append((path, locate)))
    send("/start/copy", json={"shelf": "kits", "game": "draft", "name": "mine"})
    labels = [file["label"] for file in send("/files", json={}).json["files"]]
    statuses = [send("/files/open", json={"label": label}).status_code for label in [*labels, "game.toml"]]
    assert statuses == [200, 200, 200, 404]
    wanted = {"cards.csv": False, "game.toml": True, "": False}
    assert opened == [(str(Path("cards/mine", name).resolve()), locate) for name, locate in wanted.items()]
    assert send("/start/open", json={"shelf": "games", "game": "../cards/mine"}).status_code == 409


def test_a_broken_game_does_not_hide_the_covers_of_the_others(send):
    for name, count in (("broken", "-1"), ("good", "7")):
        Path("cards", name).mkdir(parents=True)
        Path("cards", name, "cards.csv").write_text(f"name,count\nCat,{count}\nDog,2\n")
    covers = send("/start/covers", json={"shelf": "games"}).json
    assert (covers["good"]["about"], len(covers["good"]["pictures"])) == ("9 cards", 2)
    assert covers["broken"]["pictures"] == []


def test_a_reprint_has_what_changed_since_the_sheets_that_were_printed():
    game, made = write_game({"cards.csv": "name,count\nCat,1\nDog,1\n"}), []

    def download(what, **choices):
        DownloadJob(str(game), Reading(), what, PrintChoices(**choices)).run(made.append)
        return made[-1].data and PdfReader(io.BytesIO(made[-1].data)).pages[0].extract_text()

    download("sheets")
    assert not download("changed") and "Nothing has changed" in made[-1].messages[0]
    (game / "cards.csv").write_text("name,count\nCat,1\nEel,1\n")
    assert "Cat" in download("sheets", proof=True) and "Eel" in download("changed", proof=True)
    text = download("changed")
    assert ("Eel" in text, "Cat" in text, "1 × Dog" in made[-1].messages[0]) == (True, False, True)


@pytest.mark.parametrize("path, status", [("/", 401), ("/start/?key=old", 401), ("/start/x?key=key", 404)])
def test_a_browser_at_a_wrong_address_is_told_where_the_page_is(pages, path, status):
    answer = Client(pages).get(path, headers={"Accept": "text/html"})
    assert (answer.status_code, "whole address" in answer.text) == (status, True)
