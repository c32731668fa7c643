"""Four games as a list and a game.toml, beside their rules in Python: the same games, and how fast.

    python benchmarks/kits.py [GAMES]

Both sides get the same seeds and the same way of deciding, which looks only at the options' names.
"""

import sys
import time
from pathlib import Path
from random import Random
from statistics import fmean, stdev

from designkit.bots.winning import win_share
from designkit.engine import Card, Match
from designkit.project import apply_changes, load, parse_set, pick_players
from designkit.simulation.runner import Runner
from designkit.simulation.setup import make_setup

HERE = Path(__file__).resolve().parent
HAND_WRITTEN = {
    "realm": (HERE / "yardsticks/realm", []),
    "duel": (HERE / "yardsticks/duel", ["pray_cost=99"]),
    "hearts": (HERE.parent / "cards/hearts", []),
    "crazy-eights": (HERE.parent / "cards/crazy-eights", []),
}
ROUNDS = 7


def specs(game):
    """By hand, and by the kit."""
    folder, settings = HAND_WRITTEN[game]
    projects = apply_changes(load(folder), map(parse_set, settings)), load(HERE / "kit_games" / game)
    setups = [make_setup(each, each.modes[0], pick_players(each.modes[0])) for each in projects]
    assert not setups[1].unplayed
    return [Runner(setup).spec for setup in setups]


def decider(seed):
    """Picks at random by name, so that the order of the options makes no difference. Buys dearly."""
    random = Random(seed)

    def choose(player, question, options, about):
        places = sorted(range(len(options)), key=lambda place: str(options[place]).lower())
        if question == "Buy a card" and random.random() < 0.8:
            return max(
                places, key=lambda place: options[place].cost if isinstance(options[place], Card) else 1
            )
        return random.choice(places) if len(places) > 1 else 0

    return choose


def outcomes(spec, games):
    """For each game: its length, and each seat's share of the win."""
    played = (Match(spec, seed, [decider(seed)] * spec.players).play() for seed in range(games))
    return [(match.turns, *(win_share(p, match.winners) for p in match.players)) for match in played]


def gaps(by_hand, by_kit):
    """For length and each seat: the two means, and their difference in standard errors."""
    for first, second in zip(zip(*by_hand, strict=True), zip(*by_kit, strict=True), strict=True):
        error = ((stdev(first) ** 2 + stdev(second) ** 2) / len(first)) ** 0.5
        yield fmean(first), fmean(second), (fmean(second) - fmean(first)) / error if error else 0


def speed_ratio(by_hand, by_kit):
    """Of games a second, played at random. The two take turns, and each game keeps its best time."""
    best = [[float("inf")] * 100 for _ in range(2)]
    for seed in [*range(100)] * ROUNDS:
        for side, spec in enumerate((by_hand, by_kit)):
            start = time.process_time()
            Match(spec, seed).play()
            best[side][seed] = min(best[side][seed], time.process_time() - start)
    return sum(best[0]) / sum(best[1])


def main(games=4000):
    for game in HAND_WRITTEN:
        both = specs(game)
        by_hand, by_kit = (outcomes(spec, int(games)) for spec in both)
        alike = fmean(first == second for first, second in zip(by_hand, by_kit, strict=True))
        print(f"{game}: {speed_ratio(*both):.2f} of the speed; {alike:.1%} of games end alike")
        for index, (first, second, errors) in enumerate(gaps(by_hand, by_kit)):
            print(
                f"  {f'seat {index}' if index else 'turns':7} {first:7.3f} {second:7.3f} {errors:+.1f} errors"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
