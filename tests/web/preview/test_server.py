"""The server behind the page, without a browser."""

import http.client
import json
import os
import re
import signal
import socket
import sys
import time
from pathlib import Path

import pytest
from workbench import run, write_game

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
posix = pytest.mark.skipif(sys.platform == "win32", reason="looks for processes by signal")


class Visitor:
    def __init__(self, server):
        self.host, self.parts, self.version = server.address.removeprefix("http://"), {}, 0
        self.token = re.search(r'name="token" content="(.+?)"', self.ask("GET", "/")[1])[1]

    def ask(self, method, path, body=None, **headers):
        connection = http.client.HTTPConnection(self.host, timeout=60)
        headers = {"Content-Type": "application/json"} | {k.replace("_", "-"): v for k, v in headers.items()}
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
        assert self.do("count", card=card["id"], by=by)[0] == 200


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
    return dict(map(int, path.name.split("-")[1:]) for path in Path().glob("pid-*"))


def test_strangers_are_refused_and_no_file_is_served(serve):
    folder = write_game({"cards.csv": LIST, "secret.txt": "secret"})
    page = Visitor(serve(folder))
    page.step("Cat")
    port = page.host.partition(":")[2]
    for headers in ({"Host": f"other.test:{port}"}, {"Origin": "http://other.test"}, {"Origin": "null"}):
        assert page.ask("GET", "/", **headers)[0] == 403
        assert page.ask("POST", "/do/save", {}, X_Token=page.token, **headers)[0] == 403
    for path in ("/do/save", "/download/png"):
        assert page.ask("POST", path, {})[0] == page.ask("POST", path, {}, X_Token="guéss")[0] == 403
        assert page.ask("GET", path)[0] == 405
    for path in ("/secret.txt", "/static/../live.py", "/static/%2e%2e/live.py", "/faces/..%2fsecret.txt.png"):
        assert page.ask("GET", path)[0] == 404
    assert (folder / "cards.csv").read_text() == LIST
    assert page.ask("GET", "/", Host=f"localhost:{port}")[0] == 200


def test_a_change_on_disk_is_never_overwritten(serve):
    listed = write_game({"cards.csv": LIST}) / "cards.csv"
    page = Visitor(serve(listed.parent))
    page.step("Cat")
    page.step("Dog", -1)
    listed.write_text("name,count\nBee,2\nOwl,8\nDog,6\nCat,9\n")
    draft = page.until("draft", lambda draft: draft["notice"])
    assert "Cat" in draft["notice"] and [change["label"] for change in draft["changes"]] == ["Dog"]
    assert page.do("save")[0] == 200
    assert listed.read_text() == "name,count\nBee,2\nOwl,8\nDog,5\nCat,9\n"

    # Even a change that the watcher cannot see, with the same size and time.
    page.step("Dog")
    page.until("drawing", lambda left: not left)
    time.sleep(0.5)
    status, unseen = listed.stat(), listed.with_name(".unseen")
    unseen.write_bytes(listed.read_bytes().replace(b"Bee", b"Ant"))
    os.utime(unseen, ns=(status.st_atime_ns, status.st_mtime_ns))
    unseen.replace(listed)
    page.do("save")
    assert "Ant,2" in listed.read_text()


def test_a_draft_outlasts_a_half_saved_list_and_a_game_may_start_broken(serve):
    listed = write_game({"cards.csv": "name,count\nCat,-1\n"}) / "cards.csv"
    page = Visitor(serve(listed.parent))
    assert "line 2" in page.until("error")["place"]
    listed.write_text(LIST)
    page.until("error", lambda error: not error)
    page.step("Owl")
    listed.write_text(LIST[:17])
    page.until("cards", lambda cards: len(cards) == 1)
    listed.write_text("")
    page.until("error")
    assert page.do("save")[0] == 409
    listed.write_text(LIST)
    page.until("cards", lambda cards: len(cards) == 3)
    page.do("save")
    assert listed.read_text() == LIST.replace("Owl,1", "Owl,2")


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
    assert server.wait(30) == (0 if ending == signal.SIGINT else -ending)
    eventually(lambda: not any(map(alive, looping())))


def test_bad_rules_are_told_and_the_page_goes_on(serve):
    rules = write_game({"cards.csv": LIST, "rules.py": "import os\nos._exit(3)\n"}) / "rules.py"
    page = Visitor(serve(rules.parent))
    page.until("playtest", lambda playtest: playtest and playtest["error"])
    rules.write_text(
        "from designkit import Game\nclass G(Game):\n    def turn(self, player):\n        1 / 0\n"
    )
    page.until("playtest", lambda playtest: playtest["error"] and "line 4" in playtest["error"]["place"])
    rules.write_text(rules.read_text().replace("1 / 0", "self.end('done', [player])"))
    playtest = page.until("playtest", lambda playtest: playtest["now"] and not playtest["stage"])
    assert (playtest["error"], playtest["now"]["turns"]["mean"]) == (None, 1)


def test_an_error_in_one_card_leaves_the_others_drawn(serve):
    card = '<card>{% if name == "Dog" %}{{ nonsense }}{% endif %}</card>'
    page = Visitor(serve(write_game({"cards.csv": LIST, "card.xml.j2": card})))
    assert "Dog" in page.until("error")["cause"]
    page.until("drawing", lambda left: not left)
    assert [f"face:{card['id']}" in page.parts for card in page.parts["cards"]] == [True, False, True]


def test_options_follow_the_mode_and_the_number_of_players(serve):
    settings = "players = [2, 3]\n[modes.slow]\noptions = { pace = 1 }\n"
    settings += "[modes.race]\noptions = { goal = { 2 = 9, 3 = 7 } }\n"
    path = write_game({"cards.csv": LIST, "game.toml": settings}) / "game.toml"
    page = Visitor(serve(path.parent))
    assert page.until("draft")["options"] == [{"name": "pace", "value": "1"}]
    page.do("option", name="pace", value="4")
    page.do("choose", name="mode", value="race")
    page.do("choose", name="players", value=2)
    page.until("draft", lambda draft: draft["options"] == [{"name": "goal.2", "value": "9"}])
    answers = [page.do("option", name="goal.2", value=text)[0] for text in ("many", "1..5", "12")]
    assert answers == [409, 409, 200]
    page.do("save")
    assert path.read_text() == settings.replace("2 = 9", "2 = 12")


def test_a_wrong_name_or_a_taken_port_ends_the_command():
    assert run("preview", "nothing-here", "--no-open").returncode == 1
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run("preview", write_game({"cards.csv": LIST}), "--no-open", "--port", taken.getsockname()[1])
    assert (done.returncode, "is taken" in done.stderr) == (2, True)
