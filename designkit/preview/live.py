"""One game, live: its files, the draft over them, and the designer's choices on the page."""

import json
import threading
import time
from contextlib import suppress
from typing import Any

from designkit.errors import DesignError, UsageError
from designkit.lab.rulesfile import own_bots
from designkit.press import read_setup
from designkit.preview.board import Board, told
from designkit.preview.draft import Draft, Item, as_changes, cards_by_id
from designkit.preview.gallery import Gallery
from designkit.preview.playtests import Playtests
from designkit.preview.rulebooks import Rulebook
from designkit.preview.watching import Watch
from designkit.source import (
    Design,
    Project,
    Reading,
    apply_changes,
    load,
    parse_set,
    pick_players,
    reading_notes,
    write_changes,
)
from designkit.source.model import by_players

LOOK = 0.08  # seconds between looks at the files
SETTLE = 0.04  # for a spreadsheet to finish writing
BOTS = ("learner", "random", "search")


class Live:
    """`run` has a thread to itself, and does the slow work. Requests only change state, and wake it."""

    def __init__(self, game: str, reading: dict[str, Any]) -> None:
        self.game, self.reading = game, reading
        self.board = Board()
        self.gallery = Gallery()
        self.rulebook = Rulebook(self.board)
        self.saved: Project | None = None
        self.choices: dict[str, Any] = {"lang": None, "mode": None, "players": None, "bots": BOTS[0]}
        self._playtests = Playtests(self.board)
        self._watch = Watch()
        self._draft = Draft()
        self._lock = threading.RLock()
        self._outdated = threading.Event()
        self._closed = False
        self._unreadable: Exception | None = None
        self._retry = 0.0
        self._cards: dict[str, Design] = {}
        self._drafted_mode = ""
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
                self.board.post({"error": told(error), "drawing": 0})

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
                read_setup(project)
            except Exception as error:
                # We may not know which file to watch, so try again, without keeping a core busy.
                self._unreadable, self._retry = error, started + max(1, 10 * (time.monotonic() - started))
                self.board.post({"error": told(error)})
                return
            self.saved, self._unreadable, self._retry = project, None, float("inf")
            self.reading.pop("refresh", None)
            self._follow(project)

    def _follow(self, project: Project) -> None:
        """Bring the choices and the draft in line with the files, and show them."""
        chosen = self.choices
        mode = next((mode for mode in project.modes if mode.name == chosen["mode"]), project.modes[0])
        if mode.name != self._drafted_mode:  # options belong to their mode
            self._drafted_mode = mode.name
            self._draft.forget(item for item in self._draft.saved if item[0] == "option")
        seats = list(range(mode.players[0], mode.players[1] + 1))
        bots = list(BOTS)
        with suppress(DesignError):  # the playtest tells what is wrong with rules.py
            bots += own_bots(project) if project.rules_path else []
        chosen["mode"] = mode.name
        chosen["players"] = chosen["players"] if chosen["players"] in seats else pick_players(mode)
        chosen["bots"] = chosen["bots"] if chosen["bots"] in bots else bots[0]
        chosen["lang"] = chosen["lang"] if chosen["lang"] in project.languages else read_setup(project).lang

        self._cards = cards = cards_by_id(project)
        saved: dict[Item, Any] = {("count", card): design.count for card, design in cards.items()}
        for key, value in mode.options.items():
            each = {f"{key}.{n}": own for n, own in value.items()} if by_players(value) else {key: value}
            saved |= {("option", name): own for name, own in each.items()}
        if lost := self._draft.follow(saved):
            self._notice = (
                f"The file has changed {', '.join(map(self._label, lost))} too, and its value stands."
            )
        game = {
            "title": project.title,
            "name": project.name,
            "notes": reading_notes(project),
            "languages": project.languages,
            "modes": [mode.name for mode in project.modes],
            "counted": [cards.count_column for cards in project.lists],
            "seats": seats,
            "bots": bots,
            "chosen": dict(chosen),
        }
        listed = [
            {
                "id": card,
                "name": each.label,
                "list": each.list_id,
                "count": each.count,
                "cells": [*each.cells.items()],
            }
            for card, each in cards.items()
        ]
        self._show_draft(game=game, cards=listed)

    def _label(self, item: Item) -> str:
        return self._cards[item[1]].label if item[0] == "count" else item[1]

    def _show_draft(self, **more: Any) -> None:
        draft = self._draft
        changes = [
            {
                "kind": item[0],
                "id": item[1],
                "label": self._label(item),
                "from": draft.saved[item],
                "to": value,
            }
            for item, value in draft.changes.items()
        ]
        options = [
            {
                "name": name,
                "value": value if isinstance(value := draft.value((kind, name)), str) else json.dumps(value),
            }
            for kind, name in draft.saved
            if kind == "option" and name.partition(".")[2] in ("", str(self.choices["players"]))
        ]
        shown = {"changes": changes, "options": options, "undo": draft.can_undo, "notice": self._notice}
        self.board.post({"draft": shown, **more})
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
            setup = read_setup(project, lang=self.choices["lang"])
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
        self.board.post(parts)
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
                case "option", {"name": str(name), "value": str(text)} if (
                    "option",
                    name,
                ) in self._draft.saved:
                    item, values = ("option", name), parse_set(f"{name}={text}").values
                    typed = isinstance(self._draft.saved[item], str) or len(values) != 1
                    self._try(saved, item, text if typed else values[0])
                case "undo", _:
                    self._draft.undo()
                case "discard", _:
                    self._draft.discard()
                case "save", _:
                    self._save(saved)
                case "choose", {"name": str(name), "value": str(value) | int(value)} if name in self.choices:
                    self.choices[name] = value
                    self._follow(saved)
                case "rulebook", {"open": bool(wanted)}:
                    self._reading_rulebook = wanted
                case _:
                    raise UsageError("The game has changed since the page showed this.", remedy="Try again.")
            self._show_draft()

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
