"""One game at the table: its record on disk, and the worker that runs its rules."""

import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from designkit.errors import DesignError
from designkit.simulation.pool import Pool, open_pool
from designkit.simulation.setup import Lineup
from designkit.simulation.table_records import LONGEST_PAUSE, Answer, TableRecord, save_record
from designkit.web.table import worker
from designkit.web.table.deal import Deal
from designkit.web.table.view.live_game import Viewer
from designkit.web.table.view.shapes import LogEntry, View

MOST_OFFERED = 60  # names that are stored of one question's options


class StaleMoveError(DesignError):
    """The question has been answered already, or taken back."""


class RulesWorker:
    """One process, which is started anew if the rules end it."""

    def __init__(self) -> None:
        self._stack = ExitStack()
        self._pool: Pool | None = None

    def run(self, task: Callable[..., worker.Update], *arguments: Any) -> worker.Update:
        self._pool = self._pool or self._stack.enter_context(open_pool(1))
        try:
            return self._pool.run(task, *arguments)
        except DesignError as error:
            self.close()
            return worker.Update(error=error)

    def close(self) -> None:
        self._pool = None
        self._stack.close()


class Dealer:
    """Its methods are called one at a time. Each saves the record before anyone sees the result."""

    def __init__(self, deal: Deal, record: TableRecord, folder: Path, rules: RulesWorker) -> None:
        self.deal, self.record, self.folder, self._rules = deal, record, folder, rules
        self.waiting: dict[int, worker.Waiting] = {}
        self.views: dict[Viewer, View] = {}
        self.new_entries: dict[Viewer, list[LogEntry]] = {}
        self.error: DesignError | None = None
        self.save_error: DesignError | None = None
        self.summary = ""  # the docstring of the rules
        self._fitting: int | None = None
        self._asked_when: dict[int, float] = {}
        self._last_move = time.monotonic()
        self.lineup: Lineup | None = None  # until the bots are trained
        self._lineup_sent: Lineup | None = None

    def rebuild(self) -> None:
        record, self._lineup_sent, self.waiting, self.new_entries = self.record, None, {}, {}
        people = [seat for seat, sitter in enumerate(record.seats, 1) if sitter.has_link]
        update = self._rules.run(
            worker.rebuild, self.deal.wording, record.seed, record.answers, record.held, people
        )
        self.summary = update.summary
        self._settle(update)

    def question_id(self, seat: int) -> str | None:
        waiting = self.waiting.get(seat)
        return f"{self.record.name}.{self.record.taken_back}.{waiting.asked_at}" if waiting else None

    def answer(self, seat: int, question_id: str, option: int) -> None:
        if self.record.seats[seat - 1].bot or question_id != self.question_id(seat):
            raise StaleMoveError("That question is no longer open.")
        asked = self.waiting[seat]
        if not 0 <= option < len(asked.indices):
            raise StaleMoveError("There is no such option.")
        offered = list(dict.fromkeys(name for names in asked.names for name in names))
        seconds = round(time.monotonic() - self._asked_when[seat], 2)
        made = Answer(seat, asked.indices[option], asked.text, asked.asked_at, "person", seconds)
        made.picked = asked.names[option]
        if len(asked.indices) == 1:
            made.by = "forced"
        elif len(offered) <= MOST_OFFERED:
            made.offered = offered
        self._settle(self._give(made))

    def bots_asked(self) -> dict[int, str]:
        return {seat: bot for seat in self.waiting if (bot := self.record.seats[seat - 1].bot)}

    def let_bots_answer(self, bots: Mapping[int, str]) -> None:
        lineup = None if self.lineup is self._lineup_sent else self.lineup
        self._lineup_sent = self.lineup
        self._settle(self._rules.run(worker.let_bots_answer, bots, lineup))

    def last_move(self) -> Answer | None:
        """The latest that a person made."""
        answers = [*self.record.answers, *self.record.held]
        return next((each for each in reversed(answers) if each.by in ("person", "forced")), None)

    def take_back(self) -> None:
        """Go back to before a person's last move. A secret choice that all have seen is made again by all."""
        record, last = self.record, self.last_move()
        if self._fitting is not None:
            fitting = (
                record.answers[self._fitting].asked_at
                if self._fitting < len(record.answers)
                else self._fitting
            )
            record.answers, record.held = record.answers[:fitting], []
        elif last is None:
            raise DesignError("Nobody has moved yet.")
        elif last in record.held and not self.error:
            record.held.remove(last)
        else:
            record.answers, record.held = record.answers[: last.asked_at], []
        record.taken_back += 1
        self.rebuild()

    @property
    def can_take_back(self) -> bool:
        return self._fitting is not None or self.last_move() is not None

    def start_clock(self, seat: int) -> None:
        """Time spent before opening the link is not time spent thinking."""
        self._asked_when[seat] = time.monotonic()
        if not self.last_move():
            self._last_move = time.monotonic()

    def save(self) -> None:
        try:
            save_record(self.folder, self.record)
            self.save_error = None
        except DesignError as error:
            self.save_error = error

    def _give(self, made: Answer) -> worker.Update:
        self.record.held.append(made)
        return self._rules.run(worker.answer, made.seat, made.index)

    def _settle(self, update: worker.Update) -> None:
        """Note what has happened, and pass for the people who can do nothing else."""
        self._note(update)
        while forced := [
            s for s, asked in self.waiting.items() if asked.only_pass and s not in self.bots_asked()
        ]:
            asked = self.waiting[forced[0]]
            self._note(self._give(Answer(forced[0], 0, asked.text, asked.asked_at, "rules")))
        self.save()

    def _note(self, update: worker.Update) -> None:
        record, now = self.record, time.monotonic()
        asked_at = next((asked.asked_at for asked in self.waiting.values()), len(record.answers))
        for seat, index, text in update.answers:
            made = next((each for each in record.held if each.seat == seat), None)
            if made:
                record.held.remove(made)
            record.answers.append(made or Answer(seat, index, text, asked_at, "bot"))
        if update.answers:
            record.seconds = round(record.seconds + min(now - self._last_move, LONGEST_PAUSE), 2)
            self._last_move = now
        for seat, asked in update.waiting.items():
            if seat not in self.waiting or self.waiting[seat].asked_at != asked.asked_at:
                self._asked_when[seat] = now
        for viewer, entries in update.entries.items():
            self.new_entries.setdefault(viewer, []).extend(entries)
        self.waiting, self.error, self._fitting = update.waiting, update.error, update.fitting
        self.views = update.views or {
            viewer: {**view, "prompt": None, "asked": []} for viewer, view in self.views.items()
        }
        record.ending = update.ending
