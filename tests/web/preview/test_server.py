"""The server behind the page, without a browser."""

import http.client
import json
import os
import re
import shlex
import signal
import socket
import sys
import time
from pathlib import Path

import pytest
from workbench import run_here, write_game

from designkit.web.preview.access import KEY_COOKIE
from designkit.web.preview.routes import make_app

LIST = "name,count\nCat,3\nDog,6\nOwl,1\n"
LOOP = """
    import os
    from pathlib import Path
    from designkit import Game

    class Stuck(Game):
        def turn(self, player):
            print("noise")
            Path(f"pid-{os.getpid()}-{os.getpgrp()}").touch()
            while True:
                pass
"""
BUG_WITH_TEN_CARDS = """from designkit import Game
class G(Game):
    def turn(self, player):
        1 / (len(self.deck) - 10)
        self.end("done", [player])
"""
posix = pytest.mark.skipif(sys.platform == "win32", reason="looks for processes by signal")


class Visitor:
    def __init__(self, server):
        self.host, key = server.address.removeprefix("http://").split("/?key=")
        self.cookie, self.parts, self.version = f"{KEY_COOKIE}={key}", {}, 0
        self.token = re.search(r'name="token" content="(.+?)"', self.ask("GET", "/")[1])[1]

    def ask(self, method, path, body=None, **headers):
        connection = http.client.HTTPConnection(self.host, timeout=60)
        usual = {"Content-Type": "application/json", "Cookie": self.cookie}
        headers = usual | {k.replace("_", "-"): v for k, v in headers.items()}
        connection.request(method, path, None if body is None else json.dumps(body), headers)
        response = connection.getresponse()
        return response.status, response.read().decode(errors="replace")

    def do(self, action, **body):
        return self.ask("POST", f"/do/{action}", body, X_Token=self.token)

    def until(self, name, holds=bool):
        deadline = time.monotonic() + 90
        while not (name in self.parts and holds(self.parts[name])):
            assert time.monotonic() < deadline, self.parts
            news = json.loads(self.ask("GET", f"/news?after={self.version}")[1])
            self.version, self.parts = news["version"], self.parts | news["parts"]
        return self.parts[name]

    def step(self, name, by=1):
        [card] = (card for card in self.until("cards") if card["name"] == name)
        assert self.do("count", id=card["id"], by=by)[0] == 200


def eventually(holds):
    deadline = time.monotonic() + 60
    while not (value := holds()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value


def alive(pid):
    try:
        os.kill(pid, 0)
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text() if sys.platform == "linux" else True
    except OSError:
        return False


def looping():
    """Each process that has begun the loop, and the playtest that it belongs to."""
    return dict(map(int, path.name.split("-")[1:]) for path in Path().rglob("pid-*"))


def test_other_sites_are_refused_and_no_file_is_served(serve):
    folder = write_game({"cards.csv": LIST, "secret.txt": "secret"})
    page = Visitor(serve(folder))
    page.step("Cat")
    assert {page.ask("GET", path, Cookie="")[0] for path in ("/", "/news")} == {401}
    port = page.host.partition(":")[2]
    for headers in ({"Host": f"other.test:{port}"}, {"Origin": "http://other.test"}, {"Origin": "null"}):
        assert page.ask("GET", "/", **headers)[0] == 403
        assert page.ask("POST", "/do/save", {}, X_Token=page.token, **headers)[0] == 403
    for path in ("/do/save", "/download/png"):
        assert page.ask("POST", path, {})[0] == page.ask("POST", path, {}, X_Token="guéss")[0] == 403
        assert page.ask("GET", path)[0] == 405
    for path in (
        "/secret.txt",
        "/static/../session.py",
        "/static/%2e%2e/session.py",
        "/faces/..%2fsecret.txt.png",
    ):
        assert page.ask("GET", path)[0] == 404
    assert (folder / "cards.csv").read_text() == LIST
    assert page.ask("GET", "/", Host=f"localhost:{port}")[0] == 200


def test_a_page_with_a_key_is_closed_to_other_users(drive):
    app = make_app(drive(write_game({"cards.csv": LIST})).session, "key1")
    own, other = app.test_client(), app.test_client()
    assert (
        own.get("/?key=key1").status_code == own.get("/news").status_code == own.get("/").status_code == 200
    )
    assert {other.get(path).status_code for path in ("/", "/news", "/?key=key2")} == {401}
    browsers = {"Accept": "text/html,application/xhtml+xml,application/signed-exchange;v=b3,*/*;q=0.8"}
    assert "whole address" in other.get("/", headers=browsers).text


@pytest.mark.slow
@posix
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_newer_change_cancels_an_endless_playtest_and_no_process_is_left(serve, ending):
    server = serve(write_game({"cards.csv": LIST, "rules.py": LOOP}))
    page = Visitor(server)
    [first] = set(eventually(looping).values())
    page.step("Cat")
    eventually(lambda: set(looping().values()) - {first})
    assert not any(alive(pid) or alive(first) for pid, playtest in looping().items() if playtest == first)
    server.send_signal(ending)
    assert server.wait(30) == 0
    eventually(lambda: not any(map(alive, looping())))


@pytest.mark.slow
def test_an_error_in_the_rules_says_whose_it_is_and_how_to_replay_it(serve):
    rules = write_game({"cards.csv": LIST, "rules.py": "import os\nos._exit(3)\n"}) / "rules.py"
    page = Visitor(serve(rules.parent))
    page.until("playtest", lambda playtest: playtest and playtest["errors"])
    page.do("choose", menu="bots", value="random")
    page.step("Owl")
    rules.write_text(BUG_WITH_TEN_CARDS)

    def failed_at_line_4(playtest):
        return not playtest["stage"] and any("line 4" in error["place"] for error in playtest["errors"])

    playtest = page.until("playtest", failed_at_line_4)
    [error] = playtest["errors"]
    assert error["whose"] == "The saved game"
    assert "designkit replay" in error["remedy"] and "--count" not in error["remedy"]
    assert playtest["now"]["metrics"]["turns"]["value"] == 1

    rules.write_text(BUG_WITH_TEN_CARDS.replace("10", "11"))
    playtest = page.until("playtest", lambda now: [e["whose"] for e in now["errors"]] == ["The draft"])
    assert playtest["now"] is None
    command = shlex.split(playtest["errors"][0]["remedy"].rpartition("designkit replay")[2])
    assert "ZeroDivisionError" in run_here("replay", *command, "--jobs", 1).stderr


def test_a_wrong_name_or_a_taken_port_ends_the_command():
    assert run_here("preview", "nothing-here", "--no-open").returncode == 1
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run_here(
            "preview", write_game({"cards.csv": LIST}), "--no-open", "--port", taken.getsockname()[1]
        )
    assert (done.returncode, "is taken" in done.stderr) == (2, True)
