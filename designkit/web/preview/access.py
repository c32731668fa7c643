"""Who may use the live page and the start page."""

import secrets
from datetime import timedelta
from importlib.resources import files
from pathlib import Path

from flask import Flask, Response, abort, request

from designkit.project.limits import MEGABYTE
from designkit.web.app import new_app
from designkit.web.server import LOOPBACK

KEY_COOKIE = "designkit-preview"
UPLOAD_BYTES = 200 * MEGABYTE  # a route that takes files sets `request.max_content_length`, up to this


def guarded_app(module: str, key: str, framing: str) -> Flask:
    """The key keeps out other users of this machine. A browser shows it once, and gets a cookie.

    Every change also needs the `token` that the app's templates are given.
    """
    app = new_app(module, framing)
    app.static_folder = Path(__file__).with_name(
        "static"
    )  # also for the start page, which needs no-entry.html
    token = app.jinja_env.globals["token"] = secrets.token_urlsafe(24)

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

    @app.after_request
    def remember_key(response: Response) -> Response:
        if "key" in request.args and response.status_code < 400:
            response.set_cookie(KEY_COOKIE, key, timedelta(days=365), httponly=True, samesite="Lax")
        return response

    @app.get("/look.css")
    def look() -> Response:
        return Response(
            (files("designkit.reports") / "static" / "look.css").read_bytes(), mimetype="text/css"
        )

    return app
