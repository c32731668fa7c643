"""The policy that training starts from, shaped by a sample of random games."""

from collections.abc import Collection
from random import Random
from typing import Any

import numpy as np

from designkit.bots.edits import GameForm
from designkit.bots.features.index import FeatureIndex, survey
from designkit.bots.learner import features_for
from designkit.bots.network import Inputs, Network
from designkit.bots.policy import GameTraits, Policy, TrainingRecord
from designkit.bots.rewards import margin_worth, win_reward
from designkit.bots.self_play import cost, few_options
from designkit.bots.transfer import digests, transferred, with_earlier_scales
from designkit.bots.winning import lead, scores_now
from designkit.engine import GameSpec, Match, Observation, Player, choose_at_random, match_of, observe
from designkit.engine.imagining import had_chance
from designkit.engine.match import UNFINISHED

DECISIONS = 6000
MOST_LOOKS = 900
MOST_OPTIONS_KEPT = 12_000
INPUTS_A_LOOK = 150  # so many inputs cost as much as observing one pile or value
USUAL_WORK = 40  # such looks, in one decision
MOST_UPSETS = 0.04
GAMES = 12, 300  # at least, and at most


class Sample:
    """A chooser that plays at random, and keeps some of what it sees."""

    def __init__(self) -> None:
        self.random = Random(0)
        self.seen: dict[str, list[tuple[str, Observation]]] = {}  # by question, so that rare ones are kept
        self.asked: dict[str, int] = {}
        self.leads: list[tuple[float, float]] = []  # as rivals and as a team
        self.wins: list[tuple[float, float]] = []  # likewise
        self.upsets: list[tuple[bool, bool]] = []  # if the highest score should win, and if the lowest
        self.endings: set[str] = set()
        self.games = self.decisions = 0
        self.cost = 0.0
        self.chance = False

    @property
    def enough(self) -> bool:
        return self.games >= GAMES[self.cost < DECISIONS]

    def choose(self, player: Player, question: str, options: list[Any], about: Any) -> int:
        if len(options) > 1:
            self.decisions += 1
            asked = self.asked[question] = self.asked.get(question, 0) + 1
            if self.random.random() * asked < MOST_LOOKS / 4 and self.decisions < 20 * DECISIONS:
                match = match_of(player)
                offered = [options[index] for index in few_options(match, len(options))]
                self.seen.setdefault(question, []).append(
                    (question, observe(match, player.seat, offered, about))
                )
        return choose_at_random(player, question, options, about)

    def finish(self, match: Match) -> None:
        self.games += 1
        self.cost += cost(match)
        self.chance = self.chance or had_chance(match)
        self.leads += [(lead(match, player, False), lead(match, player, True)) for player in match.players]
        self.wins += [
            (win_reward(match, each, False), win_reward(match, each, True)) for each in match.players
        ]
        if 0 < len(match.winners) < len(match.players):
            self.endings.add("apart")
            scores = scores_now(match)
            won = [scores[player.seat - 1] for player in match.winners]
            self.upsets.append((max(won) < max(scores), min(won) > min(scores)))
        elif not match.winners and match.reason != UNFINISHED:
            self.endings.add("all lost")

    def policy(
        self,
        spec: GameSpec,
        mentioned: Collection[str],
        unplayed: Collection[str],
        seed: int,
        form: GameForm,
        earlier: Policy | None,
    ) -> Policy:
        """Untrained, or with what an earlier policy learned before the game was edited."""
        seen = [decision for own in self.seen.values() for decision in own]
        seen = self.random.sample(seen, min(len(seen), 2 * MOST_LOOKS))
        index = survey(seen, spec.designs, mentioned, unplayed, spec.players)
        if earlier:
            index = with_earlier_scales(index, earlier.index)
        apart, together = np.std(self.leads, axis=0)
        cooperative = spec.players == 1 or (
            "apart" not in self.endings and ("all lost" in self.endings or together > apart == 0)
        )
        scale = float(together if cooperative else apart) or 1.0
        way = bool(cooperative)
        results = [(win[way], ahead[way] / scale) for win, ahead in zip(self.wins, self.leads, strict=True)]
        record = TrainingRecord(margin_worth=margin_worth(results)[0])

        features = features_for(index, spec.designs, spec.players)
        encoder, make_inputs = features.encoder, features.make_inputs
        encoded = [encoder.encode(*decision) for decision in seen]
        del encoded[np.searchsorted(np.cumsum([each.options for each in encoded]), MOST_OPTIONS_KEPT) :]
        inputs = make_inputs(encoder.batch(encoded))
        # Large inputs are shrunk. Rare ones are not magnified, since random play misses much.
        sizes = {
            "state": inputs.state.std(0),
            "group": np.sqrt(np.square(inputs.groups).sum((0, 1)) / max(1, np.prod(inputs.groups.shape[:2]))),
            "option": np.sqrt(np.square(inputs.options).mean(0)),
        }
        state, group, option = (1 / np.maximum(size, 1, dtype=np.float32) for size in sizes.values())
        network = Network(len(state), len(group), len(option))
        norms = {name: max(1, float(np.linalg.norm(np.minimum(size, 1)))) for name, size in sizes.items()}
        network.randomise(np.random.default_rng(abs(seed)), norms)
        looks = np.mean([len(each.piles) + len(each.values) for _, each in seen] or [0]) + len(
            spec.with_state
        )
        work = looks + (inputs.state.size + inputs.options.size) / max(1, len(encoded)) / INPUTS_A_LOOK
        score_decides = not self.upsets or bool(np.mean(self.upsets, 0).min() < MOST_UPSETS)
        weight, offers = max(1, float(work) / USUAL_WORK), _offers(index, inputs, spec)
        traits = GameTraits(way, scale, self.cost / self.games, self.chance, score_decides, weight, offers)
        names = digests(make_inputs.names(encoder.batch(encoded[:1])))
        untrained = Policy(
            index, traits, record, inputs.state.mean(0), state, group, option, names, network.weights, form
        )
        return transferred(untrained, earlier) if earlier else untrained


def _offers(index: FeatureIndex, inputs: Inputs, spec: GameSpec) -> dict[str, float]:
    """An option's own facts are the first of its inputs."""
    cards = {f"is/{design.name}" for design in spec.designs}
    return {
        name: len(np.unique(inputs.rows[column > 0])) / len(inputs.starts)
        for name, column in zip(index.option_facts, inputs.options.T, strict=False)
        if name.startswith("is/") and "#" not in name and name not in cards
    }
