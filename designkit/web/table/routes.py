"""The table's addresses. All that is not the page's own code lies under a token, and none names a file."""

import gzip
import io
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Any

import segno
from flask import Blueprint, Flask, Response, abort, g, jsonify, request, send_file
from werkzeug.exceptions import HTTPException

from designkit.errors import DesignError
from designkit.simulation.table_records import Feedback
from designkit.text.fonts import built_in_families
from designkit.web.table.access import Access, RateLimit
from designkit.web.table.news import card_infos, error_state
from designkit.web.table.session import TableSession

MOST_BYTES = 64_000  # of a request
POLL_SECONDS = 20
LONGEST_NAME, LONGEST_COMMENT = 24, 1000
PAGES = Path(__file__).parent
FOREVER = "private, max-age=86400, immutable"
HEADERS = {
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}


def make_app(table: TableSession, link: Callable[[Access], str], framed_by: str | None = None) -> Flask:
    """`framed_by` is the origin of a page that may show the table inside itself."""
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MOST_BYTES
    app.json.sort_keys = False  # type: ignore[attr-defined]
    parents = framed_by or "'none'"
    policy = f"default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors {parents}"
    reads, writes, strangers = RateLimit(200, 1500), RateLimit(100, 300), RateLimit(1, 30)

    @app.url_value_preprocessor
    def take_token(_: str | None, values: dict[str, Any] | None) -> None:
        g.token = values.pop("token", None) if values else None

    @app.before_request
    def admit() -> None:
        if request.endpoint in ("static", "font"):
            return
        g.access = access = table.tokens.access(g.token or "")
        if access is None:
            abort(404 if strangers.allows(request.remote_addr) else 429)
        if not (writes if request.method == "POST" else reads).allows(access):
            abort(429)
        if request.blueprint == "host" and not access.is_host:
            abort(403)

    @app.after_request
    def secure(response: Response) -> Response:
        response.headers.update({**HEADERS, "Content-Security-Policy": policy})
        response.headers.setdefault("Cache-Control", "no-store")
        if request.path.endswith(".js"):  # Windows's registry may call it text/plain, which browsers refuse
            response.mimetype = "text/javascript"
        if response.is_json and request.accept_encodings["gzip"] and (response.content_length or 0) > 4000:
            response.set_data(gzip.compress(response.get_data(), 1))
            response.headers["Content-Encoding"] = "gzip"
        return response

    @app.errorhandler(DesignError)
    def explain(error: DesignError) -> tuple[dict[str, str], int]:
        return error_state(error), 409

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> Response:
        if error.code == 404 and request.accept_mimetypes.best == "text/html":
            response = Response((PAGES / "no-seat.html").read_bytes(), mimetype="text/html")
        else:
            response = jsonify(error_state(DesignError(f"{error.name}.")))
        response.status_code = error.code or 500
        return response

    @app.get("/fonts/<any('400', '600'):weight>.ttf")
    def font(weight: str) -> Response:
        files = built_in_families()["Fira Sans"].files
        path = next(file.path for file in files if file.weight == int(weight) and not file.italic)
        return send_file(path, max_age=86400)

    app.register_blueprint(_seat_routes(table), url_prefix="/t/<token>")
    app.register_blueprint(_host_routes(table, link), url_prefix="/t/<token>/host")
    return app


def _seat_routes(table: TableSession) -> Blueprint:
    routes = Blueprint("seat", __name__)

    @routes.get("/")
    def page() -> Response:
        return Response((PAGES / "table.html").read_bytes(), mimetype="text/html")

    @routes.get("/state")
    def state() -> dict[str, Any]:
        seconds = 0 if request.args.get("wait") == "0" else POLL_SECONDS
        return table.state(g.access, request.args.get("after", ""), seconds) or {}

    @routes.post("/join")
    def join() -> dict[str, Any]:
        table.join(_own_seat(), " ".join(_text(_field("name", str), LONGEST_NAME).split()))
        return {}

    @routes.post("/move")
    def move() -> dict[str, Any]:
        table.move(_own_seat(), _field("question", str), _field("option", int))
        return {}

    @routes.get("/faces/<key>/<size>.webp")
    def face(key: str, size: str) -> Response:
        try:
            image = table.image(key, size) or (table.replays.image(key, size) if g.access.is_host else None)
        except DesignError:  # its message is for the designer
            image = None
        return Response(image or abort(404), mimetype="image/webp", headers={"Cache-Control": FOREVER})

    @routes.get("/rulebook")
    def rulebook() -> dict[str, Any]:
        book = table.dealer.deal.rulebook
        book.begin()
        error = book.error and (str(book.error) if g.access.is_host else "The rulebook could not be made.")
        return {"is_done": book.is_done, "pages": len(book.pages), "error": error}

    @routes.get("/rulebook/<int:number>.webp")
    def rulebook_page(number: int) -> Response:
        pages = table.dealer.deal.rulebook.pages
        return Response(pages[number] if number < len(pages) else abort(404), mimetype="image/webp")

    @routes.get("/games/<name>/cards")
    def all_cards(name: str) -> dict[str, Any]:
        """For comments, once the game has ended."""
        pictures = table.finished_deal(name).pictures
        return dict(
            card_infos(pictures.cards, (key for key in pictures.keys if pictures.cards[key]["has_picture"]))
        )

    @routes.post("/games/<name>/feedback")
    def feedback(name: str) -> dict[str, Any]:
        deal = table.finished_deal(name)
        names = {key: design.name for key, design in zip(deal.pictures.keys, deal.setup.designs, strict=True)}
        fun, length, comments = _field("fun", int | None), _field("length", str | None), _field("cards", dict)
        known = all(key in names and isinstance(text, str) for key, text in comments.items())
        if fun not in (None, 1, 2, 3, 4, 5) or length not in (None, "short", "right", "long") or not known:
            abort(400)
        cards = {names[key]: kept for key, text in comments.items() if (kept := _text(text, LONGEST_COMMENT))}
        change = _text(_field("change", str), LONGEST_COMMENT)
        table.give_feedback(name, Feedback(_own_seat(), fun, length, change, cards))
        return {}

    return routes


def _host_routes(table: TableSession, link: Callable[[Access], str]) -> Blueprint:
    routes = Blueprint("host", __name__)
    seats = range(1, table.settings.people + 1)

    @routes.get("/links")
    def links() -> dict[str, Any]:
        own = {seat or 0: table.tokens.token(Access(seat, True)) for seat in (None, *seats)}
        return {"links": [link(Access(seat)) for seat in seats], "own": own}

    @routes.get("/qr/<int:seat>.svg")
    def qr(seat: int) -> Response:
        code = segno.make(link(Access(seat if seat in seats else abort(404))), error="m")
        code.save(file := io.BytesIO(), kind="svg", light="#fff", omitsize=True, border=3)
        return Response(file.getvalue(), mimetype="image/svg+xml")

    @routes.post("/<any('take-back', 'try-again', rematch):action>")
    def act(action: str) -> dict[str, Any]:
        actions = {"take-back": table.take_back, "try-again": table.try_again, "rematch": table.rematch}
        actions[action](_field("game", str))
        return {}

    @routes.post("/seats/<int:seat>")
    def hand_over(seat: int) -> dict[str, Any]:
        table.hand_over(seat if seat in seats else abort(404), _field("bot", bool))
        return {}

    @routes.post("/pace")
    def pace() -> dict[str, Any]:
        seconds = _field("seconds", int | float)
        table.set_pace(seconds if 0 <= seconds <= 60 else abort(400))
        return {}

    @routes.get("/replays")
    def replays() -> dict[str, Any]:
        return {"games": table.replays.finished()}

    @routes.get("/replays/<name>")
    def replay(name: str) -> dict[str, Any]:
        return table.replays.overview(name)

    @routes.get("/replays/<name>/chances")
    def chances(name: str) -> dict[str, Any]:
        return {"chances": table.replays.chances(name)}

    @routes.get("/replays/<name>/<int:number>")
    def frame(name: str, number: int) -> dict[str, Any]:
        return table.replays.frame(name, number) or abort(404)

    return routes


def _own_seat() -> int:
    seat: int = g.access.seat or abort(403)
    return seat


def _field(name: str, kind: Any) -> Any:
    """One value of the request's JSON. Python's True is an int, and JSON's is not."""
    try:
        body = request.get_json()
    except RecursionError:
        abort(400)
    value = body.get(name) if isinstance(body, dict) else abort(400)
    return value if isinstance(value, kind) and (kind is bool or not isinstance(value, bool)) else abort(400)


def _text(text: str, longest: int) -> str:
    """Without the characters that control a terminal, or turn the text round them."""
    kept = (
        letter
        for letter in text
        if letter == "\n" or not (unicodedata.category(letter) in ("Cc", "Cs") or letter in _DIRECTION_MARKS)
    )
    return "".join(kept).strip()[:longest]


_DIRECTION_MARKS = frozenset(map(chr, [*range(0x202A, 0x202F), *range(0x2066, 0x206A)]))
