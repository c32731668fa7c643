"""Games that the learner plays against itself, written down for training."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from designkit.bots.features import Decision, total
from designkit.bots.learner import RIVALRY, Learner, sample
from designkit.bots.lexicon import Clue, Floats, Lexicon
from designkit.engine import Chooser, Match, Player
from designkit.engine.match import points
from designkit.engine.sight import notice

GAUGES = 32
SPARRING_EVERY = 3

Play = Callable[[int, list[Chooser | None]], Match]


@dataclass(frozen=True)
class Practice:
    clues: list[Clue]  # in the order of first use, so that it does not matter which process played
    used: NDArray[np.int32]  # the clues of every option, end to end
    clue_counts: NDArray[np.int64]  # for each option
    chances: Floats  # for each option
    decisions: NDArray[np.int64]  # for each: game, seat from 0, turn, options, the one picked
    scores: Floats  # for each decision: every seat's score at that time
    gauges: Floats  # for each decision: other numbers that may tell how well the player stands
    final_scores: Floats  # for each game and seat
    won: Floats  # for each game and seat
    allies: Floats  # for each game, seat and seat
    sparring: Floats  # for each game: 1 if it had random players


def practise(lexicon: Lexicon, games: Iterable[int], seats: int, play: Play) -> Practice:
    learner = Learner(lexicon, decisiveness=1.0)
    used: list[int] = []
    clue_counts: list[int] = []
    all_chances: list[float] = []
    decisions: list[tuple[int, ...]] = []
    scores: list[list[float]] = []
    gauges: list[list[float]] = []
    final_scores: list[list[float]] = []
    won: list[list[bool]] = []
    allies = []
    sparring = []

    def choose(player: Player, question: str, options: list[Any], about: Any) -> int:
        notice(player, options, about)
        if len(options) == 1:
            return 0
        seen = Decision(lexicon, player, question, options, about)
        found = seen.clues
        gauges.append(_gauges(seen))
        chances = learner.chances(found)
        picked = sample(chances, player)
        for option in found:
            used.extend(option)
        clue_counts.extend(map(len, found))
        all_chances.extend(chances)
        match = player._match
        decision = (len(won), player.seat - 1, match.turns, len(options), picked)
        same_turn = decisions and decisions[-1][::2][:2] == decision[::2][:2]
        scores.append(scores[-1] if same_turn else _scores_so_far(match))
        decisions.append(decision)
        return picked

    for number in games:
        # Self-play alone can settle on habits that only work against itself, so some rivals play at random.
        spars = number % SPARRING_EVERY == 0 and RIVALRY in lexicon.policy
        match = play(number, [None if spars and (seat + number) % 2 else choose for seat in range(seats)])
        sparring.append(spars)
        players = match.players
        final_scores.append([points(score) or 0.0 for score in match.scores])
        won.append([player in match.winners for player in players])
        allies.append(
            [[a is b or (a.side is not None and a.side == b.side) for b in players] for a in players]
        )

    first_used = list(dict.fromkeys(used))
    renumbered = np.zeros(len(lexicon.clues), np.int32)
    renumbered[first_used] = np.arange(len(first_used))
    return Practice(
        [lexicon.clues[clue] for clue in first_used],
        renumbered[np.array(used, np.int32)],
        np.array(clue_counts, np.int64),
        np.array(all_chances),
        np.array(decisions, np.int64).reshape(-1, 5),
        np.array(scores).reshape(-1, len(won[0])),
        np.array(gauges).reshape(-1, GAUGES),
        np.array(final_scores),
        np.array(won, float),
        np.array(allies, float),
        np.array(sparring, float),
    )


def _gauges(seen: Decision) -> list[float]:
    found = [0.0] * GAUGES
    for kind, name, number in seen.view.facts:
        if kind == "number":
            found[_gauge(name)] += number
    for name, cards in seen.view.piles.items():
        if not name.shared and not name.theirs:
            found[_gauge(name.text)] += len(cards)
            for column in seen.columns.scales:
                found[_gauge(name.text + column)] += total(cards, column)
    return found


@cache
def _gauge(name: str) -> int:
    return crc32(name.encode(errors="replace")) % GAUGES


def _scores_so_far(match: Match) -> list[float]:
    """Scores judge a move after the game. They never help to pick one: they may count hidden cards."""
    try:
        return [points(match.game.score(player)) or 0.0 for player in match.players]
    except Exception:  # some rules can only be scored at the end
        return [0.0] * len(match.players)
