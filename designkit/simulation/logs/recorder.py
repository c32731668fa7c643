"""Writing a game down as it is played: all of it, or only what one seat sees."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import Any

from designkit.engine import Card, Chooser, GameSpec, Match, Pile, Player
from designkit.engine.card import CardMove
from designkit.engine.match import points
from designkit.engine.sight import Path, things
from designkit.simulation.logs.game_log import (
    GameLog,
    Move,
    Named,
    Note,
    PileView,
    Place,
    Step,
    TableView,
    Turn,
)

MOST_STEPS = 500  # in one turn, past which it is surely an endless loop


class _Enough(BaseException):
    pass


def retell(
    table: GameSpec, seed: int, answers: Sequence[int], turns: int | None = None, with_scores: bool = False
) -> GameLog:
    """The story of a game already played, up to this many turns, or as far as it went before an error."""

    def repeat(player: Player, question: str, options: list[Any], about: Any) -> int:
        if len(recorder.steps) > MOST_STEPS:
            raise _Enough
        return answers[len(player._match.answers)]

    recorder = Recorder(
        table.copy(), seed, [repeat] * table.players, last_turn=turns, with_scores=with_scores
    )
    with suppress(Exception, SystemExit, _Enough):
        recorder.play()
    return recorder.story()


class Recorder:
    def __init__(
        self,
        table: GameSpec,
        seed: int,
        choosers: Sequence[Chooser],
        viewer: int | None = None,
        on_step: Callable[[Step], None] | None = None,
        last_turn: int | None = None,
        with_scores: bool = False,
    ) -> None:
        self.choosers, self.on_step, self.last_turn = choosers, on_step, last_turn
        self.eyes = -1 if viewer is None else 1 << (viewer - 1)
        self.with_scores = with_scores
        self.all_seeing = viewer is None
        self.match = Match(table, seed, [self._choose] * table.players)
        self.diary: list[CardMove] = []
        for card in table.cards:
            card._state.move_log = self.diary
        self.lying: dict[Card, Pile | None] = dict.fromkeys(table.cards, self.match.game.deck)
        self.places: dict[int, tuple[Place, Pile]] = {}  # holds the piles, so that their ids stay theirs
        self.table = self.first_table = self.look()
        self.turns: list[Turn] = []
        self.steps: list[Step] = []
        self.turn = (0, 1)
        self.step = Step()
        self.answer: list[tuple[Named, Card | None]] = []
        self.ended = False

    def play(self) -> None:
        try:
            self.match.play(self._begin_turn)
            self.ended = True
        finally:
            self._end_turn()

    def story(self) -> GameLog:
        match = self.match
        return GameLog(
            self.first_table,
            tuple(self.turns),
            match.reason if self.ended else "",
            tuple(player.seat for player in match.winners),
            tuple(map(points, match.scores)),
            tuple(kind.name for kind in match.spec.designs),
        )

    def _begin_turn(self, player: Player) -> None:
        self._end_turn()
        self.turn = (self.match.turns, player.seat)
        if self.last_turn is not None and self.match.turns > self.last_turn:
            raise _Enough

    def _end_turn(self) -> None:
        self._end_step()
        if not self.turn[0]:
            self.first_table = self.table
        if self.steps or (self.turn[0] and self.turn[0] <= (self.last_turn or self.turn[0])):
            self.turns.append(Turn(*self.turn, tuple(self.steps), self.table, self._scores()))
        self.steps = []

    def _scores(self) -> tuple[float | None, ...]:
        match = self.match
        if self.with_scores:
            with suppress(Exception):  # some rules can only be scored at the end
                return tuple(map(points, match.scores or map(match.game.score, match.players)))
        return (None,) * len(match.players)

    def _choose(self, player: Player, question: str, options: list[Any], about: Any) -> int:
        self._end_step()
        index = self.choosers[player.seat - 1](player, question, options, about)
        mine = bool(player._bit & self.eyes)
        self.step = Step(player.seat, question, (), self.name(about) if mine and about is not None else ())
        self.step = replace(self.step, options=len(options) if mine else 0)
        if mine or len(self.match.answers) not in self.match.together:
            self.answer = self._parts(options[index], offered=mine)
        else:
            self.answer = [(Named("hidden", "in secret"), None)]
        return index

    def _end_step(self) -> None:
        before, self.table = self.table, self.look()
        shown = {card for card, _, seen in self.diary if seen & self.eyes}
        answer = tuple(self._card(card) if card in shown and card else named for named, card in self.answer)
        changes = tuple(note for note in self.table.notes if note not in before.notes)
        step = replace(self.step, answer=answer, moves=self._moves(), changes=changes)
        if step.question is not None or (self.turn[0] and (step.moves or step.changes)):
            self.steps.append(step)
            if self.on_step:
                self.on_step(step)
        self.step, self.answer = Step(), []

    def _moves(self) -> tuple[Move, ...]:
        moved: list[tuple[Card, Pile | None, int]] = [*self.diary]
        self.diary.clear()
        last = self.lying | {card: pile for card, pile, _ in moved}
        moved += [(c, None, c._state.seen_by) for c in last if c._state.pile is None and last[c] is not None]
        singles = []
        for card, pile, seen in moved:
            design = card._design.index if self.all_seeing or seen & self.eyes else None
            singles.append((self._place_of(self.lying[card]), self._place_of(pile), design))
            self.lying[card] = pile
        return tuple(
            Move(tuple(design for *_, design in group), *ends)
            for ends, group in groupby(singles, key=lambda single: single[:2])
        )

    def _place_of(self, pile: Pile | None) -> Place | None:
        return None if pile is None else self.places.get(id(pile), (Place("a pile"),))[0]

    def look(self) -> TableView:
        piles: dict[int, PileView] = {}
        notes = []
        for path, thing in things(self.match):
            place = self._place(path)
            if not isinstance(thing, Pile):
                (named,) = self.name(thing)
                notes.append(Note(place, named.text, named.kind))
            elif id(thing) not in piles:
                self.places[id(thing)] = place, thing
                cards = tuple(card._design.index if self._sees(card, thing) else None for card in thing)
                piles[id(thing)] = PileView(place, cards, thing.face_up, thing._visible_to > 0)
        shared_first = sorted(piles.values(), key=lambda pile: pile.place.seat or 0)
        return TableView(tuple(shared_first), tuple(notes))

    def _place(self, path: Path) -> Place:
        words: list[str] = []
        seat = on = None
        for step in path:
            if isinstance(step, Player):
                seat = step.seat
            elif isinstance(step, Card):
                on = step._design.index if self._sees(step, step._state.pile) else None
                words = words if step is path[-1] else []
            else:
                words.append(str(step))
        return Place(" ".join(words), seat, on)

    def _sees(self, card: Card, pile: Pile | None) -> bool:
        return self.all_seeing or pile is None or bool((card._state.seen_by | pile._visible_to) & self.eyes)

    def name(self, thing: Any) -> tuple[Named, ...]:
        """An option that is offered to the viewer, or something in the open."""
        return tuple(named for named, _ in self._parts(thing, offered=True))

    def _parts(self, thing: Any, offered: bool) -> list[tuple[Named, Card | None]]:
        if isinstance(thing, Card):
            pile = thing._state.pile
            seen = self._sees(thing, pile) and (offered or pile is not None)
            return [(self._card(thing) if seen else Named("hidden", "a hidden card"), thing)]
        if isinstance(thing, Pile):
            place = self._place_of(thing) or Place("")
            return [(Named("pile", place.name, place.on, place.seat), None)]
        if isinstance(thing, tuple | list):
            return [named for part in thing for named in self._parts(part, offered)]
        if isinstance(thing, Player):
            return [(Named("player", str(thing), seat=thing.seat), None)]
        return [(Named("nothing", "nothing") if thing is None else Named("text", str(thing)), None)]

    def _card(self, card: Card) -> Named:
        return Named("card", card.name, card._design.index)
