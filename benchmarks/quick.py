"""How long a designer waits for a playtest, beside release 2.

    python benchmarks/quick.py RELEASE2 [--real-games FOLDER] [--games michu duel] [--rows first edit]

RELEASE2 is a checkout of that release, installed in its own `.venv`. FOLDER holds `space-goats` and `vires`,
which are left out without it. Each release gets an empty cache, and its own copy of each game.
The rows are a first default playtest, the same after one more copy of a card, the same after a changed cell,
`tune` on the duel, and the README's first command. Memory is that of the largest process.
It runs on Linux and macOS.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
GAMES = ("michu", "duel", "realm", "gems", "space-goats", "vires")
TARGETS = {"first": 0.4, "edit": 0.15, "cell": 0.15, "tune": 0.3, "readme": 0.4}
CELLS = {"michu": "Fish 1.value=2", "duel": "Spark Imp.attack=3"}


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    figures: float  # seconds until the first

    def __str__(self):
        return f"{self.wall:7.1f} {self.cpu:7.1f} {self.megabytes:5.0f} {self.figures:7.1f}"


class Release:
    def __init__(self, root, python, folder):
        self.root, self.folder = root, folder
        self.command = [str(python), "-m", "designkit"]
        self.environment = {**os.environ, "DESIGNKIT_CACHE": str(folder / "cache")}
        # As once installed: compiled the first time, and not for each process.
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)
        self.environment["PYTHONPYCACHEPREFIX"] = str(folder.parent / "compiled")
        folder.mkdir()

    def copy(self, game, real_games):
        places = [self.root / "cards", self.root / "benchmarks" / "yardsticks", *filter(None, [real_games])]
        found = [place / game for place in places if (place / game).is_dir()]
        return bool(found and shutil.copytree(found[0], self.folder / "cards" / game))

    def run(self, *arguments):
        done = subprocess.run(
            [*self.command, *arguments], cwd=self.folder, env=self.environment, capture_output=True
        )
        return sys.exit(done.stderr.decode()) if done.returncode else done.stdout

    def add_a_copy(self, game):
        """Of the first card that is in play, among those whose name is on the fewest rows."""
        cards = [card for card in json.loads(self.run("cards", game, "--json"))["cards"] if card["count"]]
        rows = Counter(card["name"] for card in cards)
        self.run("count", game, f"{min(rows, key=rows.get)}: +1")

    def measure(self, *arguments):
        started, figures, lines = time.perf_counter(), None, []
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        child = subprocess.Popen([*self.command, *arguments], cwd=self.folder, env=self.environment, **pipes)
        for line in child.stdout:
            lines.append(line)
            if figures is None and "Early figures" in line:
                figures = time.perf_counter() - started
        _, status, usage = os.wait4(child.pid, 0)  # which counts the workers too
        wall = time.perf_counter() - started
        if status and not (arguments[0] == "tune" and "Error" not in "".join(lines)):  # goals may be missed
            sys.exit("".join(lines))
        megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        return Cost(wall, usage.ru_utime + usage.ru_stime, megabytes, figures or wall)


def cases(games, rows):
    """Each starts from an empty cache: its row or rows, and its game."""
    yield from (("playtest", game) for game in games if {"first", "edit", "cell"} & set(rows))
    yield from (case for case in (("tune", "duel"), ("readme", "examples")) if case[0] in rows)


def costs(release, work, game, arguments):
    if work == "readme":
        return {work: release.measure("build", "michu", "best-spot", "--games", "500")}
    if work == "tune":
        return {work: release.measure("tune", game, *arguments.flags.split())}
    playtest = ["playtest", game, *arguments.flags.split()]
    found, is_old = {"first": release.measure(*playtest)}, release.root != ROOT
    if "edit" in arguments.rows:  # release 2 starts from nothing after any edit
        if not is_old:
            release.add_a_copy(game)
        found["edit"] = found["first"] if is_old else release.measure(*playtest)
    if "cell" in arguments.rows and game in CELLS:
        found["cell"] = found["first"] if is_old else release.measure(*playtest, "--set", CELLS[game])
    return found


def main(arguments, scratch):
    old = arguments.release2.resolve()
    roots = {"old": (old, old / ".venv" / "bin" / "python"), "new": (ROOT, sys.executable)}
    for name, each in roots.items():  # to compile both, before anything is timed
        Release(*each, scratch / name).run("playtest", "michu", "--games", "30", "--train", "4")
    ratios = {row: [] for row in TARGETS}
    columns = f"{'wall s':>7} {'CPU s':>7} {'MB':>5} {'figures':>7}"
    print(f"{'':20} {'release 2':^29} | {'now':^29} | ratios\n{'':20} {columns} | {columns} |  wall   CPU")
    for work, game in cases(arguments.games, arguments.rows):
        releases = [Release(*each, scratch / f"{name}-{work}-{game}") for name, each in roots.items()]
        if work != "readme" and not all(each.copy(game, arguments.real_games) for each in releases):
            print(f"{game} is absent")
            continue
        before, after = (costs(release, work, game, arguments) for release in releases)
        for row, now in after.items():
            ratios[row].append(ratio := (now.wall / before[row].wall, now.cpu / before[row].cpu))
            print(f"{row:7} {game:12} {before[row]} | {now} | {ratio[0]:5.2f} {ratio[1]:5.2f}", flush=True)
    for row, found in ratios.items():
        if found:
            wall, cpu = map(geometric_mean, zip(*found, strict=True))
            print(f"{row}: geometric mean, wall {wall:.2f}, CPU {cpu:.2f}; target {TARGETS[row]}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("release2", type=Path)
    parser.add_argument("--real-games", type=Path)
    parser.add_argument("--games", nargs="+", default=GAMES)
    parser.add_argument("--rows", nargs="+", choices=TARGETS, default=list(TARGETS))
    parser.add_argument("--flags", default="", help='for playtest and tune, such as --flags="--effort quick"')
    with tempfile.TemporaryDirectory() as folder:
        main(parser.parse_args(), Path(folder))
