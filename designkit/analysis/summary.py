"""What one playtest showed. Findings, reports and the JSON are all made from this."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from designkit.analysis.cards.curve import Curves
from designkit.analysis.cards.traits import ListColumns
from designkit.analysis.evidence import Evidence, Fault, Matchup
from designkit.analysis.goals import JudgedGoal, judge
from designkit.analysis.metrics import measure
from designkit.analysis.metrics.card_metrics import card_estimates
from designkit.analysis.metrics.choices import Choices
from designkit.analysis.metrics.decisions import Decisions
from designkit.analysis.metrics.endings import Endings
from designkit.analysis.metrics.impact import Impact, first_rows, measured_impacts
from designkit.analysis.metrics.leads import Leads
from designkit.analysis.metrics.length import ExampleGames, GameLength, Turns
from designkit.analysis.metrics.metric import Estimates
from designkit.analysis.metrics.picks import Picks, TakingQuestions
from designkit.analysis.metrics.records import GameRecord, GameRecords
from designkit.analysis.metrics.scores import Scores
from designkit.analysis.metrics.tracked import Tracked
from designkit.analysis.metrics.wins import Wins, seat_shares, side_shares
from designkit.analysis.stats import Estimate, normal_limit
from designkit.analysis.trust import Trust, trust
from designkit.analysis.unplayed import much_unplayed
from designkit.project import Change, Design, Mode, Project, column_key
from designkit.results import PeopleFigures
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.setup import GameSetup

if TYPE_CHECKING:
    from designkit.bots.policy import Policy

CARD_RISK = 0.02  # in a fair game, the chance that any card's impact is called clear
SMALLEST_IMPACT = 0.02
OFTEN = 30


@dataclass(frozen=True)
class Finding:
    weight: float  # about 1 for what spoils a game
    kind: str
    subject: str | int | None
    text: str
    advice: str  # what to do; empty where nothing can be trusted, or an earlier finding has said it
    size: Estimate | None = None  # the figure in the text
    games: Sequence[int] = ()  # to replay
    bots: str | None = None  # that played those games, if not the playtest's
    changes: Sequence[Change] = ()  # that were tried, and helped
    topic: str = ""  # findings that share one say the same thing, and only the weightiest of them may lead
    fault: Fault | None = None  # by which the evidence has its moment and its remedy
    turn: int | None = None  # at which its first game shows it
    tool: Literal["audit", "tune", "kits", ""] = ""  # the command that takes it further
    mode: str = ""  # that it compares with the others; no single game shows that
    leads: bool = False
    replay: str = ""  # the command for its first game, once the command line is known
    compare: str = ""  # and for its changes
    next_command: str = ""  # and for its tool


@dataclass(frozen=True)
class CardStats:
    design: Design
    copies: int  # with those of identical rows; 0 for a row that an earlier one stands for
    picks: dict[str, float]  # the pick rate, by question
    impact: Estimate | None = None
    by: Literal["choice", "draw"] | None = None
    clear: bool = False
    cost: float | None = None
    expected: float | None = None  # the impact on the curve
    fair_cost: float | None = (
        None  # its own cost, unless a check found it wrong; then one that helped, if any
    )
    off_curve: bool = False

    @property
    def name(self) -> str:
        return self.design.name or self.design.label


@dataclass(frozen=True)
class Playtest:
    """The counts of any listener are at `tally[ItsClass]`; the properties are those in common use."""

    project: Project
    mode: Mode
    setup: GameSetup
    seed: int
    tally: Tally
    skill: Mapping[str, Matchup] = field(default_factory=dict)  # by bot, against random play
    evidence: Evidence = field(default_factory=Evidence)
    findings: Sequence[Finding] = ()  # those that lead, and then the rest; the worst first
    people: PeopleFigures | None = None  # from the games at the table
    interrupted: bool = False
    policy: "Policy | None" = None  # of the learner that played
    replay: str = ""  # the command for game K, once the command line is known

    @property
    def games(self) -> int:
        return self.tally.games

    @property
    def players(self) -> int:
        return self.setup.players

    @cached_property
    def game_metrics(self) -> Estimates:
        """All but those of cards."""
        return measure(self.setup, self.tally, also=self.mode.goals)

    @cached_property
    def metrics(self) -> Estimates:
        return self.game_metrics | card_estimates(self.setup, self.impacts, self.curves.distances)

    @property
    def trust(self) -> Trust | None:
        return trust(self.evidence)

    @property
    def goals(self) -> list[JudgedGoal]:
        is_weak = set(self.bots) == {"random"} or self.evidence.stopped_training is not None
        return [
            replace(goal, is_judged=(goal.value or 0) >= (goal.range.low or 0))
            if goal.metric == "win_rate" and is_weak and self.cooperative
            else goal
            for goal in judge(self.metrics, self.mode.goals)
        ]

    @property
    def cooperative(self) -> bool:
        return self.tally[Wins].cooperative() and self.tally[Endings].unfinished < self.games

    @property
    def aims_by_random_play(self) -> bool:
        """Whether a goal for the win rate is set beside that of random play, which people will beat."""
        return self.cooperative and "win_rate" in self.mode.goals and set(self.bots) == {"random"}

    @property
    def ties(self) -> float:
        return 0.0 if self.cooperative else self.tally[Wins].tied_games() / self.games

    @property
    def seats(self) -> dict[int, Estimate]:
        return self.tally[Wins].rates(seat_shares)

    @property
    def sides(self) -> dict[str, Estimate]:
        return self.tally[Wins].rates(side_shares)

    @property
    def bots(self) -> dict[str, Estimate]:
        return self.tally[Wins].bot_rates()

    def score(self, seat: int) -> Estimate | None:
        return self.tally[Scores].mean(seat)

    @property
    def length(self) -> Turns:
        return self.tally[Turns]

    @property
    def length_varies(self) -> bool:
        """Whether the longest tenth of the games end, but take far longer than the shortest."""
        short, long = self.length.quantile(0.1), self.length.quantile(0.9)
        return max(3 * short, short + 10) < long < self.setup.turn_limit

    @property
    def decisions(self) -> Decisions:
        return self.tally[Decisions]

    @property
    def endings(self) -> dict[str, float]:
        return self.tally[Endings].shares()

    @property
    def tracked(self) -> dict[str, float]:
        return self.tally[Tracked].means()

    @property
    def examples(self) -> dict[str, GameLength | None]:
        return self.tally[ExampleGames].by_kind()

    @property
    def never_chosen(self) -> list[tuple[str, str]]:
        """Options, and cards on sale, that were often on offer and never picked; each with its question."""
        options = [
            (r.question, r.option) for r in self.tally[Choices].rates() if not r.rate and r.offers >= OFTEN
        ]
        picks, taking = self.tally[Picks], self.tally[TakingQuestions].questions()
        return options + [
            (question, self.project.designs[index].label)
            for (index, question), offers in sorted(picks.offered.items())
            if question in taking and offers >= OFTEN and not picks.picked[index, question]
        ]

    def games_where(self, shows: Callable[[GameRecord], bool]) -> list[int]:
        """A few games that show something, of as ordinary a length as may be."""
        return self.tally[GameRecords].where(shows)

    @property
    def leads(self) -> Leads | None:
        leads = self.tally[Leads]
        return leads if leads.games_with_leader and not self.cooperative else None

    @property
    def card_tally(self) -> Tally:
        """The games in which the cards were measured."""
        return self.evidence.card_games or self.tally

    @cached_property
    def first_rows(self) -> list[int]:
        return first_rows(self.setup)

    @property
    def unjudged(self) -> set[int]:
        rows = {*self.setup.unplayed, *(index for each in self.evidence.problems for index in each.designs)}
        return {self.first_rows[row] for row in rows}

    def impacts_in(self, tally: Tally) -> dict[int, Impact]:
        """By design. A card that does not do what it says gets no verdict, nor any among many unplayed."""
        if much_unplayed(self.setup):
            return {}
        found = measured_impacts(tally, self.players if self.cooperative else 1)
        return {index: impact for index, impact in found.items() if index not in self.unjudged}

    @cached_property
    def impacts(self) -> dict[int, Impact]:
        return self.impacts_in(self.card_tally)

    @cached_property
    def curves(self) -> Curves:
        return Curves(self.project, self.impacts)

    @cached_property
    def columns(self) -> dict[str, ListColumns]:
        """By list."""
        return {cards.id: ListColumns(cards) for cards in self.project.lists}

    @cached_property
    def cards(self) -> list[CardStats]:
        """One for each row. Identical rows have the same figures."""
        picks = self.card_tally[Picks].rates(self.first_rows)
        limit = normal_limit(CARD_RISK, len(self.impacts))
        faults = [("card", each.designs) for each in self.evidence.off_curve]
        faults += [("dead", (each.design,)) for each in self.evidence.dead_cards]
        wrong = {index: fault for fault in faults for index in fault[1]}
        copies = Counter[int]()
        for design, first in zip(self.project.designs, self.first_rows, strict=True):
            copies[first] += design.count
        cards = []
        for row, (design, index) in enumerate(zip(self.project.designs, self.first_rows, strict=True)):
            cost = self.columns[design.list_id].cost_of(design)
            card = CardStats(design, copies[row], picks.get(index, {}), cost=cost, off_curve=index in wrong)
            if impact := self.impacts.get(index):
                size, error = impact.effect
                clear = abs(size) > max(limit * error, SMALLEST_IMPACT)
                card = replace(card, impact=impact.effect.estimate, by=impact.by, clear=clear, fair_cost=cost)
            fair_cost = self._better_cost(design, wrong[index]) if index in wrong else card.fair_cost
            cards.append(replace(card, expected=self.curves.expected.get(index), fair_cost=fair_cost))
        return cards

    def _better_cost(self, design: Design, fault: Fault) -> float | None:
        best = remedy.best if (remedy := self.evidence.remedies.get(fault)) else None
        cost = self.columns[design.list_id].cost
        return (
            best.change.values[0]
            if best and cost and best.change.target.endswith(f".{column_key(cost)}")
            else None
        )
