"""The files that the page makes on request: sheets, the rulebook and exports."""

import io
import secrets
import zipfile
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

from flask import Blueprint, Response, abort, request, send_file

from designkit.commands.export import EXPORTS
from designkit.project import Project, Reading, load
from designkit.web.preview.session import PreviewSession
from designkit.web.preview.state import DownloadState
from designkit.web.rulebook_pages import RulebookJob
from designkit.web.tasks import Task

DOWNLOADS = ("sheets", "rulebook", "booklet", *EXPORTS)
DOWNLOAD_SECONDS = 900


def download_routes(session: PreviewSession) -> Blueprint:
    routes = Blueprint("downloads", __name__)
    downloads: dict[str, DownloadFile] = {}  # made, and not yet fetched

    @routes.post(f"/download/<any({', '.join(DOWNLOADS)}):what>")
    def make_download(what: str) -> DownloadState:
        flags = (request.args.get(name) or None for name in ("lang", "paper", "layout"))
        [made] = Task().run(DownloadJob(session.game, session.reading, what, *flags), DOWNLOAD_SECONDS)
        downloads[key := secrets.token_urlsafe(24)] = made
        return {"key": key, "name": made.name, "warnings": made.warnings}

    @routes.get("/downloads/<key>")
    def fetch_download(key: str) -> Response:
        made = downloads.pop(key, None) or abort(404)
        return send_file(io.BytesIO(made.data), as_attachment=True, download_name=made.name)

    return routes


@dataclass(frozen=True)
class DownloadFile:
    name: str
    data: bytes
    warnings: list[str]


@dataclass(frozen=True)
class DownloadJob:
    game: str
    reading: Reading
    what: str  # sheets, rulebook, booklet or an export's target
    lang: str | None
    paper: str | None = None
    layout: str | None = None

    def run(self, send: Callable[[DownloadFile], None]) -> None:
        project = load(self.game, self.reading)
        if self.what == "sheets":
            ending, (data, warnings) = "cards.pdf", self._sheets(project)
        elif self.what in ("rulebook", "booklet"):
            job = RulebookJob(self.game, self.reading, project, self.lang, self.paper)
            ending, ([data], warnings, _) = f"{self.what}.pdf", job.pdf(self.what == "booklet")
        else:
            ending, (data, warnings) = f"{self.what}.zip", self._export()
        lang = self.lang if len(project.languages) > 1 else None
        send(DownloadFile("-".join(filter(None, [project.name, lang, ending])), data, warnings))

    def _sheets(self, project: Project) -> tuple[bytes, list[str]]:
        from designkit.printing.settings import read_print_settings
        from designkit.printing.sheets.document import sheets_pdf

        settings = read_print_settings(project, lang=self.lang, paper=self.paper, layout=self.layout)
        printout = sheets_pdf(project, settings)
        return printout.pdf, [*project.warnings, *printout.warnings, *printout.notes]

    def _export(self) -> tuple[bytes, list[str]]:
        from designkit.commands.export import export

        # Into output/ as well, since a saved object for Tabletop Simulator points at its images there.
        result = export(self.game, to=self.what, lang=self.lang, **asdict(self.reading))
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            for path in map(Path, result["files"]):
                archive.write(path, path.resolve().relative_to(Path(result["folder"]).resolve()))
        return file.getvalue(), result["warnings"]
