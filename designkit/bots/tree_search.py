"""Monte Carlo tree search with the learner's chances and value (PUCT), for games of perfect information.

A line whose every answer has been followed to the end is solved, and its exact result replaces the mean.
"""

from dataclasses import dataclass, field
from math import sqrt
from typing import Any

from designkit.bots.learner import Learner
from designkit.bots.winning import win_share
from designkit.engine import Match, Player, match_of
from designkit.engine.imagining import Twin, stop

NODES_A_PLAY_OUT = 6  # a node costs one decision of the learner, and a play-out several
EXPLORATION = 1.0
TESTED = 0.5  # of the most visits; a line with fewer may look good only because its answer was not found
EVEN_SHARE = 0.25  # of each node's chances is spread over all options, lest the learner's blind spots stay


@dataclass
class _Node:
    seat: int  # who decides here, from 0
    chances: list[float]
    totals: list[float]  # of the results, by seat
    visits: int = 1
    solved: bool = False  # `totals` over `visits` is then exact
    children: dict[int, "_Node"] = field(default_factory=dict)

    def mean(self, seat: int) -> float:
        return self.totals[seat] / self.visits

    def next_option(self) -> int:
        reach, even = EXPLORATION * sqrt(self.visits), EVEN_SHARE / len(self.chances)

        def promise(option: int) -> float:
            prior, child = (1 - EVEN_SHARE) * self.chances[option] + even, self.children.get(option)
            if child is None:
                return self.mean(self.seat) + reach * prior
            return child.mean(self.seat) + (0 if child.solved else reach * prior / (1 + child.visits))

        return max(range(len(self.chances)), key=promise)

    def best_option(self) -> int:
        def merit(option: int) -> float:
            """A mean from few visits is in doubt, and an exact result is not."""
            child = self.children[option]
            doubt = 0 if child.solved else 0.5 / sqrt(child.visits)
            return child.mean(self.seat) - doubt + self.chances[option] / 1000

        most = max((child.visits for child in self.children.values() if not child.solved), default=0)
        tested = [at for at, child in self.children.items() if child.solved or child.visits >= TESTED * most]
        return max(tested, key=merit)

    def add(self, results: list[float]) -> None:
        solved = [child for child in self.children.values() if child.solved]
        best = max(solved, key=lambda child: child.mean(self.seat), default=None)
        self.visits += 1
        if best and (len(solved) == len(self.chances) or best.mean(self.seat) >= 1):
            self.solved = True
            self.totals = [total / best.visits * self.visits for total in best.totals]
        else:
            self.totals = [total + result for total, result in zip(self.totals, results, strict=True)]


def best_in_tree(learner: Learner, twin: Twin, chances: list[float], play_outs: int) -> int:
    root = _Node(twin.me.seat - 1, chances, [1 / learner.players] * learner.players)
    for _ in range(NODES_A_PLAY_OUT * play_outs):
        if root.solved:
            break
        _grow(learner, twin, root)
    return root.best_option()


def _grow(learner: Learner, twin: Twin, root: _Node) -> None:
    """Follow the most promising line to its end in the tree, and add one node there."""
    path, line = [root], [root.next_option()]
    while (leaf := path[-1].children.get(line[-1])) and not leaf.solved:
        path.append(leaf)
        line.append(leaf.next_option())
    if leaf is None:
        leaf = path[-1].children[line[-1]] = _node_after(learner, twin, line)
    else:
        leaf.totals = [total * (leaf.visits + 1) / leaf.visits for total in leaf.totals]
        leaf.visits += 1
    results = [leaf.mean(seat) for seat in range(learner.players)]
    for node in reversed(path):
        node.add(results)
        if node.solved:
            results = [node.mean(seat) for seat in range(learner.players)]


def _node_after(learner: Learner, twin: Twin, line: list[int]) -> _Node:
    answers, found = line[:0:-1], []

    def follow(player: Player, question: str, options: list[Any], about: Any) -> int:
        if len(options) == 1:
            return 0
        if answers:
            return answers.pop()
        assessment, match = learner.assess(player, question, options, about), match_of(player)
        found.append(
            _Node(player.seat - 1, assessment.chances, _shares(learner, match, player, assessment.worth))
        )
        stop(match)

    match = twin.play_out(0, line[0], follow, check=False)
    if found:
        return found[0]
    if match is None:  # the rules fail there
        return _Node(0, [], [0.0] * learner.players, solved=True)
    cooperative = learner.policy.traits.cooperative
    return _Node(
        0, [], [win_share(player, match.winners, cooperative) for player in match.players], solved=True
    )


def _shares(learner: Learner, match: Match, player: Player, share: float) -> list[float]:
    """Each seat's prospects, given those of one."""
    share = min(0.99, max(0.01, share))
    cooperative = learner.policy.traits.cooperative
    allied = [
        cooperative or p is player or (p.side is not None and p.side == player.side) for p in match.players
    ]
    return [share if ally else (1 - share * sum(allied)) / allied.count(False) for ally in allied]
