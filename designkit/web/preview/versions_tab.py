"""The Versions tab: keeping a version, what changed since one, the chart, and games played on paper."""

import secrets
from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, abort, url_for

from designkit.commands.version import version
from designkit.errors import place
from designkit.project import Reading, load
from designkit.project.starter import start_game
from designkit.project.versions.entering import enter_game, players_warning
from designkit.project.workspace import at_version
from designkit.reports.versions import games_words, people_of, won_together
from designkit.results import VersionResult
from designkit.web.app import json_body, json_field
from designkit.web.preview.session import PreviewSession
from designkit.web.tasks import Task

SECONDS = 1800
MOST_PAGES = 4


def version_routes(session: PreviewSession, policy: str) -> Blueprint:
    """`policy` is what a report in a frame may do."""
    routes = Blueprint("versions", __name__)
    pages: dict[str, bytes] = {}

    def run(**flags: Any) -> VersionResult:
        [result] = Task().run(VersionJob(session.game, session.reading, flags), SECONDS)
        return result

    @routes.post("/versions")
    def listing() -> dict[str, object]:
        result = version(session.game, **asdict(session.reading))
        played: dict[str, list[str]] = defaultdict(list)
        for each in result["played"]:
            mode = f"{each['mode']}: " if each["mode"] else ""
            played[each["version"]] += [mode + games_words(games, where) for where, games in people_of(each)]
        return {**result, "played": played, "together": won_together(result["played"])}

    @routes.post("/versions/keep")
    def keep() -> VersionResult:
        return run(name=json_field("name", str), message=json_field("note", str))

    @routes.post("/versions/copy")
    def copy() -> dict[str, str]:
        source = at_version(session.game, json_field("version", str))
        return {"game": start_game(json_field("name", str).strip(), source, session.reading, None)["game"]}

    @routes.post("/versions/game")
    def add_game() -> dict[str, str]:
        typed = {name: json_field(name, str) for name in json_body()}
        project = load(session.game, session.reading)
        return {"file": place(enter_game(project, typed)), "warning": players_warning(project, typed)}

    @routes.post("/versions/page")
    def make_page() -> dict[str, object]:
        if since := json_field("since", str | None):
            result = run(since=since, lang=json_field("lang", str) or None)
        else:
            mode, players, bots = json_field("mode", str), json_field("players", int), json_field("bots", str)
            result = run(chart=True, mode=mode or None, players=players, bots=bots)
        path = Path(result["files"][0])
        pages[key := secrets.token_urlsafe(12)] = path.read_bytes()
        for old in list(pages)[:-MOST_PAGES]:
            pages.pop(old, None)
        return {
            "link": url_for(".page", key=key),
            "name": path.name,
            "warnings": result["warnings"],
            "has_new_cards": bool(result.get("put_in")),
        }

    @routes.get("/versions/pages/<key>")
    def page(key: str) -> Response:
        return Response(pages.get(key) or abort(404), headers={"Content-Security-Policy": policy})

    return routes


@dataclass(frozen=True)
class VersionJob:
    game: str
    reading: Reading
    flags: dict[str, Any]

    def run(self, send: Callable[[VersionResult], None]) -> None:
        send(version(self.game, **self.flags, **asdict(self.reading)))
