"""How long the learner trains. It is counted in decisions and not in seconds, so that a seed repeats."""

from dataclasses import dataclass

# For a game of typical length.
DECISIONS = {"quick": 80_000, "normal": 240_000, "thorough": 2_000_000}
TYPICAL_GAME = 100  # decisions
LONGEST_QUICK_GAME = 200
WARM_SHARE = 0.2  # of a training, for one that goes on from an earlier learner


@dataclass(frozen=True)
class Hyperparameters:
    """Each pair is for the start of training and its end."""

    batch: int  # decisions
    learning_rate: tuple[float, float]
    entropy: tuple[float, float]
    weight_decay: float  # times the learning rate; what only luck has taught then fades
    rounds_ahead: int  # how many rounds of games are played at once, and so how many workers training can use


SHORT_TRAINING = Hyperparameters(
    batch=192, learning_rate=(0.002, 0.0001), entropy=(0.05, 0.008), weight_decay=0.3, rounds_ahead=4
)
# With the noise and decay that suit a short training, a long one soon stops gaining.
LONG_TRAINING = Hyperparameters(
    batch=384, learning_rate=(0.002, 0.00005), entropy=(0.04, 0.005), weight_decay=0.15, rounds_ahead=6
)


@dataclass(frozen=True)
class Effort:
    name: str = "normal"
    games: int | None = None  # `--train`, which overrides the name
    share: float = 1.0  # of that training, where several learners divide the work

    @property
    def hyperparameters(self) -> Hyperparameters:
        return LONG_TRAINING if self.name == "thorough" else SHORT_TRAINING

    def budget(self, per_game: float, weight: float, is_warm: bool) -> float:
        """In games if those were given, and else in decisions."""
        whole = self._decisions(per_game, weight) if self.games is None else self.games
        return whole * self.share * (WARM_SHARE if is_warm else 1)

    def _decisions(self, per_game: float, weight: float) -> float:
        """Longer games get more, since each decision tells less. `quick` gets fewer if they weigh more."""
        if self.name != "quick":
            weight = 1
        else:
            per_game = min(per_game, LONGEST_QUICK_GAME)
        return float(DECISIONS[self.name] * min(2, max(0.5, (per_game / TYPICAL_GAME) ** 0.5)) / weight)
