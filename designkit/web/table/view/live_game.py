"""The game in play, with a view and a log for each seat that is watched."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from designkit.engine import (
    Card,
    Game,
    GameSpec,
    Player,
    Question,
    ResumableGame,
    design_index,
    design_of,
    observe,
    pile_of,
)
from designkit.engine.events import Answered, Event, Said
from designkit.engine.log import Log
from designkit.engine.observation import places_by_id
from designkit.engine.places import ROOT, Place
from designkit.engine.sight import notice
from designkit.errors import DesignError
from designkit.simulation.table_records import Answer
from designkit.web.table.view.log_entries import TableNarrator, flights
from designkit.web.table.view.prompts import Prompter
from designkit.web.table.view.scene import PileFacts, Scene
from designkit.web.table.view.shapes import LogEntry, Prompt, TableArea, View
from designkit.web.table.view.wording import Wording, place_id

ONLOOKER = 0  # a viewer who sees what everyone sees; the viewer None sees every card
ALWAYS_SHOWN = frozenset({"space", "position", "pos", "square", "step", "place", "location"})  # even at 0
Viewer = int | None


class MismatchError(DesignError):
    """The stored answers do not fit the rules as they are now."""

    fitting = 0  # how many of them do


class LiveGame:
    def __init__(
        self,
        spec: GameSpec,
        wording: Wording,
        seed: int,
        earlier: Sequence[Answer],
        viewers: Sequence[Viewer],
        logged_from: int = 0,
        on_step: Callable[[], None] | None = None,
    ) -> None:
        self.game = ResumableGame(spec, seed, answers=[answer.index for answer in earlier])
        self.match, self.wording, self.viewers = self.game.match, wording, viewers
        self.new_answers: list[tuple[Question, int]] = []
        self.entries: dict[Viewer, list[LogEntry]] = {viewer: [] for viewer in viewers}
        self._earlier, self._logged_from = earlier, logged_from
        self._on_step = on_step
        has_score = type(self.match.game).score is not Game.score
        self._logs = {
            viewer: Log(
                self.match, self._seat(viewer), has_score and (viewer is None or wording.can_show_scores)
            )
            for viewer in viewers
        }
        self._narrators = {viewer: TableNarrator(wording, viewer) for viewer in viewers}
        self._prompter = Prompter()
        self._scenes: dict[Viewer, Scene] = {}
        self._places: dict[int, Place] = {}
        self._in_secret: set[int] = set()  # the seats that have answered the question that all are asked
        self._in_use: set[str] = set()  # the counters that have been other than 0
        self._active: int | None = None
        self._turn = 0
        self._entry_counts = dict.fromkeys(viewers, 0)
        self._is_current = False  # nothing has happened since the scenes were made

    def start(self) -> None:
        self.game.start(self._before_turn, self._on_answer)

    @property
    def is_replaying(self) -> bool:
        return len(self.match.answers) < len(self._earlier)

    def check_finished_replaying(self) -> None:
        if self.is_replaying and self.match.over:
            raise self.mismatch()

    def mismatch(self) -> MismatchError:
        made = len(self.match.answers)
        error = MismatchError(
            f"The rules or the kit have changed, so that this game can be followed only up to move {made}.",
            remedy="Take the later moves back, or start a new game. If you changed the rules, put them back.",
        )
        error.fitting = made
        return error

    def _before_turn(self, player: Player) -> None:
        self.catch_up()
        self._active, self._turn, self._is_current = player.seat, self.match.turns, False

    def _on_answer(self, question: Question, index: int) -> None:
        made = len(self.match.answers)
        if made >= len(self._earlier):
            self.new_answers.append((question, index))
        elif not _fits(self._earlier[made], question):
            raise self.mismatch()
        notice(question.player, question.options, question.about)
        secret, seat = made in self.match.together, question.player.seat
        if not (secret and self._in_secret) or seat in self._in_secret:
            self.catch_up()
        self._in_secret |= {seat} if secret else set()
        self._is_current = False

    def _seat(self, viewer: Viewer) -> int | None:
        return len(self.match.players) + 1 if viewer == ONLOOKER else viewer

    def catch_up(self, always: bool = False) -> None:
        """Make the scenes anew, and log what has happened since the last ones."""
        if self._is_current:
            return
        self._in_secret = set()
        if len(self.match.answers) < self._logged_from and not always:
            return
        happened = {viewer: log.take() for viewer, log in self._logs.items()}
        before, self._places = self._scenes, places_by_id(self.match)
        facts = dict(self._pile_facts())
        self._scenes = {viewer: self._scene(log, facts) for viewer, log in self._logs.items()}
        self._is_current = True
        for viewer, events in happened.items():
            if before:
                self._add_entry(viewer, events, before[viewer])
            elif not self._logged_from:  # the set-up, which the table itself shows
                self._add_entry(
                    viewer, [each for each in events if isinstance(each, Said)], self._scenes[viewer]
                )
        if self._on_step:
            self._on_step()

    def _pile_facts(self) -> Iterator[tuple[str, PileFacts]]:
        came_from = self._logs[self.viewers[0]].came_from
        piles = {id(pile): pile for pile in map(pile_of, self.match.spec.cards) if pile is not None}
        for key, pile in piles.items():
            if place := self._places.get(key):
                backs = {self.wording.backs[design_index(card)] for card in pile}
                sources = enumerate(() if place.seat else map(came_from.get, pile))
                by = {at: each.owner.seat for at, each in sources if each is not None and each.owner}
                yield place_id(place.path), PileFacts(min(backs, default="") * (len(backs) == 1), by)

    def _scene(self, log: Log, facts: dict[str, PileFacts]) -> Scene:
        seen, match = log.table, self.match
        if not match.shuffles and len(match.first_deck) == len(match.spec.cards) - len(match.box):
            # A game that does not use its cards.
            seen = replace(
                seen, piles={key: pile for key, pile in seen.piles.items() if key is not ROOT["deck"]}
            )
        scene = Scene(seen, self.wording, facts)
        for area, score in zip(scene.areas[1:], log.scores, strict=True):
            area["score"] = score
        return scene

    def _add_entry(self, viewer: Viewer, events: Sequence[Event], before: Scene) -> None:
        narrator = self._narrators[viewer]
        answered = {each.seat for each in events if isinstance(each, Answered)}
        actor = None if len(answered) > 1 else next(iter(answered), self._active)
        entry: LogEntry = {
            "number": self._entry_counts[viewer] + 1,
            "turn": self._turn,
            "seat": actor,
            "lines": narrator.lines(events, self._active, partial(self._prompter.with_cells, scene=before)),
            "changes": list(narrator.changes(events, self._scenes[viewer], actor)),
            "flights": flights(events, self.wording),
        }
        if entry["lines"] or entry["changes"]:
            self.entries[viewer].append(entry)
            self._entry_counts[viewer] += 1

    def _question_text(self, question: Question, viewer: Viewer) -> str:
        is_own = viewer in (None, question.player.seat)
        return self.wording.word(question.text) if is_own else self.wording.question_for_others(question.text)

    def prompt(self, seat: int) -> tuple[Prompt, list[int]]:
        question = self.game.waiting[seat]
        seen = observe(self.match, seat, question.options, question.about)
        secret = len(self.match.answers) in self.match.together
        return self._prompter.prompt(question, seen, self._scenes[seat], self._places, secret)

    def view(self, viewer: Viewer, prompt: Prompt | None = None) -> View:
        areas = [self._without_idle_counters(area) for area in self._used(self._scenes[viewer].areas)]
        view: View = {
            "areas": areas,
            "turn": self._turn,
            "active": self._active,
            "asked": [
                {"seat": seat, "text": self._question_text(question, viewer)}
                for seat, question in self.game.waiting.items()
            ],
            "prompt": prompt,
            "cards": [],
        }
        view["cards"] = sorted(card_keys(view))
        return view

    def _used(self, areas: list[TableArea]) -> list[TableArea]:
        self._in_use.update(
            counter["label"]
            for area in areas
            for counter in area["counters"]
            if counter["value"] != [{"text": "0"}] or counter["label"] in ALWAYS_SHOWN
        )
        return areas

    def _without_idle_counters(self, area: TableArea) -> TableArea:
        """Rules keep many numbers that stay 0 in most games."""
        return {**area, "counters": [each for each in area["counters"] if each["label"] in self._in_use]}


def option_names(option: Any) -> list[str]:
    """The cards and words of an option, each once, for the report's pick rates."""
    if isinstance(option, Card):
        return [design_of(option).name]
    if type(option) in (tuple, list):
        return list(dict.fromkeys(name for part in option for name in option_names(part)))
    return [str(option)] if option is None or isinstance(option, str | int | float) else []


def _fits(answer: Answer, question: Question) -> bool:
    is_same = not answer.picked or answer.picked == option_names(question.options[answer.index])
    return answer.seat in (0, question.player.seat) and is_same  # a playtest's answers name no seat


def card_keys(data: Any) -> set[str]:
    """The cards that a view or a log entry shows."""
    found: set[Any] = set()
    waiting = [data]
    while waiting:
        each = waiting.pop()
        if isinstance(each, dict):
            found.update(each.get("cards", ()), [each.get("card"), each.get("back")])
            waiting += [
                part for name, part in each.items() if part and name != "cards" and type(part) in (dict, list)
            ]
        elif isinstance(each, list):
            waiting += each
    return found - {None}
