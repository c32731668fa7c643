"""The start page's addresses. A game is named only by its place in the lists that the page was given."""

from collections.abc import Callable
from pathlib import Path
from typing import TypedDict

from flask import Blueprint, Flask, Response, abort, redirect, render_template, request, url_for
from werkzeug.wrappers import Response as Redirect

from designkit.errors import DesignError
from designkit.project import Reading
from designkit.project.files import digest
from designkit.project.kits import KITS, kit_spec
from designkit.project.reader.formats.google import is_address
from designkit.project.starter import start_game
from designkit.project.workspace import BUNDLED, SETTINGS, games_in, own_file
from designkit.web.app import json_field, picture
from designkit.web.preview.access import UPLOAD_BYTES, guarded_app
from designkit.web.start.covers import CoversJob
from designkit.web.start.dropped import game_from_files
from designkit.web.tasks import Task

COVER_SECONDS = 120
MOST_FILES = 2000


class CoverState(TypedDict):
    title: str
    about: str
    pictures: list[str]


def shelves() -> dict[str, dict[str, Path]]:
    """The designer's games, the kits' own, and the examples, each by its name."""
    here = {".": Path.cwd()} if own_file(Path.cwd(), SETTINGS) else {}
    here |= {name: Path.cwd() / "cards" / name for name in games_in(Path.cwd())}
    return {
        "games": here,
        "kits": {kit: kit_spec(kit).folder for kit in KITS},
        "examples": {name: BUNDLED / "cards" / name for name in games_in(BUNDLED)},
    }


def start_app(key: str, open_game: Callable[[str | Path, Reading], None]) -> Flask:
    app = guarded_app(__name__, key, "frame-ancestors 'none'")
    start = Blueprint("start", __name__, static_folder="static", url_prefix="/start")
    pictures: dict[str, bytes] = {}

    def chosen() -> tuple[str, str, Path]:
        shelf, game = json_field("shelf", str), json_field("game", str)
        if not (folder := shelves().get(shelf, {}).get(game)):
            raise DesignError(f"There is no longer a game called '{game}'.", remedy="Reload the page.")
        return shelf, game, folder

    @app.get("/")
    def no_game() -> Redirect:
        return redirect(url_for("start.page"))

    @start.get("/")
    def page() -> str:
        kits = {kit: kit_spec(kit).summary for kit in KITS}
        return render_template(
            "start.html", shelves=shelves(), kits=kits, folder=Path.cwd(), most=UPLOAD_BYTES
        )

    @start.post("/covers")
    def covers() -> dict[str, CoverState]:
        games, states = shelves().get(json_field("shelf", str), {}), {}
        for name, cover in zip(games, Task().run(CoversJob([*games.values()]), COVER_SECONDS), strict=True):
            pictures.update(drawn := {digest(png): png for png in cover.pictures})
            links = [url_for("start.cover", key=each) for each in drawn]
            states[name] = CoverState(title=cover.title, about=cover.about, pictures=links)
        return states

    @start.get("/covers/<key>.png")
    def cover(key: str) -> Response:
        return picture(pictures.get(key), "png")

    @start.post("/open")
    def open_one() -> dict[str, object]:
        shelf, game, _ = chosen()
        open_game(game if shelf == "games" else abort(400), Reading())
        return {}

    @start.post("/copy")
    def copy() -> dict[str, object]:
        shelf, game, folder = chosen()
        source, kit = (None, game) if shelf == "kits" else (folder, None)
        open_game(start_game(json_field("name", str).strip(), source, Reading(), kit)["game"], Reading())
        return {}

    @start.post("/new")
    def new() -> dict[str, object]:
        request.max_content_length, request.max_form_parts = UPLOAD_BYTES, MOST_FILES + 4
        name, address = request.form["name"].strip(), request.form.get("address", "").strip()
        if address and not is_address(address):
            remedy = "In Google Sheets, press Share, let anyone with the link view it, and copy the link."
            raise DesignError("This is not the link of a Google Sheet.", remedy=remedy)
        players = sorted(request.form.get(end, type=int) or abort(400) for end in ("fewest", "most"))
        open_game(game_from_files(name, request.files.getlist("files"), address, players), Reading())
        return {}

    app.register_blueprint(start)
    return app
