"""What the table's pages are told."""

import hashlib
import json
import re
import secrets
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypedDict

from designkit.simulation.table_records import Sitter
from designkit.web.polling import Feed
from designkit.web.table.access import Access
from designkit.web.table.deal import Deal
from designkit.web.table.pictures import CardInfo
from designkit.web.table.view.live_game import ONLOOKER, Viewer, card_keys
from designkit.web.table.view.shapes import LogEntry, View

MOST_LOGGED = 150
MOST_WAITING = 4  # requests that one link may have held open
HEAD_START = 0.05  # seconds by which, at a table of many, whoever must act hears of a move first
MANY = 4


class SeatState(TypedDict):
    name: str
    is_bot: bool
    has_link: bool
    joined: bool


class DealState(TypedDict):
    name: str
    title: str
    summary: str
    goal: str
    score_label: str
    accent: str
    colours: dict[str, str]
    sorts_hand: bool
    card_size: tuple[float, float]
    pieces: list[str]  # boards and aids, which everyone may look at


class Shared(TypedDict):
    game: DealState
    seats: list[SeatState]
    ending: dict[str, Any] | None
    is_revealed: bool  # the host has turned everything face up
    paused: bool
    learned: float | None
    heard_from: list[int]
    host_looked: list[int]  # the seats at which the host has sat in this game
    take_backs: int  # since the table was opened


def game_state(deal: Deal, name: str, summary: str) -> DealState:
    pictures, mode = deal.pictures, deal.wording.word(deal.mode.name)
    designs = zip(pictures.keys, deal.project.designs, strict=True)
    sizes = Counter(card["size"] for card in pictures.cards.values() if card["kind"] == "card")
    title = " · ".join(filter(None, [deal.project.title, deal.project.version]))
    return {
        "name": name,
        "title": title + f" ({mode})" * (len(deal.project.modes) > 1),
        "summary": deal.wording.words(summary),
        "goal": deal.wording.goal or re.split(r"(?<=\.)\s", deal.wording.words(summary))[0].rstrip("."),
        "score_label": deal.wording.attribute("score"),
        "accent": pictures.accent,
        "colours": pictures.colours,
        "sorts_hand": not deal.wording.hand_order_matters,
        "card_size": max(sizes, key=sizes.__getitem__, default=(63, 88)),
        "pieces": [key for key, design in designs if design.count and design.kind in ("board", "aid")],
    }


def seat_states(seats: Sequence[Sitter], words: Callable[..., str] = str.format) -> list[SeatState]:
    return [
        {
            "name": sitter.name or words("Player {n}" if sitter.has_link else "Bot {n}", n=seat),
            "is_bot": bool(sitter.bot),
            "has_link": sitter.has_link,
            "joined": sitter.joined,
        }
        for seat, sitter in enumerate(seats, 1)
    ]


def card_infos(cards: Mapping[str, CardInfo], keys: Iterable[str]) -> dict[str, CardInfo]:
    return {key: cards[key] for key in sorted(keys) if key in cards}


class TableNews:
    """A link hears nothing until what it sees has changed, and its versions follow from that alone.

    A count of all changes would tell a seat how often its rivals were asked something.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._feeds: dict[Access, Feed] = {}
        self._states: dict[Access, dict[str, Any]] = {}
        self._log_name = ""  # differs each time that the log starts anew
        self._forget = True
        self._is_closed = False
        self._state_of: Callable[[Access], dict[str, Any]] | None = None
        self._cards: Mapping[str, CardInfo] = {}
        self._logs: dict[Viewer, deque[LogEntry]] = {}

    def forget_log(self) -> None:
        """The next post starts the log anew."""
        self._forget = True

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for feed in self._feeds.values():
                feed.close()

    def post(
        self,
        shared: Shared,
        host: Mapping[str, Any],
        views: Mapping[Viewer, View],
        questions: Mapping[int, str | None],
        entries: Mapping[Viewer, Sequence[LogEntry]],
        cards: Mapping[str, CardInfo],
    ) -> None:
        def state_of(access: Access) -> dict[str, Any]:
            viewer = access.seat or ONLOOKER
            view, question = views.get(viewer), questions.get(viewer)
            return {
                **shared,
                "you": access.seat,
                "view": view and {**view, "prompt": question and view["prompt"]},
                "question": question,
                "host": host if access.is_host else None,
            }

        with self._lock:
            if self._forget:
                self._logs, self._log_name, self._forget = {}, secrets.token_hex(4), False
            for viewer, new in entries.items():
                self._logs.setdefault(viewer, deque(maxlen=MOST_LOGGED)).extend(new)
            self._state_of, self._cards = state_of, cards
            for access in self._feeds:
                self._update(access)

    def _update(self, access: Access) -> None:
        if self._state_of is None:
            return
        state, log = self._state_of(access), self._logs.get(access.seat or ONLOOKER)
        digest = hashlib.sha256(json.dumps(state).encode()).hexdigest()[:12]
        state["version"] = f"{self._log_name}-{log[-1]['number'] if log else 0}-{digest}"
        if state["version"] != self._states.get(access, {}).get("version"):
            self._states[access] = state
            with self._feeds[access].lock:
                self._feeds[access].advance()

    def since(self, access: Access, after: str, seconds: float) -> dict[str, Any] | None:
        """None if nothing has happened in that time."""
        with self._lock:
            if access not in self._feeds:
                self._feeds[access] = Feed(MOST_WAITING)
                self._update(access)
            feed = self._feeds[access]
            must_wait = self._states.get(access, {}).get("version", after) == after and not self._is_closed
            version = feed.version
        if must_wait:
            with feed.lock:
                feed.wait(version, seconds)
            # The wait does not depend on whether anybody else is asked, which may be a secret.
            if seconds and len(self._feeds) >= MANY and not self._states.get(access, {}).get("question"):
                time.sleep(HEAD_START)
        with self._lock:
            state, cards = self._states.get(access), self._cards
            if state is None or state["version"] == after:
                return None
            known = re.fullmatch(rf"{self._log_name}-([0-9]{{1,9}})-\w+", after)
            entries = self._logs.get(access.seat or ONLOOKER, ())
            log = [entry for entry in entries if not known or entry["number"] > int(known[1])]
        view = state["view"]
        shown = {*(view["cards"] if view else ()), *card_keys(log), *state["game"]["pieces"]}
        return {
            **state,
            "view": view and {**view, "cards": []},
            "log": log,
            "is_fresh": not known,
            "cards": card_infos(cards, shown),
        }
