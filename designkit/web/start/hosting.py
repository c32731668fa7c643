"""Serving the live page."""

import hmac
import sys
from contextlib import closing
from pathlib import Path

from designkit.project import Reading
from designkit.web.machine_secret import machine_secret
from designkit.web.preview.routes import make_app
from designkit.web.preview.session import PreviewSession
from designkit.web.preview.state import MOST_TABS
from designkit.web.server import LOOPBACK, listen, serving, wait_for_ctrl_c
from designkit.web.tasks import in_background

USUAL_PORTS = [8023]


def serve(game: str | Path, reading: Reading, port: int | None, open_browser: bool) -> None:
    """Serve the live page until Ctrl-C. A wrong name raises; a broken file is shown on the page."""
    session = PreviewSession(str(game), reading)
    key = hmac.digest(machine_secret(), b"preview", "sha256")[:16].hex()
    with (
        listen(LOOPBACK, port, USUAL_PORTS) as listener,
        serving(make_app(session, key), listener, threads=MOST_TABS + 12),
        closing(session),
    ):
        in_background(session.run)
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/?key={key}"
        notice = f"The page is at {address}  Press Ctrl-C to stop."
        wait_for_ctrl_c(lambda: print(notice, file=sys.stderr, flush=True), address if open_browser else None)
