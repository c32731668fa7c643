"""The examples under random play, for comparison with other programs.

python benchmarks/random_play.py
"""

from designkit.analysis.experiment import Plan
from designkit.analysis.playtesting import playtest_project
from designkit.project import load
from designkit.simulation.pool import open_pool

TABLES = [("best-spot", mode, players) for mode in ("junior", "strategic") for players in (2, 4)]
TABLES += [("michu", None, players) for players in (2, 4, 6)]
TABLES += [("hearts", None, 4), ("crazy-eights", None, 4)]

if __name__ == "__main__":
    with open_pool() as pool:
        for game, mode, players in TABLES:
            result = playtest_project(load(game), Plan(mode, players, 20_000, "random"), pool)
            scores = [round(seat["score"], 2) for seat in result["seats"]]
            figures = {key: result[key] for key in ("endings", "ties", "decisions", "tracked")}
            turns = result["turns"]["mean"]
            print(f"| {game} {mode or ''} | {players} | {turns:.1f} turns | {scores} | {figures} |")
