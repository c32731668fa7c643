"""The work that a child process can be given. Each job's `run` reports through `send`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from designkit.project import Change, Project, Reading, load, pick_mode, pick_players
from designkit.web.preview.state import FiguresState

if TYPE_CHECKING:
    from designkit.commands.shared.request import Request


@dataclass(frozen=True)
class StageReport:
    stage: str
    share: float
    early: str = ""  # the first figures, or how few games those on the page are from


@dataclass(frozen=True)
class PlaytestJob:
    game: str
    reading: Reading
    project: Project
    changes: tuple[Change, ...]  # already applied to the project; they go into the replay command
    mode: str
    players: int
    bots: str
    effort: str = "quick"

    def request(self, bots: str | None = None) -> "Request":
        from designkit.analysis.experiment import Plan
        from designkit.commands.shared.request import Request

        plan = Plan(mode=self.mode or None, players=self.players, bots=bots or self.bots, effort=self.effort)
        return Request(self.game, self.reading, plan, self.changes)

    def run(self, send: Callable[[StageReport | FiguresState], None]) -> None:
        from designkit.analysis.experiment import prepare
        from designkit.simulation.pool import open_pool
        from designkit.web.preview.background.page_news import PageNews

        request = self.request()
        with open_pool() as pool, request.offering_replay():
            PageNews(prepare(self.project, request.plan, pool), send).play()


@dataclass(frozen=True)
class AuditJob:
    game: str
    reading: Reading
    mode: str
    accept_card: str | None = None

    def run(self, send: Callable[[str], None]) -> None:
        from designkit.auditing.audit import run_audit
        from designkit.reports.pages import audit_page
        from designkit.simulation.pool import open_pool

        project = load(self.game, self.reading)
        mode = pick_mode(project, self.mode or None)
        with open_pool(1) as pool:
            audit = run_audit(project, mode, pick_players(mode), pool, accept_card=self.accept_card)
            send(audit_page(audit)[0])
