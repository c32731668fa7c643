"""Serving the page on this machine alone."""

import os
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Any

from werkzeug.serving import WSGIRequestHandler, make_server

from designkit.errors import UsageError
from designkit.project.reader.formats.google import is_address
from designkit.project.workspace import locate
from designkit.web.preview.live import Live
from designkit.web.preview.routes import make_app

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8023  # the same each time, so that a page left open comes back to life


class _Quiet(WSGIRequestHandler):
    def log_request(self, *_: Any, **__: Any) -> None:
        pass


def preview(game: str | Path, *, port: int | None = None, open: bool = True, **reading: Any) -> None:
    """Serve the live page until Ctrl-C. With no port, or 0, a free one is found."""
    if not is_address(str(game)):
        locate(game)  # a wrong name ends the command; a broken file is shown on the page
    live = Live(os.fspath(game), reading)
    with _listen(port) as listener:
        port = listener.getsockname()[1]
        server = make_server(
            LOOPBACK, port, make_app(live), True, request_handler=_Quiet, fd=listener.fileno()
        )
    threading.Thread(target=live.run, daemon=True).start()
    address = f"http://{LOOPBACK}:{port}/"
    try:
        print(f"The page is at {address}  Press Ctrl-C to stop.", file=sys.stderr, flush=True)
        if open:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.serve_forever()
    finally:
        live.close()
        server.server_close()


def _listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((LOOPBACK, USUAL_PORT))
    try:
        return socket.create_server((LOOPBACK, port or 0))
    except (OSError, OverflowError):
        cause = f"Port {port} is taken, or cannot be used."
        raise UsageError(cause, "--port", "Choose another, or leave it out.") from None
