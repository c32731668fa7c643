"""One game, live: its files, the draft over them, and the designer's choices on the page."""

import threading
import time
from typing import Any

from designkit.errors import DesignError, UsageError
from designkit.printing import read_print_settings
from designkit.project import (
    Design,
    Project,
    Reading,
    apply_changes,
    load,
    parse_set,
    pick_mode,
    write_changes,
)
from designkit.web.preview.choices import settle
from designkit.web.preview.draft import Draft, Item, as_changes, cards_by_id, saved_values
from designkit.web.preview.gallery import Gallery
from designkit.web.preview.parts import cards_part, draft_part, game_part, label
from designkit.web.preview.playtests import Playtests
from designkit.web.preview.rulebooks import RulebookPages
from designkit.web.preview.state import StateStore, told
from designkit.web.preview.watching import Watch

LOOK = 0.08  # seconds between looks at the files
SETTLE = 0.04  # for a spreadsheet to finish writing


class Live:
    """`run` has a thread to itself, and does the slow work. Requests only change state, and wake it."""

    def __init__(self, game: str, reading: dict[str, Any]) -> None:
        self.game, self.reading = game, reading
        self.store = StateStore()
        self.gallery = Gallery()
        self.rulebook = RulebookPages(self.store)
        self.saved: Project | None = None
        self.choices: dict[str, Any] = {}
        self._playtests = Playtests(self.store)
        self._watch = Watch()
        self._draft = Draft()
        self._lock = threading.RLock()
        self._outdated = threading.Event()
        self._closed = False
        self._unreadable: Exception | None = None
        self._retry = 0.0
        self._cards: dict[str, Design] = {}
        self._drawn: object = None
        self._notice = ""
        self._reading_rulebook = False

    def run(self) -> None:
        look = 0.0
        while not self._closed:
            try:
                if (started := time.monotonic()) >= look:
                    if changed := self._watch.changed():
                        time.sleep(SETTLE)
                        self._watch.changed()
                    look = started + max(LOOK, 5 * (time.monotonic() - started - SETTLE * changed))
                    if changed or started >= self._retry:
                        self._read()
                if self._outdated.is_set():
                    self._outdated.clear()
                    self._refresh()
                if not (self.gallery.waiting and self._draw()):
                    self._outdated.wait(LOOK)
            except Exception as error:
                self.gallery.waiting.clear()
                self.store.post({"error": told(error), "drawing": 0})

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._playtests.stop()
            self.rulebook.stop()

    def _read(self) -> None:
        started = time.monotonic()
        with self._lock:
            try:
                project = load(self.game, Reading(**self.reading))
                self._watch.add_game(project)
                read_print_settings(project)
            except Exception as error:
                # We may not know which file to watch, so try again, without keeping a core busy.
                self._unreadable, self._retry = error, started + max(1, 10 * (time.monotonic() - started))
                self.store.post({"error": told(error)})
                return
            self.saved, self._unreadable, self._retry = project, None, float("inf")
            self.reading.pop("refresh", None)
            self._follow(project)

    def _follow(self, project: Project, **chosen: Any) -> None:
        """Bring the choices and the draft in line with the files, and show them."""
        mode = self.choices.get("mode")
        self.choices, menus = settle(project, self.choices | chosen)
        if self.choices["mode"] != mode:  # options belong to their mode
            self._draft.forget(item for item in self._draft.saved if item[0] == "option")
        self._cards = cards = cards_by_id(project)
        if lost := self._draft.follow(saved_values(cards, pick_mode(project, self.choices["mode"]))):
            names = ", ".join(label(item, cards) for item in lost)
            self._notice = f"The file has changed {names} too, and its value stands."
        self._show_draft(game=game_part(project, self.choices, menus), cards=cards_part(cards))

    def _show_draft(self, **more: Any) -> None:
        draft = draft_part(self._draft, self._cards, self.choices["players"], self._notice)
        self.store.post({"draft": draft, **more})
        self._outdated.set()

    def _drafted(self, saved: Project, more: dict[Item, Any] | None = None) -> Project:
        changes = as_changes(self._draft.changes | (more or {}), self._cards)
        return apply_changes(saved, changes, self.choices["mode"] or None)

    def _refresh(self) -> None:
        with self._lock:
            if self._closed or not (saved := self.saved):
                return
            project = self._drafted(saved)
            self._playtests.follow(
                saved, project, {key: self.choices[key] for key in ("mode", "players", "bots")}
            )
            if self._reading_rulebook:
                self.rulebook.follow(self._watch.changes, self.game, self.reading, self.choices["lang"])
            else:
                self.rulebook.stop()
            setup = read_print_settings(project, lang=self.choices["lang"])
            subject = (saved, setup, self._draft.changes)
        if subject != self._drawn:
            self._drawn = subject
            self.gallery.begin(project, setup)

    def _draw(self) -> bool:
        if (parts := self.gallery.draw_some()) is None:
            return False
        self._watch.add(self.gallery.files)
        error = self._unreadable or self.gallery.error
        parts |= {
            "drawing": len(self.gallery.waiting),
            "sheets": self.gallery.sheets(),
            "error": error and told(error),
        }
        if not self.gallery.waiting:
            parts["warnings"] = [*(self.saved.warnings if self.saved else []), *self.gallery.warnings]
        self.store.post(parts)
        return True

    def act(self, action: str, asked: dict[str, Any]) -> None:
        """Do what a control on the page asks."""
        with self._lock:
            if not (saved := self.saved):
                raise DesignError("The game has not been read yet.", remedy="Mend the error first.")
            self._notice = ""
            match action, asked:
                case "count", {"card": str(card), "by": int(step)} if card in self._cards:
                    self._try(saved, ("count", card), max(0, self._draft.value(("count", card)) + step))
                case "option", {"name": str(key), "value": str(text)} if ("option", key) in self._draft.saved:
                    self._try(saved, ("option", key), self._option(key, text))
                case "undo", _:
                    self._draft.undo()
                case "discard", _:
                    self._draft.discard()
                case "save", _:
                    self._save(saved)
                case "choose", {"name": str(name), "value": str(value) | int(value)} if name in self.choices:
                    self._follow(saved, **{name: value})
                case "rulebook", {"open": bool(wanted)}:
                    self._reading_rulebook = wanted
                case _:
                    raise UsageError("The game has changed since the page showed this.", remedy="Try again.")
            self._show_draft()

    def _option(self, name: str, text: str) -> Any:
        """A word stays a word; anything else is read as `--set` reads it."""
        if isinstance(self._draft.saved["option", name], str):
            return text
        values = parse_set(f"{name}={text}").values
        return values[0] if len(values) == 1 else text

    def _try(self, saved: Project, item: Item, value: Any) -> None:
        self._drafted(saved, {item: value})  # refuses what `--count` and `--set` would
        self._draft.set({item: value})

    def _save(self, saved: Project) -> None:
        if self._unreadable:
            raise DesignError(
                "Nothing was saved, since the game's files have an error.", remedy="Mend it first."
            )
        written = write_changes(
            saved, as_changes(self._draft.changes, self._cards), self.choices["mode"] or None
        )
        self._read()
        self._notice = f"Saved {' and '.join(path.name for path in written)}." if written else ""
