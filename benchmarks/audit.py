"""How many planted slips the audit names, how many false problems it raises, and what it costs.

    python benchmarks/audit.py [--real FOLDER] [--seed N] [WORD]

FOLDER holds ports of three public hobby games (space-goats, vires and cluster-clash), which are not ours to
publish; without it, only our own games are used. WORD picks the slips whose game, card or kind has that word.
A slip is one replacement in a copy of a game. It is found if a new problem names its card.
"""

import argparse
import os
import shutil
import tempfile
import time
import tomllib
from pathlib import Path

from designkit.auditing.audit import run_audit
from designkit.project import load, pick_players

HERE = Path(__file__).resolve().parent
OURS = [*(HERE.parent / "cards").iterdir(), *(HERE / "yardsticks").iterdir()]
KITS = list((HERE.parent / "designkit/starter/kits").iterdir())


class InProcess:
    """In place of a pool, so that this process's clock counts all the work."""

    def run(self, work, *arguments):
        return work(*arguments)


def audit(folder, seed):
    project = load(folder)
    return run_audit(project, project.modes[0], pick_players(project.modes[0]), InProcess(), seed)


def plant(slip, folder, scratch):
    copy = shutil.copytree(folder, Path(tempfile.mkdtemp(dir=scratch), folder.name))
    path = copy / slip.get("file", "rules.py")
    text = path.read_text(encoding="utf-8")
    if slip["old"] not in text:
        raise SystemExit(f"{path.name} of {folder.name} no longer has: {slip['old']}")
    path.write_text(text.replace(slip["old"], slip["new"]), encoding="utf-8")
    return copy


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("word", nargs="?", default="")
    parser.add_argument("--real", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    folders = [*OURS, *(given.real.iterdir() if given.real else ())]
    games = {each.name: each for each in folders if (each / "game.toml").exists()}
    games |= {f"{each.name} kit": each for each in KITS if each.is_dir()}
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["DESIGNKIT_CACHE"] = scratch
        for name, folder in games.items() if not given.word else ():
            start = time.process_time()
            result = audit(folder, given.seed)
            print(f"{name:16} {time.process_time() - start:5.1f} s {len(result.problems)} false problems")
            for problem in result.problems:
                print(f"    {problem.text}")
        slips = tomllib.loads((HERE / "slips.toml").read_text(encoding="utf-8"))["slip"]
        slips = [
            s for s in slips if s["game"] in games and given.word in f"{s['game']} {s['card']} {s['kind']}"
        ]
        found = others = 0
        for slip in slips:
            problems = audit(plant(slip, games[slip["game"]], scratch), given.seed).problems
            named = [each for each in problems if slip["card"] in f"{each.subject} {each.text}"]
            found, others = found + bool(named), others + len(problems) - len(named)
            print(
                f"{'found ' if named else 'MISSED'} {slip['game']}, {slip['card']}, {slip['kind']}",
                flush=True,
            )
            for problem in problems:
                print(f"    {'' if problem in named else 'also: '}{problem.text}")
        print(f"{found} of {len(slips)} slips were named, beside {others} problems on other cards.")


if __name__ == "__main__":
    main()
