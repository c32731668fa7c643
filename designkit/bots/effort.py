"""How long the learner trains. It is counted in decisions and not in seconds, so that a seed repeats."""

from dataclasses import dataclass

# For a game of typical length.
DECISIONS = {"quick": 80_000, "normal": 280_000, "thorough": 2_000_000}
TYPICAL_GAME = 100  # decisions
LENGTHS, QUICK_LENGTHS = (65, 260), (50, 160)  # a shorter or longer game counts as one of these
LEAST_WARM = 24_000  # decisions of a warm start, or half of a training; fewer cannot turn a habit round


@dataclass(frozen=True)
class Hyperparameters:
    """Each pair is for the start of training and its end."""

    batch: int  # decisions
    learning_rate: tuple[float, float]
    entropy: tuple[float, float]
    weight_decay: float  # times the learning rate; what only luck has taught then fades
    rounds_ahead: int  # how many rounds of games are played at once, and so how many workers training can use


SHORT_TRAINING = Hyperparameters(
    batch=192, learning_rate=(0.002, 0.0001), entropy=(0.05, 0.008), weight_decay=0.4, rounds_ahead=4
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

    def budget(self, per_game: float, weight: float, part: float) -> float:
        """In games if those were given, and else in decisions. A warm start is only a `part`."""
        if self.games is not None:
            return self.share * self.games * part
        whole = self._decisions(per_game, weight)
        return self.share * max(part * whole, min(whole / 2, LEAST_WARM))

    def _decisions(self, per_game: float, weight: float) -> float:
        """Longer games get more, since each decision tells less. `quick` gets fewer if they weigh more."""
        shortest, longest = QUICK_LENGTHS if self.name == "quick" else LENGTHS
        length = min(longest, max(shortest, per_game)) / TYPICAL_GAME
        return float(DECISIONS[self.name] * length**0.75 / (weight if self.name == "quick" else 1))
