"""A game that stops when it needs an answer, and goes on when it gets one."""

from collections.abc import Callable, Sequence
from typing import Any, Final, Literal, Self

from greenlet import getcurrent, greenlet

from designkit.engine.game import GameOver, Player, Question
from designkit.engine.match import Chooser, GameSpec, Match, choose_at_random

WAIT: Final = "wait"

# Who answers for a seat: a chooser, chance (None), or the caller (WAIT).
Answerer = Chooser | None | Literal["wait"]


class ResumableGame:
    """Runs the rules in a greenlet, so it must be used in the thread that started it.

    A game is its seed and `match.answers`: pass those as `answers` to rebuild it, or fewer to go back.
    Errors in the rules are raised by `start` and `answer`. `close` frees a game that is left unfinished.
    """

    def __init__(
        self, spec: GameSpec, seed: int, seats: Sequence[Answerer] | None = None, answers: Sequence[int] = ()
    ) -> None:
        self.seats: list[Answerer] = list(seats or [WAIT] * spec.players)  # may be changed between answers
        self.waiting: dict[int, Question] = {}  # by seat; several during `choose_together`, none at the end
        self.held: dict[int, int] = {}  # by seat: secret answers that are not yet in `match.answers`
        self._delegates: dict[int, Chooser] = {}  # by seat: who answers in place of the caller
        self.match = Match(spec.copy(), seed, [self._choose] * spec.players)
        self.match.before_together = self._ask_together
        self._earlier = list(answers)
        self._on_answer: Callable[[Question, int], None] | None = None
        self._rules = greenlet(self.match.play)

    @property
    def over(self) -> bool:
        return bool(self._rules.dead)

    def start(
        self,
        before_turn: Callable[[Player], None] | None = None,
        on_answer: Callable[[Question, int], None] | None = None,
    ) -> Self:
        """Play up to the first wait. `on_answer` hears each answer, by anyone, before the rules do."""
        self._on_answer = on_answer
        self._resume(before_turn)
        return self

    def answer(self, seat: int, index: int) -> None:
        """Pick an option for a waiting seat. Once no seat is waiting, play up to the next wait."""
        if seat not in self.waiting:
            raise ValueError(f"seat {seat} has no question to answer")
        self.held[seat] = _checked(self.waiting[seat], index)
        del self.waiting[seat]
        if not self.waiting:
            self._resume()

    def delegate(self, seat: int, chooser: Chooser | None) -> None:
        """Like `answer`, but a chooser picks the option, at the moment when the rules need it."""
        if self.waiting.pop(seat, None) is None:
            raise ValueError(f"seat {seat} has no question to answer")
        self._delegates[seat] = chooser or choose_at_random
        if not self.waiting:
            self._resume()

    def close(self) -> None:
        self.waiting = {}
        self.match.over = True
        if self._rules:
            self._rules.parent = getcurrent()
            self._rules.throw(GameOver)

    def _resume(self, *arguments: Any) -> None:
        self._rules.parent = getcurrent()
        self._rules.switch(*arguments)

    def _wait_for(self, questions: dict[int, Question]) -> None:
        self.waiting = questions
        caller = self._rules.parent
        assert caller is not None
        caller.switch()

    def _ask_together(self, questions: list[Question]) -> None:
        known = max(0, len(self._earlier) - len(self.match.answers))
        if asked := {q.player.seat: q for q in questions[known:] if self.seats[q.player.seat - 1] == WAIT}:
            self._wait_for(asked)

    def _choose(self, player: Player, text: str, options: list[Any], about: Any) -> int:
        question, seat, made = Question(player, text, options, about), player.seat, len(self.match.answers)
        answerer = self.seats[seat - 1]
        if made < len(self._earlier):
            index = _checked(question, self._earlier[made])
        elif answerer == WAIT or seat in self.held:
            if seat not in self.held and seat not in self._delegates:
                self._wait_for({seat: question})
            index = self.held.pop(seat) if seat in self.held else self._delegates.pop(seat)(*question)
        else:
            index = (answerer or choose_at_random)(*question)
        if self._on_answer is not None:
            self._on_answer(question, index)
        return index


def _checked(question: Question, index: int) -> int:
    if not 0 <= index < len(question.options):
        raise ValueError(f"'{question.text}' has {len(question.options)} options, and none at index {index}")
    return int(index)
