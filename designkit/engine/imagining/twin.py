"""A second game that follows the real one from its seed and answers, and can be played on in its place.

Before each play-out, what the seat does not know is drawn afresh: the faces of unseen cards, and the dice
and rivals' answers that left no trace in what it observes. The real game is never touched.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple, NoReturn

from designkit.engine.game import GameOver, GameRandom, Player, Question
from designkit.engine.imagining.snapshot import Snapshot, hidden_values, set_face
from designkit.engine.imagining.unseen import swap_faces, unseen_lots
from designkit.engine.match import Chooser, GameSpec, Match
from designkit.engine.observation import Observation, observe
from designkit.engine.sight import notice

PROBES = 3  # other outcomes that are tried before an event is taken to be known
MOST_EVENTS = 60  # in one turn; with more, finding the secret ones would take too long


class Unknown(NamedTuple):
    """A die, or an answer by another seat."""

    turn: int
    is_die: bool
    number: int  # of the dice in its turn, or of the answers in the game


@dataclass(frozen=True)
class _Doubt:
    """What one run draws afresh."""

    events: frozenset[Unknown] = frozenset()
    lots: list[list[int]] = field(default_factory=list)
    swap_at: int = 0  # the turn before which the faces are swapped
    probing: bool = False  # each event is to come out otherwise than it did


def stop(match: Match) -> NoReturn:
    """End an imagined game from within a chooser."""
    match.over = True
    raise GameOver


def had_chance(match: Match) -> bool:
    """Whether a game left anything to chance, or kept anything secret."""
    rolled = match.game.random.getstate() != Random(2 * match.seed).getstate()
    return bool(rolled or match.together or hidden_values(match))


class Twin:
    """For one seat of one game."""

    def __init__(self, spec: GameSpec, me: Player, can_restore: bool) -> None:
        """Without `can_restore`, every play-out starts from the seed."""
        self.spec, self.me, self.real, self.can_restore = spec, me, me._match, can_restore
        self.faces = [(card, card._printed, card._index) for card in spec.cards]
        self.snapshot: Snapshot | None = None
        self.turn = 0  # it has followed the real game to the start of this turn; 0 is set-up
        self.hidden: dict[Any, Any] = {}
        # Of the hidden values that are secret: the turns and events that they come from.
        self.origins: dict[Any, set[tuple[int, frozenset[Unknown]]]] = {}
        self.known: set[Unknown] = set()
        self.luck = Random(0)
        self.hopeless = False
        self.events: list[Unknown] = []  # those of the latest run

    def release(self) -> GameSpec:
        """The cards with their own faces again, for another game."""
        for card, face, index in self.faces:
            set_face(card, face, index)
        self.spec.with_state = []
        return self.spec

    def prepare(self, question: Question) -> bool:
        """Get ready for the seat's present decision. False if the twin cannot reach it."""
        self.question, self.seen = (
            question,
            observe(self.real, self.me.seat, question.options, question.about),
        )
        while self.turn < self.real.turns and not self.hopeless:
            self._follow_turn()
        if self.hopeless or (secret := self._secret_events(self._reaches_decision)) is None:
            return False
        origins = [origin for each in self.origins.values() for origin in each]
        events = secret.union(*(events for _, events in origins))
        self.doubt = _Doubt(events, unseen_lots(self.me), min([self.turn, *(turn for turn, _ in origins)]))
        return True

    @property
    def certain(self) -> bool:
        """Whether the seat knows all about the game so far."""
        return not self.doubt.events and not any(len(lot) > 1 for lot in self.doubt.lots)

    def play_out(self, seed: int, option: int, chooser: Chooser, check: bool = True) -> Match | None:
        """Take the option in the game that the seed imagines, and let the chooser play on for every seat.

        None if that game contradicts what the seat observes, or leads the rules into an error.
        """
        reached = []

        def decide(player: Player, question: str, options: list[Any], about: Any) -> int:
            if not self._is_decision(player, question, options, about, check):
                stop(player._match)
            match = player._match
            reached.append(match)
            vars(match.game.random).pop("random", None)
            vars(match.game.random).pop("_randbelow", None)
            match.game.random.seed(self.luck.getrandbits(48))
            for anyone in match.players:
                anyone._chooser = chooser
            return option

        self.luck.seed(seed)
        return reached[0] if self._run(self.doubt, decide, guess=chooser) and reached else None

    def _is_decision(
        self, player: Player, question: str, options: list[Any], about: Any, check: bool
    ) -> bool:
        if (player.seat, question, len(options)) != (
            self.me.seat,
            self.question.text,
            len(self.question.options),
        ):
            return False
        notice(player, options, about)
        return not check or observe(player._match, player.seat, options, about) == self.seen

    def _reaches_decision(self, doubt: _Doubt) -> bool:
        same = []

        def decide(player: Player, question: str, options: list[Any], about: Any) -> int:
            same.append(self._is_decision(player, question, options, about, True))
            stop(player._match)

        return self._run(doubt, decide) is not None and same == [True]

    def _follow_turn(self) -> None:
        """Move on one turn. If it changed a hidden value, find out whether that is a secret."""
        watching = (
            bool(self.hidden) or not self.turn or any(map(_has_hidden, [self.real.game, *self.real.players]))
        )
        until = self.turn + 1 if watching or self.real.spec.with_state else self.real.turns
        match = self._run(_Doubt(), until=until)
        if match is None or match.turns != until - 1:
            self.hopeless = True
            return
        hidden, snapshot = hidden_values(match), Snapshot(match) if self.can_restore else None
        changed = [path for path in hidden if path not in self.hidden or hidden[path] != self.hidden[path]]
        origins = {
            path: self.origins[path] for path in hidden if path in self.origins and path not in changed
        }
        for path in changed:  # a secret may have been moved
            for old, its in self.origins.items():
                if self.hidden[old] == hidden[path]:
                    origins[path] = origins.get(path, set()) | its
        if changed:
            secret, paths = self._trace_secrets(match, hidden, until)
            for path in paths.intersection(changed):
                origins[path] = origins.get(path, set()) | {(self.turn, secret)}
        self.hidden, self.origins, self.turn = hidden, origins, until
        self.snapshot = snapshot if snapshot and snapshot.complete else None

    def _trace_secrets(
        self, match: Match, hidden: Mapping[Any, Any], until: int
    ) -> tuple[frozenset[Unknown], set[Any]]:
        """This turn's secret events, and the hidden values that depend on them or on unseen cards."""
        seen: Observation = observe(match, self.me.seat)
        lots = unseen_lots(match.players[self.me.seat - 1])
        paths: set[Any] = set()

        def looks_same(doubt: _Doubt) -> bool:
            other = self._run(doubt, until=until)
            if other is None or observe(other, self.me.seat) != seen:
                return False
            values = hidden_values(other)
            paths.update(path for path in hidden if values.get(path, self) != hidden[path])
            return True

        secret = self._secret_events(looks_same)
        self.hopeless = secret is None
        for _ in range(4 * PROBES if lots else 0):
            looks_same(_Doubt(lots=lots, swap_at=self.turn))
        return secret or frozenset(), paths

    def _secret_events(self, looks_same: Callable[[_Doubt], bool]) -> frozenset[Unknown] | None:
        """Those of this turn that could have gone otherwise, for all that the seat sees."""
        if not looks_same(_Doubt(swap_at=self.turn)):
            return None
        events = [event for event in self.events if event.turn >= self.turn and event not in self.known]
        if len(events) > MOST_EVENTS:
            return None
        for event in events:
            doubt = _Doubt(frozenset([event]), swap_at=self.turn, probing=True)
            if not sum(looks_same(doubt) for _ in range(PROBES)):
                self.known.add(event)
        return frozenset(events) - self.known

    def _run(
        self, doubt: _Doubt, decide: Chooser | None = None, guess: Chooser | None = None, until: int = 0
    ) -> Match | None:
        """Replay to the start of turn `until`, or to the present decision. None if the rules fail."""
        answers, luck, events = self.real.answers, self.luck, self.events
        events.clear()
        dice = 0

        def before_turn(player: Player | None) -> None:
            nonlocal dice
            dice = 0
            if player and match.turns == until:
                match.game.next_player = player
                match.turns -= 1
                stop(match)
            if match.turns == doubt.swap_at:
                swap_faces(self.spec, doubt.lots, luck)

        def choose(player: Player, question: str, options: list[Any], about: Any) -> int:
            made = len(match.answers)
            if made == len(answers):
                return decide(player, question, options, about) if decide else stop(match)
            if player.seat == self.me.seat:
                notice(player, options, about)
            elif len(options) > 1:
                events.append(Unknown(match.turns, False, made))
                if events[-1] in doubt.events:
                    if guess:
                        return guess(player, question, options, about)
                    return (answers[made] + luck.randrange(1, len(options))) % len(options)
            return answers[made]

        def roll(sides: int = 0) -> float:
            nonlocal dice
            real = Random._randbelow(generator, sides) if sides else Random.random(generator)  # type: ignore[attr-defined]
            dice += 1
            if sides == 1:
                return 0
            events.append(Unknown(match.turns, True, dice))
            if events[-1] not in doubt.events:
                return real
            if not sides:
                return luck.random()
            return (real + luck.randrange(1, sides)) % sides if doubt.probing else luck.randrange(sides)

        resumed = self.snapshot is not None and (until or doubt.swap_at >= self.turn)
        try:
            if resumed and self.snapshot:
                self.snapshot.restore()
                match = self.spec.match = self.snapshot.match
                match.game.random.setstate(self.snapshot.random)
            else:
                match = Match(self.release(), self.real.seed)
            generator = match.game.random
            assert isinstance(generator, GameRandom)
            vars(generator).update(random=roll, _randbelow=roll)
            match.over, match.bot_random = False, luck.random
            for player in match.players:
                player._chooser = choose
            if not resumed:
                before_turn(None)
            return match.play(before_turn, resumed=bool(resumed))
        except Exception:  # imagined cards may lead the rules where real ones never would
            return None


def _has_hidden(holder: object) -> bool:
    names = vars(holder).keys() - {"_match", "_chooser", "_bit"}
    return any(name[0] == "_" or name == "secret" for name in names)
