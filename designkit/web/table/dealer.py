"""One game at the table: its record on disk, and the worker that runs its rules."""

import random
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from designkit.errors import DesignError
from designkit.simulation.pool import Pool, open_pool
from designkit.simulation.setup import Lineup
from designkit.simulation.table_records import BY_PEOPLE, LONGEST_PAUSE, Answer, TableRecord, save_record
from designkit.web.table import worker
from designkit.web.table.deal import Deal
from designkit.web.table.view.live_game import Viewer
from designkit.web.table.view.shapes import LogEntry, View

if TYPE_CHECKING:
    from designkit.bots.policy import Policy

FEINT = 0.6, 2.5  # the shortest and longest pause of a person who has no reaction, in the bots' paces
MOST_OFFERED = 60  # names that are stored of one question's options


class StaleMoveError(DesignError):
    """The question has been answered already, or taken back."""


class RulesWorker:
    """One process, which is started anew if the rules end it."""

    def __init__(self) -> None:
        self._stack = ExitStack()
        self._pool: Pool | None = None

    def run(self, task: Callable[..., worker.Update], *arguments: Any) -> worker.Update:
        try:
            return self.pool().run(task, *arguments)
        except DesignError as error:
            self.close()
            return worker.Update(error=error)

    def pool(self) -> Pool:
        self._pool = self._pool or self._stack.enter_context(open_pool(1))
        return self._pool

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
        self.is_revealed = False
        self.summary = ""  # the docstring of the rules
        self.undecided: dict[str, str] = {}  # attributes that the host has yet to show or hide
        self._advised: dict[int, str] = {}  # by seat: the last question that was put to the bot
        self._feint = random.uniform(*FEINT)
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
        self.summary, self.undecided, self.is_revealed = update.summary, update.undecided, False
        self._settle(update)

    def question_id(self, seat: int) -> str | None:
        """It counts the seat's own answers, since the number of the others' may be a secret."""
        made = sum(each.seat == seat for each in self.record.answers)
        return f"{self.record.name}.{self.record.taken_back}.{made}" if seat in self.waiting else None

    def _open_question(self, seat: int, question_id: str) -> worker.Waiting:
        if self.record.seats[seat - 1].bot or question_id != self.question_id(seat):
            raise StaleMoveError("That question is no longer open.")
        return self.waiting[seat]

    def advice(self, seat: int, question_id: str, policy: "Policy") -> int:
        """The option that the learner would pick."""
        asked = self._open_question(seat, question_id)
        self._advised[seat] = question_id
        return asked.indices.index(self._rules.pool().run(worker.advice, seat, policy))

    def answer(self, seat: int, question_id: str, option: int) -> None:
        asked = self._open_question(seat, question_id)
        if not 0 <= option < len(asked.indices):
            raise StaleMoveError("There is no such option.")
        offered = list(dict.fromkeys(name for names in asked.names for name in names))
        seconds = round(time.monotonic() - self._asked_when[seat], 2)
        made = Answer(seat, asked.indices[option], asked.text, asked.asked_at, "person", seconds)
        made.picked = asked.names[option]
        if len(asked.indices) == 1:
            made.by = "rules" if asked.is_feint else "forced"
        elif self._advised.get(seat) == question_id:
            made.by = "advised"
        elif len(offered) <= MOST_OFFERED:
            made.offered = offered
        self._settle(self._give(made))

    def bots_asked(self) -> dict[int, str]:
        return {seat: bot for seat in self.waiting if (bot := self.record.seats[seat - 1].bot)}

    def feint_due(self, pace: float) -> float | None:
        """When a person who has no reaction passes. Passing at once would tell the other people so."""
        seats = [seat for seat, asked in self.waiting.items() if asked.is_feint]
        return self._asked_when[seats[0]] + pace * self._feint if seats and not self.bots_asked() else None

    def end_feint(self) -> None:
        self._feint = random.uniform(*FEINT)
        self._settle(self._pass(*self.waiting))

    def _pass(self, seat: int) -> worker.Update:
        asked = self.waiting[seat]
        return self._give(Answer(seat, 0, asked.text, asked.asked_at, "rules"))

    def let_bots_answer(self, bots: Mapping[int, str]) -> None:
        lineup = None if self.lineup is self._lineup_sent else self.lineup
        self._lineup_sent = self.lineup
        self._settle(self._rules.run(worker.let_bots_answer, bots, lineup))

    def reveal(self) -> None:
        if not self.record.ending:
            raise DesignError("That game has not ended.")
        self.views = dict.fromkeys(self.views, self._rules.pool().run(worker.face_up_view))
        self.is_revealed = True

    def last_move(self) -> Answer | None:
        """The latest that a person made."""
        answers = [*self.record.answers, *self.record.held]
        return next((each for each in reversed(answers) if each.by in BY_PEOPLE), None)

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
        record.ending = None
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
        was_over = self.record.ending is not None
        self._note(update)
        is_alone = sum(not sitter.bot for sitter in self.record.seats) == 1
        while forced := [
            seat
            for seat, asked in self.waiting.items()
            if asked.only_pass and (is_alone or not asked.is_feint) and seat not in self.bots_asked()
        ]:
            self._note(self._pass(forced[0]))
        if not was_over:
            self.save()

    def _note(self, update: worker.Update) -> None:
        record, now = self.record, time.monotonic()
        if record.ending:  # a result stands, whatever other rules make of the same moves
            update = replace(update, answers=[], waiting={}, error=None, fitting=None, ending=record.ending)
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
