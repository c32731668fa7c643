"""What is known of a solo or co-operative game, beyond the figures that every game has."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from designkit.analysis.stats import Effect, Estimate

NEARLY_ALL = 0.95


def is_lopsided(win_rate: float) -> bool:
    """So many games are won, or lost, that wins tell little about cards or bots."""
    return not 1 - NEARLY_ALL < win_rate < NEARLY_ALL


class Level(NamedTuple):
    """How a table of one kind of bot fared in one mode."""

    mode: str
    bot: str
    games: int
    wins: Estimate
    score: Estimate | None


class ModeStep(NamedTuple):
    """From one mode to the next harder one, going by their names."""

    easier: Level
    harder: Level
    verdict: Literal["harder", "easier", "same", "unclear"]


@dataclass(frozen=True)
class Margin:
    """A number that tells, at the end of a game, the wins from the losses of one kind."""

    name: str
    ending: str
    way: int  # 1 if more is better, and else -1
    edge: float  # the best value in such a loss
    near: float  # a win this near to the edge is close
    won: Counter[float]  # games, by the final value
    lost: Counter[float]
    is_goal: bool  # it starts on the losing side, and so a win may only just reach it however easy it was

    @property
    def close_wins(self) -> float | None:
        if self.is_goal:
            return None
        close = (games for value, games in self.won.items() if abs(value - self.edge) <= self.near)
        return sum(close) / max(self.won.total(), 1)

    @property
    def close_losses(self) -> float:
        return self.lost[self.edge] / max(self.lost.total(), 1)


class LastCard(NamedTuple):
    design: int
    share: float  # of the losses, in whose last turn it came up
    usual: float  # of all turns


class Defeat(NamedTuple):
    """One way to lose."""

    ending: str
    turns: Counter[int]  # games, by their last turn
    last_cards: Sequence[LastCard]
    game: int  # to replay


class Swing(NamedTuple):
    """What a card does to the result when chance turns it up, for anybody, in place of another."""

    effect: Effect
    clear: bool


@dataclass(frozen=True)
class Cooperation:
    levels: Sequence[Level]
    steps: Sequence[ModeStep]
    games: int  # that the rest is from
    is_for_score: bool  # the rules name no winners, so no game is lost
    defeats: Sequence[Defeat]
    margins: Sequence[Margin]
    swings: Mapping[int, Swing]  # by design
    measure: str | None  # the number that the swings are in; None for wins
    way: int  # 1 if more of that is better, -1 if less is, and 0 if nobody can say
    deciders: Mapping[int, Effect]  # cards that no player gets: how far each swing lies beyond all the others
