"""What one playtest showed. Findings, reports and the JSON are all made from this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from designkit.analysis.goals import JudgedGoal, judge
from designkit.analysis.metrics import measure
from designkit.analysis.metrics.decisions import Decisions
from designkit.analysis.metrics.endings import Endings
from designkit.analysis.metrics.impact import ChoiceImpact, DrawImpact
from designkit.analysis.metrics.leads import Leads
from designkit.analysis.metrics.length import ExampleGames, GameLength, Turns
from designkit.analysis.metrics.metric import Estimates
from designkit.analysis.metrics.picks import Picks
from designkit.analysis.metrics.scores import Scores
from designkit.analysis.metrics.tracked import Tracked
from designkit.analysis.metrics.wins import Wins, seat_shares, side_shares
from designkit.analysis.stats import Estimate, normal_limit
from designkit.project import Design, Mode, Project
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.setup import GameSetup

CARD_RISK = 0.02  # in a fair game, the chance that any card's impact is called clear
SMALLEST_IMPACT = 0.02


@dataclass(frozen=True)
class Finding:
    weight: float  # about 1 for what spoils a game
    kind: str
    subject: str | int | None
    text: str
    advice: str


@dataclass(frozen=True)
class Skill:
    """How a bot does against random play."""

    wins: Estimate
    random: float  # what a random player wins
    games: int


@dataclass(frozen=True)
class CardStats:
    design: Design
    picks: dict[str, float]  # the pick rate, by question
    impact: Estimate | None = None
    by: Literal["choice", "draw"] | None = None
    clear: bool = False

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
    skill: Mapping[str, Skill] = field(default_factory=dict)  # by bot
    findings: Sequence[Finding] = ()  # the worst first
    interrupted: bool = False

    @property
    def games(self) -> int:
        return self.tally.games

    @property
    def players(self) -> int:
        return self.setup.players

    @cached_property
    def metrics(self) -> Estimates:
        return measure(self.setup, self.tally, also=self.mode.goals)

    @property
    def goals(self) -> list[JudgedGoal]:
        return judge(self.metrics, self.mode.goals)

    @property
    def cooperative(self) -> bool:
        return self.tally[Wins].cooperative() and self.tally[Endings].unfinished < self.games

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
    def leads(self) -> Leads | None:
        leads = self.tally[Leads]
        return leads if leads.games_with_leader and not self.cooperative else None

    @cached_property
    def cards(self) -> list[CardStats]:
        """One for each design. Its impact is from choices where they measure it, and else from draws."""
        designs, picks = self.project.designs, self.tally[Picks].rates()
        scale = self.players if self.cooperative else 1
        chosen = [self.tally[ChoiceImpact].impact(index, scale) for index in range(len(designs))]
        impacts = [each or self.tally[DrawImpact].impact(index, scale) for index, each in enumerate(chosen)]
        reach, limit = normal_limit(), normal_limit(CARD_RISK, sum(each is not None for each in impacts))
        cards = []
        for index, (design, impact) in enumerate(zip(designs, impacts, strict=True)):
            if impact is None:
                cards.append(CardStats(design, picks.get(index, {})))
                continue
            size, error = impact
            estimate = Estimate(size, size - reach * error, size + reach * error)
            clear = abs(size) > max(limit * error, SMALLEST_IMPACT)
            by: Literal["choice", "draw"] = "choice" if chosen[index] else "draw"
            cards.append(CardStats(design, picks.get(index, {}), estimate, by, clear))
        return cards
