"""Whole commands, in this checkout and in release 1, taking turns.

git worktree add ../release-1 3757544 && python -m venv ../release-1/.venv
../release-1/.venv/bin/pip install -e ../release-1
python benchmarks/beside_release_1.py ../release-1/.venv/bin/python
"""

import json
import os
import subprocess
import sys
import tempfile
import time

from learner import YARDSTICKS, game_folder

REALM = YARDSTICKS / "realm"
# From the first report of progress in playing until the last.
GAMES_ALONE = """
import sys, time, designkit
times = []
note = lambda stage, *_: stage == "Playing" and times.append(time.perf_counter())
designkit.playtest(sys.argv[1], progress=note, **dict(zip(sys.argv[2::2], sys.argv[3::2])))
print(times[-1] - times[0])
"""


def run(python, cache, *arguments, program=("-m", "designkit")):
    """The seconds that it takes, and what it prints."""
    command = [python, *program, *map(str, arguments)]
    started = time.perf_counter()
    environment = os.environ | {"DESIGNKIT_CACHE": cache, "PYTHONPATH": ""}
    done = subprocess.run(command, cwd=cache, env=environment, capture_output=True, check=True)
    return time.perf_counter() - started, done.stdout


def row(name, old, new):
    print(f"| {name} | {old:.2f} | {new:.2f} | {new / old:.2f} |", flush=True)


def main(release_1):
    print("| seconds | release 1 | now | ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as old, tempfile.TemporaryDirectory() as new:

        def both(*arguments, rounds=1, now=()):
            times = [
                (run(release_1, old, *arguments)[0], run(sys.executable, new, *arguments, *now)[0])
                for _ in range(rounds)
            ]
            return map(min, zip(*times, strict=True))

        row("`--help`", *both("--help", rounds=9))
        row("`print michu`", *both("print", "michu", rounds=5))
        row(
            "20,000 random games of Hearts",
            *both("playtest", "hearts", "--bots", "random", "--games", 20_000, rounds=3),
        )
        for name, game in (("Michu", "michu"), ("Realm", REALM)):
            first, quick = both("playtest", game, now=("--effort", "quick"))
            row(f"{name}, `quick`, with training", first, quick)
            again = (release_1, old, game), (sys.executable, new, game, "effort", "quick")
            alone = (float(run(*each, program=("-c", GAMES_ALONE))[1]) for each in again)
            row(f"{name}, its 2,000 games alone", *alone)
            row(f"{name}, `normal`, with training", first, run(sys.executable, new, "playtest", game)[0])
        row(
            "256 games of Michu with one `search` bot",
            *both("playtest", "michu", "--bots", "search,random", "--games", 256),
        )

        michu = game_folder("michu", old)
        for name, python, cache, more in (
            ("release 1", release_1, old, ()),
            ("`quick`", sys.executable, new, ("--effort", "quick")),
        ):
            flags = ("playtest", michu, "--bots", "learner,rival", "--json", *more)
            runs = [json.loads(run(python, cache, *flags, "--seed", seed)[1]) for seed in range(3)]
            print(
                name,
                "against Michu's rival:",
                *(f"{each['bots']['learner']['win_rate']:.1%}" for each in runs),
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
