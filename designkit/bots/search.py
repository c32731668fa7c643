"""The `search` bot: it tries the learner's likeliest options in imagined games, before it chooses.

The learner plays on for every seat until the searcher's next turn, and its value then stands for the rest.
"""

from math import ceil, log, log2
from random import Random
from typing import Any

from designkit.bots.learner import Learner
from designkit.bots.tree_search import best_in_tree
from designkit.bots.twins import Twins
from designkit.engine import Player, Question, match_of
from designkit.engine.imagining import Twin, stop
from designkit.engine.sight import notice

PLAY_OUTS = 32
MOST_TRIED = 4
WORTH_TRYING = 0.15  # an option's chance, against that of the learner's favourite
HABIT = 0.02  # wins that the play-outs must show to overrule a chance e times as great
DOUBT = 4  # a handful of play-outs counts for little
FEWEST_SEEN = 4  # imagined games, before an option is dropped early
SURE = 1.0  # standard errors by which it must then be behind
MOST_STEPS = 30  # decisions in a play-out, after which the searcher's next one ends it
TRUSTED_AFTER = 5000  # decisions of training; with fewer, play-outs go on to the end of the game
MOST_FAILURES = 24  # imagined games that contradict what the seat sees


class Searcher:
    def __init__(self, learner: Learner, twins: Twins, play_outs: int) -> None:
        self.learner, self.twins, self.play_outs = learner, twins, play_outs

    def choose(self, player: Player, question: str, options: list[Any], about: Any) -> int:
        notice(player, options, about)
        if len(options) == 1:
            return 0
        luck = Random(int(match_of(player).bot_random() * 2**48))
        chances = self.learner.assess(player, question, options, about).chances
        tried = sorted(range(len(options)), key=lambda option: (-chances[option], luck.random()))[:MOST_TRIED]
        tried = [option for option in tried if chances[option] >= WORTH_TRYING * chances[tried[0]]]
        no_chance = not self.learner.policy.traits.chance
        if len(tried) == 1 and not no_chance:
            return tried[0]
        twin = self.twins.of(player)
        if twin.prepare(Question(player, question, options, about)):
            if no_chance and twin.certain:
                return best_in_tree(self.learner, twin, chances, self.play_outs)
            if (best := self._race(twin, tried, chances, luck)) is not None:
                return best
        return self.learner.choose(player, question, options, about)

    def _race(self, twin: Twin, tried: list[int], chances: list[float], luck: Random) -> int | None:
        """Successive halving, in which every option meets the same imagined games. None if there are none."""
        found: dict[int, list[float]] = {option: [] for option in tried}
        seen, failures, stages = 0, 0, ceil(log2(len(tried)))

        def merit(option: int) -> float:
            return sum(found[option]) / (seen + DOUBT) + HABIT * log(chances[option])

        def is_behind(option: int) -> bool:
            gaps = [ours - theirs for ours, theirs in zip(found[tried[0]], found[option], strict=True)]
            spread = max(0, sum(gap * gap for gap in gaps) - sum(gaps) ** 2 / seen) ** 0.5
            return bool(merit(tried[0]) - merit(option) > SURE * spread / seen)

        for _ in range(stages):
            goal, kept = seen + max(1, self.play_outs // stages // len(tried)), (len(tried) + 1) // 2
            while seen < goal and failures < MOST_FAILURES and len(tried) > 1:
                if worths := self._try_each(twin, tried, luck.getrandbits(48)):
                    seen += 1
                    for option, worth in zip(tried, worths, strict=True):
                        found[option].append(worth)
                    tried.sort(key=merit, reverse=True)
                    if seen >= max(FEWEST_SEEN, self.play_outs // 8):
                        tried[1:] = [option for option in tried[1:] if not is_behind(option)]
                else:
                    failures += 1
            del tried[kept:]
        return tried[0] if seen else None

    def _try_each(self, twin: Twin, options: list[int], seed: int) -> list[float] | None:
        worths = []
        for option in options:
            if (worth := self._play_out(twin, option, seed, check=option == options[0])) is None:
                return None
            worths.append(worth)
        return worths

    def _play_out(self, twin: Twin, option: int, seed: int, check: bool) -> float | None:
        learner, seat, real = self.learner, twin.me.seat, twin.real
        trusted = learner.policy.record.experience >= TRUSTED_AFTER
        worths = []

        def play_on(player: Player, question: str, options: list[Any], about: Any) -> int:
            match = match_of(player)
            steps = len(match.answers) - len(real.answers)
            if not trusted:
                return int(match.bot_random() * len(options))
            if player.seat == seat and len(options) > 1 and (match.turns > real.turns or steps > MOST_STEPS):
                worths.append(learner.assess(player, question, options, about).worth)
                stop(match)
            return learner.choose(player, question, options, about)

        if (match := twin.play_out(seed, option, play_on, check)) is None:
            return None
        return worths[0] if worths else learner.final_worth(match, match.players[seat - 1])
