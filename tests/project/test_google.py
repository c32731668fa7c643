"""Google Sheets, played by a server of our own on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from workbench import write_game

import designkit
from designkit import DesignError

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
