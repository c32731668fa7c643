"""Google Sheets, played by a server of our own on loopback."""

import io
import ssl
import threading
import urllib.request
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import truststore
from workbench import write_game

import designkit
from designkit import DesignError
from designkit.project.reader.formats.google import download_for

EXPORT = "/spreadsheets/d/abc-1/export?format=csv&gid=7"
CSV = {"Content-Type": "text/csv"}
SIGN_IN = b"<!doctype html><title>Sign in</title>"


@pytest.fixture
def google(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            status, headers, body = server.pages.get(self.path, (404, {}, b""))
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.pages = [], {EXPORT: (200, CSV, b"name,count\r\nOtter,3")}
        server.sheets = f"http://127.0.0.1:{server.server_port}/spreadsheets/d"
        write_game({"game.toml": f'[cards]\nlist = "{server.sheets}/abc-1/edit?usp=sharing#gid=7"\n'})
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_it_is_fetched_on_first_use_and_on_refresh(google):
    assert designkit.cards("game")["total"] == 3
    google.pages = {
        EXPORT: (307, {"Location": "/moved"}, b""),
        "/moved": (200, CSV, b"name,count\r\nOtter,5"),
    }
    assert designkit.cards("game")["total"] == 3
    assert google.asked == [EXPORT]
    assert designkit.cards("game", refresh=True)["total"] == 5


def test_work_goes_on_offline(google):
    designkit.cards("game")
    google.shutdown()
    google.server_close()
    with pytest.raises(DesignError, match="leave out --refresh"):
        designkit.cards("game", refresh=True)
    assert designkit.cards("game")["total"] == 3


def test_a_published_sheet_may_be_the_game_itself(google):
    google.pages["/spreadsheets/d/e/2PACX/pub?output=csv"] = (200, CSV, b"name\nA\nB\n")
    assert designkit.cards(f"{google.sheets}/e/2PACX/pubhtml")["total"] == 2


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ((200, {"Content-Type": "text/html"}, SIGN_IN), "sign-in page"),
        ((200, CSV, SIGN_IN), "sign-in page"),
        ((401, {}, SIGN_IN), "sign-in page"),
        ((404, {}, b""), "404"),
        ((200, CSV | {"Content-Length": "99"}, b"name,count\r\nOt"), "cut short"),
    ],
)
def test_a_bad_answer_gets_a_message_and_leaves_the_copy(google, page, message):
    designkit.cards("game")
    google.pages[EXPORT] = page
    with pytest.raises(DesignError, match=message):
        designkit.cards("game", refresh=True)
    assert designkit.cards("game")["total"] == 3


def test_a_count_is_changed_in_the_sheet_and_not_in_its_copy(google):
    with pytest.raises(DesignError, match=r"cell B2 \(Otter\): 4"):
        designkit.count("game", "Otter: 4")
    assert designkit.cards("game")["total"] == 3


def workbook(tabs):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as book:
        sheets = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in tabs)
        book.writestr("xl/workbook.xml", f'<workbook xmlns:r="r"><sheets>{sheets}</sheets></workbook>')
        kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        links = "".join(f'<Relationship Id="{n}" Type="{kind}/worksheet" Target="{n}.xml"/>' for n in tabs)
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        main = f'<Relationship Id="1" Type="{kind}/officeDocument" Target="xl/workbook.xml"/>'
        book.writestr("_rels/.rels", f"<Relationships>{main}</Relationships>")
        for name, cells in tabs.items():
            rows = "".join(f'<row><c t="inlineStr"><is><t>{cell}</t></is></c></row>' for cell in cells)
            book.writestr(f"xl/{name}.xml", f"<worksheet><sheetData>{rows}</sheetData></worksheet>")
    return file.getvalue()


def test_sheet_chooses_the_tab(google):
    tabs = {"Beasts": ["name", "Otter"], "Tools": ["name", "Axe", "Saw"]}
    google.pages["/spreadsheets/d/abc-1/export?format=xlsx"] = (200, {}, workbook(tabs))
    assert designkit.cards("game", sheet="Tools")["total"] == 2
    with pytest.raises(DesignError, match="Did you mean 'Tools'"):
        designkit.cards("game", sheet="Tols")


def test_where_sheet_cannot_be_honoured_it_is_said(google):
    google.pages["/list.csv"] = google.pages[EXPORT]
    plain = google.sheets.replace("spreadsheets/d", "list.csv")
    assert "sheet 'Tools' is ignored" in designkit.cards(plain, sheet="Tools")["warnings"][0]
    designkit.cards("game")
    with pytest.raises(DesignError, match="404"):  # the copy of another tab is no stand-in
        designkit.cards("game", sheet="Tools")
    assert designkit.cards("game")["total"] == 3


def test_a_game_of_release_1_with_a_sheet_opens_from_its_stored_copy(google):
    designkit.cards("game")
    with Path("game/game.toml").open("a") as settings:
        settings.write('sheet = "Beasts"\n')
    google.pages = {}
    result = designkit.cards("game")
    assert result["total"] == 3 and "in place of sheet 'Beasts'" in result["warnings"][0]
    with pytest.raises(DesignError, match="404"):
        designkit.cards("game", refresh=True)


def test_an_address_without_a_tab_says_that_the_first_is_read(google):
    google.pages["/spreadsheets/d/abc-1/export?format=csv"] = google.pages[EXPORT]
    assert "the first tab" in designkit.cards(f"{google.sheets}/abc-1/edit")["notes"][0]
    assert "the first tab" not in designkit.cards("game")["notes"][0]


@pytest.mark.parametrize(
    "path",
    [
        "/file/d/abc-1/view?resourcekey=0-k_1#gid=7",
        "/file/u/1/d/abc-1/view?gid=7&resourcekey=0-k_1",
        "/open?id=abc-1&resourcekey=0-k_1&gid=7",
        "/a/school.example/open?id=abc-1&resourcekey=0-k_1&gid=7",
        "/a/school.example/spreadsheets/d/abc-1/edit?resourcekey=0-k_1#gid=7",
        "/spreadsheets/u/2/d/abc-1/edit#gid=7&resourcekey=0-k_1",
    ],
)
def test_every_form_of_link_is_read_with_its_resource_key(google, path):
    google.pages = {f"{EXPORT}&resourcekey=0-k_1": google.pages[EXPORT]}
    assert designkit.cards(google.sheets.replace("/spreadsheets/d", path))["total"] == 3


def test_a_drive_link_to_something_else_is_not_called_private(google):
    assert download_for("https://drive.google.com/open?id=x").url.startswith("https://docs.google.com/spr")
    google.pages["/spreadsheets/d/photo/export?format=csv"] = (200, {"Content-Type": "text/html"}, SIGN_IN)
    with pytest.raises(DesignError, match="may be no Google Sheet") as caught:
        designkit.cards(google.sheets.replace("/spreadsheets/d", "/file/d/photo/view"))
    assert "not shared" not in str(caught.value)


def test_certificates_are_checked_against_the_systems_own(google, monkeypatch):
    contexts, urlopen = [], urllib.request.urlopen
    monkeypatch.setattr(
        urllib.request, "urlopen", lambda url, **how: contexts.append(how["context"]) or urlopen(url, **how)
    )
    designkit.cards("game")
    assert isinstance(contexts[0], truststore.SSLContext)
    assert (contexts[0].verify_mode, contexts[0].check_hostname) == (ssl.CERT_REQUIRED, True)
