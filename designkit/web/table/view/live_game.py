"""The game in play, with a view and a log for each seat that is watched."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from designkit.engine import (
    Card,
    Game,
    GameSpec,
    Pile,
    Player,
    Question,
    ResumableGame,
    design_index,
    design_of,
    observe,
    pile_of,
)
from designkit.engine.moves import MoveLog, SeenMove
from designkit.engine.observation import places_by_id
from designkit.engine.places import ROOT, Place, Record, SeenCard, Value
from designkit.engine.sight import notice
from designkit.engine.visible_scores import visible_scores
from designkit.errors import DesignError
from designkit.simulation.table_records import Answer
from designkit.web.table.view.log import Decision, Narrator, changes
from designkit.web.table.view.prompts import Prompter, answer_parts
from designkit.web.table.view.scene import PileFacts, Scene
from designkit.web.table.view.shapes import Flight, LogEntry, Prompt, TableArea, View
from designkit.web.table.view.wording import Wording, place_id

ONLOOKER = 0  # a viewer who sees what everyone sees; the viewer None sees every card
ALWAYS_SHOWN = frozenset({"space", "position", "pos", "square", "step", "place", "location"})  # even at 0
Viewer = int | None


class MismatchError(DesignError):
    """The stored answers do not fit the rules as they are now."""

    fitting = 0  # how many of them do


@dataclass(frozen=True)
class _Made:
    question: Question
    index: int
    secret: bool
    seen: dict[Viewer, Value]  # the option, as each viewer saw it before the rules acted on it
    cells: dict[Any, str] | None  # those of a board that the option's numbers stand for
    about: int | None  # the design that the question was about, if that card lay face up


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
        self._moves = MoveLog(self.match, None)
        self._prompter = Prompter()
        self._scenes: dict[Viewer, Scene] = {}
        self._places: dict[int, Place] = {}
        self._made: list[_Made] = []
        self._played_by: dict[Card, int] = {}
        self._in_use: set[str] = set()  # the counters that have been other than 0
        self._active: int | None = None
        self._turn = self._entry_count = 0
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
            f"The rules have changed, so that this game can be followed only up to move {made}.",
            "rules.py",
            "Put the rules back and try again, take the later moves back, or start a new game.",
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
        secret = made in self.match.together
        asked_already = any(each.question.player is question.player for each in self._made)
        if not (secret and self._made and self._made[-1].secret and not asked_already):
            self.catch_up()
        self._is_current = False
        option, seat = question.options[index], question.player.seat
        if made >= self._logged_from:  # a forced pass too, or the log would show who had a choice
            told = [viewer for viewer in self.viewers if not secret or viewer in (None, seat)]
            seen = {viewer: self._seen_option(option, viewer, seat) for viewer in told}
            pile = pile_of(question.about) if isinstance(question.about, Card) else None
            about = design_index(question.about) if pile is not None and pile.face_up else None
            self._made.append(_Made(question, index, secret, seen, self._cells(question), about))

    def _cells(self, question: Question) -> dict[Any, str] | None:
        scene = self._scenes.get(self.viewers[0])
        if not (scene and scene.groups and any(type(option) in (int, tuple) for option in question.options)):
            return None
        return self._prompter.cells(question, observe(self.match, None, question.options).options, scene)

    def _seen_option(self, option: Any, viewer: Viewer, asked: int) -> Value:
        if option is None or type(option) in (str, int, bool):
            return option  # type: ignore[no-any-return]
        (seen,) = observe(self.match, self._seat(viewer), [option]).options
        return seen if viewer in (None, asked) else _without_loose_cards(seen)

    def _seat(self, viewer: Viewer) -> int | None:
        return len(self.match.players) + 1 if viewer == ONLOOKER else viewer

    def catch_up(self, always: bool = False) -> None:
        """Make the scenes anew, and log what has happened since the last ones."""
        if self._is_current:
            return
        moves, made, self._made = self._moves.take(), self._made, []
        self._note_who_played(moves)
        if len(self.match.answers) < self._logged_from and not always:
            return
        before, old_places = self._scenes, self._places
        self._places = places_by_id(self.match)
        facts = dict(self._pile_facts())
        self._scenes = {viewer: self._scene(viewer, facts) for viewer in self.viewers}
        self._is_current = True
        self._entry_count += 1
        for viewer in before:
            flights = self._flights(moves, viewer, before[viewer], old_places)
            self._log(viewer, made, flights, before[viewer])
        if self._on_step:
            self._on_step()

    def _note_who_played(self, moves: Sequence[SeenMove]) -> None:
        for move in moves:
            source = move.source
            if source is not None and source.owner is not None:
                self._played_by[move.card] = source.owner.seat
            elif source is not move.target:
                self._played_by.pop(move.card, None)

    def _pile_facts(self) -> Iterator[tuple[str, PileFacts]]:
        piles = {id(pile): pile for pile in map(pile_of, self.match.spec.cards) if pile is not None}
        for key, pile in piles.items():
            if place := self._places.get(key):
                backs = {self.wording.backs[design_index(card)] for card in pile}
                by = {at: self._played_by[card] for at, card in enumerate(pile) if card in self._played_by}
                yield (
                    place_id(place.path),
                    PileFacts(min(backs, default="") * (len(backs) == 1), {} if place.seat else by),
                )

    def _scene(self, viewer: Viewer, facts: dict[str, PileFacts]) -> Scene:
        seen = observe(self.match, self._seat(viewer))
        if not self.match.shuffles and len(self.match.first_deck) == len(self.match.spec.cards) - len(
            self.match.box
        ):
            seen.piles.pop(ROOT["deck"], None)  # a game that does not use its cards
        scene = Scene(seen, self.wording, facts)
        if type(self.match.game).score is not Game.score and (viewer is None or self.wording.can_show_scores):
            for area, score in zip(
                scene.areas[1:], visible_scores(self.match, self._seat(viewer)), strict=True
            ):
                area["score"] = score
        return scene

    def _flights(
        self, moves: Sequence[SeenMove], viewer: Viewer, before: Scene, old_places: dict[int, Place]
    ) -> list[Flight]:
        after, seat = self._scenes[viewer], self._seat(viewer)

        def name(pile: Pile | None) -> Any:
            for scene, places in ((after, self._places), (before, old_places)):
                if (place := places.get(id(pile))) and (found := scene.pile_names.get(place_id(place.path))):
                    return found
            return None

        def key(move: SeenMove) -> str | None:
            is_seen = seat is None or move.seen_by >> (seat - 1) & 1
            return self.wording.keys[design_index(move.card)] if is_seen else None

        groups = groupby(moves, lambda move: (name(move.source), name(move.target)))
        return [
            {"cards": [*map(key, group)], "source": source, "target": target}
            for (source, target), group in groups
            if source or target
        ]

    def _log(self, viewer: Viewer, made: Sequence[_Made], flights: list[Flight], before: Scene) -> None:
        decisions = [
            Decision(
                each.question.player.seat,
                self._question_text(each.question, viewer),
                answer_parts(each.seen[viewer], before, each.cells) if viewer in each.seen else None,
                None if each.about is None else self.wording.card(each.about),
            )
            for each in made
        ]
        scene = self._scenes[viewer]
        actor = made[0].question.player.seat if len(made) == 1 else None if made else self._active
        entry: LogEntry = {
            "number": self._entry_count,
            "turn": self._turn,
            "seat": actor,
            "lines": Narrator(scene, viewer).lines(decisions, flights, actor),
            "changes": list(changes(before, scene, actor)),
            "flights": flights,
        }
        if entry["lines"] or entry["changes"]:
            self.entries[viewer].append(entry)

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


def _without_loose_cards(value: Value) -> Value:
    """A card in no pile is shown only to the player who is asked about it."""
    if isinstance(value, SeenCard) and value.pile is None:
        return SeenCard(None)
    if isinstance(value, tuple):
        return tuple(map(_without_loose_cards, value))
    if isinstance(value, Record):
        pairs = tuple((_without_loose_cards(key), _without_loose_cards(part)) for key, part in value.fields)
        return replace(value, fields=pairs)
    return value
