"""The page's addresses, and who may use them. No address names a file, so none can be reached through one."""

import threading

from flask import Flask, Response, abort, render_template, request, url_for

from designkit.auditing.acceptances import take_back
from designkit.project import load
from designkit.project.prose import own_prose
from designkit.reports.brief import NEXT_STEP, NO_PROSE, brief_text
from designkit.web.app import json_body, json_field, news_wanted, picture
from designkit.web.editor.routes import editor_routes
from designkit.web.preview.access import guarded_app
from designkit.web.preview.background.jobs import AuditJob
from designkit.web.preview.downloads import download_routes
from designkit.web.preview.look_chooser import LooksState
from designkit.web.preview.own_files import file_routes
from designkit.web.preview.session import PreviewSession
from designkit.web.preview.versions_tab import version_routes
from designkit.web.server import LOOPBACK
from designkit.web.tasks import Task

AUDIT_SECONDS = 900
# The audit's page holds its own styles and pictures, and may do nothing else.
AUDIT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'"


def make_app(session: PreviewSession, key: str) -> Flask:
    app = guarded_app(__name__, key, f"frame-src 'self' http://{LOOPBACK}:*; frame-ancestors 'none'")
    app.register_blueprint(download_routes(session))
    app.register_blueprint(editor_routes(session))
    app.register_blueprint(file_routes(session))
    app.register_blueprint(version_routes(session, AUDIT_POLICY))
    audits: dict[tuple[int, str], str] = {}  # the latest page, by what it was made from
    auditing = threading.Lock()

    @app.get("/")
    def page() -> str:
        return render_template("page.html", run=session.store.feed.run)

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
                [page] = Task().run(AuditJob(session.game, session.reading, mode), AUDIT_SECONDS)
                audits.clear()
                audits[made_from] = page
        return {"link": url_for("audit", saves=saves, mode=mode)}

    @app.post("/accept")
    def accept() -> dict[str, object]:
        job = AuditJob(session.game, session.reading, json_field("mode", str), json_field("card", str))
        with auditing:
            list(Task().run(job, AUDIT_SECONDS))
        return {}

    @app.post("/unaccept")
    def unaccept() -> dict[str, object]:
        with auditing:
            take_back(load(session.game, session.reading), json_field("card", str))
        return {}

    @app.get("/audit")
    def audit() -> Response:
        page = next(iter(audits.values()), None) or abort(404)
        return Response(page, headers={"Content-Security-Policy": AUDIT_POLICY})

    @app.post("/do/<action>")
    def act(action: str) -> dict[str, object]:
        session.act(action, json_body())
        return {}

    return app
