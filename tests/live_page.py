"""The live page from outside: by its command, and through the addresses that its scripts use."""

import json
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener


class LivePage:
    def __init__(self, address):
        self.address, self.parts, self.version = address.rpartition("/")[0], {}, 0
        self._open = build_opener(ProxyHandler({}), HTTPCookieProcessor()).open
        with self._open(address, timeout=120) as page:
            self.token = re.search(r'name="token" content="([^"]+)"', page.read().decode())[1]

    def request(self, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        headers = {"Content-Type": "application/json", "X-Token": self.token}
        with self._open(Request(f"{self.address}/{path}", data, headers), timeout=120) as response:
            return json.load(response)

    def until(self, is_so):
        """The page's state, once the game has been read and this is true of it."""
        deadline = time.monotonic() + 120
        while not ("draft" in self.parts and is_so(self.parts)):
            assert time.monotonic() < deadline and not self.parts.get("error"), self.parts
            news = self.request(f"news?after={self.version}")
            self.parts, self.version = self.parts | news["parts"], news["version"]
        return self.parts

    def do(self, action, **body):
        self.request(f"do/{action}", body)


@contextmanager
def live_page(game, *flags):
    command = [sys.executable, "-m", "designkit", "preview", game, "--no-open", "--port", "0", *flags]
    server = subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8")
    try:
        page = LivePage(re.search(r"http://127\.0\.0\.1:\S+", server.stderr.readline())[0])
        page.until(bool)
        yield page
    finally:
        server.terminate()
        assert "Traceback" not in server.communicate(timeout=60)[1]
