"""The page's addresses, and who may use them. No address names a file, so none can be reached through one."""

import hmac
import io
import secrets
import sys
import threading
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from flask import Flask, Response, abort, render_template, request, send_file, url_for

from designkit.commands.export import EXPORTS
from designkit.project import Reading, load
from designkit.project.prose import own_prose
from designkit.reports.brief import NEXT_STEP, NO_PROSE, brief_text
from designkit.reports.stylesheet import look_css
from designkit.web.app import json_body, json_field, new_app, news_wanted, picture
from designkit.web.machine_secret import machine_secret
from designkit.web.preview.background.jobs import AuditJob, DownloadFile, DownloadJob
from designkit.web.preview.look_chooser import LooksState
from designkit.web.preview.session import PreviewSession
from designkit.web.preview.state import MOST_TABS, DownloadState
from designkit.web.server import LOOPBACK, listen, serving, wait_for_ctrl_c
from designkit.web.tasks import Task, in_background

USUAL_PORTS = [8023]
KEY_COOKIE = "designkit-preview"
DOWNLOADS = ("sheets", "rulebook", "booklet", *EXPORTS)
DOWNLOAD_SECONDS = 900
# The audit's page holds its own styles and pictures, and may do nothing else.
AUDIT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'"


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


def make_app(session: PreviewSession, key: str) -> Flask:
    """The key keeps out other users of this machine. A browser shows it once, and gets a cookie."""
    app = new_app(__name__, f"frame-src 'self' http://{LOOPBACK}:*; frame-ancestors 'none'")
    token = secrets.token_urlsafe(24)
    downloads: dict[str, DownloadFile] = {}  # made, and not yet fetched
    audits: dict[tuple[int, str], str] = {}  # the latest page, by what it was made from
    auditing = threading.Lock()

    @app.before_request
    def refuse_other_sites() -> None:
        """Another site can make a browser call us, by its own name (Host) or from its page (Origin)."""
        host, port = request.headers.get("Host", ""), request.environ["SERVER_PORT"]
        own = host.removesuffix(f":{port}") in (LOOPBACK, "localhost")
        if not own or request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            abort(403)
        given = request.headers.get("X-Token", "").encode()
        if request.method not in ("GET", "HEAD") and not secrets.compare_digest(given, token.encode()):
            abort(403)

    @app.before_request
    def refuse_other_users() -> None:
        given = request.args.get("key") or request.cookies.get(KEY_COOKIE, "")
        if not secrets.compare_digest(given.encode(), key.encode()):
            abort(401)

    @app.get("/")
    def page() -> Response:
        response = Response(render_template("page.html", token=token, run=session.store.feed.run))
        response.set_cookie(KEY_COOKIE, key, timedelta(days=365), httponly=True, samesite="Lax")
        return response

    @app.get("/look.css")
    def look() -> Response:
        return Response(look_css(), mimetype="text/css")

    @app.get("/news")
    def news() -> dict[str, object]:
        version, parts = session.store.since(*news_wanted())
        return {"version": version, "parts": parts}

    @app.get("/faces/<key>.png")
    def face(key: str) -> Response:
        width = min(max(request.args.get("width", 360, int), 60), 2400)
        bleed = min(max(request.args.get("bleed", 0, int), 0), 5)
        return picture(session.gallery.picture(key, width, bleed), "png")

    @app.get("/pages/<key>.webp")
    def rulebook_page(key: str) -> Response:
        return picture(session.rulebook.pictures.get(key), "webp")

    @app.post("/in-sight")
    def in_sight() -> dict[str, object]:
        session.gallery.in_sight = list(map(str, json_field("cards", list)))
        return {}

    @app.post("/looks")
    def looks() -> LooksState:
        return session.gallery.looks(json_field("card", str)) or abort(404)

    @app.post("/table")
    def table() -> dict[str, str]:
        return {"link": session.table_link(f"http://{request.host}", json_field("finding", int | None))}

    @app.post("/brief")
    def brief() -> dict[str, str]:
        project = load(session.game, session.reading)
        prose = own_prose(project)
        return {"text": brief_text(project, session.game, prose), "note": NEXT_STEP if prose else NO_PROSE}

    @app.post("/audit")
    def make_audit() -> dict[str, str]:
        with auditing:
            made_from = saves, mode = session.saves, json_field("mode", str)
            if made_from not in audits:
                [page] = Task().run(AuditJob(session.game, session.reading, mode), DOWNLOAD_SECONDS)
                audits.clear()
                audits[made_from] = page
        return {"link": url_for("audit", saves=saves, mode=mode)}

    @app.get("/audit")
    def audit() -> Response:
        page = next(iter(audits.values()), None) or abort(404)
        return Response(page, headers={"Content-Security-Policy": AUDIT_POLICY})

    @app.post("/do/<action>")
    def act(action: str) -> dict[str, object]:
        session.act(action, json_body())
        return {}

    @app.post(f"/download/<any({', '.join(DOWNLOADS)}):what>")
    def make_download(what: str) -> DownloadState:
        flags = (request.args.get(name) or None for name in ("lang", "paper", "layout"))
        [made] = Task().run(DownloadJob(session.game, session.reading, what, *flags), DOWNLOAD_SECONDS)
        downloads[key := secrets.token_urlsafe(24)] = made
        return {"key": key, "name": made.name, "warnings": made.warnings}

    @app.get("/downloads/<key>")
    def fetch_download(key: str) -> Response:
        made = downloads.pop(key, None) or abort(404)
        return send_file(io.BytesIO(made.data), as_attachment=True, download_name=made.name)

    return app
