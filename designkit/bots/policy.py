"""What training leaves: the features, the weights, and a note of how it went. It is stored as data only."""

import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

import numpy as np

from designkit.bots.edits import GameForm
from designkit.bots.features.card_tables import Columns
from designkit.bots.features.index import FeatureIndex
from designkit.bots.network import Floats, Inputs, Ints, log_softmax

TEMPERATURE = 1 / 3  # after training
MIXED = 1.2  # a learner that mixes its play leaves the options whose logits are this near to the best alone
_ARRAYS = ("state_mean", "state_scale", "group_scale", "option_scale", "input_names", "weights")


def sharpened(logits: Floats, inputs: Inputs, mixes: bool) -> Floats:
    """The log probabilities once training is over, when nothing is gained by trying poor options."""
    below_best = logits - np.maximum.reduceat(logits, inputs.starts)[inputs.rows]
    lowered = (1 / TEMPERATURE - 1) * np.minimum(below_best + MIXED * mixes, 0)
    return log_softmax(below_best + lowered, inputs.rows, inputs.starts)


def is_clear(gain: float, error: float) -> bool:
    return gain > max(0.03, 2 * error)


@dataclass(frozen=True)
class GameTraits:
    """What a sample of random games showed."""

    cooperative: bool  # all win or lose together
    score_scale: float  # a typical final lead
    decisions: float  # a game, with more than one option
    chance: bool  # it has shuffles, dice or secret choices, and so it may pay to mix one's play
    score_decides: bool  # the winner all but always has the best score, so there is no other way to win
    weight: float  # how many usual decisions one of its own costs; 1 at least
    offers: Mapping[str, float]  # for each option that is no card, the share of decisions that have it

    @property
    def may_bluff(self) -> bool:
        return self.chance and not self.cooperative


@dataclass(frozen=True)
class TrainingRecord:
    decisions: int = 0
    games: int = 0
    margin_worth: float = 0.0  # in wins, for a lead of `score_scale`; below 0 where the lowest score wins
    # In wins a game: how far the learner beats itself of a little earlier, and the standard error of that.
    gain: float = 0.0
    gain_error: float = 0.0
    stopped_early: bool = False
    saw_few_endings: bool = False  # so that it cannot tell whether it still gains
    inherited: int = 0  # the decisions of the trainings that this one went on from
    cycling: Sequence[str] = ()  # the questions at which self-play went round in circles
    game_cost: float = 0.0  # in decisions, as it plays now

    @property
    def experience(self) -> int:
        return self.inherited + self.decisions

    @property
    def still_gaining(self) -> bool:
        """A clear loss counts too: play that goes round in circles has not settled."""
        return self.saw_few_endings or is_clear(abs(self.gain), self.gain_error)


@dataclass(frozen=True, eq=False)
class Policy:
    index: FeatureIndex
    traits: GameTraits
    record: TrainingRecord
    state_mean: Floats
    state_scale: Floats
    group_scale: Floats
    option_scale: Floats
    input_names: Ints  # digests, by which a later policy finds its inputs among these
    weights: Floats
    form: GameForm  # the form of the game that it is for
    mixes: bool = True

    @property
    def scales(self) -> tuple[Floats, Floats, Floats]:
        return self.state_scale, self.group_scale, self.option_scale

    @property
    def widths(self) -> tuple[int, int, int]:
        return len(self.state_scale), len(self.group_scale), len(self.option_scale)

    def to_bytes(self) -> bytes:
        notes = [asdict(self.index), asdict(self.traits), asdict(self.record), self.form, self.mixes]
        file = io.BytesIO()
        np.savez(
            file,
            notes=np.frombuffer(json.dumps(notes).encode(), np.uint8),
            **{name: getattr(self, name) for name in _ARRAYS},
        )
        return file.getvalue()

    @staticmethod
    def from_bytes(data: bytes) -> "Policy | None":
        """None for a file that is damaged. The cache keeps those of other code apart."""
        try:
            arrays = np.load(io.BytesIO(data), allow_pickle=False)
            index, traits, record, form, mixes = json.loads(arrays["notes"].tobytes())
            index = FeatureIndex(**{**index, "columns": Columns(**index["columns"])})
            stored = {name: arrays[name] for name in _ARRAYS}
            return Policy(
                index,
                GameTraits(**traits),
                TrainingRecord(**record),
                form=GameForm(*form),
                mixes=mixes,
                **stored,
            )
        except Exception:  # zipfile, zlib and numpy each have errors of their own
            return None
