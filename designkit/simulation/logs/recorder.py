"""Recording a game as it is played: all of it, or only what one seat sees."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import Any

from designkit.engine import (
    Card,
    GameSpec,
    Pile,
    Player,
    Question,
    ResumableGame,
    design_index,
    observe,
    pile_of,
    places,
)
from designkit.engine.match import points
from designkit.engine.moves import MoveLog, SeenMove
from designkit.engine.observation import places_by_id
from designkit.simulation.logs.game_log import (
    GameLog,
    LoggedPlace,
    Move,
    Named,
    Note,
    PileView,
    Step,
    TableView,
    Turn,
)

MOST_STEPS = 500  # in one turn, past which it is surely an endless loop
HIDDEN = Named("hidden", "a hidden card")


class _Stop(BaseException):
    """Enough of the game is recorded."""


def record(
    spec: GameSpec, seed: int, answers: Sequence[int], turns: int | None = None, with_scores: bool = False
) -> GameLog:
    """The log of a game already played, up to this many turns, or as far as it went before an error."""
    game = ResumableGame(spec, seed, answers=answers)
    recorder = Recorder(game, last_turn=turns, with_scores=with_scores, most_steps=MOST_STEPS)
    with suppress(Exception, SystemExit, _Stop):
        recorder.start()
    log = recorder.finish(ended=game.match.over)
    game.close()
    return log


class Recorder:
    """Make it before the game starts, and start the game with `start`. Seat None sees every card."""

    def __init__(
        self,
        game: ResumableGame,
        seat: int | None = None,
        last_turn: int | None = None,
        with_scores: bool = False,
        most_steps: int | None = None,
    ) -> None:
        self.game, self._match, self._seat = game, game.match, seat
        self._last_turn, self._with_scores, self._most_steps = last_turn, with_scores, most_steps
        self._names = tuple(design.name for design in game.match.spec.designs)
        self._move_log = MoveLog(game.match, seat)
        self._places: dict[int, LoggedPlace] = {}  # of the piles that the rules keep now, by id
        self._named: dict[int, tuple[Pile, LoggedPlace]] = {}  # of piles that they may have dropped
        self.table = self._first_table = self._look()
        self._turns: list[Turn] = []
        self._steps: list[Step] = []  # of this turn
        self._unread: list[Step] = []
        self._turn = (0, 1)  # its number and seat
        self._step = Step()
        self._answer: list[tuple[Named, Card | None]] = []

    def start(self) -> None:
        self.game.start(self._begin_turn, self._begin_step)

    def new_steps(self) -> list[Step]:
        """What has happened since the last call. It also brings `table` up to date."""
        self._end_step()
        steps, self._unread = self._unread, []
        return steps

    def finish(self, ended: bool) -> GameLog:
        self._end_turn()
        match = self._match
        winners = tuple(player.seat for player in match.winners)
        scores = tuple(map(points, match.scores))
        reason = match.reason if ended else ""
        return GameLog(self._first_table, tuple(self._turns), reason, winners, scores, self._names)

    def name_options(self, question: Question) -> tuple[list[tuple[Named, ...]], tuple[Named, ...]]:
        """The options and the `about` of a question to the seat."""
        *options, about = (tuple(named for named, _ in parts) for parts in self._option_parts(question))
        return options, () if question.about is None else about

    def _begin_turn(self, player: Player) -> None:
        if self._last_turn is not None and self._match.turns > self._last_turn:
            raise _Stop
        self._end_turn()
        self._turn = (self._match.turns, player.seat)

    def _end_turn(self) -> None:
        self._end_step()
        if not self._turn[0]:
            self._first_table = self.table
        if self._steps or self._turn[0]:
            self._turns.append(Turn(*self._turn, tuple(self._steps), self.table, self._scores()))
        self._steps = []

    def _scores(self) -> tuple[float | None, ...]:
        match = self._match
        if self._with_scores:
            with suppress(Exception):  # some rules can only be scored at the end
                return tuple(map(points, match.scores or map(match.game.score, match.players)))
        return (None,) * len(match.players)

    def _begin_step(self, question: Question, index: int) -> None:
        self._end_step()
        if self._most_steps is not None and len(self._steps) > self._most_steps:
            raise _Stop
        seat = question.player.seat
        answer, about = self._option_parts(question._replace(options=[question.options[index]]))
        self._step = Step(seat, question.text)
        if self._seat in (None, seat):
            shown = () if question.about is None else tuple(named for named, _ in about)
            self._step, self._answer = replace(self._step, about=shown, options=len(question.options)), answer
        elif len(self._match.answers) in self._match.together:
            self._answer = [(Named("hidden", "in secret"), None)]
        else:  # a card in no pile is shown only to the player who is asked about it
            self._answer = [
                (HIDDEN if card and pile_of(card) is None else named, card) for named, card in answer
            ]

    def _end_step(self) -> None:
        before, self.table = self.table, self._look()
        moves = self._move_log.take()
        shown = {move.card for move in moves if move.seen and move.target is not None}
        answer = tuple(
            self._card(design_index(card)) if card in shown and card else named
            for named, card in self._answer
        )
        changes = tuple(note for note in self.table.notes if note not in before.notes)
        step = replace(self._step, answer=answer, moves=self._grouped(moves), changes=changes)
        if step.question is not None or (self._turn[0] and (step.moves or step.changes)):
            self._steps.append(step)
            self._unread.append(step)
        self._step, self._answer = Step(), []

    def _grouped(self, moves: list[SeenMove]) -> tuple[Move, ...]:
        groups = groupby(moves, lambda move: (self._place_of(move.source), self._place_of(move.target)))
        return tuple(
            Move(tuple(design_index(move.card) if move.seen else None for move in group), *ends)
            for ends, group in groups
        )

    def _place_of(self, pile: Pile | None) -> LoggedPlace | None:
        if pile is None:
            return None
        if id(pile) in self._places:
            self._named[id(pile)] = pile, self._places[id(pile)]
        return self._named[id(pile)][1] if id(pile) in self._named else LoggedPlace("a pile")

    def _look(self) -> TableView:
        seen = observe(self._match, self._seat)
        piles = []
        for place, pile in seen.piles.items():
            private = pile.owner is not None and not pile.face_up
            piles.append(PileView(_plain(place), tuple(pile.cards), pile.face_up, private))
        self._places = {  # the seat knows a pile that lies on a hidden card by another place
            key: _plain(place) if place in seen.piles else replace(_plain(place), on=None)
            for key, place in places_by_id(self._match).items()
        }
        notes = []
        for place, value in seen.values.items():
            if not isinstance(value, places.Place):  # else it is a second name for a pile or an object
                named = self._name(value, value)
                notes.append(Note(_plain(place), named.text, named.kind))
        return TableView(tuple(sorted(piles, key=lambda pile: pile.place.seat or 0)), tuple(notes))

    def _option_parts(self, question: Question) -> list[list[tuple[Named, Card | None]]]:
        """For each option, and last for `about`: its parts, each with the card that it is, if any."""
        seen = observe(self._match, self._seat, question.options, question.about)
        pairs = [*zip(question.options, seen.options, strict=True), (question.about, seen.about)]
        return [list(self._parts(*pair)) for pair in pairs]

    def _parts(self, option: Any, seen: places.Value) -> Iterator[tuple[Named, Card | None]]:
        if isinstance(option, Pile):
            place = self._place_of(option) or LoggedPlace("")
            yield Named("pile", place.name, place.on, place.seat), None
        elif isinstance(option, tuple | list) and isinstance(seen, tuple):
            for pair in zip(option, seen, strict=True):
                yield from self._parts(*pair)
        else:
            yield self._name(option, seen), option if isinstance(option, Card) else None

    def _name(self, thing: Any, seen: places.Value) -> Named:
        if isinstance(seen, places.SeenCard):
            return HIDDEN if seen.design is None else self._card(seen.design)
        if isinstance(seen, places.Seat):
            return Named("player", f"Seat {seen.number}", seat=seen.number)
        return Named("nothing", "nothing") if thing is None else Named("text", str(thing))

    def _card(self, design: int) -> Named:
        return Named("card", self._names[design], design)


def _plain(place: places.Place) -> LoggedPlace:
    return LoggedPlace(place.name, place.seat, place.on.design if place.on else None)
