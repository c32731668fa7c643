"""How fast games are played: beside OpenSpiel and RLCard, on one core and two, and in how much memory.

    pip install open_spiel rlcard
    python benchmarks/playing.py [speed] [cores] [memory] [variants]

Rivals take turns within one run, for about as long each, and each keeps its best round.
Memory is measured on Linux and macOS.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from learner import YARDSTICKS

from designkit.analysis.experiment import Plan, prepare
from designkit.analysis.playtesting import playtest_project
from designkit.project import load, parse_set
from designkit.simulation.pool import open_pool
from designkit.simulation.runner import enter
from designkit.simulation.setup import make_setup

ROUNDS = 5
HEARTS_GAMES = 20_000
MEASURE_MEMORY = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], capture_output=True, check=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)
WIDE_CARDS = "name,value\n" + "".join(f"Card {n},{n}\n" for n in range(50))
WIDE_RULES = """
from designkit import Game

class Wide(Game):
    def turn(self, player):
        card, bid = player.choose("Bid", [(card, bid) for card in self.deck for bid in range(100)])
        player.points = card.value - abs(bid - 40)
        if player is self.players[-1]:
            self.end("done", winners=[max(self.players, key=lambda each: each.points)])
"""


def open_spiel_hearts():
    import pyspiel

    game, decisions = pyspiel.load_game("hearts(pass_cards=false)"), 0
    for _ in range(2 * HEARTS_GAMES):
        state = game.new_initial_state()
        state.apply_action(0)
        while not state.is_terminal():
            decisions += not state.is_chance_node()
            state.apply_action(random.choice(state.legal_actions()))  # every deal is equally likely
    return decisions


def rlcard_uno():
    import rlcard
    from rlcard.agents.random_agent import RandomAgent

    game = rlcard.make("uno", config={"seed": 0})
    game.set_agents([RandomAgent(game.num_actions)] * game.num_players)
    return sum(len(steps) // 2 for _ in range(4000) for steps in game.run(is_training=True)[0])


def bare_hearts(setup):
    with enter(setup) as runner:
        return sum(len(runner.play(0, "playtest", k, [None] * 4).answers) for k in range(HEARTS_GAMES))


def speed():
    hearts = load("hearts")
    with open_pool(jobs=1) as pool:

        def playtest():
            result = playtest_project(hearts, Plan(games=HEARTS_GAMES, bots="random"), pool)
            return result["games"] * result["decisions"]["per_game"]

        rivals = {
            "designkit, Hearts through `playtest`": playtest,
            "designkit, Hearts with no metrics": lambda: pool.run(
                bare_hearts, make_setup(hearts, hearts.modes[0], 4)
            ),
            "OpenSpiel, Hearts": open_spiel_hearts,
            "RLCard, Uno": rlcard_uno,
        }
        best = dict.fromkeys(rivals, 0.0)
        for _ in range(ROUNDS):
            for name, play in rivals.items():
                started = time.perf_counter()
                best[name] = max(best[name], play() / (time.perf_counter() - started))
    ours = next(iter(best.values()))
    print("| random play, one core | decisions a second | `playtest` against it |\n|---|---|---|")
    for name, rate in best.items():
        print(f"| {name} | {rate:,.0f} | {ours / rate:.2f} |")


def command(*arguments):
    return [sys.executable, "-m", "designkit", *map(str, arguments)]


def seconds(*arguments):
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"DESIGNKIT_CACHE": folder}
        started = time.perf_counter()
        subprocess.run(command(*arguments), cwd=folder, env=environment, capture_output=True, check=True)
        return time.perf_counter() - started


def best_times(rounds):
    return map(min, zip(*rounds, strict=True))


def cores():
    flags = ("playtest", "hearts", "--bots", "random", "--games", 100_000)
    one, two = best_times([seconds(*flags, "--jobs", jobs) for jobs in (1, 2)] for _ in range(3))
    print(f"100,000 games of Hearts: {one:.1f} s on one core, {two:.1f} s on two: {one / two:.2f} times")


def memory():
    for name, flags in {
        "10,000 random games of Hearts": ("hearts", "--bots", "random", "--games", 10_000),
        "200,000 of them": ("hearts", "--bots", "random", "--games", 200_000),
        "the learner, among 5,000 options": ("wide", "--games", 20, "--train", 60),
        "a default playtest of the duel": (YARDSTICKS / "duel",),
    }.items():
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "wide").mkdir()
            Path(folder, "wide", "cards.csv").write_text(WIDE_CARDS, "utf-8")
            Path(folder, "wide", "rules.py").write_text(WIDE_RULES, "utf-8")
            measured = [sys.executable, "-c", MEASURE_MEMORY, *command("playtest", *flags)]
            environment = os.environ | {"DESIGNKIT_CACHE": folder}
            peak = int(subprocess.check_output(measured, cwd=folder, env=environment))
        megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
        print(f"{name}: the largest process takes {megabytes:.0f} MB")


def variants():
    """Training from nothing, beside the three learners that `compare` gives a variant."""

    def training(*experiments):
        started = time.perf_counter()
        for experiment in experiments:
            experiment.policy()
        return time.perf_counter() - started

    with tempfile.TemporaryDirectory() as cache, open_pool() as pool:
        os.environ["DESIGNKIT_CACHE"] = cache
        for game, change in (("michu", "target=19"), (YARDSTICKS / "duel", "pray_cost=3")):
            unchanged = prepare(load(game), Plan(), pool)
            variant = unchanged.variant([parse_set(change)])
            fresh = training(unchanged)
            resumed = training(*(replace(variant, plan=Plan(train_seed=seed)) for seed in (1, 2, 3)))
            print(f"{Path(game).name}: {fresh:.1f} s, and {resumed:.1f} s a variant: {resumed / fresh:.2f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, cores, memory, variants)}
    for name in sys.argv[1:] or parts:
        parts[name]()
