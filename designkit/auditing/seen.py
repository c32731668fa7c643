"""All that the audit saw in its games, as plain data that comes back from the worker."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from designkit.auditing.deeds import Deed
from designkit.engine import Observation
from designkit.engine.events import Event
from designkit.engine.places import Place


class Occasion(NamedTuple):
    """A question, and the word beside the card in an option such as `("Buy", card)`."""

    question: str
    label: str = ""


class CardChoice(NamedTuple):
    """Of a card, to be played, bought or the like."""

    design: int
    seat: int
    occasion: Occasion


class CardPlace(NamedTuple):
    pile: Place
    position: int


class Situation(NamedTuple):
    """The table at one moment, for one card."""

    table: Observation
    seat: int  # of the card's player
    card: CardPlace | None
    about: CardPlace | None = None  # another card, that its bonus may be for


@dataclass(eq=False)
class Play:
    """One time that a card was chosen, or acted by itself."""

    design: int
    seat: int
    game: int
    turn: int
    turn_of: int
    occasion: Occasion | None = None
    trigger: str = ""
    own: list[Deed] = field(default_factory=list)  # by the code for this card
    rest: list[Deed] = field(default_factory=list)  # by code that it shares with others, such as paying
    journey: Deed | None = None  # of the card itself
    first_move: Deed | None = None  # of that journey; or all of it, if its own code moved it
    answers: int | None = None  # the card that it was played in answer to
    answered_by: list[int] = field(default_factory=list)
    is_set_off: bool = False  # by another card
    is_for_another: bool = False  # its text was played for somebody else than the player who had it
    set_off_later: bool = False  # it set off another card after it was answered
    is_together: bool = False  # chosen while others chose, so that what follows is theirs too
    site: object = None  # the place in the rules that set it off, if nobody chose it
    branches: set[object] = field(default_factory=set)  # the places at which its own code ran
    is_by_type: bool = False  # nobody chose it, and the rules asked only for its type
    about: int | None = None  # another card, that the rules were concerned with
    after: CardChoice | None = None  # the last of that turn, if nobody chose this card
    events: list[Event] = field(default_factory=list)
    situation: Situation | None = None  # as its own code began
    wore_off: bool | None = None  # what it did for a turn only; None if that was not seen

    @property
    def acted(self) -> bool:
        return any(deed.is_effect for deed in self.own)

    @property
    def was_stopped(self) -> bool:
        """By an answer. What it had set off by then, just by being played, is not its work."""
        worked = self.set_off_later or any(deed.is_effect and deed.kind != "sets off" for deed in self.own)
        return bool(self.answered_by) and not worked


@dataclass(frozen=True)
class Probe:
    """A turn, against the same turn with rules that do not recognise one card, or read a cell as 1 less."""

    design: int
    seat: int  # who has the card
    game: int
    turn: int
    by_type: bool  # its type was hidden too
    deeds: list[Deed]
    situation: Situation | None = None  # as the rules came to the card
    column: str = ""
    turn_of: int = 0
    after: CardChoice | None = None  # the last before the difference showed


@dataclass(frozen=True)
class Worth:
    """What one player's copies of a card added to their final score."""

    pile: str
    copies: int
    points: float
    beside: tuple[int, ...]  # the whole pile
    situation: Situation


class SeenEnding(NamedTuple):
    reason: str
    who: str  # won, as in "the highest score wins"
    tie: str = ""  # what came of it, if the best scores were equal
    scores_differ: bool = False


@dataclass(frozen=True)
class Leak:
    figure: str
    pile: str
    how: str  # "top", "any", "total", "highest" or "lowest"
    column: str
    times: int


@dataclass
class CardSeen:
    plays: list[Play] = field(default_factory=list)
    probes: list[Probe] = field(default_factory=list)
    cell_probes: list[Probe] = field(default_factory=list)
    worths: list[Worth] = field(default_factory=list)
    # What its effect added to a sum, by the sum; and whether it was offered from a hand, by the question.
    added: defaultdict[str, list[tuple[Situation, float]]] = field(default_factory=lambda: defaultdict(list))
    chances: defaultdict[str, list[tuple[Situation, bool]]] = field(default_factory=lambda: defaultdict(list))
    read: set[str] = field(default_factory=set)  # the columns of numbers that the rules looked at
    cuts: dict[float, str] = field(default_factory=dict)  # see `comparisons.py`
    chosen: Counter[Occasion] = field(default_factory=Counter)
    offered: Counter[Occasion] = field(default_factory=Counter)
    offered_in_hand: Counter[Occasion] = field(default_factory=Counter)
    held_at: Counter[str] = field(default_factory=Counter)  # by question
    held_turns: int = 0
    was_option: bool = False  # at any question, even one that another card asked
    # By the card that was being played, and whether this card's holder was its player.
    offered_during: Counter[tuple[int, bool]] = field(default_factory=Counter)
    held_during: Counter[int] = field(default_factory=Counter)  # its holder's own plays
    runs: int = 0  # of its own code
    acted: int = 0  # plays that had an effect
    is_recognised: bool = False
    is_reaction: bool = False  # to a play, or to anything else by way of `react`
    untried: bool = False  # some line that names it never met it
    lost: Counter[int | None] = field(default_factory=Counter)  # by the card that was acting
    doubled: int = 0  # games in which it lay in two piles


@dataclass
class Seen:
    cards: list[CardSeen]
    games: int = 0
    turns: list[int] = field(default_factory=list)  # of each game
    endings: list[SeenEnding] = field(default_factory=list)
    # By the later part of a score: what it always equalled, and the values that it took.
    tie_breaks: dict[int, tuple[set[str], set[str]]] = field(default_factory=dict)
    playing: set[Occasion] = field(default_factory=set)  # those at which cards are played, and not just moved
    reacting: set[Occasion] = field(default_factory=set)
    set_ups: list[Observation] = field(default_factory=list)
    last_table: Observation | None = None
    steps: list[list[Deed]] = field(default_factory=list)  # of some turns, without what their cards did
    options: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    leaks: list[Leak] = field(default_factory=list)
    error: str = ""
    failures: int = 0

    @property
    def mostly_fails(self) -> bool:
        """Then a thing may never have happened only because the games broke off before it."""
        return self.failures >= max(len(self.turns), 1)
