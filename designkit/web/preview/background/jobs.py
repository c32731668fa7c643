"""The work that a child process can be given. Each job's `run` reports through `send`."""

import io
import zipfile
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from designkit.project import Change, Project, Reading, load
from designkit.web.preview.state import FiguresState

if TYPE_CHECKING:
    from designkit.commands.shared.request import Request
    from designkit.rulebooks import Edition

PAGE_WIDTH = 1600  # pixels
DRAFT_SEED = 1


@dataclass(frozen=True)
class StageReport:
    stage: str
    share: float


@dataclass(frozen=True)
class PlaytestJob:
    game: str
    reading: Reading
    project: Project
    changes: tuple[Change, ...]  # already applied to the project; they go into the replay command
    mode: str
    players: int
    bots: str

    def request(self, bots: str | None = None) -> "Request":
        from designkit.analysis.experiment import Plan
        from designkit.commands.shared.request import Request

        plan = Plan(mode=self.mode or None, players=self.players, bots=bots or self.bots, effort="quick")
        if self.changes:  # a draft's learner goes on from the saved game's
            plan = replace(plan, train_seed=DRAFT_SEED)
        return Request(self.game, self.reading, plan, self.changes)

    def run(self, send: Callable[[StageReport | FiguresState], None]) -> None:
        from designkit.analysis.experiment import prepare
        from designkit.analysis.playtesting import run_playtest
        from designkit.simulation.pool import open_pool
        from designkit.web.preview.background.playtest_figures import figures_state

        request = self.request()
        with open_pool() as pool, request.offering_replay():
            experiment = prepare(
                self.project,
                request.plan,
                pool,
                lambda stage, done, total: send(StageReport(stage, done / max(total, 1))),
                request.unchanged() if self.changes else None,
            )
            playtest = run_playtest(experiment, lambda partial: send(figures_state(partial, checked=False)))
            send(figures_state(playtest, checked=True))


@dataclass(frozen=True)
class RulebookImages:
    pages: list[bytes]
    warnings: list[str]
    lacks_time: bool  # the playing time needs a learner that is not trained yet


@dataclass(frozen=True)
class RulebookJob:
    game: str
    reading: Reading
    lang: str | None
    may_train: bool = False

    def typeset(self, paper: str | None = None, booklet: bool = False) -> tuple[bytes, "Edition"]:
        from designkit.commands.shared.request import Request
        from designkit.printing.settings import read_print_settings
        from designkit.rulebooks import Edition, make_rulebook

        edition = Edition(project := load(self.game, self.reading), self.lang, self.may_train)
        with Request.of(self.game, asdict(self.reading)).offering_replay():
            return make_rulebook(
                edition, read_print_settings(project, paper=paper).paper, booklet
            ).pdf, edition

    def run(self, send: Callable[[RulebookImages], None]) -> None:
        from designkit.graphics.images import png_bytes
        from designkit.graphics.raster import page_images

        pdf, edition = self.typeset()
        pages = list(map(png_bytes, page_images(pdf, PAGE_WIDTH)))
        send(RulebookImages(pages, [*edition.project.warnings, *edition.warnings], edition.lacks_time))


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
            data, edition = RulebookJob(self.game, self.reading, self.lang).typeset(
                self.paper, self.what == "booklet"
            )
            ending, warnings = f"{self.what}.pdf", [*project.warnings, *edition.warnings]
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
