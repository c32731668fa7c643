import re
import signal
import subprocess
import sys
from contextlib import ExitStack

import pytest

from designkit.project import Reading
from designkit.web.preview.access import UPLOAD_BYTES
from designkit.web.preview.routes import make_app
from designkit.web.preview.session import PreviewSession
from designkit.web.server import LOOPBACK, listen, serving
from designkit.web.tasks import LatestTask, in_background


class Driver:
    """A session in this process, with no server and no thread. `driver["draft"]` is that part of the page."""

    def __init__(self, game):
        self.game, self.session = game, None
        self.restart()

    def __getitem__(self, part):
        return self.session.store.since("", 0)[1].get(part)

    def restart(self):
        self.close()
        self.session = PreviewSession(str(self.game), Reading())
        self.session.read()

    def close(self):
        if self.session:
            self.session.close()

    def write(self, name, text):
        (self.game / name).write_bytes(text.encode())
        self.session.read()

    def do(self, action, **body):
        self.session.act(action, body)

    def step(self, cell, by=1):
        """Step the one card that has this cell."""
        [card] = (card for card in self["cards"] if cell in dict(card["cells"]).values())
        self.do("count", id=card["id"], by=by)

    def assign(self, label):
        """Answer the first question with the button whose label starts so."""
        group = self["draft"]["held"][0]
        [card] = (each for each in group["candidates"][0] if each["label"].startswith(label))
        self.do("assign", held=group["ids"][0], id=card["id"])

    def option(self, name, value):
        [option] = (option for option in self["draft"]["options"] if option["name"] == name)
        self.do("option", id=option["id"], value=value)

    def draw(self):
        self.session.work()
        while self.session.gallery.waiting:
            self.session.work()

    @property
    def changes(self):
        return [f"{each['label']}: {each['saved']} → {each['wanted']}" for each in self["draft"]["changes"]]

    @property
    def held(self):
        return [line.partition(" (was")[0] for group in self["draft"]["held"] for line in group["lines"]]


@pytest.fixture
def no_playtests(monkeypatch):
    """The background work that was asked for. None of it is started."""
    asked = []
    monkeypatch.setattr(LatestTask, "start", lambda _, work: asked.append(work))
    return asked


@pytest.fixture
def drive(no_playtests):
    drivers = []
    yield lambda game: drivers.append(Driver(game)) or drivers[-1]
    for driver in drivers:
        driver.close()


@pytest.fixture
def serve(tmp_path):
    """Start `designkit preview` as a user does. The process gains the page's `address`."""
    servers = []

    def start(game, *flags):
        command = [
            sys.executable,
            "-m",
            "designkit",
            "preview",
            str(game),
            "--no-open",
            "--port",
            "0",
            *flags,
        ]
        server = subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8", cwd=tmp_path)
        servers.append(server)
        said = server.stderr.readline()
        found = re.search(r"http://127\.0\.0\.1:\S+", said)
        assert found, said + server.stderr.read()
        server.address = found[0]
        return server

    yield start
    for server in servers:
        server.send_signal(signal.SIGTERM)
        assert "Traceback" not in server.communicate(timeout=30)[1]


@pytest.fixture
def visit(browser):
    """Serve a game in this process, and open its page. A script error or a foreign request fails the test."""
    context, faults = browser.new_context(viewport={"width": 1280, "height": 800}), []
    context.set_default_timeout(60_000)

    def open_page(game):
        session = PreviewSession(str(game), Reading())
        listener = servers.enter_context(listen(LOOPBACK, 0, []))
        servers.enter_context(serving(make_app(session, "key"), listener, 8, most_bytes=UPLOAD_BYTES))
        servers.callback(in_background(session.run).join)
        servers.callback(session.close)
        address, page = f"http://{LOOPBACK}:{listener.getsockname()[1]}/?key=key", context.new_page()
        page.on("pageerror", faults.append)
        own = address.rpartition(":")[0] + ":"  # the Play tab's table has a port of its own
        page.on("request", lambda request: own in request.url or faults.append(request.url))
        page.goto(address)
        return page

    with ExitStack() as servers:
        yield open_page
        context.close()
    assert not faults
