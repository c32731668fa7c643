"""Sitting at a table from outside: by its command, and through the addresses that its page uses."""

import json
import subprocess
import sys
import time
from contextlib import suppress
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

_open = build_opener(ProxyHandler({})).open


class Server:
    """`designkit table`, as a user starts it. After `kill`, `start` brings it back on the same port."""

    def __init__(self, game, *flags, bots="random"):
        self.command = [sys.executable, "-m", "designkit", "table", str(game), "--no-open", "--json"]
        self.command += ["--bots", bots, "--pace", "0", *map(str, flags)]
        self.port = 0
        self.start()

    def start(self):
        self.process = subprocess.Popen(
            [*self.command, "--port", str(self.port)],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        said = self.process.stdout.readline()
        assert said, self.process.stderr.read()
        self.result = json.loads(said)
        self.links, self.host = self.result["links"], self.result["host"]
        self.port = int(self.host.split(":")[2].partition("/")[0])

    def kill(self):
        self.process.kill()
        self.process.communicate(timeout=60)

    def stop(self):
        self.process.terminate()
        errors = self.process.communicate(timeout=60)[1]
        assert "Traceback" not in errors, errors


class Seat:
    """One link. `received` keeps every byte that it is sent."""

    def __init__(self, link):
        self.link, self.received, self.state, self.log = link, [], {}, []

    def request(self, path, body=None):
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        try:
            response = _open(
                Request(self.link + path, data, {"Content-Type": "application/json"}), timeout=120
            )
        except HTTPError as refusal:
            response = refusal
        with response:
            content = response.read()
        self.received.append(str(response.headers).encode() + content)
        is_json = response.headers["Content-Type"] == "application/json"
        return response.status, json.loads(content) if is_json else content

    def get(self, path, body=None):
        status, content = self.request(path, body)
        assert status == 200, (status, content)
        return content

    def look(self, wait=False):
        query = f"after={self.state.get('version', '')}" + "&wait=0" * bool(self.state and not wait)
        if news := self.get(f"state?{query}"):
            self.log = [*([] if news["is_fresh"] else self.log), *news["log"]]
            self.state = {**news, "cards": self.state.get("cards", {}) | news["cards"]}
        return self.state

    def until(self, is_so):
        deadline = time.monotonic() + 120
        self.look()
        while not is_so(self.state):
            assert time.monotonic() < deadline, self.state
            self.look(wait=True)
        return self.state

    def asked(self):
        return self.until(lambda state: state["question"] or state["ending"] or state["paused"])

    def move(self, option=0):
        """`option` is an index, or the text of its first step."""
        state = self.asked()
        if isinstance(option, str):
            option = [steps[0]["text"] for steps in state["view"]["prompt"]["options"]].index(option)
        self.get("move", {"question": state["question"], "option": option})
        return self.look()

    def host(self, action, **body):
        self.get(f"host/{action}", body or {"game": self.look()["host"]["game_id"]})
        return self.look()

    def pile(self, name):
        """The names of its cards, with None for a hidden one."""
        zones = [zone for area in self.state["view"]["areas"] for zone in area["zones"]]
        with suppress(StopIteration):
            cards = next(zone for zone in zones if zone["id"] == name)["cells"][0]["piles"][0]["cards"]
            return [key and self.state["cards"][key]["name"] for key in cards]
