"""What the table's pages are told."""

from collections import Counter, deque
from collections.abc import Iterable, Mapping, Sequence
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


class SeatState(TypedDict):
    name: str
    is_bot: bool
    has_link: bool
    joined: bool


class DealState(TypedDict):
    name: str
    title: str
    summary: str
    accent: str
    colours: dict[str, str]
    sorts_hand: bool
    card_size: tuple[float, float]
    pieces: list[str]  # boards and aids, which everyone may look at


class Shared(TypedDict):
    game: DealState
    seats: list[SeatState]
    ending: dict[str, Any] | None
    paused: bool
    learned: float | None
    heard_from: list[int]


def game_state(deal: Deal, name: str, summary: str) -> DealState:
    pictures, mode = deal.pictures, deal.wording.word(deal.mode.name)
    designs = zip(pictures.keys, deal.project.designs, strict=True)
    sizes = Counter(card["size"] for card in pictures.cards.values() if card["kind"] == "card")
    return {
        "name": name,
        "title": deal.project.title + f" ({mode})" * (len(deal.project.modes) > 1),
        "summary": summary,
        "accent": pictures.accent,
        "colours": pictures.colours,
        "sorts_hand": not deal.wording.hand_order_matters,
        "card_size": max(sizes, key=sizes.__getitem__, default=(63, 88)),
        "pieces": [key for key, design in designs if design.count and design.kind in ("board", "aid")],
    }


def seat_states(seats: Sequence[Sitter]) -> list[SeatState]:
    return [
        {
            "name": sitter.name or (f"Player {seat}" if sitter.has_link else f"Bot {seat}"),
            "is_bot": bool(sitter.bot),
            "has_link": sitter.has_link,
            "joined": sitter.joined,
        }
        for seat, sitter in enumerate(seats, 1)
    ]


def card_infos(cards: Mapping[str, CardInfo], keys: Iterable[str]) -> dict[str, CardInfo]:
    return {key: cards[key] for key in sorted(keys) if key in cards}


class News:
    def __init__(self) -> None:
        self.feed = Feed(MOST_WAITING)
        self._log_begins = 0
        self._forget = False
        self._latest: dict[str, Any] = {}
        self._logs: dict[Viewer, deque[tuple[int, LogEntry]]] = {}

    def forget_log(self) -> None:
        """The next post starts the log anew."""
        self._forget = True

    def post(
        self,
        shared: Shared,
        host: Mapping[str, Any],
        views: Mapping[Viewer, View],
        questions: Mapping[int, str | None],
        entries: Mapping[Viewer, Sequence[LogEntry]],
        cards: Mapping[str, CardInfo],
    ) -> None:
        with self.feed.lock:
            number = self.feed.advance()
            if self._forget:
                self._logs, self._log_begins, self._forget = {}, number, False
            for viewer, new in entries.items():
                log = self._logs.setdefault(viewer, deque(maxlen=MOST_LOGGED))
                log.extend((number, entry) for entry in new)
            self._latest = {
                "shared": shared,
                "host": host,
                "views": views,
                "questions": questions,
                "cards": cards,
            }

    def since(self, access: Access, after: str, seconds: float) -> dict[str, Any] | None:
        """None if nothing has happened in that time."""
        viewer = access.seat or ONLOOKER
        with self.feed.lock:
            known = self.feed.wait(after, seconds, access)
            if self.feed.number <= known:
                return None
            latest, version, is_fresh = self._latest, self.feed.version, known < self._log_begins
            log = [entry for added, entry in self._logs.get(viewer, ()) if is_fresh or added > known]
        view, question = latest["views"].get(viewer), latest["questions"].get(viewer)
        shown = {*(view["cards"] if view else ()), *card_keys(log), *latest["shared"]["game"]["pieces"]}
        return {
            **latest["shared"],
            "version": version,
            "you": access.seat,
            "view": view and {**view, "prompt": question and view["prompt"], "cards": []},
            "question": question,
            "log": log,
            "is_fresh": is_fresh,
            "cards": card_infos(latest["cards"], shown),
            "host": latest["host"] if access.is_host else None,
        }
