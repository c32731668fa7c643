"""Opening the game's files from the page, and giving it rules: a kit, or prose for the brief."""

from pathlib import Path
from typing import TypedDict

import typer
from flask import Blueprint, abort, request

from designkit.errors import DesignError, place
from designkit.project import LIST_SUFFIXES, Project, load, output_folder
from designkit.project.changes.kit_choice import with_kit
from designkit.project.changes.saving import refuse_example
from designkit.project.kits import KITS, kit_spec
from designkit.project.limits import MEGABYTE
from designkit.project.prose import own_prose
from designkit.project.starter import save_prose
from designkit.reports.kits import kit_outline
from designkit.simulation.rules.card_text import needed_options
from designkit.simulation.rules.kit_fit import kit_fit
from designkit.web.app import json_field
from designkit.web.preview.session import PreviewSession


class KitState(TypedDict):
    name: str
    summary: str
    outline: list[str]
    whole: int
    designs: int
    fits: bool
    lacks: list[str]


def file_routes(session: PreviewSession) -> Blueprint:
    routes = Blueprint("own_files", __name__)

    def game() -> Project:
        return load(session.game, session.reading)

    @routes.post("/files")
    def files() -> dict[str, object]:
        return {"files": [{"label": label, "place": place(path)} for label, path in _files(game()).items()]}

    @routes.post("/files/open")
    def open_file() -> dict[str, object]:
        refuse_example(project := game())
        path = _files(project).get(json_field("label", str)) or abort(404)
        # Few computers have a program for .toml, so that file is shown in its folder.
        if typer.launch(str(path), locate=path == project.settings_path):
            raise DesignError("No program on this computer would open it.", str(path), "Open it yourself.")
        return {}

    @routes.post("/kits")
    def kits() -> dict[str, object]:
        project = game()
        states = [_kit_state(with_kit(project, kit, needed_options)) for kit in KITS]
        states.sort(key=lambda kit: (not kit["fits"], -kit["whole"]))
        return {"kits": states, "has_prose": bool(own_prose(project))}

    @routes.post("/prose")
    def prose() -> dict[str, object]:
        request.max_content_length = MEGABYTE
        save_prose(game(), json_field("text", str))
        return {}

    return routes


def _files(project: Project) -> dict[str, Path | str]:
    """Only documents and folders, since opening a program would run it."""
    found: dict[str, Path | str] = {}
    for cards in project.lists:
        if cards.origin.address or cards.path.suffix.lower() in LIST_SUFFIXES:
            found.setdefault(cards.path.name, cards.origin.address or cards.path)
    files = {"The card list" if len(found) == 1 else name: path for name, path in found.items()}
    if prose := own_prose(project):
        files["Your rules in words"] = prose
    if project.settings_path:
        files["The settings"] = project.settings_path
    folders = {"The game's folder": project.folder, "What designkit has made": output_folder(project)}
    return files | {label: folder for label, folder in folders.items() if folder.is_dir()}


def _kit_state(project: Project) -> KitState:
    fit, kit = kit_fit(project), kit_spec(project.kit)
    return {
        "name": kit.name,
        "summary": kit.summary,
        "outline": kit_outline(project, fit),
        "whole": fit.whole,
        "designs": fit.designs,
        "fits": fit.fits,
        "lacks": list(fit.lacks),
    }
