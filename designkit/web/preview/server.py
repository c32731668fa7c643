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
from designkit.project import Reading
from designkit.web.preview.routes import make_app
from designkit.web.preview.session import PreviewSession

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8023  # the same each time, so that a page left open reconnects


class _QuietHandler(WSGIRequestHandler):
    def log_request(self, *_: Any, **__: Any) -> None:
        pass


def serve(game: str | Path, reading: Reading, port: int | None, open_browser: bool) -> None:
    """Serve the live page until Ctrl-C. A wrong name raises; a broken file is shown on the page."""
    session = PreviewSession(os.fspath(game), reading)
    with _listen(port) as listener:
        port = listener.getsockname()[1]
        server = make_server(
            LOOPBACK, port, make_app(session), True, request_handler=_QuietHandler, fd=listener.fileno()
        )
    threading.Thread(target=session.run, daemon=True).start()
    address = f"http://{LOOPBACK}:{port}/"
    try:
        print(f"The page is at {address}  Press Ctrl-C to stop.", file=sys.stderr, flush=True)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.serve_forever()
    finally:
        session.close()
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
