"""Playing one game, from set-up to its end."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from copy import copy, deepcopy
from random import Random
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from designkit.engine.card import Card, CardDesign
from designkit.engine.game import Game, GameOver, GameRandom, Player, Question
from designkit.engine.pile import Pile, Shuffle

if TYPE_CHECKING:
    from designkit.engine.log import Log

# Given the player, question, options and `about`, returns the index of an option. None picks at random.
Chooser = Callable[[Player, str, list[Any], Any], int]

UNFINISHED = "unfinished"


class GameSpec:
    """Rules, cards and options, ready for one game after another. Each new game resets the same cards."""

    match: "Match"  # the latest game, which has the cards

    def __init__(
        self,
        rules: type[Game],
        designs: Sequence[CardDesign],
        options: Mapping[str, Any],
        players: int,
        turn_limit: int = 1000,
    ) -> None:
        self.rules = rules
        self.designs = designs
        self.options = options
        self.players = players
        self.turn_limit = turn_limit
        self.cards: list[Card] = []
        self.logs: list[Log] = []  # those that listen to the latest game
        blank = dict.fromkeys(column for design in designs for column in design.values)
        for design in designs:
            printed = {**blank, **design.values, "name": design.name, "list": design.list_id}
            printed.update(_design=design, _printed=printed, _spec=self)
            self.cards += [Card(printed, len(self.cards) + n, self.logs) for n in range(design.count)]
        self.with_state: list[Card] = []  # those that the rules have given attributes in this game
        self.piles_on_cards = False  # whether any such attribute may be a pile, which shows on a hidden card
        self._states = [card._state for card in self.cards]
        self._deck = [card for card in self.cards if card._design.in_deck]
        self._components = [card for card in self.cards if not card._design.in_deck]
        self._options_can_change = any(isinstance(value, list | dict) for value in options.values())

    def copy(self) -> "GameSpec":
        return GameSpec(self.rules, self.designs, self.options, self.players, self.turn_limit)

    def new_deck(self) -> Pile:
        deck = Pile()
        list.extend(deck, self._deck)
        for card in self.with_state:
            object.__setattr__(card, "__dict__", card._printed)
        self.with_state = []
        for state in self._states:
            state.pile = deck
            state.seen_by = state.shuffle_id = 0
            state.shuffle = state.draw = state.picked_from = state.candidates = None
        return deck

    def new_box(self) -> Pile:
        """The components that are not cards, which wait here until the rules name their list."""
        box = Pile(face_up=True)
        list.extend(box, self._components)
        for component in box:
            component._state.pile = box
        return box

    def new_options(self) -> SimpleNamespace:
        return SimpleNamespace(**(deepcopy(self.options) if self._options_can_change else self.options))


class Match:
    """One game: everything about it that is not the designer's own state."""

    def __init__(self, spec: GameSpec, seed: int, choosers: Sequence[Chooser | None] | None = None) -> None:
        self.spec = spec
        spec.match = self
        self.logs = spec.logs
        self.logs.clear()
        self.over = False
        self.before_together: Callable[[list[Question]], None] | None = None
        self.seed = seed
        self.turns = 0
        self.option_counts: list[int] = []  # one for each decision
        self.answers: list[int] = []
        self.together: set[int] = set()  # which of the decisions were secret
        self.feigning = False  # while a player is asked to react, only so that nobody learns that they cannot
        self.feints = 0  # such questions, among the decisions
        self.in_play: tuple[Card, ...] = ()  # those that `play_one` has moved, and is still resolving
        self.eliminated = 0  # seats, as bits
        self.closing: tuple[str, tuple[int, ...]] | None = None  # the ending, and the seats with a last turn
        self.shuffles: list[Shuffle] = []
        self.tracked: dict[str, float] = {}
        self.reason = UNFINISHED
        self.winners: list[Player] = []
        self.winners_named = False  # by the rules, rather than found from the scores
        self.scores: list[Any] = []
        # Bots have their own generator, so that the same answers always repeat the same game.
        self.bot_random = Random(2 * seed + 1).random
        choosers = choosers or [None] * spec.players
        self.players = [Player(seat, self, chooser) for seat, chooser in enumerate(choosers, 1)]
        self.game = game = spec.rules()
        game._match = self
        game.random = generator = GameRandom(2 * seed)
        generator.match = self
        game.options = spec.new_options()
        game.deck = self.first_deck = spec.new_deck()
        self.box = spec.new_box()
        game.discard = Pile(face_up=True)
        game.players = list(self.players)
        game.next_player = self.players[0]

    def play(self, before_turn: Callable[[Player], None] | None = None, resumed: bool = False) -> "Match":
        """`resumed` goes on with the turn after `self.turns`."""
        game, players = self.game, self.players
        count, take_turn = len(players), game.turn
        try:
            if not resumed:
                game.setup()
            for turn in range(self.turns + 1, self.spec.turn_limit + 1):
                if self.over:
                    break
                player = game.next_player
                if player.__class__ is not Player:
                    raise TypeError(f"self.next_player must be a player, not {player!r}")
                game.next_player = players[player.seat % count]
                if game.players != players:
                    game.next_player = self._next_still_playing(player)
                self.turns = turn
                if before_turn is not None:
                    before_turn(player)
                if self.logs:
                    for log in self.logs:
                        log.turn_began(player)
                take_turn(player)
                if self.closing:
                    self._next_last_turn(*self.closing)
            game.end(UNFINISHED, winners=[])
        except GameOver as ending:
            if ending.args and ending.args[0] is not self:
                error = RuntimeError("a copy of the game ended; call `end` only on the game itself")
                raise error.with_traceback(ending.__traceback__) from None
        except Exception:
            if not self.over:  # rules that caught their own ending may fail after it
                raise
        return self

    @contextmanager
    def resolving(self, card: Card, player: Player, trigger: str) -> Iterator[None]:
        """To the logs, this card is the cause of what happens within."""
        with ExitStack() as causes:
            for log in self.logs:
                causes.enter_context(log.resolving(card, player, trigger))
            yield

    def __deepcopy__(self, memo: dict[int, Any]) -> "Match":
        return self  # only `Game.__deepcopy__` copies one

    def detached(self) -> "Match":
        """The match of a deep copy of the game."""
        match = copy(self)
        match.option_counts, match.answers, match.shuffles, match.logs = [], [], [], []
        match.together, match.tracked, match.before_together = set(), {}, None
        match.bot_random = Random(2 * self.seed + len(self.answers)).random
        return match

    def playing_from(self, player: Player) -> list[Player]:
        """Those in `game.players`, once round the table from this player, who may be out."""
        playing = self.game.players
        if player not in playing:
            if player not in self.players:
                raise TypeError(f"{player!r} is not a player")
            player = self._next_still_playing(player)
        at = playing.index(player) if playing else 0
        return playing[at:] + playing[:at]

    def _next_last_turn(self, reason: str, seats: tuple[int, ...]) -> None:
        game = self.game
        waiting = [seat for seat in seats if self.players[seat - 1] in game.players]
        if not waiting:
            game.end(reason)
        game.next_player, game.last_turns_left = self.players[waiting[0] - 1], len(waiting) - 1
        self.closing = reason, tuple(waiting[1:])

    def _next_still_playing(self, player: Player) -> Player:
        """For rules that reverse `self.players`, or take from it those who are out."""
        playing = self.game.players
        if player in playing:
            return playing[(playing.index(player) + 1) % len(playing)]
        later = self.players[player.seat :] + self.players[: player.seat]
        return next((other for other in later if other in playing), player)


def choose_at_random(player: Player, question: str, options: list[Any], about: Any) -> int:
    """What a seat with no chooser does, as a chooser."""
    return int(player._match.bot_random() * len(options))


def points(score: Any) -> float | None:
    """A score as one number. A tuple breaks ties with its later parts, so its first part counts."""
    if isinstance(score, tuple | list) and score:
        score = score[0]
    try:
        number = float(score)
    except (TypeError, ValueError):
        return None
    return number if number - number == 0 else None
