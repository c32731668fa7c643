"""One game being previewed: its files, the draft over them, and the choices made on the page."""

import threading
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from designkit.errors import DesignError
from designkit.printing.settings import read_print_settings
from designkit.project import Change, Project, Reading, apply_changes, load, parse_count, parse_set, save_game
from designkit.project.option_scope import modes_sharing
from designkit.project.workspace import SETTINGS
from designkit.simulation.restating import with_text_changes
from designkit.web.error_state import ErrorState, error_state
from designkit.web.preview import parts
from designkit.web.preview.background.jobs import PlaytestJob
from designkit.web.preview.background.live_playtests import Playtests
from designkit.web.preview.background.table_process import TableJob, TableProcess
from designkit.web.preview.draft.draft_file import DraftFile
from designkit.web.preview.draft.edits import Action, UnsavedChanges
from designkit.web.preview.draft.fields import apply_draft, kit_refusal, row_and_header
from designkit.web.preview.gallery import Gallery
from designkit.web.preview.menus import Menus
from designkit.web.preview.settings_actions import ACTIONS, outdated_page, save_choice
from designkit.web.preview.state import DraftState, PageState, StateStore
from designkit.web.preview.watching import FileWatcher
from designkit.web.rulebook_pages import RulebookJob, RulebookPages

WATCH_SECONDS = 0.08
SETTLE_SECONDS = 0.04  # for a spreadsheet to finish writing


class PreviewSession:
    """`run` has a thread to itself, and does the slow work. Requests only change state, and wake it."""

    def __init__(self, game: str, reading: Reading) -> None:
        self.game, self.reading = game, reading
        self.store = StateStore()
        self.gallery = Gallery()
        self.rulebook = RulebookPages(lambda state: self.store.post({"rulebook": state}))
        self._playtests = Playtests(self.store)
        self._table, self._replays = TableProcess(), TableProcess()
        self._watcher = FileWatcher()
        self._menus = Menus()
        self._lock = threading.RLock()
        self._outdated = threading.Event()
        self._closed = False
        self._saved: Project | None = None  # as last read without an error
        self._read_error: ErrorState | None = None
        self._retry_at = 0.0
        self._rules_digest = ""
        self._drawn: object = None
        self.saves = 0
        self._rulebook_tabs: set[str] = set()
        self._saved_notice = ""
        self._refusal: ErrorState | None = None
        self._storage_note = ""
        self._draft, self._draft_file = UnsavedChanges(), DraftFile(game)

    def run(self) -> None:
        poll_at = 0.0
        while not self._closed:
            try:
                if (started := time.monotonic()) >= poll_at:
                    if changed := self._watcher.changed():
                        time.sleep(SETTLE_SECONDS)
                        self._watcher.changed()
                    spent = time.monotonic() - started - SETTLE_SECONDS * changed
                    poll_at = started + max(WATCH_SECONDS, 5 * spent)
                    if changed or started >= self._retry_at or self._has_new_draft():
                        self.read()
                if not self.work():
                    self._outdated.wait(WATCH_SECONDS)
            except Exception as error:  # whatever goes wrong, the page stays up
                self.gallery.waiting.clear()
                self.store.post({"error": error_state(error), "drawing": 0})

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self.store.feed.close()
            for work in (self._playtests, self.rulebook, self._table, self._replays):
                work.stop()

    def read(self) -> None:
        """Read the game's files again. If they have an error, the last good version stays on the page."""
        started = time.monotonic()
        with self._lock:
            try:
                project = load(self.game, self.reading)
                self._watcher.add_game(project)
                self._rules_digest = self._watcher.add_rules(project, self._playtests.playing)
                read_print_settings(project)
            except Exception as error:
                # We may not know which file to watch, so try again, without keeping a core busy.
                self._retry_at = started + max(1, 10 * (time.monotonic() - started))
                self._read_error = error_state(error)
                self.store.post({"error": self._read_error})
                return
            edited = not self._saved or self._read_error or _digests(project) != _digests(self._saved)
            self._saved, self._read_error, self._retry_at = project, None, float("inf")
            self.reading = replace(self.reading, refresh=False)
            self._menus.follow(project)
            self._draft_file.place_beside(project)
            self._load_draft()
            self._draft.follow(project)
            if edited:
                self._saved_notice = ""
                self._refusal = self._refusal and self._workbook_cells(project)
                self._store_draft()
            self._show(project, {"cards": parts.card_states(self._draft)})

    def work(self) -> bool:
        """Start whatever is out of date, and draw a few cards. Returns whether any were drawn."""
        if self._outdated.is_set():
            self._outdated.clear()
            self._refresh()
        if not self.gallery.waiting or (sides := self.gallery.draw_some()) is None:
            return False
        self._watcher.add(self.gallery.files)
        sheets, paper_warnings = self.gallery.sheets()
        news: PageState = {
            "sides": sides,
            "drawing": len(self.gallery.waiting),
            "sheets": sheets,
            "error": self._read_error or self.gallery.error,
        }
        if self._saved and not self.gallery.waiting:
            news["warnings"] = [*self._saved.warnings, *self.gallery.warnings, *paper_warnings]
        self.store.post(news)
        return True

    def act(self, action: str, body: Mapping[str, object]) -> None:
        """Do what a control on the page asks."""
        with self._lock:
            if action == "rulebook":
                tabs = self._rulebook_tabs
                (tabs.add if body.get("open") else tabs.discard)(str(body.get("tab")))
                self._outdated.set()
                return
            if action == "tune":
                (self._playtests.tune if body.get("on") else self._playtests.tuning.stop)()
                return
            if self._has_new_draft():
                self.read()
            if action == "choose":
                self._menus.wanted[str(body.get("menu"))] = str(body.get("value"))
                self._menus.follow(self._project)
            else:
                self._saved_notice = self._storage_note = ""
                try:
                    self._edit(action, body)
                finally:
                    self._store_draft()
            self._show(self._project, {})

    @property
    def _project(self) -> Project:
        if not self._saved:
            raise DesignError("The game has not been read yet.", remedy="Mend the error first.")
        return self._saved

    def _read_for_saving(self) -> Project:
        self.read()
        if self._read_error:
            raise DesignError("This is not saved, as a file has an error.", remedy="Mend that first.")
        return self._project

    def table_link(self, origin: str, finding: int | None = None) -> str:
        """To a game of the saved files against bots, or to the replay that shows a finding."""
        with self._lock:
            job, lang = self._playtest_job(self._project), self._menus.chosen("lang")
        if finding is None:
            return self._table.link(TableJob(job, lang, origin))
        job, found = self._playtests.finding(finding)
        return self._replays.link(TableJob(job, lang, origin, found["bots"], found["game"]))

    def _playtest_job(self, saved: Project) -> PlaytestJob:
        menus = self._menus
        return PlaytestJob(
            self.game,
            self.reading,
            saved,
            (),
            menus.mode.name,
            menus.players,
            menus.chosen("bots"),
            menus.chosen("effort"),
        )

    def _edit(self, action: str, body: Mapping[str, object]) -> None:
        draft = self._draft
        match action, body:
            case "save", _:
                self._save()
                return
            case _ if action in ACTIONS:
                if undoing := self._save_choice({**body, "do": action}):
                    self._draft.remember(undoing)
            case "count", {"id": str(card), "by": int(step)} if self._is_shown(card, body):
                self._set(card, max(0, draft.value(card) + step))
            case "assign", {"id": str(card), "held": str(key)} if (
                self._is_shown(card, body) and key in draft.held and draft.held[key].edit.kind == "count"
            ):
                draft.assign(key, card)
            case "option", {"id": str(key), "value": str(text)} if (
                key in draft.fields and draft.fields[key].kind == "option"
            ):
                is_word = isinstance(draft.fields[key].value, str)
                values = (text,) if is_word else parse_set(f"option={text}").values
                self._set(key, values[0] if len(values) == 1 else text)
            case "adopt", {"kind": str(kind), "label": str(label)}:
                self._adopt(parse_count(label) if kind == "count" else parse_set(label))
            case "adopt-tuned", _:
                self._adopt(*self._playtests.tuning.changes())
                self._playtests.tuning.stop()
            case "undo", _:
                if draft.history and isinstance(draft.history[-1], list):
                    self._read_for_saving()  # so that a broken file does not use up the step
                for each in self._draft.undo():
                    self._save_choice(each)
            case "restore", {"ids": list(keys)}:
                draft.restore(list(map(str, keys)))
            case "discard", {"ids": list(keys)}:
                draft.discard(list(map(str, keys)))
            case "discard", _:
                draft.discard()
            case _:
                raise outdated_page()
        self._refusal = self._refusal and self._workbook_cells(self._project)

    def _is_shown(self, card: str, body: Mapping[str, object]) -> bool:
        """Whether the card still has the cells that the page showed."""
        return card in self._draft.cards and body.get("seen") in (None, parts.fingerprint(self._draft, card))

    def _set(self, key: str, value: Any) -> None:
        fields = self._draft.fields
        fields[key].check(self._project, value)
        apply_draft(self._project, fields, self._draft.changes | {key: value})  # refuses as --count would
        self._draft.set(key, value)

    def _adopt(self, *changes: Change) -> None:
        """Changes that were tried in this mode, and with them any text that repeats a number."""
        draft, mode = self._draft, self._menus.mode
        drafted = apply_draft(self._project, draft.fields, draft.changes)
        made = with_text_changes(drafted, changes, mode.name or None)
        wanted = apply_changes(drafted, [change for change in made if change.kind != "option"])
        for change in (change for change in made if change.kind == "option"):
            for each in modes_sharing(drafted, mode, change.target.partition(".")[0]):
                wanted = apply_changes(wanted, [change], each.name or None)
        draft.adopt(self._project, drafted, wanted)

    def _save_choice(self, action: Mapping[str, object]) -> list[Action]:
        project = self._read_for_saving()
        self.reading, undoing = save_choice(project, self.reading, action)
        self.read()
        self._saved_notice = f"Saved {SETTINGS}."
        return undoing

    def _save(self) -> None:
        try:
            project, changes = self._read_for_saving(), self._draft.changes
            drafted = apply_draft(project, self._draft.fields, changes)
            table = self._menus.chosen("mode"), self._menus.players
            has_options = any(self._draft.fields[key].kind == "option" for key in changes)
            if has_options and (refusal := kit_refusal(drafted, *table)) and not kit_refusal(project, *table):
                raise refusal
            written = save_game(project, drafted)
        except DesignError as error:
            self._refusal = error_state(error)
            return
        self._refusal = None
        self._draft.mark_saved(list(changes))
        self.read()
        if written:
            self._saved_notice = f"Saved {' and '.join(path.name for path in written)}."

    def _workbook_cells(self, project: Project) -> ErrorState | None:
        """The cells that are still to be changed by hand. Asking to write them is refused with their list."""
        by_hand = {each.id for each in project.lists if each.origin.sheet is not None or each.origin.address}
        cards = self._draft.cards
        cells = {
            key: value
            for key, value in self._draft.changes.items()
            if (card := cards.get(row_and_header(key)[0])) and card.list_id in by_hand
        }
        try:
            if cells:
                save_game(project, apply_draft(project, self._draft.fields, cells))
        except DesignError as error:
            return error_state(error)
        return None

    def _has_new_draft(self) -> bool:
        """Whether another preview of this game has changed it."""
        return not self._read_error and self._draft_file.has_news()

    def _load_draft(self) -> None:
        try:
            if self._draft_file.has_news():
                self._draft = self._draft_file.read()
        except DesignError as error:
            self._storage_note = f"The last draft could not be opened. {error.place}: {error.cause}"

    def _store_draft(self) -> None:
        try:
            if self._saved:
                self._draft_file.write(self._draft)
        except DesignError as error:
            self._storage_note = f"The draft will not outlast a restart. {error}"

    def _show(self, project: Project, more: PageState) -> None:
        notes = [self._storage_note, *parts.draft_notes(project, self._draft, self._menus)]
        draft: DraftState = {
            "changes": parts.change_states(self._draft),
            "options": parts.option_states(project, self._draft, self._menus),
            "held": parts.held_states(self._draft),
            "notes": list(filter(None, notes)),
            "can_undo": bool(self._draft.history),
            "saved": self._saved_notice,
            "refusal": self._refusal,
        }
        self.store.post({"game": parts.game_state(project, self._menus), "draft": draft, **more})
        self._outdated.set()

    def _refresh(self) -> None:
        with self._lock:
            if self._closed or not (saved := self._saved):
                return
            menus, fields, changes = self._menus, self._draft.fields, self._draft.changes
            project = apply_draft(saved, fields, changes)
            ids, lang = list(self._draft.cards), menus.chosen("lang")
            played = tuple(
                fields[key].change(value)
                for key, value in changes.items()
                if fields[key].kind != "option" or menus.mode.name in fields[key].modes
            )
            job = self._playtest_job(saved)
            self._playtests.follow(
                job, replace(job, project=project, changes=played), self._rules_digest, ids
            )
            self.saves = self._watcher.changes
            self.store.post({"saves": self.saves})
            if self._rulebook_tabs:
                self.rulebook.follow(self._watcher.changes, RulebookJob(self.game, self.reading, saved, lang))
            else:
                self.rulebook.stop()
            settings = read_print_settings(project, lang=lang)
        if (subject := (saved, settings, changes, self._rules_digest)) != self._drawn:
            self._drawn = subject
            self.gallery.begin(project, ids, settings)


def _digests(project: Project) -> list[str]:
    return [project.settings_digest, *(cards.origin.digest for cards in project.lists)]
