"""The Design tab's addresses. Each request names a list and a side, and all need the page's token."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from flask import Blueprint, Response, abort, request, send_file

from designkit.faces.editing.files import TEMPLATE_BYTES, UPLOAD_BYTES, add_file
from designkit.project import load
from designkit.project.changes.card_tables import save_kind
from designkit.project.kinds import KINDS
from designkit.text.fontfiles import FONT_SUFFIXES, describe
from designkit.text.icons import icon_font_path
from designkit.web.app import json_field
from designkit.web.editor.desk import Answer, Desk, Sketch
from designkit.web.preview.session import PreviewSession


def editor_routes(session: PreviewSession) -> Blueprint:
    routes = Blueprint("design", __name__, url_prefix="/design", static_folder="static", template_folder=".")
    desks: dict[tuple[str, bool, str], Desk] = {}  # the latest only

    @contextmanager
    def desk(read_again: bool = False) -> Iterator[Desk]:
        key = json_field("list", str), json_field("back", bool), json_field("lang", str)
        with session.gallery.paused():
            if read_again or key not in desks:
                opened = Desk(load(session.game, session.reading), key[0], key[1], key[2] or None)
                desks.clear()
                desks[key] = opened
            yield desks[key]

    def sketch() -> Sketch:
        return Sketch(json_field("text", str), json_field("anew", bool))

    @routes.before_request
    def allow_a_template() -> None:
        request.max_content_length = 3 * TEMPLATE_BYTES

    @routes.get("/icons.ttf")
    def icon_font() -> Response:
        return send_file(icon_font_path(), max_age=86400)

    @routes.post("/open")
    def open_side() -> Answer:
        with desk(read_again=True) as side:
            return side.opened(json_field("anew", bool))

    @routes.post("/draw")
    def draw() -> Answer:
        card, width, edits = json_field("card", int), json_field("width", int), json_field("edits", list)
        with desk() as side:
            try:
                return side.draw(sketch(), card, min(max(width, 60), 2400), edits)
            except (LookupError, TypeError, ValueError):  # the edits are not as the page makes them
                abort(400)

    @routes.post("/check")
    def check() -> Answer:
        with desk() as side:
            return side.check(sketch(), json_field("start", int), json_field("room", int))

    @routes.post("/looks")
    def looks() -> Answer:
        with desk() as side:
            return side.looks()

    @routes.post("/start")
    def start() -> Answer:
        with desk() as side:
            return {"text": side.start(json_field("look", str))}

    @routes.post("/keep")
    def keep() -> Answer:
        with desk() as side:
            side.file.keep(json_field("text", str))
        return {}

    @routes.post("/find")
    def find() -> Answer:
        with desk() as side:
            return side.find(json_field("kind", str), json_field("query", str))

    @routes.post("/thumbnail")
    def thumbnail() -> Answer:
        with desk() as side:
            return side.thumbnail(json_field("kind", str), json_field("name", str))

    @routes.post("/save")
    def save() -> Answer:
        text, anew = sketch()
        with desk(read_again=True) as side:
            side.file.save(text, json_field("digest", str), anew)
            desks.clear()
        session.reading = replace(session.reading, look=None)  # --look would go before the design
        return {}

    @routes.post("/kind")
    def set_kind() -> Answer:
        kind = json_field("kind", str)
        with desk(read_again=True) as side:
            save_kind(side.file.project, side.file.cards, kind if kind in KINDS else abort(400))
            desks.clear()
        return {}

    @routes.post("/upload")
    def upload() -> Answer:
        request.max_content_length = 2 * UPLOAD_BYTES
        given, project = request.files["file"], load(session.game, session.reading)
        with session.gallery.paused():
            path = add_file(project, given.filename or "", given.read())
            desks.clear()
            if path.suffix in FONT_SUFFIXES:
                return {"font": describe(path).family}
        return {"picture": path.relative_to(project.folder).as_posix()}

    return routes
