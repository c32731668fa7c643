"""How well the bots play, how often a fair game is accused, and how random play agrees with other programs.

python benchmarks/bots.py [learner] [trained] [search] [alarms] [lengths]
"""

import sys
from pathlib import Path

from designkit.analysis.playtesting import Plan, playtest_project
from designkit.project import load
from designkit.simulation.pool import open_pool

SMALL_GAMES = Path(__file__).resolve().parent.parent / "tests" / "games"
FLAGSHIPS = [("michu", None), ("best-spot", "strategic")]
OTHERS = [("best-spot", "junior"), ("hearts", None), ("crazy-eights", None)]
OTHERS += [(SMALL_GAMES / name, None) for name in ("deck-builder", "draft", "poker", "bluff", "twenty-one")]
LONG_TRAINING = 5000
RUNS = 400


def against_random(pool, tables, bot, **plan):
    for game, mode in tables:
        result = playtest_project(load(game), Plan(mode, 4, bots=f"{bot},random", **plan), pool)
        won = result["bots"][bot]
        low, high = won["interval"]
        wins = f"{won['win_rate']:.1%} ({low:.1%} to {high:.1%})"
        print(f"| {Path(game).name} {mode or ''} | {bot} {plan} | {wins} |")


def learner(pool):
    against_random(pool, FLAGSHIPS + OTHERS, "learner", games=2000)
    skill = playtest_project(load(SMALL_GAMES / "co-op"), Plan(games=400), pool)["skill"]["learner"]
    print(f"| co-op | learners win {skill['win_rate']:.1%}, random players {skill['random']:.1%} |")


def trained(pool):
    against_random(pool, FLAGSHIPS, "learner", games=3000, train=LONG_TRAINING)


def search(pool):
    against_random(pool, FLAGSHIPS, "search", games=200)


def alarms(pool):
    lottery = load(SMALL_GAMES / "lottery")
    for mode in lottery.modes:
        plans = (Plan(mode.name, games=300, bots="random", seed=seed) for seed in range(RUNS))
        results = (playtest_project(lottery, plan, pool) for plan in plans)
        accused = sum(any(found["kind"] in ("seat", "card") for found in r["findings"]) for r in results)
        print(f"| {mode.name} | {accused} of {RUNS} runs raise a card or seat finding |")


def lengths(pool):
    tables = [("best-spot", mode, players) for mode in ("junior", "strategic") for players in (2, 4)]
    tables += [("michu", None, players) for players in (2, 4, 6)]
    tables += [("hearts", None, 4), ("crazy-eights", None, 4)]
    for game, mode, players in tables:
        result = playtest_project(load(game), Plan(mode, players, 20_000, "random"), pool)
        scores = [round(seat["score"], 2) for seat in result["seats"]]
        figures = {key: result[key] for key in ("endings", "ties", "decisions", "tracked")}
        turns = result["turns"]["mean"]
        print(f"| {game} {mode or ''} | {players} | {turns:.1f} turns | {scores} | {figures} |")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (learner, trained, search, alarms, lengths)}
    with open_pool() as opened:
        for name in sys.argv[1:] or parts:
            parts[name](opened)
