"""The table: one game after another, the bots' turns, and what each link is told."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from typing import Any

from designkit.errors import DesignError, place
from designkit.project import setting_place
from designkit.simulation.setup import Lineup
from designkit.simulation.table_records import Feedback, TableRecord, load_record, record_path, save_record
from designkit.web.error_state import error_state
from designkit.web.machine_secret import machine_secret
from designkit.web.table import sittings
from designkit.web.table.access import Access, Tokens
from designkit.web.table.deal import Deal, TableSettings
from designkit.web.table.dealer import Dealer, RulesWorker
from designkit.web.table.news import Shared, TableNews, game_state, seat_states
from designkit.web.table.replays import Replays
from designkit.web.table.view.presentation import save_shown
from designkit.web.table.view.shapes import LogEntry
from designkit.web.tasks import in_background

SAME_BOT_SHARE = 0.7  # of the pace, for a bot that goes on with its own turn
READING_PACES = 0.3  # for each word that the rules say


class TableSession:
    def __init__(self, settings: TableSettings) -> None:
        """A fault in the flags or the files raises. One in the running rules is shown to the host."""
        self.settings, self.pace = settings, settings.pace
        self.news = TableNews()
        self._secret = machine_secret()
        self._lock = threading.Condition()  # held while the game changes
        self._starting = threading.Lock()
        self._stack = ExitStack()
        self._rules = RulesWorker()
        self._closed = self._has_guests = False
        self._bots_due = 0.0
        self._learned: float | None = None  # the share of their training that the bots have done
        self._earlier: dict[str, Deal] = {}  # the games played here, by name, for comments that come late
        self._host_looked: set[int] = set()
        self._take_backs = 0
        self._shown: Sequence[str] | None = None  # the host's answer, if it could not be saved
        sitting = sittings.sit_down(settings, self._stack)
        self._folder, self._flags, self._notes = sitting.folder, sitting.flags, sitting.notes
        self.tokens = Tokens(self._secret, sitting.table, settings.people)
        self.replays = Replays(settings, sitting.folder)
        salt, record = self._salt(sitting.table), sitting.resumed
        try:
            deal = Deal(settings, salt, record)
        except DesignError as error:
            if not record:
                raise
            deal, path, record = Deal(settings, salt), record_path(sitting.folder, record.name), None
            self._notes.append(f"The game in {place(path)} cannot go on, so this is a new one. {error.cause}")
        record = record or sittings.new_record(settings, deal, sitting.table, sitting.flags, sitting.unused)
        self.is_resumed = record is sitting.resumed and not record.ending
        self._seat(deal, record)

    def _salt(self, table: str) -> str:
        return self._secret.hex() + table

    def start(self) -> None:
        """Deal, and let the bots begin. Until then only replays are served."""
        if self.settings.replays_only:
            raise DesignError("This page only shows replays.")
        if self._starting.acquire(blocking=False):
            if not self.dealer.record.ending:
                self.dealer.save()
            in_background(self._run)

    def close(self) -> None:
        self._closed = True
        self.news.close()
        self.dealer.deal.close()
        self._rules.close()
        self._stack.close()

    # What a seat may do.

    def arrive(self) -> None:
        """Bots wait until somebody is there to see them."""
        if not self._has_guests:
            with self._lock:
                self._has_guests, self._bots_due = True, time.monotonic() + self.pace
                self._lock.notify()

    def join(self, seat: int, name: str) -> None:
        with self._changing():
            sitter = self.dealer.record.seats[seat - 1]
            if not sitter.joined:
                self.dealer.start_clock(seat)
            sitter.name, sitter.joined = name, True
            self.dealer.save()

    def move(self, seat: int, question_id: str, option: int) -> None:
        with self._changing():
            self.dealer.answer(seat, question_id, option)
            self.dealer.record.seats[seat - 1].joined = True

    def advice(self, seat: int, question_id: str) -> int:
        """What the learner would pick. It may first have to train."""
        dealer = self.dealer
        policy = (dealer.lineup and dealer.lineup.policy) or dealer.deal.best_known_policy()
        with self._lock:
            return self.dealer.advice(seat, question_id, policy)

    def finished_game(self, name: str) -> tuple[Deal, TableRecord]:
        """One that has ended at this table, even before a restart."""
        deal, record = self.dealer.deal, self.dealer.record
        table = record.table
        if name != record.name and name in {path.stem for path in self._folder.glob("*.json")}:
            record = load_record(record_path(self._folder, name))
        if (record.name, record.table) != (name, table) or not record.ending:
            raise DesignError("That game has not ended.")
        if record is not self.dealer.record:
            deal = self._earlier[name] = self._earlier.get(name) or Deal(
                self.settings, self._salt(table), record
            )
        return deal, record

    def give_feedback(self, name: str, feedback: Feedback) -> None:
        with self._changing():
            _, record = self.finished_game(name)
            if earlier := next((each for each in record.feedback if each.seat == feedback.seat), None):
                earlier.add(feedback)
            else:
                record.feedback.append(feedback)
            save_record(self._folder, record)

    def image(self, key: str, size: str) -> bytes | None:
        deals = (self.dealer.deal, *reversed(self._earlier.values()))
        return next(filter(None, (deal.pictures.image(key, size) for deal in deals)), None)

    # What only the host may do. `game_id` is what their page showed, so that a double tap acts once.

    def hand_over(self, seat: int, to_bot: bool) -> None:
        with self._changing():
            sitter = self.dealer.record.seats[seat - 1]
            if not sitter.has_link:
                raise DesignError("Only a bot can sit there.")
            sitter.bot = self.dealer.deal.bots[-1] if to_bot else ""
            self.dealer.start_clock(seat)
            self.dealer.save()

    def take_back(self, game_id: str) -> None:
        with self._changing(game_id):
            dealer = self.dealer
            if dealer.record.ending and dealer.can_take_back:
                self._earlier[dealer.record.name] = dealer.deal
                dealer.record = sittings.branch(dealer.record)
            dealer.take_back()
            self._take_backs += 1
            self.news.forget_log()

    def reveal(self, game_id: str) -> None:
        """Show everybody the cards and roles of a game that has ended."""
        with self._changing(game_id):
            self.dealer.reveal()

    def show(self, names: Sequence[str]) -> None:
        """The host's answer to which attributes everybody sees."""
        with self._changing():
            if not self.dealer.undecided:
                return
            self._shown = [name for name in self.dealer.undecided if name in names]
            self._show_as_answered(self.dealer.deal)
            try:
                save_shown(self.settings.request.project(), self._shown)
                self._shown = None
            except DesignError as error:
                self._notes.append(f"Your answer holds until this table closes, but is not saved. {error}")
            self.dealer.rebuild()
            self.news.forget_log()

    def _show_as_answered(self, deal: Deal) -> None:
        was = deal.wording.presentation
        if self._shown is not None and not was.is_decided:
            show = {**was.show, **dict.fromkeys(self._shown, "")}
            now = replace(was, show=show, own_shown=self._shown, is_decided=True)
            deal.wording = replace(deal.wording, presentation=now)

    def try_again(self, game_id: str) -> None:
        """Read the rules again, and go on with the same cards."""
        with self._changing(game_id):
            self._take_todays_rules()

    def _take_todays_rules(self) -> None:
        record = self.dealer.record
        cards = {key: value for key, value in record.cards.items() if key != "rules"}
        deal = Deal(self.settings, self._salt(record.table), replace(record, cards=cards))
        record.cards = deal.snapshot
        self._replace_game(deal, record)

    def rematch(self, game_id: str) -> None:
        with self._changing(game_id):
            last, settings = self.dealer.record, self.settings
            deal = Deal(settings, self._salt(last.table))
            self._host_looked = set()
            if last.ending:
                self._earlier[last.name] = self.dealer.deal
            self._replace_game(deal, sittings.next_record(settings, deal, last, self._flags))

    def set_pace(self, seconds: float) -> None:
        with self._changing():
            self.pace, self._bots_due = seconds, 0

    # Inside.

    @contextmanager
    def _changing(self, game_id: str | None = None) -> Iterator[None]:
        with self._lock:
            if game_id not in (None, self._game_id()):
                raise DesignError("The game has moved on since this page showed it.")
            yield
            self._publish()
            self._lock.notify()

    def _game_id(self) -> str:
        record = self.dealer.record
        return f"{record.name}.{record.taken_back}"

    def _seat(self, deal: Deal, record: TableRecord) -> None:
        self._show_as_answered(deal)
        if deal.is_outdated and deal.snapshot["rules"] == record.cards.get("rules", deal.snapshot["rules"]):
            self._notes.append(
                "The game’s files have changed since this game was dealt. A new game will use them."
            )
        elif record.setup_key != deal.setup.key and not record.ending:
            self._notes.append("The rules have changed since this game began. It goes on under the new ones.")
        self._notes += [f"A card is shown as text. {error}" for error in deal.pictures.problems[:1]]
        if unknown := ", ".join(deal.unknown_shown()):
            where = setting_place(deal.project, "table", "show")
            self._notes.append(f"{where}: The rules keep nothing called {unknown}. Check the spelling.")
        sittings.seat_bots(record, deal)
        self.dealer = Dealer(deal, record, self._folder, self._rules)
        self._learned = None

    def _replace_game(self, deal: Deal, record: TableRecord) -> None:
        self.dealer.deal.close()
        self._notes = []
        self._seat(deal, record)
        self._begin()

    def _begin(self) -> None:
        deal = self.dealer.deal
        self.dealer.rebuild()
        self.news.forget_log()
        deal.prepare_pictures()

    def _run(self) -> None:
        """The bots' thread."""
        with self._lock, suppress(RuntimeError):  # the program is ending, and no task can be started
            self._begin()
            if self.dealer.error and self.dealer.deal.is_outdated:  # the fault may have been mended since
                with suppress(DesignError):
                    self._take_todays_rules()
            self._publish()
            while not self._closed:
                self._lock.wait(self._move_bots())

    def _move_bots(self) -> float | None:
        """Returns the seconds until there is more to do."""
        dealer = self.dealer
        if (due := dealer.feint_due(self.pace)) is not None:
            if due > time.monotonic():
                return due - time.monotonic()
            dealer.end_feint()
            self._publish()
            return 0.001
        if dealer.lineup is None:
            if self._learned is None and any(each.bot for each in dealer.record.seats):
                self._learned = 0.0
                in_background(lambda: self._train(dealer))
            return None
        if not (self._has_guests and (bots := dealer.bots_asked())):
            return None
        if (wait := self._bots_due - time.monotonic()) > 0 and len(bots) == len(dealer.waiting):
            return wait
        dealer.let_bots_answer(bots)
        self._publish(SAME_BOT_SHARE if dealer.bots_asked() == bots else 1)
        return 0.001

    def _train(self, dealer: Dealer) -> None:
        def progress(stage: str, done: int, total: int) -> None:
            with self._changing():
                if self.dealer is dealer:
                    self._learned = max(0.01, round(done / max(total, 1), 2))

        def seat(lineup: Lineup, note: str = "") -> None:
            with self._changing():
                if self.dealer is dealer:
                    dealer.lineup, self._learned = lineup, None
                    self._notes += filter(None, [note])

        with suppress(RuntimeError):  # the program is ending
            try:
                for lineup in dealer.deal.lineups(progress):
                    seat(lineup)
            except DesignError as error:
                if dealer.lineup is None:
                    seat(
                        Lineup(("random",)), f"The bots play at random, since their training failed. {error}"
                    )

    def _publish(self, share_of_pace: float = 1) -> None:
        dealer, record = self.dealer, self.dealer.record
        entries, dealer.new_entries = dealer.new_entries, {}
        if shown := entries.get(0):
            self._bots_due = time.monotonic() + self.pace * _paces_to_follow(shown, share_of_pace)
        notes = [
            *self._notes,
            *([f"This game is not being saved. {dealer.save_error}"] if dealer.save_error else []),
        ]
        ending = dict(vars(record.ending)) if record.ending else None
        if ending:
            ending["reason"] = dealer.deal.wording.word(ending["reason"])
        shared: Shared = {
            "game": game_state(dealer.deal, record.name, dealer.summary),
            "seats": seat_states(record.seats, dealer.deal.wording.words),
            "ending": ending,
            "is_revealed": dealer.is_revealed,
            "paused": dealer.error is not None,
            "learned": self._learned or None,
            "heard_from": [each.seat for each in record.feedback],
            "host_looked": sorted(self._host_looked),
            "take_backs": self._take_backs,
        }
        host: dict[str, Any] = {
            "game_id": self._game_id(),
            "error": dealer.error and error_state(dealer.error),
            "notes": notes,
            "can_take_back": dealer.can_take_back,
            "undecided": dealer.undecided,
            "pace": self.pace,
        }
        questions = {
            seat: dealer.question_id(seat) for seat in dealer.waiting if not record.seats[seat - 1].bot
        }
        self.news.post(shared, host, dealer.views, questions, entries, dealer.deal.pictures.cards)

    def state(self, access: Access, after: str, seconds: float) -> dict[str, Any] | None:
        self.start()
        self.arrive()
        if (
            access.is_host
            and access.seat
            and access.seat not in self._host_looked
            and self.settings.people > 1
        ):
            with self._lock:
                self._host_looked.add(access.seat)
                if self.dealer.views:
                    self._publish()
        return self.news.since(access, after, seconds)


def _paces_to_follow(entries: Sequence[LogEntry], share: float) -> float:
    """How long people need to see these moves, and to read what the rules said."""
    flights = sum(len(entry["flights"]) for entry in entries)
    lines = [line for entry in entries for line in zip(entry["lines"], entry["kinds"], strict=True)]
    said = [part["text"] for line, kind in lines if kind == "said" for part in line]
    reading = READING_PACES * min(len(" ".join(said).split()), 20)
    return share * (2.2 if flights > 3 else 1 if flights else 0.6) + reading
