"""The game in play, with a view and a log for each seat that is watched."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cache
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
from designkit.engine.events import Answered, Event, Moved, Resolved, Said, Shown, TurnBegan
from designkit.engine.log import Log
from designkit.engine.observation import places_by_id
from designkit.engine.places import ROOT, Place
from designkit.engine.sight import notice
from designkit.errors import DesignError
from designkit.simulation.table_records import Answer
from designkit.web.table.view.log_entries import TableNarrator, flights
from designkit.web.table.view.prompts import Prompter
from designkit.web.table.view.scene import PileFacts, Scene
from designkit.web.table.view.secrecy import declines, is_telling
from designkit.web.table.view.shapes import LogEntry, Prompt, TableArea, Tap, View
from designkit.web.table.view.wording import Wording, place_id

ONLOOKER = 0  # a viewer who sees what everyone sees; the viewer None sees every card
ALWAYS_SHOWN = frozenset({"space", "position", "pos", "square", "step", "place", "location"})  # even at 0
MOST_CONCERNED = 4  # cards that are shown with a question, besides its own
MOST_RECENT = 50  # events among which they are looked for
Viewer = int | None


class MismatchError(DesignError):
    """The stored answers do not fit the rules as they are now."""

    fitting = 0  # how many of them do


class _Watcher:
    """All that is kept for one viewer. None of it may depend on what that viewer cannot see."""

    scene: Callable[[], Scene]  # made when it is first wanted, since most are passed over

    def __init__(self, log: Log, narrator: TableNarrator, in_use: set[str]) -> None:
        self.log, self.narrator = log, narrator
        self.is_current = False  # nothing has happened since the scene was made
        self.has_scene = False
        self.entry_count = 0
        self.in_use = in_use  # the counters that show even at 0
        self.recent: list[Event] = []  # since their last answer
        self.picked: list[Tap] = []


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
        self._watchers = {viewer: self._watcher(viewer) for viewer in viewers}
        self._prompter = Prompter()
        self._places: dict[int, Place] = {}
        self._in_secret: set[int] = set()  # the seats that have answered the question that all are asked
        self._all_asked: set[int] = set()  # the seats that the waiting question was put to
        self._active: int | None = None
        self._turn = 0

    def _watcher(self, viewer: Viewer) -> _Watcher:
        wording, has_score = self.wording, type(self.match.game).score is not Game.score
        with_scores = has_score and (viewer is None or wording.can_show_scores)
        log = Log(self.match, self._seat(viewer), with_scores, wording.presentation.show, wording.assigned)
        return _Watcher(log, TableNarrator(wording, viewer), {*ALWAYS_SHOWN, *wording.presentation.own_shown})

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
        self._active, self._turn = player.seat, self.match.turns
        self._go_on()

    def _go_on(self) -> None:
        for watcher in self._watchers.values():
            watcher.is_current = False

    def answer(self, seat: int, index: int) -> None:
        self._all_asked.update(self.game.waiting)
        if seat in self._watchers and len(self.game.waiting) > 1:
            self.catch_up([seat], always=True)
            prompt, indices = self.prompt(seat)
            self._watchers[seat].picked = dict(zip(indices, prompt["options"], strict=True)).get(index, [])
        self.game.answer(seat, index)

    def _on_answer(self, question: Question, index: int) -> None:
        made = len(self.match.answers)
        if made >= len(self._earlier):
            self.new_answers.append((question, index))
        elif not _fits(self._earlier[made], question):
            raise self.mismatch()
        notice(question.player, question.options, question.about)
        secret, seat = made in self.match.together, question.player.seat
        if not (secret and self._in_secret) or seat in self._in_secret:
            self.catch_up(self._aware_of([question] * declines(question.options[index])))
        self._in_secret |= {seat} if secret else set()
        self._all_asked = set()
        if seat in self._watchers:
            self._watchers[seat].recent = []
        self._go_on()

    def _aware_of(self, questions: Collection[Question]) -> list[Viewer]:
        """Those for whom the table may stop at these questions. For the rest, a pause would be a clue.

        A person's own turn is shown as it goes, since it may take minutes.
        """
        if len(questions) != 1 or len(self.match.answers) in self.match.together:
            return list(self.viewers)
        (question,) = questions
        seat = question.player.seat
        is_open = (seat == self._active and seat in self.viewers) or not is_telling(question)
        return [each for each in self.viewers if is_open or each in (None, seat)]

    def come_to_rest(self) -> None:
        """Bring the views up to the questions that now wait."""
        for question in self.game.waiting.values():
            notice(question.player, question.options, question.about)
        self._all_asked.update(self.game.waiting)
        aware = self._aware_of(self.game.waiting.values())
        self.catch_up(
            [each for each in self.viewers if each in aware or not self._watchers[each].has_scene],
            always=True,
        )

    def _seat(self, viewer: Viewer) -> int | None:
        return len(self.match.players) + 1 if viewer == ONLOOKER else viewer

    def catch_up(self, viewers: Iterable[Viewer] | None = None, always: bool = False) -> None:
        """Make the scenes anew, and log what has happened since the last ones."""
        asked = self.viewers if viewers is None else viewers
        if not (behind := [viewer for viewer in asked if not self._watchers[viewer].is_current]):
            return
        self._in_secret = set()
        if len(self.match.answers) < self._logged_from and not always:
            return
        happened = {viewer: self._watchers[viewer].log.take() for viewer in behind}
        self._places = places_by_id(self.match)
        facts = dict(self._pile_facts(self._watchers[behind[0]].log))
        for viewer, events in happened.items():
            watcher = self._watchers[viewer]
            scene = self._scene(viewer, facts)
            if not watcher.has_scene:  # the table itself shows the set-up
                events = [each for each in events if isinstance(each, Said) and not self._logged_from]
            before = watcher.scene if watcher.has_scene else scene
            watcher.scene, watcher.has_scene, watcher.is_current = scene, True, True
            watcher.recent = [*watcher.recent[-MOST_RECENT:], *events]
            self._add_entry(viewer, events, before)
        if self._on_step:
            self._on_step()

    def _pile_facts(self, log: Log) -> Iterator[tuple[str, PileFacts]]:
        came_from = log.came_from
        piles = {id(pile): pile for pile in map(pile_of, self.match.spec.cards) if pile is not None}
        for key, pile in piles.items():
            if place := self._places.get(key):
                backs = {self.wording.backs[design_index(card)] for card in pile}
                sources = enumerate(() if place.seat else map(came_from.get, pile))
                by = {at: each.owner.seat for at, each in sources if each is not None and each.owner}
                yield place_id(place.path), PileFacts(min(backs, default="") * (len(backs) == 1), by)

    def _scene(self, viewer: Viewer, facts: dict[str, PileFacts]) -> Callable[[], Scene]:
        log = self._watchers[viewer].log
        seen, match = log.table, self.match
        if not match.shuffles and len(match.first_deck) == len(match.spec.cards) - len(match.box):
            # A game that does not use its cards.
            seen = replace(
                seen, piles={key: pile for key, pile in seen.piles.items() if key is not ROOT["deck"]}
            )
        if viewer is None:  # what a kit keeps on cards for itself is no part of a replay either
            own = set(getattr(match.game, "_bookkeeping", ())) - self.wording.presentation.show.keys()
            seen = replace(seen, values={at: each for at, each in seen.values.items() if at.name not in own})
        scores = [*log.scores]
        if viewer and self.wording.presentation.knows_own_score:
            scores[viewer - 1] = log.scores_with_cards_of(None)[viewer - 1]
        return cache(lambda: Scene(seen, self.wording, facts, scores))

    def _add_entry(self, viewer: Viewer, events: Sequence[Event], before: Callable[[], Scene]) -> None:
        watcher, answers = self._watchers[viewer], [each for each in events if isinstance(each, Answered)]
        answered = {each.seat for each in answers if each.options != (None,)}
        actor = None if len(answered) > 1 else next(iter(answered), self._active)
        lines = watcher.narrator.lines(
            events, self._active, lambda answer: self._prompter.with_cells(answer, before()), watcher.scene
        )
        entry: LogEntry = {
            "number": watcher.entry_count + 1,
            "turn": self._turn,
            "seat": actor,
            "is_own": viewer in answered,
            "lines": [line for line, _ in lines],
            "kinds": [kind for _, kind in lines],
            "flights": flights(events, self.wording),
        }
        if lines:
            self.entries[viewer].append(entry)
            watcher.entry_count += 1

    def without_secrets(self, seat: int) -> AbstractContextManager[None]:
        return self._watchers[seat].log.without_secrets()

    def prompt(self, seat: int) -> tuple[Prompt, list[int]]:
        question, watcher = self.game.waiting[seat], self._watchers[seat]
        seen = observe(self.match, seat, question.options, question.about)
        secret = len(self.match.answers) in self.match.together
        prompt, indices = self._prompter.prompt(question, seen, watcher.scene(), self._places, secret)
        source = design_index(question.about) if isinstance(question.about, Card) else None
        if question.about is None and (source := watcher.log.being_resolved) is not None:
            prompt["about"] = [{**self.wording.card(source), "key": "resolved", "at": [], "button": False}]
        present = card_keys(prompt)
        for design in _concerned(watcher.recent, source)[-MOST_CONCERNED:]:
            if (card := self.wording.card(design))["card"] not in present:
                prompt["about"].append({**card, "key": "", "at": [], "button": False})
        return prompt, indices

    def _asked(self, viewer: Viewer) -> list[int]:
        """That a rival is asked may tell what they hold, so all that shows is whose turn it is."""
        waiting, playing = list(self.game.waiting), {player.seat for player in self.match.game.players}
        if viewer is None or not waiting or self._all_asked >= playing:
            return waiting
        return [viewer] if viewer in waiting else [self._active] if self._active else []

    def face_up_view(self) -> View:
        """With every card and attribute showing, for a game that has ended."""
        self._watchers[None] = self._watcher(None)
        self.catch_up([None], always=True)
        return self.view(None)

    def view(self, viewer: Viewer, prompt: Prompt | None = None) -> View:
        watcher = self._watchers[viewer]
        view: View = {
            "areas": _without_idle_counters(watcher.scene().areas, watcher.in_use),
            "turn": self._turn,
            "active": self._active,
            "asked": self._asked(viewer),
            "picked": watcher.picked if viewer in self.game.held else [],
            "prompt": prompt,
            "cards": [],
        }
        view["cards"] = sorted(card_keys(view))
        return view


def _without_idle_counters(areas: list[TableArea], in_use: set[str]) -> list[TableArea]:
    """Kits and rules keep many numbers that stay 0 in most games. `in_use` gains those that are not."""
    in_use.update(
        counter["name"]
        for area in areas
        for counter in area["counters"]
        if counter["value"] != [{"text": "0"}]
    )
    return [
        {**area, "counters": [each for each in area["counters"] if each["name"] in in_use]} for area in areas
    ]


def _concerned(events: Sequence[Event], source: int | None) -> list[int]:
    """What "it" may mean in a question: cards just looked at, or drawn by the card that asks."""
    cards: list[int] = []
    for event in events:
        is_its_doing = isinstance(event.cause, Resolved) and event.cause.card == source
        if isinstance(event, TurnBegan) or (isinstance(event, Resolved) and event.card == source):
            cards = []
        elif isinstance(event, Shown) and len(event.cards) <= MOST_CONCERNED:
            cards += event.cards
        elif isinstance(event, Moved) and is_its_doing and event.card is not None:
            cards.append(event.card)
    return list(dict.fromkeys(cards))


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
