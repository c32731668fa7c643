"""One server for the start page and for the live page of the game that is open."""

import hmac
import sys
import threading
from collections.abc import Iterable
from contextlib import ExitStack, closing
from pathlib import Path
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask

from designkit.project import Reading
from designkit.web.machine_secret import machine_secret
from designkit.web.preview.access import UPLOAD_BYTES
from designkit.web.preview.routes import make_app
from designkit.web.preview.session import PreviewSession
from designkit.web.preview.state import MOST_TABS
from designkit.web.server import LOOPBACK, listen, serving, wait_for_ctrl_c
from designkit.web.start.routes import start_app
from designkit.web.tasks import in_background

USUAL_PORTS = [8023]


class Pages:
    """One game is open at a time, so that only one is playtested. Each has a token of its own."""

    def __init__(self, key: str) -> None:
        self._key, self._lock, self._running = key, threading.Lock(), ExitStack()
        self._start = start_app(key, self.open)
        self._live: Flask | None = None

    def open(self, game: str | Path, reading: Reading) -> None:
        """A wrong name raises; a broken file is shown on the page."""
        session = PreviewSession(str(game), reading)
        with self._lock:
            self._running.close()
            self._running.callback(in_background(session.run).join, 5)
            self._running.callback(session.close)
            self._live = make_app(session, self._key)

    def close(self) -> None:
        with self._lock:
            self._running.close()

    def __call__(self, environ: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        live = None if environ["PATH_INFO"].startswith("/start") else self._live
        return (live or self._start)(environ, respond)


def serve(game: str | Path | None, reading: Reading, port: int | None, open_browser: bool) -> None:
    """Serve until Ctrl-C."""
    key = hmac.digest(machine_secret(), b"preview", "sha256")[:16].hex()
    pages = Pages(key)
    with (
        listen(LOOPBACK, port, USUAL_PORTS) as listener,
        serving(pages, listener, threads=MOST_TABS + 12, most_bytes=UPLOAD_BYTES),
        closing(pages),
    ):
        if game is not None:
            pages.open(game, reading)
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/?key={key}"
        notice = f"The page is at {address}  Press Ctrl-C to stop."
        wait_for_ctrl_c(lambda: print(notice, file=sys.stderr, flush=True), address if open_browser else None)
