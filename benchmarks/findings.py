"""How often a playtest finds what is planted, and how often it accuses a fair game.

python benchmarks/findings.py duel [--seeds 10]
python benchmarks/findings.py fair [--seeds 40]
python benchmarks/findings.py tune [--seeds 1]
"""

import argparse
import time
from pathlib import Path

import designkit
from designkit.analysis.experiment import Plan
from designkit.analysis.playtesting import playtest_project
from designkit.project import apply_changes, load, parse_set
from designkit.simulation.pool import open_pool

HERE = Path(__file__).resolve().parent
DUEL, SMALL_GAMES = HERE / "yardsticks" / "duel", HERE.parent / "tests" / "games"
PLANTED = {
    (): {"Cinder Drake", "Driftwood", "Pray"},
    ("pray_cost=99",): {"Cinder Drake", "Driftwood", "Brine Priest + Great Spring"},
}
FAIR = [
    ("bazaar", {"train": 3000}),
    *(("lottery", {"mode": mode, "bots": "random"}) for mode in ("fair", "leader-draws", "some-reshuffled")),
]
ACCUSING = ("card", "combo", "strategy", "seat", "side")


def duel(seeds):
    with open_pool() as pool:
        for changes, planted in PLANTED.items():
            project = apply_changes(load(DUEL), map(parse_set, changes))
            for seed in range(seeds):
                findings = playtest_project(project, Plan(seed=seed), pool)["findings"]
                leading = {str(each["subject"]) for each in findings if each["leads"]}
                others = {each["subject"] for each in findings if each["kind"] in ACCUSING[:3]} - planted
                print(
                    f"{changes} seed {seed}: missed {planted - leading or 'none'}; also {others or 'none'}",
                    flush=True,
                )


def fair(seeds):
    with open_pool() as pool:
        for game, plan in FAIR:
            runs = [
                playtest_project(load(SMALL_GAMES / game), Plan(seed=seed, **plan), pool)
                for seed in range(seeds)
            ]
            accused = [[each["text"] for each in run["findings"] if each["kind"] in ACCUSING] for run in runs]
            print(
                f"{game} {plan}: {sum(map(bool, accused))} of {seeds} runs",
                *filter(None, accused),
                flush=True,
            )


def tune(seeds):
    for changes in PLANTED:
        for seed in range(seeds):
            started = time.perf_counter()
            result = designkit.tune(DUEL, set=changes, seed=seed)
            print(f"{changes} seed {seed}: {time.perf_counter() - started:.0f} s, met {result['met']}")
            print(f"  {result['changes']}")
            with open_pool() as pool:
                project = apply_changes(load(DUEL), map(parse_set, result["changes"]))
                for bots in ("learner", "sensible"):
                    metrics = playtest_project(project, Plan(bots=bots, seed=seed + 77, games=4000), pool)[
                        "metrics"
                    ]
                    gaps = ", ".join(
                        f"{name} {metrics[name]['value']:.1%}" for name in ("side_gap", "seat_gap")
                    )
                    print(f"  between new {bots} bots: {gaps}", flush=True)


if __name__ == "__main__":
    parts = {"duel": (duel, 10), "fair": (fair, 40), "tune": (tune, 1)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--seeds", type=int)
    arguments = parser.parse_args()
    part, usual = parts[arguments.part]
    part(arguments.seeds or usual)
