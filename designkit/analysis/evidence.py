"""What the checks that follow a playtest's games established. Findings are worded from this."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from designkit.analysis.cooperative.figures import Cooperation
from designkit.analysis.stats import Effect, Estimate
from designkit.auditing.problems import RulesProblem
from designkit.project import Change
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.strategies import Strategy

# What a finding is about: "card", "dead", "combo" or "decider" and designs;
# "seat", "side", "strategy" or "crowding" and which.
Fault = tuple[str, Hashable]
STALLS: Fault = ("stalls", None)


@dataclass(frozen=True)
class Favoured:
    kind: str  # "seat" or "side"
    who: Any  # its number or name
    advantage: Effect  # below 0 for a handicap


@dataclass(frozen=True)
class OffCurve:
    """A design, or several that differ only by suit, whose impact its cost or columns do not explain."""

    designs: tuple[int, ...]
    distance: Effect  # above the curve
    beyond_run: bool = False  # the distance is from the next best card


@dataclass(frozen=True)
class DeadCard:
    """A card that is held, and never worth playing."""

    design: int
    question: str
    always: Effect | None  # the gain from playing it whenever one can; None if one never can
    dearest_played: float | None = None  # if one never can: the highest cost that was ever paid


@dataclass(frozen=True)
class Crowding:
    """An option that is taken in place of most of the cards."""

    option: str
    question: str
    rate: float  # of its offers
    designs: Sequence[int]  # that are hardly ever played; the one most often on offer first
    loss: Effect  # from always playing that one
    games: int  # that showed the loss


@dataclass(frozen=True)
class Combo:
    designs: tuple[int, int]
    extra: Effect  # in wins, beyond what the two are worth apart


@dataclass(frozen=True)
class Exploit:
    """A simple strategy that beats the learner, or an option that is always right."""

    strategy: Strategy
    wins: Estimate  # for one seat among learners
    fair: float  # what a learner wins there
    beats: bool
    answered: bool = False  # a learner that trained against it beats it, so the fault was the learner's
    against_never: Estimate | None = None  # its wins among players who never take that option
    games: Sequence[int] = ()  # that it won: among learners if it beats them, and else among those players


@dataclass(frozen=True)
class Matchup:
    """How one bot fared against others."""

    bot: str
    wins: Estimate
    fair: float  # what one of the others would have won in its place
    played: int
    games: Sequence[int]  # some that it won


@dataclass(frozen=True)
class Suspense:
    """How often the favourite goes on to win, at the start and after each tenth of a game."""

    favourite_wins: Sequence[Estimate]
    early_games: Sequence[int] = ()  # whose winner was the favourite from soonest on

    @property
    def decided(self) -> float | None:
        """The share of the game after which the favourite wins 9 times in 10."""
        open_until = max((at for at, won in enumerate(self.favourite_wins) if won.value < 0.9), default=-1)
        return (open_until + 1) / 10 if open_until + 1 < len(self.favourite_wins) else None


class IdleLead(NamedTuple):
    leader_wins: Estimate  # of whoever leads at half-time
    fair: float


class Sign(NamedTuple):
    """Something that lasts to the end of a game."""

    kind: Literal["one holds", "all held", "empty", "untouched", "no score"]
    subject: int | str | None = None  # a design, or the name of a shared pile


@dataclass(frozen=True)
class Stalls:
    """What some of the unfinished games showed, when they were played again."""

    watched: int
    freed: int  # of those, how many ended once random bots took over
    common: Mapping[Sign, tuple[int, float]]  # in how many of those, and in what share of finished games


@dataclass(frozen=True)
class Trial:
    """A change that was played on fresh games."""

    change: Change
    words: str  # as in "Try Otter at a cost of 3"
    games: int
    after: Effect | None  # the size of the fault; None if the game could not be played, or measured
    others: int = 0  # cards that were changed in the same games
    wins: float | None = None  # the share of the games, after a change to an enemy or an event


@dataclass(frozen=True)
class Remedy:
    before: float
    tried: Sequence[Trial]
    best: Trial | None  # None if nothing clearly helped


@dataclass(frozen=True)
class Prize:
    """A card whose number decides games for whoever ends up with it."""

    design: int
    decides: Estimate  # the share of the games that have another winner after the trial's change
    trial: Trial
    games: Sequence[int]


class GameTurn(NamedTuple):
    game: int
    turn: int


class UnreachedLines(NamedTuple):
    file: str
    first: int
    last: int
    text: str  # of the first
    cards: tuple[str, ...] = ()  # that they are for


@dataclass(frozen=True)
class Unreached:
    games: int  # in which the lines were followed
    lines: Sequence[UnreachedLines]
    endings: Sequence[str]
    settings: Sequence[str]  # options of game.toml that no line which ran mentions

    @property
    def cards(self) -> list[str]:
        return list(dict.fromkeys(card for each in self.lines for card in each.cards))


@dataclass
class Evidence:
    """Filled in check by check, so that a playtest which is stopped keeps what it has."""

    problems: Sequence[RulesProblem] = ()  # the audit's
    favoured: list[Favoured] = field(default_factory=list)
    banned: Strategy | None = None  # an option that decides the game, and so was left out to measure cards
    card_games: Tally | None = None  # the games without it
    off_curve: list[OffCurve] = field(default_factory=list)
    dead_cards: list[DeadCard] = field(default_factory=list)
    crowding: Crowding | None = None
    prizes: list[Prize] = field(default_factory=list)
    combos: list[Combo] = field(default_factory=list)
    exploits: list[Exploit] = field(default_factory=list)
    stronger_bots: list[Matchup] = field(default_factory=list)  # the designer's that beat the learner
    look_ahead: Matchup | None = None  # of the bot that looks one move ahead, if it beats the learner
    stopped_training: float | None = None  # the share that was done at Ctrl-C
    strategies_tried: int | None = None  # None if there was no hunt
    still_learning: bool | None = None  # None if no learner played
    hardly_trained: bool = False  # too little to tell whether it still learns
    unread: Sequence[str] = ()  # what the rules keep or offer that the learner cannot tell apart
    effort: str = "normal"
    questions: Mapping[str, Effect] = field(default_factory=dict)  # the wins lost by guessing at each
    suspense: Suspense | None = None
    unreached: Unreached | None = None
    other_tables: dict[str, Tally] = field(default_factory=dict)  # by who played, such as "careless bots"
    idle_lead: IdleLead | None = None
    cooperation: Cooperation | None = None  # of a solo or co-operative game
    stalls: Stalls | None = None
    bots_stall: bool = False  # random play ends the games in which the learners get stuck
    highest_costs: Mapping[str, float] = field(default_factory=dict)  # that players can pay, by list
    worthless: Collection[int] = ()  # weak cards that no lower cost would mend
    remedies: dict[Fault, Remedy] = field(default_factory=dict)
    moments: dict[Fault, Sequence[GameTurn]] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)  # errors in the rules that only a check came upon
    notes: list[str] = field(default_factory=list)  # what was left out, and why

    def too_strong_in(self, combo: Combo) -> int | None:
        """A card of the pair that has a finding of its own, whose change goes first."""
        strong = (at for each in self.off_curve if each.distance.size > 0 for at in each.designs)
        return next((index for index in strong if index in combo.designs), None)
