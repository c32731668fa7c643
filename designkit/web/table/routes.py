"""The table's addresses. All that is not the page's own code lies under a token, and none names a file."""

import io
import unicodedata
from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

import segno
from flask import Blueprint, Flask, Response, abort, g, redirect, render_template, request
from werkzeug import Response as BaseResponse

from designkit.errors import DesignError
from designkit.project.translations import our_words
from designkit.simulation.table_records import Feedback
from designkit.web.app import json_field, new_app, news_wanted, picture
from designkit.web.polling import POLL_SECONDS
from designkit.web.table.access import Access, RateLimit
from designkit.web.table.news import card_infos
from designkit.web.table.replays import turning_points
from designkit.web.table.session import TableSession

LONGEST_NAME, LONGEST_COMMENT = 24, 1000


def make_app(table: TableSession, link: Callable[[Access], str], framed_by: str | None = None) -> Flask:
    """`framed_by` is the origin of a page that may show the table inside itself."""
    app = new_app(__name__, "frame-ancestors " + (framed_by or "'none'"))
    reads, writes, strangers = RateLimit(200, 1500), RateLimit(100, 300), RateLimit(1, 30)

    @app.url_value_preprocessor
    def take_token(_: str | None, values: dict[str, Any] | None) -> None:
        g.token = values.pop("token", None) if values else None

    @app.before_request
    def admit() -> None:
        if request.endpoint == "static" or request.blueprint == "shared":
            return
        g.access = access = table.tokens.access(g.token or "")
        if access is None:
            abort(404 if strangers.allows(request.remote_addr) else 429)
        if not (writes if request.method == "POST" else reads).allows(access):
            abort(429)
        if request.blueprint == "host" and not access.is_host:
            abort(403)

    app.register_blueprint(_seat_routes(table), url_prefix="/t/<token>")
    app.register_blueprint(_host_routes(table, link), url_prefix="/t/<token>/host")
    return app


def _seat_routes(table: TableSession) -> Blueprint:
    routes = Blueprint("seat", __name__)

    @routes.get("/", strict_slashes=False)
    def page() -> str | BaseResponse:
        """Messengers drop a link's last slash, on which the page's own addresses rest."""
        if request.path.endswith("/"):
            return render_template("table.html")
        return redirect(f"{g.token}/?{urlencode(request.args)}".removesuffix("?"))

    @routes.get("/state")
    def state() -> dict[str, Any]:
        return table.state(g.access, *news_wanted()) or {}

    @routes.post("/join")
    def join() -> dict[str, Any]:
        table.join(_own_seat(), " ".join(_text(json_field("name", str), LONGEST_NAME).split()))
        return {}

    @routes.post("/move")
    def move() -> dict[str, Any]:
        table.move(_own_seat(), json_field("question", str), json_field("option", int))
        return {}

    @routes.post("/advice")
    def advice() -> dict[str, Any]:
        return {"option": table.advice(_own_seat(), json_field("question", str))}

    @routes.get("/words")
    def words() -> dict[str, Any]:
        """The wordings that this language has for our own phrases."""
        find = table.dealer.deal.wording.words.find
        return {phrase: wording for phrase in our_words("es") if (wording := find(phrase))}

    @routes.get("/faces/<key>/<size>.webp")
    def face(key: str, size: str) -> Response:
        try:
            image = table.image(key, size) or (table.replays.image(key, size) if g.access.is_host else None)
        except DesignError:  # its message is for the designer
            image = None
        return picture(image, "webp")

    @routes.get("/rulebook")
    def rulebook() -> dict[str, Any]:
        deal = table.dealer.deal
        deal.rulebook.follow(0, deal.rulebook_job)
        book = deal.rulebook.wait(POLL_SECONDS)
        error = book["error"] and (
            book["error"] if g.access.is_host else {"cause": "The rulebook could not be made."}
        )
        return {"is_done": not book["busy"], "pages": book["pages"], "error": error}

    @routes.get("/rulebook/<key>.webp")
    def rulebook_page(key: str) -> Response:
        return picture(table.dealer.deal.rulebook.pictures.get(key), "webp")

    @routes.get("/games/<name>/cards")
    def all_cards(name: str) -> dict[str, Any]:
        """For comments, once the game has ended."""
        pictures = table.finished_game(name)[0].pictures
        return dict(
            card_infos(pictures.cards, (key for key in pictures.keys if pictures.cards[key]["has_picture"]))
        )

    @routes.get("/games/<name>/turning-points")
    def turns(name: str) -> dict[str, Any]:
        return {"moves": turning_points(*table.finished_game(name), _own_seat())}

    @routes.post("/games/<name>/feedback")
    def feedback(name: str) -> dict[str, Any]:
        deal, _ = table.finished_game(name)
        names = {key: design.name for key, design in zip(deal.pictures.keys, deal.setup.designs, strict=True)}
        fun, length, comments = (
            json_field("fun", int | None),
            json_field("length", str | None),
            json_field("cards", dict),
        )
        known = all(key in names and isinstance(text, str) for key, text in comments.items())
        if fun not in (None, 1, 2, 3, 4, 5) or length not in (None, "short", "right", "long") or not known:
            abort(400)
        cards = {names[key]: kept for key, text in comments.items() if (kept := _text(text, LONGEST_COMMENT))}
        change = _text(json_field("change", str), LONGEST_COMMENT)
        table.give_feedback(name, Feedback(_own_seat(), fun, length, change, cards))
        return {}

    return routes


def _host_routes(table: TableSession, link: Callable[[Access], str]) -> Blueprint:
    routes = Blueprint("host", __name__)
    seats = range(1, table.settings.people + 1)

    @routes.get("/links")
    def links() -> dict[str, Any]:
        own = {seat or 0: table.tokens.token(Access(seat, True)) for seat in (None, *seats)}
        last = table.dealer.last_move()
        return {"links": [link(Access(seat)) for seat in seats], "own": own, "last_mover": last and last.seat}

    @routes.post("/show")
    def show() -> dict[str, Any]:
        table.show(json_field("names", list))
        return {}

    @routes.get("/qr/<int:seat>.svg")
    def qr(seat: int) -> Response:
        code = segno.make(link(Access(seat if seat in seats else abort(404))), error="m")
        code.save(file := io.BytesIO(), kind="svg", light="#fff", omitsize=True, border=3)
        return Response(file.getvalue(), mimetype="image/svg+xml")

    @routes.post("/<any('take-back', 'try-again', rematch, reveal):action>")
    def act(action: str) -> dict[str, Any]:
        getattr(table, action.replace("-", "_"))(json_field("game", str))
        return {}

    @routes.post("/seats/<int:seat>")
    def hand_over(seat: int) -> dict[str, Any]:
        table.hand_over(seat if seat in seats else abort(404), json_field("bot", bool))
        return {}

    @routes.post("/pace")
    def pace() -> dict[str, Any]:
        seconds = json_field("seconds", int | float)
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


def _text(text: str, longest: int) -> str:
    """Without the characters that control a terminal, or turn the text round them."""
    kept = (
        letter
        for letter in text
        if letter == "\n" or not (unicodedata.category(letter) in ("Cc", "Cs") or letter in _DIRECTION_MARKS)
    )
    return "".join(kept).strip()[:longest]


_DIRECTION_MARKS = frozenset(map(chr, [*range(0x202A, 0x202F), *range(0x2066, 0x206A)]))
