"""The files that the page makes on request: sheets, the box, the rulebook and exports."""

import io
import secrets
import zipfile
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, abort, send_file
from pydantic import BaseModel, ValidationError

from designkit.commands.export import EXPORTS
from designkit.errors import DesignError
from designkit.project import Project, Reading, load, reading_notes
from designkit.project.columns import TO_PRINT_ONE
from designkit.project.workspace import at_version
from designkit.web.app import json_body
from designkit.web.preview.session import PreviewSession
from designkit.web.preview.state import DownloadState
from designkit.web.rulebook_pages import RulebookJob
from designkit.web.tasks import Task

SHEETS = ("sheets", "changed", "calibration")
DOWNLOADS = (*SHEETS, "box", "rulebook", "booklet", "print-and-play", "sell-sheet", *EXPORTS)
DOWNLOAD_SECONDS = 900


class PrintChoices(BaseModel):
    """None leaves a choice to game.toml."""

    lang: str | None = None
    paper: str | None = None
    layout: str | None = None
    marks: str | None = None
    flip: str | None = None
    ink_saver: bool | None = None
    stamp: bool | None = None
    bleed: float | None = None
    offset: str | None = None
    sleeved: bool | None = None
    since: str | None = None  # a version, in place of the last print
    proof: bool = False  # the sheets do not count as the last print


def download_routes(session: PreviewSession) -> Blueprint:
    routes = Blueprint("downloads", __name__)
    downloads: dict[str, DownloadFile] = {}  # made, and not yet fetched

    @routes.post(f"/download/<any({', '.join(map(repr, DOWNLOADS))}):what>")
    def make_download(what: str) -> DownloadState:
        given = {name: value for name, value in json_body().items() if value != ""}
        game = at_version(session.game, str(given["version"])) if "version" in given else session.game
        if "bleed" in given:
            given["bleed"] = str(given["bleed"]).lower().removesuffix("mm").strip().replace(",", ".")
        try:
            choices = PrintChoices(**given)
        except ValidationError as error:
            fault = error.errors()[0]
            raise DesignError(
                f"The {fault['loc'][0]} cannot be '{fault['input']}'.", remedy=fault["msg"]
            ) from None
        [made] = Task().run(DownloadJob(game, session.reading, what, choices), DOWNLOAD_SECONDS)
        key = ""
        if made.data:
            key = secrets.token_urlsafe(24)
            downloads[key] = made
        return {"key": key, "name": made.name, "messages": made.messages}

    @routes.get("/downloads/<key>")
    def fetch_download(key: str) -> Response:
        made = downloads.pop(key, None) or abort(404)
        return send_file(io.BytesIO(made.data), as_attachment=True, download_name=made.name)

    return routes


@dataclass(frozen=True)
class DownloadFile:
    name: str
    data: bytes  # none if there was nothing to print
    messages: list[str]


@dataclass(frozen=True)
class DownloadJob:
    game: str
    reading: Reading
    what: str  # one of `DOWNLOADS`
    choices: PrintChoices = field(default_factory=PrintChoices)

    def run(self, send: Callable[[DownloadFile], None]) -> None:
        project, choices = load(self.game, self.reading), self.choices
        ending = (
            f"{'cards' if self.what == 'sheets' else self.what}.{'zip' if self.what in EXPORTS else 'pdf'}"
        )
        if self.what in SHEETS:
            data, messages = self._sheets(project)
        elif self.what == "box":
            data, messages = self._box()
        elif self.what == "print-and-play":
            data, messages = self._print_and_play(project)
        elif self.what == "sell-sheet":
            data, messages = self._sell_sheet(project)
        elif self.what in EXPORTS:
            data, messages = self._export()
        else:
            job = RulebookJob(self.game, self.reading, project, choices.lang, choices.paper)
            [data], messages, _ = job.pdf(self.what == "booklet")
        lang = choices.lang if len(project.languages) > 1 else None
        parts = [project.name, project.version if project.unpacked else None, lang, ending]
        name = "-".join(filter(None, parts)) if data else ""
        send(DownloadFile(name, data, messages))

    def _sheets(self, project: Project) -> tuple[bytes, list[str]]:
        from designkit.commands.print import print as print_sheets
        from designkit.reports.printing import print_summary

        flags: dict[str, Any] = self.choices.model_dump(exclude={"sleeved"})
        flags |= {"changed": self.what == "changed", "calibrate": self.what == "calibration"}
        result = print_sheets(self.game, **flags, **asdict(self.reading))
        notes = _page_notes(project, result["notes"])
        return _pdf(result["files"]), [print_summary(result), *result["warnings"], *notes]

    def _box(self) -> tuple[bytes, list[str]]:
        from designkit.commands.box import box
        from designkit.reports.printing import box_summary

        flags: dict[str, Any] = self.choices.model_dump(include={"lang", "paper", "ink_saver", "sleeved"})
        result = box(self.game, **flags, **asdict(self.reading))
        return _pdf(result["files"]), [box_summary(result, measured=True), *result["warnings"]]

    def _print_and_play(self, project: Project) -> tuple[bytes, list[str]]:
        from designkit.commands.build import print_and_play
        from designkit.printing.settings import read_print_settings
        from designkit.printing.sheets.document import sheets_pdf
        from designkit.rulebooks import Edition, make_rulebook

        # The choices that suit the designer's own printer would not suit a tester's.
        setup = read_print_settings(project, paper=self.choices.paper, lang=self.choices.lang)
        cards = sheets_pdf(project, setup)  # first, since it keeps the version that the rulebook names
        edition = Edition(project, setup.lang)
        write, warnings = print_and_play(edition, setup, make_rulebook(edition, setup.paper).printed, cards)
        write(file := io.BytesIO())
        return file.getvalue(), [*warnings, *edition.warnings]

    def _sell_sheet(self, project: Project) -> tuple[bytes, list[str]]:
        from designkit.commands.rulebook import rulebook

        flags: dict[str, Any] = self.choices.model_dump(include={"lang", "paper"})
        result = rulebook(self.game, sell_sheet=True, **flags, **asdict(self.reading))
        return _pdf(result["files"]), [*_page_notes(project, result["notes"]), *result["warnings"]]

    def _export(self) -> tuple[bytes, list[str]]:
        from designkit.commands.export import export

        # Into output/ as well, since a saved object for Tabletop Simulator points at its images there.
        result = export(self.game, to=self.what, lang=self.choices.lang, **asdict(self.reading))
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            for path in map(Path, result["files"]):
                archive.write(path, path.resolve().relative_to(Path(result["folder"]).resolve()))
        return file.getvalue(), result["warnings"]


def _page_notes(project: Project, notes: list[str]) -> list[str]:
    """Without those that the page shows already, and with its own control in place of a flag."""
    shown = reading_notes(project)
    parts = (note.partition(TO_PRINT_ONE) for note in notes if note not in shown)
    return [f"{cause}{remedy} use its menu in Looks." if remedy else cause for cause, remedy, _ in parts]


def _pdf(files: list[str]) -> bytes:
    return next((Path(file).read_bytes() for file in files if file.endswith(".pdf")), b"")
