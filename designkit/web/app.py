"""What the live page's app and the table's have in common. Each adds its own rules of access."""

import gzip
from typing import Any

from flask import Blueprint, Flask, Response, abort, request, send_file
from werkzeug.exceptions import HTTPException

from designkit.errors import DesignError
from designkit.text.fonts import built_in_families
from designkit.web.error_state import ErrorState, error_state
from designkit.web.polling import POLL_SECONDS
from designkit.web.server import MOST_BYTES

HEADERS = {
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}


def new_app(module: str, framing: str) -> Flask:
    """Serves `shared/`, and the `static/` beside `module`. `framing` ends the content security policy."""
    app = Flask(module, template_folder=".")
    app.config["MAX_CONTENT_LENGTH"] = MOST_BYTES
    app.json.sort_keys = False  # type: ignore[attr-defined]
    policy = f"default-src 'self'; base-uri 'none'; form-action 'none'; {framing}"
    shared = Blueprint("shared", __name__, static_folder="shared")

    @shared.get("/shared/<any('400', '600'):weight>.ttf")
    def font(weight: str) -> Response:
        files = built_in_families()["Fira Sans"].files
        path = next(file.path for file in files if file.weight == int(weight) and not file.italic)
        return send_file(path, max_age=86400)

    @app.after_request
    def finish(response: Response) -> Response:
        response.headers.update(HEADERS)
        response.headers.setdefault("Content-Security-Policy", policy)
        response.headers.setdefault("Cache-Control", "no-store")
        if request.path.endswith(".js"):  # Windows's registry may call it text/plain, which browsers refuse
            response.mimetype = "text/javascript"
        if response.is_json and request.accept_encodings["gzip"] and (response.content_length or 0) > 4000:
            response.set_data(gzip.compress(response.get_data(), 1))
            response.headers["Content-Encoding"] = "gzip"
        return response

    @app.errorhandler(DesignError)
    def explain(error: DesignError) -> tuple[ErrorState, int]:
        return error_state(error), 409

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> tuple[ErrorState | Response, int]:
        if error.code in (401, 404) and "text/html" in request.headers.get("Accept", ""):
            return app.send_static_file("no-entry.html"), error.code
        return error_state(DesignError(f"{error.name}.")), error.code or 500

    app.register_blueprint(shared)
    return app


def news_wanted() -> tuple[str, float]:
    """The version that the page has, and how long it will wait for a later one."""
    return request.args.get("after", ""), 0 if request.args.get("wait") == "0" else POLL_SECONDS


def picture(data: bytes | None, kind: str) -> Response:
    """For an address that changes whenever the picture does."""
    headers = {"Cache-Control": "private, max-age=86400, immutable"}
    return Response(data or abort(404), mimetype=f"image/{kind}", headers=headers)


def json_body() -> dict[str, Any]:
    try:
        body = request.get_json()
    except RecursionError:
        abort(400)
    return body if isinstance(body, dict) else abort(400)


def json_field(name: str, kind: Any) -> Any:
    """One value of the request's JSON. Python's True is an int, and JSON's is not."""
    value = json_body().get(name)
    return value if isinstance(value, kind) and (kind is bool or not isinstance(value, bool)) else abort(400)
