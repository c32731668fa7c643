"""The rules, loaded so that they tell which card each thing is done for."""

import ast
import re
import sys
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from copy import copy
from dataclasses import replace
from functools import partial
from types import CodeType, FrameType
from typing import Any, Literal, NamedTuple

from designkit.auditing.claims import is_conditional
from designkit.auditing.comparisons import ORDERINGS, Comparison, Cuts
from designkit.auditing.hooks import HookedModules, watch_cells, watching_numbers
from designkit.auditing.looking import situation
from designkit.auditing.plays import Plays
from designkit.auditing.printed import PrintedCard
from designkit.auditing.seen import Seen, Situation
from designkit.engine import (
    Card,
    CardDesign,
    GameSpec,
    Match,
    Pile,
    Player,
    Question,
    design_index,
    match_of,
    pile_of,
)
from designkit.engine.card import card_state, has_state
from designkit.engine.verbs import react
from designkit.project.model import column_names
from designkit.simulation.rules.importing import game_class
from designkit.simulation.rules.loading import Rules
from designkit.simulation.runner import Runner

Where = Literal["hand", "play", "table", "type"]  # how a card was, when the rules recognised it
Lines = tuple[str, range]

DEEPEST_CALL = 5  # between a line that names a card and the comparison
DEEPEST_PILE = 3  # lists and dicts between a player and a pile
MOST_ADDED, ADDED_A_GAME, RARE_ADDED = 120, 5, 10  # times that are kept, of a card adding to one sum
_NOTHING = nullcontext()
_UNMOVED = None, None, 0
_frame = sys._getframe  # noqa: SLF001
# The audit's own looks at the table compare cells too.
_OURS = re.compile(r"engine[/\\](observation|places|log)\.py$")


class Recognition(NamedTuple):
    """A cell that the rules found to be some word."""

    card: Card
    column: str
    frame: FrameType
    line: int
    step: int  # of the function's code
    about: Card | None = None  # another card, that the same test looked at


class Watcher:
    """It listens to the hooks and, as one of a match's logs, to the engine."""

    def __init__(self, runner: Runner, printed: Sequence[PrintedCard], seen: Seen) -> None:
        setup, self.printed, self.seen = runner.setup, printed, seen
        self.plays: Plays | None = None
        self.is_replay = False  # of one game, so it keeps every moment and no sample
        self.muted: Collection[Card] = ()  # the rules do not recognise these cards,
        self.mutes_type = False
        self.was_missed: list[int | None] = []  # and the seats that had it each time that they failed to
        self.lowered: tuple[Card, str] | None = None  # or they read this cell as 1 less
        self.missed_in: Situation | None = None  # the first such moment since this was cleared
        self.met: dict[tuple[Card, Where], bool] = {}  # in this turn; True if it had things on it
        self.consulted: dict[tuple[int, str], Card] = {}  # the cells of numbers that were read in this turn
        self.cuts = Cuts()
        self._consulting: int | None = None  # the design whose effect is being asked something
        self._added: Counter[object] = Counter()
        self._headers = [
            {name: header for name, header in column_names(each.cells).items() if each.cells[header]}
            for each in printed
        ]
        self._noticed: dict[Card, bool] = {}  # since the last question; True if by a mark of its own
        self._moves: dict[Card, tuple[Pile | None, Pile | None, int]] = {}  # the last: from, to and the turn
        self._last: dict[CodeType, Recognition] = {}
        self._ours: dict[CodeType, bool] = {}
        self._files = {script.place for script in setup.rules.values()}
        words = {word for script in setup.rules.values() for word in script.words}
        self.has_private = any(word.startswith("_") and word.isidentifier() for word in words)
        self._tests = _long_tests(setup.rules)
        self.untried = _lines_naming(setup.rules, printed)
        modules = HookedModules(setup.rules, runner.data.folder, self)
        rules = game_class(modules.main, setup.rules_class, setup.rules["rules"].place)
        designs = list(map(self._with_watched_text, setup.designs))
        self.spec = GameSpec(rules, designs, setup.options, setup.players, setup.turn_limit)
        watch_cells(self.spec, self, [each.first for each in printed])

    def follow(self, plays: Plays | None) -> None:
        self.plays, self.met, self.consulted, self._noticed, self._last = plays, {}, {}, {}, {}
        self._moves = {}
        if plays:
            plays.match.logs.insert(0, self)  # type: ignore[arg-type]

    def watching_numbers(self) -> AbstractContextManager[None]:
        return watching_numbers({name for each in self._headers for name in each}, self._read)

    def _with_watched_text(self, design: CardDesign) -> CardDesign:
        """An `@effect` is also asked whether it can be played, and what it adds to a sum."""
        if (text := design.text) is None or self.printed[design.index].is_trusted:
            return design

        def consult(question: Any, game: Any, card: Card, *more: Any) -> Any:
            outer, self._consulting = self._consulting, design_index(card)
            try:
                return question(game, card, *more)
            finally:
                self._consulting = outer

        def points(game: Any, card: Card, player: Player, moment: str, sets: Any, about: Any = None) -> Any:
            amount = consult(text.points, game, card, player, moment, sets, about)
            self._note_added(card, player, moment, about, amount)
            return amount

        def resolve(game: Any, card: Card, player: Player, moment: str, amount: int, about: Any) -> None:
            if self.plays and self.plays.spans and self.plays.spans[-1].act.card is card:
                self.plays.note_about(about)
            text.resolve(game, card, player, moment, amount, about)

        watched: Any = copy(text)
        watched.can_play, watched.points, watched.resolve = partial(consult, text.can_play), points, resolve
        return replace(design, text=watched)

    def _note_added(self, card: Card, player: Player, moment: str, about: object, amount: float) -> None:
        if not (plays := self.plays) or plays.match.game is not match_of(player).game:
            return
        design, match = design_index(card), plays.match
        if self.is_replay:
            if amount and match.logs:  # the logs are off while the audit itself asks for the scores
                self.seen.cards[design].added[moment].append((situation(match, player.seat), amount))
            return
        kind, of_amount = (design, moment, about is card), (design, moment, amount, None)
        is_rare = self._added[of_amount] < RARE_ADDED
        in_game = kind, plays.game, amount if is_rare else None  # large amounts come late in a game
        limits = {kind: MOST_ADDED * (1 + is_rare), in_game: ADDED_A_GAME, (in_game, match.turns // 4): 1}
        if all(self._added[key] < most for key, most in limits.items()):
            self._added[of_amount] += 1
            self._added.update(limits.keys())
            self.seen.cards[design].added[moment].append((situation(match, player.seat, card, about), amount))

    # The hooks

    def _read(self, card: Card, name: str, value: Any) -> Any:
        design = design_index(card)
        if header := self._headers[design].get(name):
            if self.plays:
                self.consulted[design, header] = card
            elif self.lowered == (card, header):
                self.was_missed.append(holder_of(self.spec.match, card))
                return value - 1
        return value

    def compared(self, comparison: Comparison, left: Any, right: Any) -> Any:
        if (plays := self.plays) and left.__class__ is int and right.__class__ is int:
            design = self._consulting
            if design is None:
                frame = _frame(1)
                last = self._last.get(frame.f_code)
                is_in_one_test = last and last.frame is frame and 0 <= frame.f_lineno - last.line <= 1
                if last and is_in_one_test and last.column in self._marks(last.card):
                    design = design_index(last.card)
                elif plays.spans and plays.spans[-1].is_own:
                    design = plays.spans[-1].act.play.design
            if design is not None:
                self.cuts.note(design, comparison, left, right)
        return ORDERINGS[comparison[0]](left, right)

    def _marks(self, card: Card) -> Collection[str]:
        return self.printed[design_index(card)].marks

    def recognised(self, card: Card, column: str, frame: FrameType) -> bool:
        plays = self.plays
        if plays is None and card not in self.muted:
            return True
        code, design = frame.f_code, design_index(card)
        if (is_ours := self._ours.get(code)) is None:
            is_ours = self._ours[code] = bool(_OURS.search(code.co_filename))
        is_own = column in self.printed[design].marks
        if is_ours or (plays is None and not (is_own or self.mutes_type)):
            return True
        if plays is None:
            match = self.spec.match
            self.was_missed.append(seat := holder_of(match, card))
            self.missed_in = self.missed_in or (situation(match, seat, card) if seat else None)
            return False
        if code is not _WHERE:
            last, found = (
                self._last.get(code),
                Recognition(card, column, frame, frame.f_lineno, frame.f_lasti),
            )
            is_further = last and last.frame is frame and last.line and last.step < found.step
            self._last[code] = self._subject(last, found, is_own) if last and is_further else found
        pile = pile_of(card)
        is_held = pile is not None and (owner := pile.owner) is not None and pile is owner.hand
        if not is_own:
            self._noticed.setdefault(card, False)
            if not is_held and pile is not plays.match.game.discard:
                self.met[card, "type"] = False
            return True
        self._noticed[card] = self.seen.cards[design].is_recognised = True
        act = plays.spans[-1].act if plays.spans and plays.spans[-1].act.card is card else None
        act = act or (plays.chosen.get(card) if plays.turn_of and not is_held else None)
        where: Where = "play" if act else "hand" if is_held else "table"
        if (card, where) not in self.met:
            self.met[card, where] = has_state(card) and any(map(_is_marker, card_state(card).values()))
        if act and act.is_kept and not act.is_singled_out and is_conditional(self.printed[design].text):
            act.play.situation = situation(plays.match, act.play.seat, card)  # its condition may come next
        if self.untried[design]:
            self._cross_off(self.untried[design], frame)
        return True

    def _subject(self, last: Recognition, new: Recognition, is_own: bool) -> Recognition:
        """Which card a branch is for, after a test such as `card.name == "Guide" and lot.type == "Art"`."""
        if last.card is new.card:
            return last if last.line == new.line and not is_own else new
        if self._tests.get((new.frame.f_code.co_filename, new.line), new.line) > last.line:
            return new
        earlier, later = (self.printed[design_index(each.card)] for each in (last, new))
        if last.column in earlier.marks and (not is_own or not later.text or later.name in earlier.text):
            return last._replace(about=new.card)
        return new._replace(about=last.card)

    def _cross_off(self, untried: list[Lines], frame: FrameType | None) -> None:
        for _ in range(DEEPEST_CALL):
            if frame is None:
                break
            file, line = frame.f_code.co_filename, frame.f_lineno
            untried[:] = [each for each in untried if line not in each[1] or each[0] != file]
            frame = frame.f_back

    def branch(self, first: int, last: int) -> AbstractContextManager[object]:
        if self.plays is None:
            return _NOTHING
        frame = _frame(1)
        found = self._last.get(frame.f_code)
        if not found or found.frame is not frame or not first <= found.line <= last:
            return _NOTHING
        self._last[frame.f_code] = found._replace(line=0)
        site = frame.f_code.co_filename, first
        return self._block(found.card, found.column, site, frame, is_branch=True, about=found.about)

    def calling(self, function: Any) -> Any:
        if self.plays is None:
            return function
        frame = _frame(1)
        found = self._last.get(frame.f_code)
        card, column = found[:2] if found and found.frame is frame else (None, "")
        if card is None or column not in self._marks(card):
            name = slug(getattr(function, "__name__", ""))
            cards = [each for each in frame.f_locals.values() if isinstance(each, Card)]
            for each in cards:
                marks = self.printed[design_index(each)].marks
                for key in (key for key in marks if (word := slug(marks[key])) and word in name):
                    card, column = each, key
        if card is None or not callable(function):
            return function
        block = self._block(card, column, (frame.f_code.co_filename, frame.f_lineno), frame, is_branch=False)

        def call(*arguments: Any, **named: Any) -> Any:
            with block:
                return function(*arguments, **named)

        return call

    def returning(self) -> None:
        if self.plays and self.plays.spans:
            self.plays.returning(_frame(1))

    def _block(
        self,
        card: Card,
        column: str,
        site: object,
        frame: FrameType,
        is_branch: bool,
        about: Card | None = None,
    ) -> AbstractContextManager[object]:
        plays, is_own = self.plays, column in self._marks(card)
        if not plays or not plays.is_worth_following(card, is_own, site):
            return _NOTHING
        named = (each.seat for each in frame.f_locals.values() if isinstance(each, Player))
        source, _, turn = self._moves.get(card, _UNMOVED)
        has_just_left = source is not None and source.face_up and turn == plays.match.turns
        seat = holder_of(plays.match, card) or _keeper_of(plays.match, source if has_just_left else None)
        seat = seat or next(named, plays.turn_of)
        return plays.block(card, seat, is_own, site, frame if is_branch else None, about=about)

    # What the engine tells every log

    def answered(self, question: Question, index: int) -> None:
        if not (plays := self.plays):
            return
        frame: FrameType | None = _frame(1)
        is_reacting = False
        while frame and frame.f_code.co_filename not in self._files:
            is_reacting |= frame.f_code is react.__code__
            frame = frame.f_back
        is_rival = bool(plays.spans) and plays.spans[-1].act.play.seat != question.player.seat
        noticed = {card for card, is_own in self._noticed.items() if is_own or is_rival}
        self._noticed = {}
        plays.log.asking(True)
        plays.answered(question, index, frame, noticed, is_reacting)
        if not plays.log.is_awake:
            plays.log.asking(False)
        act = plays.spans[-1].act if plays.spans else None
        if act and act.play.answers is not None:
            self.met[act.card, "play"] = False
        elif act and is_reacting and act.card is question.options[index]:
            self.met[act.card, "play" if act.card in noticed else "type"] = False

    @contextmanager
    def resolving(self, card: Card, player: Player, trigger: str) -> Iterator[None]:
        if not self.plays or not self.plays.turn_of:
            yield
            return
        self.plays.settle()
        with self.plays.block(card, player.seat, True, trigger, None, trigger):
            if trigger != "play" and (act := self.plays.spans[-1].act).is_kept:
                match, (source, *_) = self.plays.match, self._moves.get(card, _UNMOVED)
                had_it = holder_of(match, card) or _keeper_of(match, source)
                act.play.is_for_another = had_it not in (None, player.seat)
            yield

    def played(self, card: Card) -> None:
        if self.plays:
            self.plays.played(card)

    def moved(self, card: Card, target: Pile | None) -> None:
        if target is not None and target is not (source := self._moves.get(card, _UNMOVED)[1]):
            self._moves[card] = source, target, self.spec.match.turns
        if self.plays and self.plays.spans:
            self.plays.settle()

    def __getattr__(self, hook: str) -> Any:
        return _ignore


_WHERE = Pile.where.__code__


def _ignore(*_: object, **__: object) -> None:
    """The log's other hooks."""


def _is_marker(value: object) -> bool:
    return bool(value) and isinstance(value, int | list)


def slug(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold()


def holder_of(match: Match, card: Card) -> int | None:
    """The seat that keeps the card's pile."""
    return _keeper_of(match, pile_of(card))


def _keeper_of(match: Match, pile: Pile | None) -> int | None:
    if pile is None:
        return None
    keepers = (p for p in match.players if pile.owner is p or _holds(vars(p), pile, DEEPEST_PILE))
    return next((player.seat for player in keepers), None)


def _holds(thing: object, pile: Pile, depth: int) -> bool:
    """Piles may be kept in lists and dicts, as the rows of a tableau are."""
    if isinstance(thing, Pile) or not depth or not isinstance(thing, list | tuple | dict):
        return thing is pile
    return any(
        _holds(each, pile, depth - 1) for each in (thing.values() if isinstance(thing, dict) else thing)
    )


def _long_tests(rules: Rules) -> dict[tuple[str, int], int]:
    """For each line of an `if`'s test, the line on which that begins."""
    return {
        (script.place, line): node.test.lineno
        for script in rules.values()
        for node in ast.walk(ast.parse(script.text))
        if isinstance(node, ast.If)
        for line in range(node.test.lineno, (node.test.end_lineno or 0) + 1)
    }


def _lines_naming(rules: Rules, printed: Sequence[PrintedCard]) -> list[list[Lines]]:
    """By design: the statements within functions that spell out one of its marks."""
    naming: dict[str, list[Lines]] = {}
    for script in rules.values():
        functions = [node for node in ast.walk(ast.parse(script.text)) if isinstance(node, ast.FunctionDef)]
        for statement in {
            node for function in functions for each in function.body for node in ast.walk(each)
        }:
            if not isinstance(statement, ast.stmt):
                continue
            parts = [part for part in ast.iter_child_nodes(statement) if isinstance(part, ast.expr)]
            for part in [*parts, *(case.pattern for case in getattr(statement, "cases", ()))]:
                lines = script.place, range(part.lineno, (part.end_lineno or part.lineno) + 1)
                for node in ast.walk(part):
                    if isinstance(node, ast.Constant) and isinstance(node.value, str):
                        naming.setdefault(node.value, []).append(lines)
    return [
        [lines for mark in set(each.marks.values()) for lines in naming.get(mark, ())] for each in printed
    ]
