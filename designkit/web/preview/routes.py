"""The page's addresses, and who may use them. No address names a file, so none can be reached through one."""

import io
import secrets
from pathlib import Path

from flask import Flask, Response, abort, render_template, request, send_file

from designkit.commands.export import EXPORTS
from designkit.errors import DesignError
from designkit.text.fonts import built_in_families
from designkit.web.preview.background.jobs import DownloadFile, DownloadJob
from designkit.web.preview.background.tasks import Task
from designkit.web.preview.looks import LooksState
from designkit.web.preview.session import PreviewSession
from designkit.web.preview.state import DownloadState, ErrorState, error_state

DOWNLOADS = ("sheets", "rulebook", "booklet", *EXPORTS)
POLL_SECONDS = 20  # how long a request for news is held open
DOWNLOAD_SECONDS = 900
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-src http://127.0.0.1:*; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def make_app(session: PreviewSession) -> Flask:
    app = Flask(__name__, template_folder=".")
    app.config["MAX_CONTENT_LENGTH"] = 100_000
    app.json.sort_keys = False  # type: ignore[attr-defined]
    token = secrets.token_urlsafe(24)
    run = secrets.token_hex(4)  # tells a page left open that the server is a new one
    downloads: dict[str, DownloadFile] = {}  # made, and not yet fetched

    @app.before_request
    def refuse_other_sites() -> None:
        """Another site can make a browser call us, by its own name (Host) or from its page (Origin)."""
        host, port = request.headers.get("Host", ""), request.environ["SERVER_PORT"]
        own = host.removesuffix(f":{port}") in ("127.0.0.1", "localhost")
        if not own or request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            abort(403)
        given = request.headers.get("X-Token", "")
        if request.method not in ("GET", "HEAD") and not secrets.compare_digest(
            given.encode(), token.encode()
        ):
            abort(403)

    @app.after_request
    def secure(response: Response) -> Response:
        response.headers.update(HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        if request.path.endswith(".js"):  # Windows's registry may call it text/plain, which browsers refuse
            response.mimetype = "text/javascript"
        return response

    @app.errorhandler(DesignError)
    def explain(error: DesignError) -> tuple[ErrorState, int]:
        return error_state(error), 409

    @app.get("/")
    def page() -> str:
        return render_template("page.html", token=token, run=run)

    @app.get("/look.css")
    def look() -> Response:
        return send_file(Path(__file__).parents[2] / "reports" / "static" / "look.css", "text/css")

    @app.get("/fonts/<any('400', '600'):weight>.ttf")
    def font(weight: str) -> Response:
        files = built_in_families()["Fira Sans"].files
        return send_file(next(file.path for file in files if file.weight == int(weight) and not file.italic))

    @app.get("/news")
    def news() -> dict[str, object]:
        if request.args.get("run", run) != run:
            return {"restarted": True}
        version, parts = session.store.since(request.args.get("after", 0, int), POLL_SECONDS)
        return {"version": version, "parts": parts}

    @app.get("/faces/<key>.png")
    def face(key: str) -> Response:
        width = min(max(request.args.get("width", 360, int), 60), 2400)
        return _picture(
            session.gallery.picture(key, width, min(max(request.args.get("bleed", 0, int), 0), 5))
        )

    @app.get("/pages/<key>.png")
    def rulebook_page(key: str) -> Response:
        return _picture(session.rulebook.pictures.get(key))

    @app.post("/in-sight")
    def in_sight() -> dict[str, object]:
        cards = request.get_json()
        session.gallery.in_sight = list(map(str, cards)) if isinstance(cards, list) else abort(400)
        return {}

    @app.post("/looks")
    def looks() -> LooksState:
        body = request.get_json()
        return session.gallery.looks(str(body.get("card") if isinstance(body, dict) else "")) or abort(404)

    @app.post("/table")
    def table() -> dict[str, str]:
        body = request.get_json()
        finding = body.get("finding") if isinstance(body, dict) else abort(400)
        return {"link": session.table_link(f"http://{request.host}", finding)}

    @app.post("/do/<action>")
    def act(action: str) -> dict[str, object]:
        body = request.get_json()
        session.act(action, body if isinstance(body, dict) else abort(400))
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


def _picture(png: bytes | None) -> Response:
    if png is None:
        abort(404)
    return Response(png, mimetype="image/png", headers={"Cache-Control": "private, max-age=86400, immutable"})
