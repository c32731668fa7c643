"""One version of a game, read once: whatever happens to its files, a game in play keeps these cards."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from designkit.analysis.experiment import Experiment, prepare
from designkit.commands.shared.request import Request
from designkit.errors import DesignError, place
from designkit.options import Progress
from designkit.project import Project, pick_mode, pick_players
from designkit.project.kits import kit_spec
from designkit.project.translations import Words
from designkit.simulation.pool import open_pool
from designkit.simulation.setup import Lineup, make_setup, parse_bots
from designkit.simulation.table_records import TableRecord
from designkit.web.rulebook_pages import RulebookJob, RulebookPages
from designkit.web.table.card_snapshot import restore_snapshot, take_snapshot
from designkit.web.table.migration import migrate
from designkit.web.table.pictures import FacePictures
from designkit.web.table.view.presentation import presentation_of
from designkit.web.table.view.wording import Wording
from designkit.web.tasks import in_background

if TYPE_CHECKING:
    from designkit.bots.policy import Policy


class _NotTrained(Exception):
    """The cache has no learner for this game."""


def _refuse_training(stage: str, done: int, total: int) -> None:
    raise _NotTrained


@dataclass(frozen=True)
class TableSettings:
    request: Request
    people: int = 1
    seed: int | None = None  # None deals at random
    lang: str | None = None
    pace: float = 0.8  # seconds that a bot waits, for people to see the move before its own
    jobs: int | None = None
    replays_only: bool = False  # no game is dealt, and no table's links are taken
    run: str | None = None  # the code of the report whose games are replayed


class Deal:
    def __init__(
        self, settings: TableSettings, salt: str, record: TableRecord | None = None, run: str | None = None
    ) -> None:
        """With a record, the game is as it was dealt, and with a run as that report played it."""
        self._request, self._run, self._jobs = settings.request, run, settings.jobs
        project, plan, setup = settings.request.project(), settings.request.plan, None
        self.is_outdated = False  # the files have changed since
        if record:
            plan, self.players = replace(plan, mode=record.mode or None), record.players
            self.is_outdated = not _is_as_dealt(project, record)
            project = _restored(project, record)
        elif run:
            with open_pool(self._jobs) as pool:
                kept = settings.request.experiment(pool, None, run)
            project, setup, self.players = kept.project, kept.setup, kept.setup.players
        else:
            self.players = player_count(project, plan.mode, plan.players, settings.people)
        self.project, self.mode = project, pick_mode(project, plan.mode)
        self.snapshot = {} if run else take_snapshot(project, self.mode, self.players)
        self.plan = replace(plan, players=self.players)
        self._unchanged = None if plan.train_seed is None else settings.request.unchanged()
        self.setup = setup or make_setup(project, self.mode, self.players, is_stored=bool(record))
        if record:
            migrate(record, project.kit, self.setup)
        self.bots = parse_bots(",".join(plan.bots.split(",")[: self.players if record else None]), self.setup)
        self.pictures = pictures = FacePictures(project, settings.lang, salt)
        names = [pictures.cards[key]["name"] for key in pictures.keys]
        words = Words(project, settings.lang or project.languages[0])
        presentation = presentation_of(project, self.mode, self.setup.options)
        self.wording = Wording(self.setup, pictures.keys, names, pictures.backs, words, presentation)
        self._adviser: Policy | None = None
        self._finding_adviser = threading.Lock()
        self.rulebook, request = RulebookPages(), settings.request
        self.rulebook_job = RulebookJob(request.game, request.reading, project, settings.lang, "a5", 1200)
        self.closed = threading.Event()
        self._preparing: threading.Thread | None = None

    def unknown_shown(self) -> list[str]:
        """The names under `show` that the rules do not have."""
        known = {"score", "hand", "deck", "discard", *kit_spec(self.project.kit).table.get("show", ())}
        known.update(*(script.words for script in self.setup.rules.values()))
        return [name for name in self.project.table.get("show", ()) if name.partition(" ")[0] not in known]

    def lineup(self, progress: Progress | None = None, is_quick: bool = False) -> Lineup:
        """The bots, which may first have to train. The same as a playtest's with these flags."""
        if not Lineup(self.bots).learns:
            return Lineup(self.bots)
        with self._experiment(progress, is_quick) as experiment:
            return experiment.lineup()

    def policy(self, progress: Progress | None = None, is_quick: bool = False) -> "Policy":
        with self._experiment(progress, is_quick) as experiment:
            return experiment.policy()

    @contextmanager
    def _experiment(self, progress: Progress | None, is_quick: bool) -> Iterator[Experiment]:
        def report(stage: str, done: int, total: int) -> None:
            if self.closed.is_set():
                raise DesignError("This game is over.")
            if progress:
                progress(stage, done, total)

        plan = replace(self.plan, bots=",".join(self.bots), effort="quick" if is_quick else self.plan.effort)
        with open_pool(self._jobs) as pool:
            if self._run:
                yield replace(self._request, plan=plan).experiment(pool, report, self._run)
            else:
                yield replace(prepare(self.project, plan, pool, report, self._unchanged), setup=self.setup)

    def best_known_policy(self) -> "Policy":
        """That of the flags if it has been trained before, and else a quick one."""
        with self._finding_adviser:
            try:
                self._adviser = self._adviser or self.policy(_refuse_training)
            except _NotTrained:
                self._adviser = self.policy(is_quick=True)
            return self._adviser

    def lineups(self, progress: Progress) -> Iterator[Lineup]:
        """People should not wait minutes for bots, so a quick learner plays until the full one is ready."""
        try:
            yield self.lineup(_refuse_training)
        except _NotTrained:
            yield self.lineup(progress, is_quick=True)
            if self.plan.effort != "quick" and self.plan.train is None:
                self._jobs = self._jobs or max(1, (os.cpu_count() or 1) - 1)  # one core is kept for the game
                yield self.lineup()

    def prepare_pictures(self) -> None:
        self._preparing = in_background(lambda: self.pictures.prepare(self.closed))

    def close(self) -> None:
        self.closed.set()
        self.rulebook.stop()
        if self._preparing:  # a picture that is still being drawn would fail as the program ends
            self._preparing.join()


def player_count(project: Project, mode_name: str | None, players: int | None, people: int) -> int:
    mode, where = pick_mode(project, mode_name), place(project.settings_path or project.folder)
    count = pick_players(mode, players, where)
    return pick_players(mode, people, where) if players is None and people > count else count


def _is_as_dealt(project: Project, record: TableRecord) -> bool:
    with suppress(DesignError):
        now = take_snapshot(project, pick_mode(project, record.mode or None), record.players)
        return all(now.get(key) == value for key, value in record.cards.items())
    return False


def _restored(project: Project, record: TableRecord) -> Project:
    try:
        return restore_snapshot(project, record.mode, record.players, record.cards)
    except (KeyError, TypeError, ValueError, AttributeError):
        cause = "The cards that this game was dealt with cannot be read."
        raise DesignError(
            cause, f"playtests/{record.name}.json", "Move the file out of that folder."
        ) from None
