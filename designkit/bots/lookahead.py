"""The `lookahead` bot: a greedy player, who tries each option in imagined games and takes the best score."""

from random import Random
from typing import Any

from designkit.bots.twins import Twins
from designkit.bots.winning import lead, scores_now, win_share
from designkit.engine import Match, Player, Question, choose_at_random, match_of
from designkit.engine.imagining import Twin, stop
from designkit.engine.sight import notice

MOST_TRIED = 48  # of more options, a sample
IMAGINED = 3  # games for each option, unless the first leaves nothing to chance or shows no difference
MOST_STEPS = 12  # decisions after the option, in a turn that goes on
MOST_FAILURES = 6  # imagined games that contradict what the seat sees

Outcome = tuple[float, float, float]  # of the game if it ended, the lead, and the table's total score


class Lookahead:
    def __init__(self, twins: Twins) -> None:
        self.twins = twins

    def choose(self, player: Player, question: str, options: list[Any], about: Any) -> int:
        notice(player, options, about)
        if len(options) == 1:
            return 0
        luck = Random(int(match_of(player).bot_random() * 2**48))
        tried = luck.sample(range(len(options)), min(len(options), MOST_TRIED))  # the order breaks ties
        twin = self.twins.of(player)
        found: list[list[Outcome]] = []
        if twin.prepare(Question(player, question, options, about)):
            for _ in range(IMAGINED + MOST_FAILURES):
                if outcomes := _try_each(twin, tried, luck.getrandbits(48)):
                    found.append(outcomes)
                    if len(found) == IMAGINED or len(set(outcomes)) == 1 or found[-2:-1] == [outcomes]:
                        break
        totals = [[*map(sum, zip(*own, strict=True))] for own in zip(*found, strict=True)]
        return tried[totals.index(max(totals)) if totals else 0]


def _try_each(twin: Twin, options: list[int], seed: int) -> list[Outcome] | None:
    """All meet the same imagined game, in which the rest of the turn is played at random."""

    def finish_turn(player: Player, question: str, offered: list[Any], about: Any) -> int:
        match = match_of(player)
        if match.turns > twin.real.turns or len(match.answers) > len(twin.real.answers) + MOST_STEPS:
            stop(match)
        return choose_at_random(player, question, offered, about)

    outcomes = []
    for option in options:
        if (match := twin.play_out(seed, option, finish_turn, check=option == options[0])) is None:
            return None
        outcomes.append(_outcome(match, match.players[twin.me.seat - 1]))
    return outcomes


def _outcome(match: Match, me: Player) -> Outcome:
    ending = (win_share(me, match.winners) or -1) if match.scores else 0
    scores = scores_now(match)
    return ending, lead(match, me, False, scores), sum(scores)
